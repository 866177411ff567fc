//! The element that each colour paints.

use std::collections::BTreeMap;

use super::image::Rgb;
use super::map::Unit;
use crate::diag::{Diagnostic, Diagnostics, Source, Span, Spanned};
use crate::model::element::{Element, Property};
use crate::model::level::{ActionKind, CustomElement, OptionalElement, Page};
use crate::source::chunk::{Cell, Definitions, Fill};
use crate::source::syntax::{self, Item};
use crate::source::text::{description_of, parse_custom};

/// The collisions that need no definition, as the effects of a change page.
const COLLISIONS: [(&str, &str); 6] = [
    ("kill", "kill player trigger"),
    ("explode", "explode"),
    ("exit", "exit player trigger"),
    ("slow", "set speed = slow"),
    ("fast", "set speed = fast"),
    ("shield", "set shield = normal"),
];

/// What a manifest makes of the names in a JSON file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meanings {
    /// The elements of each texture, with their weights.
    pub textures: BTreeMap<String, Vec<(Spanned<String>, u32)>>,
    /// The effects of each collision.
    pub collisions: BTreeMap<String, Spanned<String>>,
}

pub(super) struct Palette(BTreeMap<Rgb, Cell>);

impl Palette {
    pub fn new(
        colors: &BTreeMap<Rgb, Unit>,
        meanings: &Meanings,
        definitions: &mut Definitions,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let cells = colors.iter().map(|(&color, unit)| {
            // A faulty colour is still listed, so that its pixels are not reported too.
            let fill = diagnostics.keep(fill(unit, meanings, definitions));
            let fill = fill.unwrap_or(Fill::One(Element::EMPTY_SPACE));
            (color, Cell { fill, span: Some(unit.texture.span.clone()), connector: None })
        });
        Self(cells.collect())
    }

    pub fn cell(&self, color: Rgb) -> Option<Cell> {
        self.0.get(&color).cloned()
    }

    /// The listed and the reserved colours, each with what it paints.
    fn meanings(&self) -> impl Iterator<Item = (Rgb, &str)> {
        let listed =
            self.0.iter().map(|(&it, cell)| (it, cell.span.as_ref().map_or("", Span::text)));
        listed.chain(Rgb::RESERVED)
    }

    pub fn meaning(&self, color: Rgb) -> Option<&str> {
        self.meanings().find(|&(known, _)| known == color).map(|(_, meaning)| meaning)
    }

    /// The colour among those that is most like `color`, and what it paints.
    pub fn nearest(&self, color: Rgb) -> String {
        let nearest = self.meanings().min_by_key(|(known, _)| known.squared_distance(color));
        nearest.map_or(String::new(), |(known, meaning)| format!("{known}, for {meaning}"))
    }
}

/// The element that quoted text names.
pub(crate) fn element_named(
    name: &Spanned<String>,
    definitions: &Definitions,
) -> Result<Element, Diagnostic> {
    let word = Source::new("", &name.value).span(0..name.value.len());
    definitions.drawable(&word).map_err(|error| error.at(&name.span))
}

fn fill(
    unit: &Unit,
    meanings: &Meanings,
    definitions: &mut Definitions,
) -> Result<Fill, Diagnostic> {
    let texture = &unit.texture;
    let mut choices = match meanings.textures.get(&texture.value) {
        Some(mapped) => (mapped.iter())
            .map(|(name, weight)| Ok((element_named(name, definitions)?, *weight)))
            .collect::<Result<Vec<_>, Diagnostic>>()?,
        None => {
            let element = element_named(texture, definitions).map_err(|error| {
                let note = "a texture is an element, or is mapped to one in [stitch.textures]";
                error.note(note).suggest(&texture.value, meanings.textures.keys())
            })?;
            vec![(element, 1)]
        }
    };
    if let Some(name) = &unit.collision {
        let page = collision(name, unit.is_wall, meanings, definitions)?;
        for (element, _) in &mut choices {
            let custom = colliding(*element, name, unit.is_wall, &page, definitions)?;
            *element = definitions.add_custom(custom).map_err(|error| error.at(&name.span))?;
        }
    }
    match choices[..] {
        [(element, _)] => Ok(Fill::One(element)),
        _ if choices.iter().any(|(element, _)| element.has(Property::Player)) => {
            let error = Diagnostic::error("the player cannot be left to chance").at(&texture.span);
            Err(error.hint("give the player a colour of its own"))
        }
        _ => Ok(Fill::Weighted(choices.into())),
    }
}

/// The page that runs when the player steps on the tile, or walks into the wall.
fn collision(
    name: &Spanned<String>,
    is_wall: bool,
    meanings: &Meanings,
    definitions: &Definitions,
) -> Result<Page, Diagnostic> {
    let built_in = |name: &str| {
        COLLISIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|it| it.1)
    };
    let (effects, span) = match (meanings.collisions.get(&name.value), built_in(&name.value)) {
        (Some(own), _) => (built_in(&own.value).unwrap_or(&own.value), &own.span),
        (None, Some(effects)) => (effects, &name.span),
        (None, None) => {
            let own = meanings.collisions.keys().map(String::as_str);
            let known: Vec<&str> = own.chain(COLLISIONS.map(|(known, _)| known)).collect();
            return Err(Diagnostic::error(format!("no collision is named `{}`", name.value))
                .at(&name.span)
                .note(format!("the collisions are {}", known.join(", ")))
                .hint(format!("add `{} = \"kill\"` or the like to [stitch.collisions]", name.value))
                .suggest(&name.value, known));
        }
    };

    let cause = if is_wall { "pressed" } else { "entered" };
    let source = Source::new("", &format!("element tile {{ when {cause} by player: {effects} }}"));
    let mut faults = Diagnostics::new();
    let pages = match &syntax::parse(&source, &mut faults)[..] {
        [Item::Block(block)] if block.items.len() == 1 => {
            parse_custom(block, &[], &|name| definitions.placeable(name), &mut faults).pages
        }
        _ => Vec::new(),
    };
    match (faults.into_iter().next(), pages.into_iter().next()) {
        (None, Some(page)) => Ok(page),
        (Some(fault), _) => Err(Diagnostic { related: Vec::new(), ..fault.at(span) }),
        (None, None) => Err(Diagnostic::error("expected the effects of one change page")
            .at(span)
            .hint(r#"write one line, such as "set score + 10, change to empty_space""#)),
    }
}

/// `element` with `page` added. A built-in element becomes a CE that keeps only its graphic.
fn colliding(
    element: Element,
    name: &Spanned<String>,
    is_wall: bool,
    page: &Page,
    definitions: &Definitions,
) -> Result<CustomElement, Diagnostic> {
    let mut custom = definitions.custom(element).cloned().unwrap_or_else(|| CustomElement {
        description: Some(description_of(&name.value.to_lowercase())),
        graphic: OptionalElement::on(element),
        properties: element.properties() & Property::Indestructible,
        ..CustomElement::default()
    });
    custom.resolve_relative(element);
    custom.pages.retain(|page| !page.events.is_empty());
    if element.is_group() || custom.pages.len() == CustomElement::MAX_PAGES {
        return Err(Diagnostic::error(
            "a group, or an element with 32 pages, cannot take a collision",
        )
        .at(&name.span)
        .hint("give this colour another texture"));
    }
    custom.pages.push(page.clone());
    // Route checks take a walkable tile to be safe, so a deadly one must not be walkable.
    if page.has_action && page.action.kind == ActionKind::KillPlayer && !is_wall {
        custom.properties |= Property::DontRunInto;
    } else if !is_wall {
        custom.properties |= Property::WalkableOver;
    }
    Ok(custom)
}
