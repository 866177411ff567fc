//! A room that a machine copies plays as the baked one does, or is refused.

use std::fmt::Write;

use rndtower::element::{Element, Property};
use rndtower::grid::{Grid, Pos};
use rndtower::sim::Simulation;
use rndtower::tape::Keys;

use super::assert_refused;
use crate::support::Folder;

const FRAMES: usize = 120;
const PENS_IN_A_ROW: usize = 14;

/// The game draws their first heading, so only their arrival can be compared.
const ERRATIC: [&str; 7] = ["yamyam", "dark_yamyam", "robot", "pacman", "mole", "pig", "dragon"];

/// Elements that differ between a cell of the map and one that a CE makes. `dice` gives each pen the
/// same random numbers in any level.
const OWN: &str = "
    element dice { properties = indestructible; when next to any_element: set random seed = 7 }
    element heir { value = 20; use_last_value = true
        when next to rock: set CE value - 1; when CE value gets 0: change to emerald }
    element vain { when creation of vain: change to emerald }
    element nosy { when creation of rock: change to emerald }
    element touchy { when touching rock: change to emerald }
    element late { after 30 frames: change to emerald }
    element hugger { properties = can move; move_pattern = along left side }
    group pair { members = bug, bug }
";

const OWN_CELLS: [&str; 9] = [
    "heir",
    "vain",
    "nosy",
    "touchy",
    "late",
    "hugger",
    "pair",
    // Its neighbour comes after it among the kinds of cell.
    "stoneblock; acid_pool_topleft",
    "sp_empty_space",
];

/// A room with a pen for each of `cells`, which lies in its middle, under a rock or under what follows
/// its `;`.
fn pens(cells: &[String]) -> String {
    let mut symbols = ('\u{4e00}'..).take(2 * cells.len());
    let (mut legend, width) = ("'%' = dice\n".to_owned(), 4 * PENS_IN_A_ROW + 1);
    let mut rows = format!("|{:#<width$}|\n|{:#<width$}|\n", "#", "#@E");
    for band in cells.chunks(PENS_IN_A_ROW) {
        let mut lines = [const { String::new() }; 4];
        for cell in band {
            let (own, above) = cell.split_once("; ").unwrap_or((cell, "rock"));
            let (middle, top) = (symbols.next().unwrap(), symbols.next().unwrap());
            _ = writeln!(legend, "'{middle}' = {own}; '{top}' = {above}");
            let pen =
                ["####".to_owned(), format!("% {top} "), format!("% {middle} "), "%   ".into()];
            lines.iter_mut().zip(pen).for_each(|(line, part)| *line += &part);
        }
        lines.iter().for_each(|line| _ = writeln!(rows, "|{line:#<width$}|"));
    }
    format!("{OWN}\nchunk room {{ role = start\nlegend {{\n{legend}}}\n{rows}}}")
}

fn manifest(copier: &str) -> String {
    format!("[tower]\nrows = [['room']]\ncopier = '{copier}'")
}

/// The play area in each frame from the one in which it wakes, with the game's `seed`.
fn play(chunks: &str, manifest: &str, seed: u32, frames: usize) -> Vec<Grid<String>> {
    let built = Folder::project(chunks, manifest).build(1).levels.remove(0);
    let (level, area) = (built.level().unwrap(), built.play_area);
    let mut sim = Simulation::new(&level, seed).unwrap();
    (0..built.ready_frame.unwrap()).for_each(|_| sim.step(Keys::NONE).unwrap());
    let frame = |_| {
        let cells = Grid::from_fn(area.size, |pos| sim.element(area.at(pos)).unwrap().to_string());
        sim.step(Keys::NONE).unwrap();
        cells
    };
    (0..frames).map(frame).collect()
}

#[test]
fn every_element_plays_in_a_copy_as_it_does_baked() {
    let is_placeable = |it: &Element| {
        !(it.is_custom() || it.is_group() || it.is_reference() || it.has(Property::Obsolete))
            && *it != Element::FROM_LEVEL_TEMPLATE
    };
    let all = Element::all().take_while(|&it| it != Element::BDX_EMPTY_SPACE).filter(is_placeable);
    let copied = all.filter(|&it| !it.has(Property::Player) && it != Element::LIGHT_SWITCH_ACTIVE);
    let (belts, others): (Vec<_>, Vec<_>) = copied.partition(|it| it.has(Property::Belt));
    let others = Vec::from_iter(others.iter().map(|it| it.token()).chain(OWN_CELLS));
    // Neighbours in the table get different levels, so each position of a belt's switch has its own.
    let (levels, mut wrong) = (others.len().div_ceil(120), Vec::new());
    for first in 0..levels {
        let own = others.iter().copied().skip(first).step_by(levels);
        let cells = Vec::from_iter(own.chain(belts.iter().map(|it| it.token())).map(String::from));
        let chunks = pens(&cells);
        let baked = play(&chunks, &manifest("baked"), 1, FRAMES);
        for copier in ["lanes", "classic"] {
            let copy = play(&chunks, &manifest(copier), 1, FRAMES);
            for (index, cell) in cells.iter().enumerate() {
                let (x, y) = (index % PENS_IN_A_ROW * 4, index / PENS_IN_A_ROW * 4 + 2);
                let pen = || (0..16).map(|it| Pos::new(x as i32 + it % 4, y as i32 + it / 4));
                let differs = |&at: &usize| pen().any(|pos| baked[at][pos] != copy[at][pos]);
                let frames = if ERRATIC.contains(&&**cell) { 1 } else { FRAMES };
                let frame = (0..frames).find(differs);
                wrong.extend(frame.map(|it| format!("{cell}, by {copier}, in frame {it}")));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn what_the_game_cannot_start_in_a_copy_is_refused_at_its_cell() {
    let definitions = format!("{OWN}\ngroup gates {{ members = timegate_open, wall }}");
    for (player, cell, name) in [
        ("player_1", "light_switch.active", "light_switch.active"),
        ("player_1", "gates", "timegate_open"),
        ("player_1", "heir, sand", "heir"),
        ("player_1", "vain, sand", "vain"),
        ("sp_murphy", "sand", "sp_murphy"),
        ("player_2", "sand", "player_2"),
    ] {
        let legend = format!("legend {{ '@' = {player}; 'x' = {cell} }}");
        let chunks = format!("{legend}\nchunk room {{ role = start\n|x@.E|\n}}\n{definitions}");
        Folder::project(&chunks, &manifest("baked")).build(1);
        let words = [&format!("cannot copy `{name}`")[..], "rooms.chunk:3:"];
        let random = "[tower]\nselect = 'random'\nchunks_per_row = 1\nchunks_per_column = 1";
        assert_refused(&Folder::project(&chunks, random), &words);
    }
}

#[test]
fn a_belt_runs_in_the_towers_that_have_drawn_its_switch() {
    let chunks = "legend { 's' = conveyor_belt_2_switch_right; 'c' = conveyor_belt_2_middle }
        chunk start { role = start\n|##.##|\n|c.@..|\n}
        chunk plain {\n|##.##|\n|##.##|\n}
        chunk motor {\n|s#.##|\n|##.##|\n}
        chunk exit { role = exit\n|##E##|\n|##.##|\n}";
    let tower = "[tower]\nselect = 'random'\nchunks_per_row = 1\nchunks_per_column = 3";
    let states = (1..=8).map(|seed| {
        let cells = play(chunks, tower, seed, 1).remove(0);
        (cells[Pos::new(0, 2)].contains("switch"), cells[Pos::new(0, 5)].ends_with("active"))
    });
    assert_eq!(
        Vec::from_iter(std::collections::BTreeSet::from_iter(states)),
        [(false, false), (true, true)]
    );

    let other = "chunk other { legend { 's' = conveyor_belt_2_switch_left }\n|s#.##|\n|##.##|\n}";
    assert_refused(
        &Folder::project(&format!("{chunks}\n{other}"), tower),
        &["`other` has a", "`motor` a"],
    );
}

#[test]
fn a_room_of_boulder_dash_elements_does_not_get_that_games_rules() {
    let chunks = "chunk room {\n|#  o  #|\n|#  o  #|\n|#.....#|\n|#@...E#|\n}";
    for copier in ["baked", "lanes"] {
        let rolls_left =
            |seed| play(chunks, &manifest(copier), seed, 40)[39][Pos::new(2, 1)] == "rock";
        assert!((1..8).any(rolls_left) && !(1..8).all(rolls_left), "{copier}");
    }
}

#[test]
fn a_sokoban_keeps_its_time_limit_and_is_won_by_its_puzzle() {
    let chunks = "legend { 'x' = sokoban_object; 'f' = sokoban_field_empty }
        chunk room {\n|#######|\n|#@ x f#|\n|#######|\n}";
    for copier in ["baked", "lanes"] {
        let folder = Folder::project(chunks, &format!("{}\n[level]\ntime = 60", manifest(copier)));
        folder.ok("build tower.toml -o out");
        let settings = folder.level("out/001.level").settings;
        assert_eq!((settings.time, settings.count_steps), (60, false));
        assert!(folder.path("out/tapes/001.tape").exists(), "{copier}");
    }
}
