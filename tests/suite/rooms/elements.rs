//! Private elements, families of elements, and pasted ones.

use std::collections::BTreeSet;

use rndtower::element::Element;
use rndtower::grid::Pos;
use rndtower::level::Level;

use super::{assert_refused, built, custom_at, one_room, rooms, stitched};
use crate::support::{Folder, described};

/// A lever and the bars that it opens, which are named by their place in the file.
const LEVER: &str = "
    element lever { when switched by player: change to next_ce_1 }
    element pulled { graphic = wall }
    element bars { when change of lever: change to prize }
    group prize { members = pulled, emerald }
    legend { 'l' = lever; 'H' = bars }";

/// Checks that each of at least two levers, each left of its bars, works those bars alone.
fn assert_separate(level: &Level) {
    let levers = described(level, "lever");
    let cells: Vec<_> = level.map.iter().filter(|(_, it)| levers.contains(it)).collect();
    assert!(cells.len() > 1 && cells.len() == levers.len());
    let mut all_pulled = BTreeSet::new();
    for (Pos { x, y }, &lever) in cells {
        let pulled = custom_at(level, x, y).pages[0].target.resolved(lever);
        let bars = &custom_at(level, x + 1, y).pages[0];
        assert_eq!(bars.trigger, lever);
        assert_eq!(level.group(bars.target).unwrap().members, [pulled, Element::EMERALD]);
        assert!(described(level, "pulled").contains(&pulled) && all_pulled.insert(pulled));
    }
}

#[test]
fn each_copy_in_a_stitched_map_has_its_own() {
    assert_separate(&built(&stitched(LEVER, 5)));
}

#[test]
fn each_copy_in_a_dungeon_has_its_own() {
    let floor = format!("|{}|\n", " ".repeat(27)).repeat(13);
    let chunks = format!("chunk vault {{ {LEVER}\n|lH{}|\n{floor}}}", " ".repeat(25));
    let folder = Folder::project(&chunks, "[dungeon]\nbuilt_in = false");
    let copies = rooms(&folder).iter().filter(|room| room["chunk"] == "vault").count();
    let level = folder.level("out/001.level");
    assert_eq!(described(&level, "lever").len(), copies);
    assert_separate(&level);
}

#[test]
fn a_copy_too_many_is_refused_with_the_room() {
    let spare: String = (0..100).map(|number| format!("element e{number} {{ }}\n")).collect();
    let folder = stitched(&format!("{spare}{LEVER}"), 5);
    assert_refused(&folder, &["another copy of `vault` needs 103 custom elements", "50 left"]);
}

#[test]
fn a_private_name_holds_in_its_chunk_alone() {
    let chunks = "element door { score = 1; count = 7 }
        chunk a { role = start; element door from door { score = 2 }; legend { 'd' = door }\n|@d|\n}
        chunk b { element door { score = 3 }; element own { }; legend { 'd' = door }\n|.d|\n}
        chunk c { role = exit; legend { 'd' = door }\n|Ed|\n}";
    let folder = Folder::project(chunks, "[tower]\nrows = [['c'], ['b'], ['a']]");
    let level = built(&folder);
    let doors = [1, 2, 3].map(|y| custom_at(&level, 2, y)).map(|it| (it.score, it.count));
    assert_eq!(doors, [(1, 7), (3, 1), (2, 7)]);
    folder.edit("rooms.chunk", "exit; legend { 'd' = door", "exit; legend { 'd' = own");
    assert_refused(&folder, &["there is no element `own`"]);
}

#[test]
fn a_family_equals_its_members_written_out() {
    let legend = "legend { 'a' = red; 'b' = lazy; 'c' = blue }";
    let family = "template door(look, key, wait) {
            graphic = $look; score = 5
            after $wait: change to self
            when player collects $key: change to empty_space
        }
        template quick_door(look) from door($look, key_4, 1 frame) { score = 6 }
        element red from door(gate_1, key_1, 2 + random 3 frames)
        element lazy from red {
            when touched by player: explode
            after 9 seconds: change to rock
            graphic = gate_2
        }
        element blue from quick_door(gate_4) { count = 2 }";
    let plain = "element red { graphic = gate_1; score = 5
            after 2 + random 3 frames: change to self
            when player collects key_1: change to empty_space }
        element lazy { graphic = gate_2; score = 5
            after 9 seconds: change to rock
            when player collects key_1: change to empty_space
            when touched by player: explode }
        element blue { graphic = gate_4; score = 6; count = 2
            after 1 frame: change to self
            when player collects key_4: change to empty_space }";
    assert_eq!(built(&one_room(family, legend)), built(&one_room(plain, legend)));
}

#[test]
fn a_fault_in_a_family_shows_the_use_and_the_definition() {
    let cases: [(&str, &str, &[&str]); 7] = [
        ("graphic = $x", "t(wal)", &["no element `wal`", "rooms.chunk:9", "graphic = $x"]),
        ("scor = $x", "t(1)", &["no key `scor`", "rooms.chunk:1", "element e from t(1)"]),
        ("score = $y", "t(1)", &["no parameter `y`", "element e from t(1)"]),
        ("", "t(1, 2)", &["expected 1 arguments for `t`, found 2", "template t(x)"]),
        ("", "tt(1)", &["did you mean `t`"]),
        ("", "e", &["`e` is derived from itself"]),
        ("}; group g {", "g", &["`g` is no element"]),
    ];
    for (body, base, words) in cases {
        let text = format!("template t(x) {{ {body} }}{}element e from {base}", "\n".repeat(8));
        assert_refused(&one_room(&text, ""), words);
    }
}

#[test]
fn what_convert_prints_can_be_pasted() {
    let level = "legend { 'a' = custom_7; 'b' = custom_9; 'c' = group_3 }\nmap {\n|abc|\n}
        element crumble = custom_7 { graphic = custom_50; after 9 frames: change to next_ce_2 }
        element custom_9 { when touched by player: change to group_3 }
        group group_3 { members = custom_7, custom_9 }";
    let folder = crate::support::Folder::with(&[("old.rnd", level)]);
    let printed = folder.ok("convert old.rnd -").stdout;
    let blocks = &printed[printed.find("element ").unwrap()..];
    let legend = "legend { 'a' = crumble; 'b' = custom_9; 'c' = group_3 }";
    for folder in [one_room(blocks, legend), one_room("", &format!("{blocks}\n{legend}"))] {
        let level = built(&folder);
        let [a, b, c] = [1, 2, 3].map(|x| level.map[Pos::new(x, 1)]);
        assert_eq!(custom_at(&level, 1, 1).graphic.get(), Some(Element::custom(50)));
        assert_eq!(custom_at(&level, 1, 1).pages[0].target, b);
        assert_eq!(custom_at(&level, 2, 1).pages[0].target, c);
        assert_eq!(level.group(c).unwrap().members, [a, b]);
    }
}

#[test]
fn a_misspelt_key_of_a_room_gets_the_right_hint() {
    for (line, hint) in [
        ("aera = 1, 2, 3, 4", "did you mean `area`?"),
        ("colour = red", "`solution_tape`, `level`, `area`"),
        ("appears = seldom", "`at most 3`"),
        ("envelop { \"a\" }", "did you mean `envelope`?"),
        ("element a { frame_dealy = 3 }", "did you mean `frame_delay`?"),
        ("element a { sond.collecting = \"a.wav\" }", "did you mean `sound`?"),
    ] {
        assert_refused(&one_room("", line), &[hint]);
    }
}
