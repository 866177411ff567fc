//! Writing one file.

use std::path::Path;

use super::batch::Batch;
use super::rules::is_an_input;
use crate::diag::Diagnostic;
use crate::files::recording::Inputs;

/// Replaces the file at `path` with `bytes` in one step, and makes its folder if need be.
///
/// # Errors
/// If it cannot be written, or is an input under [`protect_inputs`].
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    stage_file(path, bytes, &Inputs::current())?.commit()
}

/// Runs `work`, during which this crate refuses to replace a file that it has read for `work`.
pub fn protect_inputs<T>(work: impl FnOnce() -> T) -> T {
    let _recording = Inputs::current().record();
    work()
}

pub(super) fn stage_file(path: &Path, bytes: &[u8], inputs: &Inputs) -> Result<Batch, Diagnostic> {
    let mut batch = Batch::default();
    batch.add(path, bytes)?;
    // Where `new/../file` leads is known only now that its folders have been made.
    if inputs.files().contains(path) { Err(is_an_input(path)) } else { Ok(batch) }
}
