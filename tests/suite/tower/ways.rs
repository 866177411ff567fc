//! Ways with more required chunks and keys than a table of their combinations could hold.

use std::collections::BTreeSet;

use rndtower::element::Element;
use rndtower::grid::Grid;

use super::{OPEN_ROOMS, places, room};
use crate::support::Folder;

fn tower(size: usize, select: &str) -> String {
    format!("[tower]\nchunks_per_row = {size}\nchunks_per_column = {size}\nselect = '{select}'")
}

fn letter(letter: char) -> Element {
    Element::from_token(&format!("char_{letter}")).unwrap()
}

/// The letters of `tower`, from the bottom row of chunks up.
fn order(tower: &Grid<Element>, letters: impl Iterator<Item = char>) -> Vec<char> {
    let mut found: Vec<_> = letters
        .flat_map(|it| places(tower, letter(it)).into_iter().map(move |pos| (-pos.y, it)))
        .collect();
    found.sort_unstable();
    found.into_iter().map(|(_, it)| it).collect()
}

fn assert_each_appears_once(chunks: &str, select: &str) -> BTreeSet<Vec<char>> {
    let project = Folder::project(&(room('z', "") + chunks + OPEN_ROOMS), &tower(6, select));
    let orders: BTreeSet<_> = project.towers(4).iter().map(|it| order(it, 'a'..='l')).collect();
    for order in &orders {
        assert!(
            order.len() == 12 && ('a'..='l').all(|it| order.contains(&it)),
            "{select}: {order:?}"
        );
    }
    orders
}

#[test]
fn twelve_required_chunks_that_are_alike_come_in_any_order() {
    let chunks: String = ('a'..='l').map(|it| room(it, "appears = exactly once")).collect();
    for select in ["seeded", "random"] {
        assert_eq!(assert_each_appears_once(&chunks, select).len(), 4, "{select}");
    }
}

#[test]
fn twelve_required_chunks_fit_when_no_two_are_alike() {
    let shapes =
        [["%#.##", "....#", "##.##"], ["%####", ".....", "#####"], ["%####", ".....", "##.##"]];
    let chunk = |(at, letter): (usize, char)| {
        let rows = shapes[at % 3].map(|row| format!("|{row}|\n")).concat();
        format!(
            "chunk {letter} {{ appears = exactly once; mirror = true; rows = {}..6\nlegend {{ '%' = char_{letter} }}\n{rows}}}\n",
            1 + at / 3
        )
    };
    let chunks: String = ('a'..='l').enumerate().map(chunk).collect();
    for select in ["seeded", "random"] {
        assert_each_appears_once(&chunks, select);
    }
}

#[test]
fn the_game_draws_a_chunk_only_after_its_key_however_many_keys_there_are() {
    let pair =
        |(key, lock)| room(key, &format!("gives = {key}")) + &room(lock, &format!("needs = {key}"));
    let chunks: String = ('a'..='m').zip('n'..='z').map(pair).collect();
    let keys = "[tower]\nchunks_per_row = 1\nchunks_per_column = 12\nselect = 'random'";
    let mut locks = 0;
    for tower in Folder::project(&(chunks + OPEN_ROOMS), keys).towers(20) {
        let order = order(&tower, 'a'..='z');
        for (key, lock) in ('a'..='m').zip('n'..='z') {
            let Some(at) = order.iter().position(|&it| it == lock) else { continue };
            assert!(order[..at].contains(&key), "{order:?}");
            locks += 1;
        }
    }
    assert!(locks > 10, "only {locks} towers have a locked room");
}

#[test]
fn a_key_that_the_exit_needs_is_always_on_the_way() {
    let ends = OPEN_ROOMS.replace("role = exit", "role = exit; needs = torch");
    let project = Folder::project(
        &(room('a', "weight = 20") + &room('b', "gives = torch") + &ends),
        &tower(3, "random"),
    );
    assert!(project.towers(30).iter().all(|tower| !places(tower, letter('b')).is_empty()));
}

#[test]
fn required_chunks_leave_every_way_that_is_long_enough() {
    let required =
        room('a', "appears = exactly once") + &room('b', "appears = exactly once; rows = 1");
    let project = Folder::project(&(required + &room('z', "") + OPEN_ROOMS), &tower(2, "random"));
    // Only the two ways through all four slots have room for both.
    assert_eq!(project.checked(40, 1).ways.map(|ways| (ways.seen, ways.possible)), Some((2, 2)));
}
