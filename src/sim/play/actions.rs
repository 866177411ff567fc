//! What a page does besides changing its cell.

use super::{EMPTY, Game};
use crate::model::element::{Element, Key};
use crate::model::level::{Action, ActionKind as Kind, Argument as Arg, Event, Operator};
use crate::sim::cause_log::Effect;
use crate::sim::dir_mask::DirMask;
use crate::sim::random::Random;
use crate::sim::rules::{Number, Page, Subject};
use crate::sim::state::{CELL, CellId, Mark, Trigger};

/// The duration of a shield that an action gives, which is in effect unlimited.
const ENDLESS_SHIELD: i32 = 999_999;

#[inline(always)]
pub(super) fn combine(old: i32, operator: Operator, operand: i32, most: i32) -> i32 {
    let new = match operator {
        Operator::Set => operand,
        Operator::Add => old.wrapping_add(operand),
        Operator::Subtract => old.wrapping_sub(operand),
        Operator::Multiply => old.wrapping_mul(operand),
        // Division is slow. Circuits mostly divide to compare, so the quotient is usually small.
        Operator::Divide if (0..operand).contains(&old) => 0,
        Operator::Modulo if (0..operand).contains(&old) => old,
        Operator::Divide if operand <= 1 => old,
        Operator::Divide => old / operand,
        Operator::Modulo => old % operand.max(1),
        _ => old,
    };
    new.clamp(0, most)
}

/// An action's argument, evaluated in each of the forms that some action needs.
#[derive(Clone, Copy)]
struct Operand {
    /// The element or group that it names; empty space if it names none.
    pattern: Element,
    /// The same with a group's member picked.
    element: Element,
    /// -1 if it is not a number.
    number: i32,
}

impl Game<'_> {
    #[inline(always)]
    pub(super) fn act(&mut self, at: CellId, page: &Page) {
        let Action { kind, operator, .. } = page.spec.action;
        if !page.spec.has_action {
            return;
        }
        if !matches!(kind, Kind::SetCeValue | Kind::SetCeScore) {
            return self.act_on_level(at, page);
        }
        let number = match page.forms.has_side_effects {
            true => self.operand(at, page).number,
            false => self.number(at, page, 0),
        };
        let apply = |old| combine(old, operator, number, page.forms.ceiling);
        if kind == Kind::SetCeValue {
            let old = self.cell(at).value.into();
            self.set_value(at, page.owner, old, apply(old));
        } else {
            let old = self.score(page.owner).into();
            self.set_score(at, page.owner, old, apply(old));
        }
    }

    #[inline(never)]
    fn operand(&mut self, at: CellId, page: &Page) -> Operand {
        let pattern = match page.forms.subject {
            Subject::Fixed(element) => element,
            Subject::Trigger => self.trigger(page).element.unwrap_or(Element::DEFAULT),
            Subject::TriggerPlayer if self.trigger(page).fired => Element::PLAYER_1,
            Subject::TriggerPlayer => EMPTY,
        };
        let element = self.pick_member(at, pattern);
        let initial_value = self.random.within(page.forms.initial_value);
        Operand { pattern, element, number: self.number(at, page, initial_value) }
    }

    #[inline(always)]
    pub(super) fn number(&mut self, at: CellId, page: &Page, initial_value: i32) -> i32 {
        match page.forms.number {
            Number::Fixed(number) => number,
            Number::Drawn(range) => self.random.within(range),
            Number::InitialValue => initial_value,
            Number::OwnValue => self.cell(at).value.into(),
            Number::ScoreOf(element) => self.score(element).into(),
            Number::TriggerValue => self.trigger(page).value.into(),
            Number::TriggerScore => self.trigger(page).score.into(),
            Number::TriggerElement => {
                self.trigger(page).element.map_or(-1, |it| it.number().into())
            }
            Number::TimeLeft => self.world.clock.time_left,
            Number::TimePlayed => self.world.clock.time_played,
            Number::Gems => self.world.shared.gems_needed,
            Number::Points => self.world.points,
        }
    }

    #[inline(always)]
    fn set_value(&mut self, at: CellId, owner: Element, old: i32, new: i32) {
        if old == new {
            return;
        }
        self.field.set_value(at, new as i16);
        self.world.changed = true;
        self.record_effect(at, Effect::Value { from: old, to: new });
        let traits = self.traits(owner);
        if new == 0
            || traits.listens.contains(Event::ValueChanges)
            || traits.broadcasts.contains(Event::ValueChangesOf)
        {
            self.report_value(at, owner);
        }
    }

    #[inline(never)]
    pub(super) fn report_value(&mut self, at: CellId, owner: Element) {
        self.report(at, owner, [Event::ValueChanges, Event::ValueChangesOf]);
        if self.cell(at).value == 0 {
            // Reaching zero lets a cell change a second time in one frame.
            self.field.marks.unset(at, Mark::CHANGED);
            self.report(at, owner, [Event::ValueGetsZero, Event::ValueGetsZeroOf]);
        }
    }

    #[inline(always)]
    fn set_score(&mut self, at: CellId, owner: Element, old: i32, new: i32) {
        if old == new {
            return;
        }
        self.world.shared.scores[owner.custom_index()] = new as u16;
        self.world.changed = true;
        self.record_effect(at, Effect::Score { from: old, to: new });
        let traits = self.traits(owner);
        if new == 0
            || traits.listens.contains(Event::ScoreChanges)
            || traits.broadcasts.contains(Event::ScoreChangesOf)
        {
            self.report_score(at, owner);
        }
    }

    #[inline(never)]
    pub(super) fn report_score(&mut self, at: CellId, owner: Element) {
        self.report(at, owner, [Event::ScoreChanges, Event::ScoreChangesOf]);
        if self.score(owner) != 0 {
            return;
        }
        self.field.marks.unset(at, Mark::CHANGED);
        self.report(at, owner, [Event::ScoreGetsZero, Event::ScoreGetsZeroOf]);
        if self.traits(owner).listens.contains(Event::ScoreGetsZero) {
            let mut scan = self.scan();
            while let Some(at) = self.field.next_of(owner, &mut scan) {
                self.notify(at, owner, Event::ScoreGetsZero.into(), None);
                self.follow_scan_mode(&mut scan);
            }
        }
    }

    #[inline]
    fn report(&mut self, at: CellId, owner: Element, [own, announced]: [Event; 2]) {
        self.notify(at, owner, own.into(), None);
        self.broadcast(at, owner, announced.into());
    }

    #[inline(never)]
    pub(super) fn act_on_level(&mut self, at: CellId, page: &Page) {
        let (operand, trigger) = (self.operand(at, page), self.trigger(page));
        let Action { kind, operator, argument } = page.spec.action;
        let apply = |old| combine(old, operator, operand.number, page.forms.ceiling);
        let dir = match (argument, argument.code().wrapping_sub(Arg::NoDirection.code())) {
            (Arg::TriggerSide, _) => trigger.side,
            (Arg::OppositeTriggerSide, _) => trigger.side.opposite(),
            (_, bits @ ..=8) => DirMask::from_bits(bits as u8),
            _ => DirMask::NONE,
        };
        let triggered_by_first = trigger.fired || page.for_first_player;
        let players = named_players(page, trigger);
        let shared = &mut self.world.shared;
        match kind {
            Kind::RestartLevel => shared.restarted = true,
            Kind::SetGems => shared.gems_needed = apply(shared.gems_needed),
            Kind::SetScore => self.world.points = apply(self.world.points),
            Kind::SetWind => shared.wind = dir,
            Kind::SetScanMode => shared.scan_backwards = argument == Arg::ReverseScan,
            Kind::SetTime if self.rules.settings.time > 0 => {
                self.world.clock.time_left = apply(self.world.clock.time_left);
                if self.world.clock.time_left == 0 {
                    self.kill_player();
                }
            }
            Kind::SetRandomSeed => {
                let seed = match apply(0) {
                    0 => self.random.below(1_000_000) + 1,
                    seed => seed,
                };
                *self.random = Random::new(seed as u32);
            }
            Kind::KillPlayer if players & 1 == 1 => self.kill_player(),
            Kind::ExitPlayer => {
                if players & 1 == 1 {
                    self.let_player_out();
                }
                // The game also counts the exits of named players who are not in the level.
                if players > 1 {
                    self.let_absent_player_out();
                }
                self.declare_solved();
            }
            _ if triggered_by_first => self.act_on_player(at, page, operand, dir),
            _ => {}
        }
    }

    fn act_on_player(&mut self, at: CellId, page: &Page, operand: Operand, dir: DirMask) {
        let Action { kind, operator, argument } = page.spec.action;
        if argument == Arg::Trigger && matches!(kind, Kind::SetPlayerArtwork | Kind::SetInventory) {
            self.trigger_element(at, page);
        }
        let player = &mut *self.player;
        match (kind, argument) {
            (Kind::MovePlayer, _) => player.forced = dir,
            (Kind::MovePlayerNew, _) if player.remaining == 0 => player.forced = dir,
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
                    self.rules.settings.players[0].artwork.get().unwrap_or(Element::PLAYER_1);
            }
            (Kind::SetPlayerArtwork, _) => player.artwork = operand.element,
            (Kind::SetKeys, _) => {
                let key = match operand.element {
                    EMPTY if operand.number >= 0 => super::changes::numbered(
                        i32::from(Element::KEY_1.number()) + operand.number - 1,
                    ),
                    element => Some(element),
                };
                let key = key.and_then(Element::key).filter(|&key| key != Key::White);
                match (key, operator) {
                    (Some(key), Operator::Add) => player.keys |= key,
                    (Some(key), _) => player.keys -= key,
                    (None, _) => {}
                }
            }
            (Kind::SetSpeed, _) => {
                let (operator, number) = match argument {
                    Arg::Faster if player.frozen => (operator, 1),
                    Arg::Faster => (Operator::Multiply, 2),
                    Arg::Slower => (Operator::Divide, 2),
                    _ => (operator, operand.number),
                };
                let speed = combine((CELL / player.pace).into(), operator, number, CELL.into());
                self.set_player_speed(speed as u8);
            }
            (Kind::SetInventory, _) => {
                self.edit_inventory(argument, operand.element, operand.pattern)
            }
            _ => {}
        }
    }
}

/// The players that a page's action names, one bit each.
fn named_players(page: &Page, trigger: Trigger) -> u16 {
    let argument = page.spec.action.argument;
    match (argument, argument.code().wrapping_sub(Arg::Player1.code() - 1)) {
        (Arg::TriggerPlayer, _) if trigger.by_player => 1,
        (Arg::TriggerPlayer, _) if !trigger.fired && !page.spec.trigger_players.is_empty() => {
            page.spec.trigger_players.as_u8().into()
        }
        (Arg::ActionPlayer, _) => match page.spec.action_element {
            Element::PLAYER_2 | Element::PLAYER_3 | Element::PLAYER_4 => 2,
            _ => 1,
        },
        (_, players @ 1..=8) => players,
        _ => 15,
    }
}
