//! Taking a level from a manifest, for the commands that otherwise read a level file.

use std::path::Path;

use rndtower::diag::{Diagnostic, Diagnostics, Error};
use rndtower::render::Floors;
use rndtower::{BuildOptions, BuiltLevel, Manifest, room_trial};

use super::progress::while_busy;
use super::values;

#[derive(clap::Args)]
#[command(next_help_heading = "For a manifest")]
pub struct Compiled {
    /// Which floor [default: the first for `sim`, all for `inspect`; one that has the `--chunk`]
    #[arg(long, value_name = "N")]
    floor: Option<usize>,
    /// One room, with a path around it as for `play --chunk`
    #[arg(long, value_name = "NAME")]
    chunk: Option<String>,
    /// The compiler's seed, in place of the manifest's
    #[arg(long, value_name = "N")]
    build_seed: Option<u64>,
    /// Also tell of the custom elements that the compiler has added
    #[arg(long)]
    pub machine: bool,
}

impl Compiled {
    /// The levels that the manifest at `path` builds on its first `floors`, unless the options pick
    /// others. None if `path` is no manifest.
    pub fn levels(
        &self,
        path: &Path,
        floors: usize,
        warnings: &mut Diagnostics,
    ) -> Result<Option<Vec<BuiltLevel>>, Error> {
        if !values::ends_in(path, &["toml"]) {
            if self.floor.is_none() && self.chunk.is_none() && self.build_seed.is_none() {
                return Ok(None);
            }
            let error = Diagnostic::error("--floor, --chunk and --build-seed are for a manifest");
            return Err(error.hint("leave them out for any other file").into());
        }
        let manifest = Manifest::load(path, warnings)?;
        let mut options = BuildOptions::default();
        options.seed = self.build_seed;
        if let Some(name) = &self.chunk {
            return Ok(Some(room_trial(&manifest, name, self.floor, &options, warnings)?.levels));
        }
        while_busy("building", || {
            let (all, mut levels) = (Floors::new(&manifest, &options, warnings)?, Vec::new());
            for floor in self.floor.map_or(1..=floors.min(all.count()), |floor| floor..=floor) {
                levels.extend(all.built(floor, warnings)?);
            }
            Ok(Some(levels))
        })
    }
}
