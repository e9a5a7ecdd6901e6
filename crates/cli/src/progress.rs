use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner than this shows no bar at all.
const SHOW_AFTER: Duration = Duration::from_millis(400);

/// A bar on stderr for work measured in bytes. It shows only on a terminal, and only once the work has taken a while.
#[derive(Debug)]
pub struct Progress {
    bar: ProgressBar,
    start: Instant,
}

impl Progress {
    pub fn new(label: &'static str) -> Self {
        Self { bar: ProgressBar::hidden().with_message(label), start: Instant::now() }
    }

    pub fn set(&self, done: u64, total: u64) {
        if self.start.elapsed() < SHOW_AFTER {
            return;
        }
        if self.bar.length().is_none() {
            let style = ProgressStyle::with_template("{msg} {bar:30} {decimal_bytes} of {decimal_total_bytes}");
            self.bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("━╸ "));
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_length(total);
        self.bar.set_position(done);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
