//! The rules that the tower library and the starter's chunks keep.

use std::collections::BTreeSet;
use std::path::Path;

use rndtower::Manifest;
use rndtower::chunk_trial;
use rndtower::diag::{Diagnostics, Source};
use rndtower::element::{Element, Property};
use rndtower::grid::{Direction, Grid, Pos, Rect, Size};
use rndtower::sim::Simulation;
use rndtower::tape::Keys;

use crate::support::project;

/// Where a trial level has its chunk.
const CHUNK: Rect = Rect::new(Pos::new(2, 2), Size::new(10, 8));

fn chunk_names(file: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let names = text.lines().filter_map(|line| line.strip_prefix("chunk ")?.strip_suffix(" {"));
    names.map(str::to_owned).collect()
}

fn around(pos: Pos) -> impl Iterator<Item = Pos> {
    Direction::ALL.into_iter().map(move |side| pos.step(side)).filter(|&pos| CHUNK.contains(pos))
}

fn flood(from: impl IntoIterator<Item = Pos>, is_open: impl Fn(Pos) -> bool) -> BTreeSet<Pos> {
    let mut pending: Vec<Pos> = from.into_iter().collect();
    let mut reached: BTreeSet<Pos> = pending.iter().copied().collect();
    while let Some(pos) = pending.pop() {
        pending.extend(around(pos).filter(|&next| is_open(next) && reached.insert(next)));
    }
    reached
}

/// What is unfair about a chunk whose rocks have settled, if anything.
fn unfairness(map: &Grid<Element>, player: Option<Pos>) -> Option<String> {
    let border = CHUNK.positions().filter(|&pos| !CHUNK.grown(-1).contains(pos));
    let doors: BTreeSet<Pos> = border.filter(|&pos| !map[pos].has(Property::Wall)).collect();
    let in_line = |pos: &Pos| [6, 7].contains(&pos.x) || [5, 6].contains(&pos.y);
    if let Some(door) = doors.iter().find(|&pos| !in_line(pos) || map[*pos] != Element::SAND) {
        return Some(format!("the opening at {door} is out of line, or not sand"));
    }
    let enemies = CHUNK.positions().filter(|&pos| map[pos].has(Property::CanMove));
    let pens = flood(enemies, |pos| [Element::EMPTY_SPACE, Element::BLOCKED].contains(&map[pos]));
    let is_safe = |pos| !around(pos).chain([pos]).any(|near| pens.contains(&near));
    for &start in doors.iter().chain(player.iter().filter(|&&pos| CHUNK.contains(pos))) {
        let mut reached = BTreeSet::new();
        for _ in 0..3 {
            let keys: Vec<_> =
                reached.iter().map(|&pos| map[pos].token().replace("key", "gate")).collect();
            reached = flood([start], |pos| {
                let element = map[pos];
                let is_floor =
                    [Element::EMPTY_SPACE, Element::SAND, Element::GATE_4].contains(&element);
                let is_unlocked =
                    element.has(Property::Keygate) && keys.contains(&element.to_string());
                is_safe(pos) && (is_floor || is_unlocked || element.has(Property::Collectible))
            });
        }
        let worth = |&pos: &Pos| match map[pos] {
            Element::DIAMOND => 3,
            element => usize::from(element == Element::EMERALD),
        };
        let gems: usize = reached.iter().map(worth).sum();
        if !is_safe(start) || !doors.is_subset(&reached) || gems < 4 {
            return Some(format!("from {start}, an opening or a fourth gem is out of safe reach"));
        }
    }
    None
}

#[test]
fn a_careful_player_can_cross_every_chunk() {
    let library = std::fs::read_dir(project("chunks/tower")).unwrap().map(|it| it.unwrap().path());
    let mut count = 0;
    for file in library.chain([project("starters/tower/chunks/rooms.chunk")]) {
        let text = format!("chunks = [{:?}]\n[tower]", file.display().to_string());
        let source = Source::new("test", &text);
        let manifest = Manifest::parse(&source, Path::new(""), &mut Diagnostics::new()).unwrap();
        for name in chunk_names(&file) {
            for seed in 1..=8 {
                let set = chunk_trial(&manifest, &name, Some(seed), &mut Diagnostics::new());
                let mut play =
                    Simulation::new(&set.unwrap().levels[0].level().unwrap(), 1).unwrap();
                (0..400).for_each(|_| play.step(Keys::NONE).unwrap());
                assert!(play.player().is_some(), "{name} kills a player who stands still");
                assert_eq!(unfairness(&play.map(), play.player()), None, "{name}, seed {seed}");
            }
            count += 1;
        }
    }
    assert!(count >= 70, "found only {count} chunks");
}
