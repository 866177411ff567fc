//! What a level inherits from the level set that it lies in, and from the groups of sets above.

use std::path::{Path, PathBuf};

use super::LevelInfo;
use crate::files::recording::note_path;

const TEMPLATE: &str = "template.level";

/// The folders in which the game looks for a level's set information, innermost first.
pub(super) struct EnclosingSets(Vec<(PathBuf, LevelInfo)>);

impl EnclosingSets {
    /// An unreadable `levelinfo.conf` counts as an empty one, as it does for the game.
    pub fn of(level: &Path) -> Self {
        let info =
            |folder: &Path| LevelInfo::load(&folder.join(LevelInfo::FILE_NAME)).unwrap_or_default();
        let own = level.parent().unwrap_or(Path::new(""));
        let full = Path::new(".").join(own).canonicalize().unwrap_or_default();
        let groups = (full.ancestors().skip(1))
            .map(|folder| (folder.to_owned(), info(folder)))
            .take_while(|(_, info)| info.flag("level_group") == Some(true));
        Self(std::iter::once((own.to_owned(), info(own))).chain(groups).collect())
    }

    pub fn template(&self) -> Option<PathBuf> {
        let places = self.0.iter().map(|(folder, _)| folder.join(TEMPLATE));
        places.inspect(|path| note_path(path)).find(|path| path.is_file())
    }

    pub fn author(&self) -> Option<String> {
        self.0.iter().find_map(|(_, info)| info.get("author")).map(str::to_owned)
    }

    pub fn latest_engine(&self) -> bool {
        self.0.iter().find_map(|(_, info)| info.flag("latest_engine")).unwrap_or(false)
    }
}
