//! Moving a level's custom elements and groups into a library, under new numbers.

use super::{Definitions, is_too_new, too_new};
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::level::{CustomElement, Group, Level, OptionalElement};
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::private::Renumbering;

/// Who may use the elements that a level brings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    Library,
    Private,
}

#[derive(Clone, PartialEq)]
enum Definition {
    Custom(Box<CustomElement>),
    Group(Group),
}

impl Definition {
    /// The definition of `element` in `level`, in a form that means the same under any number.
    fn in_level(level: &Level, element: Element) -> Option<Self> {
        let Some(mut custom) = level.custom(element).cloned() else {
            return level.group(element).cloned().map(Self::Group);
        };
        custom.resolve_relative(element);
        if !custom.graphic.enabled {
            custom.graphic = OptionalElement::on(element);
        }
        Some(Self::Custom(Box::new(custom)))
    }

    fn in_library(definitions: &Definitions, element: Element) -> Option<Self> {
        let custom = definitions.custom(element).map(|it| Self::Custom(Box::new(it.clone())));
        custom.or_else(|| definitions.group(element).cloned().map(Self::Group))
    }

    /// Replaces the elements that it refers to. Its graphic stays, since artwork goes by number.
    fn renumber(&mut self, mut number: impl FnMut(Element) -> Element) {
        match self {
            Self::Custom(custom) => {
                let graphic = std::mem::take(&mut custom.graphic);
                custom.elements_mut().for_each(|element| *element = number(*element));
                custom.graphic = graphic;
            }
            Self::Group(group) => group.members.iter_mut().for_each(|it| *it = number(*it)),
        }
    }

    /// The definition with its references blanked out, and the elements that they referred to.
    fn split(mut self) -> (Self, Vec<Element>) {
        let mut references = Vec::new();
        self.renumber(|element| {
            references.push(element);
            Element::EMPTY_SPACE
        });
        (self, references)
    }
}

/// Adds the definitions of `used`, and those that they refer to. It keeps the level's order,
/// because the game passes an event to custom elements in the order of their numbers. A definition
/// that the library already has is shared, so that a key from one file opens a lock from another.
pub(super) fn add_definitions(
    level: &Level,
    used: impl Iterator<Item = Element>,
    sharing: Sharing,
    definitions: &mut Definitions,
) -> Result<Renumbering, Diagnostic> {
    let mut wanted = VecMap::new();
    let mut pending: VecSet<Element> = used.collect();
    while let Some(element) = pending.pop_first() {
        let Some(definition) = Definition::in_level(level, element) else { continue };
        let (_, references) = definition.clone().split();
        if let Some(new) = references.iter().find(|&&other| is_too_new(other)) {
            return Err(too_new(&format!("the `{new}` in {element}")));
        }
        wanted.insert(element, definition);
        pending.extend(references.into_iter().filter(|other| !wanted.contains_key(other)));
    }

    let (mut known, free): (Vec<_>, Vec<_>) = (Element::customs().chain(Element::groups()))
        .partition(|&element| Definition::in_library(definitions, element).is_some());
    known.retain(|&it| {
        sharing == Sharing::Library
            && !definitions.is_private(it)
            && definitions.artwork(it).is_none()
    });
    let mut numbers = Renumbering::default();
    for &element in wanted.keys() {
        let twin = |&other: &Element| with_match(&numbers, (element, other), &wanted, definitions);
        numbers = known.iter().find_map(twin).unwrap_or(numbers);
    }
    numbers.0.keys().for_each(|element| _ = wanted.remove(element));
    for kind in [Element::is_custom, Element::is_group] {
        let of_kind = |element: &Element| kind(*element);
        let free = free.iter().copied().filter(of_kind);
        numbers.0.extend(wanted.keys().copied().filter(of_kind).zip(free));
    }
    for mut definition in wanted.into_values() {
        definition.renumber(|element| numbers.get(element));
        let added = match definition {
            Definition::Custom(custom) => definitions.add_custom(*custom)?,
            Definition::Group(group) => definitions.add_group(group)?,
        };
        definitions.details_mut(added).has_numbered_look = true;
    }
    Ok(numbers)
}

/// `numbers` with `pair` added, if the level's element and the library's have the same definition,
/// and so have all the elements that they refer to.
fn with_match(
    numbers: &Renumbering,
    pair: (Element, Element),
    wanted: &VecMap<Element, Definition>,
    definitions: &Definitions,
) -> Option<Renumbering> {
    let (mut numbers, mut pending) = (numbers.clone(), vec![pair]);
    while let Some((own, other)) = pending.pop() {
        let Some(definition) = wanted.get(&own).filter(|_| !numbers.0.contains_key(&own)) else {
            (numbers.get(own) == other).then_some(())?;
            continue;
        };
        let (rest, references) = definition.clone().split();
        let (other_rest, other_references) = Definition::in_library(definitions, other)?.split();
        if rest != other_rest || numbers.0.values().any(|&taken| taken == other) {
            return None;
        }
        numbers.0.insert(own, other);
        pending.extend(references.into_iter().zip(other_references));
    }
    Some(numbers)
}
