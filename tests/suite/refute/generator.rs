//! Seeded libraries of small rooms, drawn at random from what designers use.

use std::fmt::Write;

use super::{Rng, wild};

/// The lines of a manifest that make it a run.
pub const RUN: &str = "run = true\nlevels = 2";

const WIDTH: usize = 7;
const HEIGHT: usize = 5;

/// The row and column of the door at the top, the bottom, the left and the right.
const DOORS: [(usize, usize); 4] =
    [(0, WIDTH / 2), (HEIGHT - 1, WIDTH / 2), (HEIGHT / 2, 0), (HEIGHT / 2, WIDTH - 1)];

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
    '{' = conveyor_belt_1_left; '-' = conveyor_belt_1_middle; '}' = conveyor_belt_1_right
    '/' = conveyor_belt_1_switch_middle
    'W' = switchgate_switch_up; 'Z' = switchgate_closed
    '(' = far_lever; ')' = far_bars; '[' = female_connector; ']' = male_connector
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
const THEMES: [(&str, &str); 25] = [
    ("BS    ", ""),
    ("usUF  o*", ""),
    ("{}-/o* ", ""),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Tower,
    /// A tower with a lever in one room, and its door in another. The next two may have one as well.
    Levers,
    Stitch,
    Dungeon,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Tower, Self::Levers, Self::Stitch, Self::Dungeon];
}

/// A chunk file and a manifest, which names the file `rooms.chunk`.
pub fn library(kind: Kind, rng: &mut Rng) -> (String, String) {
    let themes: Vec<_> = (0..1 + rng.below(3)).map(|_| THEMES[rng.below(THEMES.len())]).collect();
    let gravity = rng.below(5) == 0 && kind != Kind::Dungeon;
    let mut inside: String = themes.iter().map(|theme| theme.0).collect();
    let mut doors: String = themes.iter().map(|theme| theme.1).chain(["...."]).collect();
    if gravity {
        inside += "HH ";
        doors += "HH";
    }
    let wall = if rng.below(3) == 0 { '=' } else { '#' };
    let (columns, rows) = [(1, 3), (1, 4), (1, 4), (1, 5), (2, 2), (4, 1)][rng.below(6)];
    let sides = if kind <= Kind::Levers {
        [rows > 1, rows > 1, columns > 1, columns > 1]
    } else {
        [true; 4]
    };
    let may_seal = kind <= Kind::Levers;
    let style = Style { inside, doors, wall, gaps: rng.below(4), sides, may_seal };

    let has_lever = kind == Kind::Levers || (kind > Kind::Levers && rng.below(3) == 0);
    let mut chunks = HEAD.to_owned() + &wild::elements(rng) + &wild::lever(rng);
    let (has_chokepoint, thresholds) = (rng.below(4) == 0, rng.below(2) == 0);
    let paths = (0..2 + rng.below(3)).map(|_| "path");
    let side = (kind > Kind::Levers || (columns > 1 && rows > 1)).then_some("side");
    let roles: Vec<_> = ["start", "exit"].into_iter().chain(paths).chain(side).collect();
    let (giver, needer) = ([0, 2, 3][rng.below(3)], [1, 1, roles.len() - 1][rng.below(3)]);
    for (index, role) in roles.into_iter().enumerate() {
        let mirror = rng.below(4) == 0;
        _ = writeln!(chunks, "chunk room_{index} {{ role = {role}; mirror = {mirror}");
        // Sparse ends and one plain room let most libraries have a level.
        let density = [2, 2, 1].get(index).copied().unwrap_or(3 + rng.below(5));
        let mut cells = style.room(role, density, rng);
        if has_lever && giver != needer && [giver, needer].contains(&index) {
            let (symbol, key) = if index == giver { ('(', "gives") } else { (')', "needs") };
            _ = writeln!(chunks, "{key} = power");
            let free = cells[1..HEIGHT - 1].iter_mut().flat_map(|row| &mut row[1..WIDTH - 1]);
            let free = free.filter(|it| !"@E".contains(**it)).skip(rng.below(12));
            free.step_by(5).take(if index == giver { 1 } else { 3 }).for_each(|it| *it = symbol);
        }
        if has_chokepoint && index == 2 {
            cells[1][1] = '2';
        } else if has_chokepoint && index == 3 {
            chunks +=
                ["chokepoint = true\n", "chokepoint = true; key_distance = 1..2\n"][rng.below(2)];
            // A dungeon's room may be crossed from any side to any other.
            let lock: &[&str] = match kind {
                Kind::Dungeon => &["###.###", "###.###", "...6...", "###.###", "###.###"],
                _ => &["###.###", "###6###"],
            };
            for (row, drawn) in cells.iter_mut().zip(lock) {
                row.iter_mut().zip(drawn.chars()).for_each(|(cell, symbol)| *cell = symbol);
            }
        }
        if kind == Kind::Stitch {
            let is_lock = has_chokepoint && index == 3;
            let female = (role != "start").then(|| rng.below(4).max(is_lock.into()));
            for (side, (y, x)) in DOORS.into_iter().enumerate() {
                let is_male = !["exit", "side"].contains(&role) && (rng.below(3) > 0 || is_lock);
                cells[y][x] = if Some(side) == female {
                    '['
                } else if is_male {
                    ']'
                } else {
                    wall
                };
            }
        }
        cells.iter().for_each(|row| _ = writeln!(chunks, "|{}|", String::from_iter(row)));
        chunks += "}\n";
    }

    let mut one_of = |options: &[&'static str]| options[rng.below(options.len())];
    let layout = match kind {
        Kind::Tower | Kind::Levers => format!(
            "[tower]\nselect = 'random'\nchunks_per_row = {columns}\nchunks_per_column = {rows}\nthresholds = {thresholds}"
        ),
        Kind::Stitch => format!(
            "[stitch]\nrooms = {}\nrotate = true\ntypes.boss = {{ least = 1, most = 1 }}\n\
             {search}\nthresholds = {thresholds}\nfloor = '{}'\noutside = '{}'",
            columns * rows + 2,
            one_of(&["sand", "empty_space"]),
            one_of(&["steelwall", "steelwall", "wall", "sand", "wall_slippery"]),
            search = one_of(&["search_limit = 100000", "select = 'random'"]),
        ),
        Kind::Dungeon => {
            chunks += "element boss { properties = collectible; count = 0 }\n";
            format!(
                "[dungeon]\nselect = '{}'\nwalls = '{}'\nrooms = 6\nbuilt_in = false\n\
                 grid = [{WIDTH}, {HEIGHT}]\nblock = [1, 1]",
                one_of(&["seeded", "random"]),
                one_of(&["stone", "steel"]),
            )
        }
    };
    let gems = one_of(&["0", "0", "1", "3", "'50%'", "'100%'"]);
    let time = if kind <= Kind::Levers {
        one_of(&["0", "0", "100", "12", "8"])
    } else {
        one_of(&["0", "0", "100", "30"])
    };
    let run = one_of(&["", "", "", RUN]);
    let manifest = format!(
        "chunks = ['rooms.chunk']\n{run}\n{layout}\n[level]\ngravity = {gravity}\ngems_needed = {gems}\ntime = {time}\n{}",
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
    /// Whether a side room may have no door.
    may_seal: bool,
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

        let is_sealed = self.may_seal && role == "side" && rng.below(2) == 0;
        for ((y, x), _) in DOORS.into_iter().zip(self.sides).filter(|it| it.1 && !is_sealed) {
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
