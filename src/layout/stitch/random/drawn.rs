//! A map that the game has stitched, checked room by room with the rules of the compiler's own search.

use std::sync::Arc;

use super::offers::may_end;
use super::{EXIT_BIT, FIRST_DOOR_BIT, PLAYER_BIT, Stock};
use crate::diag::Diagnostic;
use crate::layout::stitch::catalog::Entry;
use crate::layout::stitch::partial::{PartialMap, Rejection};
use crate::map::{Map, MapRoom, Tours};
use crate::model::grid::Pos;

/// A room as a copy lays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Laid {
    pub shape: usize,
    pub origin: Pos,
    pub layers: usize,
}

impl Laid {
    fn has(self, bit: usize) -> bool {
        self.layers >> bit & 1 == 1
    }
}

/// A map that keeps the rules.
pub(crate) struct DrawnMap<'a> {
    stock: &'a Stock,
    /// Each with its entry.
    rooms: Vec<(Laid, usize)>,
    exit: usize,
    /// The gems that its player can count on.
    pub gems: u32,
}

impl Stock {
    fn joined(&self, laid: Laid) -> Vec<usize> {
        let doors = (FIRST_DOOR_BIT..).zip(&self.patterns[laid.shape].doors);
        doors.filter(|it| !laid.has(it.0)).map(|it| *it.1).collect()
    }

    /// The name of the room of `laid`, and whether it is flipped.
    pub fn drawing(&self, laid: Laid) -> (String, bool) {
        let shape = &self.catalog.shapes[laid.shape];
        (self.catalog.pieces[shape.piece].drawing.name.clone(), shape.orientation.mirrored)
    }

    /// `rooms` are in the order in which they were placed.
    pub fn drawn(&self, rooms: &[Laid]) -> Result<DrawnMap<'_>, Diagnostic> {
        let broken =
            |rule: String| Diagnostic::error(format!("the game's map breaks a rule: {rule}"));
        let (catalog, mut map) = (&self.catalog, PartialMap::new(&self.catalog));
        if rooms.len() != catalog.settings.rooms as usize {
            return Err(broken(format!("it has {} rooms", rooms.len())));
        }
        for (index, &laid) in rooms.iter().enumerate() {
            let (name, joined) = (self.drawing(laid).0, self.joined(laid));
            let origin = laid.origin.offset(-rooms[0].origin.x, -rooms[0].origin.y);
            let fits = |(entry, it): (usize, &Entry)| match it.door {
                None => (index == 0).then_some((entry, None)),
                Some(door) => {
                    let female = catalog.female(it).moved(origin);
                    let opening = map.open.iter().position(|&open| {
                        map.male(open).mate() == female
                            && self.joined(rooms[open.room]).contains(&open.door)
                    });
                    Some((entry, Some(opening.filter(|_| joined.contains(&door))?)))
                }
            };
            let found = self.entries().filter(|it| it.1.shape == laid.shape).find_map(fits);
            let (entry, opening) =
                found.filter(|_| laid.has(PLAYER_BIT) == (index == 0)).ok_or_else(|| {
                    broken(format!("`{name}` at {} is joined to no room", laid.origin))
                })?;
            let (own, opening) =
                (&catalog.entries[entry], opening.map(|it| map.open.swap_remove(it)));
            let rejection = opening.and_then(|it| {
                // A side room may still be added before a chokepoint.
                let of_locks = map.rejects_for_locks(own, it).filter(|&it| it != Rejection::Bypass);
                map.rejects_kind(own.kind, it, false)
                    .or(map.rejects_entry(own, map.male(it)))
                    .or(of_locks)
            });
            rejection.map_or(Ok(()), |it| {
                Err(broken(format!("`{name}` at {} may not be there ({it:?})", laid.origin)))
            })?;
            map.place(entry, opening);
        }

        let exits = Vec::from_iter((0..rooms.len()).filter(|&it| rooms[it].has(EXIT_BIT)));
        let doors: usize = rooms.iter().map(|&it| self.joined(it).len()).sum();
        let exit = match exits[..] {
            _ if doors != 2 * (rooms.len() - 1) => Err("a door leads nowhere"),
            _ if map.required_rooms() > 0 || map.missing().next().is_some() => {
                Err("a room is missing")
            }
            [exit] if !may_end(catalog, map.entry_of(exit)) => Err("the exit is in the wrong room"),
            [exit] if map.passed_to_exit_in(exit) < map.chokepoints() => {
                Err("the exit lies before a chokepoint")
            }
            [exit] => Ok(exit),
            _ => Err("it does not have one exit"),
        };
        let exit = exit.map_err(|it| broken(it.to_owned()))?;
        let up = |room| {
            std::iter::successors(Some(room), |&it: &usize| Some(map.rooms[it].parent?.room))
        };
        let counts = |&room: &usize| {
            up(room)
                .all(|it| up(exit).any(|way| way == it) || !self.is_avoided(map.rooms[it].entry))
        };
        let gems = (0..rooms.len())
            .filter(counts)
            .filter_map(|it| self.facts[map.rooms[it].entry])
            .map(|it| it.gems)
            .sum();
        let rooms = rooms.iter().zip(&map.rooms).map(|(&laid, it)| (laid, it.entry)).collect();
        Ok(DrawnMap { stock: self, rooms, exit, gems })
    }

    /// The room of `entry` with its `joined` doors and further `layers`, as it is played.
    pub(super) fn room(&self, entry: &Entry, joined: &[usize], layers: usize) -> MapRoom {
        let (maker, pattern) = (self.maker(), &self.patterns[entry.shape]);
        let layers =
            layers | pattern.walling(joined) | usize::from(entry.door.is_none()) << PLAYER_BIT;
        let cells = pattern.cells.with(layers).map(|it| it.as_ref().map(|cell| cell.fill.clone()));
        let has_exit = layers >> EXIT_BIT & 1 == 1;
        MapRoom {
            doors: joined.iter().map(|&door| maker.port(entry, door)).collect(),
            guides: maker.guides(entry),
            ..MapRoom::played(
                maker.chunk(entry, joined, &cells),
                Pos::default(),
                has_exit,
                &self.player,
            )
        }
    }
}

impl DrawnMap<'_> {
    pub fn graph(&self) -> Map {
        let stock = self.stock;
        let room = |&(laid, entry): &(Laid, usize)| {
            let room = stock.room(&stock.catalog.entries[entry], &stock.joined(laid), laid.layers);
            MapRoom { origin: laid.origin, ..room }
        };
        Map {
            rooms: self.rooms.iter().map(room).collect(),
            start: Some(0),
            supply: stock.player.supply(),
            filler: Some(stock.maker().filler(&stock.player)),
            tours: Some(Tours { player: Arc::clone(&stock.player), exit: self.exit }),
        }
    }
}
