//! Putting together the machine that generates a dungeon.

use std::ops::RangeInclusive;

use super::layers::{self, Layers};
use super::masonry::Masonry;
use super::palette::Palette;
use super::{WALL_TILES, WallSet, check_threshold, wall_element};
use crate::backend::blueprint::{Blueprint, Works, assemble};
use crate::backend::builder::Builder;
use crate::backend::floor_plan::{FloorPlan, Library};
use crate::backend::lanes::{self, HEADING, Lanes};
use crate::backend::part::SCORE;
use crate::backend::product::Product;
use crate::backend::stand_ins::Looks;
use crate::backend::starts::{self, Samples};
use crate::backend::{InstalledCopier, Machine, ir};
use crate::diag::Diagnostic;
use crate::layout::dungeon::{Frame, Joins, Layer, Stock, Tile, vanishing};
use crate::model::element::{Element, Property};
use crate::model::grid::Grid;
use crate::model::level::{Action, Argument, Level, Operator};
use crate::model::sorted::VecSet;
use crate::source::chunk::in_room;

/// The lanes that are given up last, when CEs are short.
const FEWEST_LANES: usize = 2;

/// A level's dungeon machine.
#[derive(Clone, Debug)]
pub(crate) struct Generator {
    /// Its ready frame is the latest.
    pub machine: Machine,
    pub palette: Palette,
    pub walls: WallSet,
    /// What a room's floor is made of while its values hold the layers.
    pub painted: Element,
    pub threshold: Element,
    /// The CEs that the finished dungeon has none of.
    pub scaffolding: VecSet<Element>,
}

/// Gives `level` the map and the CEs that generate a dungeon from `stock`, with as many lanes as there
/// are CEs for. `taken` are the designer's elements, which it has already.
pub(crate) fn install(
    level: &mut Level,
    stock: &Stock,
    taken: &VecSet<Element>,
) -> Result<Generator, Diagnostic> {
    let threshold = check_threshold(&stock.definitions)?;
    if let Some(threshold) = level.custom_mut(threshold) {
        // It keeps the tag of its room.
        threshold.use_last_value = true;
        threshold.pages.extend(stock.warden.is_none().then(vanishing));
    }
    let drawn = stock.elements().collect();
    for layer in stock.layers() {
        let checked = layer.elements().try_for_each(|it| starts::check(level, &[it], &drawn));
        checked
            .map_err(|error| in_room(error, &layer.drawing.name, layer.drawing.span.as_ref()))?;
    }
    let walls = WallSet::new(&stock.spec.walls);
    let mut taken = taken.clone();
    taken.extend(define_walls(level, stock, &walls, &taken)?);
    let generating = Generating { stock, walls, threshold, palette: Palette::of(stock) };
    let (machine, _, Parts { layers, sleepers, .. }) = assemble(&generating, level, &taken)?;
    stock.warden.inspect(|&it| level.map[machine.play_area.grown(1).origin] = it);
    let is_scaffolding = |it: &Element| !taken.contains(it) && !sleepers.contains(it);
    let scaffolding = level.defined_customs().map(|(it, _)| it).filter(is_scaffolding).collect();
    let Generating { walls, palette, .. } = generating;
    Ok(Generator { machine, palette, walls, painted: layers.painted, threshold, scaffolding })
}

/// Defines the CEs of the walls that the dungeon can have, and returns them.
fn define_walls(
    level: &mut Level,
    stock: &Stock,
    walls: &WallSet,
    taken: &VecSet<Element>,
) -> Result<VecSet<Element>, Diagnostic> {
    let always = [Frame::Horizontal, Frame::Vertical].map(Tile::Frame);
    let tiles = stock.layers().flat_map(Layer::paints).map(|paint| paint.tile);
    let tiles = tiles.chain(stock.shell.cells().iter().copied()).chain(always);
    let tiles = tiles.chain([Tile::Wall(Joins::SOLID)]);
    let tiles = tiles.filter(|tile| matches!(tile, Tile::Wall(_) | Tile::Frame(_)));
    let mut used: VecSet<Element> = tiles.filter_map(|tile| walls.element(tile)).collect();
    used.retain(|it| it.is_custom());
    if !used.is_disjoint(taken) {
        let (own, most) = (stock.definitions.custom_count(), Element::CUSTOM_COUNT - WALL_TILES);
        let message = format!("{own} custom elements are defined, and the walls leave {most}");
        return Err(Diagnostic::error(message).hint("define fewer, or set walls = \"steel\""));
    }
    for index in (0..WALL_TILES).filter(|&index| used.contains(&wall_element(index))) {
        level.custom_mut(wall_element(index)).into_iter().for_each(|it| *it = super::wall(index));
    }
    Ok(used)
}

struct Generating<'a> {
    stock: &'a Stock,
    walls: WallSet,
    threshold: Element,
    palette: Palette,
}

struct Parts {
    layers: Layers,
    masonry: Masonry,
    sleepers: Vec<Element>,
}

impl Blueprint for Generating<'_> {
    type Parts = Parts;

    fn product(&self) -> Product {
        Product::Dungeon
    }

    fn lanes(&self) -> RangeInclusive<usize> {
        FEWEST_LANES..=lanes::most_of(self.stock.spec.floor_size())
    }

    fn install(&self, builder: &mut Builder<'_>, count: usize) -> Result<Works<Parts>, Diagnostic> {
        let (stock, palette) = (self.stock, &self.palette);
        builder.costs.charge_to("stand-ins");
        let before = builder.used();
        let samples = Samples::install(builder, &stock.elements().collect());
        let tiles =
            palette.codes().map(|paint| paint.map_or(Tile::Wall(Joins::SOLID), |it| it.tile));
        let elements = tiles.filter_map(|tile| self.walls.element(tile));
        let elements: Vec<usize> =
            elements.map(|it| decoded(builder, it, &samples).index()).collect();
        let stand_in_ces = builder.used() - before;

        builder.costs.charge_to("copier");
        let (program, cues) = layers::program(stock, palette, &elements)?;
        ir::check(&program).map_err(|invalid| Product::Dungeon.beyond_the_machine(invalid))?;
        let lanes = Lanes::new(builder, program.clone(), count)?;
        let solid = self.walls.element(Tile::Wall(Joins::SOLID)).unwrap_or_default();
        let layers = Layers::install(builder, &lanes, palette, cues, solid);
        let level_load_trigger = lanes.level_load_trigger(builder);
        builder.costs.charge_to("enemies");
        let sleepers = layers.decode(builder, &lanes, palette, cues, self.threshold);
        builder.costs.charge_to("masonry");
        let cue = (lanes.ports.signal(cues.masonry), palette.tags);
        let masonry = Masonry::install(builder, stock, &layers, cue, &self.walls, self.threshold);

        let copier = InstalledCopier {
            ports: lanes.ports,
            looks: Looks::Plain,
            library: Library::Shelves { heading: HEADING, spawners: lanes.readers },
            // Each room has a floor and a layout.
            launches: 2 * stock.spec.rooms,
            level_load_trigger,
            run_out: 0,
            ready_frame: layers::ready_frame(stock, count),
        };
        Ok(Works { program, copier, stand_in_ces, parts: Parts { layers, masonry, sleepers } })
    }

    fn draw(&self, map: &mut Grid<Element>, plan: &FloorPlan, parts: &Parts) {
        parts.masonry.draw(map, plan.play_area, self.stock, &parts.layers);
        for (shelf, layer) in plan.shelves.iter().zip(self.stock.layers()) {
            for (pos, &paint) in layer.cells.iter() {
                map[shelf.at(pos)] = parts.layers.symbols[self.palette.code(paint) - 1];
            }
        }
    }
}

/// What a painted cell becomes in order to be `element`. That is a stand-in for the player, who comes
/// into a finished dungeon, for a CE that would inherit the cell's value, and for what starts as
/// another element.
fn decoded(builder: &mut Builder<'_>, element: Element, samples: &Samples) -> Element {
    let (inherits, form) = (starts::inherits_value(builder.level, element), samples.form(element));
    if !element.has(Property::Player) && !inherits && form.is_none() {
        return element;
    }
    let at_wake = builder.at_wake();
    let mut wake = at_wake.clone().change_to(form.map_or(element, |_| Element::CURRENT_CE_SCORE));
    if inherits {
        wake = wake.run(Action::ce_value(Operator::Set, Argument::Target));
    }
    (builder.new_part(&format!("waiting {element}")).looks_like(Element::EMPTY_SPACE))
        .run(at_wake, form.map(|number| SCORE.set(number)))
        .page(wake)
        .id()
}
