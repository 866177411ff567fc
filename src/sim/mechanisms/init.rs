//! Initialising a new element: its heading, its CE value, and the level's counts of such elements.

use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::model::level::{ChoiceMode, Event};
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, PlayerId};

impl Game<'_> {
    /// Initialises the map's cells before the first frame.
    pub(in crate::sim) fn start(&mut self) {
        PlayerId::ALL.into_iter().for_each(|who| self.equip_player(who));
        for &at in &self.rules.to_init {
            self.init_element(at, true);
        }
        self.start_belts();
        self.seat_players();
    }

    /// Adds `cells` to a game under way, as [`Game::start`] would have found them on the map.
    pub(in crate::sim) fn place(&mut self, cells: &[(CellId, E)]) {
        for &(at, element) in cells {
            self.dismiss_actor(at);
            self.put(at, element);
        }
        for &(at, _) in cells {
            self.init_element(at, true);
        }
        self.start_belts();
    }

    /// Initialises an element that was created during play, and raises its creation event.
    #[inline(always)]
    pub(super) fn init_cell(&mut self, at: CellId) {
        let element = self.tile(at);
        // A CE without a value of its own still has to wipe the cell's.
        match self.traits(element).needs_init || self.actor(at).value != 0 {
            true => self.init_element(at, false),
            false => self.broadcast(at, element, Event::CreationOf.into()),
        }
    }

    /// The same, for one that is put in place of another or dropped.
    #[inline(always)]
    pub(super) fn init_newcomer(&mut self, at: CellId) {
        self.init_cell(at);
        if self.rules.switches.headings_are_drawn_twice && self.holds(at, Property::CanMove) {
            self.choose_heading(at);
        }
    }

    /// Gives whatever is in the cell a first heading.
    pub(super) fn choose_heading(&mut self, at: CellId) {
        match self.tile(at) {
            element if element.is_custom() => self.init_custom_heading(at, element),
            element => self.init_creature_heading(at, element),
        }
        self.field.wake(at);
    }

    fn init_element(&mut self, at: CellId, on_map: bool) {
        let mut element = self.tile(at);
        let traits = self.traits(element);
        if element.is_custom() {
            if traits.is(Property::CanMove) {
                self.init_custom_heading(at, element);
            }
            if on_map || !traits.keeps_value {
                let value = self.random.within(traits.value) as i16;
                if self.actor(at).value != value {
                    self.field.set_value(at, value);
                }
            }
        } else if element.is_group() {
            let member = self.pick_member(at, element);
            self.put(at, member);
            self.init_element(at, on_map);
        } else if element == E::SOKOBAN_FIELD_PLAYER {
            for part in [E::PLAYER_1, E::SOKOBAN_FIELD_EMPTY] {
                element = part;
                self.put(at, part);
                self.init_element(at, on_map);
            }
        } else if traits.needs_init {
            self.init_builtin(at, element, on_map);
        }
        if !on_map {
            self.broadcast(at, element, Event::CreationOf.into());
        }
    }

    #[inline(never)]
    fn init_builtin(&mut self, at: CellId, element: E, on_map: bool) {
        let (settings, shared) = (&self.rules.settings, &mut self.world.shared);
        match element {
            E::PLAYER_1
            | E::PLAYER_2
            | E::PLAYER_3
            | E::PLAYER_4
            | E::SP_MURPHY
            | E::BDX_INBOX
            | E::BDX_PLAYER
            | E::BDX_PLAYER_WITH_BOMB
            | E::BDX_PLAYER_WITH_ROCKET_LAUNCHER
            | E::BDX_PLAYER_GLUED
            | E::BDX_PLAYER_SCANNED => self.init_player(at, element, on_map),
            E::SOKOBAN_FIELD_EMPTY => {
                shared.sokoban_fields_open += i32::from(settings.sokoban_fields_needed)
            }
            E::SOKOBAN_OBJECT => {
                shared.sokoban_objects_loose += i32::from(settings.sokoban_objects_needed)
            }
            E::LAMP => shared.lamps_unlit += 1,
            E::PENGUIN => shared.penguins_left += 1,
            E::SATELLITE | E::BALLOON | E::SPRING | E::EMC_ANDROID => {}
            E::TIMEGATE_OPEN if on_map && shared.timegate_time == 0 => {
                self.put(at, E::TIMEGATE_CLOSING)
            }
            E::STONEBLOCK => self.line_acid_pool(at),
            E::AMOEBA_FULL | E::BD_AMOEBA => self.join_colony(at),
            E::AMOEBA_DROP if !self.inside(self.step(at, DirMask::DOWN)) => {
                self.land_amoeba_drop(at)
            }
            E::EM_DYNAMITE_ACTIVE => self.actor_mut(at).pause = 32,
            _ if element.has(Property::ActiveBomb) => self.actor_mut(at).pause = 96,
            _ if element.has(Property::CanMove) => self.init_creature_heading(at, element),
            _ if element.is_reference() || element.has(Property::EmptySpace) => self.put(at, EMPTY),
            _ => self.init_switched(at, element, on_map),
        }
    }

    /// A stone block beside or under acid becomes a piece of its basin.
    fn line_acid_pool(&mut self, at: CellId) {
        let pieces = [
            (DirMask::RIGHT, E::ACID, E::ACID_POOL_TOPLEFT),
            (DirMask::LEFT, E::ACID, E::ACID_POOL_TOPRIGHT),
            (DirMask::UP, E::ACID_POOL_TOPLEFT, E::ACID_POOL_BOTTOMLEFT),
            (DirMask::UP, E::ACID, E::ACID_POOL_BOTTOM),
            (DirMask::UP, E::ACID_POOL_TOPRIGHT, E::ACID_POOL_BOTTOMRIGHT),
        ];
        let fits = |&(dir, neighbour, _): &_| self.tile(self.step(at, dir)) == neighbour;
        if let Some((.., piece)) = pieces.into_iter().find(fits) {
            self.put(at, piece);
        }
    }

    /// The next member of a group, by its choice mode. Any other element is returned as it is.
    #[inline(always)]
    pub(super) fn pick_member(&mut self, at: CellId, element: E) -> E {
        match element.group_number() {
            Some(number) => self.draw_member(at, element, number),
            None => element,
        }
    }

    fn draw_member(&mut self, at: CellId, element: E, number: usize) -> E {
        let group = &self.rules.groups[number - 1];
        let size = group.members.len();
        let counter = &mut self.world.shared.group_turns[number - 1];
        let turn = usize::from(*counter);
        let (index, next_turn) = match group.choice {
            ChoiceMode::Random => (self.random.below(size as i32) as usize, 0),
            ChoiceMode::Loop => (turn, (turn + 1) % size),
            ChoiceMode::Linear => (turn, (turn + 1).min(size - 1)),
            ChoiceMode::PingPong => {
                let period = (2 * size - 2).max(1);
                (turn.min(period - turn), (turn + 1) % period)
            }
            ChoiceMode::PingPong2 => (turn.min(2 * size - 1 - turn), (turn + 1) % (2 * size)),
            // The editor's "level number" does not fit the file's byte, and is saved as this.
            ChoiceMode::Other(0) => (0, 0),
            ChoiceMode::Other(_) => {
                self.refuse(at, Unsupported::UnknownOption(element, "choice mode"));
                return group.members[0];
            }
        };
        *counter = next_turn as u16;
        group.members[index]
    }
}
