//! The playfield: an element for every cell, and extra state for the few cells that need it.

use super::cell_index::CellIndex;
use super::marks::Marks;
use super::{CellId, CellSet, CellState, Mark, Scan};
use crate::model::element::Element;
use crate::model::grid::{Pos, Rect, Size};
use crate::sim::dir_mask::DirMask;

/// What the margin around the field holds. It has no properties, and play never creates it.
pub(in crate::sim) const OUTSIDE: Element = Element::DEFAULT;

#[derive(Clone, Debug, Default)]
struct StateSlot {
    cell: CellState,
    owner: CellId,
}

#[derive(Clone, Debug)]
pub(in crate::sim) struct Field {
    size: Size,
    /// The offset from a cell's number to its neighbour's, by [`DirMask::index`]; 0 for diagonals.
    steps: [i16; 16],
    /// The same, with diagonals.
    neighbour_offsets: [i16; 16],
    tiles: Box<[Element]>,
    /// Each cell's index in `slots`. Cells without state share the blank slot 0.
    slot_of: Box<[u16]>,
    slots: Vec<StateSlot>,
    spare_slots: Vec<u16>,
    /// By CE number, up to the last CE that has pages.
    cell_indexes: Box<[CellIndex]>,
    /// A hash of `tiles`, kept up as they change.
    tile_hash: u64,
    /// The cells that may have something to do in their turn.
    pub awake: CellSet,
    /// The cells whose state was written lately, and has to be aged at the start of a frame.
    pub recently_written: CellSet,
    /// The cells that explode or are about to.
    pub burning: CellSet,
    pub marks: Marks,
}

impl Field {
    /// An empty field that indexes the cells of the first `tracked` CEs.
    pub fn new(size: Size, tracked: usize) -> Self {
        // One column of margin serves as both the right of a row and the left of the next.
        let move_step = size.width + 1;
        let cells = (((size.height + 2) * move_step + 1) as usize).next_multiple_of(64);
        let neighbour_offsets: [i16; 16] = std::array::from_fn(|bits| {
            let dir = DirMask::from_bits(bits as u8).without_opposites();
            (dir & DirMask::HORIZONTAL).sign() + (dir & DirMask::VERTICAL).sign() * move_step as i16
        });
        let mut field = Self {
            size,
            steps: std::array::from_fn(|bits| {
                if bits.is_power_of_two() { neighbour_offsets[bits] } else { 0 }
            }),
            neighbour_offsets,
            tiles: vec![OUTSIDE; cells].into(),
            slot_of: vec![0; cells].into(),
            slots: vec![StateSlot::default()],
            spare_slots: Vec::new(),
            cell_indexes: vec![CellIndex::default(); tracked].into(),

            tile_hash: 0,
            awake: CellSet::new(cells),
            recently_written: CellSet::new(cells),
            burning: CellSet::new(cells),
            marks: Marks::new(cells),
        };
        for y in 0..size.height {
            let first = ((y + 1) * move_step + 1) as usize;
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
        let move_step = self.size.width as u16 + 1;
        Pos::new(i32::from(at.0 % move_step) - 1, i32::from(at.0 / move_step) - 1)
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

    /// Replaces the element, and nothing else.
    #[inline]
    pub fn set_tile(&mut self, at: CellId, new: Element) {
        let old = std::mem::replace(&mut self.tiles[at.index()], new);
        if old == new {
            return;
        }
        let difference = u64::from(new.number()).wrapping_sub(old.number().into());
        self.tile_hash = self.tile_hash.wrapping_add(difference.wrapping_mul(weight(at)));
        if let Some(cell_index) = self.cell_indexes.get_mut(old.custom_index()) {
            cell_index.remove(at, self.tiles.len());
        }
        if let Some(cell_index) = self.cell_indexes.get_mut(new.custom_index()) {
            cell_index.add(at, self.tiles.len());
        }
    }

    /// Whether the cell has a slot. If not, its state is certainly blank.
    #[inline]
    pub fn has_state(&self, at: CellId) -> bool {
        self.slot_of[at.index()] != 0
    }

    /// Sets a CE value, at less cost than [`Field::cell_mut`].
    #[inline(always)]
    pub fn set_value(&mut self, at: CellId, value: i16) {
        match self.slot_of[at.index()] {
            slot @ 1.. if value != 0 => self.slots[usize::from(slot)].cell.value = value,
            _ => self.cell_mut(at).value = value,
        }
    }

    #[inline]
    pub fn cell(&self, at: CellId) -> &CellState {
        &self.slots[usize::from(self.slot_of[at.index()])].cell
    }

    #[inline(always)]
    pub fn cell_mut(&mut self, at: CellId) -> &mut CellState {
        self.recently_written.insert(at);
        let slot = match self.slot_of[at.index()] {
            0 => self.claim_slot(at),
            slot => slot,
        };
        &mut self.slots[usize::from(slot)].cell
    }

    /// A faster [`Field::cell_mut`] for a cell that already has a slot. The caller must not touch
    /// `recent` or leave the state blank.
    #[inline]
    pub fn existing_cell_mut(&mut self, at: CellId) -> &mut CellState {
        let slot = usize::from(self.slot_of[at.index()]);
        debug_assert!(slot != 0);
        &mut self.slots[slot].cell
    }

    fn claim_slot(&mut self, at: CellId) -> u16 {
        let slot = self.spare_slots.pop().unwrap_or_else(|| {
            self.slots.push(StateSlot::default());
            self.slots.len() as u16 - 1
        });
        self.slots[usize::from(slot)].owner = at;
        self.slot_of[at.index()] = slot;
        slot
    }

    /// Ages a recently written cell by one frame, and frees its slot if its state is now blank.
    #[inline]
    pub fn age(&mut self, at: CellId) {
        let index = self.slot_of[at.index()];
        let slot = &mut self.slots[usize::from(index)];
        slot.cell.recent.age();
        if slot.cell.recent.is_running() {
            return;
        }
        self.recently_written.remove(at);
        if index != 0
            && slot.cell.value | slot.cell.progress | slot.cell.wait == 0
            && slot.cell.is_blank()
        {
            self.slot_of[at.index()] = 0;
            self.spare_slots.push(index);
        }
    }

    /// The next cell of `element`, a tracked CE, that `scan` comes to. Moves `scan` there.
    #[inline(always)]
    pub fn next_of(&self, element: Element, scan: &mut Scan) -> Option<CellId> {
        self.cell_indexes[element.custom_index()].next(scan)
    }

    /// Applies `update` to the CE value of each cell of `element` that a forward `scan` has not
    /// passed yet, skipping cells marked as changed. Stops at the first cell for which `update`
    /// returns `None`, and returns that cell. `update` must not change a value to or from zero.
    #[inline(always)]
    pub fn update_values(
        &mut self,
        element: Element,
        scan: &mut Scan,
        mut update: impl FnMut(i16) -> Option<i16>,
    ) -> Option<CellId> {
        let (slot_of, slots, marks) = (&self.slot_of[..], &mut self.slots[..], &self.marks);
        let declined = self.cell_indexes[element.custom_index()].find(*scan, |at| {
            let value = &mut slots[usize::from(slot_of[at.index()])].cell.value;
            !marks.has(at, Mark::CHANGED) && update(*value).map(|new| *value = new).is_none()
        })?;
        scan.last = declined.index();
        Some(declined)
    }

    /// The next cell with a `wanted` element that `scan` comes to. Unlike `next_of`, this reads
    /// every cell.
    pub fn next_where(&self, scan: &mut Scan, wanted: impl Fn(Element) -> bool) -> Option<CellId> {
        let is_it = |&tile: &Element| tile != OUTSIDE && wanted(tile);
        scan.last = match scan.backwards {
            true => self.tiles[..scan.last].iter().rposition(is_it)?,
            false => scan.last + 1 + self.tiles[scan.last + 1..].iter().position(is_it)?,
        };
        Some(CellId::from_index(scan.last))
    }

    pub fn count(&self, element: Element) -> usize {
        match self.cell_indexes.get(element.custom_index()) {
            Some(cell_index) => cell_index.count(),
            None => self.rows().flatten().filter(|&&tile| tile == element).count(),
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Element]> {
        let move_step = self.size.width as usize + 1;
        self.tiles.chunks(move_step).skip(1).take(self.size.height as usize).map(|row| &row[1..])
    }

    pub fn tile_hash(&self) -> u64 {
        self.tile_hash
    }

    /// The cells whose state is not blank, in no particular order.
    pub fn states(&self) -> impl Iterator<Item = (CellId, &CellState)> {
        let in_use = self.slots.iter().filter(|slot| !slot.cell.is_blank());
        in_use.map(|slot| (slot.owner, &slot.cell))
    }

    /// The state in every slot. The caller must not leave one blank.
    pub fn states_mut(&mut self) -> impl Iterator<Item = &mut CellState> {
        self.slots[1..].iter_mut().map(|slot| &mut slot.cell)
    }
}

/// What a cell's element number is multiplied by in the hash of all.
#[inline]
fn weight(at: CellId) -> u64 {
    let product = u64::from(at.0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) | 1
}
