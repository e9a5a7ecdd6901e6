//! A project's tickets and wiki: Debian's Fossil.

use std::process::Command;

use wb_test_support::Home;

use super::app::{App, query};
use super::chore::Chore;
use super::chore::Variable::{Picked, Typed};
use super::outcome::Data;
use super::person::{labelled, the};

const FOSSIL: App = App { name: "fossil", prepare, serve, read };
const WITHOUT_LOGIN: App = App { serve: serve_to_its_owner, ..FOSSIL };

const ACCOUNTS: [(&str, &str); 2] = [("rosalind", "Dunlin-paprika-54"), ("leopold", "Wigeon-nutmeg-38")];
const PAGES: [(&str, &str); 3] = [
    ("Bakehouse", "# Ovens\n\nLight them at four."),
    ("Tannery", "# Pits\n\nKeep the lids on.\n\n* Lime\n* Bark"),
    ("Ropewalk", "# Hemp\n\nStore it dry."),
];

fn prepare(home: &Home) {
    let fossil = |arguments: &str| format!("USER=keeper fossil {arguments} -R mill.fossil");
    home.run("fossil init --admin-user keeper --project-name Mill mill.fossil").ok();
    for (user, password) in ACCOUNTS {
        home.run(&fossil(&format!("user new {user} dev@example.com {password}"))).ok();
        home.run(&fossil(&format!("user capabilities {user} uv"))).ok();
    }
    for (name, text) in PAGES {
        home.run_with_input(&fossil(&format!("wiki create {name} --mimetype markdown")), text).ok();
    }
}

fn serve(home: &Home, port: u16) -> Command {
    let mut command = home.command("fossil");
    command.args(["server", "mill.fossil", "--nojail", "--port", &format!("127.0.0.1:{port}")]);
    command
}

/// As `fossil ui` does.
fn serve_to_its_owner(home: &Home, port: u16) -> Command {
    let mut command = serve(home, port);
    command.arg("--localauth");
    command
}

fn read(home: &Home) -> Data {
    let queries = [
        "SELECT 'ticket ' || title, printf('%s|%s|%s|%s', login, type, severity, replace(icomment, char(13), ''))
            FROM ticket JOIN ticketchng USING (tkt_id)",
        "SELECT 'version of ' || substr(tagname, 6), '' FROM tag JOIN tagxref USING (tagid) WHERE tagname GLOB 'wiki-*'",
    ];
    let mut data = query(home, "mill.fossil", &queries);
    for (name, _) in PAGES {
        let text = home.run(&format!("fossil wiki export {name} -R mill.fossil")).ok().stdout;
        data.add(format!("page {name}"), text.replace('\r', "").trim_end());
    }
    data
}

#[test]
#[ignore = "rig"]
fn log_in_preview_and_file_a_ticket() {
    Chore {
        app: FOSSIL,
        start: "home",
        variables: [
            Typed([ACCOUNTS[0].0, ACCOUNTS[0].0, ACCOUNTS[1].0]),
            Typed([ACCOUNTS[0].1, ACCOUNTS[0].1, ACCOUNTS[1].1]),
            Typed(["Sluice gate leaks", "Hopper needs a lid", "Flywheel has a wobble"]),
            Picked(["Incident", "Feature_Request", "Incident"]),
            Picked(["Important", "Minor", "Severe"]),
            Typed([
                "Water seeps in at night.\nThe tailrace is full.",
                "Sparrows get at the grain.",
                "It began on Monday.\n\nThe gudgeon may be worn.",
            ]),
        ],
        respelled: &[],
        allow: &["login", "credentials", "send"],
        perform: |person, [user, password, title, kind, severity, text]| {
            person.follows(&labelled(".mainmenu a", "Login"));
            person.fills(&the("#u"), user);
            person.fills(&the("#p"), password);
            person.submits();
            person.follows(&labelled(".mainmenu a", "Tickets"));
            person.follows(&labelled(".content a", "New ticket"));
            person.fills(&the("[name=title]"), title);
            person.chooses(&the("#type"), kind);
            person.chooses(&the("#severity"), severity);
            person.fills(&the("[name=icomment]"), text);
            person.follows(&the("[name=preview]"));
            person.follows(&the("[name=submit]"));
        },
        effect: |data, [user, _, title, kind, severity, text]| {
            data.add(format!("ticket {title}"), format!("{user}|{kind}|{severity}|{text}"));
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn rewrite_a_wiki_page_and_preview_it() {
    Chore {
        app: WITHOUT_LOGIN,
        start: "wiki?name={}",
        variables: [
            Typed([PAGES[0].0, PAGES[1].0, PAGES[2].0]),
            Typed([
                "# Sourdough\n\nFeed the leaven at dusk.\nBake at **five**.",
                "# Hides\n\nSoak them a fortnight.",
                "# Hawsers\n\n* Tar them\n* Coil them sunwise",
            ]),
        ],
        respelled: &[],
        // A preview is a POST, and nothing outside the app can tell that it stores nothing.
        allow: &["send", "save"],
        perform: |person, [_, text]| {
            person.follows(&labelled(".submenu a", "Edit"));
            person.sees(&format!("{}?.value", the("#wikiedit-content-editor")));
            person.fills(&the("#wikiedit-content-editor"), text);
            person.clicks(&labelled(".tab-button", "Preview"));
            person.sees(&the("#wikiedit-tab-preview-wrapper p"));
            person.follows(&the(".wikiedit-save-close"));
        },
        effect: |data, [page, text]| {
            text.clone_into(data.get_mut(&format!("page {page}")));
            data.add(format!("version of {page}"), "");
        },
    }
    .check();
}
