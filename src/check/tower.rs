//! A tower's machine as a [`Program`].

use std::collections::BTreeMap;

use super::copy::CopyCheck;
use super::program::{Chooser, Forecast, Possible, Program};
use super::woken::Check;
use crate::backend::Machine;
use crate::diag::Diagnostic;
use crate::layout::tower::{Assignment, Block, Selection, Tower};
use crate::model::element::Element;
use crate::model::grid::Pos;
use crate::model::level::Level;
use crate::model::sorted::VecSet;
use crate::source::chunk::{Cell, Chunk, Role};

#[derive(Clone, Debug)]
pub(crate) struct CopiedTower {
    pub tower: Tower,
    pub machine: Machine,
}

impl CopiedTower {
    fn possible(&self, Assignment { picks, kinds }: &Assignment) -> Possible {
        let (tower, placed) = (&self.tower, self.tower.placed(picks));
        let is_on_way =
            |block: Block| kinds.get(tower.shape.index(block.first)) != Some(&Role::Side);
        Possible {
            cells: tower.cells(picks).map(|&it| it.clone()),
            map: tower.map(picks),
            gems: tower.gems.of_draw(&placed, is_on_way),
            note: (self.chooser() == Chooser::Game)
                .then(|| format!("the game can draw this tower: {}", placed.as_rows())),
        }
    }
}

impl Program for CopiedTower {
    fn machine(&self) -> &Machine {
        &self.machine
    }

    fn chooser(&self) -> Chooser {
        match self.tower.selection {
            Selection::Fixed(_) => Chooser::Compiler,
            Selection::Game(_) => Chooser::Game,
            Selection::Player => Chooser::Player,
        }
    }

    fn check(&self, level: Level) -> Result<Box<dyn Check<'_> + '_>, Diagnostic> {
        Ok(Box::new(CopyCheck::new(level, &self.tower, &self.machine)?))
    }

    fn made(&self) -> Vec<Element> {
        self.machine.stand_ins.values().flat_map(|it| it.choices()).collect()
    }

    fn hard_draws(&self, covering: bool) -> Vec<Possible> {
        let tower = &self.tower;
        let mut draws = match &tower.selection {
            Selection::Player => Vec::new(),
            Selection::Fixed(picks) => vec![Assignment { picks: picks.clone(), kinds: Vec::new() }],
            Selection::Game(plan) => {
                let others = if covering { tower.covering_draws(plan) } else { Vec::new() };
                plan.extreme_draws(&tower.variants).into_iter().chain(others).collect()
            }
        };
        let mut seen = VecSet::new();
        draws.retain(|it| seen.insert(it.picks.clone()));
        draws.iter().map(|it| self.possible(it)).collect()
    }

    fn all_draws(&self, most: usize) -> Option<Vec<Possible>> {
        match &self.tower.selection {
            Selection::Player => None,
            Selection::Fixed(_) => Some(self.hard_draws(false)),
            Selection::Game(plan) => Some(
                plan.all_draws(&self.tower.variants, most)?
                    .iter()
                    .map(|it| self.possible(it))
                    .collect(),
            ),
        }
    }

    fn rooms(&self) -> Vec<Chunk> {
        self.tower.variants.iter().map(|it| it.chunk.clone()).collect()
    }

    fn source_of(&self, pos: Pos) -> Option<(String, Cell)> {
        let Self { tower, machine } = self;
        let mut shelves = machine.shelves.iter().zip(tower.shelves());
        if let Some((rect, shelf)) = shelves.find(|(rect, _)| rect.contains(pos)) {
            let name = tower.variants[shelf.variant].chunk.name.clone();
            return Some((name, shelf.cells.get(rect.local(pos))?.clone()));
        }
        let Selection::Fixed(picks) = &tower.selection else { return None };
        let map = tower.map(picks);
        map.cell(machine.play_area.local(pos))
            .map(|(chunk, cell)| (chunk.name.clone(), cell.clone()))
    }

    /// Chunks that appear once make the slots depend on each other, so this is a sample of the
    /// compiler's own draws.
    fn forecast(&self, plays: usize) -> Option<Forecast> {
        let Tower { selection: Selection::Game(plan), variants, .. } = &self.tower else {
            return None;
        };
        let counts = plan.mean_copies(variants, plays.clamp(2000, 20_000));
        let mut chunks = BTreeMap::new();
        for (variant, count) in variants.iter().zip(counts) {
            let entry =
                chunks.entry(variant.chunk.name.clone()).or_insert((variant.chunk.weight, 0.0));
            entry.1 += count;
        }
        let scaled = |count: f64| (count * plays as f64 * 10.0).round() / 10.0;
        chunks.values_mut().for_each(|(_, count)| *count = scaled(*count));
        Some(Forecast { chunks, ways: plan.count_ways() })
    }
}
