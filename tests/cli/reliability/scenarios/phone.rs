use wb_phone_sim::{Page, Phone, server};
use wb_test_support::{Home, Run};

use crate::reliability::{Scenario, cleanly, injected, ordeals};

ordeals!(act: Act);

pub const TICK_BOX: &str = "tap 221 115";

/// A simulated phone that shows a tick box.
pub fn connect(home: &mut Home) -> Phone {
    let phone = Phone::new("sim-1");
    phone.state().screen.page = Page::Settings;
    let port = server::listen(std::slice::from_ref(&phone));
    home.set_env("ANDROID_ADB_SERVER_PORT", port.to_string()).set_env("ADB", "no-adb");
    phone
}

/// Observes, and gives the command that taps the box.
pub fn next_tap(home: &Home, task: &str) -> String {
    let seen = cleanly(home, &format!("wb-phone observe {task}")).field("id").remove(0);
    format!("wb-phone act {task} --seen {seen} {TICK_BOX}")
}

struct Act {
    phone: Phone,
    task: String,
    tap: String,
}

impl Act {
    fn taps(&self) -> usize {
        self.phone.calls("input").len()
    }
}

impl Scenario for Act {
    const LOOK: &str = "wb-phone status";

    fn set_up(home: &mut Home) -> Self {
        let phone = connect(home);
        let task = cleanly(home, "wb-phone open --objective 'Turn on dark mode'").field("id").remove(0);
        Self { phone, tap: next_tap(home, &task), task }
    }

    fn command(&self) -> String {
        self.tap.clone()
    }

    fn check(&self, home: &Home, run: &Run, acknowledged: bool) {
        let taps = self.taps();
        assert!(taps == 1 || (taps == 0 && !acknowledged), "{taps} taps");
        assert!(taps == 0 || !run.stdout.contains("not_executed"));
        let status = cleanly(home, &format!("wb-phone status {}", self.task));
        assert!(taps == 0 || status.field("devices/0/lastAction")[0] == TICK_BOX, "the tap is forgotten\n{status}");
        if run.stdout.is_empty() && taps == 0 && status.field("devices/0/lastAction")[0] == TICK_BOX {
            assert_eq!(
                status.field("devices/0/outcomeUnknown")[0],
                "true",
                "a tap that never ran seems done\n{status}"
            );
        }
    }

    fn carry_on(&self, home: &Home) {
        let repeat = home.run(&self.tap);
        assert!(self.taps() <= 1, "it was sent twice\n{repeat}");
        if cleanly(home, "wb-phone status").field("devices/0/outcomeUnknown") == ["true"] {
            assert_eq!(cleanly(home, "wb-attention list").records().len(), 1, "nobody is told of the doubt");
        }
        cleanly(home, &format!("wb-phone observe {0} && wb-phone close {0}", self.task));
        cleanly(home, "wb-phone open --objective Next");
    }
}

#[test]
fn a_kill_at_every_step_of_filling() {
    injected::kill_at_every_step::<Fill>();
}

#[test]
fn a_full_disk_at_every_step_of_filling() {
    injected::full_disk_at_every_step::<Fill>();
}

/// One action that takes several inputs: a tap on the field, its clearing, and the text.
struct Fill {
    phone: Phone,
    task: String,
    seen: String,
}

impl Fill {
    fn value(&self) -> String {
        self.phone.state().screen.shop.values[0].clone()
    }
}

impl Scenario for Fill {
    const LOOK: &str = "wb-phone status";

    fn set_up(home: &mut Home) -> Self {
        let phone = connect(home);
        phone.state().screen.page = Page::Shop;
        phone.state().screen.shop.values[0] = "Old".to_owned();
        let task = cleanly(home, "wb-phone open --objective Pay").field("id").remove(0);
        let seen = cleanly(home, &format!("wb-phone observe {task}")).field("id").remove(0);
        Self { phone, task, seen }
    }

    fn command(&self) -> String {
        format!("wb-phone act {} --seen {} fill --id name New", self.task, self.seen)
    }

    fn check(&self, home: &Home, run: &Run, acknowledged: bool) {
        let value = self.value();
        assert!(value == "New" || (!acknowledged && ["Old", ""].contains(&value.as_str())), "{value}");
        if !self.phone.calls("input").is_empty() {
            assert!(!run.stdout.contains("not_executed"));
            let status = cleanly(home, &format!("wb-phone status {}", self.task));
            assert!(status.field("devices/0/lastAction")[0].starts_with("fill"), "it is forgotten\n{status}");
        }
    }

    fn carry_on(&self, home: &Home) {
        let inputs = self.phone.calls("input").len();
        let repeat = home.run(&self.command());
        assert!(inputs == 0 || self.phone.calls("input").len() == inputs, "it was sent twice\n{repeat}");
        cleanly(home, &format!("wb-phone observe {0} && wb-phone close {0}", self.task));
    }
}
