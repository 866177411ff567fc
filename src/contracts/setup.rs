//! Bringing a room to the moment at which the player comes in.

use std::sync::Arc;

use super::cache::Memo;
use super::contract::{Contract, Ends, Kit};
use super::goal::Goal;
use super::record::{Record, View};
use super::rest::{Failure, Luck, Rest, settle};
use super::scene::{Scene, outcomes};
use super::stage::{STAGE_GEMS, Stage, Staged, WINGS, apart, door, equip, put, set};
use super::terms::{Room, Terms};
use super::tools::Tools;
use crate::model::element::Element;
use crate::model::fingerprint::fingerprint;
use crate::model::gait::Gait;
use crate::model::grid::{Direction, Grid, Rect, Size};
use crate::model::level::{Level, Settings};
use crate::model::passage::Ground;
use crate::sim::Simulation;
use crate::solve::witness::Move;

/// The level in which a floor's rooms are played.
pub(super) struct Floor<'a> {
    pub terms: Terms<'a>,
    pub level: Level,
    pub tools: Tools,
    /// No exit of the floor waits for lamps or Sokoban pieces.
    pub opens_anyway: bool,
    pub slot: Size,
    stages: Memo<Option<Arc<Stage>>>,
}

/// The other rooms that are on the stage with a room that has `needs` or `gives`.
#[derive(Clone, Default)]
pub(super) struct Company<'a> {
    /// They are crossed first, in this order.
    pub givers: Vec<(Room<'a>, &'a Contract)>,
    /// Each crossing has to change them.
    pub listeners: Vec<Room<'a>>,
}

impl Company<'_> {
    pub fn len(&self) -> usize {
        self.givers.len() + self.listeners.len()
    }
}

/// When the player comes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Arrival {
    /// From outside, once the room has come to rest.
    Later,
    /// The player begins in it, and waits until it has come to rest.
    Waiting,
    AtOnce,
}

/// A room that is ready for the player.
pub(super) struct Ready {
    pub rest: Rest,
    pub staged: Staged,
    /// What it has done so far.
    pub record: Record,
    pub listeners: Vec<(Rect, Grid<Element>)>,
}

impl<'a> Floor<'a> {
    pub fn new(terms: Terms<'a>, slot: Size, opens_anyway: bool) -> Self {
        let mut level = Level::new(Grid::default());
        level.settings = terms.settings.clone();
        let settings = &mut level.settings;
        (settings.time, settings.gems_needed) = (0, STAGE_GEMS as u16);
        (settings.auto_count_gems, settings.auto_exit_sokoban) = (false, false);
        terms.definitions.install(&mut level, Element::customs().chain(Element::groups()));
        let tools = Tools::new(&level, terms.supply);
        Self { terms, level, tools, opens_anyway, slot, stages: Default::default() }
    }

    /// How the player moves at the start.
    pub fn gait(&self) -> Gait {
        self.stage(apart([self.slot])).map_or(Gait::default(), |it| it.start(1).gait())
    }

    /// Whether its settings change nothing in how the player and rocks move.
    pub fn is_plain(&self) -> bool {
        let (own, usual) = (self.terms.settings, Settings::default());
        own.players == usual.players
            && (own.em_slippery_gems, own.block_last_field)
                == (usual.em_slippery_gems, usual.block_last_field)
    }

    /// The stage for rooms at `places`, if they fit on one.
    pub fn stage(&self, places: Vec<Rect>) -> Option<Arc<Stage>> {
        self.stages.get_or(fingerprint(&places), || Stage::new(&self.level, &places).map(Arc::new))
    }

    /// The draw of `room` in which each weighted cell is at its most obstructive.
    pub fn worst_cells(&self, room: Room<'_>) -> Grid<Element> {
        Scene::sample(&outcomes(room.chunk, &self.level, &self.tools.traits), 0).cells
    }

    pub fn prepare(
        &self,
        scene: &Scene,
        company: &Company<'_>,
        arrival: Arrival,
        (luck, seed): (Luck, u32),
    ) -> Result<Ready, Failure> {
        let guests = company.givers.iter().map(|&(room, _)| room).chain(company.listeners.clone());
        let sizes = guests.clone().map(|room| room.chunk.cells.size());
        let stage = self.stage(apart([scene.cells.size()].into_iter().chain(sizes)));
        let stage = stage.ok_or(Failure::Lost)?;
        let drawings = Vec::from_iter(guests.map(|room| self.worst_cells(room)));
        let mut rooms = Vec::new();
        // The game draws a new CE's heading and value when it creates it.
        let mut games = luck.advance(vec![stage.start(seed)], |game| {
            let all = [&scene.cells].into_iter().chain(&drawings).zip(&stage.places);
            rooms = Vec::from_iter(all.map(|(cells, &rect)| put(game, rect, cells)));
            true
        })?;
        let (staged, guests) = (rooms[0], &rooms[1..]);
        let view = View { traits: &self.tools.traits, scene, rect: staged.rect, doors: [None; 2] };
        let mut record = Record::new(view);
        for game in &mut games {
            for (&(_, contract), &giver) in company.givers.iter().zip(guests) {
                *game = self.pass_through(game, giver, contract).ok_or(Failure::Lost)?;
            }
            if let Some(start) = staged.start.filter(|_| arrival != Arrival::Later) {
                game.stand_player(start);
            }
            record.see(view, game);
        }
        let rest = match arrival {
            Arrival::AtOnce => Rest { games, frames: 0, period: 0 },
            _ => settle(games, luck, &mut |game| record.see_change(view, game))?,
        };
        let cells_now = |&Staged { rect, .. }: &Staged| {
            let cell = |pos| rest.games[0].element(rect.at(pos)).unwrap_or_default();
            (rect, Grid::from_fn(rect.size, cell))
        };
        let listeners = guests[company.givers.len()..].iter().map(cells_now).collect();
        (!record.has_opened_pen)
            .then_some(Ready { rest, staged, record, listeners })
            .ok_or(Failure::Lost)
    }

    /// `game` after the player has crossed the room at `staged` and gone back to the wings.
    pub fn pass_through(
        &self,
        game: &Simulation,
        staged: Staged,
        contract: &Contract,
    ) -> Option<Simulation> {
        let rested = settle(vec![game.clone()], Luck::Seeded, &mut |_| {}).ok()?.games.pop()?;
        contract.crossings.iter().find_map(|crossing| {
            let (cell, out) = door(staged.rect, crossing.ends.to)?;
            let start = self.enter(&rested, staged, crossing.ends, crossing.needs);
            crossing.direct.witnesses.iter().find_map(|witness| {
                let mut game = start.clone();
                let is_played = self.tools.play(&mut game, &witness.moves)
                    && self.tools.play(&mut game, &[Move::Step(out)]);
                (is_played && game.player() == Some(cell.step(out))).then(|| {
                    game.stand_player(WINGS);
                    game
                })
            })
        })
    }

    /// `game` with a porch before each door of `ends`, and the player about to begin with `kit`.
    pub fn enter(&self, game: &Simulation, staged: Staged, ends: Ends, kit: Kit) -> Simulation {
        let mut game = game.clone();
        for (cell, out) in
            [ends.via, Some(ends.to)].into_iter().flatten().filter_map(|it| door(staged.rect, it))
        {
            // Sand keeps rocks and creatures in, but a port leads only to a free cell, and gravity
            // may take the player down at once.
            let is_port =
                self.tools.traits.ground(game.element(cell).unwrap_or_default()) == Ground::Port;
            set(
                &mut game,
                cell.step(out),
                if is_port || (ends.gait.gravity && out == Direction::Down) {
                    Element::EMPTY_SPACE
                } else {
                    Element::SAND
                },
            );
        }
        match (door(staged.rect, ends.from), staged.start) {
            (Some((cell, out)), _) => {
                set(&mut game, cell.step(out), Element::EMPTY_SPACE);
                game.stand_player(cell.step(out));
                game.set_gait(ends.gait);
                equip(&mut game, kit, self.terms.supply);
            }
            (None, Some(start)) if game.player() == Some(WINGS) => game.stand_player(start),
            (None, _) => {}
        }
        game
    }
}

impl Staged {
    /// What a player who begins in `start` has to do for `ends`.
    pub fn goal<'a>(
        self,
        start: &Simulation,
        ends: Ends,
        listeners: &'a [(Rect, Grid<Element>)],
    ) -> Goal<'a> {
        let conditions_left = start.unmet_conditions().saturating_sub(self.conditions);
        Goal { rect: self.rect, via: ends.via, to: ends.to, conditions_left, listeners }
    }
}
