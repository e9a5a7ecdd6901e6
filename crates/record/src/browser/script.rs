//! The source of the script that runs in pages, joined from the files in `page/`.

/// The name of the isolated world that it runs in, where the page's own scripts can't see it.
pub const WORLD: &str = "wb-record";

/// A window can outlive its first document, so the script may run twice in it. It must listen only once.
macro_rules! joined {
    ($($file:literal),*) => {
        joined!(@all "dom.js", "fields.js", "traits.js", "calendar.js", "outline.js", "describe.js", "roles.js", "view.js", $($file),*)
    };
    (@all $($file:literal),*) => {
        concat!(
            "if (!Object.hasOwn(globalThis, 'wb')) globalThis.wb = (() => {\n",
            $(include_str!(concat!("page/", $file)),)*
            "return api;\n})();\nwb.start();"
        )
    };
}

pub const RECORDING: &str = joined!("report.js", "keys.js", "pointer.js", "marks.js", "listen.js");
pub const REPLAYING: &str = joined!("act.js", "drag.js", "input_filter.js");
/// For an exported test that picks a date.
pub const CALENDAR: &str = include_str!("page/calendar.js");
