//! The cells of the map whose turn is nothing but calculations on "next to" events.
//!
//! For as long as such a cell keeps its neighbours, its pages are the same in every frame. So they
//! are looked up once.

use super::{Alert, Behaviour, Calculation, Operand, Rules, Step};
use crate::model::element::{Element, Property};
use crate::model::level::{Event, Operator};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, Register};

#[derive(Debug)]
pub(in crate::sim) struct Calculator {
    pub at: CellId,
    pub element: Element,
    pub score: Register,
    /// The cells that it watches, as the map has them.
    pub neighbours: Vec<(CellId, Element)>,
    /// Those of all its sides, in order.
    pub steps: Vec<Step>,
    /// The trigger slots of the pages that read a neighbour's number, each with that neighbour.
    pub triggers: Vec<(u16, Element)>,
}

impl Calculator {
    /// The one at `at` of the map, if that cell is one.
    pub(super) fn of(rules: &Rules, at: CellId) -> Option<Self> {
        let element = rules.map.tile(at);
        let traits = rules.of(element);
        let acts = Property::CanFall | Property::CanMove | Property::Inactive;
        let only_watches = traits.properties.is_disjoint(acts)
            && (traits.delay_page, traits.behaviour) == (None, Behaviour::None);
        let (neighbours, steps, triggers) = Default::default();
        let mut calculator = only_watches.then_some(Self {
            at,
            element,
            score: Register::score_of(element),
            neighbours,
            steps,
            triggers,
        })?;
        for dir in DirMask::AROUND {
            let (side, neighbour) = (dir.opposite(), rules.map.step(at, dir));
            let other = rules.map.tile(neighbour);
            if traits.watched_sides.intersects(side) && rules.map.is_inside(neighbour) {
                calculator.neighbours.push((neighbour, other));
                for &step in rules.reactions(element, Event::NextTo, side, Some(other)) {
                    calculator.add(rules, step, other)?;
                }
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
