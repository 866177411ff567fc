//! Descents, and the rules against repetition.

use std::collections::BTreeMap;

use rndtower::element::Element;
use rndtower::grid::{Grid, Pos};

use super::room;
use crate::support::Folder;

/// The letter of each room, by its column and its row from the top.
fn letters(tower: &Grid<Element>) -> BTreeMap<(i32, i32), Element> {
    let marked = tower.iter().filter(|(_, it)| it.token().starts_with("char_"));
    marked.map(|(pos, &letter)| ((pos.x / 5, pos.y / 3), letter)).collect()
}

fn towers(rooms: &[String], keys: &str) -> Vec<Grid<Element>> {
    let of = |select| Folder::tower(&rooms.concat(), &format!("select = '{select}'\n{keys}"));
    [of("seeded").towers(25), of("random").towers(25)].concat()
}

#[test]
fn a_chunk_appears_as_often_as_its_limit_and_no_more() {
    let rooms = [
        room('a', "appears = at most 3; weight = 50"),
        room('b', "appears = at most once"),
        room('c', ""),
    ];
    for tower in towers(&rooms, "") {
        let count = |letter| letters(&tower).values().filter(|it| it.token() == letter).count();
        assert!(count("char_a") == 3 && count("char_b") <= 1);
    }
}

#[test]
fn no_chunk_lies_next_to_itself() {
    let rooms =
        [room('a', "weight = 9; mirror = true"), ('b'..='e').map(|it| room(it, "")).collect()];
    for tower in towers(&rooms, "identical_neighbours = false") {
        let letters = letters(&tower);
        assert_eq!(letters.len(), 14);
        for (&(x, y), letter) in &letters {
            assert!([(x + 1, y), (x, y + 1)].iter().all(|next| letters.get(next) != Some(letter)));
        }
    }
}

#[test]
fn a_descent_ends_in_the_bottom_row() {
    for tower in towers(&[room('a', "")], "direction = 'down'") {
        let exits: Vec<Pos> =
            tower.iter().filter(|it| it.1.token().starts_with("exit")).map(|it| it.0).collect();
        assert!(matches!(exits[..], [Pos { y: 9, .. }]), "{exits:?}");
    }
}

#[test]
fn a_descent_under_gravity_is_proved() {
    let chunks = "
        chunk start { role = start\n|#######|\n|#@    #|\n|### ###|\n}
        chunk shaft {\n|### ###|\n|#*    #|\n|### ###|\n}
        chunk ledge { mirror = true\n|###.###|\n|#    *#|\n|###.###|\n}
        chunk end { role = exit\n|### ###|\n|#    E#|\n|#######|\n}";
    let manifest = "chunks = ['a.chunk']\nrequire = 'proved'\n[level]\ngravity = true\n[tower]
        direction = 'down'\nselect = 'random'\nchunks_per_row = 1\nchunks_per_column = 5";
    let folder = Folder::with(&[("a.chunk", chunks), ("tower.toml", manifest)]);
    assert_eq!(folder.ok("build tower.toml -o out").stderr, "");
    assert!(folder.ok("verify tower.toml --seeds 40").stdout.contains("proved"));
    folder.ok("render tower.toml --chunk shaft --crossing top:bottom -o way.gif");
    folder.edit("tower.toml", "select", "copier = 'classic'\nselect");
    folder.refuses("build tower.toml -o out", "from the bottom only");
}

#[test]
fn verify_tells_apart_chunks_that_look_the_same() {
    let twins =
        ["a", "b", "c"].map(|name| format!("chunk {name} {{\n|##.##|\n|..*..|\n|##.##|\n}}\n"));
    Folder::tower(&twins.concat(), "select = 'random'\nidentical_neighbours = false")
        .assert_proved();
}
