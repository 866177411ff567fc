//! Chunks from a painted file.

use super::{Chunk, Definitions, LibraryPath};
use crate::diag::{Diagnostic, Diagnostics};

pub(super) fn chunks(
    listed: &LibraryPath,
    _: &mut Definitions,
    diagnostics: &mut Diagnostics,
) -> Vec<Chunk> {
    diagnostics
        .push(Diagnostic::error("this kind of file cannot be read yet").at(&listed.path.span));
    Vec::new()
}
