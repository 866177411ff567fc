//! The player's turn: from the keys to a snap, a drop or a step.

mod fate;
mod gravity;
mod items;
mod pushing;
mod reaching;
mod walking;

use super::Game;
use crate::model::element::Element;
use crate::model::tape::Keys;
use crate::sim::way::Way;

impl Game<'_> {
    pub(super) fn player_turn(&mut self, keys: Keys) {
        self.player.held = Keys::from_bits(keys.bits() & 63);
        if self.player.remaining == 0 {
            self.feel_gravity();
        }
        if !self.player.in_play {
            return;
        }
        let keys = match self.player.forced {
            Way::NONE => self.player.held,
            forced => Keys::from_bits(forced.index() as u8),
        };
        let way = Way::from_bits(keys.bits()).settled();
        if keys == Keys::NONE {
            self.stand_idle();
        } else if keys.contains(Keys::SNAP) {
            self.snap(way);
            if self.player.snap_held && self.next_to_drop() == Some(Element::EM_DYNAMITE) {
                self.drop_item();
            }
        } else {
            if keys.contains(Keys::DROP) {
                self.drop_item();
            }
            self.walk(way);
        }
        self.continue_step();
        self.carry_spring();
    }

    fn stand_idle(&mut self) {
        let player = &mut *self.player;
        player.let_go();
        player.release_drop_key();
        (player.pressing, player.pushed_for) = (None, None);
        player.snap_held = false;
        self.feel_gravity();
    }

    /// With the old spring bug, a pushed spring moves in the player's turn as well as in its own.
    fn carry_spring(&mut self) {
        let (player, at) = (&*self.player, self.player.at);
        let pushes = player.in_play && player.pushing && player.moving;
        if self.rules.settings.use_spring_bug
            && pushes
            && self.tile(at) == Element::SPRING
            && self.is_moving(at)
        {
            self.advance(at);
        }
    }
}
