//! Finding the files that a project is built from, without building it.

use std::path::Path;

use crate::artwork::artwork_files;
use crate::diag::{Diagnostics, Inputs};
use crate::files::input::has_extension;
use crate::source::chunk::Library;
use crate::source::manifest::{Content, Manifest};
use crate::source::text;

/// Reads the manifest at `path` and all that it names, as far as their faults allow.
fn read_sources(path: &Path, run: &Diagnostics) {
    _ = artwork_files(path.parent().unwrap_or(Path::new("")), run.inputs());
    let Ok(manifest) = Manifest::load(path, &mut run.for_part()) else { return };
    let mut libraries = Vec::new();
    for floor in &manifest.floors {
        let ignored = &mut run.for_part();
        match &floor.content {
            Content::File(level) => _ = text::load(&level.value, ignored),
            Content::Generated(floor) => {
                if !libraries.contains(&&floor.chunks) {
                    libraries.push(&floor.chunks);
                    _ = Library::load(&floor.chunks, &[], ignored);
                }
                floor.layout.read_files(ignored);
            }
        }
    }
}

/// The sources of the manifests that lie in `folder` itself.
pub(crate) fn sources_in(folder: &Path) -> Inputs {
    let run = Diagnostics::recording();
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    paths
        .filter(|path| has_extension(path, &["toml"]) && path.is_file())
        .for_each(|path| read_sources(&path, &run));
    run.inputs().clone()
}
