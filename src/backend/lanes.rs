//! The fast pipeline: a read head and a write head for every line of the tower, all at work at
//! once.
//!
//! Each row of chunks is a lane with one CE for its read heads and one for its write heads. The
//! game moves a lane's read heads from the top down, and each cell that one reads is taken by the
//! topmost write head that has not yet written in this frame. So the lines pair up without any
//! numbering.

use super::builder::{Builder, Signal};
use super::part::{
    NONE, Operand, SCORE, VALUE, above, below, none_unless_zero, spawning, when, when_other,
};
use super::select::{Selector, in_order};
use super::spawners::Spawners;
use super::{InstalledCopier, Measures};
use crate::layout::tower::{Selection, Tower};
use crate::model::element::Element;
use crate::model::grid::Direction;
use crate::model::level::Event::{Digging, ValueChangesOf, ValueGetsZero};
use crate::model::level::Speed;

/// The first frame goes to numbering the spawners and drawing the layout.
const FIRST_LAUNCH: usize = 2;

pub(super) fn install(
    builder: &mut Builder<'_>,
    tower: &Tower,
    selector: &mut Selector<'_>,
) -> InstalledCopier {
    let measures = Measures::of(tower.shape);
    let Measures { chunks_per_row, chunks_per_column: lanes, chunk_width, chunk_height } = measures;
    // Heads that run leftwards can follow each other through one chunk a frame apart, since the
    // game moves the leading one first. A player expects the chunks to appear from the left,
    // though.
    let (heading, (slot, picked)) = match tower.selection {
        Selection::Player => (Direction::Right, at_the_players_pace(builder, selector, measures)),
        _ => (Direction::Left, on_schedule(builder, selector, measures)),
    };

    // Lanes are numbered from the top, as the write spawners find them.
    let names = |part: &'static str| (1..=lanes).map(move |lane| format!("{part} {lane}"));
    let read_heads = builder.new_parts(names("read head"));
    let write_heads = builder.new_parts(names("write head"));
    let head_to_launch = (builder.register("head to launch"))
        .each_frame([
            VALUE.set(slot),
            VALUE.minus(1),
            VALUE.over(chunks_per_row),
            VALUE.modulo(lanes),
        ])
        .each_frame([SCORE.set(read_heads[lanes - 1].index()), SCORE.minus(VALUE)])
        .id();
    let spawners = Spawners::new(builder, picked.0, tower.variants.len(), 1);
    (builder.part(spawners.idle).run(when(ValueGetsZero), [SCORE.set(head_to_launch)])).page(
        spawning(when(ValueGetsZero), spawners.idle, &[(heading, Element::CURRENT_CE_SCORE)]),
    );

    for (&read_head, &write_head) in read_heads.iter().zip(&write_heads) {
        let [at_steel, at_spawner] = spawners.end_of_line();
        (builder
            .part(read_head)
            .looks_like(Element::BALLOON)
            .runs_through(heading, Speed::EvenFaster))
        .run(
            when_other(Digging, Element::ANY_ELEMENT),
            [SCORE.set(Operand::TriggerNumber), VALUE.plus(1)],
        )
        .page(at_steel)
        .page(at_spawner);

        // The first to divide its value by the cell's number gets zero, writes, and sets the score
        // to 1 for the others. The value 1 passes to the stand-in, and marks that as one to wake.
        let write =
            spawning(when(ValueGetsZero), Element::CURRENT_CE_SCORE, &[(heading, write_head)]);
        (builder.part(write_head).looks_like(Element::LAMP_ACTIVE).value(1))
            .run(
                when_other(ValueChangesOf, read_head),
                [SCORE.set(Operand::TriggerScore), VALUE.over(SCORE)],
            )
            .run(when(ValueGetsZero), [VALUE.set(1)])
            .run(write, [SCORE.set(1)]);
    }

    let write_spawner = (builder.new_part("write spawner").looks_like(Element::STEELWALL).score(0))
        .run(
            above(),
            [
                VALUE.set(SCORE),
                VALUE.over(chunk_height),
                VALUE.plus(write_heads[0].index()),
                SCORE.plus(1),
            ],
        )
        .page(spawning(below(), Element::STEELWALL, &[(heading, Element::CURRENT_CE_VALUE)]))
        .id();
    let wake = builder.wake;
    let level_load_trigger = (builder.new_part("level load trigger").value(measures.slots()))
        .run(picked.raised(), [VALUE.minus(1)])
        .page(when(ValueGetsZero).change_to(wake))
        .id();
    InstalledCopier {
        heading,
        write_spawners: vec![write_spawner; lanes * chunk_height],
        spawners,
        launches: measures.slots(),
        level_load_trigger,
        run_out: chunk_width,
        ready_frame: last_launch(measures) + chunk_width + 1,
    }
}

/// The frames from one chunk of a lane to its next. In between, every other lane has its turn.
fn period(measures: Measures) -> usize {
    measures.chunk_width.max(measures.chunks_per_column)
}

fn last_launch(measures: Measures) -> usize {
    FIRST_LAUNCH + (measures.chunks_per_row - 1) * period(measures) + measures.chunks_per_column - 1
}

/// One slot a frame: the rightmost of each row from the bottom up, and after a period the next.
fn on_schedule(
    builder: &mut Builder<'_>,
    selector: &mut Selector<'_>,
    measures: Measures,
) -> (Element, Signal) {
    let Measures { chunks_per_row, chunks_per_column, .. } = measures;
    let frame = builder.register("frame").score(0).each_frame([SCORE.plus(1)]).id();
    let elapsed = [VALUE.set(frame), VALUE.minus(FIRST_LAUNCH)];
    let row = || elapsed.into_iter().chain([VALUE.modulo(period(measures))]);
    let slot = (builder.register("slot").each_frame([SCORE.set(chunks_per_row)]))
        .each_frame(elapsed)
        .each_frame([
            VALUE.over(period(measures)),
            VALUE.modulo(chunks_per_row),
            SCORE.minus(VALUE),
        ])
        .each_frame(row().chain([VALUE.times(chunks_per_row), SCORE.plus(VALUE)]))
        .each_frame(row().chain([VALUE.minus(chunks_per_column - 1)]).chain(none_unless_zero()))
        .each_frame(
            [VALUE.set(frame), VALUE.minus(last_launch(measures))]
                .into_iter()
                .chain(none_unless_zero()),
        )
        .each_frame(
            [VALUE.set(FIRST_LAUNCH), VALUE.minus(frame)].into_iter().chain(none_unless_zero()),
        )
        .id();
    builder.must_count_to(last_launch(measures) + 1);
    (slot, selector.install(builder, slot))
}

/// Each chunk as soon as it is picked, and the next pick once its heads are out of the way.
fn at_the_players_pace(
    builder: &mut Builder<'_>,
    selector: &mut Selector<'_>,
    measures: Measures,
) -> (Element, Signal) {
    let allowed = builder.new_part("slots allowed").score(measures.slots().min(NONE - 1)).id();
    let busy = builder.register("frames busy").score(0).each_frame([SCORE.minus(1)]).id();
    let (slot, picked) = in_order(builder, selector, allowed, Some(busy));
    builder.part(busy).run(picked.raised(), [SCORE.set(measures.chunk_width + 2)]);
    (slot, picked)
}
