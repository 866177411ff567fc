//! Following a rectangle of a simulation from frame to frame, and reporting what is wrong in it.

use crate::backend::stands_for;
use crate::diag::{Diagnostic, Span};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect};
use crate::model::level::{CustomElement, Event, Level};
use crate::model::sorted::{Order, VecMap};
use crate::sim::Simulation;

/// What a rectangle holds, and since when.
#[derive(Clone)]
pub(crate) struct AreaTracker {
    pub rect: Rect,
    pub cells: Grid<Element>,
    since: Grid<u32>,
    /// The last frame in which any cell changed.
    pub changed: u32,
}

impl AreaTracker {
    /// `rect` must lie inside the level.
    pub fn new(sim: &Simulation, rect: Rect) -> Self {
        let cells = Grid::from_fn(rect.size, |pos| sim.element(rect.at(pos)).unwrap_or_default());
        Self { rect, cells, since: Grid::filled(rect.size, sim.frame()), changed: sim.frame() }
    }

    /// Each cell that differs from the last [`AreaTracker::update`]: its index, and what it holds now.
    pub fn changes(&self, sim: &Simulation) -> Vec<(usize, Element)> {
        let index = |pos: Pos| (pos.y * self.rect.size.width + pos.x) as usize;
        let changes = differences(rows_of(sim, self.rect), &self.cells).into_iter();
        changes.map(|(pos, found)| (index(pos), found)).collect()
    }

    /// The rows of `rect`, which lies within the rectangle.
    pub fn rows(&self, rect: Rect) -> impl Iterator<Item = &[Element]> {
        part_of(self.cells.rows(), rect)
    }

    pub fn update(&mut self, changes: &[(usize, Element)], frame: u32) {
        for &(index, element) in changes {
            self.cells.cells_mut()[index] = element;
            self.since.cells_mut()[index] = frame;
            self.changed = frame;
        }
    }

    /// The frame in which the cell at `pos`, within the rectangle, got its element.
    pub fn since(&self, pos: Pos) -> u32 {
        self.since[pos]
    }
}

/// The rows of `rect`, which lies inside the level.
pub(crate) fn rows_of(sim: &Simulation, rect: Rect) -> impl Iterator<Item = &[Element]> {
    part_of(sim.rows(), rect)
}

fn part_of<'a>(
    rows: impl Iterator<Item = &'a [Element]>,
    rect: Rect,
) -> impl Iterator<Item = &'a [Element]> {
    let rows = rows.skip(rect.origin.y as usize).take(rect.size.height as usize);
    rows.map(move |row| &row[rect.origin.x as usize..rect.right() as usize])
}

/// The cells of `rows` that are not as in `expected`, each with what it holds.
pub(super) fn differences<'a>(
    rows: impl Iterator<Item = &'a [Element]>,
    expected: &Grid<Element>,
) -> Vec<(Pos, Element)> {
    let mut all = Vec::new();
    for (y, (found, expected)) in (0..).zip(rows.zip(expected.rows())) {
        if is_same(found, expected) {
            continue;
        }
        for (x, (&found, &expected)) in (0..).zip(found.iter().zip(expected)) {
            if found != expected {
                all.push((Pos::new(x, y), found));
            }
        }
    }
    all
}

/// Unlike `==` it has no branch for each cell, so the optimiser compares many at once.
fn is_same(row: &[Element], other: &[Element]) -> bool {
    row.iter().zip(other).fold(0, |bits, (a, b)| bits | (a.number() ^ b.number())) == 0
}

/// A cell that does not hold what its source says.
#[derive(Clone, Debug)]
pub(crate) struct WrongCell {
    pub pos: Pos,
    pub frame: u32,
    pub expected: String,
    pub found: String,
    /// The symbol that it was copied from.
    pub span: Option<Span>,
}

/// A check that failed.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub diagnostic: Diagnostic,
    pub wrong: Vec<WrongCell>,
}

impl Fault {
    /// Reports the first of `wrong` to have gone wrong, if there is any.
    pub(crate) fn of_cells(mut wrong: Vec<WrongCell>) -> Result<(), Self> {
        wrong.order_by_key(|cell| (cell.frame, cell.pos));
        let Some(WrongCell { pos, frame, expected, found, span }) = wrong.first() else {
            return Ok(());
        };
        let mut diagnostic = Diagnostic::error(format!(
            "wrong copy in frame {frame} at {pos}: expected {expected}, found {found}"
        ))
        .maybe_at(span.as_ref())
        .hint(format!("`rndtower sim LEVEL --explain {pos}` tells what wrote that cell"));
        if wrong.len() > 1 {
            diagnostic = diagnostic.note(format!("{} cells are wrong in all", wrong.len()));
        }
        Err(Self { diagnostic, wrong })
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, wrong: Vec::new() }
    }
}

/// What a designer calls `element`.
pub(crate) fn describe(level: &Level, element: Element) -> String {
    match level.custom(element).and_then(|custom| custom.description.as_ref()) {
        Some(description) => format!("{element} \"{description}\""),
        None => element.to_string(),
    }
}

/// Adds the CEs that are counting down to something to the report of a stalled machine.
pub(crate) fn with_waiting(mut stall: Diagnostic, level: &Level, sim: &Simulation) -> Diagnostic {
    const MOST_KINDS: usize = 12;
    const MOST_CELLS: usize = 4;
    // A cell that works its value out anew in every frame is calculating, and not waiting.
    let has =
        |custom: &CustomElement, event| custom.pages.iter().any(|page| page.events.contains(event));
    let waits = |custom| has(custom, Event::ValueGetsZero) && !has(custom, Event::NextTo);
    let mut waiting: VecMap<Element, Vec<Pos>> = VecMap::new();
    for (pos, &element) in sim.map().iter() {
        if level.custom(element).is_some_and(|custom| waits(custom) && stands_for(custom).is_none())
            && sim.value(pos) != 0
        {
            waiting.entry(element).or_default().push(pos);
        }
    }
    for (&element, cells) in waiting.iter().take(MOST_KINDS) {
        let mut listed: Vec<_> = cells
            .iter()
            .take(MOST_CELLS)
            .map(|&pos| format!("{} at {pos}", sim.value(pos)))
            .collect();
        listed.extend(
            (cells.len() > MOST_CELLS).then(|| format!("and {} more", cells.len() - MOST_CELLS)),
        );
        stall = stall.note(format!(
            "{} waits with CE value {}",
            describe(level, element),
            listed.join("; ")
        ));
    }
    stall
}
