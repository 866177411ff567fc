//! Chases one goal after another, and when that ends badly goes back and tries something else.

use std::ops::ControlFlow::{self, Break, Continue};

use super::archive::Archive;
use super::errand::{self, Errand, Stage};
use super::moves::{Line, Pilot};
use super::walk::Manner;
use super::{Obstacle, Progress};
use crate::sim::Outcome;

/// The work before the search first forgets what it has tried. Each later spell is longer.
const FIRST_SPELL: u64 = 20_000_000;

/// The rounds without anything new after which the search ends, and the budget that allows one more.
const LEAST_IDLE_ROUNDS: u64 = 300;
const WORK_PER_IDLE_ROUND: u64 = 50_000;

const DIRECT: Manner = Manner { patience: 80, whim: 0, caution: 12, snaps: false };

struct Search<'a, 'p> {
    pilot: &'p mut Pilot<'a>,
    archive: Archive,
    /// The lowest estimate so far, and how things stood then.
    best: (u32, Progress),
    /// The times that it has gone back since it last found a new kind of position.
    idle_rounds: u64,
    has_seen_exit: bool,
}

/// A line from `start` that does what `pilot` aims at, or how far the best one got.
pub(super) fn search(mut start: Line, pilot: &mut Pilot) -> Result<Line, Progress> {
    let mut stage = Stage::of(pilot.copy(&start), pilot);
    if !matches!(start.game.outcome(), Outcome::Playing | Outcome::Won) {
        return Err(progress(&stage));
    }
    while stage.is_confined() && !pilot.has_arrived(&start.game) {
        let Some(line) = errand::vigil(start, pilot) else { return Err(progress(&stage)) };
        stage = Stage::of(pilot.copy(&line), pilot);
        start = line;
    }
    let best = (u32::MAX, progress(&stage));
    let mut search =
        Search { pilot, archive: Archive::default(), best, idle_rounds: 0, has_seen_exit: false };
    match search.run(&start) {
        Break(line) => Ok(line),
        Continue(()) => Err(search.best.1),
    }
}

impl<'a> Search<'a, '_> {
    fn run(&mut self, start: &Line) -> ControlFlow<Line> {
        let mut spell = FIRST_SPELL;
        let mut manner = DIRECT;
        loop {
            let end = self.pilot.work + spell;
            let (stage, _) = self.visit(start.clone())?;
            self.chase(stage, manner)?;
            while self.pilot.work < end && !self.archive.is_full() && !self.pilot.is_spent() {
                manner = self.any_manner();
                self.go_back(manner)?;
                self.idle_rounds += 1;
                if self.is_hopeless() {
                    break;
                }
            }
            if self.pilot.is_spent() || self.is_hopeless() {
                return Continue(());
            }
            (self.archive, spell) = (Archive::default(), spell + spell / 2);
        }
    }

    /// Whether the level has stopped showing anything new.
    fn is_hopeless(&self) -> bool {
        let by_budget =
            if self.has_seen_exit { self.pilot.budget / WORK_PER_IDLE_ROUND } else { 0 };
        self.idle_rounds > LEAST_IDLE_ROUNDS + by_budget
    }

    fn any_manner(&mut self) -> Manner {
        let rng = &mut self.pilot.rng;
        Manner {
            patience: [20, 20, 40, 40, 80, 300][rng.below(6)],
            whim: [0, 4, 12, 40][rng.below(4)],
            caution: [0, 12, 60][rng.below(3)],
            snaps: rng.below(3) == 0,
        }
    }

    /// Takes up an earlier position, experiments a little, and chases goals from there.
    fn go_back(&mut self, manner: Manner) -> ControlFlow<Line> {
        let Some(line) = self.archive.pick(self.pilot) else { return Continue(()) };
        let mut stage = Stage::of(line, self.pilot);
        let (before, experiments) = (stage.survey.estimate, self.pilot.rng.below(4));
        for _ in 0..experiments {
            let errand = errand::experiment(&stage, self.pilot);
            if let Some((next, _)) = self.attempt(errand, &stage, manner)? {
                stage = next;
            }
            if stage.survey.estimate < before {
                break;
            }
        }
        if stage.survey.estimate <= before || self.pilot.one_in(4) {
            self.chase(stage, manner)?;
        }
        Continue(())
    }

    /// Runs the nearest errand that does no harm, again and again.
    fn chase(&mut self, mut stage: Stage<'a>, manner: Manner) -> ControlFlow<Line> {
        'chase: while !self.pilot.is_spent() && !self.archive.is_full() {
            for errand in errand::goals(&stage, manner.whim, self.pilot) {
                let Some((next, is_new)) = self.attempt(errand, &stage, manner)? else { continue };
                let (before, after) = (stage.survey.estimate, next.survey.estimate);
                let has_gained = !next.chart.keys.is_subset(stage.chart.keys);
                if after < before || (after == before && is_new) || has_gained {
                    stage = next;
                    continue 'chase;
                }
            }
            break;
        }
        Continue(())
    }

    fn attempt(
        &mut self,
        errand: Errand,
        from: &Stage,
        manner: Manner,
    ) -> ControlFlow<Line, Option<(Stage<'a>, bool)>> {
        match errand.run(from, manner, self.pilot) {
            Some(line) => Continue(Some(self.visit(line)?)),
            None => Continue(None),
        }
    }

    /// Sizes a position up and files it. Also tells whether it is the first of its kind.
    fn visit(&mut self, line: Line) -> ControlFlow<Line, (Stage<'a>, bool)> {
        if self.pilot.has_arrived(&line.game) {
            return Break(line);
        }
        let stage = Stage::of(line, self.pilot);
        if stage.survey.estimate < self.best.0 {
            self.best = (stage.survey.estimate, progress(&stage));
        }
        let is_new = self.archive.offer(&stage, self.pilot);
        self.has_seen_exit |= stage.survey.exit.is_some();
        if is_new {
            self.idle_rounds = 0;
        }
        Continue((stage, is_new))
    }
}

fn progress(Stage { line, chart, survey }: &Stage) -> Progress {
    let gems_needed = line.game.gems_needed();
    let remote_gem = survey.order.iter().copied().find(|&cell| {
        chart.nature(cell).gems > 0 && survey.trouble(cell) > 0 && survey.gems_at_hand < gems_needed
    });
    let mut wanted = survey.exit.into_iter().chain(remote_gem);
    let obstacle = wanted.find_map(|cell| survey.first_obstacle(cell));
    Progress {
        frame: line.game.frame(),
        player: line.game.player(),
        gems_needed,
        gems_in_reach: survey.gems_at_hand,
        exit_in_reach: survey.exit.is_some_and(|exit| survey.trouble(exit) == 0),
        obstacle: obstacle
            .map(|cell| Obstacle { cell: chart.pos(cell), element: chart.tile(cell) }),
        refusal: None,
    }
}
