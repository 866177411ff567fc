//! Which entry of the artwork shows an element in each of its poses.

use rustc_hash::FxHashMap;

use super::poses::Action;
use crate::model::element::{Element, Property};
use crate::model::grid::Direction;
use crate::render::artwork::{Animation, Artwork};

/// An element that does something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Subject {
    pub element: Element,
    pub action: Action,
    pub heading: Option<Direction>,
}

/// An element's picture, or the ragged edge that sand has where it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Body,
    Edge,
}

/// The animations that have been asked for, by number.
pub(super) struct Animations<'a> {
    artwork: Artwork<'a>,
    pub all: Vec<Animation>,
    numbers: FxHashMap<(Subject, Part), Option<usize>>,
}

impl<'a> Animations<'a> {
    pub fn new(artwork: Artwork<'a>) -> Self {
        Self { artwork, all: Vec::new(), numbers: FxHashMap::default() }
    }

    pub fn number(&mut self, subject: Subject, part: Part) -> Option<usize> {
        *self.numbers.entry((subject, part)).or_insert_with(|| {
            self.all.push(find(self.artwork, subject, part)?);
            Some(self.all.len() - 1)
        })
    }
}

fn find(artwork: Artwork<'_>, subject: Subject, part: Part) -> Option<Animation> {
    let Subject { element, action, .. } = subject;
    let like = |key| {
        let element = Element::from_token(artwork.key(element.token(), key)?)?;
        entry(artwork, Subject { element, ..subject }, part)
    };
    entry(artwork, subject, part).or_else(|| match (part, action) {
        (Part::Edge, _) => like("crumbled_like"),
        (_, Action::Digging) => like("diggable_like"),
        (_, Action::Exploding) => {
            let is_supaplex = element.has(Property::SpElement) && element != Element::EMPTY_SPACE;
            let family = is_supaplex.then(|| artwork.animation("[sp_default].exploding"));
            family.flatten().or_else(|| artwork.animation("[default].exploding"))
        }
        _ => None,
    })
}

/// The most exact of an element's own entries. A set that redefines `rock` also does away with the
/// game's `rock.moving.left`.
fn entry(artwork: Artwork<'_>, subject: Subject, part: Part) -> Option<Animation> {
    let Subject { element, action, heading } = subject;
    let heading = heading.unwrap_or(Direction::Down);
    let mut names = vec![format!("{element}.{action}.{heading}"), format!("{element}.{action}")];
    if let Action::TurningFrom(_) = action {
        names.extend([format!("{element}.turning.{heading}"), format!("{element}.turning")]);
    }
    let vanishes = matches!(action, Action::Digging | Action::Collecting | Action::Exploding);
    let is_player = element.has(Property::Player) || element == Element::SP_MURPHY;
    if !vanishes || (is_player && action != Action::Exploding) {
        names.extend([format!("{element}.{heading}"), element.to_string()]);
    }
    let ending = if part == Part::Edge { ".CRUMBLED" } else { "" };
    let applies =
        |name: &String| artwork.is_redefined(name) || !artwork.is_redefined(element.token());
    names
        .into_iter()
        .map(|name| name + ending)
        .filter(applies)
        .find_map(|it| artwork.animation(&it))
}
