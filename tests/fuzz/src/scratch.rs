use std::path::{Path, PathBuf};

use wb_store::{Config, Places};

/// A throwaway home for one check, whose places ignore the environment.
pub struct Scratch {
    _folder: tempfile::TempDir,
    pub places: Places,
}

impl Scratch {
    pub fn new() -> Self {
        // In memory where the system offers that, because the code under test waits for the disk.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        Self { places: Places::in_home(&folder.path().canonicalize().unwrap()), _folder: folder }
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.places.home.join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        fs_err::write(&path, content).unwrap();
        path
    }

    pub fn config(&self) -> Config {
        Config::load(&self.places).unwrap()
    }

    /// Whether any file of our state holds this text.
    pub fn state_holds(&self, text: &str) -> bool {
        let holds = |file: &PathBuf| String::from_utf8_lossy(&fs_err::read(file).unwrap()).contains(text);
        crate::fixtures::files_below(&self.places.state).iter().any(holds)
    }
}
