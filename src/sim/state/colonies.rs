//! The sizes of the amoeba colonies.

/// A connected group of amoeba cells, by its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::sim) struct Colony(u8);

impl Colony {
    /// What other cells belong to. Amoebas fall back on it once all numbers are taken.
    pub const NONE: Self = Self(0);
    const NUMBERS: u8 = 100;
}

/// How many cells a colony has.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(in crate::sim) struct Size {
    /// Those that can still grow.
    pub living: i16,
    pub all: i16,
}

#[derive(Clone, Debug, Default, Hash)]
pub(in crate::sim) struct Colonies(Vec<Size>);

impl Colonies {
    pub fn size(&self, colony: Colony) -> Size {
        self.0.get(usize::from(colony.0)).copied().unwrap_or_default()
    }

    /// The first colony without a living cell. Its dead ones go on counting.
    pub fn vacant(&self) -> Colony {
        let mut all = (1..Colony::NUMBERS).map(Colony);
        all.find(|&colony| self.size(colony).living == 0).unwrap_or(Colony::NONE)
    }

    pub fn add_cell(&mut self, colony: Colony) {
        self.adjust(colony, 1, 1);
    }

    pub fn remove_cell(&mut self, colony: Colony, was_living: bool) {
        if colony != Colony::NONE {
            self.adjust(colony, -i16::from(was_living), -1);
        }
    }

    /// Counts a cell as dead. True if it was the colony's last living one.
    pub fn kill_cell(&mut self, colony: Colony) -> bool {
        self.adjust(colony, -1, 0);
        self.size(colony).living <= 0
    }

    pub fn merge(&mut self, from: Colony, into: Colony) {
        let Size { living, all } = self.size(from);
        self.adjust(into, living, all);
        self.adjust(from, living.wrapping_neg(), all.wrapping_neg());
    }

    fn adjust(&mut self, colony: Colony, living: i16, all: i16) {
        let index = usize::from(colony.0);
        self.0.resize(self.0.len().max(index + 1), Size::default());
        let size = &mut self.0[index];
        (size.living, size.all) = (size.living.wrapping_add(living), size.all.wrapping_add(all));
    }
}
