//! A room that the search may place, whether painted or written as text.

use super::door::{self, BadConnector, Door};
use crate::contracts::Guide;
use crate::diag::{Diagnostic, Diagnostics, Span, Spanned};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::source::chunk::painted::{self, BOSS, Interior, SPAWN, is_floor, is_open};
use crate::source::chunk::{
    Belts, Cell, Chunk, Connector, Definitions, Role, Rules, check_one_player, in_room,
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
    pub rules: Rules,
    /// From the solutions of a chunk.
    pub guides: Vec<Guide>,
    /// For a painted room, the image's path and the pixel of its top left cell.
    pub painted: Option<(String, Pos)>,
    /// The transparent pixels of that image.
    erased: Vec<Pos>,
    /// `None` for the cells outside the room.
    pub cells: Grid<Option<Cell>>,
}

/// A drawing, with its doors.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub drawing: Drawing,
    /// Whether it appears flipped too, and turned.
    pub mirrors: bool,
    pub turns: bool,
    /// The most orientations of it that the level has room for.
    pub most_shapes: usize,
    pub doors: Vec<Door>,
    /// The female doors that lead somewhere.
    pub entrances: Vec<usize>,
    /// In a spawn room, the player's cell.
    pub start: Option<Pos>,
    /// What its recipe is sure to put into it.
    pub added: Vec<Element>,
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
            rules: Rules::default(),
            guides: Vec::new(),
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
            rules: chunk.rules.clone(),
            guides: Vec::new(),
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
        (self.mirror, self.rules) = (chunk.mirror, chunk.rules);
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

    /// It as a rectangle, with steel for the cells outside it.
    pub fn chunk(&self) -> Chunk {
        let cells = self.cells.map(|cell| cell.clone().unwrap_or(Cell::of(Element::STEELWALL)));
        let chunk = Chunk::new(self.name.clone(), self.span.clone(), cells);
        let role = match self.kind.as_str() {
            SPAWN => Role::Start,
            BOSS => Role::Exit,
            _ => Role::Path,
        };
        Chunk { role, weight: self.weight, mirror: self.mirror, rules: self.rules.clone(), ..chunk }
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
    pub fn is_boss(&self) -> bool {
        self.drawing.kind == BOSS
    }

    /// Whether its drawing, which is `chunk`, or its recipe has `word`.
    pub fn offers(&self, chunk: &Chunk, word: &str) -> bool {
        chunk.offers(word) || self.added.iter().any(|it| it.token() == word)
    }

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
        let cells = drawing.chunk().cells;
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

        let start = match drawing.kind.as_str() {
            SPAWN => Some(start(&drawing, &doors, &interior, definitions)?),
            _ => None,
        };
        let mut entrances = Vec::new();
        for (index, door) in doors.iter().enumerate() {
            let is_passage = |pos| {
                let cell = drawing
                    .cells
                    .get(pos)
                    .and_then(Option::as_ref)
                    .filter(|it| it.connector.is_none());
                cell.is_some_and(|cell| !cell.fill.is_wall(definitions))
            };
            if !door.cells().flat_map(Pos::neighbours).any(is_passage) {
                let message = format!("{} is cut off", drawing.connector_at(door.first));
                let warning = Diagnostic::warning(message).maybe_at(drawing.span_at(door.first));
                diagnostics.push(warning.hint("take away the wall behind it"));
            } else if door.gender == Connector::Female {
                entrances.push(index);
            }
        }
        Ok(Self {
            drawing,
            mirrors,
            turns,
            most_shapes: usize::MAX,
            doors,
            entrances,
            start,
            added: Vec::new(),
        })
    }
}

/// The drawn player's cell, or else the most central floor cell among those from which a plain walk
/// leads to the most doors.
fn start(
    drawing: &Drawing,
    doors: &[Door],
    interior: &Interior,
    definitions: &Definitions,
) -> Result<Pos, Diagnostic> {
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
    Ok(pos)
}
