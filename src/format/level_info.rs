//! `levelinfo.conf`, which makes a folder a level set.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::latin1;
use crate::diag::{Diagnostic, Inputs};

/// The game looks for artwork in these, and never for a set.
pub(crate) const ARTWORK_FOLDERS: [&str; 3] = ["graphics", "sounds", "music"];

/// The game reads a longer line as several.
const MAX_LINE: usize = 1022;
/// The column in which the game's own files start their values.
const VALUE_COLUMN: usize = 32;

/// The keys and values of a `levelinfo.conf`, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelInfo {
    entries: Vec<(String, String)>,
}

impl LevelInfo {
    /// The file's name in a level set's folder.
    pub const FILE_NAME: &str = crate::files::SET_INFO;

    /// The description of a set of `levels` levels, numbered from 1.
    pub fn new(name: &str, author: &str, levels: usize) -> Self {
        let mut info = Self::default();
        info.set("name", name);
        info.set("author", author);
        info.set("levels", levels);
        info.set("first_level", 1);
        info
    }

    /// Reads the file at `path`, with the keys of each file that it includes in that place. As in the
    /// game, such a file lies in the same folder, is read once, and may be missing.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        Self::read(path, &Inputs::default())
    }

    pub(crate) fn read(path: &Path, inputs: &Inputs) -> Result<Self, Diagnostic> {
        let reversed = |bytes: Vec<u8>| Self::from_bytes(&bytes).entries.into_iter().rev();
        let mut pending: Vec<_> = reversed(inputs.read_bytes(path)?).collect();
        let (mut info, mut seen) = (Self::default(), BTreeSet::from([path.to_owned()]));
        while let Some((key, value)) = pending.pop() {
            let included = Path::new(&value).file_name().filter(|_| key == "include");
            let included = included.map(|name| path.with_file_name(name));
            if let Some(file) = included.filter(|it| it.is_file() && seen.insert(it.clone())) {
                pending.extend(reversed(inputs.read_bytes(&file)?));
            }
            info.entries.push((key, value));
        }
        Ok(info)
    }

    /// The file of level `number` in the set at `folder`: the one that a pattern such as
    /// `filename: cave%02d.level` names, if that exists, and else the usual one.
    pub(crate) fn level_path(&self, folder: &Path, number: u32) -> PathBuf {
        let named = self.get("filename").and_then(|pattern| with_number(pattern, number));
        let named = named.map(|name| folder.join(name)).filter(|path| path.is_file());
        named.unwrap_or_else(|| folder.join(format!("{number:03}.level")))
    }

    /// Reads UTF-8 or Latin-1 by the game's rules, under which no line is an error, and a byte-order
    /// mark is part of the first key.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let text = match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        };
        let text = text.replace("\r\n", "\n").replace("\\\n", "");
        let entries = text.lines().filter_map(|line| {
            let line = trimmed(line.split('#').next()?);
            let (key, value) = line
                .split_once([':', '='])
                .or_else(|| line.split_once([' ', '\t']))
                .unwrap_or((line, ""));
            (!key.is_empty()).then(|| (trimmed(key).to_owned(), trimmed(value).to_owned()))
        });
        Self { entries: entries.collect() }
    }

    /// The error for a first key that the game loses, because `file` begins with a byte-order mark.
    pub(crate) fn lost_key(&self, file: &Path) -> Option<Diagnostic> {
        let key = self.entries().find_map(|(key, _)| key.strip_prefix('\u{feff}'));
        let (key, file) = (key.filter(|key| !key.is_empty())?, file.display());
        let message = format!("{file} begins with a byte-order mark, so the game loses `{key}`");
        Some(Diagnostic::error(message).hint("save it as UTF-8 without that mark"))
    }

    /// Checks that the game looks for a set in a folder of this `name`.
    pub(crate) fn check_folder_name(name: &OsStr) -> Result<(), Diagnostic> {
        let Some(name) = ARTWORK_FOLDERS.iter().find(|it| name == **it) else { return Ok(()) };
        Err(Diagnostic::error(format!("the game never lists a set that is named `{name}`"))
            .note("it takes such a folder for artwork")
            .hint("choose another name"))
    }

    /// Adds the keys of `group` that the game hands down to the sets in it.
    pub(super) fn inherit(&mut self, group: &Self) {
        let own = ["identifier", "name", "name_sorting", "level_group", "include"];
        let handed = group.entries.iter().filter(|(key, _)| {
            !own.contains(&key.as_str()) && !key.starts_with('\u{feff}') && self.get(key).is_none()
        });
        self.entries.extend(handed.cloned().collect::<Vec<_>>());
    }

    /// The numbers of the levels that the game offers.
    pub(crate) fn offered(&self) -> std::ops::Range<u32> {
        // The game reads the digits that a value begins with.
        let number = |key| self.get(key)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
        let [first, count]: [u32; 2] = ["first_level", "levels"].map(|it| number(it).unwrap_or(0));
        let is_group = self.flag("level_group") == Some(true);
        first..first.saturating_add(if is_group { 0 } else { count })
    }

    /// The value of `key`; the last, if it has several.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries.iter().rfind(|entry| entry.0 == key).map(|entry| entry.1.as_str())
    }

    /// The value of `key` as the game reads a yes or no.
    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)
            .map(|value| ["true", "yes", "on", "1"].contains(&value.to_lowercase().as_str()))
    }

    /// Gives `key` a value, in its old place if it had one.
    pub fn set(&mut self, key: &str, value: impl ToString) {
        match self.entries.iter_mut().rfind(|entry| entry.0 == key) {
            Some(entry) => entry.1 = value.to_string(),
            None => self.entries.push((key.to_owned(), value.to_string())),
        }
    }

    /// As [`LevelInfo::set`], for any number of `entries` that have different keys.
    pub(crate) fn set_all<'a>(&mut self, entries: impl Iterator<Item = (&'a str, &'a str)>) {
        let (known, new): (Vec<_>, Vec<_>) = entries.partition(|(key, _)| self.get(key).is_some());
        known.into_iter().for_each(|(key, value)| self.set(key, value));
        self.entries.extend(new.into_iter().map(|(key, value)| (key.into(), value.into())));
    }

    /// The keys and values, in order.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Checks that the file, which has no escapes, can give `key` this `value`.
    pub(crate) fn check_value(key: &str, value: &str) -> Result<(), Diagnostic> {
        let value = latin1::plain_punctuation(value);
        let is_lost = |&c: &char| c == '#' || c.is_control() || !latin1::is_storable(c);
        let most = MAX_LINE - VALUE_COLUMN.max(key.len() + 2);
        let fault = match value.chars().find(is_lost) {
            Some(c) => format!("cannot hold `{}`", c.escape_debug()),
            None if value.trim_end().ends_with('\\') => "cannot end in `\\`".to_owned(),
            None if value.chars().count() > most => format!("can have only {most} characters"),
            None => return Ok(()),
        };
        Err(Diagnostic::error(format!("a set's `{key}` {fault}"))
            .hint("reword it: the game reads one line of Latin-1, up to the first `#`"))
    }

    /// The file's bytes, in Latin-1, with plain quotes and dashes for typographic ones.
    ///
    /// # Errors
    /// If a key is not a word, or the file cannot hold a value.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        let mut text = String::new();
        for (key, value) in self.entries() {
            let is_word = key.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
            if !is_word || !(1..=MAX_LINE / 2).contains(&key.len()) {
                return Err(Diagnostic::error(format!(
                    "{key:?} cannot be a key in {}",
                    Self::FILE_NAME
                ))
                .hint("a key is letters, digits, `_` and `.`, such as `sort_priority`"));
            }
            Self::check_value(key, value)?;
            let (start, value) = (format!("{key}:"), latin1::plain_punctuation(value));
            text += &format!("{start:0$} {1}\n", VALUE_COLUMN - 1, trimmed(&value));
        }
        // Such as "Ã«", whose bytes a reader would take for the UTF-8 of "ë".
        if !text.is_ascii() && str::from_utf8(&latin1::encode(&text)).is_ok() {
            text += "# Latin-1: é\n";
        }
        Ok(latin1::encode(&text))
    }
}

fn trimmed(text: &str) -> &str {
    text.trim_matches([' ', '\t', '\r'])
}

/// `pattern` with `number` for its `%d` or `%03d`. None if it has any other `%`.
pub(super) fn with_number(pattern: &str, number: u32) -> Option<String> {
    let Some((start, rest)) = pattern.split_once('%') else { return Some(pattern.to_owned()) };
    let (digits, end) = rest.split_once(['d', 'i']).filter(|(_, end)| !end.contains('%'))?;
    let width = if digits.is_empty() { 0 } else { usize::from(digits.parse::<u8>().ok()?) };
    Some(format!("{start}{number:0width$}{end}"))
}
