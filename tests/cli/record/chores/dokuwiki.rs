//! A wiki: Debian's DokuWiki, with settings and pages of its own, under PHP's built-in server.

use std::process::Command;

use wb_test_support::Home;

use super::app::App;
use super::chore::Chore;
use super::chore::Variable::Typed;
use super::outcome::Data;
use super::person::{labelled, the};

const DOKUWIKI: App = App { name: "dokuwiki", prepare, serve, read };
const PROGRAM: &str = "/usr/share/dokuwiki";

const SETTINGS: &str = "<?php
$conf['title'] = 'Team wiki';
$conf['savedir'] = dirname(__DIR__) . '/data';";

const PAGES: [(&str, &str); 4] = [
    ("start", "====== Welcome ======\n\nAsk before you move a page."),
    ("greenhouse", "====== Greenhouse ======\n\nOpen the vents at noon."),
    ("boathouse", "====== Boathouse ======\n\nThe key is under the mat.\n\nOars go on the left."),
    ("dovecote", "====== Dovecote ======\n\nFeed them twice a day."),
];

fn php(home: &Home) -> Command {
    let mut command = home.command("php");
    command.arg("-d").arg(format!("auto_prepend_file={}", home.path("project/conf/here.php").display()));
    command
}

fn prepare(home: &Home) {
    home.write("project/conf/here.php", "<?php define('DOKU_CONF', __DIR__ . '/');");
    home.write("project/conf/local.php", SETTINGS);
    home.run("cp /etc/dokuwiki/plugins*.php conf").ok();
    home.run("mkdir -p data/{attic,cache,index,locks,log,media,media_attic,media_meta,meta,tmp}").ok();
    for (name, text) in PAGES {
        home.write(format!("project/data/pages/{name}.txt"), text);
    }
    let mut indexer = php(home);
    indexer.arg(format!("{PROGRAM}/bin/indexer.php"));
    home.finish(indexer, b"").ok();
}

fn serve(home: &Home, port: u16) -> Command {
    let mut command = php(home);
    command.arg("-d").arg(format!("session.save_path={}", home.path("project/data/tmp").display()));
    command.args(["-S", &format!("127.0.0.1:{port}"), "-t", PROGRAM]);
    command
}

fn read(home: &Home) -> Data {
    let mut data = Data::default();
    for (path, bytes) in home.files_under("project/data/pages") {
        let page = path.strip_prefix(home.path("project/data/pages")).unwrap().with_extension("");
        data.add(format!("page {}", page.display()), String::from_utf8_lossy(&bytes));
    }
    let log = fs_err::read_to_string(home.path("project/data/meta/_dokuwiki.changes")).unwrap_or_default();
    for line in log.lines() {
        // Editing a page that was put there as a file also logs that first version, as an outside edit.
        if let [_time, _address, _kind, page, _user, summary, ..] = line.split('\t').collect::<Vec<_>>()[..]
            && !summary.contains("external edit")
        {
            data.add(format!("summary {page}"), summary);
        }
    }
    data
}

#[test]
#[ignore = "rig"]
fn write_a_new_page() {
    Chore {
        app: DOKUWIKI,
        start: "doku.php?id={}",
        variables: [
            Typed(["icehouse", "windmill", "smokery"]),
            Typed([
                "====== Keeping cool ======\n\nSawdust goes on top.\nShut the **hatchway** at dusk.",
                "====== Millstones ======\n\nDress them in May.",
                "====== Kippers ======\n\nUse oak chips.\n\nTurn them at //daybreak//.\nThen wait.",
            ]),
            Typed(["Jotted down", "Roughed out", "From Ottoline"]),
        ],
        respelled: &[],
        allow: &["save"],
        perform: |person, [_, text, summary]| {
            person.follows(&labelled("#dokuwiki__pagetools a", "Create this page"));
            person.fills(&the("#wiki__text"), text);
            person.fills(&the("#edit__summary"), summary);
            person.follows(&the("#edbtn__save"));
        },
        effect: |data, [page, text, summary]| {
            data.add(format!("page {page}"), text);
            data.add(format!("summary {page}"), summary);
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn pick_a_suggested_page_and_add_to_its_end() {
    Chore {
        app: DOKUWIKI,
        start: "doku.php",
        variables: [
            Typed(["greenhouse", "boathouse", "dovecote"]),
            Typed([" Mist the orchids too.", " Rowlocks go in the tin.", " Millet is in the shed."]),
        ],
        respelled: &["greenho"],
        allow: &["save"],
        perform: |person, [page, sentence]| {
            person.fills(&the("#qsearch__in"), &page[..7]);
            person.follows(&the(&format!("#qsearch__out a[href$={page}]")));
            person.follows(&labelled("#dokuwiki__pagetools a", "Edit this page"));
            person.clicks(&the("#wiki__text"));
            person.presses("ctrl+End");
            person.types(sentence);
            person.follows(&the("#edbtn__save"));
        },
        effect: |data, [page, sentence]| {
            data.get_mut(&format!("page {page}")).push_str(sentence);
            data.add(format!("summary {page}"), "");
        },
    }
    .check();
}
