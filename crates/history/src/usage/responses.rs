//! Model responses, each counted once however many lines and files repeat them.

use std::collections::{HashMap, HashSet};

use wb_core::Result;
use wb_core::history::Usage;
use wb_harness::transcript::ResponseUsage;

use super::prices::plain_name;
use crate::History;
use crate::index::{FileId, IndexedFile};

type ResponsesByFile<'f> = Vec<(&'f IndexedFile, Vec<ResponseUsage>)>;

impl History<'_> {
    /// What each of these files spent itself. Of other files, only those that share tokens with them are read.
    pub(crate) fn usage_by_file(&self, files: &[IndexedFile]) -> Result<HashMap<FileId, Usage>> {
        let mut responses = self.responses_in(files)?;
        let keys = responses.iter().flat_map(|(_, responses)| responses).map(|response| response.key);
        let mut sharers: HashSet<FileId> = keys.flat_map(|key| self.catalogue.files_holding(key)).collect();
        sharers.extend(self.subagents_within(&responses)?);
        for file in files {
            sharers.remove(&file.id);
        }
        let sharers = sharers.into_iter().map(|id| self.catalogue.file(id)).collect::<Result<Vec<_>>>()?;
        responses.extend(self.responses_in(&sharers)?);

        let mut usage: HashMap<FileId, Usage> = HashMap::new();
        for (file, response) in each_once(responses) {
            *usage.entry(file.id).or_default() += response.usage;
        }
        Ok(usage)
    }

    pub(super) fn responses_in<'f>(&self, files: &'f [IndexedFile]) -> Result<ResponsesByFile<'f>> {
        files.iter().map(|file| Ok((file, file.bookmark.responses(&self.catalogue.folder)?))).collect()
    }

    /// The files of the subagents whose tokens are also in a sum among these responses.
    fn subagents_within(&self, responses: &ResponsesByFile<'_>) -> Result<Vec<FileId>> {
        let with_sums = responses.iter().filter(|(_, responses)| responses.iter().any(|it| it.includes_subagents));
        let parents: HashSet<String> = with_sums.filter_map(|(file, _)| Some(file.session()?.to_string())).collect();
        let mut subagents = Vec::new();
        if parents.is_empty() {
            return Ok(subagents);
        }
        for (slot, label) in self.catalogue.labels().filter(|(slot, _)| slot.is_subagent) {
            // Such a subagent's id is its parent's, a slash and its own.
            if label?.session.split_once('/').is_some_and(|(parent, _)| parents.contains(parent)) {
                subagents.push(slot.id);
            }
        }
        Ok(subagents)
    }
}

/// Each model response once, at its largest, credited to the file where it was first written.
pub(super) fn each_once(mut files: ResponsesByFile<'_>) -> Vec<(&IndexedFile, ResponseUsage)> {
    files.sort_by_cached_key(|(file, _)| file.seniority());
    let mut all: Vec<(&IndexedFile, ResponseUsage)> = Vec::new();
    let mut place_of_key = HashMap::new();
    for (file, responses) in files {
        for response in responses {
            let place = *place_of_key.entry(response.key).or_insert(all.len());
            match all.get_mut(place) {
                None => all.push((file, response)),
                Some((_, first)) if response.usage.output > first.usage.output => {
                    *first = ResponseUsage { time: first.time, branch: first.branch.take(), ..response };
                }
                Some(_) => {}
            }
        }
    }
    deduct_subagents(&mut all);
    all
}

/// Takes each subagent's responses out of the sums in its parent's transcript that hold them too.
fn deduct_subagents(all: &mut Vec<(&IndexedFile, ResponseUsage)>) {
    let mut sums_by_session: HashMap<_, Vec<usize>> = HashMap::new();
    for (place, (file, _)) in all.iter().enumerate().filter(|(_, (_, response))| response.includes_subagents) {
        sums_by_session.entry((&file.harness, &file.facts.native_id)).or_default().push(place);
    }
    for place in 0..all.len() {
        let file = all[place].0;
        let Some(sums) = sums_by_session.get(&(&file.harness, &file.facts.parent)) else { continue };
        let mut rest = all[place].1.clone();
        let model = rest.model.as_deref().map(plain_name);
        let of_its_model: Vec<usize> =
            sums.iter().copied().filter(|sum| all[*sum].1.model.as_deref().map(plain_name) == model).collect();
        // If the sums call its model by another name, it is better taken from the wrong one than counted twice.
        for sum in if of_its_model.is_empty() { sums } else { &of_its_model } {
            rest = all[*sum].1.deduct(&rest);
        }
    }
    all.retain(|(_, response)| response.usage.total() > 0);
}
