//! What the main menu shows of a level whose machine has yet to build it: one of its plays.
//!
//! The menu and the editor draw a group with its `graphic`, and the game turns each group on the map
//! into a member as it starts. So the groups that a level has left over can paint its empty play
//! area, and nothing of them is left in play.

use std::cmp::Reverse;

use super::BuiltLevel;
use crate::diag::Diagnostic;
use crate::format::write_level;
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::{ChoiceMode, Group, Level, OptionalElement};
use crate::model::sorted::{VecMap, VecSet};
use crate::model::tape::Keys;
use crate::sim::Simulation;

/// The cells that the menu shows at first, from the level's top left corner.
const WINDOW: Size = Size::new(66, 34);

/// Keeps the menu from scrolling on to the machine.
const KEEP_STILL: &str = "\npreview.anim_mode: none\n";

/// Gives each of `levels` that has a machine its face. Their artwork has to be settled.
pub(super) fn paint_all(levels: &mut [BuiltLevel]) -> Result<(), Diagnostic> {
    let mut last: Option<(Level, Grid<Element>)> = None;
    for built in levels {
        let Some(frames) = built.ready_frame.filter(|&it| it > 0) else { continue };
        let mut level = built.level()?;
        let is_alike = |it: &Level| it.map == level.map && it.customs == level.customs;
        if !last.as_ref().is_some_and(|it| is_alike(&it.0)) {
            last = sample(&level, built.play_area, frames).map(|it| (level.clone(), it));
        }
        last.iter().for_each(|(_, picture)| paint(&mut level, built.play_area, picture));
        built.bytes = write_level(&level)?;
    }
    Ok(())
}

/// Only a set that has artwork already gets the key, since a `graphics` folder overrides the player's.
pub(super) fn keep_still(levels: &mut [BuiltLevel]) {
    if levels.iter().all(|it| it.expected.machine().is_some()) {
        let files = levels.iter_mut().flat_map(|it| &mut it.files);
        let configurations = files.filter(|(path, _)| path == "graphics/graphicsinfo.conf");
        configurations.for_each(|(_, bytes)| bytes.extend(KEEP_STILL.bytes()));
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
    let mut cells = Vec::from_iter(cells.into_iter().filter(|((look, cell), _)| look != cell));
    cells.sort_by_key(|(_, places)| Reverse(places.len()));
    let free = Element::groups().filter(|it| !used.contains(it));
    for (number, ((look, cell), places)) in free.zip(cells) {
        let Some(group) = level.group_mut(number) else { continue };
        *group = Group {
            description: Some("preview".to_owned()),
            graphic: OptionalElement::on(look),
            // Choosing at random would use up a random number.
            choice: ChoiceMode::Loop,
            members: vec![cell],
            ..Group::default()
        };
        places.into_iter().for_each(|pos| level.map[pos] = number);
    }
}
