//! The four players, and whose keys steer each.

use std::ops::{Index, IndexMut};

use super::{Player, PlayerId};
use crate::model::tape::Keys;

/// Whom the screen follows. While it follows all, none can walk out of the others' sight.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(in crate::sim) struct Camera {
    pub follows_one: bool,
    /// The frames for which the game may yet put off the last change, to finish scrolling.
    pub unsettled_for: i16,
}

#[derive(Clone, Debug)]
pub(in crate::sim) struct Team {
    players: [Player; 4],
    /// The players from this index on are as they were at the start, and need no turns.
    involved: u8,
    /// What is held at each seat in this frame.
    pub keys: [Keys; 4],
    /// For each player, whose seat steers it.
    pub seats: [PlayerId; 4],
    /// The one at this computer. Penguins collect for it, and a win waits for its step.
    pub local: PlayerId,
    /// The first one that somebody steers.
    pub lead: PlayerId,
    pub camera: Camera,
}

impl Team {
    pub fn new() -> Self {
        let (players, keys, local, lead, camera) = Default::default();
        Self { players, involved: 1, keys, seats: PlayerId::ALL, local, lead, camera }
    }

    /// Has to be called before anything happens to a player who is not on the field.
    pub fn involve(&mut self, who: PlayerId) {
        self.involved = self.involved.max(who.index() as u8 + 1);
    }

    /// The keys that steer a player.
    #[inline]
    pub fn held(&self, who: PlayerId) -> Keys {
        self.keys[self.seats[who.index()].index()]
    }

    #[inline]
    pub fn is_involved(&self, who: PlayerId) -> bool {
        who.index() < self.involved.into()
    }

    #[inline]
    pub fn ids(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.involved).map(PlayerId::new)
    }

    #[inline]
    pub fn involved(&self) -> &[Player] {
        &self.players[..self.involved.into()]
    }

    #[inline]
    pub fn involved_mut(&mut self) -> &mut [Player] {
        &mut self.players[..self.involved.into()]
    }

    #[inline]
    pub fn in_play(&self) -> impl Iterator<Item = &Player> {
        self.involved().iter().filter(|player| player.in_play())
    }
}

impl Index<PlayerId> for Team {
    type Output = Player;

    #[inline]
    fn index(&self, who: PlayerId) -> &Player {
        &self.players[who.index()]
    }
}

impl IndexMut<PlayerId> for Team {
    #[inline]
    fn index_mut(&mut self, who: PlayerId) -> &mut Player {
        &mut self.players[who.index()]
    }
}
