//! Works a browser's window with X11's pointer and keys. The debugging port only finds things and waits for them.

use serde_json::Value;
use wb_test_support::{Home, eventually};

use crate::record::rig::user::User;
use crate::record::rig::window;

/// The first visible element that fits a selector, as a JavaScript expression.
pub fn the(selector: &str) -> String {
    labelled(selector, "")
}

/// The same, among those whose text starts with `text`.
pub fn labelled(selector: &str, text: &str) -> String {
    let fits = format!("(it) => it.checkVisibility() && it.textContent.trim().startsWith({text:?})");
    format!("[...document.querySelectorAll({selector:?})].find({fits})")
}

pub struct Person<'a> {
    home: &'a Home,
    user: User,
}

impl<'a> Person<'a> {
    pub fn new(home: &'a Home, user: User) -> Self {
        let mut person = Self { home, user };
        person.sees("document.hasFocus()");
        person
    }

    /// Waits until a JavaScript expression is truthy.
    #[track_caller]
    pub fn sees(&mut self, expression: &str) {
        self.user.sees(&format!("!!({expression})"));
    }

    pub fn points_at(&mut self, element: &str) {
        self.scrolls_to(element);
        window::point_at(self.home, &mut self.user, element);
    }

    pub fn clicks(&mut self, element: &str) {
        self.scrolls_to(element);
        window::click(self.home, &mut self.user, element);
        self.lets_the_page_settle();
    }

    pub fn double_clicks(&mut self, element: &str) {
        self.points_at(element);
        self.xdotool("click --repeat 2 --delay 80 1");
        self.lets_the_page_settle();
    }

    /// Clicks, and waits for the next page.
    pub fn follows(&mut self, element: &str) {
        self.leaves_the_page(|person| person.clicks(element));
    }

    /// Presses Enter, and waits for the next page.
    pub fn submits(&mut self) {
        self.leaves_the_page(|person| person.presses("Return"));
    }

    /// Keys by their X11 names, with spaces between them.
    pub fn presses(&mut self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
        self.lets_the_page_settle();
    }

    pub fn types(&mut self, text: &str) {
        self.sends_text(text);
        self.lets_the_page_settle();
    }

    /// Clicks a field, and types over whatever it holds.
    pub fn fills(&mut self, field: &str, text: &str) {
        self.clicks(field);
        self.sees(&format!("document.activeElement == {field}"));
        if self.user.evaluate(&format!("{field}.value")).is_some() {
            self.presses("ctrl+a");
        }
        self.types(text);
        self.sees(&format!("{field}.value == {}", Value::from(text)));
    }

    /// Opens a `select`. Its list is a window that the page knows nothing of, so the arrow keys go through it.
    pub fn chooses(&mut self, select: &str, option: &str) {
        let wanted = format!("[...{select}.options].findIndex((option) => option.text == {option:?})");
        let distance = self.user.sees(&format!("[{wanted} - {select}.selectedIndex]"))[0].as_i64().unwrap();
        self.clicks(select);
        self.sees(&format!("{select}.matches(':open')"));
        let arrow = if distance < 0 { "Up " } else { "Down " };
        self.presses(&format!("{}Return", arrow.repeat(usize::try_from(distance.abs()).unwrap())));
        self.sees(&format!("{select}.selectedOptions[0].text == {option:?} && !{select}.matches(':open')"));
    }

    /// Picks a file in the system's own chooser.
    pub fn uploads(&mut self, input: &str, path: &str) {
        self.clicks(input);
        eventually("the file chooser", || self.is_choosing_a_file().then_some(()));
        self.xdotool("key ctrl+l");
        self.sends_text(path);
        self.accepts_the_file("alt+o");
        self.sees(&format!("{input}.files.length"));
    }

    /// Clicks, and saves the file where the browser suggests. A window that is off the record always asks.
    pub fn downloads(&mut self, element: &str) {
        fs_err::create_dir_all(self.home.path("Downloads")).unwrap();
        self.clicks(element);
        eventually("the file chooser", || self.is_choosing_a_file().then_some(()));
        self.accepts_the_file("alt+s");
    }

    fn is_choosing_a_file(&self) -> bool {
        let title = self.home.run("xdotool getactivewindow getwindowname").stdout;
        ["Open File", "Save File"].contains(&title.trim())
    }

    /// The chooser ignores its button until it has looked the path up.
    fn accepts_the_file(&mut self, key: &str) {
        eventually("the file chooser to close", || {
            if !self.is_choosing_a_file() {
                return Some(());
            }
            self.xdotool(&format!("key {key}"));
            None
        });
        self.sees("document.hasFocus()");
    }

    /// Carries an element to another in small moves, and lets go once `has_arrived` is truthy.
    pub fn drags(&mut self, element: &str, target: &str, has_arrived: &str) {
        const MOVES: u8 = 12;
        self.points_at(element);
        let (from_x, from_y) = window::position_of(&mut self.user, element);
        let (to_x, to_y) = window::position_of(&mut self.user, target);
        self.xdotool("mousedown 1");
        for done in 1..=MOVES {
            let share = f64::from(done) / f64::from(MOVES);
            let (x, y) = (from_x + (to_x - from_x) * share, from_y + (to_y - from_y) * share);
            self.xdotool(&format!("mousemove {x:.0} {y:.0}"));
            self.lets_the_page_settle();
        }
        eventually(has_arrived, || {
            self.xdotool(&format!("mousemove {to_x:.0} {to_y:.0} mousemove_relative 1 0"));
            self.user.evaluate(has_arrived)
        });
        self.xdotool("mouseup 1");
        self.lets_the_page_settle();
    }

    fn leaves_the_page(&mut self, act: impl FnOnce(&mut Self)) {
        let loaded_at = self.user.sees("String(performance.timeOrigin)");
        act(self);
        self.sees(&format!("String(performance.timeOrigin) != {loaded_at} && document.readyState == 'complete'"));
        self.lets_the_page_settle();
    }

    /// Turns the wheel until the middle of an element is in the window.
    fn scrolls_to(&mut self, element: &str) {
        eventually(&format!("{element} to come into view"), || {
            let (_, y) = self.user.middle_of(element);
            let height = self.user.sees("innerHeight").as_f64().unwrap();
            if (0.0..height - 10.0).contains(&y) {
                return Some(());
            }
            self.xdotool(if y < 0.0 { "click 4" } else { "click 5" });
            self.lets_the_page_settle();
            None
        });
    }

    /// Nobody acts on what has not been drawn yet, or is still sliding into place.
    fn lets_the_page_settle(&mut self) {
        let is_still = "document.getAnimations().every((it) => it.playState != 'running' \
            || it.effect.getComputedTiming().endTime == Infinity)";
        let next_frame = "requestAnimationFrame";
        self.user.sees(&format!("new Promise((done) => {next_frame}(() => {next_frame}(() => done({is_still}))))"));
    }

    fn sends_text(&self, text: &str) {
        // To xdotool, a line feed is a key of its own, and a carriage return is Enter.
        self.home.run_with_input("xdotool type --file -", text.replace('\n', "\r")).ok();
    }

    fn xdotool(&self, commands: &str) {
        self.home.run(&format!("xdotool {commands}")).ok();
    }

    /// The front window's title, and the page's address and text, to explain a chore that could not be done.
    pub fn describes_the_page(&mut self) -> String {
        let page = self.user.evaluate("`${location}\n${document.body.innerText}`");
        let window = self.home.run("xdotool getactivewindow getwindowname").stdout;
        window + page.as_ref().and_then(Value::as_str).unwrap_or_default()
    }
}
