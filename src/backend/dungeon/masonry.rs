//! Phases 4, 6 and 8 in the game. Each cell of a wall looks at its neighbours, and becomes a wall of
//! the right shape, a doorway or its frame. By the rule of one, any two rooms that touch have a door.
//!
//! | Frame after the cue | |
//! |---|---|
//! | 1 | Rock beside a painted floor is a room's wall, and takes the floor's tag |
//! | 2 | The middle of a left or top wall opens if a room's wall lies behind it |
//! | 4 | Each wall takes the shape that faces its floor |
//! | 4 and 5 | Each corner joins the wall beside it. All other rock becomes solid |

use super::WallSet;
use super::layers::Layers;
use crate::backend::builder::{Builder, Signal};
use crate::backend::part::{Operand, Part, VALUE, beside, when_other};
use crate::layout::dungeon::{Frame, Joins, Stock, Tile};
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::model::level::{Content, Event, Page, ReplaceRule};

/// What the level file has around each floor, besides the write spawners.
pub(super) struct Masonry {
    rock: Element,
    door_mark: Element,
}

impl Masonry {
    pub fn install(
        builder: &mut Builder<'_>,
        stock: &Stock,
        layers: &Layers,
        (cue, tags): (Signal, usize),
        walls: &WallSet,
        threshold: Element,
    ) -> Self {
        let shell = stock.shell.map(|&tile| walls.element(tile).unwrap_or_default());
        let Size { width, height } = shell.size();
        let floor_on = |side| beside(side, layers.painted);
        // The shape of a wall that has the floor on `side`.
        let facing = |side| match side {
            Direction::Left => shell[Pos::new(width - 1, 1)],
            Direction::Right => shell[Pos::new(0, 1)],
            Direction::Up => shell[Pos::new(1, height - 1)],
            Direction::Down => shell[Pos::new(1, 0)],
        };
        let shaping = Direction::ALL.map(|side| floor_on(side).change_to(facing(side)));
        let shaping = shaping.into_iter().fold(stone(builder, "wall (joining)"), Part::page).id();
        let wait = Page::default().after_frames(1).change_to(shaping);
        let wall = stone(builder, "wall (new)").keeps_value().page(wait.clone()).id();

        let by_floor = when_other(Event::NextTo, layers.painted);
        let take_tag = [VALUE.set(Operand::TriggerValue), VALUE.modulo(tags)];
        let solid = walls.element(Tile::Wall(Joins::SOLID)).unwrap_or_default();
        let solid = builder.at_wake().change_to(solid);
        let mut corners = Vec::new();
        for (y, floor) in [(0, Direction::Down), (height - 1, Direction::Up)] {
            for (x, along) in [(0, Direction::Right), (width - 1, Direction::Left)] {
                corners.push(beside(along, facing(floor)).change_to(shell[Pos::new(x, y)]));
            }
        }
        let mason = (stone(builder, "rock (looking)").run(by_floor.clone(), take_tag))
            .page(by_floor.clone().change_to(wall))
            .page(solid.clone());
        let mason = corners.into_iter().fold(mason, Part::page).id();

        let doors = [(Direction::Left, Frame::Vertical), (Direction::Up, Frame::Horizontal)];
        let doors = doors.map(|(out, frame)| {
            let frame = walls.element(Tile::Frame(frame)).unwrap_or_default();
            let corridor = corridor(out, threshold, frame);
            let opens = beside(out, wall).change_area(corridor, ReplaceRule::Destructible);
            let door = stone(builder, &format!("door (new, {out})")).keeps_value();
            floor_on(out.opposite()).change_to(door.page(opens).page(wait.clone()).id())
        });
        let door_mason = stone(builder, "door mark (looking)").run(by_floor, take_tag).page(solid);
        let door_mason = doors.into_iter().fold(door_mason, Part::page).id();

        // Until the cue, they stop the write heads.
        builder.part(layers.writers.idle).page(cue.raised().change_to(mason));
        let mut dormant = |name, awake| {
            stone(builder, name).indestructible().page(cue.raised().change_to(awake)).id()
        };
        Self { rock: dormant("rock", mason), door_mark: dormant("door mark", door_mason) }
    }

    /// Draws each place of the play area.
    pub fn draw(&self, map: &mut Grid<Element>, play_area: Rect, stock: &Stock, layers: &Layers) {
        map.fill(play_area, self.rock);
        for (place, floor) in stock.sites() {
            let floor = Rect::new(play_area.at(floor.origin), floor.size);
            let Size { width, height } = floor.size;
            map.fill(floor, layers.blank);
            layers.writers.draw(map, Rect::new(floor.at(Pos::new(width, 0)), Size::new(1, height)));
            if place.x > 0 {
                map[floor.at(Pos::new(-1, height / 2))] = self.door_mark;
            }
            if place.y > 0 {
                map[floor.at(Pos::new(width / 2, -1))] = self.door_mark;
            }
        }
    }
}

fn stone<'a>(builder: &'a mut Builder<'_>, name: &str) -> Part<'a> {
    builder.new_part(name).looks_like(Element::STEELWALL)
}

/// Two thresholds between four frames: in the centre's wall, and in the one that lies `out` from it.
fn corridor(out: Direction, threshold: Element, frame: Element) -> Content {
    let mut content = Content::default();
    for (depth, along) in [0, 1].into_iter().flat_map(|depth| [0, 1, 2].map(|it| (depth, it))) {
        let (x, y) = if out.is_horizontal() { (depth, along) } else { (along, depth) };
        content[y][x] = if along == 1 { threshold } else { frame };
    }
    content
}
