//! The playfield: an element for every cell, and a memory for the few that need one.

use super::census::Census;
use super::marks::Marks;
use super::{Cell, CellSet, Mark, Sweep};
use crate::model::element::Element;
use crate::model::grid::{Pos, Rect, Size};
use crate::sim::way::Way;

/// What the margin around the field holds. It has no properties, and play never creates it.
pub(in crate::sim) const OUTSIDE: Element = Element::DEFAULT;

/// A cell of the field or of its margin, numbered in reading order. The default is -1,-1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) struct At(u16);

impl At {
    pub const fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default)]
struct Slot {
    cell: Cell,
    home: At,
}

#[derive(Clone, Debug)]
pub(in crate::sim) struct Field {
    size: Size,
    /// What a step adds to a cell's number, by [`Way::index`], for straight ways only.
    steps: [i16; 16],
    /// The same for all ways.
    leaps: [i16; 16],
    tiles: Box<[Element]>,
    /// Each cell's place in `slots`. Cells with nothing to remember share the blank slot 0.
    slot_of: Box<[u16]>,
    slots: Vec<Slot>,
    spare_slots: Vec<u16>,
    /// By CE number, up to the last CE that has pages.
    censuses: Box<[Census]>,
    /// A hash of `tiles`, kept up as they change.
    tile_hash: u64,
    /// The cells that may have something to do in their turn.
    pub awake: CellSet,
    /// The cells whose memory was written lately, and may have to fade.
    pub fresh: CellSet,
    /// The cells that explode or are about to.
    pub burning: CellSet,
    pub marks: Marks,
}

impl Field {
    /// An empty field that keeps track of the first `tracked` CEs.
    pub fn new(size: Size, tracked: usize) -> Self {
        // One column of margin serves as both the right of a row and the left of the next.
        let stride = size.width + 1;
        let cells = (((size.height + 2) * stride + 1) as usize).next_multiple_of(64);
        let leaps: [i16; 16] = std::array::from_fn(|bits| {
            let way = Way::from_bits(bits as u8).settled();
            (way & Way::HORIZONTAL).sign() + (way & Way::VERTICAL).sign() * stride as i16
        });
        let mut field = Self {
            size,
            steps: std::array::from_fn(|bits| if bits.is_power_of_two() { leaps[bits] } else { 0 }),
            leaps,
            tiles: vec![OUTSIDE; cells].into(),
            slot_of: vec![0; cells].into(),
            slots: vec![Slot::default()],
            spare_slots: Vec::new(),
            censuses: vec![Census::default(); tracked].into(),

            tile_hash: 0,
            awake: CellSet::new(cells),
            fresh: CellSet::new(cells),
            burning: CellSet::new(cells),
            marks: Marks::new(cells),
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

    pub fn at(&self, pos: Pos) -> Option<At> {
        let inside = Rect::new(Pos::default(), self.size).contains(pos);
        inside.then(|| At(((pos.y + 1) * (self.size.width + 1) + pos.x + 1) as u16))
    }

    pub fn pos(&self, at: At) -> Pos {
        let stride = self.size.width as u16 + 1;
        Pos::new(i32::from(at.0 % stride) - 1, i32::from(at.0 / stride) - 1)
    }

    /// The neighbour in a straight `way`. Any other way leads nowhere, so to `at` itself.
    #[inline]
    pub fn step(&self, at: At, way: Way) -> At {
        At(at.0.wrapping_add_signed(self.steps[way.index()]))
    }

    /// The neighbour in a straight or diagonal `way`.
    #[inline]
    pub fn leap(&self, at: At, way: Way) -> At {
        At(at.0.wrapping_add_signed(self.leaps[way.index()]))
    }

    pub fn sweep(&self, backwards: bool) -> Sweep {
        Sweep { last: if backwards { self.len() - 1 } else { 0 }, backwards }
    }

    #[inline]
    pub fn tile(&self, at: At) -> Element {
        self.tiles[at.index()]
    }

    /// Replaces the element, and nothing else.
    #[inline]
    pub fn set_tile(&mut self, at: At, new: Element) {
        let old = std::mem::replace(&mut self.tiles[at.index()], new);
        if old == new {
            return;
        }
        let difference = u64::from(new.number()).wrapping_sub(old.number().into());
        self.tile_hash = self.tile_hash.wrapping_add(difference.wrapping_mul(weight(at)));
        if let Some(census) = self.censuses.get_mut(old.custom_index()) {
            census.remove(at, self.tiles.len());
        }
        if let Some(census) = self.censuses.get_mut(new.custom_index()) {
            census.add(at, self.tiles.len());
        }
    }

    /// False only if the cell's memory is blank.
    #[inline]
    pub fn remembers(&self, at: At) -> bool {
        self.slot_of[at.index()] != 0
    }

    /// Sets a CE value, at less cost than [`Field::cell_mut`].
    #[inline(always)]
    pub fn set_value(&mut self, at: At, value: i16) {
        match self.slot_of[at.index()] {
            slot @ 1.. if value != 0 => self.slots[usize::from(slot)].cell.value = value,
            _ => self.cell_mut(at).value = value,
        }
    }

    #[inline]
    pub fn cell(&self, at: At) -> &Cell {
        &self.slots[usize::from(self.slot_of[at.index()])].cell
    }

    #[inline(always)]
    pub fn cell_mut(&mut self, at: At) -> &mut Cell {
        self.fresh.insert(at);
        let slot = match self.slot_of[at.index()] {
            0 => self.claim_slot(at),
            slot => slot,
        };
        &mut self.slots[usize::from(slot)].cell
    }

    /// The memory of a cell that is known to have some, for a change that neither needs to fade
    /// nor leaves it blank.
    #[inline]
    pub fn busy_cell_mut(&mut self, at: At) -> &mut Cell {
        let slot = usize::from(self.slot_of[at.index()]);
        debug_assert!(slot != 0);
        &mut self.slots[slot].cell
    }

    fn claim_slot(&mut self, at: At) -> u16 {
        let slot = self.spare_slots.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u16 - 1
        });
        self.slots[usize::from(slot)].home = at;
        self.slot_of[at.index()] = slot;
        slot
    }

    /// Lets a frame pass over a fresh cell, and takes its slot back if that leaves it blank.
    #[inline]
    pub fn fade(&mut self, at: At) {
        let index = self.slot_of[at.index()];
        let slot = &mut self.slots[usize::from(index)];
        slot.cell.recent.fade();
        if slot.cell.recent.is_fading() {
            return;
        }
        self.fresh.remove(at);
        if index != 0
            && slot.cell.value | slot.cell.progress | slot.cell.wait == 0
            && slot.cell.is_blank()
        {
            self.slot_of[at.index()] = 0;
            self.spare_slots.push(index);
        }
    }

    /// The first cell of `element` past `sweep`, to which that moves on. It must be a tracked CE.
    #[inline(always)]
    pub fn next_of(&self, element: Element, sweep: &mut Sweep) -> Option<At> {
        self.censuses[element.custom_index()].next(sweep)
    }

    /// Replaces the values of the cells of a tracked CE past a forward `sweep`, except those marked
    /// as changed, until `update` declines one, which is returned. It must not make a value zero or
    /// change one that is.
    #[inline(always)]
    pub fn update_values(
        &mut self,
        element: Element,
        sweep: &mut Sweep,
        mut update: impl FnMut(i16) -> Option<i16>,
    ) -> Option<At> {
        let (slot_of, slots, marks) = (&self.slot_of[..], &mut self.slots[..], &self.marks);
        let declined = self.censuses[element.custom_index()].find(*sweep, |at| {
            let value = &mut slots[usize::from(slot_of[at.index()])].cell.value;
            !marks.has(at, Mark::CHANGED) && update(*value).map(|new| *value = new).is_none()
        })?;
        sweep.last = declined.index();
        Some(declined)
    }

    /// The first cell past `sweep` whose element is `wanted`, found by looking at every cell.
    pub fn next_where(&self, sweep: &mut Sweep, wanted: impl Fn(Element) -> bool) -> Option<At> {
        let is_it = |&tile: &Element| tile != OUTSIDE && wanted(tile);
        sweep.last = match sweep.backwards {
            true => self.tiles[..sweep.last].iter().rposition(is_it)?,
            false => sweep.last + 1 + self.tiles[sweep.last + 1..].iter().position(is_it)?,
        };
        Some(At::from_index(sweep.last))
    }

    pub fn count(&self, element: Element) -> usize {
        match self.censuses.get(element.custom_index()) {
            Some(census) => census.count(),
            None => self.rows().flatten().filter(|&&tile| tile == element).count(),
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Element]> {
        let stride = self.size.width as usize + 1;
        self.tiles.chunks(stride).skip(1).take(self.size.height as usize).map(|row| &row[1..])
    }

    pub fn tile_hash(&self) -> u64 {
        self.tile_hash
    }

    /// The cells that remember anything, in no particular order.
    pub fn memories(&self) -> impl Iterator<Item = (At, &Cell)> {
        let in_use = self.slots.iter().filter(|slot| !slot.cell.is_blank());
        in_use.map(|slot| (slot.home, &slot.cell))
    }

    /// The memories of all cells that have one, for a change that leaves none blank.
    pub fn memories_mut(&mut self) -> impl Iterator<Item = &mut Cell> {
        self.slots[1..].iter_mut().map(|slot| &mut slot.cell)
    }
}

/// What a cell's element number is multiplied by in the hash of all.
#[inline]
fn weight(at: At) -> u64 {
    let product = u64::from(at.0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) | 1
}
