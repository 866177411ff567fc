//! Where a player can get to, and whether the exit, the gems and the lamps are still among that.
//!
//! It takes every puzzle to be solved and every enemy to be passed. So only what cannot be undone
//! counts: a one-way port, a fall, a white key that is used up, a teleporter.

use enumset::EnumSet;
use rustc_hash::FxHashMap;

use super::rooms::Map;
use crate::model::element::{Element as E, Family, Key, Property};
use crate::model::grid::{Direction, Grid, Pos};
use crate::model::level::{CustomElement, Event, EventKind, Level};
use crate::model::passage::{Ground, Passage, is_explosive, is_worked_from_afar, leads_out};
use crate::model::sorted::{Order, VecSet};

/// How far a teleporter that works through other CEs is taken to reach, in cells.
const TELEPORT_RANGE: u32 = 12;

/// A player somewhere in the play area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    pub pos: Pos,
    pub keys: EnumSet<Key>,
    pub white_keys: u8,
    /// Whether something that blows up walls has been within reach.
    pub has_blasts: bool,
    pub gravity: bool,
    /// A bit for each white key that has been taken, and for each word that has been given.
    pub taken: u8,
    pub words: u8,
}

pub(crate) struct Walks<'a> {
    cells: &'a Grid<E>,
    passages: Grid<Passage>,
    level: &'a Level,
    /// Whether players fall at all. Without that, it grants the player every benefit.
    has_falls: bool,
    white_keys: Vec<Pos>,
    /// What some CE of the play area digs through.
    dug: VecSet<E>,
    /// The cells that send the player somewhere, each with where to. None stands for any cell.
    teleports: Vec<(Option<Pos>, Pos)>,
    /// For each cell, the words that it gives and those that it needs.
    words: Option<Grid<[u8; 2]>>,
}

/// All that can be got to from the first of `spots`, and the steps from each, by index.
struct Graph {
    spots: Vec<Spot>,
    steps: Vec<Vec<usize>>,
}

/// Whether a player who passes `element` may be unable to come back.
pub(crate) fn is_one_way(element: E, custom: Option<&CustomElement>) -> bool {
    let Passage { ground, sides, lock } = Passage::of(element, custom);
    (ground == Ground::Port && sides.iter().any(|it| !sides.contains(it.opposite())))
        || lock == Some(Key::White)
        || gravity_after(element, true).is_some()
        || custom.is_some_and(|it| it.teleports().next().is_some())
}

/// The gravity behind `element`, if that is a port which sets it.
fn gravity_after(element: E, before: bool) -> Option<bool> {
    let rest = element.token().strip_prefix("sp_gravity_")?;
    Some(rest.starts_with("on") || (!rest.starts_with("off") && !before))
}

impl<'a> Walks<'a> {
    /// The white keys and the words that are told apart. Further keys are taken to be missing.
    pub const MOST_TRACKED: usize = 8;

    /// For a play area of `cells`, whose CEs are those of `level`.
    pub fn new(cells: &'a Grid<E>, level: &'a Level, has_falls: bool) -> Self {
        let white_keys = cells.iter().filter(|(_, it)| it.key() == Some(Key::White)).map(|it| it.0);
        let (diggers, mut teleports) =
            (cells.cells().iter().filter_map(|&it| level.custom(it)), Vec::new());
        for (pos, &element) in cells.iter() {
            let pages = level.custom(element).into_iter().flat_map(CustomElement::teleports);
            for page in
                pages.filter(|it| it.events.iter().any(|it| it.kind() == EventKind::Indirect))
            {
                let causes = level.outcomes(page.trigger);
                let mut pads = Vec::from_iter(
                    cells.iter().filter(|(_, it)| causes.contains(it)).map(|it| it.0),
                );
                if pads.is_empty() {
                    // Other CEs pass the player's step on to it.
                    let is_near = |it: Pos| {
                        it != pos
                            && it.x.abs_diff(pos.x).max(it.y.abs_diff(pos.y)) <= TELEPORT_RANGE
                    };
                    let is_stepped_on = |it: E| {
                        level.custom(it).is_some_and(|it| {
                            it.pages.iter().any(|page| page.events.contains(Event::EnteredByPlayer))
                        })
                    };
                    pads.extend(
                        cells
                            .iter()
                            .filter(|&(at, &it)| is_near(at) && is_stepped_on(it))
                            .map(|it| it.0),
                    );
                }
                match has_falls {
                    true => teleports.extend(pads.into_iter().map(|it| (Some(it), pos))),
                    false => teleports.push((None, pos)),
                }
            }
        }
        Self {
            cells,
            passages: cells.map(|&it| Passage::of(it, level.custom(it))),
            level,
            has_falls,
            dug: diggers.flat_map(|it| level.outcomes(it.digs)).collect(),
            white_keys: white_keys.take(Self::MOST_TRACKED).collect(),
            teleports,
            words: None,
        }
    }

    /// The same, in which a door of `map` opens only once the player has been to its lever.
    pub fn with_levers(self, map: &Map) -> Self {
        let mut needed = Vec::from_iter(map.rooms.iter().flat_map(|it| &it.chunk.rules.needs));
        needed.retain(|word| E::from_token(word).is_none());
        needed.order();
        needed.dedup();
        let bits = |words: &std::collections::BTreeSet<String>| {
            (0..Self::MOST_TRACKED)
                .filter(|&at| needed.get(at).is_some_and(|it| words.contains(*it)))
                .map(|at| 1 << at)
                .sum()
        };
        let mut words = self.cells.map(|_| [0; 2]);
        for room in map.rooms.iter().filter(|_| !needed.is_empty()) {
            let works = |&pos: &Pos| {
                self.cells[pos].is_custom() || self.cells[pos].has(Property::Switchable)
            };
            let has_lever = room.site().positions().any(|pos| works(&pos));
            for pos in room.site().positions() {
                let gives =
                    if works(&pos) || !has_lever { bits(&room.chunk.rules.gives) } else { 0 };
                words[pos] = [gives, bits(&room.chunk.rules.needs)];
            }
        }
        Self { words: Some(words), ..self }
    }

    fn element(&self, pos: Pos) -> E {
        self.cells.get(pos).copied().unwrap_or(E::STEELWALL)
    }

    fn properties(&self, pos: Pos) -> EnumSet<Property> {
        self.level
            .custom(self.element(pos))
            .map_or(self.element(pos).properties(), |it| it.properties)
    }

    fn passage(&self, pos: Pos) -> Passage {
        self.passages.get(pos).copied().unwrap_or_else(|| Passage::of(E::STEELWALL, None))
    }

    /// Whether `pos` has a wall that only an explosion removes.
    fn is_wall(&self, pos: Pos) -> bool {
        use Property::*;
        let element = self.element(pos);
        matches!(self.passage(pos).ground, Ground::Solid | Ground::Brittle)
            && self
                .properties(pos)
                .is_disjoint(CanFall | CanMove | CanGrow | Amoeboid | Belt | BeltActive)
            && !matches!(element.family(), Some(Family::Quicksand | Family::MagicWall))
            && element != E::ACID
            && !self.dug.contains(&element)
            && self
                .level
                .custom(element)
                .is_none_or(|it| it.pages.iter().all(|page| !page.can_change))
    }

    /// Whether what can be pushed at `pos` lies so that it never moves again.
    fn is_stuck(&self, pos: Pos) -> bool {
        let is_wall = |way| self.is_wall(pos.step(way));
        let below = pos.step(Direction::Down);
        let may_roll = |way| !is_wall(way) && !self.is_wall(below.step(way));
        let stays = match self.properties(pos).contains(Property::CanFall) {
            true => {
                is_wall(Direction::Down)
                    && !(self.properties(below).contains(Property::Slippery)
                        && (may_roll(Direction::Left) || may_roll(Direction::Right)))
            }
            false => is_wall(Direction::Up) || is_wall(Direction::Down),
        };
        stays
            && (is_wall(Direction::Left) || is_wall(Direction::Right))
            && !self.element(pos).is_custom()
            && !self.properties(pos).contains(Property::CanMove)
    }

    /// Whether the player at `spot` can come to stand in `pos`.
    fn is_open(&self, spot: Spot, pos: Pos) -> bool {
        let element = self.element(pos);
        let is_blown = spot.has_blasts && !self.properties(pos).contains(Property::Indestructible);
        let needs = || self.words.as_ref().and_then(|it| it.get(pos)).map_or(0, |it| it[1]);
        match self.passage(pos).ground {
            _ if is_blown => self.cells.get(pos).is_some(),
            Ground::Port | Ground::Exit => false,
            Ground::Soft => true,
            _ if is_worked_from_afar(element, self.level.custom(element)) => {
                spot.words & needs() == needs()
            }
            Ground::Pushable => !self.is_stuck(pos),
            _ => {
                !self.is_wall(pos)
                    && element != E::ACID
                    && self.passage(pos).lock.is_none_or(|key| spot.keys.contains(key))
            }
        }
    }

    /// Where one move takes the player at `spot`.
    fn step(&self, mut spot: Spot, way: Direction) -> Option<Spot> {
        let (here, to) = (spot.pos, spot.pos.step(way));
        let (own, Passage { ground, sides, lock }) = (self.passage(here), self.passage(to));
        let is_falling = self.has_falls
            && spot.gravity
            && self.element(here.step(Direction::Down)).has(Property::EmptySpace)
            && !self.properties(here).contains(Property::WalkableInside);
        let has_grip = self.properties(to).contains(Property::GravityReachable)
            && !self.element(to).has(Property::EmptySpace);
        let is_blown = spot.has_blasts && !self.properties(to).contains(Property::Indestructible);
        let may_leave = own.ground != Ground::Floor || own.sides.contains(way);
        (may_leave
            && (is_blown || sides.contains(way.opposite()))
            && (!is_falling || has_grip || way == Direction::Down))
            .then_some(())?;
        spot.pos = to;
        if ground == Ground::Port && !is_blown {
            match lock {
                Some(Key::White) => spot.white_keys = spot.white_keys.checked_sub(1)?,
                Some(key) => spot.keys.contains(key).then_some(())?,
                None => {}
            }
            (spot.pos, spot.gravity) = (
                to.step(way),
                gravity_after(self.element(to), spot.gravity).unwrap_or(spot.gravity),
            );
        }
        self.is_open(spot, spot.pos).then_some(())?;
        match (self.element(spot.pos).key(), self.white_keys.iter().position(|&it| it == spot.pos))
        {
            (_, Some(at)) if spot.taken >> at & 1 == 0 => {
                (spot.taken, spot.white_keys) =
                    (spot.taken | 1 << at, spot.white_keys.saturating_add(1))
            }
            (Some(key), None) if key != Key::White => spot.keys |= key,
            _ => {}
        }
        Some(spot)
    }

    /// The player after each move, and after using what lies beside `spot`.
    fn steps(&self, spot: Spot) -> Vec<Spot> {
        let mut next =
            Vec::from_iter(Direction::ALL.into_iter().filter_map(|way| self.step(spot, way)));
        for pos in spot.pos.neighbours().into_iter().chain([spot.pos]) {
            let element = self.element(pos);
            let has_blasts = spot.has_blasts || is_explosive(element, self.level.custom(element));
            let words =
                spot.words | self.words.as_ref().and_then(|it| it.get(pos)).map_or(0, |it| it[0]);
            next.extend(Some(Spot { has_blasts, words, ..spot }).filter(|it| *it != spot));
            next.extend(
                self.teleports
                    .iter()
                    .filter(|it| it.0.unwrap_or(spot.pos) == pos)
                    .map(|&(_, pos)| Spot { pos, ..spot }),
            );
        }
        next
    }

    fn graph(&self, start: Spot) -> Graph {
        let mut graph = Graph { spots: vec![start], steps: Vec::new() };
        let mut numbers = FxHashMap::from_iter([(start, 0)]);
        while let Some(&spot) = graph.spots.get(graph.steps.len()) {
            let number = |next| {
                *numbers.entry(next).or_insert_with(|| {
                    graph.spots.push(next);
                    graph.spots.len() - 1
                })
            };
            let steps = self.steps(spot).into_iter().map(number).collect();
            graph.steps.push(steps);
        }
        graph
    }

    /// Whether a player who can go to all of `spots`, and who needs so many `gems`, may still win.
    fn may_win(&self, spots: impl Iterator<Item = Spot>, gems: u32) -> bool {
        let (mut is_entered, mut is_near) = (self.cells.map(|_| false), self.cells.map(|_| false));
        for Spot { pos, .. } in spots {
            is_entered[pos] = true;
            pos.neighbours()
                .into_iter()
                .chain([pos])
                .for_each(|it| is_near.get_mut(it).into_iter().for_each(|it| *it = true));
        }
        let (mut has_exit, mut found, mut waits, mut is_undone) = (false, 0, true, false);
        for (pos, &element) in self.cells.iter() {
            let custom = self.level.custom(element);
            if !is_near[pos] {
                is_undone |= element == E::LAMP
                    || (element == E::SOKOBAN_FIELD_EMPTY
                        && self.level.settings.sokoban_fields_needed);
                continue;
            }
            has_exit |= leads_out(element, custom) || self.level.settings.auto_exit_sokoban;
            waits &= !leads_out(element, custom)
                || element.exit_states().is_some_and(|it| it.closed == element);
            let is_mine = matches!(
                element.family(),
                Some(Family::Amoeba | Family::MagicWall | Family::MagicBall | Family::Yamyam)
            );
            let held = custom.map_or(element.gems() + element.hidden_gems(), CustomElement::gems);
            found += if is_mine { gems } else { u32::from(held) * u32::from(is_entered[pos]) };
        }
        has_exit && (!waits || (found >= gems && !is_undone))
    }

    /// Whether the player at `start` can no longer get to the exit, a lamp, or so many `gems`.
    pub fn is_stranded(&self, start: Spot, gems: u32) -> bool {
        // Each cell has the best of all that the player can bring there, and one white key counts as many.
        let (mut spots, mut best) = (vec![start], self.cells.map(|_| None::<Spot>));
        let mut pending = vec![start];
        while let Some(spot) = pending.pop() {
            for mut next in self.steps(spot) {
                next.white_keys = if next.taken > 0 { u8::MAX } else { next.white_keys };
                let known = best[next.pos];
                let merged = known.map_or(next, |it| Spot {
                    keys: it.keys | next.keys,
                    white_keys: it.white_keys.max(next.white_keys),
                    has_blasts: it.has_blasts || next.has_blasts,
                    gravity: it.gravity && next.gravity,
                    taken: it.taken | next.taken,
                    words: it.words | next.words,
                    pos: next.pos,
                });
                if known != Some(merged) {
                    best[next.pos] = Some(merged);
                    spots.extend(known.is_none().then_some(merged));
                    pending.push(merged);
                }
            }
        }
        !self.may_win(spots.into_iter(), gems)
    }

    /// A cell past which the player can be stranded, who begins at `start` and need not pick up any
    /// of the `gems` before it.
    pub fn point_of_no_return(&self, start: Spot, gems: u32) -> Option<Pos> {
        let Graph { spots, steps } = self.graph(start);
        let mut back = vec![Vec::new(); spots.len()];
        steps
            .iter()
            .enumerate()
            .for_each(|(from, all)| all.iter().for_each(|&to| back[to].push(from)));
        let mut is_safe = vec![false; spots.len()];
        // Every walk can end in a part that cannot be left, so it is enough that each of those wins.
        while let Some(mut last) = is_safe.iter().rposition(|&it| !it) {
            let (ahead, behind) = loop {
                let (ahead, behind) = (closure(&steps, last), closure(&back, last));
                match (0..spots.len()).rfind(|&it| ahead[it] && !behind[it]) {
                    Some(further) => last = further,
                    None => break (ahead, behind),
                }
            };
            let inside = (0..spots.len()).filter(|&it| ahead[it]);
            if !self.may_win(inside.clone().map(|it| spots[it]), gems) {
                // Each spot was first come to from the first that leads to it.
                let path = std::iter::successors(inside.min(), |&it| {
                    back[it].first().copied().filter(|_| it > 0)
                });
                let path = Vec::from_iter(path);
                let is_final = |pair: &&[usize]| {
                    let [to, from] = [spots[pair[0]], spots[pair[1]]];
                    let is_gain =
                        to.keys != from.keys || to.taken != from.taken || to.pos == from.pos;
                    !is_gain && !closure(&steps, pair[0])[pair[1]]
                };
                let middle = |pair: &[usize]| {
                    let (to, from) = (spots[pair[0]].pos, spots[pair[1]].pos);
                    from.neighbours()
                        .into_iter()
                        .find(|it| {
                            it.neighbours().contains(&to)
                                && self.passage(*it).ground == Ground::Port
                        })
                        .unwrap_or(from)
                };
                return Some(path.windows(2).find(is_final).map_or(start.pos, middle));
            }
            is_safe.iter_mut().zip(behind).for_each(|(it, leads_there)| *it |= leads_there);
        }
        None
    }
}

/// Whether `steps` lead from `first` to each index.
fn closure(steps: &[Vec<usize>], first: usize) -> Vec<bool> {
    let (mut is_reached, mut pending) = (vec![false; steps.len()], vec![first]);
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut is_reached[at], true) {
            pending.extend(&steps[at]);
        }
    }
    is_reached
}
