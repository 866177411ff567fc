//! Playing a witness through every outcome of the generator, to learn what it can be trusted for.

use super::contract::{Doubt, Effect, Seam, Witness};
use super::goal::Goal;
use super::record::{Record, View};
use super::rest::{Failure, Luck, Rest, settle};
use super::stage::{WINGS, kit_of, set};
use super::tools::Tools;
use crate::model::element::Element;
use crate::model::grid::{Direction, Pos};
use crate::model::passage::Ground;
use crate::model::tape::Keys;
use crate::sim::{Outcome, Simulation};
use crate::solve::witness::Move;
use crate::source::chunk::THRESHOLD;

/// The frames in which all that the player has loosened comes to lie.
const FALLING_FRAMES: u32 = 200;

/// One run of one witness.
#[derive(Clone)]
pub(super) struct Check<'a> {
    tools: &'a Tools,
    view: View<'a>,
    goal: Goal<'a>,
    luck: Luck,
    start: &'a Simulation,
    /// The states that play can be in.
    games: Vec<Simulation>,
    record: Record,
    /// The creatures have been taken out of the games.
    is_vague: bool,
    /// The player has dropped what the game only hands out while the inventory is empty.
    drops_specials: bool,
}

/// What a witness was seen to do.
pub(super) struct Checked {
    pub effect: Effect,
    pub record: Record,
    /// The player has dropped a special bomb, or leaves with a shield or the like.
    pub has_specials: bool,
    /// The room once it has come to rest behind the player.
    pub after: Rest,
}

impl<'a> Check<'a> {
    /// `start` has the player before the first move.
    pub fn new(
        tools: &'a Tools,
        view: View<'a>,
        goal: Goal<'a>,
        luck: Luck,
        start: &'a Simulation,
    ) -> Self {
        let (games, record) = (vec![start.clone()], Record::new(view));
        Self {
            tools,
            view,
            goal,
            luck,
            start,
            games,
            record,
            is_vague: false,
            drops_specials: false,
        }
    }

    pub fn run(mut self, witness: &Witness) -> Result<Checked, Failure> {
        let Some((cell, out)) = self.goal.to.door(self.goal.site.rect) else {
            return self.win(witness);
        };
        self.play_part(witness, 0..witness.moves.len())?;
        self.require(|game| self.goal.chores(game) == 0)?;
        let is_port = |game: &Simulation| {
            game.element(cell).is_some_and(|it| self.tools.traits.ground(it) == Ground::Port)
        };
        let seam = match &self.games[0] {
            game if is_port(game) => Seam::Slide,
            game if game.gait().gravity && out != Direction::Down => Seam::Cling,
            _ => Seam::Rush,
        };
        if seam != Seam::Slide {
            let mut patient = self.clone();
            let stood =
                patient.linger().and_then(|rest| patient.leave(cell, out, Seam::Stand, rest));
            if stood.is_ok() {
                return stood;
            }
        }
        self.leave(cell, out, seam, 0)
    }

    fn win(mut self, witness: &Witness) -> Result<Checked, Failure> {
        // An exit may also have been open for a long time.
        let mut early = self.clone();
        early.games.iter_mut().for_each(|game| open_exits(game, self.goal));
        early.play_part(witness, 0..witness.moves.len())?;
        early.require(|game| game.outcome() == Outcome::Won)?;

        self.play_part(witness, 0..witness.opens_after)?;
        let gems = self.effect(Seam::Stand, 0)?.gems;
        self.games.iter_mut().for_each(|game| game.set_gems_needed(0));
        self.play_part(witness, witness.opens_after..witness.moves.len())?;
        self.require(|game| game.outcome() == Outcome::Won)?;
        self.record.merge(&early.record);
        let time = self.games.iter().map(|game| self.time(game)).max().unwrap_or(0);
        let effect = Effect { gems, time, gait: self.start.gait(), ..Effect::default() };
        let has_specials = self.drops_specials;
        Ok(Checked { effect, record: self.record, has_specials, after: Rest::default() })
    }

    fn play_part(
        &mut self,
        witness: &Witness,
        part: std::ops::Range<usize>,
    ) -> Result<(), Failure> {
        for index in part {
            let step = witness.moves[index];
            if witness.detour == Some(index) {
                self.stand()?;
                self.play(step, false)?;
                // The visit can take any time, so the room must be still.
                let period = self.rest()?.period;
                (period == 0).then_some(()).ok_or(Failure::Unknown(Doubt::Restless))?;
            } else {
                self.play(step, true)?;
            }
        }
        Ok(())
    }

    /// If `stays_in`, the move must not take the player to a cell outside the room.
    fn play(&mut self, step: Move, stays_in: bool) -> Result<(), Failure> {
        self.drops_specials |=
            step == Move::Drop && self.games.iter().any(|game| game.inventory().is_empty());
        let Self { tools, view, goal, record, .. } = self;
        self.games = self.luck.advance(std::mem::take(&mut self.games), |game| {
            let before = game.player();
            if let (Move::Snap(way) | Move::Press(way), Some(player)) = (step, before) {
                record.aim(*view, player.step(way));
            }
            let watch = |game: &Simulation, _| record.see_change(*view, game);
            let is_played = tools.hands(game, watch).play(step).is_ok();
            let is_in = |pos: Pos| goal.site.contains(pos) || Some(pos) == before;
            is_played && (!stays_in || game.player().is_none_or(is_in))
        })?;
        self.keeps_pens()
    }

    fn rest(&mut self) -> Result<Rest, Failure> {
        let Self { view, record, .. } = self;
        let watch = &mut |game: &Simulation| record.see_change(*view, game);
        let mut rest = settle(std::mem::take(&mut self.games), self.luck, watch)?;
        self.games = std::mem::take(&mut rest.games);
        self.keeps_pens().map(|()| rest)
    }

    /// Lets the room come to rest around a player who stays put, and returns the frames that takes.
    fn stand(&mut self) -> Result<u32, Failure> {
        let place = self.games[0].player();
        let rest = self.rest()?;
        self.require(|game| game.player() == place).map(|()| rest.frames)
    }

    /// As [`Check::stand`], for a player who is about to leave.
    fn linger(&mut self) -> Result<u32, Failure> {
        let place = self.games[0].player();
        let is_sheltered = place.and_then(|it| self.games[0].element(it)) == Some(THRESHOLD);
        let rest = if is_sheltered { self.calm_down()? } else { self.rest()? };
        self.require(|game| game.player() == place).map(|()| rest.frames)
    }

    /// As [`Check::rest`], once the player is out of the creatures' reach. Those that cannot get out
    /// and can set nothing off need not come to run in a cycle.
    fn calm_down(&mut self) -> Result<Rest, Failure> {
        let before = self.games.clone();
        let failure = match self.rest() {
            Err(failure @ Failure::Unknown(Doubt::Restless)) => failure,
            other => return other,
        };
        let runs_on =
            |game: &mut Simulation| (0..FALLING_FRAMES).all(|_| game.step(Keys::NONE).is_ok());
        let games = self.luck.advance(before, runs_on)?;
        let bare =
            games.iter().map(|game| self.view.without_creatures(game)).collect::<Option<_>>();
        (self.games, self.is_vague) = (bare.ok_or(failure)?, true);
        self.keeps_pens().map(|()| Rest { frames: FALLING_FRAMES, ..Rest::default() })
    }

    /// Steps out of the door `cell`, and watches what the room does after that.
    fn leave(
        mut self,
        cell: Pos,
        out: Direction,
        seam: Seam,
        rest: u32,
    ) -> Result<Checked, Failure> {
        let porch = cell.step(out);
        self.play(Move::Step(out), false)?;
        self.require(|game| game.player() == Some(porch) && self.goal.chores(game) == 0)?;
        let effect = self.effect(seam, rest)?;
        let has_specials = self.drops_specials
            || self.games.iter().any(|game| game.specials() != self.start.specials());
        for game in &mut self.games {
            game.stand_player(WINGS);
            set(game, porch, Element::STEELWALL);
        }
        let rest = self.calm_down()?;
        let after = Rest { games: self.games, is_vague: self.is_vague, ..rest };
        Ok(Checked { effect, record: self.record, has_specials, after })
    }

    fn effect(&self, seam: Seam, rest: u32) -> Result<Effect, Failure> {
        let supply = self.tools.supply;
        let of = |game: &Simulation| Effect {
            kit: kit_of(game, supply),
            buries_supply: game.inventory().iter().any(|&item| Some(item) != supply),
            gait: game.gait(),
            seam,
            gems: self.start.gems_needed().saturating_sub(game.gems_needed()),
            time: self.time(game),
            rest,
        };
        let mut effects = self.games.iter().map(of);
        let first = effects.next();
        first.and_then(|first| effects.try_fold(first, Effect::worst)).ok_or(Failure::Lost)
    }

    fn time(&self, game: &Simulation) -> u32 {
        self.tools.time(game) - self.tools.time(self.start)
    }

    fn require(&self, holds: impl Fn(&Simulation) -> bool) -> Result<(), Failure> {
        self.games.iter().all(holds).then_some(()).ok_or(Failure::Lost)
    }

    fn keeps_pens(&self) -> Result<(), Failure> {
        (!self.record.has_opened_pen).then_some(()).ok_or(Failure::Lost)
    }
}

fn open_exits(game: &mut Simulation, goal: Goal<'_>) {
    game.set_gems_needed(0);
    for pos in goal.site.positions() {
        let element = game.element(pos).unwrap_or_default();
        if let Some(exit) = element.exit_states().filter(|_| game.unmet_conditions() == 0) {
            set(game, pos, exit.open);
        }
    }
}
