//! A CE's change page.

use enumset::EnumSet;

use super::{
    Action, Content, DelayUnit, Event, EventKind, Player, RandomRange, ReplaceRule, UnknownField,
};
use crate::model::defaults::with_defaults;
use crate::model::element::Element;
use crate::model::grid::Direction;

with_defaults! {
    /// A rule of a CE: when one of `events` happens, change the cell, run an action, or both.
    ///
    /// As in the editor, a value is kept while the flag that enables it is off. The builder methods
    /// set value and flag together:
    ///
    /// ```
    /// use rndtower::element::Element;
    /// use rndtower::level::{Action, Argument, Event, Operator, Page};
    ///
    /// let countdown = Page::default()
    ///     .when_other(Event::CreationOf, Element::ANY_ELEMENT)
    ///     .run(Action::ce_value(Operator::Subtract, Argument::Number(1)));
    /// assert!(countdown.has_action && !countdown.can_change);
    /// ```
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub struct Page {
        /// What makes it run.
        pub events: EnumSet<Event>,
        /// How long [`Event::Delay`] waits.
        pub delay: RandomRange,
        /// What `delay` counts.
        pub delay_unit: DelayUnit = DelayUnit::Seconds,
        /// The element that indirect events must happen to.
        pub trigger: Element = Element::EMPTY_SPACE,
        /// The sides on which an event counts. For the mouse: left, right and up are its buttons.
        pub trigger_sides: EnumSet<Direction> = EnumSet::all(),
        /// The players whose events count.
        pub trigger_players: EnumSet<Player> = EnumSet::all(),
        /// The trigger's pages whose changes count for [`Event::ChangeOf`].
        pub trigger_pages: PageSet = PageSet::ANY,
        /// Whether it changes the cell.
        pub can_change: bool,
        /// What the cell becomes.
        pub target: Element = Element::EMPTY_SPACE,
        /// Whether the cell explodes instead.
        pub explode: bool,
        /// Whether `content` replaces the 3 × 3 cells around it instead.
        pub use_content: bool,
        /// The 3 × 3 change. Empty space on its border leaves that cell alone.
        pub content: Content,
        /// Which neighbours `content` may overwrite.
        pub replace: ReplaceRule = ReplaceRule::Empty,
        /// Whether nothing changes unless every cell of `content` can be written.
        pub only_if_complete: bool,
        /// Whether `random_percent` applies.
        pub use_random_percent: bool,
        /// The chance that a cell of `content` is written.
        pub random_percent: u8 = 100,
        /// Whether it runs `action`.
        pub has_action: bool,
        /// What it does besides changing.
        pub action: Action,
        /// The element that some of the action's arguments refer to.
        pub action_element: Element = Element::EMPTY_SPACE,
        /// Fields from a newer game.
        pub unknown: Vec<UnknownField>,
    }
}

impl Page {
    /// Also runs on `event`, with the editor's check box for its kind ticked.
    #[must_use]
    pub fn when(mut self, event: Event) -> Self {
        self.events |= event;
        match event.kind() {
            EventKind::Direct => self.events |= Event::ByDirectAction,
            EventKind::Indirect => self.events |= Event::ByOtherAction,
            EventKind::Delay | EventKind::CheckBox => {}
        }
        self
    }

    /// Also runs when the indirect `event` happens to `trigger`.
    #[must_use]
    pub fn when_other(self, event: Event, trigger: Element) -> Self {
        Self { trigger, ..self.when(event) }
    }

    /// Also runs once the cell is `frames` old.
    #[must_use]
    pub fn after_frames(self, frames: u16) -> Self {
        let delay = RandomRange::fixed(frames);
        Self { delay, delay_unit: DelayUnit::Frames, ..self.when(Event::Delay) }
    }

    /// Changes the cell into `target`.
    #[must_use]
    pub fn change_to(self, target: Element) -> Self {
        Self { can_change: true, target, ..self }
    }

    /// Changes the 3 × 3 cells around it into `content`, where `replace` allows.
    #[must_use]
    pub fn change_area(self, content: Content, replace: ReplaceRule) -> Self {
        Self { can_change: true, use_content: true, content, replace, ..self }
    }

    /// Runs `action`.
    #[must_use]
    pub fn run(self, action: Action) -> Self {
        Self { has_action: true, action, ..self }
    }

    /// Every element that it mentions, in use or not.
    pub fn elements(&self) -> impl Iterator<Item = Element> {
        let single = [self.trigger, self.target, self.action_element];
        single.into_iter().chain(self.content.into_iter().flatten())
    }

    /// The same places as [`Page::elements`], for rewriting.
    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Element> {
        let single = [&mut self.trigger, &mut self.target, &mut self.action_element];
        single.into_iter().chain(self.content.iter_mut().flatten())
    }
}

/// Some of a CE's 32 pages, by their index from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PageSet(pub(crate) u32);

impl PageSet {
    /// All pages.
    pub const ANY: Self = Self(u32::MAX);

    /// The page at `index` alone; no page if that is past the last.
    pub const fn only(index: usize) -> Self {
        Self(if index < 32 { 1 << index } else { 0 })
    }

    /// Whether the page at `index` is among them.
    pub const fn contains(self, index: usize) -> bool {
        self.0 & Self::only(index).0 != 0
    }

    /// Their indices, in order.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..32).filter(move |&index| self.contains(index))
    }
}

impl FromIterator<usize> for PageSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        Self(indices.into_iter().fold(0, |bits, index| bits | Self::only(index).0))
    }
}

impl Page {
    /// What it writes if it changes its element.
    pub(crate) fn products(&self) -> impl Iterator<Item = Element> + use<> {
        let uses_content = self.use_content;
        let area = self.content.into_iter().flatten().filter(move |_| uses_content);
        area.chain((!uses_content).then_some(self.target))
    }
}
