//! Towers, from chunk files and manifests to checked levels.

mod big_rooms;
mod commands;
mod copies;
mod corpus;
mod diagnostics;
mod layout;
mod machines;
mod manual;
mod rules;
mod sabotage;
mod side_rooms;
mod variety;
mod waiting;
mod way_odds;
mod ways;

use rndtower::element::Element;
use rndtower::grid::{Direction, Grid, Pos};
use rndtower::level::Level;
use rndtower::sim::Simulation;
use rndtower::tape::Keys;
use rndtower::verify::{FloorReport, VerifyOptions};

use crate::support::{Folder, flood, places, verified};

/// Rooms of 5 × 3 that are open on all sides. A letter in the top left corner tells them apart.
const OPEN_ROOMS: &str = "
    chunk start { role = start
        |##.##|
        |..@..|
        |##.##|
    }
    chunk exit { role = exit
        |#E.##|
        |.....|
        |##.##|
    }
";

/// An open room that is marked with `letter` and has `settings`.
pub fn room(letter: char, settings: &str) -> String {
    format!(
        "chunk {letter} {{ {settings}
            legend {{ '%' = char_{letter} }}
            |%#.##|
            |..*..|
            |##.##|
        }}\n"
    )
}

/// A room of `columns` × `rows` slots that is open in each of them on all sides. Each slot has its
/// own digit in the top left corner, in reading order, and `letter` in the bottom left one.
fn big_room(letter: char, (columns, rows): (usize, usize), settings: &str) -> String {
    let digits: String = (0..columns * rows).map(|it| format!("'{it}' = char_{it}; ")).collect();
    let band = |row: usize| {
        let top: String = (0..columns).map(|it| format!("{}#.##", row * columns + it)).collect();
        format!("|{top}|\n|{}|\n|{}|\n", "..*..".repeat(columns), "%#.##".repeat(columns))
    };
    let map: String = (0..rows).map(band).collect();
    format!("chunk {letter} {{ {settings}\nlegend {{ {digits}'%' = char_{letter} }}\n{map}}}\n")
}

impl Folder {
    /// A project of the open rooms and `more`, whose `[tower]` has `keys`.
    pub fn tower(more: &str, keys: &str) -> Self {
        Self::project(&format!("{OPEN_ROOMS}{more}"), &format!("[tower]\n{keys}"))
    }

    /// Checks that the tower is proved without a warning, and that `verify` wins all of 40 seeds.
    #[track_caller]
    fn assert_proved(&self) {
        let build = self.run("build tower.toml -o out");
        assert!(build.stdout.contains("proved") && build.stderr.is_empty(), "{build:?}");
        let verify = self.run("verify tower.toml --seeds 40");
        assert_eq!(verify.status, 0, "{verify:?}");
    }

    /// What `verify` finds over `seeds` seeds that lie `step` apart, without solving any.
    fn checked(&self, seeds: u32, step: u32) -> FloorReport {
        let set = |it: &mut VerifyOptions| {
            (it.seeds, it.seed_step, it.solve) = (seeds, step.try_into().unwrap(), 0)
        };
        verified(&self.path("tower.toml"), set).0.floors.remove(0)
    }

    /// The play areas of `count` towers as they wake, whether the compiler chooses or the game.
    fn towers(&self, count: u32) -> Vec<Grid<Element>> {
        let first = self.build(1).levels.remove(0);
        let start = Simulation::new(&first.level().unwrap(), 1).unwrap();
        let tower = |seed: u32| {
            let mut sim = match first.rooms.is_empty() {
                true => start.restarted(seed).unwrap(),
                false => {
                    Simulation::new(&self.build(seed.into()).levels[0].level().unwrap(), 1).unwrap()
                }
            };
            (0..first.ready_frame.unwrap()).for_each(|_| sim.step(Keys::NONE).unwrap());
            Grid::from_fn(first.play_area.size, |pos| match first.play_area.at(pos) {
                pos if sim.player() == Some(pos) => Element::PLAYER_1,
                pos => sim.element(pos).unwrap(),
            })
        };
        (1..=count).map(tower).collect()
    }
}

/// What the game draws for `element` when `level` starts.
fn look(level: &Level, element: Element) -> Element {
    level.custom(element).and_then(|custom| custom.graphic.get()).unwrap_or(element)
}

/// What the player can get to by walking and digging, with the gates shut until their key is reached.
fn reach(tower: &Grid<Element>) -> Vec<Element> {
    let open = [Element::SAND, Element::EMPTY_SPACE, Element::EMERALD, Element::KEY_1];
    let met = |open: &[Element]| {
        let walked = flood(tower, |pos| open.contains(&tower[pos]));
        let is_near =
            |pos: Pos| Direction::ALL.iter().any(|&it| walked.get(pos.step(it)) == Some(&true));
        Vec::from_iter(tower.iter().filter(|it| is_near(it.0)).map(|it| *it.1))
    };
    let gate = met(&open).contains(&Element::KEY_1).then_some(Element::GATE_1);
    met(&[&open, gate.as_slice()].concat())
}
