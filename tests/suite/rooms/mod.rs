//! Rooms that stand on their own: what a chunk brings along, and where it can come from.

mod artwork;
mod copied;
mod elements;
mod envelopes;
mod example;
mod images;
mod slips;
mod sources;

use rndtower::diag::Diagnostics;
use rndtower::element::Element;
use rndtower::grid::Pos;
use rndtower::level::{CustomElement, Level};
use rndtower::{BuildOptions, LevelSet, Manifest};
use serde_json::Value;

use crate::support::Folder;

const BUILD: &str = "build tower.toml -o out --no-tapes";

/// A project of `chunks`, whose manifest goes on with `layout`.
fn project(chunks: &str, layout: &str) -> Folder {
    let manifest = format!("chunks = ['rooms.chunk']\n{layout}");
    Folder::with(&[("rooms.chunk", chunks), ("tower.toml", &manifest)])
}

/// A project whose one room has `legend` for the cells `a`, `b` and `c`, at 1,1 to 3,1.
fn one_room(definitions: &str, legend: &str) -> Folder {
    let legend = format!("legend {{ 'a' = wall; 'b' = wall; 'c' = wall }}\nchunk one {{ {legend}");
    let chunks = format!("{definitions}\n{legend}\nrole = start\n|abc|\n|@.E|\n}}");
    project(&chunks, "[tower]\nrows = [['one']]")
}

/// A row of `rooms`, of which all but the two ends are a `vault` that draws `l` and `H`.
fn stitched(vault: &str, rooms: u32) -> Folder {
    let chunks = format!(
        "legend {{ '>' = male_connector; '<' = female_connector }}
        chunk home {{ role = start\n|###|\n|#@>|\n|###|\n}}
        chunk vault {{ {vault}\n|#lH#|\n|<..>|\n|####|\n}}
        chunk end {{ role = exit\n|###|\n|<.E|\n|###|\n}}"
    );
    project(&chunks, &format!("[stitch]\nrotate = false\nrooms = {rooms}"))
}

/// A grey PNG.
fn picture(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, width, height).write_header().unwrap();
    writer.write_image_data(&vec![128; (width * height) as usize]).unwrap();
    writer.finish().unwrap();
    bytes
}

/// The set, without tapes.
fn build_with_seed(folder: &Folder, seed: u64) -> LevelSet {
    let (mut options, mut diagnostics) = (BuildOptions::default(), Diagnostics::new());
    (options.no_tapes, options.seed) = (true, Some(seed));
    let manifest = Manifest::load(&folder.path("tower.toml"), &mut diagnostics);
    let set = manifest.and_then(|it| rndtower::build(&it, &options, &mut diagnostics));
    set.unwrap_or_else(|error| panic!("{error}"))
}

fn build(folder: &Folder) -> LevelSet {
    build_with_seed(folder, 1)
}

fn built(folder: &Folder) -> Level {
    folder.ok(BUILD);
    folder.level("out/001.level")
}

/// The rooms of the first level in the build's report.
fn rooms(folder: &Folder) -> Vec<Value> {
    let report: Value =
        serde_json::from_str(&folder.ok(&format!("{BUILD} --json")).stdout).unwrap();
    report["levels"][0]["rooms"].as_array().unwrap().clone()
}

fn custom_at(level: &Level, x: i32, y: i32) -> &CustomElement {
    level.custom(level.map[Pos::new(x, y)]).expect("the cell holds a custom element")
}

fn described(level: &Level, description: &str) -> Vec<Element> {
    let customs = level.defined_customs();
    let alike = customs.filter(|(_, it)| it.description.as_deref() == Some(description));
    alike.map(|(element, _)| element).collect()
}

#[track_caller]
fn assert_refused(folder: &Folder, words: &[&str]) {
    let run = folder.run(BUILD);
    assert!(run.status == 2 && words.iter().all(|it| run.stderr.contains(it)), "{}", run.stderr);
}
