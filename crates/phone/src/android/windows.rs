//! What the window and display managers say: the app in front, the screen's size, the status bar and the lit panel.

use crate::picture::{Geometry, Size};

/// The focus is under `windows` up to API 28 and under `displays` after. The phone filters, since the dumps are long.
pub(super) const DUMP_COMMAND: &str = "{ d=$(dumpsys window displays); \
    case $d in *mCurrentFocus*) echo \"$d\";; *) dumpsys window windows;; esac; dumpsys display; wm size; } | grep -F \
    -e mCurrentFocus= -e mFocusedApp= -e 'Target in display# 0' -e mObscuringWindow= \
    -e 'statusBars frame=' -e '_STATUS_BAR frame=' -e mViewports= -e 'Physical size:' -e 'Override size:'";

/// Where the app in front is named, best first. The last two are for phones that report no focus.
const FOREGROUND_KEYS: [&str; 4] = ["mCurrentFocus=", "mFocusedApp=", "Target in display# 0 ", "mObscuringWindow="];

/// Before Android 11 the bar's height is not reported. This share of the long edge covers its icons.
const USUAL_STATUS_BAR: f64 = 0.04;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Windows {
    pub foreground: Option<String>,
    pub size: Option<Size>,
    /// The lit panel.
    pub display: Option<String>,
    pub lists_several_panels: bool,
    status_bar: Option<i32>,
}

impl Windows {
    pub fn parse(answer: &str) -> Self {
        let values = |key| answer.lines().filter_map(move |line| Some(line.split_once(key)?.1));
        Self {
            foreground: FOREGROUND_KEYS.into_iter().flat_map(values).find_map(package_in),
            size: values("Override size:").chain(values("Physical size:")).find_map(size_in),
            display: values("mViewports=").find_map(lit_panel),
            lists_several_panels: values("mViewports=").any(|viewports| panels(viewports).count() > 1),
            status_bar: values("type=statusBars frame=").chain(values("_STATUS_BAR frame=")).find_map(bar_height),
        }
    }

    pub fn status_bar_share(&self, geometry: Geometry) -> f64 {
        let Size { width, height } = geometry.screen;
        let usual = (USUAL_STATUS_BAR * f64::from(width.max(height))) as i32;
        // The bar is left out of comparisons, so one that claims much of the screen would hide real changes.
        let bottom = self.status_bar.unwrap_or(usual).min(usual.saturating_mul(3));
        f64::from(geometry.to_picture([0, 0, 0, bottom])[3]) / f64::from(geometry.picture.height)
    }
}

/// `null` and the system's own windows have no `package/activity`.
fn package_in(focus: &str) -> Option<String> {
    let mut packages = focus.split_whitespace().filter_map(|word| Some(word.split_once('/')?.0));
    packages.find(|name| *name == "android" || crate::action::is_package(name)).map(str::to_owned)
}

fn size_in(text: &str) -> Option<Size> {
    let (width, height) = text.trim().split_once('x')?;
    let edge = |digits: &str| digits.parse::<u16>().ok().filter(|edge| *edge > 0).map(u32::from);
    Some(Size { width: edge(width)?, height: edge(height)? })
}

fn panels(viewports: &str) -> impl Iterator<Item = &str> {
    viewports.split("DisplayViewport{").filter(|panel| panel.contains("'local:"))
}

fn lit_panel(viewports: &str) -> Option<String> {
    let lit = panels(viewports).find(|panel| panel.contains("displayId=0,") && !panel.contains("isActive=false"))?;
    Some(lit.split_once("'local:")?.1.split_once('\'')?.0.to_owned())
}

/// From `[0,0][1080,63] visible=true`.
fn bar_height(source: &str) -> Option<i32> {
    let [_, _, _, bottom] = super::elements::bounds(source.split_whitespace().next()?)?;
    Some(if source.contains("visible=false") { 0 } else { bottom })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn null_and_system_windows_give_way_to_an_app() {
        let front = |answer: &str| Windows::parse(answer).foreground;
        let app = "  mFocusedApp=AppWindowToken{1 token=Token{2 ActivityRecord{3 u0 org.behind/.Main t6}}}\n";
        let folded = format!("{app}  mCurrentFocus=null\n  mCurrentFocus=Window{{4 u10 org.front/org.front.A}}\n");
        assert_eq!(front(&folded).as_deref(), Some("org.front"));
        assert_eq!(front(&format!("mCurrentFocus=Window{{4 u0 PopupWindow:5}}\n{app}")).as_deref(), Some("org.behind"));
        assert_eq!(front("mCurrentFocus=null\nmFocusedApp=null"), None);
    }

    #[test]
    fn without_a_focus_the_keyboards_target_or_the_covering_window_tells() {
        let covering = "  mObscuringWindow=Window{1 u0 org.covering/org.covering.A}\n";
        assert_eq!(Windows::parse(covering).foreground.as_deref(), Some("org.covering"));
        for target in ["mInputMethodTarget", "imeLayeringTarget"] {
            let answer = format!("{covering}  {target} in display# 0 Window{{2 u0 org.dialog/org.dialog.A}}\n");
            assert_eq!(Windows::parse(&answer).foreground.as_deref(), Some("org.dialog"));
        }
    }

    #[test]
    fn the_status_bar_is_told_hidden_or_assumed() {
        let size = Size { width: 1000, height: 2000 };
        let share = |answer| Windows::parse(answer).status_bar_share(Geometry { picture: size, screen: size });
        assert_eq!(share("InsetsSource id=1 type=statusBars frame=[0,0][1000,140] visible=true"), 0.07);
        assert_eq!(share("InsetsSource type=ITYPE_STATUS_BAR frame=[0,0][1000,60] visible=false"), 0.0);
        assert_eq!(share(""), 0.04);
    }
}
