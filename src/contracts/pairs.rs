//! Playing two rooms in one level, to learn whether one does the other harm.

use super::check::Check;
use super::contract::{Contract, Crossing, Doubt};
use super::finder::Finder;
use super::record::{Record, View};
use super::rest::{Luck, settle};
use super::scene::Scene;
use super::setup::Floor;
use super::stage::{Staged, apart, put, side_by_side};
use super::terms::Room;
use crate::model::grid::Direction;
use crate::model::passage::Ground;
use crate::sim::Simulation;
use crate::source::chunk::Port;

/// A room with its contract.
pub(super) type Party<'a> = (Room<'a>, &'a Contract);

/// Whether either room loses a crossing when `other` lies on `side` of `room`, `shift` cells further
/// right or down.
pub(super) fn leak_harms(
    floor: &Floor,
    room: Party<'_>,
    (side, shift): (Direction, i32),
    other: Party<'_>,
) -> bool {
    let (pair, side) = match side {
        Direction::Right | Direction::Down => ([room, other], (side, shift)),
        Direction::Left | Direction::Up => ([other, room], (side.opposite(), -shift)),
    };
    let Some((game, places)) = set_up(floor, pair, Some(side)) else { return false };
    // A door that faces the other room is used only where that has an opening.
    let is_usable = |own: usize, crossing: &Crossing| {
        let ports = [Some(crossing.ends.from), crossing.ends.via, Some(crossing.ends.to)];
        let porches = ports.into_iter().flatten().filter_map(|port| port.door(places[own].rect));
        porches.map(|(cell, out)| cell.step(out)).all(|porch| {
            let (rect, cells) = (places[1 - own].rect, floor.worst_cells(pair[1 - own].0));
            let ground = cells.get(rect.local(porch)).map(|&it| floor.tools.traits.ground(it));
            !matches!(ground, Some(Ground::Solid | Ground::Brittle))
        })
    };
    (0..2).any(|own| {
        let mut crossings = pair[own].1.crossings.iter().filter(|it| is_usable(own, it));
        crossings.any(|crossing| !holds(floor, &game, places[own], pair[own], crossing))
    })
}

/// Whether either room loses a crossing in a level with the other, before or after that is crossed.
pub(super) fn link_harms(floor: &Floor, first: Party<'_>, second: Party<'_>) -> bool {
    [[first, second], [second, first]].into_iter().any(|pair| {
        let Some((game, places)) = set_up(floor, pair, None) else { return false };
        (0..2).any(|own| {
            let after = passed(floor, &game, places[1 - own], pair[1 - own]);
            let mut games = [game.clone()].into_iter().chain(after);
            games.any(|game| {
                let mut crossings = pair[own].1.crossings.iter();
                crossings.any(|crossing| !holds(floor, &game, places[own], pair[own], crossing))
            })
        })
    })
}

fn set_up(
    floor: &Floor,
    pair: [Party<'_>; 2],
    side: Option<(Direction, i32)>,
) -> Option<(Simulation, [Staged; 2])> {
    let sizes = pair.map(|(room, _)| room.chunk.cells.size());
    let stage = floor.stage(side.map_or_else(|| apart(sizes), |side| side_by_side(sizes, side)))?;
    let mut game = stage.start(1);
    let places = [0, 1].map(|index| {
        let (room, contract) = pair[index];
        let staged = put(&mut game, stage.places[index], &floor.worst_cells(room));
        Staged { conditions: contract.condition.map_or(0, |_| staged.conditions), ..staged }
    });
    Some((rested(game)?, places))
}

/// `game` after the player has crossed the room at `staged`.
fn passed(
    floor: &Floor,
    game: &Simulation,
    staged: Staged,
    (room, contract): Party<'_>,
) -> Option<Simulation> {
    let (scene, outline) = (&Scene::default(), &room.chunk.outline);
    let view =
        View { traits: &floor.tools.traits, scene, site: staged.site(outline), doors: [None; 2] };
    let (games, mut record) = (std::slice::from_ref(game), Record::new(view));
    let pass =
        |it| floor.replay(games, (staged, outline), it, (view, Luck::Seeded), &mut record).ok();
    contract.crossings.iter().filter(|it| it.ends.to != Port::Exit).find_map(pass)?.games.pop()
}

fn rested(game: Simulation) -> Option<Simulation> {
    settle(vec![game], Luck::Seeded, &mut |_| {}).ok()?.games.pop()
}

/// Whether `crossing` can still be made in `game`, with all that it gains. One that cannot be
/// played here counts as made.
fn holds(
    floor: &Floor,
    game: &Simulation,
    staged: Staged,
    (room, contract): Party<'_>,
    crossing: &Crossing,
) -> bool {
    let (tools, promised) = (&floor.tools, crossing.solution(true));
    let outline = &room.chunk.outline;
    let start = floor.enter(game, (staged, outline), crossing.ends, crossing.needs);
    let goal = staged.goal(outline, &start, crossing.ends, &[]);
    let stays_shut = goal.to == Port::Exit && goal.conditions_left > 0;
    if stays_shut
        || contract.latch.is_some()
        || matches!(promised.doubt, Some(Doubt::Lever | Doubt::Hurried))
    {
        return true;
    }
    let scene = Scene { cells: floor.worst_cells(room), ..Scene::default() };
    let view = View { traits: &tools.traits, scene: &scene, site: goal.site, doors: [None; 2] };
    let gains_enough = |witness: &_| {
        Check::new(tools, view, goal, Luck::Seeded, &start).run(witness).is_ok_and(|checked| {
            let (effect, promised) = (checked.effect, promised.effect);
            effect.gems >= promised.gems && effect.kit.covers(promised.kit)
        })
    };
    promised.witnesses.iter().any(gains_enough) || {
        let finder = Finder { tools, goal, limits: None, is_tidy: false };
        let found = finder.find(&start, &crossing.direct.witnesses, promised.effect.gems);
        found.is_ok_and(|witness| gains_enough(&witness))
    }
}
