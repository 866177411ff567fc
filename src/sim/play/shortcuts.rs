//! Quick ways through the few things that take most of the time.
//!
//! Nothing here is a rule. Each does what the general code would do in a common case, and leaves
//! any other case to that.

use super::Game;
use super::actions::combine;
use super::events::{MOST_EVENTS, Signal};
use crate::model::element::{Element, Property};
use crate::model::level::Operator;
use crate::sim::rules::{Duty, Formula, Input, Number, Page, Reaction, Sum, Traits};
use crate::sim::state::{At, CELL, Mark, Sweep};
use crate::sim::way::Way;

/// The greatest CE value or score.
const MOST: i32 = 9999;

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

    /// Raises the "next to" events of a CE that only calculates. False, with nothing done that the
    /// general code would not do again, if somebody hears of a result or the cell is busy.
    #[inline(never)]
    pub(super) fn calculate(&mut self, at: At, owner: Element, formula: &Formula) -> bool {
        let cell = self.cell(at);
        if self.story.is_some()
            || self.has_player(at)
            || cell.progress != 0
            || cell.postponed.is_some()
            || self.is_marked(at, Mark::CHANGED)
            || self.world.shared.endless_loop
            || self.events_run + formula.0.len() as u32 > MOST_EVENTS
        {
            return false;
        }
        let own_score = owner.custom_index();
        let first = [i32::from(cell.value), i32::from(self.world.shared.scores[own_score])];
        let (mut numbers, mut events, mut changed) = (first, 0, false);
        for (way, terms) in &formula.0 {
            let neighbour = self.step(at, *way);
            if !self.is_at_rest(neighbour) {
                continue;
            }
            let (other, before) = (self.tile(neighbour), numbers);
            for term in terms {
                if term.beside.is_some_and(|wanted| !self.rules.matches(other, wanted)) {
                    continue;
                }
                let operand = match term.input {
                    Input::Fixed(number) => number,
                    Input::OwnValue => numbers[0],
                    Input::OwnScore => numbers[1],
                    Input::ScoreOf(element) => self.score(element).into(),
                    Input::Neighbour => {
                        self.world.triggers[usize::from(term.page)].element = Some(other);
                        other.number().into()
                    }
                };
                let number = &mut numbers[usize::from(term.of_score)];
                let new = combine(*number, term.operator, operand, MOST);
                if term.loud_at_zero && new == 0 && *number != 0 {
                    return false;
                }
                *number = new;
            }
            events += 1;
            changed |= numbers != before;
        }
        if numbers[0] != first[0] {
            self.field.set_value(at, numbers[0] as i16);
        }
        self.world.shared.scores[own_score] = numbers[1] as u16;
        self.world.changed |= changed;
        self.events_run += events;
        true
    }

    /// Runs a CE's own pages for as long as they are mere sums, and returns the rest.
    #[inline(always)]
    pub(super) fn do_sums<'r>(
        &mut self,
        at: At,
        owner: Element,
        mut reactions: &'r [Reaction],
        signal: Signal,
        other: Option<Element>,
    ) -> &'r [Reaction] {
        if self.story.is_some() || reactions.first().is_none_or(|first| first.sum.is_none()) {
            return reactions;
        }
        let own_score = owner.custom_index();
        let before =
            (i32::from(self.cell(at).value), i32::from(self.world.shared.scores[own_score]));
        let (mut value, mut score) = before;
        let (mut got_zero, mut loud) = (false, None);
        while let [reaction @ Reaction { sum: Some(sum), .. }, later @ ..] = reactions {
            if !self.applies(reaction, signal, other) {
                reactions = later;
                continue;
            }
            let operand = match sum.number {
                Number::Fixed(number) => number,
                Number::OwnValue => value,
                Number::ScoreOf(element) if element == owner => score,
                Number::ScoreOf(element) => self.score(element).into(),
                Number::Drawn(range) => self.random.within(range),
                Number::TriggerElement => {
                    self.world.triggers[usize::from(reaction.page)].element = other;
                    other.map_or(-1, |other| other.number().into())
                }
                _ => break,
            };
            reactions = later;
            let old = if sum.of_score { score } else { value };
            let new = combine(old, sum.operator, operand, MOST);
            (value, score) = if sum.of_score { (value, new) } else { (new, score) };
            if new == 0 && old != 0 {
                got_zero = true;
                if sum.loud_at_zero {
                    loud = Some(sum.of_score);
                    break;
                }
            }
        }
        if value != before.0 {
            self.field.set_value(at, value as i16);
        }
        self.world.shared.scores[own_score] = score as u16;
        self.world.changed |= (value, score) != before;
        if got_zero {
            self.field.marks.unset(at, Mark::CHANGED);
        }
        match loud {
            Some(true) => self.report_score(at, owner),
            Some(false) => self.report_value(at, owner),
            None => {}
        }
        reactions
    }

    /// The next cell in which to run a page that an event has triggered. If the page is a `sum`, it
    /// is first run in the cells before that one, where it is of no interest to anybody.
    #[inline(always)]
    pub(super) fn tally(&mut self, page: &Page, sum: Option<Sum>, sweep: &mut Sweep) -> Option<At> {
        let plain = !sweep.backwards && self.story.is_none() && !self.rules.acts_after_change;
        match sum.filter(|sum| plain && !matches!(sum.number, Number::Drawn(_))) {
            Some(sum) => self.tally_sum(page, sum, sweep),
            None => self.field.next_of(page.owner, sweep),
        }
    }

    #[inline(never)]
    fn tally_sum(&mut self, page: &Page, sum: Sum, sweep: &mut Sweep) -> Option<At> {
        let own_score = page.owner.custom_index();
        let number = self.number(At::default(), page, 0);
        let by_value = matches!(sum.number, Number::OwnValue);
        let mut changed = false;
        let stop = if sum.of_score {
            let by_score = matches!(sum.number, Number::ScoreOf(element) if element == page.owner);
            let score = &mut self.world.shared.scores[own_score];
            self.field.update_values(page.owner, sweep, |value| {
                let old = i32::from(*score);
                let operand = if by_value {
                    value.into()
                } else if by_score {
                    old
                } else {
                    number
                };
                let new = combine(old, sum.operator, operand, MOST);
                if new != old {
                    (*score, changed) = (Some(new as u16).filter(|&new| new != 0)?, true);
                }
                Some(value)
            })
        } else if by_value {
            self.field.next_of(page.owner, sweep)
        } else {
            // A loop of its own for each common operator spares a branch in every cell.
            let owner = page.owner;
            match sum.operator {
                Operator::Add => self.map_values(owner, sweep, &mut changed, |old| {
                    combine(old, Operator::Add, number, MOST)
                }),
                Operator::Modulo => self.map_values(owner, sweep, &mut changed, |old| {
                    combine(old, Operator::Modulo, number, MOST)
                }),
                operator => self.map_values(owner, sweep, &mut changed, |old| {
                    combine(old, operator, number, MOST)
                }),
            }
        };
        self.world.changed |= changed;
        stop
    }

    #[inline(always)]
    fn map_values(
        &mut self,
        owner: Element,
        sweep: &mut Sweep,
        changed: &mut bool,
        sum: impl Fn(i32) -> i32,
    ) -> Option<At> {
        self.field.update_values(owner, sweep, |old| {
            let new = sum(old.into()) as i16;
            *changed |= new != old;
            ((new == 0) == (old == 0)).then_some(new)
        })
    }
}
