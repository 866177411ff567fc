//! PNGs and GIFs, read back.

use std::io::Cursor;

use rndtower::grid::{Grid, Pos, Rect, Size};

use super::Folder;

/// Red, green and blue.
pub(super) type Pixels = Grid<[u8; 3]>;

const FALL: &str = "map {\n|o#@|\n| #E|\n| ##|\n}";

pub(super) fn decode(bytes: &[u8]) -> Pixels {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut samples).unwrap();
    let size = Size::new(info.width as i32, info.height as i32);
    Grid::from_cells(size, samples.as_chunks().0.to_vec()).unwrap()
}

/// What a GIF shows after each of its frames, and from which hundredth of a second on.
pub(super) fn gif_screens(bytes: &[u8]) -> Vec<(u16, Pixels)> {
    let mut gif = gif::Decoder::new(Cursor::new(bytes)).unwrap();
    let usual = gif.global_palette().unwrap().to_vec();
    let mut screen = Grid::filled(Size::new(gif.width().into(), gif.height().into()), [0; 3]);
    let (mut screens, mut time) = (Vec::new(), 0);
    while let Some(frame) = gif.read_next_frame().unwrap() {
        let size = Size::new(frame.width.into(), frame.height.into());
        let rect = Rect::new(Pos::new(frame.left.into(), frame.top.into()), size);
        let colours = frame.palette.as_ref().unwrap_or(&usual).as_chunks().0;
        for (pos, &pixel) in rect.positions().zip(frame.buffer.iter()) {
            if Some(pixel) != frame.transparent {
                screen[pos] = colours[usize::from(pixel)];
            }
        }
        screens.push((time, screen.clone()));
        time += frame.delay;
    }
    screens
}

pub(super) fn picture(folder: &Folder, arguments: &str) -> Pixels {
    folder.ok(&format!("render {arguments} -o picture.png"));
    decode(&folder.read("picture.png"))
}

fn tile(picture: &Pixels, x: i32, y: i32) -> Vec<[u8; 3]> {
    let rect = Rect::new(Pos::new(16 * x, 16 * y), Size::new(16, 16));
    rect.positions().map(|pos| picture[pos]).collect()
}

#[test]
fn a_png_shows_the_frame_and_the_cells_that_are_asked_for() {
    let folder = Folder::with(&[("a.rnd", FALL)]);
    let (before, after) = (picture(&folder, "a.rnd"), picture(&folder, "a.rnd --frame 30"));
    assert_eq!(before.size(), Size::new(48, 48));
    assert_ne!(tile(&before, 0, 0), tile(&before, 0, 2));
    assert_eq!(
        (tile(&after, 0, 0), tile(&after, 0, 2)),
        (tile(&before, 0, 2), tile(&before, 0, 0))
    );
    assert_eq!(picture(&folder, "a.rnd --area 2,0,1x1").cells(), tile(&before, 2, 0));
    let large = picture(&folder, "a.rnd --scale 3");
    assert!(large.iter().all(|(pos, &pixel)| pixel == before[Pos::new(pos.x / 3, pos.y / 3)]));
}

#[test]
fn a_machines_level_file_shows_the_same_tower_as_its_manifest() {
    let folder = Folder::starter("tower");
    folder.ok("build tower.toml -o out");
    let tower = picture(&folder, "tower.toml --seed 5");
    assert_eq!(tower.size(), Size::new(42 * 16, 34 * 16));
    assert!(picture(&folder, "out/001.level --seed 5 --area play") == tower);
    assert!(picture(&folder, "tower.toml --seed 6") != tower);
    assert!(picture(&folder, "tower.toml --seed 5 --frame 20") != tower);
}

#[test]
fn a_sheet_of_baked_towers_varies_the_compilers_seed() {
    let folder = Folder::baked_starter();
    let sheet = picture(&folder, "tower.toml --seeds 2 --seed 8");
    for (seed, left) in [(8, 12), (9, 12 + 42 * 16 + 12)] {
        let alone = picture(&folder, &format!("tower.toml --build-seed {seed}"));
        assert!(alone.iter().all(|(pos, &pixel)| sheet[pos.offset(left, 12)] == pixel), "{seed}");
    }
}

#[test]
fn a_manifests_picture_is_of_the_draw_that_a_build_writes() {
    let folder = Folder::baked_starter();
    let first = picture(&folder, "tower.toml");
    folder.edit("tower.toml", "chunks = ", "draws = [3]\nchunks = ");
    folder.ok("build tower.toml -o out");
    let pinned = picture(&folder, "tower.toml");
    assert!(pinned == picture(&folder, "out/001.level") && pinned != first);
}

#[test]
fn openings_that_lead_to_each_other_share_a_colour() {
    let folder = Folder::with(&[("a.chunk", "chunk a {\n|#.##|\n|..#.|\n|####|\n}")]);
    let sheet = picture(&folder, "a.chunk");
    let at = |x, y| sheet[Pos::new(16 + x, 16 + y)];
    let (top, left, right, closed) = (at(24, -2), at(-2, 24), at(66, 24), at(24, 50));
    assert_eq!((top, closed), (left, sheet[Pos::new(0, 0)]));
    assert!(top != right && top != closed && right != closed);
}

#[test]
fn a_gif_keeps_the_games_time_and_ends_as_the_png_does() {
    let folder = Folder::with(&[("a.rnd", FALL)]);
    folder.ok("render a.rnd --frame 30 --slow 3 -o a.gif");
    let screens = gif_screens(&folder.read("a.gif"));
    for (time, screen) in &screens {
        assert!(*screen == picture(&folder, &format!("a.rnd --frame {}", time / 6)), "at {time}");
    }
    assert!(screens.last().unwrap().1 == picture(&folder, "a.rnd --frame 30"));
}

#[test]
fn only_the_wrong_cells_of_a_copy_are_marked() {
    let folder = Folder::with(&[("a.rnd", "map {\n|=.=@|\n|=~=#|\n}")]);
    let (plain, marked) = (picture(&folder, "a.rnd"), picture(&folder, "a.rnd --copy 0,0,3x1=0,1"));
    assert_eq!([0, 1, 2].map(|x| tile(&plain, x, 1) == tile(&marked, x, 1)), [true, false, true]);
}

#[test]
fn what_cannot_be_drawn_is_refused_and_nothing_is_written() {
    let folder = Folder::baked_starter();
    folder.write("a.rnd", FALL);
    folder.refuses("render a.rnd -o a.jpg", "`.png`, `.gif` or `.html`");
    folder.refuses("render a.rnd --area 2,2,2x1 -o a.png", "do not lie inside the level");
    folder.refuses("render a.rnd --seed 0 -o a.png", "--seed");
    folder.refuses("render a.rnd --floor 1 -o a.png", "for a manifest");
    folder.refuses("render tower.toml --floor 2 -o a.png", "there is no floor 2");
    folder.refuses("render tower.toml --chunks -o a.gif", "a sheet is a PNG");
    folder.refuses("render b.level -o a.png", "cannot read b.level");
    assert!(!folder.path("a.png").exists());
}

#[test]
fn a_level_that_cannot_be_simulated_still_has_a_picture() {
    let folder = Folder::with(&[("a.rnd", &format!("engine = supaplex\n{FALL}")), ("b.rnd", FALL)]);
    assert!(picture(&folder, "a.rnd") == picture(&folder, "b.rnd"));
    folder.refuses("render a.rnd -o a.gif", "engine");
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let script = Folder::with(&[]).ok("completions bash").stdout;
    assert!(script.contains("render") && script.contains("--chunk"));
}

#[test]
fn pictures_use_the_sets_own_artwork() {
    let folder = Folder::with(&[
        (
            "a.chunk",
            "element pit { graphic = \"pit.png\" }\nlegend { 'p' = pit }\nchunk a {\n|p@E|\n}",
        ),
        ("tower.toml", "chunks = [\"a.chunk\"]\n[tower]\nrows = [[\"a\"]]\ncopier = \"baked\""),
    ]);
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, 32, 32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[1, 200, 3].repeat(32 * 32)).unwrap();
    folder.write("pit.png", &image);
    folder.ok("build tower.toml -o out");
    let views = [
        ("tower.toml", (24, 24)),
        ("out/001.level", (24, 24)),
        ("tower.toml --chunks", (24, 24)),
        ("tower.toml --chunk a", (40, 40)),
    ];
    for (arguments, (x, y)) in views {
        assert_eq!(picture(&folder, arguments)[Pos::new(x, y)], [1, 200, 3], "{arguments}");
    }
}

#[test]
fn our_own_tiles_have_the_games_hues() {
    let level = "legend { 'd' = sp_disk_orange; 'a' = acid }\nmap {\n|=dB.a@|\n}";
    let tiles = picture(&Folder::with(&[("a.rnd", level)]), "a.rnd");
    let mean = |x| {
        [0, 1, 2].map(|at| tile(&tiles, x, 0).iter().map(|it| i32::from(it[at])).sum::<i32>() / 256)
    };
    let [red, green, blue] = mean(0);
    assert!(red.abs_diff(green) < 8 && red.abs_diff(blue) < 8, "a wall is grey");
    for x in [1, 2] {
        assert!(mean(x)[2] > mean(x)[0] + 20, "disks and bugs are blue: {:?}", mean(x));
    }
    for x in [3, 4, 5] {
        let [red, green, blue] = mean(x);
        assert!(red > green && green > blue + 20, "sand, acid and the player are warm: {x}");
    }
}
