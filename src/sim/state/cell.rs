//! What a cell is doing. An [`Actor`] belongs to the element and ends with it. A [`Site`] belongs
//! to the place, and the next element there inherits it.

use super::{CELL, Colony, PlayerId};
use crate::model::element::Element;
use crate::sim::dir_mask::DirMask;

/// What the element in a cell is doing. Its counters are as narrow as the game's, and wrap as they
/// do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) struct Actor {
    pub heading: DirMask,
    /// How far it has come towards the next cell; negative to the left and up.
    pub progress: i16,
    /// A player or a belt is moving it, or is moving something into its cell.
    pub shoved: bool,
    /// The frames until it acts again.
    pub pause: i16,
    pub delay: Delay,
    pub value: i16,
    pub colony: Colony,
}

impl Actor {
    /// Lets a frame of the pause pass, which first starts at `frames` if it is not running. True
    /// when it is over.
    #[inline]
    pub fn sit_out(&mut self, frames: i16) -> bool {
        let left = if self.pause == 0 { frames } else { self.pause };
        self.pause = if left == 0 { 0 } else { left.wrapping_sub(1) };
        self.pause == 0
    }

    /// Takes `turns` idle turns at once. A negative number takes them back.
    #[inline]
    pub fn idle(&mut self, idling: Idling, turns: i16) {
        self.progress += i16::from(idling.glide) * turns;
        self.pause -= i16::from(idling.pauses) * turns;
        self.delay.frames -= i16::from(idling.counts_down) * turns;
    }

    /// The number of turns to come in which `idling` is all that happens.
    #[inline]
    pub fn idle_turns(&self, idling: Idling) -> i16 {
        let until_one = |applies, frames: i16| if applies { frames.max(1) - 1 } else { i16::MAX };
        let glides = match idling.glide.unsigned_abs() {
            0 => i16::MAX,
            speed => ((CELL - 1 - self.progress.abs()).max(0) as u8 / speed).into(),
        };
        glides
            .min(until_one(idling.pauses, self.pause))
            .min(until_one(idling.counts_down, self.delay.frames))
    }
}

/// What goes on in a turn that has no effect outside the cell's own counters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::sim) struct Idling {
    /// The progress that it makes.
    pub glide: i8,
    pub pauses: bool,
    pub counts_down: bool,
}

/// The countdown to a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) struct Delay {
    /// The turns left, with the one in which the page runs; 0 before they are drawn.
    pub frames: i16,
    /// A page that came due in mid-move. It runs on arrival, in place of any other.
    pub postponed: Option<u8>,
}

impl Delay {
    pub const fn until_arrival(page: u8) -> Self {
        Self { frames: 1, postponed: Some(page) }
    }
}

/// What a place holds besides its element. The game clears these only where it expects them, so a
/// leftover can act on a later element. `docs/internals/architecture.md` lists those quirks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) struct Site {
    /// What the element carries, has dug or will turn into.
    pub cargo: Element,
    /// What lies under a bomb, a fire or a pushed Sokoban object.
    pub floor: Element,
    pub fire: Fire,
    /// An explosion that starts here at the end of the frame.
    pub charge: Option<Blast>,
    /// Whose snap is fading here.
    pub snapped_by: Option<PlayerId>,
}

impl Site {
    /// Forgets what a mover carried, or what a fire would have left and set off.
    pub fn unload(&mut self) {
        (self.cargo, self.fire.fuel) = Default::default();
    }
}

/// The shape of an explosion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sim) enum Blast {
    Square,
    Cross,
    Single,
    /// One cell in the arm of a dynabomb's explosion. It has no centre.
    Arm,
}

/// One burning cell of an explosion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) struct Fire {
    /// Its frame, from 1; 0 if it is not burning.
    age: i16,
    span: i16,
    /// The element that it has swallowed, which may yet go off.
    pub fuel: Element,
}

/// What a frame brings for a [`Fire`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum FireStage {
    Burns,
    ReachesFuel,
    /// It reaches its fuel once more, and goes out unless that catches.
    Ends,
}

impl Fire {
    pub fn light(&mut self, span: i16) {
        (self.age, self.span) = (1, span);
    }

    pub fn is_lit(self) -> bool {
        self.age != 0
    }

    /// Burns for a frame. What lies in it catches in frame `ignition`.
    pub fn burn(&mut self, ignition: i16) -> FireStage {
        let stage = match self.age {
            age if age == self.span => FireStage::Ends,
            age if age == ignition => FireStage::ReachesFuel,
            _ => FireStage::Burns,
        };
        self.age = if self.age < self.span { self.age + 1 } else { 0 };
        stage
    }
}

/// For how many more frames an arrival in the cell has each of its after-effects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) struct Momentum {
    /// Nothing rolls off it.
    pub settling: u8,
    /// It came from above, and lands on a player or a mover that gets in below.
    pub falling: u8,
    /// It hits whatever turns up ahead.
    pub may_hit: u8,
    /// It lands on whatever turns up below.
    pub may_land: u8,
}

impl Momentum {
    /// The frames that `settling` and `falling` last.
    pub const LONG: u8 = 3;
    /// The frames that `may_hit` and `may_land` last.
    pub const SHORT: u8 = 2;

    #[inline]
    pub fn after(self, frames: u32) -> Self {
        if frames >= Self::LONG.into() {
            return Self::default();
        }
        let [settling, falling, may_hit, may_land] =
            [self.settling, self.falling, self.may_hit, self.may_land]
                .map(|left| left.saturating_sub(frames as u8));
        Self { settling, falling, may_hit, may_land }
    }
}
