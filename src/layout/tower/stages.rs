//! Numbering the junctions and stages of a plan that the game draws from.

use std::collections::{BTreeMap, BTreeSet};

use super::junctions::Place;
use super::tally::Tally;
use super::way_state::{Stage, WayState};

/// The most stages of a numbering with gaps. Each has a bit in the game's tables.
const MOST_STAGES: usize = 1200;

/// The place of each fork, in each numbering that may take the least room. `numbers` has the state
/// of each fork but the first.
///
/// The first numbering has no gaps. In the second, each part of a way's tally is a digit. A step
/// then adds the same to the stage whatever the other parts are, and is stored once for all of them.
pub(super) fn numberings(numbers: &BTreeMap<WayState, usize>) -> Vec<Vec<Place>> {
    let (junctions, mut stages): (BTreeSet<_>, BTreeSet<_>) =
        numbers.keys().map(|it| it.split()).unzip();
    stages.insert(Stage::default());
    let (junctions, stages) = (Vec::from_iter(junctions), Vec::from_iter(stages));
    let places = |number: &dyn Fn(Stage) -> usize| {
        let mut places = vec![Place { junction: 0, stage: 0 }; numbers.len() + 1];
        for (state, &fork) in numbers {
            let (junction, stage) = state.split();
            let junction = junctions.partition_point(|it| *it <= junction);
            places[fork] = Place { junction, stage: number(stage) };
        }
        places
    };
    let mut all = vec![places(&|stage| stages.partition_point(|it| *it < stage))];

    let values = |at| BTreeSet::from_iter(stages.iter().map(|&it| digits(it)[at]));
    let values = Vec::from_iter((0..digits(Stage::default()).len()).map(values));
    let count = values.iter().fold(1_usize, |count, it| count.saturating_mul(it.len()));
    if count != stages.len() && count <= MOST_STAGES {
        all.push(places(&|stage| {
            let ranks = digits(stage).into_iter().zip(&values);
            ranks.fold(0, |number, (digit, all)| number * all.len() + all.range(..digit).count())
        }));
    }
    all
}

/// `stage` with only one of its parts at a time.
fn digits(stage: Stage) -> Vec<Stage> {
    let parts = stage.tally.parts().map(|tally| Stage { tally, ..Stage::default() });
    parts.chain([Stage { tally: Tally::default(), ..stage }]).collect()
}
