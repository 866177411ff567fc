//! Amoebas: their growth, and the colonies that turn into gems when they are shut in.

use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, Colony, Mark, SECOND};

/// The frames in which an amoeba cell appears or is eaten away.
const GROWTH_FRAMES: i16 = 7;

/// A Boulder Dash amoeba of this many cells turns into rocks.
const MAX_BD_AMOEBA: i16 = 200;

/// Whether the cells of this amoeba form colonies.
fn is_colonial(element: E) -> bool {
    matches!(element, E::AMOEBA_FULL | E::BD_AMOEBA)
}

/// What an amoeba cell does when its pause is over.
enum Urge {
    Rest,
    Grow(CellId),
    /// A drop appears there at once.
    Sweat(CellId),
    /// A drop swells out of its underside.
    Drip,
    Suffocate,
}

impl Game<'_> {
    /// A new cell joins the colony of its last neighbour of the same kind, or founds one.
    pub(super) fn join_colony(&mut self, at: CellId) {
        let kin = DirMask::AROUND.map(|dir| self.step(at, dir)).into_iter();
        let mut colonies =
            kin.filter(|&to| self.tile(to) == self.tile(at)).map(|to| self.actor(to).colony);
        let joined = colonies.rfind(|&colony| colony != Colony::NONE);
        self.enrol(at, joined.unwrap_or_else(|| self.world.shared.colonies.vacant()));
    }

    fn enrol(&mut self, at: CellId, colony: Colony) {
        self.actor_mut(at).colony = colony;
        self.world.shared.colonies.add_cell(colony);
    }

    /// Takes a cell that is blown up or dug away off its colony's counts.
    #[inline]
    pub(super) fn leave_colony(&mut self, at: CellId, element: E) {
        if is_colonial(element) || element == E::AMOEBA_GROWING {
            let colony = self.actor(at).colony;
            self.world.shared.colonies.remove_cell(colony, true);
        }
    }

    /// Quirk: the cell goes on naming its colony, and counts again if it is eaten a second time.
    pub(super) fn eat_from_colony(&mut self, at: CellId) {
        let (colony, was_living) = (self.actor(at).colony, is_colonial(self.tile(at)));
        self.world.shared.colonies.remove_cell(colony, was_living);
    }

    /// A drop that has come to rest becomes an amoeba.
    pub(super) fn land_amoeba_drop(&mut self, at: CellId) {
        self.sprout(at, E::AMOEBA_WET);
    }

    fn sprout(&mut self, at: CellId, into: E) {
        self.put(at, E::AMOEBA_GROWING);
        self.site_mut(at).cargo = into;
    }

    pub(super) fn grow_amoeba(&mut self, at: CellId) {
        if self.pause_is_over(at, GROWTH_FRAMES) {
            let grown = std::mem::take(&mut self.site_mut(at).cargo);
            self.put(at, grown);
        }
    }

    pub(super) fn shrink_amoeba(&mut self, at: CellId) {
        if self.pause_is_over(at, GROWTH_FRAMES) {
            self.put(at, EMPTY);
            self.mark(at, Mark::HALTED);
        }
    }

    /// Whether things that grow can replace `element`.
    pub(super) fn can_grow_over(&self, element: E) -> bool {
        element == E::SAND
            || (self.rules.settings.grow_into_diggable && self.is(element, Property::Diggable))
    }

    fn is_fertile(&self, at: CellId) -> bool {
        let tile = self.tile(at);
        self.is_free(at)
            || self.can_grow_over(tile)
            || matches!(tile, E::QUICKSAND_EMPTY | E::QUICKSAND_FAST_EMPTY)
    }

    /// The turn of a living amoeba or a dripper.
    pub(super) fn spread_amoeba(&mut self, at: CellId) {
        let element = self.tile(at);
        let speed = i32::from(self.rules.settings.amoeba_speed);
        if speed == 0 && element != E::EMC_DRIPPER {
            return self.put(at, E::AMOEBA_DEAD);
        }
        let longest = if self.actor(at).pause == 0 { 25 * SECOND / (1 + speed) } else { 0 };
        let frames = self.random.below(longest) as i16;
        if !self.pause_is_over(at, frames) {
            return;
        }
        let mut dirs = DirMask::AROUND;
        dirs.rotate_left(self.random.below(4) as usize);
        let urge = match element {
            E::AMOEBA_WET | E::EMC_DRIPPER => self.urge_to_drip(at, dirs[0]),
            _ => self.urge_to_creep(at, dirs),
        };
        match urge {
            Urge::Rest => {}
            Urge::Grow(to) if is_colonial(element) => self.extend_colony(at, to),
            Urge::Grow(to) => self.sprout(to, element),
            Urge::Sweat(to) => self.put(to, E::AMOEBA_DROP),
            Urge::Drip => {
                self.start_pouring(at, E::AMOEBA_DROPPING, E::AMOEBA_DROP);
                self.advance(at);
            }
            Urge::Suffocate => self.suffocate(at),
        }
    }

    /// A wet amoeba tries one side. It grows where a drop could not fall.
    fn urge_to_drip(&self, at: CellId, dir: DirMask) -> Urge {
        let to = self.step(at, dir);
        match dir {
            _ if !self.is_fertile(to) => Urge::Rest,
            _ if !self.is_free(to) => Urge::Grow(to),
            DirMask::DOWN if self.tile(at) == E::AMOEBA_WET => Urge::Drip,
            DirMask::DOWN => Urge::Sweat(to),
            DirMask::UP => Urge::Grow(to),
            _ if self.inside(self.step(to, DirMask::DOWN)) => Urge::Sweat(to),
            _ => Urge::Grow(to),
        }
    }

    /// The others try all sides, and most of them wait for a player to get out of the way.
    fn urge_to_creep(&self, at: CellId, dirs: [DirMask; 4]) -> Urge {
        let around = dirs.map(|dir| self.step(at, dir));
        let waits =
            || self.tile(at) != E::BD_AMOEBA && around.iter().any(|&to| self.has_player(to));
        match around.into_iter().find(|&to| self.is_fertile(to)) {
            Some(to) => Urge::Grow(to),
            None if waits() => Urge::Rest,
            None => Urge::Suffocate,
        }
    }

    fn extend_colony(&mut self, from: CellId, to: CellId) {
        let (element, colony) = (self.tile(from), self.actor(from).colony);
        self.enrol(to, colony);
        for neighbour in DirMask::AROUND.map(|dir| self.step(to, dir)) {
            let (tile, other) = (self.tile(neighbour), self.actor(neighbour).colony);
            match is_colonial(tile) || tile == E::AMOEBA_DEAD {
                true if other == colony => {}
                // Quirk: a cell without a colony keeps the later neighbours from joining.
                true if [colony, other].contains(&Colony::NONE) => break,
                true => {
                    self.world.shared.colonies.merge(other, colony);
                    self.field.rename_colony(other, colony);
                }
                false => {}
            }
        }
        match element == E::BD_AMOEBA
            && self.world.shared.colonies.size(colony).all >= MAX_BD_AMOEBA
        {
            true => self.petrify(colony, E::BD_ROCK),
            false => self.sprout(to, element),
        }
    }

    fn suffocate(&mut self, at: CellId) {
        let (element, colony) = (self.tile(at), self.actor(at).colony);
        self.put(at, E::AMOEBA_DEAD);
        match (element, self.world.shared.colonies.kill_cell(colony)) {
            (E::AMOEBA_FULL, true) => self.crystallise(at, colony),
            (E::BD_AMOEBA, true) => self.petrify(colony, self.rules.settings.amoeba_content),
            _ => {}
        }
    }

    /// Turns a dead colony into cells that explode into gems, starting with `at`.
    fn crystallise(&mut self, at: CellId, colony: Colony) {
        self.dissolve(colony, &[E::AMOEBA_DEAD], |game, at| game.put(at, E::AMOEBA_TO_DIAMOND));
        self.detonate(at);
    }

    /// The fire of one such cell sets off those beside it.
    pub(super) fn spread_crystallising(&mut self, at: CellId) {
        for neighbour in DirMask::AROUND.map(|dir| self.step(at, dir)) {
            if self.tile(neighbour) == E::AMOEBA_TO_DIAMOND {
                self.detonate(neighbour);
            }
        }
    }

    /// Turns a Boulder Dash colony into another element at once.
    fn petrify(&mut self, colony: Colony, into: E) {
        self.dissolve(colony, &[E::AMOEBA_DEAD, E::BD_AMOEBA, E::AMOEBA_GROWING], |game, at| {
            game.put(at, into);
            game.init_cell(at);
        });
    }

    /// Takes the cells that have one of `forms` out of a colony, and lets `convert` replace each.
    fn dissolve(&mut self, colony: Colony, forms: &[E], convert: impl Fn(&mut Self, CellId)) {
        let mut scan = self.scan();
        while let Some(at) = self.field.next_where(&mut scan, |tile| forms.contains(&tile)) {
            if self.actor(at).colony == colony {
                self.actor_mut(at).colony = Colony::NONE;
                convert(self, at);
                self.follow_scan_mode(&mut scan);
            }
        }
    }
}
