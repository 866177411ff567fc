//! The original Random Tower, checked as a hand-built machine.

use crate::support::{corpus, rndtower};

#[test]
#[ignore = "needs the corpus"]
fn the_original_pipeline_copies_the_three_chunks_that_its_tape_lights() {
    let run = |copies: &str| {
        let args = format!("verify 001.level --tape 001.tape {copies}");
        rndtower(&corpus().join("random_tower"), args.split(' '))
    };
    let right = run("--copy 6,3,2x4=18,3 --copy 12,3,2x4=20,3 --copy 6,9,2x4=22,3");
    assert_eq!(right.status, 0, "{right:?}");
    assert!(right.stdout.ends_with("arrive at 22,3 in frame 436\n"), "{right:?}");
    assert_eq!(run("--copy 12,9,2x4=22,3").status, 1);
}
