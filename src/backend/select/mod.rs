//! Answering a copier's question: which chunk goes into this slot?

mod lamps;
mod layout;
mod lottery;

use super::circuit::{RecordId, Tile};
use super::part::{NONE, SCORE, VALUE, below, none_unless_zero};
use super::workshop::{Signal, Workshop};
use crate::layout::tower::{Choice, Tower};
use crate::model::element::Element;

pub(super) use lottery::check_limits;

/// The selector of one tower, and what it leaves for the map.
pub(super) struct Selector<'a> {
    tower: &'a Tower,
    /// The unlit lamp and the lit one, where the player chooses.
    pub lamps: Vec<Element>,
    /// The record of each step of the plan, where the game chooses.
    pub steps: Vec<RecordId>,
}

impl<'a> Selector<'a> {
    pub fn new(tower: &'a Tower) -> Self {
        Self { tower, lamps: Vec::new(), steps: Vec::new() }
    }

    /// Adds the selector to the circuit, after the register `slot`, which counts from 1 or is none.
    ///
    /// The signal carries the chunk's place in the library, from 1, and its score is none in the
    /// frames in which it is not raised. Only a player takes more than the same frame to answer.
    pub fn install(&mut self, shop: &mut Workshop<'_>, slot: Element) -> Signal {
        // Two slots are compared by their difference plus the number of all, and none is no slot.
        shop.must_count_to(2 * self.tower.shape.slot_count() + 2);
        match &self.tower.choice {
            Choice::Fixed(picks) => fixed(shop, slot, picks),
            Choice::Player => {
                let (lamps, picked) = lamps::install(shop, slot);
                self.lamps = lamps.into();
                picked
            }
            Choice::Game(plan) => {
                let (pool, steps) = layout::install(shop, slot, plan);
                self.steps = steps;
                lottery::install(shop, slot, pool, plan, &self.tower.stock)
            }
        }
    }
}

fn fixed(shop: &mut Workshop<'_>, slot: Element, picks: &[usize]) -> Signal {
    let pick = shop.register("pick").each_frame([SCORE.set(NONE)]).id();
    let asked = shop.announce("ask choice", slot);
    let entry = shop.list("chosen chunk", asked, pick);
    let new_entry =
        shop.new_part("chosen chunk (new)").loads(VALUE).page(below().change_to(entry)).id();
    for index in picks {
        shop.circuit.push(Tile::numbered(new_entry, index + 1));
    }
    shop.announce("picked", pick)
}

/// Asks `selector` for one slot after another, as far as the register `allowed` says and while
/// `busy` is 0. Returns the slot's register and the answer.
pub(super) fn in_order(
    shop: &mut Workshop<'_>,
    selector: &mut Selector<'_>,
    allowed: Element,
    busy: Option<Element>,
) -> (Element, Signal) {
    let next = shop.register("next slot").score(1).id();
    let slot = (shop.register("slot").each_frame([
        SCORE.set(next),
        VALUE.set(next),
        VALUE.minus(allowed),
    ]))
    .each_frame(busy.map(|busy| VALUE.plus(busy)))
    .each_frame(none_unless_zero())
    .id();
    let picked = selector.install(shop, slot);
    shop.part(next).run(picked.raised(), [SCORE.plus(1)]);
    (slot, picked)
}
