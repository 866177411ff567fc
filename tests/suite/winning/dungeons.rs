//! Dungeons take puzzle rooms, and are proved where no enemy roams.

use rndtower::verify::Verdict::{Proved, Sampled};

use super::{Judged, refused, room};
use crate::support::Folder;

/// The boss is only a trophy.
const HEAD: &str = "element boss { properties = collectible; count = 0 }
    element block { properties = pushable; push_delay = 4 }
    legend { 'b' = block; 'g' = gem }\n";

fn dungeon(rooms: &[[&str; 3]], select: &str, keys: &str) -> Folder {
    let chunks: String =
        rooms.iter().map(|[name, settings, rows]| room(name, settings, rows)).collect();
    let table =
        format!("[dungeon]\nselect = '{select}'\nrooms = 6\ngrid = [5, 5]\nblock = [1, 1]\n{keys}");
    Folder::project(&format!("{HEAD}{chunks}"), &table)
}

/// Its exit lies behind a block that has to be pushed aside.
const VAULT: [&str; 3] = ["vault", "role = exit", "     / ### / #E# /  b  /     "];
const YARD: [&str; 3] = ["yard", "", "g    /     /  #  /     /    g"];

#[test]
fn a_dungeon_of_proved_rooms_is_proved_whoever_draws_it() {
    for select in ["seeded", "random"] {
        let folder = dungeon(&[VAULT, YARD], select, "built_in = false");
        let judged = Judged::folder(&folder).is(Proved).has_no_warning().draws(&["vault", "yard"]);
        assert!(judged.gems[0] >= 2);
        assert!(rndtower::testing::has_proof(&folder.build(1).levels[0]));
    }
}

#[test]
fn a_puzzle_can_lie_between_rooms_with_enemies() {
    let judged = Judged::folder(&dungeon(&[VAULT], "random", "")).is(Sampled).draws(&["vault"]);
    assert!(
        judged.built.reasons.iter().any(|it| it.contains("`skulker` at")),
        "{:?}",
        judged.built
    );
}

#[test]
fn the_game_gets_no_room_that_it_cannot_count_on() {
    let wedge = ["wedge", "", "## ##/## ##/  b  /## ##/## ##"];
    let folder = dungeon(&[wedge], "random", "");
    let run = folder.run("build tower.toml -o out --no-tapes");
    assert!(
        run.status != 0 && run.stderr.contains("`wedge` does not let the player through"),
        "{run:?}"
    );
    let late = dungeon(&[VAULT, YARD], "random", "built_in = false\n[level]\ntime = 2");
    refused(&late.path("tower.toml"), &[]);
}

/// A bolt that is thrown in a doorway lands elsewhere than it does before the steel of a stage.
#[test]
fn no_witness_throws_in_a_doorway() {
    let bombs = ["bombs", "legend { 'b' = bomb }", "###.*##/#..b. #/...*. =/#...b #/###.###"];
    let rooms = [bombs, ["end", "role = exit", "###.###/#.E   #/.      /#     #/###.###"]];
    let folder = dungeon(&rooms, "seeded", "built_in = false\n[level]\ngems = 0");
    folder.edit("tower.toml", "[5, 5]", "[7, 5]");
    let levels = (1..=12).map(|seed| folder.build(seed).levels.remove(0));
    let proved = Vec::from_iter(levels.filter(rndtower::testing::has_proof));
    assert!(proved.iter().any(|level| level.rooms.iter().any(|it| it.chunk == "bombs")));
    assert!(proved.iter().all(|level| rndtower::testing::first_refutation(level, 2).is_none()));
}
