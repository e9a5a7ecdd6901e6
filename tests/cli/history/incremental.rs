//! The index follows the transcripts, whatever happens to them.

use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use wb_history::{Filter, Freshness, History, Order, Search};
use wb_store::{Lock, Places};
use wb_test_support::{Home, eventually, repo_path};

use super::{Transcript, found};

#[derive(Clone, Debug)]
enum Step {
    /// Appends this many more bytes of a file's full content, which may end anywhere in a line.
    Append(usize),
    /// Cuts it to this percentage.
    Truncate(usize),
    /// Changes a word in place, so that the size stays the same.
    Overwrite,
    /// Makes it look as if it was last written long ago.
    Age,
    Move,
    Compress,
    Delete,
    Compact,
}

fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
    let step = prop_oneof![
        10 => (1..6000_usize).prop_map(Step::Append),
        2 => (0..100_usize).prop_map(Step::Truncate),
        1 => Just(Step::Overwrite),
        2 => Just(Step::Age),
        1 => Just(Step::Move),
        1 => Just(Step::Compress),
        1 => Just(Step::Delete),
        1 => Just(Step::Compact),
    ];
    prop::collection::vec((0..SOURCES.len(), step), 1..24)
}

const SOURCES: [&str; 5] = [
    "cases/claude-queued-prompt/home",
    "cases/claude-torn-then-record/home",
    "cases/codex-twin-messages/home",
    "cases/codex-repeated-token-count/home",
    "cases/copilot-damaged-events/home",
];

/// One transcript, as it is so far.
struct Subject {
    full: Vec<u8>,
    now: Vec<u8>,
    path: PathBuf,
}

impl Subject {
    fn new(home: &Home, source: &str) -> Self {
        let from = repo_path("fixtures/history").join(source);
        let file =
            walkdir::WalkDir::new(&from).into_iter().flatten().find(|entry| entry.file_type().is_file()).unwrap();
        Self {
            full: fs_err::read(file.path()).unwrap(),
            now: Vec::new(),
            path: home.path(file.path().strip_prefix(&from).unwrap()),
        }
    }

    fn apply(&mut self, home: &Home, step: &Step) {
        let packed = self.path.with_added_extension("zst");
        let _ = std::fs::remove_file(&packed);
        match step {
            Step::Append(count) => self.now.extend(self.full.iter().cycle().skip(self.now.len()).take(*count)),
            Step::Truncate(percent) => self.now.truncate(self.now.len() * percent / 100),
            Step::Overwrite => self.now = String::from_utf8_lossy(&self.now).replace("quince", "citrus").into(),
            Step::Delete => self.now.clear(),
            Step::Move => {
                let _ = std::fs::remove_file(&self.path);
                self.path = self.path.with_file_name("moved").join(self.path.file_name().unwrap());
            }
            Step::Age | Step::Compress | Step::Compact => {}
        }
        home.write(&self.path, &self.now);
        if matches!(step, Step::Age) {
            std::fs::File::open(&self.path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        if matches!(step, Step::Compress) {
            home.write(&packed, zstd::encode_all(self.now.as_slice(), 1).unwrap());
        }
        if matches!(step, Step::Compress | Step::Delete) {
            fs_err::remove_file(&self.path).unwrap();
        }
    }
}

/// All that the history can tell, less scores and the times of observation.
fn answers(history: &mut History<'_>) -> serde_json::Value {
    let mut hits = Vec::new();
    for query in ["the", "quince", "citrus", "\"damson crates\"", "ok", "done"] {
        let mut found: Vec<_> =
            history.search(&Search { limit: None, order: Order::Time, ..Search::new(query) }).unwrap();
        found.sort_by_key(|hit| hit.message.id.clone());
        hits.extend(
            found
                .into_iter()
                .map(|hit| json!([query, hit.message.id, hit.message.kind, hit.message.tool, hit.message.text])),
        );
    }
    let sessions = history.sessions(&Filter::default()).unwrap();
    let sessions: Vec<_> =
        sessions.iter().map(|it| json!([it.id, it.title, it.messages, it.usage, it.updated_at, it.path])).collect();
    let problems: Vec<_> = history.problems().unwrap().into_iter().map(|problem| problem.message).collect();
    json!({ "hits": hits, "sessions": sessions, "problems": problems, "warnings": history.warnings })
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_changes_leave_the_same_results_as_a_fresh_index(steps in steps()) {
        let home = Home::new();
        let (places, config) = (Places::in_home(home.root()), wb_store::Config::default());
        let mut subjects: Vec<_> = SOURCES.iter().map(|source| Subject::new(&home, source)).collect();
        for (subject, step) in &steps {
            subjects[*subject].apply(&home, step);
            let mut history = History::open(&places, &config, Freshness::Waited).unwrap();
            if matches!(step, Step::Compact) {
                history.compact().unwrap();
            }
        }
        let elsewhere = Places { cache: home.path("fresh"), ..places.clone() };
        let [followed, fresh] = [&places, &elsewhere].map(|places| answers(&mut History::open(places, &config, Freshness::Waited).unwrap()));
        prop_assert_eq!(followed, fresh);
    }
}

#[test]
fn a_search_is_never_stale_unless_it_is_asked_to_be() {
    let home = Home::new();
    let mut transcript = Transcript::new(&home, "s1");
    transcript.user("quince");
    assert_eq!(found(&home, "quince --no-refresh").len(), 1);
    transcript.reply("medlar");
    assert_eq!([found(&home, "medlar --no-refresh").len(), found(&home, "medlar").len()], [0, 1]);
    assert_eq!(home.run("wb-history index").ok().record()["filesRead"], 0);

    home.run("sed -i s/quince/citrus/ ~/.claude/projects/p/s1.jsonl").ok();
    let run = home.run("wb-history search quince --no-refresh").exits(1);
    assert!(run.stderr.contains("1 hit left out: the transcript changed"), "{run}");
}

#[test]
fn a_reader_never_waits_for_a_writer() {
    let home = Home::new();
    let mut transcript = Transcript::new(&home, "s1");
    transcript.user("quince one");
    found(&home, "quince");
    transcript.user("quince two");
    let writer = Lock::acquire(&home.path(".cache/wb/history-3/write.lock")).unwrap();
    let run = home.run("wb-history search quince").ok();
    assert!(run.records().len() == 1 && run.stderr.contains("another process is updating the index"), "{run}");
    drop(writer);
    eventually("the lock to be free", || (found(&home, "quince").len() == 2).then_some(()));
}

#[test]
fn many_small_updates_are_merged_behind_the_searches() {
    let home = Home::new();
    let mut transcript = Transcript::new(&home, "s1");
    let segments = || {
        home.files_under(".cache/wb/history-3")
            .keys()
            .filter(|path| path.extension() == Some("segment".as_ref()))
            .count()
    };
    for count in 1..=25 {
        transcript.reply(&format!("quince {count}"));
        assert_eq!(found(&home, "quince -n 0").len(), count);
    }
    eventually("the merge", || (segments() == 1).then_some(()));
    assert_eq!(found(&home, "quince -n 0").len(), 25);
}
