//! Getting a set into the user's game: finding the game, installing the set and selecting it.
//! The game also lends its artwork to pictures.

mod artwork;
mod cache;
mod game;
mod home;

pub use cache::cache_file;
pub use game::Game;
pub use home::{Home, Installed};
