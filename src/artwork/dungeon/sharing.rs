//! Finding the elements that carry a dungeon's pictures.
//!
//! A set's artwork goes by element, for all its levels. So a picture goes to its usual element only if
//! no level shows that as itself, and otherwise to a spare one.

use std::fmt::Write;

use super::canvas::TILE;
use super::{FLOOR_FILE, FLOORS, fallback, sheets, wall_sheet};
use crate::backend::dungeon::{WALL_TILES, wall, wall_element};
use crate::check::Expected;
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::level::{Engine, Level, OptionalElement};
use crate::model::sorted::{VecMap, VecSet};
use crate::source::manifest::dungeon::Walls;
use crate::source::manifest::wall_sheet::{COLUMNS, WALL_FILE};

/// How the tokens of the spare elements begin. They belong to the game's Mirror Magic levels.
const SPARE: [&str; 4] = ["df_mirror_", "mm_mirror_", "mm_polarizer_", "mm_teleporter_"];

/// A tile of the wall sheet or of the floor sheet, by its index in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Picture {
    Wall(usize),
    Floor(usize),
}

impl Picture {
    /// The one that a dungeon's `level` means where it shows `element`.
    fn of(element: Element, level: &Level) -> Option<Self> {
        let is_wall =
            |&at: &usize| wall_element(at) == element && level.custom(element) == Some(&wall(at));
        let floor = FLOORS.0.iter().position(|&it| it == element);
        (0..WALL_TILES).find(is_wall).map(Self::Wall).or(floor.map(Self::Floor))
    }

    /// The element that usually carries it, and the picture that this one gets.
    fn usual(self, is_random: bool) -> (Element, Self) {
        match self {
            Self::Wall(at) if is_random => (fallback::WALLS[at], self),
            Self::Wall(at) => (wall_element(at), self),
            Self::Floor(at) if is_random => {
                let lasting = |at: usize| fallback::SPRITES.iter().find(|it| it.0 == FLOORS.0[at]);
                let carrier = |at| lasting(at).map_or(FLOORS.0[at], |it| it.1);
                let last = (0..FLOORS.0.len()).rfind(|&it| carrier(it) == carrier(at));
                (carrier(at), Self::Floor(last.unwrap_or(at)))
            }
            Self::Floor(at) => (FLOORS.0[at], self),
        }
    }
}

/// The pictures that the dungeons of a set show, and the elements that carry them.
#[derive(Default)]
pub(crate) struct DungeonArtwork {
    /// The elements that some level shows as themselves.
    taken: VecSet<Element>,
    carried: VecMap<Element, Picture>,
    moved: VecMap<Picture, Element>,
}

impl DungeonArtwork {
    /// Leaves `level` its looks. All levels of the set come here before any is dressed.
    pub fn respect(&mut self, level: &Level, expected: &Expected, is_dungeon: bool) {
        self.taken.extend(shown_as_themselves(level.clone(), expected, is_dungeon));
    }

    /// Makes the dungeon `level` show its pictures.
    pub fn dress(&mut self, level: &mut Level, is_random: bool) -> Result<(), Diagnostic> {
        let plain = level.clone();
        let customs = Element::customs().zip(level.customs.iter_mut().map(|it| &mut it.graphic));
        let spaces = level.empty_spaces.iter_mut().map(|it| &mut it.graphic);
        for (element, graphic) in customs.chain(Element::empty_spaces().zip(spaces)) {
            let shown = graphic.get().unwrap_or(element);
            let Some(picture) = Picture::of(shown, &plain) else { continue };
            let (mut carrier, picture) = picture.usual(is_random);
            if self.taken.contains(&carrier) {
                carrier = self.moved.get(&picture).copied().map_or_else(|| self.unused(), Ok)?;
                self.moved.insert(picture, carrier);
            }
            self.carried.insert(carrier, picture);
            if carrier != shown {
                *graphic = OptionalElement::on(carrier);
            }
        }
        Ok(())
    }

    fn unused(&self) -> Result<Element, Diagnostic> {
        let is_free = |it: &Element| !self.taken.contains(it) && !self.carried.contains_key(it);
        let is_spare = |it: &Element| SPARE.iter().any(|start| it.token().starts_with(start));
        let all = Element::all().take_while(|&it| it < Element::BDX_EMPTY_SPACE);
        all.filter(is_spare).find(is_free).ok_or_else(|| {
            Diagnostic::error("no element is left to carry the pictures of the set's dungeons")
                .hint("split the set in two")
        })
    }

    /// The files that a dungeon with `walls` needs in the set.
    pub fn files(&self, walls: &Walls) -> Vec<(String, Vec<u8>)> {
        let configuration = configuration(&self.carried, wall_sheet(walls).tile);
        let configuration = ("graphics/graphicsinfo.conf".to_owned(), configuration.into_bytes());
        sheets(walls).into_iter().chain([configuration]).collect()
    }
}

/// The elements whose own picture `level` can show.
fn shown_as_themselves(mut level: Level, expected: &Expected, is_dungeon: bool) -> VecSet<Element> {
    if level.settings.engine != Engine::MirrorMagic {
        level.settings.mm_ball_contents.clear();
    }
    let mut all: VecSet<_> = level.elements().collect();
    all.extend(level.defined_customs().map(|(element, _)| element));
    all.extend(expected.program().into_iter().flat_map(|it| it.made()));
    let borrowed = VecSet::from_iter(level.customs.iter().filter_map(|it| it.graphic.get()));
    all.retain(|&it| {
        let has_other_look = level.custom(it).is_some_and(|it| it.graphic.enabled);
        let is_picture = is_dungeon && Picture::of(it, &level).is_some();
        !is_picture && (!has_other_look || borrowed.contains(&it))
    });
    all
}

fn configuration(carried: &VecMap<Element, Picture>, wall_tile: usize) -> String {
    let mut text = String::from("name: rndtower dungeon\n");
    for (element, picture) in carried {
        let (file, tile, index) = match *picture {
            Picture::Wall(index) => (WALL_FILE, wall_tile, index),
            Picture::Floor(index) => (FLOOR_FILE, TILE as usize, index),
        };
        _ = writeln!(text, "\n{element}: {file}");
        let (x, y) = (index % COLUMNS, index / COLUMNS);
        for (key, value) in [("xpos", x), ("ypos", y), ("frames", 1), ("tile_size", tile)] {
            _ = writeln!(text, "{element}.{key}: {value}");
        }
    }
    text
}
