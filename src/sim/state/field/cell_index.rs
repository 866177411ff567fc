//! An index of the cells that hold one CE, so that an event finds them without scanning the field.

use crate::sim::state::{CellId, CellSet, Scan};

/// A list is converted to a set when adding or removing a cell would shift more entries than this.
const LONGEST_SHIFT: usize = 16;

/// The cells of one CE.
#[derive(Clone, Debug)]
pub(super) enum CellIndex {
    /// In reading order. Quick to walk and to clone.
    List(Vec<CellId>),
    /// Quick to change, for a CE that has many cells. The number is their count.
    Set(Box<CellSet>, usize),
}

impl Default for CellIndex {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl CellIndex {
    /// `cells` is the number of cells in the field.
    #[inline(always)]
    pub fn add(&mut self, at: CellId, cells: usize) {
        if let Self::List(list) = self {
            if is_near_end(list, at) {
                list.push(at);
                let (mut place, list) = (list.len() - 1, &mut list[..]);
                while place > 0 && list[place - 1].index() > at.index() {
                    list[place] = list[place - 1];
                    place -= 1;
                }
                list[place] = at;
                return;
            }
            *self = Self::set_of(list, cells);
        }
        if let Self::Set(set, count) = self {
            set.insert(at);
            *count += 1;
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, at: CellId, cells: usize) {
        if let Self::List(list) = self {
            if is_near_end(list, at) {
                // The cells behind it each move up by one, from the last.
                let Some(mut moved) = list.pop() else { return };
                let mut earlier = &mut list[..];
                while let [rest @ .., last] = earlier
                    && moved != at
                {
                    (moved, earlier) = (std::mem::replace(last, moved), rest);
                }
                return;
            }
            *self = Self::set_of(list, cells);
        }
        if let Self::Set(set, count) = self {
            set.remove(at);
            *count -= 1;
            if *count == 0 {
                *self = Self::default();
            }
        }
    }

    #[cold]
    fn set_of(list: &[CellId], cells: usize) -> Self {
        let mut set = CellSet::new(cells);
        list.iter().for_each(|&at| set.insert(at));
        Self::Set(Box::new(set), list.len())
    }

    /// The next cell that `scan` comes to. Moves `scan` there.
    #[inline(always)]
    pub fn next(&self, scan: &mut Scan) -> Option<CellId> {
        let at = match self {
            Self::Set(set, _) => return set.next(scan),
            Self::List(list) if scan.backwards => *list[..rank(list, scan.last)].last()?,
            Self::List(list) => *list.get(rank(list, scan.last + 1))?,
        };
        scan.last = at.index();
        Some(at)
    }

    /// Two cells between which all lie that a forward `scan` has yet to come to, if it has any.
    #[inline(always)]
    pub fn span(&self, mut scan: Scan) -> Option<(CellId, CellId)> {
        let last = match self {
            Self::Set(set, _) => set.last(),
            Self::List(list) => list.last().copied(),
        };
        Some((self.next(&mut scan)?, last?))
    }

    /// How many of `count` cells a forward `scan` has yet to come to, and the cell after those.
    #[inline(always)]
    pub fn skip(&self, scan: Scan, count: usize) -> (usize, Option<CellId>) {
        match self {
            Self::Set(set, _) => set.skip(scan, count),
            Self::List(list) => {
                let ahead = &list[rank(list, scan.last + 1)..];
                (ahead.len().min(count), ahead.get(count).copied())
            }
        }
    }

    /// The next `wanted` cell that a forward `scan` would come to.
    #[inline(always)]
    pub fn find(&self, scan: Scan, mut wanted: impl FnMut(CellId) -> bool) -> Option<CellId> {
        match self {
            Self::Set(set, _) => set.find(scan, wanted),
            Self::List(list) => {
                let mut ahead = &list[rank(list, scan.last + 1)..];
                while let [at, rest @ ..] = ahead {
                    if wanted(*at) {
                        return Some(*at);
                    }
                    ahead = rest;
                }
                None
            }
        }
    }
}

/// Whether few enough cells of `list` lie behind `at` to shift them.
#[inline(always)]
fn is_near_end(list: &[CellId], at: CellId) -> bool {
    list.len() <= LONGEST_SHIFT || list[list.len() - LONGEST_SHIFT].index() <= at.index()
}

/// The number of cells in `list` before `index`.
#[inline]
fn rank(list: &[CellId], index: usize) -> usize {
    match list {
        [first, ..] if index <= first.index() => 0,
        [.., last] if index > last.index() => list.len(),
        _ => list.partition_point(|at| at.index() < index),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn an_index_agrees_with_a_plain_set_before_and_after_it_grows_large() {
        const CELLS: usize = 640;
        let (mut cell_index, mut plain) = (CellIndex::default(), BTreeSet::new());
        for step in 0..2000 {
            let index = 1 + step * 263 % (CELLS - 3);
            match plain.remove(&index) {
                true => cell_index.remove(CellId::from_index(index), CELLS),
                false => {
                    plain.insert(index);
                    cell_index.add(CellId::from_index(index), CELLS);
                }
            }
            let last = step * 71 % CELLS;
            let next =
                |backwards| cell_index.next(&mut Scan { last, backwards }).map(CellId::index);
            assert_eq!(next(false), plain.range(last + 1..).next().copied());
            assert_eq!(next(true), plain.range(..last).next_back().copied());
            let (forwards, count) = (Scan { last, backwards: false }, step % 150);
            let ahead = Vec::from_iter(plain.range(last + 1..).map(|&it| CellId::from_index(it)));
            let skipped = (ahead.len().min(count), ahead.get(count).copied());
            assert_eq!(cell_index.skip(forwards, count), skipped);
            assert_eq!(
                cell_index.span(forwards),
                ahead.first().copied().zip(ahead.last().copied())
            );
            let found = cell_index.find(forwards, |at| at.index() % 9 == 0);
            assert_eq!(
                found.map(CellId::index),
                plain.range(last + 1..).copied().find(|n| n % 9 == 0)
            );
        }
        assert!(matches!(cell_index, CellIndex::Set(..)));
    }
}
