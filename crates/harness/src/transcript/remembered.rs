//! Where transcripts lay in other environments.
//!
//! Someone with two accounts points a harness's variable at one folder in one terminal, and at another in the next.
//! Each terminal searches its own account, but a packet from either must be checked in both. So the history notes each
//! set of roots that variables have moved, and a session that is looked up by its id is sought in all of them.

use std::path::PathBuf;

use wb_core::Harness;
use wb_store::{Places, read, unix};

use super::{Root, format_of, own_roots};
use crate::harnesses::ALL;

/// The roots that variables have moved, as lines of a harness, a tab and a path.
#[derive(Clone, Debug)]
pub struct MovedRoots {
    pub lines: Vec<u8>,
}

impl MovedRoots {
    /// `None` if every root is in its usual place.
    pub fn of(places: &Places) -> Option<Self> {
        let mut lines = Vec::new();
        let is_set = |name: &&str| places.variable(name).is_some();
        for harness in ALL.iter().filter(|it| it.locations().any(|location| location.variables().iter().any(is_set))) {
            let usual = usual_roots(places, harness.id);
            for root in own_roots(places, harness.id) {
                let is_main_store = format_of(harness.id).is_ok_and(|main| main.store() == root.format.store());
                if is_main_store && usual.iter().all(|usual| usual.path != root.path) {
                    let path = root.path.as_os_str().as_encoded_bytes();
                    lines.extend([harness.id.as_str().as_bytes(), b"\t", path, b"\n"].concat());
                }
            }
        }
        (!lines.is_empty()).then_some(Self { lines })
    }

    /// The same whenever the variables are.
    pub fn key(&self) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&self.lines))
    }

    /// Where they are to be noted.
    pub fn path(&self, places: &Places) -> PathBuf {
        folder(places).join(self.key())
    }
}

fn folder(places: &Places) -> PathBuf {
    places.state.join("history-roots")
}

fn usual_roots(places: &Places, harness: &Harness) -> Vec<Root> {
    own_roots(&Places { heeds_env: false, ..places.clone() }, harness)
}

/// A harness's usual roots, and all that were noted. They need not exist.
pub(super) fn other_roots(places: &Places, harness: &Harness) -> Vec<Root> {
    let mut roots = usual_roots(places, harness);
    let Ok(format) = format_of(harness) else { return roots };
    for name in read::names_in(&folder(places)).unwrap_or_default() {
        let lines = read::bytes(&folder(places).join(name), 1 << 20).unwrap_or_default();
        let paths = lines
            .split(|byte| *byte == b'\n')
            .filter_map(|line| line.strip_prefix(harness.as_str().as_bytes())?.strip_prefix(b"\t"));
        roots.extend(paths.map(|path| Root { format, path: unix::path_from_bytes(path).into(), is_configured: false }));
    }
    roots
}
