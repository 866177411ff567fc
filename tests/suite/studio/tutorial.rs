//! The tutorial, followed step by step.

use super::Folder;
use crate::support::project;

/// Runs each `sh` block, and applies each `diff` block to the file in its first line.
#[test]
#[cfg(unix)]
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
                // It never ends, and has a test of its own.
                ("rndtower", command) if command.contains("--watch") => {}
                ("rndtower", command) => {
                    let run = folder.as_user(command, &[]);
                    assert!(run.status == 0 && run.stderr.is_empty(), "{line}\n{}", run.stderr);
                    commands += 1;
                }
                _ => panic!("the test cannot run `{line}`"),
            }
        }
    }
    assert!(commands >= 10 && edits >= 3 && folder.path("home/started").exists());
}
