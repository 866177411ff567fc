//! What holds for every kind of output.

use std::path::{Component, Path};

use crate::diag::Diagnostic;

/// Which files a write may replace. It never replaces a file that the set was built from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overwrite {
    /// Those that this crate wrote, and that nobody has changed since.
    #[default]
    Own,
    /// Any that are in the way.
    Any,
}

/// The refusal to replace the input at `path`.
pub(super) fn is_an_input(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("{} is an input, and the output would replace it", path.display()))
        .hint("write the output to another place")
}

/// Checks that `path` stays inside a set's folder, on any system.
pub(super) fn check_inside(path: &str) -> Result<(), Diagnostic> {
    let is_plain = |part| matches!(part, Component::Normal(_));
    let is_odd = |c: char| c.is_control() || c == '\\';
    if !path.is_empty() && !path.contains(is_odd) && Path::new(path).components().all(is_plain) {
        return Ok(());
    }
    Err(Diagnostic::error(format!("{path:?} is not a path inside the set"))
        .hint("rename it, without `..`, `\\` or control characters"))
}
