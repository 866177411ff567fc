//! Pictures and sounds by name.

use rndtower::element::Element;
use rndtower::format::LevelInfo;

use super::{BUILD, assert_refused, built, custom_at, one_room};
use crate::support::{Folder, described, picture};

/// The file that the set's configuration of `kind` lists under `key`.
fn listed(folder: &Folder, kind: &str, key: &str) -> Option<Vec<u8>> {
    let configuration = LevelInfo::from_bytes(&folder.read(&format!("out/{kind}/{kind}info.conf")));
    Some(folder.read(&format!("out/{kind}/{}", configuration.get(key)?)))
}

#[test]
fn an_element_keeps_its_look_on_every_floor() {
    let room = |element: &str| {
        format!(
            "chunk a {{ role = start; element it {{ {element} }}; legend {{ 'i' = it }}\n|i@E|\n}}"
        )
    };
    let floor = |file: &str| format!("[[floor]]\nchunks = ['{file}']\ntower.rows = [['a']]\n");
    let manifest = ["one/a.chunk", "b.chunk", "plain.chunk", "one/a.chunk"].map(floor).concat();
    let folder = Folder::with(&[
        ("tower.toml", &(manifest + "[[floor]]\nchunks = []\n[floor.dungeon]\nrooms = 5")),
        ("one/a.chunk", &room("graphic = \"it.png\"; frame_delay = 7; animation = once")),
        ("b.chunk", &room("graphic = \"it.png\"; sound.pushing = \"it.wav\"")),
        ("plain.chunk", &room("")),
        ("it.wav", "RIFF"),
        ("graphics/graphicsinfo.conf", "custom_2: mine.png\n"),
        ("graphics/mine.png", "mine"),
    ]);
    let (lever, ladder) = (picture(96, 32), picture(16, 16));
    folder.write("one/it.png", &lever);
    folder.write("it.png", &ladder);
    folder.ok(BUILD);

    let shown = [1, 2, 3, 4].map(|floor| {
        let level = folder.level(&format!("out/00{floor}.level"));
        custom_at(&level, 1, 1).graphic.get().unwrap_or(described(&level, "it")[0])
    });
    let pictures = shown.map(|it| listed(&folder, "graphics", it.token()));
    assert_eq!(pictures, [Some(lever.clone()), Some(ladder), None, Some(lever)]);
    assert_eq!(listed(&folder, "graphics", "custom_2").unwrap(), b"mine");
    assert!(listed(&folder, "graphics", "custom_256").is_some());
    assert_eq!(listed(&folder, "sounds", &format!("{}.pushing", shown[1])).unwrap(), b"RIFF");
    let graphics = LevelInfo::from_bytes(&folder.read("out/graphics/graphicsinfo.conf"));
    let values = ["frames", "tile_size", "delay", "anim_mode"]
        .map(|key| graphics.get(&format!("{}.{key}", shown[0])).unwrap());
    assert_eq!(values, ["3", "32", "7", "linear"]);
}

#[test]
fn the_copies_of_a_room_and_its_lookalikes_share_one_picture() {
    let vault = "element lever { graphic = \"it.png\" }; element bars { graphic = lever }
        legend { 'l' = lever; 'H' = bars }";
    let folder = super::stitched(vault, 5);
    folder.write("it.png", &picture(32, 32));
    let level = built(&folder);
    let wearers = [described(&level, "lever"), described(&level, "bars")].concat();
    let shown = wearers.iter().map(|&it| level.custom(it).unwrap().graphic.get());
    assert_eq!(Vec::from_iter(shown), [Some(Element::custom(1)); 6]);
    assert_eq!(folder.files("out/graphics").len(), 2);
}

#[test]
fn a_set_has_only_the_folders_that_it_needs() {
    let elements = "element shown { graphic = \"it.png\" }
        element heard { graphic = emerald; sound.collecting = \"it.wav\" }";
    let folder = one_room(elements, "");
    folder.write("it.png", &picture(32, 32));
    folder.write("it.wav", "RIFF");
    folder.ok(BUILD);
    assert!(!folder.path("out/graphics").exists() && !folder.path("out/sounds").exists());
    folder.edit("rooms.chunk", "'a' = wall", "'a' = shown");
    folder.ok(BUILD);
    assert!(folder.path("out/graphics").exists() && !folder.path("out/sounds").exists());
    folder.edit("rooms.chunk", "'b' = wall", "'b' = heard");
    folder.ok(BUILD);
    assert!(folder.text("out/graphics/graphicsinfo.conf").contains("custom_2.clone_from: emerald"));

    // What a build leaves in the project's own folder changes nothing in the next.
    folder.ok("build tower.toml -o . --no-tapes");
    folder.ok("build tower.toml -o . --no-tapes");
    assert_eq!(folder.files("graphics"), folder.files("out/graphics"));
}

#[test]
fn faulty_artwork_is_named() {
    let cases = [
        ("graphic = \"none.png\"", "cannot read"),
        ("graphic = \"odd.png\"", "odd.png is 40 × 32 pixels"),
        ("graphic = \"tower.toml\"", "not a whole PNG"),
        ("graphic = \"it.png\"; frames = 3", "has 2 frames, not 3"),
        ("graphic = \"it.png\"; graphic = wall", "`graphic` appears twice"),
        ("graphic.movin = \"it.png\"", "did you mean `moving`"),
        ("frame_delay = 3", "needs a picture"),
        ("sound = \"it.wav\"", "after the dot comes one of"),
        ("sound.moving = \"it.png\"", "is not a sound"),
    ];
    for (keys, words) in cases {
        let folder = one_room(&format!("element it {{ {keys} }}"), "");
        folder.write("it.png", &picture(64, 32));
        folder.write("odd.png", &picture(40, 32));
        assert_refused(&folder, &[words, "rooms.chunk:1"]);
    }
}
