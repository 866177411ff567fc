//! `[dungeon]`: rooms on a grid, joined as a tree and seen from above.
//!
//! | Phase | Step |
//! |---|---|
//! | 1 Start room | [`Plan::start`] |
//! | 2 Expansion | [`Plan::expand`] |
//! | 3 Specialization | [`Plan::specialize`] |
//! | 4 Connection | [`Plan::connect`] |
//! | 5 Carving | [`carve::carve`] |
//! | 6 Autotiling | [`autotile::autotile`] |
//! | 7 Obstacles | [`furnish::Furnisher::furnish`] |
//! | 8 Corridors | [`carve::pierce`] |
//!
//! The phases work on a map of [`Tile`]s, which the backend then turns into the game's elements.

mod autotile;
mod carve;
mod deck;
mod fixtures;
mod floor;
mod furnish;
mod map;
mod nature;
mod pattern;
mod plan;
mod routes;
#[cfg(test)]
mod tests;

pub(crate) use autotile::Joins;
pub(crate) use floor::Paving;
pub(crate) use map::{Frame, Map, Tile};
pub(crate) use nature::named;

use super::{FloorContext, Room};
use crate::diag::{Diagnostics, Error, Source};
use crate::model::level::Settings;
use crate::model::rng::Rng;
use crate::source::chunk::Definitions;
use crate::source::manifest::dungeon::DungeonSpec;
use deck::Decks;
use furnish::Furnisher;
use map::Chamber;
use plan::Plan;

/// The files of `chunks/dungeon/`.
pub(super) fn built_in() -> Vec<Source> {
    let files = [
        ("elements", include_str!("../../../chunks/dungeon/elements.chunk")),
        ("enemies", include_str!("../../../chunks/dungeon/enemies.chunk")),
        ("layouts", include_str!("../../../chunks/dungeon/layouts.chunk")),
        ("waves", include_str!("../../../chunks/dungeon/waves.chunk")),
    ];
    files.map(|(name, text)| Source::new(format!("{BUILT_IN}{name}.chunk"), text)).into()
}

/// How the names of the built-in files begin.
const BUILT_IN: &str = "<built-in>/";

/// Arms the player, and makes a shield last long enough to be worth its price.
/// The manifest's `[level]` table applies after this.
pub(super) fn adjust(settings: &mut Settings, definitions: &Definitions) {
    settings.instant_relocation = true;
    settings.shield_deadly_time = 30;
    let player = &mut settings.players[0];
    (player.use_inventory, player.inventory) = (true, vec![nature::named(definitions, "bolt")]);
}

/// One floor as tiles, which have no elements or artwork yet.
pub(crate) struct Dungeon {
    pub spec: DungeonSpec,
    pub map: Map,
    pub rooms: Vec<Room>,
}

/// The result of the eight phases.
struct Generated {
    chambers: Vec<Chamber>,
    /// Each room's layout or chunk, and whether it is flipped.
    drawings: Vec<(String, bool)>,
    map: Map,
}

pub(super) fn lay_out(
    spec: &DungeonSpec,
    mut context: FloorContext<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Dungeon, Error> {
    let decks = Decks::read(context.library, spec, context.floor, diagnostics)?;
    let definitions = &context.library.definitions;
    let dungeon = generate(spec, &decks, definitions, &mut context.rng, diagnostics)?;
    let room = |(chamber, (name, mirrored)): (&Chamber, (String, bool))| Room {
        chunk: name,
        kind: chamber.room.kind.to_string(),
        rect: chamber.rect(),
        mirrored,
        grid: Some([chamber.room.place.x, chamber.room.place.y]),
        difficulty: Some(chamber.room.difficulty()),
        doors: Some(chamber.room.neighbours().map(|place| [place.x, place.y]).collect()),
        ..Room::default()
    };
    let rooms = dungeon.chambers.iter().zip(dungeon.drawings).map(room).collect();
    Ok(Dungeon { spec: spec.clone(), map: dungeon.map, rooms })
}

fn generate(
    spec: &DungeonSpec,
    decks: &Decks,
    definitions: &Definitions,
    rng: &mut Rng,
    diagnostics: &mut Diagnostics,
) -> Result<Generated, Error> {
    let plan = Plan::draw(spec.rooms, spec.span_in_rooms(), rng)
        .map_err(|most| Error::check_failed(spec.too_tight(most)))?;
    let chambers = Chamber::all(&plan, spec);
    let hands = decks.deal(&chambers, definitions, rng);
    let floors: Vec<_> = hands.iter().map(|hand| hand.floor(&spec.floors, rng)).collect();

    let mut map = carve::carve(&chambers, &floors, rng);
    for chamber in &chambers {
        autotile::autotile(&mut map, chamber.rect());
    }
    for (chamber, hand) in chambers.iter().zip(&hands) {
        Furnisher::new(&mut map, chamber, definitions, rng).furnish(hand, diagnostics);
    }
    carve::pierce(&mut map, &chambers);
    Ok(Generated { chambers, drawings: hands.iter().map(deck::Hand::title).collect(), map })
}
