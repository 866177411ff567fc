//! Showing that long work goes on: a spinner or a bar in a terminal, and plain lines in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// The time between two lines of a log. Shorter work leaves none.
const LOG_EVERY: Duration = Duration::from_secs(15);

/// Runs `work`, whose length is not known, beside a spinner.
pub fn while_busy<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(doing);
    spinner.enable_steady_tick(Duration::from_millis(120));
    show(&spinner, work)
}

/// Runs `work` beside a bar. After each of its steps it calls its argument with their number.
pub fn in_steps<T>(doing: &'static str, work: impl FnOnce(&(dyn Fn(u64) + Sync)) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style).with_message(doing);
    let advance = |steps| {
        bar.set_length(steps);
        bar.inc(1);
    };
    show(&bar, || work(&advance))
}

fn show<T>(bar: &ProgressBar, work: impl FnOnce() -> T) -> T {
    let result = match io::stderr().is_terminal() {
        true => work(),
        // There is nowhere to report a failure of stderr.
        false => logged(bar, LOG_EVERY, |line| _ = writeln!(io::stderr(), "{line}"), work),
    };
    bar.finish_and_clear();
    result
}

/// Runs `work`, and passes the state of `bar` to `log` whenever `interval` has passed.
fn logged<T>(
    bar: &ProgressBar,
    interval: Duration,
    log: impl Fn(String) + Send,
    work: impl FnOnce() -> T,
) -> T {
    thread::scope(|scope| {
        let (_running, has_ended) = channel::<()>();
        scope.spawn(move || {
            while has_ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                let done =
                    bar.length().map(|steps| format!(" {} of {steps} after", bar.position()));
                let done = done.unwrap_or_else(|| " for".to_owned());
                log(format!("{}{done} {} s", bar.message(), bar.elapsed().as_secs()));
            }
        });
        work()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_work_leaves_lines_and_short_work_none() {
        let bar = ProgressBar::hidden().with_message("verifying").with_position(3);
        bar.set_length(20);
        let (lines, log) = channel();
        let write = |line| _ = lines.send(line);
        logged(&bar, Duration::from_secs(3600), write, || {});
        assert!(log.try_recv().is_err());
        let line: String = logged(&bar, Duration::from_millis(1), write, || log.recv().unwrap());
        assert!(line.starts_with("verifying 3 of 20 after ") && line.ends_with(" s"), "{line}");
    }
}
