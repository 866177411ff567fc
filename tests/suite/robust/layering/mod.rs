//! The folders of `src` depend on each other one way, and no files import each other in a cycle.

mod imports;

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{files_under, project};
use imports::{Dependencies, dependencies, module_of};

/// A folder may use only those before it. `cli` is the binary.
const LAYERS: [&str; 22] = [
    "model",
    "diag",
    "files",
    "format",
    "sim",
    "source",
    "inspect",
    "solve",
    "contracts",
    "map",
    "layout",
    "backend",
    "check",
    "artwork",
    "driver",
    "verify",
    "render",
    "play",
    "watch",
    "starter",
    "testing",
    "cli",
];

/// Uses that the order allows and the design does not: a layout reads contracts, and never plays.
const FORBIDDEN: [(&str, &str); 2] = [("layout", "sim"), ("layout", "solve")];

fn crate_dependencies() -> Dependencies {
    let src = project("src");
    let mut sources = BTreeMap::new();
    for path in files_under(&src, ".rs").into_iter().filter(|it| *it != src.join("main.rs")) {
        let name = path.strip_prefix(&src).unwrap().to_string_lossy().replace('\\', "/");
        sources.insert(name, std::fs::read_to_string(path).unwrap());
    }
    let found = dependencies(&sources);
    let count: usize = found.values().map(BTreeSet::len).sum();
    assert!(count > 2 * sources.len(), "only {count} dependencies were found");
    found
}

/// A line for each use that breaks [`LAYERS`] or is [`FORBIDDEN`].
fn wrong_way_uses(dependencies: &Dependencies) -> Vec<String> {
    // `lib.rs` is in no folder, and comes after them all.
    let layer = |file: &str| {
        module_of(file).first().map_or((LAYERS.len(), "lib"), |folder| {
            let rank = LAYERS.iter().position(|layer| layer == folder);
            let rank = rank.unwrap_or_else(|| panic!("add `{folder}` to LAYERS"));
            (rank, LAYERS[rank])
        })
    };
    let mut lines = Vec::new();
    for (file, used) in dependencies {
        let (rank, folder) = layer(file);
        for other in used {
            let (other_rank, other_folder) = layer(other);
            if other_rank > rank || FORBIDDEN.contains(&(folder, other_folder)) {
                lines.push(format!("{file} uses {other}"));
            }
        }
    }
    lines
}

/// A line for each use that is part of a cycle. A file may use the modules that contain it, so that
/// a `mod.rs` can define the type that its children work on.
fn cyclic_uses(dependencies: &Dependencies) -> Vec<String> {
    let mut edges: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (file, used) in dependencies {
        let module = module_of(file);
        let outside = used.iter().filter(|other| !module.starts_with(&module_of(other)));
        edges.insert(file, outside.map(String::as_str).collect());
    }
    let mut lines = Vec::new();
    for (&file, used) in &edges {
        for &other in used {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![other]);
            while let Some(next) = pending.pop() {
                pending.extend(edges[next].iter().copied().filter(|&it| reached.insert(it)));
            }
            if reached.contains(file) {
                lines.push(format!("{file} uses {other}"));
            }
        }
    }
    lines
}

#[test]
fn a_folder_uses_only_the_layers_below_it() {
    let wrong = wrong_way_uses(&crate_dependencies());
    assert!(wrong.is_empty(), "these uses go the wrong way:\n{}", wrong.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    let cyclic = cyclic_uses(&crate_dependencies());
    assert!(cyclic.is_empty(), "these uses form cycles:\n{}", cyclic.join("\n"));
}

/// A small crate that keeps the rules, with each of `additions` appended to its file.
fn sample_with(additions: &[(&str, &str)]) -> Dependencies {
    let files = [
        ("lib.rs", "pub use sim::Field as Playfield;"),
        ("model/mod.rs", "pub struct Pos; pub use crate::sim::Field;"),
        ("sim/mod.rs", "pub use field::Field; use rules::Rules; pub struct Game(Field, Rules);"),
        ("sim/field.rs", "use crate::model::Pos; use super::Game; pub struct Field;"),
        ("sim/rules.rs", "use super::Field; pub struct Rules;"),
        ("sim/trace.rs", "use super::rules; pub fn line() -> rules::Rules { rules::Rules }"),
        ("layout/mod.rs", "#[cfg(test)] mod tests { use crate::sim::Game;\n}"),
    ];
    let mut sources: BTreeMap<String, String> =
        files.into_iter().map(|(file, text)| (file.to_owned(), text.to_owned())).collect();
    for &(file, text) in additions {
        sources.get_mut(file).unwrap().push_str(text);
    }
    dependencies(&sources)
}

#[test]
fn parents_re_exports_and_unit_tests_break_no_rule() {
    let sample = sample_with(&[]);
    assert_eq!(Vec::from_iter(&sample["sim/field.rs"]), ["model/mod.rs", "sim/mod.rs"]);
    assert_eq!((wrong_way_uses(&sample), cyclic_uses(&sample)), (vec![], vec![]));
}

#[test]
fn a_planted_cycle_is_found() {
    let sample = sample_with(&[("sim/field.rs", "fn f() { super::trace::line(); }")]);
    assert_eq!(
        cyclic_uses(&sample),
        [
            "sim/field.rs uses sim/trace.rs",
            "sim/rules.rs uses sim/field.rs",
            "sim/trace.rs uses sim/rules.rs",
        ]
    );
}

#[test]
fn a_planted_upward_use_is_found_however_it_is_written() {
    for text in [
        "use crate::sim::{field::Field as F};",
        "use crate::Playfield;",
        "use super::sim::field::*;",
        "fn f(_: Vec<Field>) {}",
        "fn f() { println!(\"{:?}\", crate::sim::Field); }",
    ] {
        let wrong = wrong_way_uses(&sample_with(&[("model/mod.rs", text)]));
        assert_eq!(wrong, ["model/mod.rs uses sim/field.rs"], "{text}");
    }
    let sample = sample_with(&[("layout/mod.rs", "use crate::sim::Game;")]);
    assert_eq!(wrong_way_uses(&sample), ["layout/mod.rs uses sim/mod.rs"]);
}
