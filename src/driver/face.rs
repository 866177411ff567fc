//! What the main menu shows of a level whose machine has yet to build it: one of its plays.
//!
//! The menu and the editor draw a group with its `graphic`, and the game turns each group on the map
//! into a member as it starts. So the groups that a level has left over can paint its empty play
//! area, and nothing of them is left in play.

use std::cmp::Reverse;

use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::{ChoiceMode, Group, Level, OptionalElement};
use crate::model::sorted::{Order, VecMap, VecSet};
use crate::model::tape::Keys;
use crate::sim::Simulation;

/// The cells that the menu shows at first, from the level's top left corner.
const WINDOW: Size = Size::new(66, 34);

const DESCRIPTION: &str = "face in the main menu";

/// A key of `graphicsinfo.conf` that keeps the menu from scrolling on to the machine.
pub(super) const KEEP_STILL: &str = "preview.anim_mode: none\n";

/// Remembers the last level and its picture, since floors are often alike.
#[derive(Default)]
pub(super) struct Faces(Option<(Level, Grid<Element>)>);

impl Faces {
    /// Paints `area` of `level`, which is ready within `frames`. Returns whether the picture is a new one.
    pub fn paint(&mut self, level: &mut Level, area: Rect, frames: u32) -> bool {
        let is_alike = |it: &Level| it.map == level.map && it.customs == level.customs;
        let is_new = !self.0.as_ref().is_some_and(|it| is_alike(&it.0));
        if is_new {
            self.0 = sample(level, area, frames).map(|it| (level.clone(), it));
        }
        self.0.iter().for_each(|(_, picture)| paint(level, area, picture));
        is_new && self.0.is_some()
    }
}

/// What the cells of `area` look like when the player arrives, which takes at most `frames`.
fn sample(level: &Level, area: Rect, frames: u32) -> Option<Grid<Element>> {
    let mut sim = Simulation::new(level, level.settings.random_seed.max(1)).ok()?;
    while sim.frame() < frames && !area.contains(sim.player()?) {
        sim.step(Keys::NONE).ok()?;
    }
    let look = |pos| match sim.element(area.at(pos)).unwrap_or(Element::EMPTY_SPACE) {
        _ if sim.player() == Some(area.at(pos)) => Element::PLAYER_1,
        element => level.custom(element).and_then(|it| it.graphic.get()).unwrap_or(element),
    };
    Some(centred(&Grid::from_fn(area.size, look)))
}

/// `picture`, rolled so that the middle of what differs from its corner comes into the window.
fn centred(picture: &Grid<Element>) -> Grid<Element> {
    let Size { width, height } = picture.size();
    let drawn = picture.iter().filter(|it| *it.1 != picture[Pos::default()]).map(|it| it.0);
    let (x, y, count) = drawn.fold((0, 0, 1), |(x, y, count), it| (x + it.x, y + it.y, count + 1));
    let roll = |sum: i32, whole: i32, seen: i32| (sum / count - seen / 2).min(whole - seen).max(0);
    let (x, y) = (roll(x, width, WINDOW.width - 1), roll(y, height, WINDOW.height - 1));
    Grid::from_fn(picture.size(), |it| picture[Pos::new((it.x + x) % width, (it.y + y) % height)])
}

/// The commonest looks get a group each, and the other cells stay as they are.
fn paint(level: &mut Level, area: Rect, picture: &Grid<Element>) {
    let mut used = VecSet::from_iter(level.elements());
    used.extend(level.defined_groups().map(|it| it.0));
    let mut cells = VecMap::<(Element, Element), Vec<Pos>>::new();
    for (pos, &look) in picture.iter().map(|(pos, look)| (area.at(pos), look)) {
        cells.entry((look, level.map[pos])).or_default().push(pos);
    }
    let is_new = |&(look, cell): &(Element, Element)| look != cell && !look.is_runtime();
    let mut cells = Vec::from_iter(cells.into_iter().filter(|it| is_new(&it.0)));
    let free = Vec::from_iter(Element::groups().filter(|it| !used.contains(it)));
    cells.order_by_key(|(_, places)| Reverse(places.len()));
    cells.truncate(free.len());
    // In this order an edit to a room seldom gives them other numbers.
    cells.order_by_key(|it| it.0);
    for (number, ((look, cell), places)) in free.into_iter().zip(cells) {
        let Some(group) = level.group_mut(number) else { continue };
        *group = Group {
            description: Some(DESCRIPTION.to_owned()),
            graphic: OptionalElement::on(look),
            // Choosing at random would use up a random number.
            choice: ChoiceMode::Loop,
            members: vec![cell],
            ..Group::default()
        };
        places.into_iter().for_each(|pos| level.map[pos] = number);
    }
}

/// `level` without its face. It plays the same.
pub(crate) fn unpainted(mut level: Level) -> Level {
    for number in Element::groups() {
        let is_paint = |it: &&mut Group| it.description.as_deref() == Some(DESCRIPTION);
        if let Some(Group { members, .. }) =
            level.group_mut(number).filter(is_paint).map(std::mem::take)
        {
            level.map = level.map.map(|&it| if it == number { members[0] } else { it });
        }
    }
    level
}
