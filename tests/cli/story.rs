//! `tests/story`: a script that uses every tool, and the commands that read back what it left.

use wb_cli::clap::Command;
use wb_test_support::repo_path;

pub fn script() -> std::path::PathBuf {
    repo_path("tests/story/live.sh")
}

pub fn readings() -> Vec<String> {
    let text = fs_err::read_to_string(repo_path("tests/story/readings.txt")).unwrap();
    text.lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect()
}

/// Every command that help shows, with its whole name, each before its subcommands.
pub fn commands() -> Vec<(String, Command)> {
    fn below(name: String, command: &Command) -> Vec<(String, Command)> {
        let shown = command.get_subcommands().filter(|inner| !inner.is_hide_set());
        let inner: Vec<_> = shown.flat_map(|inner| below(format!("{name} {}", inner.get_name()), inner)).collect();
        std::iter::once((name, command.clone())).chain(inner).collect()
    }
    let mut wb = wb_suite::TOOL.full_command().disable_help_subcommand(true);
    wb.build();
    below("wb".to_owned(), &wb)
}

#[test]
fn it_leaves_out_only_what_needs_a_real_program_or_stores_nothing() {
    let text = fs_err::read_to_string(script()).unwrap() + &readings().join("\n");
    let is_told = |name: &str| match name.split(' ').collect::<Vec<_>>()[..] {
        [_, tool, "hook"] => text.contains(&format!("hook {tool} ")),
        [_, "phone", "act", _] => true,
        _ => text.contains(name),
    };
    let left_out: Vec<_> = commands().into_iter().map(|(name, _)| name).filter(|name| !is_told(name)).collect();
    assert_eq!(
        left_out.join(", "),
        "wb history pick, wb observe watch, wb attention top, wb thread open, wb phone mirror, wb phone wall, wb record start, wb record stop, wb demo, \
         wb mcp, wb schema, wb completions, wb man"
    );
}
