//! The state of the few cells that have any besides their element.

use super::Field;
use crate::sim::state::{Actor, CellId, Colony, Idling, Mark, Momentum, Site};

/// Slots that have become blank are freed once in this many frames.
const SWEEP_PERIOD: u32 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub actor: Actor,
    pub site: Site,
    /// As it was at the age `stamp` of the pool.
    momentum: Momentum,
    stamp: u32,
    pub doze: Option<Doze>,
    pub owner: CellId,
}

/// The idle turns that a cell has taken in advance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Doze {
    /// The round of its next real turn.
    pub due: u8,
    pub idling: Idling,
}

#[derive(Clone, Debug)]
pub(super) struct Pool {
    /// Each cell's index in `slots`. Cells without state share the blank slot 0.
    pub slot_of: Box<[u16]>,
    pub slots: Vec<Slot>,
    /// The frames by which all momentum has worn off.
    age: u32,
}

impl Pool {
    pub fn new(cells: usize) -> Self {
        Self { slot_of: vec![0; cells].into(), slots: vec![Slot::default()], age: 0 }
    }

    #[inline(always)]
    pub fn get(&self, at: CellId) -> &Slot {
        &self.slots[usize::from(self.slot_of[at.index()])]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, at: CellId) -> &mut Slot {
        let index = match self.slot_of[at.index()] {
            0 => self.claim(at),
            index => index,
        };
        &mut self.slots[usize::from(index)]
    }

    #[inline(never)]
    fn claim(&mut self, owner: CellId) -> u16 {
        let index = self.slots.len() as u16;
        self.slots.push(Slot { owner, ..Slot::default() });
        self.slot_of[owner.index()] = index;
        index
    }

    #[inline]
    pub fn momentum(&self, slot: &Slot) -> Momentum {
        slot.momentum.after(self.age.wrapping_sub(slot.stamp))
    }

    #[inline]
    fn is_blank(&self, slot: &Slot) -> bool {
        (slot.actor, slot.site, self.momentum(slot)) == Default::default()
    }

    #[inline(never)]
    fn sweep(&mut self) {
        for index in (1..self.slots.len()).rev() {
            if self.is_blank(&self.slots[index]) {
                let owner = self.slots.swap_remove(index).owner;
                if let Some(moved) = self.slots.get(index) {
                    self.slot_of[moved.owner.index()] = index as u16;
                }
                self.slot_of[owner.index()] = 0;
            }
        }
    }
}

impl Field {
    /// The counters of a dozing cell are ahead of time, but are zero exactly when the true ones
    /// are. [`Field::actor_now`] has those.
    #[inline]
    pub fn actor(&self, at: CellId) -> &Actor {
        &self.pool.get(at).actor
    }

    #[inline]
    pub fn site(&self, at: CellId) -> &Site {
        &self.pool.get(at).site
    }

    #[inline]
    pub fn momentum(&self, at: CellId) -> Momentum {
        self.pool.momentum(self.pool.get(at))
    }

    /// If not, the cell's state is certainly blank.
    #[inline]
    pub fn has_state(&self, at: CellId) -> bool {
        self.pool.slot_of[at.index()] != 0
    }

    #[inline(always)]
    pub fn actor_mut(&mut self, at: CellId) -> &mut Actor {
        self.end_doze(at);
        &mut self.pool.get_mut(at).actor
    }

    #[inline(always)]
    pub fn site_mut(&mut self, at: CellId) -> &mut Site {
        &mut self.pool.get_mut(at).site
    }

    /// Readies the cell for an element with `value`, whose coming is its change and its turn.
    #[inline(always)]
    pub fn renew(&mut self, at: CellId, value: i16) {
        self.end_doze(at);
        self.flags.mark(at, Mark::OF_TURN);
        if self.has_state(at) || value != 0 {
            self.pool.get_mut(at).actor = Actor { value, ..Actor::default() };
        }
    }

    /// Sets a CE value, which a cell can doze through.
    #[inline(always)]
    pub fn set_value(&mut self, at: CellId, value: i16) {
        self.pool.get_mut(at).actor.value = value;
    }

    #[inline]
    pub fn change_momentum(&mut self, at: CellId, change: impl FnOnce(&mut Momentum)) {
        self.end_doze(at);
        let age = self.pool.age;
        let slot = self.pool.get_mut(at);
        (slot.momentum, slot.stamp) = (slot.momentum.after(age.wrapping_sub(slot.stamp)), age);
        change(&mut slot.momentum);
    }

    /// Wears all momentum off by a frame.
    #[inline]
    pub fn age(&mut self) {
        self.pool.age = self.pool.age.wrapping_add(1);
    }

    /// Corrects the last [`Field::age`] by `extra` frames, from -1 to 1, for each cell.
    pub fn correct_age(&mut self, extra: impl Fn(CellId) -> i32) {
        self.end_all_dozes();
        for slot in &mut self.pool.slots[1..] {
            slot.stamp = slot.stamp.wrapping_add_signed(-extra(slot.owner));
        }
    }

    /// Frees what is no longer needed, every so often, so that clones and keys stay cheap.
    #[inline]
    pub fn tidy(&mut self) {
        if self.pool.age.is_multiple_of(SWEEP_PERIOD) {
            self.pool.sweep();
            self.agenda.tidy();
        }
    }

    pub fn rename_colony(&mut self, old: Colony, new: Colony) {
        let members = self.pool.slots.iter_mut().filter(|slot| slot.actor.colony == old);
        members.for_each(|slot| slot.actor.colony = new);
    }

    /// The cells whose state is not blank, in no particular order.
    #[inline]
    pub fn states(&self) -> impl Iterator<Item = (CellId, Actor, &Site, Momentum)> {
        let in_use = self.pool.slots[1..].iter().filter(|slot| !self.pool.is_blank(slot));
        in_use.map(|slot| (slot.owner, self.undozed(slot), &slot.site, self.pool.momentum(slot)))
    }
}
