//! Keeping contracts from one floor, draw or build to the next.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::contract::{Contract, Contracts};

/// A sweep over many seeds meets new rooms without end, so a memo starts afresh at this size.
const MOST_KEPT: usize = 20_000;

/// All that has been found so far, by a hash of everything that it depends on.
#[derive(Debug, Default)]
pub(crate) struct Cache {
    pub(super) floors: Memo<Arc<Contracts>>,
    pub(super) rooms: Memo<Arc<Contract>>,
    pub(super) harms: Memo<bool>,
}

#[derive(Debug)]
pub(super) struct Memo<T>(Mutex<FxHashMap<u64, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    /// No lock is held during `make`, which may itself wait for other threads.
    pub fn get_or(&self, key: u64, make: impl FnOnce() -> T) -> T {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known().get(&key).cloned();
        found.unwrap_or_else(|| {
            let made = make();
            let mut known = known();
            if known.len() >= MOST_KEPT {
                known.clear();
            }
            known.insert(key, made.clone());
            made
        })
    }
}
