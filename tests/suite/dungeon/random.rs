//! `select = "random"`: what the game makes of a level, read from the simulator's playfield.

use std::collections::BTreeSet;

use rndtower::diag::ErrorKind;
use rndtower::element::{Element, Property};
use rndtower::grid::{Pos, Rect, Size};
use rndtower::level::Level;
use rndtower::sim::{Outcome, Simulation};
use rndtower::tape::Keys;
use rndtower::{BuiltLevel, LevelSet};
use serde_json::{Value, json};

use super::faults::assert_refused;
use super::{block, dungeon, try_build, try_dungeon};
use crate::support::{Folder, described, project, rndtower};

const FLOOR: (i32, i32) = (11, 9);

fn random(keys: &str, chunks: &str) -> LevelSet {
    dungeon(&format!("select = \"random\"\n{keys}"), chunks)
}

/// A play, in the frame by which its dungeon is ready.
struct Play {
    level: Level,
    game: Simulation,
    /// Each place that is not one element throughout, with its cells.
    rooms: Vec<(Pos, Rect)>,
}

impl Play {
    fn new(built: &BuiltLevel, seed: u32) -> Self {
        let (level, grid) = (built.level().unwrap(), built.room_grid.unwrap());
        let mut game = Simulation::new(&level, seed).unwrap();
        (0..built.ready_frame.unwrap()).for_each(|_| game.step(Keys::NONE).unwrap());
        let ([x, y], [width, height]) = (grid.origin, grid.room);
        let places = Rect::new(Pos::default(), Size::new(grid.places[0], grid.places[1]));
        let rect = |it: Pos| {
            Rect::new(Pos::new(x + it.x * width, y + it.y * height), Size::new(width, height))
        };
        let is_room = |(_, rect): &(Pos, Rect)| {
            rect.positions().any(|pos| game.element(pos) != game.element(rect.origin))
        };
        let rooms = places.positions().map(|it| (it, rect(it))).filter(is_room).collect();
        Self { level, game, rooms }
    }

    /// The cells of `rect` that hold a CE with this description.
    fn count(&self, rect: Rect, description: &str) -> usize {
        let wanted = described(&self.level, description);
        rect.positions().filter(|&pos| wanted.contains(&self.game.element(pos).unwrap())).count()
    }

    fn rooms_with(&self, description: &str) -> usize {
        self.rooms.iter().filter(|room| self.count(room.1, description) > 0).count()
    }

    fn start(&self) -> (Pos, Rect) {
        *self.rooms.iter().find(|room| room.1.contains(self.game.player().unwrap())).unwrap()
    }

    fn neighbours(&self, place: Pos) -> usize {
        self.rooms.iter().filter(|room| apart(room.0, place) == 1).count()
    }

    fn hold(&mut self, keys: Keys, frames: u32) {
        (0..frames).for_each(|_| self.game.step(keys).unwrap());
    }
}

fn apart(a: Pos, b: Pos) -> u32 {
    a.x.abs_diff(b.x) + a.y.abs_diff(b.y)
}

/// The report of `verify` on a random dungeon with `keys`, whose seeds must all pass.
fn verified(keys: &str, chunks: &str, seeds: u32) -> Value {
    let manifest = format!("chunks = \"own.chunk\"\n[dungeon]\nselect = \"random\"\n{keys}");
    let folder = Folder::with(&[("tower.toml", &manifest), ("own.chunk", chunks)]);
    let run = folder.ok(&format!("verify tower.toml --json --seeds {seeds} --solve 1"));
    run.json()["floors"][0].take()
}

fn drawn(report: &Value, name: &str) -> u64 {
    let row = report["chunks"].as_array().unwrap().iter().find(|row| row["chunk"] == name);
    row.map_or(0, |row| row["drawn"].as_u64().unwrap())
}

#[test]
fn the_example_reports_its_grid_and_is_won() {
    let (folder, manifest) = (Folder::with(&[]), project("levels/dungeon.toml"));
    let run =
        rndtower(&folder.path(""), ["build", manifest.to_str().unwrap(), "-o", "set", "--json"]);
    assert!(run.status == 0 && !run.stderr.contains("warning"), "{}", run.stderr);
    let level = &run.json()["levels"][0];
    assert_eq!(level["room_grid"], json!({"origin": [1, 1], "room": [13, 11], "places": [5, 5]}));
    assert!(level["ready_frame"].as_u64().unwrap() <= 150);
    assert!(level["budget"]["free_ces"].as_u64().unwrap() >= 32);
    assert_eq!(level["winnable"]["verdict"], "sampled");
    folder.ok("verify set");
}

#[test]
fn the_starter_draws_its_own_layouts_and_waves() {
    let folder = Folder::with(&[]);
    folder.ok("new . --layout dungeon");
    let run = folder.ok("verify tower.toml --json --seeds 8 --solve 1");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let report = &run.json()["floors"][0];
    let own = ["courtyard", "moat", "vault", "welcome", "haunting"];
    assert!(own.iter().all(|name| drawn(report, name) > 0), "{report}");
    assert_eq!((&report["varied"], &report["distinct"]), (&json!("game"), &json!(8)));
}

#[test]
fn each_play_is_another_tree_with_the_special_rooms_on_its_farthest_leaves() {
    let built = &random("", "").levels[0];
    let (mut plans, mut fights) = (BTreeSet::new(), 0);
    for seed in (1..=12).map(|seed| seed << 16) {
        let play = Play::new(built, seed);
        let (start, places) = (play.start().0, play.rooms.iter().map(|room| room.0));
        assert_eq!(places.clone().map(|it| play.neighbours(it)).sum::<usize>(), 2 * 11);
        for &(place, rect) in &play.rooms {
            assert_eq!(play.count(rect, "threshold"), play.neighbours(place));
        }
        let leaves = places.clone().filter(|&it| it != start && play.neighbours(it) == 1);
        let mut distances: Vec<_> = leaves.map(|it| apart(it, start)).collect();
        distances.sort_by_key(|&it| std::cmp::Reverse(it));
        let marks =
            [described(&play.level, "chest")[0], described(&play.level, "life for sale")[0]];
        for (mark, distance) in
            [Element::EXIT_CLOSED, marks[0], marks[1]].into_iter().zip(distances)
        {
            let has_mark = |it: &&(Pos, Rect)| {
                it.1.positions().any(|pos| play.game.element(pos) == Some(mark))
            };
            let found = play.rooms.iter().filter(has_mark);
            let found: Vec<_> =
                found.map(|it| (play.neighbours(it.0), apart(it.0, start))).collect();
            assert_eq!(found, [(1, distance)], "{mark} with seed {seed}");
        }
        plans.insert(places.collect::<Vec<_>>());
        fights += play.rooms_with("sleeping enemy");
    }
    // Nine rooms of each have a wave, which a layout seldom covers.
    assert_eq!((plans.len(), fights), (12, 12 * 9 - 1));
}

#[test]
fn a_doorway_wakes_the_enemies_of_its_own_room_only() {
    let built = &random("", "").levels[0];
    let right_of_start = |play: &Play| {
        let room = play.rooms.iter().find(|room| room.0 == play.start().0.offset(1, 0))?;
        (play.count(room.1, "sleeping enemy") > 0).then_some(room.1)
    };
    let mut plays = (1..20).map(|seed| Play::new(built, seed));
    let (room, mut play) = plays.find_map(|play| Some((right_of_start(&play)?, play))).unwrap();
    let (before, guarded) = (play.game.map(), play.rooms_with("sleeping enemy"));
    play.hold(Keys::NONE, 200);
    assert!(play.game.map() == before);
    play.hold(Keys::RIGHT, 6 * 8);
    assert_eq!(play.rooms_with("sleeping enemy"), guarded);
    play.hold(Keys::RIGHT, 8);
    play.hold(Keys::NONE, 2);
    let behind = play.game.player().unwrap().offset(-1, 0);
    assert_eq!(play.game.element(behind), Some(Element::EMPTY_SPACE));
    assert_eq!(
        (play.count(room, "sleeping enemy"), play.rooms_with("sleeping enemy")),
        (0, guarded - 1)
    );
}

#[test]
fn the_players_death_leaves_nothing_that_falls() {
    let pit = block(
        "layout trap",
        "room = start",
        FLOOR,
        |x, y| if (x, y) == (6, 4) { 'P' } else { '.' },
    );
    let mut play = Play::new(&random("built_in = false", &pit).levels[0], 1);
    play.hold(Keys::RIGHT, 100);
    assert_eq!(play.game.outcome(), Outcome::Lost);
    assert!(play.game.map().cells().iter().all(|it| !it.has(Property::CanFall)));
}

#[test]
fn no_layout_cuts_anything_off() {
    for symbol in ['R', 'P', 'D', '#'] {
        let fill = |x, y| if (x, y) == (1, 1) && symbol != 'D' { '*' } else { symbol };
        let solid =
            block("layout solid", "room = start, combat, boss, treasure, shop", FLOOR, fill);
        assert_eq!(drawn(&verified("built_in = false", &solid, 3), "solid"), 36);
    }
}

#[test]
fn other_sizes_and_walls_keep_the_rules() {
    for keys in [
        "rooms = 4\nplaces = [3, 3]\nwalls = \"steel\"",
        "rooms = 20\ngrid = [9, 7]",
        "rooms = 6\nplaces = [3, 4]\ngrid = [5, 5]\nblock = [3, 3]\nbuilt_in = false",
    ] {
        assert_eq!(verified(keys, "", 6)["winnable"]["verdict"], "sampled", "{keys}");
    }
}

#[test]
fn waves_go_by_difficulty() {
    let wave = |level: i32| {
        let symbol = |x, y| if y == 4 && (4..4 + level).contains(&x) { 'S' } else { '.' };
        block(&format!("wave of_{level}"), &format!("difficulty = {level}"), FLOOR, symbol)
    };
    let built = &random("built_in = false", &[1, 2, 3].map(wave).concat()).levels[0];
    for play in (1..=4).map(|seed| Play::new(built, seed)) {
        let is_passage =
            |room: &&(Pos, Rect)| room.0 != play.start().0 && play.neighbours(room.0) > 1;
        for &(place, rect) in play.rooms.iter().filter(is_passage) {
            let difficulty = (apart(place, play.start().0) / 2 + 1).min(3);
            assert_eq!(play.count(rect, "sleeping enemy"), difficulty as usize);
        }
    }
}

#[test]
fn a_chunk_that_may_appear_once_does_so_and_gets_no_wave() {
    let chunk = block("chunk cave", "appears = at most once", FLOOR, |_, _| ' ');
    let wave = block("wave lone", "", FLOOR, |x, y| if (x, y) == (5, 4) { 'S' } else { '.' });
    let report = verified("built_in = false", &(chunk + &wave), 5);
    assert_eq!([drawn(&report, "cave"), drawn(&report, "lone")], [5, 5 * 7]);
}

#[test]
fn the_game_draws_a_weighted_symbol_in_each_cell() {
    let legend = "room = start\nlegend { '?' = coin 1, jewel 2 }";
    let lucky = block("layout lucky", legend, FLOOR, |_, y| if y == 0 { '?' } else { '.' });
    let built = &random("built_in = false", &lucky).levels[0];
    let coins = |seed| {
        let play = Play::new(built, seed);
        let [coins, jewels] = ["coin", "jewel"].map(|it| play.count(play.start().1, it));
        assert_eq!(coins + jewels, 11);
        coins
    };
    assert!(BTreeSet::from_iter((1..=5).map(coins)).len() > 1);
}

#[test]
fn the_designer_can_draw_with_32_more_elements() {
    let symbol = |at: i32| char::from_u32(0x3b1 + at as u32).unwrap();
    let element = |at| {
        format!(
            "element statue_{at} {{ graphic = rock }}\nlegend {{ '{}' = statue_{at} }}\n",
            symbol(at)
        )
    };
    let statues = |x, y| match (x % 6, y) {
        (0..4, 0 | 1) => symbol(x / 6 * 4 + x % 6 + 8 * y),
        (0..4, 7 | 8) => symbol(x / 6 * 4 + x % 6 + 8 * (y - 5)),
        _ => '.',
    };
    let gallery = block("layout gallery", "room = start\nweight = 50", FLOOR, statues);
    let chunks = (0..32).map(element).collect::<String>() + &gallery;
    let play = Play::new(&random("", &chunks).levels[0], 1);
    assert!((0..32).all(|at| play.count(play.start().1, &format!("statue {at}")) == 1));
    assert!(!described(&play.level, "library symbol 1").is_empty());
}

#[test]
fn walls_floors_and_pits_have_a_look_without_the_sets_artwork() {
    let set = random("", "");
    let conf = String::from_utf8_lossy(set.files()["graphics/graphicsinfo.conf"]).into_owned();
    let play = Play::new(&set.levels[0], 1);
    let look = |element| play.level.custom(element).unwrap().graphic.get().unwrap();
    for pos in play.start().1.positions().take(5) {
        let shown = look(play.game.element(pos).unwrap());
        assert!(shown.has(Property::Indestructible), "{shown}");
        assert!(conf.contains(&format!("\n{shown}: dungeon_walls.png\n")));
    }
    let ground = play.level.empty_spaces[0].graphic.get().unwrap();
    assert!(ground.empty_number().is_none() && conf.contains(&format!("\n{ground}: ")));
    let pit = look(described(&play.level, "pit")[0]);
    assert!(
        pit.empty_number().is_none() && conf.contains(&format!("\n{pit}: dungeon_floors.png\n"))
    );

    let mixed = "[[floor]]\ndungeon.select = \"random\"\n[[floor]]\ndungeon.walls = \"steel\"";
    let set = try_build(mixed, &[]).0.unwrap();
    let conf = String::from_utf8_lossy(set.files()["graphics/graphicsinfo.conf"]).into_owned();
    assert!(!conf.contains("dc_steelwall_1_bottom:"));
}

#[test]
fn built_in_drawings_make_room_for_the_designers() {
    let layout = |at: i32| {
        block(
            &format!("layout own_{at}"),
            "",
            FLOOR,
            |x, y| if x + 11 * y == at { '*' } else { '.' },
        )
    };
    let stored =
        random("", &(0..30).map(layout).collect::<String>()).levels[0].budget.stored_chunks;
    assert!((30..30 + 59).contains(&stored));
    let mirrored = (0..45).map(|at| layout(at).replacen('{', "{ mirror = true", 1));
    assert_refused(
        "select = \"random\"",
        &mirrored.collect::<String>(),
        &["machine need", "`mirror = false` would save"],
    );
    let (set, _) = try_dungeon("select = \"random\"", &(0..90).map(layout).collect::<String>());
    let error = set.map(drop).unwrap_err().to_string();
    assert!(
        error.contains("this dungeon and its machine need") && error.contains("128 × 128"),
        "{error}"
    );
}

#[test]
fn what_cannot_fit_is_refused_with_the_numbers() {
    let refusal = |keys: &str, parts: &[&str]| {
        assert_refused(&format!("select = \"random\"\n{keys}"), "", parts)
    };
    assert_eq!(
        refusal("rooms = 200", &["20 × 20 places", "13 × 11", "9 × 11"]),
        ErrorKind::BadInput
    );
    refusal("grid = [9, 7]\nblock = [3, 2]", &["5 × 5 places", "29 × 16", "4 × 7"]);
    refusal(
        "rooms = 20\nplaces = [5, 5]",
        &["20 rooms do not fit 5 × 5 places", "no more than 19"],
    );
    refusal("rooms = 19\nplaces = [5, 5]", &["19 rooms do not fit", "of 2000 walks"]);
    refusal("places = [2, 9]", &["2 × 9 places", "3 × 3"]);
    refusal("places = [9, 10]", &["this dungeon and its machine need", "117 × 110"]);
    refusal("[level]\ngems = 40", &["needs 40 gems", "only sure to have 28"]);
    assert_refused("places = [5, 5]", "", &["add select = \"random\""]);
}
