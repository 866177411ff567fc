//! The custom elements and groups that a library brings, under the numbers that it gives them.

use std::collections::{BTreeMap, BTreeSet};

use enumset::EnumSet;

use crate::diag::{Diagnostic, Diagnostics, Span};
use crate::model::element::{Element, Property};
use crate::model::level::{CustomElement, Group, Level, Version};
use crate::source::syntax::{Block, element_among};
use crate::source::text::{check_name, description_of, parse_custom, parse_group};

/// The designer's own elements. They take the lowest numbers; a machine takes what is left.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    names: BTreeMap<String, Element>,
    customs: Vec<CustomElement>,
    groups: Vec<Group>,
}

impl Definitions {
    pub fn custom(&self, element: Element) -> Option<&CustomElement> {
        self.customs.get(element.custom_number()? - 1)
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

    /// Adds `element` and `group` blocks. They may name each other in any order, and are numbered
    /// in the order given, so that `next_ce_1` means the next `element` block.
    pub(super) fn define(&mut self, blocks: &[&Block], diagnostics: &mut Diagnostics) {
        let mut firsts = BTreeMap::new();
        let declare = |&block| Some((block, diagnostics.keep(self.declare(block, &mut firsts))?));
        let declared: Vec<_> = blocks.iter().filter_map(declare).collect();
        for (block, (element, name)) in declared {
            let resolve = |name: &Span| self.placeable(name);
            let description = description_of(name.text());
            if let Some(number) = element.custom_number() {
                let mut custom = parse_custom(block, &resolve, diagnostics);
                custom.description.get_or_insert(description);
                self.customs[number - 1] = custom;
            } else if let Some(number) = element.group_number() {
                let mut group = parse_group(block, &resolve, diagnostics);
                group.description.get_or_insert(description);
                self.groups[number - 1] = group;
            }
        }
        for (element, name) in firsts.values() {
            diagnostics.keep(self.check_references(*element, name));
        }
    }

    fn declare(
        &mut self,
        block: &Block,
        firsts: &mut BTreeMap<String, (Element, Span)>,
    ) -> Result<(Element, Span), Diagnostic> {
        let mut head = block.head.cursor();
        let is_group = head.word("a keyword")?.text().eq_ignore_ascii_case("group");
        let name = head.word("a name")?;
        head.finish()
            .map_err(|error| error.hint("give a name only; the compiler picks the number"))?;
        check_name(&name)?;
        let key = name.text().to_lowercase();
        if let Some((_, first)) = firsts.get(&key) {
            return Err(Diagnostic::error(format!("two elements are named `{key}`"))
                .at(&name)
                .related(first, "the first")
                .hint("all files of a library share their elements; rename or remove one"));
        }
        let element = match is_group {
            true => self.add_group(Group::default()),
            false => self.add_custom(CustomElement::default()),
        };
        let element = element.map_err(|error| error.at(&name))?;
        self.names.insert(key.clone(), element);
        firsts.insert(key, (element, name.clone()));
        Ok((element, name))
    }

    fn check_references(&self, element: Element, name: &Span) -> Result<(), Diagnostic> {
        let own = element.custom_number().unwrap_or(0) as i32;
        let strays = |other: &Element| {
            let number = own + i32::from(other.number()) - i32::from(Element::SELF.number());
            other.is_relative() && !(1..=self.customs.len() as i32).contains(&number)
        };
        if let Some(stray) = self.custom(element).and_then(|custom| custom.elements().find(strays))
        {
            return Err(Diagnostic::error(format!("`{stray}` points past the library's elements"))
                .at(name)
                .hint("it counts `element` blocks; name the element that you mean instead"));
        }
        if self.contains_itself(element) {
            return Err(Diagnostic::error(format!("group `{}` contains itself", name.text()))
                .at(name)
                .hint("take it out of its own members, and out of theirs"));
        }
        Ok(())
    }

    fn members(&self, element: Element) -> Vec<Element> {
        self.group(element).map_or(Vec::new(), |group| group.members.clone())
    }

    /// The designer's element of this name, which is in lower case.
    pub fn get(&self, name: &str) -> Option<Element> {
        self.names.get(name).copied()
    }

    /// The built-in element or the designer's own that `name` names, in any letter case.
    fn named(&self, name: &Span) -> Result<Element, Diagnostic> {
        if let Some(own) = self.get(&name.text().to_lowercase()) {
            return Ok(own);
        }
        let element = element_among(name, self.names.keys().map(String::as_str))?;
        if element.is_custom() || element.is_group() {
            return Err(Diagnostic::error(format!("`{element}` has no meaning in a library"))
                .at(name)
                .hint(
                    "the compiler picks the numbers: define `element NAME { … }` and use its name",
                ));
        }
        Ok(element)
    }

    /// The element that `name` names, if a compiled level can hold it.
    pub fn placeable(&self, name: &Span) -> Result<Element, Diagnostic> {
        let element = self.named(name)?;
        let reason = if element >= Element::BDX_EMPTY_SPACE {
            format!(
                "is newer than game version {}, which compiled levels are for",
                Version::COMPILED
            )
        } else if element.has(Property::Obsolete) {
            "is obsolete".to_owned()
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

    /// Copies into `level` the definitions of `used`, and those that they refer to.
    /// Returns the elements that it defined.
    pub fn install(
        &self,
        level: &mut Level,
        used: impl IntoIterator<Item = Element>,
    ) -> BTreeSet<Element> {
        let mut installed = closure(used, |element| {
            // A graphic refers to artwork by number, so the element that it names needs no
            // definition.
            let plain =
                |it: &CustomElement| CustomElement { graphic: Default::default(), ..it.clone() };
            let custom = self.custom(element).map(plain);
            let of_custom = custom.iter().flat_map(CustomElement::elements);
            let of_group = self.members(element);
            of_custom.chain(of_group).map(|other| other.resolved(element)).collect()
        });
        installed.retain(|&element| {
            if let (Some(from), Some(to)) = (self.custom(element), level.custom_mut(element)) {
                to.clone_from(from);
            } else if let (Some(from), Some(to)) = (self.group(element), level.group_mut(element)) {
                to.clone_from(from);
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
fn closure(
    roots: impl IntoIterator<Item = Element>,
    next: impl Fn(Element) -> Vec<Element>,
) -> BTreeSet<Element> {
    let mut found: BTreeSet<Element> = roots.into_iter().collect();
    let mut pending: Vec<Element> = found.iter().copied().collect();
    while let Some(element) = pending.pop() {
        pending.extend(next(element).into_iter().filter(|&other| found.insert(other)));
    }
    found
}
