//! The end of a move: the element changes cells, and its [`Aftermath`] follows.

use super::events::RaisedEvent;
use super::motion::{Drive, Hop};
use super::{EMPTY, Game};
use crate::model::element::{Element, Property};
use crate::model::level::{Event, MovePattern};
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::Aftermath;
use crate::sim::state::{Actor, CellId, Mark, Momentum};

/// A move that is ending, with what was true before it did.
#[derive(Clone, Copy)]
struct Arrival {
    hop: Hop,
    dir: DirMask,
    drive: Drive,
    /// What has moved.
    mover: Element,
    /// What counts as having arrived, such as the gem that a magic wall lets out.
    element: Element,
    /// What it has dug out of the cell that it enters.
    dug: Element,
}

impl Game<'_> {
    #[inline(never)]
    pub(super) fn arrive(&mut self, from: CellId) {
        let (mover, dir) = (self.tile(from), self.actor(from).heading);
        let hop = Hop { from, to: self.step(from, dir) };
        if !self.inside(hop.to) {
            self.clear(from);
            return self.refuse(from, Unsupported::Undefined(mover, "leaving the playfield"));
        }
        let (drive, cargo, dug) =
            (self.drive(from), self.site(from).cargo, self.site(hop.to).cargo);
        self.actor_mut(from).progress = 0;
        let trail = self.trail_of(from, mover, cargo);
        let element = self.exchange_elements(hop, mover, cargo, trail.is_some());
        let arrival = Arrival { hop, dir, drive, mover, element, dug };
        self.hand_over(hop, element);
        if let Some(trail) = trail {
            self.put_heir(from, trail, dir);
            self.init_cell(from);
            self.admit_player(from, trail);
        }
        self.come_to_rest(&arrival);
        let mut aftermath = self.traits(element).aftermath | self.rules.aftermath;
        if matches!(drive, Drive::Player(_)) {
            aftermath |= Aftermath::Pushed;
        }
        for effect in aftermath {
            self.follow_up(effect, &arrival);
        }
    }

    /// Sets the elements of both cells, and returns the one that counts as having arrived.
    /// `cargo` is what the mover has brought along, or had dug out of the cell that it leaves. Where
    /// it `has_trail`, only an explanation shows what that cell holds in between.
    ///
    /// Quirk: `cargo` may have been left by an earlier element, whose acid then takes this one.
    #[inline]
    fn exchange_elements(
        &mut self,
        Hop { from, to }: Hop,
        mover: Element,
        cargo: Element,
        has_trail: bool,
    ) -> Element {
        let (behind, ahead) = match mover {
            _ if cargo == Element::ACID => (EMPTY, Element::ACID),
            Element::MOLE => (Element::SAND, mover),
            Element::SOKOBAN_OBJECT => {
                let [behind, under] =
                    [from, to].map(|at| std::mem::take(&mut self.site_mut(at).floor));
                self.put(from, behind);
                self.put(to, if under == EMPTY { mover } else { Element::SOKOBAN_FIELD_FULL });
                return mover;
            }
            _ if mover.is_runtime() => return self.finish_sinking(from, to, mover),
            _ => (EMPTY, mover),
        };
        if !has_trail || self.cause_log.is_some() {
            self.put(from, behind);
        }
        self.put(to, ahead);
        ahead
    }

    /// Moves the actor along with its element.
    ///
    /// Quirk: the colony stays behind, and an element without pages finds the delay that was
    /// running in its new cell.
    #[inline]
    fn hand_over(&mut self, Hop { from, to }: Hop, element: Element) {
        let left = self.actor_mut(from);
        let Actor { value, delay, .. } =
            std::mem::replace(left, Actor { colony: left.colony, ..Actor::default() });
        self.site_mut(from).cargo = EMPTY;
        let has_pages = self.traits(element).has_pages();
        let actor = self.actor_mut(to);
        (actor.value, actor.pause, actor.shoved) = (value, 0, false);
        if has_pages {
            actor.delay = delay;
            self.field.wake(to);
            self.field.flags.copy(from, to, Mark::OF_CHANGE);
        }
        self.field.flags.unset(from, Mark::OF_CHANGE);
    }

    /// What the mover leaves behind, if it leaves anything. That can be empty space.
    #[inline]
    fn trail_of(&self, from: CellId, mover: Element, cargo: Element) -> Option<Element> {
        let traits = self.traits(mover);
        let named = match mover {
            Element::EMC_ANDROID if self.world.shared.androids_clone && cargo != EMPTY => {
                Element::TRIGGER_ELEMENT
            }
            _ if traits.leaves_always || cargo != EMPTY => traits.leaves,
            _ => EMPTY,
        };
        match named {
            EMPTY => None,
            _ if self.has_player(from) && !self.is(named, Property::Walkable) => None,
            Element::TRIGGER_ELEMENT => Some(if cargo == Element::ACID { EMPTY } else { cargo }),
            _ => Some(named),
        }
    }

    /// Ends the element's turn, and decides what heading and momentum it keeps.
    #[inline]
    fn come_to_rest(
        &mut self,
        &Arrival { hop: Hop { to, .. }, dir, drive, element, .. }: &Arrival,
    ) {
        let traits = self.traits(element);
        let (is_loose, roams) = (traits.is(Property::CanFall), traits.is(Property::CanMove));
        let has_fallen = is_loose && dir == DirMask::DOWN;
        let was_launched = element == Element::SPRING
            || matches!(traits.pattern, Some(MovePattern::WhenPushed | MovePattern::WhenDropped));
        let was_carried = drive == Drive::Belt && is_loose && dir.intersects(DirMask::HORIZONTAL);
        self.mark(to, Mark::HALTED);
        if !roams || (has_fallen && was_launched) || was_carried {
            self.actor_mut(to).heading = DirMask::NONE;
        }
        if let Drive::Player(_) = drive {
            let own_ways = traits.pattern_dirs;
            if roams && own_ways != DirMask::NONE && !own_ways.intersects(dir) {
                self.steer(to);
            }
            return;
        }
        let may_meet = self.is_free(self.step(to, dir)) && !self.rules.switches.no_late_hits;
        self.field.change_momentum(to, |momentum| {
            let renew =
                |left: &mut u8, applies, frames| *left = if applies { frames } else { *left };
            renew(&mut momentum.settling, true, Momentum::LONG);
            renew(&mut momentum.falling, has_fallen, Momentum::LONG);
            renew(&mut momentum.may_hit, may_meet && (has_fallen || !is_loose), Momentum::SHORT);
            renew(&mut momentum.may_land, may_meet && has_fallen, Momentum::SHORT);
        });
    }

    #[inline]
    fn follow_up(&mut self, effect: Aftermath, arrival: &Arrival) {
        let Arrival { hop: Hop { from, to }, dir, element, .. } = *arrival;
        match effect {
            // It can have two victims, of either kind.
            Aftermath::Menaces => {
                if self.check_deadly_contact(to, DirMask::NONE) {
                    self.check_deadly_contact(to, DirMask::NONE);
                }
            }
            Aftermath::FearsGrowth => self.explode_if_touching_growth(to),
            Aftermath::Vulnerable => self.check_deadly_neighbours(to, DirMask::NONE),
            Aftermath::RunsOver => self.run_over(to, dir),
            Aftermath::Lands => {
                let below = self.step(to, DirMask::DOWN);
                // A player below has one more frame in which to step aside.
                let is_spared = self.has_player(below) && !self.rules.switches.rocks_kill_at_once;
                if dir == DirMask::DOWN && !self.is_free(below) && !is_spared {
                    self.land(to);
                }
            }
            Aftermath::Pushed => {
                if let Drive::Player(who) = arrival.drive {
                    self.finish_push(who, to, element, dir);
                }
            }
            Aftermath::Announced => {
                self.broadcast(from, element, RaisedEvent::on(Event::MoveOf, dir))
            }
            Aftermath::Uncovers => self.touch_elements(from),
            Aftermath::Hits => self.hit_ahead(to, dir),
            Aftermath::Touches => {
                self.touch_player(to);
                self.touch_elements(to);
            }
            Aftermath::Digs => {
                let digs = self.traits(arrival.mover).digs;
                if digs != EMPTY && self.rules.matches(arrival.dug, digs) {
                    let digging = RaisedEvent::on(Event::Digging, dir.opposite());
                    self.notify(to, element, digging, Some(arrival.dug));
                }
            }
        }
    }
}
