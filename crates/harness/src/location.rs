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
    /// All of these, such as the same folder on each system. Where one path is asked for, it is the first one's.
    Each(&'static Location, &'static [Location]),
}

pub(crate) const MACOS_APPLICATIONS: Location = Location::Home("Library/Application Support");

pub(crate) const XDG_CONFIG: Location =
    Location::Variable { name: "XDG_CONFIG_HOME", default: &Location::Home(".config") };

/// Where programs keep their data on Linux, and some do on macOS too.
pub(crate) const XDG_DATA: Location =
    Location::Variable { name: "XDG_DATA_HOME", default: &Location::Home(".local/share") };

/// Holds a folder for each desktop application, on Linux and on macOS. Both are looked at on either system: a missing
/// folder costs one call, and a home may have been copied from the other.
pub(crate) const APPLICATIONS: Location = Location::Each(&XDG_CONFIG, &[MACOS_APPLICATIONS]);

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
            Self::Each(first, _) => first.path(places),
        }
    }

    /// Every path that it stands for. Only [`Self::Each`] makes for more than one.
    fn paths(&self, places: &Places) -> Vec<PathBuf> {
        match *self {
            Self::Inside(folder, path) => folder.paths(places).into_iter().map(|folder| folder.join(path)).collect(),
            Self::Variable { name, default } => {
                places.variable(name).map_or_else(|| default.paths(places), |path| vec![path])
            }
            Self::Each(first, others) => [first].into_iter().chain(others).flat_map(|one| one.paths(places)).collect(),
            Self::Home(_) | Self::VariableInside { .. } => vec![self.path(places)],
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
            Self::Each(first, others) => [first].into_iter().chain(others).flat_map(Self::variables).collect(),
        }
    }
}

/// The paths of several locations, each once: a variable often sends two to the same place.
pub(crate) fn distinct_paths(locations: &[Location], places: &Places) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in locations.iter().flat_map(|location| location.paths(places)) {
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}
