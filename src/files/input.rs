//! Reading a designer's files, however their system has saved and named them.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use walkdir::{DirEntry, WalkDir};

use crate::diag::{Diagnostic, Inputs, Source, composed};

/// The largest file that is parsed. The largest level is under 1 MB and the longest tape 4 MB.
const MOST_BYTES: u64 = 16 << 20;

impl Inputs {
    pub fn open(&self, path: &Path) -> io::Result<File> {
        self.note_path(path);
        File::open(path)
    }

    /// The contents of a file that is to be parsed.
    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        self.read_at_most(path, MOST_BYTES)?.ok_or_else(|| {
            Diagnostic::error(format!("{} is larger than {} MB", path.display(), MOST_BYTES >> 20))
                .hint("check the path; split a chunk file, or shorten a sound")
        })
    }

    /// The contents of a file, unless it has more than `most` bytes.
    pub fn read_at_most(&self, path: &Path, most: u64) -> Result<Option<Vec<u8>>, Diagnostic> {
        let read = |file: File| {
            if file.metadata()?.len() > most {
                return Ok(None);
            }
            // A pipe or a device has no size.
            let mut bytes = Vec::new();
            file.take(most + 1).read_to_end(&mut bytes)?;
            Ok((bytes.len() as u64 <= most).then_some(bytes))
        };
        self.open(path).and_then(read).map_err(|error| Diagnostic::io("read", path, &error))
    }

    /// Reads a file in UTF-8, UTF-16 or Latin-1, with the additions that Windows makes to that.
    pub fn read_text(&self, path: &Path) -> Result<Source, Diagnostic> {
        let (bytes, name) = (self.read_bytes(path)?, path.display().to_string());
        let usual = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let (encoding, start) = Encoding::for_bom(&bytes).unwrap_or((usual, 0));
        match encoding.decode_without_bom_handling_and_without_replacement(&bytes[start..]) {
            Some(text) if !text.contains('\0') => Ok(Source::new(name, &text)),
            _ => Err(Diagnostic::error(format!("{name} is not a text file"))
                .hint("check the path, or save the file as UTF-8")),
        }
    }

    /// The path that a file in `folder` means by `written`.
    ///
    /// Either slash separates its parts.
    pub fn resolve(&self, folder: &Path, written: &str) -> PathBuf {
        let path = find_alike(folder.join(written.replace('\\', "/")));
        self.note_path(&path);
        path
    }

    /// The files in and below `folder` that are not hidden, in the order of their names. With an
    /// `extension`, only those that have it.
    pub fn files_under(
        &self,
        folder: &Path,
        extension: Option<&'static str>,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        self.note_search(folder, extension);
        let is_sought = |path: &Path| extension.is_none_or(|it| has_extension(path, &[it]));
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        let mut files = Vec::new();
        for entry in walk.into_iter().filter_entry(is_visible) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_sought(entry.path()) => {
                    self.note_path(entry.path());
                    files.push(entry.into_path());
                }
                Ok(_) => {}
                // An editor's lock is a hidden link that leads nowhere.
                Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    return Err(Diagnostic::io("read", &path, &error.into()));
                }
            }
        }
        Ok(files)
    }
}

/// Whether `path` ends in one of `extensions`, in any letter case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|end| extensions.iter().any(|it| end.eq_ignore_ascii_case(it)))
}

/// Like Windows and macOS, finds a path whose parts are spelt in another letter case or with their
/// accents stored apart, so that a project builds on any system. Returns `exact` if there is none.
fn find_alike(exact: PathBuf) -> PathBuf {
    if exact.exists() {
        return exact;
    }
    let folded = |name: &OsStr| composed(&name.to_string_lossy()).to_lowercase();
    let only_match = |parent: &Path, part: &OsStr| {
        let entries = Path::new(".").join(parent).read_dir().ok()?.flatten();
        let mut names =
            entries.map(|it| it.file_name()).filter(|name| folded(name) == folded(part));
        names.next().filter(|_| names.next().is_none())
    };
    let step = |parent: PathBuf, part: &OsStr| match parent.join(part) {
        path if path.exists() => Some(path),
        _ => only_match(&parent, part).map(|name| parent.join(name)),
    };
    exact.iter().try_fold(PathBuf::new(), step).unwrap_or(exact)
}

/// Whether a walk through a folder looks at `entry`.
fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !is_hidden(entry.path())
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
