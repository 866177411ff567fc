//! Rooms that are mirrored or turned.

use std::collections::BTreeSet;

use rndtower::grid::{Direction, Pos};
use rndtower::level::{Argument, Level, MovePattern};
use rndtower::sim::Simulation;
use rndtower::tape::Keys;

use super::{assert_refused, built, custom_at};
use crate::support::Folder;

const BOTH: &str = "[tower]\nrows = [['room', 'room mirrored'], ['ends', 'rest']]";

/// `room`, which has a cell `x` of the element `it`, above the ends of a tower of [`BOTH`].
fn with_cell(shared: &str, own: &str) -> String {
    format!(
        "{shared}\nchunk room {{ {own}\nlegend {{ 'x' = it }}
            |#######|\n|#     #|\n|#  x  #|\n|#     #|\n|###.###|\n}}
        chunk ends {{\n|.@.E...|\n{rows}}}\nchunk rest {{\n|.......|\n{rows}}}",
        rows = "|#######|\n".repeat(4)
    )
}

/// What the cell at `pos` looks like.
fn look(level: &Level, sim: &Simulation, pos: Pos) -> rndtower::element::Element {
    let element = sim.element(pos).unwrap();
    level.custom(element).map_or(element, |it| it.graphic.get().unwrap_or(element))
}

#[test]
fn a_mirror_image_plays_as_a_mirror_image() {
    let mover = |keys| format!("element it {{ properties = can move; {keys} }}");
    let shots = "element west { graphic = bomb; properties = can move; move_pattern = left }
        element east { graphic = bomb; properties = can move; move_pattern = right }";
    // Each with the CEs that the level then has.
    let cases = [
        (mover("move_pattern = left"), 2),
        (mover("move_pattern = horizontal; start_direction = right"), 2),
        (mover("move_pattern = along left side; start_direction = up"), 2),
        (mover("move_pattern = turning right left; start_direction = up"), 2),
        (mover("move_pattern = vertical; start_direction = up"), 1),
        ("element it { after 3 frames: change area to [wall _ _, _ sand rock, _ _ _] }".into(), 2),
        ("element it { after 3 frames: change to sp_port_left }".into(), 2),
        ("group it { members = sp_port_left, sp_port_left }".into(), 0),
        (format!("{shots}\nelement it {{ after 3 frames: change to west }}"), 4),
        (
            format!(
                "{shots}\nelement it {{ after 3 frames: change area to [_ _ _, west sand east, _ _ _] }}"
            ),
            3,
        ),
    ];
    for (definitions, customs) in cases {
        let private = (!definitions.contains(shots)).then(|| with_cell("", &definitions));
        for (is_shared, chunks) in [(true, Some(with_cell(&definitions, ""))), (false, private)] {
            let Some(chunks) = chunks else { continue };
            let level = Folder::project(&chunks, BOTH).first_level();
            assert!(!is_shared || level.defined_customs().count() == customs, "{definitions}");
            let mut sim = Simulation::new(&level, 1).unwrap();
            for frame in 0..100 {
                for (x, y) in (1..8).flat_map(|x| (1..6).map(move |y| (x, y))) {
                    let [own, image] = [x, 15 - x].map(|x| look(&level, &sim, Pos::new(x, y)));
                    assert_eq!(own.mirrored(), image, "{definitions} at {x},{y} in frame {frame}");
                }
                sim.step(Keys::NONE).unwrap();
            }
        }
    }
}

#[test]
fn the_sides_and_the_actions_of_an_element_are_mirrored() {
    let it = "element it { properties = walkable over; access = left
        when entered by player at left side: move player left }";
    let level = built(&Folder::project(&with_cell(it, ""), BOTH));
    let image = custom_at(&level, 11, 3);
    let (page, right) = (&image.pages[0], Direction::Right.into());
    assert_eq!(
        (image.access, page.trigger_sides, page.action.argument),
        (right, right, Argument::Right)
    );
}

#[test]
fn what_waits_for_a_shared_element_hears_its_image_too() {
    let chunks =
        "element it { properties = can move; move_pattern = left; after 5 frames: change to sand }
        element door { when change of it: change to emerald }
        legend { 'x' = it; 'd' = door }
        chunk room {\n|#x #|\n}\nchunk ends {\n|d@E#|\n}";
    let level = built(&Folder::project(chunks, "[tower]\nrows = [['room mirrored', 'ends']]"));
    let mut sim = Simulation::new(&level, 1).unwrap();
    (0..20).for_each(|_| sim.step(Keys::NONE).unwrap());
    assert_eq!(sim.element(Pos::new(5, 1)).unwrap().token(), "emerald");
}

#[test]
fn each_layout_mirrors_the_designers_elements() {
    let it = "element it { properties = can move; move_pattern = left }\nlegend { 'x' = it }";
    let tower =
        "chunk a { role = start\n|x#.##|\n|#.@.#|\n}\nchunk b { role = exit\n|##E##|\n|##.##|\n}";
    for (rooms, layout) in [
        (
            tower,
            "[tower]\nselect = 'random'\nmirror = true\nchunks_per_row = 1\nchunks_per_column = 2",
        ),
        (&corridor("x.."), "[stitch]\nrooms = 8\nmirror = true\nrotate = true"),
        ("wave w { mirror = true\n|x..|\n}", "[dungeon]\nbuilt_in = false"),
        ("wave w { mirror = true\n|x..|\n}", "[dungeon]\nbuilt_in = false\nselect = 'random'"),
    ] {
        let level = Folder::project(&format!("{it}\n{rooms}"), layout).first_level();
        let own = level.defined_customs().filter(|(_, it)| it.description.as_deref() == Some("it"));
        let patterns = Vec::from_iter(own.map(|(_, it)| it.move_pattern));
        assert_eq!(patterns, [MovePattern::Left, MovePattern::Right], "{layout}");
    }
}

/// The rooms of a stitched map, of which `hall` holds three `cells` and can be entered from any side.
fn corridor(cells: &str) -> String {
    format!(
        "legend {{ '>' = male_connector; '<' = female_connector }}
        chunk home {{ role = start\n|#>#|\n|>@>|\n|#>#|\n}}
        chunk hall {{\n|###<###|\n|#*....#|\n|<.{cells}.<|\n|#.....#|\n|#>#<#>#|\n}}"
    )
}

#[test]
fn a_room_is_mirrored_or_turned_only_where_it_stays_the_same_room() {
    let counter = "element c { access = left; when touched by player: set CE score + 1 }";
    for (legend, more, mirrors, turns) in [
        ("'a' = bug.left; 'b' = tube_left_up", "", true, true),
        ("'a' = sand; 'b' = sand", "settings hall { mirror = false }", false, true),
        ("'a' = acid_pool_topleft; 'b' = acid", "", true, false),
        ("'a' = conveyor_belt_1_middle; 'b' = sand", "", false, false),
        ("'a' = char_g; 'b' = char_o", "", false, false),
        ("'a' = c; 'b' = sand", "element c { access = left }", true, false),
        ("'a' = c; 'b' = sand", "element c { properties = diggable }", true, true),
        ("'a' = c; 'b' = sand", counter, false, false),
    ] {
        let chunks = format!("legend {{ {legend} }}\n{more}\n{}", corridor("ab."));
        let folder = Folder::project(&chunks, "[stitch]\nrooms = 10\nmirror = true\nrotate = true");
        let rooms = (1..4).flat_map(|seed| folder.build(seed).levels.remove(0).rooms);
        let halls = Vec::from_iter(rooms.filter(|it| it.chunk == "hall"));
        let found =
            (halls.iter().any(|it| it.mirrored), halls.iter().any(|it| it.turns != Some(0)));
        assert_eq!(found, (mirrors, turns), "{legend} {more}");
    }
}

#[test]
fn a_rooms_own_word_on_its_mirror_image_stands() {
    let chunks = "chunk a { role = start; mirror = false\n|*#.##|\n|#.@.#|\n}
        chunk b { role = exit\n|*#E##|\n|##.##|\n}";
    let folder = Folder::project(
        chunks,
        "[tower]\nmirror = true\nchunks_per_row = 1\nchunks_per_column = 2",
    );
    let rooms = (1..8).flat_map(|seed| folder.build(seed).levels.remove(0).rooms);
    let mirrored = BTreeSet::from_iter(rooms.filter(|it| it.mirrored).map(|it| it.chunk));
    assert_eq!(Vec::from_iter(mirrored), ["b"]);
    assert_refused(
        &Folder::project(chunks, "[tower]\nrows = [['b'], ['a mirrored']]"),
        &["`mirror = false`"],
    );

    let belt = with_cell("group it { members = conveyor_belt_1_middle }", "");
    assert_refused(
        &Folder::project(&belt, BOTH),
        &["the cell at 3,2 has no mirror image", "`room`"],
    );
}
