//! `[stitch]`: rooms of any shape, joined by their connectors.
//!
//! Each drawing becomes a `piece` with `door`s, and each of its orientations a `shape`. The
//! `catalog` indexes those for the `search`, which places rooms. `lessons` plays those, and `draw`
//! searches again with what that shows. `assemble` turns the placed `rooms`
//! into levels, and fills each through a `canvas`. If no map is found, `proof` and `explain` say
//! why. `random` makes the same rooms ready for a search that the game runs.

pub(super) mod alone;
mod assemble;
mod canvas;
mod catalog;
mod door;
mod draw;
mod explain;
mod heuristic;
mod holdings;
mod lessons;
mod lock;
mod lock_order;
mod occupancy;
mod partial;
mod piece;
mod proof;
pub(crate) mod random;
mod recipes;
mod rooms;
mod search;
mod shape;
mod zones;

use std::collections::BTreeSet;

pub use canvas::RoomCanvas;
pub use recipes::Recipes;

use self::lock::Lock;
use super::{Area, FloorContext};
use crate::diag::{Diagnostic, Diagnostics, Error, Span};
use crate::model::grid::Direction;
use crate::source::chunk::painted::{self, PaintedMap, SPAWN};
use crate::source::chunk::{Barriers, Belts, Chunk, Definitions, Library};
use crate::source::manifest::stitch::{Recipe, StitchSpec};
use crate::source::manifest::stitch_settings::StitchSettings;
use catalog::Catalog;
use draw::Drawer;
use explain::Explainer;
use holdings::Holdings;
use piece::{Drawing, Piece};
use recipes::RecipeSet;
use rooms::Materials;
use search::{SearchFailure, SearchLog};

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
    with_drawer(spec, (&context, usize::MAX), diagnostics, |drawer, diagnostics| {
        drawer.draw(&mut context.rng.clone(), diagnostics)
    })
}

/// Reads the floor's rooms, with at most `most_shapes` orientations of them all, for `work`.
fn with_drawer<T>(
    spec: &StitchSpec,
    (context, most_shapes): (&FloorContext<'_>, usize),
    diagnostics: &mut Diagnostics,
    work: impl FnOnce(Drawer<'_>, &mut Diagnostics) -> Result<T, Error>,
) -> Result<T, Error> {
    let &FloorContext { library, floor, recipes, .. } = context;
    let (sources, mut drawings) = read(spec, library, floor, recipes, diagnostics)?;
    for Drawing { name, rules, weight, .. } in drawings.iter_mut().filter(|it| it.painted.is_some())
    {
        (context.share_out)(name, rules);
        *weight *= u32::from(rules.floors.contains(&floor));
    }
    let Sources { mut definitions, materials, recipe_set, settings, recipe } = sources;
    let mirrored = drawings.iter().filter(|it| it.mirror.unwrap_or(settings.mirror));
    let cells = mirrored.flat_map(|it| it.cells.cells()).flatten();
    let images = definitions.add_images(cells.flat_map(|cell| cell.fill.choices()));
    images.map_err(|error| error.at(&spec.span))?;
    let drawings = drawings.into_iter().filter(|it| !context.banned.contains(&it.name)).collect();
    let mut pieces = pieces(spec, drawings, &settings, &definitions, diagnostics)?;
    let mut settings_spans = recipe.iter().map(|it| &it.settings).chain([&spec.settings]);
    if let Some(span) =
        settings_spans.find_map(|it| it.seeded_only.as_ref()).filter(|_| spec.is_random)
    {
        let error = Diagnostic::error("the game's search has no such setting").at(span);
        return Err(error.hint("remove it, or use select = \"seeded\"").into());
    }
    let count = pieces.len();
    for (index, piece) in pieces.iter_mut().enumerate() {
        piece.most_shapes =
            (most_shapes / count).saturating_add((index < most_shapes % count).into()).max(1);
        let Piece { drawing, doors, entrances, added, .. } = piece;
        added.extend(drawing.create.iter().flat_map(|it| recipe_set.sure_elements(&it.value)));
        if let Some(index) = library.position(&drawing.name).filter(|_| drawing.painted.is_none()) {
            let way_in = entrances.first().map_or(Direction::Down, |&door| doors[door].facing);
            drawing.guides = (context.guides)(&library.chunks[index], way_in, diagnostics);
        }
    }

    let drawings = &Vec::from_iter(pieces.iter().map(|it| it.drawing.chunk()));
    let player = &context.player(drawings, &definitions);
    let explain = &|catalog: &Catalog, failure: &SearchFailure, log: &SearchLog| {
        let rule_spans =
            catalog.kinds.iter().map(|kind| rule_span(spec, recipe, &kind.name)).collect();
        Explainer { catalog, span: &spec.span, rule_spans }.explain(failure, log)
    };
    let filled = pieces
        .iter()
        .filter_map(|it| it.drawing.create.as_ref())
        .flat_map(|it| recipe_set.possible_elements(&it.value));
    let drawn = drawings.iter().flat_map(Chunk::drawn).chain(filled).chain([materials.outside]);
    let barriers = Barriers::new(drawn, &definitions, context.settings);
    let locks = Lock::all(&pieces, barriers, &definitions)?;
    let drawer = Drawer {
        catalog: Catalog::new(pieces, locks, settings, &definitions, player.supply()),
        barriers,
        context,
        definitions: &definitions,
        materials: &materials,
        recipe_set: &recipe_set,
        player,
        drawings,
        explain,
        played: Vec::new(),
        lessons: Vec::new(),
    };
    work(drawer, diagnostics)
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
    let (words, most) = (catalog::needed_words(&pieces).len(), Holdings::MOST_WORDS);
    if words > most {
        let error =
            Diagnostic::error(format!("the rooms need {words} words, and the limit is {most}"));
        return Err(error.at(&spec.span).hint("let rooms share their `needs`").into());
    }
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
