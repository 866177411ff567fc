//! Switches, and the belts, gates and lights that they work all over the level.

use super::Game;
use crate::model::element::Element as E;
use crate::sim::dir_mask::DirMask;
use crate::sim::state::{Belt, CellId, SECOND, Shared};

/// Pairs of an element's plain form and its active form.
type Forms = &'static [(E, E)];

const LIGHT_SWITCH: Forms = &[(E::LIGHT_SWITCH, E::LIGHT_SWITCH_ACTIVE)];
const DRIPPER: Forms = &[(E::EMC_DRIPPER, E::EMC_DRIPPER_ACTIVE)];
const INVISIBLE: Forms = &[
    (E::INVISIBLE_STEELWALL, E::INVISIBLE_STEELWALL_ACTIVE),
    (E::INVISIBLE_WALL, E::INVISIBLE_WALL_ACTIVE),
    (E::INVISIBLE_SAND, E::INVISIBLE_SAND_ACTIVE),
];
const DISGUISED: Forms = &[
    (E::EMC_FAKE_GRASS, E::EMC_FAKE_GRASS_ACTIVE),
    (E::GATE_1_GRAY, E::GATE_1_GRAY_ACTIVE),
    (E::GATE_2_GRAY, E::GATE_2_GRAY_ACTIVE),
    (E::GATE_3_GRAY, E::GATE_3_GRAY_ACTIVE),
    (E::GATE_4_GRAY, E::GATE_4_GRAY_ACTIVE),
    (E::EM_GATE_1_GRAY, E::EM_GATE_1_GRAY_ACTIVE),
    (E::EM_GATE_2_GRAY, E::EM_GATE_2_GRAY_ACTIVE),
    (E::EM_GATE_3_GRAY, E::EM_GATE_3_GRAY_ACTIVE),
    (E::EM_GATE_4_GRAY, E::EM_GATE_4_GRAY_ACTIVE),
    (E::EMC_GATE_5_GRAY, E::EMC_GATE_5_GRAY_ACTIVE),
    (E::EMC_GATE_6_GRAY, E::EMC_GATE_6_GRAY_ACTIVE),
    (E::EMC_GATE_7_GRAY, E::EMC_GATE_7_GRAY_ACTIVE),
    (E::EMC_GATE_8_GRAY, E::EMC_GATE_8_GRAY_ACTIVE),
    (E::DC_GATE_WHITE_GRAY, E::DC_GATE_WHITE_GRAY_ACTIVE),
];
const BALLS: Forms = &[
    (E::EMC_MAGIC_BALL, E::EMC_MAGIC_BALL_ACTIVE),
    (E::EMC_MAGIC_BALL_SWITCH, E::EMC_MAGIC_BALL_SWITCH_ACTIVE),
];

/// The active or the plain form of `element`, if it is the other one of a pair.
fn other_form(lists: &[Forms], element: E, active: bool) -> Option<E> {
    let mut pairs = lists.iter().flat_map(|list| list.iter());
    pairs.find_map(|&(plain, lit)| match active {
        true => (element == plain).then_some(lit),
        false => (element == lit).then_some(plain),
    })
}

/// The three sorts of element that make up each of the four belts, each in three parts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BeltSort {
    Resting,
    Switch,
    Running,
}

fn belt_element(belt: usize, sort: BeltSort, part: usize) -> E {
    let first = match sort {
        BeltSort::Resting => E::CONVEYOR_BELT_1_LEFT.index() + 6 * belt,
        BeltSort::Switch => E::CONVEYOR_BELT_1_SWITCH_LEFT.index() + 6 * belt,
        BeltSort::Running => E::CONVEYOR_BELT_1_LEFT_ACTIVE.index() + 3 * belt,
    };
    E::from_number((first + part) as u16).expect("belts lie inside the element table")
}

/// The inverse of [`belt_element`].
fn belt_piece(element: E) -> Option<(usize, BeltSort, usize)> {
    let running = element.index().wrapping_sub(E::CONVEYOR_BELT_1_LEFT_ACTIVE.index());
    match element.index().wrapping_sub(E::CONVEYOR_BELT_1_LEFT.index()) {
        index @ ..24 => {
            Some((index / 6, [BeltSort::Resting, BeltSort::Switch][index / 3 % 2], index % 3))
        }
        _ => (running < 12).then_some((running / 3, BeltSort::Running, running % 3)),
    }
}

impl Belt {
    fn dir(self) -> DirMask {
        [DirMask::LEFT, DirMask::NONE, DirMask::RIGHT, DirMask::NONE][self as usize]
    }

    /// The index, among a switch's three elements, of the one that shows this position.
    fn part(self) -> usize {
        [0, 1, 2, 1][self as usize]
    }

    fn from_index(index: usize) -> Self {
        [Self::Left, Self::StoppedAfterLeft, Self::Right, Self::StoppedAfterRight][index % 4]
    }
}

impl Game<'_> {
    /// Gives a new element the form that the current state of the switches calls for.
    pub(super) fn init_switched(&mut self, at: CellId, element: E, on_map: bool) {
        let shared = &mut self.world.shared;
        let lit = shared.light_time > 0 || shared.lenses_time > 0;
        let active_form = |list, active| other_form(&[list], element, true).filter(|_| active);
        if let Some(form) = active_form(INVISIBLE, lit).or(active_form(BALLS, shared.balls_run)) {
            self.put(at, form);
        } else if on_map && element == E::LIGHT_SWITCH_ACTIVE {
            shared.light_time = i32::from(self.rules.settings.light_time) * SECOND;
        } else if on_map && let Some((belt, BeltSort::Switch, part)) = belt_piece(element) {
            // The first switch on the map sets its belt, and the later ones follow it.
            match shared.belts[belt] {
                Belt::StoppedAfterRight => shared.belts[belt] = Belt::from_index(part),
                set => self.put(at, belt_element(belt, BeltSort::Switch, set.part())),
            }
        }
    }

    pub(super) fn start_belts(&mut self) {
        for belt in 0..4 {
            if self.world.shared.belts[belt].dir() == DirMask::NONE {
                self.world.shared.belts[belt] = Belt::StoppedAfterRight;
            } else {
                self.set_belt(belt, self.world.shared.belts[belt]);
            }
        }
    }

    fn set_belt(&mut self, belt: usize, position: Belt) {
        self.world.shared.belts[belt] = position;
        let surface =
            if position.dir() == DirMask::NONE { BeltSort::Resting } else { BeltSort::Running };
        self.replace_all(|tile| match belt_piece(tile).filter(|piece| piece.0 == belt)? {
            (_, BeltSort::Switch, _) => Some(belt_element(belt, BeltSort::Switch, position.part())),
            (_, _, part) => Some(belt_element(belt, surface, part)),
        });
    }

    pub(super) fn belt_dir(&self, belt: E) -> DirMask {
        belt_piece(belt).map_or(DirMask::NONE, |(belt, ..)| self.world.shared.belts[belt].dir())
    }

    /// Operates a switch that a falling rock can operate too. False for any other element.
    pub(super) fn toggle_switch(&mut self, element: E) -> bool {
        match element {
            E::SWITCHGATE_SWITCH_UP
            | E::SWITCHGATE_SWITCH_DOWN
            | E::DC_SWITCHGATE_SWITCH_UP
            | E::DC_SWITCHGATE_SWITCH_DOWN => self.replace_all(|tile| match tile {
                E::SWITCHGATE_SWITCH_UP => Some(E::SWITCHGATE_SWITCH_DOWN),
                E::SWITCHGATE_SWITCH_DOWN => Some(E::SWITCHGATE_SWITCH_UP),
                E::DC_SWITCHGATE_SWITCH_UP => Some(E::DC_SWITCHGATE_SWITCH_DOWN),
                E::DC_SWITCHGATE_SWITCH_DOWN => Some(E::DC_SWITCHGATE_SWITCH_UP),
                E::SWITCHGATE_OPEN | E::SWITCHGATE_OPENING => Some(E::SWITCHGATE_CLOSING),
                E::SWITCHGATE_CLOSED | E::SWITCHGATE_CLOSING => Some(E::SWITCHGATE_OPENING),
                _ => None,
            }),
            E::LIGHT_SWITCH => self.set_light(i32::from(self.rules.settings.light_time) * SECOND),
            E::LIGHT_SWITCH_ACTIVE => self.set_light(0),
            _ => match belt_piece(element) {
                Some((belt, BeltSort::Switch, _)) => {
                    self.set_belt(
                        belt,
                        Belt::from_index(self.world.shared.belts[belt] as usize + 1),
                    );
                }
                _ => return false,
            },
        }
        true
    }

    /// Operates the switch that the player presses in the direction `dir`.
    pub(super) fn press_switch(&mut self, at: CellId, element: E, dir: DirMask) {
        let (settings, shared) = (&self.rules.settings, &mut self.world.shared);
        match element {
            E::BALLOON_SWITCH_LEFT => self.set_wind(DirMask::LEFT),
            E::BALLOON_SWITCH_RIGHT => self.set_wind(DirMask::RIGHT),
            E::BALLOON_SWITCH_UP => self.set_wind(DirMask::UP),
            E::BALLOON_SWITCH_DOWN => self.set_wind(DirMask::DOWN),
            E::BALLOON_SWITCH_NONE => self.set_wind(DirMask::NONE),
            E::BALLOON_SWITCH_ANY => self.set_wind(dir),
            E::ROBOT_WHEEL => {
                shared.robot_target = Some(at);
                self.put(at, E::ROBOT_WHEEL_ACTIVE);
            }
            E::LAMP => {
                shared.lamps_unlit -= 1;
                self.put(at, E::LAMP_ACTIVE);
            }
            E::TIME_ORB_FULL => {
                if settings.time > 0 || settings.use_time_orb_bug {
                    self.world.clock.time_left += i32::from(settings.time_orb_time);
                }
                self.put(at, E::TIME_ORB_EMPTY);
            }
            E::TIMEGATE_SWITCH | E::DC_TIMEGATE_SWITCH => {
                shared.timegate_time = i32::from(settings.timegate_time) * SECOND;
                let shut = |tile| matches!(tile, E::TIMEGATE_CLOSED | E::TIMEGATE_CLOSING);
                self.replace_all(|tile| shut(tile).then_some(E::TIMEGATE_OPENING));
                let plain = element == E::TIMEGATE_SWITCH;
                self.put(
                    at,
                    if plain { E::TIMEGATE_SWITCH_ACTIVE } else { E::DC_TIMEGATE_SWITCH_ACTIVE },
                );
            }
            E::SP_TERMINAL => self.use_terminal(),
            E::EMC_MAGIC_BALL_SWITCH | E::EMC_MAGIC_BALL_SWITCH_ACTIVE => self.toggle_balls(),
            _ => _ = self.toggle_switch(element),
        }
    }

    fn use_terminal(&mut self) {
        let mut scan = self.scan();
        while let Some(at) = self
            .field
            .next_where(&mut scan, |tile| matches!(tile, E::SP_DISK_YELLOW | E::SP_TERMINAL))
        {
            match self.tile(at) {
                E::SP_TERMINAL => self.put(at, E::SP_TERMINAL_ACTIVE),
                _ => self.detonate(at),
            }
            self.follow_scan_mode(&mut scan);
        }
    }

    fn toggle_balls(&mut self) {
        self.world.shared.balls_run ^= true;
        let running = self.world.shared.balls_run;
        let successor = |tile| other_form(&[BALLS], tile, running);
        let mut scan = self.scan();
        while let Some(at) = self.field.next_where(&mut scan, |tile| successor(tile).is_some()) {
            self.create(at, successor(self.tile(at)).unwrap_or_default());
            self.follow_scan_mode(&mut scan);
        }
    }

    fn set_light(&mut self, frames: i32) {
        self.world.shared.light_time = frames;
        self.replace_all(|tile| other_form(&[LIGHT_SWITCH, DRIPPER, INVISIBLE], tile, frames > 0));
    }

    pub(super) fn set_lenses(&mut self, frames: i32) {
        self.world.shared.lenses_time = frames;
        self.replace_all(|tile| other_form(&[DRIPPER, INVISIBLE], tile, frames > 0));
    }

    pub(super) fn set_magnifier(&mut self, frames: i32) {
        self.world.shared.magnifier_time = frames;
        self.replace_all(|tile| other_form(&[DISGUISED], tile, frames > 0));
    }

    #[inline]
    pub(super) fn run_switch_timers(&mut self) {
        let Shared {
            magic_wall_time, light_time, timegate_time, lenses_time, magnifier_time, ..
        } = self.world.shared;
        if magic_wall_time | light_time | timegate_time | lenses_time | magnifier_time != 0 {
            self.count_switch_timers_down();
        }
    }

    fn count_switch_timers_down(&mut self) {
        fn runs_out(frames: &mut i32) -> bool {
            let running = *frames > 0;
            *frames -= i32::from(running);
            running && *frames == 0
        }
        if runs_out(&mut self.world.shared.magic_wall_time) {
            self.stop_magic_walls();
        }
        if runs_out(&mut self.world.shared.light_time) {
            self.set_light(0);
        }
        if runs_out(&mut self.world.shared.timegate_time) {
            let open = |tile| matches!(tile, E::TIMEGATE_OPEN | E::TIMEGATE_OPENING);
            self.replace_all(|tile| open(tile).then_some(E::TIMEGATE_CLOSING));
        }
        if runs_out(&mut self.world.shared.lenses_time) {
            self.set_lenses(0);
        }
        if runs_out(&mut self.world.shared.magnifier_time) {
            self.set_magnifier(0);
        }
    }
}
