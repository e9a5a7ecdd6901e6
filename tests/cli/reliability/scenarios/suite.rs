use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use wb_test_support::{Home, Run};

use crate::reliability::trial::is_unfinished;
use crate::reliability::{Scenario, cleanly, ordeals};

ordeals!(setup: Setup);
ordeals!(profile_import: ProfileImport);

type Files = BTreeMap<PathBuf, String>;

/// Every file in these places but the unfinished ones, with `~` for the home, so that homes can be compared.
fn files(home: &Home, places: &[&str]) -> Files {
    let root = home.root().to_str().unwrap();
    let all = places.iter().flat_map(|place| home.files_under(place)).filter(|(path, _)| !is_unfinished(path));
    all.map(|(path, bytes)| {
        (path.strip_prefix(root).unwrap().into(), String::from_utf8_lossy(&bytes).replace(root, "~"))
    })
    .collect()
}

/// For a change to several files that the next run undoes if it is unfinished.
struct Transaction {
    places: &'static [&'static str],
    before: Files,
    after: Files,
}

impl Transaction {
    fn watch(home: &Home, places: &'static [&'static str], command: &str) -> Self {
        let before = files(home, places);
        cleanly(home, command);
        Self { places, before, after: files(home, places) }
    }

    /// Each file is whole at once, and all agree after `recover`.
    fn check(&self, home: &Home, acknowledged: bool, recover: impl FnOnce()) {
        let found = files(home, self.places);
        for path in found.keys().chain(self.before.keys()) {
            assert!([&self.before, &self.after].iter().any(|whole| whole.get(path) == found.get(path)), "{path:?}");
        }
        recover();
        let found = files(home, self.places);
        assert!(found == self.after || (found == self.before && !acknowledged), "{found:#?}");
    }

    fn assert_done(&self, home: &Home) {
        assert_eq!(files(home, self.places), self.after);
    }
}

pub const SETUP: &str = "wb setup --harness claude";

/// Gives Claude Code settings of the user's own, and links in a copy of wb, for making one takes a debug build long.
pub fn prepare_for_setup(home: &Home) {
    home.write(
        ".claude/settings.json",
        r#"{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }] } }"#,
    );
    home.write(".claude.json", r#"{"mcpServers":{"db":{"command":"db"}}}"#);
    let build = concat!("versions/", env!("CARGO_PKG_VERSION"), "-linked");
    let folder = home.state().join("setup");
    wb_store::atomic::create_dir(&folder.join(build)).unwrap();
    fs_err::os::unix::fs::symlink(wb_test_support::bin_dir().join("wb"), folder.join(build).join("wb")).unwrap();
    fs_err::os::unix::fs::symlink(build, folder.join("current")).unwrap();
}

struct Setup;

static SETTING_UP: LazyLock<Transaction> = LazyLock::new(|| {
    let home = crate::reliability::trial::home();
    prepare_for_setup(&home);
    Transaction::watch(&home, &[".claude", ".claude.json"], SETUP)
});

impl Scenario for Setup {
    const LOOK: &str = "wb setup --harness claude --dry-run";
    const ABANDONS: Option<&str> = Some("setup/backups");

    fn set_up(home: &mut Home) -> Self {
        prepare_for_setup(home);
        Self
    }

    fn command(&self) -> String {
        SETUP.to_owned()
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        // This undoes an unfinished run, and has nothing else to do.
        SETTING_UP.check(home, acknowledged, || drop(home.run("wb setup --harness codex --remove --with phone").ok()));
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, SETUP);
        SETTING_UP.assert_done(home);
    }
}

/// A bundle with a draft, a pinned note and a setting.
static BUNDLE: LazyLock<String> = LazyLock::new(|| {
    let laptop = Home::new();
    laptop.write("project/auth.rs", "fn refresh() {}\n");
    laptop.write_config("[thread]\nbudget = 3000\n");
    cleanly(&laptop, "wb packet add auth auth.rs && wb memory note 'We use UTC' | wb memory pin -");
    laptop.run("wb profile export").ok().stdout
});

static IMPORTING: LazyLock<Transaction> = LazyLock::new(|| {
    const PLACES: &[&str] = &[
        ".config",
        ".local/state/wb/memory/notes",
        ".local/state/wb/memory/pins.json",
        ".local/state/wb/profile/projects",
    ];
    let mut home = crate::reliability::trial::home();
    let command = ProfileImport::set_up(&mut home).command();
    Transaction::watch(&home, PLACES, &command)
});

struct ProfileImport {
    digest: String,
}

impl ProfileImport {
    fn preview(home: &Home) -> Self {
        Self { digest: cleanly(home, Self::LOOK).field("digest").remove(0) }
    }
}

impl Scenario for ProfileImport {
    const LOOK: &str = "wb profile import bundle.json";
    const ABANDONS: Option<&str> = Some("profile/backups");

    fn set_up(home: &mut Home) -> Self {
        home.write("project/bundle.json", &*BUNDLE);
        home.write_config("# Mine.\n");
        Self::preview(home)
    }

    fn command(&self) -> String {
        format!("wb profile import bundle.json --apply {}", self.digest)
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        // This undoes an unfinished run, and is then refused.
        IMPORTING
            .check(home, acknowledged, || drop(home.run("wb profile import bundle.json --apply 00000000").exits(1)));
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, &Self::preview(home).command());
        IMPORTING.assert_done(home);
        assert_eq!(cleanly(home, "wb-memory search --pinned").field("statement"), ["We use UTC"]);
    }
}
