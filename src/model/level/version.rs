//! Version numbers and dates.

use std::fmt;
use std::str::FromStr;

/// A version of the game or of its file format, such as 4.3.8.2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version(pub [u8; 4]);

impl Version {
    /// The oldest game that compiled levels are made for, and their stamp.
    pub const COMPILED: Self = Self::new(4, 3, 8, 2);
    /// The game whose behaviour this crate follows, and the stamp of upgraded levels.
    pub const REFERENCE: Self = Self::new(4, 4, 1, 3);

    /// The version with these four parts.
    pub const fn new(generation: u8, major: u8, minor: u8, patch: u8) -> Self {
        Self([generation, major, minor, patch])
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [generation, major, minor, patch] = self.0;
        write!(f, "{generation}.{major}.{minor}.{patch}")
    }
}

impl FromStr for Version {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts: Option<Vec<u8>> = text.split('.').map(|part| part.parse().ok()).collect();
        let parts = parts.and_then(|parts| parts.try_into().ok());
        parts.map(Self).ok_or("expected a version such as 4.3.8.2")
    }
}

impl serde::Serialize for Version {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The day on which a level was saved. The game does not check it, and neither does this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Date {
    /// The year in full.
    pub year: u16,
    /// The month, from 1.
    pub month: u8,
    /// The day, from 1.
    pub day: u8,
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}
