//! A page that has changed since the recording gets the right action or none. The site's own notes are the judge.

use super::Desk;
use super::site::Site;

const NOTHING: [&str; 0] = [];
const BUTTON: &str = "<button id=it onclick=did('right')>Open</button>";

struct Recorded {
    desk: Desk,
    site: Site,
}

impl Recorded {
    /// Records a click on `#it`.
    fn click_on(body: &str) -> Self {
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
fn a_twin_label_is_told_apart_by_its_heading_or_not_at_all() {
    let twin = "<button onclick=did('wrong')>Open</button>";
    let recorded = Recorded::click_on(&format!("<h2>Reports</h2>{BUTTON}"));
    recorded.passes(&format!("<h2>Invoices</h2>{twin}<h2>Reports</h2>{BUTTON}"), "");
    assert_eq!(recorded.stops(&format!("<h2>Reports</h2>{twin}{BUTTON}"), "", "ambiguous"), NOTHING);
    assert_eq!(recorded.stops(&format!("<h2>Invoices</h2>{twin}"), "", "not-found"), NOTHING);
}

#[test]
#[ignore = "rig"]
fn a_row_is_found_by_its_cells_wherever_it_is() {
    let recorded = Recorded::click_on(&table(&[("Ada", "Bo"), ("Ada", "Cy"), ("Cy", "Bo")]));
    recorded.passes(&table(&[("Cy", "Bo"), ("Ada", "Cy"), ("Ada", "Bo")]), "");
    assert_eq!(recorded.stops(&table(&[("Bo", "Ada"), ("Ada", "Cy")]), "", "not-found"), NOTHING);
}

#[test]
#[ignore = "rig"]
fn rows_that_move_under_the_pointer_never_get_the_wrong_click() {
    let rows = table(&[("Ada", "Bo"), ("Cy", "Bo")]);
    let recorded = Recorded::click_on(&rows);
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
    let recorded = Recorded::click_on(BUTTON);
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
        let recorded = Recorded::click_on(page);
        assert_eq!(recorded.stops(page, "", "needs-allow"), NOTHING);
        assert_eq!(recorded.stops(page, &format!("--allow {other}"), "needs-allow"), NOTHING);
        recorded.passes(page, &format!("--allow {needed}"));
    }
}
