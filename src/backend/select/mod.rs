//! Answering a copier's question: which chunk goes into this slot?

mod lamps;
mod layout;
mod lottery;

use super::builder::{Builder, Signal};
use super::circuit::{RecordId, Tile};
use super::part::{NONE, SCORE, VALUE, below, none_unless_zero};
use crate::layout::tower::{Selection, Tower};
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
    pub fn install(&mut self, builder: &mut Builder<'_>, slot: Element) -> Signal {
        // Two slots are compared by their difference plus the number of all, and none is no slot.
        builder.must_count_to(2 * self.tower.shape.slot_count() + 2);
        match &self.tower.selection {
            Selection::Fixed(picks) => fixed(builder, slot, picks),
            Selection::Player => {
                let (lamps, picked) = lamps::install(builder, slot);
                self.lamps = lamps.into();
                picked
            }
            Selection::Game(plan) => {
                let (pool, steps) = layout::install(builder, slot, plan);
                self.steps = steps;
                lottery::install(builder, slot, pool, plan, &self.tower.variants)
            }
        }
    }
}

fn fixed(builder: &mut Builder<'_>, slot: Element, picks: &[usize]) -> Signal {
    let pick = builder.register("pick").each_frame([SCORE.set(NONE)]).id();
    let asked = builder.announce("ask choice", slot);
    let entry = builder.list("chosen chunk", asked, pick);
    let new_entry =
        builder.new_part("chosen chunk (new)").loads(VALUE).page(below().change_to(entry)).id();
    for index in picks {
        builder.circuit.push(Tile::numbered(new_entry, index + 1));
    }
    builder.announce("picked", pick)
}

/// Asks `selector` for one slot after another, as far as the register `allowed` says and while
/// `busy` is 0. Returns the slot's register and the answer.
pub(super) fn in_order(
    builder: &mut Builder<'_>,
    selector: &mut Selector<'_>,
    allowed: Element,
    busy: Option<Element>,
) -> (Element, Signal) {
    let next = builder.register("next slot").score(1).id();
    let slot = (builder.register("slot").each_frame([
        SCORE.set(next),
        VALUE.set(next),
        VALUE.minus(allowed),
    ]))
    .each_frame(busy.map(|busy| VALUE.plus(busy)))
    .each_frame(none_unless_zero())
    .id();
    let picked = selector.install(builder, slot);
    builder.part(next).run(picked.raised(), [SCORE.plus(1)]);
    (slot, picked)
}
