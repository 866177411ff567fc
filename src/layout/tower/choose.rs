//! Choosing how careful a tower's plan can afford to be.

use std::collections::BTreeSet;

use super::apart::{Leaks, has_bad_neighbours, separate_neighbours, separate_rivals};
use super::carried::Demand;
use super::draw::Assignment;
use super::explore::WayRules;
use super::gems::least_gems;
use super::proof::{Gap, GapReason, Outlook, gaps_of_plan, gaps_of_tower};
use super::route::Route;
use super::tracking::Chooser;
use super::{Candidates, Extent, Goals, Placed, Plan, Variant, lenient};
use crate::contracts::Contracts;
use crate::diag::{Diagnostic, Diagnostics, Error, Severity};
use crate::model::grid::Direction;
use crate::model::rng::Rng;
use crate::source::manifest::Gems;
use crate::source::manifest::tower::TowerSpec;

/// How often the compiler draws, in search of a tower whose way meets the demand.
const CAREFUL_DRAWS: usize = 200;

/// How much a layout does to avoid lost plays. More takes a larger machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Caution {
    /// It joins rooms as the flood fill allows.
    Lenient,
    /// It keeps to the contracts, and keeps rooms apart that do each other harm.
    Usual,
    /// It also counts gems and time along the way, and keeps rooms apart for the sake of a proof.
    Full,
}

/// A plan, with the variants as it has to treat them.
pub(super) struct Planned {
    pub plan: Plan,
    pub variants: Vec<Variant>,
    pub warnings: Diagnostics,
}

/// The plan that the game draws from.
pub(super) struct GamePlan {
    pub planned: Planned,
    pub gems_needed: u16,
    pub gaps: Vec<Gap>,
}

pub(super) struct Planner<'a> {
    pub candidates: &'a Candidates,
    pub contracts: &'a Contracts,
    pub goals: &'a Goals<'a>,
    pub spec: &'a TowerSpec,
}

impl Planner<'_> {
    fn rules(&self, counted: Demand) -> WayRules<'_> {
        let Contracts { doors, gait, .. } = self.contracts;
        let TowerSpec { identical_neighbours, reachable_side_rooms, .. } = *self.spec;
        WayRules { doors, gait: *gait, counted, identical_neighbours, reachable_side_rooms }
    }

    fn plan(
        &self,
        chooser: Chooser,
        leaks: Option<Leaks>,
        counted: Demand,
    ) -> Result<Planned, Error> {
        let (shape, mut variants) = (self.candidates.shape, self.candidates.variants.clone());
        let mut warnings = Diagnostics::new();
        separate_rivals(&mut variants, self.contracts, &mut warnings);
        if let Some(leaks) = leaks {
            separate_neighbours(&mut variants, shape, self.contracts, leaks);
        }
        let rules = self.rules(counted);
        Ok(Planned { plan: Plan::new(shape, &variants, rules, chooser)?, variants, warnings })
    }

    /// The plan for a library for which the careful one has failed with `error`.
    fn lenient(&self, chooser: Chooser, error: Option<Error>) -> Result<Planned, Error> {
        let mut variants = self.candidates.variants.clone();
        variants.iter_mut().for_each(lenient::relax);
        let rules = self.rules(Demand::default());
        let plan = Plan::new(self.candidates.shape, &variants, rules, chooser);
        let plan = plan.map_err(|own| error.clone().unwrap_or(own))?;
        let warning = match error.map(Error::into_first) {
            Some(cause) => Diagnostic {
                severity: Severity::Warning,
                message: format!(
                    "no tower of these chunks is sure to be winnable: {}",
                    cause.message
                ),
                ..cause
            },
            None => {
                Diagnostic::warning("the rules that keep this tower winnable do not fit in a level")
                    .hint("use fewer keys, kinds of openings or slots")
            }
        };
        let mut warnings = Diagnostics::new();
        warnings.push(warning.note("it is built all the same, from openings that line up"));
        Ok(Planned { plan, variants, warnings })
    }

    /// A plan for the compiler that keeps harmful neighbours apart, if the library allows that.
    pub fn careful(&self) -> Result<Planned, Error> {
        let careful = self.plan(Chooser::Compiler, Some(Leaks::Harmful), Demand::default());
        careful.or_else(|error| self.lenient(Chooser::Compiler, Some(error)))
    }

    pub fn for_game(&self, caution: Caution) -> Result<GamePlan, Error> {
        let usual = || self.plan(Chooser::Game, Some(Leaks::Harmful), Demand::default());
        let planned = match (caution > Caution::Lenient).then(usual) {
            Some(Ok(planned)) => planned,
            failed => {
                let planned = self.lenient(Chooser::Game, failed.and_then(Result::err))?;
                let mut game = self.judge(planned, None);
                game.gaps.push(Gap::general(GapReason::NoRoute));
                return Ok(game);
            }
        };
        let recount = |leaks| (caution == Caution::Full).then_some(leaks);
        let usual = self.judge(planned, recount(Leaks::Harmful));
        let is_leak = |gap: &Gap| matches!(gap.reason, GapReason::Leak { .. });
        if caution < Caution::Full || usual.gaps.is_empty() || !usual.gaps.iter().all(is_leak) {
            return Ok(usual);
        }
        let strict = self.plan(Chooser::Game, Some(Leaks::All), Demand::default());
        let strict = strict.ok().map(|planned| self.judge(planned, Some(Leaks::All)));
        let keeps_rooms = |it: &GamePlan| it.planned.families() == usual.planned.families();
        let strict =
            strict.filter(|it| it.gaps.is_empty() && (self.goals.wants_proof || keeps_rooms(it)));
        Ok(strict.unwrap_or(usual))
    }

    /// Settles the gems and finds the gaps. With `leaks`, as `planned` was made, a plan that has
    /// poor or slow ways is made again without them.
    fn judge(&self, mut planned: Planned, leaks: Option<Leaks>) -> GamePlan {
        let Planned { plan, variants, .. } = &planned;
        let gems = self.goals.gems.map(|gems| gems.value);
        let mut demand = self.goals.demand(least_gems(plan, variants), variants);
        let sure = Outlook::of(plan, variants, demand).gems;
        if matches!(gems, Some(Gems::Percent(_))) && !self.is_open_throughout() {
            self.goals.lower(&mut demand, sure, &mut planned.warnings);
        }
        let outlook = Outlook::of(&planned.plan, &planned.variants, demand);
        let is_late = !outlook.is_in_time(demand);
        if leaks.is_some() && (outlook.gems < demand.gems || is_late) {
            let counted = Demand { time: demand.time.filter(|_| is_late), ..demand };
            if let Ok(counting) = self.plan(Chooser::Game, leaks, counted) {
                (planned.plan, planned.variants) = (counting.plan, counting.variants);
            }
        }
        let gaps = gaps_of_plan(&planned.plan, &planned.variants, self.contracts, demand);
        GamePlan { planned, gems_needed: demand.gems as u16, gaps }
    }

    /// Whether all rooms between the ends are open to all sides, so that none is likely to be walled
    /// in. This only decides whether gems off the way are asked for.
    fn is_open_throughout(&self) -> bool {
        let (shape, doors) = (self.candidates.shape, &self.contracts.doors);
        let rooms = || self.candidates.variants.iter().filter(|it| !it.is_end());
        let is_shared = |&door: &_| {
            let leads_on = |it: &Variant| {
                Direction::ALL.into_iter().all(|side| {
                    doors.on(side).any(|to| {
                        it.crossings
                            .between(door, to)
                            .is_some_and(|walk| walk.needs.is_empty() && walk.gems >= it.gems)
                    })
                })
            };
            rooms().all(leads_on)
        };
        let has_shared_door = |side| doors.on(side).any(|door| is_shared(&door));
        shape.columns > 1
            && rooms().all(|it| it.extent == Extent::ONE)
            && !self.contracts.gait.gravity
            && Direction::ALL.into_iter().all(has_shared_door)
    }

    /// One tower, with the variants that it is drawn from. The first draw is kept unless it is seen
    /// to be unsafe; with `is_careful`, also unless its way falls short of the demand.
    pub fn draw(
        &self,
        rng: &mut Rng,
        is_careful: bool,
        diagnostics: &mut Diagnostics,
    ) -> Result<(Vec<Variant>, Assignment), Error> {
        let shape = self.candidates.shape;
        let free = self.plan(Chooser::Compiler, None, Demand::default());
        let mut planned = free.or_else(|error| self.lenient(Chooser::Compiler, Some(error)))?;
        let mut drawn = planned.plan.draw_with_retries(&planned.variants, rng)?;
        let mut wary = planned.variants.clone();
        separate_neighbours(&mut wary, shape, self.contracts, Leaks::Harmful);
        if has_bad_neighbours(&Placed::new(shape, &wary, &drawn.picks)) || is_careful {
            planned = self.careful()?;
            let is_sound = |picks: &[usize]| {
                let placed = Placed::new(shape, &planned.variants, picks);
                let mut demand =
                    self.goals.demand(placed.variants().map(|it| it.gems).sum(), &planned.variants);
                if self.goals.gems.is_some_and(|gems| matches!(gems.value, Gems::Percent(_))) {
                    demand.gems = Route::through(&placed, demand).map_or(0, |route| route.gems);
                }
                let gaps = gaps_of_tower(&placed, self.contracts, demand);
                gaps.iter().all(|gap| gap.chunk.is_some() && !self.goals.wants_proof)
            };
            for _ in 0..CAREFUL_DRAWS {
                drawn = planned.plan.draw_with_retries(&planned.variants, rng)?;
                if !is_careful || is_sound(&drawn.picks) {
                    break;
                }
            }
        }
        planned.plan.warn_of_left_out(&planned.variants, diagnostics);
        diagnostics.extend(planned.warnings);
        Ok((planned.variants, drawn))
    }
}

impl Planned {
    fn families(&self) -> BTreeSet<usize> {
        self.plan
            .used(&self.variants)
            .into_iter()
            .map(|index| self.variants[index].family)
            .collect()
    }
}
