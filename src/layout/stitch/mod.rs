//! `[stitch]`: rooms of any shape, joined by their connectors.
//!
//! Each drawing becomes a `piece` with `door`s, and each of its orientations a `shape`. The
//! `catalog` indexes those for the `search`, which places rooms. `assemble` turns the placed rooms
//! into levels, and fills each through a `canvas`. If no map is found, `proof` and `explain` say
//! why.

pub(super) mod alone;
mod assemble;
mod canvas;
mod catalog;
mod door;
mod explain;
mod heuristic;
mod occupancy;
mod partial;
mod piece;
mod proof;
mod recipes;
mod search;
mod shape;

use std::collections::BTreeSet;

pub use canvas::RoomCanvas;
pub use recipes::Recipes;

use super::{Area, FloorContext};
use crate::diag::{Diagnostic, Diagnostics, Error, Span};
use crate::source::chunk::painted::{self, PaintedMap, SPAWN};
use crate::source::chunk::{Belts, Definitions, Library};
use crate::source::manifest::stitch::{Recipe, StitchSpec};
use crate::source::manifest::stitch_settings::StitchSettings;
use assemble::{AreaAssembler, Materials};
use catalog::Catalog;
use explain::Explainer;
use piece::{Drawing, Piece};
use recipes::RecipeSet;
use search::SearchLog;

/// What a floor's rooms are filled with and joined by.
struct Sources<'a> {
    definitions: Definitions,
    materials: Materials,
    recipe_set: RecipeSet<'a>,
    settings: StitchSettings,
    /// The map's own.
    recipe: Option<&'a Recipe>,
}

/// Reads the map and the chunks of `floor`.
fn read<'a>(
    spec: &'a StitchSpec,
    library: &Library,
    floor: u32,
    recipes: &'a Recipes,
    diagnostics: &mut Diagnostics,
) -> Result<(Sources<'a>, Vec<Drawing>), Error> {
    let mut definitions = library.definitions.clone();
    let sheet = spec.map.as_ref().and_then(|map| {
        painted::sheet(map, spec.name.as_ref(), &spec.meanings, &mut definitions, diagnostics)
    });
    let materials = Materials::new(&spec.materials, &definitions, diagnostics);
    let recipe_set = RecipeSet::new(&spec.recipes, recipes, &definitions, diagnostics);
    let PaintedMap { image, create, rooms } = sheet.unwrap_or_default();

    let mut settings = StitchSettings::default();
    spec.settings.apply(&mut settings);
    if let Some(name) = &create {
        recipe_set.adjust(name, &mut settings, diagnostics);
    }
    let recipe = create.and_then(|name| spec.recipes.get(&name.value));

    let chunks = library.chunks.iter().filter(|chunk| chunk.rules.floors.contains(&floor));
    let mut drawings: Vec<_> = rooms.into_iter().map(|it| Drawing::painted(it, &image)).collect();
    let written = library.chunks.iter().filter_map(|chunk| Drawing::written(chunk, &settings));
    let mut kinds: BTreeSet<_> = drawings.iter().map(|it| it.kind.clone()).collect();
    kinds.extend(written.map(|it| it.kind));
    for block in &library.settings {
        let name = block.name.value.to_lowercase();
        if let Some(room) = drawings.iter_mut().find(|it| it.name.to_lowercase() == name) {
            room.adjust(floor, &settings, |chunk| block.apply(chunk, diagnostics));
        }
    }
    drawings.extend(chunks.filter_map(|chunk| Drawing::written(chunk, &settings)));
    drawings
        .iter()
        .filter_map(|it| it.create.as_ref())
        .for_each(|it| recipe_set.check(it, diagnostics));
    diagnostics.check()?;
    kinds.extend(drawings.iter().map(|it| it.kind.clone()));
    check_types(&kinds, &settings, |name| rule_span(spec, recipe, name), diagnostics);
    Ok((Sources { definitions, materials, recipe_set, settings, recipe }, drawings))
}

/// Where the map's `recipe`, or else the manifest, gives a rule on the type `name`.
fn rule_span<'a>(spec: &'a StitchSpec, recipe: Option<&'a Recipe>, name: &str) -> Option<&'a Span> {
    recipe.and_then(|it| it.settings.rule_span(name)).or(spec.settings.rule_span(name))
}

/// The map's levels, in order.
pub(crate) fn lay_out(
    spec: &StitchSpec,
    context: FloorContext<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Area>, Error> {
    let FloorContext { library, floor, mut rng, recipes, .. } = context;
    let (sources, drawings) = read(spec, library, floor, recipes, diagnostics)?;
    let Sources { mut definitions, materials, recipe_set, settings, recipe } = sources;
    let mirrored = drawings.iter().filter(|it| it.mirror.unwrap_or(settings.mirror));
    let cells = mirrored.flat_map(|it| it.cells.cells()).flatten();
    let images = definitions.add_images(cells.flat_map(|cell| cell.fill.choices()));
    images.map_err(|error| error.at(&spec.span))?;
    let pieces = pieces(spec, drawings, &settings, &definitions, diagnostics)?;

    let catalog = Catalog::new(pieces, settings, &definitions);
    let mut log = SearchLog::default();
    let rooms = search::find(&catalog, &mut rng, &mut log).map_err(|failure| {
        let rule_spans =
            catalog.kinds.iter().map(|kind| rule_span(spec, recipe, &kind.name)).collect();
        let explainer = Explainer { catalog: &catalog, span: &spec.span, rule_spans };
        Error::check_failed(explainer.explain(&failure, &log))
    })?;
    let assembler = AreaAssembler {
        catalog: &catalog,
        rooms: &rooms,
        definitions: &definitions,
        library,
        materials,
        recipe_set,
    };
    assembler.areas(&mut rng, diagnostics)
}

fn pieces(
    spec: &StitchSpec,
    drawings: Vec<Drawing>,
    settings: &StitchSettings,
    definitions: &Definitions,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Piece>, Error> {
    let (mut pieces, mut belts) = (Vec::new(), Belts::default());
    for drawing in drawings.into_iter().filter(|drawing| drawing.weight > 0) {
        let piece = Piece::new(drawing, settings, definitions, &mut belts, diagnostics);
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

/// Refuses a rule for a type that no room has, on this floor or another.
fn check_types<'a>(
    kinds: &BTreeSet<String>,
    settings: &StitchSettings,
    rule_span: impl Fn(&str) -> Option<&'a Span>,
    diagnostics: &mut Diagnostics,
) {
    for name in settings.types.keys().filter(|name| !kinds.contains(name.as_str())) {
        diagnostics.push(
            Diagnostic::error(format!("no room has the type `{name}`"))
                .maybe_at(rule_span(name))
                .hint(format!("the types are {}", Vec::from_iter(kinds.iter().cloned()).join(", ")))
                .suggest(name, kinds),
        );
    }
}
