mod launcher;

fn main() -> std::process::ExitCode {
    launcher::become_wb()
}
