//! The facts about the game's own elements that are more than a yes or no: what a gem is worth,
//! which key fits which gate, where a port is open. The simulator and the planners share them.

use enumset::{EnumSet, EnumSetType};

use super::{Element as E, Property};
use crate::model::grid::Direction::{self, Down, Left, Right, Up};

/// A key, whatever its style: `key_1` and `em_key_1` are both [`Key::One`].
#[derive(Debug, Hash, PartialOrd, Ord, EnumSetType)]
#[enumset(repr = "u16")]
pub(crate) enum Key {
    One,
    Two,
    Three,
    Four,
    Five,
    Six,
    Seven,
    Eight,
    /// Unlike the others, it is used up by its gate, and the player can carry several.
    White,
}

impl Key {
    const ALL: [(Self, E); 9] = [
        (Self::One, E::KEY_1),
        (Self::Two, E::KEY_2),
        (Self::Three, E::KEY_3),
        (Self::Four, E::KEY_4),
        (Self::Five, E::EMC_KEY_5),
        (Self::Six, E::EMC_KEY_6),
        (Self::Seven, E::EMC_KEY_7),
        (Self::Eight, E::EMC_KEY_8),
        (Self::White, E::DC_KEY_WHITE),
    ];

    /// The element by which messages name it.
    pub fn element(self) -> E {
        Self::ALL[self as usize].1
    }

    /// Looks `element` up in `runs`: four elements in a row each, with the key of the first.
    fn in_runs(element: E, runs: &[(E, Self)]) -> Option<Self> {
        runs.iter().find_map(|&(first, key)| {
            let offset = element.index().wrapping_sub(first.index());
            (offset < 4).then(|| Self::ALL[key as usize + offset].0)
        })
    }
}

/// The four states of one kind of exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ExitStates {
    pub closed: E,
    pub opening: E,
    pub open: E,
    pub closing: E,
}

const fn states([closed, opening, open, closing]: [E; 4]) -> ExitStates {
    ExitStates { closed, opening, open, closing }
}

const EXITS: [ExitStates; 5] = [
    states([E::EXIT_CLOSED, E::EXIT_OPENING, E::EXIT_OPEN, E::EXIT_CLOSING]),
    states([
        E::STEEL_EXIT_CLOSED,
        E::STEEL_EXIT_OPENING,
        E::STEEL_EXIT_OPEN,
        E::STEEL_EXIT_CLOSING,
    ]),
    states([E::SP_EXIT_CLOSED, E::SP_EXIT_OPENING, E::SP_EXIT_OPEN, E::SP_EXIT_CLOSING]),
    states([E::EM_EXIT_CLOSED, E::EM_EXIT_OPENING, E::EM_EXIT_OPEN, E::EM_EXIT_CLOSING]),
    states([
        E::EM_STEEL_EXIT_CLOSED,
        E::EM_STEEL_EXIT_OPENING,
        E::EM_STEEL_EXIT_OPEN,
        E::EM_STEEL_EXIT_CLOSING,
    ]),
];

/// A mechanism of the game that several elements share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Amoebas of all kinds, their drops, and drippers.
    Amoeba,
    /// What the player collects in order to blow things up.
    Dynamite,
    Landmine,
    /// The letters, in plain and in steel.
    Letter,
    MagicBall,
    MagicWall,
    Quicksand,
    Sokoban,
    Yamyam,
}

impl E {
    /// The walls that gems roll off under `em_slippery_gems`.
    pub(crate) const FLAT_WALLS: [E; 11] = [
        E::WALL,
        E::STEELWALL,
        E::EXPANDABLE_WALL,
        E::EXPANDABLE_WALL_HORIZONTAL,
        E::EXPANDABLE_WALL_VERTICAL,
        E::EXPANDABLE_WALL_ANY,
        E::EXPANDABLE_WALL_GROWING,
        E::EXPANDABLE_STEELWALL_HORIZONTAL,
        E::EXPANDABLE_STEELWALL_VERTICAL,
        E::EXPANDABLE_STEELWALL_ANY,
        E::EXPANDABLE_STEELWALL_GROWING,
    ];

    /// The gems that collecting it counts for.
    pub(crate) fn gems(self) -> u16 {
        match self {
            E::CRYSTAL => 8,
            E::PEARL => 5,
            E::DIAMOND => 3,
            E::SP_INFOTRON => 1,
            _ => self.has(Property::Gem).into(),
        }
    }

    /// The key that collecting it gives.
    pub(crate) fn key(self) -> Option<Key> {
        const RUNS: [(E, Key); 3] =
            [(E::KEY_1, Key::One), (E::EM_KEY_1, Key::One), (E::EMC_KEY_5, Key::Five)];
        if self == E::DC_KEY_WHITE { Some(Key::White) } else { Key::in_runs(self, &RUNS) }
    }

    /// The key that opens it, if it is a gate.
    pub(crate) fn lock(self) -> Option<Key> {
        const RUNS: [(E, Key); 9] = [
            (E::GATE_1, Key::One),
            (E::GATE_1_GRAY, Key::One),
            (E::GATE_1_GRAY_ACTIVE, Key::One),
            (E::EM_GATE_1, Key::One),
            (E::EM_GATE_1_GRAY, Key::One),
            (E::EM_GATE_1_GRAY_ACTIVE, Key::One),
            (E::EMC_GATE_5, Key::Five),
            (E::EMC_GATE_5_GRAY, Key::Five),
            (E::EMC_GATE_5_GRAY_ACTIVE, Key::Five),
        ];
        match self {
            E::DC_GATE_WHITE | E::DC_GATE_WHITE_GRAY | E::DC_GATE_WHITE_GRAY_ACTIVE => {
                Some(Key::White)
            }
            _ => Key::in_runs(self, &RUNS),
        }
    }

    /// The sides through which the player can enter it: all four, but for tubes and ports.
    /// A port is named for the way through it, so `sp_port_up` is entered from below.
    pub(crate) fn entry_sides(self) -> EnumSet<Direction> {
        const ONE_WAY_PORTS: [E; 4] = [
            E::SP_PORT_RIGHT,
            E::SP_GRAVITY_PORT_RIGHT,
            E::SP_GRAVITY_ON_PORT_RIGHT,
            E::SP_GRAVITY_OFF_PORT_RIGHT,
        ];
        match self {
            E::TUBE_VERTICAL | E::SP_PORT_VERTICAL => Up | Down,
            E::TUBE_HORIZONTAL | E::SP_PORT_HORIZONTAL => Left | Right,
            E::TUBE_VERTICAL_LEFT => Up | Down | Left,
            E::TUBE_VERTICAL_RIGHT => Up | Down | Right,
            E::TUBE_HORIZONTAL_UP => Left | Right | Up,
            E::TUBE_HORIZONTAL_DOWN => Left | Right | Down,
            E::TUBE_LEFT_UP => Left | Up,
            E::TUBE_LEFT_DOWN => Left | Down,
            E::TUBE_RIGHT_UP => Right | Up,
            E::TUBE_RIGHT_DOWN => Right | Down,
            // Each run of four leads right, down, left and up.
            _ => (ONE_WAY_PORTS.iter())
                .find_map(|first| {
                    [Left, Up, Right, Down].get(self.index().wrapping_sub(first.index()))
                })
                .map_or(EnumSet::all(), |&side| side.into()),
        }
    }

    /// The states of the exit that it is, in any one of them.
    pub(crate) fn exit_states(self) -> Option<ExitStates> {
        let is_it = |it: &ExitStates| [it.closed, it.opening, it.open, it.closing].contains(&self);
        EXITS.into_iter().find(is_it)
    }

    /// What its explosion leaves, row by row. A yamyam's remains are a setting of the level.
    pub(crate) fn remains(self) -> [[E; 3]; 3] {
        let everywhere = match self {
            E::BUG | E::WALL_EMERALD | E::PLAYER_3 => E::EMERALD,
            E::PLAYER_1 | E::WALL_EMERALD_YELLOW => E::EMERALD_YELLOW,
            E::PLAYER_2 | E::MOLE | E::WALL_EMERALD_RED => E::EMERALD_RED,
            E::PLAYER_4 | E::PENGUIN | E::WALL_EMERALD_PURPLE => E::EMERALD_PURPLE,
            E::BD_BUTTERFLY | E::WALL_BD_DIAMOND => E::BD_DIAMOND,
            E::SP_ELECTRON => E::SP_INFOTRON,
            E::WALL_DIAMOND => E::DIAMOND,
            E::WALL_PEARL => E::PEARL,
            E::WALL_CRYSTAL => E::CRYSTAL,
            _ => E::EMPTY_SPACE,
        };
        let mut remains = [[everywhere; 3]; 3];
        if self == E::BUG {
            remains[1][1] = E::DIAMOND;
        }
        remains
    }

    /// A creature without the direction in which it starts: `bug` for `bug.left`.
    pub(crate) fn undirected(self) -> E {
        const RUNS: [(E, E); 7] = [
            (E::BUG_RIGHT, E::BUG),
            (E::SPACESHIP_RIGHT, E::SPACESHIP),
            (E::BD_BUTTERFLY_RIGHT, E::BD_BUTTERFLY),
            (E::BD_FIREFLY_RIGHT, E::BD_FIREFLY),
            (E::PACMAN_RIGHT, E::PACMAN),
            (E::MOLE_LEFT, E::MOLE),
            (E::YAMYAM_LEFT, E::YAMYAM),
        ];
        let run = RUNS.into_iter().find(|(first, _)| self.index().wrapping_sub(first.index()) < 4);
        run.map_or(self, |(_, creature)| creature)
    }

    /// The gems that cracking it or blowing it up yields, whatever the level's settings.
    pub(crate) fn hidden_gems(self) -> u16 {
        let remains = self.undirected().remains();
        match self {
            E::NUT | E::NUT_BREAKING | E::BD_AMOEBA => 1,
            _ if self.has(Property::Wall) => remains[1][1].gems(),
            _ if self.has(Property::Player) || self == E::PENGUIN => 0,
            _ => remains.as_flattened().iter().map(|element| element.gems()).sum(),
        }
    }

    /// Which of the four belts it is a piece or a switch of, among the elements that a map can hold.
    pub(crate) fn belt(self) -> Option<usize> {
        let belt = self.index().checked_sub(E::CONVEYOR_BELT_1_LEFT.index())? / 6;
        (belt < 4).then_some(belt)
    }

    /// Whether it is a belt's switch that is thrown to the left or right.
    pub(crate) fn starts_belt(self) -> bool {
        self.has(Property::BeltSwitch) && self.mirrored() != self
    }

    /// The mechanism that it is part of, among the elements that a map can hold.
    pub(crate) fn family(self) -> Option<Family> {
        let is_letter = |first: E| self.index().wrapping_sub(first.index()) < 80;
        Some(match self.undirected() {
            E::AMOEBA_DROP | E::AMOEBA_TO_DIAMOND | E::AMOEBA_GROWING => Family::Amoeba,
            _ if self.has(Property::Amoeboid) => Family::Amoeba,
            E::DYNAMITE | E::EM_DYNAMITE | E::SP_DISK_RED => Family::Dynamite,
            E::DYNABOMB_INCREASE_NUMBER
            | E::DYNABOMB_INCREASE_SIZE
            | E::DYNABOMB_INCREASE_POWER => Family::Dynamite,
            E::LANDMINE | E::DC_LANDMINE => Family::Landmine,
            _ if is_letter(E::CHAR_SPACE) || is_letter(E::STEEL_CHAR_SPACE) => Family::Letter,
            E::EMC_MAGIC_BALL | E::EMC_MAGIC_BALL_ACTIVE => Family::MagicBall,
            E::EMC_MAGIC_BALL_SWITCH | E::EMC_MAGIC_BALL_SWITCH_ACTIVE => Family::MagicBall,
            E::MAGIC_WALL | E::BD_MAGIC_WALL | E::DC_MAGIC_WALL => Family::MagicWall,
            E::QUICKSAND_EMPTY | E::QUICKSAND_FULL => Family::Quicksand,
            E::QUICKSAND_FAST_EMPTY | E::QUICKSAND_FAST_FULL => Family::Quicksand,
            E::SOKOBAN_OBJECT | E::SOKOBAN_FIELD_EMPTY => Family::Sokoban,
            E::SOKOBAN_FIELD_FULL | E::SOKOBAN_FIELD_PLAYER => Family::Sokoban,
            E::YAMYAM | E::DARK_YAMYAM => Family::Yamyam,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The game's tokens spell most of these facts out, so they are a second source for them.
    #[test]
    fn the_facts_agree_with_the_tokens() {
        for element in E::all().filter(|&it| it < E::BDX_EMPTY_SPACE) {
            let token = element.token();
            let words: Vec<_> = token.split(['_', '.']).collect();
            let number = |key: Key| key.element().token().rsplit('_').next().unwrap();
            if let Some(key) = element.key().or(element.lock()) {
                assert!(words.contains(&number(key)), "{token}");
            }
            assert_eq!(element.lock().is_some(), element.has(Property::Keygate), "{token}");
            if element.has(Property::SpPort) || element.has(Property::Tube) {
                let named =
                    words.iter().flat_map(|&word| match (word, word.parse::<Direction>()) {
                        ("any", _) => EnumSet::all(),
                        ("horizontal", _) => Left | Right,
                        ("vertical", _) => Up | Down,
                        (_, Ok(way)) if element.has(Property::SpPort) => way.opposite().into(),
                        (_, way) => way.into_iter().collect(),
                    });
                assert_eq!(element.entry_sides(), named.collect::<EnumSet<_>>(), "{token}");
            } else {
                assert_eq!(element.entry_sides(), EnumSet::all(), "{token}");
            }
            if element.undirected() != element {
                assert_eq!(token.split('.').next(), Some(element.undirected().token()));
            }
            assert_eq!(element.family() == Some(Family::Letter), token.contains("char_"));
        }
    }

    #[test]
    fn hidden_gems_are_what_an_explosion_or_a_crack_leaves() {
        let hidden = [E::BUG_LEFT, E::MOLE, E::WALL_PEARL, E::NUT, E::SP_BUGGY_BASE, E::ROBOT];
        assert_eq!(hidden.map(E::hidden_gems), [11, 9, 5, 1, 0, 0]);
    }
}
