//! The keys that are never used up, whether the game's own or a designer's words.

use enumset::EnumSet;

use super::Variant;
use crate::contracts::{Crossing, Ends};
use crate::model::element::Key;
use crate::model::sorted::VecSet;

fn tokens<'a>(keys: EnumSet<Key>) -> impl Iterator<Item = &'a str> {
    keys.iter().map(|key| -> &str { key.element().token() })
}

pub(super) fn needed<'a>(
    variant: &'a Variant,
    crossing: &Crossing,
) -> impl Iterator<Item = &'a str> + use<'a> {
    tokens(crossing.needs.keys).chain(variant.chunk.rules.needs.iter().map(String::as_str))
}

pub(super) fn given<'a>(
    variant: &'a Variant,
    crossing: &Crossing,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let left = crossing.direct.effect.kit;
    let keys = if left.white_keys > 0 { left.keys | Key::White } else { left.keys };
    tokens(keys).chain(variant.chunk.rules.gives.iter().map(String::as_str))
}

/// The keys that a plan has no marks for. Each of its steps can be taken without them, and whoever
/// draws from it passes over the chunks whose keys the way has not passed yet.
#[derive(Clone, Debug, Default)]
pub(crate) struct OptionalKeys(pub Vec<String>);

/// What one chunk on the way has to do with the [`OptionalKeys`], by their indices.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeyUse {
    pub needs: VecSet<usize>,
    pub gives: VecSet<usize>,
}

impl OptionalKeys {
    /// `ends` is none for a chunk that is not on the way.
    pub fn used_by(&self, variant: &Variant, ends: Option<Ends>) -> KeyUse {
        self.crossing(variant, ends).map_or_else(KeyUse::default, |crossing| KeyUse {
            needs: self.indices(needed(variant, crossing)).collect(),
            gives: self.indices(given(variant, crossing)).collect(),
        })
    }

    /// Whether `held` has all that [`OptionalKeys::used_by`] says the chunk needs.
    pub fn suffice(&self, held: &VecSet<usize>, variant: &Variant, ends: Option<Ends>) -> bool {
        self.crossing(variant, ends)
            .is_none_or(|it| self.indices(needed(variant, it)).all(|key| held.contains(&key)))
    }

    fn crossing<'a>(&self, variant: &'a Variant, ends: Option<Ends>) -> Option<&'a Crossing> {
        variant.contract.crossing(ends.filter(|_| !self.0.is_empty())?)
    }

    fn indices<'a>(&self, keys: impl Iterator<Item = &'a str>) -> impl Iterator<Item = usize> {
        keys.filter_map(|key| self.0.iter().position(|it| it == key))
    }
}
