//! The game's own elements that change after a time that the level or chance decides.

use super::{EMPTY, Game};
use crate::model::element::Element as E;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, SECOND};

impl Game<'_> {
    /// The frames that `element` lasts, where that is not a fixed number.
    pub(super) fn builtin_lifetime(&mut self, at: CellId, element: E) -> Option<i32> {
        const WARNING: i32 = SECOND / 4;
        let settings = &self.rules.settings;
        Some(match element {
            E::SP_BUGGY_BASE | E::SP_BUGGY_BASE_ACTIVATING | E::SP_BUGGY_BASE_ACTIVE
                if self.tile(at) != element =>
            {
                1
            }
            E::SP_BUGGY_BASE => 2 * SECOND + self.random.below(5 * SECOND) - WARNING,
            E::SP_BUGGY_BASE_ACTIVATING => WARNING,
            E::SP_BUGGY_BASE_ACTIVE => SECOND + self.random.below(SECOND),
            E::TRAP => 2 * SECOND + self.random.below(5 * SECOND),
            E::ROBOT_WHEEL_ACTIVE => i32::from(settings.wheel_time) * SECOND,
            E::TIMEGATE_SWITCH_ACTIVE | E::DC_TIMEGATE_SWITCH_ACTIVE => {
                i32::from(settings.timegate_time) * SECOND
            }
            E::EMC_MAGIC_BALL_ACTIVE => (i32::from(settings.ball_time) + 1) * 8 + 1,
            _ => return None,
        })
    }

    #[inline(never)]
    pub(super) fn after_builtin_change(&mut self, at: CellId, element: E) {
        match element {
            E::ROBOT_WHEEL_ACTIVE => {
                _ = self.world.shared.robot_target.take_if(|target| *target == at)
            }
            E::EMC_MAGIC_BALL_ACTIVE => self.emit_ball_content(at),
            _ => {}
        }
    }

    /// A magic ball fills the empty cells around it, or one of them.
    fn emit_ball_content(&mut self, ball: CellId) {
        let settings = &self.rules.settings;
        let places = match settings.ball_random {
            true => {
                let drawn = self.random.below(8) as usize;
                let place = drawn + usize::from(drawn >= 4);
                place..place + 1
            }
            false => 0..9,
        };
        let Some(content) = settings.ball_contents.get(self.world.shared.ball_turn) else { return };
        for place in places {
            let at = self.field.neighbour(ball, DirMask::SQUARE[place]);
            if self.tile(at) == EMPTY {
                self.create(at, content.as_flattened()[place]);
            }
        }
        self.world.shared.ball_turn =
            (self.world.shared.ball_turn + 1) % settings.ball_contents.len();
    }
}
