//! What holds for every kind of output.

use std::path::{Component, Path};

use crate::diag::Diagnostic;

/// How a comment in a file says where it comes from.
pub(super) const SIGNATURE: &str = "written by rndtower";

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

impl Overwrite {
    /// Checks that the file at `path` may go, if there is one. `owner_of` judges by its contents.
    pub(super) fn check(
        self,
        path: &Path,
        owner_of: impl FnOnce(&[u8]) -> Owner,
    ) -> Result<(), Diagnostic> {
        if self == Self::Any || path.symlink_metadata().is_err() {
            return Ok(());
        }
        let present = (!path.is_symlink()).then(|| std::fs::read(path)).and_then(Result::ok);
        let hint = "move it away, choose another name, or pass --force to replace it";
        present.map_or(Owner::Stranger, |it| owner_of(&it)).check(path, hint)
    }
}

/// Whose work a file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    /// It is as this crate wrote it.
    Us,
    /// This crate wrote it, and somebody has changed it.
    Editor,
    Stranger,
}

impl Owner {
    /// Refuses to replace the file at `path`, unless it is ours.
    pub fn check(self, path: &Path, hint: &str) -> Result<(), Diagnostic> {
        let why = match self {
            Self::Us => return Ok(()),
            Self::Editor => "has been changed since rndtower wrote it",
            Self::Stranger => "was not written by rndtower",
        };
        Err(Diagnostic::error(format!("{} {why}", path.display())).hint(hint))
    }
}

/// `bytes` without the line ends that git may give a text on Windows, which are nobody's work.
pub(super) fn with_unix_lines(bytes: &[u8]) -> Vec<u8> {
    let is_kept = |at: &usize| !bytes[*at..].starts_with(b"\r\n");
    (0..bytes.len()).filter(is_kept).map(|at| bytes[at]).collect()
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
