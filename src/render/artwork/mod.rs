//! The pictures that a level set and the game give to elements.

mod animation;
mod graphics;
mod image;

use std::path::Path;
use std::sync::Arc;

pub(super) use animation::{Animation, GAME_SIDE, Moment};
pub(crate) use graphics::CLASSIC;
pub(super) use graphics::Graphics;
pub(super) use image::{Image, Pixel};

use crate::diag::{Diagnostic, Diagnostics};
use crate::format::LevelInfo;

/// How many entries in a row may each be a clone of the next.
const MOST_CLONES: usize = 16;

/// The artwork of an installed game. [`Game::artwork`](crate::play::Game::artwork) reads it.
#[derive(Clone, Debug)]
pub struct GameArtwork(Arc<Graphics>);

impl GameArtwork {
    /// The images in `folder`, under the `defaults` that are built into the game.
    pub(crate) fn new(
        folder: &Path,
        defaults: &LevelInfo,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let graphics = Graphics::in_folder(folder, defaults, diagnostics);
        if graphics.element_images().into_iter().all(|name| graphics.image(name).is_none()) {
            let message = format!("{} has none of the game's images", folder.display());
            return Err(Diagnostic::error(message).hint("install the game again"));
        }
        Ok(Self(Arc::new(graphics)))
    }
}

/// A set's graphics, laid over the game's if those are at hand.
#[derive(Clone, Copy)]
pub(super) struct Artwork<'a> {
    pub set: &'a Graphics,
    pub game: Option<&'a GameArtwork>,
}

impl<'a> Artwork<'a> {
    fn of_game(self, key: &str) -> Option<&'a str> {
        self.game?.0.get(key)
    }

    /// Whether the set has an entry of its own for `name`, which then replaces all of the game's.
    pub fn is_redefined(self, name: &str) -> bool {
        self.set.get(name).or_else(|| self.set.get(&format!("{name}.clone_from"))).is_some()
    }

    /// The value of `key`, such as `xpos`, in the entry `name`.
    pub fn key(self, name: &str, key: &str) -> Option<&'a str> {
        let full = format!("{name}.{key}");
        self.set.get(&full).or_else(|| self.of_game(&full).filter(|_| !self.is_redefined(name)))
    }

    pub fn flag(self, name: &str, key: &str) -> bool {
        self.key(name, key).is_some_and(is_yes)
    }

    /// The entry `name`, such as `rock.moving.left`.
    pub fn animation(self, name: &str) -> Option<Animation> {
        let clones = std::iter::successors(Some(name), |name| self.key(name, "clone_from"));
        let name = clones.take(MOST_CLONES).last()?;
        let file = self.set.get(name).or_else(|| self.of_game(name))?;
        let image = self.set.image(file).or_else(|| self.game?.0.image(file))?;
        Some(Animation::new(image, &|key| self.key(name, key)))
    }
}

fn is_yes(value: &str) -> bool {
    ["true", "yes", "on", "1"].iter().any(|yes| value.eq_ignore_ascii_case(yes))
}
