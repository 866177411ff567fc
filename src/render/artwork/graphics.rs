//! A `graphics` folder: the keys of its `graphicsinfo.conf`, and its images.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::image::{Image, decode};
use crate::diag::{Diagnostic, Diagnostics, Inputs};
use crate::driver::LevelSet;
use crate::format::{LevelInfo, SetFolder};
use crate::model::element::Element;

const FOLDER: &str = "graphics";
const CONFIGURATION: &str = "graphicsinfo.conf";
/// The folder of the artwork that the game comes with.
pub(crate) const CLASSIC: &str = "gfx_classic";

enum Files {
    Built(BTreeMap<String, Vec<u8>>),
    Folder(PathBuf, Inputs),
}

impl Files {
    fn read(&self, name: &str) -> Option<Vec<u8>> {
        match self {
            Self::Built(files) => files.get(name).cloned(),
            Self::Folder(folder, inputs) => inputs.read_bytes(&inputs.resolve(folder, name)).ok(),
        }
    }
}

pub(in crate::render) struct Graphics {
    keys: FxHashMap<String, String>,
    files: Files,
    /// Each is decoded when it is first needed.
    images: Mutex<BTreeMap<String, Option<Arc<Image>>>>,
}

impl Default for Graphics {
    fn default() -> Self {
        Self::new(&[], Files::Built(BTreeMap::new()))
    }
}

impl std::fmt::Debug for Graphics {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Graphics").field("keys", &self.keys.len()).finish_non_exhaustive()
    }
}

impl Graphics {
    fn new(configurations: &[&LevelInfo], files: Files) -> Self {
        let entries = configurations.iter().flat_map(|it| it.entries());
        let entries = entries.filter(|(_, value)| !value.is_empty());
        let keys = entries.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Self { keys, files, images: Mutex::default() }
    }

    pub fn of_set(set: &LevelSet, diagnostics: &mut Diagnostics) -> Self {
        let own = |(path, bytes): (&str, &[u8])| {
            Some((path.strip_prefix(FOLDER)?.strip_prefix('/')?.to_owned(), bytes.to_vec()))
        };
        let files = Files::Built(set.files().into_iter().filter_map(own).collect());
        let configuration = LevelInfo::from_bytes(&files.read(CONFIGURATION).unwrap_or_default());
        Self::new(&[&configuration], files).checked(Path::new(FOLDER), diagnostics)
    }

    /// Those of the set in `folder`, or else of the set or group that it names as `graphics_set`.
    pub fn of_set_in(folder: &Path, diagnostics: &mut Diagnostics) -> Self {
        let info = SetFolder::at(folder, diagnostics.inputs()).info;
        let mut graphics = folder.join(FOLDER);
        let is_borrowed = |name: &&str| *name != CLASSIC && !graphics.join(CONFIGURATION).exists();
        if let Some(name) = info.get("graphics_set").filter(is_borrowed) {
            let full = Path::new(".").join(folder).canonicalize().unwrap_or_default();
            let places =
                |above: &Path| [above.join(name).join(FOLDER), above.join(FOLDER).join(name)];
            match full.ancestors().flat_map(places).find(|it| it.is_dir()) {
                Some(found) => graphics = found,
                None => diagnostics.push(
                    Diagnostic::warning(format!("the set's artwork `{name}` was not found"))
                        .note(format!("its {} names that as `graphics_set`", LevelInfo::FILE_NAME))
                        .hint("put the set that has that artwork beside this one"),
                ),
            }
        }
        Self::in_folder(&graphics, &LevelInfo::default(), diagnostics)
    }

    /// Those in `folder`, whose configuration goes on after `defaults`.
    pub fn in_folder(folder: &Path, defaults: &LevelInfo, diagnostics: &mut Diagnostics) -> Self {
        let inputs = diagnostics.inputs().clone();
        let own = LevelInfo::read(&folder.join(CONFIGURATION), &inputs).unwrap_or_default();
        Self::new(&[defaults, &own], Files::Folder(folder.to_owned(), inputs))
            .checked(folder, diagnostics)
    }

    /// Warns of the elements' images that cannot be read. One that is not there is another
    /// folder's.
    fn checked(self, folder: &Path, diagnostics: &mut Diagnostics) -> Self {
        for name in self.element_images() {
            if self.files.read(name).is_some_and(|bytes| decode(&bytes).is_none()) {
                let message = format!("{} is left out of the picture", folder.join(name).display());
                let note = "only PNG images of up to 16 million pixels are read";
                diagnostics.push(Diagnostic::warning(message).note(note));
            }
        }
        self
    }

    /// The names of the files that the configuration gives to elements.
    pub fn element_images(&self) -> BTreeSet<&str> {
        let of_elements = self.keys.iter().filter(|(key, _)| Element::from_token(key).is_some());
        of_elements.map(|(_, file)| file.as_str()).collect()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.keys.get(key).map(String::as_str)
    }

    pub fn image(&self, name: &str) -> Option<Arc<Image>> {
        let mut images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || decode(&self.files.read(name)?).map(Arc::new);
        images.entry(name.to_owned()).or_insert_with(read).clone()
    }
}
