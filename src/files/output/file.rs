//! Writing one file.

use std::path::Path;

use super::batch::Batch;
use super::rules::{Overwrite, Owner, is_an_input};
use super::seal::Seal;
use crate::diag::{Diagnostic, Diagnostics, Inputs};
use crate::files::input::has_extension;

/// Replaces the file at `path` with `bytes` in one step, and makes its folder if need be.
///
/// # Errors
/// If it cannot be written.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    stage_file(path, bytes, &Inputs::default())?.commit()
}

/// As [`write_file`], for the result of a command. A picture or a `.rnd` file gets a checksum in a
/// comment, by which a later write knows that it may replace it.
///
/// # Errors
/// Also as for [`check_result`], unless the file holds `bytes` already.
pub fn write_result(
    path: &Path,
    bytes: &[u8],
    overwrite: Overwrite,
    run: &Diagnostics,
) -> Result<(), Diagnostic> {
    let sealed = Seal::of(path).map(|seal| seal.apply(bytes));
    let batch = stage_file(path, sealed.as_deref().unwrap_or(bytes), run.inputs())?;
    check_owner(path, overwrite, Some(bytes))?;
    batch.commit()
}

/// Checks that [`write_result`] may write to `path`.
///
/// # Errors
/// If the file there is one that `run` has [recorded](Diagnostics::recording), or that `overwrite`
/// protects. That never protects a `.level` or a `.tape`, since those are made from sources.
pub fn check_result(
    path: &Path,
    overwrite: Overwrite,
    run: &Diagnostics,
) -> Result<(), Diagnostic> {
    let _folders = stage_file(path, &[], run.inputs())?;
    check_owner(path, overwrite, None)
}

/// A level's `text` as [`write_result`] puts it into a `.rnd` file.
pub fn sealed_text(text: &str) -> Vec<u8> {
    Seal::Rnd.apply(text.as_bytes())
}

fn check_owner(path: &Path, overwrite: Overwrite, new: Option<&[u8]>) -> Result<(), Diagnostic> {
    if has_extension(path, &["level", "tape"]) {
        return Ok(());
    }
    overwrite.check(path, |present| match Seal::of(path) {
        _ if Some(present) == new => Owner::Us,
        Some(seal) => seal.owner_of(present),
        None => Owner::Stranger,
    })
}

pub(super) fn stage_file(path: &Path, bytes: &[u8], inputs: &Inputs) -> Result<Batch, Diagnostic> {
    let mut batch = Batch::default();
    batch.add(path, bytes)?;
    // Where `new/../file` leads is known only now that its folders have been made.
    if inputs.files().contains(path) { Err(is_an_input(path)) } else { Ok(batch) }
}
