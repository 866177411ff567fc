//! A level of steel in which rooms are set up to be played.

use super::contract::Kit;
use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::sim::Simulation;
use crate::source::chunk::Outline;

/// The gems that a stage asks for. Its exits stay shut, and the gems collected can be read off.
pub(super) const STAGE_GEMS: u32 = 9000;

/// Where the player waits while the rooms play by themselves.
pub(super) const WINGS: Pos = Pos::new(0, 0);

/// The steel around and between rooms: a porch before each door, and a wall behind it.
const MARGIN: i32 = 2;

pub(super) struct Stage {
    blank: Simulation,
    pub places: Vec<Rect>,
}

impl Stage {
    /// A stage for rooms that lie as `places` do. None if the playfield is too small.
    pub fn new(level: &Level, places: &[Rect]) -> Option<Self> {
        let farthest = |edge: fn(Rect) -> i32| places.iter().copied().map(edge).max();
        let all = Size::new(farthest(Rect::right)?, farthest(Rect::bottom)?);
        let spare = (Level::MAX_SIZE.width - all.width).min(Level::MAX_SIZE.height - all.height);
        let margin = Some((spare / 2).min(MARGIN)).filter(|&margin| margin > 0)?;
        let mut level = level.clone();
        level.map = Grid::filled(Rect::new(WINGS, all).grown(margin).size, Element::STEELWALL);
        level.map[WINGS] = Element::PLAYER_1;
        // A map of nothing but Boulder Dash elements would be played by that game's rules.
        let far_corner = Pos::new(all.width + 2 * margin - 1, 0);
        level.map[far_corner] = Element::WALL;
        let place = |rect: &Rect| Rect::new(rect.origin.offset(margin, margin), rect.size);
        let blank = Simulation::new(&level, 1).ok()?;
        Some(Self { blank, places: places.iter().map(place).collect() })
    }

    /// The empty stage, with the generator at `seed`.
    pub fn start(&self, seed: u32) -> Simulation {
        self.blank.restarted(seed).unwrap_or_else(|_| self.blank.clone())
    }
}

/// Places for rooms of `sizes` below each other, with steel between them.
pub(super) fn apart(sizes: impl IntoIterator<Item = Size>) -> Vec<Rect> {
    let place = |top: &mut i32, size: Size| {
        let rect = Rect::new(Pos::new(0, *top), size);
        *top = rect.bottom() + 2 * MARGIN - 1;
        Some(rect)
    };
    sizes.into_iter().scan(0, place).collect()
}

/// Places for two rooms. The second lies on `side` of the first, which is down or right, and `shift`
/// cells further along that side.
pub(super) fn side_by_side(
    [first, second]: [Size; 2],
    (side, shift): (Direction, i32),
) -> Vec<Rect> {
    let (own, other) = ((-shift).max(0), shift.max(0));
    let [at, next] = match side.is_horizontal() {
        true => [Pos::new(0, own), Pos::new(first.width, other)],
        false => [Pos::new(own, 0), Pos::new(other, first.height)],
    };
    vec![Rect::new(at, first), Rect::new(next, second)]
}

/// A room that has been put into a game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Staged {
    pub rect: Rect,
    /// The cell in which it draws the player.
    pub start: Option<Pos>,
    /// The lamps, Sokoban pieces and penguins that it has brought.
    pub conditions: u32,
}

/// Puts `cells` at `rect`, but leaves the player in the wings.
pub(super) fn put(game: &mut Simulation, rect: Rect, cells: &Grid<Element>) -> Staged {
    let without_player = |element: Element| match element {
        Element::SOKOBAN_FIELD_PLAYER => Element::SOKOBAN_FIELD_EMPTY,
        _ if element.has(Property::Player) => Element::EMPTY_SPACE,
        _ => element,
    };
    let before = game.unmet_conditions();
    game.place(cells.iter().map(|(pos, &element)| (rect.at(pos), without_player(element))));
    let players = cells.iter().filter(|&(_, &element)| without_player(element) != element);
    let start = players.last().map(|(pos, _)| rect.at(pos));
    Staged { rect, start, conditions: game.unmet_conditions() - before }
}

pub(super) fn set(game: &mut Simulation, pos: Pos, element: Element) {
    game.place([(pos, element)].into_iter());
}

pub(super) fn equip(game: &mut Simulation, kit: Kit, supply: Option<Element>) {
    let inventory = supply.map_or(Vec::new(), |supply| vec![supply; kit.supply.into()]);
    game.equip(kit.keys, kit.white_keys.into(), inventory);
}

/// What the player of `game` carries.
pub(super) fn kit_of(game: &Simulation, supply: Option<Element>) -> Kit {
    let (keys, white_keys) = game.keys();
    let on_top = game.inventory().iter().rev().take_while(|&&item| Some(item) == supply).count();
    let few = |count: usize| u8::try_from(count).unwrap_or(u8::MAX);
    Kit { keys, white_keys: few(white_keys as usize), supply: few(on_top) }
}

/// A room at its place in a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site<'a> {
    pub rect: Rect,
    pub outline: &'a Outline,
}

impl Site<'_> {
    pub fn contains(self, pos: Pos) -> bool {
        self.outline.holds(self.rect, pos)
    }

    pub fn positions(self) -> impl Iterator<Item = Pos> {
        self.rect.positions().filter(move |&pos| self.contains(pos))
    }
}
