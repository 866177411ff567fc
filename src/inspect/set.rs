//! The description of a level set.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{fact, printable};
use crate::diag::{Diagnostic, Diagnostics, Severity};
use crate::files::input;
use crate::format::{self, LevelInfo, SetFolder};
use crate::model::level::Version;
use crate::model::sorted::Order;

#[derive(Debug, Serialize)]
pub(super) struct SetReport {
    /// The keys of `levelinfo.conf`, and those of its groups that it inherits.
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
    names.order();
    let mut files: Vec<(String, u32)> = names
        .iter()
        .filter_map(|name| Some((name.clone(), name.strip_suffix(".level")?.parse().ok()?)))
        .collect();
    let set = SetFolder::at(folder, diagnostics.inputs());
    let info = &set.info;
    for number in info.offered().take(1000).filter(|_| info.get("filename").is_some()) {
        let path = info.level_path(folder, number);
        let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
        // One file without a pattern holds all levels.
        if path.is_file() && !files.iter().any(|known| known.0 == name) {
            files.retain(|known| known.1 != number);
            files.push((name, number));
        }
    }
    files.order_by_key(|file| file.1);
    check(folder, &set, &files, diagnostics)?;
    let mut report = SetReport {
        info: info.entries().map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
        has_template: folder.join("template.level").is_file(),
        levels: Vec::new(),
        unreadable: Vec::new(),
        sets: names
            .iter()
            .filter(|name| folder.join(name).join(LevelInfo::FILE_NAME).is_file())
            .filter(|name| LevelInfo::check_folder_name(name.as_ref()).is_ok())
            .cloned()
            .collect(),
    };
    for (file, number) in files {
        match entry(folder, &file, set.solution(number), number, diagnostics) {
            Some(entry) => report.levels.push(entry),
            None => report.unreadable.push(file),
        }
    }
    Ok(report)
}

/// Warns of what keeps the game from offering the levels in `files`.
fn check(
    folder: &Path,
    set: &SetFolder,
    files: &[(String, u32)],
    diagnostics: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    let path = folder.join(LevelInfo::FILE_NAME);
    if !path.exists() {
        let message = format!("{} has no {}", folder.display(), LevelInfo::FILE_NAME);
        if files.is_empty() {
            return Err(Diagnostic::error(message + " and no levels")
                .hint("give the folder of a level set"));
        }
        diagnostics.push(Diagnostic::warning(message).note("the game does not list such a folder"));
        return Ok(());
    }
    let lost_key = LevelInfo::read(&path, diagnostics.inputs())?.lost_key(&path);
    diagnostics.extend(set.check_offers(files).err().or(lost_key).map(tolerated));
    Ok(())
}

fn tolerated(error: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..error }
}

fn entry(
    folder: &Path,
    file: &str,
    solution: Option<PathBuf>,
    number: u32,
    diagnostics: &mut Diagnostics,
) -> Option<LevelEntry> {
    // One damaged file should not hide the rest of the set.
    let level = format::load_level(&folder.join(file), diagnostics).map_err(tolerated);
    let level = diagnostics.keep(level)?;
    let beside = Some(folder.join(format!("{number:03}.tape"))).filter(|path| path.is_file());
    let tape = solution.or(beside).and_then(|path| {
        let tape = match input::has_extension(&path, &["sln"]) {
            true => format::load_solution(&path, &level, diagnostics),
            false => format::load_tape(&path, diagnostics),
        };
        diagnostics.keep(tape.map_err(tolerated))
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
