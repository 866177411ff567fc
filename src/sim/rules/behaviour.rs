//! The kinds of element that play tells apart.

use enumset::EnumSetType;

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

/// What an element does in the turns in which it is not moving, its delay page aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum Standing {
    /// Nothing.
    Still,
    /// Nothing while its pause lasts.
    Pauses,
    /// It looks whether it can fall or drift, which stays as it is until a cell nearby changes.
    Loose,
    /// It may act at any time.
    Busy,
}

/// What play has to note when an element is put into a cell. It looks for those of the last three
/// kinds only once one has appeared.
#[derive(Debug, EnumSetType)]
#[enumset(repr = "u8")]
pub(in crate::sim) enum Footprint {
    Solid,
    /// Loose elements can fall or roll into it.
    Open,
    Burning,
    Fading,
    /// Amoebas and their drops, beside which bugs explode.
    Growth,
    /// The game of life and the biomaze, which look at the previous frame.
    Life,
    Penguin,
}

/// What may follow from an element's arrival in a cell, in the order in which it does.
#[derive(Debug, EnumSetType)]
#[enumset(repr = "u16")]
pub(in crate::sim) enum Aftermath {
    /// It kills a player or penguin beside it.
    Menaces,
    /// It explodes beside an amoeba.
    FearsGrowth,
    /// A deadly neighbour kills it.
    Vulnerable,
    RunsOver,
    Lands,
    /// A player's push is complete.
    Pushed,
    Announced,
    /// What it has left behind touches the neighbours.
    Uncovers,
    Hits,
    Touches,
    Digs,
}
