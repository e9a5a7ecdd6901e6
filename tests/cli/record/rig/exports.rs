//! Exports do under Puppeteer and Playwright what a replay does.

use wb_test_support::Home;

use super::players::play;
use super::recorded::{NOTHING, Recorded};

const ORDERS: &str = r#"
<label>Month <input id=month></label>
<select id=size><option value=s>Small<option value=m>Medium<option value=l>Large</select>
<table><tr><td>Ada<td><button onclick=did('Ada')>Open</button><tr><td>Bo<td><button id=it onclick=did('Bo')>Open</button></table>
<div><p>Alpha</p><button onclick=did('Alpha')>View</button></div><div><p>Beta</p><button id=view onclick=did('Beta')>View</button></div>
<button id=save>Save</button> <p id=reply></p>
<script>
save.onclick = () => month.value == "Never" ? reply.textContent = "No such month" :
  did(`${location.search.slice(6)}-${month.value}-${size.value}`, "POST").then(() => reply.textContent = "The order was saved");
</script>"#;

#[test]
#[ignore = "rig"]
fn an_export_saves_what_a_replay_would_or_is_refused() {
    let task = Recorded::at("orders?year=2026", ORDERS, |user| {
        user.fills("#month", "March");
        user.sees("size.focus() ?? true");
        user.types("L");
        for button in ["#it", "#view", "#save"] {
            user.submits(button);
        }
        user.sees("reply.textContent");
    });
    let scratch = Home::new();
    let played = |format, values: &[&str]| {
        task.site.show(ORDERS);
        let values: Vec<_> = values.iter().chain(&["year=2027"]).map(|value| (*value).to_owned()).collect();
        (play(&task.desk.home, &scratch, format, &values), task.site.deeds())
    };
    for format in ["recorder", "playwright"] {
        let (run, deeds) = played(format, &["month=\"May\" `${1}`"]);
        assert_eq!(deeds, ["Bo", "Beta", "2027-%22May%22%20%60$%7B1%7D%60-l"], "{run}");
        run.ok();
    }
    let (run, deeds) = played("playwright", &["month=May", "size=Medium"]);
    assert_eq!((run.status, deeds.last().unwrap().as_str()), (0, "2027-May-m"), "{run}");
    let (run, deeds) = played("recorder", &["month=May", "size=Medium"]);
    assert_eq!(
        (run.exits(1).error()["code"].as_str(), deeds),
        (Some("not-exportable"), NOTHING.map(str::to_owned).to_vec())
    );
}
