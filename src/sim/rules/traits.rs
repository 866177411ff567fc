//! The properties, speeds and delays of each element in one level.

use std::ops::Range;
use std::sync::LazyLock;

use enumset::EnumSet;

use super::{Aftermath, Behaviour, Footprint, PageId, Standing, builtin};
use crate::model::defaults::with_defaults;
use crate::model::element::{Element, Property};
use crate::model::level::{
    Content, CustomElement, Event, ExplosionShape, LeaveRule, Level, MovePattern, Mover,
    RandomRange, Settings, Slipperiness, StartDirection,
};
use crate::sim::dir_mask::DirMask;
use crate::sim::state::OUTSIDE;
use crate::sim::versions::Switches;

with_defaults! {
    /// All that play needs to know about an element. Built-in ones have the same fields as CEs.
    #[derive(Clone, Debug)]
    #[repr(C)] // What every turn reads comes first, in one cache line.
    pub(in crate::sim) struct Traits {
        pub properties: EnumSet<Property>,
        /// The events that its own pages listen for.
        pub listens: EnumSet<Event>,
        /// The events of it that are passed on to other elements' pages.
        pub broadcasts: EnumSet<Event>,
        pub standing: Standing = Standing::Still,
        pub footprint: Footprint = Footprint::Solid,
        /// A new cell of this element needs a turn.
        pub wants_turn: bool,
        /// It moves at a constant speed and watches nothing, so its turns can be foreseen.
        pub can_doze: bool,
        /// Which of the field's indexes lists its cells, for a CE that events have to find.
        pub cell_index: Option<u8>,
        pub aftermath: EnumSet<Aftermath>,
        /// A new cell of this element has to be initialised.
        pub needs_init: bool,
        /// When a page makes it, it gets its value and nothing else happens.
        pub is_plain: bool,
        /// The sides that its "next to" pages name.
        pub watched_sides: DirMask,
        /// Some cell of it on the map is a [`Calculator`](super::Calculator).
        pub has_calculators: bool,
        pub behaviour: Behaviour,
        /// How far it moves in a frame.
        pub speed: u8,
        pub delay_page: Option<u8>,
        pub pages: Range<PageId>,
        pub step_delay: RandomRange,
        /// One bit for each group that it is in.
        pub groups: u32,
        pub(super) routes: Range<u32>,

        pub pattern: Option<MovePattern>,
        /// The directions that its pattern names, if it is made of directions.
        pub pattern_dirs: DirMask,
        pub start_direction: StartDirection = StartDirection::Automatic,
        pub move_delay: RandomRange,
        pub digs: Element,
        pub leaves: Element,
        pub leaves_always: bool = true,
        pub value: RandomRange,
        pub keeps_value: bool,
        pub score: u16,
        /// The points for collecting, cracking or killing it, where the settings give them.
        pub points: Option<u16>,
        pub count: u16,
        pub access: DirMask,
        pub slipperiness: Slipperiness = Slipperiness::Random,
        pub push_delay: RandomRange,
        pub drop_delay: RandomRange,
        pub explosion: ExplosionShape = ExplosionShape::Square,
        pub explosion_frames: i16,
        pub ignition_frames: i16,
        pub content: Content,
    }
}

impl Traits {
    #[inline]
    pub fn is(&self, property: Property) -> bool {
        self.properties.contains(property)
    }

    #[inline]
    pub fn has_pages(&self) -> bool {
        self.pages.start != self.pages.end
    }

    /// Whether a page listens for its `own` event, or for the one that is `announced` to all.
    #[inline]
    pub fn is_heard(&self, [own, announced]: [Event; 2]) -> bool {
        self.listens.contains(own) || self.broadcasts.contains(announced)
    }

    fn set(&mut self, property: Property, holds: bool) {
        if holds {
            self.properties.insert(property);
        } else {
            self.properties.remove(property);
        }
    }

    fn builtin(element: Element) -> Self {
        let properties = if element == OUTSIDE { EnumSet::empty() } else { element.properties() };
        let supaplex = properties.contains(Property::SpElement);
        let mut traits = Self {
            properties,
            footprint: builtin::footprint(element),
            needs_init: builtin::needs_init(element),
            behaviour: builtin::behaviour(element),
            speed: builtin::speed(element),
            count: element.gems(),
            access: element.entry_sides().into(),
            slipperiness: if supaplex { Slipperiness::LeftThenRight } else { Slipperiness::Random },
            push_delay: builtin::push_delay(element),
            explosion: builtin::explosion(element),
            content: element.remains(),
            ..Self::default()
        };
        traits.time_explosions(element, supaplex && element != Element::EMPTY_SPACE);
        traits.classify(element);
        traits
    }

    /// Works out what follows from the other traits, for the agenda and for arrivals.
    pub(super) fn classify(&mut self, element: Element) {
        use Behaviour::*;
        let watches = self.watched_sides != DirMask::NONE;
        self.standing = match self.behaviour {
            _ if self.is(Property::Inactive) => Standing::Still,
            _ if watches => Standing::Busy,
            // These two move on by themselves only when something has set them going.
            _ if matches!(element, Element::SPRING | Element::BALLOON) => Standing::Loose,
            _ if self.is(Property::CanMove) => {
                let is_alert = self.is(Property::CanFall) || self.is(Property::Pushable);
                if is_alert || element == Element::DRAGON {
                    Standing::Busy
                } else {
                    Standing::Pauses
                }
            }
            _ if self.is(Property::CanFall) => Standing::Loose,
            None | StayPut => Standing::Still,
            OpenExit | CheckFlames => Standing::Busy,
            BurnFuse | GrowAmoeba | ShrinkAmoeba | SpreadAmoeba | GameOfLife | FinishWall
            | GrowWall => Standing::Pauses,
        };
        self.wants_turn = self.standing != Standing::Still || self.delay_page.is_some();
        self.can_doze = !(watches || self.is(Property::Inactive) || element == Element::BLOCKED)
            && self.behaviour != StayPut
            && self.step_delay == RandomRange::default();
        let is_deadly = self.is(Property::DontTouch);
        let aftermath = [
            (Aftermath::Menaces, is_deadly),
            (Aftermath::FearsGrowth, is_deadly && !element.is_custom()),
            (Aftermath::Vulnerable, element == Element::PENGUIN),
            (Aftermath::RunsOver, self.is(Property::DontGetHitBy)),
            (Aftermath::Lands, self.is(Property::CanFall)),
            (Aftermath::Hits, !self.listens.is_disjoint(Event::Hitting | Event::HittingSomething)),
            (Aftermath::Digs, self.listens.contains(Event::Digging)),
        ];
        self.aftermath = aftermath.into_iter().filter(|it| it.1).map(|it| it.0).collect();
    }

    /// Whether a new cell of `element` looks at nothing, draws nothing and is not announced.
    pub(super) fn starts_plainly(&self, element: Element) -> bool {
        let acts = Property::Player | Property::CanMove | Property::DontTouch;
        self.properties.is_disjoint(acts)
            && !self.broadcasts.contains(Event::CreationOf)
            && self.start_direction != StartDirection::Previous
            && if element.is_custom() {
                self.value.random == 0
            } else {
                !self.needs_init && !element.is_group()
            }
    }

    fn time_explosions(&mut self, element: Element, slow: bool) {
        (self.explosion_frames, self.ignition_frames) = if slow { (27, 12) } else { (18, 8) };
        if element == Element::BLACK_ORB {
            self.ignition_frames = 1;
        }
    }

    fn define(&mut self, custom: &CustomElement) {
        self.properties = custom.properties & Property::storable();
        self.complete_properties();
        self.needs_init = self.is(Property::CanMove) || custom.value != RandomRange::default();
        self.speed = custom.speed.code();
        self.step_delay = custom.step_delay;
        self.pattern = Some(custom.move_pattern);
        self.pattern_dirs = DirMask::from_bits(custom.move_pattern.code() as u8);
        self.start_direction = custom.start_direction;
        self.move_delay = custom.move_delay;
        self.digs = custom.digs;
        self.leaves = custom.leaves;
        self.leaves_always = custom.leave_rule == LeaveRule::Always;
        self.value = custom.value;
        self.keeps_value = custom.use_last_value;
        self.score = custom.score;
        self.count = custom.count;
        self.access = custom.access.into();
        self.slipperiness = custom.slipperiness;
        self.push_delay = custom.push_delay;
        self.drop_delay = custom.drop_delay;
        self.explosion = custom.explosion;
        self.explosion_frames = (custom.explosion_delay as i16).wrapping_add(1);
        self.ignition_frames = custom.ignition_delay as i16;
        self.content = custom.content;
    }

    /// Adds to a CE's stored properties those that follow from them.
    fn complete_properties(&mut self) {
        use Property::*;
        let implied = [
            (Walkable, WalkableOver | WalkableInside | WalkableUnder),
            (Passable, PassableOver | PassableInside | PassableUnder),
            (Accessible, Walkable | Passable),
            (Collectible, CollectibleOnly | Droppable | Throwable),
            (Snappable, Diggable | Collectible),
        ];
        for (property, reasons) in implied {
            self.set(property, !self.properties.is_disjoint(reasons));
        }
        for (stronger, weaker) in CustomElement::IMPLIED {
            self.set(weaker, self.is(weaker) || self.is(stronger));
        }
        let lively = DontRunInto | CanMove | CanFall | CanSmashPlayer | Pushable;
        self.set(
            Wall,
            self.properties.is_disjoint(lively | Diggable | CollectibleOnly | Accessible),
        );
        self.set(SolidForPushing, self.properties.is_disjoint(Walkable | Diggable | Collectible));
        self.set(DragonfireProof, self.is(Indestructible));
        self.set(
            ExplosionProof,
            self.is(Indestructible) && (self.is(Protected) || !self.is(Walkable)),
        );
        self.set(CanExplodeSmashed, self.is(CanExplode) && self.is(ExplodesSmashed));
        self.set(CanExplodeImpact, self.is(CanExplode) && self.is(ExplodesImpact));
        self.set_flammable(self.is(CanExplode) && self.is(ExplodesByFire));
    }

    fn set_flammable(&mut self, flammable: bool) {
        self.set(Property::CanExplodeByDragonfire, flammable);
        self.set(Property::CanExplodeByExplosion, flammable);
    }
}

/// The traits of all elements, by number, apart from what groups and pages add.
pub(super) fn table(level: &Level, switches: &Switches) -> Box<[Traits]> {
    static BUILTIN: LazyLock<Box<[Traits]>> =
        LazyLock::new(|| Element::all().map(Traits::builtin).collect());
    let mut table = BUILTIN.clone();
    for (element, custom) in Element::customs().zip(level.customs.iter()) {
        table[element.index()].define(custom);
    }
    apply_settings(&level.settings, &mut table);
    apply_switches(switches, &mut table);

    // A map made only of one classic game's elements plays by that game's rules.
    let only =
        |family| level.map.cells().iter().all(|&drawn| builtin::as_played(drawn).has(family));
    let (boulder_dash, supaplex) = (only(Property::BdElement), only(Property::SpElement));
    let rolls_left = boulder_dash || level.settings.bd_slippery_prefer_left;
    if rolls_left || supaplex {
        for (element, traits) in Element::all().zip(&mut table).filter(|(it, _)| !it.is_custom()) {
            if rolls_left {
                traits.slipperiness = Slipperiness::LeftThenRight;
            }
            if supaplex && !boulder_dash {
                traits.time_explosions(element, true);
            }
        }
    }
    if switches.has_newer_settings {
        table[Element::EMC_LENSES.index()].points = Some(level.settings.lenses_score);
        table[Element::EMC_MAGNIFIER.index()].points = Some(level.settings.magnifier_score);
    }
    table
}

fn apply_settings(settings: &Settings, table: &mut [Traits]) {
    static MOVERS: LazyLock<Vec<(Element, Mover)>> =
        LazyLock::new(|| Element::all().filter_map(|it| Some((it, Mover::of(it)?))).collect());
    for &(element, mover) in MOVERS.iter() {
        let allowed = settings.can_move_into_acid.contains(mover);
        table[element.index()].set(Property::CanMoveIntoAcid, allowed);
    }
    table[Element::SP_SNIKSNAK.index()].set(Property::DontCollideWith, settings.sniksnak_deadly);
    table[Element::SP_ELECTRON.index()].set(Property::DontCollideWith, settings.electron_deadly);
    for wall in Element::FLAT_WALLS {
        table[wall.index()].set(Property::EmSlipperyWall, settings.em_slippery_gems);
    }
    for element in [Element::EM_DYNAMITE, Element::EM_DYNAMITE_ACTIVE, Element::MOLE] {
        table[element.index()].set_flammable(settings.em_explodes_by_fire);
    }
    table[Element::AMOEBA_TO_DIAMOND.index()].content = [[settings.amoeba_content; 3]; 3];
    for (element, traits) in Element::all().zip(table) {
        traits.points = builtin::points(element, settings);
        if traits.behaviour == Behaviour::SpreadAmoeba && settings.amoeba_speed == 0 {
            traits.standing = Standing::Busy;
        }
    }
}

fn apply_switches(switches: &Switches, table: &mut [Traits]) {
    if switches.drips_are_not_loose {
        let traits = &mut table[Element::AMOEBA_DROPPING.index()];
        traits.set(Property::CanFall, false);
        traits.classify(Element::AMOEBA_DROPPING);
    }
    if switches.growing_walls_hold_gems {
        table[Element::EXPANDABLE_WALL_GROWING.index()].set(Property::EmSlipperyWall, false);
    }
    if switches.magic_walls_are_fast {
        builtin::ONCE_FAST.iter().for_each(|wall| table[wall.index()].speed *= 2);
    }
    for (element, traits) in Element::all().zip(table) {
        if switches.only_walls_stop_sidesteps {
            traits.set(Property::SolidForPushing, traits.is(Property::HistoricSolid));
        }
        if switches.gates_stop_explosions && traits.is(Property::Indestructible) {
            traits.set(Property::ExplosionProof, true);
        }
        if element.is_custom() {
            continue;
        }
        let is_supaplex = traits.is(Property::SpElement);
        if is_supaplex && switches.supaplex_slopes_are_random {
            traits.slipperiness = Slipperiness::Random;
        }
        if is_supaplex && switches.supaplex_is_ordinary {
            traits.time_explosions(element, false);
        } else if is_supaplex {
            traits.push_delay =
                RandomRange::fixed(if switches.supaplex_pushes_are_short { 6 } else { 8 });
        }
        if switches.pushes_are_quick && traits.push_delay == builtin::PUSH_DELAY {
            traits.push_delay.fixed = 2;
        }
    }
}
