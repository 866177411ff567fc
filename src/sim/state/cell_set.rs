//! A set of cells that can be walked in the game's order while it changes.

use super::At;

/// A walk over the field. It sees a cell that joins a set ahead of it, as the game's scan would.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Sweep {
    /// The cell seen last, or one just outside the field before the first.
    pub last: usize,
    pub backwards: bool,
}

/// One bit a cell, under one summary bit for each word that is not zero.
#[derive(Clone, Debug)]
pub(in crate::sim) struct CellSet {
    words: Box<[u64]>,
    summary: Summary,
}

impl CellSet {
    pub fn new(cells: usize) -> Self {
        Self { words: vec![0; cells / 64 + 1].into(), summary: Summary::default() }
    }

    #[inline]
    pub fn insert(&mut self, at: At) {
        self.words[at.index() / 64] |= 1 << (at.index() % 64);
        self.summary.insert(at.index() / 64);
    }

    #[inline]
    pub fn remove(&mut self, at: At) {
        let word = &mut self.words[at.index() / 64];
        *word &= !(1 << (at.index() % 64));
        if *word == 0 {
            self.summary.remove(at.index() / 64);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.summary.0 == [0; SUMMARY_WORDS]
    }

    /// The first member past `sweep`, to which that moves on.
    #[inline(always)]
    pub fn next(&self, sweep: &mut Sweep) -> Option<At> {
        let (word, bit) = (sweep.last / 64, sweep.last % 64);
        let (word, bits) = match beyond(self.words[word], bit, sweep.backwards) {
            0 => self.summary.past(word, sweep.backwards).map(|word| (word, self.words[word]))?,
            bits => (word, bits),
        };
        sweep.last = word * 64 + first(bits, sweep.backwards);
        Some(At::from_index(sweep.last))
    }

    /// The first `wanted` member past a forward `sweep`.
    #[inline(always)]
    pub fn find(&self, sweep: Sweep, mut wanted: impl FnMut(At) -> bool) -> Option<At> {
        let mut word = sweep.last / 64;
        let mut bits = beyond(self.words[word], sweep.last % 64, false);
        loop {
            while bits != 0 {
                let at = At::from_index(word * 64 + first(bits, false));
                if wanted(at) {
                    return Some(at);
                }
                bits &= bits - 1;
            }
            word = self.summary.past(word, false)?;
            bits = self.words[word];
        }
    }
}

/// Enough for the largest field with its margin.
const SUMMARY_WORDS: usize = 5;

/// A set of runs of 64 cells.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary([u64; SUMMARY_WORDS]);

impl Summary {
    #[inline]
    pub fn insert(&mut self, run: usize) {
        self.0[run / 64] |= 1 << (run % 64);
    }

    #[inline]
    pub fn remove(&mut self, run: usize) {
        self.0[run / 64] &= !(1 << (run % 64));
    }

    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(word * 64 + first(bits, false));
                bits &= bits - 1;
            }
        }
    }

    /// The first member after `run`, or the last one before it.
    #[inline]
    pub fn past(&self, run: usize, backwards: bool) -> Option<usize> {
        let mut word = run / 64;
        let mut bits = beyond(self.0[word], run % 64, backwards);
        while bits == 0 {
            word = if backwards { word.wrapping_sub(1) } else { word + 1 };
            bits = *self.0.get(word)?;
        }
        Some(word * 64 + first(bits, backwards))
    }
}

#[inline]
fn beyond(bits: u64, bit: usize, backwards: bool) -> u64 {
    bits & if backwards { (1 << bit) - 1 } else { !1 << bit }
}

#[inline]
fn first(bits: u64, backwards: bool) -> usize {
    (if backwards { 63 - bits.leading_zeros() } else { bits.trailing_zeros() }) as usize
}
