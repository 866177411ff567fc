//! Proves a level unsolvable, where that is certain.
//!
//! The proof gives the player every benefit: whatever can move, fall or be blown up counts as
//! gone. It is not attempted if anything could make an exit or a key, or move the player.

use enumset::EnumSet;

use super::Reason;
use super::classes::{ElementClasses, makes_gems};
use crate::model::element::Key;
use crate::model::element::{Element as E, Family, Property};
use crate::model::flood::Flood;
use crate::model::grid::{Grid, Pos};
use crate::model::level::Level;
use crate::model::passage::{Ground, Passage};
use crate::model::sorted::Order;
use crate::sim::Simulation;

struct Facts<'a> {
    classes: &'a ElementClasses,
    level: &'a Level,
    map: Grid<E>,
    /// Nothing explodes, eats or burns, so every wall stays.
    walls_stay: bool,
}

/// Why no keys win `game`, which is `level` at its start.
pub(super) fn unsolvable(
    level: &Level,
    game: &Simulation,
    classes: &ElementClasses,
) -> Option<Reason> {
    // The search is for one player, and a team can do more.
    let mut drawn = level.map.cells().iter().flat_map(|&element| level.outcomes(element));
    if drawn.any(|element| E::PLAYERS[1..].contains(&element)) {
        return None;
    }
    let map = game.map();
    let carried = &level.settings.players[0];
    let mut present: Vec<E> = map.cells().to_vec();
    present.extend(carried.inventory.iter().filter(|_| carried.use_inventory));
    present.order();
    present.dedup();
    if !present.iter().all(|&element| is_understood(element, level, classes)) {
        return None;
    }
    let Some(player) = game.player() else { return Some(Reason::NoPlayer) };
    let is_exit = |element| classes.get(element).ground == Ground::Exit;
    let Some((exit, _)) = map.iter().find(|&(_, &element)| is_exit(element)) else {
        return Some(Reason::NoExit);
    };
    let walls_stay = !present.iter().any(|&element| removes_walls(element, level));
    let facts = Facts { classes, level, map, walls_stay };

    let (reach, keys) = facts.reach(player, EnumSet::empty());
    let exits = |reach: &Flood| -> Vec<E> {
        facts
            .map
            .iter()
            .filter(|&(pos, &it)| reach.reaches(pos) && is_exit(it))
            .map(|(_, &it)| it)
            .collect()
    };
    let in_reach = exits(&reach);
    if in_reach.is_empty() {
        let opens_the_way = |&key: &Key| !exits(&facts.reach(player, key.into()).0).is_empty();
        let is_locked = !exits(&facts.reach(player, EnumSet::all()).0).is_empty();
        let gates = facts.gates_at(&reach, keys);
        let gate = gates.iter().find(|(_, key)| opens_the_way(key)).or(gates.first());
        return Some(match gate.filter(|_| is_locked) {
            Some(&(gate, key)) => facts.locked_out(player, gate, key),
            None => Reason::SealedExit { exit },
        });
    }

    let steps = facts.map.iter().filter(|(_, it)| is_exit(**it)).filter_map(|it| reach.route(it.0));
    if let Some(late) = too_far(steps.map(|route| route.cost).min()?, &present, level, game) {
        return Some(late);
    }

    let is_shut = |exit: &E| exit.exit_states().is_some_and(|states| states.closed == *exit);
    if !in_reach.iter().all(is_shut) || present.iter().any(makes_gems) {
        return None;
    }
    // Anything else could carry gems to the player: a blast, or a fall through quicksand.
    let stay_put = walls_stay && !present.iter().any(|it| it.family() == Some(Family::Quicksand));
    let gems = facts.map.iter().filter(|&(pos, _)| reach.reaches(pos) || !stay_put).map(
        |(_, &element)| {
            let class = classes.get(element);
            u32::from(class.gems) + u32::from(class.hidden_gems)
        },
    );
    let (needed, at_most) = (game.gems_needed(), gems.sum());
    (at_most < needed).then_some(Reason::TooFewGems { needed, at_most })
}

/// Whether the time of `game` is up before its player can take so many `steps` among `present`.
fn too_far(steps: u32, present: &[E], level: &Level, game: &Simulation) -> Option<Reason> {
    const FRAMES_PER_SECOND: u32 = 50;
    let helps = |it: &E| matches!(*it, E::SPEED_PILL | E::EXTRA_TIME | E::TIME_ORB_FULL);
    // Through a port, the player covers two cells for the price of one.
    let has_ports =
        present.iter().any(|&it| Passage::of(it, level.custom(it)).ground == Ground::Port);
    let steps = steps.saturating_sub(1) / if has_ports { 2 } else { 1 };
    let at_least = match level.settings.count_steps {
        true => steps,
        false => (steps * u32::from(game.gait().step_frames)).div_ceil(FRAMES_PER_SECOND),
    };
    let limit = game.time_left().filter(|_| !present.iter().any(helps))?;
    (at_least > limit).then_some(Reason::TooLittleTime { limit, at_least })
}

impl Facts<'_> {
    /// Whether `element` stays where it is and keeps a player with `keys` out.
    fn bars(&self, element: E, keys: EnumSet<Key>) -> bool {
        let (class, properties) = (self.classes.get(element), properties(element, self.level));
        let lasts = self.walls_stay || properties.contains(Property::Indestructible);
        // A growing wall or amoeba stays too, but the proof can do without that.
        let is_loose =
            !properties.is_disjoint(Property::CanFall | Property::CanMove | Property::CanGrow);
        let is_locked = class.lock.is_some_and(|key| !keys.contains(key));
        let is_wall = matches!(class.ground, Ground::Solid | Ground::Brittle)
            && properties.contains(Property::Wall)
            && !element.has(Property::Amoeboid);
        lasts && !is_loose && (is_wall || is_locked)
    }

    /// Every cell that the player might ever enter with `keys` and those found, and all those keys.
    fn reach(&self, player: Pos, keys: EnumSet<Key>) -> (Flood, EnumSet<Key>) {
        let reach = Flood::over(self.map.size(), [player], |pos| !self.bars(self.map[pos], keys));
        let found = reach.cells().filter_map(|pos| self.classes.get(self.map[pos]).key).collect();
        if keys.is_superset(found) { (reach, keys) } else { self.reach(player, keys | found) }
    }

    /// The gates at the edge of `reach` that `keys` do not open.
    fn gates_at(&self, reach: &Flood, keys: EnumSet<Key>) -> Vec<(Pos, Key)> {
        let borders = |pos: Pos| pos.neighbours().into_iter().any(|next| reach.reaches(next));
        let gates =
            self.map.iter().filter_map(|(pos, &it)| Some((pos, self.classes.get(it).lock?)));
        gates.filter(|&(pos, key)| !keys.contains(key) && borders(pos)).collect()
    }

    fn locked_out(&self, player: Pos, gate: Pos, key: Key) -> Reason {
        let (beyond, _) = self.reach(player, key.into());
        let mut copies = self.map.iter().filter(|(_, it)| self.classes.get(**it).key == Some(key));
        match copies.find(|&(pos, _)| beyond.reaches(pos)) {
            Some((at, &key)) => Reason::KeyBehindItsGate { key, at, gate },
            None => Reason::KeyOutOfReach { key: key.element(), gate },
        }
    }
}

fn properties(element: E, level: &Level) -> EnumSet<Property> {
    match level.custom(element) {
        Some(custom)
            if custom.properties.is_subset(
                Property::Indestructible | Property::Slippery | Property::CanMoveIntoAcid,
            ) =>
        {
            custom.properties | Property::Wall
        }
        Some(custom) => custom.properties,
        None => element.properties(),
    }
}

/// False for what could make an exit or a key, move the player, or win without an exit.
fn is_understood(element: E, level: &Level, classes: &ElementClasses) -> bool {
    let settings = &level.settings;
    let is_plain = |made: &E| {
        classes.get(*made).gems > 0 && !made.is_custom()
            || [E::EMPTY_SPACE, E::SAND, E::ROCK, E::BD_ROCK, E::BOMB, E::NUT].contains(made)
    };
    if let Some(custom) = level.custom(element) {
        let lively =
            Property::CanMove | Property::CanExplode | Property::Pushable | Property::CanFall;
        return custom.properties.is_disjoint(lively | Property::Droppable | Property::Throwable)
            && !custom.pages.iter().any(|page| page.can_change || page.has_action);
    }
    match element.family() {
        _ if element.is_group() || matches!(element, E::PENGUIN | E::EMC_ANDROID) => false,
        Some(Family::MagicBall) => false,
        Some(Family::Sokoban) => !settings.auto_exit_sokoban,
        Some(Family::Yamyam) => settings.yamyam_contents.iter().flatten().flatten().all(is_plain),
        Some(Family::Amoeba) => is_plain(&settings.amoeba_content),
        _ => true,
    }
}

/// Whether `element` can bring about an explosion or otherwise remove a wall.
fn removes_walls(element: E, level: &Level) -> bool {
    use Property::*;
    !properties(element, level).is_disjoint(CanMove | CanExplode | CanGrow | ExplodesByFire)
        || matches!(element.family(), Some(Family::Dynamite | Family::Landmine | Family::Amoeba))
        // A falling rock blows a lamp up, and a deadly shield anything deadly.
        || matches!(element, E::LAMP | E::LAMP_ACTIVE | E::SHIELD_DEADLY)
}
