//! Rooms that work each other: one `gives` a word, and another `needs` it and reacts to the first.
//!
//! A lever has a proof if it is a latch. Each crossing of the giver is seen to set it, the room that
//! needs it changes once and for all, and that room is played as it then comes to rest.

use super::contents::Contents;
use super::contract::{Channel, Contract};
use super::setup::Floor;
use crate::model::sorted::VecSet;
use crate::source::chunk::Chunk;

/// Whether `giver` gives a word that `needer` needs.
fn serves(giver: &Chunk, needer: &Chunk) -> bool {
    !giver.rules.gives.is_disjoint(&needer.rules.needs)
}

impl Floor {
    /// What `giver` sets off in `needer`, if it gives a word that this needs.
    fn signals_between(&self, giver: &Chunk, needer: &Chunk) -> VecSet<Channel> {
        let signals = |chunk| Contents::of(chunk, &self.level).signals(&self.level);
        match serves(giver, needer) {
            true => signals(giver).shared(&signals(needer)),
            false => VecSet::new(),
        }
    }

    /// Whether `needer` needs a word of `giver`, and reacts to it.
    pub fn is_lever(&self, giver: &Chunk, needer: &Chunk) -> bool {
        !self.signals_between(giver, needer).is_empty()
    }

    /// The signals that latch `needer`, if it has been latched whenever its needs are met. `others`
    /// are all the rooms that may come before it, each with its contract if it has been played.
    pub fn latch(
        &self,
        needer: &Chunk,
        others: &[(&Chunk, Option<&Contract>)],
    ) -> Option<VecSet<Channel>> {
        let is_sure = |word: &String| {
            let mut givers = others.iter().filter(|it| it.0.rules.gives.contains(word)).peekable();
            givers.peek().is_some()
                && givers.all(|&(giver, contract)| {
                    contract.is_some_and(|it| it.works_levers) && self.is_lever(giver, needer)
                })
        };
        needer.rules.needs.iter().any(is_sure).then_some(())?;
        let channels = others.iter().flat_map(|it| self.signals_between(it.0, needer)).collect();
        let contents = Contents::of(needer, &self.level);
        contents.is_latched_by(&channels, &self.level, &self.tools.traits).then_some(channels)
    }
}

/// What `sender` can set off in `hearer` that the contracts of the two do not cover.
pub(crate) fn loose_signals(
    (sender, sent): (&Chunk, &Contract),
    (hearer, heard): (&Chunk, &Contract),
) -> VecSet<Channel> {
    let mut shared = sent.signals.shared(&heard.signals);
    let latch = heard.latch.as_ref().filter(|_| sent.works_levers && serves(sender, hearer));
    shared.retain(|it| latch.is_none_or(|latch| !latch.contains(it)));
    shared
}
