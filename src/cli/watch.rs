//! `rndtower build --watch`.

use std::path::{Path, PathBuf};

use rndtower::diag::{Diagnostics, Error};
use rndtower::watch::Sources;

use super::print;

/// The preview of the set at `output`, unless the user names one.
pub fn preview(output: &Path) -> PathBuf {
    match output.file_name() {
        Some(_) => output.with_extension("png"),
        None => output.join("preview.png"),
    }
}

/// Runs `build` now and after each save, until the program is interrupted.
pub fn run(results: &[&Path], mut build: impl FnMut(&mut Diagnostics) -> Result<(), Error>) -> ! {
    loop {
        let mut warnings = Diagnostics::recording();
        let built = build(&mut warnings);
        let sources = Sources::of(&warnings, results);
        print::diagnostics(warnings.as_slice());
        print::diagnostics(built.as_ref().err().map_or(&[], Error::diagnostics));
        status("watching for changes; Ctrl-C stops");
        status(&format!("\n{} has changed", sources.changed().display()));
    }
}

fn status(line: &str) {
    use std::io::Write;
    // There is nowhere left to report a failure of stderr.
    let _ = writeln!(std::io::stderr(), "{line}");
}
