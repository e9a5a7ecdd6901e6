/// What could be read, with a warning for each file or line that was passed over. Damage never hides its neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partial<T, Warning = String> {
    pub value: T,
    pub warnings: Vec<Warning>,
}

impl<T, Warning> Partial<T, Warning> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Partial<U, Warning> {
        Partial { value: convert(self.value), warnings: self.warnings }
    }

    /// Hands each warning to `warn`, and gives the value.
    pub fn report(self, warn: impl FnMut(Warning)) -> T {
        self.warnings.into_iter().for_each(warn);
        self.value
    }
}

impl<T: Default, Warning> Default for Partial<T, Warning> {
    fn default() -> Self {
        Self { value: T::default(), warnings: Vec::new() }
    }
}

/// Keeps the successes as the value, and the failures as warnings.
impl<T, Warning> FromIterator<Result<T, Warning>> for Partial<Vec<T>, Warning> {
    fn from_iter<I: IntoIterator<Item = Result<T, Warning>>>(outcomes: I) -> Self {
        let mut partial = Self::default();
        for outcome in outcomes {
            match outcome {
                Ok(item) => partial.value.push(item),
                Err(warning) => partial.warnings.push(warning),
            }
        }
        partial
    }
}
