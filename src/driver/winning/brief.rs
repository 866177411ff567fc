//! Playing a floor for a designer who is waiting to play it.

use super::{Purpose, SolvedFloor, Verdict, Winnable, solve_with_retries};
use crate::contracts::{Cache, WonFloor, WonLevel};
use crate::diag::Diagnostics;
use crate::driver::{BuiltLevel, BuiltTape, Compiler, Draw};
use crate::model::fingerprint::fingerprint;

/// As [`solve_with_retries`], and it keeps the same draw. But a floor is not played if `cache`
/// knows that it was won, and only once where nothing hangs on its other plays.
pub(crate) fn solve_briefly(
    compiler: &Compiler<'_>,
    index: usize,
    (draw, levels): (Draw, Vec<BuiltLevel>),
    cache: &Cache,
) -> SolvedFloor {
    let purpose = compiler.purpose(index);
    let is_thorough = draw.may_be_replaced(&levels)
        || compiler.requires_plays(index)
        || levels.iter().any(|it| it.suspicion.is_some() || it.only_seed.is_some());
    let wants_proof = purpose == Purpose::Verdict(Verdict::Proved);
    let key = fingerprint((id(&levels), draw.is_pinned, is_thorough, wants_proof));
    let recall = |won: WonFloor| {
        let mut warnings = Diagnostics::new();
        let levels = match won.attempt == draw.attempt {
            true => levels.clone(),
            false => {
                compiler.floor(index, Draw { attempt: won.attempt, ..draw }, &mut warnings).ok()?
            }
        };
        (id(&levels) == won.id).then(|| SolvedFloor { warnings, ..recalled(levels, won) })
    };
    cache.wins.get(key).and_then(recall).unwrap_or_else(|| {
        let floor = match is_thorough {
            true => solve_with_retries(compiler, index, (draw, levels), purpose),
            false => played_until_won(levels, purpose),
        };
        if let Some(won) = remembered(&floor) {
            cache.wins.insert(key, won);
        }
        floor
    })
}

/// A hash of all that the verdict on `levels` depends on.
fn id(levels: &[BuiltLevel]) -> u64 {
    fingerprint(Vec::from_iter(levels.iter().map(|it| (&it.bytes, it.gaps.is_empty()))))
}

/// Stops after the first play, unless that is lost.
fn played_until_won(levels: Vec<BuiltLevel>, purpose: Purpose) -> SolvedFloor {
    let mut floor = SolvedFloor::played_once(levels, Diagnostics::new(), purpose);
    match floor.is_won() {
        true => floor
            .levels
            .iter_mut()
            .for_each(|it| it.winnable = Winnable::new(&it.gaps, (1, 1), None)),
        false => floor.play_on(purpose),
    }
    floor
}

/// None if a play of `floor` was lost, since every run has to tell of that.
fn remembered(floor: &SolvedFloor) -> Option<WonFloor> {
    let won = |level: &BuiltLevel| {
        let Winnable { verdict, won: plays, .. } = level.winnable;
        let tape = level.tape.as_ref()?.tape.clone();
        Some(WonLevel { tape, plays, is_proved: verdict == Verdict::Proved })
    };
    let levels = floor.levels.iter().map(won).collect::<Option<_>>()?;
    let attempt = floor.levels.first()?.draw.map_or(0, |draw| draw - 1);
    floor.is_won().then(|| WonFloor { attempt, id: id(&floor.levels), levels })
}

fn recalled(mut levels: Vec<BuiltLevel>, won: WonFloor) -> SolvedFloor {
    for (level, WonLevel { tape, plays, is_proved }) in levels.iter_mut().zip(won.levels) {
        let gaps = if is_proved { &[] } else { &level.gaps[..] };
        level.winnable = Winnable::new(gaps, (plays, plays), None);
        level.tape = Some(BuiltTape::new(tape));
        level.draw = level.draw.or((won.attempt > 0).then_some(won.attempt + 1));
    }
    SolvedFloor::unplayed(levels)
}
