//! The side chunks that a way places itself: those that are required, big, or have to be visited for
//! the exit's sake. Each goes beside the slot at which the way comes into a row.

use super::Explorer;
use crate::contracts::{Crossing, Ends};
use crate::layout::tower::way_state::{Marks, Transition, WayState};
use crate::layout::tower::{Block, Extent, Slot, Variant};
use crate::model::grid::Direction::{self, Left, Right};
use crate::source::chunk::{Port, Role};

/// The required families of which one is to be placed, or none for an optional chunk; and the way's
/// marks after that.
type Due<'a> = (Option<&'a Vec<usize>>, Marks);

impl<'a> Explorer<'a> {
    pub(super) fn side_steps(&mut self, state: WayState) -> Vec<Transition> {
        let mut transitions = Vec::new();
        if !state.opens_row() || state.barred.is_some() {
            return transitions;
        }
        let due = |group: &'a Vec<usize>| Some((Some(group), self.placing(group[0], state.marks)?));
        let due: Vec<Due<'a>> = self.tracking.groups.iter().filter_map(due).collect();
        let (doors, blocks) = (self.rules.doors, self.side_blocks(state));
        for due in due.into_iter().chain([(None, state.marks)]) {
            for &(side, block) in &blocks {
                for via in [None].into_iter().chain(doors.on(side).map(Some)) {
                    transitions.extend(self.side_step(state, due, (side, block), via));
                }
            }
        }
        transitions
    }

    /// The places for a side chunk, each with the side of the way on which it lies.
    fn side_blocks(&self, state: WayState) -> Vec<(Direction, Block)> {
        let place = |(side, extent): (Direction, Extent)| {
            let column = if side == Left {
                state.column.checked_sub(extent.columns)?
            } else {
                state.column + 1
            };
            let block = extent.at(Slot { row: state.row, column });
            let fits = self.shape.contains(block) && state.tally.is_free(block);
            (fits && block.rows().all(|row| self.has_filler[row][usize::from(state.is_walled())]))
                .then_some((side, block))
        };
        let extents = |side| self.big_rooms.extents.iter().map(move |&extent| (side, extent));
        [Left, Right].into_iter().flat_map(extents).filter_map(place).collect()
    }

    /// `via` is the door by which the chunk is visited, if it is.
    fn side_step(
        &mut self,
        state: WayState,
        (group, marks): Due<'a>,
        (side, block): (Direction, Block),
        via: Option<Port>,
    ) -> Option<Transition> {
        let (gait, beside) =
            (state.baggage.carried.gait, self.shape.neighbour(state.slot(), side)?);
        let door = match via {
            Some(Port::Door(_, at)) => {
                Some(self.shape.port_of_room(block, beside, Port::Door(side.opposite(), at)))
            }
            _ => None,
        };
        let visit = |it: &'a Variant| door.and_then(|door| it.contract.side_trip(door, gait));
        let suits = |it: &'a Variant| {
            let is_due = group.map_or(!it.is_required(), |group| group.contains(&it.family));
            let needs_nothing = it.chunk.rules.needs.is_empty();
            let is_no_filler = group.is_some() || (block.extent != Extent::ONE && needs_nothing);
            (it.chunk.role, it.extent) == (Role::Side, block.extent)
                && is_due
                && self.may_lie_off_the_way(it, state.is_walled())
                && self.branches.is_none_or(|branches| branches.run_through(it, block))
                && match door {
                    Some(_) => visit(it).is_some() && needs_nothing,
                    None => is_no_filler && it.contract.condition.is_none(),
                }
        };
        let members =
            Vec::from_iter((0..self.variants.len()).filter(|&it| suits(&self.variants[it])));
        let time =
            members.iter().map(|&it| visit(&self.variants[it]).map_or(0, longest_time)).max()?;
        let (pool, mut baggage) = (self.pool(members), state.baggage);
        baggage.carried.time = self.rounded(baggage.carried.time + time);
        self.serves(pool, state.row).then_some(())?;
        let tally = self.tallied(state.tally, block, [pool; 2])?.fenced(block, state.column);
        let ends = door.map(|door| Ends { from: door, via: None, to: door, gait });
        let next = Some(WayState { barred: Some(side), marks, baggage, via, tally, ..state });
        Some(Transition {
            block,
            heading: None,
            pool,
            ends,
            marks,
            is_walled: state.is_walled(),
            next,
        })
    }
}

fn longest_time(crossing: &Crossing) -> u32 {
    crossing.solution(true).effect.time.max(crossing.direct.effect.time)
}
