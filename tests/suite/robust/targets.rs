//! Each parser, with what must hold for whatever it accepts. The fuzzer in `.ci/fuzz` and the
//! tests in `mutations.rs` both feed these.

use std::io::Read;
use std::path::{Path, PathBuf};

use rndtower::diag::{Diagnostics, Error, Source};
use rndtower::format::{LevelInfo, read_level, read_tape, write_level, write_tape};
use rndtower::level::{Level, Player, Version};
use rndtower::render::{Floors, Scene};
use rndtower::sim::{Playback, Simulation};
use rndtower::tape::Tape;
use rndtower::{BuildOptions, Manifest, inspect, solve, text};

use super::generator::generate;

/// It panics on a fault of the crate, and returns an error for bad input.
type Check = fn(&[u8], &mut Diagnostics) -> Result<(), Error>;

/// Valid inputs to start from, given the project's folder.
type Samples = fn(&Path) -> Vec<Vec<u8>>;

pub struct Target {
    pub name: &'static str,
    check: Check,
    pub samples: Samples,
}

pub const TARGETS: [Target; 10] = [
    Target { name: "level", check: level, samples: old_levels },
    Target { name: "rnd", check: rnd, samples: texts },
    Target { name: "sketch", check: sketch, samples: |_| SKETCHES.map(Vec::from).into() },
    Target { name: "tape", check: tape, samples: tapes },
    Target { name: "levelinfo", check: level_info, samples: level_infos },
    Target { name: "chunk", check: chunk, samples: chunk_files },
    Target { name: "editor", check: editor, samples: editor_levels },
    Target { name: "manifest", check: manifest, samples: manifests },
    Target { name: "map", check: map, samples: |_| vec![MAP.into()] },
    Target { name: "play", check: play, samples: crowded_levels },
];

impl Target {
    pub fn named(name: &str) -> Option<&'static Self> {
        TARGETS.iter().find(|target| target.name == name)
    }

    /// Whether `input` is accepted. Either way, all messages must print.
    pub fn accepts(&self, input: &[u8]) -> bool {
        let mut warnings = Diagnostics::new();
        let result = (self.check)(input, &mut warnings);
        assert!(warnings.as_slice().is_empty() || !warnings.to_string().is_empty());
        result.map_err(|error| assert!(error.to_string().starts_with("error"))).is_ok()
    }
}

const KEYS: &str = ".3 R9 D8 sL2 d4 U12 L9 .20";
const SKETCHES: [&str; 2] =
    ["My level:\n`080`001`056\n¸006¸000¸360¸078\n", "player_1,sand,emerald\nrock,custom_1\n"];
const MAP: &[u8] = include_bytes!("../../../starters/stitch/rooms.json");
const IMAGE: &[u8] = include_bytes!("../../../starters/stitch/rooms.png");
const ROOMS: &str = "
legend { '?' = emerald 1, rock 2, sand 5; '%' = pot; '$' = loot; '<' = bug.left }
element pot { properties = diggable; when touched by player: change to loot }
group loot { members = emerald, diamond }
chunk start { role = start; mirror = true
|#.1#|
|.@?.|
|####|
}
chunk hall { weight = 2; tags = plain; floors = 1..; rows = ..9; gives = lever
|#..#|
|.*%.|
|#..#|
}
chunk pen { appears = at most once; difficulty = 2; needs = lever
|#5<#|
|..$.|
|#..#|
}
chunk top { role = exit
|#E##|
|.o..|
|#..#|
}
";

fn source(bytes: &[u8]) -> Source {
    Source::new("input", &String::from_utf8_lossy(bytes))
}

/// The simulator may refuse a level, but nothing worse.
fn simulate(level: &Level, keys: &str) {
    let tape = Tape::from_keys(keys, 1, level.game_version).unwrap();
    _ = Playback::new(level, &tape).and_then(Playback::finish);
}

fn level(bytes: &[u8], warnings: &mut Diagnostics) -> Result<(), Error> {
    let mut level = read_level(bytes, "input", warnings)?;
    simulate(&level, KEYS);
    level.upgrade();
    level.date = None;
    let printed = text::print(&level);
    let again = text::parse(&source(printed.as_bytes()), warnings);
    assert!(again.unwrap_or_else(|error| panic!("{error}")) == level, "text loses something");
    read_level(&write_level(&level)?, "written", warnings).unwrap();
    Ok(())
}

fn rnd(bytes: &[u8], warnings: &mut Diagnostics) -> Result<(), Error> {
    let level = text::parse(&source(bytes), warnings)?;
    let again = text::parse(&source(text::print(&level).as_bytes()), warnings);
    assert!(again.unwrap_or_else(|error| panic!("{error}")) == level, "printing loses something");
    simulate(&read_level(&write_level(&level)?, "written", warnings)?, KEYS);
    Ok(())
}

fn sketch(bytes: &[u8], warnings: &mut Diagnostics) -> Result<(), Error> {
    let folder = folder_with(&[("posted.txt", bytes)]);
    let [posted, written] = ["posted.txt", "written.sketch"].map(|it| folder.path().join(it));
    let level = text::load(&posted, warnings)?;
    text::convert(&posted, &written, Default::default(), warnings)?;
    assert!(text::load(&written, warnings).unwrap().map == level.map, "the sketch has changed");
    Ok(())
}

/// A tape's file, or its keys as text.
fn tape(bytes: &[u8], warnings: &mut Diagnostics) -> Result<(), Error> {
    let typed = Tape::from_keys(&String::from_utf8_lossy(bytes), 1, Version::COMPILED);
    let tape = typed.or_else(|_| read_tape(bytes, "input", warnings))?;
    let keys = tape.keys_of(Player::One);
    let retyped = Tape::from_keys(&keys, 1, Version::COMPILED);
    assert!(retyped.is_ok_and(|it| it.frames() == tape.frames()), "{keys}");
    if let Ok(mut playback) = Playback::new(&generate(1, Version::COMPILED).0, &tape) {
        _ = (0..100).try_for_each(|_| playback.step().map(drop));
    }
    let again = read_tape(&write_tape(&tape)?, "written", warnings).unwrap();
    assert_eq!(again.keys_of(Player::One), keys);
    Ok(())
}

/// A whole file, and then the same bytes as a name.
fn level_info(bytes: &[u8], _: &mut Diagnostics) -> Result<(), Error> {
    let named = LevelInfo::new(&String::from_utf8_lossy(bytes), "me", 2);
    for info in [named, LevelInfo::from_bytes(bytes)] {
        let again = LevelInfo::from_bytes(&info.to_bytes()?);
        for (written, read) in info.entries().zip(again.entries()) {
            let is_typographic = written.1.chars().any(|c| c > 'ÿ');
            assert!(written.0 == read.0 && (is_typographic || written.1.trim() == read.1.trim()));
        }
        assert_eq!(info.entries().count(), again.entries().count());
    }
    Ok(())
}

fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// Compiles the first floor of `manifest` and plays it.
fn compile(manifest: &[u8], folder: &Path, warnings: &mut Diagnostics) -> Result<(), Error> {
    let manifest = Manifest::parse(&source(manifest), folder, warnings)?;
    let mut options = BuildOptions::default();
    options.no_tapes = true;
    let scenes = Floors::new(&manifest, &options, warnings)?.scenes(1, None, warnings)?;
    scenes.iter().take(2).for_each(|scene| simulate(scene.level(), KEYS));
    Ok(())
}

fn chunk(bytes: &[u8], warnings: &mut Diagnostics) -> Result<(), Error> {
    let has = |word| String::from_utf8_lossy(bytes).contains(word);
    let layout = match () {
        () if has("layout") || has("wave") => "[dungeon]\nrooms = 5",
        () if has("connector") => "[stitch]\nrooms = 4\nsearch_limit = 20000",
        () if has("random") => {
            "[tower]\nchunks_per_row = 2\nchunks_per_column = 2\nselect = 'random'"
        }
        () => "[tower]\nchunks_per_row = 2\nchunks_per_column = 2",
    };
    let manifest = format!("chunks = 'rooms.chunk'\n{layout}");
    compile(manifest.as_bytes(), folder_with(&[("rooms.chunk", bytes)]).path(), warnings)
}

/// A level that is described, drawn, and cut into chunks.
fn editor(bytes: &[u8], warnings: &mut Diagnostics) -> Result<(), Error> {
    let folder = folder_with(&[("rooms.level", bytes)]);
    let path = folder.path().join("rooms.level");
    assert!(!inspect::inspect(&path, warnings)?.to_string().is_empty());
    let scene = Scene::new(text::load(&path, warnings)?);
    if scene.level().map.size().area() < 100 {
        let mut scene = scene;
        scene.frame = Some(5);
        _ = scene.html(warnings);
    }
    let manifest = b"chunks = 'rooms.level'\n[tower]\ncopier = 'lanes'\nrows = [['rooms-1']]";
    compile(manifest, folder.path(), warnings)
}

/// Paths are kept inside the folder, and counts to what is quick.
fn manifest(bytes: &[u8], warnings: &mut Diagnostics) -> Result<(), Error> {
    let text = String::from_utf8_lossy(bytes).replace(['/', '\\'], "").replace("..", "_");
    let limit = if text.contains("\"random\"") { "" } else { "\nsearch_limit = 20000" };
    let text = text.to_lowercase().replace("[stitch]", &format!("[stitch]{limit}"));
    let files = [
        ("rooms.chunk", ROOMS.as_bytes()),
        ("rooms.json", MAP),
        ("rooms.png", IMAGE),
        ("intro.rnd", b"map {\n|@*E|\n}"),
    ];
    compile(text.as_bytes(), folder_with(&files).path(), warnings)
}

fn map(bytes: &[u8], warnings: &mut Diagnostics) -> Result<(), Error> {
    let text = String::from_utf8_lossy(bytes).replace("\"/", "\"").replace("..", "_");
    let folder = folder_with(&[("rooms.json", text.as_bytes()), ("rooms.png", IMAGE)]);
    let manifest = b"[stitch]\nmap = 'rooms.json'\nrooms = 5\nrotate = true\nsearch_limit = 20000
        recipes.bugs.fill = { element = 'bug', count = 1 }
        recipes.rocks.fill = { element = 'rock', chance = '20%' }";
    compile(manifest, folder.path(), warnings)
}

/// A longer play by old and new rules, and a short search.
fn play(bytes: &[u8], warnings: &mut Diagnostics) -> Result<(), Error> {
    let level = read_level(bytes, "input", warnings)?;
    let tape = Tape::from_keys(&[KEYS; 3].join(" "), 7, level.game_version).unwrap();
    for version in [Version::new(2, 0, 0, 0), Version::COMPILED, Version::new(4, 4, 2, 1)] {
        let mut start = Simulation::with_rules_of(version, &level, tape.seed)?;
        start.explain(version == Version::COMPILED);
        _ = Playback::resume(start, &tape).finish();
    }
    if crc32fast::hash(bytes).is_multiple_of(16) {
        let mut options = solve::Options::default();
        options.budget = 1;
        if let solve::Answer::Solved(tape) = solve::solve(&level, &options)? {
            let end = Playback::new(&level, &tape).and_then(Playback::finish).unwrap();
            assert_eq!(end.outcome(), rndtower::sim::Outcome::Won);
        }
    }
    Ok(())
}

fn files(folder: PathBuf, ending: &str) -> impl Iterator<Item = Vec<u8>> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.to_string_lossy().ends_with(ending));
    paths.sort();
    paths.into_iter().map(|path| std::fs::read(path).unwrap())
}

fn crowded_levels(_: &Path) -> Vec<Vec<u8>> {
    (0..60).map(|seed| write_level(&generate(seed, Version::COMPILED).0).unwrap()).collect()
}

fn old_levels(project: &Path) -> Vec<Vec<u8>> {
    let unpack = |packed: Vec<u8>| {
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
        bytes
    };
    let old = files(project.join("tests/suite/formats/old_levels"), ".gz").map(unpack);
    old.chain(crowded_levels(project).into_iter().take(10)).collect()
}

fn editor_levels(project: &Path) -> Vec<Vec<u8>> {
    let framed = b"legend { '%' = pot }\nmap {\n|#######|\n|#@%#.*#|\n|#.E#%o#|\n|#######|\n}
        element pot { when touched by player: change to loot }
        group loot { members = emerald, pot }";
    let framed = text::parse(&source(framed), &mut Diagnostics::new()).unwrap();
    let drawn = files(project.join("chunks/editor"), ".level");
    let crowded = crowded_levels(project).into_iter().take(2);
    drawn.chain([write_level(&framed).unwrap()]).chain(crowded).collect()
}

fn texts(project: &Path) -> Vec<Vec<u8>> {
    let crowded = (0..20).map(|seed| text::print(&generate(seed, Version::COMPILED).0).into());
    files(project.join("tests/rules"), ".rnd").chain(crowded).collect()
}

fn tapes(_: &Path) -> Vec<Vec<u8>> {
    let recorded = (0..10).map(|seed| write_tape(&generate(seed, Version::COMPILED).1).unwrap());
    recorded.chain([KEYS.into()]).collect()
}

fn level_infos(_: &Path) -> Vec<Vec<u8>> {
    vec![b"name: B\xf6hm # who\r\nlevels = 3\nauthor a \\\nb\n".into(), "name: Zoë’s".into()]
}

fn chunk_files(project: &Path) -> Vec<Vec<u8>> {
    let joined = "legend { 'M' = male_connector; 'F' = female_connector }
        chunk camp { role = start\n|####|\n|#@.M|\n|####|\n}
        chunk hall { tags = plain; mirror = true\n|#F##|\n|F.*M|\n|#M##|\n}";
    let puzzle =
        "template door(look, key) { graphic = $look; when player collects $key: change to sand }
        element red from door(gate_1, key_1) { after 9 seconds: change to sand }
        chunk top { role = exit\n|#####|\n|..E..|\n|##.##|\n}
        chunk start { role = start; envelope { \"Hi\" }\n|##.##|\n|..@..|\n|#####|\n}
        chunk vault { appears = at most 3; solution = \"U16 L8 U16\", from left \"R48\"
            element lever { when switched by player: change to wall }
            element bars { when change of lever: change to empty_space }
            legend { 'l' = lever; 'H' = bars; 'r' = red }\n|#lHr#|\n|..1..|\n|##.##|\n}
        chunk wide {\n|##.#######|\n|..*..o.!..|\n|#######.##|\n}";
    let random = |rooms: &str| format!("// random\n{rooms}").into();
    let own = [ROOMS.into(), random(ROOMS), joined.into(), random(puzzle), puzzle.into()];
    files(project.join("starters/dungeon/chunks"), ".chunk").chain(own).collect()
}

fn manifests(project: &Path) -> Vec<Vec<u8>> {
    let own = [
        "format = 1\nname = 'A'\nchunks = ['rooms.chunk']\nlevels = 2\nseed = 3\ndraws = [2]
        [tower]\nchunks_per_row = 2\nselect = 'random'\ncopier = 'lanes'\ndifficulty = [1, 2]
        [level]\ntime = 9\ngems = '50%'\nenvelope_1 = 'Hi'\nspeed = 'fast'\n[set]\nyear = 1",
        "chunks = 'rooms.chunk'\n[tower]\nrows = [['top'], ['start mirrored']]\ncopier = 'classic'",
        "chunks = 'rooms.chunk'\n[tower]\nselect = 'manual'\nchunks_per_column = 2\nexclude = 'x'",
        "chunks = 'rooms.chunk'\nrequire = 'sampled'\n[tower]\nchunks_per_row = 2\nmirror = true
        direction = 'up'\nidentical_neighbours = true",
        "[[floor]]\nfile = 'intro.rnd'\nname = 'B'\n[[floor]]\ncount = 2\ndungeon.rooms = 5",
        "[dungeon]\nselect = 'random'\nrooms = 5\nplaces = [3, 4]\ngrid = [7, 5]\nbuilt_in = false",
        "[dungeon]\nrooms = 6\ngrid = [9, 7]\nblock = [1, 2]\nwalls = 'steel'\nbuilt_in = true",
    ];
    files(project.join("starters/stitch"), ".toml").chain(own.map(Vec::from)).collect()
}
