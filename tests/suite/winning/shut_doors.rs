//! With `shut_doors`, a room holds the player until its wave is beaten.

use rndtower::element::Element;
use rndtower::grid::Direction;
use rndtower::sim::{Outcome, Simulation};
use rndtower::tape::Keys;

use crate::support::{Folder, described, verified};

/// A target that stands still, in the way of a player who walks straight into its room.
const CHUNKS: &str = "
    element dummy { properties = can move; speed = not moving; when hit by weapon: change to coin }
    wave dummies {\n legend { 'd' = dummy }\n|.....|\n|.....|\n|..d..|\n|.....|\n|.....|\n}";

#[test]
fn the_doors_shut_behind_the_player_and_open_when_the_last_enemy_is_hit() {
    for select in ["seeded", "random"] {
        let table = format!(
            "[dungeon]\nselect = '{select}'\nshut_doors = true\nbuilt_in = false\ngrid = [9, 9]\nblock = [1, 1]"
        );
        let built = Folder::project(CHUNKS, &table).build(1).levels.remove(0);
        let level = built.level().unwrap();
        let [door, dummy] = ["shut door", "dummy"].map(|name| described(&level, name)[0]);
        let hold = |game: &mut Simulation, keys: Keys, frames| {
            (0..frames).for_each(|_| game.step(keys).unwrap())
        };
        let entered = |way: Direction| {
            let mut game = Simulation::new(&level, 1).unwrap();
            hold(&mut game, Keys::NONE, built.ready_frame.unwrap());
            assert_eq!(game.count(door), 0);
            hold(&mut game, way.into(), 8 * 7);
            (game.count(dummy) == 1).then_some((game, way))
        };
        let (mut game, way) = [Direction::Left, Direction::Right, Direction::Down]
            .into_iter()
            .find_map(entered)
            .unwrap();
        let inside = game.player();
        hold(&mut game, way.opposite().into(), 600);
        assert!(
            game.count(door) > 0 && game.player() == inside && game.outcome() == Outcome::Playing,
            "{select}"
        );
        hold(&mut game, Keys::SNAP | way.into(), 1);
        hold(&mut game, Keys::DROP, 2);
        hold(&mut game, Keys::NONE, 70);
        assert_eq!((game.count(dummy), game.count(door)), (0, 0), "{select}");
        hold(&mut game, way.opposite().into(), 8 * 4);
        assert!(game.player() != inside && game.count(Element::EXPLOSION) == 0, "{select}");
    }
}

#[test]
fn the_starter_has_them_and_is_won() {
    let folder = Folder::starter("dungeon");
    assert_eq!(described(&folder.first_level(), "shut door").len(), 1);
    assert!(verified(&folder.path("tower.toml"), |it| it.seeds = 6).0.ok);
}
