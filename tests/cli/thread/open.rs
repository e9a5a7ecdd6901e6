//! Starting a harness bound to a thread, and the shared servers that make that necessary.

use super::*;

#[test]
fn open_starts_the_harness_in_a_process_of_its_own() {
    let home = workspace();
    for name in ["claude", "codex", "my-codex"] {
        home.install_script(name, &format!(r#"echo "$WB_THREAD {name} $*"; exit 7"#));
    }
    let run = home.run("wb-thread open tid --to codex -- resume --last").exits(7);
    assert_eq!(run.stdout, "tides codex --no-daemon resume --last\n");
    assert!(run.stderr.contains("`wb setup`"), "{run}");

    home.run("wb setup --harness claude").ok();
    let session = start(&home, "boats");
    let run = home.run(&format!("wb-thread open {session} --to claude")).exits(7);
    assert_eq!((run.stdout, run.stderr), (format!("{session} claude \n"), String::new()));

    home.write_config("[dispatch.agents.codex]\ncommand = ['my-codex', '-p', 'work']");
    let run = home.run("wb-thread open tides --to codex -- --no-daemon").exits(7);
    assert_eq!(run.stdout, "tides my-codex -p work --no-daemon\n");

    assert_eq!(home.run("wb-thread open nets --to claude").exits(2).error()["code"], "not-found");
    assert_eq!(home.run("wb-thread open tides --to cursor").exits(2).error()["code"], "unknown-harness");
}

#[test]
fn below_a_shared_server_the_variable_is_ignored_but_a_binding_holds() {
    for (program, arguments) in [("codex", "app-server --listen unix://"), ("opencode", "serve")] {
        let home = workspace();
        // A script, so that no argument of the shell's comes before the server's own.
        let script = arguments.split(' ').next().unwrap();
        home.write(format!("project/{script}"), "wb-thread hook --harness claude; exit");
        let served = |event, fields| {
            let line = format!("WB_THREAD=boats; export WB_THREAD; exec -a {program} bash {arguments}");
            home.run_with_input(&line, payload(event, fields)).ok().stdout
        };
        let before = home.files_under("hal");
        let notice = served("SessionStart", json!({"source": "startup"}));
        assert!(notice.contains("systemMessage") && notice.contains("wb thread open"), "{notice}");
        assert_eq!(served("UserPromptSubmit", json!({"prompt": "Private"})), "");
        assert_eq!(home.files_under("hal"), before);

        prompt(&home, "Bound in a terminal of its own");
        assert_eq!(served("SessionStart", json!({"source": "resume"})), "");
        served("UserPromptSubmit", json!({"prompt": "Resumed under the server"}));
        assert!(home.run("wb-thread log tides").ok().stdout.contains("Resumed under the server"));
        assert_eq!(home.run("wb-thread list --open").field("primary"), ["tides"]);
    }
}
