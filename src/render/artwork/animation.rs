//! One entry of a `graphicsinfo.conf`: where its frames lie in an image, and when each is shown.

use std::sync::Arc;

use super::image::{Image, Pixel};
use crate::model::grid::{Grid, Pos, Size};

/// The side of a tile in the game, in pixels.
pub(in crate::render) const GAME_SIDE: i32 = 32;

/// What picks the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Still,
    Loop,
    Once,
    ToAndFro,
    /// Shows the first and the last frame twice.
    ToAndFroResting,
    Value,
    Score,
    Tiled,
    /// The game draws these by the clock, so no two plays agree.
    Random,
}

/// The words of `anim_mode`. The first that an entry has applies.
const MODES: [(&str, Mode); 12] = [
    ("none", Mode::Still),
    ("loop", Mode::Loop),
    ("linear", Mode::Once),
    ("pingpong", Mode::ToAndFro),
    ("pingpong2", Mode::ToAndFroResting),
    ("random", Mode::Random),
    ("random_static", Mode::Random),
    ("level_nr", Mode::Still),
    ("ce_value", Mode::Value),
    ("ce_score", Mode::Score),
    ("ce_delay", Mode::Still),
    ("tiled", Mode::Tiled),
];

/// All that the frame of a cell's animation can depend on.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::render) struct Moment {
    pub cell: Pos,
    /// The frames since the animation started, and since the level did.
    pub age: u32,
    pub clock: u32,
    pub value: i32,
    pub score: i32,
}

#[derive(Clone, Debug)]
pub(in crate::render) struct Animation {
    image: Arc<Image>,
    /// How many times larger than the image the lengths below are.
    zoom: i32,
    origin: Pos,
    size: Size,
    /// From one frame to the next.
    step: Pos,
    frames: i32,
    frames_per_line: i32,
    first: i32,
    delay: i32,
    mode: Mode,
    is_reversed: bool,
    follows_clock: bool,
    /// How wide it is as a crumbled edge, in the game's pixels.
    pub border: i32,
}

impl Animation {
    /// `key` gives the values of the entry's keys, such as `xpos`.
    pub(super) fn new<'a>(image: Arc<Image>, key: &dyn Fn(&str) -> Option<&'a str>) -> Self {
        let number = |name| key(name)?.parse::<i16>().ok().map(i32::from);
        let positive = |name| number(name).filter(|&it| it > 0);
        let flag = |name| key(name).is_some_and(super::is_yes);
        let has =
            |word| key("anim_mode").is_some_and(|it| it.split([',', ' ']).any(|it| it == word));

        let zoom = positive("scale_up_factor").unwrap_or(1);
        let side = positive("tile_size").unwrap_or(GAME_SIDE);
        let size = Size::new(positive("width").unwrap_or(side), positive("height").unwrap_or(side));
        let start = |pixels, tiles, length| number(pixels).or(number(tiles).map(|it| it * length));
        let (x, y) = (start("x", "xpos", size.width), start("y", "ypos", size.height));
        let (step, fitting, line_start) = if flag("vertical") {
            let step = Pos::new(0, number("offset").unwrap_or(size.height));
            (step, image.size().height.saturating_mul(zoom) / size.height, number("ypos"))
        } else {
            let step = Pos::new(number("offset").unwrap_or(size.width), 0);
            (step, image.size().width.saturating_mul(zoom) / size.width, number("xpos"))
        };
        let frames = number("frames").unwrap_or(if line_start == Some(0) { fitting } else { 1 });
        let (frames, is_reversed) = (frames.clamp(1, i16::MAX.into()), has("reverse"));
        let first = number("start_frame").map(|it| if is_reversed { frames - it - 1 } else { it });
        Self {
            image,
            zoom,
            origin: Pos::new(x.unwrap_or(0), y.unwrap_or(0)),
            size,
            step: Pos::new(
                number("xoffset").unwrap_or(step.x),
                number("yoffset").unwrap_or(step.y),
            ),
            frames,
            frames_per_line: positive("frames_per_line").unwrap_or(fitting.max(1)),
            first: first.unwrap_or(0),
            delay: positive("delay").unwrap_or(1),
            mode: MODES.into_iter().find(|mode| has(mode.0)).map_or(Mode::Loop, |mode| mode.1),
            is_reversed,
            follows_clock: flag("global_sync") || flag("global_anim_sync"),
            border: (number("border_size").unwrap_or(4) * GAME_SIDE / side).clamp(0, GAME_SIDE),
        }
    }

    /// The number of the frame that is shown at `moment`.
    pub fn frame(&self, moment: Moment) -> i32 {
        let [frames, first, delay] = [self.frames, self.first, self.delay].map(i64::from);
        let time = if self.follows_clock { moment.clock } else { moment.age };
        let count = i64::from(time) / delay + first;
        let there_and_back = |length: i64, turn: i64| {
            let at = count.rem_euclid(length.max(1));
            at.min(turn - at)
        };
        let Pos { x, y } = moment.cell;
        let frame = match self.mode {
            Mode::Still => 0,
            Mode::Loop => count,
            Mode::Once => count.clamp(0, frames - 1),
            Mode::ToAndFro => there_and_back(2 * frames - 2, 2 * frames - 2),
            Mode::ToAndFroResting => there_and_back(2 * frames, 2 * frames - 1),
            Mode::Value => i64::from(moment.value) + first * delay,
            Mode::Score => i64::from(moment.score) + first * delay,
            Mode::Tiled => {
                let columns = i64::from(self.frames_per_line);
                let rows = (frames / columns).max(1);
                (i64::from(y) + first) % rows * columns + (i64::from(x) + first) % columns
            }
            Mode::Random => crc32fast::hash(&[x as u8, y as u8]).into(),
        };
        let frame = frame.rem_euclid(frames) as i32;
        if self.is_reversed { self.frames - 1 - frame } else { frame }
    }

    /// The top left corner of `frame`. Frames that run off their line go on in the next.
    fn corner(&self, frame: i32) -> (i64, i64) {
        let [x, y, dx, dy] =
            [self.origin.x, self.origin.y, self.step.x, self.step.y].map(i64::from);
        let [width, height] = [self.size.width, self.size.height].map(i64::from);
        let (x, y) = (x + i64::from(frame) * dx, y + i64::from(frame) * dy);
        let wrapped = |along: i64, length: i64, across: i64, breadth: i64| {
            let line = i64::from(self.frames_per_line) * length;
            (along.rem_euclid(line), across + along.div_euclid(line) * breadth)
        };
        match (dx, dy) {
            (_, 0) => wrapped(x, width, y, height),
            (0, _) => {
                let (y, x) = wrapped(y, height, x, width);
                (x, y)
            }
            _ => (x, y),
        }
    }

    /// `frame` at `side` × `side` pixels, if the image has it.
    pub fn cut(&self, frame: i32, side: i32) -> Option<Image> {
        let ((left, top), zoom) = (self.corner(frame), i64::from(self.zoom));
        let fits = |start: i64, length: i32, room: i32| {
            start >= 0 && start + i64::from(length) <= i64::from(room) * zoom
        };
        let whole = self.image.size();
        if !fits(left, self.size.width, whole.width) || !fits(top, self.size.height, whole.height) {
            return None;
        }
        let span = |start: i64, at: i32, length: i32| {
            let edge = |at: i32| ((start + i64::from(at * length / side)) / zoom) as i32;
            edge(at)..edge(at + 1).max(edge(at) + 1)
        };
        let mean = |pos: Pos| {
            let (mut sums, mut count) = ([0; 4], 0);
            for y in span(top, pos.y, self.size.height) {
                for x in span(left, pos.x, self.size.width) {
                    let Pixel(pixel) = self.image[Pos::new(x, y)];
                    sums = std::array::from_fn(|at| sums[at] + u64::from(pixel[at]));
                    count += 1;
                }
            }
            Pixel(sums.map(|sum| (sum / count) as u8))
        };
        Some(Grid::from_fn(Size::new(side, side), mean))
    }
}
