//! Checking the chunks that the game has drawn against the tower's rules.

use super::woken::Drawn;
use crate::diag::Diagnostic;
use crate::layout::tower::{
    Block, Extent, Placed, Plan, Selection, Shelf, Slot, Step, Tower, unreachable_room, way_up,
};
use crate::model::fingerprint::fingerprint;
use crate::model::grid::{Pos, Rect};
use crate::model::sorted::{VecMap, VecSet};

/// What a tower was made of.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameDraw {
    /// An index into the variants for each slot.
    pub picks: Vec<usize>,
    /// The rooms of the way up, in order, where the game chose it.
    pub way: Vec<Block>,
}

impl GameDraw {
    /// The gems that the exit of `tower` has to ask for.
    pub(super) fn gem_goal(&self, tower: &Tower) -> u16 {
        tower.gems.of_draw(&tower.placed(&self.picks), |it| self.way.contains(&it))
    }

    /// For a tower whose top left cell is at `corner`.
    pub(super) fn describe(self, tower: &Tower, corner: Pos) -> Drawn<'_> {
        let (Self { picks, way }, shape) = (self, tower.shape);
        let placed = tower.placed(&picks);
        let place =
            |rect: Rect| Rect { origin: corner.offset(rect.origin.x, rect.origin.y), ..rect };
        Drawn {
            drawings: placed.variants().map(|it| (it.chunk.name.clone(), it.mirrored)).collect(),
            rooms: placed.rooms().map(|(block, _)| place(shape.area(block))).collect(),
            fingerprint: fingerprint(&picks),
            way: fingerprint(&way),
            map: Some(Box::new(move || tower.map(&picks))),
        }
    }
}

/// One copy, as the machine tells it.
#[derive(Clone, Copy)]
pub(super) struct Told {
    /// None unless it begins a step of the way.
    pub turn: Option<usize>,
    /// This only decides between chunks that look the same.
    pub shelf: usize,
}

/// `candidates` has the shelves that each slot looks like.
pub(super) fn check(
    tower: &Tower,
    shelves: &[Shelf],
    candidates: &[Vec<usize>],
    told: &[Told],
) -> Result<GameDraw, Diagnostic> {
    let Tower { shape, variants, .. } = tower;
    let Selection::Game(plan) = &tower.selection else {
        let picks = candidates.iter().map(|twins| shelves[twins[0]].variant).collect();
        return Ok(GameDraw { picks, way: Vec::new() });
    };
    let steps = follow(plan, told)
        .ok_or_else(|| Diagnostic::error("the machine has drawn no whole way up"))?;
    let order = plan.order_in_the_game(&steps);
    let told: VecMap<Slot, usize> = order.into_iter().zip(told.iter().map(|it| it.shelf)).collect();
    let on_way = steps.iter().map(|&step| (step.block, Some(step)));
    let settled: VecSet<Slot> = steps.iter().flat_map(|step| step.block.slots()).collect();
    let off_way = shape.slots().filter(|slot| !settled.contains(slot));
    let (mut picks, mut families) = (vec![0; shape.slot_count()], VecMap::new());
    let (mut held, mut copies) = (VecSet::new(), VecSet::new());
    for (block, step) in on_way.chain(off_way.map(|slot| (Extent::ONE.at(slot), None))) {
        let (slot, twins) = (block.first, &candidates[shape.index(block.first)]);
        let keys =
            |index: usize| step.map(|it| plan.keys_of(it, &variants[index])).unwrap_or_default();
        let allowed = |&&first: &&usize| {
            let Shelf { variant: index, copy, part, .. } = shelves[first];
            let variant = &variants[index];
            let holds = |(slot, shelf)| candidates[shape.index(slot)].contains(&shelf);
            plan.pools[step.map_or(plan.filler(slot, &steps), |step| step.pool)].contains(&index)
                && told.get(&slot) == Some(&first)
                && (part == Slot::default() && block.slots().zip(first..).all(holds))
                && (variant.copies == 1 || !copies.contains(&(variant.family, copy)))
                && variant.fits_row(slot.row)
                && plan.has_room_for(variant, block, &families)
                && keys(index).needs.is_subset(&held)
        };
        let chunk = &variants[shelves[twins[0]].variant].chunk;
        let shelf = twins.iter().find(allowed).ok_or_else(|| {
            Diagnostic::error(format!(
                "the slot in {} holds `{}`, which may not be there",
                shape.name(slot),
                chunk.name
            ))
            .maybe_at(chunk.span.as_ref())
        })?;
        let Shelf { variant: pick, copy, .. } = shelves[*shelf];
        for slot in block.slots() {
            picks[shape.index(slot)] = pick;
            families.insert(slot, variants[pick].family);
        }
        copies.insert((variants[pick].family, copy));
        held.extend(keys(pick).gives);
    }
    let mut required = variants.iter().filter(|it| it.is_required());
    if let Some(missing) = required.find(|it| families.values().all(|&family| family != it.family))
    {
        let message =
            format!("the tower lacks `{}`, which must appear exactly once", missing.chunk.name);
        return Err(Diagnostic::error(message).maybe_at(missing.chunk.span.as_ref()));
    }
    check_ways(plan, &tower.placed(&picks))?;
    let way = steps.iter().filter(|step| step.on_way).map(|step| step.block).collect();
    Ok(GameDraw { picks, way })
}

/// Checks that the exit of the tower that was `drawn` asks for the gems that it should.
pub(super) fn check_gem_goal(
    tower: &Tower,
    drawn: &GameDraw,
    found: u32,
) -> Result<(), Diagnostic> {
    match u32::from(drawn.gem_goal(tower)) {
        goal if goal == found || tower.gems.share().is_none() => Ok(()),
        goal => {
            Err(Diagnostic::error(format!("the exit asks for {found} gems, and not for {goal}")))
        }
    }
}

/// The plan vouches for these already. This walks the chunks themselves, in case the plan is wrong.
fn check_ways(plan: &Plan, placed: &Placed<'_>) -> Result<(), Diagnostic> {
    way_up(placed).map_err(|stuck| Diagnostic::error(format!("the tower {stuck}")))?;
    match plan.reachable_side_rooms.then(|| unreachable_room(placed)).flatten() {
        Some(block) => Err(Diagnostic::error(format!(
            "no way leads into the room in {}",
            plan.shape.name(block.first)
        ))),
        None => Ok(()),
    }
}

/// The steps that were `told`, if they lead from the plan's first fork to its end.
fn follow<'a>(plan: &'a Plan, told: &[Told]) -> Option<Vec<&'a Step>> {
    let mut fork = Some(0);
    let step = |turn: usize| {
        let step = &plan.forks[fork?][plan.junctions.step_of(fork?, turn)?];
        fork = step.next;
        Some(step)
    };
    let steps: Option<Vec<&Step>> = told.iter().filter_map(|it| it.turn).map(step).collect();
    steps.filter(|_| fork.is_none())
}
