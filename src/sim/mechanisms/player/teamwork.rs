//! Who steers which player, and the screen that keeps a team together.

use std::ops::BitOr;

use crate::model::grid::Pos;
use crate::model::tape::{Keys, Tape};
use crate::sim::Unsupported;
use crate::sim::mechanisms::{EMPTY, Game};
use crate::sim::state::{CELL, Camera, CellId, PlayerId, Presence};

/// Turns the camera to the player who presses it, or to all if several do.
const CAMERA_KEY: Keys = Keys::from_bits(64);

impl Game<'_> {
    fn is_seat_taken(&self, seat: PlayerId) -> bool {
        self.rules.seating.taken.as_u8() & seat.bit() != 0
    }

    /// Hands the map's players out to those at the keys. Outside a team, the rest are left out.
    pub(in crate::sim::mechanisms) fn seat_players(&mut self) {
        let mut unclaimed: Vec<_> =
            self.team.ids().filter(|&who| self.team[who].in_play()).collect();
        for seat in PlayerId::ALL {
            if !self.is_seat_taken(seat) {
                continue;
            }
            // One's own player comes first, and then one that is nobody else's.
            let has_own = self.team[seat].in_play();
            let choice = match has_own {
                true => Some(seat),
                false => unclaimed.iter().copied().min_by_key(|&who| self.is_seat_taken(who)),
            };
            let Some(who) = choice else { continue };
            unclaimed.retain(|&other| other != who);
            if !has_own {
                self.team.seats[who.index()] = seat;
                if self.team.local == seat {
                    self.team.local = who;
                }
            }
        }
        let is_team = self.rules.seating.is_team();
        for who in unclaimed.into_iter().filter(|_| !is_team) {
            self.team[who].presence = Presence::LeftOut;
            self.occupy(self.team[who].at, None);
            self.put(self.team[who].at, EMPTY);
        }
        let is_steered = |who: &PlayerId| self.is_seat_taken(self.team.seats[who.index()]);
        let steered = PlayerId::ALL.into_iter().filter(is_steered);
        self.team.lead = steered.min_by_key(|&who| !self.team[who].in_play()).unwrap_or_default();
        self.world.shared.exits_needed = match self.rules.settings.solved_by_one_player {
            true => 1,
            false => self.team.in_play().count() as i32,
        };
    }

    #[inline]
    pub(super) fn read_keys(&mut self, mut keys: [Keys; 4]) {
        self.aim_camera(keys);
        // Quirk: outside a team, the end of a tape releases only the local player's keys.
        if self.after_tape && !self.rules.seating.is_team() {
            keys = PlayerId::ALL.map(|who| self.team.held(who));
            keys[self.team.seats[self.team.local.index()].index()] = Keys::NONE;
        }
        self.team.keys = keys.map(|keys| Keys::from_bits(keys.bits() & !CAMERA_KEY.bits()));
    }

    #[inline]
    fn aim_camera(&mut self, keys: [Keys; 4]) {
        if keys.into_iter().fold(Keys::NONE, BitOr::bitor).contains(CAMERA_KEY) {
            self.switch_camera(keys);
        }
        // The screen scrolls only along with a step, which takes at most a frame for each unit.
        if self.team.camera.unsettled_for > 0 {
            let may_scroll = self.team.in_play().any(|player| player.stride.is_under_way());
            let frames = &mut self.team.camera.unsettled_for;
            *frames = if may_scroll { *frames - 1 } else { 0 };
        }
    }

    fn switch_camera(&mut self, keys: [Keys; 4]) {
        let mut pressing =
            PlayerId::ALL.into_iter().filter(|who| keys[who.index()].contains(CAMERA_KEY));
        let (follows_one, is_possible) = match (pressing.next(), pressing.next()) {
            (Some(who), None) => (true, self.team[who].in_play()),
            _ => {
                (false, self.fit(Tape::DEFAULT_SCREEN, self.team.in_play().map(|player| player.at)))
            }
        };
        if is_possible && follows_one != self.team.camera.follows_one {
            self.team.camera = Camera { follows_one, unsettled_for: CELL + 2 };
        }
    }

    /// Whether the camera lets a player step to `to`.
    #[inline]
    pub(super) fn stays_in_sight(&mut self, who: PlayerId, to: CellId) -> bool {
        let others = self.team.ids().filter(|&other| other != who && self.team[other].in_play());
        let screen = if self.after_tape { Tape::DEFAULT_SCREEN } else { self.rules.seating.screen };
        if self.team.involved().len() == 1
            || self.fit(screen, others.map(|it| self.team[it].at).chain([to]))
        {
            return true;
        }
        if self.team.camera.unsettled_for > 0 {
            self.refuse(to, Unsupported::Camera);
        }
        self.team.camera.follows_one
    }

    fn fit(&self, screen: [u8; 2], cells: impl Iterator<Item = CellId>) -> bool {
        let corners = cells.map(|at| self.field.pos(at)).map(|pos| (pos, pos)).reduce(
            |(low, high), (pos, _)| {
                (
                    Pos::new(low.x.min(pos.x), low.y.min(pos.y)),
                    Pos::new(high.x.max(pos.x), high.y.max(pos.y)),
                )
            },
        );
        let [columns, rows] = screen.map(i32::from);
        corners.is_none_or(|(low, high)| high.x - low.x < columns && high.y - low.y < rows)
    }
}
