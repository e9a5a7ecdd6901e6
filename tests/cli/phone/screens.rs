use wb_phone_sim::{Fault, Page, Tree};

use super::*;

#[test]
fn taps_follow_the_picture_through_scaling_an_override_and_rotation() {
    let bench = Bench::new();
    bench.phone().state().screen.physical = (300, 1500);
    bench.phone().state().screen.size_override = Some((200, 1000));
    let task = bench.open();
    let upright = bench.step(&task, "tap 51 320");
    assert_eq!([upright.field("width"), upright.field("height")], [["256"], ["1280"]]);
    bench.phone().state().screen.rotated = true;
    bench.step(&task, "tap 1133 59").ok();
    assert_eq!(bench.phone().calls("input"), ["tap 40 250", "tap 885 46"]);
    assert!(bench.phone().state().screen.ticked);
}

#[test]
fn a_foldable_shows_its_lit_panel() {
    for capture in ["raw", "png"] {
        let bench = Bench::new();
        bench.home.write_config(&format!("[phone]\ncapture = '{capture}'\n"));
        bench.phone().state().foldable = true;
        let seen = bench.step(&bench.open(), ICON).ok();
        assert_eq!([seen.field("width"), seen.field("blank")], [["250"], ["null"]]);
        assert_eq!(bench.phone().calls("screencap").len(), 2 + 3, "only the first capture tries the dark panel");

        // Some list only the lit panel.
        let lit = "mViewports=[DisplayViewport{displayId=0, uniqueId='local:4619827551948147201'}]";
        bench.phone().state().canned_display = Some(lit.into());
        bench.run("stop").ok();
        let seen = bench.step(&bench.open(), TICK_BOX).ok();
        assert_eq!([seen.field("width"), seen.field("changed")], [["250"], ["true"]]);

        // With no word on which is lit, the picture follows screencap's warning.
        bench.phone().state().canned_display = Some(String::new());
        assert_eq!(bench.run(&format!("observe {}", seen.field("task")[0])).ok().field("width"), ["400"]);
    }
}

#[test]
fn the_app_in_front_is_known_on_every_api_level() {
    let bench = Bench::new();
    let task = bench.open();
    for api in 26..=36 {
        bench.phone().state().api = api;
        assert_eq!(bench.run(&format!("observe {task}")).field("foreground"), ["com.android.launcher3"], "{api}");
    }
    // The focus is in neither dump.
    bench.phone().state().api = 28;
    bench.phone().state().canned_windows = Some("  imeLayeringTarget in display# 0 Window{1 u0 org.a/org.a.B}".into());
    assert_eq!(bench.run(&format!("observe {task}")).field("foreground"), ["org.a"]);
}

#[test]
fn a_black_picture_permits_only_what_is_not_blind() {
    let bench = Bench::new();
    bench.phone().state().screen.page = Page::Settings;
    bench.phone().state().screen.secure = true;
    let task = bench.open();
    let seen = bench.run(&format!("observe {task}"));
    assert_eq!(seen.field("blank"), ["true"]);
    for action in [TICK_BOX, "text x", "key enter"] {
        assert_eq!(failure(&bench.act(&task, &id(&seen), action)), "observation_required not_executed observe");
    }
    bench.run(&format!("close {task} --outcome completed --evidence {}", id(&seen))).exits(1);

    let seen = id(&bench.run(&format!("observe {task} --elements")));
    let ticked = bench.act(&task, &seen, "tap --element 1 --elements").ok();
    assert_eq!([ticked.field("elements/0/checked"), ticked.field("changed")], [["true"], ["true"]]);
    let relabelled = bench.phone().state().screen.tree().replace("Dark mode", "Pay now");
    bench.phone().state().tree = Tree::Canned(relabelled);
    assert_eq!(failure(&bench.act(&task, &id(&ticked), "tap --element 1")), "screen_changed not_executed observe");
    assert_eq!(bench.step(&task, "key back").ok().field("blank"), ["null"]);
}

#[test]
fn a_screen_that_keeps_moving_is_reported_as_unsettled() {
    let bench = Bench::new();
    let task = bench.open();
    bench.phone().state().moving = true;
    assert_eq!(bench.step(&task, "wait 100").ok().field("settled"), ["false"]);
    assert!(bench.phone().calls("screencap").len() <= 1 + 8);
    assert!(bench.run(&format!("observe {task} --elements")).field("elementsProblem")[0].contains("changed"));
}

#[test]
fn elements_can_be_tapped_and_their_failure_keeps_the_picture() {
    let bench = Bench::new();
    let task = bench.open();
    let observe = || bench.run(&format!("observe {task} --elements")).ok();
    assert_eq!(failure(&bench.step(&task, "tap --element 1")), "observation_required not_executed observe");
    let seen = observe();
    assert_eq!(
        seen.record()["elements"],
        json!([{ "number": 1, "label": "Settings", "kind": "TextView", "bounds": [25, 100, 75, 150], "tappable": true, "enabled": true }])
    );
    assert_eq!(failure(&bench.act(&task, &id(&seen), "tap --element 0")), "invalid_arguments not_executed replan");
    assert_eq!(bench.act(&task, &id(&seen), "tap --element 1").field("foreground"), ["com.android.settings"]);

    for (said, problem) in
        [("ERROR: could not get idle state.", "idle state"), ("", "nothing"), ("<hierarchy><no", "cut")]
    {
        bench.phone().state().tree = Tree::Canned(said.into());
        assert!(observe().field("elementsProblem")[0].contains(problem));
    }
    bench.home.write_config("[phone]\nelements_seconds = 1\n");
    bench.phone().stage("uiautomator", Fault::Freeze);
    assert_eq!(observe().field("elementsProblem"), ["no answer came in time"]);
    bench.phone().thaw();
}
