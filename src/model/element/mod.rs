//! The game's elements: numbers, tokens, fixed properties and symmetries.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use enumset::EnumSet;

macro_rules! elements {
    (@constants $number:literal $name:ident $token:literal) => {
        #[doc = concat!("`", $token, "`")]
        pub const $name: Self = Self($number);
    };
    (@constants $first:literal $stem:ident $token:literal $($range:tt)+) => {
        seq!(N in $($range)+ {
            #[doc = concat!("`", $token, N, "`")]
            pub const $stem~N: Self = Self($first + N - 1);
        });
    };
    (@tokens $token:literal) => { [$token] };
    (@tokens $token:literal $($range:tt)+) => {
        seq!(N in $($range)+ { [#(concat!($token, N),)*] })
    };
    ($($number:literal $name:ident $token:literal $([$($range:tt)+])? $($property:ident)*;)*) => {
        impl Element {
            $(elements!(@constants $number $name $token $($($range)+)?);)*
        }

        pub(super) static ROWS: [Row; Element::COUNT] = rows(&[$((
            $number,
            &elements!(@tokens $token $($($range)+)?),
            0 $(| 1 << Property::$property as u32)*,
        )),*]);
    };
}

mod facts;
mod property;
mod symmetry;
mod table;

pub(crate) use facts::{Family, Key};
pub use property::Property;

#[derive(Clone, Copy)]
struct Row {
    token: &'static str,
    properties: u128,
}

/// A row for each element of `runs`, which are a first number, tokens and the listed properties.
const fn rows(runs: &[(usize, &[&'static str], u128)]) -> [Row; Element::COUNT] {
    let mut rows = [Row { token: "", properties: 0 }; Element::COUNT];
    let (mut number, mut run) = (0, 0);
    while number < Element::COUNT {
        let (first, tokens, listed) = runs[run];
        let token = tokens[number - first];
        rows[number] = Row { token, properties: property::with_implied_bits(listed) };
        number += 1;
        run += (number == first + tokens.len()) as usize;
    }
    rows
}

/// What a cell holds, in the numbering of game version 4.4.1.
///
/// Each element has a constant that is its token in capitals, with `_` for `.`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Element(u16);

impl Element {
    /// The number of elements, including those that exist only during play.
    pub const COUNT: usize = 1792;
    /// The number of custom elements (CEs).
    pub const CUSTOM_COUNT: usize = 256;
    /// The number of group elements.
    pub const GROUP_COUNT: usize = 32;
    /// The number of kinds of empty space: the plain one and its 16 variants.
    pub const EMPTY_COUNT: usize = 17;
    /// The four players, in order.
    pub const PLAYERS: [Self; 4] = [Self::PLAYER_1, Self::PLAYER_2, Self::PLAYER_3, Self::PLAYER_4];

    /// The element with this number, if there is one.
    pub const fn from_number(number: u16) -> Option<Self> {
        if (number as usize) < Self::COUNT { Some(Self(number)) } else { None }
    }

    /// Its number in level files and traces.
    pub const fn number(self) -> u16 {
        self.0
    }

    /// Its number, for indexing a table of [`Element::COUNT`] entries.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Every element, in number order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u16).map(Self)
    }

    /// The game's name for it, such as `bug.left`.
    ///
    /// Where the game uses one name for several unused characters, the repeats are numbered from 2.
    pub fn token(self) -> &'static str {
        table::ROWS[self.index()].token
    }

    /// The element that `token` names.
    pub fn from_token(token: &str) -> Option<Self> {
        static BY_TOKEN: LazyLock<HashMap<&str, Element>> =
            LazyLock::new(|| Element::all().map(|element| (element.token(), element)).collect());
        BY_TOKEN.get(token).copied()
    }

    /// Custom element `n`, counted from 1 as in the editor.
    ///
    /// # Panics
    /// If `n` is not in 1 to 256.
    pub const fn custom(n: usize) -> Self {
        assert!(n >= 1 && n <= Self::CUSTOM_COUNT, "custom elements count from 1 to 256");
        Self(Self::CUSTOM_1.0 + n as u16 - 1)
    }

    /// Group element `n`, counted from 1 as in the editor.
    ///
    /// # Panics
    /// If `n` is not in 1 to 32.
    pub const fn group(n: usize) -> Self {
        assert!(n >= 1 && n <= Self::GROUP_COUNT, "groups count from 1 to 32");
        Self(Self::GROUP_1.0 + n as u16 - 1)
    }

    /// The inverse of [`Element::custom`].
    pub const fn custom_number(self) -> Option<usize> {
        self.number_among(Self::CUSTOM_1, Self::CUSTOM_256)
    }

    /// A CE's place in a table of CEs. For any other element it lies past the end of such a table.
    #[inline]
    pub(crate) const fn custom_index(self) -> usize {
        self.index().wrapping_sub(Self::CUSTOM_1.index())
    }

    /// The inverse of [`Element::group`].
    pub const fn group_number(self) -> Option<usize> {
        self.number_among(Self::GROUP_1, Self::GROUP_32)
    }

    /// Which of the four envelopes it is, from 1.
    pub const fn envelope_number(self) -> Option<usize> {
        self.number_among(Self::ENVELOPE_1, Self::ENVELOPE_4)
    }

    /// Which kind of empty space it is: 0 for the plain one, 1 to 16 for the variants.
    pub const fn empty_number(self) -> Option<usize> {
        match self {
            Self::EMPTY_SPACE => Some(0),
            _ => self.number_among(Self::EMPTY_SPACE_1, Self::EMPTY_SPACE_16),
        }
    }

    /// The 256 custom elements.
    pub fn customs() -> impl Iterator<Item = Self> + Clone {
        (1..=Self::CUSTOM_COUNT).map(Self::custom)
    }

    /// The 32 group elements.
    pub fn groups() -> impl Iterator<Item = Self> + Clone {
        (1..=Self::GROUP_COUNT).map(Self::group)
    }

    /// The four envelopes.
    pub fn envelopes() -> impl Iterator<Item = Self> + Clone {
        (Self::ENVELOPE_1.0..=Self::ENVELOPE_4.0).map(Self)
    }

    /// Plain empty space, then its 16 variants.
    pub fn empty_spaces() -> impl Iterator<Item = Self> + Clone {
        let variants = (Self::EMPTY_SPACE_1.0..=Self::EMPTY_SPACE_16.0).map(Self);
        std::iter::once(Self::EMPTY_SPACE).chain(variants)
    }

    /// Whether it is a custom element.
    pub const fn is_custom(self) -> bool {
        self.custom_number().is_some()
    }

    /// Whether it is a group element.
    pub const fn is_group(self) -> bool {
        self.group_number().is_some()
    }

    /// Whether it exists only during play, so that no level file can hold it.
    pub const fn is_runtime(self) -> bool {
        self.0 >= Self::DYNABOMB_PLAYER_1_ACTIVE.0
    }

    /// Whether it is one of `prev_ce_8` to `next_ce_8`, which include `self`.
    pub const fn is_relative(self) -> bool {
        self.number_among(Self::PREV_CE_8, Self::NEXT_CE_8).is_some()
    }

    /// Whether it stands for some other element, as `trigger_element` and `self` do.
    pub fn is_reference(self) -> bool {
        self.is_relative()
            || matches!(self, Self::TRIGGER_PLAYER | Self::TRIGGER_ELEMENT | Self::ANY_ELEMENT)
            || (Self::TRIGGER_CE_VALUE..=Self::CURRENT_CE_SCORE).contains(&self)
    }

    /// What it means inside the CE `owner`: a relative reference becomes the CE that it points at,
    /// stopping at the first and the last CE. Any other element is itself.
    #[must_use]
    pub fn resolved(self, owner: Self) -> Self {
        if !self.is_relative() {
            return self;
        }
        let number = (owner.0 + self.0).saturating_sub(Self::SELF.0);
        Self(number.clamp(Self::CUSTOM_1.0, Self::CUSTOM_256.0))
    }

    /// Its properties in a level with default settings. A CE's own are in its
    /// [`CustomElement`](crate::model::level::CustomElement).
    pub fn properties(self) -> EnumSet<Property> {
        EnumSet::from_u128_truncated(table::ROWS[self.index()].properties)
    }

    /// Whether `property` is among its [`properties`](Element::properties).
    pub fn has(self, property: Property) -> bool {
        self.properties().contains(property)
    }

    const fn number_among(self, first: Self, last: Self) -> Option<usize> {
        if self.0 >= first.0 && self.0 <= last.0 {
            Some((self.0 - first.0) as usize + 1)
        } else {
            None
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.token())
    }
}

impl fmt::Debug for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.token())
    }
}

/// An element is its token in JSON.
impl serde::Serialize for Element {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.token())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_token_names_its_own_element() {
        for element in Element::all() {
            assert_eq!(Element::from_token(element.token()), Some(element));
        }
    }

    #[test]
    fn relative_references_stop_at_the_first_and_last_ce() {
        assert_eq!(Element::NEXT_CE_2.resolved(Element::CUSTOM_5), Element::CUSTOM_7);
        assert_eq!(Element::PREV_CE_8.resolved(Element::CUSTOM_5), Element::CUSTOM_1);
        assert_eq!(Element::NEXT_CE_1.resolved(Element::CUSTOM_256), Element::CUSTOM_256);
        assert_eq!(Element::ROCK.resolved(Element::CUSTOM_5), Element::ROCK);
    }
}
