//! Getting a set into the user's game: finding the game, installing the set and selecting it.

mod game;
mod home;
mod trial;

pub use game::Game;
pub use home::{Home, Installed};
pub use trial::chunk_trial;
