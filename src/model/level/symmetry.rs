//! The directions in a CE's definition, for rooms that are mirrored or turned.

use enumset::EnumSet;

use super::{
    Argument, Content, CustomElement, Event, MovePattern, Page, Slipperiness, StartDirection,
};
use crate::model::element::Property;
use crate::model::grid::Direction;

impl CustomElement {
    /// Swaps left and right in all that it does. The elements that it names stay.
    pub(crate) fn mirror(&mut self) {
        use MovePattern::*;
        if self.properties.contains(Property::CanMove) {
            swap(&mut self.move_pattern, Left, Right);
            swap(&mut self.move_pattern, AlongLeftSide, AlongRightSide);
            swap(&mut self.move_pattern, TurningLeft, TurningRight);
            swap(&mut self.move_pattern, TurningLeftRight, TurningRightLeft);
            swap(&mut self.start_direction, StartDirection::Left, StartDirection::Right);
        }
        swap(&mut self.slipperiness, Slipperiness::OnlyLeft, Slipperiness::OnlyRight);
        swap(&mut self.slipperiness, Slipperiness::LeftThenRight, Slipperiness::RightThenLeft);
        self.access = mirrored(self.access);
        self.content.iter_mut().for_each(|row| row.reverse());
        for page in &mut self.pages {
            if !is_for_mouse(page) {
                page.trigger_sides = mirrored(page.trigger_sides);
            }
            swap(&mut page.action.argument, Argument::Left, Argument::Right);
            page.content.iter_mut().for_each(|row| row.reverse());
        }
    }

    /// Whether it does the same towards all four sides, falling aside.
    pub(crate) fn has_no_direction(&self) -> bool {
        use MovePattern::*;
        let is_all = |sides: EnumSet<Direction>| sides.is_empty() || sides == EnumSet::all();
        let is_round = |it: &Content| (0..3).all(|y| (0..3).all(|x| it[y][x] == it[2 - x][y]));
        let has_heading =
            matches!(self.move_pattern, Left | Right | Up | Down | Horizontal | Vertical)
                || matches!(self.start_direction.code(), 1 | 2 | 4 | 8);
        !(has_heading && self.properties.contains(Property::CanMove))
            && is_all(self.access)
            && is_round(&self.content)
            && self.pages.iter().all(|page| {
                let directions = [Argument::Left, Argument::Right, Argument::Up, Argument::Down];
                (is_all(page.trigger_sides) || is_for_mouse(page))
                    && is_round(&page.content)
                    && !directions.contains(&page.action.argument)
            })
    }
}

/// The sides of such a page are the mouse's buttons.
fn is_for_mouse(page: &Page) -> bool {
    use Event::*;
    !page.events.is_disjoint(ClickedByMouse | PressedByMouse | MouseClickedOn | MousePressedOn)
}

fn mirrored(sides: EnumSet<Direction>) -> EnumSet<Direction> {
    sides.iter().map(|side| if side.is_horizontal() { side.opposite() } else { side }).collect()
}

fn swap<T: PartialEq>(value: &mut T, one: T, other: T) {
    if *value == one {
        *value = other;
    } else if *value == other {
        *value = one;
    }
}
