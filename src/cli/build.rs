//! `rndtower build`.

use std::path::PathBuf;

use rndtower::diag::{Diagnostics, Error};
use rndtower::output::{self, Overwrite};
use rndtower::render::{self, Format};
use rndtower::{BuildOptions, BuiltLevel, Manifest};

use super::interrupt::uninterrupted;
use super::progress::while_busy;
use super::{print, values, watch};

/// Compile a manifest into a level set
///
/// Each level is simulated first, and nothing is written if a copy is wrong or a play is lost.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower build tower.toml -o out/my_tower
  rndtower build tower.toml -o my_tower.zip
  rndtower build tower.toml -o out --watch")]
pub struct Args {
    /// The set's description
    manifest: PathBuf,
    /// The folder for the set, or a `.zip` file to drop on the game's window
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The compiler's seed, in place of the manifest's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Skip playing the levels, which leaves them without a tape and a verdict
    #[arg(long)]
    no_tapes: bool,
    /// Replace files that were edited since the last build, or that it did not write; never a source
    #[arg(long)]
    force: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Also print each machine's program, and what its parts cost in cells and custom elements
    #[arg(long, conflicts_with = "json")]
    program: bool,
    /// Build again, with a preview, whenever a source is saved
    #[arg(long)]
    watch: bool,
    /// Also draw the set to this `.png`, `.gif` or `.html` [default with --watch: DIR.png]
    #[arg(long, value_name = "FILE")]
    preview: Option<PathBuf>,
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let preview = args.preview.clone().or_else(|| args.watch.then(|| watch::preview(&args.output)));
    let preview = preview.map(|path| Format::of(&path).map(|format| (path, format))).transpose()?;
    let mut options = BuildOptions::default();
    options.seed = args.seed;
    options.no_tapes = args.no_tapes;
    if !args.watch {
        return build(&args, &options, preview.as_ref(), warnings);
    }
    if let (None, Some((path, _))) = (&args.preview, &preview) {
        // The command line does not name this file, so --force is not meant for it.
        output::check_result(path, Overwrite::Own, warnings).map_err(|error| {
            error.hint("--watch draws its preview there; name another with --preview")
        })?;
    }
    let results: Vec<_> = preview.iter().map(|it| it.0.as_path()).chain([&*args.output]).collect();
    watch::run(&results, |warnings| build(&args, &options, preview.as_ref(), warnings))
}

fn build(
    args: &Args,
    options: &BuildOptions,
    preview: Option<&(PathBuf, Format)>,
    warnings: &mut Diagnostics,
) -> Result<(), Error> {
    let manifest = Manifest::load(&args.manifest, warnings)?;
    let set = while_busy("building", || rndtower::build(&manifest, options, warnings))?;
    let overwrite = values::overwrite(args.force);
    let of_preview = values::overwrite(args.force && args.preview.is_some());
    preview.iter().try_for_each(|(path, _)| output::check_result(path, of_preview, warnings))?;
    uninterrupted(|| set.write(&args.output, overwrite, warnings))?;
    let mut lines = Vec::new();
    for level in &set.levels {
        lines.push(summary(level));
        lines.extend(level.program().filter(|_| args.program).map(|text| format!("\n{text}\n")));
    }
    lines.push(format!("wrote {}", args.output.display()));
    if let Some((path, format)) = preview {
        let bytes = render::preview(&set, *format, warnings)?;
        uninterrupted(|| output::write_result(path, &bytes, of_preview, warnings))?;
        lines.push(format!("wrote {}", path.display()));
    }
    if args.json { print::json(&set) } else { print::line(lines.join("\n")) }
}

fn summary(level: &BuiltLevel) -> String {
    let (file, name, budget) = (&level.file, &level.name, level.budget);
    let ready = match level.ready_frame {
        Some(0) => String::new(),
        Some(frame)
            if level.room_grid.is_some()
                || level.stored_map.is_some()
                || level.floors.is_some() =>
        {
            format!(", ready by frame {frame}")
        }
        Some(frame) => format!(", ready in frame {frame}"),
        None => ", chosen by the player".to_owned(),
    };
    let mut text = format!("{file}  {name}: {} cells{ready}", level.play_area.size);
    if let Some(tape) = &level.tape {
        text += &format!(", won in {} s", tape.frames.div_ceil(50));
    }
    text += &format!("\n  {}", level.winnable);
    if let [least, most] = level.gems_range
        && least < most
    {
        text +=
            &format!("\n  the exit asks for {least} to {most} gems, by the rooms that are drawn");
    }
    if let Some(floors) = level.floors {
        text += &format!("\n  a run of {floors} floors");
    }
    if let Some(stored) = level.stored_map {
        text += &format!(
            "\n  {} of {} searches found no map, and took the stored one",
            stored.plays, stored.of
        );
    }
    if let Some(draw) = level.draw.filter(|&draw| draw > 1) {
        text += &format!("\n  this is draw {draw}; `draws` in the manifest pins it");
    }
    if budget.machine_ces > 0 {
        let [width, height] = budget.playfield;
        text += &format!(
            "\n  playfield: {width} × {height} of 128 × 128, with {} stored chunks\
             \n  custom elements: {} for the machine, {} stand-ins, {} your own, {} of 256 free",
            budget.stored_chunks,
            budget.machine_ces,
            budget.stand_in_ces,
            budget.own_ces,
            budget.free_ces
        );
    }
    text
}
