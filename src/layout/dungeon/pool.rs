//! Assigns each room a layout or chunk, and a wave of enemies.

use super::choice::{Dealt, Drawing, DrawingId, Situation};
use super::duties::{self, Duties};
use super::map::PlacedRoom;
use super::plan::{DungeonPlan, WalkRules};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::grid::{Direction, Pos, Rect, Size};
use crate::model::rng::Rng;
use crate::model::sorted::Order;
use crate::source::chunk::{Belts, Chunk, Definitions, Library};
use crate::source::manifest::dungeon::{DungeonSpec, FloorPattern};
use crate::source::pattern::{ElementClass, Pattern, PatternCell, PatternKind, RoomKind};

/// The walks that are tried for one that has a room for each drawing that must appear.
const MOST_WALKS: usize = 1000;

/// The patterns that one floor may choose from.
pub(super) struct PatternPool {
    /// Layouts and chunks.
    pub rooms: Vec<Pattern>,
    pub waves: Vec<Pattern>,
    /// Those of the library, and the elements of the mirror images.
    pub definitions: Definitions,
    pub walk: WalkRules,
}

/// A pattern that was chosen for a room, and whether it is flipped.
#[derive(Clone, Copy)]
pub(super) struct ChosenPattern<'a> {
    pub pattern: &'a Pattern,
    pub mirrored: bool,
}

type Fits<'a> = &'a dyn Fn(ChosenPattern<'_>, &PlacedRoom, Option<Direction>) -> bool;

/// The patterns chosen for one room.
pub(super) struct Assignment<'a> {
    pub drawing: Option<ChosenPattern<'a>>,
    pub wave: Option<ChosenPattern<'a>>,
}

impl PatternPool {
    pub fn read(
        library: &Library,
        spec: &DungeonSpec,
        (floor, banned): (u32, &[String]),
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
        patterns.order_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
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
        patterns.retain(|it| is_offered(it, spec, *it.floors.start()));
        let rooms = patterns.iter_mut().filter(|it| it.kind != PatternKind::Wave);
        rooms.for_each(|room| room.add_keys(&library.definitions));
        // What only another floor's rooms give is no slip. After an error, the giver may be lost.
        if !diagnostics.has_errors() {
            let drawings = Vec::from_iter(patterns.iter().map(Drawing::of));
            diagnostics.extend(duties::never_drawn(&drawings));
        }
        patterns.retain(|it| is_offered(it, spec, floor) && !banned.contains(&it.name));
        let mut definitions = library.definitions.clone();
        let mirrored = patterns.iter().filter(|it| it.mirror).flat_map(|it| it.cells.cells());
        let images = definitions.add_images(mirrored.flat_map(|cell| cell.fill.choices()));
        images.map_err(|error| error.at(&spec.span))?;
        let mut belts = Belts::default();
        for pattern in &mut patterns {
            diagnostics.keep(pattern.check_player());
            diagnostics.keep(pattern.check_cells(&mut belts, &definitions));
            if pattern.kind != PatternKind::Chunk {
                diagnostics.keep(pattern.fit(spec));
            }
        }
        diagnostics.check()?;
        let (waves, rooms) =
            patterns.into_iter().partition(|pattern| pattern.kind == PatternKind::Wave);
        Ok(Self { rooms, waves, definitions, walk: WalkRules::default() })
    }

    /// Walks until a dungeon has all the rooms that must appear, and chooses the patterns of each.
    /// `fits` tells whether a room that is entered from a side can have a pattern.
    pub fn deal(
        &self,
        spec: &DungeonSpec,
        fits: Fits<'_>,
        rng: &mut Rng,
    ) -> Result<(Vec<PlacedRoom>, Vec<Assignment<'_>>), Error> {
        let [layouts, waves] =
            [&self.rooms, &self.waves].map(|it| Vec::from_iter(it.iter().map(Drawing::of)));
        let duties = Duties::new(&layouts, spec)?;
        let mut failed = 0;
        loop {
            let plan = DungeonPlan::draw(spec.rooms, spec.span_in_rooms(), &self.walk, rng)
                .map_err(|most| Error::check_failed(spec.too_tight(most)))?;
            let (rooms, mut dealt) = (PlacedRoom::all(&plan, spec), Dealt::default());
            // Each failure makes the duties due a room earlier, for chunks that fit few doors.
            let (mut combat_rooms, mut assignments) = (failed, Vec::new());
            for room in &rooms {
                let due = duties.due(&dealt, room.plan.kind, combat_rooms);
                let is_earlier = |&side: &Direction| {
                    rooms[..room.index].iter().any(|it| it.plan.place == room.plan.place.step(side))
                };
                let fits = &|chosen: ChosenPattern<'_>| {
                    fits(chosen, room, room.plan.doors.iter().find(is_earlier))
                };
                let drawn = draw((&self.rooms, &layouts), (room, fits), (&dealt, &due), rng);
                drawn.inspect(|(_, drawing)| dealt.add(drawing));
                let wave = match drawn {
                    Some((_, drawing)) if !drawing.takes_wave() => None,
                    _ => draw((&self.waves, &waves), (room, fits), (&dealt, &[]), rng),
                };
                let [drawing, wave] = [drawn, wave].map(|it| it.map(|(chosen, _)| chosen));
                assignments.push(Assignment { drawing, wave });
                combat_rooms +=
                    usize::from(room.plan.kind == RoomKind::Combat && room.plan.station.is_none());
            }
            let stationed = layouts.iter().find(|it| it.station.is_some() && dealt.copies(it) == 0);
            let Some(missing) = stationed.or(duties.missing(&dealt)) else {
                return Ok((rooms, assignments));
            };
            failed += 1;
            if failed == MOST_WALKS {
                let fault =
                    format!("has to appear, and none of {MOST_WALKS} walks had a room for it");
                return Err(Error::check_failed(missing.error("appears", &fault).hint(
                    "raise `rooms`, allow it any `difficulty`, or leave more of its doors free",
                )));
            }
        }
    }
}

/// One of `patterns` for `room` by its odds, among those that are `due` if any of them suits.
/// One that does not fit is passed over.
fn draw<'p, 'd>(
    (patterns, drawings): (&'p [Pattern], &'d [Drawing]),
    (room, fits): (&PlacedRoom, &dyn Fn(ChosenPattern<'_>) -> bool),
    (dealt, due): (&Dealt<'_>, &[DrawingId<'_>]),
    rng: &mut Rng,
) -> Option<(ChosenPattern<'p>, &'d Drawing)> {
    let situation = Situation::from(&room.plan);
    let mut odds = Vec::from_iter(drawings.iter().map(|it| dealt.odds(it, situation)));
    loop {
        let is_due = |&at: &usize| odds[at] > 0 && due.contains(&drawings[at].id());
        let none_is_due = !(0..odds.len()).any(|at| is_due(&at));
        let open = (0..odds.len()).filter(|at| none_is_due || is_due(at));
        let at = rng.weighted(open, |&at| odds[at])?;
        let pattern = &patterns[at];
        let mirrored = pattern.mirror && rng.below(2) == 1;
        let flips = [mirrored, mirrored ^ pattern.mirror]
            .map(|mirrored| ChosenPattern { pattern, mirrored });
        match flips.into_iter().find(|&chosen| fits(chosen)) {
            Some(chosen) => return Some((chosen, &drawings[at])),
            None => odds[at] = 0,
        }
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

    /// A cell of a chunk's wall that shuts the door of `room` on `side`.
    pub fn wall_before(
        self,
        room: &PlacedRoom,
        side: Direction,
        definitions: &Definitions,
    ) -> Option<Pos> {
        let mut behind = room.doorway(side).positions().map(|pos| pos.step(side.opposite()));
        let is_wall = |pos| {
            self.blocks(room.floor)
                .any(|(block, it)| block.contains(pos) && it.fill.is_wall(definitions))
        };
        (self.pattern.kind == PatternKind::Chunk && behind.clone().all(is_wall))
            .then(|| behind.next())?
    }
}

impl Assignment<'_> {
    /// The pattern of the room's floor.
    pub fn floor(&self, usual: &[FloorPattern], rng: &mut Rng) -> FloorPattern {
        let own = self.drawing.and_then(|chosen| chosen.pattern.paving);
        own.unwrap_or_else(|| usual[rng.below(usual.len())])
    }

    /// The name under which the room is reported, and whether it is flipped.
    pub fn name_and_flip(&self) -> (String, bool) {
        self.drawing.map_or((Drawing::bare().name, false), |chosen| {
            (chosen.pattern.name.clone(), chosen.mirrored)
        })
    }
}
