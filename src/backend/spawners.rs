//! The read spawners: one at the start of each line of each chunk in the library.
//!
//! Each has an address. Its value is how far that lies from the address last called, so a call is
//! one addition for all of them, after which only those called are at zero.

use super::builder::{Builder, Signal};
use super::part::{Operand, SCORE, VALUE, above, below, when_other};
use crate::model::element::Element;
use crate::model::level::{Event, Page};

pub(super) struct Spawners {
    /// What the level file has in a chunk's top line, and in its other lines. In the first frame
    /// they work out their addresses and become `idle`.
    pub top: Element,
    pub lower: Element,
    /// Its value gets zero when it is called. What happens then is up to the copier.
    pub idle: Element,
    pub called: Signal,
}

impl Spawners {
    /// Spawners that are called in each frame in which `address` is not none.
    ///
    /// Addresses count from 1, with `per_chunk` of them to each of the `chunks`: one for all its
    /// lines, or one for each.
    pub fn new(
        builder: &mut Builder<'_>,
        address: Element,
        chunks: usize,
        per_chunk: usize,
    ) -> Self {
        let ring = chunks * per_chunk + 1;
        builder.must_count_to(3 * ring);
        let last = builder.new_unit("last call").score(0).id();
        let called = builder.signal(
            "call",
            address,
            [SCORE.set(last), SCORE.plus(ring), SCORE.minus(address)],
        );
        builder.part(last).run(called.raised(), [SCORE.set(address)]);
        builder.circuit.push(last);

        let idle = (builder.new_part("read spawner (idle)").looks_like(Element::STEELWALL))
            .indestructible()
            .keeps_value()
            .run(called.raised(), [VALUE.plus(Operand::TriggerScore), VALUE.modulo(ring)])
            .id();
        let top = (builder.new_part("read spawner (new, top)").looks_like(Element::STEELWALL))
            .score(1)
            .run(below(), [VALUE.set(SCORE), SCORE.plus(per_chunk)])
            .page(below().change_to(idle))
            .id();
        let lower = (builder.new_part("read spawner (new)").looks_like(Element::STEELWALL))
            .run(
                above(),
                [VALUE.set(Operand::TriggerValue), VALUE.plus(usize::from(per_chunk > 1))],
            )
            .page(below().change_to(idle))
            .id();
        Self { top, lower, idle, called }
    }

    /// The pages that end a read head's run: at steel, or at the next chunk's spawner.
    pub fn end_of_line(&self) -> [Page; 2] {
        [Element::STEELWALL, self.idle]
            .map(|stop| when_other(Event::Hitting, stop).change_to(Element::EMPTY_SPACE))
    }
}
