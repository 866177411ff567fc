//! Playing a real level room by room, with the witnesses of its contracts.

use super::contract::{Crossing, Kit, Solution, Witness};
use super::finder::Finder;
use super::goal::Goal;
use super::stage::{Site, kit_of};
use super::tools::Tools;
use crate::model::passage::Ground;
use crate::model::tape::{Keys, Tape};
use crate::sim::{Outcome, Simulation};
use crate::solve::witness::Move;

/// One room on the way, at its place in the level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg<'a> {
    pub site: Site<'a>,
    pub crossing: &'a Crossing,
    /// The side room that its crossing visits.
    pub visit: Option<(Site<'a>, &'a Crossing)>,
    /// The frames until the rooms of this leg have come to rest.
    pub rest: u32,
}

/// A game, and the keys that have led to it.
#[derive(Clone)]
pub(crate) struct Play {
    pub game: Simulation,
    pub tape: Tape,
}

/// How a walk through a level has failed.
pub(crate) struct Halt {
    /// The play before each leg that was begun. The last is that of the leg that failed.
    pub checkpoints: Vec<Play>,
}

/// Plays on until the player is about to leave by the end of a leg, with no more than so many gems to go.
pub(crate) type Bridge<'a> = &'a dyn Fn(&Play, &Leg<'_>, u32) -> Option<Play>;

#[derive(Clone, Copy)]
struct Follower<'a> {
    tools: &'a Tools,
    /// It waits for each room to come to rest, as the proof assumes.
    is_patient: bool,
    /// What to try before a search, in a room whose witnesses do not hold. Without it, it gives up.
    bridge: Option<Bridge<'a>>,
    /// What the crossings so far have promised. The player may still hold more, such as the white
    /// key for a gate in the door.
    kit: Kit,
}

/// Plays `legs` from `start` until the game is won. A room whose witnesses do not hold is searched.
pub(crate) fn follow(
    tools: &Tools,
    start: &Play,
    legs: &[Leg<'_>],
    bridge: Bridge<'_>,
) -> Result<Play, Halt> {
    let walk = |is_patient, bridge| {
        Follower { tools, is_patient, bridge, kit: Kit::default() }.walk(start, legs)
    };
    walk(false, None).or_else(|_| walk(true, None)).or_else(|_| walk(false, Some(bridge)))
}

/// Whether the plan of a proof wins, with no search.
pub(crate) fn witnesses_win(tools: &Tools, start: &Play, legs: &[Leg<'_>]) -> bool {
    Follower { tools, is_patient: true, bridge: None, kit: Kit::default() }
        .walk(start, legs)
        .is_ok()
}

impl Follower<'_> {
    fn walk(mut self, start: &Play, legs: &[Leg<'_>]) -> Result<Play, Halt> {
        let mut checkpoints = vec![start.clone()];
        let rest = legs.iter().map(|leg| leg.rest).max().filter(|_| self.is_patient);
        let mut play = self.after(start, &[Move::Wait(rest.unwrap_or(0))]);
        for leg in legs {
            play = play.and_then(|play| self.cross(&play, leg));
            self.kit = self.kit_after(leg.crossing);
            match &play {
                Some(play) if play.game.outcome() == Outcome::Won => return Ok(play.clone()),
                Some(play) => checkpoints.push(play.clone()),
                None => break,
            }
        }
        Err(Halt { checkpoints })
    }

    fn kit_after(self, crossing: &Crossing) -> Kit {
        if self.kit.covers(crossing.needs) { crossing.kit_after(self.kit) } else { Kit::default() }
    }

    /// The play after `moves`, if they all come off.
    fn after(self, play: &Play, moves: &[Move]) -> Option<Play> {
        let Play { mut game, mut tape } = play.clone();
        let mut hands = self.tools.hands(&mut game, |_, keys: Keys| tape.push(keys, 1));
        moves.iter().all(|&step| hands.play(step).is_ok()).then_some(Play { game, tape })
    }

    fn cross(self, play: &Play, leg: &Leg<'_>) -> Option<Play> {
        let crossing = leg.crossing;
        let solution = crossing.solution(play.game.gems_needed() > 0);
        let holds = |play: &Play, witness: &Witness| {
            let end = self
                .replay(play, leg, witness)
                .filter(|end| self.is_across(play, end, leg, solution))?;
            let wait = if self.is_patient { solution.effect.rest } else { 0 };
            let rested = self.after(&end, &[Move::Wait(wait)]);
            Some(rested.filter(|it| it.game.player() == end.game.player()).unwrap_or(end))
        };
        let (first, more) = if self.is_patient { (crossing.wait, 0) } else { (0, crossing.wait) };
        let mut waiting = self.after(play, &[Move::Wait(first)])?;
        for _ in 0..=crossing.period + more {
            if let Some(end) = solution.witnesses.iter().find_map(|it| holds(&waiting, it)) {
                return Some(end);
            }
            let Some(later) = self.after(&waiting, &[Move::Wait(1)]) else { break };
            waiting = later;
        }
        let gems = play.game.gems_needed().saturating_sub(solution.effect.gems);
        let bridged =
            self.bridge?(play, leg, gems).filter(|end| self.is_across(play, end, leg, solution));
        bridged.or_else(|| self.search(play, leg, solution))
    }

    fn replay(self, play: &Play, leg: &Leg<'_>, witness: &Witness) -> Option<Play> {
        let (Some(index), Some((site, crossing))) = (witness.detour, leg.visit) else {
            return self.after(play, &witness.moves);
        };
        let at_door = self.after(play, &witness.moves[..index])?;
        let back = self.cross(&at_door, &Leg { site, crossing, visit: None, rest: 0 })?;
        self.after(&back, &witness.moves[index + 1..])
    }

    /// Whether the play from `start` to `end` has done all that `solution` promises.
    fn is_across(self, start: &Play, end: &Play, leg: &Leg<'_>, solution: &Solution) -> bool {
        let Some((cell, out)) = leg.crossing.ends.to.door(leg.site.rect) else {
            return end.game.outcome() == Outcome::Won;
        };
        let (before, after, supply) = (&start.game, &end.game, self.tools.supply);
        let is_port =
            after.element(cell).is_some_and(|it| self.tools.traits.ground(it) == Ground::Port);
        let kit =
            Self { kit: self.kit.least(kit_of(before, supply)), ..self }.kit_after(leg.crossing);
        after.player() == Some(if is_port { cell.step(out.opposite()) } else { cell })
            && after.gems_needed() <= before.gems_needed().saturating_sub(solution.effect.gems)
            && kit_of(after, supply).covers(kit)
            && after.unmet_conditions() <= conditions_left(before, leg)
    }

    fn search(self, play: &Play, leg: &Leg<'_>, solution: &Solution) -> Option<Play> {
        let (to, conditions_left) = (leg.crossing.ends.to, conditions_left(&play.game, leg));
        let goal = Goal { site: leg.site, via: None, to, conditions_left, listeners: &[] };
        let finder = Finder { tools: self.tools, goal, limits: None, is_tidy: false };
        let wanted = play.game.gems_needed();
        let gems =
            if leg.crossing.rich.is_some() { wanted } else { wanted.min(solution.effect.gems) };
        leg.visit.is_none().then_some(())?;
        let witness = finder.find(&play.game, &leg.crossing.direct.witnesses, gems).ok()?;
        self.after(play, &witness.moves)
    }
}

/// The unmet conditions of `game` that lie outside the rooms of `leg`.
fn conditions_left(game: &Simulation, leg: &Leg<'_>) -> u32 {
    let rooms = [Some((leg.site, leg.crossing)), leg.visit].into_iter().flatten();
    let settled = rooms.filter(|(_, crossing)| crossing.settles);
    game.unmet_conditions()
        .saturating_sub(settled.map(|(site, _)| game.conditions_in(site.positions())).sum())
}
