//! The special turns of built-in elements.

/// What one of the game's own elements does in its turn, apart from falling and moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::sim) enum Behaviour {
    #[default]
    None,
    /// Nothing. It does not even continue a move that the cell's previous element began.
    StayPut,
    BurnFuse,
    GrowAmoeba,
    ShrinkAmoeba,
    SpreadAmoeba,
    GameOfLife,
    OpenExit,
    FinishWall,
    GrowWall,
    CheckFlames,
}
