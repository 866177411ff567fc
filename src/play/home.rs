//! The folder in which the game keeps a user's level sets and settings.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::game::{FLATPAK, Game, PROGRAM, TITLE};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::driver::LevelSet;
use crate::files::output::{Overwrite, is_foreign_folder, write_file};
use crate::format::{LevelInfo, user_folder_name};

const LEVEL_SETUP: &str = "levelsetup.conf";
const IDENTIFIER: &str = "identifier";

/// The user's folder of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home(PathBuf);

/// A set among the user's levels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Installed {
    home: Home,
    folder_name: String,
    /// What the game selects it by.
    identifier: String,
    levels: usize,
}

impl Home {
    /// That of `game`, or the one that the game will have once it is there.
    ///
    /// # Errors
    /// If the user has no home folder.
    pub fn of(game: Option<&Game>) -> Result<Self, Diagnostic> {
        let folder = if cfg!(any(windows, target_os = "macos")) {
            dirs::document_dir().map(|documents| documents.join(TITLE))
        } else if game.is_some_and(Game::is_flatpak) {
            dirs::home_dir().map(|home| home.join(format!(".var/app/{FLATPAK}/.{PROGRAM}")))
        } else {
            let program = game.map_or(Path::new(PROGRAM), Game::binary);
            dirs::home_dir().map(|home| home.join(user_folder_name(program)))
        };
        folder.map(Self).ok_or_else(|| {
            Diagnostic::error("cannot tell where the game keeps your levels").hint("set HOME")
        })
    }

    /// Writes `set` among the user's levels, in a folder that is named after `name`.
    ///
    /// # Errors
    /// If that folder is somebody else's, or a level in it has been edited since.
    pub fn install(
        &self,
        set: &LevelSet,
        name: &str,
        diagnostics: &mut Diagnostics,
    ) -> Result<Installed, Error> {
        let (folder_name, mut set) = (identifier(name), set.clone());
        let mut info = LevelInfo::from_bytes(&set.info);
        // Of two sets with one identifier the game opens the first, as with a set and its trial.
        if info.get(IDENTIFIER).is_some_and(|own| self.has_other_set(own, &folder_name)) {
            info.set(IDENTIFIER, &folder_name);
            set.info = info.to_bytes()?;
        }
        let installed = Installed {
            home: self.clone(),
            identifier: info.get(IDENTIFIER).unwrap_or(&folder_name).to_owned(),
            folder_name,
            levels: set.levels.len(),
        };
        let folder = installed.folder();
        let hint = "move it away, or install under another name with --as NAME";
        if is_foreign_folder(&folder) {
            let error =
                Diagnostic::error(format!("{} was not written by rndtower", folder.display()));
            return Err(error.hint(hint).into());
        }
        set.write_folder(&folder, Overwrite::Own, hint, diagnostics)?;
        Ok(installed)
    }

    /// Whether a set of the user's outside the folder `own` goes by `identifier`.
    fn has_other_set(&self, identifier: &str, own: &str) -> bool {
        let entries = WalkDir::new(self.0.join("levels")).max_depth(3).into_iter().flatten();
        entries.filter(|it| !it.file_type().is_file() && it.file_name() != own).any(|folder| {
            let bytes = std::fs::read(folder.path().join(LevelInfo::FILE_NAME));
            bytes.is_ok_and(|bytes| match LevelInfo::from_bytes(&bytes).get(IDENTIFIER) {
                Some(other) => other == identifier,
                None => folder.file_name() == identifier,
            })
        })
    }

    /// Each of the game's players has their own settings, and the first has the top folder.
    fn settings(&self) -> PathBuf {
        let setup = LevelInfo::load(&self.0.join("usersetup.conf")).unwrap_or_default();
        match setup.get("last_user").and_then(|number| number.parse::<u8>().ok()) {
            Some(number @ 1..) => self.0.join("users").join(format!("{number:03}")),
            _ => self.0.clone(),
        }
    }
}

impl Installed {
    /// Where it is.
    pub fn folder(&self) -> PathBuf {
        self.home.0.join("levels").join(&self.folder_name)
    }

    /// Makes it the set that the game opens on: at `level`, or else at the one last played.
    ///
    /// # Errors
    /// If the set has no such level, or the game's settings cannot be written.
    pub fn select(&self, level: Option<usize>) -> Result<(), Diagnostic> {
        let settings = self.home.settings();
        if let Some(level) = level {
            if !(1..=self.levels).contains(&level) {
                let error = Diagnostic::error(format!("there is no level {level}"));
                return Err(error.hint(format!("this set has levels 1 to {}", self.levels)));
            }
            let file = settings.join("levelsetup").join(&self.folder_name).join(LEVEL_SETUP);
            // The game goes no further than the first level that the player has not solved.
            let progress = LevelInfo::from_bytes(&read_settings(&file)?);
            let open = progress.get("handicap_level").and_then(|number| number.parse().ok());
            set_key(&file, "handicap_level", &level.max(open.unwrap_or(1)).to_string())?;
            set_key(&file, "last_played_level", &level.to_string())?;
        }
        set_key(&settings.join(LEVEL_SETUP), "last_level_series", &self.identifier)
    }
}

/// Unless a set has an `identifier`, the game knows it by its folder's name, so this must differ from all others.
fn identifier(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let words: String = words.flat_map(|word| ["_", word]).collect();
    let kept = &words[..words.len().min(48)];
    if name.is_ascii() && kept == words && !kept.is_empty() {
        return format!("rndtower{kept}");
    }
    format!("rndtower{kept}_{:08x}", crc32fast::hash(name.as_bytes()))
}

/// One of the game's settings files, which is empty until the game has written it.
fn read_settings(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
        read => read.map_err(|error| Diagnostic::io("read", path, &error)),
    }
}

/// Changes one key in one of the game's settings files, and no other byte. A link stays a link.
fn set_key(path: &Path, key: &str, value: &str) -> Result<(), Diagnostic> {
    let old = read_settings(path)?;
    let others = old.split_inclusive(|&byte| byte == b'\n');
    let others = others.filter(|line| LevelInfo::from_bytes(line).get(key).is_none());
    let mut new: Vec<u8> = others.flatten().copied().collect();
    if new.last().is_some_and(|&byte| byte != b'\n') {
        new.push(b'\n');
    }
    new.extend(format!("{key}: {value}\n").bytes());
    write_file(path.canonicalize().as_deref().unwrap_or(path), &new)
}

#[cfg(test)]
mod tests {
    use super::identifier;

    #[test]
    fn any_name_gives_a_plain_folder_of_its_own() {
        assert_eq!(identifier("My Tower!"), "rndtower_my_tower");
        assert_eq!(identifier("../x"), "rndtower_x");
        assert_ne!(identifier("塔"), identifier("城"));
        assert!(identifier(&"long ".repeat(100)).len() < 70);
    }
}
