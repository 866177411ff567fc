//! Making a level of a laid-out floor.

use std::sync::Arc;

use super::BuiltLevel;
use crate::artwork::Looks;
use crate::backend::{self, Machine};
use crate::check::Expected;
use crate::diag::{Diagnostic, Diagnostics, Error, Spanned};
use crate::layout::Area;
use crate::layout::tower::{Selection, Tower};
use crate::map::{GapReason, Goal};
use crate::model::element::{Element, Property};
use crate::model::grid::{Grid, Pos, Rect};
use crate::model::level::{Envelope, Level, OptionalElement, Settings};
use crate::model::sorted::VecSet;
use crate::source::chunk::{Definitions, Fill, gem_value};
use crate::source::manifest::Gems;
use crate::source::manifest::dungeon::Walls;

/// The artwork and the message that a kind of floor brings with it.
#[derive(Default)]
pub(super) struct Theme {
    /// A dungeon's, whose artwork the set then carries.
    pub walls: Option<Walls>,
    /// The element whose graphic is shown for plain empty space.
    pub ground: Option<Element>,
    /// The first envelope's message, unless the manifest gives one.
    pub envelope: Option<Envelope>,
}

/// What the levels of one floor have in common.
#[derive(Clone)]
pub(super) struct Assembler<'a> {
    pub author: String,
    pub settings: Settings,
    pub gems: Option<&'a Spanned<Gems>>,
    pub envelopes: &'a [Option<String>; 4],
    pub definitions: &'a Definitions,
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
    /// The level of `tower`, with a machine if it needs one.
    pub fn tower(
        &self,
        name: String,
        mut tower: Tower,
        diagnostics: &mut Diagnostics,
    ) -> Result<BuiltLevel, Error> {
        let definitions = tower.separate_copies(self.definitions)?;
        let assembler = Assembler {
            definitions: definitions.as_ref().unwrap_or(self.definitions),
            ..self.clone()
        };
        let (Some(cells), Selection::Fixed(picks)) = (tower.baked_cells(), &tower.selection) else {
            return assembler.copied(name, tower, diagnostics);
        };
        let map = Some((tower.map(picks), Goal { gems: tower.gems.least, gaps: tower.gaps }));
        let area = Area { cells, rooms: tower.rooms, definitions: None, map };
        let built = assembler.baked(name, area, Theme::default())?;
        Ok(BuiltLevel {
            usage: tower.usage,
            suspicion: tower.suspicion.or(built.suspicion),
            ..built
        })
    }

    /// A level that holds `area` in a steel frame.
    pub fn baked(&self, name: String, area: Area, theme: Theme) -> Result<BuiltLevel, Error> {
        let definitions = area.definitions.as_ref().unwrap_or(self.definitions);
        let (map, play_area) = framed(&area.cells);
        let cells = area.cells.cells().iter().copied();
        let present =
            cells.clone().map(|element| gem_value(&Fill::One(element), definitions)).sum();
        let gems_needed = area.map.as_ref().map_or(0, |(_, goal)| goal.gems);
        let (mut level, taken) = self.level(name, map, gems_needed, definitions, cells);
        self.dress(&mut level, &theme);
        let mut built = BuiltLevel::new(&level, play_area, Expected::Baked(play_area, area.cells))?;
        built.origins = Some(definitions.origins());
        built.place_rooms(area.rooms);
        if let Some((map, goal)) = area.map {
            (built.map, built.gaps) = (Some(Arc::new(map)), goal.gaps);
        }
        built.suspicion = self.too_few_gems(present);
        (built.walls, built.looks) = (theme.walls, Looks::new(definitions, &taken));
        Ok(built)
    }

    /// A level whose machine builds `tower`.
    fn copied(
        &self,
        name: String,
        mut tower: Tower,
        diagnostics: &mut Diagnostics,
    ) -> Result<BuiltLevel, Error> {
        let shelves = tower.shelves();
        let cells = shelves.iter().flat_map(|shelf| shelf.cells.cells());
        let used = cells.flat_map(|cell| cell.fill.choices());
        let (mut level, taken) =
            self.level(name, Grid::default(), tower.gems.least, self.definitions, used);
        let without_machine = Some(Arc::new(level.clone()));
        let machine = backend::install(&mut level, &tower, &taken, diagnostics);
        let machine = machine.map_err(|error| error.or_at(&tower.span))?;

        let mut built = self.with_machine(&level, &machine, self.definitions, &taken)?;
        built.place_rooms(std::mem::take(&mut tower.rooms));
        (built.flaw, built.suspicion) = self.gem_troubles(&tower);
        built.suspicion = tower.suspicion.take().or(built.suspicion);
        (built.gaps, built.usage) = (tower.gaps.clone(), tower.usage.clone());
        built.gems_range = [tower.gems.least, tower.gems.most];
        built.expected = Expected::Copied(Box::new(tower), Box::new(machine));
        Ok(BuiltLevel { without_machine, ..built })
    }

    /// Why some draw of `tower` has too few gems, and why one may have too few within reach.
    fn gem_troubles(&self, tower: &Tower) -> (Option<Diagnostic>, Option<Diagnostic>) {
        let plan = match &tower.selection {
            Selection::Fixed(picks) => {
                return (None, self.too_few_gems(tower.placed(picks).gems()));
            }
            Selection::Player => return (None, None),
            Selection::Game(plan) => plan,
        };
        let poorest = plan.poorest_draw(&tower.variants).map(|it| tower.placed(&it.picks));
        let flaw = poorest.and_then(|placed| {
            let error = self.too_few_gems(placed.gems())?;
            Some(error.note(format!("the game can draw this tower: {}", placed.as_rows())).note(
                "poor towers are left out where others remain and the rules for that fit into the level",
            ))
        });
        let suspicion = tower
            .gaps
            .iter()
            .find(|gap| matches!(gap.reason, GapReason::Gems { .. } | GapReason::Share));
        let suspicion = suspicion.zip(self.gems).map(|(gap, gems)| {
            let hint = "ask for fewer gems, or for a share such as \"50%\"";
            Diagnostic::error(format!("a play is lost, and {gap}")).at(&gems.span).hint(hint)
        });
        (flaw, suspicion)
    }

    /// `level` with what its `machine` reports. `taken` are the elements of `definitions` in it.
    pub fn with_machine(
        &self,
        level: &Level,
        machine: &Machine,
        definitions: &Definitions,
        taken: &VecSet<Element>,
    ) -> Result<BuiltLevel, Diagnostic> {
        let mut built = BuiltLevel::new(level, machine.play_area, Expected::Finished)?;
        (built.ready_frame, built.budget) = (machine.ready_frame, machine.budget);
        built.looks = Looks::new(definitions, taken);
        let own = definitions.origins().into_iter().filter(|(it, _)| taken.contains(it));
        built.origins = Some(own.collect());
        Ok(built)
    }

    /// Gives `level` the ground and the message of `theme`.
    pub fn dress(&self, level: &mut Level, theme: &Theme) {
        if let Some(ground) = theme.ground {
            level.empty_spaces[0].graphic = OptionalElement::on(ground);
        }
        if let (Some(envelope), None) = (&theme.envelope, &self.envelopes[0]) {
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
