//! The pipeline of Autofire's Random Tower: one read head and one write head.
//!
//! The write head copies whatever is created anywhere, so the rest of the machine may create things
//! only while it cools down, or in the frame in which it is primed again.

use super::builder::{Builder, Signal};
use super::floor_plan::Library;
use super::ir::{self, Canvas, Program, Register, Term};
use super::lower::lower;
use super::part::{LIMIT, SCORE, VALUE, spawning, when, when_other};
use super::spawners::{Calls, Spawners};
use super::stand_ins::Looks;
use super::{InstalledCopier, WriteSpawners};
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::grid::Direction::{Down, Right};
use crate::model::level::Event::{
    ChangeOf, CreationOf, ScoreChanges, ValueGetsZero, ValueGetsZeroOf,
};
use crate::model::level::{Page, Speed};

/// A tower's measures, under the names that the pipeline's counters have.
#[derive(Clone, Copy)]
struct Measures {
    chunks_per_row: usize,
    chunks_per_column: usize,
    chunk_width: usize,
    chunk_height: usize,
}

impl Measures {
    fn of(Canvas { area, piece, .. }: &Canvas) -> Self {
        Self {
            chunks_per_row: (area.width / piece.width) as usize,
            chunks_per_column: (area.height / piece.height) as usize,
            chunk_width: piece.width as usize,
            chunk_height: piece.height as usize,
        }
    }

    fn lines_per_row(self) -> usize {
        self.chunks_per_row * self.chunk_height
    }

    fn elements_per_row(self) -> usize {
        self.chunks_per_row * self.chunk_width
    }

    fn elements_per_chunk_row(self) -> usize {
        self.elements_per_row() * self.chunk_height
    }

    fn elements_per_area(self) -> usize {
        self.elements_per_chunk_row() * self.chunks_per_column
    }
}

/// The copier's part of the program. It keeps a row's chunks, which lets one chunk be there twice,
/// and calls their lines in turn.
struct Queue {
    row_started: Register,
    line_read: Register,
    row_finished: Register,
    picked: ir::Signal,
    lines: Calls,
}

impl Queue {
    fn add_to(program: &mut Program, measures: Measures) -> Self {
        let Measures { chunks_per_row, chunk_height, .. } = measures;
        let shelves = program.canvas.shelves;
        let queue = Self {
            row_started: program.input("row_started", 1),
            line_read: program.input("line_read", 1),
            row_finished: program.input("row_finished", 1),
            picked: program.signal("picked"),
            lines: Calls::declare(program, "line", shelves * chunk_height),
        };
        let queued = program.array("queued", chunks_per_row, shelves - 1);
        let missing = program.state_from("chunks_missing", chunks_per_row, chunks_per_row);
        let turn = program.state("lines_called", measures.lines_per_row());

        let copy = |program: &mut Program, ir::Order { shelf, site, .. }| {
            program.store(queued, site % chunks_per_row, shelf);
            program.set(missing, missing - 1);
            program.raise(queue.picked, 0);
        };
        program.expand(missing.above(0), &copy, &|_| {});
        // The next parent has been primed in this frame, and counts picks from the next one on.
        program.when(queue.row_finished, |program| program.set(missing, chunks_per_row));

        program.set(turn, turn * !queue.row_started);
        let is_due = (queue.row_started | queue.line_read) & turn.below(measures.lines_per_row());
        program.when(is_due, |program| {
            let chunk = queued.at(turn % chunks_per_row);
            queue.lines.call(program, chunk * chunk_height + turn / chunks_per_row % chunk_height);
            program.set(turn, (turn + 1).min(measures.lines_per_row()));
        });
        queue
    }
}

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

/// The sites of `program` must fill the play area, and it must copy row by row from the bottom.
pub(super) fn install(
    builder: &mut Builder<'_>,
    mut program: Program,
) -> Result<(InstalledCopier, WriteSpawners), Diagnostic> {
    let measures = Measures::of(&program.canvas);
    let pipeline = Pipeline {
        measures,
        read_head: builder.new_part("read head").id(),
        write_head_primed: builder.new_part("write head (primed)").id(),
        write_head_cooldown: builder.new_part("write head (cooldown)").id(),
        parent_primed: builder.new_part("write spawner parent (primed)").id(),
        parent_ready: builder.new_part("write spawner parent (ready)").id(),
        catalyst: builder.new_unit("write spawner catalyst (idle)").id(),
    };
    builder.push(pipeline.catalyst);
    let queue = Queue::add_to(&mut program, measures);
    let ports = lower(builder, &program)?;
    for (input, event) in [
        (queue.row_started, when_other(ChangeOf, pipeline.parent_ready)),
        (queue.line_read, when_other(ChangeOf, pipeline.read_head)),
        (queue.row_finished, pipeline.row_finished()),
    ] {
        builder.part(ports.register(input)).run(event, [SCORE.set(1)]);
    }
    let spawners = Spawners::for_reading(builder, &ports, &queue.lines, measures.chunk_height);
    pipeline.heads(builder, &spawners);
    let write_spawners = pipeline.write_spawners(builder, ports.signal(queue.picked));

    let (written, elements_per_area) = pipeline.countdown(measures.elements_per_area());
    let wake = builder.wake;
    let level_load_trigger = (builder.new_part("level load trigger").value(elements_per_area))
        .run(written, [VALUE.minus(1)])
        .page(when(ValueGetsZero).change_to(wake))
        .id();

    // A line takes two frames a cell, and three to spawn the next head and bring it to its first.
    let lines_per_row = measures.lines_per_row();
    let frames_per_row =
        measures.chunks_per_row + lines_per_row * (2 * measures.chunk_width + 3) + 1;
    let copier = InstalledCopier {
        ports,
        // It takes long enough to be watched.
        looks: Looks::SteelUntil(pipeline.write_head_primed),
        library: Library::Shelves { heading: Right, spawners },
        launches: lines_per_row * measures.chunks_per_column,
        level_load_trigger,
        run_out: 0,
        ready_frame: 2 + measures.chunks_per_column * frames_per_row,
    };
    Ok((copier, WriteSpawners::InFrame(write_spawners)))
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

    fn row_finished(&self) -> Page {
        when_other(ValueGetsZeroOf, self.catalyst)
    }

    /// What to count, and how often, until `elements` are written. A value stops at 9999, so a
    /// longer copy is counted in finished read heads.
    fn countdown(&self, elements: usize) -> (Page, usize) {
        match elements {
            ..=LIMIT => (when_other(ChangeOf, self.write_head_primed), elements),
            _ => (when_other(ChangeOf, self.read_head), elements / self.measures.chunk_width),
        }
    }
}
