//! Reading the JSON file and the image.

use rndtower::diag::ErrorKind::BadInput;

use super::project::{BOSS, HALL, Project, SPAWN, png};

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
