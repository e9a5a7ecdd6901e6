//! Thirty-two workers with different jobs on one state folder, each running commands back to back.
//!
//! Every piece of work carries a token of its own. At the end, the state must hold each acknowledged token once.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use regex::Regex;
use wb_test_support::{Home, stand_in};

use super::scenarios::{attention, handoff, history, phone, record, suite, thread};
use super::{cleanly, setting, trial};

struct Job {
    name: &'static str,
    workers: usize,
    /// Does one piece of work, and says whether it was taken on.
    work: fn(&Home, token: &str) -> bool,
    /// Prints one line for each piece that is kept. `None` for work that keeps nothing.
    kept: Option<&'static str>,
}

/// The one warning that a crowd may cause comes from a reader that would rather not wait.
#[track_caller]
fn done(home: &Home, line: &str) -> bool {
    let run = home.run(line).ok();
    assert!(run.stderr.lines().all(|line| line.contains("another process is updating the index")), "{run}");
    true
}

const JOBS: &[Job] = &[
    Job {
        name: "index",
        workers: 2,
        work: |home, token| {
            history::write_session(home, "indexed", token, &["quince"]);
            done(home, &format!("wb-history index && wb-history show --no-refresh claude:{token}"))
        },
        kept: Some("wb-history search quince --no-refresh -n 1000000"),
    },
    Job {
        name: "archive",
        workers: 2,
        work: |home, token| {
            history::write_session(home, "archived", token, &["medlar"]);
            done(home, "wb-history archive")
        },
        kept: Some("rm -r ~/.claude/projects/archived && wb-history export"),
    },
    Job {
        name: "freeze",
        workers: 3,
        work: |home, token| {
            done(home, &format!("wb-packet freeze shared flow.json --task {token} | wb-packet check -"))
        },
        kept: Some("wb-packet list"),
    },
    Job {
        name: "send",
        workers: 3,
        work: |home, token| {
            // Twice at once under one key.
            let send = format!("wb-dispatch send --to claude --text {token} --key {token} --wait");
            home.run(&format!("{send} & {send} && wait $!")).ok();
            true
        },
        kept: Some("cat ~/stand-in/prompts"),
    },
    Job {
        name: "worktree",
        workers: 2,
        work: |home, token| {
            let send = format!("wb-dispatch -C ~/repository send --to claude --text {token} --worktree --wait");
            let run = home.run(&send).ok().field("id").remove(0);
            done(home, &format!("wb-dispatch -C ~/repository apply {run} && wb-dispatch rm {run}"))
        },
        kept: Some("ls ~/repository"),
    },
    Job {
        name: "handoff",
        workers: 2,
        work: |home, token| {
            done(home, &format!("wb handoff claude:shared --to claude --task 'Do {token}' --key {token} --wait"))
        },
        kept: Some("cat ~/stand-in/prompts"),
    },
    Job {
        name: "resume",
        workers: 2,
        work: |home, token| {
            handoff::write_stale_session(home, token);
            home.run(&format!("wb-history index && wb-history resume claude:{token}")).ok();
            true
        },
        kept: Some("cat $WB_STATE_DIR/resume-notes.jsonl"),
    },
    Job {
        name: "attention",
        workers: 2,
        work: |home, token| done(home, &attention::call(home, token)),
        kept: Some("cat $WB_STATE_DIR/activity/*.jsonl"),
    },
    Job {
        name: "prompt",
        workers: 2,
        work: |home, token| done(home, &thread::call(home, "shared", token)),
        kept: Some("wb-thread log tides | grep -F user.message"),
    },
    Job {
        name: "brief",
        workers: 2,
        work: |home, token| {
            let episode = home.write(format!("tmp/{token}"), format!("# {token}\nAll of it.\n"));
            let session = cleanly(home, "wb-thread start boats").field("id").remove(0);
            done(home, &format!("wb-thread brief {session} --episode {episode:?}"))
        },
        kept: Some("cat $WB_STATE_DIR/threads/work/threads/boats/BRIEF.md"),
    },
    Job {
        name: "note",
        workers: 2,
        work: |home, token| done(home, &format!("wb-memory note {token} | wb-memory pin -")),
        kept: Some("wb-memory search --pinned -n 1000000"),
    },
    Job {
        name: "import",
        workers: 2,
        work: |home, token| {
            done(
                home,
                &format!(
                    "wb-record import flow.json --title {token} | wb-record workflow - | wb-record edit - --optional 2"
                ),
            )
        },
        kept: Some("wb-record list --workflows | grep '\"parent\"'"),
    },
    Job {
        name: "tap",
        workers: 2,
        work: |home, token| {
            let opened = home.run(&format!("wb-phone open --objective {token}"));
            if opened.field("code") == ["device_busy"] {
                std::thread::sleep(Duration::from_millis(100));
                return false;
            }
            let task = opened.ok().field("id").remove(0);
            done(home, &format!("{} && wb-phone close {task}", phone::next_tap(home, &task)))
        },
        kept: Some("wb-phone status --all"),
    },
    Job {
        name: "setup",
        workers: 2,
        work: |home, _| done(home, &format!("{0} --with phone && {0} --remove --with phone", suite::SETUP)),
        kept: None,
    },
    Job {
        name: "read",
        workers: 2,
        work: |home, _| {
            done(home, "wb-attention list && wb-thread list --sessions && wb-dispatch list && wb-dispatch events")
        },
        kept: None,
    },
];

#[test]
fn thirty_two_workers_lose_nothing_repeat_nothing_and_all_finish() {
    let mut home = trial::home();
    let phone = phone::connect(&mut home);
    stand_in::install(&home, r#"accept; [[ $prompt =~ worktree[0-9x]+ ]] && echo 1 > "$BASH_REMATCH"; finish Fine."#);
    handoff::prepare_for_resuming(&home);
    handoff::write_stale_session(&home, "shared");
    home.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n");
    cleanly(
        &home,
        "wb-history index && git init -q ~/repository && git -C ~/repository commit -q --allow-empty -m First",
    );
    record::write_flow(&home);
    suite::prepare_for_setup(&home);
    cleanly(&home, "wb-thread new tides --goal Tides && wb-thread new boats --goal Boats");
    cleanly(&home, &format!("wb-dispatch send --to claude --text First --wait && {}", suite::SETUP));
    let settings = || [".claude/settings.json", ".claude.json"].map(|file| home.read(file));
    let settings_before = settings();

    let workers: Vec<_> = JOBS.iter().flat_map(|job| std::iter::repeat_n(job, job.workers)).collect();
    assert_eq!(workers.len(), 32);
    let end = Instant::now() + Duration::from_secs(setting("WB_TEST_CROWD_SECONDS", 10));
    // A deadlock fails the test when `Home::run` gives up on a command.
    let work_until_the_end = |(worker, job): (usize, &Job)| -> Vec<String> {
        let rounds = (0..).take_while(|round| *round == 0 || Instant::now() < end);
        rounds.map(|round| format!("{}{worker}x{round}", job.name)).filter(|token| (job.work)(&home, token)).collect()
    };
    let acknowledged: BTreeSet<String> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            workers.into_iter().enumerate().map(|worker| scope.spawn(move || work_until_the_end(worker))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });

    trial::assert_no_lock_is_held(&home);
    trial::assert_files_are_whole(&home);
    assert!(!home.state().join("hook-failures.jsonl").exists());
    assert_eq!(settings(), settings_before);
    let tokens_of = |name: &str| acknowledged.iter().filter(|token| token.starts_with(name)).collect::<Vec<_>>();
    assert_eq!(phone.calls("input").len(), tokens_of("tap").len());
    for job in JOBS {
        let expected = tokens_of(job.name);
        assert!(!expected.is_empty(), "no {} was done", job.name);
        if let Some(line) = job.kept {
            let (pattern, listing) = (Regex::new(&format!(r"\b{}\d+x\d+", job.name)).unwrap(), cleanly(&home, line));
            let mut kept: Vec<_> =
                listing.stdout.lines().filter_map(|line| Some(pattern.find(line)?.as_str())).collect();
            kept.sort_unstable();
            assert_eq!(kept, expected, "{}", job.name);
        }
        println!("Crowd: {} {}", expected.len(), job.name);
    }
}
