//! What `create` names: recipes in the manifest, and a library user's closures.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::RoomCanvas;
use crate::diag::{Diagnostic, Diagnostics, Spanned};
use crate::model::element::{Element, Property};
use crate::source::chunk::Definitions;
use crate::source::chunk::painted::element_named;
use crate::source::manifest::stitch::{Adjustment, Filling, Recipe};
use crate::source::manifest::stitch_settings::StitchSettings;

type MapClosure = dyn Fn(&mut StitchSettings) + Send + Sync;
type RoomClosure = dyn Fn(&mut RoomCanvas<'_>) + Send + Sync;

/// Closures that a stitched map can name under `create`. A manifest's recipe of the same name wins.
///
/// ```
/// use rndtower::element::Element;
/// use rndtower::stitch::Recipes;
///
/// let recipes = Recipes::default()
///     .map("caves_create", |settings| settings.rule("boss").least = 1)
///     .room("lair_create", |room| {
///         room.place(Element::BUG, 1 + room.distance() / 4);
///         room.scatter(Element::EMERALD, 10);
///     });
/// let mut options = rndtower::BuildOptions::default();
/// options.recipes = recipes;
/// ```
#[derive(Clone, Default)]
pub struct Recipes {
    maps: BTreeMap<String, Arc<MapClosure>>,
    rooms: BTreeMap<String, Arc<RoomClosure>>,
}

impl Recipes {
    /// Adds a closure for a map's `create`. It gets the manifest's settings, before the search.
    #[must_use]
    pub fn map(
        mut self,
        name: &str,
        adjust: impl Fn(&mut StitchSettings) + Send + Sync + 'static,
    ) -> Self {
        self.maps.insert(name.to_owned(), Arc::new(adjust));
        self
    }

    /// Adds a closure for a room's `create`. It runs for each placed copy of the room.
    #[must_use]
    pub fn room(
        mut self,
        name: &str,
        fill: impl Fn(&mut RoomCanvas<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.rooms.insert(name.to_owned(), Arc::new(fill));
        self
    }
}

impl fmt::Debug for Recipes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (maps, rooms) = (self.maps.keys(), self.rooms.keys());
        f.debug_struct("Recipes").field("maps", &maps).field("rooms", &rooms).finish()
    }
}

/// The manifest's recipes and the library user's closures, with the elements that the recipes name.
pub(super) struct RecipeSet<'a> {
    written: &'a BTreeMap<String, Recipe>,
    closures: &'a Recipes,
    elements: BTreeMap<&'a str, Element>,
}

impl<'a> RecipeSet<'a> {
    pub fn new(
        written: &'a BTreeMap<String, Recipe>,
        closures: &'a Recipes,
        definitions: &Definitions,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut elements = BTreeMap::new();
        for filling in written.values().flat_map(|recipe| &recipe.fill) {
            for name in [&filling.element].into_iter().chain(&filling.on) {
                let element = diagnostics.keep(element_named(name, definitions));
                if element.is_some_and(|element| element.has(Property::Player)) {
                    let error =
                        Diagnostic::error("a recipe cannot place the player").at(&name.span);
                    diagnostics.push(error.hint("paint the player in the spawn room"));
                }
                elements.extend(element.map(|element| (name.value.as_str(), element)));
            }
        }
        Self { written, closures, elements }
    }

    /// Runs a map's `create`.
    pub fn adjust(
        &self,
        name: &Spanned<String>,
        settings: &mut StitchSettings,
        diagnostics: &mut Diagnostics,
    ) {
        match (self.written.get(&name.value), self.closures.maps.get(&name.value)) {
            (Some(recipe), _) => {
                if !recipe.fill.is_empty() && recipe.settings == Adjustment::default() {
                    diagnostics.push(misused(name, recipe, "fills a room, but a map names it"));
                }
                recipe.settings.apply(settings);
            }
            (None, Some(adjust)) => adjust(settings),
            (None, None) => diagnostics.push(self.unknown(name, self.closures.maps.keys())),
        }
        let sides = [settings.level_size.width, settings.level_size.height];
        if !(1..=StitchSettings::MOST_ROOMS).contains(&settings.rooms)
            || !sides.iter().all(|side| StitchSettings::SIDES.contains(side))
            || !settings.types.values().all(|rule| rule.is_in_range())
        {
            diagnostics.push(
                Diagnostic::error(format!("recipe `{}` puts a setting out of range", name.value))
                    .at(&name.span)
                    .hint("a level's sides are 3 to 128, `rooms` and `in_a_row` start at 1, and no count exceeds 10000"),
            );
        }
    }

    /// Checks a room's `create`, whether or not the room will be placed.
    pub fn check(&self, name: &Spanned<String>, diagnostics: &mut Diagnostics) {
        match self.written.get(&name.value) {
            Some(recipe) if recipe.fill.is_empty() && recipe.settings != Adjustment::default() => {
                diagnostics.push(misused(name, recipe, "adjusts a map, but a room names it"));
            }
            None if !self.closures.rooms.contains_key(&name.value) => {
                diagnostics.push(self.unknown(name, self.closures.rooms.keys()));
            }
            _ => {}
        }
    }

    /// Whether `name` is the manifest's, and no closure.
    pub fn is_written(&self, name: &str) -> bool {
        self.written.contains_key(name)
    }

    /// What the recipe `name` is sure to put into a room.
    pub fn sure_elements(&self, name: &str) -> Vec<Element> {
        let fillings = self.written.get(name).into_iter().flat_map(|it| &it.fill);
        let copies = |it: &Filling| {
            let count = it.count.as_ref().map_or(1, |count| *count.start() as usize);
            std::iter::repeat_n(self.elements[it.element.value.as_str()], count)
        };
        fillings.filter(|it| it.chance.is_none()).flat_map(copies).collect()
    }

    /// All that it may put there.
    pub fn possible_elements(&self, name: &str) -> Vec<Element> {
        let fillings = self.written.get(name).into_iter().flat_map(|it| &it.fill);
        fillings.map(|it| self.elements[it.element.value.as_str()]).collect()
    }

    /// Runs a room's `create`.
    pub fn fill(&self, name: &str, room: &mut RoomCanvas<'_>, diagnostics: &mut Diagnostics) {
        match (self.written.get(name), self.closures.rooms.get(name)) {
            (Some(recipe), _) => recipe.fill.iter().for_each(|it| self.add(it, room, diagnostics)),
            (None, Some(fill)) => fill(room),
            (None, None) => {}
        }
    }

    fn add(&self, filling: &Filling, room: &mut RoomCanvas<'_>, diagnostics: &mut Diagnostics) {
        let named = |name: &Spanned<String>| self.elements[name.value.as_str()];
        let (element, on) = (named(&filling.element), filling.on.as_ref().map(named));
        let (least, most) = match (&filling.count, filling.chance) {
            (None, Some(percent)) => {
                room.scatter_on(element, percent, on);
                return;
            }
            (Some(_), Some(percent)) if room.below(100) >= percent => return,
            (Some(count), _) => (*count.start(), *count.end()),
            (None, None) => (1, 1),
        };
        let count = least + room.below(most - least + 1);
        if room.place_on(element, count, on) < least {
            diagnostics.push(
                Diagnostic::error(format!(
                    "room `{}` has no space for {least} of `{}`",
                    room.name(),
                    filling.element.value
                ))
                .at(&filling.element.span)
                .note("nothing may block a way or crowd a door, and a rock needs firm ground")
                .hint("lower the count, or give the room more floor"),
            );
        }
    }

    fn unknown<'n>(
        &'n self,
        name: &Spanned<String>,
        closures: impl Iterator<Item = &'n String>,
    ) -> Diagnostic {
        let known: Vec<&str> = self.written.keys().chain(closures).map(String::as_str).collect();
        let mut error = Diagnostic::error(format!("no recipe is named `{}`", name.value))
            .at(&name.span)
            .hint(format!(
                "add [stitch.recipes.{}] to the manifest, or remove this `create`",
                name.value
            ))
            .suggest(&name.value, &known);
        if !known.is_empty() {
            error = error.note(format!("the recipes are {}", known.join(", ")));
        }
        error
    }
}

fn misused(name: &Spanned<String>, recipe: &Recipe, fault: &str) -> Diagnostic {
    Diagnostic::error(format!("recipe `{}` {fault}", name.value))
        .at(&name.span)
        .related(&recipe.span, "the recipe")
        .hint("a map's recipe has settings such as `rooms`, and a room's has `fill`")
}
