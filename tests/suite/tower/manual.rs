//! The examples in the manual's pages on chunks and manifests.

use crate::support::{Folder, examples};

/// All chunks of the manual, which make one library.
fn library() -> String {
    examples("docs/chunks.md", "chunk").concat()
}

#[test]
fn every_chunk_is_drawn() {
    let project = Folder::project(&library(), "[tower]\nselect = 'random'\nchunks_per_column = 7");
    project.assert_proved();
    let report = project.run("verify tower.toml --seeds 100 --solve 0 --json").json();
    let chunks = report["floors"][0]["chunks"].as_array().unwrap();
    assert_eq!(chunks.len(), library().matches("\nchunk ").count());
    assert!(chunks.iter().all(|it| it["drawn"] != 0), "{chunks:?}");
}

#[test]
fn every_manifest_builds() {
    // A tower without identical neighbours needs a third chunk of one slot.
    let more = "chunk plain {\n|###.###|\n|#*...*#|\n|.......|\n|#.....#|\n|###.###|\n}";
    let floors = examples("docs/manifest.md", "toml").into_iter().map(|example| {
        let project = Folder::project(&(library() + more), "");
        project.write("tower.toml", &example.replace("\"chunks\"", "\"rooms.chunk\""));
        project.build(1).levels.len()
    });
    assert_eq!(Vec::from_iter(floors), [3, 1, 1, 3]);
}
