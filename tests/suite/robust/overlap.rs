//! No command removes or replaces a designer's file, however sources and output overlap.

use std::fs::{self, File};
use std::process::Stdio;

use rndtower::diag::Diagnostics;
use rndtower::output::Overwrite;
use rndtower::{BuildOptions, Manifest};

use crate::release::released;
use crate::support::Folder;

const INPUT: &str = "is an input";
const CHANGED: &str = "has been changed since";
const FOREIGN: &str = "was not written by rndtower";

/// The projects `a` and `b`, each of one small level.
fn two_projects() -> Folder {
    let manifest = "[[floor]]\nfile = 'cave.rnd'";
    Folder::with(&[
        ("a/tower.toml", manifest),
        ("a/cave.rnd", "map {\n|@.E|\n}"),
        ("a/graphics/mine.png", "mine"),
        ("b/tower.toml", manifest),
        ("b/cave.rnd", "map {\n|@..E|\n}"),
    ])
}

#[track_caller]
fn changes_nothing(folder: &Folder, command: &str, words: &str) {
    let before = folder.files("");
    folder.refuses(command, words);
    assert!(folder.files("") == before, "{command}");
}

#[test]
fn artwork_that_lies_where_its_copy_goes_stays_the_designers() {
    for flags in ["", " --force"] {
        let folder = two_projects();
        folder.ok(&format!("build a/tower.toml -o a{flags}"));
        assert!(!folder.text("a/.rndtower").contains("mine.png"));
        fs::remove_file(folder.path("a/tower.toml")).unwrap();
        folder.ok(&format!("build b/tower.toml -o a{flags}"));
        assert_eq!(folder.text("a/graphics/mine.png"), "mine");
    }
}

#[test]
fn a_file_that_happens_to_be_right_is_not_claimed() {
    let folder = two_projects();
    folder.write("out/graphics/mine.png", "mine");
    folder.ok("build a/tower.toml -o out");
    folder.ok("build b/tower.toml -o out");
    assert_eq!(folder.text("out/graphics/mine.png"), "mine");
}

#[test]
fn a_released_receipt_does_not_own_the_sources_that_it_lists() {
    let folder = released(1);
    changes_nothing(&folder, "build sources/tower.toml -o in-place", FOREIGN);
    let sources =
        || ["001.level", "graphics/mine.png"].map(|it| folder.read(&format!("in-place/{it}")));
    let before = sources();
    folder.ok("verify sources/lesson.toml --snapshot in-place --update");
    assert!(sources() == before);

    let folder = released(1);
    folder.ok("build in-place/tower.toml -o in-place --no-tapes");
    assert_eq!(folder.text("in-place/.rndtower").lines().count(), 1);
}

#[test]
fn a_source_level_is_neither_replaced_nor_removed() {
    let folder = two_projects();
    folder.write("a/tower.toml", "[[floor]]\nfile = 'cave.rnd'\ncount = 2");
    folder.ok("build a/tower.toml -o out");
    folder.write("b/tower.toml", "[[floor]]\nfile = '../out/001.level'\nname = 'Other'");
    changes_nothing(&folder, "build b/tower.toml -o out --force", INPUT);
    changes_nothing(&folder, "build b/tower.toml -o new/../out --force", INPUT);

    let warnings = &mut Diagnostics::new();
    let manifest = Manifest::load(&folder.path("b/tower.toml"), warnings).unwrap();
    let set = rndtower::build(&manifest, &BuildOptions::default(), warnings).unwrap();
    let refusal = set.write(&folder.path("out"), Overwrite::Any, warnings).unwrap_err();
    assert!(refusal.to_string().contains(INPUT));

    folder.edit("b/tower.toml", "001.level", "002.level");
    for _ in 0..2 {
        folder.ok("build b/tower.toml -o out");
        assert!(folder.path("out/002.level").exists());
    }
}

#[test]
fn a_designers_conf_is_not_merged_in_place() {
    let folder = Folder::starter("dungeon");
    folder.write("graphics/graphicsinfo.conf", "sand: mine.png\n");
    changes_nothing(&folder, "build tower.toml -o . --no-tapes --force", INPUT);

    let folder = Folder::starter("dungeon");
    for seed in 1..=3 {
        folder.ok(&format!("build tower.toml -o . --no-tapes --seed {seed}"));
    }
}

#[test]
fn no_single_file_replaces_an_input() {
    let folder = Folder::starter("stitch");
    folder.edit("tower.toml", "[level]", "levels = 2\n[level]");
    folder.write("cave.rnd", "map {\n|@.E|\n}");
    folder.write("music/all.zip", "mine");
    folder.ok("convert cave.rnd cave.level");
    for command in [
        "render tower.toml -o rooms.png",
        "render tower.toml --seeds 2 -o ./new/../rooms.png",
        "build tower.toml --no-tapes --force -o music/all.zip",
        "convert cave.rnd cave.rnd",
        "convert cave.level ./cave.level",
    ] {
        changes_nothing(&folder, command, INPUT);
    }
    let map = folder.read("rooms.png");
    folder.refuses("build tower.toml --no-tapes -o out --preview rooms.png", INPUT);
    assert!(folder.read("rooms.png") == map);
    assert!(!folder.path("out").exists());
    changes_nothing(&folder, "build tower.toml --no-tapes -o new/../music/all.zip", INPUT);
    changes_nothing(&folder, "new new/..", "exists already");

    for command in
        ["render cave.rnd -o x.png", "solve cave.rnd -o x.tape", "convert cave.rnd x.level"]
    {
        folder.ok(command);
        folder.ok(command);
    }
}

#[test]
fn a_result_replaces_only_what_was_written_and_not_changed() {
    let folder = two_projects();
    for command in [
        "render a/cave.rnd -o x.png",
        "render a/cave.rnd -o x.gif",
        "render a/cave.rnd -o x.html",
        "convert a/cave.rnd x.rnd",
        "build a/tower.toml -o out --preview y.png",
    ] {
        let (name, other) = (command.rsplit(' ').next().unwrap(), command.replace("a/", "b/"));
        folder.write(name, "mine");
        changes_nothing(&folder, command, FOREIGN);
        folder.ok(&format!("{command} --force"));
        let first = folder.read(name);
        folder.ok(&other);
        let mut edited = folder.read(name);
        assert!(edited != first, "{name}");
        edited[20] ^= 1;
        folder.write(name, &edited);
        changes_nothing(&folder, &other, CHANGED);
    }

    folder.ok("convert a/cave.rnd z.rnd");
    assert_eq!(folder.text("z.rnd"), folder.ok("convert z.rnd -").stdout);
    folder.write("z.rnd", &folder.text("z.rnd").replace('\n', "\r\n"));
    folder.ok("convert b/cave.rnd z.rnd");
    // A sketch has no room for a comment.
    (0..2).for_each(|_| _ = folder.ok("convert a/cave.rnd z.sketch"));
    changes_nothing(&folder, "convert b/cave.rnd z.sketch", FOREIGN);
    for (command, name) in [("convert a/cave.rnd", "z.level"), ("solve a/cave.rnd -o", "z.tape")] {
        folder.write(name, "older");
        folder.ok(&format!("{command} {name}"));
    }
}

#[test]
fn watching_leaves_a_picture_alone_that_it_was_not_told_of() {
    let folder = two_projects();
    folder.write("castle.png", "mine");
    for flags in ["", " --force"] {
        let command = format!("build a/tower.toml -o castle --watch{flags}");
        changes_nothing(&folder, &command, "name another with --preview");
    }
}

#[test]
fn a_zip_that_somebody_has_added_to_stays() {
    let folder = released(1);
    folder.ok("build sources/lesson.toml -o new.zip");
    for name in ["tower.zip", "new.zip"] {
        let file = File::options().read(true).write(true).open(folder.path(name)).unwrap();
        let mut zip = zip::ZipWriter::new_append(file).unwrap();
        let date = zip::DateTime::from_date_and_time(2026, 1, 1, 0, 0, 0).unwrap();
        let options = zip::write::SimpleFileOptions::default().last_modified_time(date);
        zip.start_file("README.txt", options).unwrap();
        zip.finish().unwrap();
        let build = format!("build sources/lesson.toml -o {name}");
        changes_nothing(&folder, &build, CHANGED);
        folder.ok(&format!("{build} --force"));
    }
}

#[test]
fn an_output_is_named_as_its_kind_and_the_game_need() {
    let folder = two_projects();
    for (command, words) in [
        ("solve a/cave.rnd -o b/cave.rnd", "end it in `.tape`"),
        ("convert a/cave.rnd b/tower.toml --force", "cannot tell what to write"),
        ("render a/cave.rnd -o b/cave.rnd --force", "cannot tell what to draw"),
        ("build a/tower.toml -o 001.level", "would be a folder"),
        ("verify a/tower.toml --snapshot s.zip --update", "would be a folder"),
        ("build a/tower.toml -o levels/sounds", "never lists a set"),
        ("build a/tower.toml -o a/graphics/. --force", "never lists a set"),
        ("build a/tower.toml -o music.zip", "never lists a set"),
    ] {
        changes_nothing(&folder, command, words);
    }
}

#[test]
fn a_snapshot_replaces_only_a_snapshot() {
    let folder = two_projects();
    folder.write("theirs/001.rnd", "map {\n|E.@|\n}");
    changes_nothing(&folder, "verify a/tower.toml --snapshot theirs --update", FOREIGN);

    folder.ok("verify a/tower.toml --snapshot snap --update");
    folder.edit("snap/001.rnd", "\n", "\r\n");
    folder.ok("verify b/tower.toml --snapshot snap --update");
    folder.edit("snap/001.rnd", "@..E", "@.*E");
    changes_nothing(&folder, "verify b/tower.toml --snapshot snap --update", CHANGED);
    folder.ok("verify b/tower.toml --snapshot snap --update --force");
    folder.write("b/tower.toml", "[[floor]]\nfile = '../snap/001.rnd'\nname = 'Other'");
    changes_nothing(&folder, "verify b/tower.toml --snapshot snap --update", INPUT);
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_the_source_and_are_not_replaced() {
    let folder = two_projects();
    let link = |target: &str, path: &str| {
        fs::create_dir_all(folder.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(folder.path(target), folder.path(path)).unwrap();
    };
    link("a/graphics", "out/graphics");
    folder.ok("build a/tower.toml -o out --force");
    // The release would have listed the file.
    let claim = format!("{:08x} graphics/mine.png\n", crc32fast::hash(b"mine"));
    folder.write("out/.rndtower", &(folder.text("out/.rndtower") + &claim));
    folder.ok("build b/tower.toml -o out");
    assert_eq!(folder.text("a/graphics/mine.png"), "mine");

    link("a", "alias");
    changes_nothing(&folder, "convert a/cave.rnd alias/cave.rnd", INPUT);
    for (path, command, words) in [
        ("set/001.level", "build b/tower.toml -o set", FOREIGN),
        ("set.zip", "build b/tower.toml -o set.zip", FOREIGN),
        ("fresh/tower.toml", "new fresh", "exists already"),
    ] {
        link("nowhere", path);
        changes_nothing(&folder, command, words);
        assert!(folder.path(path).is_symlink());
    }
}

#[test]
fn builds_into_a_new_folder_take_turns() {
    let folder = two_projects();
    folder.write("a/tower.toml", "[[floor]]\nfile = 'cave.rnd'\ncount = 30");
    folder.write("b/tower.toml", "[[floor]]\nfile = 'cave.rnd'\ncount = 20");
    let build =
        |project: &str, out: &str| format!("build {project}/tower.toml --no-tapes -o {out}");
    let whole = ["a", "b"].map(|project| {
        folder.ok(&build(project, &format!("whole/{project}")));
        folder.files(&format!("whole/{project}"))
    });
    for round in 0..5 {
        let out = format!("{round}/set");
        let builds = ["a", "b", "a", "b"]
            .map(|it| folder.command(&build(it, &out)).stdout(Stdio::null()).spawn().unwrap());
        assert_eq!(builds.map(|mut it| it.wait().unwrap().success()), [true; 4]);
        assert!(whole.contains(&folder.files(&out)), "two sets are mixed");
    }
}

#[test]
fn a_build_waits_for_the_lock() {
    let folder = two_projects();
    folder.write("out/.rndtower.lock", "");
    let lock = File::open(folder.path("out/.rndtower.lock")).unwrap();
    lock.lock().unwrap();
    let mut build =
        folder.command("build b/tower.toml -o out").stdout(Stdio::null()).spawn().unwrap();
    folder.ok("build b/tower.toml -o free");
    folder.ok("build b/tower.toml -o free");
    assert!(!folder.path("out/001.level").exists());
    drop(lock);
    assert!(build.wait().unwrap().success());
    assert!(folder.files("out") == folder.files("free"));
}
