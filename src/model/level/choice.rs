//! The options of the editor's drop-down lists, each with its number in a file and its words.

use enumset::EnumSetType;

/// An option that a level file stores as a number and the text form as words.
pub(crate) trait Choice: Copy + PartialEq + 'static {
    /// The named options with their words.
    const NAMED: &'static [(Self, &'static str)];

    /// The option that `code` stands for, if the field is wide enough for it.
    fn from_wide_code(code: u32) -> Option<Self>;

    /// The number that stands for it.
    fn wide_code(self) -> u32;

    /// Its words, unless it is a number that the editor does not offer.
    fn words(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(option, _)| *option == self).map(|&(_, words)| words)
    }
}

/// Defines a [`Choice`]. The variant after `else` keeps any number that has no name.
macro_rules! choice {
    (
        $(#[$doc:meta])*
        $name:ident: $code:ty { $($(#[$note:meta])* $variant:ident = $number:literal $words:literal,)* }
        else $(#[$other_doc:meta])* $other:ident
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("\"", $words, "\"")] #[doc = ""] $(#[$note])* $variant,)*
            $(#[$other_doc])*
            $other($code),
        }

        impl $name {
            /// The option that the game stores as `code`.
            pub const fn from_code(code: $code) -> Self {
                match code {
                    $($number => Self::$variant,)*
                    _ => Self::$other(code),
                }
            }

            /// The number that the game stores for it.
            pub const fn code(self) -> $code {
                match self {
                    $(Self::$variant => $number,)*
                    Self::$other(code) => code,
                }
            }
        }

        impl $crate::model::level::Choice for $name {
            const NAMED: &'static [(Self, &'static str)] = &[$((Self::$variant, $words)),*];

            fn from_wide_code(code: u32) -> Option<Self> {
                <$code>::try_from(u64::from(code)).ok().map(Self::from_code)
            }

            fn wide_code(self) -> u32 {
                self.code().into()
            }
        }
    };
    ($(#[$doc:meta])* $name:ident: $code:ty { $($variants:tt)* }) => {
        choice! {
            $(#[$doc])* $name: $code { $($variants)* }
            else
            /// A number that the editor does not offer.
            Other
        }
    };
}
pub(super) use choice;

/// One of the four players.
#[derive(Debug, Hash, PartialOrd, Ord, EnumSetType)]
#[enumset(repr = "u8")]
pub enum Player {
    /// The yellow player, the only one outside team mode.
    One,
    /// The red player.
    Two,
    /// The green player.
    Three,
    /// The blue player.
    Four,
}

choice! {
    /// Whose rules a level is played by.
    Engine: u8 {
        RocksNDiamonds = 1 "rocksndiamonds",
        BoulderDash = 2 "boulder dash",
        EmeraldMine = 3 "emerald mine",
        Supaplex = 4 "supaplex",
        MirrorMagic = 8 "mirror magic",
    }
}

choice! {
    /// How fast something moves. The code is the step per frame, in 32nds of a cell.
    Speed: u8 {
        NotMoving = 0 "not moving",
        VerySlow = 1 "very slow",
        Slow = 2 "slow",
        Normal = 4 "normal",
        Fast = 8 "fast",
        VeryFast = 16 "very fast",
        /// One cell a frame.
        EvenFaster = 32 "even faster",
    }
}

choice! {
    /// Where the wind blows.
    Wind: u8 {
        None = 0 "none",
        Left = 1 "left",
        Right = 2 "right",
        Up = 4 "up",
        Down = 8 "down",
    }
}

choice! {
    /// How a CE picks its way.
    MovePattern: u32 {
        Left = 0x1 "left",
        Right = 0x2 "right",
        Up = 0x4 "up",
        Down = 0x8 "down",
        Horizontal = 0x3 "horizontal",
        Vertical = 0xc "vertical",
        AllDirections = 0xf "all directions",
        TowardsPlayer = 0x10 "towards player",
        AwayFromPlayer = 0x20 "away from player",
        AlongLeftSide = 0x40 "along left side",
        AlongRightSide = 0x80 "along right side",
        TurningLeft = 0x100 "turning left",
        TurningRight = 0x200 "turning right",
        WhenPushed = 0x400 "when pushed",
        MazeRunner = 0x800 "maze runner",
        MazeHunter = 0x1000 "maze hunter",
        WhenDropped = 0x2000 "when dropped",
        TurningLeftRight = 0x4000 "turning left right",
        TurningRightLeft = 0x8000 "turning right left",
        TurningRandom = 0x10000 "turning random",
        WindDirection = 0x20000 "wind direction",
    }
}

choice! {
    /// Which way a moving CE faces when it appears.
    StartDirection: u8 {
        Automatic = 0 "automatic",
        Left = 1 "left",
        Right = 2 "right",
        Up = 4 "up",
        Down = 8 "down",
        Random = 15 "random",
        Previous = 16 "previous",
    }
}

choice! {
    /// When a moving CE leaves an element behind.
    LeaveRule: u8 {
        /// At every step.
        Always = 0 "always",
        /// Only in place of something that it has dug.
        AfterDigging = 1 "after digging",
    }
}

choice! {
    /// Which way things roll off a slippery CE.
    Slipperiness: u8 {
        Random = 0 "random",
        LeftThenRight = 1 "left then right",
        RightThenLeft = 2 "right then left",
        OnlyLeft = 3 "only left",
        OnlyRight = 4 "only right",
    }
}

choice! {
    /// The cells that a CE's explosion covers.
    ExplosionShape: u8 {
        Square = 0 "square",
        Single = 1 "single",
        Cross = 2 "cross",
    }
}

choice! {
    /// What a page's delay counts. The code is the number of frames in one unit.
    DelayUnit: u16 {
        Frames = 1 "frames",
        Seconds = 50 "seconds",
    }
}

choice! {
    /// Which neighbours a 3 × 3 change may overwrite.
    ReplaceRule: u8 {
        Empty = 0 "empty",
        Diggable = 1 "diggable",
        Destructible = 2 "destructible",
        Collectible = 3 "collectible",
        Removable = 4 "removable",
        Walkable = 5 "walkable",
    }
}

choice! {
    /// How a group picks a member.
    ///
    /// The editor also offers "level number", whose code does not fit the field: a saved level
    /// holds `Other(0)` instead.
    ChoiceMode: u8 {
        Loop = 1 "loop",
        Linear = 2 "linear",
        PingPong = 4 "pingpong",
        PingPong2 = 8 "pingpong2",
        Random = 16 "random",
    }
}
