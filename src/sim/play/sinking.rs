//! Quicksand and magic walls: cells that take in what lies on them and let it out below.

use super::falling::Footing;
use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::state::{At, SECOND};
use crate::sim::way::Way;

/// The forms of one kind of such a cell.
#[derive(Clone, Copy)]
struct Vessel {
    ready: E,
    filling: E,
    full: E,
    emptying: E,
    magic: Option<Magic>,
}

#[derive(Clone, Copy)]
struct Magic {
    dormant: E,
    dead: E,
    admits: Property,
    transmute: fn(E) -> E,
}

const fn quicksand([ready, filling, full, emptying]: [E; 4]) -> Vessel {
    Vessel { ready, filling, full, emptying, magic: None }
}

const fn magic_wall(
    forms: [E; 4],
    [dormant, dead]: [E; 2],
    admits: Property,
    transmute: fn(E) -> E,
) -> Vessel {
    Vessel { magic: Some(Magic { dormant, dead, admits, transmute }), ..quicksand(forms) }
}

const VESSELS: [Vessel; 5] = [
    quicksand([E::QUICKSAND_EMPTY, E::QUICKSAND_FILLING, E::QUICKSAND_FULL, E::QUICKSAND_EMPTYING]),
    quicksand([
        E::QUICKSAND_FAST_EMPTY,
        E::QUICKSAND_FAST_FILLING,
        E::QUICKSAND_FAST_FULL,
        E::QUICKSAND_FAST_EMPTYING,
    ]),
    magic_wall(
        [E::MAGIC_WALL_ACTIVE, E::MAGIC_WALL_FILLING, E::MAGIC_WALL_FULL, E::MAGIC_WALL_EMPTYING],
        [E::MAGIC_WALL, E::MAGIC_WALL_DEAD],
        Property::CanPassMagicWall,
        transmute,
    ),
    magic_wall(
        [
            E::BD_MAGIC_WALL_ACTIVE,
            E::BD_MAGIC_WALL_FILLING,
            E::BD_MAGIC_WALL_FULL,
            E::BD_MAGIC_WALL_EMPTYING,
        ],
        [E::BD_MAGIC_WALL, E::BD_MAGIC_WALL_DEAD],
        Property::CanPassMagicWall,
        |element| if is_rock(element) { E::BD_DIAMOND } else { E::BD_ROCK },
    ),
    magic_wall(
        [
            E::DC_MAGIC_WALL_ACTIVE,
            E::DC_MAGIC_WALL_FILLING,
            E::DC_MAGIC_WALL_FULL,
            E::DC_MAGIC_WALL_EMPTYING,
        ],
        [E::DC_MAGIC_WALL, E::DC_MAGIC_WALL_DEAD],
        Property::CanPassDcMagicWall,
        |element| match element {
            E::PEARL => E::BOMB,
            E::CRYSTAL => E::CRYSTAL,
            _ => transmute(element),
        },
    ),
];

fn is_rock(element: E) -> bool {
    matches!(element, E::ROCK | E::BD_ROCK)
}

fn transmute(element: E) -> E {
    match element {
        E::ROCK => E::EMERALD,
        E::BD_ROCK => E::BD_DIAMOND,
        E::EMERALD | E::EMERALD_YELLOW | E::EMERALD_RED | E::EMERALD_PURPLE => E::DIAMOND,
        _ => E::ROCK,
    }
}

#[inline]
fn vessel(wanted: impl Fn(&Vessel) -> bool) -> Option<&'static Vessel> {
    VESSELS.iter().find(|vessel| wanted(vessel))
}

/// What stays in the cell once `element` has let its load out.
pub(super) fn emptied(element: E) -> Option<E> {
    match element {
        E::AMOEBA_DROPPING => Some(E::AMOEBA_WET),
        _ => vessel(|vessel| vessel.emptying == element).map(|vessel| vessel.ready),
    }
}

impl Game<'_> {
    /// The footing of a full vessel, or of something that sinks into an empty one.
    #[inline]
    pub(super) fn sink(&mut self, at: At, element: E) -> Option<Footing> {
        if let Some(own) = vessel(|vessel| vessel.full == element) {
            return Some(self.drain(at, own));
        }
        let ground = self.tile(self.step(at, Way::DOWN));
        let vessel = vessel(|vessel| vessel.ready == ground)?;
        vessel.magic.map_or(is_rock(element), |magic| self.is(element, magic.admits)).then(|| {
            self.depart(at, Way::DOWN);
            self.put(at, vessel.filling);
            self.cell_mut(at).cargo = element;
            Footing::Lost
        })
    }

    fn drain(&mut self, at: At, own: &Vessel) -> Footing {
        let below = self.step(at, Way::DOWN);
        let load = self.cell(at).cargo;
        if self.is_free(below) {
            self.depart(at, Way::DOWN);
            self.put(at, own.emptying);
            self.cell_mut(at).cargo = own.magic.map_or(E::ROCK, |magic| (magic.transmute)(load));
            return Footing::Lost;
        }
        let alike = |other: &Vessel| {
            other.ready == own.ready || (other.magic.is_none() && own.magic.is_none())
        };
        let Some(next) = vessel(|other| other.ready == self.tile(below) && alike(other)) else {
            return Footing::Firm;
        };
        if !self.wait_is_over(at, if own.magic.is_some() { 9 } else { 33 }) {
            return Footing::Held;
        }
        self.put(at, own.ready);
        self.put(below, next.full);
        self.cell_mut(below).cargo = own.magic.map_or(load, |magic| (magic.transmute)(load));
        self.cell_mut(at).cargo = EMPTY;
        Footing::Unsure
    }

    /// Sets both cells at the end of a move into or out of a vessel, and returns what arrives.
    pub(super) fn finish_sinking(&mut self, from: At, to: At, mover: E) -> E {
        let load = self.cell(from).cargo;
        let running = self.world.shared.magic_walls_run;
        let or_dead = |vessel: &Vessel, form| {
            vessel.magic.filter(|_| !running).map_or(form, |magic| magic.dead)
        };
        let (behind, ahead, reborn) = if let Some(vessel) = vessel(|vessel| vessel.filling == mover)
        {
            self.cell_mut(to).cargo = load;
            (EMPTY, or_dead(vessel, vessel.full), false)
        } else if let Some(vessel) = vessel(|vessel| vessel.emptying == mover) {
            (or_dead(vessel, vessel.ready), load, vessel.magic.is_some())
        } else {
            emptied(mover).map_or((EMPTY, mover, false), |behind| (behind, load, false))
        };
        self.put(from, behind);
        self.put(to, ahead);
        if reborn {
            self.be_born(to);
        }
        ahead
    }

    /// Whether `ground` is a Diamond Caves magic wall, on which a pearl does not break.
    pub(super) fn cushions_pearls(ground: E) -> bool {
        matches!(ground, E::DC_MAGIC_WALL | E::DC_MAGIC_WALL_ACTIVE)
    }

    /// Starts all magic walls of the kind that `element` has landed on, if it can pass them.
    pub(super) fn rouse_magic_walls(&mut self, element: E, ground: E) {
        let roused = |magic: Magic| magic.dormant == ground && self.is(element, magic.admits);
        if let Some(vessel) = vessel(|vessel| vessel.magic.is_some_and(roused)) {
            self.replace_all(|tile| (tile == ground).then_some(vessel.ready));
            self.world.shared.magic_wall_time =
                i32::from(self.rules.settings.magic_wall_time) * SECOND;
            self.world.shared.magic_walls_run = true;
        }
    }

    pub(super) fn stop_magic_walls(&mut self) {
        self.replace_all(|tile| {
            Some(vessel(|it| it.ready == tile || it.full == tile)?.magic?.dead)
        });
        self.world.shared.magic_walls_run = false;
    }
}
