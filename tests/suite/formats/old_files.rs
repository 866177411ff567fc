//! Level files of every old version with arbitrary values, and having the game save them again.
//! `examples/record_fixtures.rs` shares this.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rndtower::element::Element;

/// The versions on either side of each rule that the game has for old levels.
#[rustfmt::skip]
pub const VERSIONS: [[u8; 4]; 32] = [
    [1, 0, 0, 0], [1, 2, 0, 0], [1, 4, 0, 0], [2, 0, 0, 0], [2, 0, 1, 0], [2, 1, 1, 0], [2, 2, 0, 0], [2, 2, 0, 7],
    [3, 0, 0, 0], [3, 0, 1, 0], [3, 0, 2, 0], [3, 0, 8, 0], [3, 1, 0, 0], [3, 1, 0, 1], [3, 1, 1, 0], [3, 2, 0, 4],
    [3, 2, 0, 5], [3, 2, 0, 7], [3, 2, 3, 0], [3, 2, 5, 0], [3, 2, 6, 0], [4, 1, 0, 0], [4, 1, 1, 0], [4, 1, 1, 1],
    [4, 2, 2, 0], [4, 2, 3, 0], [4, 2, 3, 1], [4, 2, 3, 2], [4, 3, 2, 3], [4, 3, 8, 2], [4, 4, 1, 0], [4, 4, 1, 3],
];

struct FileGenerator {
    rng: ChaCha8Rng,
    out: Vec<u8>,
}

impl FileGenerator {
    fn below(&mut self, limit: u32) -> u32 {
        self.rng.random_range(0..limit)
    }

    /// Appends a value for each letter: a flag, a byte, a word, an element of one byte or of two,
    /// a custom element, a set of four, a page's index, a name, or a zero.
    fn put(&mut self, layout: &str) {
        for letter in layout.chars().filter(|c| *c != ' ') {
            let (value, width) = match letter {
                'f' => (self.below(2), 1),
                'b' => (self.below(256), 1),
                'w' => (self.below(0x8000), 2),
                'e' => (self.below(256), 1),
                'E' => (self.below(1597), 2),
                'C' => (360 + self.below(4), 2),
                's' => (self.below(16), 1),
                'p' => ([0, 3, 31, 255][self.below(4) as usize], 1),
                '0' => (0, 1),
                'n' => {
                    let name = format!("name {}\0stale", self.below(100));
                    self.out.extend(format!("{name:\0<32}").bytes());
                    continue;
                }
                _ => panic!("no such letter: {letter}"),
            };
            self.out.extend(&value.to_be_bytes()[4 - width..]);
        }
    }

    fn made(&mut self, start: &[u8], layout: &str) -> Vec<u8> {
        self.out = start.to_vec();
        self.put(layout);
        std::mem::take(&mut self.out)
    }

    fn envelope(&mut self) -> Vec<u8> {
        let text: Vec<u8> = (0..60).map(|_| b"ab\xe4 \n\n"[self.below(6) as usize]).collect();
        let start = [2, 108 + self.below(4) as u8, 0, 60, 1 + self.below(3) as u8, 9];
        [self.made(&start, &"0".repeat(10)), text].concat()
    }

    fn definitions(&mut self) -> Vec<u8> {
        let area = "E".repeat(9);
        let change = format!("bbbb E www E ffff bb {area}");
        let cus3 = format!("C n bbbb 0000000 fE bb wwww bbbb {area} {change} b {}", "0".repeat(15));
        let page = format!("{change} f ss p f bbw b");
        let cus4 = [
            self.made(&[], "C n bbbb 0000"),
            self.made(
                &[2],
                &format!("wwf fE bb bbbb ww bbbb b {area} EEb bb s bbb 0 {page} {page}"),
            ),
        ];
        let count = 1 + self.below(16) as u8;
        let grp1 = [
            self.made(&[2, 113], "n"),
            self.made(&[count], &format!("fE b 000 {}", "E".repeat(16))),
        ];
        let conf = [
            (1, "b"),
            (9, "f"),
            (10, "f"),
            (11, "f"),
            (12, "f"),
            (13, "f"),
            (65, "E"),
            (66, "E"),
            (67, "E"),
        ];
        [
            chunk(b"CUS1", &self.made(&[0, 2], "Cbbbb Cbbbb")),
            chunk(b"CUS2", &self.made(&[0, 1], "CE")),
            chunk(b"CUS3", &self.made(&[0, 1], &cus3)),
            chunk(b"CUS4", &cus4.concat()),
            chunk(b"GRP1", &grp1.concat()),
            chunk(b"CONF", &conf.map(|(tag, value)| self.made(&[0, 80, tag], value)).concat()),
        ]
        .concat()
    }
}

pub fn old_level(seed: usize) -> Vec<u8> {
    let mut maker = FileGenerator { rng: ChaCha8Rng::seed_from_u64(seed as u64), out: Vec::new() };
    let version = VERSIONS[seed % VERSIONS.len()];
    let has_first_line = version[0] == 1;
    let wide =
        version[0] > 1 || (version[1] > 0 && (seed / VERSIONS.len() + seed).is_multiple_of(2));
    let cell = if wide { "E" } else { "e" };
    let head = [
        maker.made(&[12, 9], &format!("ww n {} {} bbb e ff", "b".repeat(16), "e".repeat(36))),
        maker.made(&[wide.into()], "f 0 ff bbbb b fffff 0"),
    ]
    .concat();
    let body = maker.made(&[], &cell.repeat(12 * 9));
    let mut file = match has_first_line {
        true => format!("ROCKSNDIAMONDS_LEVEL_FILE_VERSION_1.{}\n", version[1]).into_bytes(),
        false => [b"RND1\0\0\0\0CAVE".to_vec(), chunk(b"VERS", &[[2, 0, 0, 0], version].concat())]
            .concat(),
    };
    if version == [1, 0, 0, 0] {
        return [file, head, body].concat();
    }
    let declaring = |name: &[u8; 4], size: usize, content: &[u8]| {
        [name, &(size as u32).to_be_bytes(), content].concat()
    };
    let count = 1 + maker.below(8) as u8;
    let contents = maker.made(&[11, count, 0, 0], &cell.repeat(72));
    file.extend(declaring(b"HEAD", 80, &head));
    file.extend(chunk(b"AUTH", &maker.made(&[], "n")));
    file.extend(declaring(b"CONT", if has_first_line { 76 } else { 148 }, &contents));
    file.extend(declaring(b"BODY", if has_first_line { 108 } else { 216 }, &body));
    if !has_first_line {
        let owner = [Element::YAMYAM, Element::BD_AMOEBA][maker.below(2) as usize].number() as u8;
        file.extend(chunk(
            b"CNT2",
            &maker.made(&[0, owner, count, 3, 3], &("0".repeat(11) + &"E".repeat(72))),
        ));
        file.extend(chunk(b"CNT3", &maker.envelope()));
        file.extend(maker.definitions());
    }
    file
}

pub fn chunk(name: &[u8; 4], content: &[u8]) -> Vec<u8> {
    [name, &(content.len() as u32).to_be_bytes(), content].concat()
}

/// Where the file of `seed` is kept as the game saved it.
pub fn recording(seed: usize) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(format!("tests/suite/formats/old_levels/{seed:02}.level.gz"))
}

/// Has the game load each of `levels` and save it again.
pub fn resaved_by_the_game(levels: &[Vec<u8>], info: &str, home: &Path) -> PathBuf {
    let game =
        PathBuf::from(std::env::var_os("RND_ENGINE").expect("RND_ENGINE names the game's binary"));
    let set = home.join("levels/old");
    fs::create_dir_all(&set).unwrap();
    fs::create_dir_all(home.join(".rocksndiamonds")).unwrap();
    fs::write(home.join(".rocksndiamonds/serversetup.conf"), "use_api_server: false\n").unwrap();
    let info = format!(
        "levels: {}\nfirst_level: 0\nfilename: %03d.old\nfiletype: rnd\n{info}",
        levels.len()
    );
    fs::write(set.join("levelinfo.conf"), info).unwrap();
    for (number, bytes) in levels.iter().enumerate() {
        fs::write(set.join(format!("{number:03}.old")), bytes).unwrap();
    }
    let run = Command::new(&game)
        .current_dir(game.parent().unwrap())
        .envs([("SDL_VIDEODRIVER", "dummy"), ("SDL_AUDIODRIVER", "dummy")])
        .env("HOME", home)
        .args([
            "--levels".as_ref(),
            home.join("levels").as_os_str(),
            "-e".as_ref(),
            "convert old".as_ref(),
        ])
        .output()
        .unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    set
}
