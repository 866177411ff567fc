//! The movement patterns of CEs.

use super::Game;
use crate::model::element::Element;
use crate::model::grid::Pos;
use crate::model::level::{MovePattern as Pattern, StartDirection};
use crate::sim::Unsupported;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::CellId;

/// The quarter turn, left or right, towards the side on which a wall follower keeps the wall.
pub(super) type WallSide = fn(DirMask) -> DirMask;

/// Steering that CEs share with the game's creatures.
impl Game<'_> {
    pub(super) fn random_dir(&mut self) -> DirMask {
        DirMask::from_bits(1 << self.random.below(4))
    }

    /// A heading along an adjacent wall, with the wall on the side of `wall_side`.
    pub(super) fn dir_along_wall(&self, at: CellId, wall_side: WallSide) -> Option<DirMask> {
        let walls = [DirMask::DOWN, DirMask::RIGHT, DirMask::UP, DirMask::LEFT];
        let wall = walls.into_iter().find(|&dir| !self.is_free(self.step(at, dir)));
        wall.map(|wall| wall_side(wall).opposite())
    }

    #[inline]
    pub(super) fn follow_wall(
        &self,
        at: CellId,
        wall_side: WallSide,
        open: impl Fn(CellId) -> bool,
    ) -> DirMask {
        let heading = self.actor(at).heading;
        [wall_side(heading), heading]
            .into_iter()
            .find(|&dir| open(self.step(at, dir)))
            .unwrap_or(wall_side(heading).opposite())
    }

    /// Left, right or back at random, among the sides that are open.
    pub(super) fn wander(&mut self, heading: DirMask, [left, right]: [bool; 2]) -> DirMask {
        let back = heading.left().left();
        match (left, right) {
            (true, true) if self.random.below(3) != 0 => {
                self.random.either(heading.left(), heading.right())
            }
            (true, false) => self.random.either(heading.left(), back),
            (false, true) => self.random.either(heading.right(), back),
            _ => back,
        }
    }

    /// Whether the cells to the left and to the right of the element's heading are `open`.
    #[inline]
    pub(super) fn open_sides(&self, at: CellId, open: impl Fn(CellId) -> bool) -> [bool; 2] {
        let heading = self.actor(at).heading;
        [heading.left(), heading.right()].map(|dir| open(self.step(at, dir)))
    }

    /// Where a chaser at `at` heads for: the nearest player, or where the last one was seen.
    pub(super) fn chase_target(&self, at: CellId) -> Pos {
        let (shared, here) = (&self.world.shared, self.field.pos(at));
        let players = self.team.in_play().map(|player| self.field.pos(player.at));
        let nearest = players.min_by_key(|pos| (pos.x - here.x).abs() + (pos.y - here.y).abs());
        nearest.filter(|_| !shared.players_gone).unwrap_or_else(|| self.field.pos(shared.last_seen))
    }

    /// The horizontal and the vertical part of a diagonal direction, in random order.
    pub(super) fn split(&mut self, dir: DirMask) -> [DirMask; 2] {
        let (sideways, upright) = (dir & DirMask::HORIZONTAL, dir & DirMask::VERTICAL);
        self.random.either([sideways, upright], [upright, sideways])
    }
}

impl Game<'_> {
    /// Gives a new moving CE its first heading.
    pub(super) fn init_custom_heading(&mut self, at: CellId, element: Element) {
        let traits = self.traits(element);
        let heading = match (traits.start_direction, traits.pattern) {
            (StartDirection::Previous, _) if self.actor(at).heading != DirMask::NONE => return,
            (StartDirection::Random, _) => self.random_dir(),
            (StartDirection::Other(_), _) => {
                return self.refuse(at, Unsupported::UnknownOption(element, "start direction"));
            }
            (StartDirection::Automatic | StartDirection::Previous, pattern) => match pattern {
                Some(Pattern::Horizontal) => self.random.either(DirMask::LEFT, DirMask::RIGHT),
                Some(Pattern::Vertical) => self.random.either(DirMask::UP, DirMask::DOWN),
                Some(Pattern::Left | Pattern::Right | Pattern::Up | Pattern::Down) => {
                    traits.pattern_dirs
                }
                Some(Pattern::AlongLeftSide) => self.first_dir_along_wall(at, DirMask::left),
                Some(Pattern::AlongRightSide) => self.first_dir_along_wall(at, DirMask::right),
                Some(
                    Pattern::AllDirections
                    | Pattern::TurningLeft
                    | Pattern::TurningRight
                    | Pattern::TurningLeftRight
                    | Pattern::TurningRightLeft
                    | Pattern::TurningRandom,
                ) => self.random_dir(),
                Some(Pattern::Other(_)) => {
                    return self
                        .refuse(at, Unsupported::UnknownOption(element, "movement pattern"));
                }
                _ => return,
            },
            (fixed, _) => DirMask::from_bits(fixed.code()),
        };
        self.actor_mut(at).heading = heading;
    }

    fn first_dir_along_wall(&mut self, at: CellId, wall_side: WallSide) -> DirMask {
        let fallback = match self.rules.switches.wall_followers_need_a_wall {
            true => self.actor(at).heading,
            false => self.random_dir(),
        };
        self.dir_along_wall(at, wall_side).unwrap_or(fallback)
    }

    pub(super) fn steer_custom(&mut self, at: CellId, element: Element, pattern: Pattern) {
        let traits = self.traits(element);
        let old = self.actor(at).heading;
        let open = |to| self.custom_may_enter(to, element);
        let (new, waits) = match pattern {
            Pattern::Left | Pattern::Right | Pattern::Up | Pattern::Down => {
                (traits.pattern_dirs, true)
            }
            Pattern::Horizontal | Pattern::Vertical if old.intersects(traits.pattern_dirs) => {
                (old.left().left(), true)
            }
            Pattern::Horizontal => (self.random.either(DirMask::LEFT, DirMask::RIGHT), true),
            Pattern::Vertical => (self.random.either(DirMask::UP, DirMask::DOWN), true),
            Pattern::WindDirection => (self.wind(at), true),
            Pattern::AlongLeftSide | Pattern::AlongRightSide => {
                let wall_side =
                    if pattern == Pattern::AlongLeftSide { DirMask::left } else { DirMask::right };
                let new = self.follow_wall(at, wall_side, open);
                (new, new != old)
            }
            Pattern::MazeRunner | Pattern::MazeHunter => {
                let new = self.dir_through_maze(at, element, pattern == Pattern::MazeHunter);
                (new, new != old)
            }
            Pattern::TowardsPlayer => return self.chase(at, element, false),
            Pattern::AwayFromPlayer => return self.chase(at, element, true),
            Pattern::WhenPushed | Pattern::WhenDropped => {
                let new = if open(self.step(at, old)) { old } else { DirMask::NONE };
                return self.set_course(at, new, 0);
            }
            Pattern::Other(_) => {
                return self.refuse(at, Unsupported::UnknownOption(element, "movement pattern"));
            }
            _ if traits.speed == 0 => return,
            _ => (self.turn(old, pattern, self.open_sides(at, open)), true),
        };
        let wait =
            if waits { self.random.within(traits.move_delay) } else { self.actor(at).pause.into() };
        self.set_course(at, new, wait);
    }

    #[inline]
    pub(super) fn set_course(&mut self, at: CellId, heading: DirMask, wait: i32) {
        let actor = self.actor_mut(at);
        (actor.heading, actor.pause) = (heading, wait as i16);
    }

    /// The wind as a heading. An action can set it to all sides at once, which is none.
    pub(super) fn wind(&mut self, at: CellId) -> DirMask {
        let wind = self.world.shared.wind;
        if wind != DirMask::NONE && !wind.is_straight() {
            self.refuse(
                at,
                Unsupported::Undefined(self.tile(at), "following a wind from several sides"),
            );
            return DirMask::NONE;
        }
        wind
    }

    /// Whether the balloon at `at` has turned with the wind, and cannot follow it.
    pub(super) fn is_becalmed(&self, at: CellId) -> bool {
        let wind = self.world.shared.wind;
        self.actor(at).heading == wind && !self.is_open_to(self.step(at, wind), Element::BALLOON)
    }

    pub(super) fn set_wind(&mut self, wind: DirMask) {
        let has_turned = std::mem::replace(&mut self.world.shared.wind, wind) != wind;
        if has_turned && std::mem::take(&mut self.world.balloons_rest) {
            let mut scan = self.scan();
            while let Some(at) = self.field.next_where(&mut scan, |tile| tile == Element::BALLOON) {
                self.field.wake(at);
            }
        }
    }

    fn turn(&mut self, heading: DirMask, pattern: Pattern, open_sides: [bool; 2]) -> DirMask {
        match (pattern, open_sides) {
            (Pattern::AllDirections, _) => self.wander(heading, open_sides),
            (Pattern::TurningLeft, _) => heading.left(),
            (Pattern::TurningRight, _) | (_, [false, true]) => heading.right(),
            (Pattern::TurningLeftRight, _) | (_, [true, false]) => heading.left(),
            (Pattern::TurningRightLeft, _) => heading.right(),
            _ => self.random.either(heading.left(), heading.right()),
        }
    }

    fn chase(&mut self, at: CellId, element: Element, flees: bool) {
        let traits = self.traits(element);
        let (here, chase_target) = (self.field.pos(at), self.chase_target(at));
        let mut dir = if flees {
            DirMask::between(chase_target, here)
        } else {
            DirMask::between(here, chase_target)
        };
        let wait = self.random.within(traits.move_delay);
        if dir.is_diagonal() {
            let parts = self.split(dir);
            dir = if traits.speed == 0 {
                let sideways = (chase_target.x - here.x).abs() >= (chase_target.y - here.y).abs();
                dir & if sideways { DirMask::HORIZONTAL } else { DirMask::VERTICAL }
            } else {
                let open = |&part: &DirMask| self.custom_may_enter(self.step(at, part), element);
                parts.into_iter().find(open).unwrap_or(self.actor(at).heading)
            };
        }
        self.set_course(at, dir, wait);
    }

    /// A maze runner heads for the neighbouring cell that runners visited longest ago. A hunter
    /// prefers the one that the player visited last.
    fn dir_through_maze(&mut self, at: CellId, element: Element, hunts: bool) -> DirMask {
        let mut dirs = DirMask::AROUND;
        dirs.rotate_left(self.random.below(4) as usize);
        let heading = self.actor(at).heading;
        let (mut best, mut best_appeal) = (DirMask::NONE, -1_000_000);
        for dir in dirs {
            let to = self.step(at, dir);
            if hunts && (self.has_player(to) || self.tile(to) == Element::PLAYER_IS_LEAVING) {
                return dir;
            }
            let prints = self.world.last_visits[to.index()];
            let appeal = if hunts && prints.player > 0 { prints.player } else { -prints.runner };
            let better = appeal > best_appeal || (appeal == best_appeal && dir == heading);
            if better && self.custom_may_enter(to, element) {
                (best, best_appeal) = (dir, appeal);
            }
        }
        best
    }
}
