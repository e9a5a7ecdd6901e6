use serde_json::{Value, json};
use wb_core::Fingerprint;
use wb_test_support::{Home, Run, repo_path};

use super::{finding, github_token, write_session};

const CONFIG: &str = r#"
[agents]
may_grant = true
[dispatch]
to = "codex"
on_approval = "allow"
trusted_projects = ["~"]
agents.mine.command = ["my-agent"]
[thread]
budget = 3000
"#;

/// A machine with a repository, a draft, a pinned note and settings, exported to `~/bundle.json`.
fn laptop() -> (Home, Run) {
    let home = Home::new();
    home.write("project/auth.rs", "fn refresh() {}\n");
    home.write("elsewhere.txt", "far away\n");
    home.git_init();
    home.write_config(CONFIG);
    write_session(&home, "s1", &["Said only in a transcript"]);
    home.run(&format!(
        "set -e
        wb packet add auth auth.rs --text 'Rotate on first use' --task 'Fix the race'
        wb history search transcript | wb packet add auth -
        wb packet add auth --text 'Use {}'
        wb packet add auth ../elsewhere.txt --outside
        wb memory note 'The staging login is password=swordfish9'
        wb history search transcript | wb memory note 'We use UTC everywhere' - | wb memory pin -",
        github_token()
    ))
    .ok();
    let export = home.run("wb profile export ~/bundle.json").ok();
    (home, export)
}

/// Another machine, with the bundle and a clone at `~/clone`.
fn desktop(laptop: &Home) -> Home {
    let home = Home::new();
    home.write("project/bundle.json", laptop.read("bundle.json"));
    home.run(&format!("git clone -q '{}' ~/clone", laptop.project().display())).ok();
    home
}

fn apply_command(home: &Home, file: &str) -> String {
    let preview = home.run(&format!("wb profile import {file}")).record();
    format!("wb profile import {file} --apply {}", preview["digest"].as_str().unwrap())
}

/// What an import may change: all but its own lock and backups.
fn contents(home: &Home) -> Vec<(std::path::PathBuf, String)> {
    let files = [".local", ".config"].into_iter().flat_map(|folder| home.files_under(folder));
    let files = files.filter(|(path, _)| !path.ends_with("lock") && !path.iter().any(|name| name == "backups"));
    files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect()
}

pub fn write_overlay(home: &mut Home) {
    let tidepool = "project_id: tidepool\ncanonical_source:\n  remote: https://git.example.invalid/harbour/tidepool.git\n  \
                    path: CLAUDE.md\nproject_gates:\n  push_owner: lead\n";
    home.write("overlay/projects/instances/tidepool.adapter.yaml", tidepool);
    home.write(
        "overlay/projects/instances/lantern.adapter.yaml",
        "project_id: lantern\ncanonical_source:\n  path: project.yaml\n",
    );
    let overlay = home.path("overlay");
    home.set_env("GOV_OVERLAY", overlay);
}

#[test]
fn a_bundle_holds_no_secret_transcript_command_or_trust_and_says_so() {
    let (home, export) = laptop();
    let bundle = home.read("bundle.json");
    for absent in ["ghp_", "swordfish", "Said only", "my-agent", "elsewhere.txt", "\"allow\""] {
        assert!(!bundle.contains(absent), "{absent} is in {bundle}");
    }
    assert_eq!(
        super::json_in(&home, "bundle.json")["settings"],
        json!({ "dispatch.to": "codex", "thread.budget": 3000 })
    );
    let left_out = export.record()["leftOut"].to_string();
    for named in
        ["looks like a secret", "outside its project", "agents.may_grant", "dispatch.trusted_projects", "the note"]
    {
        assert!(left_out.contains(named), "{left_out}");
    }
    home.run("wb validate ~/bundle.json && wb profile export | wb profile import -").ok();
    assert_eq!(home.run("wb profile export auth.rs").exits(1).error()["code"], "exists");
}

#[test]
fn it_is_previewed_then_applied_and_drafts_wait_for_a_checked_rebind() {
    let (laptop, _) = laptop();
    let home = desktop(&laptop);
    home.write_config("# Mine.\n[attention]\nsilent_after = '1h'\n");
    let before = home.files_under("");
    let preview = home.run("wb profile import bundle.json").ok().record();
    assert_eq!(preview["projects"][0]["status"], "REBIND REQUIRED", "although the old path exists");
    assert_eq!(home.files_under(""), before);

    assert_eq!(home.run(&apply_command(&home, "bundle.json")).ok().record()["applied"], true);
    let config = home.read(".config/wb/config.toml");
    assert!(
        config.starts_with("# Mine.\n[attention]\nsilent_after = '1h'\n") && config.contains("budget = 3000"),
        "{config}"
    );
    assert_eq!(home.run("wb memory search UTC").ok().record()["pinned"], true);
    assert_eq!(finding(&home, "profile")["status"], "WARN");

    home.write("project/auth.rs", "fn refresh() {}\n// Another project, with a file of the same name.\n");
    home.git_init();
    assert_eq!(home.run("wb profile rebind project .").exits(1).error()["code"], "not-the-project");
    assert_eq!(home.run("wb profile rebind project ~/clone").ok().record()["drafts"], json!(["auth"]));
    let draft = home.run("wb packet draft auth -C ~/clone").record();
    assert!(draft["task"] == "Fix the race" && draft["items"].as_array().unwrap().len() == 3, "{draft}");
    assert_eq!(finding(&home, "profile")["status"], "PASS");

    let again = home.run("wb profile import bundle.json").ok().record();
    assert_eq!((&again["projects"][0]["status"], &again["additions"]), (&json!("SAME"), &json!([])));
    home.run("rm -rf ~/clone/.git").ok();
    assert_eq!(home.run("wb profile import bundle.json").exits(1).record()["projects"][0]["status"], "CONFLICT");
    home.run("wb profile rebind project --forget && wb profile import bundle.json").ok();
}

#[test]
fn a_conflict_or_a_changed_preview_imports_nothing() {
    let (laptop, _) = laptop();
    let home = desktop(&laptop);
    let apply = apply_command(&home, "bundle.json");
    for (config, code) in [("[thread]\nbudget = 3000\n", "preview-changed"), ("[thread]\nbudget = 500\n", "conflict")] {
        home.write_config(config);
        let before = contents(&home);
        assert_eq!(home.run(&apply).exits(1).error()["code"], code);
        assert_eq!(contents(&home), before);
    }
    assert_eq!(home.run(&apply_command(&home, "bundle.json")).exits(1).error()["code"], "conflict");

    laptop.run("wb packet add auth --text 'Added since'").ok();
    let preview = laptop.run("wb profile import ~/bundle.json").exits(1).record();
    assert!(preview["conflicts"][0].as_str().unwrap().contains("the draft auth"), "{preview}");
}

#[test]
fn an_altered_bundle_is_refused_even_with_a_new_digest() {
    let (laptop, _) = laptop();
    let home = desktop(&laptop);
    let text = laptop.read("bundle.json");
    let refusal = |text: &str| home.run_with_input("wb profile import -", text).exits(2).error()["message"].to_string();
    assert!(refusal(&text.replace("Fix the race", "Fix the rice")).contains("digest does not match"));
    assert!(refusal(&text.replacen("\"v\": 1", "\"v\": 2", 1)).contains("version 2"));

    for (old, new, cause) in [
        ("\"dispatch.to\"", "\"dispatch.on_approval\"", "can't be imported"),
        ("file:auth.rs", "file:../../.ssh/id_rsa", "outside its project"),
        ("Fix the race", github_token().as_str(), "secret"),
    ] {
        let mut bundle: Value = serde_json::from_str(&text.replace(old, new)).unwrap();
        bundle.as_object_mut().unwrap().remove("digest");
        bundle.sort_all_objects();
        bundle["digest"] = Fingerprint::of_text(&bundle.to_string()).to_string().into();
        assert!(refusal(&bundle.to_string()).contains(cause));
    }
    let from_powershell: Vec<u8> =
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    home.run_with_input("wb profile import -", from_powershell).ok();
}

#[test]
fn facts_follow_their_project_to_its_new_folder() {
    let (laptop, home) = (Home::new(), Home::new());
    laptop.write("project/go.mod", "go 1.25\n");
    laptop.git_init();
    laptop.run("wb observe files go.mod | wb memory note --here 'We build with Go 1.25' - | wb memory pin -").ok();
    home.write("project/bundle.json", laptop.run("wb profile export").ok().stdout);
    home.run(&apply_command(&home, "bundle.json")).ok();
    home.run(&format!("git clone -q {:?} ~/clone && wb profile rebind project ~/clone", laptop.path("project"))).ok();

    let currentness = || home.run("cd ~/clone && wb memory search Go").ok().field("currentness");
    assert_eq!(currentness(), ["CURRENT"]);
    home.write("clone/go.mod", "go 1.26\n");
    assert_eq!(currentness(), ["STALE"], "although the old folder is as it was");
    assert_eq!(home.run("wb attention list").field("kind"), ["fact-stale"]);
}

#[test]
fn a_yunmin_workbench_bundle_imports_and_rebinds_by_the_overlay() {
    let mut home = Home::new();
    let bundle = fs_err::read_to_string(repo_path("fixtures/suite/yunmin-workbench-profile-v1.json")).unwrap();
    home.write("project/theirs.json", &bundle);
    assert_eq!(home.run("wb profile import theirs.json").ok().record()["projects"][0]["status"], "UNKNOWN");
    home.run_with_input("wb profile import -", bundle.replace("centimetres", "metres")).exits(2);

    write_overlay(&mut home);
    home.run(&apply_command(&home, "theirs.json")).ok();
    home.write("tidepool/CLAUDE.md", "# Tidepool\n");
    home.run("cd ~/tidepool && git init -q && git remote add origin git@git.example.invalid:harbour/other.git").ok();
    home.run("wb profile rebind tidepool ~/tidepool").exits(1);
    home.run("git -C ~/tidepool remote add upstream git@git.example.invalid:Harbour/tidepool && wb profile rebind tidepool ~/tidepool").ok();
    let packet = home.run("cd ~/tidepool && wb packet freeze claude-lead | wb packet render -").ok().stdout;
    for expected in ["Correct the spring tides", "潮位 is in centimetres", "push_owner", "# Tidepool"] {
        assert!(packet.contains(expected), "{packet}");
    }
    assert!(!packet.contains("An abandoned idea"));

    home.write("lantern/project.yaml", "project_id: beacon\n");
    assert!(home.run("wb profile rebind lantern ~/lantern").exits(1).stderr.contains("beacon"));
}

#[test]
fn a_copy_of_the_state_folder_works_in_another_home() {
    let (old, _) = laptop();
    old.run("wb packet freeze code auth.rs && wb history archive && wb thread new tides --goal Predict && wb setup")
        .ok();
    let id = old.run("wb packet list").field("id").remove(0);
    let new = desktop(&old);
    new.run(&format!("mkdir -p ~/.local/state && cp -Rp '{}' ~/.local/state/", old.state().display())).ok();
    drop(old);

    new.run("wb memory search UTC && wb thread show tides && wb history search transcript").ok();
    new.run(&format!("wb packet check {id}")).exits(3);
    new.run(&format!("wb packet check {id} -C ~/clone && ~/.local/state/wb/setup/current/wb --version")).ok();
    assert_eq!(finding(&new, "state.integrity")["status"], "PASS");
}

#[test]
fn drafts_follow_a_project_that_moves_again() {
    let (laptop, _) = laptop();
    let home = desktop(&laptop);
    home.run(&apply_command(&home, "bundle.json")).ok();
    home.run("wb profile rebind project ~/clone && wb packet add later --text Mine -C ~/clone && mv ~/clone ~/moved")
        .ok();
    let drafts = |folder: &str| home.run(&format!("wb packet draft -C ~/{folder}")).ok().field("name");
    assert_eq!(home.run("wb profile rebind project ~/moved").ok().record()["drafts"], json!(["auth", "later"]));
    assert_eq!(home.run("wb profile rebind project ~/moved").ok().record()["drafts"], json!([]));

    home.run("git clone -q ~/moved ~/second && wb packet add later --text Other -C ~/second").ok();
    assert_eq!(home.run("wb profile rebind project ~/second").exits(1).error()["code"], "conflict");
    assert_eq!(drafts("moved"), ["auth", "later"]);
    home.run("wb packet draft later --clear -C ~/second && wb profile rebind project ~/second").ok();
    assert_eq!((drafts("moved").len(), drafts("second").len()), (0, 2));
}
