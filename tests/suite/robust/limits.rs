//! Each stated limit is refused with its number.

use super::BUILD;
use crate::support::Folder;

const ROOMS: &str = "chunks/rooms.chunk";

fn refuses_with(layout: &str, file: &str, contents: &(impl AsRef<[u8]> + ?Sized), words: &str) {
    let folder = Folder::starter(layout);
    folder.write(file, contents);
    folder.refuses(BUILD, words);
}

#[test]
fn file_size() {
    let huge = vec![b' '; (16 << 20) + 1];
    refuses_with("tower", ROOMS, &huge, "larger than 16 MB");
    refuses_with("tower", ROOMS, &"a\n".repeat(1_000_001), "more than 2000000 words");
    let folder = Folder::with(&[("tower.toml", "[dungeon]\nwalls = 'huge.png'")]);
    folder.write("huge.png", &huge);
    for command in [BUILD, "inspect huge.png", "sim huge.png", "verify huge.png"] {
        folder.refuses(command, "larger than 16 MB");
    }
}

#[test]
fn image_size() {
    let mut header = Vec::new();
    let mut writer = png::Encoder::new(&mut header, 60_000, 60_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0]).unwrap();
    drop(writer);
    refuses_with("stitch", "rooms.png", &header, "within 8192 × 8192");

    let room = |n| format!(r#""r{n}": {{ "location": [0, 0, 126, 126], "type": "spawn" }}"#);
    let rooms = (0..300).map(room).collect::<Vec<_>>().join(",");
    let json = format!(r#""my_map": {{ "path": "rooms.png", "rooms": {{ {rooms} }} }}"#);
    refuses_with("stitch", "rooms.json", &json, "the limit is 4000000");
}

#[test]
fn chunk_size() {
    let chunk = |row: String, rows| format!("chunk a {{\n{}}}", format!("|{row}|\n").repeat(rows));
    refuses_with("tower", ROOMS, &chunk(".".repeat(129), 1), "at most 128 × 128 cells");
    refuses_with("tower", ROOMS, &chunk(".".into(), 129), "at most 128 × 128 cells");
    refuses_with("tower", ROOMS, &chunk("1#".repeat(40), 3), "and the limit is 64");
}

#[test]
fn nesting() {
    refuses_with("tower", ROOMS, &"a {\n".repeat(100_000), "more than 16 deep");
    refuses_with("tower", "tower.toml", &format!("a = {}", "[".repeat(100_000)), "recurs");
    refuses_with("stitch", "rooms.json", &"[".repeat(100_000), "nesting");
    let deepest = format!(r#""my_map": {}{}"#, "[".repeat(500), "]".repeat(500));
    refuses_with("stitch", "rooms.json", &deepest, "expected an object");
}

#[test]
fn groups_in_groups() {
    let cycle = "group a { members = b }\ngroup b { members = rock, a }";
    refuses_with("tower", "chunks/groups.chunk", cycle, "group `a` contains itself");

    // Written out, the first of these has 16 to the power of 31 members.
    let group =
        |n| format!("group g{n} {{ members = {} }}\n", vec![format!("g{}", n + 1); 16].join(", "));
    let groups = (1..32).map(group).collect::<String>() + "group g32 { members = sand }\n";
    let rows = "{\n|@%E|\n}\nlegend { '%' = g1 }\n";
    let folder = Folder::with(&[
        ("a.chunk", &format!("chunk a {rows}{groups}")),
        ("a.rnd", &format!("map {rows}{groups}")),
        ("loop.rnd", &format!("map {rows}group g1 {{ members = g1, g1, sand }}")),
        ("tower.toml", "chunks = 'a.chunk'\n[tower]\nrows = [['a']]\ncopier = 'lanes'"),
    ]);
    assert!(folder.ok("build tower.toml -o out").stdout.contains("won in"));
    for command in ["inspect a.rnd", "solve a.rnd", "inspect loop.rnd", "sim loop.rnd"] {
        folder.ok(command);
    }
}

#[test]
fn frames_and_seeds() {
    let folder = Folder::starter("stitch");
    folder.ok(BUILD);
    for (command, words) in [
        ("sim out/001.level --keys .127500001", "more than 127500000 frames"),
        ("render out/001.level --keys .1000001 -o a.gif", "at most 1000000 frames"),
        ("render out/001.level --frame 1000001 -o a.png", "1000000"),
        ("render out/001.level --seeds 401 -o a.png", "400"),
        ("verify tower.toml --seeds 1000001", "from 1 to 1000000 seeds"),
    ] {
        folder.refuses(command, words);
    }
    for command in ["sim", "solve", "render -o a.png", "verify --copy 0,0,1x1=1,1"] {
        folder.refuses(&format!("{command} out/001.level --seed 0"), "use 1 or more");
    }
}
