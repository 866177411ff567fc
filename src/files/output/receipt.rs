//! The file in a set's folder that lists what was written, a checksum and a path on each line.

use std::collections::BTreeSet;
use std::path::Path;

use super::rules::{check_inside, with_unix_lines};

pub(super) const RECEIPT: &str = ".rndtower";

/// Paths in a folder, each with the checksum that it was written with.
#[derive(Default)]
pub(super) struct Receipt(BTreeSet<(String, u32)>);

impl Receipt {
    /// What cannot be read owns nothing.
    pub fn read(folder: &Path) -> Self {
        let entry = |line: &str| {
            let (sum, path) =
                line.split_once(' ').filter(|(_, path)| check_inside(path).is_ok())?;
            Some((path.to_owned(), u32::from_str_radix(sum, 16).ok()?))
        };
        let bytes = std::fs::read(folder.join(RECEIPT)).unwrap_or_default();
        Self(String::from_utf8_lossy(&bytes).lines().filter_map(entry).collect())
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        self.0.insert((path.to_owned(), crc32fast::hash(bytes)));
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.0.retain(|(path, _)| keeps(path));
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(&self.0 | &other.0)
    }

    pub fn paths(&self) -> BTreeSet<&str> {
        self.0.iter().map(|(path, _)| path.as_str()).collect()
    }

    pub fn lists(&self, path: &str) -> bool {
        self.0.range((path.to_owned(), 0)..=(path.to_owned(), u32::MAX)).next().is_some()
    }

    /// Whether `path` was written with `bytes`.
    pub fn matches(&self, path: &str, bytes: &[u8]) -> bool {
        let has = |bytes: &[u8]| self.0.contains(&(path.to_owned(), crc32fast::hash(bytes)));
        has(bytes) || has(&with_unix_lines(bytes))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|(path, sum)| format!("{sum:08x} {path}\n").into_bytes()).collect()
    }
}
