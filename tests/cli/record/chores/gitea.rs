//! A forge: Gitea, on SQLite.

use std::process::Command;

use serde_json::{Value, json};
use wb_test_support::Home;
use wb_test_support::rig::installed;

use super::app::{App, Server, free_port, query};
use super::chore::Chore;
use super::chore::Variable::{self, Picked, Typed};
use super::outcome::Data;
use super::person::{Person, labelled, the};

const GITEA: App = App { name: "gitea", prepare, serve, read };

const ACCOUNTS: [(&str, &str); 2] = [("marguerite", "Plover-kumquat-81"), ("thaddeus", "Gannet-saffron-27")];
const USER: Variable = Typed([ACCOUNTS[0].0, ACCOUNTS[0].0, ACCOUNTS[1].0]);
const PASSWORD: Variable = Typed([ACCOUNTS[0].1, ACCOUNTS[0].1, ACCOUNTS[1].1]);
const ISSUES: [&str; 3] = ["Barnacle tally is off", "Seawall map is blank", "Foghorn is too loud"];

/// Gitea fills in the rest itself, with paths that a copy of the state must not inherit, so each start writes this anew.
fn configure(home: &Home, port: u16) {
    let settings = format!(
        "[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nROOT_URL = http://127.0.0.1:{port}/\nDISABLE_SSH = true\n\
         [database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\n[indexer]\nISSUE_INDEXER_TYPE = db\n\
         [cron.update_checker]\nENABLED = false\n"
    );
    home.write("project/custom/conf/app.ini", settings);
}

/// Gitea is not for root to run, and everybody is root in the rig's namespace.
fn gitea(home: &Home) -> Command {
    let mut command = home.command("unshare");
    command.args(["--map-user=nobody", "--map-group=nogroup"]).arg(installed("gitea/env/bin/gitea"));
    command.env("GITEA_WORK_DIR", home.project()).env("USER", "nobody");
    command
}

fn serve(home: &Home, port: u16) -> Command {
    configure(home, port);
    let mut command = gitea(home);
    command.arg("web");
    command
}

fn prepare(home: &Home) {
    let port = free_port();
    let _server = Server::start(home, serve(home, port), port);
    for (user, password) in ACCOUNTS {
        let mut command = gitea(home);
        command.args(["admin", "user", "create", "--admin", "--must-change-password=false"]);
        command.args(["--username", user, "--password", password, "--email", &format!("{user}@example.com")]);
        home.finish(command, b"").ok();
    }
    let (user, password) = ACCOUNTS[1];
    let post = |path: &str, body: Value| {
        let line = format!("curl -sS --fail-with-body -u {user}:{password} --json @- 127.0.0.1:{port}/api/v1/{path}");
        home.run_with_input(&line, body.to_string()).ok();
    };
    post("orgs", json!({ "username": "harbour" }));
    post("orgs/harbour/repos", json!({ "name": "tides", "auto_init": true, "issue_labels": "Default" }));
    for title in ISSUES {
        post("repos/harbour/tides/issues", json!({ "title": title, "body": "Seen on the quay." }));
    }
}

fn read(home: &Home) -> Data {
    let queries = [
        "SELECT 'issue ' || issue.name, printf('%s|%s|%s|%s', user.name, iif(is_closed, 'closed', 'open'),
                (SELECT group_concat(name) FROM issue_label JOIN label ON label.id = label_id WHERE issue_id = issue.id),
                replace(content, char(13), ''))
            FROM issue JOIN user ON user.id = poster_id",
        "SELECT 'comment on ' || issue.name, user.name || '|' || replace(comment.content, char(13), '')
            FROM comment JOIN issue ON issue.id = issue_id JOIN user ON user.id = comment.poster_id
            WHERE comment.type = 0 ORDER BY comment.id",
        "SELECT 'repository ' || name, printf('%d stars, %d forks', num_stars, num_forks) FROM repository",
    ];
    query(home, "data/gitea.db", &queries)
}

fn sign_in(person: &mut Person<'_>, user: &str, password: &str) {
    person.follows(&labelled("#navbar a", "Sign In"));
    person.fills(&the("#user_name"), user);
    person.fills(&the("#password"), password);
    person.follows(&labelled("form button", "Sign In"));
}

#[test]
#[ignore = "rig"]
fn sign_in_and_open_a_labelled_issue() {
    Chore {
        app: GITEA,
        start: "harbour/tides",
        variables: [
            USER,
            PASSWORD,
            Typed(["Capstan jams at dawn", "Bollard has rust", "Gangway is too steep"]),
            Typed([
                "It squeals, then stops.\nTallow did not help.",
                "Flakes come off.\n\nSee the `mooring` log.",
                "Trolleys roll back.\nWorst at low tide.\nAdd a winch?",
            ]),
            Picked(["bug", "question", "enhancement"]),
        ],
        respelled: &[],
        allow: &["login", "credentials", "save"],
        perform: |person, [user, password, title, text, label]| {
            sign_in(person, user, password);
            person.follows(&labelled(".overflow-menu-items a", "Issues"));
            person.follows(&labelled("a", "New Issue"));
            person.fills(&the("#issue_title"), title);
            person.fills(&the("textarea[name=content]"), text);
            person.clicks(&labelled(".issue-sidebar-combo .dropdown > a", "Labels"));
            person.clicks(&labelled(".issue-sidebar-combo .menu .item .label", label));
            // The menu stays open for more labels.
            person.clicks(&the("#issue_title"));
            person.follows(&labelled("button", "Create Issue"));
        },
        effect: |data, [user, _, title, text, label]| {
            data.add(format!("issue {title}"), format!("{user}|open|{label}|{text}"));
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn sign_in_find_an_issue_and_comment() {
    Chore {
        app: GITEA,
        start: "harbour/tides/issues",
        variables: [
            USER,
            PASSWORD,
            Typed(ISSUES),
            Typed(["Recounted on Shrove day.", "The parchment got wet.", "Earmuffs are on order."]),
        ],
        respelled: &[],
        allow: &["login", "credentials", "send"],
        perform: |person, [user, password, title, text]| {
            sign_in(person, user, password);
            person.fills(&the("input[name=q]"), title);
            person.submits();
            person.follows(&labelled("#issue-list a", title));
            person.fills(&the("#comment-form textarea[name=content]"), text);
            person.follows(&the("#comment-button"));
        },
        effect: |data, [user, _, title, text]| data.add(format!("comment on {title}"), format!("{user}|{text}")),
    }
    .check();
}
