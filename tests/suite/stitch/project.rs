//! Projects on disk, painted from rows of symbols.

use std::io::Write;
use std::path::Path;

use rndtower::diag::{Error, ErrorKind};
use rndtower::element::Element;
use rndtower::grid::{Grid, Pos};
use rndtower::stitch::Recipes;
use rndtower::{BuiltLevel, LevelSet};
use tempfile::TempDir;

use crate::support::{try_build, unplayed};

/// A name, a type, and rows that `/` separates.
pub type Painting<'a> = (&'a str, &'a str, &'a str);

pub const SPAWN: Painting = ("home", "spawn", "#####/#...M/#####");
pub const HALL: Painting = ("hall", "plain", "#####/F...M/#####");
pub const BOSS: Painting = ("lair", "boss", "#####/F...#/#####");

/// All greys, so that every kind of PNG can hold them.
fn grey(symbol: u8) -> u8 {
    match symbol {
        b' ' => 0xff,
        b'M' => 0x80,
        b'F' => 0x00,
        b'#' => 0xaa,
        b'.' => 0x22,
        b'_' => 0x33,
        b'x' => 0x44,
        b'?' => 0xa8,
        _ => panic!("no colour for {}", symbol as char),
    }
}

pub struct Project {
    folder: TempDir,
    pub pixels: Vec<Vec<u8>>,
    pub recipes: Recipes,
}

impl Project {
    /// `map.png` with the rooms one below the other, and `map.json` with the map `caves`.
    pub fn new(rooms: &[Painting]) -> Self {
        let (mut pixels, mut entries) = (Vec::<Vec<u8>>::new(), Vec::new());
        for (name, kind, rows) in rooms {
            let (width, height) =
                (rows.split('/').map(str::len).max().unwrap(), rows.split('/').count());
            let location = format!("[0, {}, {width}, {height}]", pixels.len());
            entries.push(format!(r#""{name}": {{ "location": {location}, "type": "{kind}" }}"#));
            pixels.extend(rows.split('/').map(|row| row.bytes().map(grey).collect()));
        }
        let width = pixels.iter().map(Vec::len).max().unwrap();
        pixels.iter_mut().for_each(|row| row.resize(width, 0xff));
        let project = Self { folder: TempDir::new().unwrap(), pixels, recipes: Recipes::default() };
        project.write("map.png", png(&project.pixels, 0, 8, false));
        let json = r#"{ "caves": {
"path": "map.png",
"colors": {
"AAAAAA": { "type": "wall", "side_tex": "wall" },
"222222": { "type": "tile", "tex": "sand" },
"333333": { "type": "tile", "tex": "empty_space" },
"444444": { "type": "tile", "tex": "emerald" } },
"rooms": {
ROOMS } } }"#;
        project.write("map.json", json.replace("ROOMS", &entries.join(",\n")));
        project
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path().join(name), contents).unwrap();
    }

    /// Replaces the first `from` in the JSON file.
    pub fn edited(self, from: &str, to: &str) -> Self {
        let json = std::fs::read_to_string(self.path().join("map.json")).unwrap();
        assert!(json.contains(from), "{json}");
        self.write("map.json", json.replacen(from, to, 1));
        self
    }

    pub fn build_manifest(&self, manifest: &str, seed: u64) -> (Result<LevelSet, Error>, String) {
        self.write("tower.toml", manifest);
        let mut options = unplayed(seed);
        options.recipes = self.recipes.clone();
        try_build(&self.path().join("tower.toml"), &options)
    }

    /// Builds the map with the further `keys` in `[stitch]`.
    pub fn build(&self, keys: &str, seed: u64) -> Result<LevelSet, Error> {
        self.build_manifest(&format!("[stitch]\nmap = 'map.json'\nname = 'caves'\n{keys}"), seed).0
    }

    pub fn level(&self, keys: &str, seed: u64) -> BuiltLevel {
        let mut set = self.build(keys, seed).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(set.levels.len(), 1);
        set.levels.remove(0)
    }

    #[track_caller]
    pub fn fails(&self, keys: &str, kind: ErrorKind, parts: &[&str]) {
        let error = self.build(keys, 1).expect_err("an error");
        let text = error.to_string();
        assert_eq!(error.kind(), kind, "{text}");
        parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in\n{text}"));
    }
}

pub fn cells(level: &BuiltLevel) -> Grid<Element> {
    level.level().unwrap().map
}

pub fn find(map: &Grid<Element>, element: Element) -> Vec<Pos> {
    map.iter().filter(|(_, cell)| **cell == element).map(|(pos, _)| pos).collect()
}

/// The cells that the player can walk to through `open` ones.
pub fn flood(map: &Grid<Element>, open: impl Fn(Element) -> bool) -> Grid<bool> {
    let (mut reached, mut pending) = (map.map(|_| false), find(map, Element::PLAYER_1));
    while let Some(pos) = pending.pop() {
        if !std::mem::replace(&mut reached[pos], true) {
            let next = rndtower::grid::Direction::ALL.map(|way| pos.step(way));
            pending.extend(next.into_iter().filter(|&pos| open(map[pos])));
        }
    }
    reached
}

/// A PNG of one of the format's colour types. Where it has alpha, every pixel is transparent.
pub fn png(pixels: &[Vec<u8>], color_type: u8, depth: u8, interlaced: bool) -> Vec<u8> {
    const ADAM7: [[usize; 4]; 7] = [
        [0, 0, 8, 8],
        [4, 0, 8, 8],
        [0, 4, 4, 8],
        [2, 0, 4, 4],
        [0, 2, 2, 4],
        [1, 0, 2, 2],
        [0, 1, 1, 2],
    ];
    let mut palette = pixels.concat();
    palette.sort();
    palette.dedup();
    let samples = |&grey: &u8| match color_type {
        0 => vec![grey],
        2 => vec![grey; 3],
        3 => vec![palette.binary_search(&grey).unwrap() as u8],
        4 => vec![grey, 0],
        _ => vec![grey, grey, grey, 0],
    };
    let mut data = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    for &[x, y, dx, dy] in if interlaced { &ADAM7[..] } else { &[[0, 0, 1, 1]] } {
        for row in pixels.iter().skip(y).step_by(dy).filter(|row| row.len() > x) {
            let line: Vec<u8> = row.iter().skip(x).step_by(dx).flat_map(samples).collect();
            let packed = match depth {
                4 => line.chunks(2).map(|pair| pair[0] << 4 | pair.get(1).unwrap_or(&0)).collect(),
                16 => line.iter().flat_map(|&sample| [sample; 2]).collect(),
                _ => line,
            };
            data.write_all(&[&[0], &packed[..]].concat()).unwrap();
        }
    }
    let chunk = |name: &str, body: &[u8]| {
        let named = [name.as_bytes(), body].concat();
        [&(body.len() as u32).to_be_bytes(), &named[..], &crc32fast::hash(&named).to_be_bytes()]
            .concat()
    };
    let size = [pixels[0].len(), pixels.len()].map(|side| (side as u32).to_be_bytes()).concat();
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    file.extend(chunk(
        "IHDR",
        &[&size[..], &[depth, color_type, 0, 0, interlaced.into()]].concat(),
    ));
    if color_type == 3 {
        file.extend(chunk("PLTE", &palette.iter().flat_map(|&grey| [grey; 3]).collect::<Vec<_>>()));
        file.extend(chunk("tRNS", &vec![0; palette.len()]));
    }
    [file, chunk("IDAT", &data.finish().unwrap()), chunk("IEND", &[])].concat()
}
