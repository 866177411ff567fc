//! The state of the level as a whole: goals, timers, CE scores and group counters.

use enumset::EnumSet;
use rustc_hash::FxHashMap;

use super::colonies::Colonies;
use super::registers::Registers;
use super::{CellId, PlayerId};
use crate::model::element::Element;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::{Footprint, Rules};

/// The position of a belt's switch, which cycles in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) enum Belt {
    Left,
    StoppedAfterLeft,
    Right,
    #[default]
    StoppedAfterRight,
}

/// The event that last triggered a page. The game keeps one such record per page, so an event that
/// is nested in the page's own run overwrites it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sim) struct Trigger {
    /// Whether there was an event at all.
    pub fired: bool,
    pub player: Option<PlayerId>,
    /// A CE's own value and score events have no element.
    pub element: Option<Element>,
    pub side: DirMask,
    pub value: i16,
    pub score: i32,
}

impl Trigger {
    pub const NONE: Self = Self {
        fired: false,
        player: None,
        element: Some(Element::EMPTY_SPACE),
        side: DirMask::NONE,
        value: 0,
        score: 0,
    };

    /// All that a page reads which takes the number of the other `element` in an event.
    #[inline]
    pub fn of_element(element: Option<Element>) -> Self {
        Self { fired: true, element, ..Self::NONE }
    }

    /// An event that no player has caused counts as the first player's.
    pub fn player_element(self) -> Element {
        if self.fired { self.player.unwrap_or_default().element() } else { Element::EMPTY_SPACE }
    }
}

/// When a maze runner and the player last left a cell.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct LastVisits {
    pub runner: i32,
    pub player: i32,
}

/// The counters that change with time alone. A search key leaves them out.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Clock {
    pub frame: u32,
    /// Runs ahead of `frame` when a player is moved in mid-step.
    pub ticks: i32,
    pub ticks_into_second: i32,
    pub time_left: i32,
    pub time_played: i32,
}

#[derive(Clone, Debug)]
pub(in crate::sim) struct World {
    pub clock: Clock,
    pub points: i32,
    pub shared: Shared,
    pub registers: Registers,
    /// One for each page that reads its trigger.
    pub triggers: Box<[Trigger]>,
    /// By cell, and only in a level with maze runners.
    pub last_visits: Box<[LastVisits]>,
    /// The kinds of element that have been on the field.
    pub seen: EnumSet<Footprint>,
    /// What the cells that have changed in this frame held before, once life has been seen.
    pub former: FxHashMap<CellId, Element>,
    /// Some balloon may be asleep until the wind turns.
    pub balloons_rest: bool,
    /// An element, a CE value or score, or the player's cell has changed in this frame.
    pub changed: bool,
}

/// The part of the world that is hashed into a search key in full.
#[derive(Clone, Debug, Default, Hash)]
pub(in crate::sim) struct Shared {
    pub gems_needed: i32,
    pub lamps_unlit: i32,
    pub penguins_left: i32,
    pub sokoban_fields_open: i32,
    pub sokoban_objects_loose: i32,
    pub exits_needed: i32,
    pub solved: bool,
    /// The game has acknowledged that it is solved.
    pub won: bool,
    pub players_gone: bool,
    pub restarted: bool,
    pub endless_loop: bool,
    /// Where a player last left the field.
    pub last_seen: CellId,

    pub scan_backwards: bool,
    pub wind: DirMask,
    pub belts: [Belt; 4],
    pub robot_target: Option<CellId>,
    pub magic_walls_run: bool,
    pub magic_wall_time: i32,
    pub light_time: i32,
    pub timegate_time: i32,
    pub lenses_time: i32,
    pub magnifier_time: i32,
    pub balls_run: bool,
    pub ball_turn: usize,
    pub yamyam_turn: usize,
    /// Androids leave nothing behind until one has first found something to clone.
    pub androids_clone: bool,
    pub mouse_held: bool,

    /// For each group, the position of the member that it yields next.
    pub group_turns: [u16; Element::GROUP_COUNT],
    pub colonies: Colonies,
}

impl World {
    pub fn new(rules: &Rules) -> Self {
        let settings = &rules.settings;
        let tracked_cells = if rules.has_maze_runners { rules.map.len() } else { 0 };
        Self {
            clock: Clock { time_left: settings.time.into(), ..Clock::default() },
            shared: Shared {
                gems_needed: settings.gems_needed.into(),
                wind: DirMask::from_bits(settings.wind.code()),
                balls_run: settings.ball_active,
                ..Shared::default()
            },
            points: 0,
            registers: Registers::new(|custom| rules.of(custom).score),
            triggers: vec![Trigger::NONE; rules.lasting_triggers.len()].into(),
            last_visits: vec![LastVisits::default(); tracked_cells].into(),
            seen: rules.footprints,
            former: FxHashMap::default(),
            balloons_rest: false,
            changed: false,
        }
    }
}
