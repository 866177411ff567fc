//! PNGs and GIFs, read back.

use std::io::Cursor;

use rndtower::grid::{Grid, Pos, Rect, Size};

use super::Folder;

/// Each pixel's index into the palette.
type Pixels = Grid<u8>;

const FALL: &str = "map {\n|o#@|\n| #E|\n| ##|\n}";

fn decode(bytes: &[u8]) -> Pixels {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    Grid::from_cells(Size::new(info.width as i32, info.height as i32), pixels).unwrap()
}

pub(super) fn picture(folder: &Folder, arguments: &str) -> Pixels {
    folder.ok(&format!("render {arguments} -o picture.png"));
    decode(&folder.read("picture.png"))
}

fn tile(picture: &Pixels, x: i32, y: i32) -> Vec<u8> {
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
    let mut gif = gif::Decoder::new(Cursor::new(folder.read("a.gif"))).unwrap();
    let (mut screen, mut time) = (Grid::filled(Size::new(48, 48), 0), 0);
    while let Some(frame) = gif.read_next_frame().unwrap() {
        let size = Size::new(frame.width.into(), frame.height.into());
        let rect = Rect::new(Pos::new(frame.left.into(), frame.top.into()), size);
        for (pos, &pixel) in rect.positions().zip(frame.buffer.iter()) {
            screen[pos] = if Some(pixel) == frame.transparent { screen[pos] } else { pixel };
        }
        assert!(screen == picture(&folder, &format!("a.rnd --frame {}", time / 6)), "at {time}");
        time += frame.delay;
    }
    assert!(screen == picture(&folder, "a.rnd --frame 30"));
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
        let index = usize::from(picture(&folder, arguments)[Pos::new(x, y)]);
        let reader =
            png::Decoder::new(Cursor::new(folder.read("picture.png"))).read_info().unwrap();
        assert_eq!(
            reader.info().palette.as_ref().unwrap()[3 * index..][..3],
            [1, 200, 3],
            "{arguments}"
        );
    }
}
