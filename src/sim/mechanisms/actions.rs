//! What a page does besides changing its cell.

use super::{EMPTY, Game, numbered};
use crate::model::element::{Element, Key};
use crate::model::level::{Action, ActionKind as Kind, Argument as Arg, Operator};
use crate::sim::dir_mask::DirMask;
use crate::sim::random::Random;
use crate::sim::rules::{Calculation, Number, Page, Subject, combine};
use crate::sim::state::{CELL, CellId, PlayerId, Stride, Trigger};

/// The duration of a shield that an action gives, which is in effect unlimited.
const ENDLESS_SHIELD: i32 = 999_999;

/// An action's argument, evaluated in each of the forms that some action needs.
#[derive(Clone, Copy)]
pub(super) struct Evaluated {
    /// The element or group that it names; empty space if it names none.
    pattern: Element,
    /// The same with a group's member picked.
    element: Element,
    /// -1 if it is not a number.
    pub number: i32,
}

impl<'a> Game<'a> {
    #[inline(always)]
    pub(super) fn act(&mut self, at: CellId, page: &'a Page) {
        if let Some(calculation) = &page.action.calculation {
            self.calculate_alone(at, page, calculation);
        } else if page.spec.has_action {
            self.act_on_level(at, page);
        }
    }

    #[inline(never)]
    fn calculate_alone(&mut self, at: CellId, page: &Page, calculation: &Calculation) {
        self.calculate(at, page.owner, (page.id, calculation), None);
    }

    /// The element or group that a page's argument names now.
    #[inline]
    fn subject(&self, page: &Page) -> Element {
        match page.forms.subject {
            Subject::Fixed(element) => element,
            Subject::Trigger => self.trigger(page).element.unwrap_or(Element::DEFAULT),
            Subject::TriggerPlayer => self.trigger(page).player_element(),
        }
    }

    /// Whether [`Game::argument`] would draw a number or advance a group.
    #[inline]
    pub(super) fn has_side_effects(&self, page: &Page) -> bool {
        page.forms.may_have_side_effects
            && (page.forms.initial_value.random > 0 || self.subject(page).is_group())
    }

    #[inline(never)]
    pub(super) fn argument(&mut self, at: CellId, page: &Page) -> Evaluated {
        let pattern = self.subject(page);
        let element = self.pick_member(at, pattern);
        let initial_value = self.random.within(page.forms.initial_value);
        Evaluated { pattern, element, number: self.number(at, page, initial_value) }
    }

    #[inline(always)]
    pub(super) fn number(&mut self, at: CellId, page: &Page, initial_value: i32) -> i32 {
        match page.forms.number {
            Number::Fixed(number) => number,
            Number::Drawn(range) => self.random.within(range),
            Number::InitialValue => initial_value,
            Number::OwnValue => self.actor(at).value.into(),
            Number::ScoreOf(element) => self.score(element),
            Number::TriggerValue => self.trigger(page).value.into(),
            Number::TriggerScore => self.trigger(page).score,
            Number::TriggerElement => {
                self.trigger(page).element.map_or(-1, |it| it.number().into())
            }
            Number::TimeLeft => self.world.clock.time_left,
            Number::TimePlayed => self.world.clock.time_played,
            Number::Gems => self.world.shared.gems_needed,
            Number::Points => self.world.points,
        }
    }

    #[inline(never)]
    fn act_on_level(&mut self, at: CellId, page: &Page) {
        let (operand, trigger) = (self.argument(at, page), self.trigger(page));
        let Action { kind, operator, argument } = page.spec.action;
        let apply = |old| combine(old, operator, operand.number, page.forms.ceiling);
        let dir = match (argument, argument.code().wrapping_sub(Arg::NoDirection.code())) {
            (Arg::TriggerSide, _) => trigger.side,
            (Arg::OppositeTriggerSide, _) => trigger.side.opposite(),
            (_, bits @ ..=8) => DirMask::from_bits(bits as u8),
            _ => DirMask::NONE,
        };
        let shared = &mut self.world.shared;
        match kind {
            Kind::RestartLevel => shared.restarted = true,
            Kind::SetGems => shared.gems_needed = apply(shared.gems_needed),
            Kind::SetScore => self.world.points = apply(self.world.points),
            Kind::SetWind => self.set_wind(dir),
            Kind::SetScanMode => shared.scan_backwards = argument == Arg::ReverseScan,
            Kind::SetTime if self.rules.settings.time > 0 => {
                self.world.clock.time_left = apply(self.world.clock.time_left);
                if self.world.clock.time_left == 0 {
                    self.run_out_of_time();
                }
            }
            Kind::SetRandomSeed => {
                let seed = match apply(0) {
                    0 => self.random.below(1_000_000) + 1,
                    seed => seed,
                };
                *self.random = Random::new(seed as u32);
            }
            Kind::KillPlayer => {
                each(named_players(page, trigger)).for_each(|who| self.kill_player(who))
            }
            // The game also counts the exits of named players who are not in the level.
            Kind::ExitPlayer => {
                each(named_players(page, trigger)).for_each(|who| self.let_player_out(who));
                self.declare_solved();
            }
            Kind::SetSpeed => self.set_speeds(page, trigger_players(page, trigger), operand.number),
            Kind::MovePlayer
            | Kind::MovePlayerNew
            | Kind::SetGravity
            | Kind::SetShield
            | Kind::SetPlayerArtwork
            | Kind::SetKeys
            | Kind::SetInventory => {
                for who in each(trigger_players(page, trigger)) {
                    self.team.involve(who);
                    self.act_on_player(who, at, page, operand, dir);
                }
            }
            _ => {}
        }
    }

    /// Quirk: "faster" for a player who cannot walk uses the operator of the player before.
    fn set_speeds(&mut self, page: &Page, players: u8, number: i32) {
        let Action { mut operator, argument, .. } = page.spec.action;
        for who in each(players) {
            self.team.involve(who);
            let player = &self.team[who];
            let operand;
            (operator, operand) = match argument {
                Arg::Faster if player.frozen => (operator, 1),
                Arg::Faster => (Operator::Multiply, 2),
                Arg::Slower => (Operator::Divide, 2),
                Arg::Reset => {
                    (operator, self.rules.settings.players[who.index()].speed.code().into())
                }
                _ => (operator, number),
            };
            let speed = combine((CELL / player.stride.pace).into(), operator, operand, CELL.into());
            let player = &mut self.team[who];
            player.stride.next_pace = Some(Stride::pace_at(speed as u8));
            player.frozen = speed as u8 == 0;
        }
    }

    fn act_on_player(
        &mut self,
        who: PlayerId,
        at: CellId,
        page: &Page,
        operand: Evaluated,
        dir: DirMask,
    ) {
        let Action { kind, operator, argument } = page.spec.action;
        if argument == Arg::Trigger && matches!(kind, Kind::SetPlayerArtwork | Kind::SetInventory) {
            self.trigger_element(at, page);
        }
        let player = &mut self.team[who];
        match (kind, argument) {
            (Kind::MovePlayer, _) => player.forced = dir,
            (Kind::MovePlayerNew, _) if !player.stride.is_under_way() => player.forced = dir,
            (Kind::SetGravity, Arg::GravityOff) => player.gravity = false,
            (Kind::SetGravity, Arg::GravityOn) => player.gravity = true,
            (Kind::SetGravity, Arg::ToggleGravity) => player.gravity ^= true,
            (Kind::SetShield, Arg::ShieldOff) => (player.shield, player.deadly_shield) = (0, 0),
            (Kind::SetShield, Arg::NormalShield) => player.shield = ENDLESS_SHIELD,
            (Kind::SetShield, Arg::DeadlyShield) => {
                (player.shield, player.deadly_shield) = (ENDLESS_SHIELD, ENDLESS_SHIELD)
            }
            (Kind::SetPlayerArtwork, Arg::ResetArtwork) => {
                player.artwork =
                    self.rules.settings.players[who.index()].artwork.get().unwrap_or(who.element());
            }
            (Kind::SetPlayerArtwork, _) => player.artwork = operand.element,
            (Kind::SetKeys, _) => {
                let key = match operand.element {
                    EMPTY if operand.number >= 0 => {
                        numbered(i32::from(Element::KEY_1.number()) + operand.number - 1)
                    }
                    element => Some(element),
                };
                let key = key.and_then(Element::key).filter(|&key| key != Key::White);
                match (key, operator) {
                    (Some(key), Operator::Add) => player.keys |= key,
                    (Some(key), _) => player.keys -= key,
                    (None, _) => {}
                }
            }
            (Kind::SetInventory, _) => {
                self.edit_inventory(who, argument, operand.element, operand.pattern)
            }
            _ => {}
        }
    }
}

/// The players in a set of one bit each.
fn each(players: u8) -> impl Iterator<Item = PlayerId> {
    PlayerId::ALL.into_iter().filter(move |who| players & who.bit() != 0)
}

/// The player who has triggered a page. It is all of them for any other event, and after a delay
/// all that the page listens to.
fn trigger_players(page: &Page, trigger: Trigger) -> u8 {
    match trigger.fired {
        true => trigger.player.map_or(Page::ALL_PLAYERS, PlayerId::bit),
        false => page.players,
    }
}

/// The players that a page's argument names.
fn named_players(page: &Page, trigger: Trigger) -> u8 {
    let argument = page.spec.action.argument;
    match (argument, argument.code().wrapping_sub(Arg::Player1.code() - 1)) {
        (Arg::TriggerPlayer, _) => trigger_players(page, trigger),
        (Arg::ActionPlayer, _) => PlayerId::of(page.spec.action_element).bit(),
        (_, players @ 1..=8) => players as u8,
        _ => Page::ALL_PLAYERS,
    }
}
