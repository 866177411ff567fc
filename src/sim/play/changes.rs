//! A page's delay, and the change of one cell or of 3 × 3.

use super::events::RaisedEvent;
use super::{EMPTY, Game};
use crate::model::element::{Element, Property};
use crate::model::level::{ActionKind, Event, ReplaceRule, StartDirection};
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::Page;
use crate::sim::state::{CellId, CellState, Mark, Trigger};

/// The directions to the cells of a 3 × 3 content, in reading order.
pub(super) const SQUARE: [DirMask; 9] = {
    let bits = [5, 4, 6, 1, 0, 2, 9, 8, 10];
    let mut dirs = [DirMask::NONE; 9];
    let mut index = 0;
    while index < 9 {
        dirs[index] = DirMask::from_bits(bits[index]);
        index += 1;
    }
    dirs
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

impl<'a> Game<'a> {
    /// Lets a frame of the delay of page `number` pass, and runs the page if that was the last.
    #[inline]
    pub(super) fn count_down(&mut self, at: CellId, number: u8) {
        let element = self.occupant(at);
        if !self.traits(element).has_pages() {
            return;
        }
        match self.cell(at).countdown {
            0 => match self.draw_delay(at, element, number) {
                1 => self.execute_page(at, element, number, true),
                frames => self.cell_mut(at).countdown = frames.wrapping_sub(1),
            },
            1 => self.execute_page(at, element, number, true),
            frames => self.field.existing_cell_mut(at).countdown = frames.wrapping_sub(1),
        }
    }

    /// Draws the frames of a delay, with the one in which the page runs.
    #[inline]
    fn draw_delay(&mut self, at: CellId, element: Element, number: u8) -> i16 {
        let Some(Page { spec, .. }) = self.page(at, element, number) else { return 0 };
        let unit = i32::from(spec.delay_unit.code());
        let spread_amoeba = self.random.below(i32::from(spec.delay.random).wrapping_mul(unit));
        let frames = i32::from(spec.delay.fixed)
            .wrapping_mul(unit)
            .wrapping_add(spread_amoeba)
            .wrapping_add(1);
        (if element.is_custom() {
            frames
        } else {
            self.builtin_lifetime(at, element).unwrap_or(frames)
        }) as i16
    }

    /// Runs page `number` of whatever is in the cell by now, because of an event.
    #[inline]
    pub(super) fn execute_page_now(&mut self, at: CellId, number: u8) {
        let element = self.occupant(at);
        self.mark(at, Mark::BY_EVENT);
        if self.traits(element).has_pages() {
            self.execute_page(at, element, number, false);
        } else {
            // The next element with pages to be put here finds its delay nearly over.
            self.cell_mut(at).countdown = 1;
        }
    }

    #[inline]
    fn page(&mut self, at: CellId, element: Element, number: u8) -> Option<&'a Page> {
        let id = self.traits(element).pages.clone().nth(number.into());
        if id.is_none() {
            self.refuse(
                at,
                Unsupported::Undefined(element, "running a page that it does not have"),
            );
        }
        Some(&self.rules.pages[usize::from(id?)])
    }

    fn execute_page(&mut self, at: CellId, element: Element, number: u8, by_delay: bool) {
        let CellState { postponed, progress, countdown, .. } = *self.cell(at);
        let number = postponed.unwrap_or(number);
        if progress != 0 {
            let cell = self.field.existing_cell_mut(at);
            (cell.countdown, cell.postponed) = (1, Some(number));
            return self.field.awake.insert(at);
        }
        if countdown != 0 || postponed.is_some() {
            let cell = self.cell_mut(at);
            (cell.countdown, cell.postponed) = (0, None);
        }
        let Some(page) = self.page(at, element, number) else { return };
        let told = by_delay && element.is_custom();
        if told {
            self.enter_page(at, page, postponed.is_none().then_some(Event::Delay));
        }
        // A new seed has to be in place before the change draws from it.
        let acts_first = page.spec.has_action && page.spec.action.kind == ActionKind::SetRandomSeed;
        if acts_first {
            self.act_on_level(at, page);
        }
        if page.spec.can_change && self.change(at, page) && !element.is_custom() {
            self.after_builtin_change(at, element);
        }
        if !acts_first {
            self.act(at, page);
        }
        if told {
            self.leave_page();
        }
    }

    /// False if the cell has already changed in this frame, or chance has called the change off.
    #[inline]
    fn change(&mut self, at: CellId, page: &Page) -> bool {
        let (old, value) = (self.tile(at), self.cell(at).value);
        if !self.is_marked(at, Mark::BY_EVENT) {
            self.world.triggers[usize::from(page.id)] = Trigger::NONE;
        }
        if self.is_marked(at, Mark::CHANGED) {
            return false;
        }
        self.mark(at, Mark::CHANGED);
        if page.spec.explode {
            self.detonate(at);
            return true;
        }
        let before = Before { value, score: self.score(page.owner) };
        if !page.spec.use_content {
            let target = match page.owner {
                Element::DIAGONAL_GROWING | Element::DIAGONAL_SHRINKING => {
                    std::mem::take(&mut self.cell_mut(at).stored)
                }
                _ => self.target(at, page, page.spec.target, before),
            };
            if self.is(target, Property::Player) && !self.rules.settings.keep_walkable_ce {
                self.change_into(at, EMPTY);
            }
            self.change_into(at, target);
        } else if !self.change_square(at, page, before) {
            return false;
        }
        self.broadcast(at, old, RaisedEvent::change_by(page.number));
        true
    }

    fn change_square(&mut self, centre: CellId, page: &Page, before: Before) -> bool {
        let (spec, content) = (&page.spec, page.spec.content.as_flattened());
        let (mut chosen, mut complete) = (1_u16 << 4, true);
        for index in (0..9).filter(|&index| index != 4 && content[index] != EMPTY) {
            let fits =
                self.may_replace(self.field.neighbour(centre, SQUARE[index]), content[index], page);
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
            let at = self.field.neighbour(centre, SQUARE[index]);
            self.abort_move(at);
            self.field.marks.copy(centre, at, Mark::BY_EVENT);
            let target = self.target(at, page, content[index], before);
            self.change_into(at, target);
            if at != centre {
                self.mark(at, Mark::HALTED);
            }
        }
        true
    }

    fn may_replace(&self, at: CellId, new: Element, page: &Page) -> bool {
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
    #[inline(always)]
    fn target(&mut self, at: CellId, page: &Page, target: Element, before: Before) -> Element {
        let trigger = self.trigger(page);
        let number = match target {
            Element::TRIGGER_PLAYER if trigger.fired => return Element::PLAYER_1,
            Element::TRIGGER_PLAYER => return EMPTY,
            Element::TRIGGER_ELEMENT => return self.trigger_element(at, page),
            Element::TRIGGER_CE_VALUE => trigger.value.into(),
            Element::TRIGGER_CE_SCORE => trigger.score.into(),
            Element::CURRENT_CE_VALUE => before.value.into(),
            Element::CURRENT_CE_SCORE => before.score.into(),
            _ => return target.resolved(page.owner),
        };
        numbered(number).unwrap_or_else(|| {
            // For a single cell, the game looks the number up before it checks it, and may crash.
            if !page.spec.use_content && number >= Element::COUNT as i32 {
                self.refuse(
                    at,
                    Unsupported::Undefined(page.owner, "changing into a number that is no element"),
                );
            }
            Element::UNKNOWN
        })
    }

    pub(super) fn trigger_element(&mut self, at: CellId, page: &Page) -> Element {
        self.trigger(page).element.unwrap_or_else(|| {
            let owner = page.owner;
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
    fn change_into(&mut self, at: CellId, new: Element) {
        // Something that goes on falling or moving does so without losing a frame.
        let shared = self.traits(self.tile(at)).properties & self.traits(new).properties;
        if !shared.contains(Property::CanFall) && !shared.contains(Property::CanMove) {
            self.mark(at, Mark::HALTED);
        }
        self.create(at, new, true);
    }

    /// Puts a new element in a cell, with all that follows from it.
    pub(super) fn create(&mut self, at: CellId, element: Element, counts_as_change: bool) {
        let old = self.tile(at);
        let mut new = self.pick_member(at, element);
        let traits = self.traits(new);
        let is_player = traits.is(Property::Player);
        let steps_onto_old =
            is_player && new != Element::SOKOBAN_FIELD_PLAYER && self.is(old, Property::Walkable);
        if !steps_onto_old {
            let was_safe = self.player.shield > 0 || self.is(old, Property::ExplosionProof);
            self.replace(at, new);
            self.init_cell(at);
            new = self.tile(at);
            if old == Element::EXPLOSION {
                self.cancel_explosion(at);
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
            self.mark(at, Mark::CHANGED);
        }
        self.check_deadly_contact(at, DirMask::NONE);
        self.touch_player(at);
        self.touch_elements(at);
    }

    /// Swaps the element for `new`, which inherits the heading and the value if it asks to.
    #[inline]
    fn replace(&mut self, at: CellId, new: Element) {
        let (heading, value) = (self.cell(at).heading, self.cell(at).value);
        if self.in_transit(at) {
            self.abort_move(at);
        } else {
            self.reset_state(at);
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
