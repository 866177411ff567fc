//! A layout, a wave or a chunk in a dungeon's room that stands alone.

use std::borrow::Cow;

use enumset::EnumSet;

use super::autotile::autotile;
use super::furnish::Furnisher;
use super::map::{PlacedRoom, Tile, TileMap};
use super::pool::{self, Assignment, ChosenPattern};
use super::{Dungeon, DungeonPlan, carve, random};
use crate::diag::{Diagnostics, Error};
use crate::layout::lone_room::{Cells, Form, Furnished, LoneRoom, Presence};
use crate::model::element::Element;
use crate::model::grid::{Direction, Pos, Rect};
use crate::model::rng::Rng;
use crate::model::sorted::Order;
use crate::source::chunk::{Chunk, Definitions, Library};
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
            drawing: chunk.map_or_else(|| Cow::Owned(pattern.chunk()), Cow::Borrowed),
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
    carve::open_doors(&mut map, &rooms, spec);

    let mut doors = Vec::from_iter(room.door_cells());
    doors.order_by_key(|&(_, side)| side != Direction::Down);
    let (spec, definitions) = (spec.clone(), definitions.clone());
    let cells = Cells::Tiles(Box::new(Dungeon {
        spec,
        map,
        rooms: Vec::new(),
        graph: None,
        definitions,
        warden: None,
    }));
    Ok(Furnished { cells, doors, path: Element::EMPTY_SPACE, outside: Element::STEELWALL })
}

/// A room for `chosen`, with as many doors as it leaves free. The boss's has one, since its exit
/// lies across from that.
fn place(chosen: ChosenPattern<'_>, spec: &DungeonSpec, definitions: &Definitions) -> PlacedRoom {
    let kinds = chosen.pattern.rooms;
    let kind = kinds.iter().min_by_key(|&it| it != RoomKind::Combat).unwrap_or(RoomKind::Combat);
    let room = |doors| PlacedRoom::all(&DungeonPlan::of_one_room(kind, doors), spec).remove(0);
    let all = room(EnumSet::all());
    let mut free =
        EnumSet::all().iter().filter(|&side| chosen.wall_before(&all, side, definitions).is_none());
    match kind {
        RoomKind::Boss => room(free.next_back().unwrap_or(Direction::Down).into()),
        _ => Some(EnumSet::from_iter(free)).filter(|it| !it.is_empty()).map_or(all.clone(), room),
    }
}

/// `map` with the shapes that its walls have where floor lies all around it.
fn free_standing(map: &TileMap) -> TileMap {
    let inside = Rect::new(Pos::new(1, 1), map.size());
    let tile = |pos| *map.get(inside.local(pos)).unwrap_or(&Tile::Floor(Element::EMPTY_SPACE));
    let mut wider = TileMap::from_fn(inside.grown(1).size, tile);
    autotile(&mut wider, inside);
    TileMap::from_fn(inside.size, |pos| wider[inside.at(pos)])
}
