//! The keys of `[dungeon]`.

use serde::Deserialize;

use super::wall_sheet::WallSheet;
use crate::diag::{Diagnostic, Span};
use crate::model::grid::{Pos, Rect, Size};
use crate::model::level::Level;

use crate::source::table::{Table, Value};

/// A dungeon needs a start, and three dead ends for the boss, the treasure and the shop.
const LEAST_ROOMS: usize = 4;

/// The smallest floor that holds the boss's room: an exit, a gate, the boss and a way round.
const LEAST_FLOOR: Size = Size::new(5, 5);

/// The playfield inside its steel frame.
const FIELD: Size = Size::new(Level::MAX_SIZE.width - 2, Level::MAX_SIZE.height - 2);

/// The game starts its walk in a place that is off the edge.
const LEAST_PLACES: Size = Size::new(3, 3);

/// Who lays the dungeon out: the compiler, or the game at every play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Select {
    Seeded,
    Random,
}

#[derive(Clone, Debug)]
pub(crate) struct DungeonSpec {
    /// Where the manifest asks for the rooms.
    pub span: Span,
    pub rooms: usize,
    /// The places for rooms, across and down, if the game lays them out.
    pub places: Option<Size>,
    /// The size of a `layout` or `wave` block, in symbols.
    pub grid: Size,
    /// The size of the block of cells that one symbol stands for.
    pub block: Size,
    pub floors: Vec<FloorPattern>,
    pub walls: Walls,
    /// Whether the built-in layouts and waves are drawn besides the designer's.
    pub built_in: bool,
    /// Whether a room holds the player until its enemies are beaten.
    pub shut_doors: bool,
}

/// What the walls are made of.
#[derive(Clone, Debug)]
pub(crate) enum Walls {
    /// CEs with the generated artwork.
    Stone,
    /// The game's own pieces.
    Steel,
    /// CEs with the designer's artwork.
    Painted(WallSheet),
}

/// The pattern in which a room's floor is paved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FloorPattern {
    Plain,
    Checkerboard,
    Random,
    Stripes,
    Border,
    Diamonds,
    Carpet,
}

impl FloorPattern {
    pub const NAMES: &[(&str, Self)] = &[
        ("plain", Self::Plain),
        ("checkerboard", Self::Checkerboard),
        ("random", Self::Random),
        ("stripes", Self::Stripes),
        ("border", Self::Border),
        ("diamonds", Self::Diamonds),
        ("carpet", Self::Carpet),
    ];

    /// The patterns that a room picks from, unless the manifest or its layout says otherwise.
    pub const USUAL: [Self; 4] = [Self::Checkerboard, Self::Random, Self::Stripes, Self::Border];
}

impl DungeonSpec {
    pub(super) fn read(table: &Table<'_, '_>) -> Option<Self> {
        let named = table.list("floor_patterns");
        let floors: Vec<_> = named.iter().filter_map(Value::get).map(|name| name.value).collect();
        let select = table.plain("select").unwrap_or(Select::Seeded);
        let (grid, block) = match select {
            Select::Seeded => (Size::new(9, 7), Size::new(3, 2)),
            Select::Random => (Size::new(11, 9), Size::new(1, 1)),
        };
        let sizes = (size(table, "grid", grid), size(table, "block", block));
        let span = table.value("rooms").map_or_else(|| table.span().clone(), |rooms| rooms.span());
        let rooms = table.number("rooms", 0..=usize::from(u16::MAX)).unwrap_or(12);
        let walls = table.value("walls").and_then(|value| walls(table, &value));
        let built_in = table.plain("built_in").unwrap_or(true);
        let shut_doors = table.plain("shut_doors").unwrap_or(false);
        let places = match (select, table.value("places")) {
            (Select::Random, _) => Some(size(table, "places", usual_places(rooms))?),
            (Select::Seeded, None) => None,
            (Select::Seeded, Some(places)) => {
                let error = Diagnostic::error("`places` is for a dungeon that the game lays out");
                table
                    .report(error.at(&places.span()).hint("add select = \"random\", or remove it"));
                None
            }
        };
        let spec = Self {
            span,
            rooms,
            places,
            grid: sizes.0?,
            block: sizes.1?,
            floors: if floors.is_empty() { FloorPattern::USUAL.into() } else { floors },
            walls: walls.unwrap_or(Walls::Stone),
            built_in,
            shut_doors,
        };
        spec.check().map_err(|error| table.report(error)).ok().map(|()| spec)
    }

    /// A room without its walls.
    pub fn floor_size(&self) -> Size {
        Size::new(self.grid.width * self.block.width, self.grid.height * self.block.height)
    }

    /// A room with its walls.
    pub fn room_size(&self) -> Size {
        Size::new(self.floor_size().width + 2, self.floor_size().height + 2)
    }

    /// How many rooms the playfield holds across and down.
    pub fn span_in_rooms(&self) -> Size {
        Size::new(FIELD.width / self.room_size().width, FIELD.height / self.room_size().height)
    }

    /// The cells of a floor that the doors are in line with.
    pub fn middle(&self) -> Rect {
        let (grid, block) = match self.places {
            Some(_) => (self.floor_size(), Size::new(1, 1)),
            None => (self.grid, self.block),
        };
        Rect::new(Pos::new(grid.width / 2 * block.width, grid.height / 2 * block.height), block)
    }

    fn check(&self) -> Result<(), Diagnostic> {
        let (floor, span) = (self.floor_size(), self.span_in_rooms());
        let places @ Size { width, height } = self.places.unwrap_or(span);
        if floor.width < LEAST_FLOOR.width || floor.height < LEAST_FLOOR.height {
            let message =
                format!("a room's floor is {floor} cells, and the least is {LEAST_FLOOR}");
            return Err(Diagnostic::error(message).at(&self.span).hint("raise `grid` or `block`"));
        }
        if self.rooms < LEAST_ROOMS {
            return Err(Diagnostic::error(format!(
                "a dungeon has at least {LEAST_ROOMS} rooms, not {}",
                self.rooms
            ))
            .at(&self.span)
            .hint("it needs a start, a boss, a treasure room and a shop"));
        }
        if width > span.width || height > span.height {
            let message =
                format!("{places} places for {} rooms do not fit the playfield", self.rooms);
            return Err(self.crowded(message));
        }
        if self.places.is_some() && (width < LEAST_PLACES.width || height < LEAST_PLACES.height) {
            let message = format!("there are {places} places, and the least is {LEAST_PLACES}");
            return Err(Diagnostic::error(message).at(&self.span).hint("raise `places`"));
        }
        // An upper bound on the rooms of a tree in the grid: n rooms have n - 1 edges between them,
        // and each place without a room removes at most four of the grid's edges.
        let most = match (width.min(height), width.max(height)) {
            (..=1, _) | (_, ..=2) => 0,
            _ => (2 * width * height + width + height - 1) as usize / 3,
        };
        if self.rooms > most && self.places.is_some() {
            let why = format!("no more than {most} of them can be rooms if none may form a loop");
            return Err(self.too_few_places(places).note(why));
        } else if self.rooms > most {
            let message = format!("{} rooms do not fit the playfield", self.rooms);
            return Err(self.crowded(message).note(match most {
                0 => "three dead ends need 3 × 2 places or more".to_owned(),
                _ => format!("no more than {most} of those can be rooms if none may form a loop"),
            }));
        }
        Ok(())
    }

    /// The error for when no random walk placed enough rooms. The best placed `most`.
    pub fn too_tight(&self, most: usize) -> Diagnostic {
        self.crowded(format!("no walk found {} rooms with three dead ends", self.rooms))
            .note(format!("the most that a walk placed was {most}"))
    }

    /// The error for when only `good` of `tried` walks in `places` came to a whole dungeon.
    pub fn too_many_walks(&self, places: Size, good: usize, tried: usize) -> Diagnostic {
        self.too_few_places(places).note(format!(
            "{good} of {tried} walks found them all, with three dead ends, and the game needs one in ten"
        ))
    }

    fn too_few_places(&self, places: Size) -> Diagnostic {
        Diagnostic::error(format!("{} rooms do not fit {places} places", self.rooms))
            .at(&self.span)
            .hint("ask for fewer `rooms` or more `places`")
    }

    fn crowded(&self, message: String) -> Diagnostic {
        Diagnostic::error(message)
            .at(&self.span)
            .note(format!(
                "a room is {} cells with its walls, so the playfield of {} has {} places",
                self.room_size(),
                Level::MAX_SIZE,
                self.span_in_rooms()
            ))
            .hint("ask for fewer `rooms`, or make them smaller with `grid` or `block`")
    }
}

/// A grid that is about square, with twice as many places as `rooms`, and 5 × 5 at least.
fn usual_places(rooms: usize) -> Size {
    let mut grids = (5..).flat_map(|side| [Size::new(side, side), Size::new(side, side + 1)]);
    grids.find(|grid| grid.area() >= 2 * rooms).unwrap_or(LEAST_PLACES)
}

/// `[width, height]`; none if it is faulty.
fn size(table: &Table<'_, '_>, key: &str, default: Size) -> Option<Size> {
    let Some(value) = table.value(key) else { return Some(default) };
    let span = value.span();
    let [width, height] = &value.items()[..] else {
        let hint = format!("write {key} = [{}, {}]", default.width, default.height);
        table.report(Diagnostic::error("expected a width and a height").at(&span).hint(hint));
        return None;
    };
    let sides = (width.number(1..=FIELD.width), height.number(1..=FIELD.height));
    Some(Size::new(sides.0?, sides.1?))
}

fn walls(table: &Table<'_, '_>, value: &Value<'_, '_>) -> Option<Walls> {
    let name = value.get::<String>()?.value;
    let walls = match name.to_lowercase().as_str() {
        "stone" => Ok(Walls::Stone),
        "steel" => Ok(Walls::Steel),
        file if file.ends_with(".png") => {
            WallSheet::load(&value.path()?.value, table.inputs()).map(Walls::Painted)
        }
        _ => Err(Diagnostic::error(format!("no walls are called \"{name}\""))
            .hint("write \"stone\", \"steel\" or the path of a .png sheet")
            .suggest(&name, ["stone", "steel"])),
    };
    walls.map_err(|error| table.report(error.at(&value.span()))).ok()
}
