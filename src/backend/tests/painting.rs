//! The painter, run by the simulator, against the reference interpreter.

use std::ops::RangeInclusive;

use super::{generate, letter};
use crate::backend::blueprint::{Blueprint, Works, assemble};
use crate::backend::builder::Builder;
use crate::backend::floor_plan::FloorPlan;
use crate::backend::ir::interpret::{Effect, Interpreter};
use crate::backend::ir::{LAYERS, Program, READY};
use crate::backend::painted::painter::{FRAMES_TO_WAKE, Painter};
use crate::backend::product::Product;
use crate::diag::Diagnostic;
use crate::layout::{Layered, Patch};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::Level;
use crate::model::rng::Rng;
use crate::model::sorted::VecSet;
use crate::model::tape::Keys;
use crate::sim::{Random, Simulation};
use crate::source::chunk::{Cell, Fill};

/// Its shelves hold letters, which need no stand-ins.
struct Job {
    program: Program,
    shelves: Vec<Layered>,
}

impl Blueprint for Job {
    type Parts = Element;

    fn product(&self) -> Product {
        Product::Map
    }

    fn lanes(&self) -> RangeInclusive<usize> {
        0..=0
    }

    fn install(&self, builder: &mut Builder<'_>, _: usize) -> Result<Works<Element>, Diagnostic> {
        let cleared = builder.new_part("cleared").id();
        let painter = Painter::new(builder, self.program.clone(), cleared, (true, None))?;
        let copier =
            painter.finish(builder, &self.shelves, &|it| it.choices().next().unwrap(), (1, 0));
        Ok(Works { program: self.program.clone(), copier, stand_in_ces: 0, parts: cleared })
    }

    fn draw(&self, map: &mut Grid<Element>, plan: &FloorPlan, cleared: &Element) {
        map.fill(plan.play_area, *cleared);
    }
}

/// Rooms of any outline, with holes, and with a few sparse layers.
fn shelves(program: &Program, rng: &mut Rng) -> Vec<Layered> {
    let mut patch = |number: usize, tenths: usize| -> Patch {
        Grid::from_fn(program.canvas.piece, |pos| {
            (rng.below(10) < tenths).then(|| Cell::of(letter(number, pos)))
        })
    };
    let shelf = |shelf: usize| {
        let layers = [0, 1, LAYERS - 1].map(|bit| (bit, patch(shelf + bit + 1, 3)));
        Layered { layers: layers[shelf % 4..].to_vec(), base: patch(shelf, 7) }
    };
    (0..program.canvas.shelves).map(shelf).collect()
}

#[test]
fn a_copy_goes_anywhere_and_leaves_what_is_there_alone() {
    let (mut painted, mut spared) = (0, 0);
    for seed in 1..=60 {
        let program = generate::program(seed.into(), true);
        let job = Job { shelves: shelves(&program, &mut Rng::new(seed.into(), 1)), program };
        let (program, mut level) = (&job.program, Level::new(Grid::default()));
        let (machine, ..) = assemble(&job, &mut level, &VecSet::new()).unwrap();
        let (mut sim, mut random) = (Simulation::new(&level, seed).unwrap(), Random::new(seed));
        let (mut interpreter, mut wanted) =
            (Interpreter::new(program), vec![None; program.canvas.area.area()]);
        let (mut has_copied, mut wakes) = (false, false);
        sim.step(Keys::NONE).unwrap();
        while !wakes {
            random.next();
            sim.step(Keys::NONE).unwrap();
            interpreter.values.registers[READY.0] = (!std::mem::take(&mut has_copied)).into();
            for effect in interpreter.run_frame(&mut |end| random.below(end as i32) as usize) {
                wakes |= effect == Effect::Wake;
                let Effect::Copy { shelf, site, layers } = effect else { continue };
                has_copied = true;
                for (pos, cell) in job.shelves[shelf].with(layers).iter() {
                    let at = site + (pos.y * program.canvas.area.width + pos.x) as usize;
                    if let Some((Cell { fill: Fill::One(element), .. }, old)) =
                        cell.as_ref().zip(wanted.get_mut(at))
                    {
                        (painted, spared) = (painted + 1, spared + usize::from(old.is_some()));
                        old.get_or_insert(*element);
                    }
                }
            }
        }
        (0..FRAMES_TO_WAKE).for_each(|_| sim.step(Keys::NONE).unwrap());
        let found =
            machine.play_area.positions().map(|pos| sim.element(pos).filter(|it| !it.is_custom()));
        assert_eq!(Vec::from_iter(found), wanted, "{program}");
    }
    assert!(
        painted > 800 && spared > 100,
        "{painted} cells were copied, {spared} of them over others"
    );
}
