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
fn a_sealed_exit() {
    let sealed = Some(Reason::SealedExit { exit: Pos::new(4, 0) });
    assert_eq!(reason("", "@.o=E"), sealed);
    assert_eq!(reason("", "@!B#E"), sealed);
}

#[test]
fn too_few_gems() {
    let at_most = |at_most| Some(Reason::TooFewGems { needed: 6, at_most });
    assert_eq!(reason("gems_needed = 6", "@*DnE"), at_most(5));
    assert_eq!(reason("gems_needed = 6", "D#*@E/D#..."), at_most(1));
}

#[test]
fn a_key_behind_its_own_gate() {
    let (key, at, gate) = (Element::KEY_2, Pos::new(5, 0), Pos::new(4, 0));
    assert_eq!(reason("", "@15.62E"), Some(Reason::KeyBehindItsGate { key, at, gate }));
}

#[test]
fn a_missing_key_exit_or_player() {
    let (key, gate) = (Element::KEY_1, Pos::new(3, 0));
    assert_eq!(reason("", "1#@5E"), Some(Reason::KeyOutOfReach { key, gate }));
    assert_eq!(reason("", "@.*"), Some(Reason::NoExit));
    assert_eq!(reason("", "..E"), Some(Reason::NoPlayer));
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
