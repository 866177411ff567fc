//! Making a level of a laid-out floor.

use std::sync::Arc;

use super::BuiltLevel;
use crate::artwork::Looks;
use crate::backend::Machine;
use crate::check::{Expected, Program};
use crate::diag::{Diagnostic, Diagnostics, Error, Spanned};
use crate::format::fit_name;
use crate::layout::{Area, Theme};
use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Pos, Rect};
use crate::model::level::{Envelope, Level, OptionalElement, Settings};
use crate::model::sorted::VecSet;
use crate::source::chunk::{Definitions, Fill, gem_value};
use crate::source::manifest::Gems;

/// What the levels of one floor have in common.
#[derive(Clone)]
pub(super) struct Assembler<'a> {
    pub author: String,
    pub settings: Settings,
    pub gems: Option<&'a Spanned<Gems>>,
    pub envelopes: &'a [Option<String>; 4],
    pub definitions: &'a Definitions,
    pub theme: Theme,
}

/// `cells` in a steel frame, and their place in it.
pub(super) fn framed(cells: &Grid<Element>) -> (Grid<Element>, Rect) {
    let inside = Rect::new(Pos::new(1, 1), cells.size());
    let cell = |pos| cells.get(inside.local(pos)).copied().unwrap_or(Element::STEELWALL);
    let mut map = Grid::from_fn(inside.grown(1).size, cell);
    // The game has other rules for a map of nothing but Boulder Dash's or Sokoban's elements. A
    // room plays the same in any level, so such a map gets a corner of another steel.
    let is_all = |family| map.cells().iter().all(|it| it.has(family));
    if is_all(Property::BdElement) || is_all(Property::SbElement) {
        map[Pos::new(0, 0)] = Element::STEELWALL_SLIPPERY;
    }
    (map, inside)
}

impl Assembler<'_> {
    /// A level that holds `area` in a steel frame.
    pub fn baked(&self, name: String, area: Area) -> Result<BuiltLevel, Error> {
        let definitions = area.definitions.as_ref().unwrap_or(self.definitions);
        let (mut map, play_area) = framed(&area.cells);
        area.warden.inspect(|&it| map[Pos::new(0, 0)] = it);
        let cells = area.cells.cells().iter().copied().chain(area.warden);
        let present =
            cells.clone().map(|element| gem_value(&Fill::One(element), definitions)).sum();
        let gems_needed = area.map.as_ref().map_or(0, |(_, goal)| goal.gems);
        let (mut level, taken) = self.level(name, map, gems_needed, definitions, cells);
        self.dress(&mut level);
        let mut built = BuiltLevel::new(&level, play_area, Expected::Baked(play_area, area.cells))?;
        built.origins = Some(definitions.origins());
        built.place_rooms(area.rooms);
        if let Some((map, goal)) = area.map {
            (built.map, built.gaps) = (Some(Arc::new(map)), goal.gaps);
        }
        built.suspicion = self.too_few_gems(present);
        (built.walls, built.looks) = (self.theme.walls.clone(), Looks::new(definitions, &taken));
        built.own = taken;
        Ok(built)
    }

    /// `level`, whose machine is `program`. `taken` are the elements of `definitions` in it.
    pub fn with_machine(
        &self,
        level: &Level,
        program: Arc<dyn Program>,
        definitions: &Definitions,
        taken: &VecSet<Element>,
    ) -> Result<BuiltLevel, Diagnostic> {
        let &Machine { play_area, ready_frame, budget, .. } = program.machine();
        let mut built = BuiltLevel::new(level, play_area, Expected::Built(program))?;
        (built.ready_frame, built.budget) = (ready_frame, budget);
        (built.walls, built.looks) = (self.theme.walls.clone(), Looks::new(definitions, taken));
        let own = definitions.origins().into_iter().filter(|(it, _)| taken.contains(it));
        (built.origins, built.own) = (Some(own.collect()), taken.clone());
        Ok(built)
    }

    /// Gives `level` the ground and the message of the theme.
    pub fn dress(&self, level: &mut Level) {
        if let Some(ground) = self.theme.ground {
            level.empty_spaces[0].graphic = OptionalElement::on(ground);
        }
        if let (Some(envelope), None) = (&self.theme.envelope, &self.envelopes[0]) {
            level.envelopes[0] = envelope.clone();
        }
    }

    /// Also returns the custom elements and groups that are now taken.
    pub fn level(
        &self,
        name: String,
        map: Grid<Element>,
        gems_needed: u16,
        definitions: &Definitions,
        used: impl Iterator<Item = Element>,
    ) -> (Level, VecSet<Element>) {
        let mut level = Level::new(map);
        (level.name, level.author) = (name, self.author.clone());
        level.settings = self.settings.clone();
        level.settings.gems_needed = gems_needed;
        for (envelope, text) in level.envelopes.iter_mut().zip(self.envelopes) {
            if let Some(text) = text {
                *envelope = Envelope { text: text.clone(), autowrap: true, ..Envelope::default() };
            }
        }
        // Rooms of nothing but Sokoban's elements have no exit, and are won by their puzzle.
        let used = VecSet::from_iter(used);
        level.settings.auto_exit_sokoban |= used.iter().all(|it| it.has(Property::SbElement));
        let in_settings: Vec<_> = level.settings.elements_mut().map(|element| *element).collect();
        let taken = definitions.install(&mut level, used.into_iter().chain(in_settings));
        (level, taken)
    }

    /// The error for a level that is only sure to have `present` gems, if it asks for more.
    pub fn too_few_gems(&self, present: u32) -> Option<Diagnostic> {
        let Spanned { value: gems, span } = self.gems?;
        let needed = gems.needed(present);
        (u32::from(needed) > present).then(|| {
            Diagnostic::error(format!(
                "the exit needs {needed} gems, and the level is only sure to have {present}"
            ))
            .at(span)
            .hint("ask for fewer or for a share such as \"50%\", or add gems to the poorest chunks")
        })
    }
}

/// `text` and then `suffix`, as a level can hold them. The suffix is never cut.
pub(super) fn fitted(text: &str, suffix: &str, diagnostics: &mut Diagnostics) -> String {
    let kept: String = fit_name(text).chars().take(Level::MAX_NAME_LENGTH - suffix.len()).collect();
    if kept != text {
        diagnostics.push(
            Diagnostic::warning(format!("{text:?} is written into the level as {kept:?}"))
                .note("a level's name, with its number, and its author are each one line of 32 Latin-1 characters")
                .hint("reword it, if that is not good enough"),
        );
    }
    kept + suffix
}
