//! Where a harness keeps a file or folder.

use std::path::PathBuf;

use wb_store::Places;

/// A rule for finding a path. It is data and not a function, so that the variables it heeds can be listed.
#[derive(Clone, Copy, Debug)]
pub enum Location {
    /// This path below the home folder, or the home folder itself if it is empty.
    Home(&'static str),
    /// This path below another location.
    Inside(&'static Location, &'static str),
    /// The path that a variable holds, or else `default`.
    Variable { name: &'static str, default: &'static Location },
    /// The path that a variable holds, taken from `folder` if it is relative. Without the variable, `folder` itself.
    VariableInside { name: &'static str, folder: &'static Location },
}

impl Location {
    pub fn path(&self, places: &Places) -> PathBuf {
        match *self {
            Self::Home("") => places.home.clone(),
            Self::Home(path) => places.home.join(path),
            Self::Inside(folder, path) => folder.path(places).join(path),
            Self::Variable { name, default } => places.variable(name).unwrap_or_else(|| default.path(places)),
            Self::VariableInside { name, folder } => {
                let mut path = folder.path(places);
                path.extend(std::env::var_os(name).filter(|value| places.heeds_env && !value.is_empty()));
                path
            }
        }
    }

    /// The variables that can move it, the strongest first.
    pub fn variables(&self) -> Vec<&'static str> {
        match *self {
            Self::Home(_) => Vec::new(),
            Self::Inside(folder, _) => folder.variables(),
            Self::Variable { name, default: rest } | Self::VariableInside { name, folder: rest } => {
                [vec![name], rest.variables()].concat()
            }
        }
    }
}

/// The paths of several locations, each once: a variable often sends two to the same place.
pub(crate) fn distinct_paths(locations: &[Location], places: &Places) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in locations.iter().map(|location| location.path(places)) {
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}
