//! The game draws a chunk from a pool, by weight.

use crate::backend::ir::{Array, Expr, Program, Register, TICKETS, Table, Term};
use crate::diag::Diagnostic;
use crate::layout::tower::{KeyUse, Plan, Step, Variant, first_shelves};
use crate::model::number_in;
use crate::model::sorted::VecSet;

/// The pools that one word of a table has bits for.
const POOLS_PER_WORD: usize = 12;

/// A variant, with the keys of one of its crossings.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    variant: usize,
    keys: KeyUse,
}

pub(super) struct Lottery<'a> {
    plan: &'a Plan,
    variants: &'a [Variant],
    pools: Vec<VecSet<Candidate>>,
    /// The number of each of the plan's fillers.
    pub fillers: Vec<usize>,
    /// The smallest whole numbers in the proportions of the variants' weights.
    weights: Vec<usize>,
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
    fn new<'a>(
        program: &mut Program,
        candidates: impl Iterator<Item = &'a Variant> + Clone,
    ) -> Self {
        let mut limited = Vec::new();
        let index = |it: &Variant| it.limit().map_or(0, |_| number_in(&mut limited, it.family) + 1);
        let indices: Vec<usize> = candidates.clone().map(index).collect();
        let most = candidates.clone().filter_map(Variant::limit).max().unwrap_or(1) as usize;
        // Count 0 stops at `most` like the others, so it stays below this.
        let limits = candidates.map(|it| it.limit().map_or(most + 1, |limit| limit as usize));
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

impl<'a> Lottery<'a> {
    pub fn new(plan: &'a Plan, variants: &'a [Variant]) -> Self {
        let least = variants.iter().map(|variant| variant.weight).min().unwrap_or(1);
        let divides_all = |divisor: &u32| variants.iter().all(|it| it.weight % divisor == 0);
        let divisor = (1..=least).rfind(divides_all).unwrap_or(1);
        let weights = variants.iter().map(|it| (it.weight / divisor) as usize).collect();
        let filler = |&variant| Candidate { variant, keys: KeyUse::default() };
        let mut pools = Vec::new();
        let number =
            |&pool: &usize| number_in(&mut pools, plan.pools[pool].iter().map(filler).collect());
        let fillers = plan.fillers.iter().map(number).collect();
        Self { plan, variants, pools, fillers, weights }
    }

    /// The number of the pool that `step` draws from.
    pub fn pool_of(&mut self, step: &Step) -> usize {
        let candidate = |&variant: &usize| Candidate {
            variant,
            keys: self.plan.keys_of(step, &self.variants[variant]),
        };
        let pool = self.plan.pools[step.pool].iter().map(candidate).collect();
        number_in(&mut self.pools, pool)
    }

    pub fn pool_count(&self) -> usize {
        self.pools.len()
    }

    pub fn check_weights(&self) -> Result<(), Diagnostic> {
        let totals =
            self.pools.iter().map(|pool| pool.iter().map(|it| self.weights[it.variant]).sum());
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
        all.sort_by_cached_key(|&it| {
            let (pools, rules) = (self.pools.iter(), &self.variants[it.variant].chunk.rules);
            let is_in: Vec<bool> = pools.map(|pool| pool.contains(it)).collect();
            (
                is_in,
                *rules.rows.start(),
                *rules.rows.end(),
                &it.keys.needs,
                self.weights[it.variant],
            )
        });
        all
    }

    /// Draws a member of `pool` that may stand in `row`, is not used up, and whose keys are held.
    /// It is no copy of the chunks whose families, counted from 1, are in `barred`. Returns the first
    /// shelf of its next copy, and its family if any were barred.
    pub fn draw(
        &self,
        program: &mut Program,
        pool: Register,
        row: Register,
        barred: &[Register],
    ) -> (Expr, Option<Expr>) {
        program.part("lottery");
        let (all, firsts) = (self.candidates(), first_shelves(self.variants));
        let mut table = |name: &str, entry: &dyn Fn(usize) -> usize| {
            program.table(name, all.iter().map(|it| entry(it.variant)))
        };
        let rows = |variant: usize| {
            (0..self.plan.shape.rows).filter(move |&row| self.variants[variant].fits_row(row))
        };
        let (shelf, weight) =
            (table("shelf_of", &|it| firsts[it]), table("weight_of", &|it| self.weights[it]));
        let first_row = table("first_row", &|it| rows(it).next().unwrap_or(usize::from(u8::MAX)));
        let last_row = table("last_row", &|it| rows(it).next_back().unwrap_or(0));
        let in_pool = self.pool_tests(program, &all, pool);

        let uses = Uses::new(program, all.iter().map(|it| &self.variants[it.variant]));
        let families = all.iter().map(|it| self.variants[it.variant].family + 1);
        let family = (!barred.is_empty()).then(|| program.table("family_of", families));
        let held = program.array("held", self.plan.keys.0.len() + 1, 1);
        let needs = Flags::new(held, program, "needs", all.iter().map(|it| &it.keys.needs));
        let gives = Flags::new(held, program, "gives", all.iter().map(|it| &it.keys.gives));

        let drawn = program.draw("candidate", all.len(), |program, each| {
            let is_in_pool = in_pool.iter().map(|&(masks, bit)| masks.at(each) / bit % 2);
            let tests = [
                ("fits_row", first_row.at(each).at_most(row) & row.at_most(last_row.at(each))),
                ("is_in_pool", is_in_pool.reduce(|any, next| any | next).unwrap_or(0.into())),
                ("is_left", uses.is_left(each)),
                ("has_keys", needs.all(each)),
            ];
            let differs = |(&other, name)| Some((name, !family?.at(each).equals(other)));
            tests
                .into_iter()
                .chain(
                    barred
                        .iter()
                        .zip(["differs_from_behind", "differs_from_beside"])
                        .filter_map(differs),
                )
                .fold(weight.at(each), |weight, (name, test)| weight * program.local(name, test))
        });
        let mut shelf = shelf.at(drawn);
        if self.variants.iter().any(|it| it.copies > 1) {
            let stride = |it: &Variant| if it.copies > 1 { it.extent.slot_count() } else { 0 };
            let strides =
                program.table("stride_of", all.iter().map(|it| stride(&self.variants[it.variant])));
            let of_copy = shelf + uses.so_far(drawn) * strides.at(drawn);
            shelf = program.local("next_copy", of_copy.min(firsts[self.variants.len()] - 1)).into();
        }
        uses.count(program, drawn);
        gives.raise(program, drawn);
        (shelf, family.map(|family| family.at(drawn)))
    }

    /// Each candidate has a bit for each pool. Returns each table of them, with the bit of `pool`
    /// in it, or one that is always 0.
    fn pool_tests(
        &self,
        program: &mut Program,
        all: &[&Candidate],
        pool: Register,
    ) -> Vec<(Table, Register)> {
        let test = |(word, pools): (usize, &[VecSet<Candidate>])| {
            let bit =
                |at| if at / POOLS_PER_WORD == word { at % POOLS_PER_WORD } else { POOLS_PER_WORD };
            let bits = program
                .table(&format!("pool_bits_{word}"), (0..self.pools.len()).map(|at| 1 << bit(at)));
            let mask = |it: &&Candidate| {
                (0..).zip(pools).map(|(at, pool)| usize::from(pool.contains(it)) << at).sum()
            };
            let masks = program.table(&format!("pools_{word}"), all.iter().map(mask));
            (masks, program.local(&format!("pool_bit_{word}"), bits.at(pool)))
        };
        self.pools.chunks(POOLS_PER_WORD).enumerate().map(test).collect()
    }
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
