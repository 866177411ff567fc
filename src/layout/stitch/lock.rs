//! A piece that says where its lock goes: what opens it, and which of its doors it lies between.

use std::ops::RangeInclusive;

use super::piece::Piece;
use crate::diag::Diagnostic;
use crate::model::grid::Pos;
use crate::source::chunk::{Barriers, Connector, Definitions, Parts, is_exit};

pub(super) struct Lock {
    pub piece: usize,
    /// For each word that it wants, the pieces that offer it.
    pub givers: Vec<Vec<usize>>,
    pub distance: Option<RangeInclusive<u32>>,
    /// None unless it is a chokepoint.
    parts: Option<Parts>,
    /// The cell of its exit, if it is a chokepoint that draws one.
    exit: Option<Pos>,
}

impl Lock {
    pub fn all(
        pieces: &[Piece],
        barriers: Barriers<'_>,
        definitions: &Definitions,
    ) -> Result<Vec<Self>, Diagnostic> {
        let chunks = Vec::from_iter(pieces.iter().map(|it| it.drawing.chunk()));
        let mut locks = Vec::new();
        for (index, chunk) in chunks.iter().enumerate().filter(|(_, it)| it.rules.places_lock()) {
            chunk.check_key_distance()?;
            let givers = |word: String| {
                Vec::from_iter(
                    (0..chunks.len())
                        .filter(|&it| it != index && pieces[it].offers(&chunks[it], &word)),
                )
            };
            let mut exits = chunk
                .cells
                .iter()
                .filter(|(_, it)| it.fill.choices().all(|it| is_exit(it, definitions)));
            let piece = &pieces[index];
            let lock = Self {
                piece: index,
                givers: chunk.wants().into_iter().map(givers).collect(),
                distance: chunk.rules.key_distance.clone(),
                parts: chunk.rules.chokepoint.then(|| barriers.parts(&chunk.fills())),
                exit: exits
                    .next()
                    .map(|it| it.0)
                    .filter(|_| chunk.rules.chokepoint && piece.is_boss()),
            };
            let mut entrances =
                piece.entrances.iter().copied().map(Some).chain(piece.start.map(|_| None));
            if !entrances.any(|door| lock.takes(piece, door)) {
                return Err(barriers
                    .no_lock(chunk, "from a female connector to a male one, or to its exit,"));
            }
            locks.push(lock);
        }
        Ok(locks)
    }

    /// Whether a player who comes into `piece` by `door` has to pass the lock to get to `pos` of its drawing.
    pub fn guards(&self, piece: &Piece, door: Option<usize>, pos: Pos) -> bool {
        let from = door.map_or(piece.start, |door| Some(piece.doors[door].first));
        self.parts
            .as_ref()
            .zip(from)
            .is_some_and(|(parts, from)| parts[pos].is_some() && parts[from] != parts[pos])
    }

    /// Whether the map may go on from the male connector `to` of `piece`, if that is entered by `door`.
    pub fn leads(&self, piece: &Piece, door: Option<usize>, to: usize) -> bool {
        self.parts.is_none()
            || (self.exit.is_none() && self.guards(piece, door, piece.doors[to].first))
    }

    /// Whether `piece` may be entered by `door`.
    pub fn takes(&self, piece: &Piece, door: Option<usize>) -> bool {
        let mut males =
            (0..piece.doors.len()).filter(|&it| piece.doors[it].gender == Connector::Male);
        match self.exit {
            Some(exit) => self.guards(piece, door, exit),
            None => self.parts.is_none() || males.any(|to| self.leads(piece, door, to)),
        }
    }

    pub fn is_chokepoint(&self) -> bool {
        self.parts.is_some()
    }

    pub fn has_exit(&self) -> bool {
        self.exit.is_some()
    }
}
