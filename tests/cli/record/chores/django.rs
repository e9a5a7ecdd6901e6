//! An admin panel: Django's, over the models in `shop/`.

use std::process::Command;

use wb_test_support::rig::installed;
use wb_test_support::{Home, repo_path};

use super::app::{App, execute, query};
use super::chore::Variable::{File, Picked, Typed};
use super::chore::{Chore, content_of};
use super::outcome::Data;
use super::person::{labelled, the};

const DJANGO: App = App { name: "django", prepare, serve, read };
const BEHIND_SINGLE_SIGN_ON: App = App { serve: serve_signed_in, ..DJANGO };

const USERS: &str = "from django.contrib.auth.models import User
User.objects.create_superuser('marguerite', password='Plover-kumquat-81')
User.objects.create_superuser('thaddeus', password='Gannet-saffron-27')";

const STOCK: &str = "
    INSERT INTO shop_supplier (name) VALUES ('Oakhollow Ltd'), ('Zanzibar Co'), ('Wexford Mill'), ('Yarrowby Inc');
    INSERT INTO shop_product (name, slug, price, aisle, on_sale_from, supplier_id)
    SELECT column1, lower(replace(column1, ' ', '-')), column2, column3, '2026-05-04', 1 FROM (VALUES
        ('Brindle pan', 18.5, 'kitchen'), ('Brindle pot', 24, 'kitchen'),
        ('Corvid hoe', 31, 'garden'), ('Corvid rake', 29.9, 'garden'), ('Corvid spade', 35, 'garden'),
        ('Dunlin desk', 240, 'office'), ('Fulmar lamp', 42, 'office'), ('Fulmar stool', 55, 'kitchen'));";

fn django_admin(home: &Home) -> Command {
    let mut command = home.command(installed("django/bin/django-admin"));
    command.env("PYTHONPATH", repo_path("tests/cli/record/chores")).env("PYTHONDONTWRITEBYTECODE", "1");
    command.env("DJANGO_SETTINGS_MODULE", "shop.settings");
    command
}

fn prepare(home: &Home) {
    for arguments in [&["migrate", "--run-syncdb"][..], &["shell", "--command", USERS]] {
        let mut command = django_admin(home);
        command.args(arguments);
        home.finish(command, b"").ok();
    }
    execute(home, "shop.db", STOCK);
}

fn serve(home: &Home, port: u16) -> Command {
    let mut command = django_admin(home);
    command.args(["runserver", "--noreload", &port.to_string()]);
    command
}

fn serve_signed_in(home: &Home, port: u16) -> Command {
    let mut command = serve(home, port);
    command.env("REMOTE_USER", "marguerite");
    command
}

fn read(home: &Home) -> Data {
    let queries = [
        "SELECT 'product ' || product.name,
            printf('%s|%s|%s|%.2f|%s', slug, aisle, on_sale_from, price, supplier.name)
            FROM shop_product AS product LEFT JOIN shop_supplier AS supplier ON supplier.id = supplier_id",
        "SELECT 'supplier ' || name, '' FROM shop_supplier",
        "SELECT 'manual ' || name, file FROM shop_manual",
        "SELECT 'user ' || username, password FROM auth_user",
        "SELECT 'who added ' || object_repr, username
            FROM django_admin_log JOIN auth_user ON auth_user.id = user_id WHERE action_flag = 1",
    ];
    let mut data = query(home, "shop.db", &queries);
    for (path, bytes) in home.files_under("project/media") {
        data.add(format!("file {}", path.file_name().unwrap().display()), String::from_utf8_lossy(&bytes));
    }
    data
}

#[test]
#[ignore = "rig"]
fn log_in_and_add_a_product() {
    Chore {
        app: DJANGO,
        start: "admin/",
        variables: [
            Typed(["marguerite", "marguerite", "thaddeus"]),
            Typed(["Plover-kumquat-81", "Plover-kumquat-81", "Gannet-saffron-27"]),
            Typed(["Quokka Teapot", "Numbat Trowel", "Wombat Stapler XL"]),
            Typed(["7341.25", "86.40", "1209.99"]),
            Picked(["Kitchen", "Garden", "Office"]),
            Typed(["2031-03-09", "2031-11-23", "2032-07-01"]),
        ],
        respelled: &["7,341.25", "March 9, 2031"],
        allow: &["login", "credentials", "save"],
        perform: |person, [user, password, name, price, aisle, date]| {
            person.fills(&the("#id_username"), user);
            person.presses("Tab");
            person.types(password);
            person.submits();
            person.follows(&the(".model-product .addlink"));
            person.fills(&the("#id_name"), name);
            person.fills(&the("#id_price"), price);
            person.chooses(&the("#id_aisle"), aisle);
            person.fills(&the("#id_on_sale_from"), date);
            person.follows(&the("[name=_save]"));
        },
        effect: |data, [user, _, name, price, aisle, date]| {
            let slug = name.to_lowercase().replace(' ', "-");
            data.add(format!("product {name}"), format!("{slug}|{}|{date}|{price}|", aisle.to_lowercase()));
            data.add(format!("who added {name}"), user);
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn find_a_product_and_change_its_price_and_supplier() {
    Chore {
        app: BEHIND_SINGLE_SIGN_ON,
        start: "admin/shop/product/",
        variables: [
            Typed(["Dunlin desk", "Corvid rake", "Fulmar lamp"]),
            Typed(["2618.75", "33.10", "47.00"]),
            Typed(["Zanzibar Co", "Wexford Mill", "Yarrowby Inc"]),
        ],
        respelled: &["2,618.75", "Zanzib"],
        allow: &["save"],
        perform: |person, [name, price, supplier]| {
            person.fills(&the("#searchbar"), name);
            person.submits();
            person.follows(&labelled("#result_list a", name));
            person.fills(&the("#id_price"), price);
            person.clicks(&the(".select2-selection__arrow"));
            person.fills(&the(".select2-search__field"), &supplier[..6]);
            person.sees("document.querySelectorAll('.select2-results__option').length == 1");
            person.clicks(&labelled(".select2-results__option", supplier));
            person.follows(&the("[name=_save]"));
        },
        effect: |data, [name, price, supplier]| {
            let product = data.get_mut(&format!("product {name}"));
            let unchanged = product.rsplitn(3, '|').last().unwrap();
            *product = format!("{unchanged}|{price}|{supplier}");
        },
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn delete_all_that_a_search_finds() {
    Chore {
        app: BEHIND_SINGLE_SIGN_ON,
        start: "admin/shop/product/",
        variables: [Typed(["Brindle", "Corvid", "Fulmar"]), Picked(["Delete selected products"; 3])],
        respelled: &[],
        allow: &["delete"],
        perform: |person, [brand, action]| {
            person.fills(&the("#searchbar"), brand);
            person.follows(&the("#changelist-search [type=submit]"));
            person.clicks(&the("#action-toggle"));
            person.chooses(&the("[name=action]"), action);
            person.follows(&labelled("button", "Go"));
            person.follows(&the("#content [type=submit]"));
        },
        effect: |data, [brand, _]| data.remove_all(&format!("product {brand}")),
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn upload_a_manual() {
    Chore {
        app: BEHIND_SINGLE_SIGN_ON,
        start: "admin/",
        variables: [
            Typed(["Samovar care", "Trellis setup", "Abacus use"]),
            File(["descaling.txt", "espalier.txt", "reckoning.md"]),
        ],
        respelled: &[],
        allow: &["save"],
        perform: |person, [name, path]| {
            person.follows(&labelled("#content-main a", "Manuals"));
            person.follows(&the(".object-tools .addlink"));
            person.fills(&the("#id_name"), name);
            person.uploads(&the("#id_file"), path);
            person.follows(&the("[name=_save]"));
        },
        effect: |data, [name, file]| {
            data.add(format!("manual {name}"), file);
            data.add(format!("file {file}"), content_of(file));
            data.add(format!("who added {name}"), "marguerite");
        },
    }
    .check();
}
