//! `render --game`, with a script for the game and artwork of plain colours.

use rndtower::grid::{Grid, Pos, Size};

use super::Folder;
use super::previews::{Pixels, decode, gif_screens, picture};
use crate::support::assert_has;

/// The entries that the script prints, each with its first tile and further keys.
const ENTRIES: [(&str, u8, &str); 14] = [
    ("empty_space", 0, ""),
    ("steelwall", 1, ""),
    ("sand", 2, ""),
    ("sand.CRUMBLED", 3, ""),
    ("rock", 4, ""),
    ("rock.falling", 5, ""),
    ("player_1", 6, ""),
    ("player_1.right", 7, ""),
    ("acid", 8, "frames: 3, delay: 5, anim_mode: pingpong"),
    ("bug", 11, ""),
    ("bug.left", 12, ""),
    ("empty_space_1", 13, ""),
    ("[default].exploding", 14, ""),
    ("wall", 15, ""),
];

/// The colour of the game's tile `number`.
fn tile(number: u8) -> [u8; 3] {
    [10 + number, 200, 100]
}

fn png(pixels: &Pixels) -> Vec<u8> {
    let (mut bytes, Size { width, height }) = (Vec::new(), pixels.size());
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(pixels.cells().as_flattened()).unwrap();
    bytes
}

/// `a.rnd`, and a game in `game`. Its image has five tiles a row. The player's left half is black.
pub(super) fn with_game(level: &str) -> Folder {
    let folder = Folder::with(&[("a.rnd", level)]);
    let image =
        Grid::from_fn(Size::new(160, 128), |pos| match (pos.x / 32 + pos.y / 32 * 5) as u8 {
            6 if pos.x % 32 < 16 => [0; 3],
            number => tile(number),
        });
    folder.write("game/graphics/gfx_classic/tiles.png", &png(&image));
    let mut printed = String::from("name: Plain\n");
    for (name, number, keys) in ENTRIES {
        printed += &format!("# {name}: tiles.png\n");
        let usual = format!("xpos: {}, ypos: {}, frames: 1", number % 5, number / 5);
        printed.extend(
            usual
                .split(", ")
                .chain(keys.split_terminator(", "))
                .map(|key| format!("# {name}.{key}\n")),
        );
    }
    let script = format!(
        "touch \"$HOME/log\"; [ \"$*\" = '-e print graphicsinfo.conf' ] && echo '{printed}'"
    );
    folder.script("game/rocksndiamonds", &script);
    folder
}

fn shot(folder: &Folder, arguments: &str) -> Pixels {
    picture(folder, format!("a.rnd --game game {arguments}").trim_end())
}

/// The middle of each cell of the first row.
fn middles(picture: &Pixels) -> Vec<[u8; 3]> {
    (0..picture.size().width / 32).map(|x| picture[Pos::new(32 * x + 16, 16)]).collect()
}

#[test]
fn cells_have_the_games_tiles_at_its_size_and_our_own_where_it_has_none() {
    let level = "legend { 'c' = copy; 'b' = bug.left }\nmap {\n|#o cb=*|\n|######@|\n}
        element copy { graphic = rock }";
    let folder = with_game(level);
    let (shown, own) = (shot(&folder, ""), picture(&folder, "a.rnd --scale 2"));
    assert_eq!(shown.size(), Size::new(7 * 32, 2 * 32));
    assert_eq!(middles(&shown)[..6], [1, 4, 0, 4, 12, 15].map(tile));
    assert_eq!(middles(&shown)[6], middles(&own)[6]);
    // The floor shows through the player's black.
    assert_eq!([200, 220].map(|x| shown[Pos::new(x, 48)]), [0, 6].map(tile));
    assert_ne!(middles(&shot(&folder, "--numbers"))[3], tile(4));
    assert_eq!(shot(&folder, "--scale 2").size(), Size::new(7 * 64, 2 * 64));
}

#[test]
fn sand_is_ragged_where_it_ends() {
    let shown = shot(&with_game("map {\n|..#@|\n}"), "");
    let row = [3, 4, 31, 32, 59, 60].map(|x| shown[Pos::new(x, 16)]);
    assert_eq!(row, [3, 2, 2, 2, 2, 3].map(tile));
}

#[test]
fn an_animation_runs_on_across_the_end_of_its_row() {
    let folder = with_game("legend { 'a' = acid }\nmap {\n|a#@|\n}");
    let frames =
        [0, 4, 5, 10, 15, 20].map(|it| middles(&shot(&folder, &format!("--frame {it}")))[0]);
    assert_eq!(frames, [8, 8, 9, 10, 9, 8].map(tile));
}

#[test]
fn what_moves_is_drawn_between_its_cells() {
    let folder = with_game("map {\n|o#@  |\n| ####|\n}");
    let shown = shot(&folder, "--keys R8 --frame 3");
    assert_eq!([11, 12, 43, 44].map(|y| shown[Pos::new(16, y)]), [0, 5, 5, 0].map(tile));
    assert_eq!([75, 76, 107, 108].map(|x| shown[Pos::new(x, 16)]), [0, 7, 7, 0].map(tile));
    let end = shot(&folder, "--keys R8 --frame 20");
    assert_eq!((end[Pos::new(16, 48)], middles(&end)[3]), (tile(4), tile(7)));
}

#[test]
fn a_floor_stays_whether_the_map_or_a_page_has_laid_it() {
    let level = "legend { 'f' = empty_space_1; 'p' = plain; 's' = scored; 'x' = bang }
        map {\n|fps #x#@|\n}
        element plain { after 2 frames: change to empty_space_1 }
        element scored { score = SCORE; after 2 frames: change to current_ce_score }
        element bang { after 2 frames: explode }";
    let number = rndtower::element::Element::EMPTY_SPACE_1.number().to_string();
    let folder = with_game(&level.replace("SCORE", &number));
    assert_eq!(middles(&shot(&folder, "--frame 8"))[..6], [13, 13, 13, 0, 1, 14].map(tile));
}

#[test]
fn a_sets_entry_replaces_all_of_the_games_for_that_element() {
    let folder = with_game("map {\n|o.=#@|\n| ####|\n}");
    folder.write("graphics/own.png", &png(&Grid::filled(Size::new(16, 16), [1, 2, 3])));
    let keys = "rock: own.png\nrock.tile_size: 16\nsand.clone_from: steelwall\nwall.ypos: 2";
    folder.write("graphics/graphicsinfo.conf", keys);
    let shown = shot(&folder, "--frame 2");
    assert_eq!(middles(&shown)[..3], [[1, 2, 3], tile(1), tile(10)]);
    assert_eq!(shown[Pos::new(32, 0)], tile(1));

    // A set may name another's artwork, and replace one of the game's images.
    folder.write("borrower/a.rnd", "map {\n|#@|\n}");
    folder.write("borrower/levelinfo.conf", "graphics_set: lender");
    let run = folder.ok("render borrower/a.rnd --game game -o b.png");
    assert_has(&run.stderr, "the set's artwork `lender` was not found");
    folder.write("lender/graphics/tiles.png", &png(&Grid::filled(Size::new(160, 128), [7; 3])));
    assert_eq!(middles(&picture(&folder, "borrower/a.rnd --game game"))[0], [7; 3]);
}

#[test]
fn no_key_of_a_set_makes_it_fail() {
    let folder = with_game("map {\n|o.@|\n| ##|\n}");
    let keys = "x y xpos ypos width height offset xoffset yoffset frames frames_per_line delay \
        start_frame tile_size scale_up_factor border_size";
    for value in ["0", "-1", "32767", "-32768", "99999999999", "word"] {
        for (mode, step) in [("tiled", 1), ("pingpong,reverse", 2), ("ce_value", 3), ("linear", 5)]
        {
            let mut text = format!("rock.clone_from: rock\nsand.anim_mode: {mode}\n");
            for key in keys.split(' ').step_by(step) {
                text += &format!("sand.{key}: {value}\nsand.CRUMBLED.{key}: {value}\n");
            }
            folder.write("graphics/graphicsinfo.conf", &text);
            assert_eq!(shot(&folder, "--frame 3")[Pos::new(80, 48)], tile(1), "{text}");
        }
    }
}

#[test]
fn a_gif_shows_each_frame_as_its_png_does() {
    let folder = with_game("map {\n|o.@|\n| ##|\n}");
    folder.ok("render a.rnd --game game --keys L12 -o a.gif");
    let screens = gif_screens(&folder.read("a.gif"));
    assert!(screens.len() > 8);
    for (time, screen) in screens {
        assert!(screen == shot(&folder, &format!("--keys L12 --frame {}", time / 2)), "at {time}");
    }
}

#[test]
fn a_png_keeps_any_number_of_colours_and_a_gif_comes_near() {
    let folder = with_game("map {\n|=#@|\n}");
    let many = Grid::from_fn(Size::new(32, 32), |pos| [pos.x as u8, pos.y as u8, 50]);
    folder.write("graphics/many.png", &png(&many));
    folder.write("graphics/graphicsinfo.conf", "wall: many.png");
    assert!(shot(&folder, "--area 0,0,1x1") == many);
    folder.ok("render a.rnd --game game --area 0,0,1x1 -o a.gif");
    let (_, screen) = &gif_screens(&folder.read("a.gif"))[0];
    assert!(many.iter().all(|(pos, it)| (0..3).all(|at| it[at].abs_diff(screen[pos][at]) < 32)));
}

#[test]
fn sheets_have_the_games_tiles_too() {
    let folder = with_game("");
    folder.write("a.chunk", "chunk a {\n|=@E|\n}");
    folder.write("tower.toml", "chunks = ['a.chunk']\n[tower]\nrows = [['a']]\ncopier = 'baked'");
    let walls = |pixels: &Pixels| pixels.cells().iter().filter(|&&it| it == tile(15)).count();
    for (sheet, count) in [("a.chunk", 1), ("tower.toml --chunks", 1), ("tower.toml --seeds 2", 2)]
    {
        assert_eq!(walls(&picture(&folder, &format!("{sheet} --game game"))), count * 32 * 32);
    }
    folder.ok("elements brick --game game -o a.png");
    assert_eq!(walls(&decode(&folder.read("a.png"))), 64 * 64);
}

#[test]
fn the_users_folder_is_left_alone_and_a_game_without_artwork_is_refused() {
    let folder = with_game("map {\n|#@|\n}");
    folder.write("home/kept", "");
    let run = folder.as_user("render a.rnd --game game -o b.png", &[("PATH", "/usr/bin:/bin")]);
    assert_eq!((run.status, folder.path("home/log").exists()), (0, false), "{run:?}");

    let refuses =
        |game, words| folder.refuses(&format!("render a.rnd --game {game} -o a.png"), words);
    refuses("nowhere", "there is no game at nowhere");
    folder.script("bare/rocksndiamonds", "true");
    refuses("bare", "cannot find the artwork of");
    folder.write("bare/graphics/gfx_classic/tiles.png", "no image");
    refuses("bare", "does not describe its artwork");
    folder.script("bare/rocksndiamonds", "echo '# rock: tiles.png'");
    refuses("bare", "has none of the game's images");
    assert!(!folder.path("a.png").exists());
}
