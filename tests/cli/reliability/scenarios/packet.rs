use wb_test_support::{Home, Run};

use crate::reliability::{Scenario, assert_all_or_nothing, cleanly, ordeals};

ordeals!(freeze: Freeze);

struct Freeze;

impl Scenario for Freeze {
    const LOOK: &str = "wb-packet check p";

    fn set_up(home: &mut Home) -> Self {
        home.write("project/auth.rs", "fn refresh() {}\n");
        cleanly(home, "wb-packet freeze p auth.rs --task First");
        Self
    }

    fn command(&self) -> String {
        "wb-packet freeze p auth.rs --task Second".to_owned()
    }

    fn is_acknowledged(_: &Home, run: &Run) -> bool {
        !run.stdout.is_empty()
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        let list = cleanly(home, "wb-packet list");
        assert_all_or_nothing(&list.field("task"), &["First"], &["First", "Second"], acknowledged);
        home.run_with_input("wb-packet check -", list.stdout).ok();
    }

    fn carry_on(&self, home: &Home) {
        assert_eq!(cleanly(home, &self.command()).field("version"), ["2"]);
    }
}
