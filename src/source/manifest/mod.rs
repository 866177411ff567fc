//! The manifest: a TOML file that describes a level set.

pub(crate) mod dungeon;
mod floor;
mod gems;
mod layout;
mod level_table;
pub(crate) mod stitch;
pub(crate) mod stitch_settings;
pub(crate) mod tower;
pub(crate) mod wall_sheet;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

pub(crate) use floor::{Content, Floor, Generated, Requirement};
pub(crate) use gems::Gems;
pub(crate) use layout::Layout;
pub(crate) use level_table::LevelTable;

use crate::diag::{Diagnostic, Diagnostics, Error, Inputs, Source, Span, Spanned};
use crate::format::{LevelInfo, check_set_key};
use crate::source::table::{Document, Table};
use crate::source::value;

/// The version of the manifest's format that this crate reads.
const FORMAT: u32 = 1;

/// The most levels that the game can number in one set.
pub(crate) const MOST_LEVELS: u32 = 999;

/// A level set's description. The files that it names have not been read yet.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub(crate) name: String,
    pub(crate) author: String,
    /// What its paths are relative to.
    pub(crate) folder: PathBuf,
    pub(crate) floors: Vec<Floor>,
    /// Where it says that all floors are one level.
    pub(crate) run: Option<Span>,
    /// Further keys for `levelinfo.conf`.
    pub(crate) set: Vec<(Spanned<String>, String)>,
    /// The files that have been read for it so far. Whatever reads more, records into this.
    pub(crate) inputs: Inputs,
}

impl Manifest {
    /// Reads the manifest at `path`.
    pub fn load(path: &Path, diagnostics: &mut Diagnostics) -> Result<Self, Error> {
        let inputs = diagnostics.inputs().or_recording();
        let (source, folder) = (inputs.read_text(path)?, path.parent().unwrap_or(Path::new("")));
        diagnostics.reading_into(&inputs, |diagnostics| Self::parse(&source, folder, diagnostics))
    }

    /// Reads a manifest whose paths are relative to `folder`.
    pub fn parse(
        source: &Source,
        folder: &Path,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let root = value::toml::parse(source, diagnostics)?;
        let inputs = diagnostics.inputs().or_recording();
        let document = Document { folder, inputs: &inputs, diagnostics: RefCell::new(diagnostics) };
        let root = Table::new(&document, &root);
        check_format(&root)?;
        let manifest = Self {
            name: set_text(&root, "name", "Random Tower"),
            author: set_text(&root, "author", "anonymous"),
            set: root.table("set").map_or(Vec::new(), |set| set_entries(&set)),
            folder: folder.to_owned(),
            floors: floor::read_all(&root),
            run: root.get::<bool>("run").filter(|it| it.value).map(|it| it.span),
            inputs: inputs.clone(),
        };
        root.finish();
        diagnostics.check().map(|()| manifest)
    }

    /// The set's name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Rejects a newer `format`. Its other keys may mean anything, so no other error is reported.
fn check_format(root: &Table<'_, '_>) -> Result<(), Diagnostic> {
    let Some(value) = root.value("format") else { return Ok(()) };
    match value.number(1..=u32::MAX) {
        Some(format) if format > FORMAT => Err(Diagnostic::error(format!(
            "this manifest has format {format}, and this rndtower reads format {FORMAT}"
        ))
        .at(&value.span())
        .hint("install a newer rndtower")),
        _ => Ok(()),
    }
}

/// A text that goes into the set's `levelinfo.conf`.
fn set_text(root: &Table<'_, '_>, key: &'static str, default: &str) -> String {
    let text: String = root.plain(key).unwrap_or_else(|| default.to_owned());
    if let (Err(error), Some(value)) = (LevelInfo::check_value(key, &text), root.value(key)) {
        root.report(error.at(&value.span()));
    }
    text
}

fn set_entries(set: &Table<'_, '_>) -> Vec<(Spanned<String>, String)> {
    let mut entries = Vec::new();
    for (mut key, value) in set.entries() {
        key.value.make_ascii_lowercase();
        let text = match value.try_get() {
            Some(toml::Value::String(text)) => text,
            Some(scalar @ (toml::Value::Integer(_) | toml::Value::Boolean(_))) => {
                scalar.to_string()
            }
            _ => {
                let error = Diagnostic::error("expected text, a whole number, `true` or `false`");
                set.report(error.at(&value.span()).hint("put text between double quotes"));
                continue;
            }
        };
        if let Err(error) = check_set_key(&key.value, &text) {
            set.report(error.at(&key.span));
        }
        entries.push((key, text));
    }
    entries
}
