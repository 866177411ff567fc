//! Which rooms can be mirrored or turned, and the mirror image of one.

use super::{Cell, Chunk, Definitions};
use crate::diag::Diagnostic;
use crate::model::element::{Element, Family};
use crate::model::grid::{Direction, Grid, Pos, Size};
use crate::model::sorted::Order;

/// A flip from left to right, then quarter turns clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Orientation {
    pub mirrored: bool,
    pub turns: u32,
}

impl Orientation {
    pub fn size(self, size: Size) -> Size {
        if self.turns.is_multiple_of(2) { size } else { Size::new(size.height, size.width) }
    }

    /// Where the cell `pos` of a drawing of `size` comes to lie.
    pub fn pos(self, pos: Pos, size: Size) -> Pos {
        let (right, bottom) = (size.width - 1, size.height - 1);
        let x = if self.mirrored { right - pos.x } else { pos.x };
        match self.turns {
            0 => Pos::new(x, pos.y),
            1 => Pos::new(bottom - pos.y, x),
            2 => Pos::new(right - x, bottom - pos.y),
            _ => Pos::new(pos.y, right - x),
        }
    }

    /// The cell of the drawing that has come to lie at `pos`, in a room that now has `size`.
    pub fn drawn_pos(self, pos: Pos, size: Size) -> Pos {
        // A turned mirror image is a reflection, and so undoes itself.
        let turns = if self.mirrored { self.turns } else { (4 - self.turns) % 4 };
        Self { turns, ..self }.pos(pos, size)
    }

    pub fn element(self, element: Element, definitions: &Definitions) -> Element {
        let element = if self.mirrored { definitions.mirrored(element) } else { element };
        match self.turns {
            0 => element,
            1 => element.rotated(),
            2 => element.mirrored().flipped(),
            _ => element.mirrored().flipped().rotated(),
        }
    }
}

impl Chunk {
    /// It flipped from left to right, with the images that `definitions` has for its elements.
    pub fn mirror_image(&self, definitions: &Definitions) -> Self {
        let last = self.cells.size().width - 1;
        let cells = Grid::from_fn(self.cells.size(), |pos| {
            let cell = &self.cells[Pos::new(last - pos.x, pos.y)];
            Cell { fill: cell.fill.map(|it| definitions.mirrored(it)), ..cell.clone() }
        });
        let orientation = Orientation { mirrored: true, turns: 0 };
        Self { cells, orientation, private: definitions.private_with_twins(self), ..self.clone() }
    }
}

impl Definitions {
    /// Whether a room of `cells` appears flipped too. Its `own` word stands. Without one it does as
    /// `all` rooms of the floor do, unless its image would be wrong or spell backwards.
    pub fn mirrors(
        &self,
        cells: &Grid<Cell>,
        own: Option<bool>,
        all: bool,
    ) -> Result<bool, Diagnostic> {
        match own {
            Some(true) => self.check_mirror(cells).map(|()| true),
            Some(false) => Ok(false),
            // Even with its own switch, a belt cannot run both ways in one level.
            None => Ok(all
                && self.check_mirror(cells).is_ok()
                && !self.held(cells).any(|it| it.belt().is_some())
                && !has_word(cells, Direction::Right)),
        }
    }

    /// Checks that each element of `cells` has a mirror image.
    pub fn check_mirror(&self, cells: &Grid<Cell>) -> Result<(), Diagnostic> {
        let set = self.held(cells).filter(|it| it.starts_belt());
        let running: Vec<_> = set.map(Element::belt).collect();
        let is_loose = |it: Element| it.belt().is_some() && !running.contains(&it.belt());
        for (pos, cell) in cells.iter() {
            let (note, hint) = if cell.fill.choices().any(|it| self.lacks_image(it)) {
                (
                    "it tells left from right and keeps count in a score, which its image cannot share",
                    "define it inside the chunk, or do not mirror the room",
                )
            } else if cell.fill.outcomes(self).any(is_loose) {
                (
                    "a belt runs one way in the whole level, and to the left when first switched on",
                    "do not mirror the room",
                )
            } else {
                continue;
            };
            let error = Diagnostic::error(format!("the cell at {pos} has no mirror image"));
            return Err(error.maybe_at(cell.span.as_ref()).note(note).hint(hint));
        }
        Ok(())
    }

    /// Whether a room of `cells` is still the same room after a quarter turn.
    pub fn can_turn(&self, cells: &Grid<Cell>) -> bool {
        let stays = |it: Element| match self.custom(it) {
            Some(custom) => custom.has_no_direction(),
            None => it.has_turned_form() && it.rotated() == it,
        };
        let turns = |it: Element| match it.is_custom() || it.is_group() {
            true => self.with_references([it]).into_iter().all(stays),
            false => it.has_turned_form(),
        };
        let mut drawn = Vec::from_iter(cells.cells().iter().flat_map(|it| it.fill.choices()));
        drawn.order();
        drawn.dedup();
        drawn.into_iter().all(turns)
            && !has_word(cells, Direction::Right)
            && !has_word(cells, Direction::Down)
    }

    fn held<'a>(&'a self, cells: &'a Grid<Cell>) -> impl Iterator<Item = Element> + 'a {
        cells.cells().iter().flat_map(|it| it.fill.outcomes(self))
    }
}

/// Whether two different letters follow each other in `direction`.
fn has_word(cells: &Grid<Cell>, direction: Direction) -> bool {
    let is_letter = |it: &Cell| it.fill.choices().all(|it| it.family() == Some(Family::Letter));
    cells.iter().filter(|(_, cell)| is_letter(cell)).any(|(pos, cell)| {
        cells.get(pos.step(direction)).is_some_and(|next| is_letter(next) && next.fill != cell.fill)
    })
}
