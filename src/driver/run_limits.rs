//! Limits that count over all floors: `appears = at most once a run`.
//!
//! One machine that draws all the floors of a room counts its copies. Otherwise the compiler shares
//! them out among those floors beforehand.

use crate::model::fingerprint::fingerprint;
use crate::model::rng::Rng;
use crate::source::chunk::{Appears, Chunk, Role, Rules};
use crate::source::manifest::tower::Select;
use crate::source::manifest::{Generated, Layout};

pub(super) struct RunLimits<'a> {
    /// What each floor is compiled from; none for a finished level.
    pub floors: Vec<Option<&'a Generated>>,
    pub chunks: &'a [Chunk],
    pub is_run: bool,
    pub seed: u64,
}

impl RunLimits<'_> {
    /// Makes `rules` those of the room `name` on `floor`. `chunk` is none for a painted room.
    pub fn share_out(&self, (name, chunk): (&str, Option<&Chunk>), rules: &mut Rules, floor: u32) {
        let Some(limit) = rules.run_limit else { return };
        let count = self.floors.len() as u32;
        let admits = |&(floor, it): &(u32, &Generated)| match (&it.layout, chunk) {
            _ if !rules.floors.contains(&floor) => false,
            (Layout::Tower(spec), Some(chunk)) => {
                spec.admits(chunk, floor, spec.hardest(self.chunks, floor, count))
            }
            (Layout::Stitch(_), _) => {
                chunk.is_none_or(|it| it.cells.cells().iter().any(|it| it.connector.is_some()))
            }
            (_, chunk) => chunk.is_some(),
        };
        let mut homes = Vec::from_iter(
            (1..).zip(&self.floors).filter_map(|(floor, it)| Some((floor, (*it)?))).filter(admits),
        );
        let is_counted = |&(_, it): &(u32, &Generated)| match (&it.layout, &homes[0].1.layout) {
            (Layout::Tower(spec), Layout::Tower(_)) => spec.select == Select::Random,
            (Layout::Stitch(spec), _) => spec.is_random && std::ptr::eq(it, homes[0].1),
            _ => false,
        };
        let is_end = chunk.is_some_and(|it| matches!(it.role, Role::Start | Role::Exit));
        if self.is_run
            && rules.appears != Appears::ExactlyOnce
            && !is_end
            && homes.iter().all(is_counted)
        {
            return;
        }
        Rng::new(self.seed, fingerprint(name)).shuffle(&mut homes);
        let rank = homes.iter().position(|it| it.0 == floor);
        rules.run_limit = None;
        match rank.map_or(0, |rank| (limit as usize + homes.len() - 1 - rank) / homes.len()) {
            0 => rules.floors = 0..=0,
            share if rules.appears != Appears::ExactlyOnce => {
                rules.appears = Appears::AtMost(share as u32)
            }
            _ => {}
        }
    }
}
