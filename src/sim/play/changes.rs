//! A page's delay, and the change of one cell or of 3 × 3.

use super::events::Signal;
use super::{EMPTY, Game};
use crate::element::{Element, Property};
use crate::level::{ActionKind, Event, ReplaceRule, StartDirection};
use crate::sim::Unsupported;
use crate::sim::rules::{Page, PageId};
use crate::sim::state::{At, Trigger};
use crate::sim::way::Way;

/// The ways to the cells of a 3 × 3 content, in reading order.
pub(super) const SQUARE: [Way; 9] = {
    let bits = [5, 4, 6, 1, 0, 2, 9, 8, 10];
    let mut ways = [Way::NONE; 9];
    let mut index = 0;
    while index < 9 {
        ways[index] = Way::from_bits(bits[index]);
        index += 1;
    }
    ways
};

/// The element whose number is `number`, if play can hold it.
pub(super) fn numbered(number: i32) -> Option<Element> {
    let element = Element::from_number(number.try_into().ok()?)?;
    (element <= Element::DIAGONAL_GROWING).then_some(element)
}

/// The CE value and score from before a change, for the targets that refer to them.
#[derive(Clone, Copy)]
struct Before {
    value: i16,
    score: u16,
}

impl Game<'_> {
    /// Lets a frame of the delay of page `number` pass, and runs the page if that was the last.
    #[inline]
    pub(super) fn count_down(&mut self, at: At, number: u8) {
        let element = self.occupant(at);
        if !self.traits(element).has_pages() {
            return;
        }
        if self.cell(at).countdown == 0 {
            let Some(id) = self.page_id(at, element, number) else { return };
            let spec = &self.rules.pages[usize::from(id)].spec;
            let unit = i32::from(spec.delay_unit.code());
            let spread = self.random.below(i32::from(spec.delay.random).wrapping_mul(unit));
            let frames =
                i32::from(spec.delay.fixed).wrapping_mul(unit).wrapping_add(spread).wrapping_add(1);
            self.cell_mut(at).countdown = self.stock_lifetime(at, element).unwrap_or(frames) as i16;
        }
        let countdown = self.cell(at).countdown.wrapping_sub(1);
        if countdown != 0 && countdown != -1 {
            self.field.busy_cell_mut(at).countdown = countdown;
        } else if countdown == 0 {
            self.turn_page(at, element, number, true);
        } else {
            self.cell_mut(at).countdown = countdown;
        }
    }

    /// Runs page `number` of whatever is in the cell by now.
    #[inline]
    pub(super) fn turn_page_now(&mut self, at: At, number: u8) {
        let element = self.occupant(at);
        if self.traits(element).has_pages() {
            self.turn_page(at, element, number, false);
        }
    }

    fn page_id(&mut self, at: At, element: Element, number: u8) -> Option<PageId> {
        let id = self.traits(element).pages.clone().nth(number.into());
        if id.is_none() {
            self.refuse(
                at,
                Unsupported::Undefined(element, "running a page that it does not have"),
            );
        }
        id
    }

    #[inline]
    fn turn_page(&mut self, at: At, element: Element, number: u8, by_delay: bool) {
        let cell = self.cell_mut(at);
        let postponed = cell.postponed.take();
        let number = postponed.unwrap_or(number);
        cell.countdown = 0;
        if cell.progress != 0 {
            (cell.countdown, cell.postponed) = (1, Some(number));
            return;
        }
        let Some(id) = self.page_id(at, element, number) else { return };
        let spec = &self.rules.pages[usize::from(id)].spec;
        let told = by_delay && element.is_custom();
        if told {
            self.enter_page(at, id, postponed.is_none().then_some(Event::Delay));
        }
        // A new seed has to be in place before the change draws from it.
        let acts_first = spec.action.kind == ActionKind::SetRandomSeed;
        if acts_first {
            self.act(at, id);
        }
        if spec.can_change && self.change(at, id) && !element.is_custom() {
            self.after_stock_change(at, element);
        }
        if !acts_first {
            self.act(at, id);
        }
        if told {
            self.leave_page();
        }
    }

    /// False if the cell has already changed in this frame, or chance has called the change off.
    #[inline]
    fn change(&mut self, at: At, id: PageId) -> bool {
        let page = &self.rules.pages[usize::from(id)];
        let old = self.tile(at);
        let cell = self.field.cell_mut(at);
        let value = cell.value;
        if !cell.recent.by_event {
            self.world.triggers[usize::from(id)] = Trigger::NONE;
        }
        if std::mem::replace(&mut cell.recent.changed, true) {
            return false;
        }
        if page.spec.explode {
            self.detonate(at);
            return true;
        }
        let before = Before { value, score: self.score(page.owner) };
        if !page.spec.use_content {
            let target = match page.owner {
                Element::DIAGONAL_GROWING | Element::DIAGONAL_SHRINKING => {
                    std::mem::take(&mut self.cell_mut(at).cargo)
                }
                _ => self.target(at, id, page.spec.target, before),
            };
            if self.is(target, Property::Player) && !self.rules.settings.keep_walkable_ce {
                self.change_into(at, EMPTY);
            }
            self.change_into(at, target);
        } else if !self.change_square(at, id, before) {
            return false;
        }
        self.announce(at, old, Signal::change_by(page.number));
        true
    }

    fn change_square(&mut self, centre: At, id: PageId, before: Before) -> bool {
        let page = &self.rules.pages[usize::from(id)];
        let (spec, content) = (&page.spec, page.spec.content.as_flattened());
        let (mut chosen, mut complete) = (1_u16 << 4, true);
        for index in (0..9).filter(|&index| index != 4 && content[index] != EMPTY) {
            let fits =
                self.may_replace(self.field.leap(centre, SQUARE[index]), content[index], page);
            chosen |= u16::from(fits) << index;
            complete &= fits;
        }
        if spec.only_if_complete && !complete {
            return true;
        }
        let lucky = |game: &mut Self| game.random.below(100) < spec.random_percent.into();
        // The game has this test the wrong way round: the percentage is the chance of no change.
        if spec.only_if_complete && spec.use_random_percent && lucky(self) {
            return false;
        }
        while chosen != 0 {
            let index = chosen.trailing_zeros() as usize;
            chosen &= chosen - 1;
            if spec.use_random_percent && !lucky(self) {
                continue;
            }
            let at = self.field.leap(centre, SQUARE[index]);
            self.abort_move(at);
            self.cell_mut(at).recent.by_event = self.cell(centre).recent.by_event;
            let target = self.target(at, id, content[index], before);
            self.change_into(at, target);
            if at != centre {
                self.cell_mut(at).recent.halted = true;
            }
        }
        true
    }

    fn may_replace(&self, at: At, new: Element, page: &Page) -> bool {
        if !self.inside(at) || (self.has_player(at) && self.is(new, Property::Player)) {
            return false;
        }
        let vacant =
            self.tile(at) == EMPTY && (!self.has_player(at) || self.is(new, Property::Walkable));
        let old = self.traits(self.occupant(at));
        match page.spec.replace {
            ReplaceRule::Empty => vacant,
            ReplaceRule::Walkable => vacant || old.is(Property::Walkable),
            ReplaceRule::Diggable => vacant || old.is(Property::Diggable),
            ReplaceRule::Collectible => vacant || old.is(Property::Collectible),
            ReplaceRule::Removable => {
                vacant || old.is(Property::Diggable) || old.is(Property::Collectible)
            }
            ReplaceRule::Destructible => !old.is(Property::Indestructible),
            ReplaceRule::Other(_) => false,
        }
    }

    /// What a page's `target` stands for now.
    #[inline]
    fn target(&mut self, at: At, id: PageId, target: Element, before: Before) -> Element {
        let trigger = self.world.triggers[usize::from(id)];
        let owner = self.rules.pages[usize::from(id)].owner;
        let by_number = |number| numbered(number).unwrap_or(Element::UNKNOWN);
        match target {
            Element::TRIGGER_PLAYER if trigger.fired => Element::PLAYER_1,
            Element::TRIGGER_PLAYER => EMPTY,
            Element::TRIGGER_ELEMENT => self.trigger_element(at, id),
            Element::TRIGGER_CE_VALUE => by_number(trigger.value.into()),
            Element::TRIGGER_CE_SCORE => by_number(trigger.score.into()),
            Element::CURRENT_CE_VALUE => by_number(before.value.into()),
            Element::CURRENT_CE_SCORE => by_number(before.score.into()),
            _ => target.resolved(owner),
        }
    }

    pub(super) fn trigger_element(&mut self, at: At, id: PageId) -> Element {
        self.world.triggers[usize::from(id)].element.unwrap_or_else(|| {
            let owner = self.rules.pages[usize::from(id)].owner;
            self.refuse(
                at,
                Unsupported::Undefined(
                    owner,
                    "using the trigger element of an event that has none",
                ),
            );
            EMPTY
        })
    }

    #[inline]
    fn change_into(&mut self, at: At, new: Element) {
        // Something that goes on falling or moving does so without losing a frame.
        let shared = self.traits(self.tile(at)).properties & self.traits(new).properties;
        if !shared.contains(Property::CanFall) && !shared.contains(Property::CanMove) {
            self.cell_mut(at).recent.halted = true;
        }
        self.create(at, new, true);
    }

    /// Puts a new element in a cell, with all that follows from it.
    pub(super) fn create(&mut self, at: At, element: Element, counts_as_change: bool) {
        let old = self.tile(at);
        let mut new = self.pick_member(at, element);
        let traits = self.traits(new);
        let is_player = traits.is(Property::Player);
        let steps_onto_old =
            is_player && new != Element::SOKOBAN_FIELD_PLAYER && self.is(old, Property::Walkable);
        if !steps_onto_old {
            let was_safe = self.player.shield > 0 || self.is(old, Property::ExplosionProof);
            self.replace(at, new);
            self.be_born(at);
            new = self.tile(at);
            if old == Element::EXPLOSION {
                self.put_out(at);
            }
            let walled_in =
                || self.is(old, Property::Accessible) && !self.is(new, Property::Accessible);
            if self.has_player(at) && !was_safe && walled_in() {
                return self.kill_player();
            }
        }
        if is_player {
            self.relocate_player(at, new);
        }
        if counts_as_change {
            self.cell_mut(at).recent.changed = true;
        }
        self.endanger(at, Way::NONE);
        self.touch_player(at);
        self.touch_elements(at);
    }

    /// Swaps the element for `new`, which inherits the heading and the value if it asks to.
    #[inline]
    fn replace(&mut self, at: At, new: Element) {
        let (heading, value) = (self.cell(at).heading, self.cell(at).value);
        if self.in_transit(at) {
            self.abort_move(at);
        } else {
            self.forget(at);
        }
        self.put(at, new);
        let traits = self.traits(new);
        if traits.start_direction == StartDirection::Previous {
            self.cell_mut(at).heading = heading;
        }
        if traits.keeps_value {
            self.cell_mut(at).value = value;
        }
    }
}
