//! From `element`, `group` and `template` blocks to a library's definitions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Definitions;
use super::artwork::Artwork;
use super::family::{Declaration, Families, Kind};
use crate::diag::{Diagnostic, Diagnostics, Span};
use crate::model::element::Element;
use crate::model::level::{CustomElement, Group, OptionalElement};
use crate::model::sorted::VecMap;
use crate::source::syntax::Block;
use crate::source::text::{description_of, page_spans, parse_custom, parse_group};

/// Adds the elements that `blocks` declare, and returns them with the families that they make
/// inside `outer`. They may name each other in any order, and are numbered in the order given, so
/// that `next_ce_1` means the next `element` block.
pub(super) fn declare(
    blocks: &[Block],
    outer: Option<Arc<Families>>,
    definitions: &mut Definitions,
    diagnostics: &mut Diagnostics,
) -> (Vec<Element>, Families) {
    let mut families = Families { own: BTreeMap::new(), outer };
    let mut declared = Vec::new();
    let mut pasted = BTreeMap::new();
    for block in blocks {
        let Some(declaration) = diagnostics.keep(Declaration::parse(block)) else { continue };
        let declaration = Arc::new(declaration);
        let added = add(&declaration, &mut families, definitions);
        let Some(element) = diagnostics.keep(added).flatten() else { continue };
        if let Some(number) = declaration.pasted {
            let key = (declaration.name.source().name().to_owned(), number);
            pasted.entry(key).and_modify(|it| *it = None).or_insert(Some(element));
        }
        declared.push((element, declaration));
    }
    definitions.scope.pasted.extend(pasted);

    let mut artworks = VecMap::new();
    for (element, declaration) in &declared {
        let Some(mut expansion) = diagnostics.keep(families.expand(declaration)) else { continue };
        let mut faults = diagnostics.for_part();
        if element.is_custom() {
            let artwork = Artwork::take(&mut expansion.block, &mut faults);
            artworks.extend(artwork.map(|it| (*element, it)));
        }
        define(*element, declaration, &mut expansion.block, definitions, &mut faults);
        diagnostics.extend(faults.into_iter().map(|fault| expansion.explain(fault)));
    }
    dress(artworks, definitions);
    let elements: Vec<_> = declared.iter().map(|(element, _)| *element).collect();
    for (element, declaration) in &declared {
        diagnostics.keep(check_references(*element, &declaration.name, &elements, definitions));
    }
    (elements, families)
}

/// Gives `declaration` its name and, unless it is a template, its number.
fn add(
    declaration: &Arc<Declaration>,
    families: &mut Families,
    definitions: &mut Definitions,
) -> Result<Option<Element>, Diagnostic> {
    let (key, name) = (declaration.key(), &declaration.name);
    if declaration.is_named() {
        if let Some(first) = families.own.get(&key) {
            let hint = match families.outer {
                Some(_) => "rename or remove one",
                None => "all files of a library share their elements; rename or remove one",
            };
            return Err(Diagnostic::error(format!("two elements are named `{key}`"))
                .at(name)
                .related(&first.name, "the first")
                .hint(hint));
        }
        families.own.insert(key.clone(), Arc::clone(declaration));
    }
    let element = match declaration.kind {
        Kind::Template => return Ok(None),
        Kind::Group => definitions.add_group(Group::default()),
        Kind::Element => definitions.add_custom(CustomElement::default()),
    };
    let element = element.map_err(|error| error.at(name))?;
    if declaration.is_named() {
        definitions.scope.names.insert(key, element);
    }
    Ok(Some(element))
}

fn define(
    element: Element,
    declaration: &Declaration,
    block: &mut Block,
    definitions: &mut Definitions,
    diagnostics: &mut Diagnostics,
) {
    let numbered = take_numbered_graphic(block, definitions);
    let resolve = |name: &Span| definitions.placeable(name);
    let description = declaration.is_named().then(|| description_of(declaration.name.text()));
    if element.is_group() {
        let mut group = parse_group(block, &resolve, diagnostics);
        group.description = group.description.or(description);
        group.graphic = numbered.unwrap_or(group.graphic);
        return definitions.set_group(element, group);
    }
    let mut custom = parse_custom(block, Artwork::KEYS, &resolve, diagnostics);
    custom.description = custom.description.or(description);
    custom.graphic = numbered.unwrap_or(custom.graphic);
    if let Some(number) = declaration.pasted {
        // `next_ce_1` meant the next number of the level, which need not be the next block.
        let mut absolute = custom.clone();
        absolute.resolve_relative(number);
        for (own, meant) in custom.elements_mut().zip(absolute.elements()) {
            if *own != meant && *own != Element::SELF {
                *own = definitions.scope.pasted(&declaration.name, meant).unwrap_or(*own);
            }
        }
    }
    definitions.set_custom(element, custom);
    let details = definitions.details_mut(element);
    (details.pages, details.has_numbered_look) = (page_spans(block), numbered.is_some());
}

/// Takes `graphic = custom_5` out of `block`, unless a pasted block had that number. It then means
/// the artwork of that number, and no element of the library.
fn take_numbered_graphic(block: &mut Block, definitions: &Definitions) -> Option<OptionalElement> {
    let (index, graphic) = block.items.iter().enumerate().find_map(|(index, item)| {
        let mut cursor = item.statement()?.cursor();
        let enabled = cursor.eat("graphic =").then(|| !cursor.eat("unused"))?;
        let word = cursor.word("").ok().filter(|_| cursor.at_end())?;
        let element = Element::from_token(&word.text().to_lowercase())?;
        let is_numbered = (element.is_custom() || element.is_group())
            && definitions.scope.pasted(&word, element).is_none();
        is_numbered.then_some((index, OptionalElement { enabled, element }))
    })?;
    block.items.remove(index);
    Some(graphic)
}

/// Makes each element that has artwork show its own number, under which the artwork is listed.
fn dress(artworks: VecMap<Element, Artwork>, definitions: &mut Definitions) {
    for (&element, artwork) in &artworks {
        let (mut artwork, mut custom) = (artwork.clone(), definitions.custom(element).cloned());
        let Some(custom) = &mut custom else { continue };
        let shown = std::mem::replace(&mut custom.graphic, OptionalElement::on(element)).get();
        let named = shown.filter(|_| !definitions.details_mut(element).has_numbered_look);
        match named.and_then(|it| artworks.get(&it).or(definitions.artwork(it).map(|it| &**it))) {
            Some(other) => artwork.inherit(other),
            None => artwork.like = shown,
        }
        definitions.set_custom(element, custom.clone());
        let details = definitions.details_mut(element);
        (details.artwork, details.has_numbered_look) = (Some(Arc::new(artwork)), false);
    }
}

fn check_references(
    element: Element,
    name: &Span,
    siblings: &[Element],
    definitions: &Definitions,
) -> Result<(), Diagnostic> {
    let own = i32::from(element.number());
    let strays = |other: &Element| {
        let number = own + i32::from(other.number()) - i32::from(Element::SELF.number());
        other.is_relative()
            && !siblings.iter().any(|it| it.is_custom() && i32::from(it.number()) == number)
    };
    if let Some(stray) = definitions.custom(element).and_then(|it| it.elements().find(strays)) {
        return Err(Diagnostic::error(format!("`{stray}` points past the library's elements"))
            .at(name)
            .note("inside a chunk, only that chunk's elements count")
            .hint("it counts `element` blocks; name the element that you mean instead"));
    }
    if definitions.contains_itself(element) {
        return Err(Diagnostic::error(format!("group `{}` contains itself", name.text()))
            .at(name)
            .hint("take it out of its own members, and out of theirs"));
    }
    Ok(())
}
