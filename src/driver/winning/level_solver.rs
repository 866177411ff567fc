//! Winning one play of a built level: by its rooms' witnesses where it has any, or else by search.

use std::sync::{Arc, OnceLock};

use crate::check::{Check, Woken};
use crate::contracts::{Leg, Play, Tools, follow, witnesses_win};
use crate::diag::Diagnostic;
use crate::driver::BuiltLevel;
use crate::map::{Demand, Map, Route};
use crate::model::element::Element;
use crate::model::grid::{Grid, Size};
use crate::model::level::Level;
use crate::model::tape::Tape;
use crate::sim::{Outcome, Simulation};
use crate::solve::{Answer, Errand, Solver};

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
    tools: OnceLock<Tools>,
    pub check: Box<dyn Check<'a> + 'a>,
}

impl<'a> LevelSolver<'a> {
    pub fn of(built: &'a BuiltLevel) -> Result<Self, Diagnostic> {
        let level = built.level()?;
        let check = built.expected.check(level.clone())?;
        Ok(Self { built, solver: Solver::new(&level), tools: OnceLock::new(), check, level })
    }

    /// Whether the simulator plays this kind of level at all.
    pub fn is_simulated(&self) -> bool {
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
        self.play_on(&self.check.run(seed).map_err(|fault| fault.diagnostic)?, budget)
    }

    /// Plays on from where the player has arrived, through all floors that are left.
    pub fn play_on(&self, first: &Woken<'_>, budget: u32) -> Result<Tape, Loss> {
        let mut later = None;
        loop {
            let woken = later.as_ref().unwrap_or(first);
            let Some(stairs) = &woken.stairs else {
                return self.win_floor(woken, &woken.play, budget);
            };
            let on_floor = |loss: Loss| Loss {
                diagnostic: loss.diagnostic.note(format!("this is floor {}", stairs.floor + 1)),
                ..loss
            };
            let won =
                self.win_floor(woken, &stairs.as_exits(&woken.play), budget).map_err(on_floor)?;
            let play = stairs.climbed(woken.play.clone(), &won).ok_or_else(|| {
                on_floor(
                    Diagnostic::error("the keys that would reach an exit do not reach the stairs")
                        .into(),
                )
            })?;
            later = Some(self.check.next_floor(play, stairs).map_err(|fault| fault.diagnostic)?);
        }
    }

    /// Plays the floor of `woken` from `start`: by witnesses, and by a search where they give out.
    pub fn win_floor(&self, woken: &Woken<'_>, start: &Play, budget: u32) -> Result<Tape, Loss> {
        let Play { game, tape } = start;
        // No witness holds among enemies, and where the player is armed against them, that is quicker.
        let fought = (!self.built.gaps.is_empty()).then(|| self.fight(start, None)).flatten();
        if let Some(Play { tape, .. }) = fought {
            return Ok(Tape { solved: true, ..tape });
        }
        let map = self.map(woken);
        let followed = map.as_ref().ok_or(None).and_then(|map| self.follow(map, start, budget));
        followed.or_else(|blamed| {
            let answer = match self.built.expected.machine() {
                Some(_) => self.solver.finish(game.clone(), tape.clone(), budget),
                None => self
                    .solver
                    .solve(&self.level, tape.seed, budget, &[])
                    .map_err(Diagnostic::from)?,
            };
            self.conclude(answer, map.as_deref(), blamed)
        })
    }

    /// Fails if a level without a machine cannot be won, and that shows without a search.
    pub fn check_hope(&self) -> Result<(), Loss> {
        let game = Simulation::new(&self.level, 1).ok();
        let Some(reason) = game.and_then(|it| self.solver.refute(&self.level, &it)) else {
            return Ok(());
        };
        self.conclude(Answer::Unsolvable(reason), self.built.map.as_deref(), None).map(drop)
    }

    pub fn map(&self, woken: &Woken<'_>) -> Option<Arc<Map>> {
        woken.drawn.map.as_ref().map(|make| Arc::new(make())).or(self.built.map.clone())
    }

    fn tools(&self, map: &Map) -> &Tools {
        self.tools.get_or_init(|| Tools::new(&self.level, map.supply))
    }

    fn demand(&self, start: &Play) -> Demand {
        Demand::new(start.game.gems_needed() as u16, &self.level.settings, 0)
    }

    fn fight(&self, play: &Play, errand: Option<Errand>) -> Option<Play> {
        let (game, tape) = self.solver.fight(&self.level, &play.game, &play.tape, errand)?;
        Some(Play { game, tape })
    }

    /// # Errors
    /// The room that has no way through, or in which the witnesses gave out.
    fn follow(&self, map: &Map, start: &Play, budget: u32) -> Result<Tape, Option<String>> {
        let route = Route::through(map, self.demand(start)).map_err(|gap| gap.chunk)?;
        let legs = route.legs(map, self.built.play_area.origin);
        let bridge = |play: &Play, leg: &Leg<'_>, gems_needed| {
            let door = leg.crossing.ends.to.door(leg.site.rect).map(|(cell, _)| cell);
            self.fight(play, Some(Errand { room: leg.site.rect, door, gems_needed }))
        };
        let mut checkpoints = match follow(self.tools(map), start, &legs, &bridge) {
            Ok(Play { tape, .. }) => return Ok(Tape { solved: true, ..tape }),
            Err(halt) => halt.checkpoints,
        };
        let halted = route.room(checkpoints.len() - 1).map(|it| map.rooms[it].chunk.name.clone());
        let last = checkpoints.split_off(1).pop().ok_or_else(|| halted.clone())?;
        match self.solver.finish(last.game, last.tape, budget.div_ceil(RESUMING_SHARE)) {
            Answer::Solved(tape) => Ok(tape),
            _ => Err(halted),
        }
    }

    /// Whether the plan of a proof wins, with no search.
    pub fn is_won_by_witnesses(&self, seed: u32) -> bool {
        let Ok(woken) = self.check.run(seed) else { return false };
        self.map(&woken).is_some_and(|map| {
            Route::through(&map, self.demand(&woken.play)).is_ok_and(|route| {
                witnesses_win(
                    self.tools(&map),
                    &woken.play,
                    &route.legs(&map, self.built.play_area.origin),
                )
            })
        })
    }

    /// The tape of `answer`, or else where in `map` the player is held up. Failing a cell that shows
    /// it, the room at fault is the one `blamed` by the route.
    fn conclude(
        &self,
        answer: Answer,
        map: Option<&Map>,
        blamed: Option<String>,
    ) -> Result<Tape, Loss> {
        let is_certain = matches!(answer, Answer::Unsolvable(_));
        let pos = answer.sticking_point().map(|pos| self.built.play_area.local(pos));
        let cell = map.zip(pos).and_then(|(map, pos)| map.cell(pos));
        answer.into_tape("the level").map_err(|mut diagnostic| {
            let chunk = cell.map(|(chunk, _)| chunk.name.clone()).or(blamed);
            diagnostic.notes.extend(chunk.iter().map(|it| format!("that is in the chunk `{it}`")));
            let span = cell.and_then(|(_, cell)| cell.span.clone());
            diagnostic.related.extend(span.map(|span| (span, "this cell".to_owned())));
            Loss { diagnostic, chunk, is_certain }
        })
    }

    /// Whether a short search wins from `play`.
    pub fn can_finish(&self, Play { game, tape }: &Play) -> bool {
        matches!(self.solver.finish(game.clone(), tape.clone(), QUICK_BUDGET), Answer::Solved(_))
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
