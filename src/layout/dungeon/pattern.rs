//! Fitting a layout, a wave or a chunk to a dungeon's rooms.

use std::collections::BTreeSet;

use enumset::EnumSet;

use super::BUILT_IN;
use crate::diag::Diagnostic;
use crate::model::element::{Element, Key};
use crate::model::grid::{Grid, Pos, Size};
use crate::source::chunk::{Belts, Cell, Chunk, Definitions, Fill, Role, in_room};
use crate::source::manifest::dungeon::{DungeonSpec, FloorPattern};
use crate::source::pattern::{KINDS, MOST_DIFFICULTY, Pattern, PatternCell, PatternKind, RoomKind};

/// The most enemies of a wave on a `floor`.
pub(super) fn most_enemies(floor: Size) -> usize {
    floor.area() / 6
}

impl Pattern {
    pub fn is_built_in(&self) -> bool {
        self.span.as_ref().is_some_and(|span| span.source().name().starts_with(BUILT_IN))
    }

    /// Drops the spaces between the symbols, unless the drawing has the manifest's grid with them.
    /// The designer's is refused if the room has too few cells to show it all.
    pub fn fit(&mut self, spec: &DungeonSpec) -> Result<(), Diagnostic> {
        let blank = |cell: &PatternCell| cell.fill == Fill::One(Element::EMPTY_SPACE);
        let (size, grid, floor) = (self.cells.size(), spec.grid, spec.floor_size());
        let may_have_gaps = size == Size::new(2 * grid.width - 1, grid.height)
            || (self.is_spaced && size != grid && !self.is_built_in());
        if may_have_gaps && self.cells.iter().all(|(pos, cell)| pos.x % 2 == 0 || blank(cell)) {
            let dense = Size::new((size.width + 1) / 2, size.height);
            self.cells = Grid::from_fn(dense, |pos| self.cells[Pos::new(2 * pos.x, pos.y)].clone());
        }
        let (size, kind, name) = (self.cells.size(), self.kind, &self.name);
        let enemies = self.cells.cells().iter().filter(|cell| !blank(cell)).count();
        let most = most_enemies(floor);
        let fault = match () {
            () if self.is_built_in() => return Ok(()),
            () if size.width > floor.width || size.height > floor.height => {
                format!("is {size}, and a room's floor is {floor}")
            }
            () if kind == PatternKind::Wave && enemies > most => {
                format!("has {enemies} enemies, and a floor of {floor} holds {most}")
            }
            () => return Ok(()),
        };
        Err(Diagnostic::error(format!("{kind} `{name}` {fault}"))
            .maybe_at(self.span.as_ref())
            .hint("draw less, or raise `grid` or `block` in [dungeon]"))
    }

    /// Adds the keys that it is sure to hold to what it gives, and those of its other gates to what
    /// it needs.
    pub fn add_keys(&mut self, definitions: &Definitions) {
        let (mut keys, mut locks) = (EnumSet::<Key>::empty(), EnumSet::<Key>::empty());
        for PatternCell { fill, .. } in self.cells.cells() {
            let outcomes = fill.outcomes(definitions).map(Element::key);
            keys.extend(outcomes.reduce(|a, b| a.filter(|_| a == b)).flatten());
            locks.extend(fill.outcomes(definitions).filter_map(Element::lock));
        }
        let token = |key: Key| key.element().token().to_owned();
        self.gives.extend(keys.iter().map(token));
        self.needs.extend((locks - keys).iter().map(token));
    }

    /// Its cells as a chunk, with the words that it needs and gives besides keys.
    pub fn chunk(&self) -> Chunk {
        let cells =
            self.cells.map(|it| Cell { fill: it.fill.clone(), span: None, connector: None });
        let mut chunk = Chunk::new(self.name.clone(), self.span.clone(), cells);
        let is_word = |it: &&String| Element::from_token(it).and_then(Element::key).is_none();
        let words = |all: &BTreeSet<String>| all.iter().filter(is_word).cloned().collect();
        (chunk.rules.needs, chunk.rules.gives) = (words(&self.needs), words(&self.gives));
        Chunk { weight: self.weight, mirror: Some(self.mirror), ..chunk }
    }

    /// Checks that the player is drawn only where the level can begin.
    pub fn check_player(&self) -> Result<(), Diagnostic> {
        let players = self.cells.cells().iter().filter(|cell| cell.fill.is_player()).count();
        if players <= usize::from(self.kind != PatternKind::Wave && self.rooms == RoomKind::Start) {
            return Ok(());
        }
        Err(Diagnostic::error(format!("{} `{}` has a player too many", self.kind, self.name))
            .maybe_at(self.span.as_ref())
            .hint(
                "only a layout with `room = start`, or a chunk with `role = start`, may have one",
            ))
    }

    /// Checks that it has a mirror image if it asks for one, and that it agrees with `belts`.
    pub fn check_cells(
        &self,
        belts: &mut Belts,
        definitions: &Definitions,
    ) -> Result<(), Diagnostic> {
        let cells = self.chunk().cells;
        let explain = |fault| in_room(fault, &self.name, self.span.as_ref());
        let mirrors = definitions.mirrors(&cells, Some(self.mirror), false).map_err(explain)?;
        let add = |is_image| belts.add(&self.name, &cells, is_image, definitions).map_err(explain);
        [false, mirrors].into_iter().try_for_each(add)
    }

    /// `chunk` as a room, if it has the size of one with or without the walls.
    pub fn of_chunk(chunk: &Chunk, spec: &DungeonSpec) -> Option<Self> {
        let margin = [spec.floor_size(), spec.room_size()]
            .iter()
            .position(|&size| size == chunk.cells.size())?;
        let cell = |pos: Pos| {
            let fill = chunk.cells[pos.offset(margin as i32, margin as i32)].fill.clone();
            PatternCell { fill, single: false }
        };
        let tagged = KINDS.iter().filter(|(tag, _)| chunk.rules.tags.contains(*tag));
        let tagged: EnumSet<RoomKind> = tagged.map(|&(_, kind)| kind).collect();
        let difficulty = chunk.rules.difficulty.map(|level| level.min(MOST_DIFFICULTY));
        Some(Self {
            rooms: match chunk.role {
                Role::Start => RoomKind::Start.into(),
                _ if !tagged.is_empty() => tagged,
                Role::Exit => RoomKind::Boss.into(),
                Role::Path => RoomKind::Combat.into(),
                Role::Side => RoomKind::Treasure.into(),
            },
            difficulty: difficulty.map_or(1..=MOST_DIFFICULTY, |level| level..=level),
            floors: chunk.rules.floors.clone(),
            weight: chunk.weight,
            mirror: chunk.mirror == Some(true),
            appears: chunk.rules.appears,
            needs: chunk.rules.needs.clone(),
            gives: chunk.rules.gives.clone(),
            lines: chunk.lines.clone(),
            paving: Some(FloorPattern::Plain),
            cells: Grid::from_fn(spec.floor_size(), cell),
            ..Self::new(PatternKind::Chunk, chunk.name.clone(), chunk.span.clone())
        })
    }
}
