//! The rules of play, one mechanism a file, as methods of [`Game`].

mod actions;
mod amoebas;
mod androids;
mod arrival;
mod batches;
mod bulk;
mod calculations;
mod changes;
mod contact;
mod creation;
mod creatures;
mod deadly;
mod delays;
mod dragons;
mod events;
mod explosions;
mod falling;
mod fires;
mod frame;
mod goals;
mod init;
mod landing;
mod life;
mod motion;
mod patterns;
mod player;
mod roaming;
mod sinking;
mod switches;
mod timed;
mod turns;
mod walls;

use super::cause_log::{Cause, CauseLog, Effect};
use super::dir_mask::DirMask;
use super::random::Random;
use super::rules::{Footprint, Rules, Traits};
use super::state::{
    Actor, CellId, Field, Mark, OUTSIDE, PlayerId, Register, Scan, Site, Team, World,
};
use super::{Refusal, Unsupported};
use crate::model::element::{Element, Property};

const EMPTY: Element = Element::EMPTY_SPACE;

/// The element whose number is `number`, if play can hold it.
fn numbered(number: i32) -> Option<Element> {
    let element = Element::from_number(number.try_into().ok()?)?;
    (element <= Element::DIAGONAL_GROWING).then_some(element)
}

/// The parts of a simulation, borrowed separately while a frame is played.
pub(super) struct Game<'a> {
    pub rules: &'a Rules,
    pub field: &'a mut Field,
    pub team: &'a mut Team,
    pub world: &'a mut World,
    pub random: &'a mut Random,
    pub cause_log: Option<&'a mut CauseLog>,
    pub refusal: &'a mut Option<Refusal>,
    /// This is the frame after a tape's end, in which the tape's own options no longer apply.
    pub after_tape: bool,
    /// How many events are running inside each other.
    pub depth: u32,
    pub events_run: u32,
    /// Explosions start at once, rather than at the end of the frame.
    pub exploding: bool,
}

/// Looking at cells.
impl<'a> Game<'a> {
    #[inline]
    fn tile(&self, at: CellId) -> Element {
        self.field.tile(at)
    }

    #[inline]
    fn actor(&self, at: CellId) -> &Actor {
        self.field.actor(at)
    }

    #[inline]
    fn site(&self, at: CellId) -> &Site {
        self.field.site(at)
    }

    #[inline]
    fn step(&self, at: CellId, dir: DirMask) -> CellId {
        self.field.step(at, dir)
    }

    #[inline]
    fn traits(&self, element: Element) -> &'a Traits {
        self.rules.of(element)
    }

    #[inline]
    fn is(&self, element: Element, property: Property) -> bool {
        self.traits(element).is(property)
    }

    #[inline]
    fn holds(&self, at: CellId, property: Property) -> bool {
        self.is(self.tile(at), property)
    }

    #[inline]
    fn inside(&self, at: CellId) -> bool {
        self.field.is_inside(at)
    }

    #[inline]
    fn has_player(&self, at: CellId) -> bool {
        self.field.flags.has_player(at)
    }

    /// The player who takes up the cell. One who explodes does so until the fire is out.
    #[inline]
    fn player_in(&self, at: CellId) -> Option<PlayerId> {
        self.field.flags.player(at)
    }

    #[inline]
    fn is_free(&self, at: CellId) -> bool {
        self.tile(at) == EMPTY && !self.has_player(at)
    }

    #[inline(always)]
    fn is_moving(&self, at: CellId) -> bool {
        self.actor(at).progress != 0
    }

    /// Whether something is leaving the cell or has reserved it.
    #[inline(always)]
    fn in_transit(&self, at: CellId) -> bool {
        self.is_moving(at) || self.tile(at) == Element::BLOCKED
    }

    /// The cell from which a reserved cell's element comes; for any other cell, itself.
    #[inline]
    fn origin(&self, at: CellId) -> CellId {
        match self.tile(at) {
            Element::BLOCKED => {
                self.field.neighbour(at, self.actor(at).heading.without_opposites().opposite())
            }
            _ => at,
        }
    }

    /// The element that is in a cell or on its way into it.
    #[inline(always)]
    fn occupant(&self, at: CellId) -> Element {
        match self.tile(at) {
            Element::BLOCKED => {
                Some(self.tile(self.origin(at))).filter(|&it| it != OUTSIDE).unwrap_or(EMPTY)
            }
            element => element,
        }
    }

    /// The element that the player would meet in a cell. One that is moving out counts as
    /// `BLOCKED`.
    fn resident(&self, at: CellId) -> Element {
        match self.tile(at) {
            element if !self.is_moving(at) => element,
            Element::BLOCKED => self.occupant(at),
            _ => Element::BLOCKED,
        }
    }

    #[inline]
    fn is_marked(&self, at: CellId, mark: Mark) -> bool {
        self.field.flags.has(at, mark)
    }

    #[inline]
    fn score(&self, element: Element) -> i32 {
        self.world.registers[Register::score_of(element)]
    }

    #[inline]
    fn has_seen(&self, kind: Footprint) -> bool {
        self.world.seen.contains(kind)
    }

    /// A new scan of the field, in the level's current scan order.
    #[inline]
    fn scan(&self) -> Scan {
        self.field.scan(self.world.shared.scan_backwards)
    }
}

/// Changing cells.
impl Game<'_> {
    #[inline]
    fn mark(&mut self, at: CellId, mark: Mark) {
        self.field.mark(at, mark);
    }

    #[inline(always)]
    fn actor_mut(&mut self, at: CellId) -> &mut Actor {
        self.field.actor_mut(at)
    }

    #[inline(always)]
    fn site_mut(&mut self, at: CellId) -> &mut Site {
        self.field.site_mut(at)
    }

    /// Replaces a cell's element and keeps its other state. All changes of the map go through here.
    fn put(&mut self, at: CellId, new: Element) {
        let old = self.tile(at);
        if old == OUTSIDE {
            return self.refuse(at, Unsupported::Undefined(new, "leaving the playfield"));
        }
        if self.cause_log.is_some() || self.has_seen(Footprint::Life) {
            self.record_replacement(at, old, new);
        }
        self.field.set_tile(at, old, new);
        let (traits, actor) = (self.traits(new), self.actor(at));
        if traits.wants_turn || actor.progress | actor.delay.frames != 0 || self.is_watched(at) {
            self.field.wake(at);
        }
        if self.traits(old).cell_index != traits.cell_index {
            self.reindex(at, old, new);
        }
        match traits.footprint {
            Footprint::Open => return self.field.disturb_around(at),
            Footprint::Solid => {}
            Footprint::Burning => self.field.burning.insert(at),
            Footprint::Fading => self.field.fading.insert(at),
            notable => self.world.seen |= notable,
        }
        self.field.disturb(self.step(at, DirMask::UP));
    }

    #[inline(never)]
    fn reindex(&mut self, at: CellId, old: Element, new: Element) {
        if let Some(index) = self.traits(old).cell_index {
            self.field.remove_from_index(index, at);
        }
        if let Some(index) = self.traits(new).cell_index {
            self.field.add_to_index(index, at);
        }
    }

    #[cold]
    fn record_replacement(&mut self, at: CellId, old: Element, new: Element) {
        self.record_effect(at, Effect::Element { from: old, to: new });
        if self.has_seen(Footprint::Life) {
            self.world.former.entry(at).or_insert(old);
        }
    }

    /// Removes a cell's element, and all that it was doing.
    fn clear(&mut self, at: CellId) {
        self.dismiss_actor(at);
        self.put(at, EMPTY);
    }

    #[inline(always)]
    fn dismiss_actor(&mut self, at: CellId) {
        if self.field.has_state(at) {
            *self.actor_mut(at) = Actor::default();
        }
    }

    /// Replaces elements all over the field by what `successor` gives for them.
    fn replace_all(&mut self, successor: impl Fn(Element) -> Option<Element>) {
        let mut scan = self.scan();
        while let Some(at) = self.field.next_where(&mut scan, |tile| successor(tile).is_some()) {
            if let Some(new) = successor(self.tile(at)) {
                self.put(at, new);
            }
        }
    }

    /// See [`Actor::sit_out`].
    fn pause_is_over(&mut self, at: CellId, frames: i16) -> bool {
        self.actor_mut(at).sit_out(frames)
    }

    /// Records the first thing that is not simulated. The rest of the frame is still played.
    #[cold]
    fn refuse(&mut self, at: CellId, what: Unsupported) {
        let (cell, frame) = (Some(self.field.pos(at)), self.world.clock.frame);
        self.refusal.get_or_insert(Refusal { what, cell, frame });
    }

    #[inline]
    fn record_effect(&mut self, at: CellId, effect: Effect) {
        if let Some(cause_log) = &mut self.cause_log {
            cause_log.record(self.field.pos(at), effect);
        }
    }

    /// Starts a new chain of causes, if they are being recorded.
    #[inline]
    fn begin_cause(&mut self, cause: impl FnOnce(&Field) -> Cause) {
        if let Some(cause_log) = &mut self.cause_log {
            cause_log.begin(cause(self.field));
        }
    }
}
