//! A layout, a wave or a chunk in a dungeon's room that stands alone.

use std::borrow::Cow;
use std::cmp::Reverse;

use enumset::EnumSet;

use super::autotile::autotile;
use super::furnish::Furnisher;
use super::map::{PlacedRoom, Tile, TileMap};
use super::pool::{self, Assignment, ChosenPattern};
use super::{Dungeon, DungeonPlan, carve, random};
use crate::diag::{Diagnostics, Error};
use crate::layout::alone::{Cells, Form, Furnished, LoneRoom, Presence};
use crate::model::element::Element;
use crate::model::grid::{Direction, Pos, Rect};
use crate::model::rng::Rng;
use crate::source::chunk::{Cell, Chunk, Definitions, Library};
use crate::source::manifest::dungeon::DungeonSpec;
use crate::source::pattern::{MOST_DIFFICULTY, Pattern, PatternKind, RoomKind};

pub(in crate::layout) fn rooms<'a>(
    spec: &'a DungeonSpec,
    library: &'a Library,
    floor: u32,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<LoneRoom<'a>>, Error> {
    let room = |pattern: Pattern, chunk: Option<&'a Chunk>| {
        let kinds = Vec::from_iter(pattern.rooms.iter().map(|kind| kind.to_string()));
        let (easiest, hardest) = pattern.difficulty.clone().into_inner();
        let difficulty = match (easiest, hardest.min(MOST_DIFFICULTY)) {
            _ if chunk.is_some() => None,
            (..=1, MOST_DIFFICULTY) => None,
            (only, hardest) if only == hardest => Some(format!("difficulty {only}")),
            (easiest, hardest) => Some(format!("difficulty {easiest}..{hardest}")),
        };
        LoneRoom {
            form: match pattern.kind {
                PatternKind::Layout => Form::Layout,
                PatternKind::Wave => Form::Wave,
                PatternKind::Chunk => Form::Chunk,
            },
            drawing: chunk.map_or_else(|| Cow::Owned(drawing(&pattern)), Cow::Borrowed),
            is_built_in: pattern.is_built_in(),
            presence: Presence::of(pool::is_offered(&pattern, spec, floor)),
            purpose: format!("{} {}", kinds.join("/"), pattern.kind),
            facts: Vec::from_iter(difficulty),
            furnish: Some(Box::new(move |rng, diagnostics| {
                furnish(pattern.clone(), spec, &library.definitions, rng, diagnostics)
            })),
        }
    };
    let chunks = library.chunks.iter().map(|chunk| match Pattern::of_chunk(chunk, spec) {
        Some(pattern) => room(pattern, Some(chunk)),
        None => LoneRoom::of_chunk(chunk, Presence::Misfit),
    });
    let parse = |block| Pattern::parse(block, &library.definitions, diagnostics);
    // A block without rows only removes a built-in one.
    let drawn = library.patterns.iter().filter_map(parse).filter(|it| it.cells.size().area() > 0);
    let rooms = chunks.chain(drawn.map(|pattern| room(pattern, None))).collect();
    diagnostics.check().map(|()| rooms)
}

fn drawing(pattern: &Pattern) -> Chunk {
    let cells = pattern.cells.map(|it| Cell { fill: it.fill.clone(), span: None, connector: None });
    let chunk = Chunk::new(pattern.name.clone(), pattern.span.clone(), cells);
    Chunk { weight: pattern.weight, mirror: Some(pattern.mirror), ..chunk }
}

/// A layout gets no wave, and a wave has a bare floor.
fn furnish(
    mut pattern: Pattern,
    spec: &DungeonSpec,
    definitions: &Definitions,
    rng: &mut Rng,
    diagnostics: &mut Diagnostics,
) -> Result<Furnished, Error> {
    pattern.check_player()?;
    if pattern.kind != PatternKind::Chunk {
        pattern.fit(spec)?;
    }
    let chosen = ChosenPattern { pattern: &pattern, mirrored: false };
    let assignment = match pattern.kind {
        PatternKind::Wave => Assignment { drawing: None, wave: Some(chosen) },
        PatternKind::Layout | PatternKind::Chunk => {
            Assignment { drawing: Some(chosen), wave: None }
        }
    };
    let rooms = [place(chosen, spec, definitions)];
    let (room, is_random) = (&rooms[0], spec.places.is_some());
    let mut map = carve::carve(&rooms, &[assignment.floor(&spec.floors, rng)], rng);
    Furnisher::new(&mut map, room, definitions, rng).furnish(&assignment, diagnostics);
    diagnostics.check()?;
    if is_random {
        random::prop_walls(room, &mut map);
    }
    let mut map = free_standing(&map);
    carve::open_doors(&mut map, &rooms, |map, _| {
        is_random || map.cells().iter().any(|tile| matches!(tile, Tile::Sleeper(..)))
    });

    let mut doors = Vec::from_iter(room.door_cells());
    doors.sort_by_key(|&(_, side)| side != Direction::Down);
    let (spec, definitions) = (spec.clone(), definitions.clone());
    let cells = Cells::Tiles(Box::new(Dungeon { spec, map, rooms: Vec::new(), definitions }));
    Ok(Furnished { cells, doors, path: Element::EMPTY_SPACE, outside: Element::STEELWALL })
}

/// A room for `chosen`, with as many doors as it leaves free. The boss's has one, since its exit
/// lies across from that.
fn place(chosen: ChosenPattern<'_>, spec: &DungeonSpec, definitions: &Definitions) -> PlacedRoom {
    let kinds = chosen.pattern.rooms;
    let kind = kinds.iter().min_by_key(|&it| it != RoomKind::Combat).unwrap_or(RoomKind::Combat);
    let room = |doors| PlacedRoom::all(&DungeonPlan::of_one_room(kind, doors), spec).remove(0);
    let all = EnumSet::<Direction>::all();
    let sides = (1..=all.as_u8()).map(EnumSet::from_u8);
    let rooms = sides.filter(|doors| kind != RoomKind::Boss || doors.len() == 1).map(room);
    let free = rooms.filter(|room| chosen.joins_doors(room, definitions));
    let best = free.min_by_key(|PlacedRoom { plan, .. }| {
        (Reverse(plan.doors.len()), !plan.doors.contains(Direction::Down))
    });
    // The furnisher tells which cell is in the way.
    best.unwrap_or_else(|| room(all))
}

/// `map` with the shapes that its walls have where floor lies all around it.
fn free_standing(map: &TileMap) -> TileMap {
    let inside = Rect::new(Pos::new(1, 1), map.size());
    let tile = |pos| *map.get(inside.local(pos)).unwrap_or(&Tile::Floor(Element::EMPTY_SPACE));
    let mut wider = TileMap::from_fn(inside.grown(1).size, tile);
    autotile(&mut wider, inside);
    TileMap::from_fn(inside.size, |pos| wider[inside.at(pos)])
}
