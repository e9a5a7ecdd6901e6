use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::{Run, bin_dir, repo_path};

/// A throwaway home folder. Commands run in its `project` folder, and see nothing of the real environment.
#[derive(Debug)]
pub struct Home {
    _folder: tempfile::TempDir,
    root: PathBuf,
    env: BTreeMap<OsString, OsString>,
}

impl Default for Home {
    fn default() -> Self {
        Self::new()
    }
}

impl Home {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("wb-test-").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let mut home = Self { _folder: folder, root, env: BTreeMap::new() };
        for name in ["project", "tmp", "bin"] {
            fs_err::create_dir(home.path(name)).unwrap();
        }
        // The system's folders come last and hold no harness: tests put the programs that they want into `bin`.
        let path = std::env::join_paths([bin_dir(), home.path("bin"), "/usr/bin".into(), "/bin".into()]).unwrap();
        let (root, tmp) = (home.root.clone(), home.path("tmp"));
        home.set_env("PATH", path)
            .set_env("HOME", root)
            .set_env("TMPDIR", tmp)
            .set_env("TZ", "UTC")
            .set_env("LANG", "C.UTF-8");
        home
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A path in the home. The project is `project`.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    pub fn project(&self) -> PathBuf {
        self.path("project")
    }

    pub fn state(&self) -> PathBuf {
        self.path(".local/state/wb")
    }

    pub fn set_env(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.env.insert(name.into(), value.as_ref().into());
        self
    }

    pub fn remove_env(&mut self, name: &str) -> &mut Self {
        self.env.remove(OsStr::new(name));
        self
    }

    /// Writes a file below the home, creating its folders.
    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        fs_err::write(&path, content).unwrap();
        path
    }

    /// Puts a shell script on the home's PATH.
    pub fn install_script(&self, name: &str, body: &str) -> PathBuf {
        // Written by a child: a file that this process holds open while another test forks can't be executed.
        let path = self.path("bin").join(name);
        let mut writer = self.command("sh");
        writer.args(["-c", r#"cat > "$0" && chmod 755 "$0""#]).arg(&path);
        self.finish(writer, format!("#!/bin/sh\n{body}\n").as_bytes()).ok();
        path
    }

    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        fs_err::read_to_string(self.path(relative)).unwrap()
    }

    pub fn write_config(&self, toml: &str) {
        self.write(".config/wb/config.toml", toml);
    }

    /// Copies a folder of `fixtures/` to a place below the home.
    pub fn copy_fixture(&self, fixture: &str, to: &str) {
        let from = repo_path("fixtures").join(fixture);
        for entry in
            walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
        {
            self.write(
                Path::new(to).join(entry.path().strip_prefix(&from).unwrap()),
                fs_err::read(entry.path()).unwrap(),
            );
        }
    }

    /// Every file below a folder of the home, with its bytes: for comparing before and after, or searching for a leak.
    pub fn files_under(&self, relative: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
        let files = walkdir::WalkDir::new(self.path(relative))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        files.filter_map(|entry| Some((entry.path().to_owned(), fs_err::read(entry.path()).ok()?))).collect()
    }

    /// A program with this home's environment, in its project. For children that the test drives itself.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(self.project());
        command
    }

    /// Runs a command line, pipes and all, as a user would type it. As with `pipefail`, any stage can fail it.
    #[track_caller]
    pub fn run(&self, line: &str) -> Run {
        self.run_with_input(line, "")
    }

    #[track_caller]
    pub fn run_with_input(&self, line: &str, stdin: impl AsRef<[u8]>) -> Run {
        let mut shell = self.command("bash");
        shell.args(["--norc", "-o", "pipefail", "-c", line]);
        self.finish(shell, stdin.as_ref())
    }

    /// Runs a command to its end.
    #[track_caller]
    pub fn finish(&self, command: Command, stdin: &[u8]) -> Run {
        let line = command.get_args().last().unwrap_or_default().to_string_lossy().into_owned();
        let output =
            assert_cmd::Command::from_std(command).write_stdin(stdin).timeout(Duration::from_secs(300)).output();
        Run::new(line, &self.root, output.unwrap())
    }

    /// Makes the project a Git repository, with whatever it holds as the first commit on `main`.
    pub fn git_init(&self) {
        self.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n");
        self.run("git init -q -b main && git add -A && git commit -q --allow-empty -m Start").ok();
    }
}
