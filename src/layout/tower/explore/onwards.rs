//! The steps that take a way on through one more room.

use super::{Explorer, Fit, Wanted};
use crate::contracts::Ends;
use crate::layout::tower::tally::Tally;
use crate::layout::tower::way_state::{Baggage, Marks, Transition, WayState};
use crate::layout::tower::{Block, Slot};
use crate::model::grid::Direction::{self, Left, Right};
use crate::source::chunk::Port;

/// Where the way leaves a room.
#[derive(Clone, Copy)]
struct Departure {
    slot: Slot,
    side: Direction,
    /// Counted from the slot's corner.
    port: Port,
}

impl Explorer<'_> {
    /// The state of a way that comes into `slot` at `entry`, if it may. The row that it comes from `is_walled` or not.
    pub(super) fn arrival(
        &self,
        Slot { row, column }: Slot,
        entry: Port,
        (marks, baggage, tally): (Marks, Baggage, Tally),
        is_walled: bool,
    ) -> Option<WayState> {
        let to_the_right = self.shape.columns - 1 - column;
        let widest = self.big_rooms.extents.iter().map(|it| it.columns).max().unwrap_or(1);
        let progress = match entry {
            Port::Door(Left, _) => column,
            Port::Door(Right, _) => to_the_right,
            _ if self.has_filler[row][0] || column.min(to_the_right) < widest => 0,
            _ => return None,
        };
        let (barred, via) = (None, None);
        let is_walled = match entry {
            Port::Door(Left | Right, _) => Some(is_walled),
            _ => (!self.has_walls || tally.has_fence() || row + 1 == self.shape.rows)
                .then_some(false),
        };
        Some(WayState {
            row,
            progress,
            barred,
            column,
            entry,
            marks,
            baggage,
            via,
            tally,
            is_walled,
        })
    }

    pub(super) fn onward_steps(&mut self, state: WayState) -> Vec<Transition> {
        let mut transitions = Vec::new();
        for block in self.blocks(state) {
            for departure in self.departures(state, block) {
                transitions.extend(self.steps_through(state, block, departure));
            }
        }
        transitions
    }

    /// The places for a room that the way comes into, which it does in the room's first row.
    fn blocks(&self, state: WayState) -> Vec<Block> {
        let is_closed = |side| state.entry.side() == Some(side) || state.barred == Some(side);
        let mut blocks = Vec::new();
        for &extent in &self.big_rooms.extents {
            for column in (state.column + 1).saturating_sub(extent.columns)..=state.column {
                let begins_there = is_closed(Left) || state.entry == Port::Start;
                if (!begins_there || column == state.column)
                    && (!is_closed(Right) || column + extent.columns == state.column + 1)
                {
                    blocks.push(extent.at(Slot { row: state.row, column }));
                }
            }
        }
        blocks.retain(|&block| self.shape.contains(block) && state.tally.is_free(block));
        blocks
    }

    /// The places at which the way may leave `block`, which it does from the last row.
    fn departures(&self, state: WayState, block: Block) -> Vec<Departure> {
        let (shape, last) = (self.shape, block.last_row());
        let is_unfilled = |row, side| {
            shape.has_neighbour(block, side) && (row, Some(side)) != (state.row, state.entry.side())
        };
        // A row without filler has to lie on the way from end to end.
        let may_leave = |row: usize, side| {
            self.has_filler[row][usize::from(state.is_walled())] || !is_unfilled(row, side)
        };
        let is_done = |row| may_leave(row, Left) && may_leave(row, Right);
        let doors = |side| {
            let slots = shape.edge(block, side).filter(move |slot| slot.row == last);
            slots.flat_map(move |slot| {
                self.rules.doors.on(side).map(move |port| Departure { slot, side, port })
            })
        };
        let mut departures = Vec::new();
        if !(state.row..last).all(is_done) {
            return departures;
        }
        for side in [Left, Right] {
            let is_barred = last == state.row && state.barred == Some(side);
            if is_unfilled(last, side) && !is_barred && may_leave(last, side.opposite()) {
                departures.extend(doors(side));
            }
        }
        match is_done(last).then(|| shape.has_neighbour(block, shape.heading)) {
            Some(true) => departures.extend(doors(shape.heading)),
            Some(false) => {
                let slot = Slot { row: last, ..block.first };
                departures.push(Departure { slot, side: shape.heading, port: Port::Exit });
            }
            None => {}
        }
        departures
    }

    /// A step for each pool of rooms that lead from the way's entry to `departure`.
    fn steps_through(
        &mut self,
        state: WayState,
        block: Block,
        departure: Departure,
    ) -> Vec<Transition> {
        let (shape, WayState { entry, marks, baggage, .. }) = (self.shape, state);
        let of_room = |port| shape.port_of_room(block, state.slot(), port);
        let to = shape.port_of_room(block, departure.slot, departure.port);
        let ends = Ends {
            from: of_room(entry),
            via: state.via.map(of_room),
            to,
            gait: baggage.carried.gait,
        };
        let is_exposed = |&side: &Direction| {
            let faces_the_way =
                block.extent.along(side) == 1 && [entry.side(), to.side()].contains(&Some(side));
            shape.has_neighbour(block, side) && !faces_the_way
        };
        let exposed = Direction::ALL.into_iter().filter(is_exposed).collect();
        let is_walled = state.is_walled();
        let wanted = Wanted { extent: block.extent, ends, marks, baggage, exposed, is_walled };
        let mut transitions = Vec::new();
        for Fit { pool, sure, marks, baggage } in self.fitting(wanted) {
            let Some(tally) = self.tallied(state.tally, block, [pool, sure]) else { continue };
            let next = match (departure.port, shape.neighbour(departure.slot, departure.side)) {
                (Port::Door(side, offset), Some(next)) => {
                    let brought = (marks, baggage, tally.after(next.row - state.row));
                    let Some(next) =
                        self.arrival(next, Port::Door(side.opposite(), offset), brought, is_walled)
                    else {
                        continue;
                    };
                    Some(next)
                }
                _ => None,
            };
            if self.serves(sure, state.row) {
                let (heading, ends) = (Some(departure.side), Some(ends));
                transitions.push(Transition { block, heading, pool, ends, marks, is_walled, next });
            } else if sure != pool && self.serves(pool, state.row) {
                let keys =
                    |&index: &usize| self.optional_keys.used_by(&self.variants[index], Some(ends));
                self.missed_keys.extend(self.pools[pool].iter().flat_map(|it| keys(it).needs));
            }
        }
        transitions
    }
}
