//! A floor, a layout or a wave, as it is laid over a room.

use enumset::EnumSet;

use crate::layout::dungeon::choice::{Drawing, Situation};
use crate::layout::dungeon::map::Tile;
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid};

/// Where two layers have something in one cell, the one that comes later here is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    Floor,
    /// A layout's own floor.
    Paving,
    /// What an enemy may stand in place of.
    Loose,
    Enemy,
    Boss,
    Fixed,
}

/// What a layer has in one cell. Of two, the greater covers the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Paint {
    pub depth: Depth,
    pub tile: Tile,
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// A layout's is for one kind of room, and shares its odds with its mirror image.
    pub drawing: Drawing,
    pub mirrored: bool,
    /// The sides on which a boss's room with it may have its door.
    pub doors: EnumSet<Direction>,
    /// The gems that can be fetched.
    pub gems: u32,
    pub cells: Grid<Option<Paint>>,
}

impl Layer {
    pub fn paints(&self) -> impl Iterator<Item = Paint> {
        self.cells.cells().iter().flatten().copied()
    }

    /// What it puts on the floor, with repeats.
    pub fn elements(&self) -> impl Iterator<Item = Element> {
        self.paints().filter_map(|paint| match paint.tile {
            Tile::Object(element) | Tile::Sleeper(_, element) => Some(element),
            _ => None,
        })
    }

    pub fn suits(&self, room: Situation) -> bool {
        self.drawing.suits(room) && self.doors.contains(room.door)
    }

    /// All that it suits.
    pub fn situations(&self) -> impl Iterator<Item = Situation> {
        let rooms =
            self.drawing.rooms.iter().flat_map(|kind| self.doors.iter().map(move |it| (kind, it)));
        rooms.flat_map(move |(kind, door)| {
            self.drawing.difficulties.iter().map(move |&difficulty| Situation {
                kind,
                door,
                difficulty,
                station: self.drawing.station,
            })
        })
    }

    /// Whether both are one drawing in one kind of room.
    fn is_akin(&self, other: &Self) -> bool {
        (self.drawing.id(), self.drawing.rooms) == (other.drawing.id(), other.drawing.rooms)
    }
}

/// Removes one built-in mirror image, if there is any, and gives its odds to the drawing.
pub(super) fn drop_mirror_image(layers: &mut Vec<Layer>) -> bool {
    let drawing_of = |image: &Layer| {
        layers.iter().position(|it| !it.mirrored && it.is_akin(image) && it.doors == image.doors)
    };
    let images = layers.iter().enumerate().rev();
    let mut images = images.filter(|(_, it)| it.mirrored && it.drawing.is_built_in);
    let Some((image, drawing)) = images.find_map(|(at, it)| Some((at, drawing_of(it)?))) else {
        return false;
    };
    layers[drawing].drawing.odds += layers[image].drawing.odds;
    layers.remove(image);
    true
}

/// Removes the built-in drawing whose rooms have the most others to choose from, unless that is none.
pub(super) fn drop_replaceable(lists: [&mut Vec<Layer>; 2]) -> bool {
    let best = |layers: &[Layer]| {
        let others = |layer: &Layer| {
            let is_other = |it: &&Layer| !it.is_akin(layer) && it.drawing.is_always_at_hand();
            let count = |at| layers.iter().filter(is_other).filter(|it| it.suits(at)).count();
            layer.situations().map(count).min().unwrap_or(0)
        };
        let built_in = layers.iter().filter(|it| it.drawing.is_built_in);
        built_in.map(|it| (others(it), it.clone())).max_by_key(|(others, _)| *others)
    };
    let found = lists.into_iter().filter_map(|layers| Some((best(layers)?, layers)));
    match found.max_by_key(|((others, _), _)| *others) {
        Some(((1.., layer), layers)) => {
            layers.retain(|it| !it.is_akin(&layer));
            true
        }
        _ => false,
    }
}
