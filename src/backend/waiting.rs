//! The player before the tower is there: in a closed cell under it, with a row of lamps that fills
//! up, or in the hall of a manual tower. Either way the player carries nothing.

use super::builder::{Builder, Signal};
use super::part::{Part, SCORE, VALUE, below, spawning, when, where_empty};
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Rect, Size};
use crate::model::level::Event::{ChangeOf, ScoreChanges, ValueGetsZero};
use crate::model::level::{Action, ActionKind, Argument, Operator, Page, ReplaceRule};

const MOST_LAMPS: usize = 9;

/// The first game with the "next to" event, on which the circuit runs.
const MESSAGE: [&[u8; 6]; 3] = [b"NEEDS ", b"GAME  ", b"4.3.1+"];

/// What an older game shows beside the player.
pub(super) struct Sign {
    /// Each writes 3 × 3 letters around itself, unless "next to" has removed it by then.
    halves: [Element; 2],
    /// Looks like steel, and can be written over.
    blank: Element,
}

impl Sign {
    const SIZE: Size = Size::new(6, 3);

    /// It has to be made after the stand-ins. Its blanks then wake after the player has left, and
    /// the one below the waiting cell closes that.
    pub fn new(builder: &mut Builder<'_>) -> Self {
        let letter = |byte: u8| super::circuit::digit((byte - b' ').into());
        let halves = [("left", 0), ("right", 3)].map(|(side, from)| {
            let letters = MESSAGE.map(|line| [0, 1, 2].map(|x| letter(line[from + x])));
            (builder
                .new_part(&format!("sign for old games ({side})"))
                .looks_like(Element::STEELWALL))
            .page(below().change_to(Element::STEELWALL))
            .page(Page::default().after_frames(2).change_area(letters, ReplaceRule::Destructible))
            .id()
        });
        let steel = Element::STEELWALL;
        let close = where_empty(spawning(builder.at_wake(), steel, &[(Direction::Up, steel)]));
        Self { halves, blank: builder.new_part("waiting room").looks_like(steel).page(close).id() }
    }

    fn draw(&self, map: &mut Grid<Element>, origin: Pos) {
        map.fill(Rect::new(origin, Self::SIZE), self.blank);
        map[origin.offset(1, 1)] = self.halves[0];
        map[origin.offset(4, 1)] = self.halves[1];
    }

    /// Draws it outside the corner of `hall` in which the player starts.
    pub fn draw_at_hall(&self, map: &mut Grid<Element>, hall: Rect) {
        let above = hall.origin.offset(0, -Self::SIZE.height);
        self.draw(map, if above.y >= 0 { above } else { hall.origin.offset(-Self::SIZE.width, 0) });
    }
}

pub(super) struct WaitingRoom {
    lamp: Element,
    lamps: usize,
}

impl WaitingRoom {
    /// Where the room is. The tower's frame is its ceiling, and the player is in its middle.
    pub fn place(play_area: Rect) -> Rect {
        let size = Size::new(2 * Sign::SIZE.width + 1, Sign::SIZE.height);
        let x = play_area.origin.x + (play_area.size.width - size.width) / 2;
        Rect::new(Pos::new(x.max(0), play_area.bottom() + 1), size)
    }

    /// The player's cell.
    pub fn seat(play_area: Rect) -> Pos {
        Self::place(play_area).at(Pos::new(Sign::SIZE.width, 1))
    }

    /// A run shows the floor's number instead of the lamps. Those are all lit once `launched` has been raised so often. All of it becomes steel when the tower wakes.
    pub fn new(builder: &mut Builder<'_>, launches: usize, launched: Signal) -> Self {
        if builder.asleep.is_some() {
            return Self { lamp: Element::STEELWALL, lamps: 0 };
        }
        let lamps = launches.min(MOST_LAMPS);
        // The lamps number themselves with the launches that they wait for; the last, for all.
        let (per_lamp, head_start) = (launches / lamps, launches % lamps);
        let boot = builder.at_boot();
        let lit = builder.new_unit("progress (lit)").looks_like(Element::LAMP_ACTIVE).id();
        let lamp = (builder.new_unit("progress").looks_like(Element::LAMP).score(head_start))
            .run(boot, [SCORE.plus(per_lamp)])
            .run(when(ScoreChanges), [VALUE.set(SCORE)])
            .run(launched.raised(), [VALUE.minus(1)])
            .page(when(ValueGetsZero).change_to(lit))
            .id();
        Self { lamp, lamps }
    }

    pub fn draw(&self, map: &mut Grid<Element>, play_area: Rect, sign: &Sign) {
        let middle = Self::seat(play_area).offset(0, -1);
        sign.draw(map, middle.offset(1, 0));
        let lamps = Size::new(self.lamps as i32, 1);
        map.fill(Rect::new(middle.offset(-lamps.width / 2, 0), lamps), self.lamp);
        map[middle.offset(0, 1)] = Element::PLAYER_1;
        map[middle.offset(0, 2)] = sign.blank;
    }
}

/// Hands the player the level's inventory only when the tower wakes.
pub(super) fn withhold_inventory(builder: &mut Builder<'_>) {
    let edit = |operator, argument| Action::new(ActionKind::SetInventory, operator, argument);
    let resets = |page: &Page| page.has_action && page.action.argument == Argument::ResetInventory;
    let is_reset =
        builder.level.defined_customs().any(|(_, custom)| custom.pages.iter().any(resets));
    let player = &mut builder.level.settings.players[0];
    if !player.use_inventory {
        return;
    }
    if is_reset {
        // The designer's own pages go back to the level's list, so that has to stay. The player
        // acts before any CE, and so has it for the first frame.
        let empty = below().run(edit(Operator::Subtract, Argument::RemoveAll));
        let vanish = builder.at_wake().change_to(Element::STEELWALL);
        let emptier = builder.new_part("inventory held").page(vanish).page(empty).id();
        builder.push(emptier);
        let reset = Page::default().run(edit(Operator::Set, Argument::ResetInventory));
        return hand_over(builder, vec![reset]);
    }
    player.use_inventory = false;
    let give = Page::default().run(edit(Operator::Add, Argument::ActionElement));
    let give = |&action_element| Page { action_element, ..give.clone() };
    let pages = Vec::from_iter(player.inventory.iter().map(give));
    hand_over(builder, pages);
}

/// Runs the actions of `pages` when the play area wakes for the first time.
fn hand_over(builder: &mut Builder<'_>, pages: Vec<Page>) {
    if builder.asleep.is_none() {
        return pages.into_iter().for_each(|page| builder.before_wake(page));
    }
    let (wake, last) = (builder.wake, builder.at_wake().change_to(Element::STEELWALL));
    let pages = pages.into_iter().map(|page| page.when_other(ChangeOf, wake)).chain([last]);
    let giver = pages.fold(builder.new_part("first inventory"), Part::page).id();
    builder.push(giver);
}

/// Switches the level's gravity on only when the tower wakes, since a hall cannot be walked with it.
pub(super) fn withhold_gravity(builder: &mut Builder<'_>) {
    if std::mem::take(&mut builder.level.settings.players[0].gravity) {
        let gravity = Action::new(ActionKind::SetGravity, Operator::Set, Argument::GravityOn);
        builder.before_wake(Page::default().run(gravity));
    }
}
