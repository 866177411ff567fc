//! The level in which one room of any kind is tried.

use super::assemble::Assembler;
use super::assemble::fitted;
use super::outlined::Outlined;
use super::rooms::{FloorRooms, Listing};
use super::trial::{Trial, most_needed};
use super::{BuiltLevel, LevelSet};
use crate::contracts::{self, Terms};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::layout::Area;
use crate::layout::Theme;
use crate::layout::lone_room::{Form, Presence};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::source::chunk::{Chunk, Definitions};
use crate::source::manifest::Manifest;

impl FloorRooms<'_> {
    /// The same, with an envelope for each message of `room`.
    pub fn with_envelopes_of(mut self, room: &Listing) -> Result<Self, Diagnostic> {
        let is_tried = |chunk: &Chunk| room.form == Form::Chunk && chunk.name == room.name;
        let reserved = self.generated.reserved_envelopes();
        self.chunks.library =
            self.chunks.library.with_envelopes(&is_tried, &reserved)?.into_owned();
        Ok(self)
    }

    /// The set in which its room at `index` is tried.
    pub(super) fn trial(
        &self,
        index: usize,
        seed: u64,
        diagnostics: &mut Diagnostics,
    ) -> Result<LevelSet, Error> {
        let rooms = self.rooms(diagnostics)?;
        let drawing = &*rooms[index].drawing;
        let Some(furnish) = &rooms[index].furnish else {
            return self.chunk_trial(drawing, seed, diagnostics);
        };
        let room = Outlined::new(furnish, seed, diagnostics)?;
        let appearing = rooms.iter().filter(|room| room.presence == Presence::Appears);
        let drawings = Vec::from_iter(appearing.map(|room| Chunk::clone(&room.drawing)));
        let terms = Terms { definitions: &room.definitions, ..self.chunks.terms() };
        let supply = contracts::usual_supply(&drawings, terms.settings);
        let items = most_needed(drawing, Terms { supply, ..terms }).items(supply);
        let cells = room.with_path(drawing, items)?;
        self.set_of_one(&drawing.name, cells, &room.definitions, diagnostics)
    }

    /// The set in which `chunk` is tried as it is drawn.
    pub fn chunk_trial(
        &self,
        chunk: &Chunk,
        seed: u64,
        diagnostics: &mut Diagnostics,
    ) -> Result<LevelSet, Error> {
        let terms = self.chunks.terms();
        let trial = Trial::new(chunk, terms, seed)?;
        self.set_of_one(&chunk.name, trial.cells, terms.definitions, diagnostics)
    }

    fn set_of_one(
        &self,
        name: &str,
        cells: Grid<Element>,
        definitions: &Definitions,
        diagnostics: &mut Diagnostics,
    ) -> Result<LevelSet, Error> {
        let names = [name, &self.manifest.author].map(|text| fitted(text, "", diagnostics));
        self.set(vec![self.named_level(names, cells, definitions)?])
    }

    /// A level of `cells` with the floor's settings and look, for drawing.
    pub fn level(
        &self,
        cells: Grid<Element>,
        definitions: &Definitions,
    ) -> Result<BuiltLevel, Error> {
        self.named_level(Default::default(), cells, definitions)
    }

    fn named_level(
        &self,
        [name, author]: [String; 2],
        cells: Grid<Element>,
        definitions: &Definitions,
    ) -> Result<BuiltLevel, Error> {
        let (settings, envelopes) =
            (self.chunks.terms().settings.clone(), &self.generated.level.envelopes);
        let theme = Theme::of(&self.generated.layout);
        let assembler = Assembler { author, settings, gems: None, envelopes, definitions, theme };
        assembler.baked(name, Area { cells, ..Area::default() })
    }

    pub fn set(&self, levels: Vec<BuiltLevel>) -> Result<LevelSet, Error> {
        let name = format!("{}: one chunk", self.manifest.name);
        LevelSet::new(&Manifest { name, ..self.manifest.clone() }, levels)
    }
}
