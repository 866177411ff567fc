//! A spinner for work whose length is not known.

use std::time::Duration;

use indicatif::ProgressBar;

/// Runs `work` beside a spinner, which only a terminal shows.
pub fn while_busy<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(doing);
    spinner.enable_steady_tick(Duration::from_millis(120));
    let result = work();
    spinner.finish_and_clear();
    result
}
