//! A task that has been recorded on one small page.

use wb_test_support::Run;

use super::site::Site;
use super::{Desk, User};

pub const NOTHING: [&str; 0] = [];

pub struct Recorded {
    pub desk: Desk,
    pub site: Site,
    page: String,
    /// What `stop` and `workflow` printed.
    pub stopped: Run,
}

impl Recorded {
    pub fn on(page: &str, task: impl FnOnce(&mut User)) -> Self {
        Self::at("", page, task)
    }

    /// `path` is where the recording starts.
    pub fn at(path: &str, page: &str, task: impl FnOnce(&mut User)) -> Self {
        let (desk, site) = (Desk::new(), Site::showing(page));
        task(&mut desk.start(&format!("{}{path}", site.url)));
        let stopped = desk.stop();
        Self { desk, site, page: page.to_owned(), stopped }
    }

    pub fn variables(&self) -> Vec<String> {
        let variables = self.stopped.record()["variables"].take();
        variables.as_array().unwrap().iter().map(|variable| variable["name"].as_str().unwrap().to_owned()).collect()
    }

    /// Replays on the same page, and gives what the site was asked to do.
    #[track_caller]
    pub fn does(&self, flags: &str) -> Vec<String> {
        self.does_on(&self.page, flags)
    }

    #[track_caller]
    pub fn does_on(&self, page: &str, flags: &str) -> Vec<String> {
        self.site.show(page);
        let run = self.desk.replay(&format!("--timeout 30s {flags}"));
        assert_eq!(run.status, 0, "{run}\n{}", self.stopped);
        self.site.deeds()
    }

    /// Asserts that a replay stops with this status and has done nothing, and gives what it found.
    #[track_caller]
    pub fn stops(&self, flags: &str, status: &str) -> String {
        self.stops_on(&self.page, flags, status)
    }

    #[track_caller]
    pub fn stops_on(&self, page: &str, flags: &str, status: &str) -> String {
        self.site.show(page);
        let run = self.desk.replay(&format!("--timeout 4s {flags}"));
        assert_eq!(self.site.deeds(), NOTHING, "{run}");
        assert_eq!(
            (run.status, run.field("status").pop().unwrap_or_default().as_str()),
            (1, status),
            "{run}\n{}",
            self.stopped
        );
        run.field("found").pop().unwrap()
    }
}

impl User {
    pub fn fills(&mut self, selector: &str, text: &str) {
        self.click(selector);
        self.types(text);
    }

    /// Clicks what makes the page call `did`.
    pub fn submits(&mut self, selector: &str) {
        self.gets_done(|user| user.click(selector));
    }
}
