//! The settings of a stitched map, once the manifest and its recipes have been applied.

use std::collections::BTreeMap;

use crate::model::grid::Size;
use crate::source::chunk::painted::type_name;

/// The generation settings of a stitched map, which a map's recipe may adjust.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StitchSettings {
    /// How many rooms to place, on all of the map's levels together.
    pub rooms: u32,
    /// Whether rooms may be turned.
    pub rotate: bool,
    /// Whether rooms may be flipped from left to right.
    pub mirror: bool,
    /// Whether a room may appear more than once.
    pub repeat: bool,
    /// Whether connectors that happen to meet are joined, where that shortens no distance.
    pub loops: bool,
    /// The largest level, with its steel frame.
    pub level_size: Size,
    /// The most work that the search may do, in rooms held against a connector.
    pub search_limit: Option<u64>,
    /// The rules on the types of room.
    pub types: BTreeMap<String, TypeRule>,
}

impl StitchSettings {
    pub(crate) const MOST_ROOMS: u32 = 10_000;
    pub(crate) const SIDES: std::ops::RangeInclusive<i32> = 3..=128;

    /// The rule on the type `name`, to read or to change.
    pub fn rule(&mut self, name: &str) -> &mut TypeRule {
        self.types.entry(type_name(name)).or_default()
    }

    /// The largest play area.
    pub(crate) fn area(&self) -> Size {
        Size::new(self.level_size.width - 2, self.level_size.height - 2)
    }

    pub(crate) fn work_limit(&self) -> u64 {
        self.search_limit.unwrap_or(25_000_000 + 5_000 * u64::from(self.rooms))
    }
}

impl Default for StitchSettings {
    fn default() -> Self {
        Self {
            rooms: 12,
            rotate: false,
            mirror: false,
            repeat: true,
            loops: true,
            level_size: Size::new(128, 128),
            search_limit: None,
            types: BTreeMap::new(),
        }
    }
}

/// What must hold for the rooms of one type. Distances count the doors from the spawn room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypeRule {
    /// The fewest rooms.
    pub least: u32,
    /// The most rooms.
    pub most: Option<u32>,
    /// The most rooms that a walk passes one after the other.
    pub in_a_row: Option<u32>,
    /// The least distance.
    pub least_distance: u32,
    /// The greatest distance.
    pub most_distance: Option<u32>,
}

impl TypeRule {
    pub(crate) fn is_in_range(&self) -> bool {
        let limits = [self.most, self.in_a_row, self.most_distance].into_iter().flatten();
        let mut numbers = limits.chain([self.least, self.least_distance]);
        self.in_a_row != Some(0) && numbers.all(|number| number <= StitchSettings::MOST_ROOMS)
    }

    /// Whether a room may lie at `distance`.
    pub(crate) fn spans(&self, distance: u32) -> bool {
        distance >= self.least_distance && self.most_distance.is_none_or(|most| distance <= most)
    }
}
