//! Explosions: what sets them off, what they swallow and what they leave.

use super::changes::{SQUARE, numbered};
use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::model::level::{Event, ExplosionShape};
use crate::sim::Unsupported;
use crate::sim::cause_log::Cause;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{Blast, CellId, Mark};

/// An explosion's centre, as it was when the explosion started.
struct ExplosionCentre {
    at: CellId,
    element: E,
    value: i16,
    score: u16,
    blast: Blast,
    frames: i16,
}

impl Game<'_> {
    pub(super) fn burn_fuse(&mut self, at: CellId) {
        if self.wait_is_over(at, 0) {
            self.detonate(at);
        }
    }

    /// The element that the player explodes like, if the level names one.
    fn player_explosive(&self) -> Option<E> {
        self.rules.settings.players[0].explosion.get()
    }

    /// Makes whatever is in a cell explode.
    pub(super) fn detonate(&mut self, at: CellId) {
        let mut element = self.occupant(at);
        let mut shape = self.traits(element).explosion;
        if self.player_is_exposed(at) {
            element = self.player.body;
            self.put(at, element);
            let explosive = self.player_explosive().filter(|element| element.is_custom());
            shape = self.traits(explosive.unwrap_or(element)).explosion;
        } else if self.has_player(at) && !element.is_custom() && element != E::DC_LANDMINE {
            shape = ExplosionShape::Square;
        }
        if self.is(element, Property::CanMove) && !element.is_custom() {
            self.add_points(element);
        }
        let dynabomb = (E::DYNABOMB_PLAYER_1_ACTIVE..=E::DYNABOMB_PLAYER_4_ACTIVE)
            .contains(&element)
            || (E::DYNABOMB_INCREASE_NUMBER..=E::DYNABOMB_INCREASE_POWER).contains(&element);
        match shape {
            _ if dynabomb => self.detonate_dynabomb(at),
            ExplosionShape::Cross => self.ignite(at, Blast::Cross),
            ExplosionShape::Single => self.ignite(at, Blast::Single),
            _ => self.ignite(at, Blast::Square),
        }
        self.broadcast(at, element, Event::ExplosionOf.into());
    }

    fn detonate_dynabomb(&mut self, centre: CellId) {
        let own = self.tile(centre) == E::DYNABOMB_PLAYER_1_ACTIVE;
        let (reach, pierces) = if own {
            (self.player.dynabomb_reach, self.player.dynabombs_pierce)
        } else {
            (1, false)
        };
        self.player.dynabombs += i32::from(own);
        self.ignite(centre, Blast::Single);
        for dir in DirMask::AROUND {
            let mut at = centre;
            for _ in 0..reach {
                at = self.step(at, dir);
                let element = self.tile(at);
                if !self.inside(at) || self.is(element, Property::Indestructible) {
                    break;
                }
                // A bomb that another explosion has swallowed must still go off in its time.
                if element != E::EXPLOSION || !self.is(self.cell(at).victim, Property::ActiveBomb) {
                    self.ignite(at, Blast::Arm);
                }
                if !(pierces
                    || matches!(element, EMPTY | E::EXPLOSION)
                    || self.is(element, Property::Diggable))
                {
                    break;
                }
            }
        }
    }

    fn ignite(&mut self, at: CellId, blast: Blast) {
        if self.exploding {
            self.start_explosion(at, blast);
        } else {
            self.cell_mut(at).blast = Some(blast);
            self.field.burning.insert(at);
        }
    }

    /// A cell's part in the last phase of a frame.
    pub(super) fn burn(&mut self, at: CellId) {
        self.begin_cause(|field| Cause::Explosion { cell: field.pos(at) });
        // A fire that has outlasted its time, or that a CE has made, starts afresh.
        let stale = self.tile(at) == E::EXPLOSION && self.cell(at).fire_age == 0;
        match self.cell(at).blast.or(stale.then_some(Blast::Square)) {
            Some(blast) => {
                self.start_explosion(at, blast);
                self.cell_mut(at).blast = None;
            }
            None if self.tile(at) != E::EXPLOSION => self.field.burning.remove(at),
            None if self.is_marked(at, Mark::HALTED) => {}
            None => self.continue_explosion(at),
        }
    }

    fn start_explosion(&mut self, at: CellId, blast: Blast) {
        let (value, score) = (self.cell(at).value, self.score(self.tile(at)));
        if !self.is(self.cell(at).floor, Property::Indestructible) {
            self.cell_mut(at).floor = EMPTY;
        }
        let element = self.occupant(at);
        if self.in_transit(at) {
            self.abort_move(at);
            self.put(at, element);
        }
        let timed_by = self.player_explosive().filter(|_| self.has_player(at)).unwrap_or(element);
        let centre = ExplosionCentre {
            at,
            element,
            value,
            score,
            blast,
            frames: self.traits(timed_by).explosion_frames,
        };
        for (place, dir) in SQUARE.into_iter().enumerate() {
            let reached = match blast {
                Blast::Square => true,
                Blast::Cross => !dir.is_diagonal(),
                Blast::Single | Blast::Arm => dir == DirMask::NONE,
            };
            let to = self.field.neighbour(at, dir);
            // From game 4.4.2, a neighbour that is about to explode is left to do so by itself.
            let spared = self.rules.from_4_4_2 && to != at && self.cell(to).blast.is_some();
            if reached && self.inside(to) && !spared {
                self.explode_cell(to, place, &centre);
            }
        }
        if element == E::YAMYAM {
            let turns = self.rules.settings.yamyam_contents.len().max(1);
            self.world.shared.yamyam_turn = (self.world.shared.yamyam_turn + 1) % turns;
        }
    }

    /// Sets fire to the cell at `place` of the 3 × 3 around an explosion's centre.
    fn explode_cell(&mut self, at: CellId, place: usize, centre: &ExplosionCentre) {
        let mut element = self.occupant(at);
        let traits = self.traits(element);
        let proof = traits.is(Property::ExplosionProof);
        let at_edge = at != centre.at || centre.blast == Blast::Arm;
        if !proof {
            self.abort_move(at);
        }
        if (proof && at_edge) || element == E::FLAMES {
            return;
        }
        if self.has_player(at) && self.player.shield > 0 {
            if traits.is(Property::ActiveBomb) {
                let floor = std::mem::take(&mut self.cell_mut(at).floor);
                self.put(at, floor);
            }
            return;
        }
        if at_edge && traits.is(Property::Walkable) && traits.is(Property::Indestructible) {
            self.cell_mut(at).floor = element;
        }
        if element == E::EXPLOSION {
            element = self.cell(at).victim;
        }
        self.leave_colony(at, element);
        self.clear(at);
        let remains = self.remains(element, place, centre);
        self.put(at, E::EXPLOSION);
        let cell = self.cell_mut(at);
        if at_edge || centre.element == E::AMOEBA_TO_DIAMOND {
            cell.victim = element;
        }
        (cell.stored, cell.fire_age, cell.fire_span) = (remains, 1, centre.frames);
        self.mark(at, Mark::HALTED);
    }

    /// What will be left of `destroyed` when the fire is out.
    fn remains(&mut self, destroyed: E, place: usize, centre: &ExplosionCentre) -> E {
        let content = match centre.element {
            E::YAMYAM => self.rules.settings.yamyam_contents.get(self.world.shared.yamyam_turn),
            _ => Some(&self.traits(centre.element).content),
        };
        let remains = match content.map_or(EMPTY, |content| content.as_flattened()[place]) {
            _ if self.player_is_exposed(centre.at) => match self.player.body {
                E::SP_MURPHY => EMPTY,
                _ => E::PLAYER_IS_EXPLODING_1,
            },
            _ if self.is(centre.element, Property::Player) => EMPTY,
            // A wall with a gem in it gives that up.
            EMPTY
                if centre.element != E::YAMYAM
                    && destroyed != E::BD_BUTTERFLY
                    && !self.is(destroyed, Property::CanExplode) =>
            {
                self.traits(destroyed).content[1][1]
            }
            content => content,
        };
        let number = match remains {
            _ if !centre.element.is_custom() => return remains,
            E::CURRENT_CE_VALUE => centre.value.into(),
            E::CURRENT_CE_SCORE => centre.score.into(),
            _ => return remains.resolved(centre.element),
        };
        numbered(number).unwrap_or_else(|| {
            self.refuse(
                centre.at,
                Unsupported::Undefined(
                    centre.element,
                    "exploding into a number that is no element",
                ),
            );
            EMPTY
        })
    }

    fn continue_explosion(&mut self, at: CellId) {
        let cell = self.cell_mut(at);
        let (age, victim) = (cell.fire_age, cell.victim);
        let over = age == cell.fire_span;
        cell.fire_age = if age < cell.fire_span { age + 1 } else { 0 };
        let exposed = self.player_is_exposed(at);
        let victim = if exposed { E::PLAYER_1 } else { victim };
        let rekindled = (over || age == self.traits(victim).ignition_frames)
            && self.set_off_victim(at, victim, exposed);
        if over && !rekindled {
            self.end_explosion(at);
        }
        // The game drops an explosion that is ordered for the cell while it deals with it.
        self.cell_mut(at).blast = None;
    }

    fn set_off_victim(&mut self, at: CellId, victim: E, exposed: bool) -> bool {
        if exposed && self.player.in_play {
            self.kill_player();
        } else if self.is(victim, Property::CanExplodeByExplosion) {
            self.cell_mut(at).victim = EMPTY;
            self.put(at, victim);
            self.detonate(at);
        } else if victim == E::AMOEBA_TO_DIAMOND {
            self.turn_colony_to_gems(at);
            self.cell_mut(at).victim = EMPTY;
        } else {
            return false;
        }
        true
    }

    fn end_explosion(&mut self, at: CellId) {
        let cell = self.cell_mut(at);
        let (mut element, floor) =
            (std::mem::take(&mut cell.stored), std::mem::take(&mut cell.floor));
        (cell.victim, cell.heading, cell.postponed) = (EMPTY, DirMask::NONE, None);
        (cell.progress, cell.wait, cell.countdown, cell.value, cell.fire_span) = (0, 0, 0, 0, 0);
        if self.is(floor, Property::Indestructible) {
            element = floor;
        }
        match element {
            E::PLAYER_IS_EXPLODING_1 => self.put(at, self.player_remains(at)),
            _ if (E::PLAYER_IS_EXPLODING_2..=E::PLAYER_IS_EXPLODING_4).contains(&element) => {
                self.refuse(at, Unsupported::OtherPlayer(element));
            }
            _ => self.put(at, element),
        }
        self.init_cell(at);
        self.touch_elements(at);
        self.release_dead_player(at);
        if self.is(element, Property::Player) {
            self.relocate_player(at, element);
        }
    }

    fn player_remains(&self, at: CellId) -> E {
        if self.player.in_play {
            return EMPTY;
        }
        let (here, centre) = (self.field.pos(at), self.field.pos(self.player.at));
        let [x, y] =
            [here.x - centre.x, here.y - centre.y].map(|offset| (offset + 1).clamp(0, 2) as usize);
        self.traits(self.player_explosive().unwrap_or(E::PLAYER_1)).content[y][x]
    }

    /// Forgets an explosion that a new element has replaced.
    pub(super) fn cancel_explosion(&mut self, at: CellId) {
        let cell = self.cell_mut(at);
        (cell.stored, cell.victim) = (EMPTY, EMPTY);
        self.release_dead_player(at);
    }

    fn release_dead_player(&mut self, at: CellId) {
        if self.has_player(at) && !self.player.in_play {
            self.occupy(None);
        }
    }
}
