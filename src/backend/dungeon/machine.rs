//! Putting together the machine that generates a dungeon.

use super::layers::Layers;
use super::masonry::Masonry;
use super::palette::Palette;
use super::{WALL_TILES, WallSet, check_threshold, program, wall_element};
use crate::backend::assemble::fit;
use crate::backend::builder::Builder;
use crate::backend::floor_plan::Needs;
use crate::backend::lanes::{self, HEADING, Lanes};
use crate::backend::part::{SCORE, when};
use crate::backend::product::Product;
use crate::backend::starts::{self, Samples};
use crate::backend::waiting::{self, Sign, WaitingRoom};
use crate::backend::{Budget, Machine, ir};
use crate::diag::Diagnostic;
use crate::layout::dungeon::{Frame, Joins, Layer, Stock, Tile};
use crate::model::element::{Element, Property};
use crate::model::grid::Grid;
use crate::model::level::{Action, Argument, Event, Level, Operator};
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
        // No bolt passes a threshold, so an enemy that waited before one would shut the door for good.
        threshold.pages.push(when(Event::LeftByPlayer).change_to(Element::EMPTY_SPACE));
    }
    let drawn = stock.elements().collect();
    for layer in stock.layers() {
        let checked = layer.elements().try_for_each(|it| starts::check(level, &[it], &drawn));
        checked.map_err(|error| in_room(error, &layer.name, layer.span.as_ref()))?;
    }
    let walls = WallSet::new(&stock.spec.walls);
    let mut taken = taken.clone();
    taken.extend(define_walls(level, stock, &walls, &taken)?);
    let plain = level.clone();
    let mut job = Job { stock, walls, threshold, lanes: lanes::most_of(stock.spec.floor_size()) };
    loop {
        let mut builder = Builder::new(level, &taken).of(Product::Dungeon);
        let parts = job.parts(&mut builder)?;
        match builder.shortfall() {
            short @ 1.. if job.lanes > FEWEST_LANES => {
                job.lanes = job.lanes.saturating_sub(short.div_ceil(2)).max(FEWEST_LANES);
                *level = plain.clone();
            }
            _ => return job.place(builder, parts, &plain, &taken),
        }
    }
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

struct Job<'a> {
    stock: &'a Stock,
    walls: WallSet,
    threshold: Element,
    lanes: usize,
}

struct Parts {
    program: ir::Program,
    palette: Palette,
    lanes: Lanes,
    layers: Layers,
    masonry: Masonry,
    sleepers: Vec<Element>,
    stand_ins: usize,
    room: WaitingRoom,
    sign: Sign,
}

impl Job<'_> {
    fn parts(&self, builder: &mut Builder<'_>) -> Result<Parts, Diagnostic> {
        let (stock, palette) = (self.stock, Palette::of(self.stock));
        builder.costs.charge_to("stand-ins");
        let before = builder.used();
        let samples = Samples::install(builder, &stock.elements().collect());
        let tiles =
            palette.codes().map(|paint| paint.map_or(Tile::Wall(Joins::SOLID), |it| it.tile));
        let elements = tiles.filter_map(|tile| self.walls.element(tile));
        let elements: Vec<usize> =
            elements.map(|it| decoded(builder, it, &samples).index()).collect();
        let stand_ins = builder.used() - before;

        builder.costs.charge_to("copier");
        let (program, cues) = program::program(stock, &palette, &elements)?;
        ir::check(&program).map_err(|invalid| Product::Dungeon.beyond_the_machine(invalid))?;
        let lanes = Lanes::new(builder, program.clone(), self.lanes)?;
        let solid = self.walls.element(Tile::Wall(Joins::SOLID)).unwrap_or_default();
        let layers = Layers::install(builder, &lanes, &palette, cues, solid);
        let trigger = lanes.level_load_trigger(builder);
        builder.costs.charge_to("enemies");
        let sleepers = layers.decode(builder, &lanes, &palette, cues, self.threshold);
        builder.costs.charge_to("masonry");
        let cue = (lanes.ports.signal(cues.masonry), palette.tags);
        let masonry = Masonry::install(builder, stock, &layers, cue, &self.walls, self.threshold);

        builder.costs.charge_to("waiting");
        // Each room has a floor and a layout.
        let room = WaitingRoom::new(builder, 2 * stock.spec.rooms, lanes.readers.called);
        let sign = Sign::new(builder);
        waiting::withhold_inventory(builder);
        builder.finish_with(trigger, 0);
        Ok(Parts { program, palette, lanes, layers, masonry, sleepers, stand_ins, room, sign })
    }

    fn place(
        self,
        mut builder: Builder<'_>,
        parts: Parts,
        plain: &Level,
        taken: &VecSet<Element>,
    ) -> Result<Generator, Diagnostic> {
        let Parts { program, palette, lanes, layers, stand_ins, .. } = parts;
        let needs = Needs {
            product: Product::Dungeon,
            canvas: &program.canvas,
            tiles: builder.circuit.len(),
            heading: HEADING,
            has_hall: false,
            is_disguised: false,
        };
        let (plan, mut machine) =
            fit(&mut builder, &needs, &program, stand_ins, Budget::plain(plain))?;

        let mut map = Grid::filled(plan.size, Element::STEELWALL);
        parts.masonry.draw(&mut map, plan.play_area, self.stock, &layers);
        plan.draw_library(&mut map, &lanes.readers, None);
        for (shelf, layer) in plan.shelves.iter().zip(self.stock.layers()) {
            for (pos, &paint) in layer.cells.iter() {
                map[shelf.at(pos)] = layers.symbols[palette.code(paint) - 1];
            }
        }
        parts.room.draw(&mut map, plan.play_area, &parts.sign);
        builder.finish_map(map, &plan.tiles);

        machine.ready_frame = Some(program::ready_frame(self.stock, self.lanes) as u32);
        let parts_of_machine = builder.level.defined_customs().map(|(element, _)| element);
        let is_scaffolding = |it: &Element| !taken.contains(it) && !parts.sleepers.contains(it);
        let scaffolding = parts_of_machine.filter(is_scaffolding).collect();
        let Self { walls, threshold, .. } = self;
        Ok(Generator { machine, palette, walls, painted: layers.painted, threshold, scaffolding })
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
