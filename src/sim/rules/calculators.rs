//! The cells of the map whose turn is nothing but calculations on "next to" events.
//!
//! For as long as such a cell keeps its neighbours, its pages are the same in every frame. So they
//! are looked up once, for all cells that have the same element and neighbours.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Alert, Behaviour, Calculation, Operand, Rules, Step};
use crate::model::element::{Element, Property};
use crate::model::level::{Event, Operator};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, OUTSIDE, Register};

#[derive(Debug)]
pub(in crate::sim) struct Calculator {
    pub element: Element,
    pub score: Register,
    /// What the map has on each side that it watches.
    pub neighbours: Vec<(DirMask, Element)>,
    /// Those of all its sides, in order.
    pub steps: Vec<Step>,
    /// The trigger slots of the pages that read a neighbour's number, each with that neighbour.
    pub triggers: Vec<(u16, Element)>,
}

/// Those among the `cells` of the map that are calculators.
pub(super) fn find(rules: &Rules, cells: &[CellId]) -> Vec<(CellId, Arc<Calculator>)> {
    let mut known = FxHashMap::default();
    let calculator = |&at: &CellId| {
        let element = rules.map.tile(at);
        let around = DirMask::AROUND.map(|dir| {
            let is_watched = rules.of(element).watched_sides.intersects(dir.opposite());
            if is_watched { rules.map.tile(rules.map.step(at, dir)) } else { OUTSIDE }
        });
        let make = || Calculator::new(rules, element, around).map(Arc::new);
        Some((at, known.entry((element, around)).or_insert_with(make).clone()?))
    };
    cells.iter().filter_map(calculator).collect()
}

impl Calculator {
    /// None unless `element` is one, with these neighbours.
    fn new(rules: &Rules, element: Element, around: [Element; 4]) -> Option<Self> {
        let traits = rules.of(element);
        let acts = Property::CanFall | Property::CanMove | Property::Inactive;
        let only_watches = traits.properties.is_disjoint(acts)
            && (traits.delay_page, traits.behaviour) == (None, Behaviour::None);
        let ((neighbours, steps, triggers), score) =
            (Default::default(), Register::score_of(element));
        let mut calculator =
            only_watches.then_some(Self { element, score, neighbours, steps, triggers })?;
        for (dir, other) in DirMask::AROUND.into_iter().zip(around).filter(|it| it.1 != OUTSIDE) {
            calculator.neighbours.push((dir, other));
            for &step in rules.reactions(element, Event::NextTo, dir.opposite(), Some(other)) {
                calculator.add(rules, step, other)?;
            }
        }
        Some(calculator)
    }

    /// Adds a step that runs beside `other`. None unless it calculates with registers and constants.
    fn add(&mut self, rules: &Rules, mut step: Step, other: Element) -> Option<()> {
        let calculation = step.calculation.as_mut().filter(|_| !step.conditional)?;
        match calculation.operand {
            Operand::Direct(..) => {}
            Operand::OtherElement => {
                calculation.operand = Operand::Direct(Register::ZERO, other.number().into());
                let slot = rules.pages[usize::from(step.page)].trigger_slot;
                self.triggers.extend(slot.map(|slot| (slot, other)));
            }
            Operand::Computed => return None,
        }
        let last = self.steps.last_mut().and_then(|last| last.calculation.as_mut());
        match last.and_then(|last| Some((folded(*last, *calculation)?, last))) {
            Some((both, last)) => *last = both,
            None => self.steps.push(step),
        }
        Some(())
    }
}

/// One calculation for two, if they come to a constant and no page hears a result on the way.
fn folded(first: Calculation, second: Calculation) -> Option<Calculation> {
    let constant = |it: Calculation| match it.operand {
        Operand::Direct(Register::ZERO, number) if it.result == first.result => Some(number),
        _ => None,
    };
    let between = first.apply(0, constant(first)?);
    let end = second.apply(between, constant(second)?);
    let is_unheard =
        first.alert == Alert::Never || (first.alert == Alert::OnZero && between.min(end) > 0);
    (first.operator == Operator::Set && is_unheard)
        .then_some(Calculation { operand: Operand::Direct(Register::ZERO, end), ..first })
}
