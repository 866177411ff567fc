//! A player who walks the hall of a manual tower and lights a lamp for each slot.

use crate::backend::Machine;
use crate::layout::tower::{Selection, Tower};
use crate::model::grid::{Direction, Pos};
use crate::model::rng::Rng;
use crate::model::tape::Keys;
use crate::sim::Simulation;

/// The frames after a press in which the machine may still lock the lamps.
const PAUSE: u32 = 3;

pub(super) struct LampPicker<'a> {
    machine: &'a Machine,
    picks: Vec<usize>,
    lit: usize,
    /// The hall's shaft is where the player starts.
    shaft: Option<i32>,
    rests_until: u32,
}

impl<'a> LampPicker<'a> {
    /// None unless the player chooses. Picks a tower that can be climbed, if the library has one.
    pub fn new(tower: &Tower, machine: &'a Machine, seed: u32) -> Option<Self> {
        let Tower { shape, variants, selection: Selection::Player, .. } = tower else {
            return None;
        };
        let mut rng = Rng::new(seed.into(), 0);
        let drawn =
            tower.guide.as_ref().and_then(|plan| plan.draw_with_retries(variants, &mut rng).ok());
        let any = || shape.slots().map(|_| rng.below(variants.len())).collect();
        let picks = drawn.map_or_else(any, |drawn| drawn.picks);
        Some(Self { machine, picks, lit: 0, shaft: None, rests_until: 0 })
    }

    pub fn picks(&self) -> &[usize] {
        &self.picks
    }

    /// How many lamps it has pressed.
    pub fn lit(&self) -> usize {
        self.lit
    }

    /// What to press in the next frame.
    pub fn keys(&mut self, sim: &Simulation) -> Keys {
        self.direction(sim).map_or(Keys::default(), Keys::from)
    }

    fn direction(&mut self, sim: &Simulation) -> Option<Direction> {
        let lamp = self.machine.lamps[*self.picks.get(self.lit)?];
        let player =
            sim.player().filter(|_| sim.player_is_ready() && sim.frame() >= self.rests_until)?;
        let shaft = *self.shaft.get_or_insert(player.x);
        let stand = lamp.step(Direction::Up);
        if player == stand {
            self.machine.open_lamps.contains(&sim.element(lamp)?).then_some(())?;
            self.lit += 1;
            self.rests_until = sim.frame() + 1 + PAUSE;
            return Some(Direction::Down);
        }
        let goal = match (player.y == stand.y, player.x == shaft) {
            (true, _) => stand,
            (false, false) => Pos::new(shaft, player.y),
            (false, true) => Pos::new(shaft, stand.y),
        };
        let toward = ((goal.x - player.x).signum(), (goal.y - player.y).signum());
        Direction::ALL.into_iter().find(|direction| direction.delta() == toward)
    }
}
