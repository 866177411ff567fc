//! Where `play` keeps what it has found out about a project.

use std::path::{Path, PathBuf};

use crate::model::fingerprint::fingerprint;

/// The file among the user's caches for the [drafts](crate::draft) of the manifest at `path`.
pub fn cache_file(path: &Path) -> Option<PathBuf> {
    let name = format!("{:016x}", fingerprint(path.canonicalize().ok()?));
    Some(dirs::cache_dir()?.join("rndtower").join(name))
}
