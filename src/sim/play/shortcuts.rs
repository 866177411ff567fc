//! Quick ways through the two things that take most of the time.
//!
//! Nothing here is a rule. Each does what the general code would do in a common case, and leaves
//! any other case to that.

use super::Game;
use super::actions::combine;
use crate::element::{Element, Property};
use crate::level::ActionKind;
use crate::sim::rules::{Duty, Number, Page, Traits};
use crate::sim::state::{At, CELL, Mark, Sweep};
use crate::sim::way::Way;

impl Game<'_> {
    /// Takes a turn in which the element only glides on, waits or counts its delay down. False,
    /// with nothing done, if there is more to it.
    #[inline(always)]
    pub(super) fn coast(&mut self, at: At, traits: &Traits) -> bool {
        if !traits.may_coast
            || !self.field.remembers(at)
            || self.has_player(at)
            || self.is_marked(at, Mark::HALTED)
        {
            return false;
        }
        let cell = self.field.busy_cell_mut(at);
        let counts = traits.has_pages() && (traits.delay_page.is_some() || cell.countdown != 0);
        if counts && cell.countdown <= 1 {
            return false;
        }
        if cell.progress != 0 {
            let progress = cell.progress + cell.heading.sign() * i16::from(traits.speed);
            let may_ride_belt = traits.is(Property::CanFall) && cell.heading.meets(Way::HORIZONTAL);
            if progress == 0 || progress.abs() >= CELL || cell.pushed || may_ride_belt {
                return false;
            }
            cell.progress = progress;
        } else if traits.is(Property::CanFall) {
            return false;
        } else if traits.is(Property::CanMove) || traits.duty == Duty::Spread {
            if cell.wait <= 1 || cell.recent.may_hit > 0 || traits.is(Property::Pushable) {
                return false;
            }
            cell.wait -= 1;
        } else if !counts {
            return false;
        }
        cell.countdown -= i16::from(counts);
        true
    }

    /// Runs a page that only does sums in the cells of its CE, for as long as nobody needs to hear
    /// of the result. Returns the first cell that takes more, with the page not yet run there.
    #[inline(always)]
    pub(super) fn tally(&mut self, page: &Page, sweep: &mut Sweep) -> Option<At> {
        let (operator, owner) = (page.spec.action.operator, page.owner);
        let own_score = owner.index() - Element::CUSTOM_1.index();
        let mut score = i32::from(self.world.shared.scores[own_score]);
        let of_score = page.spec.action.kind == ActionKind::SetCeScore;
        let (by_value, by_score) = match page.readings.number {
            Number::OwnValue => (true, false),
            Number::ScoreOf(element) => (false, element == owner),
            _ => (false, false),
        };
        let number = self.number(At::default(), page, 0);
        let mut changed = false;
        let stop = self.field.visit_values(owner, sweep, |value| {
            let operand = if by_value {
                value.into()
            } else if by_score {
                score
            } else {
                number
            };
            let old = if of_score { score } else { value.into() };
            let new = combine(old, operator, operand, page.readings.ceiling);
            if new != old && (new == 0 || (old == 0 && !of_score)) {
                return None;
            }
            changed |= new != old;
            if of_score {
                score = new;
            }
            Some(if of_score { value } else { new as i16 })
        });
        self.world.shared.scores[own_score] = score as u16;
        self.world.changed |= changed;
        stop
    }
}
