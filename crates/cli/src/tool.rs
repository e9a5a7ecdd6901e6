use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, Command, FromArgMatches, ValueHint};
use wb_core::{Error, ErrorCode, Exit, Result, Schema};
use wb_store::{Config, Places, hook_failures};

use crate::output::{self, Format, Output};
use crate::style::is_obeyed;

/// One of our programs, as both its own binary and `wb` see it.
#[derive(Clone, Copy, Debug)]
pub struct Tool {
    /// The word after `wb`, or `wb` itself.
    pub name: &'static str,
    /// Its subcommands and help, without the flags that all tools share.
    pub command: fn() -> Command,
    pub run: fn(&ArgMatches, &mut Context) -> Result<Exit>,
    /// The records that it defines and the files that it stores.
    pub schemas: fn() -> Vec<Schema>,
    /// Reads its table of the config file as its commands would, for the doctor.
    pub check_settings: fn(&wb_store::Config) -> Result<()>,
}

impl Tool {
    pub fn program(&self) -> String {
        if self.name == "wb" { self.name.to_owned() } else { format!("wb-{}", self.name) }
    }

    /// The whole command line of its binary.
    pub fn full_command(&self) -> Command {
        let format = Arg::new("format")
            .long("format")
            .value_name("FORMAT")
            .value_parser(PossibleValuesParser::new(["jsonl", "text"]))
            .help("Print records or readable text [default: text on a terminal, else jsonl]");
        let directory = Arg::new("directory")
            .short('C')
            .value_name("DIR")
            .value_parser(clap::value_parser!(PathBuf))
            .value_hint(ValueHint::DirPath)
            .help("Work in this tree, not the current one or the one that a record names");
        (self.command)()
            .name(self.program())
            .version(env!("CARGO_PKG_VERSION"))
            .max_term_width(110)
            .args([format, directory].map(|shared| shared.global(true).display_order(1000)))
    }
}

/// What a command needs from the world.
#[derive(Debug)]
pub struct Context {
    pub places: Places,
    pub config: Config,
    /// `-C`'s folder, or else the current one. Relative paths start here.
    pub dir: PathBuf,
    dir_was_chosen: bool,
    pub out: Output,
}

impl Context {
    pub fn new(places: Places, chosen_dir: Option<&Path>, out: Output) -> Result<Self> {
        wb_secrets::purged::watch(&places.state);
        let dir = match chosen_dir {
            Some(dir) => dir.canonicalize().ok().filter(|dir| dir.is_dir()).ok_or_else(|| {
                Error::new(ErrorCode::NotFound, format!("{} is not a folder", dir.display()))
                    .with_hint("check the path after -C")
            })?,
            // A folder that was deleted under us must not stop commands that don't need one.
            None => std::env::current_dir().unwrap_or_else(|_| places.home.clone()),
        };
        Ok(Self { config: Config::load(&places)?, places, dir, dir_was_chosen: chosen_dir.is_some(), out })
    }

    /// The tree given with `-C`, which overrides the root that a record or packet carries.
    pub fn chosen_dir(&self) -> Option<&Path> {
        self.dir_was_chosen.then_some(&self.dir)
    }

    /// A path from the command line, made absolute.
    pub fn path(&self, given: impl AsRef<Path>) -> PathBuf {
        self.dir.join(given)
    }
}

/// The typed arguments of a tool.
pub fn parse<T: FromArgMatches>(matches: &ArgMatches) -> Result<T> {
    T::from_arg_matches(matches).map_err(|error| usage_error(&error))
}

/// Parses a flag whose value is one of these words, which help and completions then list.
pub fn one_of<T>(words: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: std::fmt::Display + std::str::FromStr<Err = Error> + Clone + Send + Sync,
{
    PossibleValuesParser::new(words.iter().map(T::to_string)).try_map(|word| word.parse())
}

/// The whole of a binary's `main`.
pub fn main(tool: &Tool) -> ExitCode {
    run(tool, &tool.program(), std::env::args_os().skip(1).collect())
}

/// Runs a tool on these arguments. `called_as` is how help names it: `wb-history` or `wb history`.
pub fn run(tool: &Tool, called_as: &str, arguments: Vec<OsString>) -> ExitCode {
    let is_hook = subcommand_of(&arguments).is_some_and(|name| name == "hook");
    let is_safe_to_echo = !arguments.iter().any(|argument| argument.to_string_lossy().contains(is_obeyed));
    let line = std::iter::once(called_as.into()).chain(arguments);
    let parsed = tool.full_command().bin_name(called_as).try_get_matches_from(line);

    let mut format = if std::io::stdout().is_terminal() { Format::Text } else { Format::Jsonl };
    let outcome = match parsed {
        Ok(matches) => {
            let out = Output::stdout(forced_format(&matches));
            format = out.format();
            if is_hook { execute_hook(tool, &matches, out) } else { execute(tool, &matches, out) }
        }
        Err(error) if is_hook && error.use_stderr() => Err(usage_error(&error)),
        // clap repeats a bad argument as it is, control characters and all.
        Err(error) if (format == Format::Text && is_safe_to_echo) || shows_help(&error) => {
            // If even this can't be printed, the status is all that we can give.
            let _ = error.print();
            Ok(if error.use_stderr() { Exit::Error } else { Exit::Yes })
        }
        Err(error) => Err(usage_error(&error).with_hint(format!("see `{called_as} --help`"))),
    };

    match outcome {
        Ok(_) if is_hook => ExitCode::SUCCESS,
        Ok(exit) => exit.code().into(),
        Err(error) if is_hook => {
            log_hook_failure(tool, &error);
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::report(&error, format);
            error.exit.code().into()
        }
    }
}

/// Turns a panic into an error, because a harness would take its exit status for a verdict.
fn execute_hook(tool: &Tool, matches: &ArgMatches, out: Output) -> Result<Exit> {
    let attempt = std::panic::AssertUnwindSafe(|| execute(tool, matches, out));
    std::panic::catch_unwind(attempt).unwrap_or_else(|_| Err(Error::new(ErrorCode::Internal, "the hook crashed")))
}

/// Nobody reads a hook's stderr, so the error is kept for `wb doctor`, and printed only if that fails.
fn log_hook_failure(tool: &Tool, error: &Error) {
    if Places::from_env().and_then(|places| hook_failures::add(&places, tool.name, error)).is_err() {
        output::report(error, Format::Text);
    }
}

fn execute(tool: &Tool, matches: &ArgMatches, out: Output) -> Result<Exit> {
    let chosen_dir = matches.get_one::<PathBuf>("directory").map(PathBuf::as_path);
    let mut context = Context::new(Places::from_env()?, chosen_dir, out)?;
    let outcome = (tool.run)(matches, &mut context);
    let written = context.out.finish();
    outcome.and_then(|exit| written.map(|()| exit))
}

/// The first operand, found without parsing, because a hook must exit 0 even when its flags don't parse.
fn subcommand_of(arguments: &[OsString]) -> Option<&OsString> {
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        if argument == "-C" || argument == "--format" || argument == "--harness" {
            rest.next();
        } else if !argument.as_encoded_bytes().starts_with(b"-") {
            return Some(argument);
        }
    }
    None
}

/// A subcommand may define a `format` of its own with more values. All but `jsonl` are then kinds of text.
fn forced_format(matches: &ArgMatches) -> Option<Format> {
    if let Some(inner) = matches.subcommand().and_then(|(_, inner)| forced_format(inner)) {
        return Some(inner);
    }
    let value = matches.try_get_raw("format").ok()??.next()?;
    Some(if value == "jsonl" { Format::Jsonl } else { Format::Text })
}

fn shows_help(error: &clap::Error) -> bool {
    !error.use_stderr() || error.kind() == clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
}

fn usage_error(error: &clap::Error) -> Error {
    let text = error.render().to_string();
    let cause = text.split("\n\nUsage:").next().and_then(|text| text.split("\n\nFor more").next()).unwrap_or_default();
    Error::new(ErrorCode::Usage, wb_core::text::summary(cause.trim_start_matches("error: "), 500))
}
