//! The overlay, and where projects lie on this machine.

use std::collections::BTreeMap;

use wb_cli::shell_line;
use wb_cli::table::count;
use wb_core::Partial;
use wb_source::overlay::{self, Overlay};
use wb_source::roots;
use wb_store::{Config, Places};

use super::{Finding, Status, and_more};
use crate::profile;
use crate::transaction::Transaction;

pub fn check(places: &Places, config: &Config) -> Vec<Finding> {
    let overlay = overlay::discover(places, config).map(|found| found.map(|location| Overlay::load(places, location)));
    let finding = match &overlay {
        Ok(Some(overlay)) => describe(places, overlay),
        Ok(None) => Finding::new("overlay", Status::Pass, "none is set, and none is needed"),
        Err(error) => Finding::failed("overlay", error),
    };
    vec![finding, project_roots(places, overlay.ok().flatten().as_ref()), imports(places)]
}

fn imports(places: &Places) -> Finding {
    let id = "profile";
    if Transaction::was_interrupted(&profile::folder(places)) {
        return Finding::new(id, Status::Fail, "an import or a rebind was cut short")
            .with_hint("run it again, which first undoes it");
    }
    let waiting = match profile::Waiting::all(places) {
        Ok(all) => all.into_iter().filter(|waiting| !waiting.project.drafts.is_empty()).collect::<Vec<_>>(),
        Err(error) => return Finding::failed(id, &error),
    };
    let Some(first) = waiting.first().map(|waiting| &waiting.project.id) else {
        return Finding::new(id, Status::Pass, "no imported draft waits for its project");
    };
    Finding::new(id, Status::Warn, format!("imported drafts wait for the project {first}{}", and_more(waiting.len())))
        .with_hint(shell_line(["wb", "profile", "rebind", first, "DIR"]))
}

fn describe(places: &Places, overlay: &Overlay) -> Finding {
    let Some(first) = overlay.problems.first() else {
        let root = places.abbreviate(&overlay.location.root);
        let projects = count(overlay.projects.len(), "project");
        return Finding::new("overlay", Status::Pass, format!("{root}, {projects}"));
    };
    // A parser's message may quote the file, so only the place and the kind are given.
    let message = format!("{}: {}{}", first.source_ref, first.kind, and_more(overlay.problems.len()));
    Finding::new("overlay", Status::Warn, message).with_hint("`wb observe overlay` explains each problem")
}

fn project_roots(places: &Places, overlay: Option<&Overlay>) -> Finding {
    let id = "project-roots";
    let Partial { value: bound, warnings: damaged } = roots::all(places);
    if let Some(problem) = damaged.first() {
        return Finding::new(id, Status::Fail, &problem.message).with_hint("delete the file, then rebind the project");
    }
    let declared = overlay.iter().flat_map(|overlay| &overlay.projects);
    let mut folders: BTreeMap<_, _> = declared.filter_map(|adapter| Some((adapter.id(), adapter.folder()?))).collect();
    folders.extend(bound.iter().map(|binding| (binding.id.as_str(), binding.root.as_path())));
    let missing: Vec<_> = folders.iter().filter(|(_, folder)| !folder.is_dir()).collect();
    match missing.first() {
        Some((project, folder)) => {
            let message = format!("{project} is not at {}{}", places.abbreviate(folder), and_more(missing.len()));
            Finding::new(id, Status::Fail, message).with_hint(shell_line(["wb", "profile", "rebind", project, "DIR"]))
        }
        None if folders.is_empty() => Finding::new(id, Status::Unknown, "none is declared"),
        None => Finding::new(id, Status::Pass, format!("{}, all there", count(folders.len(), "folder"))),
    }
}
