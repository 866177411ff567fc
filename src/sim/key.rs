//! The key by which a search recognises a state that it has seen.

use super::Simulation;
use super::state::{Momentum, Player, Site};
use super::versions::PushDraw;
use crate::model::fingerprint::fingerprint as mix;

impl Simulation {
    /// A hash of everything that decides how play goes on, except the clock and the generator.
    ///
    /// The time left, the points and the visit times that maze runners follow are left out too. The
    /// cost grows with the number of cells that have state, not with the size of the playfield.
    pub fn search_key(&self) -> u64 {
        let mut sum = 0_u64;
        let mut add = |hash| sum = sum.wrapping_add(hash);
        for (at, actor, site, momentum) in self.field.states() {
            add(mix((at, actor)));
            if (*site, momentum) != (Site::default(), Momentum::default()) {
                add(mix((at, site, momentum)));
            }
        }
        self.field.flags.for_each_changed(|at, marks| add(mix((at, marks))));
        let triggers = self.world.triggers.iter().zip(&self.rules.lasting_triggers).enumerate();
        for (slot, (trigger, _)) in
            triggers.filter(|(_, (trigger, lasts))| trigger.fired && **lasts)
        {
            add(mix((slot, trigger)));
        }
        self.team.involved().iter().for_each(|player| add(self.player_key(player)));
        let scores = self.world.registers.scores(self.rules.tracked_customs);
        mix((self.field.hash(), sum, scores, self.team.camera, &self.world.shared))
    }

    fn player_key(&self, player: &Player) -> u64 {
        // These are overwritten before they are next read, so they must not tell two states apart.
        let mut player = Player { engaged: false, ..player.clone() };
        let draws_anew = self.rules.switches.push_draw == PushDraw::OncePerAttempt;
        if draws_anew && !player.stride.is_under_way() && !player.pushing {
            player.push_takes = None;
        }
        mix(player)
    }
}
