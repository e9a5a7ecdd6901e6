use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use wb_core::{Error, ProblemKind, Result};
use wb_store::read;

use super::Event;
use crate::{SessionName, Workspace};

/// A longer line is passed over.
const LINE_LIMIT: u64 = 16 << 20;

/// Reads a log in bounded memory. After the end it yields what is appended later, so it can follow.
pub(crate) struct Reader<'a> {
    workspace: &'a Workspace,
    path: PathBuf,
    file: Option<BufReader<fs_err::File>>,
    offset: u64,
    line: Vec<u8>,
}

impl<'a> Reader<'a> {
    /// A missing log is empty.
    pub fn open(workspace: &'a Workspace, session: &SessionName, offset: u64) -> Result<Self> {
        let path = workspace.log_file(session);
        let mut file = read::if_exists(read::open_regular(&path))?.map(|(file, _)| BufReader::new(file));
        if let Some(file) = &mut file {
            file.seek(SeekFrom::Start(offset))?;
        }
        Ok(Self { workspace, path, file, offset, line: Vec::new() })
    }

    /// Starts with the first whole line of the log's last `bytes`.
    pub fn near_end(workspace: &'a Workspace, session: &SessionName, bytes: u64) -> Result<Self> {
        let size = workspace.log_file(session).metadata().map_or(0, |metadata| metadata.len());
        let mut reader = Self::open(workspace, session, size.saturating_sub(bytes))?;
        if let Some(file) = reader.file.as_mut().filter(|_| size > bytes) {
            reader.offset += file.skip_until(b'\n')? as u64;
        }
        Ok(reader)
    }

    /// Where the next event starts.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Damaged lines are reported to the workspace and passed over.
    pub fn next_event(&mut self) -> Result<Option<Event>> {
        let Some(file) = &mut self.file else { return Ok(None) };
        loop {
            self.line.clear();
            let mut length = file.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut self.line)?;
            let ended = self.line.ends_with(b"\n");
            let too_long = !ended && length as u64 == LINE_LIMIT;
            if too_long {
                length += file.skip_until(b'\n')?;
            }
            let json = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii();
            let parsed = serde_json::from_slice::<Event>(json);
            if parsed.is_err() && !ended && !too_long {
                // The rest of this line may still be being written.
                file.seek(SeekFrom::Start(self.offset))?;
                return Ok(None);
            }
            let start = self.offset;
            self.offset += length as u64;
            let report =
                |kind, cause: String| self.workspace.report(kind, &self.path, format!("at byte {start}: {cause}"));
            match parsed {
                Ok(event) => {
                    if event.v > Event::VERSION {
                        report(ProblemKind::TooNew, Error::too_new("the event", event.v, 1).message);
                    }
                    return Ok(Some(event));
                }
                Err(_) if too_long => report(ProblemKind::TooLarge, "the line is over the limit of 16 MiB".to_owned()),
                Err(_) if json.is_empty() => {}
                Err(error) => report(ProblemKind::Malformed, format!("the line is no event ({error})")),
            }
        }
    }
}
