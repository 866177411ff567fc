//! Winning one play of a built level: by its rooms' witnesses where it has any, or else by search.

use super::BuiltLevel;
use crate::contracts::{Leg, Play, Tools, follow};
use crate::diag::Diagnostic;
use crate::layout::tower::{Demand, Route, Selection, Tower};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::model::tape::Tape;
use crate::sim::{Outcome, Simulation};
use crate::solve::{Solver, Verdict};
use crate::verify::{BuiltDungeon, CopyCheck, DungeonCheck, Effort, Expected, Miss};

/// The share of the budget for searching on from the room in which the witnesses gave out.
const RESUMING_SHARE: u32 = 4;

/// All that the plays of one level share.
pub(super) struct Plays<'a> {
    built: &'a BuiltLevel,
    level: Level,
    solver: Solver,
    tower: Option<(&'a Tower, Tools)>,
    pub copy: Option<CopyCheck<'a>>,
    pub dungeon: Option<DungeonCheck<'a>>,
}

impl<'a> Plays<'a> {
    pub fn of(built: &'a BuiltLevel) -> Result<Self, Diagnostic> {
        let level = built.level()?;
        let copy = match &built.expected {
            Expected::Copied(tower, machine) => {
                Some(CopyCheck::new(level.clone(), tower, machine)?)
            }
            _ => None,
        };
        let dungeon = match &built.expected {
            Expected::Generated(kit, generator) => {
                Some(DungeonCheck::new(level.clone(), kit, generator)?)
            }
            _ => None,
        };
        let tower = built.tower().map(|tower| (tower, Tools::new(&level, tower.supply)));
        Ok(Self { built, solver: Solver::new(&level), tower, copy, dungeon, level })
    }

    /// Whether the simulator plays this kind of level at all.
    pub fn are_simulated(&self) -> bool {
        Simulation::new(&self.level, 1).is_ok()
    }

    /// A tape that wins with the game's `seed`. `budget` is the solver's, in millions.
    pub fn win(&self, seed: u32, budget: u32) -> Result<Tape, Miss> {
        if let Some(copy) = &self.copy {
            let woken = copy.run(seed).map_err(|fault| fault.diagnostic)?;
            return self.climb(
                Play { game: woken.sim, tape: woken.opening },
                &woken.drawn.picks,
                budget,
            );
        }
        if let Some(check) = &self.dungeon {
            return self.explore(&check.run(seed).map_err(|fault| fault.diagnostic)?, budget);
        }
        let search = || self.solver.solve(&self.level, seed, budget, &[]).map_err(Diagnostic::from);
        let room_at = |pos| self.built.rooms.iter().find(|room| room.rect.contains(pos));
        let followed = match self.tower {
            Some((Tower { selection: Selection::Fixed(picks), .. }, _)) => {
                let game = Simulation::new(&self.level, seed).map_err(Diagnostic::from)?;
                self.follow(
                    &Play { game, tape: Tape::new(seed, self.level.game_version) },
                    picks,
                    budget,
                )
            }
            _ => Err(None),
        };
        // A group on the map may come out otherwise with another seed.
        let has_groups = self.level.map.cells().iter().any(|element| element.is_group());
        followed.or_else(|halted| {
            judge(search()?, |pos| room_at(pos).map(|room| room.chunk.clone()), halted)
                .map_err(|miss| Miss { is_final: miss.is_final && !has_groups, ..miss })
        })
    }

    /// Plays on in a `dungeon` that the game has just generated.
    pub fn explore(&self, dungeon: &BuiltDungeon, budget: u32) -> Result<Tape, Miss> {
        let BuiltDungeon { sim, opening, .. } = dungeon;
        if let Some(tape) = self.solver.fight(&self.level, sim.clone(), opening.clone()) {
            return Ok(tape);
        }
        let verdict = self.solver.finish(sim.clone(), opening.clone(), budget);
        let room_at = |pos| dungeon.rooms.iter().find(|room| room.rect.contains(pos));
        judge(verdict, |pos| room_at(pos).map(|room| room.chunk.clone()), None)
    }

    /// What `tape` takes in `dungeon`.
    pub fn effort_in(&self, dungeon: &BuiltDungeon, tape: &Tape) -> Option<Effort> {
        let rooms: Vec<Rect> = dungeon.rooms.iter().map(|room| room.rect).collect();
        Effort::of(&self.level, self.built.play_area, &rooms, tape)
    }

    /// Plays on from `start`, in which a tower with `picks` in its slots has just woken.
    pub fn climb(&self, start: Play, picks: &[usize], budget: u32) -> Result<Tape, Miss> {
        self.follow(&start, picks, budget).or_else(|halted| {
            let chunk_at = |pos| self.chunk_at(picks, pos);
            judge(self.solver.finish(start.game, start.tape, budget), chunk_at, halted)
        })
    }

    /// # Errors
    /// The room in which the witnesses gave out, if there was a route.
    fn follow(&self, start: &Play, picks: &[usize], budget: u32) -> Result<Tape, Option<String>> {
        let (tools, legs) = self.legs(picks).ok_or(None)?;
        let mut checkpoints = match follow(tools, start, &legs) {
            Ok(Play { mut tape, .. }) => {
                tape.solved = true;
                return Ok(tape);
            }
            Err(halt) => halt.checkpoints,
        };
        let halted =
            legs.get(checkpoints.len() - 1).and_then(|leg| self.chunk_at(picks, leg.rect.origin));
        let last = checkpoints.split_off(1).pop().ok_or_else(|| halted.clone())?;
        match self.solver.finish(last.game, last.tape, budget.div_ceil(RESUMING_SHARE)) {
            Verdict::Solved(tape) => Ok(tape),
            _ => Err(halted),
        }
    }

    /// The best route through a tower that has `picks` in its slots.
    fn legs(&self, picks: &[usize]) -> Option<(&Tools, Vec<Leg<'a>>)> {
        let &(tower, ref tools) = self.tower.as_ref()?;
        let placed = tower.placed(picks);
        let demand = Demand::new(tower.gems_needed, &self.level.settings, &tower.variants);
        let route = Route::through(&placed, demand)?;
        Some((tools, route.legs(&placed, self.built.play_area)))
    }

    #[cfg(test)]
    pub fn is_won_by_witnesses(&self, seed: u32) -> bool {
        let Some(Ok(woken)) = self.copy.as_ref().map(|copy| copy.run(seed)) else { return false };
        let start = Play { game: woken.sim, tape: woken.opening };
        let legs = self.legs(&woken.drawn.picks);
        legs.is_some_and(|(tools, legs)| crate::contracts::witnesses_win(tools, &start, &legs))
    }

    fn chunk_at(&self, picks: &[usize], pos: Pos) -> Option<String> {
        let (tower, _) = self.tower.as_ref()?;
        let local = self.built.play_area.local(pos);
        let mut slots = tower.shape.slots().zip(picks);
        let (_, &pick) = slots.find(|&(slot, _)| tower.shape.rect(slot).contains(local))?;
        Some(tower.variants[pick].chunk.name.clone())
    }

    /// What `tape` takes. `picks` are the rooms that the game drew, if it draws any.
    pub fn effort(&self, picks: &[usize], tape: &Tape) -> Option<Effort> {
        let area = self.built.play_area;
        let placed = self.tower.as_ref().filter(|_| !picks.is_empty()).map(|it| it.0.placed(picks));
        let drawn = placed.iter().flat_map(|it| it.rooms().map(|(block, _)| it.shape.area(block)));
        let drawn = drawn.map(|rect| Rect { origin: area.at(rect.origin), ..rect });
        let rooms: Vec<Rect> = drawn.chain(self.built.rooms.iter().map(|it| it.rect)).collect();
        Effort::of(&self.level, area, &rooms, tape)
    }

    /// The keys of `tape` with another `seed`, if they win then too.
    pub fn reuse(&self, tape: &Tape, seed: u32) -> Option<Tape> {
        let mut game = Simulation::with_rules_of(tape.engine_version, &self.level, seed).ok()?;
        wins(&mut game, tape).then(|| Tape { seed, ..tape.clone() })
    }

    /// Whether `tape` wins without one draw of the generator, and so with every seed.
    pub fn wins_without_luck(&self, tape: &Tape) -> bool {
        let blank = Level::new(Grid::filled(Size::new(1, 1), Element::EMPTY_SPACE));
        let (Ok(mut game), Ok(blank)) =
            (Simulation::new(&self.level, 1), Simulation::new(&blank, 1))
        else {
            return false;
        };
        game.random_checksum() == blank.random_checksum()
            && game.without_luck(|game| wins(game, tape)) == (true, 1)
    }
}

fn wins(game: &mut Simulation, tape: &Tape) -> bool {
    tape.inputs().all(|input| game.step(input).is_ok() && game.outcome() != Outcome::Lost)
        && game.outcome() == Outcome::Won
}

/// `halted` is the room in which the witnesses gave out.
fn judge(
    verdict: Verdict,
    chunk_at: impl Fn(Pos) -> Option<String>,
    halted: Option<String>,
) -> Result<Tape, Miss> {
    let chunk = verdict.sticking_point().and_then(chunk_at).or(halted);
    let is_final = matches!(verdict, Verdict::Unsolvable(_));
    verdict.into_tape("the level").map_err(|diagnostic| {
        let diagnostic = match &chunk {
            Some(chunk) => diagnostic.note(format!("that is in the chunk `{chunk}`")),
            None => diagnostic,
        };
        Miss { diagnostic, chunk, is_final }
    })
}
