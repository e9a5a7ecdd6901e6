/// How a tool call ended.
///
/// The variants are in order of how much they tell, so where a harness reports one call twice, the greater counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// No result says. The call may wait for approval or still run, or the harness keeps no results.
    #[default]
    Unknown,
    Succeeded,
    /// The tool reported an error, was stopped, or was not allowed to run.
    Failed,
    /// A command ran to its end, with this exit status.
    Exited(i32),
}

impl Outcome {
    /// It is known to have worked. An unknown outcome has neither succeeded nor failed.
    pub fn succeeded(self) -> bool {
        matches!(self, Self::Succeeded | Self::Exited(0))
    }

    pub fn failed(self) -> bool {
        self != Self::Unknown && !self.succeeded()
    }

    /// From an exit status in decimal digits.
    pub(crate) fn from_exit_status(digits: &str) -> Option<Self> {
        digits.trim().parse().ok().map(Self::Exited)
    }
}
