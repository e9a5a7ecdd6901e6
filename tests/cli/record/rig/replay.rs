//! A page that has changed since the recording gets the right action or none. The site's own notes are the judge.

use wb_test_support::eventually;

use super::Desk;
use super::recorded::NOTHING;
use super::site::Site;

const BUTTON: &str = "<button id=it onclick=did('right')>Open</button>";

struct RecordedClick {
    desk: Desk,
    site: Site,
}

impl RecordedClick {
    /// Records a click on `#it`.
    fn on(body: &str) -> Self {
        let (desk, site) = (Desk::new(), Site::showing(body));
        let mut user = desk.start(&site.url);
        user.click("#it");
        user.sees("document.querySelector('output').textContent");
        desk.stop();
        assert_eq!(site.deeds(), ["right"]);
        Self { desk, site }
    }

    #[track_caller]
    fn passes(&self, body: &str, flags: &str) {
        self.site.show(body);
        let run = self.desk.replay(&format!("--timeout 60s {flags}")).ok();
        assert_eq!(self.site.deeds(), ["right"], "{run}");
    }

    /// Gives what the site was asked to do.
    #[track_caller]
    fn stops(&self, body: &str, flags: &str, status: &str) -> Vec<String> {
        self.site.show(body);
        let run = self.desk.replay(&format!("--timeout 5s {flags}"));
        assert_eq!(run.field("status"), ["passed", status], "{:?}\n{run}", self.site.deeds());
        run.exits(1);
        self.site.deeds()
    }
}

/// Transfers between two people. The wanted one is from Ada to Bo.
fn table(transfers: &[(&str, &str)]) -> String {
    let row = |&(from, to): &(&str, &str)| {
        let button = if (from, to) == ("Ada", "Bo") { BUTTON } else { "<button onclick=did('wrong')>Open</button>" };
        format!("<tr><td>{from}<td>{to}<td>{button}")
    };
    format!("<table>{}</table>", transfers.iter().map(row).collect::<String>())
}

#[test]
#[ignore = "rig"]
fn a_twin_label_is_told_apart_by_its_heading_its_id_or_not_at_all() {
    let twin = "<button onclick=did('wrong')>Open</button>";
    let recorded = RecordedClick::on(&format!("<h2>Reports</h2>{BUTTON}"));
    recorded.passes(&format!("<h2>Invoices</h2>{twin}<h2>Reports</h2>{BUTTON}"), "");
    assert_eq!(recorded.stops(&format!("<h2>Reports</h2>{twin}{twin}"), "", "ambiguous"), NOTHING);
    recorded.passes(&format!("<h2>Reports</h2>{twin}{BUTTON}"), "");
    assert_eq!(recorded.stops(&format!("<h2>Invoices</h2>{twin}"), "", "not-found"), NOTHING);
}

#[test]
#[ignore = "rig"]
fn a_row_is_found_by_its_cells_wherever_it_is() {
    let recorded = RecordedClick::on(&table(&[("Ada", "Bo"), ("Ada", "Cy"), ("Cy", "Bo")]));
    recorded.passes(&table(&[("Cy", "Bo"), ("Ada", "Cy"), ("Ada", "Bo")]), "");
    assert_eq!(recorded.stops(&table(&[("Bo", "Ada"), ("Ada", "Cy<td>Bo")]), "", "not-found"), NOTHING);
}

fn cards(titles: &[&str]) -> String {
    let card = |title: &&str| {
        let button = if *title == "Alpha" { BUTTON } else { "<button onclick=did('wrong')>Open</button>" };
        format!("<div><div>{title}</div><div><p>Status</p><p>Active</p><ul><li>{button}</ul></div></div>")
    };
    titles.iter().map(card).collect()
}

#[test]
#[ignore = "rig"]
fn the_only_card_is_known_by_its_texts() {
    let recorded = RecordedClick::on(&cards(&["Alpha"]));
    recorded.passes(&cards(&["Beta", "Alpha", "Gamma"]), "");
    assert_eq!(recorded.stops(&cards(&["Beta"]), "", "not-found"), NOTHING);
}

#[test]
#[ignore = "rig"]
fn a_frame_that_moves_under_the_pointer_never_gets_the_click() {
    let recorded = RecordedClick::on(BUTTON);
    let site = &recorded.site;
    site.add_page("advert", "<a href=/did/wrong style='position: fixed; inset: 0'></a>");
    for (url, sandbox) in [(site.url.clone(), ""), (site.url_at("localhost"), ""), (site.url.clone(), "sandbox")] {
        site.show(&format!(
            r#"{BUTTON}<iframe id=advert src={url}advert {sandbox} style="position: fixed; left: 0; top: 400px"></iframe>
            <script>
            let wait = 40;
            it.onpointermove = () => {{
              wait *= 1.3;
              setTimeout(() => advert.style.top = 0, wait);
              setTimeout(() => advert.style.top = "400px", wait + 1000);
            }};
            </script>"#
        ));
        // The frame comes a little later each time that the pointer does, until it comes between aiming and pressing.
        eventually("a press to land on the frame", || {
            let before = site.deeds().len();
            let run = recorded.desk.replay("--timeout 60s");
            let deeds = &site.deeds()[before..];
            let is_safe = (run.status == 0 && deeds == ["right"]) || (run.status == 1 && deeds.is_empty());
            assert!(is_safe, "{url} {sandbox}: {deeds:?}\n{run}");
            run.stdout.contains("moved away").then_some(())
        });
    }
}

#[test]
#[ignore = "rig"]
fn a_download_is_verified_and_overwrites_nothing() {
    let link = "<a id=it href=/report download=report.html onclick=did('right')>Export</a>";
    let (desk, site) = (Desk::new(), Site::showing(link));
    site.add_page("report", "Quarterly figures");
    let mut user = desk.start(&site.url);
    user.click("#it");
    desk.has_written(r#""kind":"download""#);
    desk.stop();

    desk.home.write("Downloads/report.html", "Last year's");
    desk.replay("--timeout 60s").ok();
    assert_eq!(desk.home.read("Downloads/report.html"), "Last year's");
    assert!(desk.home.read("Downloads/report (1).html").ends_with("Quarterly figures"));
    let dead = link.replace("onclick=did('right')", r#"onclick="did('dead'); return false""#);
    assert_eq!(RecordedClick { desk, site }.stops(&dead, "", "no-effect"), ["dead"]);
}

#[test]
#[ignore = "rig"]
fn a_write_that_does_not_succeed_is_unknown_whatever_the_page_shows() {
    let recorded = RecordedClick::on("<button id=it onclick=did('right','POST')>Go</button>");
    recorded.site.show("<button onclick=did('refused','POST')>Go</button>");
    let run = recorded.desk.replay("--allow send --timeout 5s").exits(4);
    assert_eq!(run.field("status"), ["passed", "unknown"]);
    assert_eq!(recorded.site.deeds(), ["refused"]);
    assert_eq!(recorded.desk.home.run("wb-attention list").field("kind"), ["replay-stopped"]);
}

#[test]
#[ignore = "rig"]
fn rows_that_move_under_the_pointer_never_get_the_wrong_click() {
    let rows = table(&[("Ada", "Bo"), ("Cy", "Bo")]);
    let recorded = RecordedClick::on(&rows);
    // The rows trade places on the screen a moment after the pointer comes: once, and then every time.
    for once in [true, false] {
        recorded.site.show(&format!(
            r#"{rows}<style>tbody {{ display: flex; flex-direction: column }}</style><script>
            const swap = () => {{ const {{ style }} = it.closest("tr"); style.order = style.order ? "" : "1"; }};
            it.addEventListener("pointermove", () => setTimeout(swap, 60), {{ once: {once} }});
            </script>"#
        ));
        let run = recorded.desk.replay("--timeout 5s");
        let deeds = recorded.site.deeds();
        assert_eq!(run.field("gate"), ["1", "2"]);
        assert!((run.status == 0 && deeds == ["right"]) || (run.status == 1 && deeds.is_empty()), "{deeds:?}\n{run}");
    }
}

#[test]
#[ignore = "rig"]
fn a_covered_disabled_or_dead_button_stops_the_replay() {
    let recorded = RecordedClick::on(BUTTON);
    let cover = "<div style='position: fixed; inset: 0' onclick=did('cover')></div>";
    assert_eq!(recorded.stops(&format!("{BUTTON}{cover}"), "", "covered"), NOTHING);
    assert_eq!(
        recorded.stops("<button aria-disabled=true onclick=did('wrong')>Open</button>", "", "disabled"),
        NOTHING
    );
    assert_eq!(recorded.stops("<button onclick=fetch('/did/dead')>Open</button>", "", "no-effect"), ["dead"]);
}

#[test]
#[ignore = "rig"]
fn a_step_is_guarded_by_its_label_or_by_the_request_that_it_sent() {
    for (page, needed, other) in [
        ("<button id=it onclick=did('right')>删除</button>", "delete", "send"),
        ("<button id=it onclick=did('right','POST')>Go</button>", "send", "delete"),
    ] {
        let recorded = RecordedClick::on(page);
        assert_eq!(recorded.stops(page, "", "needs-allow"), NOTHING);
        assert_eq!(recorded.stops(page, &format!("--allow {other}"), "needs-allow"), NOTHING);
        recorded.passes(page, &format!("--allow {needed}"));
    }
}
