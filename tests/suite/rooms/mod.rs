//! Rooms that stand on their own: what a chunk brings along, and where it can come from.

mod artwork;
mod copied;
mod elements;
mod envelopes;
mod images;
mod slips;
mod sources;

use rndtower::grid::Pos;
use rndtower::level::{CustomElement, Level};
use serde_json::Value;

use crate::support::Folder;

const BUILD: &str = "build tower.toml -o out --no-tapes";

/// A project whose one room has `legend` for the cells `a`, `b` and `c`, at 1,1 to 3,1.
fn one_room(definitions: &str, legend: &str) -> Folder {
    let legend = format!("legend {{ 'a' = wall; 'b' = wall; 'c' = wall }}\nchunk one {{ {legend}");
    let chunks = format!("{definitions}\n{legend}\nrole = start\n|abc|\n|@.E|\n}}");
    Folder::project(&chunks, "[tower]\nrows = [['one']]")
}

/// A row of `rooms`, of which all but the two ends are a `vault` that draws `l` and `H`.
fn stitched(vault: &str, rooms: u32) -> Folder {
    let chunks = format!(
        "legend {{ '>' = male_connector; '<' = female_connector }}
        chunk home {{ role = start\n|###|\n|#@>|\n|###|\n}}
        chunk vault {{ {vault}\n|#lH#|\n|<..>|\n|####|\n}}
        chunk end {{ role = exit\n|###|\n|<.E|\n|###|\n}}"
    );
    Folder::project(&chunks, &format!("[stitch]\nrotate = false\nrooms = {rooms}"))
}

fn built(folder: &Folder) -> Level {
    folder.ok(BUILD);
    folder.level("out/001.level")
}

/// The rooms of the first level in the build's report.
fn rooms(folder: &Folder) -> Vec<Value> {
    let report = folder.ok(&format!("{BUILD} --json")).json();
    report["levels"][0]["rooms"].as_array().unwrap().clone()
}

fn custom_at(level: &Level, x: i32, y: i32) -> &CustomElement {
    level.custom(level.map[Pos::new(x, y)]).expect("the cell holds a custom element")
}

#[track_caller]
fn assert_refused(folder: &Folder, words: &[&str]) {
    folder.run(BUILD).says(2, words);
}
