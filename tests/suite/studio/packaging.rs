//! Zip files, the designer's artwork, and building on every save.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::Folder;

#[test]
fn a_zip_has_the_form_that_the_game_installs() {
    let folder = Folder::baked_starter();
    folder.write("graphics/walls/mine.png", "pixels");
    folder.write("graphics/.thumbnail", "hidden");
    folder.write("music/theme.mod", "notes");
    folder.ok("build tower.toml -o out");
    folder.ok("build tower.toml -o my_set.zip");
    let bytes = folder.read("my_set.zip");
    let mut zip = zip::ZipArchive::new(Cursor::new(&bytes)).unwrap();
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let (mut entry, mut content) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        let name = entry.name().unwrap().strip_prefix("my_set/").unwrap().to_owned();
        assert!(entry.is_dir() || content == folder.read(&format!("out/{name}")), "{name}");
        names.push(name);
    }
    names.retain(|name| !name.starts_with("tapes/"));
    let expected = "|001.level|graphics/|graphics/walls/|graphics/walls/mine.png|levelinfo.conf|music/|music/theme.mod";
    assert_eq!(names.join("|"), expected);

    folder.ok("build tower.toml -o my_set.zip");
    assert_eq!(folder.read("my_set.zip"), bytes);
    folder.write("theirs.zip", "precious");
    folder.refuses("build tower.toml -o theirs.zip", "was not written by rndtower");
    assert_eq!(folder.text("theirs.zip"), "precious");
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn watching_rebuilds_on_each_save_and_outlives_a_fault() {
    let folder = Folder::baked_starter();
    let mut command = Command::new(env!("CARGO_BIN_EXE_rndtower"));
    command.current_dir(folder.path("")).args("build tower.toml -o out --watch".split(' '));
    let mut watcher =
        Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let stderr = BufReader::new(watcher.0.stderr.take().unwrap());
    std::thread::spawn(move || {
        stderr.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    let next_build = || {
        let lines =
            std::iter::repeat_with(|| lines.recv_timeout(Duration::from_secs(120)).unwrap());
        lines.take_while(|line| !line.starts_with("watching")).collect::<Vec<_>>().join("\n")
    };
    let results = || (folder.read("out/001.level"), folder.read("out.png"));

    next_build();
    let first = results();
    folder.edit("chunks/rooms.chunk", "|.*. @  .*.|", "|.*. @ % .*.|");
    let report = next_build();
    assert!(report.contains("rooms.chunk has changed") && report.contains("error"), "{report}");
    assert!(results() == first);
    folder.edit("chunks/rooms.chunk", "|.*. @ % .*.|", "|.D. @  .D.|");
    let report = next_build();
    assert!(report.contains("rooms.chunk has changed") && !report.contains("error"), "{report}");
    let second = results();
    assert!(second.0 != first.0 && second.1 != first.1);
    assert!(lines.recv_timeout(Duration::from_millis(500)).is_err(), "it watches its own results");
}
