//! Putting a machine together: a program, a copier, the stand-ins and the waiting player.

use super::builder::Builder;
use super::floor_plan::{FloorPlan, Needs};
use super::ir::{self, Program};
use super::lower::Ports;
use super::select::Lamps;
use super::stand_ins::{self, Looks};
use super::starts::Samples;
use super::waiting::{self, Sign, WaitingRoom};
use super::{Budget, InstalledCopier, Machine, WriteSpawners, classic, lanes};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::{Action, ActionKind, Argument, Level, Operator, Page};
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

/// A machine's CEs.
struct Parts<'a> {
    copier: InstalledCopier,
    stand_ins: VecMap<&'a Fill, Element>,
    /// The unlit lamp and the lit one, in a hall.
    lamps: Vec<Element>,
    room: Option<WaitingRoom>,
    sign: Sign,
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
        let kinds = stand_ins::kinds(level, &self.pieces, diagnostics)?;
        let plain = level.clone();
        let mut lanes =
            if self.copier == Copier::Lanes { lanes::most(&self.program.canvas) } else { 1 };
        loop {
            let mut builder = Builder::new(level, taken);
            let parts = self.parts(&mut builder, &kinds, lanes)?;
            if !builder.is_short() || lanes == 1 {
                return Ok(self.place(builder, parts, Budget::plain(&plain))?);
            }
            (*level, lanes) = (plain.clone(), lanes - 1);
        }
    }

    fn parts<'a>(
        &self,
        builder: &mut Builder<'_>,
        kinds: &[&'a Fill],
        lanes: usize,
    ) -> Result<Parts<'a>, Diagnostic> {
        let copier = match self.copier {
            Copier::Lanes => lanes::install(builder, self.program.clone(), lanes)?,
            Copier::Classic | Copier::Baked => classic::install(builder, self.program.clone())?,
        };
        builder.costs.charge_to("stand-ins");
        let samples = Samples::install(builder, &stand_ins::drawn(kinds));
        let looks = if self.lamps.is_some() { Looks::Plain } else { copier.looks };
        let stand_ins =
            kinds.iter().map(|&it| (it, stand_ins::define(builder, it, &samples, looks))).collect();

        builder.costs.charge_to("waiting");
        let lamps = self.lamps.iter().flat_map(|it| it.install(builder, &copier.ports)).collect();
        let waiting_room = || WaitingRoom::new(builder, copier.launches, copier.spawners.called);
        let room = self.lamps.is_none().then(waiting_room);
        let sign = Sign::new(builder);
        waiting::withhold_inventory(builder);
        if self.lamps.is_some() {
            waiting::withhold_gravity(builder);
        }
        if let Some(goal) = self.gem_goal {
            let set =
                Action::new(ActionKind::SetGems, Operator::Set, Argument::CeScoreOfActionElement);
            let action_element = copier.ports.register(goal);
            builder.before_wake(Page { action_element, ..Page::default().run(set) });
        }
        builder.finish_with(copier.level_load_trigger, copier.run_out);
        Ok(Parts { copier, stand_ins, lamps, room, sign })
    }

    fn place(
        &self,
        mut builder: Builder<'_>,
        parts: Parts<'_>,
        plain: Budget,
    ) -> Result<(Machine, Ports), Diagnostic> {
        let needs = Needs {
            product: builder.product,
            canvas: &self.program.canvas,
            tiles: builder.circuit.len(),
            heading: parts.copier.heading,
            has_hall: self.lamps.is_some(),
            is_disguised: self.lamps.is_none() && matches!(parts.copier.looks, Looks::Steel),
        };
        let (plan, machine) =
            fit(&mut builder, &needs, &self.program, parts.stand_ins.len(), plain)?;
        builder.finish_map(self.draw(&plan, &parts), &plan.tiles);
        let machine = Machine {
            ready_frame: self.lamps.is_none().then_some(parts.copier.ready_frame as u32),
            stand_ins: parts.stand_ins.into_iter().map(|(fill, it)| (it, fill.clone())).collect(),
            open_lamps: parts.lamps,
            ..machine
        };
        Ok((machine, parts.copier.ports))
    }

    /// All but the circuit. Whatever is not used is steel.
    fn draw(&self, plan: &FloorPlan, parts: &Parts<'_>) -> Grid<Element> {
        let mut map = Grid::filled(plan.size, Element::STEELWALL);
        let ir::Canvas { piece, ref sites, .. } = self.program.canvas;
        let sites = sites.iter().map(|&site| Rect::new(plan.play_area.at(site), piece));
        sites.clone().for_each(|site| map.fill(site, Element::EMPTY_SPACE));
        match &parts.copier.write_spawners {
            WriteSpawners::InFrame(lines) => {
                for (y, &spawner) in (0..).zip(lines) {
                    map[plan.play_area.at(Pos::new(-1, y))] = spawner;
                }
            }
            WriteSpawners::AtSites(spawners) => sites.for_each(|site| {
                let top = site.at(Pos::new(piece.width - 1, 0));
                spawners.draw(&mut map, Rect::new(top, Size::new(1, piece.height)));
            }),
        }

        plan.draw_library(&mut map, &parts.copier.spawners, parts.lamps.first().copied());
        for (shelf, piece) in plan.shelves.iter().zip(&self.pieces) {
            piece.iter().for_each(|(pos, cell)| map[shelf.at(pos)] = parts.stand_ins[&cell.fill]);
        }
        parts.room.iter().for_each(|room| room.draw(&mut map, plan.play_area, &parts.sign));
        plan.hall.iter().for_each(|&hall| parts.sign.draw_at_hall(&mut map, hall));
        map
    }
}

/// Finds a place for all that `builder` has made of `program`, and counts its cost. `plain` is the
/// level's budget without it.
pub(super) fn fit(
    builder: &mut Builder<'_>,
    needs: &Needs<'_>,
    program: &Program,
    stand_in_ces: usize,
    plain: Budget,
) -> Result<(FloorPlan, Machine), Diagnostic> {
    let machine_ces = builder.used() - stand_in_ces;
    builder.close(machine_ces)?;
    let plan = FloorPlan::new(needs)?;
    builder.costs.charge_to("library");
    builder.costs.add(needs.library_cells(), 0);
    let machine = Machine {
        play_area: plan.play_area,
        budget: Budget {
            playfield: [plan.size.width, plan.size.height],
            stored_chunks: plan.shelves.len(),
            machine_ces,
            stand_in_ces,
            free_ces: plain.free_ces - builder.used(),
            ..plain
        },
        lamps: plan.lamps(),
        shelves: plan.shelves.clone(),
        listing: format!("{program}\n{}", builder.costs),
        ..Machine::default()
    };
    Ok((plan, machine))
}
