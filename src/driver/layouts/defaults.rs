//! Finding out whether a key that the designer never set is why a floor has no tower.

use crate::diag::Diagnostic;
use crate::layout::FloorContext;
use crate::model::grid::Direction;
use crate::model::sorted::VecSet;
use crate::source::manifest::tower::TowerSpec;

/// `error`, with the first default that keeps `spec` from having a tower. `has_tower` tries another.
pub(super) fn blame(
    error: Diagnostic,
    spec: &TowerSpec,
    context: &FloorContext<'_>,
    has_tower: impl Fn(&TowerSpec) -> bool,
) -> Diagnostic {
    let chunks = &context.library.chunks;
    let hardest = spec.hardest(chunks, context.floor, context.floors);
    let ratings = VecSet::from_iter(chunks.iter().filter_map(|chunk| chunk.rules.difficulty));
    let last = ratings.last().copied().unwrap_or(0);
    let ramps = ratings.iter().filter(|&&it| it > hardest && spec.difficulty.is_none()).map(|&first| {
        let cause = format!(
            "unless `difficulty` is set, it rises from the easiest chunks on the first floor to the \
             hardest on the last, so this floor has none above {hardest}"
        );
        let fix = format!("difficulty = [{first}, {last}]");
        (TowerSpec { difficulty: Some((first, last)), ..spec.clone() }, cause, fix)
    });
    let down = (spec.heading == Direction::Up).then(|| {
        let cause = "unless `direction` is set, a tower is climbed".to_owned();
        let fix = "direction = \"down\"".to_owned();
        (TowerSpec { heading: Direction::Down, ..spec.clone() }, cause, fix)
    });
    let shaft = (spec.chunks_per_row == TowerSpec::USUAL_SLOTS).then(|| {
        let cause = format!("unless `chunks_per_row` is set, it is {}", spec.chunks_per_row);
        (TowerSpec { chunks_per_row: 1, ..spec.clone() }, cause, "chunks_per_row = 1".to_owned())
    });
    match ramps.chain(down).chain(shaft).find(|(other, ..)| has_tower(other)) {
        Some((_, cause, fix)) => {
            error.note(cause).hint(format!("with `{fix}` in [tower], there is a tower"))
        }
        None => error,
    }
}
