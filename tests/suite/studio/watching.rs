//! Building on every save.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::Folder;

struct Watch {
    child: Child,
    lines: Receiver<String>,
}

impl Watch {
    /// Starts to watch, and waits for the first build.
    fn start(folder: &Folder, options: &str) -> Self {
        let mut command = folder.command(&format!("build tower.toml --watch {options}"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        let watch = Self { child, lines };
        watch.next_build();
        watch
    }

    fn next_build(&self) -> String {
        let lines =
            std::iter::repeat_with(|| self.lines.recv_timeout(Duration::from_secs(120)).unwrap());
        lines.take_while(|line| !line.starts_with("watching")).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    fn rebuilds(&self, changed: &str, fails: bool) {
        let report = self.next_build();
        assert!(report.contains(&format!("{changed} has changed")), "{report}");
        assert_eq!(report.contains("error"), fails, "{report}");
    }

    #[track_caller]
    fn rests(&self) {
        let line = self.lines.recv_timeout(Duration::from_millis(300));
        assert!(line.is_err(), "it builds again: {}", self.next_build());
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn each_save_is_built_and_a_fault_is_outlived() {
    let folder = Folder::seeded_starter("tower");
    let watch = Watch::start(&folder, "-o out");
    let results = || (folder.read("out/001.level"), folder.read("out.png"));
    let first = results();
    folder.edit("chunks/rooms.chunk", "|.*. @  .*.|", "|.*. @ % .*.|");
    watch.rebuilds("rooms.chunk", true);
    assert!(results() == first);
    folder.edit("chunks/rooms.chunk", "|.*. @ % .*.|", "|.D. @  .D.|");
    watch.rebuilds("rooms.chunk", false);
    let second = results();
    assert!(second.0 != first.0 && second.1 != first.1);
    watch.rests();
}

#[test]
fn new_and_missing_files_count_and_others_do_not() {
    let folder = Folder::seeded_starter("tower");
    let watch = Watch::start(&folder, "-o chunks/out --no-tapes");
    for unread in ["notes.json", "sketch.png", "chunks/notes.txt", "chunks/.rooms.chunk"] {
        folder.write(unread, "no source");
    }
    watch.rests();
    folder.write("chunks/deep/down/new.chunk", "// new");
    watch.rebuilds("new.chunk", false);
    fs::remove_file(folder.path("chunks/deep/down/new.chunk")).unwrap();
    watch.rebuilds("new.chunk", false);

    folder.write("ready/theme.mod", "notes");
    fs::rename(folder.path("ready"), folder.path("music")).unwrap();
    watch.rebuilds("music", false);
    assert_eq!(folder.text("chunks/out/music/theme.mod"), "notes");

    folder.edit("tower.toml", "[\"chunks\"]", "[\"chunks\", \"not/yet/there.chunk\"]");
    watch.rebuilds("tower.toml", true);
    folder.write("not/yet/there.chunk", "// there");
    watch.rebuilds("there.chunk", false);
    watch.rests();
}

#[test]
fn a_picture_outside_the_project_counts() {
    let (folder, elsewhere) = (Folder::seeded_starter("stitch"), Folder::with(&[]));
    elsewhere.write("far.png", &folder.read("rooms.png"));
    let far = serde_json::to_string(&elsewhere.path("far.png")).unwrap();
    folder.edit("rooms.json", "\"rooms.png\"", &far);
    folder.edit("tower.toml", "[level]", "levels = 2\n[level]");
    let watch = Watch::start(&folder, "-o . --no-tapes");
    watch.rests();
    fs::OpenOptions::new().write(true).open(elsewhere.path("far.png")).unwrap().set_len(9).unwrap();
    watch.rebuilds("far.png", true);
}
