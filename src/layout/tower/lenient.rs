//! Contracts for a library that has no safe draw, and still has to build.

use std::sync::Arc;

use enumset::EnumSet;

use super::Variant;
use crate::contracts::{Contract, Crossing, Doubt, Effect, Kit, Solution};
use crate::model::element::{Element, Key};
use crate::model::sorted::{Order, VecSet};

/// Has `variant` ignore its condition, its seams and what it uses up, and adds the crossings that
/// the flood fill finds, unless they are sure to be lost. Only plays can vouch for such a tower.
pub(super) fn relax(variant: &mut Variant) {
    let mut contract = Contract::clone(&variant.contract);
    let kit = |keys: &VecSet<Element>| Kit {
        keys: keys.iter().filter_map(|it| it.key()).collect::<EnumSet<_>>() - Key::White,
        ..Kit::default()
    };
    let unsure = contract.misses.iter().filter(|miss| !miss.is_certain && miss.ends.via.is_none());
    let guessed = unsure.filter_map(|miss| {
        let (ends, walk) = (miss.ends, variant.crossings.between(miss.ends.from, miss.ends.to)?);
        let effect =
            Effect { kit: kit(&walk.gives), gait: ends.gait, gems: walk.gems, ..Effect::default() };
        let direct = Solution { witnesses: Vec::new(), effect, doubt: Some(Doubt::Unplayed) };
        let (needs, accepts) = (kit(&walk.needs), EnumSet::all());
        Some(Crossing {
            ends,
            needs,
            accepts,
            period: 0,
            wait: 0,
            settles: false,
            direct,
            rich: None,
        })
    });
    contract.crossings.extend(guessed.collect::<Vec<_>>());
    contract.crossings.order_by_key(|crossing| crossing.ends);
    for crossing in &mut contract.crossings {
        (crossing.accepts, crossing.needs.white_keys) = (EnumSet::all(), 0);
    }
    contract.condition = None;
    variant.contract = Arc::new(contract);
}
