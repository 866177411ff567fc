//! Finding a winning tape for a built level, and drawing again where there is none.

use super::{BuiltLevel, BuiltTape, Compiler, Draw};
use crate::diag::{Diagnostic, Diagnostics};
use crate::layout::tower::Tower;
use crate::model::grid::{Pos, Rect};
use crate::model::tape::Tape;
use crate::solve::{Solver, Verdict};
use crate::verify::{BuiltTower, CopyCheck, Expected, Miss};

/// The solver's budget for one level with one seed, in millions.
const BUDGET: u32 = 60;

/// The compiler's draws, or else the game's seeds, that are tried for a floor.
const TRIES: u32 = 4;

/// A floor's levels as they go into the set, each with its tape if it has one.
pub(crate) struct SolvedFloor {
    pub levels: Vec<BuiltLevel>,
    /// Why the first try gave no tape for some level.
    pub first_miss: Option<Miss>,
    /// Why there is still none, with the level's index.
    pub misses: Vec<(usize, Miss)>,
}

/// Solves `levels`, which are the floor at `index` in `draw`. Unless that is pinned, a level that
/// is not solved has the floor drawn again.
pub(crate) fn solve_with_retries(
    compiler: &Compiler<'_>,
    index: usize,
    draw: Draw,
    mut levels: Vec<BuiltLevel>,
) -> SolvedFloor {
    let mut misses = give_tapes(&mut levels, 1);
    let first_miss = misses.first().map(|(_, miss)| miss.clone());
    let mut is_drawn = false;
    for attempt in (1..TRIES).take_while(|_| !draw.is_pinned && !misses.is_empty()) {
        // Its warnings are those of the first draw, and a draw that does not fit is one less.
        let again = compiler.floor(index, Draw { attempt, ..draw }, &mut Diagnostics::new());
        let Ok(mut again) = again else { continue };
        if again.iter().map(BuiltLevel::bytes).eq(levels.iter().map(BuiltLevel::bytes)) {
            continue;
        }
        is_drawn = true;
        if give_tapes(&mut again, 1).is_empty() {
            again.iter_mut().for_each(|level| level.draw = Some(attempt + 1));
            return SolvedFloor { levels: again, first_miss, misses: Vec::new() };
        }
    }
    for seed in (2..=TRIES).filter(|_| !is_drawn) {
        misses.retain(|(at, miss)| miss.is_final || give_tape(&mut levels[*at], seed).is_err());
    }
    SolvedFloor { levels, first_miss, misses }
}

fn give_tapes(levels: &mut [BuiltLevel], seed: u32) -> Vec<(usize, Miss)> {
    let miss = |(index, level)| Some((index, give_tape(level, seed).err()?));
    levels.iter_mut().enumerate().filter_map(miss).collect()
}

fn give_tape(built: &mut BuiltLevel, seed: u32) -> Result<(), Miss> {
    let level = built.level()?;
    let solver = Solver::new(&level);
    let tape = if let Expected::Copied(tower, machine) = &built.expected {
        let built_tower = CopyCheck::new(level, tower, machine)?.run(seed);
        win_tower(
            &solver,
            tower,
            built.play_area,
            built_tower.map_err(|fault| fault.diagnostic)?,
            1,
        )?
    } else {
        let verdict = solver.solve(&level, seed, BUDGET, &[]).map_err(Diagnostic::from)?;
        // A group on the map may come out otherwise with another seed.
        let has_groups = level.map.cells().iter().any(|element| element.is_group());
        let room_at = |pos| built.rooms.iter().find(|room| room.rect.contains(pos));
        judge(verdict, |pos| room_at(pos).map(|room| room.chunk.clone()))
            .map_err(|miss| Miss { is_final: miss.is_final && !has_groups, ..miss })?
    };
    built.tape = Some(BuiltTape::new(tape));
    Ok(())
}

/// Plays on from the frame in which a machine's tower woke, with `effort` times the usual budget.
pub(super) fn win_tower(
    solver: &Solver,
    tower: &Tower,
    play_area: Rect,
    built_tower: BuiltTower,
    effort: u32,
) -> Result<Tape, Miss> {
    let verdict = solver.finish(built_tower.sim, built_tower.opening, effort * BUDGET);
    judge(verdict, |pos| {
        let local = pos.offset(-play_area.origin.x, -play_area.origin.y);
        let mut slots = tower.shape.slots().zip(&built_tower.drawn.picks);
        let (_, &pick) = slots.find(|&(slot, _)| tower.shape.rect(slot).contains(local))?;
        Some(tower.variants[pick].chunk.name.clone())
    })
}

fn judge(verdict: Verdict, chunk_at: impl Fn(Pos) -> Option<String>) -> Result<Tape, Miss> {
    let chunk = verdict.sticking_point().and_then(chunk_at);
    let is_final = matches!(verdict, Verdict::Unsolvable(_));
    verdict.into_tape("the level").map_err(|diagnostic| {
        let diagnostic = match &chunk {
            Some(chunk) => diagnostic.note(format!("that is in the chunk `{chunk}`")),
            None => diagnostic,
        };
        Miss { diagnostic, chunk, is_final }
    })
}
