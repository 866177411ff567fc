//! Finds the Sokoban puzzles in a whole level, and plays their plans.

use super::node::Node;
use super::search::{Line, Search};
use super::snapshot::{Cell, Snapshot};
use super::sokoban::{self, Board};
use super::witness::Move;
use crate::model::element::Element;
use crate::model::fingerprint::fingerprint;
use crate::model::grid::{Direction, Pos, Rect, Size};

/// The most cells that the pieces of one puzzle may span, and the most pieces.
const LARGEST_AREA: usize = 32 * 24;
const MOST_PIECES: usize = 24;
/// How far from its pieces a puzzle may be played.
const MARGIN: i32 = 6;
/// The most positions of one plan, which bounds its memory.
const MOST_POSITIONS: u64 = 200_000;

/// Loose objects and empty fields that add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Puzzle {
    /// The rectangle around them.
    pieces: Rect,
    /// A cell beside one of the objects, which a plain walk reaches.
    pub approach: Cell,
}

/// The puzzles that the player can walk to and that have not failed yet. Of those around one
/// object the largest comes first, since a solved part can spoil the rest.
pub(super) fn within_reach(node: &Node, search: &mut Search) -> Vec<Puzzle> {
    let Node { snapshot, play, reach } = node;
    let conditions = play.game.conditions();
    let mut puzzles: Vec<Puzzle> = Vec::new();
    if conditions.empty_fields + conditions.loose_objects == 0 || allowance(search) == 0 {
        return puzzles;
    }
    for &object in snapshot.sokoban.iter().filter(|&&cell| is_object(snapshot, cell)) {
        let sides = Direction::ALL.into_iter().map(|way| snapshot.next(object, way));
        let sides = sides.filter(|&cell| reach.obstruction(cell) == 0);
        let Some(approach) = sides.min_by_key(|&cell| reach.steps(cell)) else { continue };
        search.work += (MOST_PIECES * snapshot.sokoban.len() / 4) as u64;
        for pieces in groups_around(node, snapshot.pos(object)).into_iter().rev() {
            let puzzle = Puzzle { pieces, approach };
            let is_known = puzzles.iter().any(|it| it.pieces == pieces);
            if !is_known && !search.unsolved.keys.contains(&puzzle.key(node)) {
                puzzles.push(puzzle);
            }
        }
    }
    puzzles
}

fn is_object(snapshot: &Snapshot, cell: Cell) -> bool {
    snapshot.tile(cell) == Element::SOKOBAN_OBJECT
}

/// Grows a rectangle from `first` by the nearest piece, and lists those whose pieces add up.
fn groups_around(Node { snapshot, play, .. }: &Node, first: Pos) -> Vec<Rect> {
    let (mut rect, mut groups) = (Rect::new(first, Size::new(1, 1)), Vec::new());
    loop {
        let outside = snapshot.sokoban.iter().map(|&cell| snapshot.pos(cell));
        let grown = outside.filter(|&pos| !rect.contains(pos)).map(|pos| rect.including(pos));
        let Some(next) = grown.min_by_key(|it| it.size.width + it.size.height) else { break };
        rect = next;
        let inside = snapshot.sokoban.iter().filter(|&&cell| rect.contains(snapshot.pos(cell)));
        let count = inside.clone().count();
        let objects = inside.filter(|&&cell| is_object(snapshot, cell)).count();
        if rect.size.area() > LARGEST_AREA || count > MOST_PIECES {
            break;
        }
        if objects < count && play.game.sokoban_adds_up(objects, count - objects) {
            groups.push(rect);
        }
    }
    groups
}

/// The work that the next plan may take. Failures get half of the budget in all.
fn allowance(search: &Search) -> u64 {
    (search.budget / 2).saturating_sub(search.unsolved.work) / 2
}

impl Puzzle {
    fn key(self, node: &Node) -> u64 {
        let snapshot = &node.snapshot;
        let inside = snapshot.sokoban.iter().filter(|&&it| self.pieces.contains(snapshot.pos(it)));
        let pieces: Vec<_> = inside.map(|&cell| (cell, is_object(snapshot, cell))).collect();
        fingerprint((pieces, node.region(), snapshot.keys, snapshot.signature))
    }

    /// Plans from `play`, which has walked here from `node`, and follows the plan while it holds.
    pub fn solve(self, node: &Node, mut play: Line, search: &mut Search) -> Option<Line> {
        let Node { snapshot, reach, .. } = node;
        let mut board = Board::new(&play.game, self.pieces.grown(MARGIN), self.pieces, &[])?;
        let way_out = reach.exit.into_iter().flat_map(|exit| reach.way_back(exit));
        board.keep_way_to(way_out.map(|cell| snapshot.pos(cell)));

        let price = board.work_per_position();
        let positions = (allowance(search) / price).min(MOST_POSITIONS) as u32;
        let mut left = positions;
        let steps = sokoban::search(&board, &mut left);
        let work = price * u64::from(positions - left + 4);
        search.work += work;
        if steps.is_none() {
            search.unsolved.keys.insert(self.key(node));
            search.unsolved.work += work;
        }
        for way in steps? {
            let before = play.game.player();
            search.apply(&mut play, Move::Step(way))?;
            if play.game.player() == before {
                break;
            }
        }
        Some(play)
    }
}
