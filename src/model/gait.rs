//! How the player moves.

/// The part of the player's state that changes what every step does. A level's settings give the
/// first one; gravity ports, speed pills and CEs change it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Gait {
    pub gravity: bool,
    /// The frames that a step takes.
    pub step_frames: u8,
}
