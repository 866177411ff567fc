//! The rules of play, one mechanism a file, as methods of [`Game`].

mod actions;
mod amoebas;
mod androids;
mod changes;
mod contact;
mod creatures;
mod deadly;
mod dragons;
mod events;
mod explosions;
mod falling;
mod fast_paths;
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
mod walls;

use super::cause_log::{Cause, CauseLog, Effect};
use super::dir_mask::DirMask;
use super::random::Random;
use super::rules::{Rules, Traits};
use super::state::{CellId, CellState, Field, Mark, OUTSIDE, Player, Scan, World};
use super::{Refusal, Unsupported};
use crate::model::element::{Element, Property};

const EMPTY: Element = Element::EMPTY_SPACE;

/// The parts of a simulation, borrowed separately while a frame is played.
pub(super) struct Game<'a> {
    pub rules: &'a Rules,
    pub field: &'a mut Field,
    pub player: &'a mut Player,
    pub world: &'a mut World,
    pub random: &'a mut Random,
    pub cause_log: Option<&'a mut CauseLog>,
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
    fn tile(&self, at: CellId) -> Element {
        self.field.tile(at)
    }

    #[inline]
    fn cell(&self, at: CellId) -> &CellState {
        self.field.cell(at)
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
        self.tile(at) != OUTSIDE
    }

    #[inline]
    fn has_player(&self, at: CellId) -> bool {
        self.player.occupies == Some(at)
    }

    #[inline]
    fn is_free(&self, at: CellId) -> bool {
        self.tile(at) == EMPTY && !self.has_player(at)
    }

    #[inline]
    fn is_moving(&self, at: CellId) -> bool {
        self.cell(at).progress != 0
    }

    /// Whether something is leaving the cell or has reserved it.
    #[inline]
    fn in_transit(&self, at: CellId) -> bool {
        self.is_moving(at) || self.tile(at) == Element::BLOCKED
    }

    /// The cell from which a reserved cell's element comes; for any other cell, itself.
    #[inline]
    fn origin(&self, at: CellId) -> CellId {
        match self.tile(at) {
            Element::BLOCKED => {
                self.field.neighbour(at, self.cell(at).heading.without_opposites().opposite())
            }
            _ => at,
        }
    }

    /// The element that is in a cell or on its way into it.
    #[inline]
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
        self.field.marks.has(at, mark)
    }

    #[inline]
    fn score(&self, element: Element) -> u16 {
        self.world.shared.score(self.rules, element)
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
        self.field.marks.set(at, mark);
    }

    #[inline(always)]
    fn cell_mut(&mut self, at: CellId) -> &mut CellState {
        self.field.cell_mut(at)
    }

    /// Replaces a cell's element and keeps its other state. All changes of the map go through here.
    fn put(&mut self, at: CellId, new: Element) {
        let old = self.tile(at);
        if old == OUTSIDE {
            return self.refuse(at, Unsupported::Undefined(new, "leaving the playfield"));
        }
        self.record_effect(at, Effect::Element { from: old, to: new });
        if self.rules.may_have_life {
            self.field.marks.note_replaced(at, old);
        }
        self.field.set_tile(at, new);
        let (traits, cell) = (self.traits(new), self.cell(at));
        if traits.always_awake
            || traits.is(Property::CanFall)
            || cell.progress | cell.countdown != 0
            || self.has_player(at)
        {
            self.field.awake.insert(at);
        }
        match new {
            EMPTY | Element::ACID => return self.wake_around(at),
            Element::EXPLOSION => self.field.burning.insert(at),
            Element::PLAYER_IS_LEAVING | Element::ELEMENT_SNAPPING => {
                self.field.recently_written.insert(at)
            }
            _ => {}
        }
        self.wake_if_loose(self.step(at, DirMask::UP));
    }

    /// Wakes everything that could fall or roll now that a cell is free.
    fn wake_around(&mut self, at: CellId) {
        for dir in [
            DirMask::UP | DirMask::LEFT,
            DirMask::UP,
            DirMask::UP | DirMask::RIGHT,
            DirMask::LEFT,
            DirMask::RIGHT,
        ] {
            self.wake_if_loose(self.field.neighbour(at, dir));
        }
    }

    #[inline]
    fn wake_if_loose(&mut self, at: CellId) {
        if self.holds(at, Property::CanFall) {
            self.field.awake.insert(at);
        }
    }

    /// Empties a cell, and resets the state that belonged to its element.
    fn clear(&mut self, at: CellId) {
        self.reset_state(at);
        self.put(at, EMPTY);
    }

    #[inline]
    fn reset_state(&mut self, at: CellId) {
        if !self.field.has_state(at) {
            return;
        }
        let cell = self.cell_mut(at);
        cell.progress = 0;
        cell.heading = DirMask::NONE;
        cell.wait = 0;
        cell.value = 0;
        cell.colony = 0;
        cell.countdown = 0;
        cell.postponed = None;
        cell.pushed = false;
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

    /// Counts a cell's wait down, starting it at `frames` if it is not running. True as it ends.
    fn wait_is_over(&mut self, at: CellId, frames: i16) -> bool {
        let wait = &mut self.cell_mut(at).wait;
        if *wait == 0 {
            *wait = frames;
        }
        if *wait != 0 {
            *wait = wait.wrapping_sub(1);
        }
        *wait == 0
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
