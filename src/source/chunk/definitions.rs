//! The custom elements and groups that a library brings, under the numbers that it gives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use enumset::EnumSet;

use super::artwork::Artwork;
use crate::diag::{Diagnostic, Span};
use crate::model::element::{Element, Property};
use crate::model::level::{CustomElement, Envelope, Group, Level, Version};
use crate::model::sorted::{VecMap, VecSet};
use crate::source::syntax::element_among;
use crate::source::text::Origins;

/// The designer's own elements. They take the lowest numbers; a machine takes what is left.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    pub(super) scope: Scope,
    customs: Vec<CustomElement>,
    groups: Vec<Group>,
    details: VecMap<Element, Details>,
    /// The messages that rooms have brought.
    pub(super) envelopes: VecMap<Element, Envelope>,
    /// What each is in a mirrored room, or none if it cannot be in one.
    pub(super) images: VecMap<Element, Option<Element>>,
}

/// What the elements are called: in the library, or inside one chunk.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    pub names: BTreeMap<String, Element>,
    /// By file, the numbers that pasted blocks had in their level; `None` if two had the same.
    pub pasted: BTreeMap<(String, Element), Option<Element>>,
}

impl Scope {
    /// The element that had `number`, in the file of `place`.
    pub fn pasted(&self, place: &Span, number: Element) -> Option<Element> {
        *self.pasted.get(&(place.source().name().to_owned(), number))?
    }
}

/// What is known of an element besides its definition.
#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    /// The line of each page, if it comes from text.
    pub pages: Vec<Span>,
    /// What an element shows and plays whose `graphic` is this one.
    pub artwork: Option<Arc<Artwork>>,
    /// Whether its `graphic` is a number of another level, and so no element of the library.
    pub has_numbered_look: bool,
    pub is_private: bool,
    /// Whether a placed room has taken this private element.
    pub is_placed: bool,
}

impl Definitions {
    /// What bears on play, which is the same wherever the blocks stand in their files.
    pub fn behaviour(&self) -> (&[CustomElement], &[Group]) {
        (&self.customs, &self.groups)
    }

    pub fn custom(&self, element: Element) -> Option<&CustomElement> {
        self.customs.get(element.custom_number()? - 1)
    }

    pub fn custom_mut(&mut self, element: Element) -> Option<&mut CustomElement> {
        self.customs.get_mut(element.custom_number()? - 1)
    }

    pub fn group(&self, element: Element) -> Option<&Group> {
        self.groups.get(element.group_number()? - 1)
    }

    /// How many custom elements are taken.
    pub fn custom_count(&self) -> usize {
        self.customs.len()
    }

    /// Gives `custom` the next free number.
    pub fn add_custom(&mut self, custom: CustomElement) -> Result<Element, Diagnostic> {
        has_room(self.customs.len(), Element::CUSTOM_COUNT, "custom elements")?;
        self.customs.push(custom);
        Ok(Element::custom(self.customs.len()))
    }

    /// Gives `group` the next free number.
    pub fn add_group(&mut self, group: Group) -> Result<Element, Diagnostic> {
        has_room(self.groups.len(), Element::GROUP_COUNT, "groups")?;
        self.groups.push(group);
        Ok(Element::group(self.groups.len()))
    }

    /// Takes a number for a copy of `element`, which has its details and is yet to be defined.
    pub(super) fn add_copy_of(&mut self, element: Element) -> Result<Element, Diagnostic> {
        let copy = match element.is_custom() {
            true => self.add_custom(CustomElement::default())?,
            false => self.add_group(Group::default())?,
        };
        *self.details_mut(copy) = self.details_mut(element).clone();
        Ok(copy)
    }

    /// How many groups are taken.
    pub fn group_count(&self) -> usize {
        self.groups.len()
    }

    pub(super) fn set_custom(&mut self, element: Element, custom: CustomElement) {
        self.customs[element.custom_number().expect("it is a custom element") - 1] = custom;
    }

    pub(super) fn set_group(&mut self, element: Element, group: Group) {
        self.groups[element.group_number().expect("it is a group") - 1] = group;
    }

    pub fn details(&self) -> &VecMap<Element, Details> {
        &self.details
    }

    pub(super) fn details_mut(&mut self, element: Element) -> &mut Details {
        self.details.entry(element).or_default()
    }

    pub(super) fn artwork(&self, element: Element) -> Option<&Arc<Artwork>> {
        self.details.get(&element)?.artwork.as_ref()
    }

    /// The name and the lines of each element that the designer has brought.
    pub fn origins(&self) -> Origins {
        let details = self.details.iter();
        let mut origins: Origins =
            details.map(|(&it, of)| (it, (None, of.pages.clone()))).collect();
        for (name, &element) in &self.scope.names {
            origins.entry(element).or_default().0 = Some(name.clone());
        }
        origins
    }

    /// Whether a chunk keeps `element` to itself.
    pub fn is_private(&self, element: Element) -> bool {
        self.details.get(&element).is_some_and(|it| it.is_private)
    }

    fn members(&self, element: Element) -> Vec<Element> {
        self.group(element).map_or(Vec::new(), |group| group.members.clone())
    }

    /// The designer's element of this name, which is in lower case.
    pub fn get(&self, name: &str) -> Option<Element> {
        self.scope.names.get(name).copied()
    }

    /// The built-in element or the designer's own that `name` names, in any letter case.
    fn named(&self, name: &Span) -> Result<Element, Diagnostic> {
        if let Some(own) = self.get(&name.text().to_lowercase()) {
            return Ok(own);
        }
        let element = element_among(name, self.scope.names.keys().map(String::as_str))?;
        if element.is_custom() || element.is_group() {
            return self.scope.pasted(name, element).ok_or_else(|| {
                Diagnostic::error(format!("`{element}` has no meaning in a library"))
                    .at(name)
                    .note("a number holds where exactly one pasted block of the file has it")
                    .hint("the compiler picks the numbers: define `element NAME { … }` and use its name")
            });
        }
        Ok(element)
    }

    /// The element that `name` names, if a compiled level can hold it.
    pub fn placeable(&self, name: &Span) -> Result<Element, Diagnostic> {
        let element = match self.named(name)? {
            // The game makes it that on loading.
            Element::SP_EMPTY_SPACE => Element::EMPTY_SPACE,
            element => element,
        };
        let reason = if element >= Element::BDX_EMPTY_SPACE {
            format!(
                "is newer than game version {}, which compiled levels are for",
                Version::COMPILED
            )
        } else if element.has(Property::Obsolete) {
            "is obsolete".to_owned()
        } else if element == Element::FROM_LEVEL_TEMPLATE {
            "needs a template, and a compiled level has none".to_owned()
        } else {
            return Ok(element);
        };
        Err(Diagnostic::error(format!("`{element}` {reason}"))
            .at(name)
            .hint("draw with an element that the game's editor offers"))
    }

    /// The element that `name` names, if a cell of a compiled level can hold it.
    pub fn drawable(&self, name: &Span) -> Result<Element, Diagnostic> {
        let element = self.placeable(name)?;
        self.check_drawable(element).map_err(|error| error.at(name)).map(|()| element)
    }

    /// Checks that a cell with `element` comes to hold a real element.
    pub(super) fn check_drawable(&self, element: Element) -> Result<(), Diagnostic> {
        let within = closure([element], |group| self.members(group));
        let in_group = if element.is_group() { ", and not in a group on the map" } else { "" };
        if let Some(reference) = within.iter().find(|it| it.is_reference()) {
            let message = format!("`{reference}` has a meaning on a change page only{in_group}");
            return Err(Diagnostic::error(message).hint("name the element that the map is to hold"));
        }
        Ok(())
    }

    /// Whether `element` is a group among its own members, or among theirs.
    pub(super) fn contains_itself(&self, element: Element) -> bool {
        closure(self.members(element), |member| self.members(member)).contains(&element)
    }

    /// The properties of a built-in element, or of one of the designer's.
    pub fn properties(&self, element: Element) -> EnumSet<Property> {
        self.custom(element).map_or_else(|| element.properties(), |custom| custom.properties)
    }

    /// What `element` can be once it is placed: itself, or a group's members.
    pub fn outcomes(&self, element: Element) -> impl Iterator<Item = Element> + use<> {
        // Layouts ask this of every cell, so a plain element allocates nothing.
        let members = element.is_group().then(|| closure([element], |group| self.members(group)));
        let members = members.map_or_else(Vec::new, Vec::from_iter);
        std::iter::once(element).chain(members).filter(|it| !it.is_group())
    }

    /// `elements`, and all that their definitions refer to.
    pub fn with_references(&self, elements: impl IntoIterator<Item = Element>) -> VecSet<Element> {
        closure(elements, |element| {
            let of_custom = self.custom(element).into_iter().flat_map(CustomElement::mentions);
            let of_group = self.members(element);
            of_custom.chain(of_group).map(|other| other.resolved(element)).collect()
        })
    }

    /// Copies into `level` the definitions of `used`, and those that they refer to.
    /// Returns the elements that it defined.
    pub fn install(
        &self,
        level: &mut Level,
        used: impl IntoIterator<Item = Element>,
    ) -> VecSet<Element> {
        let mut installed = self.with_references(used);
        installed.retain(|&element| {
            if let (Some(from), Some(to)) = (self.custom(element), level.custom_mut(element)) {
                to.clone_from(from);
            } else if let (Some(from), Some(to)) = (self.group(element), level.group_mut(element)) {
                to.clone_from(from);
            } else if let Some((number, from)) =
                element.envelope_number().zip(self.envelopes.get(&element))
            {
                level.envelopes[number - 1].clone_from(from);
            }
            element.is_custom() || element.is_group()
        });
        installed
    }
}

fn has_room(used: usize, most: usize, what: &str) -> Result<(), Diagnostic> {
    if used < most {
        return Ok(());
    }
    Err(Diagnostic::error(format!("a level has room for {most} {what}, and this library has more"))
        .hint("leave out the files that this floor does not use"))
}

/// `roots`, and every element reachable from them through `next`.
pub(super) fn closure(
    roots: impl IntoIterator<Item = Element>,
    next: impl Fn(Element) -> Vec<Element>,
) -> VecSet<Element> {
    let mut found: VecSet<Element> = roots.into_iter().collect();
    let mut pending: Vec<Element> = found.iter().copied().collect();
    while let Some(element) = pending.pop() {
        pending.extend(next(element).into_iter().filter(|&other| found.insert(other)));
    }
    found
}
