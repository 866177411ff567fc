//! Numbers for the pictures and sounds that elements name, and the configuration that lists them.
//!
//! A set has one configuration, which knows a custom element by its number. The same number is
//! another element on each floor, so each artwork gets a number that nothing else in the set shows,
//! and its elements get that as their `graphic`. The game's sounds follow the `graphic` too.

use crate::source::chunk::Renumbering;
use std::fmt::Write;
use std::sync::Arc;

use crate::diag::Diagnostic;
use crate::format::LevelInfo;
use crate::model::element::Element;
use crate::model::level::{ActionKind, Argument, Level, OptionalElement};
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::Definitions;
use crate::source::chunk::artwork::Artwork;

/// How the names of the files begin that the compiler adds.
const PREFIX: &str = "rndtower_";

const USUAL_FRAME_DELAY: u32 = 4;

/// The named artwork of one level.
#[derive(Clone, Default)]
pub(crate) struct Looks {
    /// By the number under which the level shows it.
    artworks: VecMap<Element, Arc<Artwork>>,
    /// The elements whose `graphic` is a number from another level, and means no named artwork.
    numbered: VecSet<Element>,
}

impl std::fmt::Debug for Looks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.artworks.keys()).finish()
    }
}

impl Looks {
    /// For a level that holds the elements `installed`.
    pub(crate) fn new(definitions: &Definitions, installed: &VecSet<Element>) -> Self {
        let details = |element: &Element| definitions.details().get(element);
        let (numbered, named): (VecSet<_>, VecSet<_>) =
            installed.iter().partition(|&it| details(it).is_some_and(|it| it.has_numbered_look));
        let shown = named.iter().filter_map(|&it| definitions.custom(it)?.graphic.get());
        let artworks = shown.filter_map(|it| Some((it, details(&it)?.artwork.clone()?)));
        Self { artworks: artworks.collect(), numbered }
    }

    /// Adds those of `other`, whose elements have `numbers` here.
    pub(crate) fn adopt(&mut self, other: &Self, numbers: &Renumbering) {
        self.artworks.extend(other.artworks.iter().map(|(&it, artwork)| (it, Arc::clone(artwork))));
        self.numbered.extend(other.numbered.iter().map(|&it| numbers.get(it)));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.artworks.is_empty()
    }

    /// Calls `visit` with each place of `level` that says what something looks like, and with the
    /// named artwork that it means, if any.
    fn visit(&self, level: &mut Level, mut visit: impl FnMut(&mut Element, Option<&Arc<Artwork>>)) {
        let mut place = |shown: &mut Element, is_numbered: bool| {
            visit(shown, self.artworks.get(shown).filter(|_| !is_numbered));
        };
        for element in Element::customs() {
            let Some(custom) = level.custom_mut(element) else { continue };
            let is_numbered = self.numbered.contains(&element);
            enabled(&mut custom.graphic).into_iter().for_each(|it| place(it, is_numbered));
            for page in custom.pages.iter_mut().filter(|page| page.has_action) {
                let kinds = [ActionKind::SetCeArtwork, ActionKind::SetPlayerArtwork];
                if kinds.contains(&page.action.kind)
                    && page.action.argument == Argument::ActionElement
                {
                    place(&mut page.action_element, false);
                }
            }
        }
        let spaces = level.empty_spaces.iter_mut().map(|it| &mut it.graphic);
        let players = level.settings.players.iter_mut().map(|it| &mut it.artwork);
        spaces.chain(players).filter_map(enabled).for_each(|it| place(it, false));
    }
}

fn enabled(graphic: &mut OptionalElement) -> Option<&mut Element> {
    graphic.enabled.then_some(&mut graphic.element)
}

/// The named artwork of a set, by its numbers there.
pub(crate) struct SetArtwork(VecMap<Element, Arc<Artwork>>);

impl SetArtwork {
    /// Numbers the artwork of `levels`, and makes them show those numbers. An artwork keeps the
    /// number of its element where it can. `configurations` are the set's other `.conf` files.
    pub fn new<'a>(
        levels: &mut [(&Looks, Level)],
        configurations: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Self, Diagnostic> {
        let mut claimed = configured(configurations);
        let mut wanted: Vec<(Element, Arc<Artwork>)> = Vec::new();
        for (looks, level) in levels.iter_mut() {
            claimed.extend(without_graphic(level));
            looks.visit(level, |shown, artwork| match artwork {
                Some(artwork) if wanted.iter().any(|(_, known)| known == artwork) => {}
                Some(artwork) => wanted.push((*shown, Arc::clone(artwork))),
                None => _ = claimed.insert(*shown),
            });
        }
        let (kept, moved): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|(own, _)| claimed.insert(*own));
        let free: Vec<_> = Element::customs().filter(|it| !claimed.contains(it)).collect();
        if free.len() < moved.len() {
            let (needed, left) = (kept.len() + moved.len(), kept.len() + free.len());
            return Err(Diagnostic::error(format!(
                "the set's elements name {needed} artworks, and {left} numbers are free for them"
            ))
            .note("a custom element without a `graphic` takes up its number, on any floor")
            .hint("give such elements a `graphic`, or split the set in two"));
        }
        let moved = free.into_iter().zip(moved).map(|(number, (_, artwork))| (number, artwork));
        let numbers: VecMap<_, _> = kept.into_iter().chain(moved).collect();
        for (looks, level) in levels {
            looks.visit(level, |shown, artwork| {
                let found = numbers.iter().find(|(_, it)| Some(*it) == artwork);
                *shown = found.map_or(*shown, |(number, _)| *number);
            });
        }
        Ok(Self(numbers))
    }

    /// Its files, by their paths in the set. A set with a `graphics` or `sounds` folder overrides
    /// the player's choice of those, so each is there only if it has something to hold.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let (mut files, mut graphics, mut sounds) = (Vec::new(), String::new(), String::new());
        for (number, artwork) in &self.0 {
            if let Some(like) = artwork.like.filter(|_| !artwork.pictures.contains_key("")) {
                _ = writeln!(graphics, "\n{number}.clone_from: {like}");
            }
            for (end, picture) in &artwork.pictures {
                let (key, file) = (format!("{number}{end}"), format!("{PREFIX}{number}{end}.png"));
                let delay = artwork.frame_delay.unwrap_or(USUAL_FRAME_DELAY);
                _ = writeln!(graphics, "\n{key}: {file}\n{key}.xpos: 0\n{key}.ypos: 0");
                _ = writeln!(graphics, "{key}.tile_size: {}", picture.tile);
                _ = writeln!(graphics, "{key}.frames: {}\n{key}.delay: {delay}", picture.frames);
                _ = writeln!(graphics, "{key}.anim_mode: {}", artwork.animation.unwrap_or("loop"));
                files.push((format!("graphics/{file}"), picture.png.to_vec()));
            }
            for (end, sound) in &artwork.sounds {
                let file = format!("{PREFIX}{number}{end}.{}", sound.extension);
                _ = writeln!(sounds, "\n{number}{end}: {file}");
                files.push((format!("sounds/{file}"), sound.bytes.to_vec()));
            }
        }
        for (kind, keys) in [("graphics", graphics), ("sounds", sounds)] {
            if !keys.is_empty() {
                let text = format!("name: rndtower elements\n{keys}");
                files.push((format!("{kind}/{kind}info.conf"), text.into_bytes()));
            }
        }
        files
    }
}

/// The custom elements of `level` that show their own number.
fn without_graphic(level: &Level) -> VecSet<Element> {
    let mut all: VecSet<_> = level.map.cells().iter().copied().collect();
    all.extend(level.defined_customs().flat_map(|(own, it)| it.mentions().chain([own])));
    all.extend(level.defined_groups().flat_map(|(_, it)| &it.members));
    all.retain(|&it| level.custom(it).is_some_and(|custom| !custom.graphic.enabled));
    all
}

/// The elements that `configurations` give artwork to, but for what an earlier build wrote there.
fn configured<'a>(configurations: impl Iterator<Item = &'a [u8]>) -> VecSet<Element> {
    let (mut all, mut written) = (VecSet::new(), VecSet::new());
    for configuration in configurations.map(LevelInfo::from_bytes) {
        for (key, value) in configuration.entries() {
            let element = key.split('.').next().and_then(Element::from_token);
            all.extend(element);
            written.extend(element.filter(|_| value.starts_with(PREFIX)));
        }
    }
    all.difference(&written).copied().collect()
}
