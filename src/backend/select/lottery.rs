//! The game draws a chunk from a pool, by weight.

use super::Towers;
use crate::backend::ir::{Array, Expr, Program, Register, TICKETS, Table, Term};
use crate::diag::Diagnostic;
use crate::layout::tower::{KeyUse, Step, first_shelves};
use crate::model::number_in;
use crate::model::sorted::{Order, VecMap, VecSet};

/// The pools that one word of a table has bits for.
const POOLS_PER_WORD: usize = 12;

/// A variant, with the keys of one of its crossings.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// That of its first copy.
    shelf: usize,
    keys: KeyUse,
    /// The first and the last that it fits.
    rows: (usize, usize),
    weight: usize,
    family: usize,
    /// Its most copies on one floor, and in the whole run.
    limits: [Option<u32>; 2],
    /// The shelves from one of its copies to the next.
    stride: usize,
}

pub(super) struct Lottery {
    pools: Vec<VecSet<Candidate>>,
    /// For each tower, the candidates that it has. A pool may hold others, for another tower.
    own: Vec<VecSet<Candidate>>,
    /// For each tower, the number of the pool that each turn draws from, by the turn's example.
    pub pools_of: Vec<VecMap<(usize, usize), usize>>,
    /// The number of each of the towers' fillers.
    pub fillers: Vec<usize>,
    /// The counts of a run, once they are declared.
    pub lasting: Option<Array>,
    last_shelf: usize,
    flags: usize,
}

/// How often each chunk that can run out has been drawn. It shares its count with its mirror image.
struct Uses {
    counts: Array,
    most: usize,
    /// For each candidate, the index of its count and its limit. One that cannot run out has the
    /// index 0. None if no candidate can.
    tables: Option<(Table, Table)>,
}

impl Uses {
    /// `which` is an index into the candidates' limits.
    fn new(program: &mut Program, candidates: &[&Candidate], which: usize) -> Self {
        let mut limited = Vec::new();
        let index = |it: &&Candidate| {
            it.limits[which].map_or(0, |_| number_in(&mut limited, it.family) + 1)
        };
        let indices: Vec<usize> = candidates.iter().map(index).collect();
        let most = candidates.iter().filter_map(|it| it.limits[which]).max().unwrap_or(1) as usize;
        // Count 0 stops at `most` like the others, so it stays below this.
        let limits =
            candidates.iter().map(|it| it.limits[which].map_or(most + 1, |limit| limit as usize));
        let tables = (!limited.is_empty())
            .then(|| (program.table("count_of", indices), program.table("limit_of", limits)));
        Self { counts: program.array("uses", limited.len() + 1, most), most, tables }
    }

    fn is_left(&self, candidate: Register) -> Expr {
        let is_left = |(index, limit): (Table, Table)| {
            self.counts.at(index.at(candidate)).below(limit.at(candidate))
        };
        self.tables.map_or(1.into(), is_left)
    }

    /// How often `candidate` has been drawn before. That is any number if it cannot run out.
    fn so_far(&self, candidate: Register) -> Expr {
        self.tables.map_or(0.into(), |(index, _)| self.counts.at(index.at(candidate)))
    }

    fn count(&self, program: &mut Program, candidate: Register) {
        if let Some((index, _)) = self.tables {
            let before = if self.most == 1 { 0.into() } else { self.so_far(candidate) };
            program.store(self.counts, index.at(candidate), Term::min(before + 1, self.most));
        }
    }
}

/// What keeps a candidate from being drawn, or what drawing it records: a table of indices into a
/// list of flags, in which 0 is none.
struct Flags {
    flags: Array,
    indices: Vec<Table>,
}

impl Lottery {
    /// No tower has more than so many `rows`.
    pub fn new(towers: &Towers<'_>, rows: usize) -> Self {
        // The smallest whole numbers in the proportions of the weights.
        let weights = || towers.all.iter().flat_map(|it| &it.0.variants).map(|it| it.weight);
        let divides_all = |divisor: &u32| weights().all(|it| it % divisor == 0);
        let divisor = (1..=weights().min().unwrap_or(1)).rfind(divides_all).unwrap_or(1);
        let mut wanted = Vec::new();
        for (&(tower, plan), shelves) in towers.all.iter().zip(&towers.numbers) {
            let firsts = first_shelves(&tower.variants);
            let candidate = |index: usize, step: Option<&Step>| {
                let variant = &tower.variants[index];
                let mut fitting = (0..rows).filter(|&row| variant.fits_row(row));
                Candidate {
                    shelf: shelves[firsts[index]],
                    keys: step.map(|it| plan.keys_of(it, variant)).unwrap_or_default(),
                    rows: (
                        fitting.clone().next().unwrap_or(u8::MAX.into()),
                        fitting.next_back().unwrap_or(0),
                    ),
                    weight: (variant.weight / divisor) as usize,
                    family: variant.family,
                    limits: [variant.limit(), variant.chunk.rules.run_limit],
                    stride: if variant.copies > 1 { variant.extent.slot_count() } else { 0 },
                }
            };
            let pool = |pool: usize, step| {
                VecSet::from_iter(plan.pools[pool].iter().map(|&it| candidate(it, step)))
            };
            let fillers = plan.fillers.iter().map(|&it| (None, pool(it, None)));
            let turns = plan.junctions.turns.iter().flatten().map(|turn| {
                let step = &plan.forks[turn.example.0][turn.example.1];
                (Some(turn.example), pool(step.pool, Some(step)))
            });
            wanted.push(Vec::from_iter(fillers.chain(turns)));
        }
        let own = Vec::from_iter(
            wanted
                .iter()
                .map(|it| VecSet::from_iter(it.iter().flat_map(|it| it.1.iter().cloned()))),
        );

        // A tower with fewer rooms can mostly use the pools of one with more.
        let mut order = Vec::from_iter(0..own.len());
        order.order_by_key(|&it| std::cmp::Reverse(own[it].len()));
        let (mut pools, mut pools_of) =
            (Vec::<VecSet<Candidate>>::new(), vec![VecMap::new(); own.len()]);
        let mut fillers = vec![Vec::new(); own.len()];
        for tower in order {
            for (example, pool) in &wanted[tower] {
                let serves = |it: &VecSet<Candidate>| it.intersection(&own[tower]).eq(pool.iter());
                let number = pools
                    .iter()
                    .position(serves)
                    .unwrap_or_else(|| number_in(&mut pools, pool.clone()));
                match example {
                    Some(example) => _ = pools_of[tower].insert(*example, number),
                    None => fillers[tower].push(number),
                }
            }
        }
        let flags = towers.all.iter().map(|it| it.1.keys.0.len()).max().unwrap_or(0);
        let last_shelf = towers.shelves.len() - 1;
        Self { pools, own, pools_of, fillers: fillers.concat(), lasting: None, last_shelf, flags }
    }

    pub fn pool_count(&self) -> usize {
        self.pools.len()
    }

    pub fn check_weights(&self) -> Result<(), Diagnostic> {
        let totals = self.pools.iter().map(|pool| pool.iter().map(|it| it.weight).sum());
        match totals.max().filter(|&total: &usize| total > TICKETS) {
            Some(total) => Err(Diagnostic::error(format!(
                "the weights for one slot add up to {total}, and the game can draw among {TICKETS}"
            ))
            .hint("use smaller weights; only their proportions matter")),
            None => Ok(()),
        }
    }

    /// All candidates. Those that are tested alike stand together, which makes the tests cheap.
    fn candidates(&self) -> Vec<&Candidate> {
        let mut all = Vec::from_iter(self.pools.iter().flatten().collect::<VecSet<_>>());
        all.order_by_key(|&it| {
            let is_in: Vec<bool> =
                self.pools.iter().chain(&self.own).map(|pool| pool.contains(it)).collect();
            (is_in, it.rows, &it.keys.needs, it.weight)
        });
        all
    }

    /// Draws a member of `pool` that may stand in `row`, is not used up, and whose keys are held.
    /// It is no copy of the chunks whose families, counted from 1, are in `barred`. Returns the first
    /// shelf of its next copy, and its family if any were barred.
    pub fn draw(
        &mut self,
        program: &mut Program,
        (tower, pool): (&Expr, Register),
        row: Register,
        barred: &[Register],
    ) -> (Expr, Option<Expr>) {
        program.part("lottery");
        let all = self.candidates();
        let mut table = |name: &str, entry: fn(&Candidate) -> usize| {
            program.table(name, all.iter().map(|it| entry(it)))
        };
        let (shelf, weight) =
            (table("shelf_of", |it| it.shelf), table("weight_of", |it| it.weight));
        let (first_row, last_row) =
            (table("first_row", |it| it.rows.0), table("last_row", |it| it.rows.1));
        let in_pool = membership(program, "pool", &self.pools, &all, &pool.into());
        let is_shared = self.own.iter().any(|it| it.len() < all.len());
        let in_tower = is_shared.then(|| membership(program, "tower", &self.own, &all, tower));

        let uses = Uses::new(program, &all, 0);
        let in_run =
            all.iter().any(|it| it.limits[1].is_some()).then(|| Uses::new(program, &all, 1));
        let families = all.iter().map(|it| it.family + 1);
        let family = (!barred.is_empty()).then(|| program.table("family_of", families));
        let held = program.array("held", self.flags + 1, 1);
        let needs = Flags::new(held, program, "needs", all.iter().map(|it| &it.keys.needs));
        let gives = Flags::new(held, program, "gives", all.iter().map(|it| &it.keys.gives));

        let drawn = program.draw("candidate", all.len(), |program, each| {
            let is_in = |tests: &Vec<(Table, Register)>| {
                let bits = tests.iter().map(|&(masks, bit)| masks.at(each) / bit % 2);
                bits.reduce(|any, next| any | next).unwrap_or(0.into())
            };
            let tests = [
                ("fits_row", first_row.at(each).at_most(row) & row.at_most(last_row.at(each))),
                ("is_in_pool", is_in(&in_pool)),
                ("is_left", uses.is_left(each)),
                ("has_keys", needs.all(each)),
            ];
            let differs = |(&other, name)| Some((name, !family?.at(each).equals(other)));
            tests
                .into_iter()
                .chain(in_tower.iter().map(|it| ("is_in_tower", is_in(it))))
                .chain(in_run.iter().map(|it| ("is_left_in_run", it.is_left(each))))
                .chain(
                    barred
                        .iter()
                        .zip(["differs_from_behind", "differs_from_beside"])
                        .filter_map(differs),
                )
                .fold(weight.at(each), |weight, (name, test)| weight * program.local(name, test))
        });
        let mut shelf = shelf.at(drawn);
        if all.iter().any(|it| it.stride > 0) {
            let strides = program.table("stride_of", all.iter().map(|it| it.stride));
            let of_copy = shelf + uses.so_far(drawn) * strides.at(drawn);
            shelf = program.local("next_copy", of_copy.min(self.last_shelf)).into();
        }
        [&uses].into_iter().chain(&in_run).for_each(|it| it.count(program, drawn));
        gives.raise(program, drawn);
        self.lasting = in_run.map(|it| it.counts);
        (shelf, family.map(|family| family.at(drawn)))
    }
}

/// Each of `all` has a bit for each of `sets`. Returns each table of them, with the bit of the set
/// `which` in it, or one that is always 0.
fn membership(
    program: &mut Program,
    name: &str,
    sets: &[VecSet<Candidate>],
    all: &[&Candidate],
    which: &Expr,
) -> Vec<(Table, Register)> {
    let test = |(word, pools): (usize, &[VecSet<Candidate>])| {
        let bit =
            |at| if at / POOLS_PER_WORD == word { at % POOLS_PER_WORD } else { POOLS_PER_WORD };
        let bits =
            program.table(&format!("{name}_bits_{word}"), (0..sets.len()).map(|at| 1 << bit(at)));
        let mask = |it: &&Candidate| {
            (0..).zip(pools).map(|(at, pool)| usize::from(pool.contains(it)) << at).sum()
        };
        let masks = program.table(&format!("{name}s_{word}"), all.iter().map(mask));
        (masks, program.local(&format!("{name}_bit_{word}"), bits.at(which.clone())))
    };
    sets.chunks(POOLS_PER_WORD).enumerate().map(test).collect()
}

impl Flags {
    /// `sets` has each candidate's flags, counted from 0.
    fn new<'a>(
        flags: Array,
        program: &mut Program,
        name: &str,
        sets: impl Iterator<Item = &'a VecSet<usize>> + Clone,
    ) -> Self {
        let most = sets.clone().map(|set| set.len()).max().unwrap_or(0);
        let nth = |nth| sets.clone().map(move |set| set.get(nth).map_or(0, |flag| flag + 1));
        Self {
            flags,
            indices: (0..most).map(|at| program.table(&format!("{name}_{at}"), nth(at))).collect(),
        }
    }

    /// Whether all the flags of `candidate` are raised.
    fn all(&self, candidate: Register) -> Expr {
        let passes = |it: &Table| it.at(candidate).equals(0) | self.flags.at(it.at(candidate));
        self.indices.iter().map(passes).reduce(|all, next| all & next).unwrap_or(1.into())
    }

    fn raise(&self, program: &mut Program, candidate: Register) {
        self.indices.iter().for_each(|it| program.store(self.flags, it.at(candidate), 1));
    }
}
