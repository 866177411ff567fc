//! Rooms painted in a PNG, and the JSON file that describes them.

mod image;
mod interior;
mod map;
mod palette;

use std::path::PathBuf;

pub(crate) use interior::{Interior, is_floor, is_open};
pub(crate) use palette::{Meanings, element_named};

use super::{Cell, Chunk, Connector, Definitions, Fill, LibraryPath, Role, is_exit};
use crate::diag::{Diagnostic, Diagnostics, Inputs, Spanned};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos};
use crate::model::sorted::Order;
use crate::source::value::{Node, json};
use image::{Image, Pixel, Rgb};
use map::{MapEntry, RoomEntry};
use palette::Palette;

/// The type of the room that holds the player.
pub(crate) const SPAWN: &str = "spawn";
/// The type of the room that holds the exit.
pub(crate) const BOSS: &str = "boss";

/// The type of a tower's chunk that stays off the way.
const SIDE: &str = "side";

/// Normalises a room's type: the special ones such as `spawn` to lower case, and others stay as
/// `written`.
pub(crate) fn type_name(written: &str) -> String {
    let known = [SPAWN, BOSS, SIDE].into_iter().find(|known| known.eq_ignore_ascii_case(written));
    known.unwrap_or(written).to_owned()
}

/// One map's rooms.
#[derive(Default)]
pub(crate) struct PaintedMap {
    /// The image's path, for messages.
    pub image: String,
    pub create: Option<Spanned<String>>,
    pub rooms: Vec<PaintedRoom>,
}

/// A room as it is painted.
pub(crate) struct PaintedRoom {
    pub name: Spanned<String>,
    pub kind: String,
    pub create: Option<Spanned<String>>,
    pub weight: u32,
    /// The image's pixel for its top left cell.
    pub origin: Pos,
    /// The pixels of the image that paint one of its cells, though they are transparent.
    pub erased: Vec<Pos>,
    /// `None` where the image is white.
    pub cells: Grid<Option<Cell>>,
}

/// Reads the map called `name`, or the only one. Its collisions are added to `definitions`.
pub(crate) fn sheet(
    file: &Spanned<PathBuf>,
    name: Option<&Spanned<String>>,
    meanings: &Meanings,
    definitions: &mut Definitions,
    diagnostics: &mut Diagnostics,
) -> Option<PaintedMap> {
    let maps = diagnostics.keep(maps_in(file, diagnostics.inputs()))?;
    let names: Vec<&str> = maps.iter().map(|(key, _)| key.value.as_str()).collect();
    let listed = format!("its maps are `{}`", names.join("`, `"));
    let shown = file.value.display();
    let found = match name {
        Some(name) => names.iter().position(|known| *known == name.value).ok_or_else(|| {
            let error = Diagnostic::error(format!("{shown} has no map `{}`", name.value));
            error.at(&name.span).hint(listed).suggest(&name.value, &names)
        }),
        None if names.len() == 1 => Ok(0),
        None => Err(Diagnostic::error(format!("{shown} has several maps"))
            .at(&file.span)
            .hint(format!("choose one with `name`: {listed}"))),
    };
    let (_, node) = &maps[diagnostics.keep(found)?];
    paint(MapEntry::read(node, &file.value, diagnostics)?, meanings, definitions, diagnostics)
}

/// Every room of the file as a chunk, with steel where the image is white.
pub(super) fn chunks(
    listed: &LibraryPath,
    definitions: &mut Definitions,
    diagnostics: &mut Diagnostics,
) -> Vec<Chunk> {
    let maps = diagnostics.keep(maps_in(&listed.path, diagnostics.inputs())).unwrap_or_default();
    let mut chunks = Vec::new();
    for (name, node) in &maps {
        let map = MapEntry::read(node, &listed.path.value, diagnostics);
        let sheet = map.and_then(|map| paint(map, &Meanings::default(), definitions, diagnostics));
        for mut room in sheet.into_iter().flat_map(|sheet| sheet.rooms) {
            if let Some(recipe) = &room.create {
                let error = Diagnostic::error("`create` fills a room only in a stitched map");
                let hint = "remove it, and paint what the chunk is to hold";
                diagnostics.push(error.at(&recipe.span).hint(hint));
            }
            if maps.len() > 1 {
                room.name.value = format!("{}.{}", name.value, room.name.value);
            }
            chunks.push(chunk(room, definitions));
        }
    }
    chunks
}

fn maps_in(
    file: &Spanned<PathBuf>,
    inputs: &Inputs,
) -> Result<Vec<(Spanned<String>, Node)>, Diagnostic> {
    let source = inputs.read_text(&file.value).map_err(|error| error.at(&file.span))?;
    let root = json::parse(&source)?;
    let maps = root.members()?;
    if maps.is_empty()
        || maps
            .iter()
            .any(|(key, node)| key.value.eq_ignore_ascii_case("path") && node.text().is_ok())
    {
        return Err(Diagnostic::error("expected maps by their names")
            .at(&source.span(0..0))
            .hint(r#"write each as "NAME": { "path": …, "colors": { … }, "rooms": { … } }"#));
    }
    Ok(maps.to_vec())
}

fn paint(
    map: MapEntry,
    meanings: &Meanings,
    definitions: &mut Definitions,
    diagnostics: &mut Diagnostics,
) -> Option<PaintedMap> {
    let palette = Palette::new(&map.colors, meanings, definitions, diagnostics);
    let image = Image::read(&map.path.value, diagnostics.inputs());
    let image = diagnostics.keep(image.map_err(|error| error.at(&map.path.span)))?;
    let rooms = map.rooms.into_iter().filter_map(|entry| cut(entry, &image, &palette, diagnostics));
    Some(PaintedMap { rooms: rooms.collect(), create: map.create, image: image.name })
}

/// Cuts a room's cells out of the image, and reports each unlisted colour in it once.
fn cut(
    entry: RoomEntry,
    image: &Image,
    palette: &Palette,
    diagnostics: &mut Diagnostics,
) -> Option<PaintedRoom> {
    const MOST_REPORTED: usize = 5;
    let RoomEntry { name, kind, create, weight, location } = entry;
    let (rect, size) = (location.value, image.size());
    if rect.right() > size.width || rect.bottom() > size.height {
        let message = format!("room `{}` reaches beyond {}, of {size}", name.value, image.name);
        let hint = "a location is [x, y, width, height] in pixels, from 0 at the top left";
        diagnostics.push(Diagnostic::error(message).at(&location.span).hint(hint));
        return None;
    }
    let pixels = rect.positions().map(|pos| image.pixel(pos)).collect::<Result<_, _>>();
    let pixels = diagnostics.keep(pixels.map_err(|error| error.at(&name.span)))?;
    let pixels = Grid::from_cells(rect.size, pixels)?;
    let is_erased = |(_, pixel): &(Pos, &Pixel)| pixel.is_erased && pixel.color != Rgb::WHITE;
    let erased: Vec<_> = pixels.iter().filter(is_erased).map(|(pos, _)| rect.at(pos)).collect();
    if let Some((pos, Pixel { color, .. })) = pixels.iter().find(is_erased) {
        let meaning = palette.meaning(*color).map_or(String::new(), |it| format!(", for {it}"));
        let (pos, image) = (rect.at(pos), &image.name);
        let message = format!(
            "pixel {pos} of {image} is transparent, but counts as its colour {color}{meaning}"
        );
        diagnostics.push(
            Diagnostic::warning(message)
                .at(&name.span)
                .note(format!("transparent pixels in this room: {}", erased.len()))
                .hint("alpha is ignored: paint floor to clear a cell, and white outside the room"),
        );
    }
    let mut unlisted = Vec::new();
    let cells = Grid::from_fn(rect.size, |pos| {
        let pixel = rect.at(pos);
        let connector = |gender| Cell { connector: Some(gender), ..Cell::of(Element::EMPTY_SPACE) };
        match pixels[pos].color {
            Rgb::WHITE => None,
            Rgb::GREY => Some(connector(Connector::Male)),
            Rgb::BLACK => Some(connector(Connector::Female)),
            color => palette.cell(color).or_else(|| {
                if unlisted.len() < MOST_REPORTED && unlisted.iter().all(|&(_, it)| it != color) {
                    unlisted.push((pixel, color));
                }
                None
            }),
        }
    });
    for &(pixel, color) in &unlisted {
        let message = format!("pixel {pixel} of {} has the unlisted colour {color}", image.name);
        diagnostics.push(
            Diagnostic::error(message)
                .at(&name.span)
                .note(format!("the nearest listed colour is {}", palette.nearest(color)))
                .hint("repaint it with a hard pencil, or add the colour to `colors`"),
        );
    }
    unlisted.is_empty().then_some(PaintedRoom {
        name,
        kind,
        create,
        weight,
        origin: rect.origin,
        erased,
        cells,
    })
}

/// `room` as a tower's chunk. A spawn room becomes the start and a boss room the exit, with a
/// player or an exit added if it has none.
fn chunk(room: PaintedRoom, definitions: &Definitions) -> Chunk {
    let mut cells = room.cells.map(|cell| cell.clone().unwrap_or(Cell::of(Element::STEELWALL)));
    let fills = || cells.cells().iter().map(|cell| &cell.fill);
    let has_player = fills().any(Fill::is_player);
    let has_exit = fills().any(|fill| fill.choices().all(|it| is_exit(it, definitions)));
    let role = match room.kind.as_str() {
        SPAWN => Role::Start,
        BOSS => Role::Exit,
        _ if has_player => Role::Start,
        _ if has_exit => Role::Exit,
        SIDE => Role::Side,
        _ => Role::Path,
    };

    let interior = Interior::new(cells.map(|cell| is_open(&cell.fill, definitions)));
    let inside = cells.rect().grown(-1);
    let steps = interior.steps_from(cells.rect().positions().filter(|&pos| !inside.contains(pos)));
    let floor = |pos: &Pos| {
        steps[*pos].is_some() && cells[*pos].fill.choices().all(|it| is_floor(it, definitions))
    };
    let mut spots = inside.positions().filter(floor).collect::<Vec<_>>();
    spots.order_by_key(|&pos| interior.off_centre(pos));
    let missing = match role {
        Role::Start if !has_player => spots.first().map(|&pos| (pos, Element::PLAYER_1)),
        Role::Exit if !has_exit => spots
            .iter()
            .find(|&&pos| !interior.divides(pos))
            .map(|&pos| (pos, Element::EXIT_CLOSED)),
        _ => None,
    };
    if let Some((pos, element)) = missing {
        cells[pos] = Cell::of(element);
    }

    let mut chunk = Chunk::new(room.name.value, Some(room.name.span), cells);
    (chunk.role, chunk.weight) = (role, room.weight);
    chunk.rules.tags.insert(room.kind);
    chunk
}
