//! Where the player waits: a closed cell under the tower, with a row of lamps that fills up.

use super::InstalledCopier;
use super::builder::Builder;
use super::part::{SCORE, VALUE, when};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::level::Event::{ScoreChanges, ValueGetsZero};

const MOST_LAMPS: usize = 9;

pub(super) struct WaitingRoom {
    wall: Element,
    lamp: Element,
    lamps: usize,
}

impl WaitingRoom {
    /// Where the room is. The tower's frame is its ceiling.
    pub fn place(play_area: Rect) -> Rect {
        let size = Size::new(MOST_LAMPS as i32 + 2, 3);
        let x = play_area.origin.x + (play_area.size.width - size.width) / 2;
        Rect::new(Pos::new(x.max(0), play_area.bottom() + 1), size)
    }

    /// All of it vanishes when the tower wakes.
    pub fn new(builder: &mut Builder<'_>, copier: &InstalledCopier) -> Self {
        let lamps = copier.launches.min(MOST_LAMPS);
        // The lamps number themselves with the launches that they wait for; the last, for all.
        let (per_lamp, head_start) = (copier.launches / lamps, copier.launches % lamps);
        let boot = builder.at_boot();
        let wall =
            builder.new_unit("waiting room").looks_like(Element::STEELWALL).indestructible().id();
        let lit = builder
            .new_unit("progress (lit)")
            .looks_like(Element::LAMP_ACTIVE)
            .indestructible()
            .id();
        let lamp = (builder
            .new_unit("progress")
            .looks_like(Element::LAMP)
            .indestructible()
            .score(head_start))
        .run(boot, [SCORE.plus(per_lamp)])
        .run(when(ScoreChanges), [VALUE.set(SCORE)])
        .run(copier.spawners.called.raised(), [VALUE.minus(1)])
        .page(when(ValueGetsZero).change_to(lit))
        .id();
        Self { wall, lamp, lamps }
    }

    pub fn draw(&self, map: &mut Grid<Element>, play_area: Rect) {
        let room = Self::place(play_area);
        map.fill(room, self.wall);
        let middle = room.at(Pos::new(room.size.width / 2, 0));
        let lamps = Size::new(self.lamps as i32, 1);
        map.fill(Rect::new(middle.offset(-lamps.width / 2, 0), lamps), self.lamp);
        map[middle.offset(0, 1)] = Element::PLAYER_1;
    }
}
