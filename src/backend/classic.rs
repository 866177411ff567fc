//! The pipeline of Autofire's Random Tower: one read head and one write head.
//!
//! The write head copies whatever is created anywhere, so the rest of the machine may create things
//! only while it cools down, or in the frame in which it is primed again.

use super::builder::{Builder, Signal};
use super::part::{NONE, Operand, SCORE, VALUE, none_unless_zero, spawning, when, when_other};
use super::select::{Selector, in_order};
use super::spawners::Spawners;
use super::{InstalledCopier, Measures};
use crate::layout::tower::Tower;
use crate::model::element::Element;
use crate::model::grid::Direction::{Down, Right};
use crate::model::level::Event::{
    ChangeOf, CreationOf, ScoreChanges, ValueGetsZero, ValueGetsZeroOf,
};
use crate::model::level::{Page, Speed};

/// The parts that others refer to.
struct Pipeline {
    measures: Measures,
    read_head: Element,
    write_head_primed: Element,
    write_head_cooldown: Element,
    parent_primed: Element,
    parent_ready: Element,
    catalyst: Element,
}

pub(super) fn install(
    builder: &mut Builder<'_>,
    tower: &Tower,
    selector: &mut Selector<'_>,
) -> InstalledCopier {
    let measures = Measures::of(tower.shape);
    let pipeline = Pipeline {
        measures,
        read_head: builder.new_part("read head").id(),
        write_head_primed: builder.new_part("write head (primed)").id(),
        write_head_cooldown: builder.new_part("write head (cooldown)").id(),
        parent_primed: builder.new_part("write spawner parent (primed)").id(),
        parent_ready: builder.new_part("write spawner parent (ready)").id(),
        catalyst: builder.register("write spawner catalyst (idle)").id(),
    };
    let picked = pipeline.ask_for_chunks(builder, selector);
    let address = pipeline.queue(builder, picked);
    let spawners = Spawners::new(builder, address, tower.variants.len(), measures.chunk_height);
    pipeline.heads(builder, &spawners);
    let write_spawners = pipeline.write_spawners(builder, picked);

    let (written, elements_per_area) = pipeline.countdown(measures.elements_per_area());
    let wake = builder.wake;
    let level_load_trigger = (builder.new_part("level load trigger").value(elements_per_area))
        .run(written, [VALUE.minus(1)])
        .page(when(ValueGetsZero).change_to(wake))
        .id();

    // A line takes two frames a cell, and three to spawn the next head and bring it to its first.
    let lines_per_row = measures.chunks_per_row * measures.chunk_height;
    let frames_per_row =
        measures.chunks_per_row + lines_per_row * (2 * measures.chunk_width + 3) + 1;
    InstalledCopier {
        heading: Right,
        write_spawners,
        spawners,
        launches: lines_per_row * measures.chunks_per_column,
        level_load_trigger,
        run_out: 0,
        ready_frame: 2 + measures.chunks_per_column * frames_per_row,
    }
}

impl Pipeline {
    fn heads(&self, builder: &mut Builder<'_>, spawners: &Spawners) {
        let [at_steel, at_spawner] = spawners.end_of_line();
        (builder.part(self.read_head).looks_like(Element::BALLOON))
            .runs_through(Right, Speed::VeryFast)
            .page(at_steel)
            .page(at_spawner);

        // Its value passes to the stand-in that it writes, and marks that as one to wake.
        let anything_created = when_other(CreationOf, Element::ANY_ELEMENT);
        (builder.part(self.write_head_primed).looks_like(Element::LAMP_ACTIVE)).value(1).page(
            spawning(
                anything_created,
                Element::TRIGGER_ELEMENT,
                &[(Right, self.write_head_cooldown)],
            ),
        );
        (builder.part(self.write_head_cooldown).looks_like(Element::LAMP))
            .page(Page::default().after_frames(0).change_to(self.write_head_primed));

        let read_spawner_primed =
            (builder.new_part("read spawner (primed)").looks_like(Element::LAMP_ACTIVE))
                .indestructible()
                .value(1)
                .run(when_other(CreationOf, self.write_head_primed), [VALUE.minus(1)])
                .page(spawning(when(ValueGetsZero), spawners.idle, &[(Right, self.read_head)]))
                .id();
        builder.part(spawners.idle).page(when(ValueGetsZero).change_to(read_spawner_primed));
    }

    /// A parent at the top line of each row of chunks, and children at the other lines.
    fn write_spawners(&self, builder: &mut Builder<'_>, picked: Signal) -> Vec<Element> {
        let Measures { chunks_per_row, chunks_per_column, chunk_height, .. } = self.measures;
        let steel = Element::STEELWALL;
        let child_idle = builder.new_part("write spawner child (idle)").looks_like(steel).id();
        let child_primed = builder.new_part("write spawner child (primed)").id();
        let start_line = |page| {
            spawning(page, steel, &[(Right, self.write_head_cooldown), (Down, child_primed)])
        };
        (builder.part(child_primed).looks_like(steel).value(self.measures.elements_per_row()))
            .run(when_other(ChangeOf, self.write_head_primed), [VALUE.minus(1)])
            .page(start_line(when(ValueGetsZero)));

        // The parents number themselves from the bottom, and count the finished rows.
        let boot = builder.at_boot();
        let parent_idle = (builder.new_part("write spawner parent (idle)").looks_like(steel))
            .score(chunks_per_column + 1)
            .run(boot.clone(), [SCORE.minus(1), VALUE.minus(1)])
            .run(when(ScoreChanges), [VALUE.set(SCORE)])
            .run(self.row_finished(), [VALUE.minus(1)])
            .page(when(ValueGetsZero).change_to(self.parent_primed))
            .id();
        (builder.part(self.parent_primed).looks_like(steel).value(chunks_per_row))
            .run(picked.raised(), [VALUE.minus(1)])
            .page(when(ValueGetsZero).change_to(self.parent_ready));
        builder
            .part(self.parent_ready)
            .looks_like(steel)
            .page(start_line(Page::default().after_frames(0)));

        let (written, elements_per_chunk_row) =
            self.countdown(self.measures.elements_per_chunk_row());
        (builder.part(self.catalyst).value(elements_per_chunk_row))
            .run(written, [VALUE.minus(1)])
            .run(when(ValueGetsZero), [VALUE.set(elements_per_chunk_row)]);

        let spawner = |line| if line % chunk_height == 0 { parent_idle } else { child_idle };
        (0..chunks_per_column * chunk_height).map(spawner).collect()
    }

    /// Asks for a row's chunks from the frame after its parent is primed.
    fn ask_for_chunks(&self, builder: &mut Builder<'_>, selector: &mut Selector<'_>) -> Signal {
        let allowed = builder.new_unit("slots allowed").score(0).id();
        let (_, picked) = in_order(builder, selector, allowed, None);
        let opened = (builder.register("slots opened").score(0))
            .run(
                when_other(CreationOf, self.parent_primed),
                [SCORE.plus(self.measures.chunks_per_row)],
            )
            .id();
        builder.part(allowed).each_frame([SCORE.set(opened)]);
        builder.circuit.push(allowed);
        picked
    }

    /// Keeps a row's chunks in the order picked, which lets one chunk be there twice.
    /// Returns the register that has the next read spawner's address in the frame in which it is
    /// due.
    fn queue(&self, builder: &mut Builder<'_>, picked: Signal) -> Element {
        let Measures { chunks_per_row, chunk_height, .. } = self.measures;
        let row_started = || when_other(ChangeOf, self.parent_ready);
        let due = (builder.new_unit("read head due").score(NONE))
            .run(row_started(), [SCORE.set(1)])
            .run(when_other(ChangeOf, self.read_head), [SCORE.set(1)])
            .each_frame([SCORE.set(NONE)])
            .id();
        let turn = builder.new_unit("lines read").score(0).run(row_started(), [SCORE.set(0)]).id();
        let position = (builder.register("queue position"))
            .each_frame([
                VALUE.set(turn),
                VALUE.modulo(chunks_per_row),
                VALUE.plus(1),
                SCORE.set(VALUE),
            ])
            .each_frame([VALUE.set(turn), VALUE.minus(chunks_per_row * chunk_height - 1)])
            .each_frame([VALUE.plus(due), VALUE.minus(1)])
            .each_frame(none_unless_zero())
            .id();
        let asked = builder.announce("ask queue", position);
        let chunk = builder.register("chunk in turn").id();
        let queued = builder.list("queued chunk", asked, chunk);

        // The first free place takes the pick, and sets the score so that no other does.
        let free = (builder.new_unit("queue place").value(1))
            .run(picked.raised(), [SCORE.set(Operand::TriggerScore), VALUE.minus(SCORE)])
            .run(when(ValueGetsZero), [VALUE.set(SCORE)])
            .run(when(ValueGetsZero).change_to(queued), [SCORE.set(0)])
            .id();
        builder.part(queued).page(self.row_finished().change_to(free));
        (0..chunks_per_row).for_each(|_| _ = builder.circuit.push(free));

        let address = (builder.register("line to read"))
            .each_frame([
                VALUE.set(turn),
                VALUE.over(chunks_per_row),
                VALUE.plus(1),
                SCORE.set(VALUE),
            ])
            .each_frame([
                VALUE.set(chunk),
                VALUE.minus(1),
                VALUE.times(chunk_height),
                SCORE.plus(VALUE),
            ])
            .each_frame([VALUE.set(position), VALUE.over(NONE)])
            .each_frame(none_unless_zero())
            .id();
        builder.part(turn).each_frame([
            VALUE.set(NONE),
            VALUE.minus(position),
            VALUE.over(VALUE),
            SCORE.plus(VALUE),
        ]);
        builder.circuit.push(turn);
        builder.circuit.push(due);
        address
    }

    fn row_finished(&self) -> Page {
        when_other(ValueGetsZeroOf, self.catalyst)
    }

    /// What to count, and how often, until `elements` are written. A value stops at 9999, so a
    /// longer copy is counted in finished read heads.
    fn countdown(&self, elements: usize) -> (Page, usize) {
        match elements {
            ..=NONE => (when_other(ChangeOf, self.write_head_primed), elements),
            _ => (when_other(ChangeOf, self.read_head), elements / self.measures.chunk_width),
        }
    }
}
