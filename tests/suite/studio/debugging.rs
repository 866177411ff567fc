//! Finding a fault from the sources, and the files that the game and its forum have.

use rndtower::element::Element;

use super::Folder;
use crate::support::assert_has;

const MANIFEST: &str = "name = \"T\"\nchunks = [\"rooms.chunk\"]\n[tower]\nchunks_per_row = 1\n\
    chunks_per_column = 2\nrows = [[\"goal\"], [\"start\"]]\ncopier = \"classic\"\n";

const ROOMS: &str = "element fuse_with_a_name_of_more_than_32_letters {
    after 20 frames: change to sand
    after 50 frames: explode
}
legend { 'f' = fuse_with_a_name_of_more_than_32_letters }
chunk start {
    role = start
    |#..#|
    |#@f#|
}
chunk goal {
    role = exit
    |#E.#|
    |#..#|
}";

fn project() -> Folder {
    Folder::with(&[("tower.toml", MANIFEST), ("rooms.chunk", ROOMS)])
}

#[test]
fn inspect_speaks_of_the_designers_names_and_lines() {
    let folder = project();
    let run = folder.ok("inspect tower.toml");
    assert_has(&run.stdout, "custom elements (1)\n  fuse_with_a_name_of_more_than_32_letters");
    assert_has(&run.stdout, "change to sand  // rooms.chunk:2:5");
    assert_has(&run.stderr, "--> rooms.chunk:3:5");
    assert!(!run.stdout.contains("dormant"), "{}", run.stdout);
    assert_has(&folder.ok("inspect tower.toml --machine").stdout, "dormant");
    assert_has(&folder.ok("inspect tower.toml --json").stdout, "\"kind\":\"manifest\"");
    folder.refuses("inspect tower.toml --floor 2", "there is no floor 2");
}

#[test]
fn sim_plays_the_level_that_a_build_writes_and_explains_it_without_the_machine() {
    let folder = project();
    let report = folder.ok("build tower.toml -o out --json").json();
    let last =
        |file: &str| folder.ok(&format!("sim {file} --tape out/tapes/001.tape --final")).stdout;
    assert_eq!(last("tower.toml"), last("out/001.level"));

    let area = &report["levels"][0]["play_area"];
    let cell = format!("{},{}", area[0].as_i64().unwrap() + 2, area[1].as_i64().unwrap() + 3);
    let told = folder.ok(&format!("sim tower.toml --explain {cell}")).stdout;
    assert_has(&told, "lies in chunk `start` (rooms.chunk:9:8)");
    assert_has(&told, "the machine puts fuse_with_a_name_of_more_than_32_letters there");
    assert_has(&told, "after its delay (rooms.chunk:2:5)");
    assert!(!told.contains("dormant"), "{told}");
    assert_has(&folder.ok(&format!("sim tower.toml --explain {cell} --machine")).stdout, "dormant");
    assert_has(&folder.ok("sim tower.toml --chunk start --explain 4,3").stdout, "→ sand");
}

#[test]
fn a_snapshots_diff_names_the_source_and_leaves_the_machine_out() {
    let folder = project();
    folder.ok("verify tower.toml --snapshot kept --update");
    folder.edit("rooms.chunk", "20 frames", "30 frames");
    folder.edit("rooms.chunk", "|#E.#|", "|#E*#|");
    let diff = folder.run("verify tower.toml --snapshot kept").stdout;
    assert_has(&diff, ", from rooms.chunk:2\n");
    assert_has(&diff, "in map, from chunk `goal` (rooms.chunk:13:8)\n-sand\n+emerald\n");
    assert_has(&diff, "the machine has changed");
    assert!(!diff.contains("dormant"), "{diff}");
    assert_has(&folder.run("verify tower.toml --snapshot kept --machine").stdout, "dormant");
}

#[test]
fn a_sketch_for_the_forum_is_read_in_each_form_and_written() {
    let folder = Folder::with(&[
        ("post.txt", "My 100th level, `look`:\r\n`001`004\r\n\r\n¸080\r\nThanks"),
        ("names.sketch", "sand,rock\nplayer_1\n"),
        ("wide.sketch", "`0001`1090\n"),
        ("bad.sketch", "`001\n`9999\n"),
    ]);
    let expected = [Element::SAND, Element::ROCK, Element::PLAYER_1, Element::EMPTY_SPACE];
    for name in ["post.txt", "names.sketch"] {
        folder.ok(&format!("convert {name} a.level"));
        assert_eq!(folder.level("a.level").map.cells(), expected, "{name}");
    }
    folder.ok("convert a.level a.sketch");
    assert_eq!(folder.text("a.sketch"), "`001`004\n`080`000\n");
    folder.ok("convert wide.sketch b.sketch");
    assert_eq!(folder.text("b.sketch"), folder.text("wide.sketch"));
    folder.refuses("convert bad.sketch a.rnd", "bad.sketch:2:1");
}

#[test]
fn inspect_follows_a_sets_include_and_file_names() {
    let folder = Folder::with(&[
        ("set/levelinfo.conf", "levels: 9\ninclude: more.conf\nfirst_level: 1"),
        (
            "set/more.conf",
            "name: Caves\nlevels: 2\nfilename: cave%02d.lvl\ninclude: levelinfo.conf",
        ),
        ("a.rnd", "name = \"Second\"\nmap {\n|@E|\n}"),
    ]);
    folder.ok("convert a.rnd a.level");
    folder.write("set/cave02.lvl", &folder.read("a.level"));
    folder.write("set/cave03.lvl", &folder.read("a.level"));
    let report = folder.ok("inspect set").stdout;
    ["Caves", "cave02.lvl", "Second"].iter().for_each(|words| assert_has(&report, words));
    assert!(!report.contains("cave03"), "{report}");
}

#[test]
fn a_set_skips_the_intro_and_refuses_keys_that_would_spoil_it() {
    let folder = project();
    for (line, words) in [
        ("sort_priorty = 3", "did you mean `sort_priority`?"),
        ("'text.main.nam' = 'x'", "did you mean `text.main.name`?"),
        ("level_group = true", "look for sets in the folder"),
        ("filetype = 'EM'", "read the levels as another game's"),
        ("filename = '002.level'", "in other files"),
        ("latest_engine = 'yes'", "other rules"),
        ("first_level = 1", "follows from the floors"),
        ("special_flags = 'load_xsb_to_ces'", "other games"),
        ("readonly = 'ture'", "expected `true` or `false`"),
        ("sort_priority = 'high'", "expected a whole number"),
        ("empty_level_name = '%s'", "at most one `%d`"),
        ("year = 'No. #1'", "cannot hold `#`"),
    ] {
        folder.write("tower.toml", &format!("{MANIFEST}[set]\n{line}"));
        folder.refuses("build tower.toml -o out", words);
    }
    folder.write("tower.toml", &format!("author = \"a\\nlevels: 9\"\n{MANIFEST}"));
    folder.refuses("build tower.toml -o out", "tower.toml:1:10");
    assert!(!folder.path("out").exists());

    let harmless = "year = '1'\nlevel_group = false\nfiletype = 'RND'\n'text.main.game' = 'Go'";
    folder.write("tower.toml", &format!("{MANIFEST}[set]\n{harmless}"));
    folder.ok("build tower.toml -o out --no-tapes");
    let info = rndtower::format::LevelInfo::load(&folder.path("out/levelinfo.conf")).unwrap();
    assert_eq!(info.flag("skip_intros"), Some(true));
}
