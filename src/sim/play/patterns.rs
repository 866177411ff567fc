//! The movement patterns of CEs.

use super::Game;
use crate::model::element::Element;
use crate::model::grid::Pos;
use crate::model::level::{MovePattern as Pattern, StartDirection};
use crate::sim::Unsupported;
use crate::sim::state::At;
use crate::sim::way::Way;

/// Which hand a wall follower keeps on the wall, as the turn towards it.
pub(super) type Hand = fn(Way) -> Way;

/// Ways of steering that CEs share with the game's creatures.
impl Game<'_> {
    pub(super) fn random_way(&mut self) -> Way {
        Way::from_bits(1 << self.random.below(4))
    }

    /// A random heading, unless there is a wall to put `hand` on.
    pub(super) fn way_along_wall(&mut self, at: At, hand: Hand) -> Way {
        let fallback = self.random_way();
        let walls = [Way::DOWN, Way::RIGHT, Way::UP, Way::LEFT];
        let wall = walls.into_iter().find(|&way| !self.is_free(self.step(at, way)));
        wall.map_or(fallback, |wall| hand(wall).back())
    }

    #[inline]
    pub(super) fn follow_wall(&self, at: At, hand: Hand, open: impl Fn(At) -> bool) -> Way {
        let heading = self.cell(at).heading;
        [hand(heading), heading]
            .into_iter()
            .find(|&way| open(self.step(at, way)))
            .unwrap_or(hand(heading).back())
    }

    /// Left, right or back at random, among the sides that are open.
    pub(super) fn wander(&mut self, heading: Way, [left, right]: [bool; 2]) -> Way {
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
    pub(super) fn flanks(&self, at: At, open: impl Fn(At) -> bool) -> [bool; 2] {
        let heading = self.cell(at).heading;
        [heading.left(), heading.right()].map(|way| open(self.step(at, way)))
    }

    /// Where chasers head for: the player, or the place where the player was last seen.
    pub(super) fn quarry(&self) -> Pos {
        let shared = &self.world.shared;
        self.field.pos(if shared.player_gone { shared.last_seen } else { self.player.at })
    }

    /// Both parts of a diagonal way, in random order.
    pub(super) fn split(&mut self, way: Way) -> [Way; 2] {
        let (sideways, upright) = (way & Way::HORIZONTAL, way & Way::VERTICAL);
        self.random.either([sideways, upright], [upright, sideways])
    }
}

impl Game<'_> {
    /// Gives a new moving CE its first heading.
    pub(super) fn aim_custom(&mut self, at: At, element: Element) {
        let traits = self.traits(element);
        let heading = match (traits.start_direction, traits.pattern) {
            (StartDirection::Previous, _) if self.cell(at).heading != Way::NONE => return,
            (StartDirection::Random, _) => self.random_way(),
            (StartDirection::Other(_), _) => {
                return self.refuse(at, Unsupported::UnknownOption(element, "start direction"));
            }
            (StartDirection::Automatic | StartDirection::Previous, pattern) => match pattern {
                Some(Pattern::Horizontal) => self.random.either(Way::LEFT, Way::RIGHT),
                Some(Pattern::Vertical) => self.random.either(Way::UP, Way::DOWN),
                Some(Pattern::Left | Pattern::Right | Pattern::Up | Pattern::Down) => {
                    traits.pattern_ways
                }
                Some(Pattern::AlongLeftSide) => self.way_along_wall(at, Way::left),
                Some(Pattern::AlongRightSide) => self.way_along_wall(at, Way::right),
                Some(
                    Pattern::AllDirections
                    | Pattern::TurningLeft
                    | Pattern::TurningRight
                    | Pattern::TurningLeftRight
                    | Pattern::TurningRightLeft
                    | Pattern::TurningRandom,
                ) => self.random_way(),
                Some(Pattern::Other(_)) => {
                    return self
                        .refuse(at, Unsupported::UnknownOption(element, "movement pattern"));
                }
                _ => return,
            },
            (fixed, _) => Way::from_bits(fixed.code()),
        };
        self.cell_mut(at).heading = heading;
    }

    pub(super) fn steer_custom(&mut self, at: At, element: Element, pattern: Pattern) {
        let traits = self.traits(element);
        let old = self.cell(at).heading;
        let open = |to| self.custom_may_enter(to, element);
        let (new, waits) = match pattern {
            Pattern::Left | Pattern::Right | Pattern::Up | Pattern::Down => {
                (traits.pattern_ways, true)
            }
            Pattern::Horizontal | Pattern::Vertical if old.meets(traits.pattern_ways) => {
                (old.left().left(), true)
            }
            Pattern::Horizontal => (self.random.either(Way::LEFT, Way::RIGHT), true),
            Pattern::Vertical => (self.random.either(Way::UP, Way::DOWN), true),
            Pattern::WindDirection => (self.wind(at), true),
            Pattern::AlongLeftSide | Pattern::AlongRightSide => {
                let hand = if pattern == Pattern::AlongLeftSide { Way::left } else { Way::right };
                let new = self.follow_wall(at, hand, open);
                (new, new != old)
            }
            Pattern::MazeRunner | Pattern::MazeHunter => {
                let new = self.way_through_maze(at, element, pattern == Pattern::MazeHunter);
                (new, new != old)
            }
            Pattern::TowardsPlayer => return self.chase(at, element, false),
            Pattern::AwayFromPlayer => return self.chase(at, element, true),
            Pattern::WhenPushed | Pattern::WhenDropped => {
                let new = if open(self.step(at, old)) { old } else { Way::NONE };
                return self.set_course(at, new, 0);
            }
            Pattern::Other(_) => {
                return self.refuse(at, Unsupported::UnknownOption(element, "movement pattern"));
            }
            _ if traits.speed == 0 => return,
            _ => (self.turn(old, pattern, self.flanks(at, open)), true),
        };
        let wait =
            if waits { self.random.within(traits.move_delay) } else { self.cell(at).wait.into() };
        self.set_course(at, new, wait);
    }

    #[inline]
    pub(super) fn set_course(&mut self, at: At, heading: Way, wait: i32) {
        let cell = self.cell_mut(at);
        (cell.heading, cell.wait) = (heading, wait as i16);
    }

    /// The wind as a heading. An action can set it to all sides at once, which is none.
    pub(super) fn wind(&mut self, at: At) -> Way {
        let wind = self.world.shared.wind;
        if wind != Way::NONE && !wind.is_straight() {
            self.refuse(
                at,
                Unsupported::Undefined(self.tile(at), "following a wind from several sides"),
            );
            return Way::NONE;
        }
        wind
    }

    fn turn(&mut self, heading: Way, pattern: Pattern, flanks: [bool; 2]) -> Way {
        match (pattern, flanks) {
            (Pattern::AllDirections, _) => self.wander(heading, flanks),
            (Pattern::TurningLeft, _) => heading.left(),
            (Pattern::TurningRight, _) | (_, [false, true]) => heading.right(),
            (Pattern::TurningLeftRight, _) | (_, [true, false]) => heading.left(),
            (Pattern::TurningRightLeft, _) => heading.right(),
            _ => self.random.either(heading.left(), heading.right()),
        }
    }

    fn chase(&mut self, at: At, element: Element, flees: bool) {
        let traits = self.traits(element);
        let (here, quarry) = (self.field.pos(at), self.quarry());
        let mut way = if flees { Way::between(quarry, here) } else { Way::between(here, quarry) };
        let wait = self.random.within(traits.move_delay);
        if way.is_diagonal() {
            let parts = self.split(way);
            way = if traits.speed == 0 {
                let sideways = (quarry.x - here.x).abs() >= (quarry.y - here.y).abs();
                way & if sideways { Way::HORIZONTAL } else { Way::VERTICAL }
            } else {
                let open = |&part: &Way| self.custom_may_enter(self.step(at, part), element);
                parts.into_iter().find(open).unwrap_or(self.cell(at).heading)
            };
        }
        self.set_course(at, way, wait);
    }

    /// Towards the cell that runners have left alone for longest or, for a hunter, that has the
    /// player's freshest trail.
    fn way_through_maze(&mut self, at: At, element: Element, hunts: bool) -> Way {
        let mut ways = Way::AROUND;
        ways.rotate_left(self.random.below(4) as usize);
        let heading = self.cell(at).heading;
        let (mut best, mut best_appeal) = (Way::NONE, -1_000_000);
        for way in ways {
            let to = self.step(at, way);
            if hunts && (self.has_player(to) || self.tile(to) == Element::PLAYER_IS_LEAVING) {
                return way;
            }
            let prints = self.world.footprints[to.index()];
            let appeal = if hunts && prints.player > 0 { prints.player } else { -prints.runner };
            let better = appeal > best_appeal || (appeal == best_appeal && way == heading);
            if better && self.custom_may_enter(to, element) {
                (best, best_appeal) = (way, appeal);
            }
        }
        best
    }
}
