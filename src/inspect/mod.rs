//! Descriptions of levels, tapes and level sets, as text and as JSON, and of the game's elements.

mod elements;
mod level;
mod set;
mod tape;
mod triggers;

use std::fmt;
use std::path::Path;

use serde::Serialize;

pub use elements::{ElementEntry, elements};
pub(crate) use triggers::dead_pages;

use crate::diag::{Diagnostics, Error, Inputs};
use crate::files::input;
use crate::format::{self, FileKind, LevelInfo};
use crate::model::level::Level;
use crate::source::text::Names;

/// What [`inspect`] found. `Display` gives it as lines of text, and `Serialize` as JSON.
#[derive(Debug, Serialize)]
pub struct Report {
    format: u32,
    #[serde(flatten)]
    subject: Subject,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Subject {
    Level(Box<level::LevelReport>),
    Tape(tape::TapeReport),
    Set(set::SetReport),
    Manifest { levels: Vec<level::LevelReport> },
}

/// Describes the level, tape or level set at `path`. A set is its folder or its `levelinfo.conf`.
///
/// Pages that can never fire are in the report, and among the warnings in `diagnostics`.
pub fn inspect(path: &Path, diagnostics: &mut Diagnostics) -> Result<Report, Error> {
    let subject = if path.is_dir() {
        Subject::Set(set::describe(path, diagnostics)?)
    } else if path.ends_with(LevelInfo::FILE_NAME) {
        Subject::Set(set::describe(path.parent().unwrap_or(path), diagnostics)?)
    } else if is_tape(path, diagnostics.inputs())? {
        Subject::Tape(tape::describe(&format::load_tape(path, diagnostics)?))
    } else {
        Subject::Level(Box::new(level::describe(path, diagnostics)?))
    };
    Ok(Report { format: 1, subject })
}

/// Describes the levels that a manifest builds, each with [its names](crate::BuiltLevel::names).
/// The custom elements that the compiler has added are left out, unless `with_machine`.
pub fn inspect_compiled(
    levels: Vec<(Level, Names)>,
    with_machine: bool,
    diagnostics: &mut Diagnostics,
) -> Report {
    let describe = |(level, names)| {
        let mut report = level::LevelReport::new(&level, names);
        if !with_machine {
            report.leave_out_machine();
        }
        diagnostics.extend(report.warnings());
        report
    };
    Report {
        format: 1,
        subject: Subject::Manifest { levels: levels.into_iter().map(describe).collect() },
    }
}

fn is_tape(path: &Path, inputs: &Inputs) -> Result<bool, Error> {
    Ok(match format::identify(&inputs.read_bytes(path)?) {
        Some(kind) => kind == FileKind::Tape,
        None => input::has_extension(path, &["tape"]),
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subject {
            Subject::Level(level) => level.fmt(f),
            Subject::Tape(tape) => tape.fmt(f),
            Subject::Set(set) => set.fmt(f),
            Subject::Manifest { levels } => {
                f.write_str(&Vec::from_iter(levels.iter().map(ToString::to_string)).join("\n"))
            }
        }
    }
}

/// One line of a report's head.
fn fact(f: &mut fmt::Formatter<'_>, label: &str, value: impl fmt::Display) -> fmt::Result {
    writeln!(f, "{}", format!("{label:15} {}", printable(&value.to_string())).trim_end())
}

/// A file's text without the control characters that a terminal would act on.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
