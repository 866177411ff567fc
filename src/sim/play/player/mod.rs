//! The player's turn: from the keys to a snap, a drop or a step.

mod gravity;
mod interaction;
mod items;
mod lifecycle;
mod pushing;
mod walking;

use super::Game;
use crate::model::element::Element;
use crate::model::tape::Keys;
use crate::sim::dir_mask::DirMask;

impl Game<'_> {
    pub(super) fn player_turn(&mut self, keys: Keys) {
        self.player.held = Keys::from_bits(keys.bits() & 63);
        if self.player.remaining == 0 {
            self.apply_gravity();
        }
        if !self.player.in_play {
            return;
        }
        let keys = match self.player.forced {
            DirMask::NONE => self.player.held,
            forced => Keys::from_bits(forced.index() as u8),
        };
        let dir = DirMask::from_bits(keys.bits()).without_opposites();
        if keys == Keys::NONE {
            self.stand_idle();
        } else if keys.contains(Keys::SNAP) {
            self.snap(dir);
            if self.player.snap_held && self.next_to_drop() == Some(Element::EM_DYNAMITE) {
                self.drop_item();
            }
        } else {
            if keys.contains(Keys::DROP) {
                self.drop_item();
            }
            self.walk(dir);
        }
        self.continue_step();
        self.carry_spring();
    }

    fn stand_idle(&mut self) {
        let player = &mut *self.player;
        player.stop_all_actions();
        player.release_drop_key();
        (player.pressing, player.pushed_for) = (None, None);
        player.snap_held = false;
        self.apply_gravity();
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
