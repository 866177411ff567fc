//! Assigns each room a layout or chunk, and a wave of enemies.

use super::map::PlacedRoom;
use super::plan::DungeonPlan;
use super::routes;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::grid::{Direction, Pos, Rect, Size};
use crate::model::rng::Rng;
use crate::model::sorted::VecSet;
use crate::source::chunk::{Belts, Chunk, Definitions, Library};
use crate::source::manifest::dungeon::{DungeonSpec, FloorPattern};
use crate::source::pattern::{ElementClass, Pattern, PatternCell, PatternKind, RoomKind};

/// The patterns that one floor may choose from.
pub(super) struct PatternPool {
    /// Layouts and chunks.
    pub rooms: Vec<Pattern>,
    pub waves: Vec<Pattern>,
    /// Those of the library, and the elements of the mirror images.
    pub definitions: Definitions,
}

/// A pattern that was chosen for a room, and whether it is flipped.
#[derive(Clone, Copy)]
pub(super) struct ChosenPattern<'a> {
    pub pattern: &'a Pattern,
    pub mirrored: bool,
}

/// The patterns chosen for one room.
pub(super) struct Assignment<'a> {
    pub drawing: Option<ChosenPattern<'a>>,
    pub wave: Option<ChosenPattern<'a>>,
}

impl PatternPool {
    pub fn read(
        library: &Library,
        spec: &DungeonSpec,
        floor: u32,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let parse = |block| Pattern::parse(block, &library.definitions, diagnostics);
        let mut patterns: Vec<_> = library.patterns.iter().filter_map(parse).collect();
        for chunk in &library.chunks {
            let Some(room) = Pattern::of_chunk(chunk, spec) else { continue };
            diagnostics.keep(check_walls(chunk, spec, &library.definitions));
            patterns.push(room);
        }
        // Sort by name, so that moving a block to another file changes no level.
        patterns.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        for (first, second) in patterns.iter().zip(patterns.iter().skip(1)) {
            if let (true, Some(span)) =
                ((first.kind, &first.name) == (second.kind, &second.name), &first.span)
            {
                diagnostics.push(
                    Diagnostic::error(format!("two {}s are named `{}`", first.kind, first.name))
                        .maybe_at(second.span.as_ref())
                        .related(span, "the first")
                        .hint("rename one of them"),
                );
            }
        }
        patterns.retain(|it| is_offered(it, spec, floor));
        let mut definitions = library.definitions.clone();
        let mirrored = patterns.iter().filter(|it| it.mirror).flat_map(|it| it.cells.cells());
        let images = definitions.add_images(mirrored.flat_map(|cell| cell.fill.choices()));
        images.map_err(|error| error.at(&spec.span))?;
        let mut belts = Belts::default();
        for pattern in &mut patterns {
            diagnostics.keep(pattern.check_player());
            diagnostics.keep(pattern.check_cells(&mut belts, &definitions));
            diagnostics.keep(match pattern.kind {
                PatternKind::Chunk => check_doors(pattern, spec, &definitions),
                PatternKind::Layout | PatternKind::Wave => pattern.fit(spec),
            });
        }
        diagnostics.check()?;
        let (waves, rooms) =
            patterns.into_iter().partition(|pattern| pattern.kind == PatternKind::Wave);
        Ok(Self { rooms, waves, definitions })
    }

    /// Chooses the patterns of each room. A chunk has its own enemies, and so gets no wave.
    pub fn assign(&self, rooms: &[PlacedRoom], rng: &mut Rng) -> Vec<Assignment<'_>> {
        let (mut seen, definitions) = (VecSet::new(), &self.definitions);
        let assign = |room| {
            let drawing = draw(&self.rooms, room, &mut seen, definitions, rng);
            let wave = match drawing {
                Some(chosen) if chosen.pattern.kind == PatternKind::Chunk => None,
                _ => draw(&self.waves, room, &mut seen, definitions, rng),
            };
            Assignment { drawing, wave }
        };
        rooms.iter().map(assign).collect()
    }
}

/// Whether `floor` may draw `pattern`.
pub(super) fn is_offered(pattern: &Pattern, spec: &DungeonSpec, floor: u32) -> bool {
    let is_wanted = spec.built_in || !pattern.is_built_in();
    pattern.weight > 0 && pattern.floors.contains(&floor) && is_wanted
}

/// Checks that nothing is lost with the walls that `chunk` draws, which the dungeon's own replace.
fn check_walls(
    chunk: &Chunk,
    spec: &DungeonSpec,
    definitions: &Definitions,
) -> Result<(), Diagnostic> {
    let has_walls = chunk.cells.size() == spec.room_size();
    let floor = chunk.cells.rect().grown(-i32::from(has_walls));
    let matters =
        |it| matches!(ElementClass::of(it, definitions), ElementClass::Item | ElementClass::Enemy);
    let mut walls = chunk.cells.iter().filter(|&(pos, _)| !floor.contains(pos));
    walls.find(|(_, cell)| cell.fill.choices().any(matters)).map_or(Ok(()), |(pos, cell)| {
        let error = Diagnostic::error(format!("the cell at {pos} lies in the dungeon's own wall"));
        Err(chunk.explain(error.maybe_at(cell.span.as_ref()).hint("move it onto the floor")))
    })
}

/// Checks that `chunk` can be entered from some side, so that a room can have it.
fn check_doors(
    chunk: &Pattern,
    spec: &DungeonSpec,
    definitions: &Definitions,
) -> Result<(), Diagnostic> {
    let opens = |side: Direction| {
        let rooms = PlacedRoom::all(&DungeonPlan::of_one_room(RoomKind::Combat, side.into()), spec);
        ChosenPattern { pattern: chunk, mirrored: false }.joins_doors(&rooms[0], definitions)
    };
    if Direction::ALL.into_iter().any(opens) {
        return Ok(());
    }
    Err(Diagnostic::error(format!("no door leads into chunk `{}`", chunk.name))
        .maybe_at(chunk.span.as_ref())
        .hint("leave a way in from the middle of a side, where a room has its door"))
}

/// Picks by weight among the patterns that suit `room` best. Patterns that the level has not
/// `seen` yet come first, and the designer's before the built-in ones. A chunk that blocks a door
/// is passed over.
fn draw<'a>(
    patterns: &'a [Pattern],
    room: &PlacedRoom,
    seen: &mut VecSet<(PatternKind, &'a str)>,
    definitions: &Definitions,
    rng: &mut Rng,
) -> Option<ChosenPattern<'a>> {
    let mut ranked = Vec::new();
    for pattern in patterns {
        let repeat = seen.contains(&(pattern.kind, &pattern.name));
        if pattern.rooms.contains(room.plan.kind)
            && pattern.difficulty.contains(&room.plan.difficulty())
            && (pattern.repeats || !repeat)
        {
            let mirrored = pattern.mirror && rng.below(2) == 1;
            let flips = [mirrored, mirrored ^ pattern.mirror]
                .map(|mirrored| ChosenPattern { pattern, mirrored });
            let fitting = flips.into_iter().find(|chosen| chosen.joins_doors(room, definitions));
            let rank = (repeat, !repeat && pattern.is_built_in());
            ranked.extend(fitting.map(|chosen| (rank, chosen)));
        }
    }
    let best = ranked.iter().map(|(rank, _)| *rank).min()?;
    let candidates = ranked.iter().filter(|(rank, _)| *rank == best).map(|(_, chosen)| *chosen);
    let chosen = rng.weighted(candidates, |chosen| chosen.pattern.weight)?;
    seen.insert((chosen.pattern.kind, &chosen.pattern.name));
    Some(chosen)
}

impl<'a> ChosenPattern<'a> {
    /// Each cell of the pattern, with the rectangle of `floor` that it is stretched to. The
    /// rectangle is empty where the room is smaller than the pattern.
    pub fn blocks(self, floor: Rect) -> impl Iterator<Item = (Rect, &'a PatternCell)> {
        let grid = self.pattern.cells.size();
        let edge = move |x: i32, y: i32| {
            let scale = |at, from, to| (2 * at * to + from) / (2 * from);
            Pos::new(
                scale(x, grid.width, floor.size.width),
                scale(y, grid.height, floor.size.height),
            )
        };
        self.pattern.cells.iter().map(move |(Pos { x, y }, cell)| {
            let x = if self.mirrored { grid.width - 1 - x } else { x };
            let (from, to) = (edge(x, y), edge(x + 1, y + 1));
            (Rect::new(floor.at(from), Size::new(to.x - from.x, to.y - from.y)), cell)
        })
    }

    /// Whether the room's doors stay connected. Always true for a layout, whose obstacles are
    /// cleared where they block a route.
    pub fn joins_doors(self, room: &PlacedRoom, definitions: &Definitions) -> bool {
        if self.pattern.kind != PatternKind::Chunk {
            return true;
        }
        let is_open = |cell: &PatternCell| {
            cell.fill
                .choices()
                .all(|one| ElementClass::of(one, definitions) <= ElementClass::Ground)
        };
        let blocked: VecSet<Pos> = self
            .blocks(room.floor)
            .filter(|(_, cell)| !is_open(cell))
            .map(|(block, _)| block.origin)
            .collect();
        let goals = routes::essentials(room, |pos| !blocked.contains(&pos));
        routes::cuts(room, &goals, |pos| Some(blocked.contains(&pos))).is_empty()
    }
}

impl Assignment<'_> {
    pub fn is_chunk(&self) -> bool {
        self.drawing.is_some_and(|chosen| chosen.pattern.kind == PatternKind::Chunk)
    }

    /// The pattern of the room's floor.
    pub fn floor(&self, usual: &[FloorPattern], rng: &mut Rng) -> FloorPattern {
        let own = self.drawing.and_then(|chosen| chosen.pattern.paving);
        own.unwrap_or_else(|| usual[rng.below(usual.len())])
    }

    /// The name under which the room is reported, and whether it is flipped.
    pub fn name_and_flip(&self) -> (String, bool) {
        self.drawing.map_or(("bare".to_owned(), false), |chosen| {
            (chosen.pattern.name.clone(), chosen.mirrored)
        })
    }
}
