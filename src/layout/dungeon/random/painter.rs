//! Making a layer of a drawing, by furnishing a room with it alone.

use enumset::EnumSet;

use super::layer::{Depth, Layer, Paint};

use crate::diag::{Diagnostic, Diagnostics};
use crate::layout::dungeon::WalkRules;
use crate::layout::dungeon::autotile::autotile;
use crate::layout::dungeon::carve::{carve, open_doors};
use crate::layout::dungeon::choice::Drawing;
use crate::layout::dungeon::floor::Paving;
use crate::layout::dungeon::furnish::Furnisher;
use crate::layout::dungeon::map::{Frame, PlacedRoom, Tile, TileMap};
use crate::layout::dungeon::plan::DungeonPlan;
use crate::layout::dungeon::pool::{Assignment, ChosenPattern};
use crate::layout::dungeon::tester::RoomTester;
use crate::map::MapRoom;
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid};
use crate::model::rng::Rng;
use crate::model::sorted::VecSet;
use crate::source::chunk::{Definitions, Port};
use crate::source::manifest::dungeon::{DungeonSpec, FloorPattern};
use crate::source::pattern::{MOST_DIFFICULTY, Pattern, PatternKind, RoomKind, named};

/// The built-in elements that an enemy of a wave may stand in place of.
const LOOSE: [&str; 4] = ["boulder", "pit", "crate", "coin"];

/// How many steps an enemy of a wave moves to avoid a cell in which every layout has something loose,
/// or something that would cover it. For a cell that fewer layouts use, it moves less.
const STEPS_FROM_LOOSE: i32 = 6;
const STEPS_FROM_FIXED: i32 = 30;

pub(super) struct Painter<'a> {
    pub spec: &'a DungeonSpec,
    pub definitions: &'a Definitions,
    pub tester: &'a RoomTester,
    pub walk: &'a WalkRules,
    /// The most that are worth fetching in one room.
    pub gems: u32,
    pub rng: Rng,
    pub diagnostics: &'a mut Diagnostics,
}

impl Painter<'_> {
    /// A room on a map of its own.
    fn room(
        &mut self,
        kind: RoomKind,
        doors: EnumSet<Direction>,
        paving: FloorPattern,
    ) -> (PlacedRoom, TileMap) {
        let mut rooms = PlacedRoom::all(&DungeonPlan::of_one_room(kind, doors), self.spec);
        let map = carve(&rooms, &[paving], &mut self.rng);
        (rooms.remove(0), map)
    }

    /// An empty room with its joined walls.
    pub fn shell(&mut self) -> TileMap {
        let (room, mut map) = self.room(RoomKind::Combat, EnumSet::all(), FloorPattern::Plain);
        autotile(&mut map, room.rect());
        map
    }

    pub fn floor(&mut self, pattern: FloorPattern) -> Layer {
        let (room, map) = self.room(RoomKind::Combat, EnumSet::all(), pattern);
        layer(None, self.paints(&room, &map, Some(Depth::Floor)))
    }

    /// The layers of `pattern` in a room of `kind`. A boss's exit lies across from the door, so that
    /// room has some for each side; any other is fit for all four doors.
    pub fn layouts(&mut self, pattern: Option<&Pattern>, kind: RoomKind) -> Vec<Layer> {
        let sides = match kind {
            RoomKind::Boss => Direction::ALL.map(EnumSet::only).to_vec(),
            _ => vec![EnumSet::all()],
        };
        let mut layers: Vec<Layer> = Vec::new();
        for doors in sides {
            for layer in flips(pattern, |drawing| self.layout(drawing, kind, doors)) {
                let is_same = |it: &&mut Layer| {
                    (&it.cells, it.drawing.odds) == (&layer.cells, layer.drawing.odds)
                };
                match layers.iter_mut().find(is_same) {
                    Some(same) => {
                        (same.doors, same.gems) = (same.doors | doors, same.gems.min(layer.gems));
                    }
                    None => layers.push(layer),
                }
            }
        }
        layers
    }

    fn layout(
        &mut self,
        drawing: Option<ChosenPattern<'_>>,
        kind: RoomKind,
        doors: EnumSet<Direction>,
    ) -> Layer {
        let paving = drawing.and_then(|it| it.pattern.paving);
        let (room, mut map) = self.room(kind, doors, paving.unwrap_or(FloorPattern::Plain));
        Furnisher::new(&mut map, &room, self.definitions, &mut self.rng)
            .furnish(&Assignment { drawing, wave: None }, self.diagnostics);
        prop_walls(&room, &mut map);

        let mut layer = layer(drawing, self.paints(&room, &map, paving.map(|_| Depth::Paving)));
        (layer.drawing.rooms, layer.doors) = (kind.into(), doors);
        if let Some(chosen) = drawing.filter(|it| !self.walk.is_chokepoint(it.pattern.station))
            && let Err(gap) = self.tester.fits(chosen, (kind, doors), None)
        {
            let error = Diagnostic::error(format!(
                "`{}` does not let the player through",
                chosen.pattern.name
            ));
            self.diagnostics.push(gap.explain(error.maybe_at(chosen.pattern.span.as_ref()))
        .note("a chunk is copied as drawn, and the game may put a door on any side")
        .hint("leave a way between the middles of its sides and back, and to its player or exit; or use select = \"seeded\""));
        }
        open_doors(&mut map, std::slice::from_ref(&room), self.spec);
        layer.gems = self.fetched(
            &self.tester.room(&map, &room, (layer.drawing.id(), layer.mirrored)),
            kind,
            drawing,
        );
        layer
    }

    /// The gems that a visit to `room` is sure to fetch. The ways through a layout are cleared, so it is
    /// the same from every door.
    fn fetched(&self, room: &MapRoom, kind: RoomKind, chosen: Option<ChosenPattern<'_>>) -> u32 {
        let is_chunk = chosen.is_some_and(|it| it.pattern.kind == PatternKind::Chunk);
        let doors = room.doors.iter().take(if is_chunk { usize::MAX } else { 1 });
        let gems = |&door: &Port| {
            let ends = match kind {
                RoomKind::Start => [Port::Start, door],
                RoomKind::Boss => [door, Port::Exit],
                _ => [door, door],
            };
            self.tester
                .visit(room, ends, self.gems, &[])
                .map_or(0, |it| it.crossings[0].direct.effect.gems)
        };
        doors.filter(|_| room.contract.gems > 0).map(gems).min().unwrap_or(0)
    }

    /// Its enemies step aside from the cells in which many of `layouts` have something.
    pub fn waves(&mut self, pattern: &Pattern, layouts: &[Layer]) -> Vec<Layer> {
        let meets = |Layer { drawing: it, .. }: &&Layer| {
            it.takes_wave()
                && !it.rooms.is_disjoint(pattern.rooms)
                && it.difficulties.iter().any(|level| pattern.difficulty.contains(level))
        };
        let layouts: Vec<&Layer> = layouts.iter().filter(meets).collect();
        let shunned = Grid::from_fn(self.spec.floor_size(), |pos| {
            let steps = |layout: &&Layer| match layout.cells[pos].map(|paint| paint.depth) {
                None | Some(Depth::Floor | Depth::Paving) => 0,
                Some(Depth::Loose) => STEPS_FROM_LOOSE,
                Some(_) => STEPS_FROM_FIXED,
            };
            layouts.iter().map(steps).sum::<i32>() / layouts.len().max(1) as i32
        });
        flips(Some(pattern), |wave| {
            let (room, mut map) = self.room(RoomKind::Combat, EnumSet::all(), FloorPattern::Plain);
            let mut furnisher = Furnisher::new(&mut map, &room, self.definitions, &mut self.rng);
            furnisher.shunned = shunned.clone();
            furnisher.furnish(&Assignment { drawing: None, wave }, self.diagnostics);
            layer(wave, self.paints(&room, &map, None))
        })
    }

    /// For each room that may be left without a layout. It has no odds where others come first.
    pub fn add_bare_layouts(&mut self, layouts: &mut Vec<Layer>) {
        use RoomKind::*;
        for kind in [Start, Boss, Treasure, Shop, Combat] {
            let suitable = |level: u32| {
                let drawings = layouts.iter().map(|it| &it.drawing);
                drawings
                    .filter(move |it| it.rooms.contains(kind) && it.difficulties.contains(&level))
            };
            let hardest = if kind == Start { 1 } else { MOST_DIFFICULTY };
            let lacks = |&level: &u32| !suitable(level).any(Drawing::is_always_at_hand);
            let difficulties: VecSet<u32> = (1..=hardest).filter(lacks).collect();
            if !difficulties.is_empty() {
                let has_rivals = difficulties.iter().any(|&it| suitable(it).next().is_some());
                // Odds that another layout has keep the machine's numbers small.
                let usual = layouts.iter().map(|it| it.drawing.odds).find(|&odds| odds > 0);
                let odds = if has_rivals { 0 } else { usual.unwrap_or(1) };
                for mut bare in self.layouts(None, kind) {
                    (bare.drawing.difficulties, bare.drawing.odds) = (difficulties.clone(), odds);
                    layouts.push(bare);
                }
            }
        }
    }

    /// The cells of `room`'s floor. `floor` is the depth of the bare ones, if they are part of it.
    fn paints(
        &self,
        room: &PlacedRoom,
        map: &TileMap,
        floor: Option<Depth>,
    ) -> Grid<Option<Paint>> {
        let is = |element, name| element == named(self.definitions, name);
        // No enemy may replace what lies where the player could not beat it.
        let in_reach = room.reach(map, self.definitions);
        Grid::from_fn(room.floor.size, |pos| {
            let tile = match map[room.floor.at(pos)] {
                Tile::Floor(Element::EMPTY_SPACE) => Tile::Floor(Paving::Flagstone.element()),
                tile => tile,
            };
            let depth = match tile {
                Tile::Floor(_) | Tile::Object(_) if !in_reach(room.floor.at(pos)) => Depth::Fixed,
                Tile::Floor(_) => floor?,
                Tile::Object(it) if LOOSE.iter().any(|name| is(it, name)) => Depth::Loose,
                Tile::Sleeper(_, enemy) if is(enemy, "boss") => Depth::Boss,
                Tile::Sleeper(..) => Depth::Enemy,
                _ => Depth::Fixed,
            };
            Some(Paint { depth, tile })
        })
    }
}

/// A layer for all the rooms that `chosen` is for.
fn layer(chosen: Option<ChosenPattern<'_>>, cells: Grid<Option<Paint>>) -> Layer {
    let drawing = chosen.map_or_else(Drawing::bare, |it| Drawing::of(it.pattern));
    let mirrored = chosen.is_some_and(|it| it.mirrored);
    Layer { drawing, mirrored, doors: EnumSet::all(), gems: 0, cells }
}

/// The layer of `pattern`, and that of its mirror image if it has one. They share twice its odds.
fn flips<'a>(
    pattern: Option<&'a Pattern>,
    mut paint: impl FnMut(Option<ChosenPattern<'a>>) -> Layer,
) -> Vec<Layer> {
    let mut flipped = |mirrored| paint(pattern.map(|pattern| ChosenPattern { pattern, mirrored }));
    let mut plain = flipped(false);
    let image = pattern.filter(|it| it.mirror).map(|_| flipped(true));
    match image.filter(|image| image.cells != plain.cells) {
        Some(image) => vec![plain, image],
        None => {
            plain.drawing.odds *= 2;
            vec![plain]
        }
    }
}

/// The game joins a room's walls before it knows the layout. So a wall that would touch them
/// becomes a timber prop, which joins nothing.
pub(in crate::layout::dungeon) fn prop_walls(room: &PlacedRoom, map: &mut TileMap) {
    let inner = room.floor.grown(-1);
    for pos in room.floor.positions().filter(|&pos| !inner.contains(pos)) {
        if let Tile::Wall(_) = map[pos] {
            let is_at_side = !(inner.origin.x..inner.right()).contains(&pos.x);
            map[pos] = Tile::Frame(if is_at_side { Frame::Horizontal } else { Frame::Vertical });
        }
    }
    autotile(map, room.floor);
}
