//! The table that says how a floor's rooms are arranged.

use super::dungeon::DungeonSpec;
use super::gems::Gems;
use super::stitch::StitchSpec;
use super::tower::TowerSpec;
use crate::diag::{Diagnostics, Spanned};
use crate::source::chunk::painted;
use crate::source::table::Table;

/// A manifest's `[tower]`, `[dungeon]` or `[stitch]`.
#[derive(Clone, Debug)]
pub(crate) enum Layout {
    Tower(TowerSpec),
    Dungeon(DungeonSpec),
    Stitch(StitchSpec),
}

impl Layout {
    /// The names of the layouts' tables.
    pub const NAMES: [&str; 3] = ["tower", "dungeon", "stitch"];

    /// Reads the table of one of [`Layout::NAMES`].
    pub fn read(name: &str, table: Table<'_, '_>) -> Option<Self> {
        let layout = match name {
            "dungeon" => DungeonSpec::read(&table).map(Self::Dungeon),
            "stitch" => StitchSpec::read(&table).map(Self::Stitch),
            _ => Some(Self::Tower(TowerSpec::read(&table))),
        };
        table.finish();
        layout
    }

    /// Whether its rooms are chunks and nothing else.
    pub fn needs_chunks(&self) -> bool {
        matches!(self, Self::Tower(_))
    }

    /// Reads the files that its table names.
    pub fn read_files(&self, diagnostics: &mut Diagnostics) {
        if let Self::Stitch(spec @ StitchSpec { map: Some(map), .. }) = self {
            painted::sheet(
                map,
                spec.name.as_ref(),
                &spec.meanings,
                &mut Default::default(),
                diagnostics,
            );
        }
    }

    /// What the exit asks for where `[level]` does not say.
    pub fn gems(&self) -> Option<Spanned<Gems>> {
        match self {
            Self::Dungeon(spec) => {
                // Most of the game's draws have far more gems than it is sure to have.
                let share = if spec.places.is_some() { 80 } else { 50 };
                Some(Spanned { value: Gems::Percent(share), span: spec.span.clone() })
            }
            Self::Tower(_) | Self::Stitch(_) => None,
        }
    }
}
