//! Zip files and the designer's artwork.

use std::io::{Cursor, Read};

use super::Folder;

#[test]
fn a_zip_has_the_form_that_the_game_installs() {
    let folder = Folder::tower("", "rows = [['exit'], ['start']]");
    folder.write("graphics/walls/mine.png", "pixels");
    folder.write("graphics/.thumbnail", "hidden");
    folder.write("music/theme.mod", "notes");
    folder.ok("build tower.toml -o out");
    folder.ok("build tower.toml -o my_set.zip");
    let bytes = folder.read("my_set.zip");
    let mut zip = zip::ZipArchive::new(Cursor::new(&bytes)).unwrap();
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let (mut entry, mut content) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        let name = entry.name().unwrap().strip_prefix("my_set/").unwrap().to_owned();
        assert!(entry.is_dir() || content == folder.read(&format!("out/{name}")), "{name}");
        names.push(name);
    }
    names.retain(|name| !name.starts_with("tapes/"));
    let expected = "|001.level|graphics/|graphics/walls/|graphics/walls/mine.png|levelinfo.conf|music/|music/theme.mod";
    assert_eq!(names.join("|"), expected);

    folder.ok("build tower.toml -o my_set.zip");
    assert_eq!(folder.read("my_set.zip"), bytes);
    folder.write("theirs.zip", "precious");
    folder.refuses("build tower.toml -o theirs.zip", "was not written by rndtower");
    assert_eq!(folder.text("theirs.zip"), "precious");
}

#[test]
fn artwork_that_the_game_would_lose_or_that_is_too_large_is_refused() {
    let folder = Folder::with(&[
        ("tower.toml", "[[floor]]\nfile = 'cave.rnd'"),
        ("cave.rnd", "map {\n|@.E|\n}"),
        ("graphics/graphicsinfo.conf", "\u{feff}sand: mine.png"),
    ]);
    folder.refuses("build tower.toml -o out", "so the game loses `sand`");
    // The sizes are judged before the first file is read, and so before its fault is found.
    for name in ["graphics/x.png", "graphics/y.png"] {
        std::fs::File::create(folder.path(name)).unwrap().set_len(600 << 20).unwrap();
    }
    folder.refuses("build tower.toml -o out", "y.png, the set's artwork is larger than 1024 MB");
}
