//! Levels that were made for people.

use rndtower::diag::Diagnostics;
use rndtower::format::load_level;
use rndtower::solve::Answer;

use super::{answer, wins};
use crate::support::corpus;

#[test]
#[ignore = "needs the corpus"]
fn a_small_budget_wins_the_easier_tutorial_levels_and_proves_none_unsolvable() {
    let mut solved = 0;
    for number in (1..=40).chain([42]) {
        let path = corpus().join(format!("niko_boehm/original/{number:03}.level"));
        let level = load_level(&path, &mut Diagnostics::new()).unwrap();
        match answer(&level, 2) {
            Answer::Solved(tape) => {
                assert!(wins(&level, &tape), "level {number}");
                solved += 1;
            }
            answer => assert!(matches!(answer, Answer::NotFound(_)), "level {number}"),
        }
    }
    assert!(solved >= 14, "only {solved}");
}
