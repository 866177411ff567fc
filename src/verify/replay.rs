//! Has the game itself replay tapes, out of sight and away from the user's own files.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use rayon::prelude::*;
use wait_timeout::ChildExt;

use crate::diag::Diagnostic;
use crate::format::{LevelInfo, user_folder_name, write_tape};
use crate::model::sorted::VecMap;
use crate::model::tape::Tape;

/// The name of the set that the game is given.
const SET: &str = "rndtower_replay";

/// The levels in one run of the game.
const BATCH: usize = 25;

/// What game 4.4.2 says when it tries to start without a screen.
const HEADLESS_FAULT: &str = "SDLGetNativeSurface";

/// Where the game draws while it replays.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Screen {
    None,
    Window,
}

/// The game's program, as a judge of tapes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Referee {
    /// The program.
    pub program: std::path::PathBuf,
    /// The time that it may take over one tape.
    pub time_limit: Duration,
}

impl Referee {
    /// The default of [`Referee::time_limit`], in seconds.
    pub const DEFAULT_SECONDS: u64 = 120;

    /// The game at `program`.
    pub fn new(program: &Path) -> Self {
        Self { program: program.to_owned(), time_limit: Duration::from_secs(Self::DEFAULT_SECONDS) }
    }

    /// Whether the game wins each level, given as the bytes of its file, with the tape beside it.
    /// One game runs on each core, and `advance` is called for each tape that is judged.
    pub(super) fn wins(
        &self,
        plays: &[(&[u8], &Tape)],
        advance: &(dyn Fn() + Sync),
    ) -> Result<Vec<bool>, Diagnostic> {
        if cfg!(windows) {
            return Err(Diagnostic::error("the game cannot be given a throw-away home on Windows")
                .hint("use the Linux build of the game under WSL"));
        }
        let batches: Result<Vec<_>, _> = (plays.par_chunks(BATCH))
            .map(|batch| self.batch(batch).inspect(|wins| wins.iter().for_each(|_| advance())))
            .collect();
        Ok(batches?.concat())
    }

    fn batch(&self, plays: &[(&[u8], &Tape)]) -> Result<Vec<bool>, Diagnostic> {
        let home = tempfile::tempdir()
            .map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))?;
        for (path, bytes) in self.files(plays)? {
            let path = home.path().join(path);
            (fs::create_dir_all(path.parent().unwrap_or(&path))
                .and_then(|()| fs::write(&path, bytes)))
            .map_err(|error| Diagnostic::io("write", &path, &error))?;
        }
        let mut said = self.run(home.path(), Screen::None)?;
        if said.contains(HEADLESS_FAULT) && has_display() {
            said = self.run(home.path(), Screen::Window)?;
        }
        let verdicts = verdicts(&said);
        let all: Option<_> = (1..=plays.len()).map(|level| verdicts.get(&level).copied()).collect();
        all.ok_or_else(|| self.no_verdict(&said))
    }

    /// What goes into the home folder.
    fn files(&self, plays: &[(&[u8], &Tape)]) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
        let info = LevelInfo::new(SET, "rndtower", plays.len()).to_bytes()?;
        let mut files = vec![(format!("levels/{SET}/{}", LevelInfo::FILE_NAME), info)];
        for (number, &(level, tape)) in (1..).zip(plays) {
            let tape = write_tape(&Tape { level_number: number, ..tape.clone() })?;
            files.push((format!("levels/{SET}/{number:03}.level"), level.to_vec()));
            files.push((format!("levels/{SET}/tapes/{number:03}.tape"), tape));
        }
        // The game names its folder after its program, which a script may stand in for.
        let own = user_folder_name(&self.program);
        for folder in [&own, ".rocksndiamonds", "Documents/Rocks'n'Diamonds"] {
            files.push((format!("{folder}/serversetup.conf"), b"use_api_server: false\n".to_vec()));
        }
        Ok(files)
    }

    /// Returns all that the game printed.
    fn run(&self, home: &Path, screen: Screen) -> Result<String, Diagnostic> {
        let failed = |error| Diagnostic::io("run", &self.program, &error);
        let program = std::path::absolute(&self.program).map_err(failed)?;
        let log_path = home.join("log");
        let log = File::create(&log_path).map_err(failed)?;
        let mut command = Command::new(&program);
        match (screen, dirs::home_dir()) {
            (Screen::None, _) => _ = command.env("SDL_VIDEODRIVER", "dummy"),
            // The key to the display lies in the user's own home.
            (Screen::Window, Some(own)) if std::env::var_os("XAUTHORITY").is_none() => {
                command.env("XAUTHORITY", own.join(".Xauthority"));
            }
            (Screen::Window, _) => {}
        }
        let mode = if screen == Screen::None { "autotest" } else { "autowarp" };
        let mut game = command
            .arg("--levels")
            .arg(home.join("levels"))
            .args(["-e", &format!("{mode} {SET}")])
            .current_dir(program.parent().unwrap_or(home))
            .env("SDL_AUDIODRIVER", "dummy")
            .env("HOME", home)
            .stdin(Stdio::null())
            .stdout(log.try_clone().map_err(failed)?)
            .stderr(log)
            .spawn()
            .map_err(failed)?;
        let read =
            || String::from_utf8_lossy(&fs::read(&log_path).unwrap_or_default()).into_owned();
        let mut judged = 0;
        while game.wait_timeout(self.time_limit).map_err(failed)?.is_none() {
            let before = std::mem::replace(&mut judged, verdicts(&read()).len());
            if judged == before {
                game.kill().and_then(|()| game.wait()).map_err(failed)?;
                let seconds = self.time_limit.as_secs();
                let message = format!("the game finished no tape in {seconds} s, and was stopped");
                return Err(Diagnostic::error(message).hint("allow more with --game-timeout"));
            }
        }
        Ok(read())
    }

    fn no_verdict(&self, said: &str) -> Diagnostic {
        let program = self.program.display();
        if said.contains(HEADLESS_FAULT) {
            return Diagnostic::error(format!("{program} cannot replay tapes without a screen"))
                .note("that is a fault of game 4.4.2.x, and says nothing about your levels")
                .hint("run this on a desktop or under `xvfb-run`, or use game 4.4.1.3");
        }
        let error = Diagnostic::error(format!("{program} gave no verdict on the tapes"))
            .hint("--game takes the program of Rocks'n'Diamonds 4.3.1.0 or later");
        match said.lines().rfind(|line| !line.trim().is_empty()) {
            Some(line) => error.note(format!("its last words were: {}", line.trim())),
            None => error,
        }
    }
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(target_os = "macos") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Reads lines such as `Tape 007 [00:12]: (00:00.031 / 0.25 %) - solved.`
fn verdicts(said: &str) -> VecMap<usize, bool> {
    let verdict = |line: &str| {
        let number = line.split_once("Tape ")?.1.get(..3)?.parse().ok()?;
        let (_, outcome) = line.rsplit_once(") - ")?;
        Some((number, outcome.trim() == "solved."))
    };
    said.split(['\n', '\r']).filter_map(verdict).collect()
}
