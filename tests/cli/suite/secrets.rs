//! Each spelling of a purged secret, against each store and each way out; and what the scan finds, against each way to a
//! model, a log or a page.

use base64::Engine;
use serde_json::{Value, json};
use wb_test_support::{Home, eventually, stand_in};

use super::mcp::Client;
use super::{github_token, write_session};

/// It has no known shape, and each format must escape something in it.
const SECRET: &str = r#"zq7wombat "41\kx'&潮/!"#;

/// How a program writes it, and a piece of that which must be left nowhere.
fn spellings() -> Vec<(&'static str, String, String)> {
    let written = [
        ("as it is", SECRET),
        ("in JSON", r#"zq7wombat \"41\\kx'&潮/!"#),
        ("in Python's JSON", r#"zq7wombat \"41\\kx'&\u6f6e/!"#),
        ("in .NET's JSON", r"zq7wombat \u002241\\kx\u0027\u0026\u6F6E/!"),
        ("in a URL", "zq7wombat%20%2241%5Ckx%27%26%E6%BD%AE%2F%21"),
        ("in a form, in lower case", "zq7wombat+%2241%5ckx%27%26%e6%bd%ae/!"),
        ("in a shell", r#"zq7wombat\ \"41\\kx\'\&潮/\!"#),
        ("in HTML", r"zq7wombat &quot;41\kx&#39;&amp;潮&#x2F;!"),
        ("in YAML", r#"zq7wombat "41\kx''&潮/!"#),
        ("over two lines", "zq7wombat\n  \"41\\kx'&潮/!"),
    ];
    let mut all: Vec<_> = written.map(|(name, text)| (name, text.to_owned(), "wombat".to_owned())).into();
    let basic = base64::engine::general_purpose::STANDARD.encode(format!("ada:{SECRET}"));
    all.push(("in base64", basic.clone(), basic[8..20].to_owned()));
    all
}

fn hook(home: &Home, tool: &str, mut payload: Value) -> String {
    payload["session_id"] = "live".into();
    home.run_with_input(&format!("WB_THREAD=login wb {tool} hook --harness claude"), payload.to_string()).ok().stdout
}

/// Tells both hooks of a prompt, a command and a reply that hold the text, and gives what they answer. The padding
/// puts the text where an excerpt ends.
fn call_hooks(home: &Home, text: &str) -> String {
    let command = format!("login {} {text}", "a".repeat(182));
    let payloads = [
        json!({ "hook_event_name": "UserPromptSubmit", "prompt": format!("{} {text} please", "a".repeat(87)) }),
        json!({ "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": { "command": command } }),
        json!({ "hook_event_name": "Stop", "last_assistant_message": format!("I used {text} to log in") }),
        json!({ "hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": { "command": text } }),
    ];
    payloads.iter().flat_map(|payload| ["attention", "thread"].map(|tool| hook(home, tool, payload.clone()))).collect()
}

/// A home in which `$TEXT` is the text, and a harness has it in two sessions and repeats it in each run.
fn home_with(text: &str) -> Home {
    let mut home = Home::new();
    home.set_env("SECRET", SECRET).set_env("TEXT", text);
    let reply = json!(format!("I saw {text} there")).to_string();
    home.write("reply", &reply[1..reply.len() - 1]);
    stand_in::install(&home, r#"accept; [[ -e ~/ask ]] && { ask "run $(<~/reply)"; hear; }; finish "$(<~/reply)""#);
    write_session(&home, "leak", &[&format!("{} {text} please", "a".repeat(87)), &format!("Done with {text} now")]);
    write_session(&home, "gone", &[&format!("an old copy of {text} here")]);
    home.write("project/notes.txt", format!("log in with {text} today\n"));
    home.run(r#"wb thread new login --goal "Use $TEXT there""#).ok();
    home
}

/// Our files that hold the text, compressed or not.
fn holders(home: &Home, piece: &str) -> Vec<String> {
    let files = [".local/state/wb", ".cache/wb"].into_iter().flat_map(|folder| home.files_under(folder));
    let holds = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(piece);
    let found =
        files.filter(|(_, bytes)| holds(bytes) || zstd::decode_all(bytes.as_slice()).is_ok_and(|plain| holds(&plain)));
    found.map(|(path, _)| path.display().to_string()).collect()
}

/// Each store, by a part of its path, and what puts the text there. The hooks fill the other two.
const STORES: &[(&str, &str)] = &[
    ("/archive/", "wb history archive && rm -f ~/.claude/projects/p/gone.jsonl"),
    ("/packets/", "wb history search please | wb packet freeze hit - notes.txt"),
    ("/drafts/", r#"wb packet add draft --text "Use $TEXT there""#),
    ("/memory/", r#"wb memory note "It is $TEXT there" | wb memory pin -"#),
    ("/dispatch/", r#"wb dispatch send --to claude --text "Use $TEXT there" --wait"#),
    ("/THREAD.yaml", r#"wb thread new "t$$" --goal "Use $TEXT there""#),
    ("/episodes/", r#"wb thread brief login"#),
    ("/working-log.jsonl", "true"),
    ("/activity/", "true"),
];

fn fill_stores(home: &Home, text: &str) {
    call_hooks(home, text);
    STORES.iter().for_each(|(_, command)| drop(home.run(command).ok()));
}

/// Each way to a model or a page, and what came out of it. `seen` is a word that shows that the right text came.
fn ways_out(home: &Home, text: &str) -> Vec<(String, String)> {
    let mut outputs = Vec::new();
    let mut add = |way: &str, seen: &str, output: String| {
        assert!(output.contains(seen), "{way} lacks `{seen}`: {output}");
        outputs.push((way.to_owned(), output));
    };
    let brief = home.state().join("threads/work/threads/login/BRIEF.md");
    home.write(brief, format!("# Login\nThe brief says {text} too.\n"));
    add("the thread's hook", "The brief says", call_hooks(home, text));

    let mut client = Client::start(home, &[]);
    for (tool, arguments, seen) in [
        ("history_search", json!({ "query": "please" }), "please"),
        ("history_read", json!({ "id": "leak" }), "Done with"),
        ("memory_search", json!({}), "It is"),
        ("packet_read", json!({ "packet": "hit" }), "log in with"),
        ("thread_context", json!({ "thread": "login" }), "The brief says"),
        ("attention_list", json!({}), "Bash"),
    ] {
        add(tool, seen, client.text(tool, arguments));
    }
    for (command, seen) in [
        ("wb history show leak --format html", "Done with"),
        ("wb history show leak --format md", "Done with"),
        ("wb thread context login", "The brief says"),
        ("wb thread log login", "I used"),
        ("wb attention list", "Bash"),
        ("wb dispatch events", "I saw"),
        ("wb profile export ~/bundle.json > /dev/null && cat ~/bundle.json && rm ~/bundle.json", "{"),
    ] {
        add(command, seen, home.run(command).ok().stdout);
    }

    home.write("ask", "");
    let run = home.run(r#"wb dispatch send --to claude --text "Use $TEXT now""#).ok().field("id").remove(0);
    let answer = format!(r#"wb dispatch answer {run} --deny --reason "Try $TEXT instead""#);
    eventually("a request", || (home.run(&answer).status == 0).then_some(()));
    home.run(&format!("wb dispatch wait {run} && rm ~/ask")).ok();
    add("send --text", "now", stand_in::prompts(home).pop().unwrap());
    add("answer", "instead", stand_in::heard(home).pop().unwrap()["response"]["response"].to_string());
    home.run("wb dispatch send --to claude hit --wait").ok();
    add("send PACKET", "log in with", stand_in::prompts(home).pop().unwrap());
    outputs
}

#[test]
fn each_spelling_goes_from_each_store_and_comes_back_by_no_way() {
    for (spelling, text, piece) in spellings() {
        let home = home_with(&text);
        fill_stores(&home, &text);
        let before = holders(&home, &piece);
        for (store, _) in STORES {
            assert!(before.iter().any(|path| path.contains(store)), "{spelling} never got into {store}");
        }
        let listed = home.run("printenv SECRET | wb purge --apply").ok().field("path");
        assert!(listed.iter().any(|path| path.ends_with("/p/leak.jsonl")), "{spelling}: {listed:?}");
        assert_eq!(holders(&home, &piece), [""; 0], "{spelling}");

        fill_stores(&home, &text);
        let mut outputs = ways_out(&home, &text);
        for command in ["wb history export", "wb history list --all", "wb observe files notes.txt"] {
            outputs.push((command.to_owned(), home.run(command).ok().stdout));
        }
        for (way, output) in outputs {
            assert!(!output.contains(&piece), "{spelling} came out by {way}: {output}");
        }
        // `ways_out` typed it into the brief, as a person might. Neither the next brief nor the kept copy has it.
        home.run("wb thread brief login").ok();
        assert_eq!(holders(&home, &piece), [""; 0], "{spelling} was stored again");
    }
}

#[test]
fn a_labelled_value_reaches_no_model_log_or_page() {
    let text = "DB_PASSWORD=zq7wombat41kx";
    let home = home_with(text);
    fill_stores(&home, text);
    for (way, output) in ways_out(&home, text) {
        assert!(!output.contains("wombat"), "it came out by {way}: {output}");
    }
    let is_log =
        |path: &String| ["/activity/", "/working-log.jsonl", "/episodes/"].iter().any(|log| path.contains(log));
    assert_eq!(holders(&home, "wombat").into_iter().filter(is_log).collect::<Vec<_>>(), [""; 0]);

    let masked = home.run(r#"wb dispatch send --to claude --text "$TEXT" --wait"#).ok();
    assert!(masked.stderr.contains("labelled password") && masked.stderr.contains("--allow-secrets"), "{masked}");
    home.run(r#"wb dispatch send --to claude --text "$TEXT" --allow-secrets --wait"#).ok();
    assert_eq!(stand_in::prompts(&home).pop().unwrap(), text);
}

#[test]
fn a_labelled_value_gives_a_freeze_a_warning_and_redact_masks_it() {
    let home = Home::new();
    home.write("project/.env", "PORT=80\nDB_PASSWORD=zq7wombat41kx\n");
    let frozen = home.run("wb packet freeze a .env").ok();
    assert!(frozen.stderr.contains("labelled password at .env:2") && !frozen.stderr.contains("wombat"), "{frozen}");
    let redacted =
        home.run("wb packet freeze b .env --redact > /dev/null && wb packet check b && wb packet render b").ok();
    assert!(redacted.stdout.contains("DB_PASSWORD=[REDACTED labelled password]"), "{redacted}");
}

#[test]
fn each_credential_stops_a_freeze_and_redact_leaves_nothing_of_it() {
    let value = "Qm7xK2pR9t";
    let long = |length: usize| value.repeat(7)[..length].to_owned();
    let key_lines = format!("{}\n", long(64)).repeat(6);
    let key = format!("-----BEGIN EC PRIVATE {0}-----\n{key_lines}-----END EC PRIVATE {0}-----\n", "KEY");
    let home = Home::new();
    for (lines, content) in [
        ("", format!("AWS_SECRET_ACCESS_KEY={}", long(40))),
        ("", format!("aws_access_key_id = AKIA{}\naws_secret_access_key = {}", "QM7X".repeat(4), long(40))),
        ("", format!("\x1b[32mghp_{}\x1b[0m", long(36))),
        ("", format!("redis://app:a/{value}@cache.internal/0")),
        ("", format!("jdbc:mysql://db/shop?user=app&password={value}")),
        ("", format!("https://hooks.slack.com/{}/T0AB12CD3/B0AB12CD3/{}", "services", long(24))),
        ("", format!("xapp-{}-A0AB12CD3-1000000000001-{}", 1, long(64))),
        ("", format!("GOCSPX-{}", long(28))),
        (":2-8", key.clone()),
        (":3-4", key.clone()),
        (":5", key.clone()),
    ] {
        home.write("project/file", &content);
        assert_eq!(home.run(&format!("wb packet freeze p file{lines}")).exits(1).error()["code"], "secret-found");
        let packet = home.run(&format!("wb packet freeze p file{lines} --redact && wb packet render p")).ok().stdout;
        assert!(packet.contains("[REDACTED ") && !packet.contains(value), "{packet}");
    }
    home.write("project/file", key.replace("EC PRIVATE", "PUBLIC"));
    assert_eq!(home.run("wb packet freeze p file:3-4").ok().stderr, "");
}

#[test]
fn a_token_after_a_colour_code_does_not_reach_the_model() {
    let home = Home::new();
    write_session(&home, "push", &[&format!("\x1b[1m{}\x1b[0m was used to push", github_token())]);
    let hits = Client::start(&home, &[]).text("history_search", json!({ "query": "push" }));
    assert!(hits.contains("[REDACTED GitHub token]") && !hits.contains(&github_token()), "{hits}");
}

#[test]
fn a_server_that_is_running_notices_a_purge_and_says_nothing_if_the_list_is_damaged() {
    let home = home_with(SECRET);
    let mut client = Client::start(&home, &[]);
    assert!(client.text("history_read", json!({ "id": "leak" })).contains("wombat"));
    home.run("printenv SECRET | wb purge --apply").ok();
    assert!(!client.text("history_read", json!({ "id": "leak" })).contains("wombat"));

    home.write(home.state().join("purged.json"), "{");
    assert_eq!(Client::start(&home, &[]).failure("thread_context", json!({}))["code"], "corrupt-state");
    assert_eq!(home.run("wb dispatch send --to claude --text Go").exits(2).error()["code"], "corrupt-state");
    assert_eq!(home.run("wb history export").exits(2).stdout, "");
}

#[test]
fn a_page_shows_no_secret_in_a_command_or_in_the_lines_of_an_edit() {
    let home = Home::new();
    let lines = format!("{}\n", "Qm7xK2pR".repeat(8)).repeat(3);
    let key = format!("-----BEGIN PRIVATE {0}-----\n{lines}-----END PRIVATE {0}-----\n", "KEY");
    let calls = json!([
        { "type": "tool_use", "id": "a", "name": "Write", "input": { "file_path": "/key.pem", "content": key } },
        { "type": "tool_use", "id": "b", "name": "Bash", "input": { "command": "DB_PASSWORD=Qm7xK2pR ./run" } },
    ]);
    let message = json!({ "role": "assistant", "content": calls });
    let line = json!({ "type": "assistant", "uuid": "m", "sessionId": "edit", "message": message });
    home.write(".claude/projects/p/edit.jsonl", format!("{line}\n"));
    let page = home.run("wb history show edit --format html").ok().stdout;
    assert!(page.contains("<ins>[REDACTED private key]") && page.contains("./run") && !page.contains("Qm7x"), "{page}");
}
