//! The designer's own graphics, sounds and music, which go into the set as they are.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::BuiltLevel;
use crate::diag::Diagnostic;

/// The game looks for these in a set's folder.
pub(super) const FOLDERS: [&str; 3] = ["graphics", "sounds", "music"];

pub(super) fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
}

/// Gives `levels` the artwork in `project`. A file replaces the one that a layout has made, but a
/// `.conf` goes on after it, so that it need hold only the designer's own keys.
pub(crate) fn add_artwork(project: &Path, levels: &mut [BuiltLevel]) -> Result<(), Diagnostic> {
    for (path, own) in read_artwork(project)? {
        let mut is_new = true;
        for (_, made) in
            levels.iter_mut().flat_map(|level| &mut level.files).filter(|it| it.0 == path)
        {
            is_new = false;
            // A set that was built into the project's own folder has left the layout's keys there.
            let goes_on = path.ends_with(".conf") && !own.starts_with(made);
            *made = if goes_on { [made, &b"\n"[..], &own].concat() } else { own.clone() };
        }
        if let (true, Some(first)) = (is_new, levels.first_mut()) {
            first.files.push((path, own));
        }
    }
    Ok(())
}

fn read_artwork(project: &Path) -> Result<BTreeMap<String, Vec<u8>>, Diagnostic> {
    let mut files = BTreeMap::new();
    for folder in FOLDERS.iter().map(|name| project.join(name)).filter(|folder| folder.is_dir()) {
        for entry in WalkDir::new(&folder).follow_links(true).into_iter().filter_entry(is_visible) {
            let entry = entry.map_err(|error| Diagnostic::io("read", &folder, &error.into()))?;
            let parts = entry.path().strip_prefix(project).unwrap_or(entry.path()).iter();
            let path = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            if entry.file_type().is_file() {
                let bytes = std::fs::read(entry.path());
                files.insert(
                    path,
                    bytes.map_err(|error| Diagnostic::io("read", entry.path(), &error))?,
                );
            }
        }
    }
    Ok(files)
}
