//! The timing of a player's steps.

use super::CELL;

/// The wait between the starts of two steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) enum Rest {
    #[default]
    Over,
    /// The player is trying to step, and will wait for as long as a step takes.
    Owed,
    Frames(i16),
}

#[derive(Clone, Debug, Default, Hash)]
pub(in crate::sim) struct Stride {
    /// What is left of the present step.
    pub left: i16,
    /// The step has advanced in this tick of the clock.
    pub advanced: bool,
    /// The frames that a step takes.
    pub pace: i16,
    pub next_pace: Option<i16>,
    pub rest: Rest,
    /// The steps left at double speed, through a gate.
    pub hurried: u8,
}

impl Stride {
    /// The pace for `speed`, which counts as the power of two below it.
    pub fn pace_at(speed: u8) -> i16 {
        CELL >> i16::from(speed).clamp(1, CELL).ilog2()
    }

    #[inline]
    pub fn is_under_way(&self) -> bool {
        self.left != 0
    }

    /// Starts a step, and covers its first part.
    pub fn begin(&mut self) {
        self.pace = self.next_pace.take().unwrap_or(self.pace);
        self.left = CELL - CELL / self.pace;
    }

    /// Covers the next part of a step, at most once in a tick. True if that ends it.
    ///
    /// Quirk: a pace that has changed in mid-step may overshoot the end, and then swings back.
    #[inline]
    pub fn advance(&mut self) -> bool {
        let is_due = self.is_under_way() && !std::mem::replace(&mut self.advanced, true);
        if is_due {
            self.left -= self.left.signum() * (CELL / self.pace);
        }
        is_due && self.left == 0
    }

    /// Doubles the speed for the steps into and out of a gate.
    pub fn hurry(&mut self) {
        if self.hurried == 0 {
            (self.hurried, self.pace) = (2, (self.pace / 2).max(1));
        }
    }

    /// Notes the end of a step.
    pub fn end(&mut self) {
        if self.hurried == 1 {
            (self.pace, self.rest) = ((self.pace * 2).min(CELL), Rest::Over);
        }
        self.hurried = self.hurried.saturating_sub(1);
    }

    #[inline]
    pub fn tick(&mut self) {
        if let Rest::Frames(frames) = self.rest {
            self.rest = if frames > 1 { Rest::Frames(frames - 1) } else { Rest::Over };
        }
    }
}
