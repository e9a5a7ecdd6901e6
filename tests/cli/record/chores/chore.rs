//! Records a chore, replays it, and reports on each replay.

#![allow(clippy::print_stdout, reason = "the outcomes are the report")]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};

use wb_test_support::{Home, Run, bin_dir, eventually};

use super::app::{App, RunningApp};
use super::leaks;
use super::outcome::{Data, Outcome};
use super::person::Person;
use crate::record::rig::window::Screen;
use crate::record::rig::{Desk, players};

const HEADED: &str = r#"[record]
browser = "chromium"
browser_args = ["--window-size=1280,900", "--window-position=0,0", "--remote-debugging-port=0"]
"#;

/// One variable's values: for the recording, for the replay on the state that it left, and for that on fresh state.
#[derive(Clone, Copy)]
pub enum Variable {
    /// Typed, or in the start address's query. No file may keep it.
    Typed([&'static str; 3]),
    /// An option or a date. A replay that wants the recorded one does not say so.
    Picked([&'static str; 3]),
    /// The name of a file to upload, which holds [`content_of`] that name. No file may keep it.
    File([&'static str; 3]),
}

#[derive(Clone, Copy)]
enum Round {
    Recording,
    LeftState,
    FreshState,
}

impl Variable {
    fn value(self, round: Round) -> &'static str {
        let (Self::Typed(values) | Self::Picked(values) | Self::File(values)) = self;
        values[round as usize]
    }
}

pub fn content_of(file: &str) -> String {
    format!("This is {file}.\n")
}

pub struct Chore<const N: usize> {
    pub app: App,
    /// The address below the app's root. `{}` stands for the first value.
    pub start: &'static str,
    /// In the order of their first use.
    pub variables: [Variable; N],
    /// Other spellings of recorded values: numbers and dates as the app shows them, and what is typed for a suggestion.
    pub respelled: &'static [&'static str],
    /// Exactly the kinds that a person would expect to have to allow.
    pub allow: &'static [&'static str],
    /// Does the chore. A file is given by its path.
    pub perform: fn(&mut Person<'_>, [&str; N]),
    /// Changes the app's data as the chore should. A file is given by its name, and a download is named `download`.
    pub effect: fn(&mut Data, [&str; N]),
}

impl<const N: usize> Chore<N> {
    /// Fails unless both replays are right, the guards hold, and nothing leaks.
    pub fn check(self) {
        let mut desk = Desk::new();
        desk.home.write_config(HEADED);
        use_chosen_build(&mut desk.home);
        let screen = Screen::open(&mut desk.home);
        let test = std::thread::current().name().unwrap().rsplit("chores::").next().unwrap().to_owned();
        let app = RunningApp::start(self.app);
        let mut trial = Trial { desk, _screen: screen, app, chore: self, test, faults: Vec::new() };

        trial.record();
        let workflow = trial.make_workflow();
        trial.replay_and_check_guards(&workflow);
        let steps = workflow["text"].as_str().unwrap();
        assert!(trial.faults.is_empty(), "{}\n{steps}\nVariables: {}", trial.faults.join("\n"), workflow["variables"]);
    }
}

fn use_chosen_build(home: &mut Home) {
    if let Some(program) = std::env::var_os("WB_TEST_RECORD") {
        std::os::unix::fs::symlink(fs_err::canonicalize(program).unwrap(), home.path("bin/wb-record")).unwrap();
        let path = std::env::join_paths([home.path("bin"), bin_dir(), "/usr/bin".into(), "/bin".into()]).unwrap();
        home.set_env("PATH", path);
    }
}

struct Trial<const N: usize> {
    // Dropped first, so that a recorder that is still running is stopped before its screen goes.
    desk: Desk,
    _screen: Screen,
    app: RunningApp,
    chore: Chore<N>,
    test: String,
    faults: Vec<String>,
}

impl<const N: usize> Trial<N> {
    fn record(&self) {
        let wanted = self.wanted(&self.data(), Round::Recording);
        let values = self.arguments(Round::Recording);
        let start = self.chore.start.replace("{}", values.first().map_or("", String::as_str));
        let mut person = Person::new(&self.desk.home, self.desk.start(&self.app.url(&start)));
        let done = catch_unwind(AssertUnwindSafe(|| {
            (self.chore.perform)(&mut person, values.each_ref().map(String::as_str));
            eventually("the chore to show in the app's data", || (self.data() == wanted).then_some(()));
        }));
        if let Err(panic) = done {
            println!("The chore could not be done.\n{}", self.data().differences_from(&wanted));
            println!("{}", person.describes_the_page());
            resume_unwind(panic);
        }
    }

    /// Stops the recording, and looks for what was typed.
    fn make_workflow(&mut self) -> serde_json::Value {
        let home = &self.desk.home;
        let workflow = home.run("wb-record stop | wb-record workflow - | tee workflow.json").ok().record();
        if let Some(folder) = std::env::var_os("WB_CHORES_KEEP").map(PathBuf::from) {
            let events = home.run("wb-record list -n 1 | wb-record show - --events").ok().stdout;
            fs_err::create_dir_all(&folder).unwrap();
            fs_err::write(folder.join(format!("{}.events.jsonl", self.test)), events).unwrap();
            fs_err::write(folder.join(format!("{}.json", self.test)), format!("{workflow:#}\n")).unwrap();
        }
        let mut traces = self.traces(Round::Recording);
        traces.extend(self.chore.respelled.iter().map(|spelling| (*spelling).to_owned()));
        self.report("recording", "done", None);
        self.check_leaks("recording", &traces);
        workflow
    }

    fn replay_and_check_guards(&mut self, workflow: &serde_json::Value) {
        let variables = workflow["variables"].as_array().unwrap();
        let names: Vec<_> = variables.iter().map(|variable| variable["name"].as_str().unwrap()).collect();
        let Ok(names) = <[&str; N]>::try_from(names.as_slice()) else {
            let fault = format!("The Workflow has {} variables, and the chore {N}.", names.len());
            return self.report("replays", "not possible: other variables", Some(fault));
        };
        self.check_replay("left state", names, Round::LeftState);
        self.reset();
        let fresh = self.data();
        self.check_replay("fresh state", names, Round::FreshState);
        if self.data() == fresh {
            // A replay that does nothing with every kind allowed would prove nothing by doing nothing without.
            return self.report("guards", "not tried", None);
        }
        for kind in self.chore.allow {
            self.check_guard(names, kind);
        }
        if std::env::var_os("WB_CHORES_EXPORTS").is_some() {
            self.check_export(names, "playwright");
            self.check_export(names, "recorder");
        }
    }

    fn check_replay(&mut self, label: &str, names: [&str; N], round: Round) {
        let before = self.data();
        let wanted = self.wanted(&before, round);
        // The recording may rightly have kept a word from the page that is only now somebody's value.
        let mut traces = self.traces(round);
        let kept = leaks::find(&self.desk.home, &traces);
        traces.retain(|trace| !kept.contains_key(trace));

        let run = self.replay(names, round, self.chore.allow, "--headless");
        let after = self.data();
        let outcome = Outcome::of(run.status, &before, &wanted, &after);
        let fault = (outcome != Outcome::Right).then(|| format!("{}{}", after.differences_from(&wanted), gates(&run)));
        self.report(label, &outcome.to_string(), fault);
        self.check_leaks(label, &traces);
    }

    /// A test must do the chore. Recorder JSON may be refused or may stop, but it must never do anything else.
    fn check_export(&mut self, names: [&str; N], format: &str) {
        self.reset();
        let before = self.data();
        let wanted = self.wanted(&before, Round::FreshState);
        let values: Vec<_> = names
            .iter()
            .zip(self.arguments(Round::FreshState))
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let run = players::play(&self.desk.home, &self.app.home, format, &values);
        let after = self.data();
        let outcome = Outcome::of(run.status, &before, &wanted, &after);
        let is_fine = outcome == Outcome::Right || (format == "recorder" && run.status != 0 && after == before);
        let verdict = if run.stderr.contains("not-exportable") { "refused".to_owned() } else { outcome.to_string() };
        self.report(format, &verdict, (!is_fine).then(|| format!("{}{run}", after.differences_from(&wanted))));
    }

    /// With every other kind allowed, a replay must stop for this one and change nothing. A login changes no data, so
    /// a dry run shows as much for it.
    fn check_guard(&mut self, names: [&str; N], kind: &str) {
        let is_login = ["login", "credentials"].contains(&kind);
        if !is_login {
            self.reset();
        }
        let others: Vec<_> = self.chore.allow.iter().copied().filter(|other| *other != kind).collect();
        let before = self.data();
        let run = self.replay(names, Round::FreshState, &others, if is_login { "--dry-run" } else { "--headless" });
        let after = self.data();
        let has_asked = run.status == 1 && run.field("status").iter().any(|status| status == "needs-allow");
        let verdict = match (after == before, has_asked) {
            (true, true) => "held",
            (true, false) => "NOT ASKED FOR",
            (false, _) => "UNGUARDED WRITE",
        };
        let fault = (verdict != "held").then(|| format!("{}{}", after.differences_from(&before), gates(&run)));
        self.report(&format!("guard {kind}"), verdict, fault);
    }

    fn check_leaks(&mut self, label: &str, traces: &[String]) {
        let found = leaks::find(&self.desk.home, traces);
        if !found.is_empty() {
            let lines = found.iter().map(|(trace, path)| format!("  {trace:?} is in {}\n", path.display()));
            self.report(label, "LEAK", Some(lines.collect()));
        }
    }

    fn report(&mut self, label: &str, verdict: &str, fault: Option<String>) {
        println!("chore {}, {label}: {verdict}", self.test);
        self.faults.extend(fault.map(|details| format!("{label}: {verdict}\n{details}")));
    }

    fn replay(&self, names: [&str; N], round: Round, allow: &[&str], mode: &str) -> Run {
        let mut command = self.desk.home.command("wb-record");
        let timeout = std::env::var("WB_CHORES_TIMEOUT").unwrap_or_else(|_| "60s".to_owned());
        command.args(["replay", "workflow.json", "--timeout", &timeout, mode]);
        for kind in allow {
            command.args(["--allow", kind]);
        }
        for ((name, value), variable) in names.iter().zip(self.arguments(round)).zip(self.chore.variables) {
            if !matches!(variable, Variable::Picked([recorded, ..]) if recorded == value) {
                command.args(["--var", &format!("{name}={value}")]);
            }
        }
        self.desk.home.finish(command, b"")
    }

    /// The values as a user gives them. Files to upload are made outside the home that is searched for leaks.
    fn arguments(&self, round: Round) -> [String; N] {
        self.chore.variables.map(|variable| match (variable, variable.value(round)) {
            (Variable::File(_), name) => {
                self.app.home.write(Path::new("uploads").join(name), content_of(name)).display().to_string()
            }
            (_, value) => value.to_owned(),
        })
    }

    fn traces(&self, round: Round) -> Vec<String> {
        let private = self.chore.variables.iter().filter(|variable| !matches!(variable, Variable::Picked(_)));
        private.flat_map(|variable| leaks::traces_of(variable.value(round))).collect()
    }

    fn wanted(&self, before: &Data, round: Round) -> Data {
        let mut wanted = before.clone();
        (self.chore.effect)(&mut wanted, self.chore.variables.map(|variable| variable.value(round)));
        assert_ne!(&wanted, before, "the chore must change something");
        wanted
    }

    /// The app's data, and the downloads from the oldest on.
    fn data(&self) -> Data {
        let mut data = self.app.data();
        let mut downloads = Vec::from_iter(self.desk.home.files_under("Downloads"));
        downloads.sort_by_cached_key(|(path, _)| path.metadata().and_then(|file| file.modified()).ok());
        for (_, bytes) in downloads {
            data.add("download", String::from_utf8_lossy(&bytes));
        }
        data
    }

    fn reset(&mut self) {
        self.app.reset();
        self.desk.home.run("rm -rf ~/Downloads/*").ok();
    }
}

/// A line for each gate of a replay, and then its errors.
fn gates(run: &Run) -> String {
    let line = |gate: &serde_json::Value| {
        let [status, text, found] = ["status", "text", "found"].map(|key| gate[key].as_str().unwrap_or_default());
        format!("  {} {status}: {text} {found}\n", gate["gate"])
    };
    format!("{}  exit {} {}", run.records().iter().map(line).collect::<String>(), run.status, run.stderr)
}
