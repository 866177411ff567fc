//! Quicksand and magic walls: cells that take in what lies on them and let it out below.

use super::falling::FallCheck;
use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, SECOND};

/// The elements for each state of one kind of quicksand or magic wall.
#[derive(Clone, Copy)]
struct Container {
    ready: E,
    filling: E,
    full: E,
    emptying: E,
    magic: Option<MagicWall>,
}

#[derive(Clone, Copy)]
struct MagicWall {
    dormant: E,
    dead: E,
    admits: Property,
    transmute: fn(E) -> E,
}

const fn quicksand([ready, filling, full, emptying]: [E; 4]) -> Container {
    Container { ready, filling, full, emptying, magic: None }
}

const fn magic_wall(
    forms: [E; 4],
    [dormant, dead]: [E; 2],
    admits: Property,
    transmute: fn(E) -> E,
) -> Container {
    Container { magic: Some(MagicWall { dormant, dead, admits, transmute }), ..quicksand(forms) }
}

const CONTAINERS: [Container; 5] = [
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
fn container(wanted: impl Fn(&Container) -> bool) -> Option<&'static Container> {
    CONTAINERS.iter().find(|container| wanted(container))
}

/// What stays in the cell once `element` has released what it held.
pub(super) fn emptied(element: E) -> Option<E> {
    match element {
        E::AMOEBA_DROPPING => Some(E::AMOEBA_WET),
        _ => container(|container| container.emptying == element).map(|container| container.ready),
    }
}

impl Game<'_> {
    /// Starts the move of something into an empty container, or out of a full one. None if neither
    /// applies.
    #[inline]
    pub(super) fn sink(&mut self, at: CellId, element: E) -> Option<FallCheck> {
        if let Some(own) = container(|container| container.full == element) {
            return Some(self.drain(at, own));
        }
        let ground = self.tile(self.step(at, DirMask::DOWN));
        let container = container(|container| container.ready == ground)?;
        container.magic.map_or(is_rock(element), |magic| self.is(element, magic.admits)).then(
            || {
                self.start_pouring(at, container.filling, element);
                FallCheck::Moving
            },
        )
    }

    /// Starts `cargo` on its way down, while the cell shows as `form`.
    pub(super) fn start_pouring(&mut self, at: CellId, form: E, cargo: E) {
        self.start_move(at, DirMask::DOWN);
        self.put(at, form);
        self.site_mut(at).cargo = cargo;
    }

    fn drain(&mut self, at: CellId, own: &Container) -> FallCheck {
        let below = self.step(at, DirMask::DOWN);
        let load = self.site(at).cargo;
        if self.is_free(below) {
            let output = own.magic.map_or(E::ROCK, |magic| (magic.transmute)(load));
            self.start_pouring(at, own.emptying, output);
            return FallCheck::Moving;
        }
        let alike = |other: &Container| {
            other.ready == own.ready || (other.magic.is_none() && own.magic.is_none())
        };
        let Some(next) = container(|other| other.ready == self.tile(below) && alike(other)) else {
            return FallCheck::Stable;
        };
        if !self.pause_is_over(at, if own.magic.is_some() { 9 } else { 33 }) {
            return FallCheck::TurnOver;
        }
        self.put(at, own.ready);
        self.put(below, next.full);
        self.site_mut(below).cargo = own.magic.map_or(load, |magic| (magic.transmute)(load));
        self.site_mut(at).cargo = EMPTY;
        FallCheck::Waiting
    }

    /// Sets both cells at the end of a move into or out of a container, and returns what arrives.
    pub(super) fn finish_sinking(&mut self, from: CellId, to: CellId, mover: E) -> E {
        let load = self.site(from).cargo;
        let running = self.world.shared.magic_walls_run;
        let or_dead = |container: &Container, form| {
            container.magic.filter(|_| !running).map_or(form, |magic| magic.dead)
        };
        let (behind, ahead, reborn) =
            if let Some(container) = container(|container| container.filling == mover) {
                self.site_mut(to).cargo = load;
                (EMPTY, or_dead(container, container.full), false)
            } else if let Some(container) = container(|container| container.emptying == mover) {
                (or_dead(container, container.ready), load, container.magic.is_some())
            } else {
                emptied(mover).map_or((EMPTY, mover, false), |behind| (behind, load, false))
            };
        self.put(from, behind);
        self.put(to, ahead);
        if reborn {
            self.init_cell(to);
        }
        ahead
    }

    /// Starts all magic walls of the kind that `element` has landed on, if it can pass them.
    pub(super) fn activate_magic_walls(&mut self, element: E, ground: E) {
        let roused = |magic: MagicWall| magic.dormant == ground && self.is(element, magic.admits);
        if let Some(container) = container(|container| container.magic.is_some_and(roused)) {
            self.replace_all(|tile| (tile == ground).then_some(container.ready));
            self.world.shared.magic_wall_time =
                i32::from(self.rules.settings.magic_wall_time) * SECOND;
            self.world.shared.magic_walls_run = true;
        }
    }

    pub(super) fn stop_magic_walls(&mut self) {
        self.replace_all(|tile| {
            Some(container(|it| it.ready == tile || it.full == tile)?.magic?.dead)
        });
        self.world.shared.magic_walls_run = false;
    }
}
