//! Fitting the tower, the library and the circuit into the playfield.
//!
//! The tower stands in the top left corner, with empty space around it as far as the player can
//! see. The library's shelves fill what is left from the top, and the circuit comes last.

use super::circuit::{Circuit, Tile};
use super::spawners::Spawners;
use super::waiting::WaitingRoom;
use crate::diag::Diagnostic;
use crate::layout::tower::{Selection, Tower};
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::model::level::Level;

/// The cells that the screen shows on each side of its middle: with small tiles, which is kept
/// clear where there is room, and with the usual ones.
const SIGHTS: [i32; 2] = [16, 8];

/// How far the player can stray from the middle of the screen, in the game's default set-up.
const SCROLL_DELAY: i32 = 3;

/// The cells that a shelf adds to a chunk's line: the spawner, and one at each end for the head.
const SHELF_ENDS: i32 = 3;

/// What a hall adds to the left of its shelves: a wall, a shaft and a wall.
const SHAFT: i32 = 3;

/// What a hall adds above each band of shelves: a wall, a corridor, and a lid with the lamps.
const CORRIDOR: i32 = 3;

pub(super) struct FloorPlan {
    pub size: Size,
    pub play_area: Rect,
    /// Where each variant's cells are. The order is the game's scan order.
    pub shelves: Vec<Rect>,
    /// The top left cell of each of the circuit's records.
    pub records: Vec<Pos>,
    heading: Direction,
    /// The walls of the hall, where the player walks among the shelves.
    hall: Option<Rect>,
}

/// What has to fit.
struct Needs<'a> {
    tower: &'a Tower,
    circuit: &'a Circuit,
    heading: Direction,
    play_area: Rect,
}

impl FloorPlan {
    /// The smallest level that holds it all, since the game's work grows with the playfield; or the
    /// one whose hall is quickest to walk.
    pub fn new(tower: &Tower, heading: Direction, circuit: &Circuit) -> Result<Self, Diagnostic> {
        let play_area = Rect::new(Pos::new(1, 1), tower.shape.size());
        let needs = Needs { tower, circuit, heading, play_area };
        let fits = |plan: &Self| plan.size.height <= Level::MAX_SIZE.height;
        let cost = |plan: &Self| {
            (plan.hall.map(|hall| hall.size.width + hall.size.height), plan.size.area())
        };
        let smallest = |sight| needs.plans(sight).filter(fits).min_by_key(cost);
        SIGHTS.into_iter().find_map(smallest).ok_or_else(|| needs.too_large())
    }

    /// The spawners, the walls that stop the heads, and the hall with its lamps and its player.
    pub fn draw_library(
        &self,
        map: &mut Grid<Element>,
        spawners: &Spawners,
        lamp: Option<Element>,
    ) {
        if let Some(hall) = self.hall {
            map.fill(hall, Element::STEELWALL);
            let corridor = |shelf: &Rect| shelf.origin.y - CORRIDOR + 1;
            let (left, top) = (hall.origin.x + 1, hall.origin.y + 1);
            for shelf in &self.shelves {
                let (width, depth) = (shelf.right() - left, corridor(shelf) + 1 - top);
                map.fill(
                    Rect::new(Pos::new(left, corridor(shelf)), Size::new(width, 1)),
                    Element::EMPTY_SPACE,
                );
                map.fill(Rect::new(Pos::new(left, top), Size::new(1, depth)), Element::EMPTY_SPACE);
            }
            map[Pos::new(left, top)] = Element::PLAYER_1;
        }
        let column = |x, shelf: &Rect| {
            Rect::new(Pos::new(x, shelf.origin.y), Size::new(1, shelf.size.height))
        };
        for shelf in &self.shelves {
            for x in [shelf.origin.x - 1, shelf.right()] {
                map.fill(column(x, shelf), Element::EMPTY_SPACE);
            }
            map.fill(column(self.end(*shelf, self.heading), shelf), Element::STEELWALL);
        }
        // A shelf's spawners take the place of its neighbour's wall.
        for shelf in &self.shelves {
            let spawner_column = column(self.end(*shelf, self.heading.opposite()), shelf);
            map.fill(spawner_column, spawners.lower);
            map[spawner_column.origin] = spawners.top;
        }
        for (pos, lamp) in self.lamps().into_iter().zip(lamp.into_iter().cycle()) {
            map[pos] = lamp;
        }
    }

    /// Above each shelf's top spawner, if there is a hall.
    pub fn lamps(&self) -> Vec<Pos> {
        let shelves = self.shelves.iter().filter(|_| self.hall.is_some());
        shelves
            .map(|&shelf| Pos::new(self.end(shelf, self.heading.opposite()), shelf.origin.y - 1))
            .collect()
    }

    /// The column just past the head's cell on one side of `shelf`.
    fn end(&self, shelf: Rect, side: Direction) -> i32 {
        if side == Direction::Left { shelf.origin.x - 2 } else { shelf.right() + 1 }
    }
}

impl Needs<'_> {
    /// A plan of each width in which everything finds a place, however tall it gets.
    fn plans(&self, sight: i32) -> impl Iterator<Item = FloorPlan> {
        // Near an edge of the level the screen stops scrolling, and shows its full size.
        let clear = |edge: i32| (edge + sight + SCROLL_DELAY).max(2 * sight + 1);
        let in_view = Pos::new(clear(self.play_area.right()), clear(self.play_area.bottom()));
        let least = (self.play_area.right() + 1).max(WaitingRoom::place(self.play_area).right());
        let starts = move |width| {
            [0, in_view.y].into_iter().filter_map(move |top| self.plan(in_view, width, top))
        };
        (least..=Level::MAX_SIZE.width).flat_map(starts)
    }

    /// `in_view` is the first column and the first row that the player cannot see from the tower.
    fn plan(&self, in_view: Pos, width: i32, top: i32) -> Option<FloorPlan> {
        let left_at = |y: i32| if y < in_view.y { in_view.x } else { 0 };
        let has_hall = matches!(self.tower.selection, Selection::Player);
        let (inset, corridor) = if has_hall { (SHAFT, CORRIDOR) } else { (0, 0) };
        let chunk = self.tower.shape.chunk;
        let pitch = chunk.width + SHELF_ENDS;

        let mut shelves = Vec::new();
        let mut y = top;
        while shelves.len() < self.tower.variants.len() {
            let left = left_at(if has_hall { top } else { y }) + inset;
            let count =
                usize::try_from((width - left - 1) / pitch).ok().filter(|&count| count > 0)?;
            let shelf = |index| Rect::new(Pos::new(left + index * pitch + 2, y + corridor), chunk);
            shelves.extend(
                (0..).map(shelf).take(count.min(self.tower.variants.len() - shelves.len())),
            );
            y += corridor + chunk.height;
        }
        y += i32::from(has_hall);
        let hall = Rect::new(Pos::new(left_at(top), top), Size::new(width - left_at(top), y - top));

        // The circuit's timing relies on the game's having visited both the library and the tower.
        let mut at = Pos::new(width, y.max(self.play_area.bottom()) - Tile::HEIGHT);
        let mut records = Vec::new();
        for record in self.circuit.widths() {
            if at.x + record > width {
                let y = at.y + Tile::HEIGHT;
                at = Pos::new(left_at(y), y);
                if at.x + record > width {
                    at = Pos::new(0, y.max(in_view.y));
                }
            }
            records.push(at);
            at.x += record;
        }
        let height = (at.y + Tile::HEIGHT).max(WaitingRoom::place(self.play_area).bottom());
        Some(FloorPlan {
            size: Size::new(width, height),
            play_area: self.play_area,
            shelves,
            records,
            heading: self.heading,
            hall: has_hall.then_some(hall),
        })
    }

    fn too_large(&self) -> Diagnostic {
        let (most, variants) = (Level::MAX_SIZE, self.tower.variants.len());
        let message = match self.plans(SIGHTS[1]).min_by_key(|plan| plan.size.height) {
            Some(plan) => format!(
                "this tower and its machine need {} cells, and the playfield has {most}",
                plan.size
            ),
            None => format!(
                "a chunk of {} is too wide for a shelf in a playfield of {most}",
                self.tower.shape.chunk
            ),
        };
        let chunk = self.tower.shape.chunk;
        let library = variants as i32 * (chunk.width + SHELF_ENDS) * chunk.height;
        let circuit = self.circuit.widths().sum::<i32>() * Tile::HEIGHT;
        Diagnostic::error(message)
            .note(format!("the tower is {}, and the machine keeps {} cells away from it, out of sight", self.play_area.size, SIGHTS[1] + SCROLL_DELAY))
            .note(format!("its {variants} stored chunks take {library} cells, and its circuit {circuit}"))
            .hint(match self.tower.selection {
                Selection::Game(_) => "use a smaller tower, or fewer chunks, mirror images, keys or `exactly once` rules",
                _ => "use a smaller tower or fewer different chunks, or copier = \"baked\"",
            })
    }
}
