//! The player.

use enumset::EnumSet;

use super::CellId;
use crate::model::element::{Element, Key};
use crate::model::grid::Pos;
use crate::model::tape::Keys;
use crate::sim::dir_mask::DirMask;

#[derive(Clone, Debug, Default, Hash)]
pub(in crate::sim) struct Player {
    /// The cell that the player is in or has started to enter; -1,-1 before the first appearance.
    pub at: CellId,
    pub came_from: CellId,
    /// The cell that counts as taken by the player. It stays taken while the player explodes.
    pub occupies: Option<CellId>,
    pub in_play: bool,
    pub dying: bool,
    /// A CE has brought the player back in the middle of dying.
    pub revived: bool,
    /// Dead for good.
    pub buried: bool,
    /// `player_1` or `sp_murphy`.
    pub body: Element,
    pub artwork: Element,

    pub held: Keys,
    /// A step that gravity, a gate or a CE imposes instead of the keys.
    pub forced: DirMask,
    pub was_forced: bool,
    pub facing: DirMask,
    /// Whether the last step went sideways. Two held directions alternate by it.
    pub went_sideways: bool,
    /// What is left of the present step.
    pub remaining: i16,
    /// The step has advanced in this tick of the clock.
    pub advanced: bool,
    /// The frames that a step takes.
    pub pace: i16,
    pub next_pace: Option<i16>,
    /// The frames until the next step may start.
    pub cooldown: i16,
    /// The steps left at double speed, through a gate.
    pub hurried_steps: u8,
    pub frozen: bool,
    pub gravity: bool,
    /// Whether the cell behind stays blocked during a step, and for how many frames more.
    pub trail: Option<i16>,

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
    pub fn has_key(&self, key: Key) -> bool {
        if key == Key::White { self.white_keys > 0 } else { self.keys.contains(key) }
    }

    /// Clears the moving, digging and collecting flags, unless the player is in mid-step.
    pub fn stop_moving(&mut self) {
        if self.remaining == 0 {
            self.moving = false;
            self.digging = false;
            self.collecting = false;
        }
    }

    /// Like [`Player::stop_moving`], and clears the snapping and pushing flags too.
    pub fn stop_all_actions(&mut self) {
        if self.remaining == 0 {
            self.stop_moving();
            self.snapping = false;
            self.pushing = false;
        }
    }

    pub fn release_drop_key(&mut self) {
        self.dropped_on = None;
        self.drop_held = false;
        self.drop_held_for = 0;
    }
}
