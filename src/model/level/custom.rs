//! The elements that a level defines for itself: CEs, groups and kinds of empty space.

use enumset::EnumSet;

use super::{
    ChoiceMode, Content, ExplosionShape, LeaveRule, MovePattern, OptionalElement, Page,
    RandomRange, Slipperiness, Speed, StartDirection, UnknownField,
};
use crate::model::defaults::with_defaults;
use crate::model::element::{Element, Property};
use crate::model::grid::Direction;
use crate::model::level::Event;

with_defaults! {
    /// A custom element (CE).
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub struct CustomElement {
        /// Its name in the editor, up to 32 Latin-1 characters, unless that is the game's own.
        pub description: Option<String>,
        /// The element that it looks like.
        pub graphic: OptionalElement = OptionalElement::off(Element::EMPTY_SPACE),
        /// What it is and does. Only [`Property::storable`] ones belong here, and
        /// [`Property::CanChange`] is left to the pages.
        pub properties: EnumSet<Property> = Property::CanMoveIntoAcid.into(),
        /// The sides from which the player can enter it.
        pub access: EnumSet<Direction> = EnumSet::all(),
        /// Its CE score at the start, and the points for collecting it.
        pub score: u16 = 10,
        /// The gems that collecting it counts for, or the number of it that the player gets to
        /// drop.
        pub count: u16 = 1,
        /// A new cell's CE value.
        pub value: RandomRange,
        /// Whether a cell that changes into it keeps its CE value instead.
        pub use_last_value: bool,
        /// The frames for which the player must push before it moves.
        pub push_delay: RandomRange = RandomRange { fixed: 8, random: 8 },
        /// The frames before the player can drop another.
        pub drop_delay: RandomRange,
        /// The frames that it waits after turning or stopping.
        pub move_delay: RandomRange,
        /// The frames that it waits within a step.
        pub step_delay: RandomRange,
        /// How it picks its way, given [`Property::CanMove`].
        pub move_pattern: MovePattern = MovePattern::AllDirections,
        /// Which way it faces at first.
        pub start_direction: StartDirection = StartDirection::Automatic,
        /// How fast it moves or falls.
        pub speed: Speed = Speed::Normal,
        /// The element or group that it can dig.
        pub digs: Element = Element::EMPTY_SPACE,
        /// What it leaves behind.
        pub leaves: Element = Element::EMPTY_SPACE,
        /// When it leaves that behind.
        pub leave_rule: LeaveRule = LeaveRule::Always,
        /// Which way things roll off it, given [`Property::Slippery`].
        pub slipperiness: Slipperiness = Slipperiness::Random,
        /// The cells that its explosion covers.
        pub explosion: ExplosionShape = ExplosionShape::Square,
        /// The frames that its explosion lasts.
        pub explosion_delay: u16 = 16,
        /// The frames before a neighbouring explosion sets it off.
        pub ignition_delay: u16 = 8,
        /// What its explosion leaves.
        pub content: Content,
        /// Its 1 to 32 change pages. The default is one page that does nothing.
        pub pages: Vec<Page> = vec![Page::default()],
        /// Fields from a newer game.
        pub unknown: Vec<UnknownField>,
    }
}

impl CustomElement {
    /// The gems that collecting it counts for. What the player carries to drop counts for none.
    pub(crate) fn gems(&self) -> u16 {
        let is_carried = !self.properties.is_disjoint(Property::Droppable | Property::Throwable);
        if self.properties.contains(Property::CollectibleOnly) && !is_carried {
            self.count
        } else {
            0
        }
    }

    /// The most pages that a CE can have.
    pub const MAX_PAGES: usize = 32;

    /// Each property on the left brings the one on its right.
    pub(crate) const IMPLIED: [(Property, Property); 4] = [
        (Property::DontTouch, Property::DontCollideWith),
        (Property::DontCollideWith, Property::DontRunInto),
        (Property::CanSmashEverything, Property::CanSmashEnemies),
        (Property::CanSmashEnemies, Property::CanSmashPlayer),
    ];

    /// Adds the properties that the game infers on loading: what kills by touch also kills on
    /// collision, and what smashes everything also smashes the player.
    pub fn add_implied_properties(&mut self) {
        for (strong, weak) in Self::IMPLIED {
            if self.properties.contains(strong) {
                self.properties |= weak;
            }
        }
    }

    /// Every element that it mentions, in use or not, with repeats.
    pub fn elements(&self) -> impl Iterator<Item = Element> {
        std::iter::once(self.graphic.element).chain(self.mentions())
    }

    /// The same without its graphic, which refers to artwork and needs no definition.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = Element> {
        [self.digs, self.leaves]
            .into_iter()
            .chain(self.content.into_iter().flatten())
            .chain(self.pages.iter().flat_map(Page::elements))
    }

    /// The same places as [`CustomElement::elements`], for rewriting.
    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Element> {
        [&mut self.graphic.element, &mut self.digs, &mut self.leaves]
            .into_iter()
            .chain(self.content.iter_mut().flatten())
            .chain(self.pages.iter_mut().flat_map(Page::elements_mut))
    }

    /// Replaces `prev_ce_N`, `self` and `next_ce_N` by the CEs that they mean when this CE is
    /// `own`. Call it before giving CEs other numbers.
    ///
    /// The game resolves them only in triggers, targets and contents, so the others stay.
    pub fn resolve_relative(&mut self, own: Element) {
        let in_pages = self.pages.iter_mut().flat_map(|page| {
            [&mut page.trigger, &mut page.target]
                .into_iter()
                .chain(page.content.iter_mut().flatten())
        });
        for element in self.content.iter_mut().flatten().chain(in_pages) {
            *element = element.resolved(own);
        }
    }
}

with_defaults! {
    /// A group element: any of its members as a trigger, and one of them when it is placed.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub struct Group {
        /// Its name in the editor, up to 32 Latin-1 characters, unless that is the game's own.
        pub description: Option<String>,
        /// The element that it looks like in the editor.
        pub graphic: OptionalElement = OptionalElement::off(Element::EMPTY_SPACE),
        /// How it picks a member.
        pub choice: ChoiceMode = ChoiceMode::Random,
        /// Its 1 to 16 members, which may be groups.
        pub members: Vec<Element> = vec![Element::EMPTY_SPACE],
        /// Fields from a newer game.
        pub unknown: Vec<UnknownField>,
    }
}

impl Group {
    /// The most members that a group can have.
    pub const MAX_MEMBERS: usize = 16;

    /// Every element that it mentions, with repeats.
    pub fn elements(&self) -> impl Iterator<Item = Element> {
        self.members.iter().copied().chain([self.graphic.element])
    }

    /// The same places as [`Group::elements`], for rewriting.
    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Element> {
        self.members.iter_mut().chain([&mut self.graphic.element])
    }
}

/// A kind of empty space.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EmptySpace {
    /// The element that it looks like.
    pub graphic: OptionalElement,
    /// Fields from a newer game.
    pub unknown: Vec<UnknownField>,
}

impl CustomElement {
    /// Its pages that bring the player to its cell.
    pub(crate) fn teleports(&self) -> impl Iterator<Item = &Page> {
        let is_player = |it: Element| it.has(Property::Player) || it == Element::TRIGGER_PLAYER;
        self.pages.iter().filter(move |page| page.can_change && page.products().any(is_player))
    }

    /// Whether it moves, and a hit does something to it.
    pub(crate) fn is_mortal(&self) -> bool {
        let hit = Event::HitBy | Event::HitBySomething;
        self.properties.contains(Property::CanMove)
            && self.pages.iter().any(|page| !page.events.is_disjoint(hit))
    }
}
