//! What a search needs beyond playing: setting a scene, reading the player's state, and going
//! through every outcome of the generator.

use enumset::EnumSet;

use super::Simulation;
use super::conditions::Conditions;
use super::dir_mask::DirMask;
use super::state::{CELL, Momentum, Player, Stride};
use crate::model::element::{Element, Key};
use crate::model::gait::Gait;
use crate::model::grid::{Pos, Rect};

impl Simulation {
    fn lead_mut(&mut self) -> &mut Player {
        let lead = self.team.lead;
        &mut self.team[lead]
    }

    /// Puts `cells` on the field together, and starts them as if the level's map had them.
    /// None of them may be a player.
    pub(crate) fn place(&mut self, cells: impl Iterator<Item = (Pos, Element)>) {
        let cells: Vec<_> = cells.filter_map(|(pos, it)| Some((self.field.at(pos)?, it))).collect();
        self.game().place(&cells);
    }

    /// Stands the player in `pos` at once, without any event.
    pub(crate) fn stand_player(&mut self, pos: Pos) {
        if let Some(at) = self.field.at(pos) {
            let lead = self.team.lead;
            self.game().stand_player(lead, at);
        }
    }

    /// Gives the player exactly these keys and this inventory.
    pub(crate) fn equip(&mut self, keys: EnumSet<Key>, white_keys: u32, inventory: Vec<Element>) {
        let player = self.lead_mut();
        (player.keys, player.white_keys, player.inventory) = (keys, white_keys, inventory);
    }

    /// The player's keys other than the white ones, and the number of those.
    pub(crate) fn keys(&self) -> (EnumSet<Key>, u32) {
        (self.lead().keys, self.lead().white_keys)
    }

    pub(crate) fn can_drop(&self) -> bool {
        let player = self.lead();
        !player.inventory.is_empty() || player.endless_supply.is_some() || player.dynabombs > 0
    }

    /// The player's shield, dynabombs and endless supply, and whether the player cannot walk.
    pub(crate) fn specials(&self) -> impl Eq + use<> {
        let player = self.lead();
        let dynabombs = (player.dynabombs, player.dynabomb_reach, player.dynabombs_pierce);
        (player.shield > 0, player.frozen, player.endless_supply, dynabombs)
    }

    pub(crate) fn gait(&self) -> Gait {
        let player = self.lead();
        let Stride { pace, next_pace, hurried, .. } = player.stride;
        let frames = next_pace.unwrap_or(if hurried > 0 { pace * 2 } else { pace });
        Gait { gravity: player.gravity, step_frames: frames as u8 }
    }

    pub(crate) fn set_gait(&mut self, gait: Gait) {
        let player = self.lead_mut();
        (player.gravity, player.stride.pace) = (gait.gravity, gait.step_frames.into());
        player.stride.next_pace = None;
    }

    /// Whether the next frame is the last of the player's step. The keys of that frame decide
    /// whether a player under gravity keeps a grip.
    pub(crate) fn step_is_ending(&self) -> bool {
        let player = self.lead();
        player.forced == DirMask::NONE
            && (1..=CELL / player.stride.pace).contains(&player.stride.left)
    }

    /// The lamps, Sokoban fields and objects, and penguins that the level still waits for.
    pub(crate) fn unmet_conditions(&self) -> u32 {
        let Conditions { unlit_lamps, empty_fields, loose_objects, penguins } = self.conditions();
        (unlit_lamps + empty_fields + loose_objects + penguins) as u32
    }

    /// Those of the [unmet conditions](Self::unmet_conditions) that can be seen in `cells`.
    pub(crate) fn conditions_in(&self, cells: impl Iterator<Item = Pos>) -> u32 {
        let settings = &self.rules.settings;
        let is_unmet = |element: &Element| match *element {
            Element::SOKOBAN_OBJECT => settings.sokoban_objects_needed,
            Element::SOKOBAN_FIELD_EMPTY => settings.sokoban_fields_needed,
            other => matches!(other, Element::LAMP | Element::PENGUIN),
        };
        cells.filter_map(|pos| self.element(pos)).filter(is_unmet).count() as u32
    }

    pub(crate) fn set_gems_needed(&mut self, gems: u16) {
        self.world.shared.gems_needed = gems.into();
    }

    /// What the level's clock has counted: seconds, or steps.
    pub(crate) fn time_spent(&self) -> u32 {
        self.world.clock.time_played.unsigned_abs()
    }

    /// Whether nothing in `area` is moving or counting down, closed exits aside.
    pub(crate) fn is_still_in(&self, area: Rect) -> bool {
        let field = &self.field;
        let is_busy = |at| area.contains(field.pos(at)) && field.tile(at).exit_states().is_none();
        let mut settling = field.states().filter(|&(.., momentum)| momentum != Momentum::default());
        !(field.has_turns_for(is_busy)
            || field.burning.any(is_busy)
            || field.fading.any(is_busy)
            || settling.any(|(at, ..)| is_busy(at)))
    }

    /// Runs `play` with every draw of the generator at its least value. Also returns the number of
    /// ways in which those draws could have come out, which is 1 if luck had no part in it.
    pub(crate) fn without_luck<T>(&mut self, play: impl FnOnce(&mut Self) -> T) -> (T, u64) {
        self.with_draws(0, play)
    }

    /// Runs `play` on a copy for each way in which the generator's draws can come out, and returns
    /// the copies with their results. None if there are more than `most`.
    pub(crate) fn every_outcome<T>(
        &self,
        most: u64,
        mut play: impl FnMut(&mut Self) -> T,
    ) -> Option<Vec<(Self, T)>> {
        // A sequence of draws is a number in mixed radix, the first draw being the lowest digit.
        // Later ranges can depend on earlier draws, so the count grows as runs reveal them.
        let (mut outcomes, mut count) = (Vec::new(), 1);
        for number in 0.. {
            if number >= count {
                break;
            }
            let mut copy = self.clone();
            let (result, ways) = copy.with_draws(number, &mut play);
            count = count.max(ways);
            (count <= most).then_some(())?;
            if number < ways {
                outcomes.push((copy, result));
            }
        }
        Some(outcomes)
    }

    fn with_draws<T>(&mut self, number: u64, play: impl FnOnce(&mut Self) -> T) -> (T, u64) {
        self.random.dictate(number);
        let result = play(self);
        (result, self.random.end_dictation())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::model::grid::{Grid, Size};
    use crate::model::level::Level;
    use crate::model::tape::Keys;

    #[test]
    fn every_outcome_has_each_way_that_two_rocks_can_roll() {
        let mut map = Grid::filled(Size::new(7, 2), Element::EMPTY_SPACE);
        for x in [1, 5] {
            (map[Pos::new(x, 0)], map[Pos::new(x, 1)]) = (Element::ROCK, Element::WALL_SLIPPERY);
        }
        map[Pos::new(3, 1)] = Element::WALL;
        let game = Simulation::new(&Level::new(map), 1).unwrap();
        let wait = |game: &mut Simulation| (0..30).for_each(|_| game.step(Keys::NONE).unwrap());
        let outcomes = game.every_outcome(4, wait).unwrap();
        let maps: BTreeSet<_> = outcomes.iter().map(|it| it.0.map().cells().to_vec()).collect();
        assert_eq!((outcomes.len(), maps.len()), (4, 4));
        assert!(game.every_outcome(3, wait).is_none());
    }
}
