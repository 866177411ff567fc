//! Random rooms and rules, and a brute-force search that shares no code with the compiler's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ops::RangeInclusive;

use proptest::prelude::*;
use rndtower::grid::{Direction, Pos, Rect, Size};

use super::project::Project;

pub const KINDS: [&str; 4] = ["spawn", "enemy", "treasure", "boss"];

/// Its symbols, from a top left corner at 0,0.
#[derive(Clone, Debug)]
pub struct ModelRoom {
    pub kind: usize,
    pub cells: BTreeMap<Pos, char>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rule {
    least: Option<usize>,
    most: Option<usize>,
    in_a_row: Option<usize>,
    least_distance: Option<usize>,
    most_distance: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub library: Vec<ModelRoom>,
    pub rules: [Rule; 4],
    pub rooms: usize,
    pub rotate: bool,
    pub mirror: bool,
    pub repeat: bool,
}

/// A room of a finished map.
#[derive(Clone, Debug)]
pub struct Node {
    pub room: usize,
    pub distance: usize,
    pub neighbours: BTreeSet<usize>,
}

impl ModelRoom {
    /// Two crossing rectangles of floor in a wall, which makes an I, an L, a T or a cross.
    fn new(kind: usize, reaches: [i32; 4], doors: Vec<(usize, bool)>) -> Self {
        let [left, right, up, down] = reaches;
        let across = Rect::new(Pos::new(-left, 0), Size::new(left + right + 2, 2));
        let along = Rect::new(Pos::new(0, -up), Size::new(2, up + down + 2));
        let walls = [across, along].into_iter().flat_map(|rect| rect.grown(1).positions());
        let mut cells: BTreeMap<_, _> = walls.map(|pos| (pos, '#')).collect();
        cells.extend(across.positions().chain(along.positions()).map(|pos| (pos, '.')));
        for (index, (choice, wide)) in doors.into_iter().enumerate() {
            let runs = cells.keys().flat_map(|&pos| Direction::ALL.map(|way| (pos, way)));
            let runs = runs.filter_map(|(pos, way)| {
                let next = if way.is_horizontal() { pos.offset(0, 1) } else { pos.offset(1, 0) };
                let run = if wide { vec![pos, next] } else { vec![pos] };
                let fits = |&pos: &Pos| {
                    let around = Rect::new(pos, Size::new(1, 1)).grown(1).positions();
                    cells.get(&pos.step(way.opposite())) == Some(&'.')
                        && !cells.contains_key(&pos.step(way))
                        && around.filter_map(|pos| cells.get(&pos)).all(|it| "#.".contains(*it))
                };
                run.iter().all(fits).then_some(run)
            });
            let runs: Vec<_> = runs.collect();
            let symbol = if kind != 0 && index % 3 == 0 { 'F' } else { 'M' };
            if let Some(run) = runs.get(choice % runs.len().max(1)) {
                cells.extend(run.iter().map(|&pos| (pos, symbol)));
            }
        }
        Self { kind, cells }.mapped(|pos| pos)
    }

    fn mapped(&self, to: impl Fn(Pos) -> Pos) -> Self {
        let places = || self.cells.keys().map(|&pos| to(pos));
        let (x, y) =
            (places().map(|it| it.x).min().unwrap(), places().map(|it| it.y).min().unwrap());
        let cells = self.cells.iter().map(|(&pos, &symbol)| (to(pos).offset(-x, -y), symbol));
        Self { kind: self.kind, cells: cells.collect() }
    }

    pub fn oriented(&self, mirrored: bool, turns: u32) -> Self {
        let flipped = self.mapped(|pos| Pos::new(if mirrored { -pos.x } else { pos.x }, pos.y));
        (0..turns).fold(flipped, |room, _| room.mapped(|pos| Pos::new(-pos.y, pos.x)))
    }

    /// The way out and the cells of each connector of `symbol`.
    fn connectors(&self, symbol: char) -> Vec<(Direction, Vec<Pos>)> {
        let mut found: Vec<(Direction, Vec<Pos>)> = Vec::new();
        for (&pos, _) in self.cells.iter().filter(|(_, it)| **it == symbol) {
            let floor_behind =
                |way: &Direction| self.cells.get(&pos.step(way.opposite())) == Some(&'.');
            let touches = |other: &Pos| (other.x - pos.x).abs() + (other.y - pos.y).abs() == 1;
            match found.iter_mut().find(|(_, run)| run.iter().any(touches)) {
                Some((_, run)) => run.push(pos),
                None => {
                    found.push((Direction::ALL.into_iter().find(floor_behind).unwrap(), vec![pos]))
                }
            }
        }
        found
    }

    fn rows(&self) -> String {
        let symbol = |x, y| self.cells.get(&Pos::new(x, y)).unwrap_or(&' ');
        let rows = (0..12).map(|y| (0..12).map(|x| symbol(x, y)).collect::<String>());
        rows.collect::<Vec<_>>().join("/")
    }
}

pub fn cases(rooms: RangeInclusive<usize>, turning: f64) -> impl Strategy<Value = Case> {
    let drawing = || {
        let doors = prop::collection::vec((0..1000_usize, prop::bool::weighted(0.15)), 1..=5);
        (prop::array::uniform4(prop_oneof![Just(0), 0..=4]), doors)
    };
    let most = *rooms.end();
    let key = |range| prop::option::weighted(0.15, range);
    let rule = (key(1..=2), key(0..=most / 2), key(1..=3), key(1..=4), key(1..=most / 2));
    let rule = rule.prop_map(|(least, most, in_a_row, least_distance, most_distance)| Rule {
        least,
        most,
        in_a_row,
        least_distance,
        most_distance,
    });
    let flags =
        (prop::bool::weighted(turning), prop::bool::weighted(turning), prop::bool::weighted(0.85));
    (prop::collection::vec(drawing(), 4..=7), prop::array::uniform4(rule), rooms, flags).prop_map(
        |(drawings, mut rules, rooms, (rotate, mirror, repeat))| {
            rules[0] = Rule::default();
            let kind = |index| if index == 0 { 0 } else { 1 + (index - 1) % 3 };
            let room = |(index, (reaches, doors))| ModelRoom::new(kind(index), reaches, doors);
            let library = drawings.into_iter().enumerate().map(room).collect();
            Case { library, rules, rooms, rotate, mirror, repeat }
        },
    )
}

impl Case {
    /// Each room is named by its number.
    pub fn project(&self) -> Project {
        let texts: Vec<_> = (self.library.iter().enumerate())
            .map(|(index, room)| (index.to_string(), KINDS[room.kind], room.rows()))
            .collect();
        Project::new(
            &texts
                .iter()
                .map(|(name, kind, rows)| (&name[..], *kind, &rows[..]))
                .collect::<Vec<_>>(),
        )
    }

    pub fn keys(&self) -> String {
        let Self { rooms, rotate, mirror, repeat, .. } = self;
        let mut keys =
            format!("rooms = {rooms}\nrotate = {rotate}\nmirror = {mirror}\nrepeat = {repeat}\n");
        for (kind, rule) in KINDS.iter().zip(&self.rules) {
            let names = ["least", "most", "in_a_row", "least_distance", "most_distance"];
            let values =
                [rule.least, rule.most, rule.in_a_row, rule.least_distance, rule.most_distance];
            for (name, value) in names.iter().zip(values).filter_map(|(name, it)| Some((name, it?)))
            {
                writeln!(keys, "types.{kind}.{name} = {value}").unwrap();
            }
        }
        keys
    }

    /// Whether a finished map keeps every rule but the one on spawn rooms.
    pub fn allows(&self, nodes: &[Node]) -> bool {
        let kind_of = |node: usize| self.library[nodes[node].room].kind;
        let keeps = |kind: usize| {
            let rule = self.rules[kind];
            let within = |value, least: Option<_>, most: Option<_>| {
                (least.unwrap_or(0)..=most.unwrap_or(usize::MAX)).contains(&value)
            };
            let own: Vec<_> = (0..nodes.len()).filter(|&node| kind_of(node) == kind).collect();
            let mut walks: Vec<Vec<usize>> = own.iter().map(|&node| vec![node]).collect();
            for _ in 0..rule.in_a_row.unwrap_or(0) {
                let longer = walks.iter().flat_map(|walk| {
                    let next = nodes[walk[walk.len() - 1]].neighbours.iter();
                    let next = next.filter(|next| own.contains(next) && !walk.contains(next));
                    next.map(move |&next| [&walk[..], &[next]].concat())
                });
                walks = longer.collect();
            }
            within(own.len(), rule.least, rule.most)
                && own
                    .iter()
                    .all(|&it| within(nodes[it].distance, rule.least_distance, rule.most_distance))
                && (rule.in_a_row.is_none() || walks.is_empty())
        };
        let used: Vec<_> = nodes.iter().map(|node| node.room).filter(|&room| room != 0).collect();
        let repeats = BTreeSet::from_iter(&used).len() < used.len();
        nodes.len() == self.rooms && (1..KINDS.len()).all(keeps) && (self.repeat || !repeats)
    }

    /// Builds every map, and checks the rules only on the finished ones.
    pub fn is_possible(&self) -> bool {
        let mut shapes = Vec::new();
        for (index, room) in self.library.iter().enumerate() {
            for mirrored in [false, true].into_iter().filter(|&it| !it || self.mirror) {
                let turns = 0..if self.rotate { 4 } else { 1 };
                shapes.extend(turns.map(|turns| (index, room.oriented(mirrored, turns))));
            }
        }
        // Turning or flipping a whole map changes nothing, so the spawn room stays as drawn.
        let spawn = &self.library[0];
        shapes.retain(|(index, _)| *index != 0);
        let males: Vec<_> =
            spawn.connectors('M').into_iter().map(|(way, run)| (0, way, run)).collect();
        let root = Node { room: 0, distance: 0, neighbours: BTreeSet::new() };
        self.grows(&shapes, &[root], &spawn.cells.keys().copied().collect(), &males)
    }

    fn grows(
        &self,
        shapes: &[(usize, ModelRoom)],
        nodes: &[Node],
        taken: &BTreeSet<Pos>,
        males: &[(usize, Direction, Vec<Pos>)],
    ) -> bool {
        if nodes.len() == self.rooms {
            return self.allows(nodes);
        }
        let Some(((parent, way, male), others)) = males.split_first() else { return false };
        let joins = |(room, shape): &(usize, ModelRoom)| {
            let mut females = shape.connectors('F');
            females
                .retain(|(facing, female)| *facing == way.opposite() && female.len() == male.len());
            females.iter().any(|(_, female)| {
                let to = male[0].step(*way).offset(-female[0].x, -female[0].y);
                let moved = |pos: &Pos| pos.offset(to.x, to.y);
                if shape.cells.keys().any(|pos| taken.contains(&moved(pos))) {
                    return false;
                }
                let (index, mut nodes, mut males) = (nodes.len(), nodes.to_vec(), others.to_vec());
                nodes[*parent].neighbours.insert(index);
                let distance = nodes[*parent].distance + 1;
                nodes.push(Node { room: *room, distance, neighbours: [*parent].into() });
                let own = shape.connectors('M').into_iter();
                males.extend(own.map(|(way, run)| (index, way, run.iter().map(moved).collect())));
                let taken = taken.iter().copied().chain(shape.cells.keys().map(moved)).collect();
                self.grows(shapes, &nodes, &taken, &males)
            })
        };
        shapes.iter().any(joins) || self.grows(shapes, nodes, taken, others)
    }
}
