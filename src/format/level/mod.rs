//! Level files.

mod check;
mod compat;
mod envelope;
mod obsolete;
mod read;
mod tables;
mod unknown;
mod write;

use std::path::Path;

pub(crate) use check::{Section, is_known_chunk, is_known_field};
pub(crate) use unknown::{add_general_field, unread_field};
pub use write::write_level;

use super::set::SetFolder;
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::element::Element;
use crate::model::level::{Level, Version};

/// A level, with the facts about its file that are not part of a [`Level`].
pub(crate) struct LevelFile {
    pub level: Level,
    pub file_version: Version,
    has_author: bool,
    /// The game repairs old CEs, even the unused ones, only in a file that defines something.
    defines_elements: bool,
}

/// Reads a level of any native file version. Messages call it `name`.
///
/// The result is what the game holds after loading: obsolete elements are replaced, and the
/// quirks of the level's game version have become settings. Its stamp is unchanged; see
/// [`Level::upgrade`]. A level that uses a template needs [`load_level`].
pub fn read_level(
    bytes: &[u8],
    name: &str,
    diagnostics: &mut Diagnostics,
) -> Result<Level, Diagnostic> {
    let mut file = read::parse(bytes, name, diagnostics)?;
    compat::apply(&mut file, false);
    Ok(file.level)
}

/// Reads the level at `path` as [`read_level`] does, with what its level set adds: the
/// `template.level`, the author of a level that names none, `latest_engine` and `time_limit`.
pub fn load_level(path: &Path, diagnostics: &mut Diagnostics) -> Result<Level, Diagnostic> {
    load_level_file(path, diagnostics).map(|file| file.level)
}

pub(crate) fn load_level_file(
    path: &Path,
    diagnostics: &mut Diagnostics,
) -> Result<LevelFile, Diagnostic> {
    let mut file = parse_file(path, diagnostics)?;
    let set = SetFolder::at(path.parent().unwrap_or(Path::new("")), diagnostics.inputs());
    let latest_engine =
        file.level.game_version < Version::COMPILED && set.info.flag("latest_engine") == Some(true);
    file.level.outlives_time = set.info.flag("time_limit") == Some(false);
    if !file.has_author
        && let Some(author) = set.info.get("author")
    {
        file.level.author = super::fit_name(author);
    }
    if file.level.settings.use_template {
        match set.template(diagnostics.inputs()) {
            Some(template) => {
                let mut template = parse_file(&template, diagnostics)?;
                compat::apply(&mut template, latest_engine);
                adopt(&mut file.level, template.level);
            }
            None => diagnostics.push(
                Diagnostic::warning(format!(
                    "{} uses a template, but its set has no template.level",
                    path.display()
                ))
                .note("the game then uses the level's own custom elements")
                .hint("copy template.level from the set that the level came from"),
            ),
        }
    }
    compat::apply(&mut file, latest_engine);
    Ok(file)
}

fn parse_file(path: &Path, diagnostics: &mut Diagnostics) -> Result<LevelFile, Diagnostic> {
    read::parse(&diagnostics.inputs().read_bytes(path)?, &path.display().to_string(), diagnostics)
}

fn adopt(level: &mut Level, template: Level) {
    for pos in level.map.rect().positions() {
        if level.map[pos] == Element::FROM_LEVEL_TEMPLATE {
            // Outside the template's map lies the sand that the game starts every level from.
            level.map[pos] = template.map.get(pos).copied().unwrap_or(Element::SAND);
        }
    }
    level.customs = template.customs;
    level.groups = template.groups;
    level.empty_spaces = template.empty_spaces;
}
