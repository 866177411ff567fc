//! Pursues the best subgoal until none helps, then goes back to an earlier position and experiments.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Progress;
use super::archive::Archive;
use super::node::Node;
use super::outlook::Outlook;
use super::search::{Line, Search};
use super::subgoal::{self, Subgoal};
use super::walk::WalkOptions;
use crate::sim::Outcome;

/// The work after which the search first starts afresh. Each later interval is half as long again.
const FIRST_RESTART: u64 = 20_000_000;

/// The rounds without anything new after which the search ends, and the budget that allows one more.
const LEAST_IDLE_ROUNDS: u64 = 300;
const WORK_PER_IDLE_ROUND: u64 = 50_000;

/// A play that looks lost from its start gets one in so many parts of the budget, but at least
/// this much work.
const PARTS_PER_LOST_PLAY: u64 = 32;
const LEAST_WORK_ON_LOST_PLAY: u64 = 1_000_000;

const DIRECT: WalkOptions = WalkOptions { tries: 80, noise: 0, dig_penalty: 12, snaps: false };

struct Strategy<'a, 'p> {
    search: &'p mut Search<'a>,
    archive: Archive,
    /// The position with the lowest estimate so far. Those after a machine's wait come first.
    best: (u32, Line),
    /// The work after which the search ends, as long as every best position has looked lost.
    patience: Option<u64>,
    /// The times that it has gone back since it last found a new kind of position.
    idle_rounds: u64,
    has_seen_exit: bool,
}

/// A play from `start` that reaches the goal of `search`, or how far the best one got.
pub(super) fn run(mut start: Line, search: &mut Search) -> Result<Line, Progress> {
    let mut node = Node::of(search.copy(&start), search);
    let is_over = !matches!(start.game.outcome(), Outcome::Playing | Outcome::Won);
    if is_over || start.game.refusal().is_some() {
        return Err(progress(&node));
    }
    while node.is_confined() && !search.has_won(&start.game) {
        let Some(play) =
            subgoal::wait_for_change(start, search).filter(|_| !search.is_over_budget())
        else {
            return Err(progress(&node));
        };
        node = Node::of(search.copy(&play), search);
        start = play;
    }
    let best = (u32::MAX, node.play);
    let mut strategy = Strategy {
        patience: Some(patience(search)),
        search,
        archive: Archive::default(),
        best,
        idle_rounds: 0,
        has_seen_exit: false,
    };
    match strategy.run(&start) {
        Break(play) => Ok(play),
        Continue(()) => Err(progress(&Node::of(strategy.best.1, search))),
    }
}

impl<'a> Strategy<'a, '_> {
    fn run(&mut self, start: &Line) -> ControlFlow<Line> {
        let mut interval = FIRST_RESTART;
        let mut options = DIRECT;
        loop {
            let end = self.search.work + interval;
            let (node, _) = self.visit(start.clone())?;
            self.pursue(node, options)?;
            while self.search.work < end && !self.archive.is_full() && !self.search.is_over_budget()
            {
                options = self.random_options();
                self.go_back(options)?;
                self.idle_rounds += 1;
                if self.is_exhausted() {
                    break;
                }
            }
            if self.search.is_over_budget() || self.is_exhausted() {
                return Continue(());
            }
            (self.archive, interval) = (Archive::default(), interval + interval / 2);
        }
    }

    /// Whether the level has stopped showing anything new, or is plainly lost.
    fn is_exhausted(&self) -> bool {
        let by_budget =
            if self.has_seen_exit { self.search.budget / WORK_PER_IDLE_ROUND } else { 0 };
        self.idle_rounds > LEAST_IDLE_ROUNDS + by_budget
            || self.patience.is_some_and(|end| self.search.work > end)
    }

    fn random_options(&mut self) -> WalkOptions {
        let rng = &mut self.search.rng;
        WalkOptions {
            tries: [20, 20, 40, 40, 80, 300][rng.below(6)],
            noise: [0, 4, 12, 40][rng.below(4)],
            dig_penalty: [0, 12, 60][rng.below(3)],
            snaps: rng.below(3) == 0,
        }
    }

    /// Takes up an earlier position, experiments a little, and pursues subgoals from there.
    fn go_back(&mut self, options: WalkOptions) -> ControlFlow<Line> {
        let Some(play) = self.archive.pick(self.search) else { return Continue(()) };
        let mut node = Node::of(play, self.search);
        let (before, experiments) = (node.reach.estimate, self.search.rng.below(4));
        for _ in 0..experiments {
            let subgoal = subgoal::experiment(&node, self.search);
            if let Some((next, _)) = self.attempt(subgoal, &node, options)? {
                node = next;
            }
            if node.reach.estimate < before {
                break;
            }
        }
        if node.reach.estimate <= before || self.search.one_in(4) {
            self.pursue(node, options)?;
        }
        Continue(())
    }

    /// Runs the nearest subgoal that does no harm, again and again.
    fn pursue(&mut self, mut node: Node<'a>, options: WalkOptions) -> ControlFlow<Line> {
        'pursue: while !self.search.is_over_budget() && !self.archive.is_full() {
            for subgoal in subgoal::goals(&node, options.noise, self.search) {
                let Some((next, is_new)) = self.attempt(subgoal, &node, options)? else { continue };
                let (before, after) = (node.reach.estimate, next.reach.estimate);
                let has_gained = !next.snapshot.keys.is_subset(node.snapshot.keys);
                if after < before || (after == before && is_new) || has_gained {
                    node = next;
                    continue 'pursue;
                }
            }
            break;
        }
        Continue(())
    }

    fn attempt(
        &mut self,
        subgoal: Subgoal,
        from: &Node,
        options: WalkOptions,
    ) -> ControlFlow<Line, Option<(Node<'a>, bool)>> {
        match subgoal.run(from, options, self.search) {
            Some(play) => Continue(Some(self.visit(play)?)),
            None => Continue(None),
        }
    }

    /// Evaluates a position and archives it. Also tells whether it is the first of its kind.
    fn visit(&mut self, play: Line) -> ControlFlow<Line, (Node<'a>, bool)> {
        if self.search.has_won(&play.game) {
            return Break(play);
        }
        let node = Node::of(play, self.search);
        if node.play.was_carried && !self.best.1.was_carried {
            (self.best.0, self.patience) = (u32::MAX, Some(patience(self.search)));
        }
        if node.reach.estimate < self.best.0 && node.play.was_carried >= self.best.1.was_carried {
            self.best = (node.reach.estimate, node.play.clone());
            self.patience = self.patience.filter(|_| Outlook::of(&node).is_lost());
        }
        let is_new = self.archive.offer(&node, self.search);
        self.has_seen_exit |= node.reach.exit.is_some();
        if is_new {
            self.idle_rounds = 0;
        }
        Continue((node, is_new))
    }
}

fn patience(search: &Search) -> u64 {
    search.work + LEAST_WORK_ON_LOST_PLAY.max(search.budget / PARTS_PER_LOST_PLAY)
}

fn progress(node: &Node) -> Progress {
    Outlook::of(node).progress()
}
