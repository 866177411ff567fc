//! Reading the artwork of the installed game.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use wait_timeout::ChildExt;
use walkdir::WalkDir;

use super::game::{Game, PROGRAM};
use crate::diag::{Diagnostic, Diagnostics, Inputs};
use crate::format::LevelInfo;
use crate::model::element::Element;
use crate::render::{CLASSIC, GameArtwork};

/// Which part of an image shows which element is built into the game's program. This has it say so.
const PRINT: &str = "print graphicsinfo.conf";
const PATIENCE: Duration = Duration::from_secs(20);

impl Game {
    /// The artwork that it comes with. This runs it for a moment, without a window.
    ///
    /// # Errors
    /// If its images are not found, or it does not say how they are laid out.
    pub fn artwork(&self, diagnostics: &mut Diagnostics) -> Result<GameArtwork, Diagnostic> {
        let folder = self.graphics_folder()?;
        GameArtwork::new(&folder, &self.built_in_configuration()?, diagnostics)
    }

    fn graphics_folder(&self) -> Result<PathBuf, Diagnostic> {
        let beside = self.program().parent().unwrap_or(Path::new("."));
        let above = beside.parent().unwrap_or(beside);
        // In the game's own archive, in a macOS app, and in a package of a Linux distribution.
        let shared = ["share/games", "share"].map(|it| above.join(it).join(PROGRAM));
        let data = [beside.to_owned(), above.join("Resources")].into_iter().chain(shared);
        let places = data.map(|it| it.join("graphics").join(CLASSIC));
        let in_flatpak = above.parent().filter(|_| self.is_flatpak()).map(|it| it.join("files"));
        let in_flatpak = in_flatpak.into_iter().flat_map(WalkDir::new).flatten();
        let in_flatpak = in_flatpak.map(|it| it.into_path()).filter(|it| it.ends_with(CLASSIC));
        places.chain(in_flatpak).find(|it| it.is_dir()).ok_or_else(|| {
            Diagnostic::error(format!("cannot find the artwork of {}", self.program().display()))
                .hint(format!("name the program that has the folder graphics/{CLASSIC} beside it"))
        })
    }

    fn built_in_configuration(&self) -> Result<LevelInfo, Diagnostic> {
        let failed = |error| Diagnostic::io("run", self.program(), &error);
        let scratch = tempfile::tempdir().map_err(failed)?;
        let printed = scratch.path().join("printed");
        let mut command = self.command();
        // Every run rewrites the log in the user's folder. Flatpak needs that folder to start.
        if !self.is_flatpak() {
            command.env("HOME", scratch.path());
        }
        command.args(["-e", PRINT]).env("SDL_VIDEODRIVER", "dummy").env("SDL_AUDIODRIVER", "dummy");
        command.stdin(Stdio::null()).stderr(Stdio::null());
        let output = File::create(&printed).map_err(failed)?;
        let mut game = command.stdout(output).spawn().map_err(failed)?;
        if game.wait_timeout(PATIENCE).map_err(failed)?.is_none() {
            game.kill().and_then(|()| game.wait()).map_err(failed)?;
        }
        // It prints each default as a comment.
        let text = Inputs::default().read_bytes(&printed)?;
        let text = String::from_utf8_lossy(&text);
        let lines = text.split_inclusive('\n').map(|line| line.trim_start_matches('#'));
        let info = LevelInfo::from_bytes(String::from_iter(lines).as_bytes());
        if info.entries().all(|(key, _)| Element::from_token(key).is_none()) {
            let program = self.program().display();
            return Err(Diagnostic::error(format!("{program} does not describe its artwork"))
                .hint(format!(
                    "see whether it lists elements when it is run with `-e \"{PRINT}\"`"
                )));
        }
        Ok(info)
    }
}
