//! The questions that we ask of macOS. Any of them may go unanswered, as when an app is busy.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use crate::desktop::geometry::{Point, Rect};
use crate::desktop::platform::Pid;

pub trait Api {
    type Element: Element;

    /// The element that stands for the whole screen.
    fn system(&self) -> Self::Element;
    fn application(&self, pid: Pid) -> Self::Element;
    fn element_at(&self, point: Point) -> Option<Self::Element>;
    /// The windows on the screen, topmost first. The window server knows them, so no app has to answer.
    fn listed_windows(&self) -> Vec<ListedWindow>;
    /// The file that a process runs.
    fn program(&self, pid: Pid) -> Option<PathBuf>;
    /// The id of the bundle in this folder, such as `com.apple.Notes`.
    fn bundle_id(&self, folder: &Path) -> Option<String>;
}

/// An element of the Accessibility API, whose attributes go by name.
pub trait Element: Clone + Eq + Hash {
    fn pid(&self) -> Option<Pid>;
    fn bounds(&self) -> Rect;
    /// A text or an address. It is empty if there is none.
    fn string(&self, attribute: &str) -> String;
    fn strings(&self, attribute: &str) -> Vec<String>;
    fn number(&self, attribute: &str) -> Option<i64>;
    fn flag(&self, attribute: &str) -> Option<bool>;
    fn element(&self, attribute: &str) -> Option<Self>;
    fn elements(&self, attribute: &str) -> Vec<Self>;
    /// It has no result, because some apps obey and still report an error.
    fn set_flag(&self, attribute: &str, value: bool);
}

#[derive(Clone, Debug, Default)]
pub struct ListedWindow {
    pub number: u32,
    pub pid: Pid,
    /// The app's name, in the user's language.
    pub owner: String,
    /// 0 for an ordinary window. Menus, the Dock and overlays lie higher.
    pub layer: i64,
    pub bounds: Rect,
}
