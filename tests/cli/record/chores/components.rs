//! Editors, a grid and form controls, each on a small page in `pages/`.

use serde_json::{Value, json};
use wb_test_support::Home;

use super::app::App;
use super::chore::Chore;
use super::chore::Variable::{Picked, Typed};
use super::pages::{self, finish_with, save};
use super::person::{labelled, the};

const COMPONENTS: App =
    App { name: "components", prepare, serve: |home, port| pages::serve(home, port, "components"), read: pages::read };

const REPORT: &str = "SELECT haddock, turbot, pilchard\nFROM catches\nWHERE haddock > 0 AND turbot > 0\n\
    ORDER BY pilchard, haddock;\n";

fn prepare(home: &Home) {
    let mailer = json!({ "enabled": true, "relay": { "host": "localhost", "port": 25 }, "retries": 3 });
    let mut saved = json!({
        "config mailer": mailer.to_string(),
        "query catches.sql": REPORT,
        "bulletin Spring hours": "<p>We open at nine.</p>",
        "expense Hobbs Garage": "03/02/2031|Travel|48.00",
        "member Ignatius Bell": "Viewer",
    });
    let mut customers: Vec<_> = (1..=60).map(|number| format!("Stall {number}")).collect();
    customers.extend(["Wainwright", "Thackeray", "Underhill"].map(str::to_owned));
    for customer in customers {
        saved[format!("order {customer}")] = "Open".into();
    }
    home.write("project/saved.json", saved.to_string());
}

#[test]
#[ignore = "rig"]
fn jsoneditor_expand_a_node_and_change_two_values() {
    Chore {
        app: COMPONENTS,
        start: "mailer",
        variables: [Typed(["kestrel.lan", "merganser.lan", "ptarmigan.lan"]), Typed(["46587", "52525", "41025"])],
        respelled: &[],
        allow: &["save"],
        perform: |person, [host, port]| {
            let in_row = |field, part| {
                format!(
                    "{}?.closest('.jsoneditor-tree > tbody > tr').querySelector({part:?})",
                    labelled(".jsoneditor-field", field)
                )
            };
            person.clicks(&in_row("relay", ".jsoneditor-collapsed"));
            for (field, value) in [("host", host), ("port", port)] {
                person.clicks(&in_row(field, ".jsoneditor-value"));
                person.presses("ctrl+a");
                person.types(value);
            }
            save(person);
        },
        effect: |data, [host, port]| {
            let text = data.get_mut("config mailer");
            let mut config: Value = serde_json::from_str(text).unwrap();
            config["relay"] = json!({ "host": host, "port": port.parse::<u16>().unwrap() });
            *text = config.to_string();
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn monaco_find_and_replace_a_name() {
    Chore {
        app: COMPONENTS,
        start: "queries",
        variables: [Typed(["haddock", "turbot", "pilchard"]), Typed(["pollock", "halibut", "sardine"])],
        respelled: &[],
        allow: &["save"],
        perform: |person, [old, new]| {
            person.clicks(&the(".monaco-editor .editor-scrollable"));
            person.presses("ctrl+h");
            person.sees("getComputedStyle(document.querySelector('.find-widget.visible')).transform.endsWith(' 0)')");
            person.fills(&the(".find-part textarea"), old);
            person.fills(&the(".replace-part textarea"), new);
            person.clicks(&the(".codicon-find-replace-all"));
            save(person);
        },
        effect: |data, [old, new]| {
            let text = data.get_mut("query catches.sql");
            *text = text.replace(old, new);
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn tinymce_write_a_bulletin_with_a_link() {
    Chore {
        app: COMPONENTS,
        start: "bulletins",
        variables: [
            Typed(["Regatta day", "Harvest fair", "Lantern walk"]),
            Typed(["Dinghies go out at ten.", "Bring your marrows.", "We meet at the lychgate."]),
            Typed(["https://moorings.test/map", "https://tombola.test/", "https://candles.test/buy?n=2"]),
            Typed(["Find the slipway", "Win a hamper", "Get a taper"]),
        ],
        respelled: &[],
        allow: &["save", "send"],
        perform: |person, [headline, text, address, words]| {
            let field = |label| format!("{}?.control", labelled(".tox-dialog label", label));
            person.fills(&the("#headline"), headline);
            person.sees("tinymce.activeEditor.initialized");
            person.clicks(&the(".tox-edit-area iframe"));
            person.types(text);
            person.presses("Return");
            person.clicks(&the("[data-mce-name=link]"));
            person.fills(&field("URL"), address);
            person.fills(&field("Text to display"), words);
            person.clicks(&labelled(".tox-dialog button", "Save"));
            finish_with(person, "Publish");
        },
        effect: |data, [headline, text, address, words]| {
            data.add(
                format!("bulletin {headline}"),
                format!("<p>{text}</p>\n<p><a href=\"{address}\">{words}</a></p>"),
            );
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn ag_grid_filter_a_column_and_pick_a_status() {
    Chore {
        app: COMPONENTS,
        start: "orders",
        variables: [Typed(["Wainwright", "Thackeray", "Underhill"]), Picked(["Shipped", "Shipped", "On hold"])],
        respelled: &[],
        allow: &["save"],
        perform: |person, [customer, status]| {
            person.clicks(&the("[col-id=customer] .ag-header-cell-filter-button"));
            person.fills(&the(".ag-filter-body input"), customer);
            person.sees("document.querySelectorAll('.ag-cell[col-id=status]').length == 1");
            person.presses("Escape");
            person.double_clicks(&the(".ag-cell[col-id=status]"));
            person.clicks(&the(".ag-cell-editor .ag-picker-field-wrapper"));
            person.clicks(&labelled(".ag-select-list-item", status));
            save(person);
        },
        effect: |data, [customer, status]| status.clone_into(data.get_mut(&format!("order {customer}"))),
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn jquery_ui_claim_an_expense_in_a_dialog() {
    Chore {
        app: COMPONENTS,
        start: "expenses",
        variables: [
            Typed(["Fairweather Inn", "Larkspur Cafe", "Pemberton Cabs"]),
            Picked(["2031-03-14", "2031-03-21", "2031-04-09"]),
            Picked(["Lodging", "Meals", "Travel"]),
            Typed(["183.45", "27.90", "64.15"]),
        ],
        respelled: &["Fairw"],
        allow: &["save"],
        perform: |person, [merchant, date, category, amount]| {
            person.clicks(&labelled("button", "New expense"));
            person.fills(&the("#merchant"), &merchant[..5]);
            person.clicks(&labelled(".ui-autocomplete .ui-menu-item-wrapper", merchant));
            person.clicks(&the("#day"));
            person.sees("!jQuery.timers.length");
            person.clicks(&labelled(".ui-datepicker-calendar a", &date[8..]));
            person.sees("!jQuery.timers.length");
            person.clicks(&the(".ui-selectmenu-button"));
            person.clicks(&labelled(".ui-selectmenu-menu .ui-menu-item-wrapper", category));
            person.fills(&the("#amount"), amount);
            save(person);
        },
        effect: |data, [merchant, date, category, amount]| {
            let date = format!("{}/{}/{}", &date[5..7], &date[8..], &date[..4]);
            data.add(format!("expense {merchant}"), format!("{date}|{category}|{amount}"));
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn select2_invite_two_people_in_a_role() {
    Chore {
        app: COMPONENTS,
        start: "members",
        variables: [
            Typed(["Araminta Cho", "Evander Holt", "Leocadia Ray"]),
            Typed(["Horatio Lund", "Winifred Oak", "Caspian Voss"]),
            Picked(["Editor", "Editor", "Owner"]),
        ],
        respelled: &["Arami", "Horat"],
        allow: &["send"],
        perform: |person, [first, second, role]| {
            for name in [first, second] {
                person.clicks(&the(".select2-selection--multiple"));
                person.types(&name[..5]);
                person.sees(&labelled(".select2-results__option--highlighted", name));
                person.presses("Return");
            }
            person.clicks(&the(".select2-selection--single"));
            person.clicks(&labelled(".select2-results__option", role));
            finish_with(person, "Send invitations");
        },
        effect: |data, [first, second, role]| {
            for name in [first, second] {
                data.add(format!("member {name}"), role);
            }
        },
    }
    .check();
}
