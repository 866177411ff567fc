//! How the game's own creatures steer, and what they eat.

use super::patterns::WallSide;
use super::roaming::NextMove;
use super::{EMPTY, Game};
use crate::model::element::{Element as E, Property};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{CellId, Mark};

/// The frames that a bug, spaceship or mole takes over a quarter turn.
const TURNING: i32 = 9;

/// The creatures that have one element for each starting direction. Each row has the creature, the
/// first of those elements, and the headings of that and the following element numbers.
const DIRECTED_FORMS: [(E, E, &[DirMask]); 8] = {
    const ROUND: &[DirMask] = &[DirMask::RIGHT, DirMask::UP, DirMask::LEFT, DirMask::DOWN];
    const PAIRS: &[DirMask] = &[DirMask::LEFT, DirMask::RIGHT, DirMask::UP, DirMask::DOWN];
    [
        (E::BUG, E::BUG_RIGHT, ROUND),
        (E::SPACESHIP, E::SPACESHIP_RIGHT, ROUND),
        (E::BD_BUTTERFLY, E::BD_BUTTERFLY_RIGHT, ROUND),
        (E::BD_FIREFLY, E::BD_FIREFLY_RIGHT, ROUND),
        (E::PACMAN, E::PACMAN_RIGHT, ROUND),
        (E::YAMYAM, E::YAMYAM_LEFT, PAIRS),
        (E::MOLE, E::MOLE_LEFT, PAIRS),
        (E::SPRING, E::SPRING_LEFT, &[DirMask::LEFT, DirMask::RIGHT]),
    ]
};

fn wall_side_of(element: E) -> WallSide {
    if matches!(element, E::BUG | E::BD_BUTTERFLY) { DirMask::right } else { DirMask::left }
}

fn is_penguin_exit(element: E) -> bool {
    matches!(element, E::EXIT_OPEN | E::EM_EXIT_OPEN | E::STEEL_EXIT_OPEN | E::EM_STEEL_EXIT_OPEN)
}

impl Game<'_> {
    /// Gives a new creature a heading. Anything but a creature gets a random one.
    pub(super) fn init_creature_heading(&mut self, at: CellId, element: E) {
        let aimed = DIRECTED_FORMS.iter().find_map(|&(creature, first, dirs)| {
            Some((creature, *dirs.get(element.index().checked_sub(first.index())?)?))
        });
        let heading = match (aimed, element) {
            (Some((creature, heading)), _) => {
                self.put(at, creature);
                heading
            }
            (_, E::SP_SNIKSNAK) => DirMask::UP,
            (_, E::SP_ELECTRON) => DirMask::LEFT,
            (_, E::BUG | E::BD_BUTTERFLY | E::SPACESHIP | E::BD_FIREFLY) => {
                let fallback = self.random_dir();
                self.dir_along_wall(at, wall_side_of(element)).unwrap_or(fallback)
            }
            _ => self.random_dir(),
        };
        self.actor_mut(at).heading = heading;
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
    pub(super) fn would_enter(&self, at: CellId, creature: E) -> bool {
        let hunts = matches!(creature, E::YAMYAM | E::DARK_YAMYAM | E::PACMAN);
        self.is_open_to(at, creature)
            || self.eats(creature, self.tile(at))
            || (hunts && self.tile(at) == EMPTY)
    }

    pub(super) fn steer_creature(&mut self, at: CellId, element: E) {
        let old = self.actor(at).heading;
        let appealing = |to| self.would_enter(to, element);
        match element {
            E::BUG
            | E::SPACESHIP
            | E::BD_BUTTERFLY
            | E::BD_FIREFLY
            | E::SP_SNIKSNAK
            | E::SP_ELECTRON => {
                self.explode_if_touching_growth(at);
                let hunts = matches!(element, E::SP_SNIKSNAK | E::SP_ELECTRON);
                let open = |to| {
                    self.is_open_to(to, element) || (hunts && self.can_kill_player_at(to, element))
                };
                let new = self.follow_wall(at, wall_side_of(element), open);
                if matches!(element, E::BD_BUTTERFLY | E::BD_FIREFLY) {
                    self.set_course(at, new, 1);
                } else if new != old {
                    self.set_course(at, new, TURNING);
                }
            }
            E::YAMYAM | E::DARK_YAMYAM | E::PACMAN => {
                let new = self.wander(old, self.open_sides(at, appealing));
                let wait = match element {
                    E::PACMAN => 6 + self.random.below(40),
                    _ => 16 + 16 * self.random.below(3),
                };
                self.set_course(at, new, wait);
            }
            E::MOLE => {
                let ahead = self.step(at, old);
                if !appealing(ahead) && self.tile(ahead) != E::AMOEBA_SHRINKING {
                    let new = match self.open_sides(at, appealing) {
                        [true, true] => self.random.either(old.left(), old.right()),
                        [true, false] => old.left(),
                        [false, _] => old.right(),
                    };
                    if new != old {
                        self.set_course(at, new, TURNING);
                    }
                }
            }
            E::PIG | E::DRAGON => self.steer_pig_or_dragon(at, element),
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
    fn steer_pig_or_dragon(&mut self, at: CellId, element: E) {
        let old = self.actor(at).heading;
        let roll = self.random.below(24) as usize;
        let dirs = [old.left(), old.right(), old];
        let [left, right, ahead] = dirs.map(|dir| self.would_enter(self.step(at, dir), element));
        let taken = |first: DirMask, second: DirMask| {
            let corner = self.field.neighbour(at, first | second);
            self.inside(corner) && !self.is_free(corner)
        };
        let liked = [
            left && (!ahead || taken(old.left().left(), old.left())),
            right && (!ahead || taken(old.left().left(), old.right())),
            ahead && (!left || !right || taken(old, old.left()) || taken(old, old.right())),
        ];
        let mut liked =
            dirs.into_iter().zip(liked).filter(|&(_, liked)| liked && element == E::PIG);
        let steady = roll > 3;
        let new = match liked.nth(roll * liked.clone().count() / 24) {
            Some((dir, _)) => dir,
            None if ahead && steady => old,
            None if left && right => dirs[roll / 12],
            None if left && steady => old.left(),
            None if right && steady => old.right(),
            None => old.left().left(),
        };
        let to = self.step(at, new);
        let possible = self.is_free(to) || self.eats(element, self.tile(to));
        self.set_course(at, if possible { new } else { old }, 0);
    }

    /// A spring rolls on until it is stopped, can fall, or meets a bumper.
    fn bounce(&mut self, at: CellId) {
        let mut heading = self.actor(at).heading;
        if heading.intersects(DirMask::HORIZONTAL) {
            let ahead = self.step(at, heading);
            let bumper =
                matches!(self.tile(ahead), E::EMC_SPRING_BUMPER | E::EMC_SPRING_BUMPER_ACTIVE);
            if self.is_open_to(self.step(at, DirMask::DOWN), E::SPRING) {
                heading = DirMask::NONE;
            } else if bumper {
                self.put(ahead, E::EMC_SPRING_BUMPER_ACTIVE);
                heading = heading.opposite();
            } else if !self.is_open_to(ahead, E::SPRING) {
                heading = DirMask::NONE;
            }
        }
        self.set_course(at, heading, 0);
    }

    /// Steers towards the player, a robot wheel or an exit. Once the player is gone, it steers away
    /// instead.
    fn pursue(&mut self, at: CellId, element: E) {
        let shared = &self.world.shared;
        let target = match element {
            E::ROBOT => shared.robot_target.filter(|&wheel| {
                self.tile(wheel) == E::ROBOT_WHEEL_ACTIVE
                    || self.rules.switches.robots_seek_stopped_wheels
            }),
            E::PENGUIN => DirMask::AROUND
                .into_iter()
                .map(|dir| self.step(at, dir))
                .find(|&to| is_penguin_exit(self.tile(to))),
            _ => None,
        };
        let (here, goal) = (
            self.field.pos(at),
            target.map_or_else(|| self.chase_target(at), |target| self.field.pos(target)),
        );
        let dir = if shared.players_gone {
            DirMask::between(goal, here)
        } else {
            DirMask::between(here, goal)
        };
        match element {
            E::EMC_ANDROID => self.steer_android(at, dir),
            E::ROBOT => {
                let dir = if dir.is_diagonal() { self.split(dir)[0] } else { dir };
                let brisk = self.tile(self.step(at, dir)) == EMPTY && self.random.below(3) != 0;
                self.set_course(at, dir, if brisk { 8 } else { 16 });
            }
            _ if dir.is_diagonal() => {
                let open = self
                    .split(dir)
                    .into_iter()
                    .find(|&part| self.would_enter(self.step(at, part), element));
                self.set_course(at, open.unwrap_or(self.actor(at).heading), 1);
            }
            _ => self.set_course(at, dir, 1),
        }
    }

    pub(super) fn creature_next_move(&mut self, at: CellId, ahead: CellId, element: E) -> NextMove {
        let found = self.tile(ahead);
        match element {
            E::EMC_ANDROID => return self.android_next_move(at, ahead),
            E::DRAGON if self.is_free(ahead) => return self.dragon_next_move(at, ahead),
            E::MOLE
                if found == E::AMOEBA_SHRINKING
                    || (found == EMPTY && self.is_marked(ahead, Mark::HALTED)) =>
            {
                return NextMove::Stay;
            }
            _ if self.is_free(ahead) => return NextMove::Open,
            _ if self.eats(element, found) => {}
            E::PENGUIN | E::PIG | E::DRAGON => return NextMove::Stay,
            _ => return NextMove::Turn,
        }
        if matches!(element, E::DARK_YAMYAM | E::PACMAN | E::MOLE) {
            self.eat_from_colony(ahead);
        }
        match element {
            E::PENGUIN if is_penguin_exit(found) => {
                self.clear(at);
                self.world.shared.penguins_left -= 1;
                return NextMove::Stay;
            }
            E::PENGUIN => {
                if !self.collect_for_player(at, ahead) {
                    self.actor_mut(at).heading = DirMask::NONE;
                }
            }
            E::MOLE => {
                self.put(ahead, E::AMOEBA_SHRINKING);
                self.actor_mut(ahead).pause = 0;
                return NextMove::Stay;
            }
            E::PACMAN => self.put(ahead, EMPTY),
            _ => self.remove_eaten(ahead),
        }
        NextMove::Open
    }
}
