//! Adding detours to a way through a room, for its keys, dynamite and gems.

use std::cell::{Cell, RefCell};

use super::{DETOUR_MOVES, Finder, HARD};
use crate::contracts::contract::{Kit, Witness};
use crate::contracts::goal::{Distances, Optimism};
use crate::contracts::stage::kit_of;
use crate::model::element::Element;
use crate::model::grid::Pos;
use crate::sim::{Outcome, Simulation};
use crate::solve::room::{Judgement, Task};
use crate::solve::witness::Move;
use crate::source::chunk::Port;

/// A search for one thing ends when so many ways of taking it have cut off the way out.
const MOST_TRAPS: u32 = 3;

/// Gathering ends when so many things have turned out not to be had.
const MOST_FAILURES: usize = 4;

impl Finder<'_> {
    /// `plain` with detours for keys, supply and up to `gems` gems; none if it gains nothing.
    pub(super) fn gather(self, start: &Simulation, plain: &Witness, gems: u32) -> Option<Witness> {
        let (mut game, mut moves, mut best) = (start.clone(), Vec::new(), None);
        let is_hard = plain.effort > HARD || plain.detour.is_some() || self.goal.chores(start) > 0;
        if is_hard {
            let into_exit = usize::from(self.goal.to == Port::Exit);
            moves = plain.moves[..plain.moves.len().checked_sub(into_exit)?].to_vec();
            self.tools.play(&mut game, &moves).then_some(())?;
            // The plain way has the exit open from the start, so its gems do not count yet.
            if into_exit > 0 && game.gems_needed() < start.gems_needed() {
                best = Some(Witness { opens_after: moves.len(), ..plain.clone() });
            }
        }
        let budget = DETOUR_MOVES + if is_hard { HARD } else { 2 * plain.effort };
        let enough = start.gems_needed().saturating_sub(gems);
        let mut given_up = Vec::new();
        loop {
            let wants_gems = game.gems_needed() > enough;
            let is_wanted = |it: Element| {
                let is_kit = it.key().is_some_and(|key| !game.keys().0.contains(key))
                    || Some(it) == self.tools.supply;
                (is_kit && self.goal.to != Port::Exit)
                    || (wants_gems && self.tools.traits.gems(it) > 0)
            };
            let mut targets = self.goal.cells(&game, is_wanted);
            targets.retain(|&pos| !given_up.contains(&pos));
            let distances = self.distances(targets, &game);
            if distances.optimism.is_none_or(|it| it > Optimism::Puzzles)
                || given_up.len() == MOST_FAILURES
            {
                return best;
            }
            let task = Gain {
                finder: self,
                distances,
                kit: kit_of(&game, self.tools.supply),
                gems_needed: wants_gems.then(|| game.gems_needed()),
                budget,
                traps: Cell::new(0),
                way_out: RefCell::default(),
            };
            let Ok(found) = self.tools.solver.search(&game, self.goal.site.rect, &task, budget)
            else {
                given_up.push(task.distances.target(game.player()?));
                continue;
            };
            moves.extend(found.moves);
            game = found.game;
            let opens_after = if self.goal.to == Port::Exit { moves.len() } else { 0 };
            let moves = moves.iter().copied().chain(task.way_out.take()).collect();
            best = Some(Witness { moves, opens_after, ..plain.clone() });
        }
    }
}

/// Picking up one more thing, without losing the way out or anything that is carried.
struct Gain<'a> {
    finder: Finder<'a>,
    distances: Distances,
    kit: Kit,
    /// What the exit asks for so far, if gems are wanted.
    gems_needed: Option<u32>,
    budget: u32,
    traps: Cell<u32>,
    way_out: RefCell<Vec<Move>>,
}

impl Task for Gain<'_> {
    fn estimate(&self, _: &Simulation, player: Pos) -> u32 {
        self.distances.from(player)
    }

    fn play(&self, game: &mut Simulation, step: Move) -> Judgement {
        let goes_on = self.traps.get() < MOST_TRAPS
            && step != Move::Drop
            && self.finder.play(game, step, &Cell::new(false))
            && game.outcome() == Outcome::Playing;
        let kit = kit_of(game, self.finder.tools.supply);
        if !goes_on || !kit.covers(self.kit) {
            return Judgement::Rejected;
        } else if kit == self.kit && self.gems_needed.is_none_or(|it| it == game.gems_needed()) {
            return Judgement::GoOn;
        }
        match self.finder.leave(game, self.budget) {
            Ok((moves, _)) => {
                self.way_out.replace(moves);
                Judgement::Done
            }
            Err(_) => {
                self.traps.set(self.traps.get() + 1);
                Judgement::Rejected
            }
        }
    }
}
