//! Snapshot tests for designers: a set's text form, kept in a folder.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::snapshot_diff::short_diff;
use crate::diag::{Diagnostic, Diagnostics, Error, Inputs};
use crate::driver::face::unpainted;
use crate::driver::set::SKIP_INTROS;
use crate::driver::sources::sources_in;
use crate::driver::{BuiltLevel, LevelSet};
use crate::files::output::{Overwrite, Protection, write_folder};
use crate::format::LevelInfo;
use crate::model::sorted::Order;
use crate::source::text;

/// A level set as text: a `.rnd` for each level, and its `levelinfo.conf`.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    files: BTreeMap<String, String>,
    /// The level of each file, if it was just built.
    levels: BTreeMap<String, BuiltLevel>,
    with_machine: bool,
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.files == other.files
    }
}

impl Eq for Snapshot {}

/// A file that differs between two snapshots.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Its name in the snapshot.
    pub file: String,
    /// The changed lines as a unified diff, each part headed by the block that it lies in.
    pub diff: String,
}

impl Snapshot {
    /// The text of `set`, from the bytes that it would write, but for the main menu's pictures.
    pub fn of(set: &LevelSet) -> Result<Self, Diagnostic> {
        let info = set.files()[LevelInfo::FILE_NAME].iter().copied().map(char::from).collect();
        let files = BTreeMap::from([(LevelInfo::FILE_NAME.to_owned(), info)]);
        let mut snapshot = Self { files, ..Self::default() };
        for built in &set.levels {
            let name = built.file.replace(".level", ".rnd");
            snapshot.files.insert(name.clone(), text::print(&unpainted(built.level()?)));
            snapshot.levels.insert(name, built.clone());
        }
        Ok(snapshot.without_usual_keys())
    }

    /// The same, but its changes also show the custom elements that the compiler has added.
    #[must_use]
    pub fn with_machine(self) -> Self {
        Self { with_machine: true, ..self }
    }

    /// Leaves out the key that every set has, and that the snapshots of release 0.1 lack.
    fn without_usual_keys(mut self) -> Self {
        let is_kept =
            |line: &&str| LevelInfo::from_bytes(line.as_bytes()).flag(SKIP_INTROS) != Some(true);
        if let Some(info) = self.files.get_mut(LevelInfo::FILE_NAME) {
            *info = info.split_inclusive('\n').filter(is_kept).collect();
        }
        self
    }

    /// Reads what [`Snapshot::write`] has stored.
    pub fn load(folder: &Path) -> Result<Self, Error> {
        if !folder.join(LevelInfo::FILE_NAME).exists() {
            let error = Diagnostic::error(format!("{} holds no snapshot", folder.display()));
            return Err(Error::check_failed(error.hint("store one with --update")));
        }
        let mut files = BTreeMap::new();
        let levels = (0..=999).map(|number| format!("{number:03}.rnd"));
        for name in levels
            .chain([LevelInfo::FILE_NAME.to_owned()])
            .filter(|name| folder.join(name).exists())
        {
            let source = Inputs::default().read_text(&folder.join(&name))?;
            files.insert(name, source.text().to_owned());
        }
        Ok(Self { files, ..Self::default() }.without_usual_keys())
    }

    /// Stores it in `folder`, in place of the snapshot there.
    ///
    /// # Errors
    /// If a file is in the way that `overwrite` protects.
    pub fn write(
        &self,
        folder: &Path,
        overwrite: Overwrite,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
        let files =
            self.files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
        let protection = Protection {
            inputs: &diagnostics.inputs().clone(),
            sources_in,
            overwrite,
            hint: "move it away, choose another folder, or pass --force to replace it",
        };
        write_folder(folder, &files, &protection, diagnostics)
    }

    /// What has changed from `stored` to this one.
    pub fn changes_from(&self, stored: &Self) -> Vec<Difference> {
        let mut names: Vec<&String> = self.files.keys().chain(stored.files.keys()).collect();
        names.order();
        names.dedup();
        let difference = |name: &String| {
            let diff = match (stored.files.get(name), self.files.get(name)) {
                (Some(old), Some(new)) => (old != new)
                    .then(|| short_diff(old, new, self.levels.get(name), self.with_machine))?,
                (None, _) => "this level is new\n".to_owned(),
                (_, None) => "this level is gone\n".to_owned(),
            };
            Some(Difference { file: name.clone(), diff })
        };
        names.into_iter().filter_map(difference).collect()
    }
}
