//! The text form as designers meet it, through `convert` and `inspect`.

use rndtower::format::{LevelInfo, write_level, write_tape};
use rndtower::level::Version;
use rndtower::tape::Tape;
use rndtower::testing::text_keys;

use super::parsed;
use crate::support::{Folder, Run};

const MANUAL: &str = include_str!("../../../docs/level-text.md");

fn folder(files: &[(&str, &[u8])]) -> Folder {
    let folder = Folder::with(&[]);
    files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    folder
}

fn example(opening: &str) -> &'static str {
    let start = MANUAL.find(opening).unwrap() + opening.find('\n').unwrap() + 1;
    MANUAL[start..].split("```").next().unwrap()
}

#[test]
fn the_manuals_level_converts_both_ways() {
    let folder = folder(&[("a.rnd", example("```rnd\n").as_bytes())]);
    for line in ["convert a.rnd b.level", "convert b.level c.RND", "convert c.RND d.level"] {
        let run = folder.run(line);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    }
    assert_eq!(folder.read("b.level"), folder.read("d.level"));
    insta::assert_snapshot!(folder.run("convert d.level -").stdout);
}

#[test]
fn the_manuals_sentences_print_as_they_are_written() {
    let sentences = [example("```text\nafter 10"), example("```text\nwhen impact")].concat();
    let names = "element fuse {}; element switch {}; element counter {}";
    let level = parsed(&format!("{names}; element it {{\n{sentences}}}; map {{\n|.|\n}}"));
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let printed = one_line(&rndtower::text::print(&level));
    assert!(printed.contains(&one_line(&sentences)), "{printed}");
}

#[test]
fn the_manual_lists_every_key() {
    text_keys().iter().for_each(|name| assert!(MANUAL.contains(&format!("`{name}`")), "{name}"));
}

#[test]
fn only_an_old_stamp_is_upgraded() {
    for (stamp, expected) in
        [("4.3.8.1", "4.4.1.3"), ("4.3.8.2", "4.3.8.2"), ("4.4.2.1", "4.4.2.1")]
    {
        let level =
            write_level(&parsed(&format!("game_version = {stamp}; map {{\n|.|\n}}"))).unwrap();
        let text = folder(&[("a.level", &level)]).run("convert a.level -").stdout;
        assert!(text.contains(&format!("game_version = {expected}\n")), "{text}");
    }
}

#[test]
fn one_run_reports_every_fault_and_writes_nothing() {
    let text = r#"name = "a name that is far too long for the game"
tiem = 5
time = 99999
time = 1
legend { 'x' = emerlad; 'y' = rock 1, nut 2 }
map {
    |@xyz|
    |###|
    |####|
}
element rock {}
element lamp_post {
    properties = digable
    when toched by player: explode
    when impact: set CE value 3
    when touching rock or hitting nut: explode
    when impact: change area to [_ _, _ _ _, _ _ _]
    after 3 frames change to lamp_pots
    after 3 frames: chnage to rock
}
"#;
    let folder = folder(&[
        ("a.rnd", text.as_bytes()),
        ("b.level", b"earlier"),
        ("c.rnd", b"format = 2\n???"),
    ]);
    let runs = ["convert a.rnd b.level", "convert c.rnd b.level", "convert a.rnd b.txt"]
        .map(|line| folder.run(line));
    assert!(runs.iter().all(|run| run.status == 2));
    assert_eq!(folder.read("b.level"), b"earlier");
    insta::assert_snapshot!(runs.map(|run| run.stderr).concat());
}

#[test]
fn a_time_limit_that_the_game_ignores_is_refused() {
    let run = folder(&[("a.rnd", b"time = 9; map {\n|#@ #|\n}")]).run("convert a.rnd -");
    assert!(run.status == 2 && run.stderr.contains("ignores the time limit"), "{run:?}");
}

const MACHINE: &str = "
    time = 0
    legend { 'c' = clock; 'l' = listener }
    map {
        |@.cl|
    }
    element clock {
        after 1 second: change to ticks, set CE value + 1
        after 2 seconds: explode
        never: explode
        when CE score gets 0: explode
    }
    element tick {}
    element listener {
        when CE value changes of clock: set score + 1
        when creation of ticks: change to self
        when creation of tick: change to rock
        when change of clock by page 5: explode
        when explosion of ghost: explode
        when move of rock: explode { other_action = false }
        when touching rock: explode { other_action = false }
        when creation of nut: set time + 1 { other_action = false }
    }
    element ghost { when impact: explode }
    group ticks { members = tick, nut }
";

#[test]
fn inspect_finds_the_pages_that_never_fire() {
    let folder = folder(&[("a.level", &write_level(&parsed(MACHINE)).unwrap())]);
    let text = folder.run("inspect a.level");
    assert_eq!(text.status, 0);
    insta::assert_snapshot!(text.stdout + "\n" + &text.stderr);
    let json = folder.run("inspect a.level --json").json();
    insta::assert_snapshot!("inspect_json", format!("{json:#}"));
}

#[test]
fn an_element_made_from_a_number_may_be_any() {
    let text = MACHINE.replace("change to self", "change to current_ce_score");
    let run = folder(&[("a.rnd", text.as_bytes())]).run("inspect a.rnd");
    assert!(run.stdout.contains("ghost") && !run.stdout.contains("never appears"), "{run:?}");
}

#[test]
fn inspect_describes_tapes_and_sets() {
    let level = write_level(&parsed(MACHINE)).unwrap();
    let info = LevelInfo::new("Türme", "me", 2).to_bytes().unwrap();
    let mut tape = Tape::from_keys("R8 .400 sU1", 5, Version::COMPILED).unwrap();
    tape.level_set = "towers".to_owned();
    let folder = folder(&[
        ("levelinfo.conf", &info),
        ("001.level", &level),
        ("002.level", &level[..50]),
        ("007.level", &level),
        ("tapes/001.tape", &write_tape(&tape).unwrap()),
    ]);
    let lines = [
        "inspect tapes/001.tape",
        "inspect tapes/001.tape --json",
        "inspect .",
        "inspect levelinfo.conf --json",
        "inspect tapes",
    ];
    let shown = lines.map(|line| {
        let Run { status, stdout, stderr } = folder.run(line);
        format!("$ {line}\n{stdout}{stderr}exit {status}\n")
    });
    insta::assert_snapshot!(shown.join("\n"));
}
