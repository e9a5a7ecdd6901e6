use wb_test_support::{Home, Run};

use crate::reliability::{Scenario, assert_all_or_nothing, cleanly, ordeals};

ordeals!(import: RecordImport);
ordeals!(workflow: Workflow);
ordeals!(edit: Edit);
ordeals!(#[ignore = "rig"] recorder: Recorder);

/// Puts a flow of three steps into flow.json.
pub fn write_flow(home: &Home) {
    let flow = r#"{"title":"Report","steps":[
      {"type":"navigate","url":"https://app.test/reports"},
      {"type":"change","selectors":[["aria/Month"]],"value":"March"},
      {"type":"click","selectors":[["aria/Save[role=\"button\"]"]]}]}"#;
    home.write("project/flow.json", flow);
}

/// Each recording as its title, status and count of steps.
#[track_caller]
fn recordings(home: &Home) -> Vec<String> {
    let list = cleanly(home, "wb-record list").records();
    let describe = |found: &serde_json::Value| format!("{} {} {}", found["title"], found["status"], found["steps"]);
    let mut all: Vec<_> = list.iter().map(|found| describe(found).replace('"', "")).collect();
    all.sort();
    all
}

fn import_first(home: &Home) -> String {
    write_flow(home);
    cleanly(home, "wb-record import flow.json --title First").field("id").remove(0)
}

const FIRST: &str = "First completed 3";

struct RecordImport;

impl Scenario for RecordImport {
    const LOOK: &str = "wb-record list";
    const ABANDONS: Option<&str> = Some("record/recordings");

    fn set_up(home: &mut Home) -> Self {
        import_first(home);
        Self
    }

    fn command(&self) -> String {
        "wb-record import flow.json --title Second".to_owned()
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        assert_all_or_nothing(&recordings(home), &[FIRST], &[FIRST, "Second completed 3"], acknowledged);
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, "wb-record import flow.json --title Third");
        let all = cleanly(home, "wb-record list").field("id");
        let workflows: Vec<_> = all.iter().map(|id| format!("wb-record workflow {id}")).collect();
        cleanly(home, &workflows.join(" && "));
    }
}

struct Workflow {
    recording: String,
}

#[track_caller]
fn requests(home: &Home) -> Vec<String> {
    let mut requests = cleanly(home, Workflow::LOOK).field("request");
    requests.sort();
    requests
}

impl Scenario for Workflow {
    const LOOK: &str = "wb-record list --workflows";

    fn set_up(home: &mut Home) -> Self {
        let recording = import_first(home);
        cleanly(home, &format!("wb-record workflow {recording} --request First"));
        Self { recording }
    }

    fn command(&self) -> String {
        format!("wb-record workflow {} --request Second", self.recording)
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        assert_all_or_nothing(&requests(home), &["First"], &["First", "Second"], acknowledged);
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, &format!("{} | wb-packet freeze p -", self.command()));
        assert_eq!(requests(home), ["First", "Second"]);
    }
}

struct Edit {
    workflow: String,
}

/// The name of each Workflow's variable.
#[track_caller]
fn variable_names(home: &Home) -> Vec<String> {
    let mut names = cleanly(home, Edit::LOOK).field("variables/0/name");
    names.sort();
    names
}

impl Scenario for Edit {
    const LOOK: &str = "wb-record list --workflows";

    fn set_up(home: &mut Home) -> Self {
        let recording = import_first(home);
        Self { workflow: cleanly(home, &format!("wb-record workflow {recording}")).field("id").remove(0) }
    }

    fn command(&self) -> String {
        format!("wb-record edit {} --rename month=period", self.workflow)
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        assert_all_or_nothing(&variable_names(home), &["month"], &["month", "period"], acknowledged);
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, &self.command());
        assert_eq!(variable_names(home), ["month", "period"]);
    }
}

/// A real recorder with Chromium, from `start` to `stop`. If nobody is left to stop it, its limit does.
struct Recorder {
    site: std::sync::Arc<tiny_http::Server>,
}

impl Recorder {
    fn record(&self, flags: &str) -> String {
        let url = format!("http://{}/", self.site.server_addr());
        format!("sh -c 'wb-record start {flags} --browser {url} && wb-record stop'")
    }
}

impl Scenario for Recorder {
    const LOOK: &str = "wb-record list";
    const DELEGATES: bool = true;
    const ABANDONS: Option<&str> = Some("record/recordings");

    fn set_up(home: &mut Home) -> Self {
        home.write_config("[record]\nbrowser = 'chromium'\nbrowser_args = ['--headless']\n");
        import_first(home);
        let site = std::sync::Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let server = std::sync::Arc::clone(&site);
        let page = || tiny_http::Response::from_string("Tide tables");
        std::thread::spawn(move || server.incoming_requests().for_each(|request| drop(request.respond(page()))));
        Self { site }
    }

    fn command(&self) -> String {
        self.record("--title Second --time-limit 5s")
    }

    fn is_acknowledged(_: &Home, run: &Run) -> bool {
        run.stdout.contains(r#""status":"completed""#)
    }

    fn check(&self, home: &Home, run: &Run, acknowledged: bool) {
        let all = recordings(home);
        let status = all.get(1).and_then(|second| second.split(' ').nth(1));
        assert_eq!(all[0], FIRST);
        match status {
            Some("completed") => {}
            Some("interrupted") => assert!(!acknowledged),
            _ => assert!(status.is_none() && run.stdout.is_empty(), "{all:?}"),
        }
        assert!(!cleanly(home, "wb-attention status").stdout.contains("record"), "it still seems to record");
    }

    fn carry_on(&self, home: &Home) {
        assert!(Self::is_acknowledged(home, &home.run(&self.record("--title Third")).ok()));
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.site.unblock();
    }
}
