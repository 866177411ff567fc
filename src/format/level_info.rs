//! `levelinfo.conf`, which makes a folder a level set.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::latin1;
use crate::diag::{Diagnostic, Diagnostics};
use crate::files::input;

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

    /// The keys that game 4.4.2 reads. Its menu's texts have keys that begin with `text.`.
    pub(crate) const KEYS: &str = "identifier name name_sorting author year program_title \
        program_copyright program_company imported_from imported_by tested_by levels first_level \
        sort_priority latest_engine level_group level_group_empty readonly graphics_set \
        graphics_set.old graphics_set.new graphics_set.ecs graphics_set.aga sounds_set \
        sounds_set.default sounds_set.lowpass music_set filename filetype special_flags \
        empty_level_name force_level_name handicap time_limit skip_levels skip_intros use_emc_tiles \
        info_screens_from_main replay_with_old_engine bd_use_krissz_engine bd_initial_lives \
        bd_maximum_lives bd_bonus_life_score em_use_emerald_dash_engine include file_identifier";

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
        let reversed = |bytes: Vec<u8>| Self::from_bytes(&bytes).entries.into_iter().rev();
        let mut pending: Vec<_> = reversed(input::read_bytes(path)?).collect();
        let (mut info, mut seen) = (Self::default(), BTreeSet::from([path.to_owned()]));
        while let Some((key, value)) = pending.pop() {
            let included = Path::new(&value).file_name().filter(|_| key == "include");
            let included = included.map(|name| path.with_file_name(name));
            if let Some(file) = included.filter(|it| it.is_file() && seen.insert(it.clone())) {
                pending.extend(reversed(input::read_bytes(&file)?));
            }
            info.entries.push((key, value));
        }
        Ok(info)
    }

    /// The file of level `number` in the set at `folder`: the one that a pattern such as
    /// `filename: cave%02d.level` names, if that exists, and else the usual one.
    pub(crate) fn level_path(&self, folder: &Path, number: u32) -> PathBuf {
        let named = self.get("filename").and_then(|pattern| {
            let Some((start, rest)) = pattern.split_once('%') else {
                return Some(pattern.to_owned());
            };
            let (digits, end) = rest.split_once(['d', 'i'])?;
            let width = if digits.is_empty() { 0 } else { usize::from(digits.parse::<u8>().ok()?) };
            Some(format!("{start}{number:0width$}{end}"))
        });
        let named = named.map(|name| folder.join(name)).filter(|path| path.is_file());
        named.unwrap_or_else(|| folder.join(format!("{number:03}.level")))
    }

    /// Reads UTF-8 or Latin-1 by the game's rules, under which no line is an error.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let text = match str::from_utf8(bytes) {
            Ok(text) => text.trim_start_matches('\u{feff}').to_owned(),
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

    /// The file's bytes, in Latin-1. The format has no escapes, so a value that it cannot hold is
    /// changed to the nearest that it can, with a warning.
    ///
    /// # Errors
    /// If a key is not a word.
    pub fn to_bytes(&self, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Diagnostic> {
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
            let start = format!("{:1$} ", format!("{key}:"), VALUE_COLUMN - 1);
            let safe = safe_value(value, MAX_LINE - start.len());
            if safe != value {
                diagnostics.push(
                    Diagnostic::warning(format!(
                        "`{key}` is written to {} as {safe:?}",
                        Self::FILE_NAME
                    ))
                    .note(
                        "a value there is one line of Latin-1, has no `#` and does not end in `\\`",
                    )
                    .hint("reword it, if that is not good enough"),
                );
            }
            text.extend([&start, &safe, "\n"]);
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

fn safe_value(value: &str, most: usize) -> String {
    let line: String = latin1::one_line(value).chars().filter(|&c| c != '#').take(most).collect();
    line.trim_start_matches(' ').trim_end_matches([' ', '\\']).to_owned()
}
