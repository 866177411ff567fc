//! How each type of value is printed and parsed.

use enumset::{EnumSet, EnumSetType};

use super::names::Names;
use super::{Resolver, Result};
use crate::diag::{Diagnostic, Span};
use crate::format::is_storable;
use crate::model::element::{Element, Property};
use crate::model::grid::Direction;
use crate::model::level::{
    Choice, Content, CustomElement, Mover, OptionalElement, PageSet, Player, RandomRange, Version,
};
use crate::source::syntax::Cursor;

/// The game takes a greater 16-bit number for a negative one.
const MAX_NUMBER: u16 = i16::MAX as u16;

pub(super) trait Value: Sized {
    fn print(&self, names: &Names) -> String;
    fn parse(cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Self>;
}

impl Value for bool {
    fn print(&self, _: &Names) -> String {
        self.to_string()
    }

    fn parse(cursor: &mut Cursor<'_>, _: Resolver<'_>) -> Result<Self> {
        cursor.boolean()
    }
}

impl Value for u8 {
    fn print(&self, _: &Names) -> String {
        self.to_string()
    }

    fn parse(cursor: &mut Cursor<'_>, _: Resolver<'_>) -> Result<Self> {
        cursor.number(0..=Self::MAX)
    }
}

impl Value for u16 {
    fn print(&self, _: &Names) -> String {
        if *self <= MAX_NUMBER { self.to_string() } else { format!("code {self}") }
    }

    fn parse(cursor: &mut Cursor<'_>, _: Resolver<'_>) -> Result<Self> {
        let most = if cursor.eat("code") { Self::MAX } else { MAX_NUMBER };
        cursor.number(0..=most)
    }
}

impl Value for u32 {
    fn print(&self, _: &Names) -> String {
        self.to_string()
    }

    fn parse(cursor: &mut Cursor<'_>, _: Resolver<'_>) -> Result<Self> {
        cursor.number(0..=Self::MAX)
    }
}

impl Value for [u8; 4] {
    fn print(&self, names: &Names) -> String {
        self.to_vec().print(names)
    }

    fn parse(cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Self> {
        let start = cursor.span();
        cursor.list(|cursor| u8::parse(cursor, resolve))?.try_into().map_err(|found: Vec<u8>| {
            Diagnostic::error(format!("expected 4 numbers, found {}", found.len())).at(&start)
        })
    }
}

impl Value for Version {
    fn print(&self, _: &Names) -> String {
        self.to_string()
    }

    fn parse(cursor: &mut Cursor<'_>, _: Resolver<'_>) -> Result<Self> {
        let error = cursor.expected("a version such as 4.3.8.2");
        cursor.word("").ok().and_then(|word| word.text().parse().ok()).ok_or(error)
    }
}

impl<T: Choice> Value for T {
    fn print(&self, _: &Names) -> String {
        self.words().map_or_else(|| format!("code {}", self.wide_code()), str::to_owned)
    }

    fn parse(cursor: &mut Cursor<'_>, _: Resolver<'_>) -> Result<Self> {
        if cursor.eat("code") {
            return code(cursor);
        }
        let options: Vec<_> = T::NAMED.iter().map(|&(option, words)| (words, option)).collect();
        cursor.one_of("one of the editor's options", &options)
    }
}

/// An option by the number that the game stores for it.
pub(super) fn code<T: Choice>(cursor: &mut Cursor<'_>) -> Result<T> {
    let span = cursor.span();
    T::from_wide_code(cursor.number(0..=u32::MAX)?)
        .ok_or_else(|| Diagnostic::error("this code is too large for its field").at(&span))
}

impl Value for Element {
    fn print(&self, names: &Names) -> String {
        names.get(*self).to_owned()
    }

    fn parse(cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Self> {
        resolve(&cursor.word("an element")?)
    }
}

/// `value`, marked as unused if its option is switched off.
pub(super) fn unless_unused(enabled: bool, value: String) -> String {
    if enabled { value } else { format!("unused {value}") }
}

impl Value for OptionalElement {
    fn print(&self, names: &Names) -> String {
        unless_unused(self.enabled, self.element.print(names))
    }

    fn parse(cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Self> {
        Ok(Self { enabled: !cursor.eat("unused"), element: Element::parse(cursor, resolve)? })
    }
}

impl Value for RandomRange {
    fn print(&self, names: &Names) -> String {
        match self.random {
            0 => self.fixed.print(names),
            _ => format!("{} + random {}", self.fixed.print(names), self.random.print(names)),
        }
    }

    fn parse(cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Self> {
        let mut range = Self::fixed(u16::parse(cursor, resolve)?);
        if cursor.eat("+") {
            cursor.expect("random")?;
            range.random = u16::parse(cursor, resolve)?;
        }
        Ok(range)
    }
}

/// `[a b c, d e f, g h i]`, with `_` for empty space.
impl Value for Content {
    fn print(&self, names: &Names) -> String {
        let cell = |element| if element == Element::EMPTY_SPACE { "_" } else { names.get(element) };
        format!("[{}]", self.map(|row| row.map(cell).join(" ")).join(", "))
    }

    fn parse(cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Self> {
        let shape = |error: Diagnostic| {
            error.hint("write three rows of three elements, as in `[_ rock _, _ _ _, _ _ _]`")
        };
        let mut content = Self::default();
        for (row, opening) in content.iter_mut().zip(["[", ",", ","]) {
            cursor.expect(opening).map_err(shape)?;
            for cell in row {
                if !cursor.eat("_") {
                    *cell = resolve(&cursor.word("an element").map_err(shape)?)?;
                }
            }
        }
        cursor.expect("]").map_err(shape)?;
        Ok(content)
    }
}

/// What a set can hold.
pub(super) trait Member: EnumSetType {
    const WHAT: &str;
    fn options() -> Vec<(&'static str, Self)>;
}

impl Member for Direction {
    const WHAT: &str = "a side";

    fn options() -> Vec<(&'static str, Self)> {
        let editors = ["left", "right", "top", "bottom"].into_iter().zip(Self::ALL);
        editors.chain([("up", Self::Up), ("down", Self::Down)]).collect()
    }
}

impl Member for Player {
    const WHAT: &str = "a player's number";

    fn options() -> Vec<(&'static str, Self)> {
        ["1", "2", "3", "4"].into_iter().zip(EnumSet::all()).collect()
    }
}

impl Member for Mover {
    const WHAT: &str = "a moving element";

    fn options() -> Vec<(&'static str, Self)> {
        EnumSet::<Self>::all().iter().map(|mover| (mover.into(), mover)).collect()
    }
}

impl Member for Property {
    const WHAT: &str = "a property";

    fn options() -> Vec<(&'static str, Self)> {
        vec![
            ("diggable", Self::Diggable),
            ("collectible", Self::CollectibleOnly),
            ("droppable", Self::Droppable),
            ("throwable", Self::Throwable),
            ("pushable", Self::Pushable),
            ("walkable over", Self::WalkableOver),
            ("walkable inside", Self::WalkableInside),
            ("walkable under", Self::WalkableUnder),
            ("passable over", Self::PassableOver),
            ("passable inside", Self::PassableInside),
            ("passable under", Self::PassableUnder),
            ("protected", Self::Protected),
            ("reachable despite gravity", Self::GravityReachable),
            ("indestructible", Self::Indestructible),
            ("slippery", Self::Slippery),
            ("can change", Self::CanChange),
            ("can move", Self::CanMove),
            ("can move into acid", Self::CanMoveIntoAcid),
            ("can fall", Self::CanFall),
            ("can smash player", Self::CanSmashPlayer),
            ("can smash enemies", Self::CanSmashEnemies),
            ("can smash everything", Self::CanSmashEverything),
            ("deadly when running into", Self::DontRunInto),
            ("deadly when colliding", Self::DontCollideWith),
            ("deadly when hitting", Self::DontGetHitBy),
            ("deadly when touching", Self::DontTouch),
            ("can explode", Self::CanExplode),
            ("explodes by fire", Self::ExplodesByFire),
            ("explodes when smashed", Self::ExplodesSmashed),
            ("explodes on impact", Self::ExplodesImpact),
            ("old single explosion", Self::Explodes1x1Old),
            ("old cross explosion", Self::ExplodesCrossOld),
        ]
    }
}

/// The words for each member of `set`, in the order of its type's options.
pub(super) fn member_words<T: Member>(mut set: EnumSet<T>) -> Vec<&'static str> {
    T::options()
        .into_iter()
        .filter(|(_, member)| set.remove(*member))
        .map(|(words, _)| words)
        .collect()
}

pub(super) fn member<T: Member>(cursor: &mut Cursor<'_>) -> Result<T> {
    cursor.one_of(T::WHAT, &T::options())
}

impl<T: Member> Value for EnumSet<T> {
    fn print(&self, _: &Names) -> String {
        if self.is_empty() { "none".to_owned() } else { member_words(*self).join(", ") }
    }

    fn parse(cursor: &mut Cursor<'_>, _: Resolver<'_>) -> Result<Self> {
        if cursor.eat("none") {
            Ok(Self::empty())
        } else {
            cursor.list(member::<T>).map(Self::from_iter)
        }
    }
}

/// The index of a page, which text counts from 1.
pub(super) fn page_index(cursor: &mut Cursor<'_>) -> Result<usize> {
    cursor.number(1..=CustomElement::MAX_PAGES).map(|number| number - 1)
}

pub(super) fn page_numbers(pages: PageSet) -> Vec<String> {
    pages.iter().map(|index| (index + 1).to_string()).collect()
}

impl Value for PageSet {
    fn print(&self, _: &Names) -> String {
        let numbers = page_numbers(*self);
        if numbers.is_empty() { "none".to_owned() } else { numbers.join(", ") }
    }

    fn parse(cursor: &mut Cursor<'_>, _: Resolver<'_>) -> Result<Self> {
        let indices = if cursor.eat("none") { Vec::new() } else { cursor.list(page_index)? };
        Ok(indices.into_iter().collect())
    }
}

/// A list or a text whose length a level limits.
pub(super) trait Limited: Sized {
    fn print(&self, names: &Names) -> String;
    fn parse(max: usize, cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Self>;
}

impl<T: Value> Limited for Vec<T> {
    fn print(&self, names: &Names) -> String {
        self.iter().map(|item| item.print(names)).collect::<Vec<_>>().join(", ")
    }

    fn parse(max: usize, cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Self> {
        let mut count = 0;
        cursor.list(|cursor| {
            count += 1;
            if count > max {
                let message = format!("the game holds at most {max} of these");
                return Err(Diagnostic::error(message).at(&cursor.span()).hint("shorten the list"));
            }
            T::parse(cursor, resolve)
        })
    }
}

impl Limited for String {
    fn print(&self, _: &Names) -> String {
        quoted(self)
    }

    fn parse(max: usize, cursor: &mut Cursor<'_>, _: Resolver<'_>) -> Result<Self> {
        let span = cursor.span();
        let text = cursor.text("text in double quotes")?;
        check_text(&text, max, &span).map(|()| text)
    }
}

impl Limited for Option<String> {
    fn print(&self, _: &Names) -> String {
        quoted(self.as_deref().unwrap_or_default())
    }

    fn parse(max: usize, cursor: &mut Cursor<'_>, resolve: Resolver<'_>) -> Result<Self> {
        String::parse(max, cursor, resolve).map(Some)
    }
}

pub(super) fn check_text(text: &str, max: usize, span: &Span) -> Result<()> {
    let length = text.chars().count();
    let error = match text.chars().find(|&c| !is_storable(c)) {
        Some(c) => Diagnostic::error(format!("the game cannot show `{}`", c.escape_debug()))
            .hint("use Latin-1 characters only"),
        None if length > max => {
            Diagnostic::error(format!("expected at most {max} characters, found {length}"))
                .hint("shorten the text")
        }
        None => return Ok(()),
    };
    Err(error.at(span))
}

pub(super) fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        '\t' => "\\t".to_owned(),
        _ if c.is_control() => c.escape_unicode().to_string(),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
