//! What the player collects, carries and drops.

use crate::model::element::{Element as E, Property};
use crate::model::level::{Argument, MovePattern, StartDirection};
use crate::sim::mechanisms::events::Deed;
use crate::sim::mechanisms::{EMPTY, Game};
use crate::sim::state::{Mark, Momentum, PlayerId, SECOND};

const INVENTORY_SIZE: usize = 1000;

/// The frames for which the drop key must be held to light EM dynamite.
const EM_DYNAMITE_HOLD: i32 = 40;

impl Game<'_> {
    /// Gives the player the benefit of a collected element.
    pub(super) fn apply_collected(&mut self, who: PlayerId, element: E) {
        let (settings, traits) = (&self.rules.settings, self.traits(element));
        let player = &mut self.team[who];
        let shield_unit = if self.rules.switches.shields_count_frames { SECOND } else { 1 };
        match element {
            E::SPEED_PILL => player.stride.pace = 4,
            E::EXTRA_TIME if settings.time > 0 => {
                self.world.clock.time_left += i32::from(settings.extra_time)
            }
            E::SHIELD_NORMAL => {
                player.shield += i32::from(settings.shield_normal_time) * shield_unit
            }
            E::SHIELD_DEADLY => {
                let time = i32::from(settings.shield_deadly_time) * shield_unit;
                player.shield += time;
                player.deadly_shield += time;
            }
            E::DYNAMITE | E::EM_DYNAMITE | E::SP_DISK_RED => self.add_to_inventory(who, element),
            E::DYNABOMB_INCREASE_NUMBER => player.dynabombs += 1,
            E::DYNABOMB_INCREASE_SIZE => player.dynabomb_reach += 1,
            E::DYNABOMB_INCREASE_POWER => player.dynabombs_pierce = true,
            E::DC_KEY_WHITE => player.white_keys += 1,
            E::EMC_LENSES => self.set_lenses(i32::from(settings.lenses_time) * SECOND),
            E::EMC_MAGNIFIER => self.set_magnifier(i32::from(settings.magnifier_time) * SECOND),
            _ if traits.is(Property::Droppable) || traits.is(Property::Throwable) => {
                self.add_to_inventory(who, element)
            }
            _ => {
                player.keys.extend(element.key());
                let gems = &mut self.world.shared.gems_needed;
                *gems = (*gems - i32::from(traits.count)).max(0);
            }
        }
        self.add_points(element);
    }

    /// Adds `element` to the inventory. A CE adds as many as its collect count, where 0 means an
    /// endless supply.
    fn add_to_inventory(&mut self, who: PlayerId, element: E) {
        let count = if element.is_custom() { self.traits(element).count.into() } else { 1 };
        if count == 0 {
            self.team[who].endless_supply = Some(element);
        }
        let inventory = &mut self.team[who].inventory;
        inventory.resize((inventory.len() + count).min(INVENTORY_SIZE), element);
    }

    /// Carries out the "set inventory" action. `pattern` is the group that `element` was picked
    /// from.
    pub(in crate::sim::mechanisms) fn edit_inventory(
        &mut self,
        who: PlayerId,
        argument: Argument,
        element: E,
        pattern: E,
    ) {
        let (rules, player) = (self.rules, &mut self.team[who]);
        match argument {
            Argument::Target | Argument::Trigger | Argument::ActionElement => {
                self.add_to_inventory(who, element)
            }
            Argument::RemoveTarget | Argument::RemoveTrigger | Argument::RemoveActionElement => {
                player.endless_supply.take_if(|item| rules.matches(*item, pattern));
                player.inventory.retain(|&item| !rules.matches(item, pattern));
            }
            Argument::RemoveFirst if !player.inventory.is_empty() => _ = player.inventory.remove(0),
            Argument::RemoveLast => _ = player.inventory.pop(),
            Argument::RemoveAll | Argument::ResetInventory => {
                player.endless_supply = None;
                player.inventory.clear();
                let initial = &rules.settings.players[who.index()];
                if argument == Argument::ResetInventory && initial.use_inventory {
                    initial.inventory.iter().for_each(|&item| self.add_to_inventory(who, item));
                }
            }
            _ => {}
        }
    }

    pub(super) fn next_to_drop(&self, who: PlayerId) -> Option<E> {
        let player = &self.team[who];
        let dynabomb = (player.dynabombs > 0).then(|| who.own(E::DYNABOMB_PLAYER_1_ACTIVE));
        player.inventory.last().copied().or(player.endless_supply).or(dynabomb)
    }

    pub(super) fn drop_item(&mut self, who: PlayerId) {
        let Some(item) = self.next_to_drop(who) else { return };
        let (player, traits) = (&self.team[who], self.traits(item));
        let dir = player.facing;
        let at = if traits.is(Property::Throwable) { self.step(player.at, dir) } else { player.at };
        let still_there = player.dropped_on == Some(player.at) && self.tile(player.at) != EMPTY;
        if still_there || !self.inside(at) || player.stride.is_under_way() || player.drop_wait > 0 {
            return;
        }
        self.team[who].drop_held = true;
        let covered = self.tile(at);
        let fits = match covered {
            EMPTY => true,
            E::EXPLOSION => false,
            _ => !item.is_custom() && !self.is(covered, Property::ActiveBomb),
        };
        if !fits || (item == E::EM_DYNAMITE && self.team[who].drop_held_for < EM_DYNAMITE_HOLD) {
            return;
        }
        if covered != EMPTY {
            self.site_mut(at).floor = covered;
        }

        let carried = self.team[who].inventory.pop().is_some();
        let dropped = match item {
            E::DYNAMITE if carried => E::DYNAMITE_ACTIVE,
            E::EM_DYNAMITE if carried => E::EM_DYNAMITE_ACTIVE,
            E::SP_DISK_RED if carried => E::SP_DISK_RED_ACTIVE,
            _ => item,
        };
        self.put(at, dropped);
        if carried || self.team[who].endless_supply.is_some() {
            self.field.flags.unset(at, Mark::CHANGED);
            self.player_did(who, at, dropped, Deed::DROP, dir);
            self.touch_elements(at);
        } else {
            self.team[who].dynabombs -= 1;
        }
        if self.tile(at) == dropped {
            self.init_newcomer(at);
        }

        let result = self.traits(self.tile(at));
        if result.is(Property::CanMove) && result.pattern == Some(MovePattern::WhenDropped) {
            if result.start_direction == StartDirection::Automatic {
                self.actor_mut(at).heading = dir;
            }
            if !self.rules.switches.no_late_hits {
                self.field.change_momentum(at, |momentum| momentum.may_hit = Momentum::SHORT);
            }
            self.field.flags.unset(at, Mark::CHANGED);
        }
        self.team[who].drop_wait = self.random.within(traits.drop_delay);
        self.team[who].release_drop_key();
        self.team[who].dropped_on = Some(at);
    }
}
