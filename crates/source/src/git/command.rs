//! The one place that starts `git`.
//!
//! A call runs no hook or file system monitor, takes no optional lock and reaches no network. Clean filters do run,
//! because without them Git can't tell whether a file has changed.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use wb_core::{Error, ErrorCode, Result};
use wb_store::read;

use super::{ObjectId, lossy, path_of};

/// These overrule the user's settings, also in the submodules that Git enters.
const SETTINGS: [&str; 3] = [
    "core.hooksPath=/dev/null",
    // Before Git 2.36, `false` would be taken for the name of a program.
    "core.fsmonitor=",
    "safe.bareRepository=explicit",
];

const VARIABLES: [(&str, &str); 8] = [
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_ALLOW_PROTOCOL", "none"),
    ("GIT_LITERAL_PATHSPECS", "1"),
    ("GIT_TRACE2", "0"),
    ("GIT_TRACE2_EVENT", "0"),
    ("GIT_TRACE2_PERF", "0"),
    // We look for `error:` in its messages.
    ("LANGUAGE", "C"),
];

const OUTPUT_LIMIT: u64 = 1 << 30;
const MESSAGE_LIMIT: u64 = 1 << 20;

/// One call of `git` in a worktree.
///
/// Options can only be string literals. Other text goes through [`Self::operand`] or stdin, so it can't become one.
#[derive(Debug)]
pub struct GitCommand {
    command: Command,
    input: Vec<u8>,
    output_limit: u64,
}

/// What a call left behind.
struct Finished {
    status: Option<i32>,
    stdout: Vec<u8>,
    stderr: String,
}

impl GitCommand {
    /// Whether there is a `git` on the PATH.
    pub fn is_installed() -> bool {
        let path = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&path).any(|folder| folder.join("git").is_file())
    }

    pub fn new(root: &Path) -> Self {
        let mut command = Command::new("git");
        for (name, _) in std::env::vars_os().filter(|(name, _)| redirects_git(name)) {
            command.env_remove(name);
        }
        // Naming the Git folder would skip the `safe.directory` check. So Git looks for it, but no higher than the root.
        command.envs(VARIABLES).env("GIT_CEILING_DIRECTORIES", root.parent().unwrap_or(root));
        command.arg("--no-pager").arg("-C").arg(root);
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        Self { command, input: Vec::new(), output_limit: OUTPUT_LIMIT }
    }

    /// Overrules one setting. It must come before the subcommand.
    #[must_use]
    pub fn setting(mut self, key: &'static str, value: impl AsRef<OsStr>) -> Self {
        let mut setting = OsString::from(format!("{key}="));
        setting.push(value);
        self.command.arg("-c").arg(setting);
        self
    }

    /// For a call that reads the index or the worktree. Git stores tree objects when it unfolds a sparse index, and Git
    /// LFS stores each file that it is given. Both then go into `scratch`. It must come before the subcommand.
    #[must_use]
    pub fn storing_in(mut self, scratch: &Path, common_git_dir: &Path) -> Self {
        // In quotes, or a colon would end the path.
        let mut objects = vec![b'"'];
        for byte in common_git_dir.join("objects").as_os_str().as_encoded_bytes() {
            objects.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
            objects.push(*byte);
        }
        objects.push(b'"');
        self.command.env("GIT_OBJECT_DIRECTORY", scratch).env("GIT_ALTERNATE_OBJECT_DIRECTORIES", path_of(&objects));
        self.setting("lfs.storage", scratch)
    }

    /// Has Git use another index file than the worktree's own.
    #[must_use]
    pub fn index_file(mut self, path: &Path) -> Self {
        self.command.env("GIT_INDEX_FILE", path);
        self
    }

    /// The subcommand, and its options.
    #[must_use]
    pub fn args(mut self, args: &[&'static str]) -> Self {
        self.command.args(args);
        self
    }

    /// An option whose value is a number, such as `--max-count`.
    #[must_use]
    pub fn number(mut self, option: &'static str, value: usize) -> Self {
        self.command.arg(format!("{option}={}", value.min(i32::MAX as usize)));
        self
    }

    #[must_use]
    pub fn id(mut self, id: &ObjectId) -> Self {
        self.command.arg(id.as_str());
        self
    }

    /// Text from a user or a record. `None` if Git would take it for an option.
    pub fn operand(mut self, text: &str) -> Option<Self> {
        if text.starts_with('-') || text.contains('\0') {
            return None;
        }
        self.command.arg(text);
        Some(self)
    }

    #[must_use]
    pub fn input(self, input: Vec<u8>) -> Self {
        Self { input, ..self }
    }

    /// More output than this is the error `too-large`.
    #[must_use]
    pub fn output_limit(self, output_limit: u64) -> Self {
        Self { output_limit, ..self }
    }

    /// What Git prints. Any failure is an error.
    pub fn output(self) -> Result<Vec<u8>> {
        self.finish()?.into_output()
    }

    /// The same for a question that Git answers with status 1 when there is no such thing.
    pub fn answer(self) -> Result<Option<Vec<u8>>> {
        let finished = self.finish()?;
        if finished.status == Some(1) { Ok(None) } else { finished.into_output().map(Some) }
    }

    fn finish(mut self) -> Result<Finished> {
        let child = self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.map_err(|error| {
            Error::new(ErrorCode::Git, format!("`git` can't be started: {error}"))
                .with_hint("see whether `git status` works")
        })?;
        let printed = exchange(&mut child, &self.input, self.output_limit);
        let status = child.wait()?.code();
        let (stdout, stderr) = printed?;
        Ok(Finished { status, stdout, stderr })
    }
}

/// Git's hooks set variables such as `GIT_DIR`, which would lead a call to another repository. Those that say where the
/// user's settings and Git's own programs are stay.
fn redirects_git(variable: &OsStr) -> bool {
    let name = variable.to_string_lossy();
    name.starts_with("GIT_") && !["GIT_CONFIG_", "GIT_ATTR_", "GIT_EXEC_PATH"].iter().any(|kept| name.starts_with(kept))
}

/// Serves all three pipes at once, so that none fills up and stalls Git. Gives stdout and stderr.
fn exchange(child: &mut Child, input: &[u8], limit: u64) -> Result<(Vec<u8>, String)> {
    let mut stdin = child.stdin.take().expect("stdin is piped");
    let stdout = child.stdout.take().expect("stdout is piped");
    let mut stderr = child.stderr.take().expect("stderr is piped");
    std::thread::scope(|scope| {
        // If Git stops reading, its status says why.
        scope.spawn(move || _ = stdin.write_all(input));
        let messages = scope.spawn(move || {
            let mut start = Vec::new();
            stderr.by_ref().take(MESSAGE_LIMIT).read_to_end(&mut start)?;
            io::copy(&mut stderr, &mut io::sink()).map(|_| lossy(&start))
        });
        let output = read::stream(stdout, limit).inspect_err(|_| _ = child.kill())?;
        Ok((output, messages.join().expect("reading a pipe does not panic")?))
    })
}

impl Finished {
    /// When a filter fails, Git reports an error, goes on with the unfiltered text and exits 0. That text may be the
    /// plain text of an encrypted file, so a reported error counts whatever the status.
    fn into_output(self) -> Result<Vec<u8>> {
        let complaint =
            self.stderr.lines().find_map(|line| line.strip_prefix("fatal: ").or_else(|| line.strip_prefix("error: ")));
        let message = match (complaint, self.status) {
            (None, Some(0)) => return Ok(self.stdout),
            (Some(complaint), _) => complaint,
            (None, _) => self.stderr.lines().next().unwrap_or("`git` failed without a message"),
        };
        let hint = if self.stderr.contains("safe.directory") {
            "if you trust its owner, add it to Git's `safe.directory` setting"
        } else if ["promisor", "lazy fetch", "unable to read"].iter().any(|words| self.stderr.contains(words)) {
            "wb never fetches; in a partial clone, run the same `git diff` once to get what is missing"
        } else {
            "see whether `git status` works there"
        };
        Err(Error::new(ErrorCode::Git, message).with_hint(hint))
    }
}
