//! A set of cells that can be walked in the game's order while it changes.

use super::CellId;

/// A position in a scan of the field. As in the game, a scan visits a cell that joins the set ahead
/// of it.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Scan {
    /// The cell seen last, or one just outside the field before the first.
    pub last: usize,
    pub backwards: bool,
}

impl Scan {
    /// Whether the cell lies ahead.
    #[inline]
    pub fn will_reach(self, at: CellId) -> bool {
        if self.backwards { at.index() < self.last } else { at.index() > self.last }
    }
}

/// One bit for each cell, and a summary bit for each word that is not zero.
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
    pub fn insert(&mut self, at: CellId) {
        self.words[at.index() / 64] |= 1 << (at.index() % 64);
        self.summary.insert(at.index() / 64);
    }

    #[inline]
    pub fn remove(&mut self, at: CellId) {
        let word = &mut self.words[at.index() / 64];
        *word &= !(1 << (at.index() % 64));
        if *word == 0 {
            self.summary.remove(at.index() / 64);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.summary.is_empty()
    }

    pub fn any(&self, wanted: impl FnMut(CellId) -> bool) -> bool {
        // Cell 0 lies in the margin.
        self.find(Scan { last: 0, backwards: false }, wanted).is_some()
    }

    /// The next member that `scan` comes to. Moves `scan` there.
    #[inline(always)]
    pub fn next(&self, scan: &mut Scan) -> Option<CellId> {
        scan.last = match scan.backwards {
            false => self.past(scan.last, false),
            true => self.before(scan.last),
        }?;
        Some(CellId::from_index(scan.last))
    }

    #[cold]
    fn before(&self, cell: usize) -> Option<usize> {
        self.past(cell, true)
    }

    #[inline(always)]
    fn past(&self, cell: usize, backwards: bool) -> Option<usize> {
        let word = cell / 64;
        let (word, bits) = match beyond(self.words[word], cell % 64, backwards) {
            0 => self.summary.past(word, backwards).map(|word| (word, self.words[word]))?,
            bits => (word, bits),
        };
        Some(word * 64 + first(bits, backwards))
    }

    pub fn last(&self) -> Option<CellId> {
        self.past(self.words.len() * 64 - 1, true).map(CellId::from_index)
    }

    /// How many of `count` members a forward `scan` has yet to come to, and the member after those.
    pub fn skip(&self, scan: Scan, count: usize) -> (usize, Option<CellId>) {
        let (mut word, mut passed) = (scan.last / 64, 0);
        let mut bits = beyond(self.words[word], scan.last % 64, false);
        while passed + bits.count_ones() as usize <= count {
            passed += bits.count_ones() as usize;
            let Some(next) = self.summary.past(word, false) else { return (passed, None) };
            (word, bits) = (next, self.words[next]);
        }
        (passed..count).for_each(|_| bits &= bits - 1);
        (count, Some(CellId::from_index(word * 64 + first(bits, false))))
    }

    /// The next `wanted` member that a forward `scan` would come to.
    #[inline(always)]
    pub fn find(&self, scan: Scan, mut wanted: impl FnMut(CellId) -> bool) -> Option<CellId> {
        let mut word = scan.last / 64;
        let mut bits = beyond(self.words[word], scan.last % 64, false);
        loop {
            while bits != 0 {
                let at = CellId::from_index(word * 64 + first(bits, false));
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

/// One bit for each run of 64 cells, so that a scan can skip the empty runs.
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

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(word * 64 + first(bits, false));
                bits &= bits - 1;
            }
        }
    }

    /// Whether any run from `first` to `last` is a member.
    #[inline]
    pub fn has_any(&self, first: usize, last: usize) -> bool {
        self.0[first / 64] >> (first % 64) & 1 == 1
            || self.past(first, false).is_some_and(|run| run <= last)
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
