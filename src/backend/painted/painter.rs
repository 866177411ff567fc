//! The copier that can put a room anywhere, and leaves its outside alone. A copy takes two frames.
//!
//! Each blank cell of the play area has its address as its value. In the first frame, those in a
//! rectangle at the site become marked. In the second, the ribbon plays: a run subtracts its length
//! from all marked cells, and those that reach zero become its stand-in. The rest become blank again.

use super::ribbon::{Band, Ribbon, Stroke};
use crate::backend::InstalledCopier;
use crate::backend::builder::{Builder, Signal};
use crate::backend::circuit::Tile;
use crate::backend::floor_plan::Library;
use crate::backend::ir::{self, Canvas, LAYERS, Order, Program, Register, Term};
use crate::backend::lower::{Ports, lower};
use crate::backend::part::{LIMIT, Operand, SCORE, VALUE, above, below, when, when_other};
use crate::backend::sites::FRAMES_PER_COPY;
use crate::backend::spawners::Calls;
use crate::backend::stand_ins::Looks;
use crate::diag::Diagnostic;
use crate::layout::Layered;
use crate::model::element::Element;
use crate::model::level::Event::{ChangeOf, ScoreChanges, ValueGetsZero};
use crate::model::level::Page;
use crate::sim::Simulation;
use crate::source::chunk::Fill;

/// The frames from the program's `wake` to the play area's.
pub(in crate::backend) const FRAMES_TO_WAKE: usize = 2;

/// The address of the play area's first cell.
const FIRST_ADDRESS: usize = 2;

/// More than any element's number, so that a score that is counted from here differs from those.
const ABOVE_ELEMENTS: usize = 2000;

/// A copy that the painter has started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Copied {
    pub shelf: usize,
    /// The cells of the play area before its corner.
    pub site: usize,
    pub layers: usize,
}

/// The registers that tell what the painter does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tell {
    busy: Element,
    shelf: Element,
    site: Element,
    layers: Element,
}

impl Tell {
    /// The copy that has been started in the last frame of `sim`.
    pub fn copied(self, sim: &Simulation) -> Option<Copied> {
        let [busy, shelf, site, layers] =
            [self.busy, self.shelf, self.site, self.layers].map(|it| sim.score(it) as usize);
        (busy == FRAMES_PER_COPY).then(|| Copied {
            shelf,
            site: site + 1 - FIRST_ADDRESS,
            layers: layers / 2,
        })
    }
}

/// The program is in the circuit, and the ribbon is still to come.
pub(in crate::backend) struct Painter {
    pub ports: Ports,
    pub tell: Tell,
    /// What the play area is made of before its cells have their addresses, and after.
    pub cleared: Element,
    pub blank: Element,
    ribbon: Ribbon,
    band: Band,
    called: Signal,
    /// It ends the ribbon.
    closer: Element,
    finished: ir::Signal,
}

impl Painter {
    /// `tag` has the value of the cells that a copy writes, if that is not 1.
    pub fn new(
        builder: &mut Builder<'_>,
        mut program: Program,
        cleared: Element,
        (has_layers, tag): (bool, Option<Register>),
    ) -> Result<Self, Diagnostic> {
        let Canvas { area, piece, shelves, .. } = program.canvas;
        let width = area.width as usize;
        let band = Band { width: piece.width as usize, cells: piece.area() };
        let reach = width * piece.height as usize;
        // Addresses wrap round at this. Those before a site then lie beyond its reach too.
        let round = LIMIT.saturating_sub(reach);
        if 4 * band.cells > LIMIT || area.area() + FIRST_ADDRESS + reach > round {
            let reason = format!("it cannot address rooms of {piece} in a play area of {area}");
            return Err(builder.product.beyond_the_machine(reason));
        }

        let busy = program.state("busy", FRAMES_PER_COPY + 1);
        let shelf = program.state("copied_shelf", shelves - 1);
        let before = program.state("cell_before_site", area.area() + FIRST_ADDRESS);
        let layers = program.state("copied_layers", (2 << LAYERS) - 1);
        let shift = program.state("shift", round);
        let ending = program.state("ending", FRAMES_TO_WAKE + 1);
        let (mark, finished) = (program.signal("mark"), program.signal("finished"));
        let calls = Calls::declare(&mut program, "shelf", shelves);
        let copy = |program: &mut Program, order: Order| {
            program.set(shelf, order.shelf);
            program.set(before, order.site + (FIRST_ADDRESS - 1));
            program.set(layers, order.layers * 2 + 1);
            program.set(busy, FRAMES_PER_COPY + 1);
        };
        let wake = |program: &mut Program| {
            program.raise(finished, 0);
            program.set(ending, FRAMES_TO_WAKE + 1);
        };
        let stopped = program.expand(busy.below(FRAMES_PER_COPY), &copy, &wake);
        program.set(busy, busy - 1);
        program.set(shift, ir::Expr::from(round - 1) - before);
        program.when(busy.equals(FRAMES_PER_COPY), |program| {
            program.raise(mark, 0);
            calls.call(program, shelf.into());
        });
        // The circuit falls asleep as this runs out, and so the program goes on when it is woken.
        program.set(ending, ending - 1);
        program.set(stopped, ending.min(1));
        let ports = lower(builder, &program)?;
        let [busy, shelf, before, layers, shift] =
            [busy, shelf, before, layers, shift].map(|it| ports.register(it));

        let (called, ring) = calls.ring(&ports);
        let ribbon = Ribbon::install(builder, (called, ring), has_layers.then_some(layers), band);
        let close = [VALUE.set(busy), VALUE.modulo(2), SCORE.set(1), SCORE.minus(VALUE)];
        let closer = builder.new_unit("end of the ribbon").run(below(), close).id();
        let [blank, marked] = ["blank", "marked"].map(|name| {
            builder
                .new_part(name)
                .looks_like(Element::STEELWALL)
                .indestructible()
                .keeps_value()
                .id()
        });

        // With its address in the score, a cell works out how far right of the site's rectangle it lies.
        let (excess, beyond) = (LIMIT - (reach - 1), piece.width as usize - 1);
        let test = [
            VALUE.plus(shift),
            VALUE.modulo(round),
            VALUE.plus(excess),
            VALUE.minus(excess),
            VALUE.modulo(width),
            VALUE.minus(beyond),
            VALUE.set(SCORE),
        ];
        // The cursor goes through the rectangle alone, and skips the rest of each row. So a cell that is
        // marked works out its place in the rectangle, which the test's last page then stores. It lies
        // above all addresses, so that the next cell's address is a change of the score.
        let (skipped, addresses) = (width - band.width, area.area() + FIRST_ADDRESS);
        let place = [
            SCORE.minus(before),
            SCORE.plus(width - 1),
            VALUE.set(SCORE),
            VALUE.over(width),
            VALUE.times(skipped),
            SCORE.minus(VALUE),
            SCORE.plus(addresses),
            // The rest of the test must not bring it to 0 again.
            VALUE.set(width - 1),
        ];
        (builder.part(blank).score(0))
            .run(ports.signal(mark).raised(), [SCORE.set(VALUE)])
            .run(when(ScoreChanges), test)
            .page(when(ValueGetsZero).change_to(marked))
            .run(when(ValueGetsZero), place);

        // A marked cell holds twice its distance from the cursor, plus 1, so that no gap makes it 0.
        let ([run, gap], closed) = (ribbon.tellers(), Signal(closer).raised());
        let written = tag.map_or(Operand::from(1), |it| ports.register(it).into());
        // One that is left over gets its address back while it answers a change of the score, since
        // only then has it the score to itself. A cell that is painted answers too, to no effect.
        let address = [
            VALUE.minus(ABOVE_ELEMENTS),
            VALUE.over(band.width),
            VALUE.times(skipped),
            VALUE.plus(SCORE),
        ];
        (builder.part(marked).score(LIMIT))
            .run(above(), [VALUE.minus(addresses + band.width - 1), VALUE.times(2), VALUE.minus(1)])
            .run(when_other(ChangeOf, run), [VALUE.minus(Operand::TriggerValue)])
            .run(
                when_other(ChangeOf, gap),
                [VALUE.plus(Operand::TriggerValue), VALUE.modulo(2 * band.cells)],
            )
            .run(when(ValueGetsZero), [SCORE.set(run), VALUE.set(written)])
            .page(when(ValueGetsZero).change_to(Element::CURRENT_CE_SCORE))
            .run(closed.clone(), [VALUE.plus(2 * (band.width + ABOVE_ELEMENTS) - 1), VALUE.over(2)])
            .run(closed.clone(), [SCORE.set(VALUE)])
            .run(when(ScoreChanges), address)
            .run(closed.clone(), [VALUE.minus(ABOVE_ELEMENTS + width - 1), VALUE.plus(before)])
            .run(closed.change_to(blank), [SCORE.set(LIMIT)]);

        let tell = Tell { busy, shelf, site: before, layers };
        let painter = Self { ports, tell, cleared, blank, ribbon, band, called, closer, finished };
        builder.part(cleared).run(when(ScoreChanges), [VALUE.set(SCORE)]);
        let boot = builder.at_boot();
        painter.number_cells(builder, boot);
        Ok(painter)
    }

    /// Has the cleared cells take their addresses on `event`.
    pub fn number_cells(&self, builder: &mut Builder<'_>, event: Page) {
        (builder.part(self.cleared))
            .run(event.clone(), [SCORE.set(FIRST_ADDRESS - 1), SCORE.plus(1)])
            .page(event.change_to(self.blank));
    }

    /// Adds the ribbon. The copier's `launches` and `ready_frame` are the program's.
    pub fn finish(
        self,
        builder: &mut Builder<'_>,
        shelves: &[Layered],
        stand_in: &dyn Fn(&Fill) -> Element,
        (launches, ready_frame): (usize, usize),
    ) -> InstalledCopier {
        builder.costs.charge_to("library");
        let (first, strokes) =
            (builder.circuit.len(), shelves.iter().flat_map(|it| self.band.strokes(it)));
        strokes.for_each(|it: Stroke<'_>| builder.push(self.ribbon.tile(it, self.band, stand_in)));
        let cells = (builder.circuit.len() - first) * Tile::HEIGHT as usize;
        builder.costs.charge_to("copier");
        builder.push(self.closer);
        let wake = self.ports.signal(self.finished).raised().change_to(builder.wake);
        InstalledCopier {
            level_load_trigger: builder.new_part("level load trigger").page(wake).id(),
            ports: self.ports,
            looks: Looks::Plain,
            library: Library::Ribbon { first, cells, called: self.called },
            launches,
            run_out: FRAMES_TO_WAKE - 1,
            ready_frame,
        }
    }
}
