//! The program that makes a dungeon: it walks, goes through the rooms once for each layer, and then
//! has the walls, the doors and the rooms' contents made.

use super::choice::{FIRST_BOSS_ROLE, Wanted};
use super::palette::Palette;
use super::walk::{self, Walk};
use crate::backend::ir::{Canvas, Expr, Program, READY, Register, Signal, TICKETS, Term, select};
use crate::diag::Diagnostic;
use crate::layout::dungeon::Stock;
use crate::source::pattern::{MOST_DIFFICULTY, RoomKind};

const WALK: usize = 0;
const FLOORS: usize = 1;
const LAYOUTS: usize = 2;
const WAVES: usize = 3;
const FINISH: usize = 4;

/// The frames from [`Cues::masonry`] until the walls need the painted floors no more.
const MASONRY_FRAMES: usize = 4;

/// The program's ties to the CEs in the play area.
#[derive(Clone, Copy)]
pub(super) struct Cues {
    /// The number of the room that a copy has just been started for, from 1.
    pub room: Register,
    /// All layers have arrived.
    pub masonry: Signal,
    /// Carries the number of the element that the palette's next code stands for.
    pub decode: Signal,
    /// The next codes are the enemies', which are to wait until the others are done.
    pub skip_enemies: Signal,
    /// Only enemies are left.
    pub enemies: Signal,
}

/// The frame in which the player arrives, unless it takes more walks than `stock` reckons with.
pub(super) fn ready_frame(stock: &Stock, lanes: usize) -> usize {
    let (rooms, width) = (stock.spec.rooms, stock.spec.floor_size().width as usize);
    let later_copies = (FINISH - FLOORS) * rooms - 1;
    let first_copy = 2 + stock.walks * rooms;
    let last_copy = first_copy + later_copies / lanes * width + later_copies % lanes;
    last_copy + width + MASONRY_FRAMES + 1
}

/// `elements` has the number of the element for each code of `palette` that is no enemy's.
pub(super) fn program(
    stock: &Stock,
    palette: &Palette,
    elements: &[usize],
) -> Result<(Program, Cues), Diagnostic> {
    let (piece, shelves) = (stock.spec.floor_size(), stock.layers().count());
    let sites = stock.sites().map(|(_, floor)| floor.origin).collect();
    let mut program = Program::new(Canvas { area: stock.area(), shelves, piece, sites });
    let cues = Cues {
        room: program.state("room_tag", stock.spec.rooms),
        masonry: program.signal("masonry"),
        decode: program.signal("decode"),
        skip_enemies: program.signal("skip_enemies"),
        enemies: program.signal("enemies"),
    };
    let walk = Walk::declare(&mut program, stock.places, stock.spec.rooms, &stock.walk);
    let next_stage = program.state("next_stage", FINISH);

    program.part("walk");
    let stage = program.local("stage", next_stage);
    program.when(stage.equals(WALK), |program| {
        let is_done = walk.step(program);
        program.set(next_stage, is_done * FLOORS);
    });
    program.part("rooms");
    program.when(stage.above(WALK) & stage.below(FINISH) & READY, |program| {
        let room = program.state("room", stock.spec.rooms - 1);
        copy_layer(program, stock, &walk, stage, room)?;
        program.set(cues.room, room + 1);
        program.set(room, (room + 1) % stock.spec.rooms);
        program.set(next_stage, (stage + room.equals(0)).min(FINISH));
        Ok::<_, Diagnostic>(())
    })?;
    program.part("palette");
    program.when(stage.equals(FINISH), |program| {
        let (arrived, built) = (piece.width as usize, piece.width as usize + MASONRY_FRAMES);
        let waited = program.state("waited", built);
        program.set(waited, (waited + 1).min(built));
        program.when(waited.equals(arrived), |program| program.raise(cues.masonry, 0));
        program.when(waited.equals(built), |program| {
            let (below, above) = elements.split_at(palette.enemy_codes().start);
            decode(program, "below_enemies", below, cues);
            program.raise(cues.skip_enemies, 0);
            decode(program, "above_enemies", above, cues);
            program.raise(cues.enemies, 0);
            program.wake();
        });
    });
    Ok((program, cues))
}

/// Draws the layer of `stage` for `room`, and starts its copy.
fn copy_layer(
    program: &mut Program,
    stock: &Stock,
    walk: &Walk,
    stage: Register,
    room: Register,
) -> Result<(), Diagnostic> {
    let place = program.local("place", walk.order.at(room));
    let distance = walk.distance(program, place);
    let role = specialize(program, stock, walk, (room, place), distance, stage.equals(FLOORS));
    let wanted = Wanted::new(program, role, (distance / 2).min(MOST_DIFFICULTY as usize - 1));

    let (first_layout, first_wave) = (stock.floors.len(), stock.floors.len() + stock.layouts.len());
    let shelf = program.state("shelf", first_wave + stock.waves.len());
    let floor = program.random("floor_roll", TICKETS);
    program.set(shelf, floor % stock.floors.len());

    let takes_wave = program.array("takes_wave", stock.spec.rooms, 1);
    program.part("layouts");
    program.when(stage.equals(LAYOUTS), |program| {
        let layout = wanted.layout(program, stock, room)?;
        let takes =
            program.table("hosts", stock.layouts.iter().map(|it| it.drawing.takes_wave().into()));
        program.store(takes_wave, room, takes.at(layout));
        program.set(shelf, layout + first_layout);
        Ok::<_, Diagnostic>(())
    })?;
    program.part("waves");
    program.when(stage.equals(WAVES), |program| {
        let wave = wanted.wave(program, &stock.waves)?;
        program.set(shelf, select(takes_wave.at(room), wave, stock.waves.len()) + first_wave);
        Ok::<_, Diagnostic>(())
    })?;
    program.part("rooms");
    let shelves = program.canvas.shelves;
    program.when(shelf.below(shelves), |program| program.copy(shelf.min(shelves - 1), place));
    Ok(())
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

/// Has the next codes turned into `elements`.
fn decode(program: &mut Program, name: &str, elements: &[usize], cues: Cues) {
    // A signal carries 1 more.
    let table = program.table(name, elements.iter().map(|number| number - 1));
    program.repeat(&format!("code_{name}"), elements.len(), |program, code| {
        program.raise(cues.decode, table.at(code));
    });
}
