//! A level as the game holds it after loading: the map, the settings and the elements it defines.
//!
//! `Default` is always the game's default. Texts are Latin-1 in a file, and lists have the limits
//! that their fields state; writing a level checks both.

mod action;
mod choice;
mod custom;
mod event;
mod page;
mod settings;
mod symmetry;
mod version;

pub use action::{Action, ActionKind, Argument, Operator};
pub(crate) use choice::Choice;
pub use choice::{
    ChoiceMode, DelayUnit, Engine, ExplosionShape, LeaveRule, MovePattern, Player, ReplaceRule,
    Slipperiness, Speed, StartDirection, Wind,
};
pub use custom::{CustomElement, EmptySpace, Group};
pub use event::{Event, EventKind};
pub use page::{Page, PageSet};
pub use settings::{Mover, PlayerSettings, Settings};
pub use version::{Date, Version};

use crate::model::defaults::with_defaults;
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Size};

/// A level.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// The game version that it is stamped with, which picks the rules in live play.
    pub game_version: Version,
    /// When it was saved, if the file says.
    pub date: Option<Date>,
    /// Its name, up to 32 Latin-1 characters.
    pub name: String,
    /// Its author, up to 32 Latin-1 characters.
    pub author: String,
    /// The playfield, at most [`Level::MAX_SIZE`].
    pub map: Grid<Element>,
    /// Time, scores, players and the like.
    pub settings: Settings,
    /// The texts of `envelope_1` to `envelope_4`.
    pub envelopes: [Envelope; 4],
    /// The CEs; `custom_1` is at index 0.
    pub customs: Box<[CustomElement; Element::CUSTOM_COUNT]>,
    /// The groups; `group_1` is at index 0.
    pub groups: Box<[Group; Element::GROUP_COUNT]>,
    /// Plain empty space, then `empty_space_1` to `empty_space_16`.
    pub empty_spaces: [EmptySpace; Element::EMPTY_COUNT],
    /// Whether the players live on when the time is up. No level file stores this: its set asks for
    /// it with `time_limit: false`.
    pub outlives_time: bool,
    /// Chunks from a newer game or another tool.
    pub unknown: Vec<UnknownChunk>,
}

impl Level {
    /// The largest playfield.
    pub const MAX_SIZE: Size = Size::new(128, 128);
    /// The most characters in a level's name or author, or in an element's description.
    pub const MAX_NAME_LENGTH: usize = 32;

    /// A level of `map` with default settings, stamped [`Version::COMPILED`].
    pub fn new(map: Grid<Element>) -> Self {
        Self {
            game_version: Version::COMPILED,
            date: None,
            name: "nameless level".to_owned(),
            author: "anonymous".to_owned(),
            map,
            settings: Settings::default(),
            envelopes: Default::default(),
            customs: Box::new(std::array::from_fn(|_| CustomElement::default())),
            groups: Box::default(),
            empty_spaces: Default::default(),
            outlives_time: false,
            unknown: Vec::new(),
        }
    }

    /// The definition of `element`, if that is a CE.
    pub fn custom(&self, element: Element) -> Option<&CustomElement> {
        element.custom_number().map(|number| &self.customs[number - 1])
    }

    /// The definition of `element`, if that is a CE.
    pub fn custom_mut(&mut self, element: Element) -> Option<&mut CustomElement> {
        element.custom_number().map(|number| &mut self.customs[number - 1])
    }

    /// The definition of `element`, if that is a group.
    pub fn group(&self, element: Element) -> Option<&Group> {
        element.group_number().map(|number| &self.groups[number - 1])
    }

    /// The definition of `element`, if that is a group.
    pub fn group_mut(&mut self, element: Element) -> Option<&mut Group> {
        element.group_number().map(|number| &mut self.groups[number - 1])
    }

    /// `element` itself or, for a group, all that is in it and in the groups within.
    pub(crate) fn outcomes(&self, element: Element) -> Vec<Element> {
        let (mut found, mut next) = (vec![element], 0);
        while let Some(&element) = found.get(next) {
            for member in self.group(element).iter().flat_map(|group| &group.members) {
                if !found.contains(member) {
                    found.push(*member);
                }
            }
            next += 1;
        }
        found.retain(|element| !element.is_group());
        found
    }

    /// The CEs that differ from the default, in number order.
    pub fn defined_customs(&self) -> impl Iterator<Item = (Element, &CustomElement)> {
        let default = CustomElement::default();
        Element::customs().zip(self.customs.iter()).filter(move |(_, custom)| **custom != default)
    }

    /// The groups that differ from the default, in number order.
    pub fn defined_groups(&self) -> impl Iterator<Item = (Element, &Group)> {
        let default = Group::default();
        Element::groups().zip(self.groups.iter()).filter(move |(_, group)| **group != default)
    }

    /// Every element that it mentions, on the map or anywhere else, with repeats.
    pub fn elements(&self) -> impl Iterator<Item = Element> {
        let in_settings: Vec<_> =
            self.settings.clone().elements_mut().map(|element| *element).collect();
        (self.map.cells().iter().copied())
            .chain(in_settings)
            .chain(self.customs.iter().flat_map(CustomElement::elements))
            .chain(self.groups.iter().flat_map(Group::elements))
            .chain(self.empty_spaces.iter().map(|empty| empty.graphic.element))
    }

    /// The same places as [`Level::elements`], for rewriting. The definitions do not move.
    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Element> {
        (self.map.cells_mut().iter_mut())
            .chain(self.settings.elements_mut())
            .chain(self.customs.iter_mut().flat_map(CustomElement::elements_mut))
            .chain(self.groups.iter_mut().flat_map(Group::elements_mut))
            .chain(self.empty_spaces.iter_mut().map(|empty| &mut empty.graphic.element))
    }

    /// Applies [`CustomElement::resolve_relative`] to every CE.
    pub fn resolve_relative(&mut self) {
        for (own, custom) in Element::customs().zip(self.customs.iter_mut()) {
            custom.resolve_relative(own);
        }
    }

    /// Whether a CE that has just changed still runs triggered actions. No file stores this: it
    /// follows from the stamp, so an upgrade loses it, as it does in the game's editor.
    pub(crate) fn use_action_after_change_bug(&self) -> bool {
        self.game_version < Version::new(3, 2, 5, 0)
    }

    /// Stamps a level older than [`Version::COMPILED`] as the editor of [`Version::REFERENCE`]
    /// would. Reading has already turned what its age implies into settings.
    pub fn upgrade(&mut self) {
        if self.game_version < Version::COMPILED {
            self.game_version = Version::REFERENCE;
        }
    }
}

/// The editor's new level: 64 × 32 cells of sand, the player and an exit.
impl Default for Level {
    fn default() -> Self {
        let mut map = Grid::filled(Size::new(64, 32), Element::SAND);
        map[Pos::new(0, 0)] = Element::PLAYER_1;
        map[Pos::new(63, 31)] = Element::EXIT_CLOSED;
        Self::new(map)
    }
}

/// 3 × 3 elements, as rows from the top: `content[y][x]`.
pub type Content = [[Element; 3]; 3];

/// A number that the game draws anew each time: `fixed`, plus a draw below `random`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RandomRange {
    /// The least that it can be.
    pub fixed: u16,
    /// The range of the draw; 0 for none.
    pub random: u16,
}

impl RandomRange {
    /// Always `value`.
    pub const fn fixed(value: u16) -> Self {
        Self { fixed: value, random: 0 }
    }
}

/// An element behind a check box. The editor remembers the element while the box is off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OptionalElement {
    /// Whether the element applies.
    pub enabled: bool,
    /// The element.
    pub element: Element,
}

impl OptionalElement {
    /// `element`, in use.
    pub const fn on(element: Element) -> Self {
        Self { enabled: true, element }
    }

    /// `element`, not in use.
    pub const fn off(element: Element) -> Self {
        Self { enabled: false, element }
    }

    /// The element, if it applies.
    pub const fn get(self) -> Option<Element> {
        if self.enabled { Some(self.element) } else { None }
    }
}

with_defaults! {
    /// The message in an envelope.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct Envelope {
        /// Up to [`Envelope::MAX_LENGTH`] Latin-1 characters, as game version 4.4 shows them.
        pub text: String,
        /// The columns of its window.
        pub width: u8 = 30,
        /// The rows of its window.
        pub height: u8 = 20,
        /// Whether lines break between words.
        pub autowrap: bool,
        /// Whether lines are centred.
        pub centered: bool,
        /// Fields from a newer game.
        pub unknown: Vec<UnknownField>,
    }
}

impl Envelope {
    /// The most characters in a message.
    pub const MAX_LENGTH: usize = 600;
}

/// A tagged field that this crate does not interpret, kept so that a rewrite loses nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnknownField {
    /// Its tag, whose top two bits give the width: 1, 2 or 4 bytes, or any length.
    pub tag: u8,
    /// Its value.
    pub bytes: Vec<u8>,
}

/// A definition that keeps the fields of a newer game.
pub(crate) trait Extensible {
    fn unknown(&self) -> &[UnknownField];
    fn keep(&mut self, field: UnknownField);
}

macro_rules! extensible {
    ($($name:ident),*) => {$(
        impl Extensible for $name {
            fn unknown(&self) -> &[UnknownField] {
                &self.unknown
            }

            fn keep(&mut self, field: UnknownField) {
                self.unknown.push(field);
            }
        }
    )*};
}

extensible!(CustomElement, EmptySpace, Envelope, Group, Page);

/// A chunk that this crate does not interpret, kept so that a rewrite loses nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownChunk {
    /// Its name.
    pub name: [u8; 4],
    /// Its content.
    pub bytes: Vec<u8>,
}
