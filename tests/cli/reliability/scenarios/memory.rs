use wb_test_support::{Home, Run};

use crate::reliability::{Scenario, assert_all_or_nothing, cleanly, ordeals};

ordeals!(note: Note);

/// A note that supersedes a fact that a packet holds, which takes a note's file and two facts' files.
struct Note {
    old: String,
}

impl Scenario for Note {
    const LOOK: &str = "wb-memory search";

    fn set_up(home: &mut Home) -> Self {
        let noted = cleanly(home, "wb-memory note Tabs");
        home.run_with_input("wb-packet freeze p -", &noted.stdout).ok();
        Self { old: noted.field("id").remove(0) }
    }

    fn command(&self) -> String {
        format!("wb-memory note Spaces --supersedes {}", self.old)
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        let holding = cleanly(home, "wb-memory search").field("statement");
        assert_all_or_nothing(&holding, &["Tabs"], &["Spaces"], acknowledged);
        home.run("wb-packet check p").exits((holding == ["Spaces"]).into());
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, &self.command());
        let facts = cleanly(home, "wb-memory search --all");
        let mut uses: Vec<_> = facts.field("statement").into_iter().zip(facts.field("uses")).collect();
        uses.sort();
        assert_eq!(uses, [("Spaces".into(), "0".into()), ("Tabs".into(), "1".into())]);
        assert_eq!(home.files_under(home.state().join("memory/notes")).len(), 2);
    }
}
