//! Has each real program do the same work: write a file, fail to edit another, run two commands, and be resumed.

use std::time::Duration;

use serde_json::{Value, json};
use wb_test_support::terminal::Terminal;
use wb_test_support::{Home, Model, Reply, eventually, rig};

const KEY: &str = "dummy-key-for-tests";
const MODEL: &str = "mock-model";

/// Runs an agent in a new home. Also returns how many requests it should have on record.
pub fn record(agent: &str) -> (Home, usize) {
    let mut home = Home::new();
    let model = Model::start();
    home.write("project/notes.txt", "medlar\n");
    home.git_init();
    let platform = if std::env::consts::ARCH == "aarch64" { "linux-arm64" } else { "linux-x64" };
    link(&home, &format!("node/node_modules/node-{platform}/bin/node"));
    match agent {
        "qwen" => qwen(&mut home, &model),
        "kimi" => kimi(&mut home, &model),
        "hermes" => hermes(&home, &model),
        "openclaw" | "openclaw-jsonl" => openclaw(agent, &home, &model),
        _ => panic!("there is no agent `{agent}`"),
    }
    // Of its errands here, Hermes keeps the tokens of only one: making the title.
    let requests = if agent == "hermes" { model.requests().len() + 1 } else { model.all_requests().len() };
    (home, requests)
}

fn link(home: &Home, installed: &str) {
    let program = rig::installed(installed);
    std::os::unix::fs::symlink(&program, home.path("bin").join(program.file_name().unwrap())).unwrap();
}

/// The calls of the first turn, with one harness's names for its tools.
fn work(write: (&str, Value), failing_edit: (&str, Value), shell: &str) -> [Reply; 4] {
    [
        Reply::call(write.0, write.1),
        Reply::call(failing_edit.0, failing_edit.1),
        Reply::call(shell, json!({ "command": "exit 3" })),
        Reply::call(shell, json!({ "command": "printf %sberry goose" })),
    ]
}

/// Long enough to be worth compressing.
fn long_reply(first_word: &str) -> Reply {
    Reply::text(format!("{first_word}{}", " and so on".repeat(1500)))
}

/// Types a line into an agent's own interface, and waits until it shows `sign` and has come to rest.
fn say(terminal: &Terminal<'_>, line: &str, sign: &str) {
    terminal.type_text(line);
    // An Enter that follows at once is taken for part of a paste.
    wait_for_rest(terminal);
    terminal.press("Enter");
    eventually(&format!("`{sign}` on the screen"), || terminal.scrollback().contains(sign).then_some(()));
    wait_for_rest(terminal);
}

/// A spinner moves more often than this looks.
fn wait_for_rest(terminal: &Terminal<'_>) {
    let without_clocks = || terminal.screen().replace(|c: char| c.is_ascii_digit(), "");
    eventually("the screen to stand still", || {
        let before = without_clocks();
        std::thread::sleep(Duration::from_millis(700));
        (without_clocks() == before).then_some(())
    });
}

fn qwen(home: &mut Home, model: &Model) {
    link(home, "qwen/node_modules/.bin/qwen");
    home.set_env("OPENAI_BASE_URL", format!("{}/v1", model.url()));
    home.set_env("OPENAI_API_KEY", KEY).set_env("OPENAI_MODEL", MODEL);
    let settings = json!({
        "general": { "enableAutoUpdate": false },
        "memory": { "enableManagedAutoMemory": false },
        "privacy": { "usageStatisticsEnabled": false },
        "security": { "auth": { "selectedType": "openai" } },
        "tools": { "approvalMode": "yolo" },
        "ui": { "enableFollowupSuggestions": false },
    });
    home.write(".qwen/settings.json", settings.to_string());
    home.write(".qwen/commands/greet.md", "Greet {{args}} with a tamarind");

    let write = json!({ "file_path": home.path("project/a.txt"), "content": "one\n" });
    let edit = json!({ "file_path": home.path("project/notes.txt"), "old_string": "absent", "new_string": "two" });
    let task = json!({ "description": "Help", "prompt": "Count the gibbons", "run_in_background": false });
    model.script(work(("write_file", write), ("edit", edit), "run_shell_command"));
    model.script([Reply::call("agent", task), Reply::text("Seven."), Reply::text("kumquat")]);
    home.run("qwen 'Plant the aardvark by @notes.txt'").ok();

    let terminal = Terminal::open(home, 100, 40);
    terminal.enter("qwen --continue");
    terminal.wait_for("Type your message");
    model.script([long_reply("papaya"), Reply::text("lychee"), Reply::text("<state_snapshot>yuzu</state_snapshot>")]);
    say(&terminal, "Water the ferret", "and so on");
    say(&terminal, "/greet wombat", "lychee");
    say(&terminal, "/compress", "compressed");
    say(&terminal, "/rename Orchard work", "renamed");
    terminal.enter("/quit");
    drop(terminal);

    model.clear_script();
    model.script([Reply::text("walnut")]);
    home.run("qwen --continue --fork-session 'Prune the iguana'").ok();
}

fn kimi(home: &mut Home, model: &Model) {
    link(home, "kimi/node_modules/.bin/kimi");
    home.set_env("KIMI_MODEL_BASE_URL", format!("{}/v1", model.url()));
    home.set_env("KIMI_MODEL_API_KEY", KEY).set_env("KIMI_MODEL_NAME", MODEL);
    home.set_env("KIMI_MODEL_PROVIDER_TYPE", "openai");
    home.set_env("KIMI_DISABLE_TELEMETRY", "1").set_env("KIMI_CODE_NO_AUTO_UPDATE", "1");
    home.write(".kimi-code/skills/greet/SKILL.md", "---\nname: greet\ndescription: Greets\n---\nGreet with a tamarind");

    let write = json!({ "path": "a.txt", "content": "one\n" });
    let edit = json!({ "path": "notes.txt", "old_string": "absent", "new_string": "two" });
    let task = json!({ "description": "Help", "prompt": "Count the gibbons" });
    model.script(work(("Write", write), ("Edit", edit), "Bash"));
    model.script([Reply::call("Agent", task), Reply::text("Seven. ".repeat(40)), Reply::text("kumquat")]);
    home.run("kimi -p 'Plant the aardvark'").ok();

    let terminal = Terminal::open(home, 100, 40);
    terminal.enter("kimi --continue");
    terminal.wait_for("Trust this folder?");
    say(&terminal, "", "kumquat");
    model.script([long_reply("papaya"), Reply::text("lychee"), Reply::text("yuzu")]);
    say(&terminal, "Water the ferret", "and so on");
    say(&terminal, "/skill:greet wombat", "lychee");
    say(&terminal, "/compact", "ompaction complete");
    say(&terminal, "/title Orchard work", "title set");
    drop(terminal);

    model.clear_script();
    model.script([Reply::text("walnut")]);
    home.run("kimi -S \"$(kimi fork --yes | grep -o 'session_[0-9a-f-]*' | head -1)\" -p 'Prune the iguana'").ok();
}

fn hermes(home: &Home, model: &Model) {
    link(home, "hermes/bin/hermes");
    let settings = json!({
        "model": { "provider": "custom", "default": MODEL, "base_url": format!("{}/v1", model.url()), "api_key": KEY },
        "compression": { "protect_first_n": 2, "protect_last_n": 2 },
        // Every ten steps it would have a model review the session, and record nothing of that.
        "skills": { "creation_nudge_interval": 0 },
    });
    home.write(".hermes/config.yaml", settings.to_string());
    home.write(".hermes/skills/greet/SKILL.md", "---\nname: greet\ndescription: Greets\n---\nGreet with a tamarind");

    let write = json!({ "path": "a.txt", "content": "one\n" });
    let edit = json!({ "path": "notes.txt", "old_string": "absent", "new_string": "two" });
    model.respond_with(|request| (request.is_errand() && request.contains("and so on")).then(|| Reply::text("yuzu")));
    model.script(work(("write_file", write), ("patch", edit), "terminal"));
    model.script([Reply::text("kumquat"), long_reply("papaya"), Reply::text("lychee")]);
    model.script(["first time", "second time", "walnut"].map(Reply::text));

    let terminal = Terminal::open(home, 100, 40);
    terminal.enter("hermes chat --yolo");
    terminal.wait_for("Welcome to Hermes");
    say(&terminal, "Plant the aardvark by @file:notes.txt now", "kumquat");
    say(&terminal, "Water the ferret", "and so on");
    say(&terminal, "/greet wombat", "lychee");
    say(&terminal, "encore", "first time");
    say(&terminal, "/compress", "Compressed");
    say(&terminal, "encore", "second time");
    say(&terminal, "/title Orchard work", "title set");
    say(&terminal, "/branch", "Branched");
    say(&terminal, "Prune the iguana", "walnut");
}

fn openclaw(generation: &str, home: &Home, model: &Model) {
    link(home, &format!("{generation}/node_modules/.bin/openclaw"));
    let provider = json!({
        "baseUrl": format!("{}/v1", model.url()), "apiKey": KEY, "api": "openai-completions",
        "models": [{ "id": MODEL, "name": MODEL }],
    });
    let agents =
        json!({ "workspace": home.project(), "skipBootstrap": true, "model": { "primary": format!("mock/{MODEL}") } });
    let settings = json!({ "models": { "providers": { "mock": provider } }, "agents": { "defaults": agents } });
    home.write(".openclaw/openclaw.json", settings.to_string());

    let write = json!({ "path": "a.txt", "content": "one\n" });
    let edit = json!({ "path": "notes.txt", "edits": [{ "oldText": "absent", "newText": "two" }] });
    model.script(work(("write", write), ("edit", edit), "exec"));
    // The database keeps a long reply compressed.
    model.script([Reply::text("kumquat"), long_reply("papaya")]);
    for prompt in ["Plant the aardvark", "Water the ferret"] {
        home.run(&format!("openclaw agent --local --agent main --message '{prompt}'")).ok();
    }
}
