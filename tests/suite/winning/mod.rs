//! Tests of contracts and verdicts. The libraries in `tests/winning` each stand for a kind of room.

mod dungeons;
mod libraries;
mod locks;
mod maps;
mod random_maps;
mod reasons;
mod refusals;
mod rooms;
mod runs;
mod shares;
mod shut_doors;
mod thresholds;
mod traps;
mod verdicts;

use std::path::Path;

use rndtower::diag::Diagnostics;
use rndtower::verify::{FloorReport, Verdict, VerifyOptions, Winnable, verify};
use rndtower::{BuildOptions, Manifest};

use crate::support::{Folder, rndtower};

const ENDS: &str = "
    chunk start { role = start\n|###.###|\n|#.....#|\n|#..@..#|\n|#######|\n}
    chunk top { role = exit\n|#######|\n|#..E..#|\n|#.....#|\n|###.###|\n}
";

const PLAIN: &str = "chunk plain {\n|###.###|\n|#.....#|\n|#.....#|\n|###.###|\n}\n";

/// A chunk whose `rows` are separated by `/`.
fn room(name: &str, settings: &str, rows: &str) -> String {
    format!("chunk {name} {{ {settings}\n|{}|\n}}\n", rows.replace('/', "|\n|"))
}

/// A random tower of one column and `rows` rows. `keys` go on in `[level]`.
fn column(chunks: &str, rows: u32, keys: &str) -> Folder {
    tower(&format!("{ENDS}{chunks}"), (1, rows), keys)
}

fn tower(chunks: &str, (columns, rows): (u32, u32), keys: &str) -> Folder {
    let manifest = format!(
        "chunks = ['rooms.chunk']\n[tower]\nselect = 'random'\n\
         chunks_per_row = {columns}\nchunks_per_column = {rows}\n[level]\n{keys}\n"
    );
    Folder::with(&[("rooms.chunk", chunks), ("tower.toml", &manifest)])
}

/// Checks that the command refuses to build `manifest`, with status 1 and these `words`.
#[track_caller]
fn refused(manifest: &Path, words: &[&str]) {
    let folder = Folder::with(&[]);
    let run = rndtower(&folder.path(""), ["build", &manifest.to_string_lossy(), "-o", "out"]);
    assert!(run.status == 1 && words.iter().all(|it| run.stderr.contains(it)), "{}", run.stderr);
    assert!(!folder.path("out").exists());
}

/// What `build` and `verify` say of a manifest's one floor.
struct Judged {
    built: Winnable,
    gems: [u16; 2],
    warnings: String,
    swept: FloorReport,
}

impl Judged {
    fn of(manifest: &Path) -> Self {
        let mut warnings = Diagnostics::new();
        let manifest = Manifest::load(manifest, &mut warnings).unwrap();
        let set = rndtower::build(&manifest, &BuildOptions::default(), &mut warnings);
        let level = set.unwrap_or_else(|error| panic!("{error}")).levels.remove(0);
        let mut options = VerifyOptions::default();
        options.seeds = if level.rooms.iter().any(|it| it.doors.is_some()) { 20 } else { 60 };
        let mut report = verify(&manifest, &options, &|_| {}, &mut Diagnostics::new()).unwrap();
        let (built, gems) = (level.winnable, level.gems_range);
        Self { built, gems, warnings: warnings.to_string(), swept: report.floors.remove(0) }
    }

    fn folder(folder: &Folder) -> Self {
        Self::of(&folder.path("tower.toml"))
    }

    /// Checks that no play was lost, and that both give `verdict`.
    #[track_caller]
    fn is(self, verdict: Verdict) -> Self {
        assert_eq!(self.built.verdict, verdict, "{:?}\n{}", self.built, self.warnings);
        assert_eq!(self.swept.winnable.verdict, verdict, "{}", self.swept);
        assert_eq!(self.swept.winnable.won, self.swept.seeds, "{}", self.swept);
        self
    }

    #[track_caller]
    fn has_no_warning(self) -> Self {
        assert_eq!(self.warnings, "");
        self
    }

    #[track_caller]
    fn warns(self, words: &str) -> Self {
        assert!(self.warnings.contains(words), "{}", self.warnings);
        self
    }

    fn count(&self, chunk: &str) -> usize {
        self.swept.chunks.iter().find(|it| it.chunk == chunk).map_or(0, |it| it.drawn)
    }

    #[track_caller]
    fn draws(self, chunks: &[&str]) -> Self {
        assert!(chunks.iter().all(|chunk| self.count(chunk) > 0), "{:?}", self.swept.chunks);
        self
    }
}
