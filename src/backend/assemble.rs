//! A tower's machine: a program, a copier and the stand-ins.

use std::ops::RangeInclusive;

use super::blueprint::{self, Blueprint, Works};
use super::builder::Builder;
use super::floor_plan::FloorPlan;
use super::ir::{self, Program};
use super::lower::Ports;
use super::product::Product;
use super::select::Lamps;
use super::stand_ins::{self, Looks};
use super::starts::Samples;
use super::{Machine, WriteSpawners, classic, lanes};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::Level;
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::{Cell, Fill};
use crate::source::manifest::tower::Copier;

/// What a machine is made from.
pub(super) struct Job<'a> {
    /// Its ready frame is right if it fills a site whenever the copier is ready, and wakes with the
    /// last.
    pub program: Program,
    /// What each shelf holds.
    pub pieces: Vec<&'a Grid<Cell>>,
    pub copier: Copier,
    /// Where the player chooses.
    pub lamps: Option<Lamps>,
    /// The register that has the gem goal when the program ends.
    pub gem_goal: Option<ir::Register>,
}

impl Job<'_> {
    /// Gives `level` the machine's map and CEs, with as many lanes as there are CEs for.
    pub fn assemble(
        &self,
        level: &mut Level,
        taken: &VecSet<Element>,
        diagnostics: &mut Diagnostics,
    ) -> Result<(Machine, Ports), Error> {
        ir::check(&self.program).map_err(super::beyond_the_machine)?;
        let kinds =
            stand_ins::kinds(level, self.pieces.iter().flat_map(|it| it.cells()), diagnostics)?;
        let (machine, ports, (_, stand_ins)) =
            blueprint::assemble(&Copying { job: self, kinds }, level, taken)?;
        let stand_ins = stand_ins.into_iter().map(|(fill, it)| (it, fill.clone())).collect();
        Ok((Machine { stand_ins, ..machine }, ports))
    }
}

/// A job, and the kinds of cell that need a stand-in.
struct Copying<'a> {
    job: &'a Job<'a>,
    kinds: Vec<&'a Fill>,
}

impl<'a> Blueprint for Copying<'a> {
    type Parts = (WriteSpawners, VecMap<&'a Fill, Element>);

    fn product(&self) -> Product {
        Product::Tower
    }

    fn lanes(&self) -> RangeInclusive<usize> {
        1..=if self.job.copier == Copier::Lanes { lanes::most(&self.job.program.canvas) } else { 1 }
    }

    fn lamps(&self) -> Option<&Lamps> {
        self.job.lamps.as_ref()
    }

    fn gem_goal(&self) -> Option<ir::Register> {
        self.job.gem_goal
    }

    fn install(
        &self,
        builder: &mut Builder<'_>,
        lanes: usize,
    ) -> Result<Works<Self::Parts>, Diagnostic> {
        let program = self.job.program.clone();
        let (copier, writers) = match self.job.copier {
            Copier::Lanes => lanes::install(builder, program.clone(), lanes)?,
            Copier::Classic | Copier::Baked => classic::install(builder, program.clone())?,
        };
        builder.costs.charge_to("stand-ins");
        let samples = Samples::install(builder, &stand_ins::drawn(&self.kinds));
        let looks = if self.job.lamps.is_some() { Looks::Plain } else { copier.looks };
        let define = |&it| (it, stand_ins::define(builder, it, &samples, looks));
        let stand_ins: VecMap<&Fill, Element> = self.kinds.iter().map(define).collect();
        Ok(Works { program, copier, stand_in_ces: stand_ins.len(), parts: (writers, stand_ins) })
    }

    fn draw(&self, map: &mut Grid<Element>, plan: &FloorPlan, (writers, stand_ins): &Self::Parts) {
        let ir::Canvas { piece, ref sites, .. } = self.job.program.canvas;
        let sites = sites.iter().map(|&site| Rect::new(plan.play_area.at(site), piece));
        sites.clone().for_each(|site| map.fill(site, Element::EMPTY_SPACE));
        match writers {
            WriteSpawners::InFrame(lines) => {
                for (y, &spawner) in (0..).zip(lines) {
                    map[plan.play_area.at(Pos::new(-1, y))] = spawner;
                }
            }
            WriteSpawners::AtSites(spawners) => sites.for_each(|site| {
                let top = site.at(Pos::new(piece.width - 1, 0));
                spawners.draw(map, Rect::new(top, Size::new(1, piece.height)));
            }),
        }
        for (shelf, piece) in plan.shelves.iter().zip(&self.job.pieces) {
            piece.iter().for_each(|(pos, cell)| map[shelf.at(pos)] = stand_ins[&cell.fill]);
        }
    }
}
