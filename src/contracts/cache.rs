//! Keeping what has been played from one floor, draw, build or run to the next.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::contract::{Contract, Contracts};
use super::stored::{Stored, record};
use crate::model::tape::Tape;

/// A sweep over many seeds meets new rooms without end, so a memo starts afresh at this size.
const MOST_KEPT: usize = 20_000;

/// All that has been found so far, by a hash of everything that it depends on.
#[derive(Debug, Default)]
pub(crate) struct Cache {
    pub(super) floors: Memo<Arc<Contracts>>,
    pub(super) rooms: Memo<Arc<Contract>>,
    pub(super) harms: Memo<bool>,
    pub wins: Memo<WonFloor>,
}

/// The draw that was kept of a floor that has lost no play.
#[derive(Clone, Debug)]
pub(crate) struct WonFloor {
    pub attempt: u32,
    /// A hash of that draw's levels.
    pub id: u64,
    pub levels: Vec<WonLevel>,
}

#[derive(Clone, Debug)]
pub(crate) struct WonLevel {
    pub tape: Tape,
    pub plays: usize,
    pub is_proved: bool,
}

record!(WonFloor { attempt, id, levels } WonLevel { tape, plays, is_proved });

impl Cache {
    /// What has been of use since it was made or read. `program` tells builds of rndtower apart.
    pub fn to_bytes(&self, program: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        program.put(&mut bytes);
        self.rooms.put(&mut bytes);
        self.harms.put(&mut bytes);
        self.wins.put(&mut bytes);
        crc32fast::hash(&bytes).put(&mut bytes);
        bytes
    }

    /// None if `bytes` are damaged, or another `program` wrote them.
    pub fn from_bytes(bytes: &[u8], program: u64) -> Option<Self> {
        let (mut rest, checksum) = bytes.split_last_chunk()?;
        let (is_whole, rest) = (crc32fast::hash(rest) == u32::from_le_bytes(*checksum), &mut rest);
        (is_whole && u64::take(rest)? == program).then_some(())?;
        let (rooms, harms, wins) = (Memo::take(rest)?, Memo::take(rest)?, Memo::take(rest)?);
        Some(Self { floors: Memo::default(), rooms, harms, wins })
    }
}

/// Each result, with whether this run has asked for it.
#[derive(Debug)]
pub(crate) struct Memo<T>(Mutex<FxHashMap<u64, (T, bool)>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    fn known(&self) -> MutexGuard<'_, FxHashMap<u64, (T, bool)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: u64) -> Option<T> {
        self.known().get_mut(&key).map(|(found, is_used)| {
            *is_used = true;
            found.clone()
        })
    }

    pub fn insert(&self, key: u64, result: T) {
        let mut known = self.known();
        if known.len() >= MOST_KEPT {
            known.clear();
        }
        known.insert(key, (result, true));
    }

    /// No lock is held during `make`, which may itself wait for other threads.
    pub fn get_or(&self, key: u64, make: impl FnOnce() -> T) -> T {
        self.get(key).unwrap_or_else(|| {
            let made = make();
            self.insert(key, made.clone());
            made
        })
    }
}

impl<T: Clone + Stored> Stored for Memo<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        let known = self.known();
        let used = known.iter().filter(|(_, (_, is_used))| *is_used);
        Vec::from_iter(used.map(|(&key, (result, _))| (key, result.clone()))).put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let results = Vec::<(u64, T)>::take(bytes)?.into_iter();
        Some(Self(Mutex::new(results.map(|(key, result)| (key, (result, false))).collect())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_used_is_kept_and_only_for_the_same_program() {
        let first = Cache::default();
        first.harms.insert(1, true);
        first.harms.insert(2, false);
        let bytes = first.to_bytes(7);
        assert!(Cache::from_bytes(&bytes, 8).is_none());
        assert!((0..bytes.len()).all(|end| Cache::from_bytes(&bytes[..end], 7).is_none()));

        let second = Cache::from_bytes(&bytes, 7).unwrap();
        assert!(!second.harms.get_or(2, || true));
        let third = Cache::from_bytes(&second.to_bytes(7), 7).unwrap();
        assert_eq!([1, 2].map(|key| third.harms.get(key)), [None, Some(false)]);
    }
}
