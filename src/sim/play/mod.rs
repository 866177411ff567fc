//! The rules of play, one mechanism a file, as methods of [`Game`].

mod actions;
mod amoebas;
mod androids;
mod birth;
mod changes;
mod contact;
mod creatures;
mod dragons;
mod events;
mod explosions;
mod falling;
mod frame;
mod goals;
mod harm;
mod landing;
mod life;
mod motion;
mod patterns;
mod player;
mod roaming;
mod shortcuts;
mod sinking;
mod switches;
mod timed;
mod walls;

use super::random::Random;
use super::rules::{Rules, Traits};
use super::state::{At, Cell, Field, Mark, OUTSIDE, Player, Sweep, World};
use super::story::{Cause, Effect, Story};
use super::way::Way;
use super::{Refusal, Unsupported};
use crate::model::element::{Element, Property};

const EMPTY: Element = Element::EMPTY_SPACE;

/// A simulation, opened up for the length of a frame.
pub(super) struct Game<'a> {
    pub rules: &'a Rules,
    pub field: &'a mut Field,
    pub player: &'a mut Player,
    pub world: &'a mut World,
    pub random: &'a mut Random,
    pub story: Option<&'a mut Story>,
    pub refusal: &'a mut Option<Refusal>,
    /// How many events are running inside each other.
    pub depth: u32,
    pub events_run: u32,
    /// Explosions start at once, rather than at the end of the frame.
    pub exploding: bool,
}

/// Looking at cells.
impl<'a> Game<'a> {
    #[inline]
    fn tile(&self, at: At) -> Element {
        self.field.tile(at)
    }

    #[inline]
    fn cell(&self, at: At) -> &Cell {
        self.field.cell(at)
    }

    #[inline]
    fn step(&self, at: At, way: Way) -> At {
        self.field.step(at, way)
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
    fn holds(&self, at: At, property: Property) -> bool {
        self.is(self.tile(at), property)
    }

    #[inline]
    fn inside(&self, at: At) -> bool {
        self.tile(at) != OUTSIDE
    }

    #[inline]
    fn has_player(&self, at: At) -> bool {
        self.player.occupies == Some(at)
    }

    #[inline]
    fn is_free(&self, at: At) -> bool {
        self.tile(at) == EMPTY && !self.has_player(at)
    }

    #[inline]
    fn is_moving(&self, at: At) -> bool {
        self.cell(at).progress != 0
    }

    /// Whether something is leaving the cell or has reserved it.
    #[inline]
    fn in_transit(&self, at: At) -> bool {
        self.is_moving(at) || self.tile(at) == Element::BLOCKED
    }

    /// The cell from which a reserved cell's element comes; for any other cell, itself.
    #[inline]
    fn origin(&self, at: At) -> At {
        match self.tile(at) {
            Element::BLOCKED => self.field.leap(at, self.cell(at).heading.settled().back()),
            _ => at,
        }
    }

    /// The element that is in a cell or on its way into it.
    #[inline]
    fn occupant(&self, at: At) -> Element {
        match self.tile(at) {
            Element::BLOCKED => {
                Some(self.tile(self.origin(at))).filter(|&it| it != OUTSIDE).unwrap_or(EMPTY)
            }
            element => element,
        }
    }

    /// The element that the player finds in a cell: one that is leaving counts as a reservation.
    fn resident(&self, at: At) -> Element {
        match self.tile(at) {
            element if !self.is_moving(at) => element,
            Element::BLOCKED => self.occupant(at),
            _ => Element::BLOCKED,
        }
    }

    #[inline]
    fn is_marked(&self, at: At, mark: Mark) -> bool {
        self.field.marks.has(at, mark)
    }

    #[inline]
    fn score(&self, element: Element) -> u16 {
        self.world.shared.score(self.rules, element)
    }

    /// A walk over the field in the direction that is set now.
    #[inline]
    fn sweep(&self) -> Sweep {
        self.field.sweep(self.world.shared.scan_backwards)
    }
}

/// Changing cells.
impl Game<'_> {
    #[inline]
    fn mark(&mut self, at: At, mark: Mark) {
        self.field.marks.set(at, mark);
    }

    #[inline(always)]
    fn cell_mut(&mut self, at: At) -> &mut Cell {
        self.field.cell_mut(at)
    }

    /// Replaces a cell's element and keeps its memory. All changes of the map go through here.
    fn put(&mut self, at: At, new: Element) {
        let old = self.tile(at);
        if old == OUTSIDE {
            return self.refuse(at, Unsupported::Undefined(new, "leaving the playfield"));
        }
        self.tell(at, Effect::Element { from: old, to: new });
        if self.rules.may_have_life {
            self.field.marks.note_replaced(at, old);
        }
        self.field.set_tile(at, new);
        let (traits, cell) = (self.traits(new), self.cell(at));
        if traits.restless
            || traits.is(Property::CanFall)
            || cell.progress | cell.countdown != 0
            || self.has_player(at)
        {
            self.field.awake.insert(at);
        }
        match new {
            EMPTY | Element::ACID => return self.wake_around(at),
            Element::EXPLOSION => self.field.burning.insert(at),
            Element::PLAYER_IS_LEAVING | Element::ELEMENT_SNAPPING => self.field.fresh.insert(at),
            _ => {}
        }
        self.wake_if_loose(self.step(at, Way::UP));
    }

    /// Wakes everything that could fall or roll now that a cell is free.
    fn wake_around(&mut self, at: At) {
        for way in [Way::UP | Way::LEFT, Way::UP, Way::UP | Way::RIGHT, Way::LEFT, Way::RIGHT] {
            self.wake_if_loose(self.field.leap(at, way));
        }
    }

    #[inline]
    fn wake_if_loose(&mut self, at: At) {
        if self.holds(at, Property::CanFall) {
            self.field.awake.insert(at);
        }
    }

    /// Empties a cell and forgets the element's own part of its memory.
    fn clear(&mut self, at: At) {
        self.forget(at);
        self.put(at, EMPTY);
    }

    #[inline]
    fn forget(&mut self, at: At) {
        if !self.field.remembers(at) {
            return;
        }
        let cell = self.cell_mut(at);
        cell.progress = 0;
        cell.heading = Way::NONE;
        cell.wait = 0;
        cell.value = 0;
        cell.colony = 0;
        cell.countdown = 0;
        cell.postponed = None;
        cell.pushed = false;
    }

    /// Replaces elements all over the field by what `successor` gives for them.
    fn replace_all(&mut self, successor: impl Fn(Element) -> Option<Element>) {
        let mut sweep = self.sweep();
        while let Some(at) = self.field.next_where(&mut sweep, |tile| successor(tile).is_some()) {
            if let Some(new) = successor(self.tile(at)) {
                self.put(at, new);
            }
        }
    }

    /// Counts a cell's wait down, starting it at `frames` if it is not running. True as it ends.
    fn wait_is_over(&mut self, at: At, frames: i16) -> bool {
        let wait = &mut self.cell_mut(at).wait;
        if *wait == 0 {
            *wait = frames;
        }
        if *wait != 0 {
            *wait = wait.wrapping_sub(1);
        }
        *wait == 0
    }

    /// Notes the first thing that is not simulated. The frame goes on as well as it can.
    #[cold]
    fn refuse(&mut self, at: At, what: Unsupported) {
        let (cell, frame) = (Some(self.field.pos(at)), self.world.clock.frame);
        self.refusal.get_or_insert(Refusal { what, cell, frame });
    }

    #[inline]
    fn tell(&mut self, at: At, effect: Effect) {
        if let Some(story) = &mut self.story {
            story.record(self.field.pos(at), effect);
        }
    }

    /// Starts a new chain of causes, if they are being recorded.
    #[inline]
    fn blame(&mut self, cause: impl FnOnce(&Field) -> Cause) {
        if let Some(story) = &mut self.story {
            story.begin(cause(self.field));
        }
    }
}
