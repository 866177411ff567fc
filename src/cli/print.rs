//! The two output streams. Unlike `println!`, nothing here panics when a pipe is closed.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use rndtower::diag::{Diagnostic, Error};

/// Lets `write` print to stdout. A reader that stops early, as `head` does, is no fault.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot print the result: {error}")).into())
        }
        _ => Ok(()),
    }
}

/// Prints `result` and a line end to stdout.
pub fn line(result: impl Display) -> Result<(), Error> {
    stream(|out| writeln!(out, "{result}"))
}

/// Prints `report` to stdout as one line of JSON.
pub fn json(report: &impl serde::Serialize) -> Result<(), Error> {
    stream(|out| {
        serde_json::to_writer(&mut *out, report)?;
        writeln!(out)
    })
}

/// Prints to stderr, in colour if that is a terminal.
pub fn diagnostics(diagnostics: &[Diagnostic]) {
    let mut err = anstream::stderr().lock();
    for diagnostic in diagnostics {
        // There is nowhere left to report a failure of stderr.
        let _ = writeln!(err, "{}\n", diagnostic.coloured());
    }
}
