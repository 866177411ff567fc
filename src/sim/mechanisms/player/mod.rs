//! A player's turn: from the keys to a snap, a drop or a step.

mod gravity;
mod interaction;
mod items;
mod lifecycle;
mod pushing;
mod teamwork;
mod walking;

use super::Game;
use crate::model::element::Element;
use crate::model::tape::Keys;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::PlayerId;

impl Game<'_> {
    #[inline]
    pub(super) fn player_turns(&mut self, keys: [Keys; 4]) {
        self.read_keys(keys);
        // One player's turn may bring a later one in.
        for who in PlayerId::ALL {
            if !self.team.is_involved(who) {
                break;
            }
            self.player_turn(who);
        }
        if self.rules.switches.pushed_things_move_twice || self.rules.settings.use_spring_bug {
            self.team.ids().for_each(|who| self.carry_pushed(who));
        }
    }

    fn player_turn(&mut self, who: PlayerId) {
        if !self.team[who].stride.is_under_way() {
            self.apply_gravity(who);
        }
        if !self.team[who].in_play() {
            return;
        }
        let keys = match self.team[who].forced {
            DirMask::NONE => self.team.held(who),
            forced => Keys::from_bits(forced.index() as u8),
        };
        let dir = DirMask::from_bits(keys.bits()).without_opposites();
        if keys == Keys::NONE {
            self.stand_idle(who);
        } else if keys.contains(Keys::SNAP) {
            self.snap(who, dir);
            if self.team[who].snap_held && self.next_to_drop(who) == Some(Element::EM_DYNAMITE) {
                self.drop_item(who);
            }
        } else {
            if keys.contains(Keys::DROP) {
                self.drop_item(who);
            }
            self.walk(who, dir);
        }
        self.continue_step(who);
    }

    fn stand_idle(&mut self, who: PlayerId) {
        let player = &mut self.team[who];
        player.stop_all_actions();
        player.release_drop_key();
        (player.pressing, player.pushed_for) = (None, None);
        player.snap_held = false;
        player.snapping &= !self.rules.switches.snaps_reach_anything;
        self.apply_gravity(who);
    }

    /// Under old rules, what is pushed moves in the players' turn as well as in its own. With the
    /// spring bug, a spring still does.
    fn carry_pushed(&mut self, who: PlayerId) {
        let (player, at) = (&self.team[who], self.team[who].at);
        let applies =
            self.rules.switches.pushed_things_move_twice || self.tile(at) == Element::SPRING;
        if applies && player.in_play() && player.pushing && player.moving && self.is_moving(at) {
            self.field.wake(at);
            self.advance(at);
        }
    }
}
