//! One placed room, while things are put into it.

use enumset::EnumSet;

use super::piece::Drawing;
use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::model::rng::Rng;
use crate::model::sorted::Order;
use crate::source::chunk::painted::{Interior, is_floor, is_open};
use crate::source::chunk::{Definitions, Fill, is_exit};

/// How far obstacles and creatures must stay from a door, the player or the exit, in cells.
const OBSTACLE_MARGIN: i32 = 1;
const CREATURE_MARGIN: i32 = 2;

/// A placed room for a recipe to fill. It refuses whatever would block a way through the room.
///
/// Places count from the room's top left cell, after it has been turned or flipped.
pub struct RoomCanvas<'a> {
    drawing: &'a Drawing,
    distance: u32,
    definitions: &'a Definitions,
    rng: &'a mut Rng,
    /// `None` for the cells outside the room.
    cells: Grid<Option<Element>>,
    interior: Interior,
    /// The steps from where the player comes in, before anything was added.
    steps: Grid<Option<u32>>,
    /// The cells of joined doors, the player and the exit.
    anchors: Vec<Pos>,
    /// The cells that hold something that was added, or support an added rock.
    taken: Grid<bool>,
}

impl<'a> RoomCanvas<'a> {
    /// The player comes in at `entrance`, which is among `anchors`.
    pub(super) fn new(
        (drawing, distance): (&'a Drawing, u32),
        cells: Grid<Option<Element>>,
        entrance: Pos,
        anchors: Vec<Pos>,
        definitions: &'a Definitions,
        rng: &'a mut Rng,
    ) -> Self {
        let open = |element| is_open(&Fill::One(element), definitions);
        let mut interior = Interior::new(cells.map(|cell| cell.is_some_and(open)));
        anchors.iter().for_each(|&pos| interior.set_open(pos, true));
        let (steps, taken) = (interior.steps_from([entrance]), cells.map(|_| false));
        Self { drawing, distance, definitions, rng, cells, interior, steps, anchors, taken }
    }

    /// The room's name.
    pub fn name(&self) -> &str {
        &self.drawing.name
    }

    /// The room's type.
    pub fn kind(&self) -> &str {
        &self.drawing.kind
    }

    /// The doors between the spawn room and this one.
    pub fn distance(&self) -> u32 {
        self.distance
    }

    /// The size of the rectangle around the room.
    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// What the cell holds; nothing outside the room.
    pub fn element(&self, pos: Pos) -> Option<Element> {
        *self.cells.get(pos)?
    }

    /// The custom element or group that the floor's chunk files define as `name`.
    pub fn defined(&self, name: &str) -> Option<Element> {
        self.definitions.get(name)
    }

    /// A random number below `bound`, which follows from the build's seed.
    pub fn below(&mut self, bound: u32) -> u32 {
        self.rng.below(bound as usize) as u32
    }

    /// Puts `element` on up to `count` random floor cells, and returns on how many.
    pub fn place(&mut self, element: Element, count: u32) -> u32 {
        self.place_on(element, count, None)
    }

    /// Puts `element` on each floor cell with a chance of `percent`, and returns on how many.
    pub fn scatter(&mut self, element: Element, percent: u32) -> u32 {
        self.scatter_on(element, percent, None)
    }

    /// Puts `element` at `pos`, and tells whether it could.
    ///
    /// The cell must be bare floor within the player's reach. An obstacle or a creature must leave
    /// all other floor within reach and keep clear of doors, and a rock must rest on firm ground.
    pub fn put(&mut self, pos: Pos, element: Element) -> bool {
        if !self.is_free(pos) || !self.can_place(element) {
            return false;
        }
        let outcomes = self.definitions.outcomes(element);
        let traits: EnumSet<Property> =
            outcomes.flat_map(|it| self.definitions.properties(it)).collect();
        let passable = is_open(&Fill::One(element), self.definitions);
        let is_creature = traits.contains(Property::CanMove) && passable;
        // A gate or a port lets only some players through.
        let gives_way = Property::EmptySpace
            | Property::Diggable
            | Property::CollectibleOnly
            | Property::Droppable;
        if is_creature || !passable || traits.is_disjoint(gives_way) {
            let margin = if is_creature { CREATURE_MARGIN } else { OBSTACLE_MARGIN };
            let surroundings = Rect::new(pos, Size::new(1, 1)).grown(margin);
            let (falls, below) = (traits.contains(Property::CanFall), pos.step(Direction::Down));
            if self.anchors.iter().any(|&anchor| surroundings.contains(anchor))
                || (falls && !self.is_firm(below))
                || self.interior.divides(pos)
            {
                return false;
            }
            if falls {
                self.taken[below] = true;
            }
            self.interior.set_open(pos, false);
        }
        (self.cells[pos], self.taken[pos]) = (Some(element), true);
        true
    }

    pub(super) fn place_on(&mut self, element: Element, count: u32, on: Option<Element>) -> u32 {
        let spots = self.spots(on).into_iter();
        spots.filter(|&pos| self.put(pos, element)).take(count as usize).count() as u32
    }

    pub(super) fn scatter_on(
        &mut self,
        element: Element,
        percent: u32,
        on: Option<Element>,
    ) -> u32 {
        let spots = self.spots(on).into_iter();
        spots.filter(|&pos| self.below(100) < percent && self.put(pos, element)).count() as u32
    }

    /// Makes sure that the room has an exit. If none is drawn, one goes on the farthest floor cell where
    /// it blocks nothing, or else into a wall; under `gravity` on the lowest. False if there is no place
    /// for it.
    pub(super) fn add_exit(&mut self, gravity: bool) -> bool {
        let steps_to = |pos: Pos| {
            Direction::ALL.iter().filter_map(|&way| *self.steps.get(pos.step(way))?).min()
        };
        let mut spots: Vec<_> = (self.cells.iter())
            .filter(|(pos, _)| !self.anchors.contains(pos))
            .filter_map(|(pos, &cell)| {
                let drawn = is_exit(cell?, self.definitions);
                let steps = steps_to(pos).or(drawn.then_some(0))?;
                let distance = (if gravity { pos.y } else { 0 }, steps);
                Some((drawn, self.is_free(pos), self.interior.is_open(pos), distance, pos))
            })
            .collect();
        spots.order();
        let fits = |&(drawn, _, open, _, pos): &_| drawn || !(open && self.interior.divides(pos));
        let Some((drawn, .., pos)) = spots.into_iter().rfind(fits) else { return false };
        if !drawn {
            self.cells[pos] = Some(Element::EXIT_CLOSED);
        }
        // The way to the exit has to stay open like any other.
        self.interior.set_open(pos, false);
        let beside = Direction::ALL.map(|way| pos.step(way)).into_iter();
        self.anchors.extend(
            beside.filter(|&at| self.interior.is_open(at) && self.steps[at].is_some()).take(1),
        );
        self.taken[pos] = true;
        true
    }

    pub(super) fn into_cells(self) -> Grid<Option<Element>> {
        self.cells
    }

    /// The free cells that hold `on`, in a random order.
    fn spots(&mut self, on: Option<Element>) -> Vec<Pos> {
        let suits =
            |&pos: &Pos| self.is_free(pos) && on.is_none_or(|on| self.cells[pos] == Some(on));
        let mut spots: Vec<Pos> = self.cells.rect().positions().filter(suits).collect();
        self.rng.shuffle(&mut spots);
        spots
    }

    fn can_place(&self, element: Element) -> bool {
        let is_defined =
            self.definitions.custom(element).is_some() || self.definitions.group(element).is_some();
        element < Element::BDX_EMPTY_SPACE
            && element.properties().is_disjoint(Property::Player | Property::Obsolete)
            && (is_defined || !(element.is_custom() || element.is_group()))
    }

    fn is_free(&self, pos: Pos) -> bool {
        self.element(pos).is_some_and(|element| {
            self.steps[pos].is_some()
                && !self.taken[pos]
                && is_floor(element, self.definitions)
                && !self.anchors.contains(&pos)
        })
    }

    /// Whether a rock on top of the cell stays until the player digs it away.
    fn is_firm(&self, pos: Pos) -> bool {
        let yields =
            Property::EmptySpace | Property::Slippery | Property::CanFall | Property::CanMove;
        self.element(pos).is_some_and(|it| self.definitions.properties(it).is_disjoint(yields))
    }
}
