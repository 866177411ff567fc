//! A level set as the zip file that the game installs when it is dropped on its window.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};
use std::path::Path;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipArchive, ZipWriter};

use super::file::stage_file;
use super::rules::{Overwrite, check_inside};
use crate::diag::Diagnostic;
use crate::files::recording::Inputs;

/// The archive's comment, by which a later write knows it.
const SIGNATURE: &str = "written by rndtower";

/// Writes `files` to `path`, inside one folder that is named after it.
///
/// # Errors
/// If a path leads out of that folder, or the file at `path` is among `inputs` or one that
/// `overwrite` protects.
pub(crate) fn write_zip(
    path: &Path,
    files: &BTreeMap<&str, &[u8]>,
    inputs: &Inputs,
    overwrite: Overwrite,
) -> Result<(), Diagnostic> {
    let top = path.file_stem().unwrap_or_default().to_string_lossy();
    files.keys().copied().chain([&*top]).try_for_each(check_inside)?;
    let bytes = zipped(&top, files)
        .map_err(|error| Diagnostic::error(format!("cannot make {}: {error}", path.display())))?;
    let batch = stage_file(path, &bytes, inputs)?;
    if overwrite == Overwrite::Own && (path.is_symlink() || (path.exists() && !is_own(path))) {
        return Err(Diagnostic::error(format!("{} was not written by rndtower", path.display()))
            .hint("move it away, choose another name, or pass --force to replace it"));
    }
    batch.commit()
}

fn is_own(path: &Path) -> bool {
    let zip = std::fs::File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
    zip.is_some_and(|zip| zip.comment() == SIGNATURE.as_bytes())
}

/// The game wants the top folder as the first entry, and each folder before its files.
fn zipped(top: &str, files: &BTreeMap<&str, &[u8]>) -> ZipResult<Vec<u8>> {
    let options =
        SimpleFileOptions::default().last_modified_time(DateTime::default()).system(System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment(SIGNATURE)?;
    let mut folders = BTreeSet::new();
    for (path, bytes) in files {
        let path = format!("{top}/{path}");
        for (end, _) in path.match_indices('/') {
            if folders.insert(path[..end].to_owned()) {
                zip.add_directory(&path[..end], options)?;
            }
        }
        zip.start_file(path, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
