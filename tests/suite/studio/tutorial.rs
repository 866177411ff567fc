//! The tutorial, followed step by step, and the examples of the pages that it leads to.

use super::Folder;
use crate::support::project;

/// A watching build never ends, and has a test of its own.
fn run(folder: &Folder, command: &str) {
    let run = folder.as_user(&command.replace(" --watch", ""), &[]);
    assert!(run.status == 0 && run.stderr.is_empty(), "{command}\n{}", run.stderr);
}

#[test]
fn the_examples_of_previews_and_playing_work() {
    let folder = Folder::seeded_starter("tower");
    folder.edit("tower.toml", "chunks = ", "levels = 2\nchunks = ");
    folder.add_game("bin/rocksndiamonds");
    folder.ok("build tower.toml -o out");
    for (page, from, to) in [("previews", "#", "\0"), ("commands", "## Playing", "## Why")] {
        let text = std::fs::read_to_string(project(&format!("docs/{page}.md"))).unwrap();
        let text = text.split_once(from).unwrap().1.split(to).next().unwrap();
        // Those that need a game's artwork have tests of their own.
        let lines = text.lines().filter(|it| !it.contains("--game ~"));
        let examples = Vec::from_iter(lines.filter_map(|it| it.strip_prefix("rndtower ")));
        assert!(examples.len() >= 5);
        examples
            .iter()
            .for_each(|line| run(&folder, line.split(['#', '>']).next().unwrap().trim()));
    }
}

/// Runs each `sh` block, and applies each `diff` block to the file in its first line.
#[test]
fn the_tutorial_works_as_written() {
    let tutorial = std::fs::read_to_string(project("docs/tutorial.md")).unwrap();
    let mut folder = Folder::with(&[]);
    let (mut commands, mut edits) = (0, 0);
    for block in tutorial.split("```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        if kind == "diff" {
            let (file, change) = body.strip_prefix("--- ").unwrap().split_once('\n').unwrap();
            let side = |other| {
                let lines = change.lines().filter(|line| !line.starts_with(other));
                lines.map(|line| line.get(1..).unwrap_or("")).collect::<Vec<_>>().join("\n")
            };
            folder.edit(file, &side('+'), &side('-'));
            edits += 1;
        }
        for line in body.lines().filter(|_| kind == "sh") {
            match line.split(" #").next().unwrap().trim().split_once(' ').unwrap() {
                ("cd", inner) => {
                    let entered = Folder::with(&[]);
                    std::fs::rename(folder.path(inner), entered.path("")).unwrap();
                    folder = entered;
                    folder.add_game("bin/rocksndiamonds");
                }
                ("rndtower", command) => {
                    run(&folder, command);
                    commands += 1;
                }
                _ => panic!("the test cannot run `{line}`"),
            }
        }
    }
    assert!(commands >= 10 && edits >= 3 && folder.path("home/started").exists());
}
