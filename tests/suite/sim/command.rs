//! `rndtower sim`.

use crate::support::{self, Run};

fn sim(rule: &str, options: &[&str]) -> Run {
    let level = format!("{rule}.rnd");
    support::rndtower(&support::project("tests/rules"), ["sim", &level].iter().chain(options))
}

#[test]
fn it_tells_how_the_game_ends() {
    let run = sim("exit-opens-and-closes", &["--keys", "R8 .40 R20"]);
    assert_eq!(
        (run.status, &*run.stdout),
        (0, "solved after 57 frames; score 10, gems still needed 0\n")
    );
}

#[test]
fn a_trace_lists_the_changed_cells() {
    insta::assert_snapshot!(sim("one-change-a-frame", &["--keys", ".2", "--trace"]).stdout);
}

#[test]
fn the_final_line_holds_the_whole_field() {
    insta::assert_snapshot!(
        sim("boulder-dash-rolls-left", &["--keys", ".20", "--seed", "5", "--final"]).stdout
    );
}

#[test]
fn explain_lists_the_changes_of_a_cell_with_their_causes() {
    insta::assert_snapshot!(
        sim("zero-allows-second-change", &["--keys", ".5", "--explain", "0,0"]).stdout
    );
}

#[test]
fn bad_options_are_named() {
    for (options, complaint) in [
        (&["--seed", "0"][..], "use 1 or more"),
        (&["--keys", "R8 X2"], "`X2`"),
        (&["--explain", "9,9"], "cell 9,9 lies outside the level, which is 2 × 1"),
        (&["--explain", "9"], "such as 12,5"),
        (&["--tape", "missing.tape"], "missing.tape"),
        (&["--trace", "--final"], "cannot be used with"),
    ] {
        let run = sim("time-runs-out", options);
        assert_eq!((run.status, &*run.stdout), (2, ""), "{options:?}");
        assert!(run.stderr.contains(complaint), "{}", run.stderr);
    }
}

#[test]
fn newer_rules_are_a_warning_and_a_refusal_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let text = "game_version = 4.9.0.0\nlegend { 'a' = huge }\nmap {\n|@a|\n}\nelement huge { score = 9999; after 1 frames: change to current_ce_score }";
    std::fs::write(folder.path().join("new.rnd"), text).unwrap();
    let run = support::rndtower(folder.path(), ["sim", "new.rnd"]);
    assert_eq!(run.status, 2);
    insta::assert_snapshot!(run.stderr);
}
