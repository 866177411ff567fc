//! How many gems the exit asks for.

/// The value of `gems` in `[level]`: a number such as `20`, or a share such as `"50%"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gems {
    Count(u16),
    /// Of the gems that can be fetched.
    Percent(u32),
}

impl Gems {
    /// The most that a level can ask for.
    pub const MOST: u16 = 9999;

    /// The most that it is worth fetching in one room.
    pub fn wanted(self) -> u32 {
        match self {
            Self::Count(count) => count.into(),
            Self::Percent(share) => share.min(1) * u32::from(Self::MOST),
        }
    }

    /// The number needed in a level that has `present`.
    pub fn needed(self, present: u32) -> u16 {
        match self {
            Self::Count(count) => count,
            Self::Percent(share) => {
                (u64::from(present) * u64::from(share) / 100).min(Self::MOST.into()) as u16
            }
        }
    }
}
