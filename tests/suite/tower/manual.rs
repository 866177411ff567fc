//! The examples in the manual's pages on chunks and manifests.

use super::Project;
use crate::support::project;

/// The fenced blocks of `page` that are in `language`.
fn examples(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(project(page)).unwrap().replace('\r', "");
    let fenced = text.split("```").skip(1).step_by(2);
    let found: Vec<_> =
        fenced.filter_map(|block| block.strip_prefix(language)).map(str::to_owned).collect();
    assert!(!found.is_empty(), "{page} has examples");
    found
}

#[test]
fn every_chunk_builds() {
    for example in examples("docs/chunks.md", "chunk") {
        let name = example.split("\nchunk ").nth(1).unwrap().split(' ').next().unwrap();
        let set =
            Project::new(&example, &format!("[tower]\ncopier = 'lanes'\nrows = [['{name}']]"))
                .build(1);
        assert_eq!(set.levels[0].rooms[0].chunk, name);
    }
}

#[test]
fn every_manifest_builds() {
    let chunks = std::fs::read_to_string(project("chunks/small/small.chunk")).unwrap();
    for example in examples("docs/manifest.md", "toml") {
        let project = Project::new(&chunks, "");
        project.write("tower.toml", &example.replace("\"chunks\"", "\"rooms.chunk\""));
        assert_eq!(project.build(1).levels.len(), 3);
    }
}
