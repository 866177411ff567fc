//! Everything that the search can choose from, indexed by the connector that it fits.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::door::Door;
use super::holdings::Holdings;
use super::lock::Lock;
use super::piece::Piece;
use super::shape::PieceShape;
use crate::contracts::Kit;
use crate::model::element::Element;
use crate::model::grid::Direction;
use crate::source::chunk::painted::{BOSS, SPAWN};
use crate::source::chunk::{Appears, Connector, Definitions};
use crate::source::manifest::stitch_settings::{StitchSettings, TypeRule};

/// Beyond this many pairs of connectors, overlaps of two rooms are left for the search to find.
const MOST_PAIRS: usize = 1 << 20;

pub(super) struct Catalog {
    pub settings: StitchSettings,
    pub kinds: Vec<RoomType>,
    pub pieces: Vec<Piece>,
    pub shapes: Vec<PieceShape>,
    pub entries: Vec<Entry>,
    /// The entries that begin a level.
    pub roots: Vec<usize>,
    pub sockets: Vec<Socket>,
    /// The pieces that must appear.
    pub required: Vec<usize>,
    pub locks: Vec<Lock>,
    /// The units of work for testing one room at a connector. It grows with the rooms' height, so
    /// that work stays proportional to time.
    pub fitting_work: u64,
}

/// A type of room.
pub(super) struct RoomType {
    pub name: String,
    pub rule: TypeRule,
    pub is_boss: bool,
}

/// One way to add a room: a shape, and the door by which the player enters it.
pub(super) struct Entry {
    pub shape: usize,
    pub piece: usize,
    pub kind: usize,
    /// Its female door; none where the player starts in it.
    pub door: Option<usize>,
    /// The male doors that the player can go on to. Until it has been played, those are all.
    pub exits: Vec<WayOn>,
    pub needs: Holdings,
    /// Until it has been played, all that is drawn in it.
    pub gives: Holdings,
    /// What it gives by its word or its recipe, which no play of it shows.
    pub unplayed: Holdings,
    /// Its share of its piece's weight.
    pub weight: u32,
    /// The most copies of its piece.
    pub most: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WayOn {
    pub door: usize,
    pub socket: usize,
    pub needs: Kit,
}

/// A class of male connectors that the same entries fit.
pub(super) struct Socket {
    pub entries: Vec<usize>,
    /// The entries that have the right connector, but would overlap the male's own room.
    pub overlapping: usize,
    /// One connector of the class, for messages: a shape and its door.
    pub example: (usize, usize),
}

impl Catalog {
    pub fn new(
        pieces: Vec<Piece>,
        locks: Vec<Lock>,
        settings: StitchSettings,
        definitions: &Definitions,
        supply: Option<Element>,
    ) -> Self {
        let area = settings.area();
        let mut shapes = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            shapes.extend(PieceShape::all(index, piece, definitions));
        }
        shapes.retain(|it| it.size().width <= area.width && it.size().height <= area.height);
        let required = |&index: &usize| pieces[index].drawing.rules.appears == Appears::ExactlyOnce;
        let rows: usize = shapes.iter().map(|shape| shape.rows.len()).sum();
        let mut catalog = Self {
            fitting_work: 1 + (rows / shapes.len().max(1) / 16) as u64,
            kinds: kinds(&pieces, &settings),
            required: (0..pieces.len()).filter(required).collect(),
            settings,
            pieces,
            locks,
            shapes,
            entries: Vec::new(),
            roots: Vec::new(),
            sockets: Vec::new(),
        };
        catalog.add_entries(supply);
        catalog.add_sockets();
        catalog
    }

    /// Keeps the search from using `entry`.
    pub fn withdraw(&mut self, entry: usize) {
        let lists = self.sockets.iter_mut().map(|it| &mut it.entries).chain([&mut self.roots]);
        lists.for_each(|list| list.retain(|&it| it != entry));
    }

    pub fn lock(&self, piece: usize) -> Option<&Lock> {
        self.locks.iter().find(|it| it.piece == piece)
    }

    /// The female connector of an entry that is not a root.
    pub fn female(&self, entry: &Entry) -> Door {
        self.shapes[entry.shape].doors[entry.door.unwrap_or_default()]
    }

    fn add_entries(&mut self, supply: Option<Element>) {
        let needed = needed_words(&self.pieces);
        let mut shape_counts = vec![0; self.pieces.len()];
        self.shapes.iter().for_each(|shape| shape_counts[shape.piece] += 1);
        for (index, shape) in self.shapes.iter().enumerate() {
            let piece = &self.pieces[shape.piece];
            let drawing = &piece.drawing;
            let cells = shape.cells.cells().iter().flatten().flat_map(|(fill, _)| fill.choices());
            let added = Kit::of(piece.added.iter().copied(), supply);
            let unplayed = Holdings::of_words(&drawing.rules.gives, &needed).and(added.into());
            let gives = unplayed.and(Kit::of(cells, supply).into());
            let females = piece.entrances.iter().copied();
            let share = shape_counts[shape.piece] * females.len().max(1) as u32;
            let lock = self.locks.iter().find(|it| it.piece == shape.piece);
            let needs = lock.map_or(drawing.rules.needs.clone(), |_| drawing.chunk().wants());
            let doors = females.map(Some).chain(piece.start.is_some().then_some(None));
            for door in doors.filter(|&door| lock.is_none_or(|it| it.takes(piece, door))) {
                if door.is_none() {
                    self.roots.push(self.entries.len());
                }
                self.entries.push(Entry {
                    shape: index,
                    piece: shape.piece,
                    kind: self.kinds.partition_point(|kind| kind.name < drawing.kind),
                    door,
                    exits: Vec::new(),
                    needs: Holdings::of_words(&needs, &needed),
                    gives,
                    unplayed,
                    weight: (drawing.weight * 1024 / share).max(1),
                    most: if self.settings.repeat {
                        drawing.rules.appears.limit()
                    } else {
                        Some(1)
                    },
                });
            }
        }
    }

    fn add_sockets(&mut self) {
        let mut by_connector: BTreeMap<(Direction, i32), Vec<usize>> = BTreeMap::new();
        for (index, entry) in self.entries.iter().enumerate().filter(|(_, it)| it.door.is_some()) {
            let female = self.female(entry);
            by_connector.entry((female.facing.opposite(), female.length)).or_default().push(index);
        }
        let check_pairs = self.entries.len().saturating_mul(self.shapes.len()) <= MOST_PAIRS;
        let mut known = FxHashMap::default();
        let mut socket_of = FxHashMap::default();
        for (index, shape) in self.shapes.iter().enumerate() {
            for (door, male) in
                shape.doors.iter().enumerate().filter(|it| it.1.gender == Connector::Male)
            {
                let connector = (male.facing, male.length);
                let fitting = by_connector.get(&connector).map_or(&[][..], Vec::as_slice);
                let overlaps = |&entry: &usize| {
                    let entry = &self.entries[entry];
                    shape.overlaps(&self.shapes[entry.shape], male.origin_for(self.female(entry)))
                };
                let checked = if check_pairs { fitting } else { &[] };
                let rejected: Vec<usize> = checked.iter().copied().filter(overlaps).collect();
                let socket =
                    *known.entry((connector, rejected)).or_insert_with_key(|(_, rejected)| {
                        let free =
                            fitting.iter().filter(|entry| rejected.binary_search(entry).is_err());
                        let (entries, overlapping) = (free.copied().collect(), rejected.len());
                        self.sockets.push(Socket { entries, overlapping, example: (index, door) });
                        self.sockets.len() - 1
                    });
                socket_of.insert((index, door), socket);
            }
        }
        for entry in &mut self.entries {
            let exit = |door| {
                Some(WayOn {
                    door,
                    socket: *socket_of.get(&(entry.shape, door))?,
                    needs: Kit::default(),
                })
            };
            let (piece, lock) =
                (&self.pieces[entry.piece], self.locks.iter().find(|it| it.piece == entry.piece));
            let doors = (0..piece.doors.len())
                .filter(|&to| lock.is_none_or(|it| it.leads(piece, entry.door, to)));
            entry.exits = doors.filter_map(exit).collect();
        }
    }
}

/// Each word that one of `pieces` needs.
pub(super) fn needed_words(pieces: &[Piece]) -> Vec<&String> {
    Vec::from_iter(BTreeSet::from_iter(pieces.iter().flat_map(|it| &it.drawing.rules.needs)))
}

/// The room types, sorted by name. By default a map has one spawn room, unless all its rooms are
/// spawn rooms.
fn kinds(pieces: &[Piece], settings: &StitchSettings) -> Vec<RoomType> {
    let drawn: BTreeSet<&String> = pieces.iter().map(|piece| &piece.drawing.kind).collect();
    let names: BTreeSet<&String> = drawn.iter().copied().chain(settings.types.keys()).collect();
    let kind = |name: &String| {
        let mut rule = settings.types.get(name).copied().unwrap_or_default();
        if name == SPAWN && drawn.len() > 1 {
            rule.most = rule.most.or(Some(rule.least.max(1)));
        }
        RoomType { name: name.clone(), rule, is_boss: name == BOSS }
    };
    names.into_iter().map(kind).collect()
}
