//! sourceRefs, ids, and the operands that become sourceRefs.

use std::ffi::OsStr;
use std::fmt::{Debug, Display};
use std::os::unix::ffi::OsStrExt;
use std::str::FromStr;

use wb_core::{Fingerprint, LineRange, MessageId, Scheme, SessionId, SourceRef, Time};
use wb_source::{Project, Resolver};

use crate::scratch::Scratch;

const OUTSIDE: &str = "what lies outside the project";

pub fn check(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let built = SourceRef::new(Scheme::File, bytes).with_fragment(&text);
    assert!(!built.as_str().contains(char::is_control));
    let read: SourceRef = built.as_str().parse().unwrap();
    assert_eq!(
        (read.scheme(), read.path(), read.fragment()),
        (Some(Scheme::File), bytes.into(), Some(text.to_string()))
    );

    comes_back::<Fingerprint>(&text);
    comes_back::<LineRange>(&text);
    comes_back::<MessageId>(&text);
    comes_back::<SessionId>(&text);
    comes_back::<SourceRef>(&text);
    comes_back::<Time>(&text);

    let scratch = Scratch::new();
    let (config, root) = (scratch.config(), scratch.path("project"));
    scratch.write("project/src/a.rs", "one\r\ntwo\n\n潮\n");
    scratch.write("project/[b] #%.txt", "b");
    scratch.write(scratch.places.threads.join("note.md"), "note\n");
    scratch.write("beside/key", OUTSIDE);
    std::os::unix::fs::symlink("../beside", root.join("link")).unwrap();
    let resolver = Resolver::new(&scratch.places, &config, Project::at(&root));

    if let Ok(source) = text.parse() {
        resolves_inside(&resolver, &source);
    }
    if let Ok(selection) = resolver.select(&root, OsStr::from_bytes(bytes)) {
        for source in selection.files() {
            assert!(resolves_inside(&resolver, source), "{source} was selected, and can't be read");
        }
    }
}

fn comes_back<T: FromStr<Err: Debug> + Display + Debug + PartialEq>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse::<T>().unwrap(), value);
    }
}

/// Whether it resolves. If it does, that is inside the project, and what it gives is current.
fn resolves_inside(resolver: &Resolver<'_>, source: &SourceRef) -> bool {
    let Ok(content) = resolver.read(source) else { return false };
    let text = content.text().unwrap();
    assert!(!text.contains(OUTSIDE) && !text.contains("key"), "{source} leads outside");
    assert_eq!(content.fingerprint, Fingerprint::of_text(text));
    assert_eq!(resolver.check_observed(&content.observed(wb_core::Time::EPOCH)), None);
    true
}

pub fn seeds() -> Vec<Vec<u8>> {
    let fingerprint = Fingerprint::of_text("").to_string();
    let seeds = [
        "file:src/a.rs#L2-4",
        "file:[b] %23%25.txt",
        "file:src/../link/key",
        "file:%2E%2E/beside/key",
        "glob:src/**/*.{rs,txt}",
        "glob:link/*",
        "state:threads/note.md#L1",
        "state:../../../beside/key",
        "history:claude:5b1e#9f2c.0",
        "git:HEAD",
        "overlay:INBOX.md#L3",
        "src/a.rs:2-99",
        "**/\\[?]*",
        "L40-L90",
        "2026-03-10T10:00:02.5+01:00",
        &fingerprint,
    ];
    seeds.map(Vec::from).into()
}
