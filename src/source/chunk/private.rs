//! Giving each copy of a room its own private elements.

use super::{Chunk, Definitions};
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::level::OptionalElement;
use crate::model::sorted::VecMap;

/// The elements that take the places of others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Renumbering(pub VecMap<Element, Element>);

impl Renumbering {
    pub fn get(&self, element: Element) -> Element {
        self.0.get(&element).copied().unwrap_or(element)
    }

    /// `chunk` with its cells and its list of private elements renumbered.
    pub fn chunk(&self, chunk: &Chunk) -> Chunk {
        let mut chunk = chunk.clone();
        for pos in chunk.cells.rect().positions() {
            chunk.cells[pos].fill = chunk.cells[pos].fill.map(|it| self.get(it));
        }
        chunk.private.iter_mut().for_each(|it| *it = self.get(*it));
        chunk
    }

    /// Writes the definition of `from`, with what it refers to renumbered, to the new number of
    /// `from`. Its look stays, since artwork goes by number.
    pub(super) fn define(&self, from: Element, definitions: &mut Definitions) {
        let to = self.get(from);
        if let Some(mut custom) = definitions.custom(from).cloned() {
            let look = custom.graphic.get().unwrap_or(from);
            custom.resolve_relative(from);
            custom.elements_mut().for_each(|it| *it = self.get(*it));
            if custom.graphic.enabled || to != from {
                custom.graphic = OptionalElement::on(look);
            }
            definitions.set_custom(to, custom);
        } else if let Some(mut group) = definitions.group(from).cloned() {
            group.members.iter_mut().for_each(|it| *it = self.get(*it));
            definitions.set_group(to, group);
        }
    }
}

impl Definitions {
    /// The numbers for the next placed copy of `chunk`. The first keeps those of the library.
    pub fn place(&mut self, chunk: &Chunk) -> Result<Renumbering, Diagnostic> {
        let Some(&first) = chunk.private.first() else { return Ok(Renumbering::default()) };
        match std::mem::replace(&mut self.details_mut(first).is_placed, true) {
            true => self.copy_private(chunk),
            false => Ok(Renumbering::default()),
        }
    }

    /// The private elements of `chunk`, and then those that only its mirror image has.
    pub(super) fn private_with_twins(&self, chunk: &Chunk) -> Vec<Element> {
        let images = chunk.private.iter().map(|&it| self.mirrored(it));
        let twins = images.filter(|it| !chunk.private.contains(it));
        chunk.private.iter().copied().chain(twins).collect()
    }

    fn copy_private(&mut self, chunk: &Chunk) -> Result<Renumbering, Diagnostic> {
        let private = self.private_with_twins(chunk);
        let customs = private.iter().filter(|it| it.is_custom()).count();
        let budgets = [
            ("custom elements", customs, Element::CUSTOM_COUNT - self.custom_count()),
            ("groups", private.len() - customs, Element::GROUP_COUNT - self.group_count()),
        ];
        if let Some((what, needed, left)) = budgets.into_iter().find(|it| it.1 > it.2) {
            return Err(Diagnostic::error(format!(
                "another copy of `{}` needs {needed} {what}, and the level has {left} left",
                chunk.name
            ))
            .maybe_at(chunk.span.as_ref())
            .hint("limit it with `appears`, or move elements that copies can share out of it"));
        }
        let mut numbers = Renumbering::default();
        for &element in &private {
            numbers.0.insert(element, self.add_copy_of(element)?);
        }
        private.iter().for_each(|&element| numbers.define(element, self));
        Ok(numbers)
    }
}
