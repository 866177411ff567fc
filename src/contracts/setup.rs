//! Bringing a room to the moment at which the player comes in.

use std::sync::Arc;

use super::cache::Memo;
use super::check::Check;
use super::contract::{Channel, Contract, Crossing, Doubt, Ends, Kit};
use super::goal::Goal;
use super::record::{Record, View};
use super::rest::{Failure, Luck, Rest, distinct, settle};
use super::scene::{Scene, outcomes};
use super::stage::{STAGE_GEMS, Site, Stage, Staged, WINGS, apart, equip, put, set};
use super::terms::{Room, Terms};
use super::tools::Tools;
use crate::model::element::Element;
use crate::model::fingerprint::fingerprint;
use crate::model::gait::Gait;
use crate::model::grid::{Direction, Grid, Rect, Size};
use crate::model::level::{Level, Settings};
use crate::model::passage::Ground;
use crate::model::sorted::VecSet;
use crate::sim::Simulation;
use crate::source::chunk::{Chunk, Definitions, Fill, Outline, Port, is_exit};

/// The level in which a floor's rooms are played.
pub(super) struct Floor {
    pub level: Level,
    pub tools: Tools,
    /// No exit of the floor waits for lamps or Sokoban pieces.
    pub opens_anyway: bool,
    /// A hash of all of it that has a part in playing a room.
    id: u64,
    stages: Memo<Option<Arc<Stage>>>,
}

/// The other rooms that are on the stage with a room that has `needs` or `gives`.
#[derive(Clone, Default)]
pub(super) struct Company<'a> {
    /// They are crossed first, in this order.
    pub givers: Vec<(Room<'a>, &'a Contract)>,
    /// What the givers set off in the room, if that is a latch which they are sure to set.
    pub latch: Option<VecSet<Channel>>,
    /// Each crossing has to change them.
    pub listeners: Vec<Room<'a>>,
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
    /// The frames that it may still take to come to rest when the player is at its door.
    pub wait: u32,
    pub listeners: Vec<(Rect, Grid<Element>)>,
}

impl Floor {
    /// The floor of `chunks`.
    pub fn new<'a>(terms: Terms<'_>, chunks: impl Iterator<Item = &'a Chunk>) -> Self {
        let mut level = Level::new(Grid::default());
        level.settings = terms.settings.clone();
        // Neither the clock nor the exit's number of gems has a part in playing a room.
        let settings = &mut level.settings;
        (settings.time, settings.gems_needed) = (0, STAGE_GEMS as u16);
        (settings.auto_count_gems, settings.auto_exit_sokoban) = (false, false);
        let opens_anyway = opens_anyway(chunks, terms.definitions);
        let id =
            fingerprint((&*settings, terms.definitions.behaviour(), terms.supply, opens_anyway));
        terms.definitions.install(&mut level, Element::customs().chain(Element::groups()));
        let tools = Tools::new(&level, terms.supply);
        Self { level, tools, opens_anyway, id, stages: Default::default() }
    }

    /// A hash of `room` on this floor, for crossings that gather up to `gems` gems.
    pub fn key(&self, room: Room<'_>, gems: u32) -> u64 {
        let Chunk { cells, outline, rules, private, .. } = room.chunk;
        let fills = Vec::from_iter(cells.cells().iter().map(|it| &it.fill));
        let least = |fill: &&Fill| {
            let outcomes = fill.choices().flat_map(|it| self.level.outcomes(it));
            outcomes.map(|it| self.tools.traits.gems(it)).min().unwrap_or(0)
        };
        let gems = gems.min(fills.iter().map(least).sum());
        let drawing = (cells.size(), fills, outline, private);
        fingerprint((self.id, drawing, room.guides, room.uses, &rules.needs, &rules.gives, gems))
    }

    /// How the player moves at the start.
    pub fn gait(&self) -> Gait {
        self.stage(apart([Size::new(1, 1)])).map_or(Gait::default(), |it| it.start(1).gait())
    }

    /// Whether its settings change nothing in how the player and rocks move.
    pub fn is_plain(&self) -> bool {
        let (own, usual) = (&self.level.settings, Settings::default());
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

    /// The room of `outline` as `scene`, after its `company` and the `earlier` visits to it.
    pub fn prepare(
        &self,
        (scene, outline): (&Scene, &Outline),
        (company, earlier): (&Company<'_>, &[&Crossing]),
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
        let (mut staged, guests) = (rooms[0], &rooms[1..]);
        let view = View {
            traits: &self.tools.traits,
            scene,
            site: staged.site(outline),
            doors: [None; 2],
        };
        let mut record = Record::new(view);
        let arrival = earlier.first().map_or(arrival, |first| match first.ends.from {
            Port::Start if first.direct.doubt == Some(Doubt::Hurried) => Arrival::AtOnce,
            Port::Start => Arrival::Waiting,
            _ => Arrival::Later,
        });
        for game in &mut games {
            if let Some(start) = staged.start.filter(|_| arrival != Arrival::Later) {
                game.stand_player(start);
            }
            record.see(view, game);
        }
        let mut rest = match arrival {
            Arrival::AtOnce => Rest { games, ..Rest::default() },
            _ => settle(games, luck, &mut |game| record.see_change(view, game))?,
        };
        let cells_now = |&Staged { rect, .. }: &Staged| {
            let cell = |pos| rest.games[0].element(rect.at(pos)).unwrap_or_default();
            (rect, Grid::from_fn(rect.size, cell))
        };
        let listeners = guests[company.givers.len()..].iter().map(cells_now).collect();
        if !company.givers.is_empty() && luck == Luck::Every && rest.period > 0 {
            // How it goes on would depend on the moment at which the lever is pulled.
            return Err(Failure::Unknown(Doubt::Lever));
        }
        let (frames, mut wait) = (rest.frames, 0);
        for (&(room, contract), &giver) in company.givers.iter().zip(guests) {
            let site = (giver, &room.chunk.outline);
            let crossings = contract.crossings.iter().filter(|it| it.ends.to != Port::Exit);
            let mut passed =
                crossings.map(|it| self.replay(&rest.games, site, it, (view, luck), &mut record));
            let before = rest.games[0].frame();
            let first = passed.next().ok_or(Failure::Lost)?;
            rest = first.or_else(|failure| passed.find_map(Result::ok).ok_or(failure))?;
            wait = rest.games.iter().map(|it| it.frame().saturating_sub(before)).max().unwrap_or(0);
        }
        for crossing in earlier {
            rest =
                self.replay(&rest.games, (staged, outline), crossing, (view, luck), &mut record)?;
            (wait, staged.conditions) = (rest.frames, 0);
        }
        let ready = Ready { rest: Rest { frames, ..rest }, staged, record, wait, listeners };
        (!ready.record.has_opened_pen).then_some(ready).ok_or(Failure::Lost)
    }

    /// What becomes of `games` when the player makes `crossing` and goes back to the wings. `record`
    /// watches the room in `view` meanwhile.
    pub fn replay(
        &self,
        games: &[Simulation],
        (staged, outline): (Staged, &Outline),
        crossing: &Crossing,
        (view, luck): (View<'_>, Luck),
        record: &mut Record,
    ) -> Result<Rest, Failure> {
        let view = if view.site.rect == staged.rect { view.between(crossing.ends) } else { view };
        let mut all = Rest::default();
        for game in games {
            let start = self.enter(game, (staged, outline), crossing.ends, crossing.needs);
            let goal = Goal {
                conditions_left: u32::MAX,
                ..staged.goal(outline, &start, crossing.ends, &[])
            };
            let check =
                |witness| Check::new(&self.tools, view, goal, luck, &start).run(witness).ok();
            let doubt = crossing.direct.doubt.filter(|_| luck == Luck::Every);
            let checked = crossing
                .direct
                .witnesses
                .iter()
                .find_map(check)
                .ok_or(doubt.map_or(Failure::Lost, Failure::Unknown))?;
            if checked.after.is_vague {
                return Err(Failure::Unknown(Doubt::Restless));
            }
            record.merge(&checked.record);
            all.games.extend(checked.after.games);
            all.frames = all.frames.max(checked.after.frames);
            all.period = all.period.max(checked.after.period);
        }
        Ok(Rest { games: distinct(all.games)?, ..all })
    }

    /// `game` with a porch before each door of `ends`, and the player about to begin with `kit`.
    pub fn enter(
        &self,
        game: &Simulation,
        (staged, outline): (Staged, &Outline),
        ends: Ends,
        kit: Kit,
    ) -> Simulation {
        let mut game = game.clone();
        for &(cell, out) in
            outline.doorways.iter().filter(|it| ends.gait.gravity && it.1 == Direction::Down)
        {
            set(&mut game, staged.rect.at(cell.step(out)), Element::EMPTY_SPACE);
        }
        for (cell, out) in
            [ends.via, Some(ends.to)].into_iter().flatten().filter_map(|it| it.door(staged.rect))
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
        match (ends.from.door(staged.rect), staged.start) {
            (Some((cell, out)), _) => {
                set(&mut game, cell.step(out), Element::EMPTY_SPACE);
                game.stand_player(cell.step(out));
                game.set_gait(ends.gait);
                equip(&mut game, kit, self.tools.supply);
            }
            (None, Some(start)) if game.player() == Some(WINGS) => game.stand_player(start),
            (None, _) => {}
        }
        game
    }
}

impl Staged {
    pub fn site(self, outline: &Outline) -> Site<'_> {
        Site { rect: self.rect, outline }
    }

    /// What a player who begins in `start` has to do for `ends`.
    pub fn goal<'a>(
        self,
        outline: &'a Outline,
        start: &Simulation,
        ends: Ends,
        listeners: &'a [(Rect, Grid<Element>)],
    ) -> Goal<'a> {
        let conditions_left = start.unmet_conditions().saturating_sub(self.conditions);
        Goal { site: self.site(outline), via: ends.via, to: ends.to, conditions_left, listeners }
    }
}

/// Whether all exits let the player out while a lamp is unlit or a Sokoban field is empty.
fn opens_anyway<'a>(chunks: impl Iterator<Item = &'a Chunk>, definitions: &Definitions) -> bool {
    let cells = chunks.flat_map(|chunk| chunk.cells.cells());
    let elements: VecSet<Element> = cells.flat_map(|cell| cell.fill.choices()).collect();
    let all = Vec::from_iter(elements.into_iter().flat_map(|it| definitions.outcomes(it)));
    let waits = |it: Element| {
        it == Element::PENGUIN
            || (it != Element::SP_EXIT_CLOSED
                && it.exit_states().is_some_and(|exit| exit.closed == it))
    };
    all.iter().any(|&it| is_exit(it, definitions)) && !all.into_iter().any(waits)
}
