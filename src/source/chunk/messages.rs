//! A room's own text for its envelopes.

use super::{Chunk, Definitions, Message};
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::element::Element;
use crate::source::syntax::{Block, Item};
use crate::source::text::parse_envelope;

/// Reads `envelope { … }` or `envelope 2 { … }` into `chunk`.
pub(super) fn parse(
    block: &Block,
    chunk: &mut Chunk,
    definitions: &Definitions,
    diagnostics: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    let (mut head, span) = (block.head.cursor(), block.head.span());
    head.expect("envelope")?;
    let number = head.at_number().then(|| head.number(1..=4)).transpose()?;
    head.finish()?;
    let element = Element::envelopes().nth(number.unwrap_or(1) - 1).expect("there are four");
    if let Some(first) = chunk.messages.iter().find(|it| it.element == element) {
        return Err(Diagnostic::error(format!("this chunk has two texts for `{element}`"))
            .at(&span)
            .related(&first.span, "the first")
            .hint("number them, as in `envelope 2 {`"));
    }
    let mut envelope = parse_envelope(block, &|name| definitions.placeable(name), diagnostics);
    // A block with a number reads as `convert` prints it.
    let mut lines = block.items.iter().filter_map(Item::statement);
    envelope.autowrap |= number.is_none() && !lines.any(|it| it.cursor().eat("autowrap"));
    chunk.messages.push(Message { element, envelope, span });
    Ok(())
}

/// The envelopes that `chunk` draws, or that its private elements mention.
pub(super) fn mentioned(chunk: &Chunk, definitions: &Definitions) -> Vec<Element> {
    let drawn = chunk.cells.cells().iter().flat_map(|cell| cell.fill.choices());
    let customs = chunk.private.iter().filter_map(|&it| definitions.custom(it));
    let named = customs.flat_map(|it| it.mentions());
    let groups = chunk.private.iter().filter_map(|&it| definitions.group(it));
    let all = drawn.chain(named).chain(groups.flat_map(|it| it.members.iter().copied()));
    all.filter(|it| it.envelope_number().is_some()).collect()
}

/// Whether `chunk` holds `envelope`, or anything that refers to it.
pub(super) fn leads_to(chunk: &Chunk, envelope: Element, definitions: &Definitions) -> bool {
    let drawn = chunk.cells.cells().iter().flat_map(|cell| cell.fill.choices());
    definitions.with_references(drawn.chain(chunk.private.iter().copied())).contains(&envelope)
}

/// Refuses the messages of `chunk` that it has no envelope for.
pub(super) fn check_used(chunk: &Chunk, definitions: &Definitions, diagnostics: &mut Diagnostics) {
    for Message { element, span, .. } in &chunk.messages {
        if !leads_to(chunk, *element, definitions) {
            let error = Diagnostic::error(format!("this chunk has no `{element}` for the text"));
            diagnostics.push(
                error.at(span).hint(format!("draw one, with `legend {{ '?' = {element} }}`")),
            );
        }
    }
}
