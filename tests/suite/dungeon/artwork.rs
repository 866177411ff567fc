//! A set has one artwork, and yet no floor changes how another looks.

use rndtower::element::Element;
use rndtower::format::LevelInfo;

use super::try_build;

const FINISHED: &str = "legend { 'x' = custom_230; 'y' = empty_space_3; 'z' = invisible_steelwall
        'p' = mm_bomb; 's' = emc_wall_1 }
    map {\n|@xyzpsE|\n}\nelement custom_230 { properties = diggable }";

const TOWER: &str =
    "chunk a { role = start\n|#.#|\n|#@#|\n}\nchunk b { role = exit\n|#E#|\n|#.#|\n}";

const FLOORS: [&str; 5] = [
    "dungeon = { rooms = 4 }",
    "dungeon = { rooms = 4, select = 'random' }",
    "dungeon = { rooms = 4, walls = 'steel' }",
    "file = 'a.rnd'\nrequire = 'nothing'",
    "chunks = ['a.chunk']\ntower = { select = 'random', chunks_per_row = 1, chunks_per_column = 2 }",
];

/// For each of `floors` in one set, the picture of each cell, each CE and each kind of floor that it
/// has a look for: a tile of the set's sheets, or else the game's own for an element.
fn looks(floors: &[&str]) -> Vec<Vec<String>> {
    let manifest: String = floors.iter().map(|it| format!("[[floor]]\n{it}\n")).collect();
    let files = [("a.rnd", FINISHED.as_bytes()), ("a.chunk", TOWER.as_bytes())];
    let set = try_build(&manifest, &files).0.unwrap_or_else(|error| panic!("{error}"));
    let configuration = set.files().get("graphics/graphicsinfo.conf").copied().unwrap_or_default();
    let configuration = LevelInfo::from_bytes(configuration);
    let levels = set.levels.iter().map(|built| built.level().unwrap());
    let of_level = |level: rndtower::level::Level| {
        let picture = |element: Element| {
            let of_space =
                element.empty_number().and_then(|it| level.empty_spaces[it].graphic.get());
            let shown = level
                .custom(element)
                .and_then(|it| it.graphic.get())
                .or(of_space)
                .unwrap_or(element);
            let key = |end| configuration.get(&format!("{shown}{end}")).map(str::to_owned);
            let tile: Option<String> = ["", ".xpos", ".ypos"].map(key).into_iter().collect();
            tile.unwrap_or(shown.to_string())
        };
        let spaces = Element::empty_spaces().filter(|_| level.empty_spaces[0].graphic.enabled);
        let customs = level.defined_customs().map(|(element, _)| element);
        let mut all =
            Vec::from_iter(level.map.cells().iter().copied().chain(customs).chain(spaces));
        all.sort();
        all.dedup();
        all.into_iter().map(|it| format!("{it}: {}", picture(it))).collect()
    };
    levels.map(of_level).collect()
}

#[test]
fn each_floor_looks_in_a_set_as_it_does_alone() {
    // A seeded floor's draw depends on its number, so each comes first once.
    for first in 0..FLOORS.len() {
        let mut floors = FLOORS;
        floors.swap(0, first);
        assert_eq!(looks(&floors)[0], looks(&floors[..1])[0], "{}", floors[0]);
    }
}
