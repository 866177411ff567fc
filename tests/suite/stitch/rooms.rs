//! What rooms are made of: textures, collisions, recipes, and text chunks.

use rndtower::diag::ErrorKind::BadInput;
use rndtower::element::Element;
use rndtower::grid::{Direction, Pos};
use rndtower::sim::{Outcome, Simulation};
use rndtower::stitch::Recipes;
use rndtower::tape::Keys;

use super::project::{BOSS, HALL, Painting, Project, SPAWN, cells, find, flood};

const CAVE: Painting =
    ("cave", "plain", "#########/#.......#/#.......#/F.......M/#_______#/#_______#/#########");
const CHAIN: &str = "rooms = 3\ntypes.boss = { least = 1, most = 1 }\n";

fn filled_cave() -> Project {
    Project::new(&[SPAWN, CAVE, BOSS]).edited("\"plain\"", "\"plain\", \"create\": \"stock\"")
}

#[test]
fn rooms_interlock_where_only_their_rectangles_overlap() {
    let hook = ("home", "spawn", "#######/#.....#/#.#####/#.M/###");
    let level = Project::new(&[hook, ("nook", "plain", "F..#/####")]).level("rooms = 2", 1);
    assert!(level.rooms[0].rect.contains(level.rooms[1].rect.origin));
}

#[test]
fn a_connector_behind_a_wall_is_not_used() {
    let split = ("split", "plain", "#####/F.#.M/#####");
    let project = Project::new(&[SPAWN, HALL, split]);
    for seed in 1..20 {
        assert!(
            project.level("rooms = 6", seed).rooms[..5].iter().all(|room| room.chunk != "split")
        );
    }
}

#[test]
fn connectors_that_meet_are_joined_unless_loops_are_off() {
    let home = ("home", "spawn", "#####/#...M/#...#/#...M/#####");
    let project = Project::new(&[home, ("twin", "plain", "#####/F...#/#...#/F...#/#####")]);
    let doors = |keys, seed| {
        let level = project.level(keys, seed);
        (level.play_area.size.height == 5).then(|| find(&cells(&level), Element::EMPTY_SPACE).len())
    };
    let seed = (1..).find(|&seed| doors("rooms = 2", seed).is_some()).unwrap();
    assert_eq!(
        (doors("rooms = 2", seed), doors("rooms = 2\nloops = false", seed)),
        (Some(4), Some(2))
    );
}

#[test]
fn directional_elements_turn_with_their_room() {
    let project =
        Project::new(&[("home", "spawn", "#####/#x..M/#####")]).edited("emerald", "bug.right");
    let mut seen = std::collections::BTreeSet::new();
    for seed in 1..60 {
        let level = project.level("rooms = 1\nrotate = true\nmirror = true", seed);
        let map = cells(&level);
        let player = find(&map, Element::PLAYER_1)[0];
        let bug = |way: Direction| Element::from_token(&format!("bug.{way}")).unwrap();
        let faces_player = |&way: &Direction| map[player.step(way.opposite())] == bug(way);
        seen.insert(Direction::ALL.into_iter().find(faces_player).unwrap());
    }
    assert_eq!(seen.len(), 4);
}

#[test]
fn a_texture_is_a_token_a_custom_element_or_mapped() {
    let project = Project::new(&[SPAWN, HALL])
        .edited("\"sand\"", "\"moss\"")
        .edited("\"wall\" }", "\"brick\" }");
    project.write("own.chunk", "element moss { properties = diggable }");
    let manifest = "chunks = 'own.chunk'\n[stitch]\nmap = 'map.json'\ntextures.brick = { wall = 1, emc_wall_1 = 1 }";
    let map = cells(&project.build_manifest(manifest, 1).0.unwrap().levels[0]);
    for element in [Element::CUSTOM_1, Element::WALL, Element::EMC_WALL_1] {
        assert!(find(&map, element).len() > 20, "{element}");
    }
}

#[test]
fn a_collision_does_what_it_names() {
    let after_stepping_up = |kind: &str, effects: &str| {
        let colour = format!(r#""{kind}", "collision": "touch", "tex": "emerald""#);
        let project = Project::new(&[("home", "spawn", "##x##/#...#/#####")])
            .edited(r#""tile", "tex": "emerald""#, &colour);
        let built = project.level(&format!("rooms = 1\ncollisions.touch = '{effects}'"), 1);
        let mut game = Simulation::new(&built.level().unwrap(), 1).unwrap();
        (0..60).for_each(|_| game.step(Keys::UP).unwrap());
        (game.outcome(), game.gems_needed())
    };
    assert_eq!(after_stepping_up("tile", "kill").0, Outcome::Lost);
    assert_eq!(after_stepping_up("tile", "explode").0, Outcome::Lost);
    assert_eq!(after_stepping_up("wall", "kill").0, Outcome::Lost);
    assert_eq!(after_stepping_up("tile", "exit").0, Outcome::Won);
    assert_eq!(after_stepping_up("tile", "set gems = 7"), (Outcome::Playing, 7));
    for harmless in ["slow", "fast", "shield"] {
        assert_eq!(after_stepping_up("tile", harmless), (Outcome::Playing, 0));
    }
}

#[test]
fn a_recipe_fills_by_count_or_chance() {
    let fill = "recipes.stock.fill = [{ element = 'bug', count = 2, on = 'empty_space' },
        { element = 'diamond', count = [1, 3] }, { element = 'key_1', count = 1, chance = '50%' },
        { element = 'emerald', chance = '25%', on = 'sand' }]";
    let (project, mut totals) = (filled_cave(), [0; 3]);
    for seed in 0..100 {
        let map = cells(&project.level(&format!("{CHAIN}{fill}"), seed));
        let bugs = find(&map, Element::BUG);
        assert!(bugs.len() == 2 && bugs.iter().all(|pos| pos.y >= 5));
        let counts =
            [Element::DIAMOND, Element::KEY_1, Element::EMERALD].map(|it| find(&map, it).len());
        assert!((1..=3).contains(&counts[0]));
        totals = std::array::from_fn(|index| totals[index] + counts[index]);
    }
    assert!(matches!(totals, [170..230, 35..65, 400..580]), "{totals:?}");
}

#[test]
fn a_recipe_never_blocks_a_way_and_its_rocks_lie_still() {
    let fill = "recipes.stock.fill = [{ element = 'rock', count = 3 }, { element = 'wall', chance = '100%' }]";
    let project = filled_cave();
    for seed in 0..50 {
        let built = project.level(&format!("{CHAIN}{fill}"), seed);
        let mut game = Simulation::new(&built.level().unwrap(), 1).unwrap();
        (0..40).for_each(|_| game.step(Keys::NONE).unwrap());
        let map = cells(&built);
        let rocks = find(&map, Element::ROCK);
        assert!(
            rocks.len() == 3 && rocks.iter().all(|&pos| game.element(pos) == Some(Element::ROCK))
        );
        let open = |element| [Element::SAND, Element::EMPTY_SPACE].contains(&element);
        let reached = flood(&map, open);
        assert!(map.iter().all(|(pos, &element)| reached[pos] || !open(element)));
        assert!(built.rooms[1].rect.positions().filter(|&pos| reached[pos]).count() < 30);
    }
}

#[test]
fn faults_in_recipes_are_errors() {
    for (keys, part) in [
        ("recipes.stok = {}", "did you mean `stok`?"),
        ("recipes.stock.fill = { element = 'bugg' }", "did you mean `bug`?"),
        ("recipes.stock.fill = { element = 'player_1' }", "cannot place the player"),
        ("recipes.stock.fill = { element = 'bug', chance = 0.5 }", "expected a chance"),
        ("recipes.stock.fill = { element = 'bug', count = [3, 1] }", "expected a count"),
        ("recipes.stock.rooms = 3", "adjusts a map, but a room names it"),
    ] {
        filled_cave().fails(keys, BadInput, &[part]);
    }
}

#[test]
fn recipes_and_closures_adjust_the_map_and_fill_its_rooms() {
    let mut project = filled_cave().edited("\"path\"", "\"create\": \"setup\", \"path\"");
    project.recipes =
        Recipes::default().map("setup", |settings| settings.rooms += 1).room("stock", |room| {
            assert!(!room.put(Pos::new(1, 3), Element::WALL), "that is the doorstep");
            room.place(Element::PEARL, room.distance());
        });
    let level = project.level(CHAIN, 1);
    assert_eq!((level.rooms.len(), find(&cells(&level), Element::PEARL).len()), (4, 1 + 2));
    assert_eq!(project.level(&format!("{CHAIN}recipes.setup.rooms = 5"), 1).rooms.len(), 5);
    project.recipes = project.recipes.map("setup", |settings| settings.rooms = 0);
    project.fails("", BadInput, &["out of range"]);
}

#[test]
fn text_chunks_join_painted_rooms() {
    let project = Project::new(&[HALL]);
    project.write(
        "text.chunk",
        "legend { 'M' = male_connector; 'F' = female_connector }
        chunk porch { role = start\n|###|\n|#@M|\n|###|\n}
        chunk shop { tags = store; appears = exactly once\n|###|\n|F*M|\n|###|\n}
        chunk end { role = exit\n|####|\n|F.E#|\n|####|\n}",
    );
    let manifest =
        "chunks = 'text.chunk'\n[stitch]\nmap = 'map.json'\nrooms = 4\ntypes.boss.least = 1";
    for seed in 1..10 {
        let level = project.build_manifest(manifest, seed).0.unwrap().levels.remove(0);
        let mut kinds: Vec<_> = level.rooms.iter().map(|room| room.kind.as_str()).collect();
        kinds.sort();
        assert_eq!(kinds, ["boss", "plain", "spawn", "store"]);
        assert_eq!(
            find(&cells(&level), Element::EXIT_CLOSED),
            [level.rooms[3].rect.at(Pos::new(2, 1))]
        );
    }
}

#[test]
fn painted_rooms_serve_as_tower_chunks() {
    let project = Project::new(&[
        ("foot", "spawn", "##M##/#...#/#...#/ ### "),
        ("shaft", "plain", "##M##/#.x.#/#...#/##F##"),
        ("top", "boss", " ### /#...#/#...#/##F##"),
    ]);
    let manifest = "chunks = 'map.json'\n[tower]\nchunks_per_row = 1\nchunks_per_column = 3";
    let level = project.build_manifest(manifest, 1).0.unwrap().levels.remove(0);
    let map = cells(&level);
    let room_of = |element| {
        let [pos] = find(&map, element)[..] else { panic!("not one {element}") };
        level.rooms.iter().find(|room| room.rect.contains(pos)).unwrap().chunk.as_str()
    };
    assert_eq!(
        [Element::PLAYER_1, Element::EMERALD, Element::EXIT_CLOSED].map(room_of),
        ["foot", "shaft", "top"]
    );
    assert_eq!(map[level.play_area.origin], Element::STEELWALL);
}

#[test]
fn a_long_map_runs_on_and_later_floors_are_numbered_after_it() {
    let manifest =
        "[stitch]\nmap = 'map.json'\n[[floor]]\nstitch.rooms = 60\n[[floor]]\nstitch.rooms = 2";
    let set = Project::new(&[SPAWN, HALL]).build_manifest(manifest, 1).0.unwrap();
    let summary: Vec<_> = set
        .levels
        .iter()
        .map(|it| (&it.file[..3], it.rooms.len(), it.rooms[0].distance.unwrap()))
        .collect();
    assert_eq!(summary, [("001", 25, 0), ("002", 25, 25), ("003", 10, 50), ("004", 2, 0)]);
}
