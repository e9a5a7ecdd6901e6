//! The flags that narrow what a command looks at.

use std::path::PathBuf;

use clap::ValueHint;
use wb_cli::{Context, one_of, when};
use wb_core::history::{Kind, Role};
use wb_core::{Harness, Result, Time};
use wb_harness::transcript::{format_of, formats};

use crate::{Filter, History};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct SessionFilters {
    /// Only this session, without its subagents; `last` is this project's latest
    #[arg(long, value_name = "ID")]
    session: Option<String>,

    /// Only these harnesses
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = harness_parser())]
    harness: Vec<Harness>,

    /// Only sessions that worked in this project, in any of its worktrees; a name as `list` shows it will do
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    project: Option<PathBuf>,

    /// The same for the project that you are in
    #[arg(long, conflicts_with = "project")]
    here: bool,

    /// Only sessions that were on this Git branch
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,

    #[command(flatten)]
    period: Period,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct Period {
    /// Only from then on: 3d, yesterday, monday, 'last week', 2026-03-10
    #[arg(long, value_name = "WHEN", value_parser = when::since)]
    since: Option<Time>,

    /// Only up to then; a day, week or month counts to its end
    #[arg(long, value_name = "WHEN", value_parser = when::until)]
    until: Option<Time>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct MessageFilters {
    /// Only messages of these roles
    #[arg(long, value_delimiter = ',', value_parser = one_of(Role::ALL))]
    role: Vec<Role>,

    /// Only messages of these kinds
    #[arg(long, value_delimiter = ',', value_parser = one_of(Kind::ALL))]
    kind: Vec<Kind>,

    /// Only calls and results of these tools, such as Bash
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    tool: Vec<String>,

    /// Only messages without this word or phrase
    #[arg(long, value_name = "WORD")]
    not: Vec<String>,
}

pub fn harness_parser() -> impl clap::builder::TypedValueParser<Value = Harness> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(formats().map(|format| format.harness().to_string()))
        .try_map(|name| format_of(&name.parse()?).map(|format| format.harness()))
}

impl SessionFilters {
    /// All but `--session`, which needs the history.
    pub fn read(&self, context: &Context) -> Filter {
        let project =
            self.project.as_ref().map(|dir| context.path(dir)).or_else(|| self.here.then(|| context.dir.clone()));
        self.period.narrow(Filter {
            harnesses: self.harness.clone(),
            branch: self.branch.clone(),
            ..project.map(|dir| Filter::of_project(&dir)).unwrap_or_default()
        })
    }

    pub fn complete(&self, mut filter: Filter, history: &mut History<'_>) -> Result<Filter> {
        if filter.since.zip(filter.until).is_some_and(|(since, until)| since >= until) {
            history.warnings.push("--since is not before --until, so nothing can match".to_owned());
        }
        if let Some(name) = self.project.as_deref().filter(|given| given.file_name() == Some(given.as_os_str()))
            && !history.dir.join(name).exists()
        {
            filter.folders.extend(history.projects_named(name)?.iter().flat_map(|root| Filter::project_folders(root)));
        }
        Ok(Filter { session: self.session.as_deref().map(|id| history.find_session(id)).transpose()?, ..filter })
    }
}

impl Period {
    pub fn narrow(&self, filter: Filter) -> Filter {
        Filter { since: self.since, until: self.until, ..filter }
    }
}

impl MessageFilters {
    pub fn narrow(&self, filter: Filter) -> Filter {
        Filter {
            roles: self.role.clone(),
            kinds: self.kind.clone(),
            tools: self.tool.clone(),
            without: self.not.clone(),
            ..filter
        }
    }
}
