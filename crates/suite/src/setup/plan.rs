//! What one harness's files should hold. Planning only reads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use wb_core::{Error, ErrorCode, Result};
use wb_store::Places;

use super::json_text::JsonText;
use super::server::Servers;
use super::{Extra, Part, Request, Target, hooks, offer, program};
use crate::foreign_file::ForeignFile;
use crate::transaction::Change;

/// How we know a skill for ours.
const SKILL_MARK: &str =
    "<!-- `wb setup` wrote this file and will replace it. Delete this line to keep your edits. -->";

/// One file of a harness, and what is to become of it.
#[derive(Debug)]
pub struct Edit {
    pub part: Part,
    pub file: ForeignFile,
    pub change: Change,
    /// It is a skill that the user has made their own.
    pub kept: bool,
}

impl Edit {
    fn new(part: Part, file: ForeignFile, text: Option<&str>) -> Self {
        Self { part, change: file.change(text), file, kept: false }
    }
}

/// The edits that carry out a request. `created` are the files that an earlier set-up made.
pub fn plan(places: &Places, target: &Target, request: &Request, created: &BTreeSet<PathBuf>) -> Result<Vec<Edit>> {
    let program = program::stable_path(places);
    let program = as_text(&program)?;
    as_text(&target.folder)?;
    let servers_file = ForeignFile::read(&target.servers_file)?;
    let in_servers = |error: Error| error.within(target.servers_file.display());
    let mut servers = Servers::parse(&target.harness, &servers_file.text).map_err(in_servers)?;
    let hooks_file = ForeignFile::read(&target.hooks_file)?;
    let in_hooks = |error: Error| error.within(target.hooks_file.display());
    let mut document = JsonText::parse(&hooks_file.text).map_err(in_hooks)?;

    let mut had = servers.extras();
    had.extend(hooks::registered(&document).iter().filter_map(|hook| hook.tool.parse::<Extra>().ok()));
    // `None` is nothing of ours at all.
    let extras = match request.remove {
        false => Some(&had | &request.extras),
        true if request.extras.is_empty() => None,
        true if had.is_disjoint(&request.extras) => return Ok(Vec::new()),
        true => Some(&had - &request.extras),
    };

    let wanted = extras.as_ref().map(|extras| offer::hooks(&target.harness, extras)).unwrap_or_default();
    let has_hooks = !wanted.is_empty() || !hooks::registered(&document).is_empty();
    hooks::merge(&mut document, &target.harness, program, &wanted).map_err(in_hooks)?;
    let has_server = extras.is_some() || servers.is_ours();
    match &extras {
        Some(extras) => servers.register(&target.harness, program, extras).map_err(in_servers)?,
        None => servers.unregister(),
    }

    let settings = |part, file: ForeignFile, text: String| {
        let is_litter = matches!(text.trim(), "" | "{}") && created.contains(&file.path);
        Edit::new(part, file, Some(text.as_str()).filter(|_| !is_litter))
    };
    let mut edits = Vec::new();
    edits.extend(has_hooks.then(|| settings(Part::Hooks, hooks_file, document.into_text())));
    edits.extend(has_server.then(|| settings(Part::Server, servers_file, servers.into_text())));
    for skill in offer::SKILLS {
        let is_wanted = extras.as_ref().is_some_and(|extras| skill.extra.is_none_or(|extra| extras.contains(&extra)));
        edits.extend(plan_skill(&target.skill_file(skill.name), is_wanted.then_some(skill.text))?);
    }
    Ok(edits)
}

fn plan_skill(path: &Path, text: Option<&str>) -> Result<Option<Edit>> {
    let file = ForeignFile::read(path)?;
    let is_theirs = file.exists() && !file.text.contains(SKILL_MARK);
    Ok(match text {
        None if is_theirs || !file.exists() => None,
        None => Some(Edit::new(Part::Skill, file, None)),
        Some(_) if is_theirs => {
            Some(Edit { part: Part::Skill, change: file.change(Some(&file.text)), file, kept: true })
        }
        Some(text) => Some(Edit::new(Part::Skill, file, Some(&format!("{}\n\n{SKILL_MARK}\n", text.trim_end())))),
    })
}

fn as_text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        Error::new(ErrorCode::BadPath, format!("{} is not UTF-8, so no settings file can name it", path.display()))
            .with_hint("use a folder with another name")
    })
}
