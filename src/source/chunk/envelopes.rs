//! The messages that rooms bring, shared out over the game's four envelopes.

use std::borrow::Cow;

use super::messages::mentioned;
use super::private::Renumbering;
use super::{Chunk, Library, Message};
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::level::Envelope;
use crate::model::sorted::{Order, VecMap};

/// What one of the four envelopes is taken for.
struct Taken<'a> {
    /// `None` if no room may share it.
    envelope: Option<&'a Envelope>,
    by: String,
}

impl Library {
    /// The library with an envelope for each message of the chunks that `may_appear`. Equal
    /// messages share one. `reserved` are those that the floor has other uses for, with the user.
    pub fn with_envelopes(
        &self,
        may_appear: &dyn Fn(&Chunk) -> bool,
        reserved: &[(Element, &str)],
    ) -> Result<Cow<'_, Self>, Diagnostic> {
        let chunks = || self.chunks.iter().enumerate().filter(|(_, chunk)| may_appear(chunk));
        let mut messages: Vec<_> = chunks()
            .flat_map(|(index, chunk)| chunk.messages.iter().map(move |it| (index, it)))
            .collect();
        if messages.is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        let mut taken: VecMap<_, _> = (reserved.iter())
            .map(|&(element, by)| (element, Taken { envelope: None, by: by.to_owned() }))
            .collect();
        for (_, chunk) in chunks() {
            let mut blank = mentioned(chunk, &self.definitions);
            blank.retain(|&element| chunk.messages.iter().all(|it| it.element != element));
            for element in blank {
                let by = format!("`{}`, which gives it no text", chunk.name);
                taken.entry(element).or_insert(Taken { envelope: None, by });
            }
        }

        // A shared element cannot follow each room's envelope to another number.
        let definitions = &self.definitions;
        let drawn = chunks().flat_map(|(_, chunk)| chunk.cells.cells());
        let mut shared = definitions.with_references(drawn.flat_map(|cell| cell.fill.choices()));
        shared.retain(|&it| (it.is_custom() || it.is_group()) && !definitions.is_private(it));
        let pinned = definitions.with_references(shared);
        let can_move = |message: &Message| !pinned.contains(&message.element);

        messages.order_by_key(|(_, message)| can_move(message));
        let mut numbers: VecMap<usize, Renumbering> = VecMap::new();
        for (index, message) in messages {
            let (own, name) = (message.element, &self.chunks[index].name);
            let mut places =
                [own].into_iter().chain(Element::envelopes().filter(|_| can_move(message)));
            let is_same = |it: &Element| {
                taken.get(it).is_some_and(|it| it.envelope == Some(&message.envelope))
            };
            match places.clone().find(is_same).or(places.find(|it| !taken.contains_key(it))) {
                Some(place) => {
                    let (envelope, by) = (Some(&message.envelope), format!("`{name}`"));
                    taken.entry(place).or_insert(Taken { envelope, by });
                    numbers.entry(index).or_default().0.insert(own, place);
                }
                None if can_move(message) => return Err(no_envelope_left(name, message, &taken)),
                None => {
                    let by = &taken[&own].by;
                    return Err(Diagnostic::error(format!(
                        "the `{own}` of `{name}` is taken by {by}"
                    ))
                    .at(&message.span)
                    .note("a shared element refers to it, so its text cannot go into another")
                    .hint("use another of the four envelopes for one of the two"));
                }
            }
        }

        let mut library = self.clone();
        for (index, numbers) in numbers {
            let chunk = &self.chunks[index];
            library.chunks[index] = numbers.chunk(chunk);
            chunk.private.iter().for_each(|&it| numbers.define(it, &mut library.definitions));
        }
        let texts =
            taken.into_iter().filter_map(|(element, it)| Some((element, it.envelope?.clone())));
        library.definitions.envelopes = texts.collect();
        Ok(Cow::Owned(library))
    }
}

fn no_envelope_left(
    room: &str,
    message: &Message,
    taken: &VecMap<Element, Taken<'_>>,
) -> Diagnostic {
    let error =
        Diagnostic::error(format!("a level has four envelopes, and none is left for `{room}`"))
            .at(&message.span)
            .hint("give two rooms the same text, or keep them apart with `floors` or tags");
    taken.iter().fold(error, |error, (element, it)| {
        error.note(format!("`{element}` is taken by {}", it.by))
    })
}
