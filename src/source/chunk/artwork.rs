//! The pictures and sounds that an `element` block names.

use std::collections::BTreeMap;
use std::io::Cursor as Bytes;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diag::{Diagnostic, Diagnostics, Inputs, Span};
use crate::files::image::{Png, Samples};
use crate::files::input;
use crate::model::element::Element;
use crate::source::syntax::{Block, Cursor, Item, Statement, TokenKind};

/// What the game can show or play for a custom element, in the words of its configuration.
const ACTIONS: &[&str] = &[
    "waiting",
    "moving",
    "falling",
    "impact",
    "hitting",
    "pushing",
    "digging",
    "snapping",
    "collecting",
    "dropping",
    "walking",
    "passing",
    "activating",
    "changing",
    "exploding",
];

const DIRECTIONS: &[&str] = &["left", "right", "up", "down"];

const ANIMATIONS: &[(&str, &str)] =
    &[("loop", "loop"), ("once", "linear"), ("pingpong", "pingpong"), ("random", "random")];

const SOUND_FORMATS: &[&str] = &["wav", "ogg", "mp3"];

/// An element's own pictures and sounds. Each is listed under the end of its key, such as
/// `.moving`; the usual picture under the empty text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Artwork {
    pub pictures: BTreeMap<String, Picture>,
    pub sounds: BTreeMap<String, Sound>,
    /// The game's element that it looks like, where it has no usual picture.
    pub like: Option<Element>,
    /// The game's frames for which each frame of a picture is shown.
    pub frame_delay: Option<u32>,
    /// The order of the frames, in the game's word.
    pub animation: Option<&'static str>,
}

/// A PNG of square frames, side by side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Picture {
    pub png: Arc<[u8]>,
    /// The pixels along a frame's side.
    pub tile: u32,
    pub frames: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sound {
    pub bytes: Arc<[u8]>,
    pub extension: &'static str,
}

impl Artwork {
    /// Its keys besides `graphic`, without what may follow a dot.
    pub(super) const KEYS: &[&str] = &["frames", "frame_delay", "animation", "sound"];

    /// Takes the lines about artwork out of `block`, and reads the files that they name.
    pub(super) fn take(block: &mut Block, diagnostics: &mut Diagnostics) -> Option<Self> {
        let (mut artwork, mut frames) = (Self::default(), None);
        let mut given: BTreeMap<String, Span> = BTreeMap::new();
        block.items.retain(|item| {
            let Item::Statement(line) = item else { return true };
            let key = &line.tokens()[0].span;
            let name = key.text().to_lowercase();
            let is_artwork = is_about_artwork(&name, line);
            if (is_artwork || name == "graphic")
                && let Some(first) = given.insert(name.clone(), key.clone())
            {
                let error = Diagnostic::error(format!("`{name}` appears twice")).at(key);
                diagnostics.push(error.related(&first, "the first").hint("remove one of them"));
                return false;
            }
            if is_artwork {
                diagnostics.keep(artwork.line(
                    &mut line.cursor(),
                    &mut frames,
                    diagnostics.inputs(),
                ));
            }
            !is_artwork
        });
        if let (Some(frames), Some(picture)) = (frames, artwork.pictures.get_mut("")) {
            if frames > picture.frames {
                let message = format!("the picture has {} frames, not {frames}", picture.frames);
                let error = Diagnostic::error(message).at(&given["frames"]);
                diagnostics.push(error.hint("frames are square, and stand side by side"));
            }
            picture.frames = frames;
        }
        if artwork.pictures.is_empty() && !diagnostics.has_errors() {
            for key in ["frames", "frame_delay", "animation"].iter().filter_map(|it| given.get(*it))
            {
                let error = Diagnostic::error(format!("`{}` needs a picture", key.text())).at(key);
                diagnostics.push(error.hint("name one, as in `graphic = \"torch.png\"`"));
            }
        }
        (!artwork.pictures.is_empty() || !artwork.sounds.is_empty()).then_some(artwork)
    }

    fn line(
        &mut self,
        cursor: &mut Cursor<'_>,
        frames: &mut Option<u32>,
        inputs: &Inputs,
    ) -> Result<(), Diagnostic> {
        let key = cursor.word("a key")?;
        cursor.expect("=")?;
        let name = key.text().to_lowercase();
        let (stem, end) = name.split_at(name.find('.').unwrap_or(name.len()));
        match stem {
            "frames" => *frames = Some(cursor.number(1..=Picture::MOST_FRAMES)?),
            "frame_delay" => self.frame_delay = Some(cursor.number(1..=999)?),
            "animation" => self.animation = Some(cursor.one_of("an animation", ANIMATIONS)?),
            "graphic" => {
                let turned = DIRECTIONS.iter().find_map(|it| end.strip_suffix(&format!(".{it}")));
                let action = turned.unwrap_or(end);
                if !action.is_empty() {
                    check_action(action, &key)?;
                }
                self.pictures.insert(end.to_owned(), file(cursor, inputs, Picture::load)?);
            }
            _ => {
                check_action(end, &key)?;
                self.sounds.insert(end.to_owned(), file(cursor, inputs, Sound::load)?);
            }
        }
        cursor.finish()
    }

    /// Fills in what it lacks from `other`, whose look it has.
    pub(super) fn inherit(&mut self, other: &Self) {
        let own = std::mem::replace(self, other.clone());
        self.pictures.extend(own.pictures);
        self.sounds.extend(own.sounds);
        self.frame_delay = own.frame_delay.or(self.frame_delay);
        self.animation = own.animation.or(self.animation);
    }
}

fn is_about_artwork(key: &str, line: &Statement) -> bool {
    match key {
        "graphic" => line.tokens().iter().any(|it| matches!(it.kind, TokenKind::Text(_))),
        _ => {
            Artwork::KEYS.contains(&key) || key.starts_with("graphic.") || key.starts_with("sound.")
        }
    }
}

/// Checks the `end` of `key`, which begins with a dot.
fn check_action(end: &str, key: &Span) -> Result<(), Diagnostic> {
    let action = end.trim_start_matches('.');
    if ACTIONS.contains(&action) {
        return Ok(());
    }
    Err(Diagnostic::error(format!("`{}` names nothing that an element does", key.text()))
        .at(key)
        .hint(format!("after the dot comes one of {}", ACTIONS.join(", ")))
        .suggest(action, ACTIONS))
}

/// Reads a path in quotes, which is relative to the file that it stands in.
pub(super) fn path(
    cursor: &mut Cursor<'_>,
    inputs: &Inputs,
) -> Result<(PathBuf, Span), Diagnostic> {
    let span = cursor.span();
    let written = cursor.text("a file's name in double quotes")?;
    let folder = Path::new(span.source().name()).parent().unwrap_or(Path::new(""));
    Ok((inputs.resolve(folder, &written), span))
}

fn file<T>(
    cursor: &mut Cursor<'_>,
    inputs: &Inputs,
    load: fn(&Path, &Inputs) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let (path, span) = path(cursor, inputs)?;
    load(&path, inputs).map_err(|error| error.at(&span))
}

impl Picture {
    const TILE_SIZES: std::ops::RangeInclusive<u32> = 8..=256;
    const MOST_FRAMES: u32 = 64;

    fn load(path: &Path, inputs: &Inputs) -> Result<Self, Diagnostic> {
        let (png, shown) = (inputs.read_bytes(path)?, path.display());
        let damaged = |error| {
            Diagnostic::error(format!("{shown} is not a whole PNG image: {error}"))
                .hint("export it again, as PNG")
        };
        let stream = &mut Bytes::new(&png);
        let image = Png::open(stream, Samples::AsStored).map_err(damaged)?;
        let (width, tile) = image.size();
        if !Self::TILE_SIZES.contains(&tile)
            || !width.is_multiple_of(tile)
            || width / tile > Self::MOST_FRAMES
        {
            let ((least, most), frames) = (Self::TILE_SIZES.into_inner(), Self::MOST_FRAMES);
            return Err(Diagnostic::error(format!("{shown} is {width} × {tile} pixels")).hint(
                format!(
                    "draw 1 to {frames} square frames of {least} to {most} pixels side by side"
                ),
            ));
        }
        image.check().map_err(damaged)?;
        Ok(Self { png: png.into(), tile, frames: width / tile })
    }
}

impl Sound {
    fn load(path: &Path, inputs: &Inputs) -> Result<Self, Diagnostic> {
        let bytes = inputs.read_bytes(path)?.into();
        match SOUND_FORMATS.iter().find(|&&it| input::has_extension(path, &[it])) {
            Some(extension) => Ok(Self { bytes, extension }),
            None => Err(Diagnostic::error(format!("{} is not a sound", path.display()))
                .hint(format!("export it as one of {}", SOUND_FORMATS.join(", ")))),
        }
    }
}
