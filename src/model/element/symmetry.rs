//! What a directional element becomes when a map is mirrored or turned.
//!
//! A token is a stem and the sides that it names: `tube_left_up` is `tube` with left and up. An
//! element's image is the one with the same stem and the image of those sides.

use std::collections::HashMap;
use std::sync::LazyLock;

use enumset::EnumSet;

use super::Element;
use crate::model::grid::Direction::{self, Down, Left, Right, Up};

impl Element {
    /// The element with left and right swapped, or itself if the game has none.
    #[must_use]
    pub fn mirrored(self) -> Self {
        static IMAGES: LazyLock<Vec<Element>> = LazyLock::new(|| {
            images(|side| if side.is_horizontal() { side.opposite() } else { side })
        });
        IMAGES[self.index()]
    }

    /// The element with top and bottom swapped, or itself if the game has none.
    #[must_use]
    pub fn flipped(self) -> Self {
        static IMAGES: LazyLock<Vec<Element>> = LazyLock::new(|| {
            images(|side| if side.is_horizontal() { side } else { side.opposite() })
        });
        IMAGES[self.index()]
    }

    /// The element after a quarter turn clockwise, or itself if the game has none.
    #[must_use]
    pub fn rotated(self) -> Self {
        static IMAGES: LazyLock<Vec<Element>> = LazyLock::new(|| {
            images(|side| match side {
                Left => Up,
                Up => Right,
                Right => Down,
                Down => Left,
            })
        });
        IMAGES[self.index()]
    }

    /// Whether [`Element::rotated`] does in a turned room what it does in the room as drawn. Belts
    /// and the basins of acid only lie flat.
    pub(crate) fn has_turned_form(self) -> bool {
        let is_basin = self == Self::STONEBLOCK || self.token().starts_with("acid_pool");
        !is_basin && self.belt().is_none() && (self.rotated() != self || shape(self).is_none())
    }
}

type Shape = (Vec<&'static str>, EnumSet<Direction>);

fn images(turn: fn(Direction) -> Direction) -> Vec<Element> {
    let by_shape: HashMap<Shape, Element> =
        Element::all().filter_map(|element| Some((shape(element)?, element))).collect();
    let image = |element| {
        let (stem, sides) = shape(element)?;
        by_shape.get(&(stem, sides.iter().map(turn).collect())).copied()
    };
    Element::all().map(|element| image(element).unwrap_or(element)).collect()
}

fn shape(element: Element) -> Option<Shape> {
    let token = element.token();
    // Letters stay readable, and a gate's switch shows its state, not a direction.
    if token.contains("char_") || token.contains("switchgate_switch") {
        return None;
    }
    let (mut stem, mut sides) = Shape::default();
    for word in token.split(['_', '.']) {
        match word {
            "left" => sides |= Left,
            "right" => sides |= Right,
            "up" | "top" => sides |= Up,
            "down" | "bottom" => sides |= Down,
            "horizontal" => sides |= Left | Right,
            "vertical" => sides |= Up | Down,
            "topleft" => sides |= Up | Left,
            "topright" => sides |= Up | Right,
            "bottomleft" => sides |= Down | Left,
            "bottomright" => sides |= Down | Right,
            _ => stem.push(word),
        }
    }
    (!sides.is_empty()).then_some((stem, sides))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directional_elements_follow_the_map() {
        assert_eq!(Element::BUG_LEFT.mirrored(), Element::BUG_RIGHT);
        assert_eq!(Element::BUG_LEFT.flipped(), Element::BUG_LEFT);
        assert_eq!(Element::ACID_POOL_TOPLEFT.mirrored(), Element::ACID_POOL_TOPRIGHT);
        assert_eq!(Element::TUBE_LEFT_UP.rotated(), Element::TUBE_RIGHT_UP);
        assert_eq!(Element::TUBE_VERTICAL_LEFT.rotated(), Element::TUBE_HORIZONTAL_UP);
        assert_eq!(Element::SP_CHIP_LEFT.rotated(), Element::SP_CHIP_TOP);
        assert_eq!(Element::SWITCHGATE_SWITCH_UP.flipped(), Element::SWITCHGATE_SWITCH_UP);
    }

    #[test]
    fn mirroring_twice_changes_nothing() {
        for element in Element::all() {
            assert_eq!(element.mirrored().mirrored(), element);
            assert_eq!(element.flipped().flipped(), element);
            assert_eq!(element.mirrored().is_runtime(), element.is_runtime());
        }
    }
}
