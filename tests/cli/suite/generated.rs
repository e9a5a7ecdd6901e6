//! What comes from the code and is committed, so that a change to the public interface shows in review.

use std::fmt::Write;

use wb_test_support::{Home, generated, repo_path, schemas};

#[test]
fn schemas_are_current_and_none_is_an_orphan() {
    let all = wb_suite::schemas::all();
    schemas::assert_current(&all);
    for entry in fs_err::read_dir(repo_path("schemas")).unwrap() {
        let path = entry.unwrap().path();
        if !all.iter().any(|schema| path.ends_with(format!("{}.json", schema.name))) {
            assert!(std::env::var_os("UPDATE_GENERATED").is_some(), "no tool lists {}", path.display());
            fs_err::remove_file(path).unwrap();
        }
    }
}

#[test]
fn no_two_tools_give_one_name_to_different_records() {
    let all = wb_suite::schemas::all();
    for schema in wb_suite::TOOLS.iter().chain([&wb_suite::TOOL]).flat_map(|tool| (tool.schemas)()) {
        assert!(all.iter().any(|kept| kept.document == schema.document), "two types are called {}", schema.name);
    }
}

#[test]
fn completions_are_current() {
    let home = Home::new();
    for (shell, file) in [("bash", "wb.bash"), ("zsh", "_wb"), ("fish", "wb.fish")] {
        generated::assert_current(
            &format!("completions/{file}"),
            &home.run(&format!("wb completions {shell}")).ok().stdout,
        );
    }
}

/// One line for each command and for each of its arguments, without the help, which may be reworded freely.
#[test]
fn the_command_line_is_as_pinned_and_every_help_has_examples() {
    let mut wb = wb_suite::TOOL.full_command().disable_help_subcommand(true);
    wb.build();
    let (mut surface, mut without_examples) = (String::new(), Vec::new());
    let mut waiting = vec![("wb".to_owned(), &wb)];
    while let Some((name, command)) = waiting.pop() {
        let aliases: String = command.get_all_aliases().map(|alias| format!(" (alias {alias})")).collect();
        writeln!(surface, "{name}{aliases}").unwrap();
        for argument in command.get_arguments().filter(|argument| argument.get_id() != "help") {
            let values: Vec<_> =
                argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
            if name != "wb"
                && argument.is_global_set()
                && (argument.get_short() == Some('C') || values == ["jsonl", "text"])
            {
                continue;
            }
            let short = argument.get_short().filter(|_| argument.get_long().is_some());
            write!(surface, "    {}{argument}", short.map(|short| format!("-{short}, ")).unwrap_or_default()).unwrap();
            if argument.get_action().takes_values() {
                surface.extend(
                    values.iter().enumerate().map(|(at, value)| format!("{}{value}", if at == 0 { " " } else { "|" })),
                );
                surface.extend(
                    argument.get_default_values().iter().map(|value| format!(" (default {})", value.display())),
                );
            }
            surface.extend(argument.get_env().map(|variable| format!(" (or ${})", variable.display())));
            surface.push_str(if argument.is_required_set() { " (required)\n" } else { "\n" });
        }
        if command.get_after_help().or(command.get_after_long_help()).is_none() {
            without_examples.push(name.clone());
        }
        let shown: Vec<_> = command.get_subcommands().filter(|inner| !inner.is_hide_set()).collect();
        waiting.extend(shown.into_iter().rev().map(|inner| (format!("{name} {}", inner.get_name()), inner)));
    }
    generated::assert_current("tests/cli/suite/interface/command-line.txt", &surface);
    assert_eq!(without_examples, [""; 0]);
}

#[test]
fn there_is_a_manual_page_for_every_command() {
    let home = Home::new();
    let page = home.run("wb man profile import").ok().stdout;
    assert!(
        page.contains(".TH wb-profile-import 1") && page.contains("\\-\\-apply") && page.contains(".SH EXAMPLES"),
        "{page}"
    );
    home.run("wb man --out man1").ok();
    assert_eq!(home.read("project/man1/wb-profile-import.1"), page);
    assert!(wb_suite::TOOLS.iter().all(|tool| home.path(format!("project/man1/wb-{}.1", tool.name)).exists()));
    assert_eq!(home.run("wb man nothing").exits(2).error()["code"], "not-found");
}
