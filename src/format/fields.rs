//! The tagged fields of file version 3.0. A tag's top two bits give the value's width.

use enumset::{EnumSet, EnumSetType};

use super::container::Append;
use super::latin1;
use super::reader::{Reader, Result};
use crate::diag::Diagnostics;
use crate::model::element::Element;
use crate::model::level::{Choice, Content, PageSet, UnknownField};

/// The tag of the `n`th field of one byte.
pub(super) const fn byte(n: u8) -> u8 {
    n
}

/// The tag of the `n`th field of two bytes.
pub(super) const fn word(n: u8) -> u8 {
    0x40 | n
}

/// The tag of the `n`th field of four bytes.
pub(super) const fn long(n: u8) -> u8 {
    0x80 | n
}

/// The tag of the `n`th field that states its own length.
pub(super) const fn blob(n: u8) -> u8 {
    0xc0 | n
}

/// The bytes in the value of `tag`, unless the field states its own length.
pub(crate) fn fixed_width(tag: u8) -> Option<usize> {
    [Some(1), Some(2), Some(4), None][usize::from(tag >> 6)]
}

/// One row of a table that both reader and writer follow.
pub(super) struct Field<T> {
    pub tag: u8,
    pub get: fn(&T) -> Value,
    pub set: fn(&mut T, Raw<'_>, &mut Diagnostics),
}

/// The [`Field`] that stores a struct's member as it is, or at most `max` items of it.
macro_rules! field {
    ($tag:expr, max $max:expr, $($member:tt)+) => {
        Field {
            tag: $tag,
            get: |owner| Bounded::to_value(&owner.$($member)+),
            set: |owner, raw, diagnostics| owner.$($member)+.set_at_most($max, raw, diagnostics),
        }
    };
    ($tag:expr, $($member:tt)+) => {
        Field {
            tag: $tag,
            get: |owner| Stored::to_value(&owner.$($member)+),
            set: |owner, raw, diagnostics| Stored::set(&mut owner.$($member)+, raw, diagnostics),
        }
    };
}
pub(super) use field;

/// A field's value, to be written.
#[derive(PartialEq)]
pub(super) enum Value {
    Number(u32),
    Bytes(Vec<u8>),
}

/// A field as it was read.
#[derive(Clone, Copy)]
pub(super) struct Raw<'a> {
    pub tag: u8,
    pub value: Reader<'a>,
}

impl<'a> Raw<'a> {
    pub fn read(chunk: &mut Reader<'a>) -> Result<Self> {
        let tag = chunk.u8()?;
        let length = match fixed_width(tag) {
            Some(width) => width,
            None => chunk.u16()?.into(),
        };
        Ok(Self { tag, value: chunk.take(length)? })
    }

    pub fn number(self) -> u32 {
        self.value.rest().iter().fold(0, |number, &byte| number << 8 | u32::from(byte))
    }

    /// Stores it in `owner`, if `table` has its tag.
    pub fn apply<T>(
        self,
        table: &[Field<T>],
        owner: &mut T,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        let field = table.iter().find(|field| field.tag == self.tag);
        field.map(|field| (field.set)(owner, self, diagnostics)).is_some()
    }

    pub fn to_unknown(self) -> UnknownField {
        UnknownField { tag: self.tag, bytes: self.value.rest().to_vec() }
    }

    pub fn keep_unknown(self, diagnostics: &mut Diagnostics) -> UnknownField {
        let message = format!("the game does not know field {}; it is kept as it is", self.tag);
        diagnostics.push(self.value.warning(message));
        self.to_unknown()
    }
}

#[inline]
pub(super) fn write_number(out: &mut Vec<u8>, tag: u8, number: u32) {
    out.u8(tag);
    match fixed_width(tag) {
        Some(1) => out.u8(number as u8),
        Some(2) => out.u16(number as u16),
        _ => out.u32(number),
    }
}

pub(super) fn write_bytes(out: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
    out.u8(tag);
    if fixed_width(tag).is_none() {
        out.u16(bytes.len() as u16);
    }
    out.extend(bytes);
}

/// Writes the fields of `table` in which `owner` differs from `default`, each after the number of
/// `element` if there is one.
pub(super) fn write_changed<T>(
    out: &mut Vec<u8>,
    element: Option<Element>,
    table: &[Field<T>],
    owner: &T,
    default: &T,
) {
    for field in table {
        let value = (field.get)(owner);
        if value != (field.get)(default) {
            if let Some(element) = element {
                out.u16(element.number());
            }
            match value {
                Value::Number(number) => write_number(out, field.tag, number),
                Value::Bytes(bytes) => write_bytes(out, field.tag, &bytes),
            }
        }
    }
}

pub(super) fn write_unknown(out: &mut Vec<u8>, fields: &[UnknownField]) {
    fields.iter().for_each(|field| write_bytes(out, field.tag, &field.bytes));
}

/// The element that the game loads for `number`, which was read `at` some place.
pub(super) fn element(number: u16, at: &Reader<'_>, diagnostics: &mut Diagnostics) -> Element {
    match Element::from_number(number).filter(|element| !element.is_runtime()) {
        Some(Element::PLAYER_OBSOLETE) => Element::PLAYER_1,
        Some(Element::KEY_OBSOLETE) => Element::KEY_1,
        Some(Element::EM_KEY_1_FILE_OBSOLETE) => Element::EM_KEY_1,
        Some(Element::EM_KEY_2_FILE_OBSOLETE) => Element::EM_KEY_2,
        Some(Element::EM_KEY_3_FILE_OBSOLETE) => Element::EM_KEY_3,
        Some(Element::EM_KEY_4_FILE_OBSOLETE) => Element::EM_KEY_4,
        Some(Element::ENVELOPE_OBSOLETE) => Element::ENVELOPE_1,
        Some(Element::SP_EMPTY_SPACE) => Element::EMPTY_SPACE,
        Some(element) => element,
        None => {
            let message = format!("there is no element {number}; the game loads it as `unknown`");
            diagnostics.push(at.warning(message));
            Element::UNKNOWN
        }
    }
}

/// A type that a field can hold.
pub(super) trait Stored {
    fn to_value(&self) -> Value;
    fn set(&mut self, raw: Raw<'_>, diagnostics: &mut Diagnostics);
}

macro_rules! stored_numbers {
    ($($type:ty: $to:expr, $from:expr;)*) => {$(
        impl Stored for $type {
            fn to_value(&self) -> Value {
                Value::Number($to(*self))
            }

            fn set(&mut self, raw: Raw<'_>, _: &mut Diagnostics) {
                *self = $from(raw.number());
            }
        }
    )*};
}

stored_numbers! {
    bool: u32::from, |number| number != 0;
    u8: u32::from, |number| number as u8;
    u16: u32::from, |number| number as u16;
    u32: u32::from, u32::from;
    PageSet: |pages: PageSet| pages.0, PageSet;
}

impl<T: Choice> Stored for T {
    fn to_value(&self) -> Value {
        Value::Number(self.wide_code())
    }

    fn set(&mut self, raw: Raw<'_>, _: &mut Diagnostics) {
        *self = T::from_wide_code(raw.number()).unwrap_or(*self);
    }
}

impl<T: EnumSetType> Stored for EnumSet<T> {
    fn to_value(&self) -> Value {
        Value::Number(self.as_u32_truncated())
    }

    fn set(&mut self, raw: Raw<'_>, _: &mut Diagnostics) {
        *self = Self::from_u32_truncated(raw.number());
    }
}

impl Stored for Element {
    fn to_value(&self) -> Value {
        Value::Number(self.number().into())
    }

    fn set(&mut self, raw: Raw<'_>, diagnostics: &mut Diagnostics) {
        *self = element(raw.number() as u16, &raw.value, diagnostics);
    }
}

impl Stored for Content {
    fn to_value(&self) -> Value {
        elements_value(self.as_flattened())
    }

    fn set(&mut self, raw: Raw<'_>, diagnostics: &mut Diagnostics) {
        if let Some(bytes) = items(raw, Content::BYTES, 1, diagnostics).next() {
            *self = Content::decode(bytes, &raw.value, diagnostics);
        }
    }
}

/// A list or a text whose length the game limits.
pub(super) trait Bounded {
    fn to_value(&self) -> Value;
    fn set_at_most(&mut self, max: usize, raw: Raw<'_>, diagnostics: &mut Diagnostics);
}

impl Bounded for String {
    fn to_value(&self) -> Value {
        Value::Bytes(latin1::encode(self))
    }

    fn set_at_most(&mut self, max: usize, raw: Raw<'_>, diagnostics: &mut Diagnostics) {
        let bytes = raw.value.rest();
        if bytes.len() > max {
            diagnostics
                .push(raw.value.warning(format_args!("the game keeps only {max} characters")));
        }
        *self = latin1::decode(&bytes[..bytes.len().min(max)]);
    }
}

impl Bounded for Option<String> {
    fn to_value(&self) -> Value {
        // A number never equals a text, so `None` differs from every `Some`. It is the default, and
        // so is never written.
        self.as_ref().map_or(Value::Number(0), Bounded::to_value)
    }

    fn set_at_most(&mut self, max: usize, raw: Raw<'_>, diagnostics: &mut Diagnostics) {
        self.get_or_insert_default().set_at_most(max, raw, diagnostics);
    }
}

impl<T: Item> Bounded for Vec<T> {
    fn to_value(&self) -> Value {
        elements_value(self.iter().flat_map(T::elements))
    }

    fn set_at_most(&mut self, max: usize, raw: Raw<'_>, diagnostics: &mut Diagnostics) {
        let items = items(raw, T::BYTES, max, diagnostics);
        let items: Self = items.map(|bytes| T::decode(bytes, &raw.value, diagnostics)).collect();
        if items.is_empty() {
            self.truncate(1);
        } else {
            *self = items;
        }
    }
}

/// What a list can hold.
pub(super) trait Item {
    const BYTES: usize;
    fn elements(&self) -> &[Element];
    fn decode(bytes: &[u8], at: &Reader<'_>, diagnostics: &mut Diagnostics) -> Self;
}

impl Item for Element {
    const BYTES: usize = 2;

    fn elements(&self) -> &[Element] {
        std::slice::from_ref(self)
    }

    fn decode(bytes: &[u8], at: &Reader<'_>, diagnostics: &mut Diagnostics) -> Self {
        element(u16::from_be_bytes([bytes[0], bytes[1]]), at, diagnostics)
    }
}

impl Item for Content {
    const BYTES: usize = 9 * Element::BYTES;

    fn elements(&self) -> &[Element] {
        self.as_flattened()
    }

    fn decode(bytes: &[u8], at: &Reader<'_>, diagnostics: &mut Diagnostics) -> Self {
        let mut cell = |index| Element::decode(&bytes[index * Element::BYTES..], at, diagnostics);
        std::array::from_fn(|y| std::array::from_fn(|x| cell(3 * y + x)))
    }
}

fn elements_value<'a>(elements: impl IntoIterator<Item = &'a Element>) -> Value {
    let elements = elements.into_iter();
    let mut bytes = Vec::with_capacity(Element::BYTES * elements.size_hint().0);
    elements.for_each(|element| bytes.u16(element.number()));
    Value::Bytes(bytes)
}

fn items<'a>(
    raw: Raw<'a>,
    size: usize,
    max: usize,
    diagnostics: &mut Diagnostics,
) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let items = raw.value.rest().chunks_exact(size);
    if !(1..=max).contains(&items.len()) {
        let message = format!("expected a list of 1 to {max} items, found {}", items.len());
        diagnostics.push(raw.value.warning(message));
    }
    items.take(max)
}
