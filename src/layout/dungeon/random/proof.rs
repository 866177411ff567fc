//! Whether every dungeon that the game can draw can be won.
//!
//! The plan is to walk the tree: into every room but the shop if the exit waits for anything, and
//! else straight to the boss. So each room is played with every set of doors, and with every order of
//! visits that such a walk can pay it.

use enumset::EnumSet;

use super::Stock;
use super::layer::Layer;
use crate::contracts::{Kit, Seam};
use crate::map::{Demand, Gap, MapRoom, Subject, shortfall};
use crate::model::grid::Direction;
use crate::model::level::Settings;
use crate::model::parallel::par_map;
use crate::model::sorted::Order;
use crate::source::chunk::Port;
use crate::source::pattern::RoomKind;

/// The worst that the stays in a room come to.
#[derive(Clone, Copy)]
struct Worst {
    gems: u32,
    time: u32,
    rest: u32,
}

impl Worst {
    const NONE: Self = Self { gems: u32::MAX, time: 0, rest: 0 };

    fn or(self, other: Self) -> Self {
        Self {
            gems: self.gems.min(other.gems),
            time: self.time.max(other.time),
            rest: self.rest.max(other.rest),
        }
    }
}

impl Stock {
    /// What keeps its dungeons from being proved, if the exit asks for `gems`.
    pub fn gaps(&self, gems: u16, settings: &Settings) -> Vec<Gap> {
        let layers = Vec::from_iter(self.layouts.iter().chain(&self.waves));
        let rooms = par_map(&layers, |it| self.room(it, None, it.doors));
        let is_toured = gems > 0 || rooms.iter().any(|it| it.contract.condition.is_some());
        let is_entered = |layer: &Layer| match layer.drawing.rooms.iter().next() {
            Some(RoomKind::Shop) => false,
            kind => is_toured || kind != Some(RoomKind::Treasure),
        };
        let all = layers
            .iter()
            .zip(&rooms)
            .filter(|(layer, it)| is_entered(layer) || !it.contract.is_dormant);
        let mut gaps = Vec::new();
        for (layer, room) in all.clone() {
            let (it, contract) = (room.subject(), &room.contract);
            gaps.extend(room.tamed.as_ref().map(|creature| it.roamed_by(creature)));
            gaps.extend(contract.doubt.map(|doubt| it.doubt(doubt)));
            gaps.extend(contract.footprint.outlet().map(|outlet| it.leak(outlet, None)));
            gaps.extend(
                contract
                    .condition
                    .filter(|_| !is_entered(layer))
                    .map(|condition| it.unmet(condition)),
            );
            let detour = |word| {
                it.remark(&format!(
                    "it needs `{word}`, and the way to that differs from play to play"
                ))
            };
            gaps.extend(layer.drawing.needs.first().map(detour));
            let is_other = |other: &Layer| {
                other.drawing.id() != layer.drawing.id() || layer.drawing.appears.limit() != Some(1)
            };
            gaps.extend(
                all.clone()
                    .filter(|other| is_other(other.0))
                    .find_map(|other| it.link_from(other.1.subject())),
            );
        }
        if !gaps.is_empty() {
            return Gap::tidied(gaps);
        }
        let mut sum = Worst {
            gems: 0,
            time: 0,
            rest: rooms.iter().map(|it| it.contract.rest).max().unwrap_or(0),
        };
        for kind in EnumSet::<RoomKind>::all() {
            let layouts =
                self.layouts.iter().filter(|it| it.drawing.rooms.contains(kind) && is_entered(it));
            let worst = layouts
                .map(|it| self.worst(it, kind, gems.into(), is_toured))
                .reduce(|a, b| Ok(a?.or(b?)));
            match worst {
                Some(Ok(Worst { gems, time, rest })) => {
                    let count = kind.count_among(self.spec.rooms) as u32;
                    sum = Worst {
                        gems: sum.gems + count * gems,
                        time: sum.time + count * time,
                        rest: sum.rest.max(rest),
                    };
                }
                Some(Err(gap)) => return vec![gap],
                None => {}
            }
        }
        shortfall(sum.gems, sum.time, Demand::new(gems, settings, sum.rest)).collect()
    }

    /// The worst of all that can happen in a room of `kind` that has `layout`.
    fn worst(
        &self,
        layout: &Layer,
        kind: RoomKind,
        gems: u32,
        is_toured: bool,
    ) -> Result<Worst, Gap> {
        let mut cases = Vec::new();
        for room in layout.situations() {
            let waves = self
                .waves
                .iter()
                .enumerate()
                .filter(|(_, it)| layout.drawing.takes_wave() && it.suits(room));
            let waves = Vec::from_iter(waves.map(|(index, _)| Some(index)));
            let is_leaf = !matches!(kind, RoomKind::Start | RoomKind::Combat);
            let sets =
                subsets(layout.doors).filter(|it| !it.is_empty() && (!is_leaf || it.len() == 1));
            let waves = if waves.is_empty() { vec![None] } else { waves };
            cases.extend(sets.flat_map(|doors| waves.iter().map(move |&wave| (wave, doors))));
        }
        cases.order();
        cases.dedup();
        let play = |&(wave, doors): &(Option<usize>, EnumSet<Direction>)| {
            let room = self.room(layout, wave.map(|it| &self.waves[it]), doors);
            let stays = itineraries(&room.doors, kind, is_toured);
            stays.iter().try_fold(Worst::NONE, |worst, ports| {
                Ok(worst.or(self.follow(&room, ports, gems)?))
            })
        };
        let played: Vec<Result<Worst, Gap>> = par_map(&cases, play);
        played.into_iter().try_fold(Worst::NONE, |worst, it| Ok(worst.or(it?)))
    }

    /// Plays a visit from each of `ports` to the next.
    fn follow(&self, room: &MapRoom, ports: &[Port], gems: u32) -> Result<Worst, Gap> {
        let (mut visits, mut sum) = (Vec::new(), Worst { gems: 0, ..Worst::NONE });
        for ends in ports.windows(2) {
            let contract = self.tester.visit(room, [ends[0], ends[1]], gems, &visits)?;
            let (it, crossing) =
                (Subject { chunk: &room.chunk, contract: &contract }, &contract.crossings[0]);
            let effect = crossing.direct.effect;
            let lacking = crossing.needs.lacking(Kit::default(), self.tester.player.supply());
            let is_smooth = (effect.seam, effect.gait) == (Seam::Stand, crossing.ends.gait);
            let gap = (crossing.direct.doubt.or(contract.doubt).map(|doubt| it.doubt(doubt)))
                .or(contract.footprint.outlet().map(|outlet| it.leak(outlet, None)))
                .or(lacking.map(|item| it.lacking(item.token())))
                .or((!is_smooth).then(|| {
                    it.remark("the player does not leave it at rest, and at the usual pace")
                }));
            gap.map_or(Ok(()), Err)?;
            sum = Worst {
                gems: sum.gems + effect.gems,
                time: sum.time + effect.time,
                rest: sum.rest.max(contract.rest),
            };
            visits.push(contract);
        }
        Ok(sum)
    }
}

fn subsets(of: EnumSet<Direction>) -> impl Iterator<Item = EnumSet<Direction>> {
    (0..=of.as_u8()).map(EnumSet::from_u8).filter(move |it| it.is_subset(of))
}

/// The ports that the player can pass in turn, in a room of `kind` with `doors`.
fn itineraries(doors: &[Port], kind: RoomKind, is_toured: bool) -> Vec<Vec<Port>> {
    let entries = if kind == RoomKind::Start { &[Port::Start] } else { doors };
    let exits = if kind == RoomKind::Boss { &[Port::Exit] } else { doors };
    let mut all = Vec::new();
    for (&from, &to) in entries.iter().flat_map(|from| exits.iter().map(move |to| (from, to))) {
        let others = doors.iter().copied().filter(|&it| it != from && it != to);
        if !is_toured {
            all.extend((from != to).then(|| vec![from, to]));
            continue;
        }
        for shop in others.clone().map(Some).chain([None]) {
            let trips = others.clone().filter(|&it| Some(it) != shop);
            all.push([from].into_iter().chain(trips).chain([to]).collect());
        }
    }
    all
}
