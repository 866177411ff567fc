//! "Proved unsolvable" gives the right reason, and is never said of a level that can be won.

use proptest::prelude::*;
use rndtower::element::Element;
use rndtower::grid::Pos;
use rndtower::solve::{Answer, Reason};

use super::{answer, level, solved};

fn reason(head: &str, rows: &str) -> Option<Reason> {
    match answer(&level(head, rows), 0) {
        Answer::Unsolvable(reason) => Some(reason),
        _ => None,
    }
}

#[test]
fn each_reason_is_found() {
    let (at, six) = (|x| Pos::new(x, 0), "gems_needed = 6");
    for (head, rows, expected) in [
        ("", "@.o=E", Reason::SealedExit { exit: at(4) }),
        ("", "@!B#E", Reason::SealedExit { exit: at(4) }),
        (six, "@*DnE", Reason::TooFewGems { needed: 6, at_most: 5 }),
        (six, "D#*@E/D#...", Reason::TooFewGems { needed: 6, at_most: 1 }),
        ("", "@15.62E", Reason::KeyBehindItsGate { key: Element::KEY_2, at: at(5), gate: at(4) }),
        ("", "1#@5E", Reason::KeyOutOfReach { key: Element::KEY_1, gate: at(3) }),
        ("", "@.*", Reason::NoExit),
        ("", "..E", Reason::NoPlayer),
    ] {
        assert_eq!(reason(head, rows), Some(expected), "{rows}");
    }
}

#[test]
fn what_only_looks_hopeless_is_solved() {
    solved(&level("gems_needed = 9\nlegend { 'e' = exit_open }", "@.e"));
    solved(&level("gems_needed = 1", "#o###/@..../#m##./. .../####E"));
    let head = "legend { 'x' = x }\nelement x { after 9 frames: change to exit_open }";
    solved(&level(head, "@.x"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// An idle CE with a page switches the proof off and changes nothing else.
    #[test]
    fn no_search_wins_where_there_is_a_proof(cells in "[#=#=..  *o*onb!15B]{18}", gems in 0..5) {
        let head = format!(
            "gems_needed = {gems}\nlegend {{ 'x' = x }}
            element x {{ properties = indestructible; when pushed by player: set CE value + 1 }}"
        );
        let rows = |last| format!("@{}/{}/{}/{}E/####{last}", &cells[..4], &cells[4..9], &cells[9..14], &cells[14..]);
        if reason(&head, &rows('#')).is_some() {
            prop_assert!(matches!(answer(&level(&head, &rows('x')), 1), Answer::NotFound(_)));
        }
    }
}
