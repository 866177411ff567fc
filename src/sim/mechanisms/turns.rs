//! One cell's turn, and when it needs the next.

use super::Game;
use crate::model::element::{Element, Property};
use crate::sim::cause_log::Cause;
use crate::sim::dir_mask::DirMask;
use crate::sim::rules::{Behaviour, Standing};
use crate::sim::state::{CELL, CellId, Idling, Mark};

impl Game<'_> {
    #[inline]
    pub(super) fn run_round(&mut self) {
        self.field.start_round(self.world.shared.scan_backwards);
        while let Some(mut at) = self.field.next_turn(self.world.shared.scan_backwards) {
            if self.traits(self.tile(at)).has_calculators {
                let Some(next) = self.run_calculators(at) else { return };
                at = next;
            }
            let is_stable = self.take_turn(at);
            self.plan_next_turn(at, is_stable);
        }
    }

    /// True if the cell holds a loose element that has come to rest.
    #[inline(always)]
    fn take_turn(&mut self, at: CellId) -> bool {
        let element = self.tile(at);
        let mut traits = self.traits(element);
        if traits.is(Property::Inactive) {
            return true;
        }
        self.begin_cause(|field| Cause::Turn { cell: field.pos(at), element });
        if (traits.delay_page.is_some() || self.actor(at).delay.frames != 0)
            && (!self.is_marked(at, Mark::HALTED) || self.rules.switches.halted_cells_count_down)
        {
            self.count_down(at, traits.delay_page.unwrap_or(0));
            traits = self.traits(self.tile(at));
        }
        // The game goes on with the traits from before these events, even if they change the
        // element.
        if traits.watched_sides != DirMask::NONE || self.is_watched(at) {
            self.raise_next_to_events(at);
        }
        if self.is_moving(at) {
            if traits.behaviour != Behaviour::StayPut {
                self.advance(at);
            }
        } else if traits.is(Property::CanFall) || traits.is(Property::CanMove) {
            return self.try_start_move(at);
        } else if traits.behaviour != Behaviour::None {
            self.run_behaviour(at, traits.behaviour);
        }
        false
    }

    /// Whether a player is in the cell whom CEs may want to be next to.
    #[inline]
    pub(super) fn is_watched(&self, at: CellId) -> bool {
        self.has_player(at) && self.rules.watches_neighbours
    }

    #[inline(never)]
    fn run_behaviour(&mut self, at: CellId, behaviour: Behaviour) {
        match behaviour {
            Behaviour::None | Behaviour::StayPut => {}
            Behaviour::BurnFuse => self.burn_fuse(at),
            Behaviour::GrowAmoeba => self.grow_amoeba(at),
            Behaviour::ShrinkAmoeba => self.shrink_amoeba(at),
            Behaviour::SpreadAmoeba => self.spread_amoeba(at),
            Behaviour::GameOfLife => self.run_game_of_life(at),
            Behaviour::OpenExit => self.try_open_exit(at),
            Behaviour::FinishWall => self.finish_wall(at),
            Behaviour::GrowWall => self.grow_wall(at),
            Behaviour::CheckFlames => self.check_flames(at),
        }
    }

    /// Lets the cell sleep or doze if its next turns can be foreseen. Nothing here is a rule: play
    /// would be the same if every cell stayed awake.
    #[inline(always)]
    fn plan_next_turn(&mut self, at: CellId, is_stable: bool) {
        let element = self.tile(at);
        let (traits, actor) = (self.traits(element), self.actor(at));
        if self.is_watched(at) {
            return;
        }
        let is_due = actor.delay.frames != 0 && (traits.has_pages() || element == Element::BLOCKED);
        let mut idling =
            Idling { counts_down: is_due || traits.delay_page.is_some(), ..Idling::default() };
        if actor.progress != 0 {
            let glide = actor.heading.sign() * i16::from(traits.speed);
            // A belt can change the speed of what slides over it.
            let slides =
                traits.is(Property::CanFall) && actor.heading.intersects(DirMask::HORIZONTAL);
            if actor.shoved
                || slides
                || glide.signum() != actor.progress.signum()
                || glide.abs() >= CELL
            {
                return;
            }
            idling.glide = glide as i8;
        } else {
            match traits.standing {
                Standing::Still if !idling.counts_down => return self.field.sleep(at, false),
                Standing::Loose if is_stable && !idling.counts_down => {
                    return self.field.sleep(at, true);
                }
                Standing::Still => {}
                Standing::Pauses if actor.pause > 1 && self.field.momentum(at).may_hit <= 1 => {
                    idling.pauses = true;
                }
                _ => return,
            }
        }
        if traits.can_doze {
            self.field.doze(at, idling);
        }
    }
}
