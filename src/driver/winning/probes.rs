//! Plays for the draws that the game makes too rarely for its seeds to show them.
//!
//! A probe is one thing that a level can turn out to be, laid out as a plain level: a draw of its
//! rooms, with one outcome in each cell that is left to chance.

use std::sync::Arc;

use super::Loss;
use crate::check::Expected;
use crate::diag::Diagnostic;
use crate::driver::BuiltLevel;
use crate::driver::assemble::framed;
use crate::layout::tower::{Assignment, Block, Selection, Tower};
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::{ChoiceMode, Level};
use crate::model::passage::Passage;
use crate::model::sorted::VecSet;
use crate::source::chunk::Role;

/// The most that are played for one level.
const MOST_PROBES: usize = 128;

/// The weighted cells that an error points to.
const MOST_SHOWN: usize = 3;

#[derive(Clone)]
pub(super) struct Probe<'a> {
    built: &'a BuiltLevel,
    /// The rooms, where a machine copies them.
    drawn: Option<Assignment>,
    /// Which outcome each cell has, counted round from its worst.
    outcome: usize,
}

impl<'a> Probe<'a> {
    /// The worst that `built` can turn out to be, for the gems and for the clock.
    pub fn worst(built: &'a BuiltLevel) -> Vec<Self> {
        let draws = match &built.expected {
            Expected::Finished | Expected::Baked(..) => vec![None],
            Expected::Generated(..) => Vec::new(),
            Expected::Copied(tower, _) => match &tower.selection {
                Selection::Player => Vec::new(),
                Selection::Fixed(picks) => {
                    vec![Some(Assignment { picks: picks.clone(), kinds: Vec::new() })]
                }
                Selection::Game(plan) => {
                    plan.extreme_draws(&tower.variants).into_iter().map(Some).collect()
                }
            },
        };
        draws.into_iter().map(|drawn| Self { built, drawn, outcome: 0 }).collect()
    }

    /// Those, and enough others to meet each room, outcome and doubt. None if nothing is left to
    /// chance. `level` is what `built` holds.
    pub fn all(built: &'a BuiltLevel, level: &Level) -> Vec<Self> {
        let mut layouts = Self::worst(built);
        if let Some(tower @ Tower { selection: Selection::Game(plan), .. }) = built.tower() {
            let covering = tower.covering_draws(plan).into_iter();
            layouts.extend(covering.map(|it| Self { built, drawn: Some(it), outcome: 0 }));
        }
        let mut seen = VecSet::new();
        layouts.retain(|it| seen.insert(it.drawn.as_ref().map(|drawn| drawn.picks.clone())));
        let mut probes = Vec::new();
        for layout in layouts {
            let most = layout.outcomes(level).cells().iter().map(Vec::len).max().unwrap_or(1);
            probes.extend((0..most).map(|outcome| Self { outcome, ..layout.clone() }));
        }
        probes.sort_by_key(|probe| probe.outcome);
        probes.truncate(if probes.len() == 1 { 0 } else { MOST_PROBES });
        probes
    }

    fn tower(&self) -> Option<(&'a Tower, &Assignment)> {
        self.built.tower().zip(self.drawn.as_ref())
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
        match self.tower() {
            Some((tower, drawn)) => tower.cells(&drawn.picks).map(|it| of(&mut it.fill.choices())),
            None => level.map.map(|&element| of(&mut [element].into_iter())),
        }
    }

    fn cells(&self, level: &Level) -> Grid<Element> {
        self.outcomes(level).map(|all| all[self.outcome % all.len()])
    }

    /// It as a level without a machine.
    pub fn level(&self) -> Result<BuiltLevel, Diagnostic> {
        let built = self.built;
        let (Some((tower, drawn)), Some(plain)) = (self.tower(), &built.without_machine) else {
            let level = built.level()?;
            let level = Level { map: self.cells(&level), ..level };
            let probe = BuiltLevel::new(&level, built.play_area, Expected::Finished)?;
            return Ok(BuiltLevel { map: built.map.clone(), gaps: built.gaps.clone(), ..probe });
        };
        let (mut level, placed) = (Level::clone(plain), tower.placed(&drawn.picks));
        let play_area;
        (level.map, play_area) = framed(&self.cells(plain));
        let kind = |block: Block| drawn.kinds.get(tower.shape.index(block.first));
        level.settings.gems_needed =
            tower.gems.of_draw(&placed, |it| kind(it) != Some(&Role::Side));
        let map = Some(Arc::new(tower.map(&drawn.picks)));
        Ok(BuiltLevel { map, ..BuiltLevel::new(&level, play_area, Expected::Finished)? })
    }

    /// Adds to `loss` which of the level's draws this is.
    pub fn explain(&self, mut loss: Loss) -> Loss {
        let (Some((tower, drawn)), Some(plain)) = (self.tower(), &self.built.without_machine)
        else {
            let is_by_chance = self.built.budget.groups > 0;
            loss.diagnostic
                .notes
                .extend(is_by_chance.then(|| "that is with some draws of its groups".into()));
            return loss;
        };
        let (cells, mut shown) = (tower.cells(&drawn.picks), Vec::new());
        let outcomes = self.outcomes(plain);
        let weighted = outcomes.iter().filter(|(_, all)| all.len() > 1);
        for (pos, all) in weighted {
            let is_blamed = |name: &String| *name == tower.room_at(&drawn.picks, pos).chunk.name;
            if let Some(span) = cells[pos].span.as_ref().filter(|it| !shown.contains(it))
                && loss.chunk.as_ref().is_none_or(is_blamed)
                && shown.len() < MOST_SHOWN
            {
                let room = &tower.room_at(&drawn.picks, pos).chunk.name;
                let label = format!("`{room}` has drawn {} here", all[self.outcome % all.len()]);
                loss.diagnostic = loss.diagnostic.related(span, label);
                shown.push(span);
            }
        }
        if matches!(tower.selection, Selection::Game(_)) {
            let rows = tower.placed(&drawn.picks).as_rows();
            loss.diagnostic = loss.diagnostic.note(format!("the game can draw this tower: {rows}"));
        }
        loss
    }
}
