//! Which of a chunk's openings leads to which, found by a flood fill.

use std::ops::Range;

use enumset::EnumSet;

use super::{Cell, Definitions, Fill, Port, gem_value, is_exit};
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Size};
use crate::model::passage::{Ground, Passage};
use crate::model::sorted::{VecMap, VecSet};

/// What a walk from one port to another takes and yields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Crossing {
    /// The keys that the player must bring.
    pub needs: VecSet<Element>,
    /// The keys that can be picked up on the way.
    pub gives: VecSet<Element>,
    /// The gems within reach.
    pub gems: u32,
}

/// A run of border cells that the player can enter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Opening {
    pub side: Direction,
    pub cells: Range<i32>,
}

/// A chunk's openings, and the walks between them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crossings {
    openings: Vec<Opening>,
    /// By their ports; an opening goes by its first cell.
    walks: VecMap<(Port, Port), Crossing>,
    has_exit: bool,
}

impl Crossings {
    pub fn flood(cells: &Grid<Cell>, definitions: &Definitions) -> Self {
        let terrain = Terrain::new(cells, definitions);
        let openings = terrain.openings();
        let doors = openings.iter().map(|opening| Port::Door(opening.side, opening.cells.start));
        let locks: VecSet<_> =
            terrain.passages.cells().iter().filter_map(|p| Some((*p)?.lock?.element())).collect();
        let (mut walks, mut onwards) = (VecMap::new(), Onwards::new());
        for from in doors.clone().chain([Port::Start]) {
            let unaided = terrain.walk(terrain.entrance(from), VecSet::new());
            let foreign = VecSet::from_iter(locks.difference(&unaided.keys).copied());
            let aided = (!foreign.is_empty())
                .then(|| terrain.walk(terrain.entrance(from), foreign.clone()));
            for to in doors.clone().chain([Port::Exit]) {
                let crossing = terrain.crossing(&unaided, to, VecSet::new(), &mut onwards);
                let with_keys =
                    || terrain.crossing(aided.as_ref()?, to, foreign.clone(), &mut onwards);
                walks.extend(crossing.or_else(with_keys).map(|crossing| ((from, to), crossing)));
            }
        }
        Self { openings, walks, has_exit: !terrain.exits.is_empty() }
    }

    /// Whether the chunk holds an exit, within reach or not.
    pub fn has_exit(&self) -> bool {
        self.has_exit
    }

    pub fn openings(&self) -> &[Opening] {
        &self.openings
    }

    /// The opening that the cell at `offset` on `side` belongs to.
    pub fn opening_at(&self, side: Direction, offset: i32) -> Option<&Opening> {
        self.openings.iter().find(|opening| opening.side == side && opening.cells.contains(&offset))
    }

    /// The walk from `from` to `to`, if there is one.
    pub fn between(&self, from: Port, to: Port) -> Option<&Crossing> {
        let first_cell = |port| match port {
            Port::Door(side, at) => {
                self.opening_at(side, at).map(|o| Port::Door(side, o.cells.start))
            }
            _ => Some(port),
        };
        self.walks.get(&(first_cell(from)?, first_cell(to)?))
    }
}

/// A cell, and the direction in which the player moves into it.
type Step = (Pos, Direction);

struct Terrain<'a> {
    cells: &'a Grid<Cell>,
    passages: Grid<Option<Passage>>,
    exits: Vec<Pos>,
    gems: Vec<(Pos, u32)>,
    keys: Vec<(Pos, Element)>,
}

/// All that a walk can reach.
struct Reach {
    /// The directions in which the player can leave each cell.
    ways_on: Grid<EnumSet<Direction>>,
    keys: VecSet<Element>,
    gems: u32,
}

/// The walks that go on from a key's cell, by the keys held there.
type Onwards = VecMap<(Pos, VecSet<Element>), Reach>;

impl<'a> Terrain<'a> {
    fn new(cells: &'a Grid<Cell>, definitions: &Definitions) -> Self {
        let certain = || {
            cells.iter().filter_map(|(pos, cell)| match cell.fill {
                Fill::One(element) => Some((pos, element)),
                Fill::Weighted(_) => None,
            })
        };
        let gems = cells.iter().map(|(pos, cell)| (pos, gem_value(&cell.fill, definitions)));
        Self {
            cells,
            passages: cells.map(|cell| cell.fill.passage(definitions)),
            exits: certain()
                .filter(|&(_, e)| is_exit(e, definitions))
                .map(|(pos, _)| pos)
                .collect(),
            gems: gems.filter(|&(_, value)| value > 0).collect(),
            keys: certain()
                .filter_map(|(pos, element)| Some((pos, element.key()?.element())))
                .collect(),
        }
    }

    fn border(&self, side: Direction, offset: i32) -> Pos {
        self.passages.size().border(side, offset)
    }

    fn openings(&self) -> Vec<Opening> {
        let Size { width, height } = self.passages.size();
        let mut openings: Vec<Opening> = Vec::new();
        for side in Direction::ALL {
            let passage = |offset| self.passages[self.border(side, offset)];
            for offset in 0..if side.is_horizontal() { height } else { width } {
                let here = passage(offset);
                let widens = offset > 0
                    && [here, passage(offset - 1)]
                        == [Some(Passage::of(Element::EMPTY_SPACE, None)); 2];
                match openings.last_mut() {
                    Some(last) if widens => last.cells.end += 1,
                    _ if here
                        .is_some_and(|it| it.sides.contains(side) || it.ground == Ground::Port) =>
                    {
                        openings.push(Opening { side, cells: offset..offset + 1 });
                    }
                    _ => {}
                }
            }
        }
        openings
    }

    fn entrance(&self, port: Port) -> Option<Step> {
        match port {
            Port::Door(side, offset) => Some((self.border(side, offset), side.opposite())),
            // Of several players, the game keeps the last.
            Port::Start => (self.cells.iter().filter(|(_, cell)| cell.fill.is_player()).last())
                .map(|(pos, _)| (pos, Direction::Down)),
            Port::Exit | Port::Inset(..) => None,
        }
    }

    /// Floods from `entrance` with `keys`, and again whenever that finds another key.
    fn walk(&self, entrance: Option<Step>, mut keys: VecSet<Element>) -> Reach {
        loop {
            let mut ways_on = self.passages.map(|_| EnumSet::empty());
            let mut pending: Vec<Step> = entrance.into_iter().collect();
            while let Some((pos, heading)) = pending.pop() {
                let Some(Some(passage)) = self.passages.get(pos) else { continue };
                let locked = passage.lock.is_some_and(|lock| !keys.contains(&lock.element()));
                if passage.sides.contains(heading.opposite()) && !locked {
                    let ways =
                        if passage.ground == Ground::Port { heading.into() } else { passage.sides };
                    pending.extend((ways - ways_on[pos]).iter().map(|way| (pos.step(way), way)));
                    ways_on[pos] |= ways;
                }
            }
            let before = keys.len();
            keys.extend(self.keys.iter().filter(|(pos, _)| !ways_on[*pos].is_empty()).map(|k| k.1));
            if keys.len() == before {
                let reached = self.gems.iter().filter(|(pos, _)| !ways_on[*pos].is_empty());
                return Reach { gems: reached.map(|(_, value)| value).sum(), ways_on, keys };
            }
        }
    }

    fn arrives(&self, reach: &Reach, port: Port) -> bool {
        let leaves = |pos, way| reach.ways_on.get(pos).is_some_and(|ways| ways.contains(way));
        match port {
            Port::Door(side, offset) => leaves(self.border(side, offset), side),
            Port::Exit => self.exits.iter().any(|exit| {
                Direction::ALL.into_iter().any(|way| leaves(exit.step(way.opposite()), way))
            }),
            Port::Start | Port::Inset(..) => false,
        }
    }

    fn crossing(
        &self,
        reach: &Reach,
        to: Port,
        needs: VecSet<Element>,
        onwards: &mut Onwards,
    ) -> Option<Crossing> {
        self.arrives(reach, to).then_some(())?;
        let mut gives = VecSet::new();
        for &(pos, key) in self.keys.iter().filter(|(pos, _)| !reach.ways_on[*pos].is_empty()) {
            // A key behind a one-way port is no use to a player who then cannot go on.
            let mut leads_on = || {
                let walk = || self.walk(Some((pos, Direction::Down)), reach.keys.clone());
                self.arrives(onwards.entry((pos, reach.keys.clone())).or_insert_with(walk), to)
            };
            if !gives.contains(&key) && leads_on() {
                gives.insert(key);
            }
        }
        Some(Crossing { needs, gives, gems: reach.gems })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::syntax::DEFAULT_SYMBOLS;
    use Direction::*;

    fn flood(rows: &[&str]) -> Crossings {
        let symbols = [DEFAULT_SYMBOLS, &[('>', Element::SP_PORT_RIGHT)]].concat();
        let cell = |it| Cell::of(symbols.iter().find(|known| known.0 == it).unwrap().1);
        let size = Size::new(rows[0].len() as i32, rows.len() as i32);
        let cells = Grid::from_cells(size, rows.concat().chars().map(cell).collect());
        Crossings::flood(&cells.unwrap(), &Definitions::default())
    }

    #[test]
    fn openings_connect_only_through_open_cells() {
        let crossings = flood(&["#  ###", ".*.#..", "####E#"]);
        assert_eq!(crossings.opening_at(Up, 2).unwrap().cells, 1..3);
        assert_eq!(crossings.between(Port::Door(Left, 1), Port::Door(Up, 2)).unwrap().gems, 1);
        assert_eq!(crossings.between(Port::Door(Left, 1), Port::Door(Right, 1)), None);
        assert!(crossings.between(Port::Door(Right, 1), Port::Exit).is_some());
    }

    #[test]
    fn a_port_leads_one_way() {
        let crossings = flood(&["###", ".>.", "###"]);
        assert!(crossings.between(Port::Door(Left, 1), Port::Door(Right, 1)).is_some());
        assert_eq!(crossings.between(Port::Door(Right, 1), Port::Door(Left, 1)), None);
    }

    #[test]
    fn a_gate_needs_a_key_from_outside_only_if_its_own_is_behind_it() {
        let crossings = flood(&["####", "15..", "####"]);
        let key = VecSet::from([Element::KEY_1]);
        let rightwards = crossings.between(Port::Door(Left, 1), Port::Door(Right, 1)).unwrap();
        assert_eq!((&rightwards.needs, &rightwards.gives), (&VecSet::new(), &key));
        let leftwards = crossings.between(Port::Door(Right, 1), Port::Door(Left, 1)).unwrap();
        assert_eq!(leftwards.needs, key);
    }
}
