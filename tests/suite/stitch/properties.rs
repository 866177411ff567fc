//! What holds for every map, judged from the cells of the written levels.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};
use rndtower::element::Element;
use rndtower::grid::{Direction, Pos};
use rndtower::{BuiltLevel, LevelSet};

use super::model::{Case, KINDS, Node, cases};
use super::project::{cells, find, flood};

/// Runs `test` on the same `count` cases every time, and returns on how many it said yes.
fn count_of(
    count: u32,
    strategy: impl Strategy<Value = Case>,
    test: impl Fn(&Case, u64) -> bool,
) -> u32 {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(count) };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let yes = Cell::new(0);
    let result = runner.run(&(strategy, any::<u64>()), |(case, seed)| {
        yes.set(yes.get() + u32::from(test(&case, seed)));
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    yes.get()
}

fn check(case: &Case, set: &LevelSet) {
    let (mut nodes, mut first) = (Vec::new(), 0);
    for level in &set.levels {
        first = 1 + check_level(case, level, first, &mut nodes);
    }
    assert!(case.allows(&nodes), "a rule is broken: {nodes:?}");
}

/// Adds the level's rooms to `nodes`, and returns the distance of the one with the exit.
fn check_level(case: &Case, level: &BuiltLevel, first: usize, nodes: &mut Vec<Node>) -> usize {
    let (map, base) = (cells(level), nodes.len());
    let reached = flood(&map, |it| [Element::SAND, Element::EMPTY_SPACE].contains(&it));
    let mut owners: BTreeMap<Pos, (usize, char)> = BTreeMap::new();
    for placed in &level.rooms {
        let room: usize = placed.chunk.parse().unwrap();
        for (&pos, &symbol) in
            &case.library[room].oriented(placed.mirrored, placed.turns.unwrap()).cells
        {
            let pos = placed.rect.at(pos);
            assert!(placed.rect.contains(pos) && level.play_area.contains(pos));
            assert_eq!(owners.insert(pos, (nodes.len(), symbol)), None, "rooms overlap at {pos}");
            match (symbol, map[pos]) {
                ('#' | 'M' | 'F', Element::WALL) | ('.', Element::EXIT_CLOSED) => {}
                ('.', Element::SAND | Element::PLAYER_1) | ('M' | 'F', Element::EMPTY_SPACE) => {
                    assert!(reached[pos], "{pos} is out of reach");
                }
                (_, element) => panic!("{symbol} at {pos} became {element}"),
            }
        }
        nodes.push(Node { room, distance: usize::MAX, neighbours: BTreeSet::new() });
    }
    for (pos, &element) in map.iter() {
        assert_eq!(owners.contains_key(&pos), element != Element::STEELWALL);
    }
    for pos in find(&map, Element::EMPTY_SPACE) {
        let (room, symbol) = owners[&pos];
        let beside = Direction::ALL.map(|way| pos.step(way)).into_iter().filter(|&at| reached[at]);
        let across: Vec<_> =
            beside.map(|at| owners[&at]).filter(|(other, _)| *other != room).collect();
        let [(other, mate)] = across[..] else { panic!("the door at {pos} leads to {across:?}") };
        assert_ne!(mate, symbol);
        nodes[room].neighbours.insert(other);
    }

    let ([player], [exit]) =
        (&find(&map, Element::PLAYER_1)[..], &find(&map, Element::EXIT_CLOSED)[..])
    else {
        panic!("a level has one player and one exit");
    };
    let mut pending = VecDeque::from([(owners[player].0, first)]);
    while let Some((room, distance)) = pending.pop_front() {
        if distance < nodes[room].distance {
            nodes[room].distance = distance;
            pending.extend(nodes[room].neighbours.iter().map(|&next| (next, distance + 1)));
        }
    }
    for (node, placed) in nodes[base..].iter().zip(&level.rooms) {
        assert_eq!(Some(node.distance as u32), placed.distance);
        assert_eq!(placed.kind, KINDS[case.library[node.room].kind]);
        assert_eq!(placed.kind == "spawn", node.distance == first);
    }
    let claim = |node: &Node| (KINDS[case.library[node.room].kind] == "boss", node.distance);
    assert_eq!(Some(claim(&nodes[owners[exit].0])), nodes[base..].iter().map(claim).max());
    assert!(Direction::ALL.iter().any(|&way| reached[exit.step(way)]));
    nodes[owners[exit].0].distance
}

#[test]
fn no_rooms_overlap_all_are_within_reach_and_every_rule_is_kept() {
    let built = count_of(300, cases(5..=40, 0.7), |case, seed| {
        let set = case.project().build(&(case.keys() + "search_limit = 100000"), seed);
        set.map(|set| check(case, &set)).is_ok()
    });
    assert!(built >= 100, "only {built} cases had a map");
}

#[test]
fn the_same_holds_for_maps_that_run_over_several_levels() {
    let split = count_of(150, cases(20..=60, 0.9), |case, seed| {
        let keys = case.keys() + "search_limit = 100000\nlevel_width = 40\nlevel_height = 32";
        case.project().build(&keys, seed).is_ok_and(|set| {
            check(case, &set);
            for level in &set.levels {
                assert!(level.play_area.right() < 40 && level.play_area.bottom() < 32);
            }
            set.levels.len() > 1
        })
    });
    assert!(split >= 40, "only {split} maps were split");
}

#[test]
fn impossible_agrees_with_brute_force() {
    let small = prop_oneof![cases(1..=6, 0.0), cases(2..=3, 0.6)];
    let possible = count_of(1000, small, |case, seed| {
        let possible = case.is_possible();
        match case.project().build(&case.keys(), seed) {
            Ok(set) => {
                check(case, &set);
                assert!(possible);
            }
            Err(error) => {
                assert!(!possible && error.to_string().contains("is impossible"), "{error}")
            }
        }
        possible
    });
    assert!((250..750).contains(&possible), "{possible} of 1000 cases had a map");
}
