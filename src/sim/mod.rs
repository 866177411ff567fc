//! Plays a level as the game does, frame for frame and draw for draw.
//!
//! ```
//! use rndtower::element::Element;
//! use rndtower::grid::{Grid, Pos, Size};
//! use rndtower::level::Level;
//! use rndtower::sim::Simulation;
//! use rndtower::tape::Keys;
//!
//! let mut map = Grid::filled(Size::new(1, 2), Element::EMPTY_SPACE);
//! map[Pos::new(0, 0)] = Element::ROCK;
//! let mut simulation = Simulation::new(&Level::new(map), 1)?;
//! for _ in 0..8 {
//!     simulation.step(Keys::NONE)?;
//! }
//! assert_eq!(simulation.element(Pos::new(0, 1)), Some(Element::ROCK));
//! # Ok::<(), rndtower::sim::Refusal>(())
//! ```
//!
//! `versions` says what differs between the game's releases, `rules` holds the tables that a level
//! fixes, `state` holds what changes during play, and `mechanisms` has a file for each way in which
//! it changes.

mod cause_log;
mod conditions;
mod dir_mask;
mod first_frame;
mod key;
mod mechanisms;
mod playback;
mod random;
mod refusal;
mod rules;
mod staging;
mod state;
mod trace;
mod versions;

use std::sync::Arc;

pub use cause_log::{Cause, Change, Effect};
pub use playback::Playback;
pub use refusal::{Refusal, Unsupported};
pub use trace::{Tracer, final_line};

use self::cause_log::CauseLog;
pub(crate) use self::first_frame::FirstFrame;
use self::mechanisms::Game;
pub(crate) use self::random::Random;
use self::rules::{Rules, Seating};
use self::state::{Field, Player, PlayerId, Register, Rest, Team, World};
use self::versions::Switches;
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Size};
use crate::model::passage::Passage;

use crate::model::level::{self, Level, Version};
use crate::model::tape::{Input, Tape};

/// A warning if the game plays `version` by rules that the simulator does not have.
pub fn rules_warning(version: Version) -> Option<Diagnostic> {
    let nearest = version.min(Switches::NEWEST);
    (nearest != version).then(|| {
        Diagnostic::warning(format!("the rules of game version {version} are not simulated")).note(
            format!("those of {nearest} are used instead, so the game may play it differently"),
        )
    })
}

/// Whether `version` plays by rules that came before those of [`Version::COMPILED`].
pub(crate) fn has_old_rules(version: Version) -> bool {
    version < Version::COMPILED && Switches::live(version) != Switches::live(Version::COMPILED)
}

/// Whether a game is still running, or how it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The game is running, with or without a player on the field.
    Playing,
    /// The level is solved.
    Won,
    /// All players are dead, or have left without solving the level.
    Lost,
    /// A CE has ordered the level to start again.
    Restarted,
    /// Events have set each other off more than 1,280 deep, and the game asks whether to quit.
    EndlessLoop,
}

/// A level in play. A clone shares the rules and copies only the state.
#[derive(Clone, Debug)]
pub struct Simulation {
    rules: Arc<Rules>,
    field: Field,
    team: Team,
    world: World,
    random: Random,
    cause_log: Option<Box<CauseLog>>,
    refusal: Option<Refusal>,
}

impl Simulation {
    /// Starts `level` for one player under the rules of its own game version, as live play does.
    ///
    /// # Errors
    /// If the level is for another engine, or has something else that is not simulated.
    pub fn new(level: &Level, seed: u32) -> Result<Self, Refusal> {
        Self::with_rules_of(level.game_version, level, seed)
    }

    /// Starts `level` for one player under the rules of `version`.
    ///
    /// # Errors
    /// As for [`Simulation::new`].
    pub fn with_rules_of(version: Version, level: &Level, seed: u32) -> Result<Self, Refusal> {
        Self::compile(level, Switches::live(version), Seating::of(&Tape::new(seed, version)), seed)
    }

    /// Starts `level` with the seed, the players and the rules that `tape` was recorded with.
    ///
    /// # Errors
    /// As for [`Simulation::new`].
    pub fn for_tape(level: &Level, tape: &Tape) -> Result<Self, Refusal> {
        Self::compile(level, Switches::for_tape(tape), Seating::of(tape), tape.seed)
    }

    /// As [`Simulation::for_tape`], once for each switch between versions, with that one reset.
    pub(crate) fn with_each_switch_reset(level: &Level, tape: &Tape) -> Vec<(&'static str, Self)> {
        let start = |switches| Self::compile(level, switches, Seating::of(tape), tape.seed).ok();
        let each = Switches::for_tape(tape).with_each_reset().into_iter();
        each.filter_map(|(name, switches)| Some((name, start(switches)?))).collect()
    }

    fn compile(
        level: &Level,
        switches: Switches,
        seating: Seating,
        seed: u32,
    ) -> Result<Self, Refusal> {
        let rules = Rules::new(level, switches, seating);
        Self::start(Arc::new(rules.map_err(|what| Refusal { what, cell: None, frame: 0 })?), seed)
    }

    /// The same level from the start, with another seed. This is much cheaper than a new one.
    ///
    /// # Errors
    /// If a group on the map draws something that is not simulated.
    pub fn restarted(&self, seed: u32) -> Result<Self, Refusal> {
        Self::start(Arc::clone(&self.rules), seed)
    }

    fn start(rules: Arc<Rules>, seed: u32) -> Result<Self, Refusal> {
        let mut simulation = Self {
            field: rules.map.clone(),
            team: Team::new(),
            world: World::new(&rules),
            random: Random::new(seed),
            cause_log: None,
            refusal: None,
            rules,
        };
        simulation.game().start();
        simulation.refusal.clone().map_or(Ok(simulation), Err)
    }

    fn game(&mut self) -> Game<'_> {
        Game {
            rules: &self.rules,
            field: &mut self.field,
            team: &mut self.team,
            world: &mut self.world,
            random: &mut self.random,
            cause_log: self.cause_log.as_deref_mut(),
            refusal: &mut self.refusal,
            after_tape: false,
            depth: 0,
            events_run: 0,
            exploding: false,
        }
    }

    /// Plays a frame with these keys, or this keyboard and mouse [`Input`], held.
    ///
    /// The level plays on after it is won or lost, as on the screen. After [`Outcome::Restarted`]
    /// or [`Outcome::EndlessLoop`] nothing happens any more.
    ///
    /// # Errors
    /// If this frame or an earlier one came to something that is not simulated. That frame is
    /// played to its end without it and can be read; no later frame is played.
    pub fn step(&mut self, input: impl Into<Input>) -> Result<(), Refusal> {
        self.advance(&input.into(), false)
    }

    /// Plays one frame. The game does not check for a win once it has played the one `after_tape`.
    fn advance(&mut self, input: &Input, after_tape: bool) -> Result<(), Refusal> {
        self.world.changed = false;
        if let Some(cause_log) = &mut self.cause_log {
            cause_log.changes.clear();
        }
        if self.refusal.is_none() && !self.is_halted() {
            let before = self.field.hash();
            Game { after_tape, ..self.game() }.play_frame(input);
            if !after_tape && self.world.shared.solved && !self.is_halted() {
                self.game().acknowledge_win();
            }
            self.world.changed |= self.field.hash() != before;
        }
        self.refusal.clone().map_or(Ok(()), Err)
    }

    /// The first player that somebody steers.
    fn lead(&self) -> &Player {
        &self.team[self.team.lead]
    }

    fn is_halted(&self) -> bool {
        self.world.shared.restarted || self.world.shared.endless_loop
    }

    /// Turns the record of [`Simulation::changes`] on or off. It is off at first, and costs
    /// nothing then.
    pub fn explain(&mut self, on: bool) {
        self.cause_log = on.then(Box::default);
    }

    /// What happened to cells in the last frame and why, in order, if that is being recorded.
    pub fn changes(&self) -> &[Change] {
        self.cause_log.as_ref().map_or(&[], |cause_log| &cause_log.changes)
    }

    /// The number of frames played.
    pub fn frame(&self) -> u32 {
        self.world.clock.frame
    }

    /// The size of the playfield.
    pub fn size(&self) -> Size {
        self.field.size()
    }

    /// The element in a cell of the playfield. The player is not an element: see
    /// [`Simulation::player`]. A cell that something is moving into holds [`Element::BLOCKED`].
    pub fn element(&self, pos: Pos) -> Option<Element> {
        self.field.at(pos).map(|at| self.field.tile(at))
    }

    /// How the player gets past `element` in this level.
    pub(crate) fn passage(&self, element: Element) -> Passage {
        if !element.is_custom() {
            return Passage::of(element, None);
        }
        let traits = self.rules.of(element);
        Passage::of_custom(
            traits.properties,
            enumset::EnumSet::from_repr(traits.access.index() as u8),
        )
    }

    /// What has ended the simulation, if anything has.
    pub(crate) fn refusal(&self) -> Option<&Refusal> {
        self.refusal.as_ref()
    }

    /// The elements of each row, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[Element]> {
        self.field.rows()
    }

    /// A copy of all elements.
    pub fn map(&self) -> Grid<Element> {
        Grid::from_fn(self.size(), |pos| self.element(pos).unwrap_or_default())
    }

    /// The number of cells that hold `element`.
    pub fn count(&self, element: Element) -> usize {
        self.rows().flatten().filter(|&&tile| tile == element).count()
    }

    /// A cell's CE value; 0 outside the playfield.
    pub fn value(&self, pos: Pos) -> i32 {
        self.field.at(pos).map_or(0, |at| self.field.actor(at).value.into())
    }

    /// A CE's score; 0 for any other element.
    pub fn score(&self, element: Element) -> i32 {
        self.world.registers[Register::score_of(element)]
    }

    /// The cell that the player is in or has started to enter. Here and below, "the player" of a
    /// team is the first one that somebody steers.
    pub fn player(&self) -> Option<Pos> {
        self.cell_of(self.lead())
    }

    /// The same for one of the four.
    pub fn position_of(&self, player: level::Player) -> Option<Pos> {
        self.cell_of(&self.team[PlayerId::new(player as u8)])
    }

    fn cell_of(&self, player: &Player) -> Option<Pos> {
        player.in_play().then(|| self.field.pos(player.at))
    }

    /// Whether the keys of the next frame can start a step, or the player is still busy with one.
    pub fn player_is_ready(&self) -> bool {
        let player = self.lead();
        player.in_play()
            && !player.stride.is_under_way()
            && player.stride.rest == Rest::Over
            && player.forced == dir_mask::DirMask::NONE
    }

    /// Whether the player has the key that `element` is, or that opens the gate that it is.
    pub fn has_key(&self, element: Element) -> bool {
        element.key().or(element.lock()).is_some_and(|key| self.lead().has_key(key))
    }

    /// What the player carries to drop, with the next item last.
    pub fn inventory(&self) -> &[Element] {
        &self.lead().inventory
    }

    /// The number of gems still needed to open the exit.
    pub fn gems_needed(&self) -> u32 {
        self.world.shared.gems_needed.unsigned_abs()
    }

    /// The seconds or steps left, if the level limits them.
    pub fn time_left(&self) -> Option<u32> {
        let left = self.world.clock.time_left.unsigned_abs();
        (self.rules.settings.time > 0 || left > 0).then_some(left)
    }

    /// The player's score, without the bonus for time left.
    pub fn points(&self) -> i32 {
        self.world.points
    }

    /// Whether the game is still running, or how it ended.
    pub fn outcome(&self) -> Outcome {
        let shared = &self.world.shared;
        match () {
            () if shared.endless_loop => Outcome::EndlessLoop,
            () if shared.restarted => Outcome::Restarted,
            () if shared.won => Outcome::Won,
            () if shared.players_gone => Outcome::Lost,
            () => Outcome::Playing,
        }
    }

    /// Whether the last frame changed an element, a CE value or score, or the player's cell.
    pub fn changed(&self) -> bool {
        self.world.changed
    }

    /// Whether no element is moving, counting down or checking a condition (as a closed exit does),
    /// so that only the player or one of the level's timers can change anything.
    pub fn is_at_rest(&self) -> bool {
        !self.field.has_turns_for(|_| true) && self.field.burning.is_empty()
    }

    /// The wrapping sum of the words of the game's random number generator.
    pub fn random_checksum(&self) -> u32 {
        self.random.checksum()
    }
}
