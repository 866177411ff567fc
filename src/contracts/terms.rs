//! What contracts are asked for: the rooms, and the floor that they are for.

use enumset::{EnumSet, EnumSetType};

use super::guide::Guide;
use crate::model::element::Element;
use crate::model::grid::Direction;
use crate::model::level::Settings;
use crate::source::chunk::{Chunk, Crossings, Definitions};

/// What all contracts of a floor are made under.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    pub settings: &'a Settings,
    pub definitions: &'a Definitions,
    /// The side by which the way leaves a row.
    pub heading: Direction,
    /// No crossing has to gather more gems than this.
    pub gems: u32,
    /// The kind of dynamite that is counted from room to room.
    pub supply: Option<Element>,
    /// Whether each copy of a room gets its own private elements.
    pub separates_copies: bool,
    /// Whether to play rooms in pairs, to learn which leaks and links do harm.
    pub plays_pairs: bool,
}

impl<'a> Terms<'a> {
    /// For `chunks` that are played one at a time.
    pub fn for_visits(
        chunks: &[Chunk],
        settings: &'a Settings,
        definitions: &'a Definitions,
    ) -> Self {
        let supply = usual_supply(chunks, settings);
        Self {
            settings,
            definitions,
            heading: Direction::Up,
            gems: 0,
            supply,
            separates_copies: true,
            plays_pairs: false,
        }
    }
}

/// A drawing for which a contract is wanted. The smallest room of a floor is one slot, and the
/// others cover whole slots.
#[derive(Clone, Copy)]
pub(crate) struct Room<'a> {
    pub chunk: &'a Chunk,
    /// What the flood fill makes of it.
    pub flood: &'a Crossings,
    pub uses: EnumSet<Use>,
    pub guides: &'a [Guide],
}

/// What a layout may do with a room.
#[derive(Debug, Hash, EnumSetType)]
pub(crate) enum Use {
    Start,
    Pass,
    End,
    /// Come in from the side, and leave by the same door.
    Visit,
    /// Go to each side door from wherever the player can come in, and go on from each side door.
    Branch,
}

/// The kind of dynamite that is drawn most often in `chunks` or that the player starts with.
pub(crate) fn usual_supply(chunks: &[Chunk], settings: &Settings) -> Option<Element> {
    let player = &settings.players[0];
    let cells = chunks.iter().flat_map(|chunk| chunk.cells.cells());
    let given = player.inventory.iter().copied().filter(|_| player.use_inventory);
    let all: Vec<Element> = cells.flat_map(|cell| cell.fill.choices()).chain(given).collect();
    let kinds = [Element::SP_DISK_RED, Element::EM_DYNAMITE, Element::DYNAMITE];
    let count = |kind: &Element| all.iter().filter(|&it| it == kind).count();
    kinds.into_iter().filter(|kind| count(kind) > 0).max_by_key(count)
}
