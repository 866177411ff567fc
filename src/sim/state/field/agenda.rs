//! Which cells get a turn in a round, the part of a frame in which the elements act.
//!
//! The game gives every cell a turn in every round. Here a cell is in one of three conditions:
//!
//! - *Awake*: it gets its turn.
//! - *Asleep*: its turn would do nothing, until it or a cell that holds it back changes.
//! - *Dozing*: its next turns only glide or count down. It takes them all at once and waits on a
//!   timing wheel. Whatever disturbs it first takes back the turns whose time has not come.

use super::Field;
use super::pool::{Doze, Slot};
use super::wheel::{SPOKES, Wheel};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{Actor, CellId, CellSet, Idling, Mark, Scan};

#[derive(Clone, Debug)]
pub(super) struct Agenda {
    awake: CellSet,
    wheel: Wheel,
    /// The number of the latest round.
    round: u8,
    /// Where that round has got to.
    scan: Scan,
}

impl Agenda {
    const BETWEEN_ROUNDS: Scan = Scan { last: usize::MAX, backwards: false };

    pub fn new(cells: usize) -> Self {
        let awake = CellSet::new(cells);
        Self { awake, wheel: Wheel::default(), round: 0, scan: Self::BETWEEN_ROUNDS }
    }

    pub fn tidy(&mut self) {
        self.wheel.tidy();
    }
}

impl Field {
    #[inline]
    pub fn start_round(&mut self, backwards: bool) {
        let round = self.agenda.round.wrapping_add(1);
        (self.agenda.round, self.agenda.scan) = (round, self.scan(backwards));
        while let Some(at) = self.agenda.wheel.pop(round) {
            // A cell stays on the wheel when its doze is cut short.
            let slot = &mut self.pool.slots[usize::from(self.pool.slot_of[at.index()])];
            if slot.doze.take_if(|doze| doze.due == round).is_some() {
                self.flags.unset(at, Mark::DOZING);
                self.agenda.awake.insert(at);
            }
        }
    }

    /// The cell whose turn is next. The round turns about where it is if `backwards` has changed.
    #[inline(always)]
    pub fn next_turn(&mut self, backwards: bool) -> Option<CellId> {
        if backwards != self.agenda.scan.backwards {
            self.end_all_dozes();
            self.agenda.scan.backwards = backwards;
        }
        let next = self.agenda.awake.next(&mut self.agenda.scan);
        if next.is_none() {
            self.agenda.scan = Agenda::BETWEEN_ROUNDS;
        }
        next
    }

    #[inline(always)]
    pub fn wake(&mut self, at: CellId) {
        self.end_doze(at);
        self.flags.unset(at, Mark::RESTING);
        self.agenda.awake.insert(at);
    }

    /// Wakes the cell if it holds a loose element at rest.
    #[inline(always)]
    pub fn disturb(&mut self, at: CellId) {
        if self.flags.has(at, Mark::RESTING) {
            self.wake(at);
        }
    }

    /// Wakes everything that could fall, roll or drift now that a cell of the field is free.
    #[inline]
    pub fn disturb_around(&mut self, at: CellId) {
        for middle in [self.step(at, DirMask::UP), at] {
            if self.flags.has_around(middle, Mark::RESTING) {
                self.disturb_row(middle);
            }
        }
        self.disturb(self.step(at, DirMask::DOWN));
    }

    #[inline(never)]
    fn disturb_row(&mut self, middle: CellId) {
        for dir in [DirMask::LEFT, DirMask::NONE, DirMask::RIGHT] {
            self.disturb(self.step(middle, dir));
        }
    }

    /// Ends the turns of a cell. If it is `loose`, they start again when it is disturbed.
    #[inline]
    pub fn sleep(&mut self, at: CellId, loose: bool) {
        self.agenda.awake.remove(at);
        if loose {
            self.flags.set(at, Mark::RESTING);
        }
    }

    /// Lets the cell whose turn has just ended doze for as long as `idling` is all that it does.
    #[inline(always)]
    pub fn doze(&mut self, at: CellId, idling: Idling) {
        let slot = self.pool.get_mut(at);
        let turns = slot.actor.idle_turns(idling).min(i16::from(SPOKES) - 1);
        if turns > 0 {
            let due = self.agenda.round.wrapping_add(turns as u8 + 1);
            slot.actor.idle(idling, turns);
            slot.doze = Some(Doze { due, idling });
            self.flags.set(at, Mark::DOZING);
            self.agenda.awake.remove(at);
            self.agenda.wheel.add(due, at);
        }
    }

    #[inline(always)]
    pub(super) fn end_doze(&mut self, at: CellId) {
        if self.flags.has(at, Mark::DOZING) {
            self.cut_doze_short(at);
        }
    }

    #[cold]
    fn cut_doze_short(&mut self, at: CellId) {
        let actor = self.actor_now(at);
        let slot = self.pool.get_mut(at);
        (slot.actor, slot.doze) = (actor, None);
        self.flags.unset(at, Mark::DOZING);
        self.agenda.awake.insert(at);
    }

    #[cold]
    pub(super) fn end_all_dozes(&mut self) {
        for index in 1..self.pool.slots.len() {
            self.end_doze(self.pool.slots[index].owner);
        }
    }

    /// The cell's state with the exact counters of this moment.
    pub fn actor_now(&self, at: CellId) -> Actor {
        self.undozed(self.pool.get(at))
    }

    #[inline]
    pub(super) fn undozed(&self, slot: &Slot) -> Actor {
        let mut actor = slot.actor;
        if let Some(Doze { due, idling }) = slot.doze {
            let rounds = due.wrapping_sub(self.agenda.round);
            let has_had_turn = !self.agenda.scan.will_reach(slot.owner);
            actor.idle(idling, i16::from(has_had_turn) - i16::from(rounds));
        }
        actor
    }

    /// Whether some `wanted` cell is awake or dozing.
    pub fn has_turns_for(&self, mut wanted: impl FnMut(CellId) -> bool) -> bool {
        self.agenda.awake.any(&mut wanted)
            || self.agenda.wheel.cells().any(|at| self.flags.has(at, Mark::DOZING) && wanted(at))
    }
}
