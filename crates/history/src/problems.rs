use std::path::Path;

use wb_cli::table::count;
use wb_core::{Problem, ProblemKind, Result, Scheme, SourceRef};

use crate::{Filter, History};

impl History<'_> {
    /// What could not be read. Every whole record near it was.
    pub fn problems(&mut self) -> Result<Vec<Problem>> {
        let summary = self.warning_of_unread();
        self.warnings.retain(|warning| Some(warning) != summary.as_ref());
        self.with_repair(|history| {
            let now = wb_store::now();
            let problem = |kind, path: &Path, line: Option<u64>, cause: &str| {
                let (source, place) =
                    (SourceRef::new(Scheme::File, path.as_os_str().as_encoded_bytes()), path.display());
                match line {
                    Some(line) => Problem::new(
                        kind,
                        source.with_fragment(format!("L{line}")),
                        format!("{place}:{line}: {cause}"),
                        now,
                    ),
                    None => Problem::new(kind, source, format!("{place}: {cause}"), now),
                }
            };
            let folders = history.unreadable.iter();
            let mut problems: Vec<_> =
                folders.map(|(path, cause)| problem(ProblemKind::Unreadable, path, None, cause)).collect();
            let mut files = history.catalogue.files()?;
            files.sort_by(|a, b| a.path.cmp(&b.path));
            for file in files.iter().filter(|file| file.is_damaged) {
                let path = Path::new(&file.path);
                if file.facts.native_id.is_none() && file.facts.messages > 0 {
                    problems.push(problem(
                        ProblemKind::MissingIdentity,
                        path,
                        None,
                        "nothing in it says which session it is",
                    ));
                }
                if file.facts.is_not_understood() {
                    let cause = "it has records but no message was found in them; its format may have changed";
                    problems.push(problem(ProblemKind::InvalidStructure, path, None, cause));
                }
                let bookmark = file.bookmark.bookmark(&history.catalogue.folder)?;
                problems.extend(
                    bookmark.damage().iter().map(|damage| problem(damage.kind, path, damage.line, &damage.cause)),
                );
            }
            Ok(problems)
        })
    }

    /// For a search that found nothing: what it looked for may be in a line that could not be read.
    pub(crate) fn warn_of_damage(&mut self, filter: &Filter) {
        let slots = self.catalogue.slots().filter(|slot| slot.is_damaged && !slot.is_unread);
        let damaged =
            slots.filter_map(|slot| self.catalogue.file(slot.id).ok()).filter(|file| filter.admits_file(file));
        if let number @ 1.. = damaged.count() {
            let transcripts = count(number, "transcript");
            self.warnings.push(format!("damaged lines in {transcripts} were not searched: see `wb-history problems`"));
        }
    }
}
