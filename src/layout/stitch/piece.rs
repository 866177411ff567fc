//! A room that the search may place, whether painted or written as text.

use super::door::{self, BadConnector, Door};
use crate::diag::{Diagnostic, Diagnostics, Span, Spanned};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::source::chunk::painted::{self, BOSS, Interior, SPAWN, is_floor, is_open};
use crate::source::chunk::{
    Appears, Belts, Cell, Chunk, Connector, Definitions, Role, check_one_player, in_room,
};
use crate::source::manifest::stitch_settings::StitchSettings;

/// A room as its file gives it.
#[derive(Clone, Debug)]
pub(super) struct Drawing {
    pub name: String,
    pub span: Option<Span>,
    pub kind: String,
    pub create: Option<Spanned<String>>,
    pub weight: u32,
    pub mirror: Option<bool>,
    pub appears: Appears,
    /// For a painted room, the image's path and the pixel of its top left cell.
    pub painted: Option<(String, Pos)>,
    /// The transparent pixels of that image.
    erased: Vec<Pos>,
    /// `None` for the cells outside the room.
    pub cells: Grid<Option<Cell>>,
}

/// A drawing, with its doors and the routes between them.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub drawing: Drawing,
    /// Whether it appears flipped too, and turned.
    pub mirrors: bool,
    pub turns: bool,
    pub doors: Vec<Door>,
    /// The female doors that lead somewhere.
    pub entrances: Vec<usize>,
    /// For each door, the other doors that the player can walk to.
    pub leads_to: Vec<Vec<usize>>,
    /// In a spawn room, the player's cell and the doors within reach of it.
    pub start: Option<(Pos, Vec<usize>)>,
}

impl Drawing {
    /// `room` without its white margins.
    pub fn painted(room: painted::PaintedRoom, image: &str) -> Self {
        let mut used = room.cells.iter().filter(|(_, cell)| cell.is_some()).map(|(pos, _)| pos);
        let first = used.next().map(|pos| Rect::new(pos, Size::new(1, 1)));
        let rect = used.fold(first.unwrap_or_default(), Rect::including);
        Self {
            painted: Some((image.to_owned(), room.origin.offset(rect.origin.x, rect.origin.y))),
            erased: room.erased,
            cells: Grid::from_fn(rect.size, |pos| room.cells[rect.at(pos)].clone()),
            name: room.name.value,
            span: Some(room.name.span),
            kind: room.kind,
            create: room.create,
            weight: room.weight,
            mirror: None,
            appears: Appears::Often,
        }
    }

    /// `chunk` as a drawing, if it has connectors.
    pub fn written(chunk: &Chunk, settings: &StitchSettings) -> Option<Self> {
        chunk.cells.cells().iter().any(|cell| cell.connector.is_some()).then(|| Self {
            name: chunk.name.clone(),
            span: chunk.span.clone(),
            kind: kind_of(chunk, settings),
            create: None,
            weight: chunk.weight,
            mirror: chunk.mirror,
            appears: chunk.rules.appears,
            painted: None,
            erased: Vec::new(),
            cells: chunk.cells.map(|cell| Some(cell.clone())),
        })
    }

    /// Gives a painted room the settings that `apply` gives a chunk. On a `floor` that they keep it
    /// from, its weight is 0.
    pub fn adjust(
        &mut self,
        floor: u32,
        settings: &StitchSettings,
        apply: impl FnOnce(&mut Chunk),
    ) {
        let mut chunk =
            Chunk { weight: self.weight, ..Chunk::new(String::new(), None, Grid::default()) };
        apply(&mut chunk);
        if chunk.role != Role::Path || !chunk.rules.tags.is_empty() {
            self.kind = kind_of(&chunk, settings);
        }
        self.weight = if chunk.rules.floors.contains(&floor) { chunk.weight } else { 0 };
        (self.mirror, self.appears) = (chunk.mirror, chunk.rules.appears);
    }

    /// Describes the connector at `pos` for a message, with its place in the designer's file.
    pub fn connector_at(&self, pos: Pos) -> String {
        let gender = match self.cells[pos].as_ref().and_then(|cell| cell.connector) {
            Some(Connector::Male) => "male",
            _ => "female",
        };
        let place = match &self.painted {
            Some((image, origin)) => {
                let pixel = origin.offset(pos.x, pos.y);
                let kind = if self.erased.contains(&pixel) { "the transparent " } else { "" };
                format!("{kind}pixel {pixel} of {image}")
            }
            None => format!("cell {pos}"),
        };
        format!("the {gender} connector of `{}` at {place}", self.name)
    }

    /// The text that draws `pos`, or else the room's name.
    fn span_at(&self, pos: Pos) -> Option<&Span> {
        self.cells[pos].as_ref().and_then(|cell| cell.span.as_ref()).or(self.span.as_ref())
    }

    pub fn fault(&self, fault: &str, hint: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("room `{}` {fault}", self.name));
        error.maybe_at(self.span.as_ref()).hint(hint)
    }
}

/// The type of `chunk`: its role or a tag. Of several tags, `spawn` or `boss` comes first, then one
/// that has a rule.
fn kind_of(chunk: &Chunk, settings: &StitchSettings) -> String {
    let tags = &chunk.rules.tags;
    let special = |tag: &&String| [SPAWN, BOSS].contains(&tag.as_str());
    let ruled = |tag: &&String| settings.types.contains_key(*tag);
    let tag = tags.iter().find(special).or(tags.iter().find(ruled)).or(tags.first());
    match chunk.role {
        Role::Start => SPAWN.to_owned(),
        Role::Exit => BOSS.to_owned(),
        role => tag.cloned().unwrap_or_else(|| role.to_string()),
    }
}

impl Piece {
    pub fn new(
        drawing: Drawing,
        settings: &StitchSettings,
        definitions: &Definitions,
        belts: &mut Belts,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let (size, largest) = (drawing.cells.size(), settings.area());
        if size.area() == 0 {
            return Err(drawing.fault("is all white", "check its `location`"));
        }
        if size.width > largest.width || size.height > largest.height {
            let fault = format!("is {size}, and a level has {largest} inside its frame");
            return Err(
                drawing.fault(&fault, "shrink it, or raise `level_width` or `level_height`")
            );
        }
        let cells = drawing.cells.map(|cell| cell.clone().unwrap_or(Cell::of(Element::STEELWALL)));
        let explain = |fault| in_room(fault, &drawing.name, drawing.span.as_ref());
        check_one_player(&cells).map_err(explain)?;
        let mirrors =
            definitions.mirrors(&cells, drawing.mirror, settings.mirror).map_err(explain)?;
        for is_image in [false, mirrors] {
            belts.add(&drawing.name, &cells, is_image, definitions).map_err(explain)?;
        }
        let turns = settings.rotate && definitions.can_turn(&cells);
        // An unused connector becomes a wall, so no route may lead through one.
        let open = |cell: &Cell| cell.connector.is_none() && is_open(&cell.fill, definitions);
        let interior = Interior::new(drawing.cells.map(|cell| cell.as_ref().is_some_and(open)));
        let doors =
            door::find(&drawing.cells, &interior).map_err(|BadConnector { at, fault, hint }| {
                let message = format!("{} {fault}", drawing.connector_at(at));
                Diagnostic::error(message).maybe_at(drawing.span_at(at)).hint(hint)
            })?;

        let leads_to: Vec<Vec<usize>> = (0..doors.len())
            .map(|from| {
                let mut interior = interior.clone();
                doors[from].cells().for_each(|pos| interior.set_open(pos, true));
                let mut others = reached(&doors, &interior.steps_from(doors[from].cells()));
                others.retain(|&other| other != from);
                others
            })
            .collect();
        let start = match drawing.kind.as_str() {
            SPAWN => Some(start(&drawing, &doors, &interior, definitions)?),
            _ => None,
        };
        let mut entrances = Vec::new();
        for (index, door) in doors.iter().enumerate() {
            let backed = door.cells().any(|pos| interior.is_open(pos.step(door.facing.opposite())));
            if door.gender == Connector::Female && (backed || !leads_to[index].is_empty()) {
                entrances.push(index);
            }
            let from_start = start.as_ref().is_some_and(|(_, doors)| doors.contains(&index));
            let alone = doors.len() == 1 && start.is_none() && backed;
            if leads_to[index].is_empty() && !from_start && !alone {
                let message = format!("{} is cut off", drawing.connector_at(door.first));
                diagnostics.push(
                    Diagnostic::warning(message)
                        .maybe_at(drawing.span_at(door.first))
                        .hint("clear a way to it; rocks count as walls, since they may not budge"),
                );
            }
        }
        Ok(Self { drawing, mirrors, turns, doors, entrances, leads_to, start })
    }
}

/// The doors that have a reached cell behind them.
fn reached(doors: &[Door], steps: &Grid<Option<u32>>) -> Vec<usize> {
    let is_reached = |door: Door| {
        door.cells()
            .any(|pos| steps.get(pos.step(door.facing.opposite())).is_some_and(Option::is_some))
    };
    (0..doors.len()).filter(|&index| is_reached(doors[index])).collect()
}

/// The player's starting cell and the doors reachable from it. That is the drawn player, or else
/// the most central floor cell among those that reach the most doors.
fn start(
    drawing: &Drawing,
    doors: &[Door],
    interior: &Interior,
    definitions: &Definitions,
) -> Result<(Pos, Vec<usize>), Diagnostic> {
    let cells = || drawing.cells.iter().filter_map(|(pos, cell)| Some((pos, cell.as_ref()?)));
    let males = doors.iter().filter(|door| door.gender == Connector::Male);
    let from_each: Vec<_> = males
        .map(|door| interior.steps_from(door.cells().map(|pos| pos.step(door.facing.opposite()))))
        .collect();
    let best = cells().filter(|(pos, _)| interior.is_open(*pos)).max_by_key(|&(pos, cell)| {
        let ways_out = from_each.iter().filter(|steps| steps[pos].is_some()).count();
        let bare = cell.fill.choices().all(|element| is_floor(element, definitions));
        (cell.fill.is_player(), ways_out, bare, -interior.off_centre(pos))
    });
    let (pos, _) = best.ok_or_else(|| {
        drawing
            .fault("has no floor for the player", "give it a tile such as `sand` or `empty_space`")
    })?;
    Ok((pos, reached(doors, &interior.steps_from([pos]))))
}
