fn main() -> std::process::ExitCode {
    wb_cli::main(&wb_record::TOOL)
}
