//! Reading the JSON file and the image.

use rndtower::diag::ErrorKind::BadInput;

use super::project::{BOSS, HALL, Project, SPAWN, png};
use crate::support::Folder;

fn project() -> Project {
    Project::new(&[SPAWN, HALL, BOSS])
}

#[test]
fn every_kind_of_png_gives_the_same_level() {
    let project = project();
    let expected = project.level("", 1);
    for (color_type, depths) in
        [(0, [8, 16]), (2, [8, 16]), (3, [4, 8]), (4, [8, 16]), (6, [8, 16])]
    {
        for (depth, interlaced) in depths.into_iter().flat_map(|it| [(it, false), (it, true)]) {
            project.write("map.png", png(&project.pixels, color_type, depth, interlaced));
            assert_eq!(
                project.level("", 1).bytes(),
                expected.bytes(),
                "{color_type} {depth} {interlaced}"
            );
        }
    }
}

#[test]
fn loosely_typed_json_gives_the_same_level() {
    let expected = project().level("", 1);
    for project in [
        project()
            .edited("{ \"caves\"", "// No braces.\n\"caves\"")
            .edited("} } } }", "}, }, }, // End."),
        project().edited("\"path\"", "/* The image. */ \"create\": null, \"path\""),
        project().edited("AAAAAA", "aaAAaa").edited("222222", "#222222"),
        project().edited("\"side_tex\"", "\"side_tex\": \"unused\", \"top_tex\""),
        project().edited("5, 3]", "5.0, 3,]").edited("map.png", ".\\\\map.png"),
        project().edited("{ \"caves\"", "\u{feff}{ \"other\": {},\r\n\"caves\""),
    ] {
        assert_eq!(project.level("", 1).bytes(), expected.bytes());
    }
}

#[test]
fn faults_in_the_json_are_placed_by_line_and_column() {
    for (from, to, parts) in [
        ("\"rooms\":", "\"rooms\"", ["expected colon", "map.json:8:9"]),
        ("{ \"caves\":", "\"caves\"", ["expected colon", "map.json:1:9"]),
        ("\"map.png\",", "\"map.png\"", ["expected comma", "map.json:2:"]),
        ("\"hall\"", "\"home\"", ["`home` appears twice", "map.json:10:1"]),
        ("333333", "aaaaaa", ["colour AAAAAA appears twice", "map.json:6:1"]),
        ("333333", "808080", ["reserved for male connectors", "map.json:6:1"]),
        ("333333", "red", ["expected a colour", "map.json:6:1"]),
        ("\"tex\"", "\"texx\": 1, \"tex\"", ["did you mean `tex`?", "map.json:5:"]),
        ("\"tile\"", "\"tyle\"", ["did you mean `tile`?", "map.json:5:21"]),
        ("\"sand\"", "\"snad\"", ["did you mean `sand`?", "map.json:5:36"]),
        (", \"type\": \"boss\"", "", ["this room has no `type`", "map.json:11:9"]),
        ("0, 6, 5, 3", "0, 6, 5", ["expected a list of 4 numbers", "map.json:11:23"]),
        ("0, 6, 5, 3", "0, -6, 5, 3", ["expected a whole number", "map.json:11:27"]),
        ("0, 6, 5, 3", "0, 7, 5, 3", ["reaches beyond", "map.json:11:23"]),
        ("map.png", "map.json", ["cannot be read as a PNG", "map.json:2:9"]),
        ("map.png", "none.png", ["cannot read", "map.json:2:9"]),
        ("caves", "cave", ["did you mean `cave`?", "tower.toml:3:8"]),
        (
            "\"path\"",
            "\"create\": \"setup\", \"path\"",
            ["no recipe is named `setup`", "map.json:2:11"],
        ),
        ("\"sand\"", "\"sand\", \"collision\": \"kil\"", ["did you mean `kill`?", "map.json:5:57"]),
    ] {
        project().edited(from, to).fails("", BadInput, &parts);
    }
}

#[test]
fn an_unlisted_colour_gives_its_pixel_and_the_nearest_listed_one() {
    let smudged = ("hall", "plain", "##?##/F...M/#####");
    let parts = ["pixel 2,3 of", "unlisted colour A8A8A8", "nearest listed colour is AAAAAA"];
    Project::new(&[SPAWN, smudged]).fails("", BadInput, &parts);
}

#[test]
fn an_index_outside_the_palette_is_an_error_at_its_pixel() {
    let project = project();
    let (width, height) = (project.pixels[0].len(), project.pixels.len());
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(Vec::from_iter((0..200).flat_map(|grey| [grey; 3])));
    let mut indices = Vec::from_iter(project.pixels.concat().into_iter().map(|it| it.min(0xaa)));
    indices[width + 2] = 200;
    encoder.write_header().unwrap().write_image_data(&indices).unwrap();
    project.write("map.png", bytes);
    project.fails("", BadInput, &["pixel 2,1 of", "index 200, outside its palette of 200"]);
}

#[test]
fn erased_pixels_are_named_as_the_cause() {
    let folder = Folder::with(&[]);
    folder.ok("new . --layout stitch");
    let mut decoder = png::Decoder::new(std::io::Cursor::new(folder.read("rooms.png")));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    let mut repaint = |from: [u8; 4], to: [u8; 4]| {
        pixels.as_chunks_mut().0.iter_mut().filter(|it| **it == from).for_each(|it| *it = to);
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, frame.width, frame.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        folder.write("rooms.png", &bytes);
    };
    let build = "build tower.toml -o out --no-tapes";
    repaint([0, 0xe0, 0xff, 0xff], [0, 0xe0, 0xff, 0]);
    let warnings = folder.ok(build).stderr;
    assert!(warnings.contains("transparent, but counts as its colour 00E0FF, for \"diamond\""));
    repaint([0xff; 4], [0; 4]);
    folder.refuses(build, "at the transparent pixel");
}

#[test]
fn misdrawn_connectors_are_errors() {
    for (rows, fault) in [
        ("####/#.M#/F..#/####", "is not on the room's outline"),
        ("##MM/F..M/####", "is not straight"),
        ("###M/F..#/####", "could face two ways"),
        ("   /   ", "is all white"),
    ] {
        Project::new(&[SPAWN, ("odd", "plain", rows)]).fails("", BadInput, &[fault, "`odd`"]);
    }
}

#[test]
fn every_cut_of_either_file_is_an_error() {
    let project = project();
    for (name, tail) in [("map.json", 0), ("map.png", 24)] {
        let bytes = std::fs::read(project.path().join(name)).unwrap();
        for length in 0..bytes.len() - tail {
            project.write(name, &bytes[..length]);
            project.fails("", BadInput, &[]);
        }
        project.write(name, bytes);
    }
}
