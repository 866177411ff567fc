//! Plays each chunk alone, to learn which of the flood fill's crossings a player can really make.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::model::element::{Element, Property};
use crate::model::grid::{Direction, Grid, Pos, Size};
use crate::model::level::Level;
use crate::model::rng::Rng;
use crate::model::tape::Keys;
use crate::sim::{Outcome, Simulation};
use crate::solve::{Destination, Solver};
use crate::source::chunk::{
    Cell, Chunk, Crossing, Crossings, Definitions, Fill, Port, Rehearsal, Role,
};

/// The frames for which a chunk is left alone before the player comes in.
const SETTLING: u32 = 120;

/// How often the weighted cells are drawn. A crossing has to hold each time.
const DRAWS: u64 = 2;

/// The solver's budget for one crossing, in millions.
const BUDGET: u32 = 3;

/// The rehearsals of one library, by a chunk's index and whether it is flipped.
#[derive(Debug, Default)]
pub(crate) struct Rehearsals(Mutex<BTreeMap<(usize, bool), Pending>>);

type Pending = Arc<OnceLock<Rehearsal>>;

impl Rehearsals {
    /// Plays `variant` only the first time that it is asked for.
    pub fn of(&self, id: (usize, bool), chunk: &Chunk, definitions: &Definitions) -> Rehearsal {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let pending = Arc::clone(all.entry(id).or_default());
        drop(all);
        pending.get_or_init(|| rehearse(chunk, definitions)).clone()
    }
}

/// Tries the crossings by which a way up can pass through `chunk`.
fn rehearse(chunk: &Chunk, definitions: &Definitions) -> Rehearsal {
    let mut crossings = Crossings::flood(&chunk.cells, definitions);
    let flooded = crossings.clone();
    let mut stage = Stage::new(&chunk.cells, &flooded, definitions);
    let solver = Solver::new(&stage.level);
    let mut failed = Vec::new();
    let is_weighted = |cell: &Cell| cell.fill.choices().nth(1).is_some();
    let draws = if chunk.cells.cells().iter().any(is_weighted) { DRAWS } else { 1 };
    for draw in 0..draws {
        let mut rng = Rng::new(draw, 0);
        stage.draw(chunk.cells.map(|cell| cell.fill.draw(&mut rng)));
        crossings.retain(|from, to, crossing| {
            let holds = !is_climbed(chunk.role, from, to)
                || stage.holds(&solver, from, to, crossing)
                || (!std::mem::take(&mut crossing.gives).is_empty()
                    && stage.holds(&solver, from, to, crossing));
            failed.extend((!holds).then_some((from, to)));
            holds
        });
    }
    Rehearsal { crossings, failed }
}

/// Whether a way up can take the crossing. It never comes in at the top or leaves at the bottom.
fn is_climbed(role: Role, from: Port, to: Port) -> bool {
    let side = |port| match port {
        Port::Door(side, _) => Some(side),
        Port::Start | Port::Exit => None,
    };
    role != Role::Side
        && (from == Port::Start) == (role == Role::Start)
        && (to == Port::Exit || role != Role::Exit)
        && side(from) != Some(Direction::Up)
        && side(to) != Some(Direction::Down)
        && (side(from) != side(to) || from == Port::Start)
}

/// A level of one chunk in steel, with a porch before each opening.
struct Stage<'a> {
    level: Level,
    crossings: &'a Crossings,
    size: Size,
    /// The steel on each side, in which the player waits with the keys that a crossing needs.
    margin: i32,
    /// The level's map without a player, and the player's cell in a start chunk.
    map: Grid<Element>,
    start: Option<Pos>,
    /// The game that is ready at each entrance tried so far, if the player can be there.
    entrances: BTreeMap<(Option<Pos>, BTreeSet<Element>), Option<Simulation>>,
}

impl<'a> Stage<'a> {
    fn new(cells: &Grid<Cell>, crossings: &'a Crossings, definitions: &Definitions) -> Self {
        let mut level = Level::new(Grid::default());
        level.settings.time = 0;
        definitions.install(&mut level, cells.cells().iter().flat_map(|cell| cell.fill.choices()));
        // The solver reads from the map which elements there are.
        level.map = cells.map(|cell| cell.fill.choices().last().unwrap_or_default());
        let margin = 2 + crossings.most_keys_needed() as i32;
        let (map, entrances) = Default::default();
        Self { level, crossings, size: cells.size(), margin, map, start: None, entrances }
    }

    fn draw(&mut self, cells: Grid<Element>) {
        let margin = self.margin;
        self.map = Grid::from_fn(cells.rect().grown(margin).size, |pos| {
            cells.get(pos.offset(-margin, -margin)).copied().unwrap_or(Element::STEELWALL)
        });
        for (pos, _) in cells.iter().filter(|&(_, &element)| Fill::One(element).is_player()) {
            self.start = Some(pos.offset(margin, margin));
            self.map[pos.offset(margin, margin)] = Element::EMPTY_SPACE;
        }
        for opening in self.crossings.openings() {
            for porch in self.porches(Port::Door(opening.side, opening.cells.start)) {
                // Sand keeps rocks and creatures in, but a port leads only to a free cell.
                let border = self.map[porch.step(opening.side.opposite())];
                let is_port = border.has(Property::Passable) || border.is_custom();
                self.map[porch] = if is_port { Element::EMPTY_SPACE } else { Element::SAND };
            }
        }
        self.entrances.clear();
    }

    /// The cells just outside a door.
    fn porches(&self, port: Port) -> Vec<Pos> {
        let Port::Door(side, first) = port else { return Vec::new() };
        let cells = self.crossings.opening_at(side, first).map_or(0..0, |it| it.cells.clone());
        let outside = |at| match side {
            Direction::Left => Pos::new(-1, at),
            Direction::Right => Pos::new(self.size.width, at),
            Direction::Up => Pos::new(at, -1),
            Direction::Down => Pos::new(at, self.size.height),
        };
        cells.map(|at| outside(at).offset(self.margin, self.margin)).collect()
    }

    fn holds(&mut self, solver: &Solver, from: Port, to: Port, crossing: &Crossing) -> bool {
        let (entries, outwards) = match from {
            Port::Door(side, _) => (self.porches(from).into_iter().map(Some).collect(), side),
            _ => (vec![None], Direction::Down),
        };
        let goals = match to {
            Port::Door(..) => self.porches(to).into_iter().map(Some).collect(),
            _ => vec![None],
        };
        // Each entry is paired with one goal, so that a wide opening costs no more than its width.
        (0..entries.len().max(goals.len())).any(|index| {
            let (porch, goal) = (entries[index % entries.len()], goals[index % goals.len()]);
            let key = (porch, crossing.needs.clone());
            if !self.entrances.contains_key(&key) {
                let game = self.enter(porch, outwards, &crossing.needs);
                self.entrances.insert(key.clone(), game);
            }
            // What cannot be simulated is left to the flood fill.
            self.entrances[&key].as_ref().is_none_or(|game| {
                let destination = Destination { cell: goal, keys: &crossing.gives };
                game.outcome() == Outcome::Playing && solver.can_reach(game, destination, BUDGET)
            })
        })
    }

    /// Puts the player behind `porch`, or at the start, and lets the chunk come to rest.
    fn enter(
        &mut self,
        porch: Option<Pos>,
        outwards: Direction,
        keys: &BTreeSet<Element>,
    ) -> Option<Simulation> {
        self.level.map = self.map.clone();
        let Some(mut at) = porch else {
            self.level.map[self.start?] = Element::PLAYER_1;
            return Simulation::new(&self.level, 1).ok();
        };
        for &element in keys.iter().chain([&Element::PLAYER_1]) {
            at = at.step(outwards);
            self.level.map[at] = element;
        }
        let mut game = Simulation::new(&self.level, 1).ok()?;
        for _ in 0..SETTLING {
            game.step(Keys::NONE).ok()?;
        }
        Some(game)
    }
}
