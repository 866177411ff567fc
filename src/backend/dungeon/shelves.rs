//! A dungeon as a floor of a run. A painter keeps the first copy that a cell gets, so it lays each
//! room from the top down: the layout, the wave, what of the layout lies under that, and the floor with
//! the walls, whose doors are layers.

use super::WallSet;
use super::layers::make_sleeper;
use super::program::{self, LAYOUTS, Turn, WAVES};
use crate::backend::builder::Builder;
use crate::backend::ir::{Program, Register, Term, select};
use crate::backend::sites::Sites;
use crate::diag::Diagnostic;
use crate::layout::dungeon::{Frame, Joins, Layer, Paint, Stock, Tile};
use crate::layout::{Layered, Patch};
use crate::model::element::Element;
use crate::model::grid::{Direction, Grid, Pos, Size};
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::{Cell, Renumbering};
use crate::source::pattern::named;

const UNDERLAYS: usize = 3;
const FLOORS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct DungeonShelves {
    /// The first shelf of each kind. Each has one for every layer of that kind in the stock.
    pub layouts: usize,
    pub waves: usize,
    pub floors: usize,
    /// For each layout, the shelf with what a wave may cover.
    underlays: Vec<Option<usize>>,
    warden: Option<usize>,
    pub solid: Element,
    threshold: Element,
    sleepers: VecMap<Element, Element>,
    walls: WallSet,
    numbers: Renumbering,
}

impl DungeonShelves {
    /// Adds the rooms of `stock` to `shelves`, with the `numbers` that its elements have in the level.
    pub(in crate::backend) fn new(
        builder: &mut Builder<'_>,
        stock: &Stock,
        numbers: &Renumbering,
        shelves: &mut Vec<Layered>,
    ) -> Self {
        let (walls, threshold) =
            (WallSet::new(&stock.spec.walls), numbers.get(named(&stock.definitions, "threshold")));
        let enemies = stock.layers().flat_map(Layer::paints).filter_map(|it| match it.tile {
            Tile::Sleeper(_, enemy) => Some(enemy),
            _ => None,
        });
        let sleeper = |enemy: Element| {
            let sleeper = builder.new_part("sleeping enemy").id();
            make_sleeper(
                builder,
                sleeper,
                numbers.get(enemy),
                (threshold, Self::tag(stock.spec.rooms)),
            );
            (enemy, sleeper)
        };
        let sleepers = VecSet::from_iter(enemies).into_iter().map(sleeper).collect();
        let solid = numbers.get(walls.element(Tile::Wall(Joins::SOLID)).unwrap_or_default());
        let (layouts, numbers) = (shelves.len(), numbers.clone());
        let (waves, floors) =
            (layouts + stock.layouts.len(), layouts + stock.layouts.len() + stock.waves.len());
        let mut it = Self {
            layouts,
            waves,
            floors,
            underlays: Vec::new(),
            warden: None,
            solid,
            threshold,
            sleepers,
            walls,
            numbers,
        };

        let is_covered = |layout: &Layer, pos: Pos, paint: Paint| {
            layout.drawing.takes_wave()
                && stock.waves.iter().any(|wave| wave.cells[pos] > Some(paint))
        };
        let top = |layout| it.patch(layout, |pos, paint| !is_covered(layout, pos, paint));
        let whole = |layer| it.patch(layer, |_, _| true);
        shelves.extend(
            stock.layouts.iter().map(top).chain(stock.waves.iter().map(whole)).map(Layered::from),
        );
        shelves.extend(stock.floors.iter().map(|floor| it.walled(stock, &whole(floor))));
        let mut add = |patch: Patch| {
            patch
                .cells()
                .iter()
                .any(Option::is_some)
                .then(|| crate::model::number_in(shelves, patch.into()))
        };
        let underlay = |layout| it.patch(layout, |pos, paint| is_covered(layout, pos, paint));
        let underlays = stock.layouts.iter().map(underlay).map(&mut add).collect();
        it.warden = add(Grid::filled(
            Size::new(1, 1),
            stock.warden.map(|warden| Cell::of(it.numbers.get(warden))),
        ));
        Self { underlays, ..it }
    }

    /// The value of the thresholds and sleepers of the room with this index.
    pub fn tag(room: usize) -> usize {
        2 * (room + 1)
    }

    pub(in crate::backend) fn tagged(&self) -> impl Iterator<Item = Element> {
        self.sleepers.values().copied().chain([self.threshold])
    }

    /// What `tile` is in the level.
    pub fn element(&self, tile: Tile) -> Element {
        match tile {
            Tile::Threshold(_) => self.threshold,
            Tile::Sleeper(_, enemy) => self.sleepers[&enemy],
            _ => self.numbers.get(self.walls.element(tile).unwrap_or_default()),
        }
    }

    /// The cells of `layer` that it `keeps`, inside the walls of a room.
    fn patch(&self, layer: &Layer, keeps: impl Fn(Pos, Paint) -> bool) -> Patch {
        Grid::from_fn(layer.cells.rect().grown(1).size, |pos| {
            let pos = pos.offset(-1, -1);
            let paint = layer.cells.get(pos).copied().flatten().filter(|&it| keeps(pos, it))?;
            Some(Cell { span: layer.drawing.span.clone(), ..Cell::of(self.element(paint.tile)) })
        })
    }

    fn walled(&self, stock: &Stock, floor: &Patch) -> Layered {
        let cell = |tile| Some(Cell::of(self.element(tile)));
        let inside = stock.shell.rect().grown(-1);
        let base = Grid::from_fn(floor.size(), |pos| {
            if inside.contains(pos) { floor[pos].clone() } else { cell(stock.shell[pos]) }
        });
        let (mut room, Size { width, height }) = (Layered::from(base.clone()), base.size());
        for side in Direction::ALL {
            let (dx, dy) = side.delta();
            let at = |delta: i32, length: i32| {
                if delta == 0 { 1 + (length - 2) / 2 } else { delta.max(0) * (length - 1) }
            };
            let (door, mut open) = (Pos::new(at(dx, width), at(dy, height)), base.clone());
            let frame = if side.is_horizontal() { Frame::Vertical } else { Frame::Horizontal };
            open[door] = cell(Tile::Threshold(0));
            [door.offset(dy, dx), door.offset(-dy, -dx)]
                .into_iter()
                .for_each(|pos| open[pos] = cell(Tile::Frame(frame)));
            room.add_layer(side as usize, &open, &base);
        }
        room
    }

    /// Its most copies, and the frames that it takes besides.
    pub(in crate::backend) fn effort(&self, stock: &Stock) -> (usize, usize) {
        (FLOORS * stock.spec.rooms + 1, (stock.walks + 1) * stock.spec.rooms)
    }

    /// Has a painter build a dungeon of `stock`. What it writes gets `tag` as its value.
    pub(in crate::backend) fn paint(
        &self,
        program: &mut Program,
        stock: &Stock,
        sites: Sites,
        tag: Register,
    ) -> Result<(), Diagnostic> {
        let (size, across) = (stock.spec.room_size(), stock.places.width as usize);
        program::generate(
            program,
            stock,
            FLOORS + 1,
            |program, Turn { walk, pass, room, place, drawn }| {
                let layout_of =
                    program.array("layout_of", stock.spec.rooms, stock.layouts.len() - 1);
                let layout = drawn.min(stock.layouts.len() - 1);
                program
                    .when(pass.equals(LAYOUTS), |program| program.store(layout_of, room, layout));
                // Shelves count from 1 here, so that 0 can be none.
                let underlays = self.underlays.iter().map(|it| it.map_or(0, |shelf| shelf + 1));
                let by_pass = [
                    (LAYOUTS, drawn + (self.layouts + 1)),
                    (WAVES, (drawn + (self.waves + 1)) * drawn.below(stock.waves.len())),
                    (UNDERLAYS, program.one_of("underlay_of", &layout_of.at(room), underlays)),
                    (FLOORS, drawn + (self.floors + 1)),
                ];
                let shelf = by_pass
                    .into_iter()
                    .fold(0.into(), |other, (own, shelf)| select(pass.equals(own), shelf, other));
                let shelf = program.local("shelf", shelf);
                let doors = select(pass.equals(FLOORS), walk.doors(program, place), 0);
                let site = sites.at(
                    place % across * size.width as usize,
                    place / across * size.height as usize,
                );
                let last = program.canvas.shelves - 1;
                program.when(shelf.above(0), |program| {
                    program.copy_layers((shelf - 1).min(last), site, doors)
                });
                // The first pass copies nothing else.
                self.warden.inspect(|&it| {
                    program.when(pass.equals(0) & room.equals(0), |program| program.copy(it, 0))
                });
                program.set(tag, room + 1);
            },
        )
    }
}
