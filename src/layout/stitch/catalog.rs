//! Everything that the search can choose from, indexed by the connector that it fits.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::door::Door;
use super::piece::Piece;
use super::shape::PieceShape;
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
    /// The male doors that the player can go on to, each with its socket.
    pub exits: Vec<(usize, usize)>,
    /// Its share of its piece's weight.
    pub weight: u32,
    pub once: bool,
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
    pub fn new(pieces: Vec<Piece>, settings: StitchSettings, definitions: &Definitions) -> Self {
        let area = settings.area();
        let mut shapes = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            shapes.extend(PieceShape::all(index, piece, definitions));
        }
        shapes.retain(|it| it.size().width <= area.width && it.size().height <= area.height);
        let required = |&index: &usize| pieces[index].drawing.appears == Appears::ExactlyOnce;
        let rows: usize = shapes.iter().map(|shape| shape.rows.len()).sum();
        let mut catalog = Self {
            fitting_work: 1 + (rows / shapes.len().max(1) / 16) as u64,
            kinds: kinds(&pieces, &settings),
            required: (0..pieces.len()).filter(required).collect(),
            settings,
            pieces,
            shapes,
            entries: Vec::new(),
            roots: Vec::new(),
            sockets: Vec::new(),
        };
        catalog.add_entries();
        catalog.add_sockets();
        catalog
    }

    /// The doors that the player can reach in a room entered as `entry`.
    pub fn doors_within(&self, entry: &Entry) -> &[usize] {
        let piece = &self.pieces[entry.piece];
        match (entry.door, &piece.start) {
            (Some(door), _) => &piece.leads_to[door],
            (None, Some((_, doors))) => doors,
            (None, None) => &[],
        }
    }

    /// The female connector of an entry that is not a root.
    pub fn female(&self, entry: &Entry) -> Door {
        self.shapes[entry.shape].doors[entry.door.unwrap_or_default()]
    }

    fn add_entries(&mut self) {
        let mut shape_counts = vec![0; self.pieces.len()];
        self.shapes.iter().for_each(|shape| shape_counts[shape.piece] += 1);
        for (index, shape) in self.shapes.iter().enumerate() {
            let piece = &self.pieces[shape.piece];
            let drawing = &piece.drawing;
            let females = piece.entrances.iter().copied();
            let share = shape_counts[shape.piece] * females.len().max(1) as u32;
            for door in females.map(Some).chain(piece.start.is_some().then_some(None)) {
                if door.is_none() {
                    self.roots.push(self.entries.len());
                }
                self.entries.push(Entry {
                    shape: index,
                    piece: shape.piece,
                    kind: self.kinds.partition_point(|kind| kind.name < drawing.kind),
                    door,
                    exits: Vec::new(),
                    weight: (drawing.weight * 1024 / share).max(1),
                    once: !self.settings.repeat || drawing.appears != Appears::Often,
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
        for index in 0..self.entries.len() {
            let entry = &self.entries[index];
            let exit = |&door: &usize| Some((door, *socket_of.get(&(entry.shape, door))?));
            self.entries[index].exits = self.doors_within(entry).iter().filter_map(exit).collect();
        }
    }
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
