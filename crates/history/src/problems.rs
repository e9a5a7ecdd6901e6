use std::ffi::OsStr;
use std::path::Path;

use wb_cli::table::count;
use wb_core::{Problem, ProblemKind, Result, Scheme, SourceRef};

use crate::index::IndexedFile;
use crate::{Filter, History};

impl History<'_> {
    /// What could not be read. Every whole record near it was.
    pub fn problems(&mut self) -> Result<Vec<Problem>> {
        let summary = self.warning_of_unread();
        self.warnings.retain(|warning| Some(warning) != summary.as_ref());
        self.with_repair(|history| {
            let folders = history.unreadable.iter();
            let mut problems: Vec<_> =
                folders.map(|(path, cause)| Place::of_file(path).problem(ProblemKind::Unreadable, cause)).collect();
            let mut files = history.catalogue.files()?;
            files.sort_by(|a, b| a.path.cmp(&b.path));
            for file in files.iter().filter(|file| file.is_damaged) {
                let place = Place::of_transcript(file);
                if file.facts.native_id.is_none() && file.facts.messages > 0 {
                    problems
                        .push(place.problem(ProblemKind::MissingIdentity, "nothing in it says which session it is"));
                }
                if file.facts.is_not_understood() {
                    let cause = "it has records but no message was found in them; its format may have changed";
                    problems.push(place.problem(ProblemKind::InvalidStructure, cause));
                }
                for damage in file.bookmark.bookmark(&history.catalogue.folder)?.damage() {
                    problems.push(Place { line: damage.line, ..place }.problem(damage.kind, &damage.cause));
                }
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

#[derive(Clone, Copy)]
struct Place<'a> {
    path: &'a Path,
    /// Which session, if it is one of many in a database.
    session: Option<&'a OsStr>,
    line: Option<u64>,
}

impl<'a> Place<'a> {
    fn of_file(path: &'a Path) -> Self {
        Self { path, session: None, line: None }
    }

    fn of_transcript(file: &'a IndexedFile) -> Self {
        let is_database = Path::new(&file.path).extension().is_some_and(|it| it != "jsonl" && it != "json");
        let session = Path::new(&file.name).file_stem().filter(|_| file.part.is_some() && is_database);
        Self { path: Path::new(&file.path), session, line: None }
    }

    fn problem(self, kind: ProblemKind, cause: &str) -> Problem {
        let file = SourceRef::new(Scheme::File, self.path.as_os_str().as_encoded_bytes());
        let path = self.path.display();
        // A line of a database's session is a line of our export, which the user can't look at.
        let (source, place) = match (self.session, self.line) {
            (Some(session), _) => (file, format!("{path}, session {}", session.display())),
            (None, Some(line)) => (file.with_fragment(format!("L{line}")), format!("{path}:{line}")),
            (None, None) => (file, path.to_string()),
        };
        Problem::new(kind, source, format!("{place}: {cause}"), wb_store::now())
    }
}
