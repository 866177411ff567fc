//! Writing results so that a failure leaves nothing half written.

mod archive;
mod batch;
mod folder;

use std::path::{Component, Path};

pub(crate) use archive::write_zip;
pub(crate) use batch::Batch;
pub(crate) use folder::{in_the_way, is_own_folder, write_folder};

use crate::diag::Diagnostic;

/// Which files a write may replace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overwrite {
    /// Those that this crate wrote, and that nobody has changed since.
    #[default]
    Own,
    /// Any that are in the way.
    Any,
}

/// Replaces the file at `path` with `bytes` in one step, and makes its folder if need be.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut batch = Batch::default();
    batch.add(path, bytes)?;
    batch.commit()
}

/// Checks that `path` stays inside a set's folder, on any system.
fn check_inside(path: &str) -> Result<(), Diagnostic> {
    let is_plain = |part| matches!(part, Component::Normal(_));
    let is_odd = |c: char| c.is_control() || c == '\\';
    if !path.is_empty() && !path.contains(is_odd) && Path::new(path).components().all(is_plain) {
        return Ok(());
    }
    Err(Diagnostic::error(format!("{path:?} is not a path inside the set"))
        .hint("rename it, without `..`, `\\` or control characters"))
}
