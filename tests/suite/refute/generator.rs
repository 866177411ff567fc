//! Seeded libraries of small rooms, drawn at random from what designers use.

use std::fmt::Write;

use super::{Rng, wild};

const WIDTH: usize = 7;
const HEIGHT: usize = 5;

const HEAD: &str = "
legend {
    '^' = sp_port_up; '>' = sp_port_right; '<' = sp_port_left; '+' = sp_port_any
    'g' = sp_gravity_port_up; 'I' = tube_vertical
    'k' = dc_key_white; 'G' = dc_gate_white; 'e' = em_gate_1
    'A' = acid; 'L' = lamp; 'c' = sokoban_object; 'x' = sokoban_field_empty
    'u' = bug.up; 's' = spaceship.left; 'z' = spring; 'v' = speed_pill; 'w' = expandable_wall_horizontal
    '?' = emerald 1, sand 2; '%' = rock 1, sand 2; '$' = diamond 1, emerald 1
    '_' = empty_space 2, rock 1; '&' = bug 1, sand 3; ':' = empty_space 1, sand 1
    'H' = ladder; 'l' = lever; 'X' = bars; 'C' = crumble; 'T' = pad; 't' = landing
    'r' = drifter; 'K' = crate; 'M' = shuttle; 'V' = blinker; 'J' = spikes
    'W' = switchgate_switch_up; 'Z' = switchgate_closed
}
element ladder { properties = walkable inside, reachable despite gravity }
element lever { when switched by player: change to wall }
element bars { when change of lever: change to empty_space }
element crumble { when touched by player: change to empty_space }
element pad { properties = walkable over }
element landing { properties = walkable over; when player enters pad: change to player_1 }
element crate { properties = pushable }
element shuttle {
    properties = can move, deadly when colliding
    move_pattern = horizontal; start_direction = left
}
element drifter from shuttle { start_direction = random }
element blinker { properties = walkable over; after 24 frames: change to spikes }
element spikes { properties = deadly when running into; after 16 frames: change to blinker }
";

/// The symbols that each theme scatters inside a room, and those that it puts into doors.
const THEMES: [(&str, &str); 22] = [
    ("ooo*n~ ", " "),
    ("oo  ", "   "),
    ("^><+I", "^>< "),
    ("kGG", "G"),
    ("155e", "5"),
    ("AA *o", " "),
    ("BSusFUYR  ", ""),
    ("!!==b", "="),
    ("??%%$_&:", ":"),
    ("lXCKTt", "X"),
    ("MVJ  ", ""),
    ("Lcx ", ""),
    ("zvwqmg", ""),
    ("WZD*", ""),
    ("r   #", ""),
    ("N  ", ""),
    ("NO ", "N"),
    ("NOQ  ", ""),
    ("NQo!", " "),
    ("ij ", "i"),
    ("ijo!Y", "j"),
    ("**A ", "      "),
];

/// A chunk file and a manifest, which names the file `rooms.chunk`.
pub fn library(rng: &mut Rng) -> (String, String) {
    let themes: Vec<_> = (0..1 + rng.below(3)).map(|_| THEMES[rng.below(THEMES.len())]).collect();
    let gravity = rng.below(5) == 0;
    let mut inside: String = themes.iter().map(|theme| theme.0).collect();
    let mut doors: String = themes.iter().map(|theme| theme.1).chain(["...."]).collect();
    if gravity {
        inside += "HH ";
        doors += "HH";
    }
    let wall = if rng.below(3) == 0 { '=' } else { '#' };
    let (columns, rows) = [(1, 3), (1, 4), (1, 4), (1, 5), (2, 2), (4, 1)][rng.below(6)];
    let sides = [rows > 1, rows > 1, columns > 1, columns > 1];
    let style = Style { inside, doors, wall, gaps: rng.below(4), sides };

    let mut chunks = HEAD.to_owned() + &wild::elements(rng);
    let paths = (0..2 + rng.below(3)).map(|_| "path");
    let side = (columns > 1 && rows > 1).then_some("side");
    let roles: Vec<_> = ["start", "exit"].into_iter().chain(paths).chain(side).collect();
    for (index, role) in roles.into_iter().enumerate() {
        let mirror = rng.below(4) == 0;
        _ = writeln!(chunks, "chunk room_{index} {{ role = {role}; mirror = {mirror}");
        // Sparse ends and one plain room let most libraries have a tower.
        let density = [2, 2, 1].get(index).copied().unwrap_or(3 + rng.below(5));
        for row in style.room(role, density, rng) {
            _ = writeln!(chunks, "|{}|", String::from_iter(row));
        }
        chunks += "}\n";
    }

    let gems = ["0", "0", "1", "3", "\"50%\"", "\"100%\""][rng.below(6)];
    let time = [0, 0, 100, 12, 8][rng.below(5)];
    let manifest = format!(
        "chunks = ['rooms.chunk']\n[tower]\nselect = 'random'\nchunks_per_row = {columns}\n\
         chunks_per_column = {rows}\n[level]\ngravity = {gravity}\ngems_needed = {gems}\ntime = {time}\n{}",
        wild::settings(rng)
    );
    (chunks, manifest)
}

struct Style {
    inside: String,
    doors: String,
    wall: char,
    /// The cells of a room's border, besides its doors, that are not wall.
    gaps: usize,
    /// Whether rooms have a door at the top, the bottom, the left and the right.
    sides: [bool; 4],
}

impl Style {
    fn room(&self, role: &str, density: usize, rng: &mut Rng) -> [[char; WIDTH]; HEIGHT] {
        let one_of =
            |symbols: &str, rng: &mut Rng| char::from(symbols.as_bytes()[rng.below(symbols.len())]);
        let anywhere = |rng: &mut Rng| (1 + rng.below(HEIGHT - 2), 1 + rng.below(WIDTH - 2));
        let mut cells = [[self.wall; WIDTH]; HEIGHT];
        let ground = ["..... ", ".. ", ".  ", "...#"][rng.below(4)];
        for row in &mut cells[1..HEIGHT - 1] {
            row[1..WIDTH - 1].fill_with(|| one_of(ground, rng));
        }
        for _ in 0..density {
            let (y, x) = anywhere(rng);
            cells[y][x] = one_of(&self.inside, rng);
        }
        for _ in 0..self.gaps {
            let (y, x) = ([0, HEIGHT - 1][rng.below(2)], [2, 4][rng.below(2)]);
            cells[y][x] = one_of("   .o**", rng);
        }
        let doors =
            [(0, WIDTH / 2), (HEIGHT - 1, WIDTH / 2), (HEIGHT / 2, 0), (HEIGHT / 2, WIDTH - 1)];
        let is_sealed = role == "side" && rng.below(2) == 0;
        for ((y, x), _) in doors.into_iter().zip(self.sides).filter(|it| it.1 && !is_sealed) {
            cells[y][x] = if density < 3 { one_of(".. ", rng) } else { one_of(&self.doors, rng) };
        }
        let (y, x) = anywhere(rng);
        match role {
            "start" => cells[y][x] = '@',
            "exit" => cells[y][x] = 'E',
            _ if rng.below(2) == 0 => cells[y][x] = '*',
            _ => {}
        }
        cells
    }
}
