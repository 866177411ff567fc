//! The rooms of all floors, on one set of shelves.

use super::{Content, Course, Stage};
use crate::backend::builder::Builder;
use crate::backend::dungeon::DungeonShelves;
use crate::backend::select::Towers;
use crate::layout::Layered;
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect, Size};
use crate::model::number_in;
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::{Cell, Fill};

/// The pieces that a picture is cut into, unless the run has towers.
const PIECE: Size = Size::new(24, 10);

/// Where a stage's rooms are stored.
#[derive(Clone, Debug)]
pub(crate) enum StageShelves {
    /// The shelf for each of the tower's own, or for each shape of the map.
    Rooms(Vec<usize>),
    Dungeon(DungeonShelves),
    /// The pieces of a picture, with their corners.
    Pieces(Vec<(usize, Pos)>),
}

pub(super) struct Store<'a> {
    pub shelves: Vec<Layered>,
    pub stages: Vec<StageShelves>,
    /// Their shelves come first.
    pub towers: Towers<'a>,
    /// What lies between the rooms of each stage.
    pub outsides: Vec<Element>,
    /// The elements that have the number of their room as their value.
    pub tagged: VecSet<Element>,
    pub area: Size,
}

impl<'a> Store<'a> {
    pub fn new(builder: &mut Builder<'_>, course: &'a Course) -> Self {
        let tower = |it: &'a Stage| match &it.content {
            Content::Tower(tower) => Some((&**tower, &it.numbers)),
            _ => None,
        };
        let towers = Towers::new(course.stages.iter().filter_map(tower));
        let shelves = towers
            .shelves
            .iter()
            .map(|it| Layered::from(it.cells.map(|it| Some(it.clone()))))
            .collect();
        let (stages, outsides, tagged, area) = Default::default();
        let mut store = Self { shelves, stages, towers, outsides, tagged, area };
        let mut tower_shelves = store.towers.numbers.clone().into_iter();
        for Stage { content, numbers, .. } in &course.stages {
            let renumbered = |it: &Layered| it.map(|fill| fill.map(|it| numbers.get(it)));
            let framed = |size| Rect::new(Pos::default(), size).grown(course.margin()).size;
            let (shelves, outside, size) = match content {
                Content::Tower(tower) => {
                    let shelves = StageShelves::Rooms(tower_shelves.next().unwrap_or_default());
                    (shelves, Element::STEELWALL, framed(tower.shape.size()))
                }
                Content::Map(map) => {
                    let shelves = map
                        .stock
                        .patterns
                        .iter()
                        .map(|it| number_in(&mut store.shelves, renumbered(&it.cells)));
                    (
                        StageShelves::Rooms(shelves.collect()),
                        map.stock.outside(),
                        framed(map.search.area),
                    )
                }
                Content::Dungeon(stock) => {
                    let shelves = DungeonShelves::new(builder, stock, numbers, &mut store.shelves);
                    store.tagged.extend(shelves.tagged());
                    let solid = shelves.solid;
                    (StageShelves::Dungeon(shelves), solid, framed(stock.area()))
                }
                Content::Picture(cells) => {
                    let cut = store.cut(cells, course.margin()).into_iter();
                    let pieces =
                        cut.map(|(it, at)| (number_in(&mut store.shelves, renumbered(&it)), at));
                    (StageShelves::Pieces(pieces.collect()), Element::STEELWALL, cells.size())
                }
            };
            store.stages.push(shelves);
            store.outsides.push(if matches!(content, Content::Map(_)) {
                numbers.get(outside)
            } else {
                outside
            });
            store.area = larger(store.area, size);
        }
        // The painter tells a room's columns from the others, so there have to be others.
        store.area.width = store.area.width.max(store.piece().width + 1);
        store
    }

    /// The pieces of `cells` that are more than steel. They line up with the slots of a tower.
    fn cut(&self, cells: &Grid<Cell>, margin: i32) -> Vec<(Layered, Pos)> {
        let size = self.towers.shelves.first().map_or(PIECE, |it| it.cells.size());
        let starts = |side: i32, step: i32| (margin - step..side).step_by(step as usize);
        let mut pieces = Vec::new();
        for y in starts(cells.size().height, size.height) {
            for x in starts(cells.size().width, size.width) {
                let corner = Pos::new(x.max(0), y.max(0));
                let within = Size::new(x + size.width - corner.x, y + size.height - corner.y);
                let patch =
                    Grid::from_fn(within, |pos| cells.get(corner.offset(pos.x, pos.y)).cloned());
                if patch.cells().iter().flatten().any(|it| it.fill != Fill::One(Element::STEELWALL))
                {
                    pieces.push((patch.into(), corner));
                }
            }
        }
        pieces
    }

    /// The rectangle that holds any shelf.
    pub fn piece(&self) -> Size {
        self.shelves.iter().map(|it| it.base.size()).fold(Size::new(1, 1), larger)
    }

    pub fn elements(&self) -> impl Iterator<Item = Element> {
        let cells = self.shelves.iter().flat_map(|it| it.cells());
        cells.flat_map(|it| it.fill.choices()).chain(self.outsides.iter().copied())
    }

    pub fn replace(&mut self, replacements: &VecMap<Element, Element>) {
        let replaced = |it: Element| replacements.get(&it).copied().unwrap_or(it);
        self.shelves.iter_mut().for_each(|it| *it = it.map(|fill| fill.map(replaced)));
        self.outsides.iter_mut().for_each(|it| *it = replaced(*it));
    }
}

fn larger(a: Size, b: Size) -> Size {
    Size::new(a.width.max(b.width), a.height.max(b.height))
}
