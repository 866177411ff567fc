//! The fast copier: several copies at once, each with a read head and a write head for every line.
//!
//! A lane is one CE for read heads and one for write heads, and carries one copy at a time, from any
//! shelf to any site. The game moves a lane's read heads from the top down, and each cell that one
//! reads is taken by the topmost write head that has not yet written in this frame. So the lines pair
//! up without any numbering.

use super::builder::Builder;
use super::floor_plan::Library;
use super::ir::{Canvas, Order, Program, Register, Signal, Term, select};
use super::lower::{Ports, lower};
use super::part::{Op, Operand, SCORE, VALUE, below, spawning, when, when_other, where_empty};
use super::spawners::{Calls, Spawners};
use super::stand_ins::Looks;
use super::{InstalledCopier, WriteSpawners};
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::grid::{Direction, Size};
use crate::model::level::Event::{Digging, ValueChangesOf, ValueGetsZero};
use crate::model::level::Speed;
use crate::model::sorted::VecSet;

/// Heads that run leftwards can follow each other through one chunk a frame apart, since the game
/// moves the leading one first.
pub(super) const HEADING: Direction = Direction::Left;

/// The first frame goes to numbering the spawners and loading the tables.
const FIRST_LAUNCH: usize = 2;

/// The game searches the playfield twice for each cell that is read. With more read heads than this
/// it would drop frames.
const MOST_READ_HEADS: usize = 128;

/// The lanes that are of use.
pub(super) fn most(Canvas { piece, sites, .. }: &Canvas) -> usize {
    most_of(*piece).min(sites.len()).max(1)
}

/// The same with no end of copies. One starts in each frame, and takes a frame for each column.
pub(super) fn most_of(piece: Size) -> usize {
    (piece.width as usize).min(MOST_READ_HEADS / piece.height as usize).max(1)
}

/// A program in the circuit, whose copies set read heads off. The heads have no pages yet.
pub(super) struct Lanes {
    pub ports: Ports,
    pub read_heads: Vec<Element>,
    pub write_heads: Vec<Element>,
    pub readers: Spawners,
    pub site_calls: Calls,
    /// The lane whose turn it is.
    lane: Register,
    finished: Signal,
}

impl Lanes {
    pub fn new(
        builder: &mut Builder<'_>,
        mut program: Program,
        lanes: usize,
    ) -> Result<Self, Diagnostic> {
        let Canvas { piece, shelves, ref sites, .. } = program.canvas;
        let (width, sites) = (piece.width as usize, sites.len());
        let names = |part: &'static str| (1..=lanes).map(move |lane| format!("{part} {lane}"));
        let read_heads = builder.new_parts(names("read head"));
        let write_heads = builder.new_parts(names("write head"));

        // The lanes take turns. After the last, the copier pauses until the first is free again.
        let lane = program.state("lane", lanes - 1);
        let pause = (lanes < width).then(|| program.state("pause", width - lanes + 1));
        let shelf_calls = Calls::declare(&mut program, "shelf", shelves);
        let site_calls = Calls::declare(&mut program, "site", sites);
        let finished = program.signal("finished");
        let copy = |program: &mut Program, Order { shelf, site, .. }| {
            shelf_calls.call(program, shelf);
            site_calls.call(program, site);
            program.set(lane, (lane + 1) % lanes);
            pause.inspect(|&it| program.set(it, select(lane.equals(0), width - lanes + 1, 0)));
        };
        let ready = pause.map_or(1.into(), |pause| pause.equals(0));
        program.expand(ready, &copy, &|program| program.raise(finished, 0));
        pause.inspect(|&pause| program.set(pause, pause - 1));
        let ports = lower(builder, &program)?;

        let readers = Spawners::for_reading(builder, &ports, &shelf_calls, 1);
        let lanes = Self { ports, read_heads, write_heads, readers, site_calls, lane, finished };
        lanes.launch(builder, &lanes.readers, &lanes.read_heads);
        Ok(lanes)
    }

    /// Makes `spawners`, when they are called, put the current lane's of `heads` beside themselves.
    pub fn launch(&self, builder: &mut Builder<'_>, spawners: &Spawners, heads: &[Element]) {
        let head = [(HEADING, Element::CURRENT_CE_SCORE)];
        (builder.part(spawners.idle).run(when(ValueGetsZero), self.head_of_lane(heads)))
            .page(spawning(when(ValueGetsZero), spawners.idle, &head));
    }

    fn head_of_lane(&self, heads: &[Element]) -> [Op; 2] {
        [SCORE.set(heads[0].index()), SCORE.plus(self.ports.register(self.lane))]
    }

    pub fn level_load_trigger(&self, builder: &mut Builder<'_>) -> Element {
        let wake = self.ports.signal(self.finished).raised().change_to(builder.wake);
        builder.new_part("level load trigger").page(wake).id()
    }
}

pub(super) fn install(
    builder: &mut Builder<'_>,
    program: Program,
    count: usize,
) -> Result<(InstalledCopier, WriteSpawners), Diagnostic> {
    let (width, sites) = (program.canvas.piece.width as usize, program.canvas.sites.len());
    let lanes = Lanes::new(builder, program, count)?;
    stop_circuit_early(builder);
    let writers = Spawners::for_writing(builder, &lanes.ports, &lanes.site_calls);
    (builder.part(writers.idle).run(when(ValueGetsZero), lanes.head_of_lane(&lanes.write_heads)))
        .page(when(ValueGetsZero).change_to(Element::CURRENT_CE_SCORE));
    for (&read_head, &write_head) in lanes.read_heads.iter().zip(&lanes.write_heads) {
        heads(builder, read_head, write_head, &lanes.readers);
    }

    let last_launch = FIRST_LAUNCH + (sites - 1) / count * width + (sites - 1) % count;
    let copier = InstalledCopier {
        level_load_trigger: lanes.level_load_trigger(builder),
        ports: lanes.ports,
        looks: Looks::Steel,
        library: Library::Shelves { heading: HEADING, spawners: lanes.readers },
        launches: sites,
        run_out: width,
        ready_frame: last_launch + width + 1,
    };
    Ok((copier, WriteSpawners::AtSites(writers)))
}

/// Turns the program's cells to steel a frame after it has ended, rather than when the tower wakes.
/// The level load trigger changes its value then.
fn stop_circuit_early(builder: &mut Builder<'_>) {
    let (wake, late) = (builder.wake, builder.at_wake().change_to(Element::STEELWALL));
    builder.part(wake).run(below(), [VALUE.set(2)]);
    for unit in VecSet::from_iter(builder.circuit.iter().map(|tile| tile.unit)).iter() {
        for page in builder.part(*unit).custom.pages.iter_mut().filter(|page| **page == late) {
            *page = when_other(ValueChangesOf, wake).change_to(Element::STEELWALL);
        }
    }
}

fn heads(builder: &mut Builder<'_>, read_head: Element, write_head: Element, readers: &Spawners) {
    let [at_steel, at_spawner] = readers.end_of_line();
    let announce = [SCORE.set(Operand::TriggerNumber), VALUE.plus(1)];
    (builder.part(read_head).looks_like(Element::BALLOON).runs_through(HEADING, Speed::EvenFaster))
        .run(when_other(Digging, Element::ANY_ELEMENT), announce)
        .page(at_steel)
        .page(at_spawner);

    // The first to divide its value by the cell's number gets zero, writes, and sets the score to 1
    // for the others. The value 1 passes to the stand-in, and marks that as one to wake. No cell
    // beyond the site is empty, so the line ends there.
    let write = spawning(when(ValueGetsZero), Element::CURRENT_CE_SCORE, &[(HEADING, write_head)]);
    let take = [SCORE.set(Operand::TriggerScore), VALUE.over(SCORE)];
    (builder.part(write_head).looks_like(Element::LAMP_ACTIVE).value(1))
        .run(when_other(ValueChangesOf, read_head), take)
        .run(when(ValueGetsZero), [VALUE.set(1)])
        .run(where_empty(write), [SCORE.set(1)]);
}
