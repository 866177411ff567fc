//! Proofs that no map exists, for cases that have too many combinations to try.

use crate::model::sorted::VecSet;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::catalog::{Catalog, Entry, WayOn};
use super::partial::Rejection;

/// The steps after which [`by_connectors`] leaves the question to the search.
const MOST_STEPS: usize = 4_000_000;

/// Why no map exists. A `usize` is the index of a room type, and a `u32` is a count.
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
    ConnectorsRunOut {
        kind: Option<usize>,
        most: u32,
        rejections: BTreeSet<Rejection>,
        dead: Vec<usize>,
    },
}

/// Looks for a proof by counting: the rules' limits against the supply of rooms of each type.
pub(super) fn by_rules(catalog: &Catalog) -> Option<Proof> {
    let rooms = catalog.settings.rooms;
    let spawn = catalog.entries[*catalog.roots.first()?].kind;
    let (mut least, mut most, mut males) = (0, 0, 0);
    for (kind, rule) in catalog.kinds.iter().map(|kind| &kind.rule).enumerate() {
        let is_spawn = kind == spawn;
        let needed = rule.least.max(is_spawn.into());
        let nearest = if is_spawn { 0 } else { rule.least_distance.max(1) };
        if needed > 0 && (rule.most.is_some_and(|most| most < needed) || !rule.spans(nearest)) {
            return Some(Proof::Contradiction(kind));
        }
        if needed > 0 && nearest > 1 && nearest + needed > rooms {
            return Some(Proof::TooFar(kind));
        }
        let entries = || catalog.entries.iter().filter(|entry| entry.kind == kind);
        let joining = entries().filter(|entry| entry.door.is_some());
        let pieces: BTreeSet<_> = joining.map(|entry| (entry.piece, entry.most)).collect();
        let supply: u32 = pieces
            .iter()
            .map(|&(_, most)| most.unwrap_or(rooms))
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

/// Looks for a proof in the graph of which connector leads to which. It respects the rules on
/// distance and `in_a_row`, and ignores overlaps and counts.
pub(super) fn by_connectors(catalog: &Catalog) -> Option<Proof> {
    let mut graph = Graph::explore(catalog)?;
    let kinds =
        catalog.kinds.iter().enumerate().map(|(index, kind)| (Some(index), kind.rule.least));
    let (kind, most) =
        [(None, catalog.settings.rooms)].into_iter().chain(kinds).find_map(|(kind, wanted)| {
            graph
                .most_short_of(wanted, |it| kind.is_none_or(|kind| kind == it))
                .map(|most| (kind, most))
        })?;
    let reached: VecSet<usize> = graph.states.iter().map(|state| state.socket).collect();
    let dead = reached.into_iter().filter(|&socket| catalog.sockets[socket].entries.is_empty());
    Some(Proof::ConnectorsRunOut { kind, most, rejections: graph.rejections, dead: dead.collect() })
}

/// An open connector, reduced to what the rules can tell apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ConnectorState {
    socket: usize,
    /// Capped just above the greatest distance that a rule names.
    distance: u32,
    /// The type of the rooms that lead here one after the other, and their number, if `in_a_row`
    /// limits it.
    row: Option<(usize, u32)>,
}

/// A room's type, and the states of its male connectors.
type Expansion = (usize, Vec<usize>);

#[derive(Default)]
struct Graph {
    states: Vec<ConnectorState>,
    numbers: FxHashMap<ConnectorState, usize>,
    roots: Vec<Expansion>,
    /// For each state, the rooms that may join it.
    expansions: Vec<BTreeSet<Expansion>>,
    rejections: BTreeSet<Rejection>,
    steps: usize,
}

impl Graph {
    fn explore(catalog: &Catalog) -> Option<Self> {
        let bounds = catalog
            .kinds
            .iter()
            .map(|it| it.rule.least_distance.max(it.rule.most_distance.unwrap_or(0)));
        let max_distance = bounds.max()? + 1;
        let spawn = catalog.entries[*catalog.roots.first()?].kind;
        let mut graph = Self::default();
        for &root in &catalog.roots {
            let expansion = graph.grow(catalog, &catalog.entries[root], 1, 1);
            graph.roots.push(expansion);
        }
        while let Some(&ConnectorState { socket, distance, row }) =
            graph.states.get(graph.expansions.len())
        {
            let mut expansions = BTreeSet::new();
            for entry in
                catalog.sockets[socket].entries.iter().map(|&entry| &catalog.entries[entry])
            {
                let (kind, rule) = (entry.kind, &catalog.kinds[entry.kind].rule);
                let length = 1 + row.filter(|&(of, _)| of == kind).map_or(0, |(_, length)| length);
                if rule.most.is_some_and(|most| most <= u32::from(kind == spawn)) {
                    graph.rejections.insert(Rejection::Most(kind));
                } else if !rule.spans(distance) {
                    graph.rejections.insert(Rejection::Distance(kind));
                } else if rule.in_a_row.is_some_and(|most| length > most) {
                    graph.rejections.insert(Rejection::InARow(kind));
                } else {
                    expansions.insert(graph.grow(
                        catalog,
                        entry,
                        max_distance.min(distance + 1),
                        length,
                    ));
                }
                graph.spend(8)?;
            }
            graph.expansions.push(expansions);
        }
        Some(graph)
    }

    fn grow(&mut self, catalog: &Catalog, entry: &Entry, distance: u32, length: u32) -> Expansion {
        let row = catalog.kinds[entry.kind].rule.in_a_row.map(|_| (entry.kind, length));
        let number = |&WayOn { socket, .. }: &WayOn| {
            *self.numbers.entry(ConnectorState { socket, distance, row }).or_insert_with_key(
                |&state| {
                    self.states.push(state);
                    self.states.len() - 1
                },
            )
        };
        (entry.kind, entry.exits.iter().map(number).collect())
    }

    /// The most rooms that a map can have of the types that `counts` accepts, if that is certainly
    /// less than `wanted`.
    fn most_short_of(&mut self, wanted: u32, counts: impl Fn(usize) -> bool) -> Option<u32> {
        let mut most = vec![0; self.states.len()];
        let yield_of = |(kind, next): &Expansion, most: &[u32]| {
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
                    self.expansions[state].iter().map(|it| yield_of(it, &most)).max().unwrap_or(0);
                settled &= std::mem::replace(&mut most[state], best) == best;
                self.spend(1 + self.expansions[state].len())?;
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
