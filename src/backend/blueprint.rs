//! Putting a machine together. Whatever it builds, it has as many lanes as there are CEs for, a place
//! for the waiting player, and a library and a circuit that fit the playfield.

use std::ops::RangeInclusive;

use super::builder::Builder;
use super::floor_plan::{FloorPlan, Needs};
use super::ir::{Program, Register};
use super::lower::Ports;
use super::product::Product;
use super::select::Lamps;
use super::stand_ins::Looks;
use super::waiting::{self, Sign, WaitingRoom};
use super::{Budget, InstalledCopier, Machine};
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::{ActionKind, Level};
use crate::model::sorted::VecSet;

/// What sets one kind of machine apart.
pub(super) trait Blueprint {
    /// The CEs that its play area and its shelves are made of.
    type Parts;

    fn product(&self) -> Product;

    /// The fewest lanes that it may have, and the most that are of use.
    fn lanes(&self) -> RangeInclusive<usize>;

    fn install(
        &self,
        builder: &mut Builder<'_>,
        lanes: usize,
    ) -> Result<Works<Self::Parts>, Diagnostic>;

    /// Draws the play area, and what the shelves hold.
    fn draw(&self, map: &mut Grid<Element>, plan: &FloorPlan, parts: &Self::Parts);

    /// Where the player chooses.
    fn lamps(&self) -> Option<&Lamps> {
        None
    }

    /// The register that has the gem goal when the program ends.
    fn gem_goal(&self) -> Option<Register> {
        None
    }
}

/// What a [`Blueprint`] has installed.
pub(super) struct Works<P> {
    pub program: Program,
    pub copier: InstalledCopier,
    pub stand_in_ces: usize,
    pub parts: P,
}

/// The CEs around the waiting player.
struct Waiting {
    /// The unlit lamp and the lit one, in a hall.
    lamps: Vec<Element>,
    room: Option<WaitingRoom>,
    sign: Sign,
}

/// Gives `level` the machine's map and CEs. It leaves the elements in `taken` alone.
pub(super) fn assemble<B: Blueprint>(
    blueprint: &B,
    level: &mut Level,
    taken: &VecSet<Element>,
) -> Result<(Machine, Ports, B::Parts), Diagnostic> {
    let (plain, (fewest, mut lanes)) = (level.clone(), blueprint.lanes().into_inner());
    loop {
        let mut builder = Builder::new(level, taken);
        builder.product = blueprint.product();
        let works = blueprint.install(&mut builder, lanes)?;
        let waiting = finish(blueprint, &mut builder, &works.copier);
        if !builder.is_short() || lanes <= fewest {
            let machine = place(blueprint, builder, &works, waiting, Budget::plain(&plain))?;
            return Ok((machine, works.copier.ports, works.parts));
        }
        (*level, lanes) = (plain.clone(), lanes - 1);
    }
}

/// Adds what holds the player until the play area wakes, and ends the circuit.
fn finish(
    blueprint: &impl Blueprint,
    builder: &mut Builder<'_>,
    copier: &InstalledCopier,
) -> Waiting {
    builder.costs.charge_to("waiting");
    let hall = blueprint.lamps();
    let lamps = hall.iter().flat_map(|it| it.install(builder, &copier.ports)).collect();
    let waiting_room = || WaitingRoom::new(builder, copier.launches, copier.library.called());
    let room = hall.is_none().then(waiting_room);
    let sign = Sign::new(builder);
    waiting::withhold_inventory(builder);
    if hall.is_some() {
        waiting::withhold_gravity(builder);
    }
    if let Some(goal) = blueprint.gem_goal() {
        builder.set_at_wake(ActionKind::SetGems, copier.ports.register(goal));
    }
    builder.finish_with(copier.level_load_trigger, copier.run_out);
    Waiting { lamps, room, sign }
}

/// Finds a place for all that `builder` has made, draws it, and counts its cost. `plain` is the
/// level's budget without it.
fn place<B: Blueprint>(
    blueprint: &B,
    mut builder: Builder<'_>,
    &Works { ref program, ref copier, stand_in_ces, ref parts }: &Works<B::Parts>,
    Waiting { lamps, room, sign }: Waiting,
    plain: Budget,
) -> Result<Machine, Diagnostic> {
    let needs = Needs {
        product: builder.product,
        canvas: &program.canvas,
        tiles: builder.circuit.len(),
        library: &copier.library,
        has_hall: room.is_none(),
        is_disguised: room.is_some() && matches!(copier.looks, Looks::Steel),
    };
    let machine_ces = builder.used() - stand_in_ces;
    builder.close(machine_ces)?;
    let plan = FloorPlan::new(&needs)?;
    builder.costs.charge_to("library");
    builder.costs.add(needs.library_cells(), 0);

    let mut map = Grid::filled(plan.size, Element::STEELWALL);
    plan.draw_library(&mut map, &copier.library, lamps.first().copied());
    room.iter().for_each(|room| room.draw(&mut map, plan.play_area, &sign));
    blueprint.draw(&mut map, &plan, parts);
    plan.hall.iter().for_each(|&hall| sign.draw_at_hall(&mut map, hall));
    builder.finish_map(map, &plan.tiles);
    Ok(Machine {
        play_area: plan.play_area,
        ready_frame: room.map(|_| copier.ready_frame as u32),
        budget: Budget {
            playfield: [plan.size.width, plan.size.height],
            stored_chunks: program.canvas.shelves,
            machine_ces,
            stand_in_ces,
            free_ces: plain.free_ces - builder.used(),
            ..plain
        },
        lamps: plan.lamps(),
        open_lamps: lamps,
        shelves: plan.shelves.clone(),
        listing: format!("{program}\n{}", builder.costs),
        ..Machine::default()
    })
}
