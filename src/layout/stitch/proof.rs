//! Arguments that no map exists, for cases that have too many combinations to try.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::partial::Obstacle;
use super::stock::{Entry, Stock};

/// The steps after which [`by_connectors`] leaves the question to the search.
const MOST_STEPS: usize = 4_000_000;

/// The numbers are those of types, unless they are counts.
pub(super) enum Proof {
    /// The type's rule contradicts itself, or the spawn room's place.
    Contradiction(usize),
    /// The type's least distance takes more rooms than there are.
    TooFar(usize),
    /// The rules ask for this many rooms.
    TooMany(u32),
    /// The rules and the supply allow only this many rooms, of a type or in all.
    TooFew { kind: Option<usize>, most: u32 },
    /// The rooms have only so many male connectors between them.
    FewMales(u32),
    /// Even where rooms may overlap, the connectors lead to only this many.
    Stunted { kind: Option<usize>, most: u32, obstacles: BTreeSet<Obstacle>, dead: Vec<usize> },
}

/// What follows from the rules and the number of rooms of each type.
pub(super) fn by_rules(stock: &Stock) -> Option<Proof> {
    let rooms = stock.settings.rooms;
    let spawn = stock.entries[*stock.roots.first()?].kind;
    let (mut least, mut most, mut males) = (0, 0, 0);
    for (kind, rule) in stock.kinds.iter().map(|kind| &kind.rule).enumerate() {
        let is_spawn = kind == spawn;
        let needed = rule.least.max(is_spawn.into());
        let nearest = if is_spawn { 0 } else { rule.least_distance.max(1) };
        if needed > 0 && (rule.most.is_some_and(|most| most < needed) || !rule.spans(nearest)) {
            return Some(Proof::Contradiction(kind));
        }
        if needed > 0 && nearest > 1 && nearest + needed > rooms {
            return Some(Proof::TooFar(kind));
        }
        let entries = || stock.entries.iter().filter(|entry| entry.kind == kind);
        let joining = entries().filter(|entry| entry.door.is_some());
        let pieces: BTreeSet<_> = joining.map(|entry| (entry.piece, entry.once)).collect();
        let supply: u32 = pieces
            .iter()
            .map(|&(_, once)| if once { 1 } else { rooms })
            .fold(is_spawn.into(), u32::saturating_add);
        let allowed = supply.min(rule.most.unwrap_or(rooms)).min(rooms);
        if allowed < needed.min(rooms) {
            return Some(Proof::TooFew { kind: Some(kind), most: allowed });
        }
        least += needed;
        most += allowed;
        males += allowed * entries().map(|entry| entry.exits.len() as u32).max().unwrap_or(0);
    }
    if least > rooms {
        Some(Proof::TooMany(least))
    } else if most < rooms {
        Some(Proof::TooFew { kind: None, most })
    } else {
        (males > 0 && males + 1 < rooms).then_some(Proof::FewMales(males))
    }
}

/// What follows from which connector leads to which, with distances and rows but no counts.
pub(super) fn by_connectors(stock: &Stock) -> Option<Proof> {
    let mut graph = Graph::explore(stock)?;
    let kinds = stock.kinds.iter().enumerate().map(|(index, kind)| (Some(index), kind.rule.least));
    let (kind, most) =
        [(None, stock.settings.rooms)].into_iter().chain(kinds).find_map(|(kind, wanted)| {
            graph
                .most_short_of(wanted, |it| kind.is_none_or(|kind| kind == it))
                .map(|most| (kind, most))
        })?;
    let reached: BTreeSet<usize> = graph.states.iter().map(|state| state.socket).collect();
    let dead = reached.into_iter().filter(|&socket| stock.sockets[socket].entries.is_empty());
    Some(Proof::Stunted { kind, most, obstacles: graph.obstacles, dead: dead.collect() })
}

/// All that the rules can tell about an open connector from the way to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    socket: usize,
    /// Counted no further than any rule looks.
    distance: u32,
    /// The type and the length of the row that ends here, if a rule limits that.
    row: Option<(usize, u32)>,
}

/// A room's type, and the states of its male connectors.
type Growth = (usize, Vec<usize>);

#[derive(Default)]
struct Graph {
    states: Vec<State>,
    numbers: FxHashMap<State, usize>,
    roots: Vec<Growth>,
    /// For each state, the rooms that may join it.
    growths: Vec<BTreeSet<Growth>>,
    obstacles: BTreeSet<Obstacle>,
    steps: usize,
}

impl Graph {
    fn explore(stock: &Stock) -> Option<Self> {
        let bounds = stock
            .kinds
            .iter()
            .map(|it| it.rule.least_distance.max(it.rule.most_distance.unwrap_or(0)));
        let horizon = bounds.max()? + 1;
        let spawn = stock.entries[*stock.roots.first()?].kind;
        let mut graph = Self::default();
        for &root in &stock.roots {
            let growth = graph.grow(stock, &stock.entries[root], 1, 1);
            graph.roots.push(growth);
        }
        while let Some(&State { socket, distance, row }) = graph.states.get(graph.growths.len()) {
            let mut growths = BTreeSet::new();
            for entry in stock.sockets[socket].entries.iter().map(|&entry| &stock.entries[entry]) {
                let (kind, rule) = (entry.kind, &stock.kinds[entry.kind].rule);
                let length = 1 + row.filter(|&(of, _)| of == kind).map_or(0, |(_, length)| length);
                if rule.most.is_some_and(|most| most <= u32::from(kind == spawn)) {
                    graph.obstacles.insert(Obstacle::Most(kind));
                } else if !rule.spans(distance) {
                    graph.obstacles.insert(Obstacle::Distance(kind));
                } else if rule.in_a_row.is_some_and(|most| length > most) {
                    graph.obstacles.insert(Obstacle::InARow(kind));
                } else {
                    growths.insert(graph.grow(stock, entry, horizon.min(distance + 1), length));
                }
                graph.spend(8)?;
            }
            graph.growths.push(growths);
        }
        Some(graph)
    }

    fn grow(&mut self, stock: &Stock, entry: &Entry, distance: u32, length: u32) -> Growth {
        let row = stock.kinds[entry.kind].rule.in_a_row.map(|_| (entry.kind, length));
        let number = |&(_, socket): &(usize, usize)| {
            *self.numbers.entry(State { socket, distance, row }).or_insert_with_key(|&state| {
                self.states.push(state);
                self.states.len() - 1
            })
        };
        (entry.kind, entry.exits.iter().map(number).collect())
    }

    /// The most rooms of the types that `counts` accepts, if that is surely less than `wanted`.
    fn most_short_of(&mut self, wanted: u32, counts: impl Fn(usize) -> bool) -> Option<u32> {
        let mut most = vec![0; self.states.len()];
        let yield_of = |(kind, next): &Growth, most: &[u32]| {
            wanted
                .min(u32::from(counts(*kind)) + next.iter().map(|&state| most[state]).sum::<u32>())
        };
        loop {
            let total = self
                .roots
                .iter()
                .map(|root| yield_of(root, &most))
                .max()
                .filter(|&it| it < wanted)?;
            let mut settled = true;
            for state in (0..most.len()).rev() {
                let best =
                    self.growths[state].iter().map(|it| yield_of(it, &most)).max().unwrap_or(0);
                settled &= std::mem::replace(&mut most[state], best) == best;
                self.spend(1 + self.growths[state].len())?;
            }
            if settled {
                return Some(total);
            }
        }
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps <= MOST_STEPS).then_some(())
    }
}
