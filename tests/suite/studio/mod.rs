//! What a designer works with: the library, chunks from the editor, previews, and playing.

mod alone;
#[cfg(unix)]
mod browser;
mod debugging;
mod editor;
mod elements;
mod examples;
#[cfg(unix)]
mod game_artwork;
mod packaging;
#[cfg(unix)]
mod playing;
mod previews;
mod solutions;
mod stepper;
#[cfg(unix)]
mod stepping;
#[cfg(unix)]
mod tutorial;
mod watching;

use crate::support::Folder;
