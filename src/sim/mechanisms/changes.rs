//! Carrying out a page's [`Transform`].

use super::events::RaisedEvent;
use super::{EMPTY, Game, numbered};
use crate::model::element::{Element, Property};
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::{Overwrites, Page, Piece, Stamp, Target, Transform};
use crate::sim::state::{CellId, Mark, Trigger};

/// A cell that a page is changing, as it was before.
#[derive(Clone, Copy)]
struct Subject<'a> {
    at: CellId,
    page: &'a Page,
    value: i16,
    score: i32,
}

impl<'a> Game<'a> {
    /// Changes the cell as `page` says, unless it has changed in this frame already.
    #[inline]
    pub(super) fn change(&mut self, at: CellId, page: &'a Page) {
        let Some(transform) = &page.transform else { return };
        if !self.is_marked(at, Mark::BY_EVENT) {
            self.set_trigger(page, |_| Trigger::NONE);
        }
        if self.is_marked(at, Mark::CHANGED) {
            return;
        }
        self.mark(at, Mark::CHANGED);
        let old = self.tile(at);
        let subject =
            Subject { at, page, value: self.actor(at).value, score: self.score(page.owner) };
        match transform {
            Transform::Explode => return self.detonate(at),
            Transform::Cell(target) => self.replace_whole(subject, *target),
            Transform::Area(stamp) => {
                let fitting = self.fitting_pieces(at, stamp);
                if fitting.is_some() && self.is_called_off(stamp) {
                    return;
                }
                // A stamp that does not fit still counts as a change.
                self.press_stamp(subject, stamp, fitting.unwrap_or(0));
            }
        }
        self.broadcast(at, old, RaisedEvent::change_by(page.number));
        if !page.owner.is_custom() {
            self.after_builtin_change(at, page.owner);
        }
    }

    #[inline(always)]
    fn replace_whole(&mut self, subject: Subject<'_>, target: Target) {
        let new = self.resolve(subject, target).unwrap_or_else(|number| {
            // For a single cell, the game looks the number up before it checks it, and may crash.
            if number >= Element::COUNT as i32 {
                let what = "changing into a number that is no element";
                self.refuse(subject.at, Unsupported::Undefined(subject.page.owner, what));
            }
            Element::UNKNOWN
        });
        // Otherwise a walkable CE would stay under the player.
        if self.is(new, Property::Player) && !self.rules.settings.keep_walkable_ce {
            self.change_into(subject.at, EMPTY);
        }
        self.change_into(subject.at, new);
    }

    /// One bit for each piece that fits, before any is written. None if that rules the stamp out.
    #[inline]
    fn fitting_pieces(&self, centre: CellId, stamp: &Stamp) -> Option<u16> {
        let mut fitting = 0;
        for (index, piece) in stamp.pieces.iter().enumerate() {
            let at = self.field.neighbour(centre, piece.offset);
            match piece.offset == DirMask::NONE || self.fits(piece, at, stamp.overwrites) {
                true => fitting |= 1 << index,
                false if stamp.all_or_nothing => return None,
                false => {}
            }
        }
        Some(fitting)
    }

    #[inline]
    fn fits(&self, piece: &Piece, at: CellId, overwrites: Overwrites) -> bool {
        let (has_player, old) = (self.has_player(at), self.traits(self.occupant(at)));
        let gives_way = match overwrites {
            Overwrites::Nothing => false,
            Overwrites::Destructible => !old.is(Property::Indestructible),
            Overwrites::FreeOr(properties) => {
                (self.tile(at) == EMPTY && (!has_player || piece.is_walkable))
                    || !old.properties.is_disjoint(properties)
            }
        };
        gives_way && self.inside(at) && !(has_player && piece.is_player)
    }

    /// Quirk: for an all-or-nothing stamp, the percentage is first the chance of no change at all.
    fn is_called_off(&mut self, stamp: &Stamp) -> bool {
        stamp.all_or_nothing && stamp.percent.is_some_and(|percent| self.random.chance(percent))
    }

    #[inline]
    fn press_stamp(&mut self, subject: Subject<'_>, stamp: &Stamp, fitting: u16) {
        for (index, piece) in stamp.pieces.iter().enumerate() {
            if fitting >> index & 1 == 0 || !stamp.percent.is_none_or(|it| self.random.chance(it)) {
                continue;
            }
            let at = self.field.neighbour(subject.at, piece.offset);
            self.abort_move(at);
            self.field.flags.copy(subject.at, at, Mark::BY_EVENT);
            let new = self.resolve(subject, piece.target).unwrap_or(Element::UNKNOWN);
            self.change_into(at, new);
            if piece.offset != DirMask::NONE {
                self.mark(at, Mark::HALTED);
            }
        }
    }

    /// What `target` stands for now, or else a number that is no element.
    #[inline(always)]
    fn resolve(&mut self, subject: Subject<'_>, target: Target) -> Result<Element, i32> {
        let Subject { at, page, value, score } = subject;
        let number = match target {
            Target::Fixed(element) => return Ok(element),
            Target::Cargo => return Ok(std::mem::take(&mut self.site_mut(at).cargo)),
            Target::TriggerPlayer => return Ok(self.trigger(page).player_element()),
            Target::TriggerElement => return Ok(self.trigger_element(at, page)),
            Target::TriggerValue => self.trigger(page).value.into(),
            Target::TriggerScore => self.trigger(page).score,
            Target::OwnValue => value.into(),
            Target::OwnScore => score,
        };
        numbered(number).ok_or(number)
    }

    pub(super) fn trigger_element(&mut self, at: CellId, page: &Page) -> Element {
        self.trigger(page).element.unwrap_or_else(|| {
            let what = "using the trigger element of an event that has none";
            self.refuse(at, Unsupported::Undefined(page.owner, what));
            EMPTY
        })
    }
}
