//! Facts in packets, pins, and what counts as use.

use wb_store::Places;
use wb_test_support::Home;

use super::{found, note, show, transcript, user};

#[test]
fn a_packet_goes_stale_when_its_fact_is_superseded_and_invalid_when_that_is_deleted() {
    let home = Home::new();
    let old = note(&home, "Heights are in metres", "");
    home.run("wb-memory search heights | wb-packet freeze units -").ok();
    assert!(home.run("wb-packet render units").stdout.contains("Heights are in metres"));
    home.run(&format!("wb-memory pin {old} && wb-memory note 'HEIGHTS are in metres' --tag x && rm -r ~/.cache")).ok();
    home.run("wb-packet check units").ok();

    note(&home, "Heights are in centimetres", &format!("--supersedes {old}"));
    home.run("wb-packet check units").exits(1);
    assert!(home.run("wb-packet diff units").stdout.contains("Superseded by: Heights are in centimetres"));
    home.run(&format!("wb-memory rm {old}; wb-packet check units")).exits(3);
}

#[test]
fn so_it_does_for_markers_once_they_have_been_read() {
    let home = Home::new();
    let first = user("[memory fact] Heights are in metres");
    transcript(&home, "s1", std::slice::from_ref(&first));
    home.run("wb-memory search heights | wb-packet freeze units - && wb-packet check units").ok();
    transcript(&home, "s1", &[first, user(r#"[memory correction supersedes="Heights are in metres"] In feet"#)]);
    assert!(found(&home, "anything").is_empty());
    home.run("wb-packet check units").exits(1);
}

#[test]
fn only_use_a_pin_and_a_frozen_packet_count_as_use() {
    let home = Home::new();
    let id = note(&home, "We use UTC", "");
    let uses_after = |line: &str| {
        home.run(&line.replace("ID", &id)).ok();
        show(&home, &id)["uses"].as_u64().unwrap()
    };
    assert_eq!(
        uses_after("wb-memory show ID --evidence; wb-memory gate ID; wb-memory search utc | wb-packet add p -"),
        0
    );
    assert_eq!(uses_after("wb-memory use ID"), 1);
    assert_eq!(uses_after("wb-memory pin ID && wb-memory pin ID"), 2);
    assert_eq!(uses_after("wb-packet freeze p"), 3);
    assert_eq!(uses_after("rm -r ~/.cache"), 3);
    assert_eq!(uses_after("wb-packet rm p@1"), 3);

    note(&home, "We use TAI", &format!("--supersedes {id}"));
    assert_eq!(home.run(&format!("wb-memory use {id}")).exits(1).error()["code"], "superseded");
}

#[test]
fn pins_reach_their_threads_until_they_are_superseded() {
    let home = Home::new();
    let [everywhere, tides] = ["Everywhere", "Tides"].map(|statement| note(&home, statement, ""));
    note(&home, "Loose", "");
    assert_eq!(home.run(&format!("wb-memory pin {tides} --thread tides")).exits(2).error()["code"], "not-found");
    home.run("wb-thread new tides --goal 'Print tide tables'").ok();
    home.run(&format!("wb-memory pin {everywhere} && wb-memory pin {tides} {everywhere} --thread ti")).ok();
    let pinned = |thread: &str| wb_memory::pinned(&Places::in_home(home.root()), &[thread.to_owned()], None).unwrap();
    let texts = |thread| pinned(thread).into_iter().map(|fact| fact.text).collect::<Vec<_>>();
    assert_eq!(texts("tides"), ["Everywhere", "Tides"]);
    assert_eq!(texts("other"), ["Everywhere"]);
    assert_eq!(found(&home, "--pinned").len(), 2);
    home.run_with_input(
        "wb-packet freeze p - && wb-packet check p",
        wb_store::document::to_line(&pinned("other")[0]).unwrap(),
    )
    .ok();

    assert!(home.run(&format!("wb-memory note Nowhere --supersedes {everywhere}")).stderr.contains("was pinned"));
    assert_eq!(texts("tides"), ["Tides"]);
    home.run(&format!("wb-memory pin --remove {tides}")).ok();
    assert!(texts("tides").is_empty());
}

#[test]
fn notes_and_pins_move_to_another_home() {
    let (from, to) = (Home::new(), Home::new());
    let old = note(&from, "Tabs", "");
    let new = note(&from, "Spaces", &format!("--supersedes {old}"));
    from.run(&format!("wb-memory pin {new}")).ok();
    note(&to, "Tabs", "");
    to.run("wb-memory search tabs | wb-packet freeze p -").ok();

    let (mut portable, places) =
        (wb_memory::export(&Places::in_home(from.root())).unwrap(), Places::in_home(to.root()));
    let plan = wb_memory::preview_import(&places, &portable).unwrap();
    assert_eq!((plan.new_notes, plan.new_pins, plan.same, plan.conflicts.len()), (1, 1, 1, 0));
    for (path, bytes) in plan.files {
        to.write(path, bytes);
    }
    to.run("wb-packet check p").exits(1);
    assert_eq!(found(&to, "--pinned"), ["Spaces"]);
    assert!(wb_memory::preview_import(&places, &portable).unwrap().files.is_empty());

    portable.notes[0].statement = "Something else".into();
    assert_eq!(wb_memory::preview_import(&places, &portable).unwrap().conflicts.len(), 1);
}

#[test]
fn a_pin_that_outlived_its_thread_can_be_removed() {
    let home = Home::new();
    let fact = note(&home, "Tides", "");
    home.run(&format!("wb-thread new tides --goal Tables && wb-memory pin {fact} --thread tides")).ok();
    home.run("rm -r ~/.local/state/wb/threads").ok();
    home.run(&format!("wb-memory pin {fact} --thread tydes --remove")).exits(2);
    assert_eq!(home.run(&format!("wb-memory pin {fact} --thread tides --remove")).ok().field("pinned"), ["false"]);
}
