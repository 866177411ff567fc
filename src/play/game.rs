//! Finding and starting the game.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::diag::Diagnostic;
use crate::model::sorted::Order;

pub(super) const PROGRAM: &str = "rocksndiamonds";
pub(super) const TITLE: &str = "Rocks'n'Diamonds";
/// The Flatpak's name, which is also that of the script that it exports.
pub(super) const FLATPAK: &str = "org.artsoft.rocksndiamonds";
const IN_MAC_APP: &str = "Contents/MacOS/rocksndiamonds";

/// The game's program on this machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// Without links, since the game looks for its artwork beside the path that it was started by.
    program: PathBuf,
}

impl Game {
    /// The environment variable that names the game.
    pub const VARIABLE: &str = "RNDTOWER_GAME";

    /// The game at `given`, else at [`Game::VARIABLE`], else on the `PATH`, else in a usual place,
    /// else the Flatpak. Either of the first two may be the program, its folder, or its name on the `PATH`.
    ///
    /// # Errors
    /// If the game is not where it is said to be.
    pub fn find(given: Option<&Path>) -> Result<Option<Self>, Diagnostic> {
        let variable = std::env::var_os(Self::VARIABLE).filter(|path| !path.is_empty());
        let Some(path) = given.or(variable.as_deref().map(Path::new)) else {
            return Ok(Self::at(Path::new(PROGRAM))
                .or_else(|| usual_places().chain(flatpak_scripts()).find_map(|it| Self::at(&it))));
        };
        let origin = if given.is_some() { "--game" } else { Self::VARIABLE };
        Self::at(path).map(Some).ok_or_else(|| {
            Diagnostic::error(format!("there is no game at {}", path.display())).hint(format!(
                "{origin} takes the program `{PROGRAM}`, or the folder that holds it"
            ))
        })
    }

    /// What to tell a user who has no game.
    pub fn missing() -> Diagnostic {
        Diagnostic::error(format!("cannot find {TITLE}")).hint(format!(
            "get it from https://www.artsoft.org/rocksndiamonds/, then name it with --game or {}",
            Self::VARIABLE
        ))
    }

    fn at(path: &Path) -> Option<Self> {
        let here = Path::new(".").join(path);
        let candidates = [here.join(PROGRAM), here.join(IN_MAC_APP), path.to_owned(), here];
        let exported = flatpak_scripts().filter(|_| path == Path::new(FLATPAK));
        let program =
            candidates.into_iter().chain(exported).find_map(|it| which::which(it).ok())?;
        // Windows would answer with a `\\?\` path, which the game cannot take apart.
        let program =
            if cfg!(windows) { std::path::absolute(program) } else { program.canonicalize() };
        Some(Self { program: program.ok()? })
    }

    /// Its program's path.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// Whether it is the Flatpak, which sees none of the user's files.
    pub fn is_flatpak(&self) -> bool {
        self.program.ends_with(FLATPAK)
    }

    /// The program that ends up running. A script is taken to start the usual one.
    pub(super) fn binary(&self) -> &Path {
        let mut start = [0; 2];
        let read =
            std::fs::File::open(&self.program).and_then(|mut file| file.read_exact(&mut start));
        if read.is_ok() && start != *b"#!" { &self.program } else { Path::new(PROGRAM) }
    }

    /// What starts it.
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        if self.is_flatpak() {
            // This puts the folder that `Home` installs into where the game looks for it.
            command = Command::new("flatpak");
            command.args(["run", &format!("--persist=.{PROGRAM}"), FLATPAK]);
        }
        command.current_dir(self.program.parent().unwrap_or(Path::new(".")));
        command
    }

    /// Runs it until the player quits.
    ///
    /// # Errors
    /// If it does not start, or ends with a failure.
    pub fn run(&self) -> Result<(), Diagnostic> {
        let mut command = self.command();
        let status = command.status();
        let status = status
            .map_err(|error| Diagnostic::io("start", command.get_program().as_ref(), &error))?;
        if status.success() {
            return Ok(());
        }
        Err(Diagnostic::error(format!("{} has failed ({status})", self.program.display()))
            .hint("the set is installed; see whether the game starts by itself"))
    }
}

/// Whatever is named like the game in the folders where people keep it, the newest version first.
fn usual_places() -> impl Iterator<Item = PathBuf> {
    let home = dirs::home_dir();
    let own = ["", "Games", "games", "Applications", "Downloads", "Desktop", ".local/share"];
    let shared = ["/usr/games", "/usr/local/games", "/opt", "/Applications"];
    let programs = ["ProgramFiles", "ProgramFiles(x86)"].map(std::env::var_os);
    (own.into_iter().filter_map(move |folder| Some(home.as_ref()?.join(folder))))
        .chain(shared.map(PathBuf::from))
        .chain(programs.into_iter().flatten().map(PathBuf::from))
        .flat_map(|folder| {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
            let is_game = |entry: &std::fs::DirEntry| {
                let name = entry.file_name().to_string_lossy().to_lowercase();
                name.replace(['\'', ' '], "").starts_with(PROGRAM)
            };
            let mut paths: Vec<_> = entries.filter(is_game).map(|entry| entry.path()).collect();
            paths.order();
            paths.into_iter().rev()
        })
}

/// Where the Flatpak's script is, if it is installed for the user or for all.
fn flatpak_scripts() -> impl Iterator<Item = PathBuf> {
    let roots = dirs::data_dir().into_iter().chain([PathBuf::from("/var/lib")]);
    roots.map(|root| root.join("flatpak/exports/bin").join(FLATPAK))
}
