//! A level, compiled into the lookup tables that play uses. They never change.

mod arguments;
mod arithmetic;
mod behaviour;
mod builtin;
mod formulas;
mod groups;
mod pages;
mod reactions;
mod traits;

pub(super) use arguments::{Number, Subject};
pub(super) use arithmetic::Arithmetic;
pub(super) use behaviour::Behaviour;
pub(super) use formulas::{Formula, Input};
pub(super) use groups::FlatGroup;
pub(super) use pages::Page;
pub(super) use reactions::Reaction;
pub(super) use traits::Traits;

use super::Unsupported;
use super::state::{CellId, Field};
use crate::model::element::{Element, Property};
use crate::model::level::{Engine, Level, MovePattern, Settings, Version};

/// A page's index in [`Rules::pages`], which is sorted by element and then by page number.
pub(super) type PageId = u16;

#[derive(Debug)]
pub(super) struct Rules {
    pub settings: Settings,
    /// The rules of game 4.4.2 apply.
    pub from_4_4_2: bool,
    pub acts_after_change: bool,
    traits: Box<[Traits]>,
    pub pages: Vec<Page>,
    routes: pages::Routes,
    reactions: reactions::Reactions,
    /// By CE number.
    formulas: Vec<Option<Formula>>,
    pub groups: Vec<FlatGroup>,
    /// The number of the last CE that has pages.
    pub tracked_customs: usize,
    /// Some page listens for something being next to it or to the player.
    pub watches_neighbours: bool,
    /// Some page listens for a touch.
    pub watches_touches: bool,
    pub has_maze_runners: bool,
    /// Play can bring about the game of life or the biomaze, which look at the previous frame.
    pub may_have_life: bool,
    /// The map as drawn.
    pub map: Field,
    /// The cells of `map` that have to be initialised before play starts.
    pub to_init: Vec<CellId>,
}

impl Rules {
    pub fn new(level: &Level, version: Version) -> Result<Self, Unsupported> {
        let from_4_4_2 = version >= Version::new(4, 4, 2, 0);
        check(level, from_4_4_2)?;
        let mut traits = traits::table(level);
        let groups = groups::flatten_all(level, &mut traits);
        let mut pages = pages::collect(level, &mut traits);
        let routes = pages::Routes::new(&pages, &groups, &mut traits);
        for page in &mut pages {
            page.arithmetic = Arithmetic::of(&page.spec, &page.forms, &traits[page.owner.index()]);
        }
        let tracked_customs =
            pages.iter().filter_map(|page| page.owner.custom_number()).max().unwrap_or(0);
        let mut rules = Self {
            settings: level.settings.clone(),
            from_4_4_2,
            acts_after_change: level.use_action_after_change_bug(),
            watches_neighbours: pages::any_listens(&pages, pages::NEIGHBOUR_EVENTS),
            watches_touches: pages::any_listens(&pages, pages::TOUCH_EVENTS),
            has_maze_runners: level.customs.iter().any(|custom| {
                matches!(custom.move_pattern, MovePattern::MazeRunner | MovePattern::MazeHunter)
            }),
            may_have_life: may_have_life(level),
            reactions: reactions::Reactions::new(&pages, &traits, tracked_customs),
            formulas: Vec::new(),
            traits,
            pages,
            routes,
            groups,
            tracked_customs,
            map: Field::new(level.map.size(), tracked_customs),
            to_init: Vec::new(),
        };
        let customs = Element::customs().take(tracked_customs);
        rules.formulas = customs.map(|owner| Formula::of(owner, &rules)).collect();
        rules.draw_map(level);
        Ok(rules)
    }

    fn draw_map(&mut self, level: &Level) {
        for (pos, &drawn) in level.map.iter().filter(|(_, drawn)| **drawn != Element::EMPTY_SPACE) {
            let at = self.map.at(pos).expect("the field has the map's size");
            let element = builtin::as_played(drawn);
            self.map.set_tile(at, element);
            let traits = &self.traits[element.index()];
            if traits.needs_init {
                self.to_init.push(at);
            }
            if traits.always_awake || traits.is(Property::CanFall) {
                self.map.awake.insert(at);
            }
        }
    }

    #[inline]
    pub fn of(&self, element: Element) -> &Traits {
        &self.traits[element.index()]
    }

    #[inline]
    pub fn formula(&self, element: Element) -> Option<&Formula> {
        self.formulas.get(element.custom_index())?.as_ref()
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

fn check(level: &Level, from_4_4_2: bool) -> Result<(), Unsupported> {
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
    let newer_settings = [
        ("em_use_moves_not_seconds", settings.em_use_moves_not_seconds),
        ("em_magic_wall_behavior", settings.em_magic_wall_behavior),
        ("dc_keep_wall_content", settings.dc_keep_wall_content),
        ("dc_no_timeout_with_shield", settings.dc_no_timeout_with_shield),
        ("dc_limit_max_shield_time", settings.dc_limit_max_shield_time),
        ("dc_amoeba_behavior", settings.dc_amoeba_behavior),
        ("use_diggable_landmines", settings.use_diggable_landmines),
    ];
    match newer_settings.into_iter().find(|&(_, set)| set && from_4_4_2) {
        Some((name, _)) => Err(Unsupported::Setting(name)),
        None => Ok(()),
    }
}

fn may_have_life(level: &Level) -> bool {
    let by_number = Element::TRIGGER_CE_VALUE..=Element::CURRENT_CE_SCORE;
    level.elements().any(|element| {
        matches!(element, Element::GAME_OF_LIFE | Element::BIOMAZE) || by_number.contains(&element)
    })
}
