//! Reading a value into any type that serde knows. What does not fit arrives here as data, so the
//! messages are this crate's own.

use std::fmt::Display;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor};

use super::node::{Content, Node};
use crate::diag::{Diagnostic, Span, Spanned};

impl Node {
    /// Text, a flag, a number, a list, or an enum by its name in any letter case.
    pub fn read<T: DeserializeOwned>(&self) -> Result<Spanned<T>, Diagnostic> {
        match T::deserialize(Reader(self)) {
            Ok(value) => Ok(Spanned { value, span: self.span.clone() }),
            Err(Mismatch { wanted, span }) => {
                Err(wanted.error(span.as_ref().unwrap_or(&self.span)))
            }
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{wanted:?}")]
struct Mismatch {
    wanted: Wanted,
    /// The innermost value that does not fit.
    span: Option<Span>,
}

#[derive(Debug)]
enum Wanted {
    Text,
    Name {
        names: &'static [&'static str],
        found: Option<String>,
    },
    /// As the type describes itself, such as "a boolean".
    Described(String),
    /// The type has a whole message of its own.
    Message(String),
}

impl Wanted {
    fn error(self, span: &Span) -> Diagnostic {
        let expected = |what: &str| {
            Diagnostic::error(format!("expected {what}, found {}", span.text())).at(span)
        };
        match self {
            Self::Text => expected("a string").hint("put text between double quotes"),
            Self::Name { names, found } => {
                let error = expected(&format!("one of `{}`", names.join("`, `")));
                match found {
                    Some(found) => error.suggest(&found, names),
                    None => error,
                }
            }
            Self::Described(what) => expected(&what),
            Self::Message(message) => Diagnostic::error(message).at(span),
        }
    }
}

impl Mismatch {
    fn described(expected: &dyn Expected) -> Self {
        Self { wanted: Wanted::Described(expected.to_string()), span: None }
    }
}

impl de::Error for Mismatch {
    fn custom<T: Display>(message: T) -> Self {
        Self { wanted: Wanted::Message(message.to_string()), span: None }
    }

    fn invalid_type(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::described(expected)
    }

    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::described(expected)
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        Self::described(expected)
    }
}

struct Reader<'a>(&'a Node);

impl Reader<'_> {
    fn mismatch(&self, wanted: Wanted) -> Mismatch {
        Mismatch { wanted, span: Some(self.0.span.clone()) }
    }
}

impl IntoDeserializer<'_, Mismatch> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let read = match &self.0.content {
            Content::Object(members) => visitor.visit_map(MapDeserializer::new(
                members.iter().map(|(key, value)| (key.value.as_str(), Reader(value))),
            )),
            Content::Array(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.iter().map(Reader)))
            }
            Content::Text(text) => visitor.visit_str(text),
            &Content::Integer(number) => match i64::try_from(number) {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => visitor.visit_i128(number),
            },
            &Content::Float(number) => visitor.visit_f64(number),
            &Content::Flag(flag) => visitor.visit_bool(flag),
            Content::Null | Content::Other => Err(Mismatch::described(&visitor)),
        };
        read.map_err(|error| if error.span.is_some() { error } else { self.mismatch(error.wanted) })
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match &self.0.content {
            Content::Text(text) => visitor.visit_str(text),
            _ => Err(self.mismatch(Wanted::Text)),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let found = self.0.text().ok().map(|text| text.value);
        match names
            .iter()
            .find(|name| found.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name)))
        {
            Some(name) => visitor.visit_enum(name.into_deserializer()),
            None => Err(self.mismatch(Wanted::Name { names, found })),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
