//! Searching for a witness: first a plain way through the room, then one that picks things up.

mod gather;
mod guided;

use std::cell::Cell;

use super::contract::Witness;
use super::goal::{Distances, Goal, nearest, with_chores};
use super::guide::Guide;
use super::record::{Record, View};
use super::rest::{Luck, settle};
use super::stage::WINGS;
use super::tools::Tools;
use super::traits::Trait;
use crate::model::element::{Element, Family};
use crate::model::grid::{Direction, Pos};
use crate::model::passage::Ground;
use crate::sim::{Outcome, Simulation};
use crate::solve::room::{Judgement, Task};
use crate::solve::sokoban;
use crate::solve::witness::{Move, Stop};
use crate::source::chunk::Port;

/// The moves that a search may try in a room of few cells, and in one of very many.
const MOST_MOVES: u32 = 24_000;
const LEAST_MOVES: u32 = 2000;

/// The moves that may be spent on the crossings of one room that do not hold. A search takes a
/// third of the rest at most.
pub(super) const PATIENCE: u32 = 3 * MOST_MOVES;

/// The moves for a room whose witnesses have failed beside other rooms.
const MOVES_IN_A_LEVEL: u32 = 6000;

/// The cells of all positions that a search may keep.
const MOST_CELLS: u32 = 4_000_000;

/// The moves for finding one more thing to pick up, or the way out after it, in an easy room.
const DETOUR_MOVES: u32 = 250;

/// A way through that took more moves to find is not searched for again after each gem.
const HARD: u32 = 1000;

/// The steps for which a search watches what goes on falling behind the player.
const AFTERMATH: u32 = 12;

/// The positions that the Sokoban planner may look at.
const SOKOBAN_POSITIONS: u32 = 20_000;

/// What a search keeps to.
#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    pub view: View<'a>,
    /// What the room does without the player.
    pub known: &'a Record,
    /// The stand-ins that even a tidy search may disturb, because each outcome is a gem.
    pub spared: &'a [Pos],
    /// The cells that a tidy search keeps out of, so that it lets no creature out.
    pub fences: &'a [Pos],
    /// What is left of the moves that the room's searches may try in vain.
    pub patience: &'a Cell<u32>,
    pub guides: &'a [Guide],
    /// The frames of the cycle in which the room runs.
    pub period: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Finder<'a> {
    pub tools: &'a Tools,
    pub goal: Goal<'a>,
    /// None in a real level, where the next room lies behind the door.
    pub limits: Option<Limits<'a>>,
    pub is_tidy: bool,
}

/// Where the best attempt was held up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stuck {
    pub cell: Pos,
    pub element: Element,
    pub is_for_condition: bool,
}

/// A search that has failed.
struct DeadEnd {
    closest: Box<Simulation>,
    /// It passed over some move only for being untidy.
    was_fussy: bool,
}

impl Finder<'_> {
    /// A witness from `start` that takes the keys and supply that it can, and up to `gems` gems. It
    /// builds on the first of `known` that holds.
    pub fn find(self, start: &Simulation, known: &[Witness], gems: u32) -> Result<Witness, Stuck> {
        let plain = match known.iter().find(|witness| self.holds(start, witness)) {
            Some(witness) => witness.clone(),
            None => match self.cross(start) {
                Err(end) if end.was_fussy => Self { is_tidy: false, ..self }.cross(start),
                other => other,
            }
            .map_err(|end| self.stuck(&end.closest))?,
        };
        let finder = Self { is_tidy: plain.is_tidy, ..self };
        Ok(finder.gather(start, &plain, gems).unwrap_or(plain))
    }

    fn holds(self, start: &Simulation, witness: &Witness) -> bool {
        let mut game = start.clone();
        let (closed, open) = witness.moves.split_at(witness.opens_after);
        let is_played = self.tools.play(&mut game, closed) && {
            self.open_exit(&mut game);
            self.tools.play(&mut game, open)
        };
        is_played && Self { is_tidy: witness.is_tidy, ..self }.is_done(&game, &Cell::new(false))
    }

    fn open_exit(self, game: &mut Simulation) {
        if self.goal.to == Port::Exit {
            game.set_gems_needed(0);
        }
    }

    fn budget(self, game: &Simulation) -> u32 {
        let share = self.limits.map_or(MOVES_IN_A_LEVEL, |limits| limits.patience.get() / 3);
        (MOST_CELLS / game.size().area() as u32).clamp(LEAST_MOVES, MOST_MOVES).min(share.max(HARD))
    }

    /// The plain way through.
    fn cross(self, start: &Simulation) -> Result<Witness, DeadEnd> {
        let mut witness = Witness { is_tidy: self.is_tidy, ..Witness::default() };
        let mut game = start.clone();
        if let Some(via) = self.goal.via {
            let goal = Goal { to: via, conditions_left: u32::MAX, listeners: &[], ..self.goal };
            (witness.moves, witness.effort) = Self { goal, ..self }.lead_out(&game)?;
            let visited = self.visit(&mut game, &mut witness, via);
            visited
                .ok_or_else(|| DeadEnd { closest: Box::new(start.clone()), was_fussy: false })?;
        }
        let planned = self.sokoban(&game).and_then(|(pushes, after)| {
            Some((pushes, self.leave(&after, DETOUR_MOVES + HARD).ok()?))
        });
        let (pushes, (moves, effort)) = match planned {
            Some(planned) => planned,
            None => (Vec::new(), self.lead_out(&game)?),
        };
        witness.moves.extend(pushes.into_iter().chain(moves));
        witness.effort += effort;
        Ok(witness)
    }

    /// Plays `witness` up to the door `via`, and goes on out through it. The room comes to rest
    /// before and after that step.
    fn visit(self, game: &mut Simulation, witness: &mut Witness, via: Port) -> Option<()> {
        let pause = |game: &mut Simulation, moves: &mut Vec<Move>| {
            let rest = settle(vec![game.clone()], Luck::Seeded, &mut |_| {}).ok()?;
            moves.push(Move::Wait(rest.frames));
            self.tools.play(game, &[Move::Wait(rest.frames)]).then_some(())
        };
        let out = Move::Step(via.door(self.goal.site.rect)?.1);
        self.tools.play(game, &witness.moves).then_some(())?;
        pause(game, &mut witness.moves)?;
        witness.detour = Some(witness.moves.len());
        witness.moves.push(out);
        self.tools.play(game, &[out]).then_some(())?;
        let rest = settle(vec![game.clone()], Luck::Seeded, &mut |_| {}).ok()?;
        *game = rest.games.into_iter().next()?;
        Some(())
    }

    /// The pushes that fill the room's Sokoban fields, and the game after them.
    fn sokoban(self, start: &Simulation) -> Option<(Vec<Move>, Simulation)> {
        let (site, mut game) = (self.goal.site, start.clone());
        let is_piece = |it: Element| it.family() == Some(Family::Sokoban);
        (self.goal.chores(&game) > 0 && !self.goal.cells(&game, is_piece).is_empty())
            .then_some(())?;
        let player = game.player()?;
        let inwards = Direction::ALL.into_iter().find(|&way| site.contains(player.step(way)));
        let mut moves = Vec::from_iter(inwards.filter(|_| !site.contains(player)).map(Move::Step));
        self.tools.play(&mut game, &moves).then_some(())?;
        let ends = self.goal.to.door(site.rect).map(|(cell, _)| cell);
        let steps = sokoban::plan(&game, site.rect, ends.as_slice(), SOKOBAN_POSITIONS)?;
        for step in steps.into_iter().map(Move::Step) {
            self.play(&mut game, step, &Cell::new(false)).then(|| moves.push(step))?;
        }
        Some((moves, game))
    }

    /// The moves from `game` to the end of the crossing, and the effort of finding them.
    fn leave(self, game: &Simulation, budget: u32) -> Result<(Vec<Move>, u32), DeadEnd> {
        let mut game = game.clone();
        self.open_exit(&mut game);
        if self.is_done(&game, &Cell::new(false)) {
            return Ok((Vec::new(), 0));
        }
        let distances = self.distances(self.goal.ends(&game), &game);
        // A search that has to keep away from the creatures on the only path is not worth much.
        let is_barred = distances.optimism.is_none() && {
            let rect = self.goal.site.rect;
            let ends = self.goal.ends(&game);
            Distances::to(ends, &game, rect, &self.tools.traits, &[]).optimism.is_some()
        };
        let budget = if is_barred { budget.min(DETOUR_MOVES) } else { budget };
        let task = Leave {
            finder: self,
            distances,
            chores: self.goal.cells(&game, is_chore),
            was_fussy: Cell::new(false),
        };
        match self.tools.solver.search(&game, self.goal.site.rect, &task, budget) {
            Ok(found) => Ok((found.moves, found.effort)),
            Err((closest, effort)) => {
                self.limits.inspect(|it| it.patience.set(it.patience.get().saturating_sub(effort)));
                let was_fussy = task.was_fussy.get() || (is_barred && self.is_tidy);
                Err(DeadEnd { closest, was_fussy })
            }
        }
    }

    fn distances(self, targets: Vec<Pos>, game: &Simulation) -> Distances {
        let mut avoided = self.limits.map_or(Vec::new(), |limits| limits.view.scene.pens.clone());
        if let Some(Limits { view, known, spared, fences, .. }) =
            self.limits.filter(|_| self.is_tidy)
        {
            avoided.extend(fences);
            let is_kept = |pos: &&Pos| !spared.contains(pos) && !known.disturbed.contains(pos);
            for &pos in view.scene.stand_ins.iter().filter(is_kept) {
                let falls = view.traits.has(view.scene.cells[pos], Trait::Falls);
                let support = Some(pos.step(Direction::Down))
                    .filter(|&it| falls && view.scene.cells.get(it).is_some());
                avoided.extend(support.into_iter().chain([pos]));
            }
        }
        Distances::to(targets, game, self.goal.site.rect, &self.tools.traits, &avoided)
    }

    /// Plays `step`, and tells whether the search may go on from there.
    fn play(self, game: &mut Simulation, step: Move, was_fussy: &Cell<bool>) -> bool {
        let (site, before) = (self.goal.site, game.player().unwrap_or_default());
        let waits_outside = !site.contains(before) && !matches!(step, Move::Step(_));
        let reaches_out = match step {
            Move::Snap(way) | Move::Press(way) => !site.contains(before.step(way)),
            // What is thrown goes into the next cell if that is free, which only the level knows.
            Move::Drop if game.inventory().last().is_none_or(|it| it.is_custom()) => {
                !before.neighbours().into_iter().all(|it| site.contains(it))
            }
            _ => waits_outside && step == Move::Drop,
        };
        if reaches_out || !self.play_within_limits(game, step, was_fussy) {
            return false;
        }
        match game.player() {
            _ if game.outcome() == Outcome::Won => self.goal.to == Port::Exit,
            player => player.is_some_and(|it| site.contains(it) || (waits_outside && it == before)),
        }
    }

    fn play_within_limits(self, game: &mut Simulation, step: Move, was_fussy: &Cell<bool>) -> bool {
        let Some(Limits { view, known, spared, fences, .. }) = self.limits else {
            return self.tools.play(game, &[step]);
        };
        let mut is_untidy = false;
        let watch = |game: &Simulation, _| {
            is_untidy =
                is_untidy || (self.is_tidy && game.changed() && !view.is_tidy(game, known, spared));
        };
        if self.tools.hands(game, watch).play(step).is_err() || view.has_opened_pen(game) {
            return false;
        }
        let touched =
            game.player().map(|it| if let Move::Snap(way) = step { it.step(way) } else { it });
        is_untidy |=
            self.is_tidy && touched.is_some_and(|it| fences.contains(&view.site.rect.local(it)));
        was_fussy.set(was_fussy.get() || is_untidy);
        !is_untidy
    }

    /// Whether the room keeps to the limits while it comes to rest, after the player has left it.
    fn stays_within_limits(self, mut game: Simulation, was_fussy: &Cell<bool>) -> bool {
        game.stand_player(WINGS);
        for _ in 0..AFTERMATH {
            if game.is_still_in(self.goal.site.rect) {
                break;
            } else if !self.play_within_limits(&mut game, Move::Wait(8), was_fussy) {
                return false;
            }
        }
        true
    }

    /// Whether the game is won, or the player's next step leads out through the door.
    fn is_done(self, game: &Simulation, was_fussy: &Cell<bool>) -> bool {
        let Some((cell, out)) = self.goal.to.door(self.goal.site.rect) else {
            return game.outcome() == Outcome::Won;
        };
        let is_port =
            game.element(cell).is_some_and(|it| self.tools.traits.ground(it) == Ground::Port);
        let threshold = if is_port { cell.step(out.opposite()) } else { cell };
        game.player() == Some(threshold) && self.goal.chores(game) == 0 && {
            let mut after = game.clone();
            match self.tools.hands(&mut after, |_, _| {}).play(Move::Step(out)) {
                Ok(()) if self.limits.is_none() => true,
                Ok(()) => {
                    after.player() == Some(cell.step(out))
                        && self.stays_within_limits(after, was_fussy)
                }
                Err(stop) => self.limits.is_none() && !is_port && stop == Stop::Blocked,
            }
        }
    }

    fn stuck(self, closest: &Simulation) -> Stuck {
        let chore = self.goal.cells(closest, is_chore).first().copied();
        let chore = chore.filter(|_| closest.unmet_conditions() > self.goal.conditions_left);
        let ends = self.goal.ends(closest);
        let ahead = Distances::to(ends, closest, self.goal.site.rect, &self.tools.traits, &[]);
        let cell =
            chore.unwrap_or(ahead.next(closest.player().unwrap_or(self.goal.site.rect.origin)));
        let element = closest.element(cell).unwrap_or_default();
        Stuck { cell, element, is_for_condition: chore.is_some() }
    }
}

fn is_chore(element: Element) -> bool {
    use Element as E;
    matches!(element, E::LAMP | E::SOKOBAN_OBJECT | E::SOKOBAN_FIELD_EMPTY | E::PENGUIN)
}

/// Doing the room's chores and getting to the crossing's end.
struct Leave<'a> {
    finder: Finder<'a>,
    distances: Distances,
    chores: Vec<Pos>,
    was_fussy: Cell<bool>,
}

impl Task for Leave<'_> {
    fn estimate(&self, game: &Simulation, player: Pos) -> u32 {
        let is_left = |pos: &&Pos| game.element(**pos).is_some_and(is_chore);
        match self.finder.goal.chores(game) {
            0 => self.distances.from(player),
            chores => with_chores(chores, nearest(self.chores.iter().filter(is_left), player)),
        }
    }

    fn play(&self, game: &mut Simulation, step: Move) -> Judgement {
        match self.finder.play(game, step, &self.was_fussy) {
            false => Judgement::Rejected,
            true if self.finder.is_done(game, &self.was_fussy) => Judgement::Done,
            true => Judgement::GoOn,
        }
    }
}
