//! The program that draws a dungeon: it walks, and then goes through the rooms once for each layer.

use super::choice::{FIRST_BOSS_ROLE, Wanted};
use super::walk::{self, Walk};
use crate::backend::ir::{Expr, Program, READY, Register, TICKETS, Term, select};
use crate::diag::Diagnostic;
use crate::layout::dungeon::Stock;
use crate::source::pattern::{MOST_DIFFICULTY, RoomKind};

/// The passes that draw. The first only finds the rooms' roles.
pub(super) const LAYOUTS: usize = 1;
pub(super) const WAVES: usize = 2;

/// One room in one pass.
pub(super) struct Turn<'a> {
    pub walk: &'a Walk,
    pub pass: Register,
    pub room: Register,
    pub place: Register,
    /// An index into the stock's floors, layouts or waves. For a room without a wave, it is their number.
    pub drawn: Register,
}

/// Walks, and gives `copy` each room in each of so many `passes`, whenever the copier is ready.
pub(super) fn generate(
    program: &mut Program,
    stock: &Stock,
    passes: usize,
    copy: impl FnOnce(&mut Program, Turn<'_>),
) -> Result<(), Diagnostic> {
    let rooms = stock.spec.rooms;
    let walk = &Walk::declare(program, stock.places, rooms, &stock.walk);
    // It counts from 1, once the walk has succeeded.
    let turn = program.state("turn", passes * rooms + 1);
    program.part("walk");
    program.each_frame(turn.equals(0), |program| {
        let is_done = walk.step(program);
        program.set(turn, is_done);
    });
    program.part("rooms");
    program.each_frame(turn.at_most(passes * rooms), |program| {
        program.when(READY, |program| {
            let (pass, room) = (
                program.local("pass", (turn - 1) / rooms),
                program.local("room", (turn - 1) % rooms),
            );
            let place = program.local("place", walk.order.at(room));
            let drawn = draw(program, stock, walk, pass, (room, place))?;
            program.part("rooms");
            copy(program, Turn { walk, pass, room, place, drawn });
            program.set(turn, (turn + 1).min(passes * rooms + 1));
            Ok(())
        })
    })
}

/// Draws a layout or a wave in their passes, and otherwise a floor.
fn draw(
    program: &mut Program,
    stock: &Stock,
    walk: &Walk,
    pass: Register,
    (room, place): (Register, Register),
) -> Result<Register, Diagnostic> {
    let distance = walk.distance(program, place);
    let role = specialize(program, stock, walk, (room, place), distance, pass.equals(0));
    let wanted = Wanted::new(program, role, (distance / 2).min(MOST_DIFFICULTY as usize - 1));

    let drawn =
        program.state("drawn", stock.floors.len().max(stock.layouts.len()).max(stock.waves.len()));
    let floor = program.random("floor_roll", TICKETS);
    program.set(drawn, floor % stock.floors.len());

    let takes_wave = program.array("takes_wave", stock.spec.rooms, 1);
    program.part("layouts");
    program.when(pass.equals(LAYOUTS), |program| {
        let layout = wanted.layout(program, stock, room)?;
        let takes =
            program.table("hosts", stock.layouts.iter().map(|it| it.drawing.takes_wave().into()));
        program.store(takes_wave, room, takes.at(layout));
        program.set(drawn, layout);
        Ok::<_, Diagnostic>(())
    })?;
    program.part("waves");
    program.when(pass.equals(WAVES), |program| {
        let wave = wanted.wave(program, &stock.waves)?;
        program.set(drawn, select(takes_wave.at(room), wave, stock.waves.len()));
        Ok(drawn)
    })
}

/// Phase 3. While `is_first_pass` holds, it keeps the three farthest leaves; of two that are as far,
/// the later room counts as farther, as in the compiler's plan. In later passes it returns the number of the room's role.
fn specialize(
    program: &mut Program,
    stock: &Stock,
    walk: &Walk,
    (room, place): (Register, Register),
    distance: Register,
    is_first_pass: Expr,
) -> Expr {
    let (rooms, farthest) = (stock.spec.rooms, (stock.places.width + stock.places.height) as usize);
    let sum = program.local("sum", walk.sum(place));
    let (distance, farthest) = match stock.walk.last_part {
        0 => (distance.min(farthest), farthest),
        first => (distance.min(farthest) + room.above(first - 1) * farthest, 2 * farthest),
    };
    let rank = (distance * rooms + room) * walk::is_leaf(sum);
    let rank = program.local("rank", rank);
    let [boss, treasure, shop] =
        ["boss", "treasure", "shop"].map(|name| program.state(name, (farthest + 1) * rooms));
    program.when(is_first_pass, |program| {
        program.set(shop, shop.max(treasure.min(rank)));
        program.set(treasure, treasure.max(boss.min(rank)));
        program.set(boss, boss.max(rank));
    });
    let roles: [(Expr, Expr); 4] = [
        (room.equals(0), (RoomKind::Start as usize).into()),
        (rank.equals(shop), (RoomKind::Shop as usize).into()),
        (rank.equals(treasure), (RoomKind::Treasure as usize).into()),
        (rank.equals(boss), walk::door_of_leaf(sum) + FIRST_BOSS_ROLE),
    ];
    let combat = Expr::from(RoomKind::Combat as usize);
    roles.into_iter().fold(combat, |otherwise, (holds, role)| select(holds, role, otherwise))
}
