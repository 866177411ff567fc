//! Where the cells of a CE are, so that an event finds them without a scan of the field.

use super::{At, CellSet, Sweep};

/// A list becomes a set rather than move more entries than this for one cell.
const LONGEST_SHIFT: usize = 96;

/// The cells of one CE.
#[derive(Clone, Debug)]
pub(super) enum Census {
    /// In reading order. Quick to walk and to clone.
    List(Vec<At>),
    /// Quick to change, for a CE that has many cells. It holds their number too.
    Set(Box<CellSet>, usize),
}

impl Default for Census {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl Census {
    /// `cells` is the number of cells in the field.
    #[inline]
    pub fn add(&mut self, at: At, cells: usize) {
        if let Self::List(list) = self {
            match rank(list, at.index()) {
                rank if list.len() - rank <= LONGEST_SHIFT => return list.insert(rank, at),
                _ => *self = Self::set_of(list, cells),
            }
        }
        if let Self::Set(set, count) = self {
            set.insert(at);
            *count += 1;
        }
    }

    #[inline]
    pub fn remove(&mut self, at: At, cells: usize) {
        if let Self::List(list) = self {
            match rank(list, at.index()) {
                rank if list.len() - rank <= LONGEST_SHIFT => {
                    list.remove(rank);
                    return;
                }
                _ => *self = Self::set_of(list, cells),
            }
        }
        if let Self::Set(set, count) = self {
            set.remove(at);
            *count -= 1;
        }
    }

    #[cold]
    fn set_of(list: &[At], cells: usize) -> Self {
        let mut set = CellSet::new(cells);
        list.iter().for_each(|&at| set.insert(at));
        Self::Set(Box::new(set), list.len())
    }

    /// Its first cell past `sweep`, to which that moves on.
    #[inline(always)]
    pub fn next(&self, sweep: &mut Sweep) -> Option<At> {
        let at = match self {
            Self::Set(set, _) => return set.next(sweep),
            Self::List(list) if sweep.backwards => *list[..rank(list, sweep.last)].last()?,
            Self::List(list) => *list.get(rank(list, sweep.last + 1))?,
        };
        sweep.last = at.index();
        Some(at)
    }

    /// Its first `wanted` cell past a forward `sweep`.
    #[inline(always)]
    pub fn find(&self, sweep: Sweep, mut wanted: impl FnMut(At) -> bool) -> Option<At> {
        match self {
            Self::Set(set, _) => set.find(sweep, wanted),
            Self::List(list) => {
                list[rank(list, sweep.last + 1)..].iter().copied().find(|&at| wanted(at))
            }
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::List(list) => list.len(),
            Self::Set(_, count) => *count,
        }
    }
}

/// The number of cells in `list` before `index`.
#[inline]
fn rank(list: &[At], index: usize) -> usize {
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
    fn a_census_agrees_with_a_plain_set_before_and_after_it_grows_large() {
        const CELLS: usize = 640;
        let (mut census, mut plain) = (Census::default(), BTreeSet::new());
        for step in 0..2000 {
            let index = 1 + step * 263 % (CELLS - 3);
            match plain.remove(&index) {
                true => census.remove(At::from_index(index), CELLS),
                false => {
                    plain.insert(index);
                    census.add(At::from_index(index), CELLS);
                }
            }
            let last = step * 71 % CELLS;
            let next = |backwards| census.next(&mut Sweep { last, backwards }).map(At::index);
            assert_eq!(next(false), plain.range(last + 1..).next().copied());
            assert_eq!(next(true), plain.range(..last).next_back().copied());
            let found = census.find(Sweep { last, backwards: false }, |at| at.index() % 9 == 0);
            assert_eq!(found.map(At::index), plain.range(last + 1..).copied().find(|n| n % 9 == 0));
            assert_eq!(census.count(), plain.len());
        }
        assert!(matches!(census, Census::Set(..)));
    }
}
