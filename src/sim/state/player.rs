//! One player.

use enumset::EnumSet;

use super::{CellId, Stride};
use crate::model::element::{Element, Key};
use crate::model::grid::Pos;
use crate::sim::dir_mask::DirMask;

/// Which of the four players. The default is the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) struct PlayerId(u8);

impl PlayerId {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    pub const fn new(index: u8) -> Self {
        Self(index % 4)
    }

    /// Whose `element` is, if it is one of the four that start at `first`.
    pub fn among(first: Element, element: Element) -> Option<Self> {
        Self::ALL.get(element.index().wrapping_sub(first.index())).copied()
    }

    /// The player that `element` places. Murphy and the like stand for the first.
    pub fn of(element: Element) -> Self {
        Self::among(Element::PLAYER_1, element).unwrap_or_default()
    }

    pub const fn index(self) -> usize {
        self.0 as usize % 4
    }

    /// Its bit in a set of players.
    pub const fn bit(self) -> u8 {
        1 << self.index()
    }

    /// Its own among the four elements that start at `first`.
    pub fn own(self, first: Element) -> Element {
        Element::from_number(first.number() + u16::from(self.0)).unwrap_or(first)
    }

    pub const fn element(self) -> Element {
        Element::PLAYERS[self.index()]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) enum Presence {
    #[default]
    Absent,
    /// On the map, but left out because nobody steers it.
    LeftOut,
    InPlay,
}

/// For how long the cell that a player steps out of stays blocked.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(in crate::sim) struct Trail {
    pub during_step: bool,
    pub extra_frames: i8,
}

#[derive(Clone, Debug, Default, Hash)]
pub(in crate::sim) struct Player {
    /// The cell that the player is in or has started to enter; -1,-1 before the first appearance.
    pub at: CellId,
    pub came_from: CellId,
    pub presence: Presence,
    pub dying: bool,
    /// A CE has brought the player back in the middle of dying.
    pub revived: bool,
    /// Dead for good.
    pub buried: bool,
    /// The player's own element, or `sp_murphy`.
    pub body: Element,
    pub artwork: Element,

    /// A step that gravity, a gate or a CE imposes instead of the keys.
    pub forced: DirMask,
    pub was_forced: bool,
    pub facing: DirMask,
    /// Whether the last step went sideways. Two held directions alternate by it.
    pub went_sideways: bool,
    pub stride: Stride,
    pub frozen: bool,
    pub gravity: bool,
    pub trail: Trail,

    pub moving: bool,
    pub digging: bool,
    pub collecting: bool,
    pub snapping: bool,
    pub pushing: bool,
    /// The last attempt to step got as far as pushing or taking something.
    pub engaged: bool,
    pub last_taken: Option<Element>,
    /// The cell that the player keeps pressing.
    pub pressing: Option<Pos>,
    /// For how long the player has pushed, and how long it takes.
    pub pushed_for: Option<i32>,
    pub push_takes: Option<i32>,
    /// The cell of the last drop, while the key is still held.
    pub dropped_on: Option<CellId>,
    pub drop_held: bool,
    /// Snap is held without a direction, which also lights EM dynamite from game 4.4.2.
    pub snap_held: bool,
    pub drop_held_for: i32,
    pub drop_wait: i32,

    /// The time left of any shield, and of a deadly one.
    pub shield: i32,
    pub deadly_shield: i32,
    /// Never the white one, which is counted.
    pub keys: EnumSet<Key>,
    pub white_keys: u32,
    pub inventory: Vec<Element>,
    /// What the player can drop without limit once the inventory is empty.
    pub endless_supply: Option<Element>,
    pub dynabombs: i32,
    pub dynabomb_reach: i32,
    pub dynabombs_pierce: bool,
}

impl Player {
    #[inline]
    pub fn in_play(&self) -> bool {
        self.presence == Presence::InPlay
    }

    pub fn has_key(&self, key: Key) -> bool {
        if key == Key::White { self.white_keys > 0 } else { self.keys.contains(key) }
    }

    /// Clears the moving, digging and collecting flags, unless the player is in mid-step.
    pub fn stop_moving(&mut self) {
        if !self.stride.is_under_way() {
            (self.moving, self.digging, self.collecting) = (false, false, false);
        }
    }

    /// Like [`Player::stop_moving`], and clears the snapping and pushing flags too.
    pub fn stop_all_actions(&mut self) {
        if !self.stride.is_under_way() {
            self.stop_moving();
            (self.snapping, self.pushing) = (false, false);
        }
    }

    /// Lets a frame pass for the player's counters.
    #[inline]
    pub fn tick(&mut self) {
        self.stride.tick();
        self.drop_wait -= i32::from(self.drop_wait > 0);
        self.drop_held_for += i32::from(self.drop_held || self.snap_held);
        if let Some(frames) = &mut self.pushed_for {
            *frames += 1;
        }
    }

    pub fn wear_shield(&mut self) {
        if self.shield > 0 {
            self.shield -= 1;
            self.deadly_shield = (self.deadly_shield - 1).max(0);
        }
    }

    pub fn release_drop_key(&mut self) {
        self.dropped_on = None;
        self.drop_held = false;
        self.drop_held_for = 0;
    }
}
