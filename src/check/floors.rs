//! What the copies that a painter has made come to, by the rules and the sources of the floor's layout.

use super::dungeon::lawful_picks;
use super::selection::{self, GameDraw, Told};
use super::woken::Drawn;
use crate::backend::MOST_GEMS;
use crate::backend::dungeon::DungeonShelves;
use crate::backend::painted::{Content, Copied, Course, Painting, Stage, StageShelves};
use crate::backend::stitch::Stitcher;
use crate::diag::Diagnostic;
use crate::layout::Patch;
use crate::layout::dungeon::{DrawnDungeon, DungeonPlan, Picks, Stock, Tile};
use crate::layout::stitch::random::Laid;
use crate::layout::tower::Tower;
use crate::map::Map;
use crate::model::element::Element;
use crate::model::fingerprint::fingerprint;
use crate::model::grid::{Grid, Pos, Rect};
use crate::model::sorted::{Order, VecMap};
use crate::source::chunk::Cell;

/// What a floor has to be when it wakes. Places count from the play area's corner.
pub(super) struct Wanted<'a> {
    /// None between the rooms.
    pub cells: Patch,
    pub outside: Element,
    /// The values that some cells have to have.
    pub tags: VecMap<Pos, usize>,
    pub gems: u16,
    pub drawn: Drawn<'a>,
}

/// A floor that is being worked out.
struct Floor<'a, 'c> {
    wanted: Wanted<'a>,
    stage: &'a Stage,
    copies: &'c [Copied],
    /// Where its own cells begin.
    corner: Pos,
}

pub(super) fn wanted<'a>(
    (course, painting): (&'a Course, &Painting),
    fixed: Option<&'a Map>,
    index: usize,
    copies: &[Copied],
    steps: Vec<Told>,
) -> Result<Wanted<'a>, Diagnostic> {
    let (stage, margin) = (&course.stages[index], course.margin());
    let wanted = Wanted {
        cells: Grid::filled(painting.machine.play_area.size, None),
        outside: Element::STEELWALL,
        tags: VecMap::new(),
        gems: stage.gems.needed(0),
        drawn: Drawn::default(),
    };
    let mut floor = Floor { wanted, stage, copies, corner: Pos::new(margin, margin) };
    match (&stage.content, &painting.shelves[index]) {
        (Content::Tower(tower), StageShelves::Rooms(shelves)) => {
            floor.tower(tower, shelves, steps)?
        }
        (Content::Map(map), StageShelves::Rooms(shelves)) => floor.map(map, shelves)?,
        (Content::Dungeon(stock), StageShelves::Dungeon(shelves)) => {
            floor.dungeon(stock, shelves)?
        }
        (Content::Picture(cells), _) => floor.picture(cells, fixed),
        _ => unreachable!("a stage is stored as its kind is"),
    }
    let Floor { mut wanted, corner, .. } = floor;
    let moved = move |pos: Pos| pos.offset(corner.x, corner.y);
    wanted.drawn.rooms.iter_mut().for_each(|it| it.origin = moved(it.origin));
    if let Some(make) = wanted.drawn.map.take() {
        wanted.drawn.map = Some(Box::new(move || {
            let mut map = make();
            map.rooms.iter_mut().for_each(|it| it.origin = moved(it.origin));
            map
        }));
    }
    Ok(wanted)
}

fn astray(what: &str) -> Diagnostic {
    Diagnostic::error(format!("the machine has copied {what}"))
}

impl<'a> Floor<'a, '_> {
    /// Where `copied` goes, among the floor's own cells.
    fn place(&self, copied: &Copied) -> Pos {
        let width = self.wanted.cells.size().width as usize;
        Pos::new(
            (copied.site % width) as i32 - self.corner.x,
            (copied.site / width) as i32 - self.corner.y,
        )
    }

    /// Its own shelf that `copied` is.
    fn own(shelves: &[usize], copied: &Copied) -> Result<usize, Diagnostic> {
        shelves
            .iter()
            .position(|&it| it == copied.shelf)
            .ok_or_else(|| astray("a room of another floor"))
    }

    fn lay<'c>(
        &mut self,
        origin: Pos,
        cells: impl Iterator<Item = (Pos, &'c Cell)>,
    ) -> Result<(), Diagnostic> {
        for (pos, cell) in cells {
            let pos = pos.offset(origin.x + self.corner.x, origin.y + self.corner.y);
            let own = Cell { fill: cell.fill.map(|it| self.stage.numbers.get(it)), ..cell.clone() };
            let place = self.wanted.cells.get_mut(pos).filter(|it| it.is_none());
            *place.ok_or_else(|| {
                astray(&format!("two rooms to {pos}, or one beyond the play area"))
            })? = Some(own);
        }
        Ok(())
    }

    fn picture(&mut self, cells: &Grid<Cell>, map: Option<&'a Map>) {
        _ = self.lay(Pos::new(-self.corner.x, -self.corner.y), cells.iter());
        let rooms = map.iter().flat_map(|it| &it.rooms);
        self.wanted.drawn = Drawn {
            drawings: rooms
                .clone()
                .map(|it| (it.chunk.name.clone(), it.chunk.orientation.mirrored))
                .collect(),
            rooms: rooms.map(|it| it.site().rect).collect(),
            map: map.map(|map| Box::new(|| map.clone()) as _),
            ..Drawn::default()
        };
    }

    fn tower(
        &mut self,
        tower: &'a Tower,
        numbers: &[usize],
        mut steps: Vec<Told>,
    ) -> Result<(), Diagnostic> {
        let (shape, shelves) = (tower.shape, tower.shelves());
        let mut placed = vec![Vec::new(); shape.slot_count()];
        for (copied, step) in self.copies.iter().zip(&mut steps) {
            let (origin, shelf) = (self.place(copied), Self::own(numbers, copied)?);
            let slot = shape
                .slots()
                .find(|&it| shape.rect(it).origin == origin)
                .ok_or_else(|| astray("a chunk to no slot"))?;
            self.lay(origin, shelves[shelf].cells.iter())?;
            (placed[shape.index(slot)], step.shelf) = (vec![shelf], shelf);
        }
        if placed.iter().any(Vec::is_empty) {
            return Err(astray("too few chunks"));
        }
        let draw: GameDraw = selection::check(tower, &shelves, &placed, &steps)?;
        self.wanted.gems = draw.gem_goal(tower);
        self.wanted.drawn = draw.describe(tower, Pos::default());
        Ok(())
    }

    fn map(
        &mut self,
        Stitcher { stock, .. }: &'a Stitcher,
        numbers: &[usize],
    ) -> Result<(), Diagnostic> {
        let laid = |it: &Copied| {
            Ok(Laid { shape: Self::own(numbers, it)?, origin: self.place(it), layers: it.layers })
        };
        let rooms: Vec<Laid> = self.copies.iter().map(laid).collect::<Result<_, Diagnostic>>()?;
        let mut rects = Vec::new();
        for laid in &rooms {
            let cells = stock.patterns[laid.shape].cells.with(laid.layers);
            self.lay(laid.origin, cells.iter().filter_map(|(pos, it)| Some((pos, it.as_ref()?))))?;
            rects.push(Rect::new(laid.origin, cells.size()));
        }
        let map = stock.drawn(&rooms)?;
        self.wanted.outside = self.stage.numbers.get(stock.outside());
        self.wanted.gems =
            self.stage.gems.needed(map.gems).min(MOST_GEMS as u16).max(self.wanted.gems);
        if map.gems < self.wanted.gems.into() {
            return Err(Diagnostic::error(format!(
                "the game's map is only sure to have {} gems",
                map.gems
            )));
        }
        // Two maps are one if they differ only in where they lie, or in their fillings.
        let first = rooms[0].origin;
        let mut shapes =
            Vec::from_iter(rooms.iter().map(|it| (it.origin.offset(-first.x, -first.y), it.shape)));
        shapes.order();
        self.wanted.drawn = Drawn {
            drawings: rooms.iter().map(|&it| stock.drawing(it)).collect(),
            rooms: rects,
            fingerprint: fingerprint(shapes),
            way: 0,
            map: Some(Box::new(move || map.graph())),
        };
        Ok(())
    }

    fn dungeon(&mut self, stock: &'a Stock, shelves: &DungeonShelves) -> Result<(), Diagnostic> {
        let size = stock.spec.room_size();
        let among = |first: usize, layers: &'a [_]| {
            let own = move |it: &Copied| Some((it.site, layers.get(it.shelf.checked_sub(first)?)?));
            Vec::from_iter(self.copies.iter().filter_map(own))
        };
        let (layouts, waves, floors) = (
            among(shelves.layouts, &stock.layouts),
            among(shelves.waves, &stock.waves),
            among(shelves.floors, &stock.floors),
        );
        let (mut walk, mut readings) = (Vec::new(), Vec::new());
        for &(site, layout) in &layouts {
            let [wave, floor] =
                [&waves, &floors].map(|all| all.iter().find(|it| it.0 == site).map(|it| it.1));
            let origin = self.place(&Copied { shelf: 0, site, layers: 0 });
            walk.push(Pos::new(origin.x / size.width, origin.y / size.height));
            readings.push(vec![Picks {
                floor: floor.ok_or_else(|| astray("no floor under a room"))?,
                layout,
                wave,
            }]);
        }
        let plan = DungeonPlan::of_walk(&walk, stock.places, &stock.walk)
            .map_err(|how| Diagnostic::error(format!("the game's walk breaks a rule: {how}")))?;
        let suits = |(room, picks): (_, &Vec<Picks<'_>>)| {
            picks[0].wave.into_iter().chain([picks[0].layout]).all(|it| it.suits(room))
        };
        if walk.len() != stock.spec.rooms
            || !plan.rooms.iter().map(Into::into).zip(&readings).all(suits)
        {
            return Err(astray("layouts or waves that do not suit the dungeon's rooms"));
        }
        let picks = lawful_picks(&readings, stock)?;
        let drawn = DrawnDungeon::new(stock, &plan, &picks);
        self.wanted.outside = shelves.solid;
        for (pos, &tile) in drawn.map.iter() {
            let pos = pos.offset(self.corner.x, self.corner.y);
            self.wanted.cells[pos] = Some(Cell::of(shelves.element(tile)));
            if let Tile::Threshold(room) | Tile::Sleeper(room, _) = tile {
                self.wanted.tags.insert(pos, DungeonShelves::tag(room));
            }
        }
        self.wanted.cells[Pos::default()] =
            stock.warden.map(|it| Cell::of(self.stage.numbers.get(it)));
        self.wanted.drawn = super::dungeon::describe_draw(drawn, &picks, stock);
        Ok(())
    }
}
