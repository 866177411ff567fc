//! What a page does besides changing its cell.

use super::{EMPTY, Game};
use crate::element::Element;
use crate::level::{Action, ActionKind as Kind, Argument as Arg, Event, Operator, Speed};
use crate::sim::random::Random;
use crate::sim::rules::{Page, PageId, key_bit};
use crate::sim::state::{At, CELL, Trigger};
use crate::sim::story::Effect;
use crate::sim::way::Way;

/// The time of a shield that an action gives.
const LASTING: i32 = 999_999;

fn combine(old: i32, operator: Operator, operand: i32, most: i32) -> i32 {
    let new = match operator {
        Operator::Set => operand,
        Operator::Add => old.wrapping_add(operand),
        Operator::Subtract => old.wrapping_sub(operand),
        Operator::Multiply => old.wrapping_mul(operand),
        Operator::Divide => old / operand.max(1),
        Operator::Modulo => old % operand.max(1),
        _ => old,
    };
    new.clamp(0, most)
}

fn ceiling(kind: Kind) -> i32 {
    match kind {
        Kind::SetSpeed => CELL.into(),
        Kind::SetGems => 999,
        Kind::SetScore => 99_999,
        _ => 9999,
    }
}

/// An action's argument, read in each of the ways that some action needs.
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
    #[inline]
    pub(super) fn act(&mut self, at: At, id: PageId) {
        if self.rules.pages[usize::from(id)].spec.has_action {
            self.run_action(at, id);
        }
    }

    fn run_action(&mut self, at: At, id: PageId) {
        let page = &self.rules.pages[usize::from(id)];
        let Action { kind, operator, .. } = page.spec.action;
        let operand = self.operand(at, id);
        let apply = |old| combine(old, operator, operand.number, ceiling(kind));
        match kind {
            Kind::SetCeValue => self.set_value(at, page.owner, apply(self.cell(at).value.into())),
            Kind::SetCeScore => {
                self.set_score(at, page.owner, apply(self.score(page.owner).into()))
            }
            _ => self.act_on_level(at, id, operand),
        }
    }

    /// The game works out every reading of the argument, with all their draws, whichever is used.
    #[inline]
    fn operand(&mut self, at: At, id: PageId) -> Operand {
        let (page, settings) = (&self.rules.pages[usize::from(id)], &self.rules.settings);
        let (spec, trigger) = (&page.spec, self.world.triggers[usize::from(id)]);
        let Action { kind, argument, .. } = spec.action;
        let pattern = match argument {
            Arg::TriggerPlayer if trigger.fired => Element::PLAYER_1,
            Arg::Trigger | Arg::RemoveTrigger => trigger.element.unwrap_or(Element::DEFAULT),
            Arg::Target | Arg::RemoveTarget => spec.target,
            Arg::ActionElement | Arg::RemoveActionElement => spec.action_element,
            _ => EMPTY,
        };
        let element = self.pick_member(at, pattern);
        let initial = match kind {
            Kind::SetCeValue => self.random.within(self.rules.of(page.owner).value),
            Kind::SetSpeed => settings.players[0].speed.code().into(),
            Kind::SetGems => settings.gems_needed.into(),
            Kind::SetTime => settings.time.into(),
            _ => 0,
        };
        let number = match argument {
            Arg::Number(number @ ..=9999) => number.into(),
            Arg::Min => 0,
            Arg::Max => ceiling(kind),
            Arg::Reset | Arg::ResetSpeed => initial,
            Arg::CeValue => self.cell(at).value.into(),
            Arg::CeScore => self.score(page.owner).into(),
            Arg::CeDelay => self.random.within(spec.delay),
            Arg::Time if settings.time > 0 => self.world.clock.time_left,
            Arg::Time => self.world.clock.time_played,
            Arg::Gems => self.world.shared.gems_needed,
            Arg::Score => self.world.points,
            Arg::Target => self.random.within(self.rules.of(spec.target).value),
            Arg::Trigger => trigger.value.into(),
            Arg::ActionElement => self.random.within(self.rules.of(spec.action_element).value),
            Arg::CeScoreOfTarget => self.score(spec.target).into(),
            Arg::CeScoreOfTrigger => trigger.score.into(),
            Arg::CeScoreOfActionElement => self.score(spec.action_element).into(),
            Arg::NumberOfTarget => spec.target.number().into(),
            Arg::NumberOfTrigger => trigger.element.map_or(-1, |element| element.number().into()),
            Arg::NumberOfActionElement => spec.action_element.number().into(),
            _ => match argument.code().wrapping_sub(Arg::NotMoving.code()) {
                speed if speed <= Speed::EvenFaster.code().into() => speed.into(),
                _ => -1,
            },
        };
        Operand { pattern, element, number }
    }

    fn set_value(&mut self, at: At, owner: Element, new: i32) {
        let old = i32::from(self.cell(at).value);
        if old == new {
            return;
        }
        self.cell_mut(at).value = new as i16;
        self.world.changed = true;
        self.tell(at, Effect::Value { from: old, to: new });
        self.report(at, owner, [Event::ValueChanges, Event::ValueChangesOf]);
        if self.cell(at).value == 0 {
            // Reaching zero lets a cell change a second time in one frame.
            self.cell_mut(at).recent.changed = false;
            self.report(at, owner, [Event::ValueGetsZero, Event::ValueGetsZeroOf]);
        }
    }

    fn set_score(&mut self, at: At, owner: Element, new: i32) {
        let index = owner.index() - Element::CUSTOM_1.index();
        let old = i32::from(std::mem::replace(&mut self.world.shared.scores[index], new as u16));
        if old == new {
            return;
        }
        self.world.changed = true;
        self.tell(at, Effect::Score { from: old, to: new });
        self.report(at, owner, [Event::ScoreChanges, Event::ScoreChangesOf]);
        if self.score(owner) != 0 {
            return;
        }
        self.cell_mut(at).recent.changed = false;
        self.report(at, owner, [Event::ScoreGetsZero, Event::ScoreGetsZeroOf]);
        if self.traits(owner).listens.contains(Event::ScoreGetsZero) {
            let mut sweep = self.sweep();
            while let Some(at) = self.field.next_of(owner, &mut sweep) {
                self.notify(at, owner, Event::ScoreGetsZero.into(), None);
                self.follow_scan_mode(&mut sweep);
            }
        }
    }

    #[inline]
    fn report(&mut self, at: At, owner: Element, [own, announced]: [Event; 2]) {
        self.notify(at, owner, own.into(), None);
        self.announce(at, owner, announced.into());
    }

    #[inline(never)]
    fn act_on_level(&mut self, at: At, id: PageId, operand: Operand) {
        let page = &self.rules.pages[usize::from(id)];
        let trigger = self.world.triggers[usize::from(id)];
        let Action { kind, operator, argument } = page.spec.action;
        let apply = |old| combine(old, operator, operand.number, ceiling(kind));
        let way = match (argument, argument.code().wrapping_sub(Arg::NoDirection.code())) {
            (Arg::TriggerSide, _) => trigger.side,
            (Arg::OppositeTriggerSide, _) => trigger.side.back(),
            (_, bits @ ..=8) => Way::from_bits(bits as u8),
            _ => Way::NONE,
        };
        let triggered_by_first = trigger.fired || page.for_first_player;
        let players = named_players(page, trigger);
        let shared = &mut self.world.shared;
        match kind {
            Kind::RestartLevel => shared.restarted = true,
            Kind::SetGems => shared.gems_needed = apply(shared.gems_needed),
            Kind::SetScore => self.world.points = apply(self.world.points),
            Kind::SetWind => shared.wind = way,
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
                // Players who are not in the level leave it too, and count.
                if players > 1 {
                    self.let_absent_player_out();
                }
                self.declare_solved();
            }
            _ if triggered_by_first => self.act_on_player(at, id, operand, way),
            _ => {}
        }
    }

    fn act_on_player(&mut self, at: At, id: PageId, operand: Operand, way: Way) {
        let Action { kind, operator, argument } = self.rules.pages[usize::from(id)].spec.action;
        if argument == Arg::Trigger && matches!(kind, Kind::SetPlayerArtwork | Kind::SetInventory) {
            self.trigger_element(at, id);
        }
        let player = &mut *self.player;
        match (kind, argument) {
            (Kind::MovePlayer, _) => player.forced = way,
            (Kind::MovePlayerNew, _) if player.remaining == 0 => player.forced = way,
            (Kind::SetGravity, Arg::GravityOff) => player.gravity = false,
            (Kind::SetGravity, Arg::GravityOn) => player.gravity = true,
            (Kind::SetGravity, Arg::ToggleGravity) => player.gravity ^= true,
            (Kind::SetShield, Arg::ShieldOff) => (player.shield, player.deadly_shield) = (0, 0),
            (Kind::SetShield, Arg::NormalShield) => player.shield = LASTING,
            (Kind::SetShield, Arg::DeadlyShield) => {
                (player.shield, player.deadly_shield) = (LASTING, LASTING)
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
                let bit = key.and_then(key_bit).unwrap_or(0);
                player.keys =
                    if operator == Operator::Add { player.keys | bit } else { player.keys & !bit };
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
