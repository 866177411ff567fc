//! The designer's own graphics, sounds and music, which go into the set as they are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diag::{Diagnostic, Inputs};
use crate::format::{ARTWORK_FOLDERS, LevelInfo};

/// All of it is held in memory.
const MOST_BYTES: u64 = 1 << 30;

/// Adds `artwork` to the files of `levels`. A file replaces one that is there already, but a `.conf`
/// goes on after it, so that it need hold only its own keys.
pub(crate) fn add_artwork(
    artwork: BTreeMap<String, Vec<u8>>,
    mut levels: Vec<&mut Vec<(String, Vec<u8>)>>,
) {
    for (path, own) in artwork {
        let mut is_new = true;
        for (_, made) in
            levels.iter_mut().flat_map(|files| files.iter_mut()).filter(|it| it.0 == path)
        {
            is_new = false;
            // A set that was built into the project's own folder has left the layout's keys there.
            let goes_on = path.ends_with(".conf") && !own.starts_with(made);
            *made = if goes_on { [made, &b"\n"[..], &own].concat() } else { own.clone() };
        }
        if let (true, Some(first)) = (is_new, levels.first_mut()) {
            first.push((path, own));
        }
    }
}

/// The files of the artwork in `project`, by their paths in the set.
pub(crate) fn read_artwork(
    project: &Path,
    inputs: &Inputs,
) -> Result<BTreeMap<String, Vec<u8>>, Diagnostic> {
    let (files, mut total) = (artwork_files(project, inputs)?, 0);
    let too_large = |file: &Path| {
        let (file, most) = (file.display(), MOST_BYTES >> 20);
        Diagnostic::error(format!("with {file}, the set's artwork is larger than {most} MB"))
            .hint("move what the game does not need out of that folder")
    };
    for (_, file) in &files {
        total += file.metadata().map_or(0, |it| it.len());
        if total > MOST_BYTES {
            return Err(too_large(file));
        }
    }
    let read = |(path, file): (String, PathBuf)| {
        let bytes = inputs.read_at_most(&file, MOST_BYTES)?.ok_or_else(|| too_large(&file))?;
        let info = path.ends_with(".conf").then(|| LevelInfo::from_bytes(&bytes));
        info.and_then(|info| info.lost_key(&file)).map_or(Ok((path, bytes)), Err)
    };
    files.into_iter().map(read).collect()
}

/// The artwork in `project`, each file with the path that it gets in the set.
pub(crate) fn artwork_files(
    project: &Path,
    inputs: &Inputs,
) -> Result<Vec<(String, PathBuf)>, Diagnostic> {
    // Where letter case does not count, `music` would also open the user's whole `Music`.
    let entries = Path::new(".").join(project).read_dir().into_iter().flatten().flatten();
    let present: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    let mut files = Vec::new();
    for name in ARTWORK_FOLDERS {
        let folder = project.join(name);
        inputs.note_path(&folder);
        if !present.iter().any(|it| it == name) || !folder.is_dir() {
            continue;
        }
        for file in inputs.files_under(&folder, None)? {
            let parts = file.strip_prefix(&folder).unwrap_or(&file).iter();
            let path =
                parts.fold(name.to_owned(), |path, part| path + "/" + &part.to_string_lossy());
            files.push((path, file));
        }
    }
    Ok(files)
}
