//! Playing a real tower room by room, with the witnesses of its contracts.

use super::contract::{Crossing, Kit, Solution, Witness};
use super::finder::Finder;
use super::goal::Goal;
use super::stage::{door, kit_of};
use super::tools::Tools;
use crate::model::grid::Rect;
use crate::model::passage::Ground;
use crate::model::tape::{Keys, Tape};
use crate::sim::{Outcome, Simulation};
use crate::solve::witness::Move;

/// One room on the way, at its place in the level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg<'a> {
    pub rect: Rect,
    pub crossing: &'a Crossing,
    /// The side room that its crossing visits.
    pub visit: Option<(Rect, &'a Crossing)>,
    /// The frames until the rooms of this leg have come to rest.
    pub rest: u32,
}

/// A game, and the keys that have led to it.
#[derive(Clone)]
pub(crate) struct Play {
    pub game: Simulation,
    pub tape: Tape,
}

/// How a walk through a tower has failed.
pub(crate) struct Halt {
    /// The play before each leg that was begun. The last is that of the leg that failed.
    pub checkpoints: Vec<Play>,
}

#[derive(Clone, Copy)]
struct Climber<'a> {
    tools: &'a Tools,
    /// It waits for each room to come to rest, as the proof assumes.
    is_patient: bool,
    may_search: bool,
    /// What the crossings so far have promised. The player may still hold more, such as the white
    /// key for a gate in the door.
    kit: Kit,
}

/// Plays `legs` from `start` until the game is won. A room whose witnesses do not hold is searched.
pub(crate) fn follow(tools: &Tools, start: &Play, legs: &[Leg<'_>]) -> Result<Play, Halt> {
    let walk = |is_patient, may_search| {
        Climber { tools, is_patient, may_search, kit: Kit::default() }.walk(start, legs)
    };
    walk(false, false).or_else(|_| walk(true, false)).or_else(|_| walk(false, true))
}

/// Whether the plan of a proof wins, with no search.
pub(crate) fn witnesses_win(tools: &Tools, start: &Play, legs: &[Leg<'_>]) -> bool {
    Climber { tools, is_patient: true, may_search: false, kit: Kit::default() }
        .walk(start, legs)
        .is_ok()
}

impl Climber<'_> {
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
        let mut waiting = play.clone();
        for _ in 0..=crossing.period {
            if let Some(end) = solution.witnesses.iter().find_map(|it| holds(&waiting, it)) {
                return Some(end);
            }
            let Some(later) = self.after(&waiting, &[Move::Wait(1)]) else { break };
            waiting = later;
        }
        self.may_search.then(|| self.search(play, leg, solution))?
    }

    fn replay(self, play: &Play, leg: &Leg<'_>, witness: &Witness) -> Option<Play> {
        let (Some(index), Some((rect, crossing))) = (witness.detour, leg.visit) else {
            return self.after(play, &witness.moves);
        };
        let at_door = self.after(play, &witness.moves[..index])?;
        let back = self.cross(&at_door, &Leg { rect, crossing, visit: None, rest: 0 })?;
        self.after(&back, &witness.moves[index + 1..])
    }

    /// Whether the play from `start` to `end` has done all that `solution` promises.
    fn is_across(self, start: &Play, end: &Play, leg: &Leg<'_>, solution: &Solution) -> bool {
        let Some((cell, out)) = door(leg.rect, leg.crossing.ends.to) else {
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
        let goal = Goal { rect: leg.rect, via: None, to, conditions_left, listeners: &[] };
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
    let rooms = [Some((leg.rect, leg.crossing)), leg.visit].into_iter().flatten();
    let settled = rooms.filter(|(_, crossing)| crossing.settles);
    game.unmet_conditions().saturating_sub(settled.map(|(rect, _)| game.conditions_in(rect)).sum())
}
