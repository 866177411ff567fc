//! The crossings that a layout may ask of a room.

use enumset::EnumSet;

use super::contract::Ends;
use super::terms::Use;
use crate::model::gait::Gait;
use crate::model::grid::{Direction, Size};
use crate::model::sorted::Order;
use crate::source::chunk::Port;

/// How the ways of a floor run.
#[derive(Clone, Copy)]
pub(super) struct Ways<'a> {
    pub slot: Size,
    /// The side by which a way leaves a row.
    pub heading: Direction,
    /// There are side rooms to visit.
    pub has_detours: bool,
    pub gaits: &'a [Gait],
}

impl Ways<'_> {
    /// The crossings for a room of `size` with `doors` and `uses`. A way comes into a tall room in
    /// its first row of slots, and leaves from its last.
    pub fn wanted(self, size: Size, doors: &[Port], uses: EnumSet<Use>) -> Vec<Ends> {
        let Self { slot, heading, .. } = self;
        let last_row = size.height / slot.height - 1;
        // The row of slots in which a side door lies.
        let row = |port: Port| match port {
            Port::Door(side, at) if side.is_horizontal() && heading == Direction::Up => {
                Some(last_row - at / slot.height)
            }
            Port::Door(side, at) if side.is_horizontal() => Some(at / slot.height),
            _ => None,
        };
        let are_alike = |a: Port, b: Port| (a.side(), row(a)) == (b.side(), row(b));
        let without = |side| doors.iter().copied().filter(move |it| it.side() != Some(side));
        let mut pairs = Vec::new();
        for from in without(heading).chain([Port::Start]) {
            for to in without(heading.opposite()).chain([Port::Exit]) {
                let needed = match (from, to) {
                    (Port::Start, Port::Exit) => Use::Start | Use::End,
                    (Port::Start, _) => Use::Start.into(),
                    (_, Port::Exit) => Use::End.into(),
                    _ if from == to && row(from) == Some(0) => Use::Visit.into(),
                    _ if are_alike(from, to) => continue,
                    _ => Use::Pass.into(),
                };
                let runs_through = row(from).is_none_or(|it| it == 0)
                    && (from == to || row(to).is_none_or(|it| it == last_row));
                let is_branch = uses.contains(Use::Branch)
                    && row(from).or(row(to)).is_some()
                    && uses.is_superset(needed - Use::Pass - Use::Visit);
                if runs_through && uses.is_superset(needed) {
                    let opens_row = self.has_detours && row(from).is_none();
                    let is_via = |&via: &Port| row(via) == Some(0) && !are_alike(via, to);
                    let vias = doors.iter().copied().filter(|via| opens_row && is_via(via));
                    pairs.extend(vias.map(Some).chain([None]).map(|via| (from, via, to)));
                } else if is_branch {
                    pairs.push((from, None, to));
                }
            }
        }
        let mut wanted = Vec::new();
        for (index, &gait) in self.gaits.iter().enumerate() {
            let possible = pairs.iter().filter(|(from, ..)| index == 0 || *from != Port::Start);
            wanted.extend(possible.map(|&(from, via, to)| Ends { from, via, to, gait }));
        }
        wanted.order();
        wanted
    }
}
