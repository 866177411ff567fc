//! Choosing how careful a tower's plan can afford to be.

use super::apart::{Leaks, has_bad_neighbours, separate_neighbours, separate_rivals};
use super::draw::Assignment;
use super::explore::WayRules;
use super::proof::{Outlook, gaps_of_plan};
use super::tracking::Chooser;
use super::{Candidates, GemGoal, Goals, Placed, Plan, Variant, gems, lenient};
use crate::contracts::Contracts;
use crate::diag::{Diagnostic, Diagnostics, Error, Severity};
use crate::map::{Demand, Gap, GapReason};
use crate::model::rng::Rng;
use crate::model::sorted::VecSet;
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
    pub gems: GemGoal,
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

    /// Whether a share is of all the gems of a tower.
    pub fn is_open(&self) -> bool {
        let Candidates { shape, variants, .. } = self.candidates;
        self.goals.trusts_side_rooms && gems::is_open(*shape, variants, self.contracts)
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
        let is_leak = |gap: &Gap| matches!(gap.reason, GapReason::Leak(_));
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
        let gems = self
            .goals
            .gem_goal(|percent| GemGoal::of_draws(percent, self.is_open(), plan, variants));
        let rest = variants.iter().map(|it| it.contract.rest).max().unwrap_or(0);
        let demand = gems.added_to(Demand::new(0, self.goals.settings, rest));
        let outlook = Outlook::of(plan, variants, demand);
        let is_late = !outlook.is_in_time(demand);
        if leaks.is_some() && (outlook.gems < demand.needed || is_late) {
            let counted = Demand { time: demand.time.filter(|_| is_late), ..demand };
            if let Ok(counting) = self.plan(Chooser::Game, leaks, counted) {
                (planned.plan, planned.variants) = (counting.plan, counting.variants);
            }
        }
        let Planned { plan, variants, .. } = &planned;
        let mut gaps = gaps_of_plan(plan, variants, self.contracts, demand);
        gaps.extend((!gems.is_met(plan, variants)).then(|| Gap::general(GapReason::Share)));
        GamePlan { gems: gems.within(plan, variants), planned, gaps }
    }

    /// One tower, with the plan that it is drawn from. The first draw is kept unless it is seen
    /// to be unsafe; with `is_careful`, also unless its way falls short of the demand.
    pub fn draw(&self, rng: &mut Rng, is_careful: bool) -> Result<(Planned, Assignment), Error> {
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
                let gaps = self.goals.of_tower(&placed, self.is_open()).gaps;
                gaps.iter().all(|gap| gap.chunk.is_some() && !self.goals.wants_proof)
            };
            for _ in 0..CAREFUL_DRAWS {
                drawn = planned.plan.draw_with_retries(&planned.variants, rng)?;
                if !is_careful || is_sound(&drawn.picks) {
                    break;
                }
            }
        }
        Ok((planned, drawn))
    }
}

impl Planned {
    fn families(&self) -> VecSet<usize> {
        self.plan
            .used(&self.variants)
            .into_iter()
            .map(|index| self.variants[index].family)
            .collect()
    }
}
