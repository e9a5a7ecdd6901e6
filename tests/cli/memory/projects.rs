//! `note --here` ties a fact to its project.

use super::*;

const TIED: &str = "We use pnpm";
const FREE: &str = "Write dates in ISO form";

/// Two pinned facts, of which one is tied to `project`. That has the worktree `linked`, and `other` is another project.
fn with_two_facts() -> Home {
    let home = Home::new();
    home.git_init();
    home.run("git commit -q --allow-empty -m Start && git worktree add -q ../linked && mkdir deep ../other").ok();
    home.run(&format!("(wb-memory note '{FREE}'; wb-memory -C deep note '{TIED}' --here) | cat > ../facts")).ok();
    home.run("wb-memory pin - < ../facts && wb-thread new tides --goal Tides").ok();
    home
}

#[test]
fn a_search_elsewhere_leaves_it_out_unless_all_are_wanted() {
    let home = with_two_facts();
    let found = |place_and_flags: &str| home.run(&format!("wb-memory search -C {place_and_flags}")).field("statement");
    assert_eq!(found("."), [TIED, FREE]);
    assert_eq!(found("../linked"), [TIED, FREE]);
    assert_eq!(found(". --here"), [TIED]);
    assert_eq!(found("../other"), [FREE]);
    assert_eq!(found("../other --all"), [TIED, FREE]);

    home.run(&format!("wb-memory note '{TIED}'")).ok();
    assert_eq!(found("../other"), [FREE], "noting it again unties it");
    let fact = home.run(&format!("wb-memory -C ../other note '{TIED}' --here")).ok().record();
    assert_eq!(fact["projects"], serde_json::json!([home.project(), home.path("other")]));
    assert_eq!(found("../other"), [TIED, FREE]);
}

#[test]
fn a_thread_gives_it_only_to_an_agent_that_works_there() {
    let home = with_two_facts();
    for (folder, is_given) in [("linked", true), ("other", false)] {
        let call = serde_json::json!({
            "hook_event_name": "UserPromptSubmit", "session_id": folder, "cwd": home.path(folder), "prompt": "Go",
        });
        let injected = home.run_with_input("WB_THREAD=tides wb-thread hook --harness claude", call.to_string());
        let shown = home.run(&format!("wb-thread context tides -C ../{folder}"));
        for text in [injected.ok().stdout, shown.ok().stdout] {
            assert!(text.contains(FREE), "{text}");
            assert_eq!(text.contains(TIED), is_given, "{folder}: {text}");
        }
    }
}

#[test]
fn in_a_packet_it_names_its_project() {
    let home = with_two_facts();
    let packet = home.run("wb-packet freeze rules - < ../facts > /dev/null && wb-packet render rules").ok().stdout;
    assert!(packet.contains(&format!("{TIED}\nThis holds in the project {}\n", home.project().display())), "{packet}");
    home.run("wb-packet check rules").ok();
}
