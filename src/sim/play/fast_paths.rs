//! Fast paths for the few cases that take most of the simulation's time.
//!
//! Nothing here is a rule. Each does what the general code would do in a common case, and leaves
//! any other case to that.

use super::Game;
use super::actions::combine;
use super::events::{MOST_EVENTS, RaisedEvent};
use crate::model::element::{Element, Property};
use crate::model::level::Operator;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::{Arithmetic, Behaviour, Formula, Input, Number, Page, Reaction, Traits};
use crate::sim::state::{CELL, CellId, Mark, Scan};

/// The greatest CE value or score.
const MOST: i32 = 9999;

impl Game<'_> {
    /// The fast path for a turn in which the element only keeps moving, waits or counts its delay
    /// down. Returns false, with nothing changed, if the turn needs the general code.
    #[inline(always)]
    pub(super) fn try_fast_turn(&mut self, at: CellId, traits: &Traits) -> bool {
        if !traits.has_fast_turn
            || !self.field.has_state(at)
            || self.has_player(at)
            || self.is_marked(at, Mark::HALTED)
        {
            return false;
        }
        let cell = self.field.existing_cell_mut(at);
        let counts = traits.has_pages() && (traits.delay_page.is_some() || cell.countdown != 0);
        if counts && cell.countdown <= 1 {
            return false;
        }
        if cell.progress != 0 {
            let progress = cell.progress + cell.heading.sign() * i16::from(traits.speed);
            let may_ride_belt =
                traits.is(Property::CanFall) && cell.heading.intersects(DirMask::HORIZONTAL);
            if progress == 0 || progress.abs() >= CELL || cell.pushed || may_ride_belt {
                return false;
            }
            cell.progress = progress;
        } else if traits.is(Property::CanFall) {
            return false;
        } else if traits.is(Property::CanMove) || traits.behaviour == Behaviour::SpreadAmoeba {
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

    /// The fast path for the "next to" pages of a CE that only does arithmetic. Returns false if
    /// another page listens for a result or the cell is busy. The general code can then safely
    /// repeat what was done.
    #[inline(never)]
    pub(super) fn try_formula(&mut self, at: CellId, owner: Element, formula: &Formula) -> bool {
        let cell = self.cell(at);
        if self.cause_log.is_some()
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
        for (dir, terms) in &formula.0 {
            let neighbour = self.step(at, *dir);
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
                if term.zero_has_listeners && new == 0 && *number != 0 {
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

    /// Runs a CE's own pages for as long as they only do arithmetic, and returns the remaining
    /// pages.
    #[inline(always)]
    pub(super) fn run_arithmetic<'r>(
        &mut self,
        at: CellId,
        owner: Element,
        mut reactions: &'r [Reaction],
        raised: RaisedEvent,
        other: Option<Element>,
    ) -> &'r [Reaction] {
        if self.cause_log.is_some()
            || reactions.first().is_none_or(|first| first.arithmetic.is_none())
        {
            return reactions;
        }
        let own_score = owner.custom_index();
        let before =
            (i32::from(self.cell(at).value), i32::from(self.world.shared.scores[own_score]));
        let (mut value, mut score) = before;
        let (mut got_zero, mut loud) = (false, None);
        while let [reaction @ Reaction { arithmetic: Some(arithmetic), .. }, later @ ..] = reactions
        {
            if !self.applies(reaction, raised, other) {
                reactions = later;
                continue;
            }
            let operand = match arithmetic.number {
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
            let old = if arithmetic.of_score { score } else { value };
            let new = combine(old, arithmetic.operator, operand, MOST);
            (value, score) = if arithmetic.of_score { (value, new) } else { (new, score) };
            if new == 0 && old != 0 {
                got_zero = true;
                if arithmetic.zero_has_listeners {
                    loud = Some(arithmetic.of_score);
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

    /// The next cell in which the general code has to run a triggered page. If the page only does
    /// `arithmetic`, this applies it directly to the cells before that one, where the result
    /// triggers nothing.
    #[inline(always)]
    pub(super) fn next_cell_to_run(
        &mut self,
        page: &Page,
        arithmetic: Option<Arithmetic>,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let plain = !scan.backwards && self.cause_log.is_none() && !self.rules.acts_after_change;
        match arithmetic
            .filter(|arithmetic| plain && !matches!(arithmetic.number, Number::Drawn(_)))
        {
            Some(arithmetic) => self.apply_arithmetic(page, arithmetic, scan),
            None => self.field.next_of(page.owner, scan),
        }
    }

    #[inline(never)]
    fn apply_arithmetic(
        &mut self,
        page: &Page,
        arithmetic: Arithmetic,
        scan: &mut Scan,
    ) -> Option<CellId> {
        let own_score = page.owner.custom_index();
        let number = self.number(CellId::default(), page, 0);
        let by_value = matches!(arithmetic.number, Number::OwnValue);
        let mut changed = false;
        let stop = if arithmetic.of_score {
            let by_score =
                matches!(arithmetic.number, Number::ScoreOf(element) if element == page.owner);
            let score = &mut self.world.shared.scores[own_score];
            self.field.update_values(page.owner, scan, |value| {
                let old = i32::from(*score);
                let operand = if by_value {
                    value.into()
                } else if by_score {
                    old
                } else {
                    number
                };
                let new = combine(old, arithmetic.operator, operand, MOST);
                if new != old {
                    (*score, changed) = (Some(new as u16).filter(|&new| new != 0)?, true);
                }
                Some(value)
            })
        } else if by_value {
            self.field.next_of(page.owner, scan)
        } else {
            // A loop of its own for each common operator spares a branch in every cell.
            let owner = page.owner;
            match arithmetic.operator {
                Operator::Add => self.map_values(owner, scan, &mut changed, |old| {
                    combine(old, Operator::Add, number, MOST)
                }),
                Operator::Modulo => self.map_values(owner, scan, &mut changed, |old| {
                    combine(old, Operator::Modulo, number, MOST)
                }),
                operator => self.map_values(owner, scan, &mut changed, |old| {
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
        scan: &mut Scan,
        changed: &mut bool,
        arithmetic: impl Fn(i32) -> i32,
    ) -> Option<CellId> {
        self.field.update_values(owner, scan, |old| {
            let new = arithmetic(old.into()) as i16;
            *changed |= new != old;
            ((new == 0) == (old == 0)).then_some(new)
        })
    }
}
