//! Widget libraries, each on a small page in `pages/`.

use serde_json::json;
use wb_test_support::Home;

use super::app::App;
use super::chore::Chore;
use super::chore::Variable::{Picked, Typed};
use super::pages::{self, save};
use super::person::{labelled, the};

const WIDGETS: App =
    App { name: "widgets", prepare, serve: |home, port| pages::serve(home, port, "widgets"), read: pages::read };

fn prepare(home: &Home) {
    let saved = json!({
        "note Rota": "<p>Ask at the desk.</p>",
        "file service.yaml": "name: shop\nport: 80\n",
        "part Flange": "A1|4.20",
        "part Gasket": "A2|0.85",
        "part Grommet": "A2|0.30",
        "part Sprocket": "B7|12.00",
        "booking Ignatius Bell": "2031-03-05",
        "card Sweep the yard": "todo",
        "card Oil the gate": "doing",
        "card Pick the pears": "done",
        "company Acme": "2025550100",
    });
    home.write("project/saved.json", saved.to_string());
}

#[test]
#[ignore = "rig"]
fn quill_write_several_paragraphs() {
    Chore {
        app: WIDGETS,
        start: "notes",
        variables: [
            Typed(["Apiary visit", "Orchard walk", "Cellar check"]),
            Typed([
                "The hives are thriving.\nBring more beeswax.\nNext visit at Lammas.",
                "Quinces are ripe.\nMedlars are not.",
                "Damp by the stairs.\nTwo firkins leak.\nThe trapdoor jams.\nCall the cooper.",
            ]),
        ],
        respelled: &[],
        allow: &["save"],
        perform: |person, [subject, text]| {
            person.fills(&the("#subject"), subject);
            person.clicks(&the(".ql-editor"));
            person.types(text);
            save(person);
        },
        effect: |data, [subject, text]| {
            data.add(format!("note {subject}"), format!("<p>{}</p>", text.replace('\n', "</p><p>")));
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn ace_replace_a_file() {
    Chore {
        app: WIDGETS,
        start: "settings",
        variables: [Typed([
            "name: pelican\nzones: [tundra, steppe]\nmotto: \"onward\"",
            "name: ocelot\nport: 8443",
            "name: narwhal\nhosts:\n  - fjordland\n  - skerry\nport: 9000",
        ])],
        respelled: &[],
        allow: &["save"],
        perform: |person, [text]| {
            person.clicks(&the(".ace_scroller"));
            person.presses("ctrl+a");
            person.types(text);
            save(person);
        },
        effect: |data, [text]| text.clone_into(data.get_mut("file service.yaml")),
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn tabulator_filter_and_edit_a_cell() {
    Chore {
        app: WIDGETS,
        start: "stock",
        variables: [Typed(["Sprocket", "Gasket", "Flange"]), Typed(["5172.35", "1.15", "2049.50"])],
        respelled: &["5,172.35"],
        allow: &["save"],
        perform: |person, [part, price]| {
            person.fills(&the(".tabulator-header-filter input"), part);
            person.sees("document.querySelectorAll('.tabulator-row').length == 1");
            person.clicks(&the(".tabulator-cell[tabulator-field=price]"));
            person.sees("document.activeElement.matches('.tabulator-cell input')");
            person.presses("ctrl+a");
            person.types(price);
            person.presses("Return");
            save(person);
        },
        effect: |data, [part, price]| {
            let row = data.get_mut(&format!("part {part}"));
            *row = format!("{}|{price}", row.split_once('|').unwrap().0);
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn tom_select_and_flatpickr_pick_a_guest_and_a_date() {
    Chore {
        app: WIDGETS,
        start: "bookings",
        variables: [
            Typed(["Peregrine Shaw", "Ottoline Gray", "Philippa Cole"]),
            Picked(["2031-03-18", "2031-03-27", "2031-05-02"]),
        ],
        respelled: &["Peregr"],
        allow: &["save"],
        perform: |person, [guest, date]| {
            person.clicks(&the(".ts-control"));
            person.sees("document.activeElement.matches('.ts-control input')");
            person.types(&guest[..6]);
            person.sees("document.querySelectorAll('.ts-dropdown .option').length == 1");
            person.clicks(&labelled(".ts-dropdown .option", guest));
            person.clicks(&the("#arrival"));
            person.clicks(&labelled(".flatpickr-day:not(.prevMonthDay)", &date[8..]));
            save(person);
        },
        effect: |data, [guest, date]| data.add(format!("booking {guest}"), date),
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn sortable_add_a_card_and_drag_it_to_another_column() {
    Chore {
        app: WIDGETS,
        start: "board",
        variables: [Typed(["Thatch the gazebo", "Prune the wisteria", "Dredge the pond"])],
        respelled: &[],
        allow: &["save"],
        perform: |person, [card]| {
            person.fills(&the("#card"), card);
            person.presses("Return");
            person.drags(&labelled("#todo li", card), &the("#doing"), "doing.children.length == 2");
            save(person);
        },
        effect: |data, [card]| data.add(format!("card {card}"), "doing"),
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn bulma_add_a_contact_from_a_hover_menu() {
    Chore {
        app: WIDGETS,
        start: "contacts",
        variables: [
            Typed(["Lysander Poe", "Cordelia Fox", "Barnaby Reed"]),
            Typed(["415 555 0173", "312 555 0148", "646 555 0119"]),
        ],
        respelled: &["555-0173", "4155550173"],
        allow: &["save"],
        perform: |person, [name, phone]| {
            person.points_at(&labelled(".navbar-link", "New"));
            person.clicks(&labelled(".navbar-dropdown a", "Person"));
            person.fills(&the("#called"), name);
            person.fills(&the("#phone"), phone);
            save(person);
        },
        effect: |data, [name, phone]| data.add(format!("person {name}"), phone.replace(' ', "")),
    }
    .check();
}
