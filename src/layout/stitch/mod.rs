//! `[stitch]`: rooms of any shape, joined by their connectors.
//!
//! Each drawing becomes a `piece` with `door`s, and each of its orientations a `shape`. The `stock`
//! indexes those for the `search`, whose rooms `assemble` turns into levels, one `canvas` a room.
//! Where there is no map, `proof` and `explain` say why.

mod assemble;
mod board;
mod canvas;
mod door;
mod explain;
mod guide;
mod partial;
mod piece;
mod proof;
mod recipes;
mod search;
mod shape;
mod stock;

use std::collections::BTreeSet;

pub use canvas::RoomCanvas;
pub use recipes::Recipes;

use super::{Area, FloorContext};
use crate::diag::{Diagnostic, Diagnostics, Error, Span};
use crate::source::chunk::Definitions;
use crate::source::chunk::painted::{self, SPAWN, Sheet};
use crate::source::manifest::stitch::StitchSpec;
use crate::source::manifest::stitch_settings::StitchSettings;
use assemble::{Assembler, Materials};
use explain::Explainer;
use piece::{Drawing, Piece};
use recipes::Cookbook;
use search::Log;
use stock::Stock;

/// The map's levels, in order.
pub(super) fn lay_out(
    spec: &StitchSpec,
    context: FloorContext<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Area>, Error> {
    let FloorContext { library, floor, mut rng, recipes, .. } = context;
    let mut definitions = library.definitions.clone();
    let sheet = spec.map.as_ref().and_then(|map| {
        painted::sheet(map, spec.name.as_ref(), &spec.meanings, &mut definitions, diagnostics)
    });
    let materials = Materials::new(&spec.materials, &definitions, diagnostics);
    let cookbook = Cookbook::new(&spec.recipes, recipes, &definitions, diagnostics);
    let Sheet { image, create, rooms } = sheet.unwrap_or_default();

    let mut settings = StitchSettings::default();
    spec.settings.apply(&mut settings);
    if let Some(name) = &create {
        cookbook.adjust(name, &mut settings, diagnostics);
    }
    let recipe = create.and_then(|name| spec.recipes.get(&name.value));
    let rule_span = |name: &str| {
        recipe.and_then(|it| it.settings.rule_span(name)).or(spec.settings.rule_span(name))
    };

    let chunks = library.chunks.iter().filter(|chunk| chunk.rules.floors.contains(&floor));
    let drawings: Vec<Drawing> = (rooms.into_iter().map(|room| Drawing::painted(room, &image)))
        .chain(chunks.filter_map(|chunk| Drawing::written(chunk, &settings)))
        .collect();
    drawings
        .iter()
        .filter_map(|it| it.create.as_ref())
        .for_each(|it| cookbook.check(it, diagnostics));
    diagnostics.check()?;
    check_types(&drawings, &settings, rule_span, diagnostics);
    let pieces = pieces(spec, drawings, &settings, &definitions, diagnostics)?;

    let stock = Stock::new(pieces, settings);
    let mut log = Log::default();
    let rooms = search::find(&stock, &mut rng, &mut log).map_err(|failure| {
        let rule_spans = stock.kinds.iter().map(|kind| rule_span(&kind.name)).collect();
        let explainer = Explainer { stock: &stock, span: &spec.span, rule_spans };
        Error::check_failed(explainer.explain(&failure, &log))
    })?;
    let assembler =
        Assembler { stock: &stock, rooms: &rooms, definitions: &definitions, materials, cookbook };
    assembler.areas(&mut rng, diagnostics)
}

fn pieces(
    spec: &StitchSpec,
    drawings: Vec<Drawing>,
    settings: &StitchSettings,
    definitions: &Definitions,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Piece>, Error> {
    let mut pieces = Vec::new();
    for drawing in drawings.into_iter().filter(|drawing| drawing.weight > 0) {
        let piece = Piece::new(drawing, settings.area(), definitions, diagnostics);
        pieces.extend(diagnostics.keep(piece));
    }
    diagnostics.check()?;
    if pieces.iter().any(|piece| piece.drawing.kind == SPAWN) {
        return Ok(pieces);
    }
    let (span, hint) = match &spec.map {
        Some(map) => (&map.span, r#"give one of its rooms "type": "spawn""#),
        None => (
            &spec.span,
            "name a JSON file with `map`, or list a chunk that has `role = start` and a `male_connector`",
        ),
    };
    Err(Diagnostic::error("this map has no spawn room").at(span).hint(hint).into())
}

/// A rule on a type that no room has is most likely misspelt. If it asks for rooms, the search says so.
fn check_types<'a>(
    drawings: &[Drawing],
    settings: &StitchSettings,
    rule_span: impl Fn(&str) -> Option<&'a Span>,
    diagnostics: &mut Diagnostics,
) {
    let kinds: BTreeSet<&str> = drawings.iter().map(|it| it.kind.as_str()).collect();
    for name in settings.types.keys().filter(|name| !kinds.contains(name.as_str())) {
        diagnostics.push(
            Diagnostic::warning(format!("no room has the type `{name}`"))
                .maybe_at(rule_span(name))
                .hint(format!("the types are {}", Vec::from_iter(kinds.iter().copied()).join(", ")))
                .suggest(name, &kinds),
        );
    }
}
