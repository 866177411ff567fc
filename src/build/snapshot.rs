//! Snapshot tests for designers: a set's text form, kept in a folder.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use serde::Serialize;
use similar::TextDiff;

use super::LevelSet;
use super::sources::sources_in;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::files::input;
use crate::files::output::{Protection, Replace, write_folder};
use crate::files::recording::Inputs;
use crate::format::LevelInfo;
use crate::source::text;

/// The lines of one file's diff that are shown.
const MOST_LINES: usize = 60;

/// A level set as text: a `.rnd` for each level, and its `levelinfo.conf`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot(BTreeMap<String, String>);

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
    /// The text of `set`, from the bytes that it would write.
    pub fn of(set: &LevelSet) -> Result<Self, Diagnostic> {
        let info = set.files()[LevelInfo::FILE_NAME].iter().copied().map(char::from).collect();
        let mut files = BTreeMap::from([(LevelInfo::FILE_NAME.to_owned(), info)]);
        for built in &set.levels {
            files.insert(built.file.replace(".level", ".rnd"), text::print(&built.level()?));
        }
        Ok(Self(files))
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
            files.insert(name.clone(), input::read_text(&folder.join(name))?.text().to_owned());
        }
        Ok(Self(files))
    }

    /// Stores it in `folder`, in place of the snapshot there.
    ///
    /// # Errors
    /// If a file is in the way that this crate did not write.
    pub fn write(&self, folder: &Path, diagnostics: &mut Diagnostics) -> Result<(), Error> {
        let files = self.0.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
        let protection = Protection {
            inputs: &Inputs::current(),
            sources_in,
            replace: Replace::Written,
            hint: "move it away, or keep the snapshot in a folder of its own",
        };
        write_folder(folder, &files, &protection, diagnostics)
    }

    /// What has changed from `stored` to this one.
    pub fn changes_from(&self, stored: &Self) -> Vec<Difference> {
        let mut names: Vec<&String> = self.0.keys().chain(stored.0.keys()).collect();
        names.sort();
        names.dedup();
        let difference = |name: &String| {
            let diff = match (stored.0.get(name), self.0.get(name)) {
                (Some(old), Some(new)) => (old != new).then(|| short_diff(old, new))?,
                (None, _) => "this level is new\n".to_owned(),
                (_, None) => "this level is gone\n".to_owned(),
            };
            Some(Difference { file: name.clone(), diff })
        };
        names.into_iter().filter_map(difference).collect()
    }
}

fn short_diff(old: &str, new: &str) -> String {
    let new_lines: Vec<&str> = new.lines().collect();
    let diff = TextDiff::from_lines(old, new);
    let mut text = String::new();
    for hunk in diff.grouped_ops(1) {
        let start = hunk[0].new_range().start;
        let mut earlier = new_lines.iter().take(start + 1).rev();
        let block =
            earlier.find(|line| !line.starts_with(' ')).and_then(|line| line.strip_suffix(" {"));
        let _ = writeln!(
            text,
            "@@ line {}{}",
            start + 1,
            block.map_or(String::new(), |block| format!(", in {block}"))
        );
        for change in hunk.iter().flat_map(|op| diff.iter_changes(op)) {
            let _ = writeln!(text, "{}{}", change.tag(), change.value().trim_end_matches('\n'));
        }
    }
    let lines: Vec<&str> = text.lines().collect();
    match lines.len().checked_sub(MOST_LINES) {
        Some(more @ 1..) => {
            format!("{}\n… and {more} more lines\n", lines[..MOST_LINES].join("\n"))
        }
        _ => text,
    }
}
