//! `rndtower render`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use rndtower::diag::{Diagnostic, Diagnostics, Error};
use rndtower::format::seed_warning;
use rndtower::grid::{Pos, Rect, Size};
use rndtower::render::{self, Crop, Floors, Format, Scene};
use rndtower::stitch::Recipes;
use rndtower::verify::ExpectedCopy;
use rndtower::{BuildOptions, Manifest, output, room_trial, text};

use super::interrupt::uninterrupted;
use super::progress::while_busy;
use super::{print, values};

/// Draw a level, a set or its chunks as a PNG, a GIF or a web page
///
/// A PNG shows the frame in which the player can start. A GIF shows the play up to there and a
/// little further, or a whole tape. A web page steps through that play and explains each change.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rndtower render tower.toml -o tower.png
  rndtower render tower.toml --game ~/games/rocksndiamonds -o tower.png
  rndtower render tower.toml --seeds 12 -o seeds.png
  rndtower render tower.toml --chunks -o chunks.png
  rndtower render tower.toml --chunk landslide --crossing bottom:top -o way.gif
  rndtower render tower.toml --slow 4 -o assembly.gif
  rndtower render out/001.level --tape out/tapes/001.tape -o solution.gif
  rndtower render out/001.level --seed 7 -o machine.html")]
pub struct Args {
    /// A `.level` or `.rnd` file, a manifest, or a chunk file or a folder of them
    input: PathBuf,
    /// The file to write: `.png`, `.gif` or `.html`
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace a file that rndtower did not write, or that was edited since; never an input
    #[arg(long)]
    force: bool,
    /// Which of a manifest's floors [default: all in a PNG, else the first; one that has
    /// the `--chunk`]
    #[arg(long, value_name = "N")]
    floor: Option<usize>,
    /// The compiler's seed, in place of the manifest's
    #[arg(long, value_name = "N")]
    build_seed: Option<u64>,
    /// A sheet of this many seeds: the game's, or the compiler's where that picks the rooms
    #[arg(long, value_name = "N", conflicts_with = "tape",
        value_parser = clap::value_parser!(u32).range(1..=400))]
    seeds: Option<u32>,
    /// A sheet of all rooms, with their openings and crossings
    #[arg(long, conflicts_with_all = ["floor", "build_seed", "seeds", "PlayArgs", "area", "numbers"])]
    chunks: bool,
    /// One room of a manifest, with a path around it as for `play --chunk`
    #[arg(long, value_name = "NAME", conflicts_with_all = ["chunks", "seeds"])]
    chunk: Option<String>,
    /// Play the compiler's way through the chunk, such as `bottom:top` or `start:left`
    #[arg(long, value_name = "FROM:TO", requires = "chunk")]
    #[arg(conflicts_with_all = ["build_seed", "seed", "tape", "keys", "copy"])]
    crossing: Option<String>,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    display: DisplayArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The play")]
struct PlayArgs {
    /// The game's seed, or the first of a sheet [default: the level's `random_seed`, or 1]
    #[arg(long, value_name = "N", value_parser = values::seed)]
    seed: Option<NonZeroU32>,
    /// Play this tape
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "keys"])]
    tape: Option<PathBuf>,
    /// Play these keys, written as for `sim`
    #[arg(long)]
    keys: Option<String>,
    /// Stop at this frame; 0 is the level as it starts
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(Scene::MOST_FRAMES)))]
    frame: Option<u32>,
    /// Mark the cells in which a hand-built machine gets this copy wrong, as for `verify`
    #[arg(long, value_name = "X,Y,WxH=X,Y")]
    copy: Vec<ExpectedCopy>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The look")]
struct DisplayArgs {
    /// `play`, `all` or X,Y,WxH [default: play for a manifest's PNG or GIF, else all]
    #[arg(long, value_parser = crop)]
    area: Option<Crop>,
    /// Show custom elements by number, and not as they look in the game
    #[arg(long)]
    numbers: bool,
    /// Draw with the artwork of this game: its program or folder, as for `play`
    #[arg(long, value_name = "PATH")]
    game: Option<PathBuf>,
    /// Make a cell N times 16 pixels wide, or 32 with `--game`
    #[arg(long, value_name = "N", default_value_t = 1,
        value_parser = clap::value_parser!(u8).range(1..=8))]
    scale: u8,
    /// Run a GIF N times slower than the game
    #[arg(long, value_name = "N", default_value_t = 1,
        value_parser = clap::value_parser!(u8).range(1..=100))]
    slow: u8,
}

fn crop(text: &str) -> Result<Crop, &'static str> {
    let numbers = text.split([',', 'x']).map(|number| number.trim().parse::<u8>().map(i32::from));
    match (text, numbers.collect::<Result<Vec<_>, _>>().as_deref()) {
        ("play", _) => Ok(Crop::PlayArea),
        ("all", _) => Ok(Crop::All),
        (_, Ok(&[x, y, width, height])) => {
            Ok(Crop::Cells(Rect::new(Pos::new(x, y), Size::new(width, height))))
        }
        _ => Err("expected `play`, `all` or X,Y,WxH, such as 3,2,10x8"),
    }
}

pub fn run(args: Args, warnings: &mut Diagnostics) -> Result<(), Error> {
    let format = Format::of(&args.output)?;
    let is_library = args.input.is_dir() || values::ends_in(&args.input, &["chunk"]);
    if (is_library || args.chunks || args.seeds.is_some()) && format != Format::Png {
        return Err(Diagnostic::error("a sheet is a PNG").hint("end its name in `.png`").into());
    }
    if is_library && args.chunk.is_some() {
        return Err(Diagnostic::error("--chunk is for a manifest")
            .hint("name the manifest that lists this file")
            .into());
    }
    let game = values::game_artwork(args.display.game.as_deref(), warnings)?;
    let bytes = while_busy("drawing", || {
        if args.chunks && values::ends_in(&args.input, &["toml"]) {
            let manifest = Manifest::load(&args.input, warnings)?;
            return render::manifest_chunks(
                &manifest,
                &Recipes::default(),
                args.display.scale,
                game.as_ref(),
                warnings,
            );
        }
        if args.chunks || is_library {
            return render::file_chunks(&args.input, args.display.scale, game.as_ref(), warnings);
        }
        let mut scenes = args.scenes(format, warnings)?;
        for (_, scene) in &mut scenes {
            scene.game.clone_from(&game);
            args.adjust(scene, format, warnings)?;
        }
        match &scenes[..] {
            [_, _, ..] if format == Format::Png => render::gallery(&scenes, warnings),
            _ => format.draw(&scenes[0].1, warnings),
        }
    })?;
    let overwrite = values::overwrite(args.force);
    uninterrupted(|| output::write_result(&args.output, &bytes, overwrite, warnings))?;
    print::line(format_args!("wrote {}", args.output.display()))
}

impl Args {
    /// At least one, each with its caption.
    fn scenes(
        &self,
        format: Format,
        warnings: &mut Diagnostics,
    ) -> Result<Vec<(String, Scene)>, Error> {
        let (seed, count) = (self.play.seed, self.seeds.unwrap_or(1));
        let captioned = |(seed, scene)| (format!("seed {seed}"), scene);
        if !values::ends_in(&self.input, &["toml"]) {
            if self.floor.is_some() || self.build_seed.is_some() || self.chunk.is_some() {
                let error =
                    Diagnostic::error("--floor, --chunk and --build-seed are for a manifest");
                return Err(error.hint("leave them out for a level file").into());
            }
            let mut scene = Scene::new(text::load(&self.input, warnings)?);
            scene.use_artwork_of(self.input.parent().unwrap_or(&self.input), warnings);
            let seeded = |seed: NonZeroU32| {
                let mut scene = scene.clone();
                scene.seed = seed.get();
                captioned((seed, scene))
            };
            return Ok(scene.seeds(seed, count).into_iter().map(seeded).collect());
        }
        let manifest = Manifest::load(&self.input, warnings)?;
        let mut options = BuildOptions::default();
        options.seed = self.build_seed;
        if let Some(name) = &self.chunk {
            let mut scene = match &self.crossing {
                Some(crossing) => Scene::of_crossing(
                    &manifest,
                    (name, self.floor),
                    crossing,
                    &options.recipes,
                    warnings,
                )?,
                None => {
                    let trial = room_trial(&manifest, name, self.floor, &options, warnings)?;
                    Scene::of_set(&trial, warnings)?.swap_remove(0)
                }
            };
            scene.seed = seed.map_or(scene.seed, NonZeroU32::get);
            return Ok(vec![(name.clone(), scene)]);
        }
        let floors = Floors::new(&manifest, &options, warnings)?;
        let first = self.floor.unwrap_or(1);
        if self.seeds.is_some() {
            let scenes = floors.with_seeds(first, (seed, count), warnings)?;
            return Ok(scenes.into_iter().map(captioned).collect());
        }
        let is_sheet = format == Format::Png && self.floor.is_none() && self.play.tape.is_none();
        let mut scenes = Vec::new();
        for floor in first..=if is_sheet { floors.count() } else { first } {
            scenes.extend(floors.scenes(floor, seed, warnings)?);
        }
        Ok(scenes.into_iter().map(|scene| (scene.level().name.clone(), scene)).collect())
    }

    fn adjust(
        &self,
        scene: &mut Scene,
        format: Format,
        warnings: &mut Diagnostics,
    ) -> Result<(), Error> {
        let Self { play, display, .. } = self;
        if play.tape.is_none() && play.keys.is_none() {
            warnings.extend(seed_warning(scene.level(), scene.seed));
        } else {
            let keys = (play.keys.as_deref().unwrap_or_default(), NonZeroU32::new(scene.seed));
            scene.tape = Some(values::tape(play.tape.as_deref(), keys, scene.level(), warnings)?);
        }
        let usual = if format == Format::Html { Crop::All } else { scene.crop };
        (scene.frame, scene.crop) = (play.frame, display.area.unwrap_or(usual));
        (scene.numbers, scene.scale, scene.slowdown) =
            (display.numbers, display.scale, display.slow);
        if play.copy.is_empty() { Ok(()) } else { scene.mark_wrong(&play.copy) }
    }
}
