//! `rndtower sim`.

use crate::support::{self, Folder, Run};
use crate::tower::room;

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
    let text = "game_version = 4.9.0.0\nlegend { 'a' = huge }\nmap {\n|@a|\n}\nelement huge { score = 9999; after 1 frames: change to current_ce_score }";
    let run = Folder::with(&[("new.rnd", text)]).run("sim new.rnd");
    assert_eq!(run.status, 2);
    insta::assert_snapshot!(run.stderr);
}

const SLOPE: &str = "map {\n|#  o  #|\n|#  ~  #|\n|#@. .*#|\n|#######|\n}";

#[test]
fn a_newer_games_setting_is_played_or_refused() {
    let sim = |lines: &str, seed: u32| {
        let folder = Folder::with(&[("a.rnd", &format!("{lines}\n{SLOPE}"))]);
        folder.run(&format!("sim a.rnd --seed {seed} --keys .40 --explain 2,1"))
    };
    let rolls_left = |lines| (1..=6).filter(|&it| sim(lines, it).stdout.contains("rock")).count();
    assert!(rolls_left("game_version = 4.4.2.1") < 6);
    assert_eq!(rolls_left("game_version = 4.4.2.1; bd_slippery_prefer_left = true"), 6);
    assert_eq!(rolls_left("game_version = 4.4.2.1; unknown field 32 = \"01\""), 6);

    for (lines, words) in [
        ("bd_slippery_prefer_left = true", "a game before 4.4.2"),
        ("dc_amoeba_behavior = true", "the setting `dc_amoeba_behavior`"),
        ("unknown field 35 = \"01\"", "the unknown field 35,"),
        ("unknown field 9 of exit_closed = \"01\"", "field 9 of `exit_closed`"),
        ("element it { unknown field 63 = \"01\" }", "field 63 of `custom_1`"),
        ("group it { members = rock; unknown field 63 = \"01\" }", "field 63 of `group_1`"),
        ("game_version = 4.5.0.0; unknown chunk \"NOTZ\" = \"00\"", "chunk NOTZ"),
    ] {
        sim(lines, 1).says(2, &[words]);
    }
    let of_other_engines = "unknown field 14 = \"01\"; unknown field 9 of mm_bomb = \"01\"";
    assert_eq!(sim(of_other_engines, 1).status, 0);
}

#[test]
fn lenses_and_a_magnifier_have_their_scores_from_game_4_4_2() {
    let level = "lenses_score = 3; magnifier_score = 40
        legend { 'l' = emc_lenses; 'g' = emc_magnifier }; map {\n|@lg|\n}";
    for (version, score) in [("4.4.1.3", "score 0,"), ("4.4.2.1", "score 43,")] {
        let folder = Folder::with(&[("a.rnd", &format!("game_version = {version}\n{level}"))]);
        assert!(folder.ok("sim a.rnd --keys R20").stdout.contains(score), "{version}");
    }
}

#[test]
fn a_levels_own_seed_is_the_default_and_a_tape_brings_its_own() {
    let rooms = room('a', "") + &room('b', "");
    let folder = Folder::tower(&rooms, "select = 'random'\n[level]\nrandom_seed = 20261230");
    folder.ok("build tower.toml -o out --no-tapes --preview preview.png");
    for command in [
        "sim out/001.level --final",
        "sim tower.toml --final",
        "render out/001.level -o a.png",
        "render out/001.level --seeds 3 -o a.png",
        "render tower.toml --seeds 3 -o a.png",
        "render tower.toml -o a.png",
    ] {
        let result = |seed: &str| {
            let run = folder.ok(&format!("{}{seed}", command.replace(" --seeds 3", "")));
            assert_eq!(run.stderr.contains("players never get the seed 1"), seed == " --seed 1");
            (run.stdout, folder.files("a.png"))
        };
        let usual = (folder.ok(command).stdout, folder.files("a.png"));
        assert!(usual != result(" --seed 1") && usual == result(" --seed 20261230"), "{command}");
    }
    assert!(folder.read("a.png") == folder.read("preview.png"));

    folder.write("a.rnd", "random_seed = 7; map {\n|@.E|\n}");
    let played = |options: &str| folder.ok(&format!("sim a.rnd --final {options}")).stdout;
    for (options, seed) in [("", 7), (" --seed 5", 5)] {
        folder.ok(&format!("solve a.rnd -o a.tape{options}"));
        let keys = folder.ok("inspect a.tape --json").stdout;
        assert!(keys.contains(&format!("\"seed\":{seed},")), "{keys}");
    }
    let of_tape = played("--tape a.tape");
    folder.edit("a.rnd", "random_seed = 7;", "");
    assert_eq!(of_tape, played("--tape a.tape"));
}
