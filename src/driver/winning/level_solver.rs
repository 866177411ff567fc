//! Winning one play of a built level: by its rooms' witnesses where it has any, or else by search.

use crate::check::{BuiltDungeon, CopyCheck, DungeonCheck, Expected};
use crate::contracts::{Leg, Play, Tools, follow};
use crate::diag::Diagnostic;
use crate::driver::BuiltLevel;
use crate::layout::Room;
use crate::layout::tower::{Demand, Route, Selection, Tower};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Size};
use crate::model::level::Level;
use crate::model::tape::Tape;
use crate::sim::{Outcome, Simulation};
use crate::solve::{Answer, Solver};

/// The solver's budgets, in millions: for a level's first play, for each other one, and for one
/// that would otherwise count as lost.
pub(crate) const FIRST_BUDGET: u32 = 60;
pub(crate) const QUICK_BUDGET: u32 = 10;
pub(crate) const FULL_BUDGET: u32 = 240;

/// The share of the budget for searching on from the room in which the witnesses gave out.
const RESUMING_SHARE: u32 = 4;

/// A play that was not won.
#[derive(Clone, Debug)]
pub(crate) struct Loss {
    pub diagnostic: Diagnostic,
    /// The chunk in which the player was held up.
    pub chunk: Option<String>,
    /// The play cannot be won, so no greater budget would help.
    pub is_certain: bool,
}

impl From<Diagnostic> for Loss {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, chunk: None, is_certain: true }
    }
}

/// All that the plays of one level share.
pub(crate) struct LevelSolver<'a> {
    pub built: &'a BuiltLevel,
    level: Level,
    solver: Solver,
    tower: Option<(&'a Tower, Tools)>,
    pub copy: Option<CopyCheck<'a>>,
    pub dungeon: Option<DungeonCheck<'a>>,
}

impl<'a> LevelSolver<'a> {
    pub fn of(built: &'a BuiltLevel) -> Result<Self, Diagnostic> {
        let level = built.level()?;
        let copy = match &built.expected {
            Expected::Copied(tower, machine) => {
                Some(CopyCheck::new(level.clone(), tower, machine)?)
            }
            _ => None,
        };
        let dungeon = match &built.expected {
            Expected::Generated(stock, generator) => {
                Some(DungeonCheck::new(level.clone(), stock, generator)?)
            }
            _ => None,
        };
        let tower = built.tower().map(|tower| (tower, Tools::new(&level, tower.contracts.supply)));
        Ok(Self { built, solver: Solver::new(&level), tower, copy, dungeon, level })
    }

    /// Whether the simulator plays this kind of level at all.
    pub fn are_simulated(&self) -> bool {
        Simulation::new(&self.level, 1).is_ok()
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The level's own seed, or else 1.
    pub fn first_seed(&self) -> u32 {
        self.built.only_seed.unwrap_or(1)
    }

    pub fn win_first(&self) -> Result<Tape, Loss> {
        self.win(self.first_seed(), FIRST_BUDGET)
    }

    /// A tape that wins with the game's `seed`. `budget` is the solver's, in millions.
    pub fn win(&self, seed: u32, budget: u32) -> Result<Tape, Loss> {
        self.play(seed, budget).map_err(|loss| {
            let note = format!("this is the play with the game's seed {seed}");
            Loss { diagnostic: loss.diagnostic.note(note), ..loss }
        })
    }

    /// The same, for a caller that tells which play it is.
    pub fn play(&self, seed: u32, budget: u32) -> Result<Tape, Loss> {
        if let Some(copy) = &self.copy {
            let woken = copy.run(seed).map_err(|fault| fault.diagnostic)?;
            let start = Play { game: woken.sim, tape: woken.opening };
            return self.climb(start, &woken.drawn.picks, budget);
        }
        if let Some(check) = &self.dungeon {
            return self.explore(&check.run(seed).map_err(|fault| fault.diagnostic)?, budget);
        }
        let game = Simulation::new(&self.level, seed).map_err(Diagnostic::from)?;
        let start = Play { game, tape: Tape::new(seed, self.level.game_version) };
        self.follow(&start, self.fixed_picks(), budget).or_else(|halted| {
            let verdict = self.solver.solve(&self.level, seed, budget, &[]);
            self.conclude(
                verdict.map_err(Diagnostic::from)?,
                self.fixed_picks(),
                &self.built.rooms,
                halted,
            )
        })
    }

    /// Fails if a level without a machine cannot be won, and that shows without a search.
    pub fn check_hope(&self) -> Result<(), Loss> {
        let game = Simulation::new(&self.level, 1).ok();
        let Some(reason) = game.and_then(|it| self.solver.refute(&self.level, &it)) else {
            return Ok(());
        };
        self.conclude(Answer::Unsolvable(reason), self.fixed_picks(), &self.built.rooms, None)
            .map(drop)
    }

    /// The rooms of a tower that the compiler has chosen; none for any other level.
    fn fixed_picks(&self) -> &[usize] {
        match &self.tower {
            Some((Tower { selection: Selection::Fixed(picks), .. }, _)) => picks,
            _ => &[],
        }
    }

    /// Plays on in a `dungeon` that the game has just generated.
    pub fn explore(&self, dungeon: &BuiltDungeon, budget: u32) -> Result<Tape, Loss> {
        let BuiltDungeon { sim, opening, .. } = dungeon;
        if let Some(tape) = self.solver.fight(&self.level, sim.clone(), opening.clone()) {
            return Ok(tape);
        }
        let verdict = self.solver.finish(sim.clone(), opening.clone(), budget);
        self.conclude(verdict, &[], &dungeon.rooms, None)
    }

    /// Plays on from `start`, in which a tower with `picks` in its slots has just woken.
    pub fn climb(&self, start: Play, picks: &[usize], budget: u32) -> Result<Tape, Loss> {
        self.follow(&start, picks, budget).or_else(|halted| {
            self.conclude(self.solver.finish(start.game, start.tape, budget), picks, &[], halted)
        })
    }

    /// # Errors
    /// The room in which the witnesses gave out, if there was a route.
    fn follow(&self, start: &Play, picks: &[usize], budget: u32) -> Result<Tape, Option<String>> {
        let (tools, legs) = self.legs(picks, &start.game).ok_or(None)?;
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
            Answer::Solved(tape) => Ok(tape),
            _ => Err(halted),
        }
    }

    /// The best route through the tower of `game`, which has `picks` in its slots.
    fn legs(&self, picks: &[usize], game: &Simulation) -> Option<(&Tools, Vec<Leg<'a>>)> {
        let &(tower, ref tools) = self.tower.as_ref()?;
        let placed = tower.placed(picks);
        let demand = Demand::new(game.gems_needed() as u16, &self.level.settings, &tower.variants);
        let route = Route::through(&placed, demand)?;
        Some((tools, route.legs(&placed, self.built.play_area)))
    }

    /// Whether the plan of a proof wins, with no search.
    pub fn is_won_by_witnesses(&self, seed: u32) -> bool {
        let Some(Ok(woken)) = self.copy.as_ref().map(|copy| copy.run(seed)) else { return false };
        let start = Play { game: woken.sim, tape: woken.opening };
        let legs = self.legs(&woken.drawn.picks, &start.game);
        legs.is_some_and(|(tools, legs)| crate::contracts::witnesses_win(tools, &start, &legs))
    }

    fn chunk_at(&self, picks: &[usize], pos: Pos) -> Option<String> {
        let (tower, _) = self.tower.as_ref().filter(|_| self.built.play_area.contains(pos))?;
        Some(tower.room_at(picks, self.built.play_area.local(pos)).chunk.name.clone())
    }

    /// The tape of `verdict`, or else where the player is held up: in the tower of `picks`, or among
    /// `rooms`. `halted` is the room in which the witnesses gave out.
    fn conclude(
        &self,
        verdict: Answer,
        picks: &[usize],
        rooms: &[Room],
        halted: Option<String>,
    ) -> Result<Tape, Loss> {
        let (cell, is_certain) =
            (verdict.sticking_point(), matches!(verdict, Answer::Unsolvable(_)));
        verdict.into_tape("the level").map_err(|mut diagnostic| {
            let in_rooms = |pos| Some(rooms.iter().find(|it| it.rect.contains(pos))?.chunk.clone());
            let chunk = cell.and_then(|pos| self.chunk_at(picks, pos).or(in_rooms(pos))).or(halted);
            diagnostic.notes.extend(chunk.iter().map(|it| format!("that is in the chunk `{it}`")));
            let span = self.tower.as_ref().zip(cell).and_then(|((tower, _), pos)| {
                tower.cells(picks).get(self.built.play_area.local(pos))?.span.clone()
            });
            diagnostic.related.extend(span.map(|span| (span, "this cell".to_owned())));
            Loss { diagnostic, chunk, is_certain }
        })
    }

    /// Whether the keys of `tape` also win with another `seed`.
    pub fn wins_again(&self, tape: &Tape, seed: u32) -> bool {
        let game = Simulation::with_rules_of(tape.engine_version, &self.level, seed);
        game.is_ok_and(|mut game| wins(&mut game, tape))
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
