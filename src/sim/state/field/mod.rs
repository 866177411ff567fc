//! The playfield: its shape and its elements. `pool` adds the cells' state, and `agenda` their turns.

mod agenda;
mod cell_index;
mod pool;
mod wheel;

use self::agenda::Agenda;
use self::cell_index::CellIndex;
use self::pool::Pool;
use super::flags::Flags;
use super::{Actor, CellId, CellSet, Mark, PlayerId, Scan};
use crate::model::element::Element;
use crate::model::grid::{Pos, Rect, Size};
use crate::sim::dir_mask::DirMask;

/// What the margin around the field holds. It has no properties, and play never creates it.
pub(in crate::sim) const OUTSIDE: Element = Element::DEFAULT;

#[derive(Clone, Debug)]
pub(in crate::sim) struct Field {
    size: Size,
    /// The offset from a cell's number to its neighbour's, by [`DirMask::index`]; 0 for diagonals.
    steps: [i16; 16],
    /// The same, with diagonals.
    neighbour_offsets: [i16; 16],
    tiles: Box<[Element]>,
    /// A hash of `tiles` and of the cells that players take up, kept up as they change.
    hash: u64,
    /// The cells of the CEs that events have to find, in the order that the rules give them.
    cell_indexes: Box<[CellIndex]>,
    pool: Pool,
    agenda: Agenda,
    pub flags: Flags,
    /// The cells that explode or are about to.
    pub burning: CellSet,
    /// The cells that a step or a snap keeps blocked for some frames.
    pub fading: CellSet,
}

impl Field {
    /// An empty field with this many indexes of cells.
    pub fn new(size: Size, indexes: usize) -> Self {
        // One column of margin serves as both the right of a row and the left of the next.
        let stride = size.width + 1;
        let cells = (((size.height + 2) * stride + 1) as usize).next_multiple_of(64);
        let neighbour_offsets: [i16; 16] = std::array::from_fn(|bits| {
            let dir = DirMask::from_bits(bits as u8).without_opposites();
            (dir & DirMask::HORIZONTAL).sign() + (dir & DirMask::VERTICAL).sign() * stride as i16
        });
        let mut field = Self {
            size,
            steps: std::array::from_fn(|bits| {
                if bits.is_power_of_two() { neighbour_offsets[bits] } else { 0 }
            }),
            neighbour_offsets,
            tiles: vec![OUTSIDE; cells].into(),
            hash: 0,
            cell_indexes: vec![CellIndex::default(); indexes].into(),
            pool: Pool::new(cells),
            agenda: Agenda::new(cells),
            flags: Flags::new(cells),
            burning: CellSet::new(cells),
            fading: CellSet::new(cells),
        };
        for y in 0..size.height {
            let first = ((y + 1) * stride + 1) as usize;
            field.tiles[first..][..size.width as usize].fill(Element::EMPTY_SPACE);
        }
        field
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of cells, with the margin.
    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    pub fn at(&self, pos: Pos) -> Option<CellId> {
        let inside = Rect::new(Pos::default(), self.size).contains(pos);
        inside.then(|| CellId(((pos.y + 1) * (self.size.width + 1) + pos.x + 1) as u16))
    }

    pub fn pos(&self, at: CellId) -> Pos {
        let stride = self.size.width as u16 + 1;
        Pos::new(i32::from(at.0 % stride) - 1, i32::from(at.0 / stride) - 1)
    }

    /// The neighbour in the straight direction `dir`; `at` itself for any other direction.
    #[inline]
    pub fn step(&self, at: CellId, dir: DirMask) -> CellId {
        CellId(at.0.wrapping_add_signed(self.steps[dir.index()]))
    }

    /// The neighbour in the straight or diagonal direction `dir`.
    #[inline]
    pub fn neighbour(&self, at: CellId, dir: DirMask) -> CellId {
        CellId(at.0.wrapping_add_signed(self.neighbour_offsets[dir.index()]))
    }

    pub fn scan(&self, backwards: bool) -> Scan {
        Scan { last: if backwards { self.len() - 1 } else { 0 }, backwards }
    }

    #[inline]
    pub fn tile(&self, at: CellId) -> Element {
        self.tiles[at.index()]
    }

    #[inline]
    pub fn is_inside(&self, at: CellId) -> bool {
        self.tile(at) != OUTSIDE
    }

    /// Replaces the element `old` by `new`, and nothing else.
    #[inline(always)]
    pub fn set_tile(&mut self, at: CellId, old: Element, new: Element) {
        if self.flags.has(at, Mark::OFF_DUTY) {
            self.wake(at);
        }
        self.tiles[at.index()] = new;
        self.rehash(at, i64::from(new.number()) - i64::from(old.number()));
    }

    /// Makes the cell count as taken by a player, or by none.
    pub fn set_player(&mut self, at: CellId, who: Option<PlayerId>) {
        let code = |who: Option<PlayerId>| who.map_or(0, |who| i64::from(who.bit()) << 16);
        self.rehash(at, code(who) - code(self.flags.player(at)));
        self.flags.set_player(at, who);
    }

    #[inline]
    fn rehash(&mut self, at: CellId, difference: i64) {
        self.hash = self.hash.wrapping_add(difference.cast_unsigned().wrapping_mul(weight(at)));
    }

    /// Sets marks that last for the frame. A halted cell loses a turn, so it cannot doze on.
    #[inline]
    pub fn mark(&mut self, at: CellId, mark: Mark) {
        if mark == Mark::HALTED {
            self.end_doze(at);
        }
        self.flags.mark(at, mark);
    }

    #[inline]
    pub fn add_to_index(&mut self, index: u8, at: CellId) {
        self.cell_indexes[usize::from(index)].add(at, self.tiles.len());
    }

    #[inline]
    pub fn remove_from_index(&mut self, index: u8, at: CellId) {
        self.cell_indexes[usize::from(index)].remove(at, self.tiles.len());
    }

    /// The next cell of an index that `scan` comes to. Moves `scan` there.
    #[inline(always)]
    pub fn next_in(&self, index: u8, scan: &mut Scan) -> Option<CellId> {
        self.cell_indexes[usize::from(index)].next(scan)
    }

    /// The next cell of an index that a forward `scan` comes to and that is not marked as changed.
    /// Moves `scan` there.
    #[inline(always)]
    pub fn next_unchanged(&self, index: u8, scan: &mut Scan) -> Option<CellId> {
        let is_changed = self.flags.of_all(Mark::CHANGED);
        let at = self.cell_indexes[usize::from(index)].find(*scan, |at| !is_changed(at))?;
        scan.last = at.index();
        Some(at)
    }

    /// Moves a forward `scan` past up to `count` cells of an index that are not marked as changed,
    /// and on to the next such cell. Returns how many it has passed, and that cell.
    #[inline]
    pub fn skip_unchanged(
        &self,
        index: u8,
        scan: &mut Scan,
        count: usize,
    ) -> (usize, Option<CellId>) {
        let cells = &self.cell_indexes[usize::from(index)];
        let (passed, stop) = match cells.span(*scan) {
            Some((first, last)) if !self.flags.may_be_marked(first, last) => {
                cells.skip(*scan, count)
            }
            _ => {
                let mut seen = 0;
                let stop = cells.find(*scan, |at| {
                    seen += usize::from(!self.flags.has(at, Mark::CHANGED));
                    seen > count
                });
                (seen.min(count), stop)
            }
        };
        if let Some(at) = stop {
            scan.last = at.index();
        }
        (passed, stop)
    }

    /// Gives each cell of an index that a forward `scan` has not passed yet the CE value that
    /// `update` returns for it, skipping cells marked as changed. Stops at the first cell for which
    /// that is `None`, and returns that cell.
    #[inline(always)]
    pub fn update_values(
        &mut self,
        index: u8,
        scan: &mut Scan,
        mut update: impl FnMut(&Actor) -> Option<i16>,
    ) -> Option<CellId> {
        loop {
            let (slot_of, slots, flags) = (
                &self.pool.slot_of[..],
                &mut self.pool.slots[..],
                self.flags.of_all(Mark::CHANGED),
            );
            // The value of a cell that has no slot for it yet.
            let mut first_value = None;
            let at = self.cell_indexes[usize::from(index)].find(
                *scan,
                #[inline(always)]
                |at| {
                    if flags(at) {
                        return false;
                    }
                    let slot = slot_of[at.index()];
                    let actor = &mut slots[usize::from(slot)].actor;
                    let Some(value) = update(actor) else { return true };
                    if value == actor.value {
                        return false;
                    } else if slot == 0 {
                        first_value = Some(value);
                        return true;
                    }
                    actor.value = value;
                    false
                },
            )?;
            scan.last = at.index();
            let Some(value) = first_value else { return Some(at) };
            self.set_value(at, value);
        }
    }

    /// The next cell with a `wanted` element that `scan` comes to. Unlike `next_in`, this reads
    /// every cell.
    pub fn next_where(&self, scan: &mut Scan, wanted: impl Fn(Element) -> bool) -> Option<CellId> {
        let is_it = |&tile: &Element| tile != OUTSIDE && wanted(tile);
        scan.last = match scan.backwards {
            true => self.tiles[..scan.last].iter().rposition(is_it)?,
            false => scan.last + 1 + self.tiles[scan.last + 1..].iter().position(is_it)?,
        };
        Some(CellId::from_index(scan.last))
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Element]> {
        let stride = self.size.width as usize + 1;
        self.tiles.chunks(stride).skip(1).take(self.size.height as usize).map(|row| &row[1..])
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }
}

/// What a cell's element number is multiplied by in the hash of all.
#[inline]
fn weight(at: CellId) -> u64 {
    let product = u64::from(at.0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) | 1
}
