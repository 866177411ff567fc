//! Drawing a room's layout and its wave, among those that suit it.

use crate::backend::ir::{Expr, Program, Register, TICKETS, Term, select};
use crate::diag::Diagnostic;
use crate::layout::dungeon::{Layer, Situation};
use crate::source::pattern::RoomKind;

/// How much likelier a layout is while the dungeon does not have it yet.
const UNUSED_ODDS: usize = 32;

/// The number of a boss's room with its door on the first side. Each other kind has its own number.
pub(super) const FIRST_BOSS_ROLE: usize = 5;

/// A room, as one bit for its kind and one for its difficulty.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    role: Register,
    level: Register,
}

impl Wanted {
    /// `level` is the difficulty less 1.
    pub fn new(program: &mut Program, role: Expr, level: Expr) -> Self {
        let bits = program.table("bits", (0..FIRST_BOSS_ROLE + 4).map(|at| 1 << at));
        let role = program.local("role_bit", bits.at(role));
        Self { role, level: program.local("level_bit", (level * 2).max(1)) }
    }

    /// Declares the tables of `layers`, and returns whether one of them suits the room. One more,
    /// after the last, suits none.
    fn suits(
        self,
        program: &mut Program,
        name: &str,
        layers: &[Layer],
    ) -> impl Fn(Register) -> Expr + use<> {
        let mut table = |what: &str, bit: fn(Situation) -> usize| {
            let bits = |layer: &Layer| layer.situations().fold(0, |all, it| all | 1 << bit(it));
            program.table(&format!("{name}_{what}"), layers.iter().map(bits).chain([0]))
        };
        let roles = table("roles", |it| match it.kind {
            RoomKind::Boss => FIRST_BOSS_ROLE + it.door as usize,
            kind => kind as usize,
        });
        let levels = table("levels", |it| it.difficulty as usize - 1);
        move |at| (roles.at(at) / self.role % 2) & (levels.at(at) / self.level % 2)
    }

    /// An index into `layouts`.
    pub fn layout(self, program: &mut Program, layouts: &[Layer]) -> Result<Register, Diagnostic> {
        let (weights, total) = weights(layouts, "layouts")?;
        let boost = UNUSED_ODDS.min(TICKETS / total);
        // Only combat rooms can meet a layout again, so all others share the first flag.
        let (mut families, mut count) = (Vec::new(), 0);
        for (at, layout) in layouts.iter().enumerate() {
            let kin = layouts[..at].iter().position(|it| it.is_akin(layout));
            let is_new = kin.is_none() && layout.kinds.contains(RoomKind::Combat);
            count += usize::from(is_new);
            families.push(kin.map_or(if is_new { count } else { 0 }, |kin| families[kin]));
        }
        let again = |((layout, &weight), &family): ((&Layer, &usize), &usize)| match family {
            0 => weight * boost,
            _ => weight * usize::from(layout.repeats),
        };
        let again = layouts.iter().zip(&weights).zip(&families).map(again);
        let again = program.table("used_odds", again);
        let fresh = program.table("unused_odds", weights.iter().map(|weight| weight * boost));
        let family = program.table("family", families);
        let used = program.array("used", count + 1, 1);

        let suits = self.suits(program, "layout", layouts);
        let layout = program.draw("layout", layouts.len(), |_, at| {
            select(used.at(family.at(at)), again.at(at), fresh.at(at)) * suits(at)
        });
        program.store(used, family.at(layout), 1);
        Ok(layout)
    }

    /// An index into `waves`, or their number if none suits the room.
    pub fn wave(self, program: &mut Program, waves: &[Layer]) -> Result<Register, Diagnostic> {
        let odds = program.table("wave_odds", weights(waves, "waves")?.0.into_iter().chain([0]));
        let suits = self.suits(program, "wave", waves);
        Ok(program.draw("wave", waves.len() + 1, |_, at| odds.at(at) * suits(at)))
    }
}

/// The weights of `layers` in lowest terms, and the greatest total that one room draws from.
fn weights(layers: &[Layer], what: &str) -> Result<(Vec<usize>, usize), Diagnostic> {
    let divides = |unit: &u32| layers.iter().all(|it| it.weight.is_multiple_of(*unit));
    let greatest = layers.iter().map(|it| it.weight).max().unwrap_or(1);
    let unit = (1..=greatest).rev().find(divides).unwrap_or(1);
    let weight = |layer: &Layer| (layer.weight / unit) as usize;
    let total = |room| layers.iter().filter(|it| it.suits(room)).map(weight).sum();
    let total = layers.iter().flat_map(Layer::situations).map(total).max().unwrap_or(0);
    if total > TICKETS {
        let message = format!("the odds of one room's {what} add up to {total}");
        return Err(Diagnostic::error(format!("{message}, and the game can draw among {TICKETS}"))
            .hint("use smaller weights"));
    }
    Ok((layers.iter().map(weight).collect(), total.max(1)))
}
