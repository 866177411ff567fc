//! Fitting the tower, the library and the circuit into the playfield.
//!
//! The tower stands in the top left corner, with steel around it as far as the player can see.
//! The library's shelves fill what is left from the top, and the circuit comes last.

use super::builder::Signal;
use super::circuit::Tile;
use super::ir::Canvas;
use super::product::Product;
use super::spawners::Spawners;
use super::waiting::WaitingRoom;
use crate::diag::Diagnostic;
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

/// How a machine stores what it copies.
pub(super) enum Library {
    /// As rectangles, through which heads travel.
    Shelves { heading: Direction, spawners: Spawners },
    /// As the circuit's tiles from `first` on, which have to lie below the play area.
    Ribbon { first: usize, cells: usize, called: Signal },
}

impl Library {
    /// What is raised when a copy starts.
    pub fn called(&self) -> Signal {
        match self {
            Self::Shelves { spawners, .. } => spawners.called,
            Self::Ribbon { called, .. } => *called,
        }
    }
}

pub(super) struct FloorPlan {
    pub size: Size,
    pub play_area: Rect,
    /// Where each piece's cells are. The order is the game's scan order.
    pub shelves: Vec<Rect>,
    /// The top cell of each of the circuit's tiles.
    pub tiles: Vec<Pos>,
    /// The walls of the hall, where the player walks among the shelves.
    pub hall: Option<Rect>,
}

/// What has to fit.
pub(super) struct Needs<'a> {
    pub product: Product,
    pub canvas: &'a Canvas,
    pub tiles: usize,
    pub library: &'a Library,
    pub has_hall: bool,
    /// Whether the library looks like steel throughout, so that it may come into view.
    pub is_disguised: bool,
}

/// The first column and the first row that the player cannot see from the tower.
#[derive(Clone, Copy)]
struct View {
    of_library: Pos,
    of_circuit: Pos,
}

impl FloorPlan {
    /// The smallest level that holds it all, since the game's work grows with the playfield; or the
    /// one whose hall is quickest to walk.
    pub fn new(needs: &Needs<'_>) -> Result<Self, Diagnostic> {
        let fits = |plan: &Self| plan.size.height <= Level::MAX_SIZE.height;
        let cost = |plan: &Self| {
            (plan.hall.map(|hall| hall.size.width + hall.size.height), plan.size.area())
        };
        let smallest = |view| needs.plans(view).filter(fits).min_by_key(cost);
        needs.views().find_map(smallest).ok_or_else(|| needs.too_large())
    }

    /// The spawners, the cells for the heads, and the hall with its lamps and its player, on a `map`
    /// of steel.
    pub fn draw_library(&self, map: &mut Grid<Element>, library: &Library, lamp: Option<Element>) {
        let Library::Shelves { heading, spawners } = library else { return };
        if let Some(hall) = self.hall {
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
        for &shelf in &self.shelves {
            let column =
                |x| Rect::new(Pos::new(x, shelf.origin.y), Size::new(1, shelf.size.height));
            let (left, right) = (shelf.origin.x - 1, shelf.right());
            map.fill(column(left), Element::EMPTY_SPACE);
            map.fill(column(right), Element::EMPTY_SPACE);
            // A shelf's spawners are also the wall that stops its neighbour's heads.
            let x = if *heading == Direction::Left { right + 1 } else { left - 1 };
            spawners.draw(map, column(x));
        }
        for (pos, lamp) in self.lamps().into_iter().zip(lamp.into_iter().cycle()) {
            map[pos] = lamp;
        }
    }

    /// Above the left end of each shelf, if there is a hall.
    pub fn lamps(&self) -> Vec<Pos> {
        let shelves = self.shelves.iter().filter(|_| self.hall.is_some());
        shelves.map(|shelf| shelf.origin.offset(-2, -1)).collect()
    }
}

impl Needs<'_> {
    fn play_area(&self) -> Rect {
        Rect::new(Pos::new(1, 1), self.canvas.area)
    }

    pub fn library_cells(&self) -> usize {
        let piece = self.canvas.piece;
        self.shelves() * Size::new(piece.width + SHELF_ENDS, piece.height).area()
    }

    fn shelves(&self) -> usize {
        if matches!(self.library, Library::Shelves { .. }) { self.canvas.shelves } else { 0 }
    }

    /// From the one that keeps the machine farthest away.
    fn views(&self) -> impl Iterator<Item = View> {
        let (area, room) = (self.play_area(), WaitingRoom::place(self.play_area()));
        let [far, near] = SIGHTS.map(|sight| {
            // Near an edge of the level the screen stops scrolling, and shows its full size.
            let clear = |edge: i32| (edge + sight + SCROLL_DELAY).max(2 * sight + 1);
            let end = Pos::new(clear(area.right()), clear(area.bottom()));
            View { of_library: end, of_circuit: end }
        });
        let beside = Pos::new(room.right().max(area.right() + 1), room.bottom());
        [far, near]
            .into_iter()
            .chain(self.is_disguised.then_some(View { of_library: beside, ..near }))
    }

    /// A plan of each width in which everything finds a place, however tall it gets.
    fn plans(&self, view: View) -> impl Iterator<Item = FloorPlan> {
        let least =
            (self.play_area().right() + 1).max(WaitingRoom::place(self.play_area()).right());
        // From there, the last band beside the play area ends where the whole width is free.
        let flush = (self.product == Product::Dungeon)
            .then(|| view.of_library.y % self.canvas.piece.height);
        let starts = move |width| {
            [0, view.of_library.y]
                .into_iter()
                .chain(flush)
                .filter_map(move |top| self.plan(view, width, top))
        };
        (least..=Level::MAX_SIZE.width).flat_map(starts)
    }

    fn plan(&self, view: View, width: i32, top: i32) -> Option<FloorPlan> {
        let left_at = |end: Pos, y: i32| if y < end.y { end.x } else { 0 };
        let (inset, corridor) = if self.has_hall { (SHAFT, CORRIDOR) } else { (0, 0) };
        let (piece, count) = (self.canvas.piece, self.shelves());
        let (pitch, play_area) = (piece.width + SHELF_ENDS, self.play_area());

        let mut shelves = Vec::new();
        let mut y = top;
        while shelves.len() < count {
            let left = left_at(view.of_library, if self.has_hall { top } else { y }) + inset;
            let fitting = usize::try_from((width - left - 1) / pitch).ok().filter(|&it| it > 0)?;
            let shelf = |index| Rect::new(Pos::new(left + index * pitch + 2, y + corridor), piece);
            shelves.extend((0..).map(shelf).take(fitting.min(count - shelves.len())));
            y += corridor + piece.height;
        }
        y += i32::from(self.has_hall);
        let left = left_at(view.of_library, top);
        let hall = Rect::new(Pos::new(left, top), Size::new(width - left, y - top));

        // The circuit's timing relies on the game's having visited both the library and the tower.
        let (first_row, anywhere) = match *self.library {
            Library::Shelves { .. } => (y.max(play_area.bottom()), 0),
            Library::Ribbon { first, .. } => (top, first),
        };
        let rows = (first_row..).step_by(Tile::HEIGHT as usize);
        let row = |y| (left_at(view.of_circuit, y)..width).map(move |x| Pos::new(x, y));
        let mut places = rows.flat_map(row);
        let mut tiles = Vec::from_iter(places.by_ref().take(anywhere));
        tiles.extend(places.skip_while(|it| it.y < play_area.bottom()).take(self.tiles - anywhere));
        let height = (tiles.last()?.y + Tile::HEIGHT).max(WaitingRoom::place(play_area).bottom());
        Some(FloorPlan {
            size: Size::new(width, height),
            play_area,
            shelves,
            tiles,
            hall: self.has_hall.then_some(hall),
        })
    }

    fn too_large(&self) -> Diagnostic {
        let (most, Canvas { area, shelves, piece, .. }) = (Level::MAX_SIZE, self.canvas);
        let (product, pieces) = (self.product, self.product.pieces());
        let plans = self.views().flat_map(|view| self.plans(view));
        let message = match plans.min_by_key(|plan| plan.size.height) {
            Some(plan) => format!(
                "this {product} and its machine need {} cells, and the playfield has {most}",
                plan.size
            ),
            None => format!("a chunk of {piece} is too wide for a shelf in a playfield of {most}"),
        };
        let tiles = self.tiles * Tile::HEIGHT as usize;
        let (library, circuit) = match *self.library {
            Library::Shelves { .. } => (self.library_cells(), tiles),
            Library::Ribbon { cells, .. } => (cells, tiles - cells),
        };
        Diagnostic::error(message)
            .note(format!("the {product} is {area}, and what can be seen of the machine keeps {} cells away from it", SIGHTS[1] + SCROLL_DELAY))
            .note(format!("its {shelves} stored {pieces} take {library} cells, and its circuit {circuit}"))
            .hint(format!("{}, or do without the machine with {}", product.shrinking(), product.without_machine()))
    }
}
