//! A map's rules as plain numbers, for the game's search.

use enumset::{EnumSet, EnumSetType};

use super::Stock;
use super::pattern::Mate;
use crate::contracts::Kit;
use crate::diag::Diagnostic;
use crate::layout::stitch::catalog::{Catalog, Entry};
use crate::layout::stitch::holdings::Holdings;
use crate::model::grid::{Pos, Size};
use crate::model::sorted::VecSet;
use crate::source::chunk::Appears;
use crate::source::manifest::stitch_settings::TypeRule;

/// The keys and words that one register has bits for, besides its first.
const MOST_FLAGS: usize = 11;

/// What a room is placed as. A side room is far if it lies farther from the spawn room than the exit.
#[derive(Debug, PartialOrd, Ord, EnumSetType)]
pub(crate) enum Role {
    EarlySide,
    EarlyFarSide,
    LateSide,
    LateFarSide,
    Way,
    /// On the way, when it is time for the next lock.
    DueWay,
    End,
}

/// All that the search goes by, besides the patterns.
#[derive(Clone, Debug)]
pub(crate) struct Search {
    pub area: Size,
    pub rooms: usize,
    /// The least and the greatest of the distances that the exit is meant to have.
    pub lengths: (usize, usize),
    /// The rooms that `least` and `exactly once` ask for, and the locks before the exit's room.
    pub owed: usize,
    pub locks: usize,
    /// The keys and words that those wait for.
    pub boons: usize,
    pub least_gems: usize,
    pub offers: Vec<Offer>,
}

/// A type's name, and its rule less the rooms that have to appear anyway.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KindRule {
    name: String,
    pub least: usize,
    pub most: usize,
    pub in_a_row: usize,
    pub distances: (usize, usize),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PieceRule {
    name: String,
    pub limit: Option<usize>,
    pub is_required: bool,
    /// Whether the limit counts over all floors.
    pub lasts: bool,
}

/// One way to add a room. Those that are tested alike sort together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Offer {
    pub kind: KindRule,
    pub piece: PieceRule,
    pub roles: EnumSet<Role>,
    pub weight: u32,
    /// The flag of each key and word that it needs, those that it gives together, and one of those
    /// that the way waits for. Flag 1 is always set.
    pub needs: Vec<usize>,
    pub gives: usize,
    pub boon: usize,
    /// White keys and dynamite.
    pub spends: [usize; 2],
    pub earns: [usize; 2],
    /// For each `key_distance`, the range in which the doors from the key's room, plus 1, have to be.
    /// Without that room, the number is 0.
    pub key_distances: Vec<(usize, usize)>,
    /// Its female connector; none for a spawn room.
    pub class: Option<(usize, i32)>,
    pub anchor: Pos,
    pub shape: usize,
    /// A bit for each door that leads on, and for each that is walled up in any case.
    pub exits: usize,
    pub walled: usize,
    pub is_lock: bool,
    /// Off the way, the player does not count on it, nor on what lies behind it.
    pub is_avoided: bool,
    pub gems: usize,
}

fn has_boss(catalog: &Catalog) -> bool {
    catalog
        .entries
        .iter()
        .map(|it| &catalog.kinds[it.kind])
        .any(|it| it.is_boss && it.rule.most != Some(0))
}

/// Whether the room of `entry` is one that can have the exit.
pub(super) fn may_end(catalog: &Catalog, entry: &Entry) -> bool {
    let is_boss = |it: &Entry| catalog.kinds[it.kind].is_boss;
    let is_locked_boss = |it: &Entry| is_boss(it) && catalog.lock(it.piece).is_some();
    match has_boss(catalog) {
        true if catalog.entries.iter().any(is_locked_boss) => is_locked_boss(entry),
        true => is_boss(entry),
        false => catalog.lock(entry.piece).is_none(),
    }
}

/// All that it takes to get to each of the doors of `entry`.
pub(super) fn needs(entry: &Entry) -> Holdings {
    entry.exits.iter().fold(entry.needs, |all, it| all.and(it.needs.into()))
}

fn counts(kit: Kit) -> [usize; 2] {
    [kit.white_keys, kit.supply].map(usize::from)
}

impl Stock {
    /// The entries that a map may have, with their indices.
    pub(super) fn entries(&self) -> impl Iterator<Item = (usize, &Entry)> + Clone {
        self.catalog.entries.iter().enumerate().filter(|it| self.facts[it.0].is_some())
    }

    pub(super) fn roles(&self, index: usize) -> EnumSet<Role> {
        use Role::*;
        let (catalog, entry) = (&self.catalog, &self.catalog.entries[index]);
        let Some(facts) = self.facts[index] else { return EnumSet::empty() };
        let (lock, is_boss) = (catalog.lock(entry.piece), catalog.kinds[entry.kind].is_boss);
        let only = |holds: bool, roles: EnumSet<Role>| if holds { roles } else { EnumSet::empty() };
        let is_paced = entry.door.is_some() && lock.is_some_and(|it| it.distance.is_none());
        let way = only(!entry.exits.is_empty() && !is_boss, only(!is_paced, Way.into()) | DueWay);
        let is_free = needs(entry) == Holdings::default()
            && (facts.returns || entry.gives == Holdings::default());
        let early = only(is_free && !is_boss, EarlySide | EarlyFarSide);
        let sides = only(lock.is_none() && entry.door.is_some(), early | LateSide | LateFarSide);
        let near = only(may_end(catalog, entry), EarlyFarSide | LateFarSide);
        way | (sides - near) | only(facts.ends, End.into())
    }

    /// The searches that keep its rules, from the one with the most side rooms.
    pub fn searches(&self) -> Result<Vec<Search>, Diagnostic> {
        let rules = Vec::from_iter(self.catalog.kinds.iter().map(|it| it.rule));
        let first = self.search(&rules)?;
        let boss = self.catalog.kinds.iter().find(|it| it.is_boss);
        let longest = boss
            .and_then(|it| it.rule.most_distance)
            .map_or(first.rooms - 1, |it| (first.rooms - 1).min(it as usize));
        let mut all = vec![
            first.lengths,
            ((first.lengths.1 + longest) / 2, (first.lengths.1 + longest).div_ceil(2)),
            (longest, longest),
        ];
        all.dedup();
        Ok(all.into_iter().map(|lengths| Search { lengths, ..first.clone() }).collect())
    }

    /// `search` with one rule loosened, in each way, and how to write that.
    pub fn looser(&self, search: &Search) -> Vec<(String, Search)> {
        type Loosen = fn(&mut TypeRule);
        const KEYS: [(&str, Loosen); 5] = [
            ("least", |it| it.least /= 2),
            ("most", |it| it.most = None),
            ("in_a_row", |it| it.in_a_row = None),
            ("least_distance", |it| it.least_distance /= 2),
            ("most_distance", |it| it.most_distance = None),
        ];
        let rules = Vec::from_iter(self.catalog.kinds.iter().map(|it| it.rule));
        let mut all = Vec::new();
        for ((index, kind), (key, loosen)) in
            self.catalog.kinds.iter().enumerate().flat_map(|it| KEYS.map(|key| (it, key)))
        {
            let mut loose = rules.clone();
            loosen(&mut loose[index]);
            let is_given =
                self.catalog.settings.types.get(&kind.name).is_some_and(|it| *it == kind.rule);
            let search = self.search(&loose).ok().filter(|_| is_given && loose != rules);
            all.extend(search.map(|it| (format!("`{key}` of the type `{}`", kind.name), it)));
        }
        let mut other = |name: &str, change: &dyn Fn(&mut Search)| {
            let mut changed = search.clone();
            change(&mut changed);
            all.push((name.to_owned(), changed));
        };
        other("`gems_needed`", &|it| it.least_gems = 0);
        other("how often a room may appear", &|it| {
            it.offers
                .iter_mut()
                .filter(|it| !it.piece.is_required)
                .for_each(|it| it.piece.limit = None)
        });
        other("`key_distance`", &|it| it.offers.iter_mut().for_each(|it| it.key_distances.clear()));
        other(&format!("the play area of {}", search.area), &|it| it.area = Size::new(90, 90));
        all
    }

    fn search(&self, rules: &[TypeRule]) -> Result<Search, Diagnostic> {
        let (catalog, rooms) = (&self.catalog, self.catalog.settings.rooms as usize);
        let flags = VecSet::from_iter(self.entries().flat_map(|it| needs(it.1).flags()));
        if flags.len() > MOST_FLAGS {
            let message = format!(
                "the rooms need {} keys and words, and the game can follow {MOST_FLAGS}",
                flags.len()
            );
            return Err(Diagnostic::error(message).hint("let rooms share their `needs`"));
        }
        let bits = |it: Holdings| {
            Vec::from_iter(it.flags().filter_map(|it| Some(2 << flags.binary_search(&it).ok()?)))
        };
        let is_required =
            |piece: usize| catalog.pieces[piece].drawing.rules.appears == Appears::ExactlyOnce;
        let waiting = self.entries().filter(|(_, it)| {
            is_required(it.piece) || catalog.kinds[it.kind].is_boss || rules[it.kind].least > 0
        });
        let awaited = VecSet::from_iter(waiting.flat_map(|it| bits(needs(it.1))));
        let kind_rule = |(kind, rule): (usize, &TypeRule)| {
            let (name, is_boss) = (
                catalog.kinds[kind].name.clone(),
                catalog.kinds[kind].is_boss && has_boss(catalog),
            );
            let required = catalog
                .required
                .iter()
                .filter(|&&it| catalog.pieces[it].drawing.kind == name)
                .count();
            let or_any = |limit: Option<u32>| limit.map_or(rooms, |it| rooms.min(it as usize));
            KindRule {
                name,
                least: (rule.least.max(is_boss.into()) as usize).saturating_sub(required),
                most: or_any(rule.most).saturating_sub(required),
                in_a_row: or_any(rule.in_a_row),
                distances: (rule.least_distance as usize, or_any(rule.most_distance)),
            }
        };
        let kinds = Vec::from_iter(rules.iter().enumerate().map(kind_rule));
        let tethers = catalog.locks.iter().flat_map(|lock| {
            lock.distance
                .iter()
                .flat_map(move |range| lock.givers.iter().map(move |it| (lock.piece, it, range)))
        });
        let offer = |(index, entry): (usize, &Entry)| {
            let (pattern, drawing) =
                (&self.patterns[entry.shape], &catalog.pieces[entry.piece].drawing);
            let (facts, female) =
                (self.facts[index]?, entry.door.map(|_| Mate::from(catalog.female(entry))));
            let exits = pattern.mask(entry.exits.iter().map(|it| it.door));
            let key_distance =
                |(lock, givers, range): (usize, &Vec<usize>, &std::ops::RangeInclusive<u32>)| {
                    match entry.piece {
                        piece if piece == lock => {
                            (*range.start() as usize + 1, rooms.min(*range.end() as usize) + 1)
                        }
                        piece if givers.contains(&piece) => (0, 0),
                        _ => (0, 3 * rooms),
                    }
                };
            let gives = bits(entry.gives);
            Some(Offer {
                kind: kinds[entry.kind].clone(),
                piece: PieceRule {
                    name: drawing.name.clone(),
                    limit: entry.most.map(|it| it as usize),
                    is_required: is_required(entry.piece),
                    lasts: drawing.rules.run_limit.is_some(),
                },
                roles: self.roles(index),
                weight: entry.weight,
                needs: bits(needs(entry)),
                boon: gives.iter().copied().find(|it| awaited.contains(it)).unwrap_or(1),
                gives: gives.into_iter().sum(),
                spends: counts(needs(entry).kit),
                earns: counts(entry.gives.kit),
                key_distances: tethers.clone().map(key_distance).collect(),
                class: female.map(|it| it.class),
                anchor: female.map_or(Pos::default(), |it| it.first),
                shape: entry.shape,
                exits,
                walled: pattern
                    .mask(pattern.doors.iter().copied().filter(|&it| Some(it) != entry.door))
                    - exits,
                is_lock: catalog.lock(entry.piece).is_some() && !catalog.kinds[entry.kind].is_boss,
                is_avoided: self.is_avoided(index),
                gems: facts.gems as usize,
            })
        };
        let offers =
            Vec::from_iter(self.entries().filter_map(offer).filter(|it| !it.roles.is_empty()));
        let locks =
            VecSet::from_iter(offers.iter().filter(|it| it.is_lock).map(|it| &it.piece)).len();
        let boss = kinds.iter().zip(&catalog.kinds).find(|it| it.1.is_boss && has_boss(catalog));
        let (nearest, farthest) = boss.map_or((0, rooms), |it| it.0.distances);
        let farthest = farthest.min(rooms - 1);
        let shortest = nearest.max(rooms * 2 / 5).max(2 * locks + 1).min(farthest);
        Ok(Search {
            area: catalog.settings.area(),
            rooms,
            lengths: (shortest, (shortest + 1 + rooms / 20).min(farthest)),
            owed: kinds.iter().map(|it| it.least).sum::<usize>() + catalog.required.len(),
            locks,
            boons: awaited.len(),
            least_gems: self.gems.needed(0).into(),
            offers,
        })
    }

    pub(super) fn is_avoided(&self, index: usize) -> bool {
        !self.facts[index].is_some_and(|it| it.returns)
            || needs(&self.catalog.entries[index]) != Holdings::default()
    }
}
