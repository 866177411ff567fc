//! One chunk with a path around it, for trying it out.

use enumset::EnumSet;

use super::assemble::Assembler;
use crate::contracts::{self, Kit, MOST_BROUGHT, Room, Terms};
use crate::diag::{Diagnostic, Error};
use crate::layout::Area;
use crate::layout::Theme;
use crate::model::element::{Element, Key, Property};
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::model::passage::{Ground, Passage};
use crate::model::rng::Rng;
use crate::model::sorted::Order;
use crate::sim::{Refusal, Simulation};
use crate::source::chunk::{Chunk, Crossings, Opening, Port};

/// A chunk in a path of sand, with the player, the exit and the items that it may need.
///
/// The chunk's solutions have no part in it, so a tape that was recorded here keeps playing.
pub(super) struct Trial<'a> {
    terms: Terms<'a>,
    pub cells: Grid<Element>,
    /// The chunk's place in the level, which has a frame around `cells`.
    pub rect: Rect,
    pub openings: Vec<Opening>,
    pub has_player: bool,
    /// What lies on the path: all that a crossing of the chunk may ask the player to bring.
    pub kit: Kit,
}

impl<'a> Trial<'a> {
    /// `seed` draws the weighted cells.
    pub fn new(chunk: &Chunk, terms: Terms<'a>, seed: u64) -> Result<Self, Diagnostic> {
        let inside = within_path(chunk, chunk.cells.size())?;
        let mut rng = Rng::new(seed, 0);
        let mut cells = Grid::filled(inside.grown(1).size, Element::SAND);
        chunk.cells.iter().for_each(|(pos, cell)| cells[inside.at(pos)] = cell.fill.draw(&mut rng));
        // A port leads only to a free cell.
        for pos in inside.positions() {
            let custom = terms.definitions.custom(cells[pos]);
            if Passage::of(cells[pos], custom).ground == Ground::Port {
                let outside = pos.neighbours().into_iter().filter(|&it| !inside.contains(it));
                outside.for_each(|it| cells[it] = Element::EMPTY_SPACE);
            }
        }

        let flood = &Crossings::flood(&chunk.cells, terms.definitions);
        let room = Room { chunk, flood, uses: EnumSet::empty(), guides: &[] };
        let openings = contracts::openings(room, terms.definitions);
        let has_player = cells.cells().iter().any(|element| element.has(Property::Player));
        let (first_row, last_row) = if terms.heading == Direction::Up {
            (inside.bottom(), 0)
        } else {
            (0, inside.bottom())
        };
        if !has_player {
            let way_in = openings.iter().find(|opening| opening.side == terms.heading.opposite());
            let column = way_in.map_or(0, |opening| opening.cells.start + 1);
            cells[Pos::new(column, first_row)] = Element::PLAYER_1;
        }
        if !flood.has_exit() {
            cells[Pos::new(inside.right(), last_row)] = Element::EXIT_CLOSED;
        }
        let kit = if has_player { Kit::default() } else { most_needed(chunk, terms) };
        let path = cells.rect().positions().filter(|&it| !inside.contains(it));
        let mut path: Vec<Pos> = path.filter(|&it| cells[it] == Element::SAND).collect();
        path.order_by_key(|pos| (pos.y.abs_diff(first_row), pos.x));
        for (pos, item) in path.into_iter().zip(kit.items(terms.supply)) {
            cells[pos] = item;
        }
        let rect = Rect::new(Pos::new(2, 2), inside.size);
        Ok(Self { terms, cells, rect, openings, has_player, kit })
    }

    /// Its level, without a name or messages.
    pub fn level(&self) -> Result<Level, Error> {
        let Terms { settings, definitions, .. } = self.terms;
        let (author, settings, envelopes) = (String::new(), settings.clone(), &Default::default());
        let area = Area { cells: self.cells.clone(), ..Area::default() };
        let theme = Theme::default();
        let assembler = Assembler { author, settings, gems: None, envelopes, definitions, theme };
        Ok(assembler.baked(String::new(), area)?.level()?)
    }

    /// A game of `level` in which the player is about to come in by `port`, with `kit`.
    pub fn enter(
        &self,
        level: &Level,
        seed: u32,
        port: Port,
        kit: Kit,
    ) -> Result<Simulation, Refusal> {
        let mut game = Simulation::new(level, seed)?;
        if let Port::Door(side, at) = port {
            let porch = self.rect.at(self.rect.size.border(side, at)).step(side);
            if game.player() != Some(porch) {
                game.place([(porch, Element::EMPTY_SPACE)].into_iter());
                game.stand_player(porch);
            }
            let supply = self.terms.supply.map(|supply| vec![supply; kit.supply.into()]);
            game.equip(kit.keys, kit.white_keys.into(), supply.unwrap_or_default());
        }
        Ok(game)
    }
}

/// The place of the room `chunk`, which takes `size`, in an area with a path around it.
pub(super) fn within_path(chunk: &Chunk, size: Size) -> Result<Rect, Diagnostic> {
    let inside = Rect::new(Pos::new(1, 1), size);
    let (framed, most) = (inside.grown(2).size, Level::MAX_SIZE);
    if framed.width > most.width || framed.height > most.height {
        let message = format!("`{}` leaves no room for a path around it", chunk.name);
        let error = Diagnostic::error(message).maybe_at(chunk.span.as_ref());
        return Err(error.hint("play the whole set instead"));
    }
    Ok(inside)
}

/// A key for each kind of gate in `chunk`, and as much dynamite as a crossing may ask for.
pub(super) fn most_needed(chunk: &Chunk, terms: Terms<'_>) -> Kit {
    let cells = chunk.cells.cells().iter().flat_map(|cell| cell.fill.outcomes(terms.definitions));
    let locks: EnumSet<Key> = cells.filter_map(Element::lock).collect();
    Kit {
        keys: locks - Key::White,
        white_keys: if locks.contains(Key::White) { MOST_BROUGHT } else { 0 },
        supply: terms.supply.map_or(0, |_| MOST_BROUGHT),
    }
}
