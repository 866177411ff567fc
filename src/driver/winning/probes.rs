//! Plays for the draws that the game makes too rarely for its seeds to show them.
//!
//! A probe is one thing that a level can turn out to be, laid out as a plain level: a draw of its
//! rooms, with one outcome in each cell that is left to chance.

use std::sync::Arc;

use super::Loss;
use crate::check::{Expected, Possible};
use crate::diag::Diagnostic;
use crate::driver::BuiltLevel;
use crate::driver::assemble::framed;
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::{ChoiceMode, Level};
use crate::model::passage::Passage;
use crate::model::sorted::{Order, VecSet};

/// The most that are played for one level.
const MOST_PROBES: usize = 128;

/// The weighted cells that an error points to.
const MOST_SHOWN: usize = 3;

#[derive(Clone)]
pub(super) struct Probe<'a> {
    built: &'a BuiltLevel,
    /// The rooms, where a machine places them.
    drawn: Option<Arc<Possible>>,
    /// Which outcome each cell has, counted round from its worst.
    outcome: usize,
}

impl<'a> Probe<'a> {
    /// The worst that `built` can turn out to be, for the gems and for the clock. With `covering`,
    /// also enough others to meet each room and doubt.
    pub fn draws(built: &'a BuiltLevel, covering: bool) -> Vec<Self> {
        let draws = match built.expected.program() {
            None => vec![None],
            Some(program) => {
                program.hard_draws(covering).into_iter().map(Arc::new).map(Some).collect()
            }
        };
        draws.into_iter().map(|drawn| Self { built, drawn, outcome: 0 }).collect()
    }

    /// Those with each outcome. None if nothing is left to chance. `level` is what `built` holds.
    pub fn all(built: &'a BuiltLevel, level: &Level) -> Vec<Self> {
        let mut probes = Vec::new();
        for layout in Self::draws(built, true) {
            let most = layout.outcomes(level).cells().iter().map(Vec::len).max().unwrap_or(1);
            probes.extend((0..most).map(|outcome| Self { outcome, ..layout.clone() }));
        }
        probes.order_by_key(|probe| probe.outcome);
        probes.truncate(if probes.len() == 1 { 0 } else { MOST_PROBES });
        probes
    }

    /// What each cell can be, from the most obstructive and the poorest.
    fn outcomes(&self, level: &Level) -> Grid<Vec<Element>> {
        let of = |choices: &mut dyn Iterator<Item = Element>| {
            let members = |element| match level.group(element) {
                Some(group) if group.choice == ChoiceMode::Random => level.outcomes(element),
                _ => vec![element],
            };
            let rank = |it: Element| {
                let custom = level.custom(it);
                (Passage::of(it, custom).is_open(), custom.map_or(it.gems(), |it| it.gems()), it)
            };
            VecSet::from_iter(choices.flat_map(members).map(rank)).iter().map(|it| it.2).collect()
        };
        match &self.drawn {
            Some(drawn) => drawn.cells.map(|it| of(&mut it.fill.choices())),
            None => level.map.map(|&element| of(&mut [element].into_iter())),
        }
    }

    fn cells(&self, level: &Level) -> Grid<Element> {
        self.outcomes(level).map(|all| all[self.outcome % all.len()])
    }

    /// It as a level without a machine.
    pub fn level(&self) -> Result<BuiltLevel, Diagnostic> {
        let built = self.built;
        let (Some(drawn), Some(plain)) = (&self.drawn, &built.without_machine) else {
            let level = built.level()?;
            let level = Level { map: self.cells(&level), ..level };
            let probe = BuiltLevel::new(&level, built.play_area, Expected::Finished)?;
            return Ok(BuiltLevel { map: built.map.clone(), gaps: built.gaps.clone(), ..probe });
        };
        let (map, play_area) = framed(&self.cells(plain));
        let mut level = Level { map, ..Level::clone(plain) };
        level.settings.gems_needed = drawn.gems;
        let map = Some(Arc::new(drawn.map.clone()));
        Ok(BuiltLevel { map, ..BuiltLevel::new(&level, play_area, Expected::Finished)? })
    }

    /// Adds to `loss` which of the level's draws this is.
    pub fn explain(&self, mut loss: Loss) -> Loss {
        let (Some(drawn), Some(plain)) = (&self.drawn, &self.built.without_machine) else {
            let is_by_chance = self.built.budget.groups > 0;
            loss.diagnostic
                .notes
                .extend(is_by_chance.then(|| "that is with some draws of its groups".into()));
            return loss;
        };
        let (outcomes, mut shown) = (self.outcomes(plain), Vec::new());
        for (pos, all) in outcomes.iter().filter(|(_, all)| all.len() > 1) {
            if let Some(span) = drawn.cells[pos].span.as_ref().filter(|it| !shown.contains(it))
                && let Some((room, _)) = drawn.map.cell(pos)
                && loss.chunk.as_ref().is_none_or(|name| *name == room.name)
                && shown.len() < MOST_SHOWN
            {
                let label =
                    format!("`{}` has drawn {} here", room.name, all[self.outcome % all.len()]);
                loss.diagnostic = loss.diagnostic.related(span, label);
                shown.push(span);
            }
        }
        loss.diagnostic.notes.extend(drawn.note.clone());
        loss
    }
}
