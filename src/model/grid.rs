//! Places, directions and rectangles of cells.

use std::fmt;
use std::ops::{Index, IndexMut};

use enumset::EnumSetType;

/// A cell's place: `x` counts from the left and `y` from the top. It may lie outside any grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pos {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Pos {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell `dx` to the right of this one and `dy` below it.
    #[must_use]
    pub const fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    /// The neighbour in `direction`.
    #[must_use]
    pub const fn step(self, direction: Direction) -> Self {
        let (dx, dy) = direction.delta();
        self.offset(dx, dy)
    }

    /// The four cells beside it, in the order of [`Direction::ALL`].
    pub(crate) fn neighbours(self) -> [Self; 4] {
        Direction::ALL.map(|direction| self.step(direction))
    }
}

/// Reading order: row by row from the top left.
impl Ord for Pos {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.y, self.x).cmp(&(other.y, other.x))
    }
}

impl PartialOrd for Pos {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// One of the four ways out of a cell, in the order of the game's direction bits.
#[derive(Debug, Hash, PartialOrd, Ord, EnumSetType, strum::Display, strum::EnumString)]
#[enumset(repr = "u8")]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    /// Towards smaller `x`.
    Left,
    /// Towards greater `x`.
    Right,
    /// Towards smaller `y`.
    Up,
    /// Towards greater `y`.
    Down,
}

impl Direction {
    /// All four, in the game's order.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    /// What one step adds to `x` and to `y`.
    pub const fn delta(self) -> (i32, i32) {
        match self {
            Self::Left => (-1, 0),
            Self::Right => (1, 0),
            Self::Up => (0, -1),
            Self::Down => (0, 1),
        }
    }

    /// The way back.
    #[must_use]
    pub const fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }

    /// Whether this is left or right.
    pub const fn is_horizontal(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }
}

/// A width and a height, in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of columns.
    pub width: i32,
    /// The number of rows.
    pub height: i32,
}

impl Size {
    /// `width` columns of `height` cells.
    pub const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }

    /// The number of cells; none if either side is negative.
    pub fn area(self) -> usize {
        self.width.max(0) as usize * self.height.max(0) as usize
    }

    /// The cell on `side` of a grid of this size, `offset` cells from the top or the left.
    pub(crate) fn border(self, side: Direction, offset: i32) -> Pos {
        match side {
            Direction::Left => Pos::new(0, offset),
            Direction::Right => Pos::new(self.width - 1, offset),
            Direction::Up => Pos::new(offset, 0),
            Direction::Down => Pos::new(offset, self.height - 1),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.width, self.height)
    }
}

/// A rectangle of cells. In JSON it is `[x, y, width, height]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The top left cell.
    pub origin: Pos,
    /// How far it reaches to the right and down.
    pub size: Size,
}

impl Rect {
    /// The rectangle of `size` whose top left cell is `origin`.
    pub const fn new(origin: Pos, size: Size) -> Self {
        Self { origin, size }
    }

    /// The first column to the right of it.
    pub const fn right(self) -> i32 {
        self.origin.x + self.size.width
    }

    /// The first row below it.
    pub const fn bottom(self) -> i32 {
        self.origin.y + self.size.height
    }

    /// Whether `pos` is one of its cells.
    pub const fn contains(self, pos: Pos) -> bool {
        pos.x >= self.origin.x
            && pos.x < self.right()
            && pos.y >= self.origin.y
            && pos.y < self.bottom()
    }

    /// The level's place for `local`, which counts from this rectangle's top left cell.
    pub const fn at(self, local: Pos) -> Pos {
        self.origin.offset(local.x, local.y)
    }

    /// The inverse of [`Rect::at`].
    pub(crate) const fn local(self, pos: Pos) -> Pos {
        pos.offset(-self.origin.x, -self.origin.y)
    }

    /// This rectangle with `margin` more cells on every side.
    #[must_use]
    pub const fn grown(self, margin: i32) -> Self {
        Self::new(
            self.origin.offset(-margin, -margin),
            Size::new(self.size.width + 2 * margin, self.size.height + 2 * margin),
        )
    }

    /// The smallest rectangle that holds this one and `pos`.
    pub(crate) fn including(self, pos: Pos) -> Self {
        let origin = Pos::new(self.origin.x.min(pos.x), self.origin.y.min(pos.y));
        let (right, bottom) = (self.right().max(pos.x + 1), self.bottom().max(pos.y + 1));
        Self::new(origin, Size::new(right - origin.x, bottom - origin.y))
    }

    /// Its cells in reading order.
    pub fn positions(self) -> impl Iterator<Item = Pos> + Clone {
        (self.origin.y..self.bottom())
            .flat_map(move |y| (self.origin.x..self.right()).map(move |x| Pos::new(x, y)))
    }
}

impl serde::Serialize for Rect {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.origin.x, self.origin.y, self.size.width, self.size.height].serialize(serializer)
    }
}

/// One `T` for each cell of a rectangle whose top left cell is 0,0.
///
/// Indexing panics outside the grid; [`Grid::get`] does not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    size: Size,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with `value` in every cell.
    pub fn filled(size: Size, value: T) -> Self
    where
        T: Clone,
    {
        Self { size, cells: vec![value; size.area()] }
    }

    /// A grid whose cells `cell` makes, in reading order.
    pub fn from_fn(size: Size, cell: impl FnMut(Pos) -> T) -> Self {
        Self { size, cells: Rect::new(Pos::default(), size).positions().map(cell).collect() }
    }

    /// A grid of `cells` in reading order, if there are exactly enough.
    pub fn from_cells(size: Size, cells: Vec<T>) -> Option<Self> {
        (cells.len() == size.area()).then_some(Self { size, cells })
    }

    /// Its width and height.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The rectangle that it covers.
    pub const fn rect(&self) -> Rect {
        Rect::new(Pos::new(0, 0), self.size)
    }

    /// The cell at `pos`, if that is inside.
    pub fn get(&self, pos: Pos) -> Option<&T> {
        self.index_of(pos).map(|index| &self.cells[index])
    }

    /// The cell at `pos`, if that is inside.
    pub fn get_mut(&mut self, pos: Pos) -> Option<&mut T> {
        self.index_of(pos).map(|index| &mut self.cells[index])
    }

    /// The cells in reading order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// The cells in reading order.
    pub fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }

    /// The rows from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks(self.size.width.max(1) as usize)
    }

    /// Every place with its cell, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, &T)> + Clone {
        self.rect().positions().zip(&self.cells)
    }

    /// A grid of the same size, with `convert` applied to each cell.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().map(convert).collect() }
    }

    /// Sets the cells of `rect` that are inside the grid.
    pub fn fill(&mut self, rect: Rect, value: T)
    where
        T: Clone,
    {
        for pos in rect.positions() {
            if let Some(cell) = self.get_mut(pos) {
                *cell = value.clone();
            }
        }
    }

    fn index_of(&self, pos: Pos) -> Option<usize> {
        self.rect().contains(pos).then(|| (pos.y * self.size.width + pos.x) as usize)
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    fn index(&self, pos: Pos) -> &T {
        self.get(pos).expect("a place inside the grid")
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        self.get_mut(pos).expect("a place inside the grid")
    }
}

/// A grid of no cells.
impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self { size: Size::default(), cells: Vec::new() }
    }
}
