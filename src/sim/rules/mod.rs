//! A level, compiled into the lookup tables that play uses. They never change.

mod arguments;
mod behaviour;
mod builtin;
mod calculators;
mod groups;
mod pages;
mod reactions;
mod steps;
mod traits;
mod transforms;

use std::sync::Arc;

pub(super) use arguments::{Number, Subject};
pub(super) use behaviour::{Aftermath, Behaviour, Footprint, Standing};
pub(super) use calculators::Calculator;
use enumset::EnumSet;
pub(super) use groups::FlatGroup;
pub(super) use pages::Page;
pub(super) use steps::{Alert, Calculation, NumberEvents, Operand, Step, combine};
pub(super) use traits::Traits;
pub(super) use transforms::{Overwrites, Piece, Stamp, Target, Transform};

use super::Unsupported;
use super::dir_mask::DirMask;
use super::state::{CellId, Field};
use super::versions::Switches;
use crate::format::unread_field;
use crate::model::element::{Element, Property};
use crate::model::level::{Engine, Event, Level, MovePattern, Player, Settings};
use crate::model::tape::Tape;

/// Who sits at the keys, and how many columns and rows they see.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seating {
    pub taken: EnumSet<Player>,
    pub screen: [u8; 2],
}

impl Seating {
    pub fn of(tape: &Tape) -> Self {
        Self { taken: tape.players, screen: tape.screen }
    }

    pub fn is_team(self) -> bool {
        self.taken.len() > 1
    }
}

/// A page's index in [`Rules::pages`], which is sorted by element and then by page number.
pub(super) type PageId = u16;

#[derive(Debug)]
pub(super) struct Rules {
    pub settings: Settings,
    pub switches: Switches,
    pub seating: Seating,
    pub acts_after_change: bool,
    pub outlives_time: bool,
    traits: Box<[Traits; Element::COUNT]>,
    pub pages: Vec<Page>,
    routes: pages::Routes,
    reactions: reactions::Reactions,
    pub groups: Vec<FlatGroup>,
    /// For each page that reads its trigger, whether it can do so in a later frame.
    pub lasting_triggers: Vec<bool>,
    /// The number of the last CE that has pages. No later one's score can change.
    pub tracked_customs: usize,
    /// Some page listens for something being next to it or to the player.
    pub watches_neighbours: bool,
    /// Some page listens for a touch.
    pub watches_touches: bool,
    /// What may follow from the arrival of any element.
    pub aftermath: EnumSet<Aftermath>,
    pub has_maze_runners: bool,
    /// No CE starts with a value beyond what a calculation can give.
    pub values_are_in_range: bool,
    /// Those of the elements on the map.
    pub footprints: EnumSet<Footprint>,
    /// The map as drawn.
    pub map: Field,
    /// The cells of `map` that have to be initialised before play starts.
    pub to_init: Vec<CellId>,
    /// In reading order.
    pub calculators: Vec<(CellId, Arc<Calculator>)>,
}

impl Rules {
    pub fn new(level: &Level, switches: Switches, seating: Seating) -> Result<Self, Unsupported> {
        check(level, &switches)?;
        let mut traits = traits::table(level, &switches);
        let groups = groups::flatten_all(level, &mut traits);
        let mut pages = pages::collect(level, &mut traits);
        let routes = pages::Routes::new(&pages, &groups, &mut traits);
        let indexes = classify_owners(&pages, &mut traits);
        let lasting_triggers = compile_actions(&mut pages, &traits);
        let tracked_customs =
            pages.iter().filter_map(|page| page.owner.custom_number()).max().unwrap_or(0);
        let watches_touches = pages::any_listens(&pages, pages::TOUCH_EVENTS);
        if !watches_touches && !switches.changes_do_not_halt {
            for (element, traits) in Element::all().zip(&mut traits) {
                traits.is_plain = traits.starts_plainly(element);
            }
        }
        let aftermath = [
            (Aftermath::Announced, pages::any_listens(&pages, Event::MoveOf.into())),
            (Aftermath::Uncovers, watches_touches),
            (Aftermath::Hits, pages::any_listens(&pages, Event::HitBy | Event::HitBySomething)),
            (Aftermath::Touches, watches_touches),
        ];
        let mut rules = Self {
            settings: level.settings.clone(),
            switches,
            seating,
            acts_after_change: level.use_action_after_change_bug(),
            outlives_time: level.outlives_time,
            watches_neighbours: pages::any_listens(&pages, pages::NEIGHBOUR_EVENTS),
            watches_touches,
            aftermath: aftermath.into_iter().filter(|it| it.1).map(|it| it.0).collect(),
            has_maze_runners: level.customs.iter().any(|custom| {
                matches!(custom.move_pattern, MovePattern::MazeRunner | MovePattern::MazeHunter)
            }),
            values_are_in_range: level.customs.iter().all(|custom| {
                i32::from(custom.value.fixed) + i32::from(custom.value.random) <= Calculation::MOST
            }),
            footprints: EnumSet::empty(),
            reactions: reactions::Reactions::new(&pages, &traits, tracked_customs),
            traits: traits.try_into().expect("each element has its traits"),
            pages,
            routes,
            groups,
            lasting_triggers,
            tracked_customs,
            map: Field::new(level.map.size(), indexes),
            to_init: Vec::new(),
            calculators: Vec::new(),
        };
        for id in 0..rules.pages.len() {
            rules.pages[id].runs_in_bulk = rules.runs_in_bulk(&rules.pages[id]);
        }
        rules.draw_map(level);
        Ok(rules)
    }

    fn draw_map(&mut self, level: &Level) {
        let mut watchers = Vec::new();
        for (pos, &drawn) in level.map.iter().filter(|(_, drawn)| **drawn != Element::EMPTY_SPACE) {
            let at = self.map.at(pos).expect("the field has the map's size");
            let element = builtin::as_played(drawn);
            let traits = &self.traits[element.index()];
            self.map.set_tile(at, Element::EMPTY_SPACE, element);
            if let Some(index) = traits.cell_index {
                self.map.add_to_index(index, at);
            }
            if traits.needs_init {
                self.to_init.push(at);
            }
            if traits.wants_turn {
                self.map.wake(at);
            }
            if traits.watched_sides != DirMask::NONE {
                watchers.push(at);
            }
            self.footprints |= traits.footprint;
        }
        self.calculators = calculators::find(self, &watchers);
        for (_, calculator) in &self.calculators {
            self.traits[calculator.element.index()].has_calculators = true;
        }
    }

    #[inline]
    pub fn of(&self, element: Element) -> &Traits {
        &self.traits[element.index()]
    }

    /// Whether `element` matches `pattern`, which may be an element, a group or "any element".
    #[inline]
    pub fn matches(&self, element: Element, pattern: Element) -> bool {
        match pattern.group_number() {
            Some(number) => self.of(element).groups >> (number - 1) & 1 == 1,
            None => element == pattern || pattern == Element::ANY_ELEMENT,
        }
    }
}

/// Completes the traits of the CEs and of all else that has pages. Returns the number of CEs whose
/// cells have to be indexed.
fn classify_owners(pages: &[Page], traits: &mut [Traits]) -> usize {
    let mut indexes = 0;
    let timed = pages.iter().map(|page| page.owner).filter(|owner| !owner.is_custom());
    for owner in Element::customs().chain(timed) {
        let traits = &mut traits[owner.index()];
        traits.classify(owner);
        let reaches_all_cells = |event| pages::is_broadcast(event) || event == Event::ScoreGetsZero;
        if traits.listens.iter().any(reaches_all_cells) {
            traits.cell_index = Some(indexes as u8);
            indexes += 1;
        }
    }
    indexes
}

/// Gives each page its calculation, its successor and its place among [`Rules::lasting_triggers`].
fn compile_actions(pages: &mut [Page], traits: &[Traits]) -> Vec<bool> {
    let mut lasting = Vec::new();
    for page in pages {
        let owner = &traits[page.owner.index()];
        page.action.calculation = Calculation::of(&page.spec, &page.forms, page.owner, owner);
        if let Some(Transform::Cell(Target::Fixed(new))) = page.transform
            && !(page.spec.has_action || owner.broadcasts.contains(Event::ChangeOf))
        {
            page.successor = Some(new);
        }
        if page.reads_trigger() {
            let mobile = Property::CanMove | Property::CanFall | Property::Pushable;
            let may_be_postponed =
                page.transform.is_some() && !owner.properties.is_disjoint(mobile);
            page.trigger_slot = Some(lasting.len() as u16);
            lasting.push(may_be_postponed || page.events.contains(Event::Delay));
        }
    }
    lasting
}

fn check(level: &Level, switches: &Switches) -> Result<(), Unsupported> {
    let (size, settings) = (level.map.size(), &level.settings);
    if size.area() == 0
        || size.width > Level::MAX_SIZE.width
        || size.height > Level::MAX_SIZE.height
    {
        return Err(Unsupported::Size);
    }
    if settings.engine != Engine::RocksNDiamonds {
        return Err(Unsupported::OtherEngine);
    }
    // Game 4.4.2 applies its settings to a level of any age, and older games ignore them.
    let unplayed = [
        ("em_use_moves_not_seconds", settings.em_use_moves_not_seconds),
        ("em_magic_wall_behavior", settings.em_magic_wall_behavior),
        ("dc_keep_wall_content", settings.dc_keep_wall_content),
        ("dc_no_timeout_with_shield", settings.dc_no_timeout_with_shield),
        ("dc_limit_max_shield_time", settings.dc_limit_max_shield_time),
        ("dc_amoeba_behavior", settings.dc_amoeba_behavior),
        ("use_diggable_landmines", settings.use_diggable_landmines),
    ];
    if let Some((name, _)) = unplayed.into_iter().find(|&(_, is_on)| is_on) {
        return Err(Unsupported::Setting(name));
    }
    if settings.bd_slippery_prefer_left && !switches.has_newer_settings {
        return Err(Unsupported::NewerSetting("bd_slippery_prefer_left"));
    }
    if let Some((owner, tag)) = unread_field(level) {
        return Err(Unsupported::UnknownField(owner, tag));
    }
    // The games that are known skip a chunk that they do not know.
    match level.unknown.first().filter(|_| level.game_version > Switches::NEWEST) {
        Some(chunk) => Err(Unsupported::UnknownChunk(chunk.name)),
        None => Ok(()),
    }
}
