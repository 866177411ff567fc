//! Writing results so that a failure leaves nothing half written.

mod archive;
mod artwork;
mod folder;
mod watch;

use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

pub use archive::write_zip;
pub(crate) use artwork::add_artwork;
pub(crate) use folder::is_own_folder;
pub use folder::{Overwrite, write_folder};
pub use watch::Sources;

use crate::diag::Diagnostic;

/// Replaces the file at `path` with `bytes` in one step, and makes its folder if need be.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    stage(path, bytes)
        .and_then(|staged| staged.persist(path).map(drop).map_err(|failure| failure.error))
        .map_err(|error| Diagnostic::io("write", path, &error))
}

/// Writes `bytes` beside `path`, under a name that goes away unless it is persisted.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<tempfile::TempPath> {
    let folder =
        path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where `tempfile` would give private ones.
    let mut staged: NamedTempFile =
        tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    staged.write_all(bytes)?;
    Ok(staged.into_temp_path())
}
