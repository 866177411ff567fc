//! A player who only walks: along the shortest path, with no eye for rocks, enemies or puzzles.
//!
//! It is a yardstick. What it gets through asks nothing of a real player.

use super::witness::{Hands, Move, longest_wait};
use crate::model::element::{Element, Key};
use crate::model::flood::Flood;
use crate::model::grid::{Direction, Pos, Rect};
use crate::model::level::{CustomElement, Level};
use crate::model::passage::Ground;
use crate::sim::{Outcome, Simulation};

/// A walk that has not ended after so many steps goes round in circles.
const MOST_STEPS: usize = 3000;

pub(crate) struct Walker<'a> {
    level: &'a Level,
    patience: u32,
}

impl<'a> Walker<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self { level, patience: longest_wait(level) }
    }

    /// Whether `game` is won by walking to the nearest gem until there are enough, and then out.
    pub fn wins(&self, mut game: Simulation, area: Rect) -> bool {
        let is_goal = |game: &Simulation, _, element: Element| match game.gems_needed() {
            0 => element.exit_states().is_some(),
            _ => self.level.custom(element).map_or(element.gems(), CustomElement::gems) > 0,
        };
        self.walk(&mut game, area, is_goal, |game| game.outcome() == Outcome::Won)
    }

    /// Whether the player walks to `goal` without leaving `area`.
    pub fn reaches(&self, game: &mut Simulation, area: Rect, goal: Pos) -> bool {
        self.walk(game, area, |_, pos, _| pos == goal, |game| game.player() == Some(goal))
    }

    fn walk(
        &self,
        game: &mut Simulation,
        area: Rect,
        is_goal: impl Fn(&Simulation, Pos, Element) -> bool,
        is_done: impl Fn(&Simulation) -> bool,
    ) -> bool {
        for _ in 0..MOST_STEPS {
            if is_done(game) {
                return true;
            }
            // A rock is walked into only if no path leads around it.
            let step = |pushes| first_step(game, area, pushes, |pos, it| is_goal(game, pos, it));
            let Some(way) = step(false).or_else(|| step(true)) else { return false };
            let mut hands = Hands { game, patience: self.patience, watch: |_: &Simulation, _| {} };
            if hands.play(Move::Step(way)).is_err() {
                return false;
            }
        }
        false
    }
}

/// The way in which the shortest path to the nearest goal in `area` begins.
fn first_step(
    game: &Simulation,
    area: Rect,
    pushes: bool,
    is_goal: impl Fn(Pos, Element) -> bool,
) -> Option<Direction> {
    let player = area.local(game.player()?);
    let element = |pos| game.element(area.at(pos)).unwrap_or(Element::STEELWALL);
    let is_goal = |pos| is_goal(area.at(pos), element(pos));
    let (keys, white_keys) = game.keys();
    let has = |key| if key == Key::White { white_keys > 0 } else { keys.contains(key) };
    let flood = Flood::over(area.size, [player], |pos| {
        let passage = game.passage(element(pos));
        match passage.ground {
            Ground::Pushable => pushes,
            Ground::Fleeting => true,
            Ground::Exit => is_goal(pos),
            _ => passage.is_open() && passage.lock.is_none_or(has),
        }
    });
    let goals = flood.cells().filter(|&pos| pos != player && is_goal(pos));
    let goal = goals.min_by_key(|&pos| flood.route(pos).map(|route| route.cost))?;
    let mut path = std::iter::successors(Some(goal), |&pos| Some(flood.route(pos)?.from));
    let next = path.find(|&pos| flood.route(pos).is_some_and(|route| route.from == player))?;
    enumset::EnumSet::all().iter().find(|&way| player.step(way) == next)
}
