//! One stay in a room, as part of a route.

use std::sync::Arc;

use super::rooms::Map;
use crate::contracts::{Contract, Crossing, Doubt, Ends, Kit};

#[derive(Clone, Debug)]
pub(super) struct Stop {
    pub room: usize,
    pub contract: Arc<Contract>,
    /// The index of its crossing in that.
    pub crossing: usize,
    /// The side room to which the crossing leads and from which it goes on, and the ends there.
    pub side_trip: Option<(usize, Ends)>,
    pub doubt: Option<Doubt>,
}

impl Stop {
    pub fn crossing(&self) -> &Crossing {
        &self.contract.crossings[self.crossing]
    }
}

impl Map {
    /// A word that `room` needs, and that neither the rooms `passed` give nor `kit` has as a key.
    pub(super) fn lacking_word(
        &self,
        room: usize,
        passed: impl Iterator<Item = usize> + Clone,
        kit: Kit,
    ) -> Option<&String> {
        self.rooms[room].chunk.rules.needs.iter().find(|&word| {
            !kit.keys.iter().any(|key| key.element().token() == word)
                && !passed.clone().any(|it| self.rooms[it].chunk.rules.gives.contains(word))
        })
    }
}
