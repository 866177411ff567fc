//! A level set as the zip file that the game installs when it is dropped on its window.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};
use std::path::Path;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipArchive, ZipWriter};

use super::file::stage_file;
use super::rules::{Overwrite, Owner, SIGNATURE, check_inside};
use crate::diag::{Diagnostic, Inputs};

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
    overwrite.check(path, |present| owner_of(present).unwrap_or(Owner::Stranger))?;
    batch.commit()
}

/// The archive's comment, for files with these paths and checksums.
fn comment(files: &BTreeMap<String, u32>) -> String {
    let listing: String = files.iter().map(|(path, sum)| format!("{sum:08x} {path}\n")).collect();
    format!("{SIGNATURE} {:08x}", crc32fast::hash(listing.as_bytes()))
}

fn owner_of(bytes: &[u8]) -> ZipResult<Owner> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    let (mut files, mut has_dates) = (BTreeMap::new(), false);
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        has_dates |= entry.last_modified() != Some(DateTime::default());
        if !entry.is_dir() {
            files.insert(String::from_utf8_lossy(entry.name_raw()).into_owned(), entry.crc32());
        }
    }
    Ok(match zip.comment().strip_prefix(SIGNATURE.as_bytes()) {
        None => Owner::Stranger,
        // Release 0.1 wrote no checksum, and no dates. Other programs date what they add.
        Some([]) if !has_dates => Owner::Us,
        Some(_) if zip.comment() == comment(&files).as_bytes() => Owner::Us,
        Some(_) => Owner::Editor,
    })
}

/// The game wants the top folder as the first entry, and each folder before its files.
fn zipped(top: &str, files: &BTreeMap<&str, &[u8]>) -> ZipResult<Vec<u8>> {
    let options =
        SimpleFileOptions::default().last_modified_time(DateTime::default()).system(System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let sums = files.iter().map(|(path, bytes)| (format!("{top}/{path}"), crc32fast::hash(bytes)));
    zip.set_comment(comment(&sums.collect()))?;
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
