//! Plans a room-sized Sokoban, push by push.
//!
//! The search goes best first over pushes, and takes all cells that the player can walk to as one
//! position. Its estimate is the cheapest matching of objects to fields. An object on a dead square
//! or in a frozen block has no match, which ends that line.
//!
//! It plans on a still picture: nothing falls, roams or changes, and there is no gravity. So a plan
//! is a proposal, to be played in the simulator.

mod board;
mod matching;
mod route;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::rc::Rc;

use rustc_hash::FxHashSet;

pub(super) use self::board::Board;
use self::board::Position;
use crate::model::fingerprint::fingerprint;
use crate::model::grid::{Direction, Pos, Rect};
use crate::sim::Simulation;

/// How much more the estimate counts than the pushes made. Plans come sooner, and a little longer.
const GREED: u32 = 3;

/// What it costs to turn to another object, in pushes.
const CHANGE_OF_OBJECT: u32 = 3;

/// The player's steps that put every loose Sokoban object of `room` on a field and fill every
/// field, and leave a way to one of `then_reach`, unless that is empty.
///
/// Objects or fields may be left over only if the level's settings allow it. The player keeps to
/// `room`, `then_reach` and the cell of the start. `budget` is the most positions to look at.
pub(crate) fn plan(
    game: &Simulation,
    room: Rect,
    then_reach: &[Pos],
    mut budget: u32,
) -> Option<Vec<Direction>> {
    search(&Board::new(game, room, room, then_reach)?, &mut budget)
}

/// The player stands behind the object at `object`, and steps `way`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Push {
    object: Pos,
    way: Direction,
}

struct Node {
    position: Position,
    /// The node before, and the push that led here.
    origin: Option<(usize, Push)>,
    cost: u32,
}

impl Node {
    fn cost_after(&self, push: Push) -> u32 {
        let goes_on =
            self.origin.is_some_and(|(_, last)| last.object.step(last.way) == push.object);
        self.cost + 1 + if goes_on { 0 } else { CHANGE_OF_OBJECT }
    }
}

/// A push that is yet to be tried: its rank, the estimate after it, and its node.
type Candidate = Reverse<(u32, u32, Option<(usize, Push)>)>;

/// Candidates by the kind of position that they start from: how many fields are filled, and about
/// how many cells the objects shut off. The kinds take turns, so that a jam which the estimate
/// does not see cannot take up the whole search.
#[derive(Default)]
struct Queues {
    by_kind: BTreeMap<(usize, u32), BinaryHeap<Candidate>>,
    last: (usize, u32),
}

impl Queues {
    fn pop(&mut self) -> Option<Candidate> {
        self.by_kind.retain(|_, queue| !queue.is_empty());
        let mut kinds = self.by_kind.keys();
        self.last = *kinds.clone().find(|&&kind| kind > self.last).or(kinds.next())?;
        self.by_kind.get_mut(&self.last)?.pop()
    }
}

/// As [`plan`], and takes the positions that it has looked at off `budget`.
pub(super) fn search(board: &Board, budget: &mut u32) -> Option<Vec<Direction>> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut candidates = Queues::default();
    let first = Reverse((0, board.estimate(&board.start)?, None));
    candidates.by_kind.insert((0, 0), [first].into());
    let floor = board.walk(board.start.player, &[]).cells().count();
    let (mut offered, mut expanded) = (FxHashSet::default(), FxHashSet::default());
    while let Some(Reverse((_, estimate, origin))) = candidates.pop() {
        *budget = budget.checked_sub(1)?;
        let (mut position, cost) = match origin {
            None => (board.start.clone(), 0),
            Some((parent, push)) => {
                (after(&nodes[parent].position, push), nodes[parent].cost_after(push))
            }
        };
        let reach = board.walk(position.player, &position.objects);
        if position.untouched.iter().any(|&cell| reach.reaches(cell)) {
            let rest = position.untouched.iter().copied().filter(|&cell| !reach.reaches(cell));
            position.untouched = rest.collect();
        }
        let region: Vec<_> = reach.cells().collect();
        let shut_off = floor.saturating_sub(region.len() + position.objects.len());
        let kind = (board.filled_fields(&position.objects), (shut_off + 1).ilog2());
        if !expanded.insert(fingerprint((&position.objects, &position.untouched, region))) {
            continue;
        }
        if estimate == 0 && board.leaves_a_way(&reach, &position.objects) {
            return route::steps(board, &pushes_to(&nodes, origin));
        }
        let node = Node { position, origin, cost };
        let position = &node.position;
        for &object in &position.objects {
            for way in Direction::ALL {
                let (push, to) = (Push { object, way }, object.step(way));
                let is_possible = reach.reaches(object.step(way.opposite()))
                    && board.can_push(object, way)
                    && !position.objects.contains(&to)
                    && !position.untouched.contains(&to);
                let Some(next) = is_possible.then(|| after(position, push)) else { continue };
                if offered.insert(fingerprint(&next))
                    && let Some(estimate) = board.estimate(&next)
                {
                    let rank = node.cost_after(push) + GREED * estimate;
                    candidates.by_kind.entry(kind).or_default().push(Reverse((
                        rank,
                        estimate,
                        Some((nodes.len(), push)),
                    )));
                }
            }
        }
        nodes.push(node);
    }
    None
}

fn after(position: &Position, Push { object, way }: Push) -> Position {
    let moved = |&cell: &Pos| if cell == object { cell.step(way) } else { cell };
    let mut objects: Vec<_> = position.objects.iter().map(moved).collect();
    objects.sort_unstable();
    Position { player: object, objects, untouched: Rc::clone(&position.untouched) }
}

fn pushes_to(nodes: &[Node], last: Option<(usize, Push)>) -> Vec<Push> {
    let origins = std::iter::successors(last, |&(parent, _)| nodes[parent].origin);
    let mut pushes: Vec<_> = origins.map(|(_, push)| push).collect();
    pushes.reverse();
    pushes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::element::{Element, Property};
    use crate::model::grid::{Grid, Size};
    use crate::model::level::Level;
    use crate::model::rng::Rng;
    use crate::solve::witness::{Hands, Move};
    use crate::source::syntax::DEFAULT_SYMBOLS;

    /// A level of `rows`, which are separated by `/`. Its `m` is a CE that can be dug.
    fn level(rows: &str) -> Level {
        use Element as E;
        let pieces = [E::SOKOBAN_OBJECT, E::SOKOBAN_FIELD_EMPTY, E::SOKOBAN_FIELD_FULL];
        let own = "cxX>m".chars().zip(pieces.into_iter().chain([E::SP_PORT_RIGHT, E::CUSTOM_1]));
        let legend = BTreeMap::from_iter(DEFAULT_SYMBOLS.iter().copied().chain(own));
        let rows = Vec::from_iter(rows.split('/'));
        let cells = rows.concat().chars().map(|it| legend[&it]).collect();
        let size = Size::new(rows[0].len() as i32, rows.len() as i32);
        let mut level = Level::new(Grid::from_cells(size, cells).unwrap());
        level.customs[0].properties |= Property::Diggable;
        level
    }

    fn game(rows: &str) -> Simulation {
        Simulation::new(&level(rows), 1).unwrap()
    }

    fn whole(game: &Simulation) -> Rect {
        Rect::new(Pos::new(0, 0), game.size())
    }

    /// The game after its plan, which has to hold in the simulator and settle every piece.
    #[track_caller]
    fn played(mut game: Simulation, then_reach: &[Pos]) -> Simulation {
        let steps = plan(&game, whole(&game), then_reach, 20_000).expect("a plan");
        let mut hands = Hands { game: &mut game, patience: 36, watch: |_: &Simulation, _| {} };
        steps.into_iter().for_each(|way| hands.play(Move::Step(way)).unwrap());
        let conditions = game.conditions();
        assert_eq!((conditions.empty_fields, conditions.loose_objects), (0, 0));
        game
    }

    /// The positions that it takes to see that there is no plan.
    #[track_caller]
    fn refuted_in(game: &Simulation) -> u32 {
        let (board, mut budget) = (Board::new(game, whole(game), whole(game), &[]).unwrap(), 1000);
        assert_eq!(search(&board, &mut budget), None);
        1000 - budget
    }

    #[test]
    fn six_objects_go_through_one_corridor() {
        let rows = [
            "####################",
            "#      #############",
            "# c  c ######     ##",
            "#  #   ######   xxx#",
            "# c  c          xxx#",
            "#  #   ####### #####",
            "# c  c ####### #####",
            "#   @          #####",
            "####################",
        ];
        played(game(&rows.join("/")), &[]);
    }

    /// A room with scattered walls, whose six objects have been pulled off their fields at random.
    fn scrambled(seed: u64) -> Simulation {
        let mut rng = Rng::new(seed, 0);
        let size = Size::new(8 + rng.below(13) as i32, 7 + rng.below(9) as i32);
        let ground = |_| if rng.below(4) == 0 { Element::STEELWALL } else { Element::EMPTY_SPACE };
        let mut map = Grid::from_fn(size, ground);
        let mut cells: Vec<_> = map.rect().grown(-1).positions().collect();
        rng.shuffle(&mut cells);
        cells[..7].iter().for_each(|&cell| map[cell] = Element::EMPTY_SPACE);
        let (fields, mut objects, mut player) = (&cells[..6], cells[..6].to_vec(), cells[6]);
        for _ in 0..3000 {
            let way = Direction::ALL[rng.below(4)];
            let to = player.step(way);
            if map.get(to) == Some(&Element::EMPTY_SPACE) && !objects.contains(&to) {
                let behind = objects.iter_mut().find(|it| it.step(way) == player);
                behind.filter(|_| rng.below(3) > 0).into_iter().for_each(|it| *it = player);
                player = to;
            }
        }
        for &cell in fields.iter().chain(&objects).chain([&player]) {
            map[cell] = match (fields.contains(&cell), objects.contains(&cell)) {
                (true, true) => Element::SOKOBAN_FIELD_FULL,
                (true, false) if cell == player => Element::SOKOBAN_FIELD_PLAYER,
                (true, false) => Element::SOKOBAN_FIELD_EMPTY,
                (false, true) => Element::SOKOBAN_OBJECT,
                (false, false) => Element::PLAYER_1,
            };
        }
        let mut level = Level::new(map);
        level.settings.time = 0;
        Simulation::new(&level, 1).unwrap()
    }

    #[test]
    fn every_scrambled_room_is_put_back() {
        for seed in 0..100 {
            played(scrambled(seed), &[]);
        }
    }

    #[test]
    fn an_object_leaves_its_field_to_let_another_by() {
        played(game("@c X x/     #"), &[]);
    }

    #[test]
    fn sand_and_gems_are_cleared_before_an_object_is_pushed_there() {
        played(game("@c.*x/....#"), &[]);
        played(game("@cmx/mmm#"), &[]);
        // The first push shuts the only way to the sand, which the last one needs.
        played(game("@c  .x/## # #/##   #"), &[]);
        assert!(refuted_in(&game("@c.x")) > 0);
    }

    #[test]
    fn the_player_ends_on_the_side_of_the_way_on() {
        let start = game("     #/  c  #/@ x  #/## ###/## ###");
        let door = Pos::new(2, 4);
        assert!(plan(&start, whole(&start), &[], 1000).is_some());
        assert_eq!(plan(&start, whole(&start), &[door], 1000), None);

        // The field is a doorway. The shortest plan shuts it from the left.
        let start = game("@  #   / c x   /   #   ");
        assert_eq!(played(start.clone(), &[]).player(), Some(Pos::new(2, 1)));
        assert_eq!(played(start, &[Pos::new(6, 0)]).player(), Some(Pos::new(4, 1)));
    }

    #[test]
    fn a_port_is_crossed_in_one_step_and_one_way() {
        played(game("@> cx"), &[]);
        refuted_in(&game("xc >@"));
    }

    #[test]
    fn a_dead_square_and_a_frozen_block_need_no_search() {
        assert_eq!(refuted_in(&game("  c  /     /@  x /     ")), 0);
        assert_eq!(refuted_in(&game("x cc x/      /@     ")), 0);
    }

    #[test]
    fn a_piece_is_left_over_only_if_the_level_allows_it() {
        let spare = game("c@c x");
        assert_eq!(plan(&spare, whole(&spare), &[], 1000), None);
        let sparing = |rows, needs_objects, needs_fields| {
            let mut level = level(rows);
            level.settings.sokoban_objects_needed = needs_objects;
            level.settings.sokoban_fields_needed = needs_fields;
            Simulation::new(&level, 1).unwrap()
        };
        let end = played(sparing("c@c x", false, true), &[]);
        assert_eq!(end.element(Pos::new(4, 0)), Some(Element::SOKOBAN_FIELD_FULL));
        played(sparing("x@c x", true, false), &[]);
    }

    #[test]
    fn the_player_may_start_outside_the_room_whose_neighbours_do_not_count() {
        let game = game("c@cx x");
        let room = Rect::new(Pos::new(2, 0), Size::new(2, 1));
        assert_eq!(plan(&game, room, &[], 10), Some(vec![Direction::Right]));
        assert_eq!(plan(&game, room, &[], 1), None);
    }
}
