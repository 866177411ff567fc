//! Making a lock the only way from its row to the next.
//!
//! The lock's own room loses the openings that would lead around it. The other rooms of its row are
//! walled up towards the next row; each has a further variant for that.

use super::shape::{Extent, Shape};
use super::variants::Variant;
use crate::diag::{Diagnostic, Spanned};
use crate::model::element::Element;
use crate::model::grid::{Direction, Pos};
use crate::model::level::Level;
use crate::model::sorted::{Order, VecSet};
use crate::source::chunk::{Barriers, Crossings, Definitions, Fill, Role, is_exit};

/// The cells of the playfield that a machine's code and tables are likely to take.
const MACHINE_CELLS: usize = 6000;

/// The walled variants that the game gets, however full its library is.
const FEWEST_WALLED: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Mason<'a> {
    pub shape: Shape,
    pub barriers: Barriers<'a>,
    pub definitions: &'a Definitions,
}

impl Variant {
    /// Whether its row has to be walled up around it.
    pub(super) fn closes_row(&self) -> bool {
        self.chunk.rules.chokepoint && self.chunk.role != Role::Exit
    }

    fn side(&self, side: Direction) -> impl Iterator<Item = Pos> + use<> {
        let size = self.chunk.cells.size();
        (0..if side.is_horizontal() { size.height } else { size.width })
            .map(move |at| size.border(side, at))
    }
}

impl Mason<'_> {
    /// Walls up `cells` of `variant`, and tells whether any of them was open.
    fn wall_up(self, variant: &mut Variant, cells: impl Iterator<Item = Pos>) -> bool {
        let drawn = &mut variant.chunk.cells;
        let open = Vec::from_iter(cells.filter(|&pos| !self.barriers.holds(&drawn[pos].fill)));
        open.iter().for_each(|&pos| drawn[pos].fill = Fill::One(Element::STEELWALL));
        variant.crossings = Crossings::flood(drawn, self.definitions);
        !open.is_empty()
    }

    /// Walls up the openings by which a player would get around the lock of `variant`.
    pub fn guard(self, variant: &mut Variant) -> Result<(), Diagnostic> {
        let (chunk, heading) = (&variant.chunk, self.shape.heading);
        if chunk.role == Role::Side || variant.extent.rows > 1 {
            let fault = "is a chokepoint, so it has to lie on the way and be one slot high";
            return Err(chunk.fault_at("chokepoint", fault).hint("change its role, or its size"));
        }
        let parts = self.barriers.parts(&chunk.fills());
        let at = |cells: &mut dyn Iterator<Item = Pos>| {
            VecSet::from_iter(cells.filter_map(|pos| parts[pos]))
        };
        let holding = |wanted: &dyn Fn(Element) -> bool| {
            at(&mut chunk
                .cells
                .iter()
                .filter(|(_, it)| it.fill.choices().any(wanted))
                .map(|it| it.0))
        };
        let near = match chunk.role {
            Role::Start => holding(&|it| Fill::One(it).is_player()),
            _ => at(&mut variant.side(heading.opposite())),
        };
        let (mut far, (from, to)) = match chunk.role {
            Role::Exit => {
                (holding(&|it| is_exit(it, self.definitions)), (self.shape.ends().0, "exit"))
            }
            _ => (at(&mut variant.side(heading)), self.shape.ends()),
        };
        let is_guarded = chunk.role != Role::Exit || far.is_disjoint(&near);
        far.retain(|part| !near.contains(part));
        let is_far = |pos: &Pos| parts[*pos].is_some_and(|it| far.contains(&it));
        let is_way_on =
            |pos: &Pos| chunk.role != Role::Exit && variant.side(heading).any(|it| it == *pos);
        // A lock in the border is itself the way on.
        let is_gate =
            |pos: &Pos| parts[*pos].is_none() && !self.barriers.holds(&chunk.cells[*pos].fill);
        let is_passed = parts.iter().any(|(pos, _)| {
            is_gate(&pos)
                && (is_way_on(&pos)
                    || pos
                        .neighbours()
                        .iter()
                        .any(|it| parts.get(*it).is_some() && (is_far(it) || is_gate(it))))
        });
        if !is_guarded || !is_passed {
            return Err(self.barriers.no_lock(chunk, &format!("from its {from} to its {to}")));
        }
        let is_corner = |pos: &Pos| pos.x == 0 || pos.x == parts.size().width - 1;
        let leads_around = |pos: &Pos| {
            if is_way_on(pos) {
                !is_gate(pos) && (!is_far(pos) || is_corner(pos))
            } else {
                is_far(pos)
            }
        };
        let around = Vec::from_iter(chunk.border().filter(leads_around));
        self.wall_up(variant, around.into_iter());
        Ok(())
    }

    /// `variant` as it lies in a lock's row, if that differs. It notes where it does not.
    fn walled(self, variant: &mut Variant) -> Option<Variant> {
        let heading = self.shape.heading;
        let may_lie_there = variant.extent.rows == 1
            && !variant.chunk.rules.chokepoint
            && variant.chunk.role != Role::Exit
            && !variant.side(heading).any(|pos| variant.chunk.cells[pos].fill.is_player());
        let mut walled =
            Variant { is_walled: true, is_closed: true, ..may_lie_there.then(|| variant.clone())? };
        variant.is_closed = !self.wall_up(&mut walled, variant.side(heading));
        (!variant.is_closed).then_some(walled)
    }

    /// Adds the walled variants; if a machine has to `store` them, those that it is likely to have room for.
    pub fn add_walled(self, variants: &mut Vec<Variant>, store: bool) {
        let mut walled = Vec::from_iter(variants.iter_mut().filter_map(|it| self.walled(it)));
        if store {
            let shelf = ((self.shape.chunk.width + 3) * self.shape.chunk.height) as usize;
            let fit =
                Level::MAX_SIZE.area().saturating_sub(self.shape.size().area() + MACHINE_CELLS)
                    / shelf;
            let stored: usize = variants.iter().map(|it| it.extent.slot_count()).sum();
            walled.order_by_key(|it| {
                (
                    it.extent != Extent::ONE,
                    it.mirrored,
                    it.limit().is_some() || it.is_end(),
                    std::cmp::Reverse(it.weight),
                )
            });
            walled.truncate(fit.saturating_sub(stored).max(FEWEST_WALLED));
        }
        variants.extend(walled);
        variants.order_by_key(|it| (it.family, it.mirrored));
    }

    /// Walls up the rows in which `named` has a chokepoint.
    pub fn wall_named(
        self,
        variants: &mut Vec<Variant>,
        named: &mut [Spanned<usize>],
    ) -> Result<(), Diagnostic> {
        for row in named.chunks_mut(self.shape.columns) {
            let Some(lock) = row.iter().map(|it| it.value).find(|&it| variants[it].closes_row())
            else {
                continue;
            };
            for name in row.iter_mut().filter(|it| it.value != lock) {
                match self.walled(&mut variants[name.value]) {
                    Some(walled) => {
                        let is_same = |it: &Variant| {
                            it.is_walled
                                && (it.family, it.mirrored) == (walled.family, walled.mirrored)
                        };
                        name.value = variants.iter().position(is_same).unwrap_or(variants.len());
                        variants.extend((name.value == variants.len()).then_some(walled));
                    }
                    None if variants[name.value].is_closed => {}
                    None => {
                        let message = format!(
                            "this room cannot be walled up beside the chokepoint `{}`",
                            variants[lock].chunk.name
                        );
                        return Err(Diagnostic::error(message)
                            .at(&name.span)
                            .hint("keep exits, tall rooms and other chokepoints out of its row"));
                    }
                }
            }
        }
        Ok(())
    }
}
