//! How the game's own creatures steer, and what they eat.

use super::patterns::Hand;
use super::roaming::Prospect;
use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::state::{At, Mark};
use crate::sim::way::Way;

/// The frames that a bug, spaceship or mole takes over a quarter turn.
const TURNING: i32 = 9;

/// The creatures that a map can give a heading: the first of their forms, and the headings of
/// that and the following element numbers.
const AIMED: [(E, E, &[Way]); 8] = {
    const ROUND: &[Way] = &[Way::RIGHT, Way::UP, Way::LEFT, Way::DOWN];
    const PAIRS: &[Way] = &[Way::LEFT, Way::RIGHT, Way::UP, Way::DOWN];
    [
        (E::BUG, E::BUG_RIGHT, ROUND),
        (E::SPACESHIP, E::SPACESHIP_RIGHT, ROUND),
        (E::BD_BUTTERFLY, E::BD_BUTTERFLY_RIGHT, ROUND),
        (E::BD_FIREFLY, E::BD_FIREFLY_RIGHT, ROUND),
        (E::PACMAN, E::PACMAN_RIGHT, ROUND),
        (E::YAMYAM, E::YAMYAM_LEFT, PAIRS),
        (E::MOLE, E::MOLE_LEFT, PAIRS),
        (E::SPRING, E::SPRING_LEFT, &[Way::LEFT, Way::RIGHT]),
    ]
};

fn hand_of(element: E) -> Hand {
    if matches!(element, E::BUG | E::BD_BUTTERFLY) { Way::right } else { Way::left }
}

fn is_penguin_exit(element: E) -> bool {
    matches!(element, E::EXIT_OPEN | E::EM_EXIT_OPEN | E::STEEL_EXIT_OPEN | E::EM_STEEL_EXIT_OPEN)
}

impl Game<'_> {
    /// Gives a new creature its first heading.
    pub(super) fn aim_creature(&mut self, at: At, element: E) {
        let aimed = AIMED.iter().find_map(|&(creature, first, ways)| {
            Some((creature, *ways.get(element.index().checked_sub(first.index())?)?))
        });
        let heading = match (aimed, element) {
            (Some((creature, heading)), _) => {
                self.put(at, creature);
                heading
            }
            (_, E::SP_SNIKSNAK) => Way::UP,
            (_, E::SP_ELECTRON) => Way::LEFT,
            (_, E::BUG | E::BD_BUTTERFLY | E::SPACESHIP | E::BD_FIREFLY) => {
                self.way_along_wall(at, hand_of(element))
            }
            (_, E::SATELLITE | E::BALLOON | E::SPRING | E::EMC_ANDROID) => return,
            _ => self.random_way(),
        };
        self.cell_mut(at).heading = heading;
    }

    fn eats(&self, creature: E, food: E) -> bool {
        match creature {
            E::YAMYAM => food == E::DIAMOND,
            E::DARK_YAMYAM => self.is(food, Property::FoodDarkYamyam),
            E::PACMAN | E::MOLE => self.is(food, Property::Amoeboid),
            E::PIG => self.is(food, Property::FoodPig),
            E::PENGUIN => self.is(food, Property::FoodPenguin) || is_penguin_exit(food),
            E::EMC_ANDROID => food == E::EMC_PLANT,
            _ => false,
        }
    }

    /// Whether `creature` would steer into the cell.
    pub(super) fn appeals_to(&self, at: At, creature: E) -> bool {
        let hunts = matches!(creature, E::YAMYAM | E::DARK_YAMYAM | E::PACMAN);
        self.is_open_to(at, creature)
            || self.eats(creature, self.tile(at))
            || (hunts && self.tile(at) == EMPTY)
    }

    pub(super) fn steer_creature(&mut self, at: At, element: E) {
        let old = self.cell(at).heading;
        let appealing = |to| self.appeals_to(to, element);
        match element {
            E::BUG
            | E::SPACESHIP
            | E::BD_BUTTERFLY
            | E::BD_FIREFLY
            | E::SP_SNIKSNAK
            | E::SP_ELECTRON => {
                self.shun_growth(at);
                let hunts = matches!(element, E::SP_SNIKSNAK | E::SP_ELECTRON);
                let open =
                    |to| self.is_open_to(to, element) || (hunts && self.is_prey_of(to, element));
                let new = self.follow_wall(at, hand_of(element), open);
                if matches!(element, E::BD_BUTTERFLY | E::BD_FIREFLY) {
                    self.set_course(at, new, 1);
                } else if new != old {
                    self.set_course(at, new, TURNING);
                }
            }
            E::YAMYAM | E::DARK_YAMYAM | E::PACMAN => {
                let new = self.wander(old, self.flanks(at, appealing));
                let wait = match element {
                    E::PACMAN => 6 + self.random.below(40),
                    _ => 16 + 16 * self.random.below(3),
                };
                self.set_course(at, new, wait);
            }
            E::MOLE => {
                let ahead = self.step(at, old);
                if !appealing(ahead) && self.tile(ahead) != E::AMOEBA_SHRINKING {
                    let new = match self.flanks(at, appealing) {
                        [true, true] => self.random.either(old.left(), old.right()),
                        [true, false] => old.left(),
                        [false, _] => old.right(),
                    };
                    if new != old {
                        self.set_course(at, new, TURNING);
                    }
                }
            }
            E::PIG | E::DRAGON => self.amble(at, element),
            E::BALLOON => {
                let wind = self.wind(at);
                self.set_course(at, wind, 0);
            }
            E::SPRING => self.bounce(at),
            E::ROBOT | E::SATELLITE | E::PENGUIN | E::EMC_ANDROID => self.pursue(at, element),
            _ => {}
        }
    }

    /// Pigs and dragons mostly go straight on. A pig prefers to round corners and follow walls.
    fn amble(&mut self, at: At, element: E) {
        let old = self.cell(at).heading;
        let roll = self.random.below(24) as usize;
        let ways = [old.left(), old.right(), old];
        let [left, right, ahead] = ways.map(|way| self.appeals_to(self.step(at, way), element));
        let taken = |first: Way, second: Way| {
            let corner = self.field.leap(at, first | second);
            self.inside(corner) && !self.is_free(corner)
        };
        let liked = [
            left && (!ahead || taken(old.left().left(), old.left())),
            right && (!ahead || taken(old.left().left(), old.right())),
            ahead && (!left || !right || taken(old, old.left()) || taken(old, old.right())),
        ];
        let mut liked =
            ways.into_iter().zip(liked).filter(|&(_, liked)| liked && element == E::PIG);
        let steady = roll > 3;
        let new = match liked.nth(roll * liked.clone().count() / 24) {
            Some((way, _)) => way,
            None if ahead && steady => old,
            None if left && right => ways[roll / 12],
            None if left && steady => old.left(),
            None if right && steady => old.right(),
            None => old.left().left(),
        };
        let to = self.step(at, new);
        let possible = self.is_free(to) || self.eats(element, self.tile(to));
        self.set_course(at, if possible { new } else { old }, 0);
    }

    /// A spring rolls on until it is stopped, can fall, or meets a bumper.
    fn bounce(&mut self, at: At) {
        let mut heading = self.cell(at).heading;
        if heading.meets(Way::HORIZONTAL) {
            let ahead = self.step(at, heading);
            let bumper =
                matches!(self.tile(ahead), E::EMC_SPRING_BUMPER | E::EMC_SPRING_BUMPER_ACTIVE);
            if self.is_open_to(self.step(at, Way::DOWN), E::SPRING) {
                heading = Way::NONE;
            } else if bumper {
                self.put(ahead, E::EMC_SPRING_BUMPER_ACTIVE);
                heading = heading.back();
            } else if !self.is_open_to(ahead, E::SPRING) {
                heading = Way::NONE;
            }
        }
        self.set_course(at, heading, 0);
    }

    /// Heads for the player, a robot wheel or an exit, and away from it once the player is gone.
    fn pursue(&mut self, at: At, element: E) {
        let shared = &self.world.shared;
        let lure = match element {
            E::ROBOT => {
                shared.robot_lure.filter(|&wheel| self.tile(wheel) == E::ROBOT_WHEEL_ACTIVE)
            }
            E::PENGUIN => Way::AROUND
                .into_iter()
                .map(|way| self.step(at, way))
                .find(|&to| is_penguin_exit(self.tile(to))),
            _ => None,
        };
        let (here, goal) =
            (self.field.pos(at), lure.map_or(self.quarry(), |lure| self.field.pos(lure)));
        let way =
            if shared.player_gone { Way::between(goal, here) } else { Way::between(here, goal) };
        match element {
            E::EMC_ANDROID => self.steer_android(at, way),
            E::ROBOT => {
                let way = if way.is_diagonal() { self.split(way)[0] } else { way };
                let brisk = self.tile(self.step(at, way)) == EMPTY && self.random.below(3) != 0;
                self.set_course(at, way, if brisk { 8 } else { 16 });
            }
            _ if way.is_diagonal() => {
                let open = self
                    .split(way)
                    .into_iter()
                    .find(|&part| self.appeals_to(self.step(at, part), element));
                self.set_course(at, open.unwrap_or(self.cell(at).heading), 1);
            }
            _ => self.set_course(at, way, 1),
        }
    }

    pub(super) fn creature_prospect(&mut self, at: At, ahead: At, element: E) -> Prospect {
        let found = self.tile(ahead);
        match element {
            E::EMC_ANDROID => return self.android_prospect(at, ahead),
            E::DRAGON if self.is_free(ahead) => return self.dragon_prospect(at, ahead),
            E::MOLE
                if found == E::AMOEBA_SHRINKING
                    || (found == EMPTY && self.is_marked(ahead, Mark::HALTED)) =>
            {
                return Prospect::Stay;
            }
            _ if self.is_free(ahead) => return Prospect::Open,
            _ if self.eats(element, found) => {}
            E::PENGUIN | E::PIG | E::DRAGON => return Prospect::Stay,
            _ => return Prospect::Turn,
        }
        if matches!(element, E::DARK_YAMYAM | E::PACMAN | E::MOLE) {
            self.eat_from_colony(ahead);
        }
        match element {
            E::PENGUIN if is_penguin_exit(found) => {
                self.clear(at);
                self.world.shared.penguins_left -= 1;
                return Prospect::Stay;
            }
            E::PENGUIN => {
                if !self.collect_for_player(at, ahead) {
                    self.cell_mut(at).heading = Way::NONE;
                }
            }
            E::MOLE => {
                self.put(ahead, E::AMOEBA_SHRINKING);
                self.cell_mut(ahead).wait = 0;
                return Prospect::Stay;
            }
            E::PACMAN => self.put(ahead, EMPTY),
            _ => self.devour(ahead),
        }
        Prospect::Open
    }
}
