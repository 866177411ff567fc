//! What makes a change page run.

use enumset::EnumSetType;

/// What an event needs of the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// The page's delay runs out.
    Delay,
    /// Something happens to the CE itself.
    Direct,
    /// Something happens to the page's trigger element.
    Indirect,
    /// Not an event but one of the editor's two check boxes, stored among the events.
    CheckBox,
}

macro_rules! events {
    ($($(#[$note:meta])* $name:ident $kind:ident $words:literal,)*) => {
        /// An event that a page can listen for, in the order of the bits in a level file.
        #[derive(Debug, Hash, PartialOrd, Ord, EnumSetType)]
        #[enumset(repr = "u64")]
        #[non_exhaustive]
        pub enum Event {
            $(#[doc = concat!("\"", $words, "\"")] #[doc = ""] $(#[$note])* $name,)*
        }

        impl Event {
            /// What it needs of the page.
            pub const fn kind(self) -> EventKind {
                match self { $(Self::$name => EventKind::$kind,)* }
            }

            /// The editor's words for it. Those of an indirect event are followed by the trigger.
            pub const fn words(self) -> &'static str {
                match self { $(Self::$name => $words,)* }
            }
        }
    };
}

events! {
    Delay Delay "delay",
    TouchedByPlayer Direct "touched by player",
    PressedByPlayer Direct "pressed by player",
    PushedByPlayer Direct "pushed by player",
    DroppedByPlayer Direct "dropped by player",
    HittingSomething Direct "hitting something",
    Impact Direct "impact",
    Smashed Direct "smashed",
    Touching Indirect "touching",
    ChangeOf Indirect "change of",
    ExplosionOf Indirect "explosion of",
    PlayerTouches Indirect "player touches",
    PlayerPresses Indirect "player presses",
    PlayerPushes Indirect "player pushes",
    PlayerCollects Indirect "player collects",
    PlayerDrops Indirect "player drops",
    ValueGetsZero Direct "CE value gets 0",
    ValueGetsZeroOf Indirect "CE value gets 0 of",
    /// The game announces an indirect event only if some page with this bit listens for it.
    ByOtherAction CheckBox "other action",
    /// Only the editor reads it.
    ByDirectAction CheckBox "direct action",
    PlayerDigs Indirect "player digs",
    EnteredByPlayer Direct "entered by player",
    LeftByPlayer Direct "left by player",
    PlayerEnters Indirect "player enters",
    PlayerLeaves Indirect "player leaves",
    Switched Direct "switched",
    SwitchOf Indirect "switch of",
    HitBySomething Direct "hit by something",
    Hitting Indirect "hitting",
    HitBy Indirect "hit by",
    Blocked Direct "blocked",
    SwitchedByPlayer Direct "switched by player",
    PlayerSwitches Indirect "player switches",
    SnappedByPlayer Direct "snapped by player",
    PlayerSnaps Indirect "player snaps",
    MoveOf Indirect "move of",
    Digging Indirect "digging",
    CreationOf Indirect "creation of",
    ScoreGetsZero Direct "CE score gets 0",
    ScoreGetsZeroOf Indirect "CE score gets 0 of",
    ValueChanges Direct "CE value changes",
    ValueChangesOf Indirect "CE value changes of",
    ScoreChanges Direct "CE score changes",
    ScoreChangesOf Indirect "CE score changes of",
    ClickedByMouse Direct "clicked by mouse",
    PressedByMouse Direct "pressed by mouse",
    MouseClickedOn Indirect "mouse clicked on",
    MousePressedOn Indirect "mouse pressed on",
    NextToPlayer Direct "next to player",
    NextTo Indirect "next to",
    PlayerNextTo Indirect "player next to",
}
