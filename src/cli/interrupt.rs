//! Delays Ctrl-C and other signals while files are being written.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Signals {
    /// Whether a signal ends the program at once.
    act_now: Arc<AtomicBool>,
    /// The signal that came meanwhile, or 0.
    held: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { act_now: Arc::new(true.into()), held: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        // Where this fails, the signal keeps its usual effect.
        _ = flag::register_conditional_default(signal, Arc::clone(&signals.act_now))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&signals.held), signal as usize));
    }
    signals
});

/// Runs `write` to its end. Ctrl-C during it ends the program afterwards.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    SIGNALS.act_now.store(false, SeqCst);
    let result = write();
    SIGNALS.act_now.store(true, SeqCst);
    if let signal @ 1.. = SIGNALS.held.load(SeqCst) {
        _ = low_level::emulate_default_handler(signal as i32);
    }
    result
}
