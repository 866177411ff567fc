//! The description of a level set.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::{fact, printable};
use crate::diag::{Diagnostic, Diagnostics, Severity};
use crate::format::{self, LevelInfo};
use crate::model::level::Version;

#[derive(Debug, Serialize)]
pub(super) struct SetReport {
    /// The keys of `levelinfo.conf`.
    info: BTreeMap<String, String>,
    has_template: bool,
    levels: Vec<LevelEntry>,
    /// The level files that cannot be read.
    unreadable: Vec<String>,
    /// The folders in it that are level sets too.
    sets: Vec<String>,
}

#[derive(Debug, Serialize)]
struct LevelEntry {
    file: String,
    name: String,
    author: String,
    game_version: Version,
    width: i32,
    height: i32,
    custom_elements: usize,
    /// The length of its solution tape.
    tape_frames: Option<u64>,
}

pub(super) fn describe(
    folder: &Path,
    diagnostics: &mut Diagnostics,
) -> Result<SetReport, Diagnostic> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let entries = folder.read_dir().map_err(|error| Diagnostic::io("read", folder, &error))?;
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort();
    let mut files: Vec<(String, u32)> = names
        .iter()
        .filter_map(|name| Some((name.clone(), name.strip_suffix(".level")?.parse().ok()?)))
        .collect();
    let info = info(folder, &files, diagnostics)?;
    for number in offered(&info).take(1000).filter(|_| info.get("filename").is_some()) {
        let path = info.level_path(folder, number);
        let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
        // One file without a pattern holds all levels.
        if path.is_file() && !files.iter().any(|known| known.0 == name) {
            files.retain(|known| known.1 != number);
            files.push((name, number));
        }
    }
    files.sort_by_key(|file| file.1);
    let mut report = SetReport {
        info: info.entries().map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
        has_template: folder.join("template.level").is_file(),
        levels: Vec::new(),
        unreadable: Vec::new(),
        sets: names
            .iter()
            .filter(|name| folder.join(name).join(LevelInfo::FILE_NAME).is_file())
            .cloned()
            .collect(),
    };
    for (file, number) in files {
        match entry(folder, &file, number, diagnostics) {
            Some(entry) => report.levels.push(entry),
            None => report.unreadable.push(file),
        }
    }
    Ok(report)
}

/// The set's `levelinfo.conf`, with a warning for levels that the game will not offer.
fn info(
    folder: &Path,
    files: &[(String, u32)],
    diagnostics: &mut Diagnostics,
) -> Result<LevelInfo, Diagnostic> {
    let path = folder.join(LevelInfo::FILE_NAME);
    if !path.exists() {
        let message = format!("{} has no {}", folder.display(), LevelInfo::FILE_NAME);
        if files.is_empty() {
            return Err(Diagnostic::error(message + " and no levels")
                .hint("give the folder of a level set"));
        }
        diagnostics.push(Diagnostic::warning(message).note("the game does not list such a folder"));
        return Ok(LevelInfo::default());
    }
    let info = LevelInfo::load(&path)?;
    let hidden = files.iter().filter(|(_, number)| !offered(&info).contains(number));
    let hidden: Vec<_> = hidden.map(|(file, _)| file.as_str()).collect();
    if !hidden.is_empty() {
        diagnostics.push(
            Diagnostic::warning(format!("the game does not offer {}", hidden.join(", ")))
                .hint(format!("correct `levels` and `first_level` in {}", path.display())),
        );
    }
    Ok(info)
}

/// The numbers of the levels that the game offers.
fn offered(info: &LevelInfo) -> std::ops::Range<u32> {
    let number = |key| info.get(key).and_then(|value| value.parse::<u32>().ok()).unwrap_or(0);
    number("first_level")..number("first_level").saturating_add(number("levels"))
}

fn entry(
    folder: &Path,
    file: &str,
    number: u32,
    diagnostics: &mut Diagnostics,
) -> Option<LevelEntry> {
    // One damaged file should not hide the rest of the set.
    let tolerated = |error| Diagnostic { severity: Severity::Warning, ..error };
    let level = format::load_level(&folder.join(file), diagnostics).map_err(tolerated);
    let level = diagnostics.keep(level)?;
    let tapes = [folder.join("tapes"), folder.to_owned()]
        .map(|place| place.join(format!("{number:03}.tape")));
    let tape = tapes.iter().find(|path| path.is_file()).and_then(|path| {
        let tape = format::load_tape(path, diagnostics).map_err(tolerated);
        diagnostics.keep(tape)
    });
    Some(LevelEntry {
        file: file.to_owned(),
        game_version: level.game_version,
        width: level.map.size().width,
        height: level.map.size().height,
        custom_elements: level.defined_customs().count(),
        tape_frames: tape.map(|tape| tape.frames()),
        name: level.name,
        author: level.author,
    })
}

impl fmt::Display for SetReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fact(f, "level set", self.info.get("name").map_or("(unnamed)", String::as_str))?;
        for (key, value) in self.info.iter().filter(|(key, _)| *key != "name") {
            fact(f, &printable(key), value)?;
        }
        if self.has_template {
            fact(f, "template", "template.level")?;
        }
        self.sets.iter().try_for_each(|set| fact(f, "inner set", set))?;
        self.unreadable.iter().try_for_each(|file| fact(f, "unreadable", file))?;
        if !self.levels.is_empty() {
            writeln!(
                f,
                "\n{:10} {:8} {:>9} {:>4} {:>7}  name",
                "file", "version", "size", "CEs", "tape"
            )?;
        }
        for level in &self.levels {
            let LevelEntry { file, custom_elements, .. } = level;
            let (version, size) =
                (level.game_version.to_string(), format!("{} × {}", level.width, level.height));
            let tape = level.tape_frames.map_or("-".to_owned(), |frames| frames.to_string());
            let name = printable(level.name.trim());
            writeln!(f, "{file:10} {version:8} {size:>9} {custom_elements:4} {tape:>7}  {name}")?;
        }
        Ok(())
    }
}
