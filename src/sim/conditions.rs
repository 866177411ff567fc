//! What a level's exit waits for, besides gems.

use super::Simulation;

/// The game's own counts. One that the level's settings switch off is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conditions {
    pub unlit_lamps: usize,
    pub empty_fields: usize,
    pub loose_objects: usize,
    pub penguins: usize,
}

impl Simulation {
    pub(crate) fn conditions(&self) -> Conditions {
        let (shared, count) = (&self.world.shared, |count: i32| count.max(0) as usize);
        Conditions {
            unlit_lamps: count(shared.lamps_unlit),
            empty_fields: count(shared.sokoban_fields_open),
            loose_objects: count(shared.sokoban_objects_loose),
            penguins: count(shared.penguins_left),
        }
    }

    /// Whether so many Sokoban objects and fields leave none over that would keep the exit shut.
    pub(crate) fn sokoban_adds_up(&self, objects: usize, fields: usize) -> bool {
        let settings = &self.rules.settings;
        (objects <= fields || !settings.sokoban_objects_needed)
            && (fields <= objects || !settings.sokoban_fields_needed)
    }
}
