//! A level set's folder as the game reads it, with what it inherits from the groups above.

use std::path::{Path, PathBuf};

use super::LevelInfo;
use crate::diag::{Diagnostic, Inputs};

const TEMPLATE: &str = "template.level";

pub(crate) struct SetFolder {
    /// Its own folder, then those of its groups.
    folders: Vec<PathBuf>,
    /// Its own keys, then those that it inherits.
    pub info: LevelInfo,
}

impl SetFolder {
    /// An unreadable `levelinfo.conf` counts as an empty one, as it does for the game.
    pub fn at(folder: &Path, inputs: &Inputs) -> Self {
        let info = |folder: &Path| {
            LevelInfo::read(&folder.join(LevelInfo::FILE_NAME), inputs).unwrap_or_default()
        };
        let mut set = Self { folders: vec![folder.to_owned()], info: info(folder) };
        for above in full_path(folder).ancestors().skip(1) {
            let group = info(above);
            if group.flag("level_group") != Some(true) {
                break;
            }
            set.info.inherit(&group);
            set.folders.push(above.to_owned());
        }
        set
    }

    pub fn template(&self, inputs: &Inputs) -> Option<PathBuf> {
        let places = self.folders.iter().map(|folder| folder.join(TEMPLATE));
        places.inspect(|path| inputs.note_path(path)).find(|path| path.is_file())
    }

    /// The file that the game plays as the solution of level `number`.
    pub fn solution(&self, number: u32) -> Option<PathBuf> {
        let files = ["tape", "sln"].map(|it| format!("tapes/{number:03}.{it}"));
        files.into_iter().map(|it| self.folders[0].join(it)).find(|path| path.is_file())
    }

    /// Checks that the game lets the player choose each of `levels`, which are numbers with the
    /// names for a message, and reads it as its own kind of level.
    pub fn check_offers(&self, levels: &[(String, u32)]) -> Result<(), Diagnostic> {
        let (folder, info) = (&self.folders[0], &self.info);
        let file = folder.join(LevelInfo::FILE_NAME);
        LevelInfo::check_folder_name(full_path(folder).file_name().unwrap_or_default())?;
        let hidden = levels.iter().filter(|(_, number)| !info.offered().contains(number));
        let hidden = Vec::from_iter(hidden.map(|(name, _)| name.as_str())).join(", ");
        if !hidden.is_empty() {
            let (message, shown) = (format!("the game does not offer {hidden}"), file.display());
            let hint = match info.flag("level_group") {
                Some(true) => format!("a group holds only sets; remove `level_group` from {shown}"),
                _ => format!("correct `levels` and `first_level` in {shown}"),
            };
            return Err(match info.lost_key(&file) {
                Some(cause) => cause.note(message),
                None => Diagnostic::error(message).hint(hint),
            });
        }
        let foreign = ["bd", "em", "sp", "dx", "sb", "dc", "mm", "df"];
        match info.get("filetype").filter(|it| foreign.contains(&&*it.to_lowercase())) {
            Some(kind) => Err(Diagnostic::error(format!(
                "the game reads the levels of {} as those of another game",
                folder.display()
            ))
            .hint(format!("for its own levels, remove `filetype: {kind}`"))),
            None => Ok(()),
        }
    }
}

fn full_path(folder: &Path) -> PathBuf {
    Path::new(".").join(folder).canonicalize().unwrap_or_default()
}

/// The folder in a user's home in which the game keeps its files on Linux, if it is started as
/// `program`. That drops a version or an extension from its name.
pub(crate) fn user_folder_name(program: &Path) -> String {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let end = name.find(['.', '-']).filter(|&at| at > 0).unwrap_or(name.len());
    format!(".{}", &name[..end])
}
