//! What the rooms placed so far give the player, and what a further one asks for.

use std::collections::BTreeSet;

use crate::contracts::Kit;
use crate::model::element::{Element, Key};

/// Keys, dynamite, and a bit for each word that some room needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Holdings {
    pub kit: Kit,
    words: u128,
}

impl Holdings {
    pub const MOST_WORDS: usize = u128::BITS as usize;

    /// What `words` stand for, among all the `needed` ones. A key's token stands for that key.
    pub fn of_words(words: &BTreeSet<String>, needed: &[&String]) -> Self {
        let mut all = Self::default();
        for word in words {
            match Element::from_token(word).and_then(Element::key).filter(|&it| it != Key::White) {
                Some(key) => all.kit.keys |= key,
                None => {
                    all.words |= needed.iter().position(|&it| it == word).map_or(0, |bit| 1 << bit)
                }
            }
        }
        all
    }

    /// A number for each key that is never used up, and for each word.
    pub fn flags(self) -> impl Iterator<Item = usize> {
        let words = (0..Self::MOST_WORDS).filter(move |bit| self.words >> bit & 1 == 1);
        words.chain(self.kit.keys.into_iter().map(|key| Self::MOST_WORDS + key as usize))
    }

    pub fn covers(self, other: Self) -> bool {
        self.kit.covers(other.kit) && self.words & other.words == other.words
    }

    pub fn and(self, other: Self) -> Self {
        let kit = Kit {
            keys: self.kit.keys | other.kit.keys,
            white_keys: self.kit.white_keys.saturating_add(other.kit.white_keys),
            supply: self.kit.supply.saturating_add(other.kit.supply),
        };
        Self { kit, words: self.words | other.words }
    }

    /// What is left once the white keys and the dynamite of `used` are gone.
    pub fn without(mut self, used: Kit) -> Self {
        self.kit.white_keys -= used.white_keys;
        self.kit.supply -= used.supply;
        self
    }
}

impl From<Kit> for Holdings {
    fn from(kit: Kit) -> Self {
        Self { kit, words: 0 }
    }
}
