//! The painter's library: each shelf as runs of like cells, on one long ribbon of tiles.
//!
//! A tile's value is how far its shelf lies from the one last called. The tiles that a call brings
//! to zero read their neighbours in the next frame, in order, and tell the painter as they change back.

use crate::backend::builder::{Builder, Signal};
use crate::backend::circuit::{DIGITS, Tile, ZERO, digit};
use crate::backend::part::{Operand, SCORE, VALUE, above, below, when};
use crate::layout::{Layered, Patch};
use crate::model::element::Element;
use crate::model::level::Event::ValueGetsZero;
use crate::source::chunk::Fill;

/// One tile of a shelf. The painter's cursor starts at the shelf's corner, and each layer takes it
/// once round the band.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stroke<'a> {
    /// What follows counts only if the copy's layers have this bit. The base has bit 0.
    Layer(usize),
    Run(&'a Fill, usize),
    Gap(usize),
    /// The shelf's last gap.
    End(usize),
}

/// The rectangle that a copy can cover.
#[derive(Clone, Copy)]
pub(super) struct Band {
    pub width: usize,
    pub cells: usize,
}

impl Band {
    pub fn strokes(self, shelf: &Layered) -> Vec<Stroke<'_>> {
        let mut strokes = Vec::new();
        for (bit, patch) in &shelf.layers {
            strokes.push(Stroke::Layer(bit + 1));
            let rest = self.add(patch, &mut strokes);
            strokes.push(Stroke::Gap(rest));
        }
        strokes.extend((!shelf.layers.is_empty()).then_some(Stroke::Layer(0)));
        let rest = self.add(&shelf.base, &mut strokes);
        strokes.push(Stroke::End(rest));
        strokes
    }

    /// Returns the cells from the end of `patch` to that of the band.
    fn add<'a>(self, patch: &'a Patch, strokes: &mut Vec<Stroke<'a>>) -> usize {
        let mut cursor = 0;
        for (pos, cell) in patch.iter().filter_map(|(pos, it)| Some((pos, it.as_ref()?))) {
            let at = pos.y as usize * self.width + pos.x as usize;
            strokes.extend((at > cursor).then_some(Stroke::Gap(at - cursor)));
            match strokes.last_mut() {
                Some(Stroke::Run(fill, length)) if *fill == &cell.fill && *length < DIGITS - 1 => {
                    *length += 1
                }
                _ => strokes.push(Stroke::Run(&cell.fill, 1)),
            }
            cursor = at + 1;
        }
        self.cells - cursor
    }
}

/// One kind of tile.
#[derive(Clone, Copy)]
struct Reader {
    /// What the level file has.
    new: Element,
    /// It changes back when it has read its neighbours. Its value is then twice its cells.
    reading: Element,
    idle: Element,
}

pub(super) struct Ribbon {
    run: Reader,
    gap: Reader,
    layer: Option<Reader>,
    /// A new gap that ends its shelf. Its score is the number of the shelf that is being counted.
    end: Element,
}

impl Ribbon {
    /// `called` adds to each tile's value, modulo `ring`. `layers` is none if no shelf has any.
    pub fn install(
        builder: &mut Builder<'_>,
        (called, ring): (Signal, usize),
        layers: Option<Element>,
        band: Band,
    ) -> Self {
        builder.must_count_to(2 * ring);
        let end = builder.new_part("gap (new, last)").score(1).id();
        let mut reader = |name: &str| {
            let reading = builder.new_part(&format!("{name} (reading)")).id();
            let idle = (builder.new_store(name).keeps_value())
                .run(called.raised(), [VALUE.plus(Signal::CARRIED), VALUE.modulo(ring)])
                .page(when(ValueGetsZero).change_to(reading))
                .id();
            let new = builder.new_part(&format!("{name} (new)")).run(below(), [VALUE.set(end)]);
            Reader { new: new.page(below().change_to(idle)).id(), reading, idle }
        };
        let (run, gap, layer) = (reader("run"), reader("gap"), layers.map(|_| reader("layer")));
        (builder.part(end).run(below(), [VALUE.set(SCORE), SCORE.plus(1)]))
            .page(below().change_to(gap.idle));

        // The score of a layer's tile is 2 while that layer counts, and otherwise 0.
        let factor = VALUE.times(layer.map_or(Operand::from(2), |it| it.reading.into()));
        if let Some((layer, layers)) = layer.zip(layers) {
            let test = [SCORE.set(layers), SCORE.over(VALUE), SCORE.modulo(2), SCORE.times(2)];
            builder.part(layer.reading).score(2).loads(VALUE).run(below(), test);
        }
        (builder.part(run.reading))
            .run(above(), [VALUE.set(Operand::TriggerNumber), VALUE.minus(ZERO), factor])
            .run(below(), [SCORE.set(Operand::TriggerNumber)]);
        builder.part(gap.reading).loads(VALUE).run(below(), [factor]);
        builder.must_count_to(4 * band.cells);
        for Reader { reading, idle, .. } in [run, gap].into_iter().chain(layer) {
            builder.part(reading).run(below().change_to(idle), [VALUE.set(0)]);
        }
        Self { run, gap, layer, end }
    }

    /// The CEs that change with a run and with a gap. The first has the run's element as its score.
    pub fn tellers(&self) -> [Element; 2] {
        [self.run.reading, self.gap.reading]
    }

    /// A gap holds what is left of the band, since the painter can only add.
    pub fn tile(
        &self,
        stroke: Stroke<'_>,
        band: Band,
        stand_in: impl Fn(&Fill) -> Element,
    ) -> Tile {
        match stroke {
            Stroke::Layer(bit) => Tile::numbered(self.layer.unwrap_or(self.gap).new, 1 << bit),
            Stroke::Run(fill, length) => {
                Tile { above: digit(length), unit: self.run.new, below: stand_in(fill) }
            }
            Stroke::Gap(cells) => Tile::numbered(self.gap.new, band.cells - cells),
            Stroke::End(cells) => Tile::numbered(self.end, band.cells - cells),
        }
    }
}
