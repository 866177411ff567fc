//! Noticing that the files of a project have changed.
//!
//! It looks at the files again and again. That works on every file system, and with editors that
//! save by renaming.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use crate::build::ARTWORK_FOLDERS;
use crate::diag::Diagnostics;
use crate::files::input::{has_extension, is_visible};
use crate::source::manifest::{Content, Manifest};

const INTERVAL: Duration = Duration::from_millis(150);
/// A stitched map names pictures of its own, which are sought this deep in the project's folder.
const MAP_DEPTH: usize = 3;

/// The files that a manifest is built from, as they were at one moment.
#[derive(Clone, Debug)]
pub struct Sources {
    /// Each with the depth to which it is searched and the extensions that count; none for all.
    roots: Vec<(PathBuf, usize, &'static [&'static str])>,
    results: Vec<PathBuf>,
    stamps: Stamps,
}

type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

impl Sources {
    /// Looks at the sources of `manifest`, which may be faulty or missing. What is in or under
    /// `results` does not count, so that a build does not set off the next.
    pub fn now(manifest: &Path, results: &[&Path]) -> Self {
        let folder = Path::new(".").join(manifest.parent().unwrap_or(Path::new("")));
        let mut roots = vec![(manifest.to_owned(), 0, &[][..])];
        roots.push((folder.clone(), MAP_DEPTH, &["json", "jsonc", "png"]));
        roots.extend(ARTWORK_FOLDERS.map(|name| (folder.join(name), usize::MAX, &[][..])));
        for floor in
            Manifest::load(manifest, &mut Diagnostics::new()).iter().flat_map(|it| &it.floors)
        {
            let paths = match &floor.content {
                Content::File(path) => vec![path],
                Content::Generated(floor) => floor.chunks.iter().map(|it| &it.path).collect(),
            };
            roots.extend(paths.iter().map(|path| (path.value.clone(), usize::MAX, &["chunk"][..])));
        }
        roots.sort();
        roots.dedup();
        let results = results.iter().map(|&path| path.to_owned()).collect();
        let mut sources = Self { roots, results, stamps: Stamps::new() };
        sources.stamps = sources.look();
        sources
    }

    /// Waits until a source differs from that moment and is no longer being written. Returns one
    /// that differs.
    pub fn changed(&self) -> PathBuf {
        let mut before = self.look();
        loop {
            std::thread::sleep(INTERVAL);
            let now = self.look();
            let differs = |path: &&PathBuf| now.get(*path) != self.stamps.get(*path);
            match now.keys().chain(self.stamps.keys()).find(differs) {
                Some(path) if now == before => {
                    return path.components().skip_while(is_dot).collect();
                }
                _ => before = now,
            }
        }
    }

    fn look(&self) -> Stamps {
        let results: Vec<_> = self.results.iter().filter_map(|it| it.canonicalize().ok()).collect();
        let counts = |entry: &walkdir::DirEntry| {
            let is_result = || entry.path().canonicalize().is_ok_and(|it| results.contains(&it));
            is_visible(entry) && (entry.depth() == 0 || !is_result())
        };
        let mut stamps = Stamps::new();
        for (root, depth, extensions) in &self.roots {
            let walk = WalkDir::new(root).max_depth(*depth).follow_links(true);
            for entry in walk.into_iter().filter_entry(counts).flatten() {
                let is_source = entry.depth() == 0
                    || extensions.is_empty()
                    || has_extension(entry.path(), extensions);
                if let Some(file) = entry.metadata().ok().filter(|it| is_source && it.is_file()) {
                    stamps.insert(entry.into_path(), (file.modified().ok(), file.len()));
                }
            }
        }
        stamps
    }
}

fn is_dot(part: &std::path::Component<'_>) -> bool {
    *part == std::path::Component::CurDir
}
