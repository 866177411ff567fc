//! Writing results so that a failure leaves nothing half written.

use std::io::Write;
use std::path::Path;

use crate::diag::Diagnostic;

/// Replaces the file at `path` with `bytes` in one step, and makes its folder if need be.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        let folder = folder_of(path);
        std::fs::create_dir_all(folder)?;
        // `File::create_new` gives the usual permissions, where `tempfile` would give private ones.
        let mut staged =
            tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        staged.write_all(bytes)?;
        staged.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Diagnostic::io("write", path, &error))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
