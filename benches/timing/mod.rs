//! Timing work that takes less than a second.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Calls `work` for three seconds and at least ten times, and prints how long one call takes.
pub fn report<T>(name: &str, mut work: impl FnMut() -> T) {
    let (begin, mut times) = (Instant::now(), Vec::new());
    while times.len() < 10 || begin.elapsed() < Duration::from_secs(3) {
        let start = Instant::now();
        black_box(work());
        times.push(start.elapsed());
    }
    times.sort();
    let [low, median, high] = [1, 2, 3].map(|quarter| times[times.len() * quarter / 4]);
    println!("{name}: {median:.2?}; half of {} calls took {low:.2?} to {high:.2?}", times.len());
}
