//! What a designer works with: the library, chunks from the editor, previews, and playing.

mod editor;
mod library;
mod packaging;
#[cfg(unix)]
mod playing;
mod previews;
mod solutions;
mod stepper;
#[cfg(unix)]
mod tutorial;
mod watching;

use crate::support::Folder;
