fn main() -> std::process::ExitCode {
    wb_suite::main()
}
