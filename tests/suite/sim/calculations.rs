//! Levels that do little but calculate, and so take the simulator's short cuts all the time.

use std::fmt::Write;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rndtower::element::Element;
use rndtower::level::{Level, Version};
use rndtower::sim::Simulation;
use rndtower::tape::{Keys, Tape};

use super::cases::{Case, record};
use crate::support::parsed;

const NAMES: [&str; 3] = ["clock", "word", "total"];
const FRAMES: u32 = 8;

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.below(options.len())]
    }

    fn action(&mut self, registers: &[&str]) -> String {
        let operand = match self.below(12) {
            0..3 => self.pick(&["0", "1", "2"]).to_owned(),
            3..6 => self.pick(&["3", "17", "40", "9000"]).to_owned(),
            6..8 => "CE value".to_owned(),
            8 => "CE score".to_owned(),
            9..11 => format!("CE score of {}", self.pick(&NAMES)),
            _ => "element number of trigger".to_owned(),
        };
        let operator = self.pick(&["=", "+", "+", "-", "*", "/", "%"]);
        format!("set CE {} {operator} {operand}", self.pick(registers))
    }

    /// An element hears only those before it, so that events do not multiply.
    fn pages(&mut self, earlier: &[&str]) -> String {
        let mut pages =
            "when change of boot: set CE value = CE delay { delay = 0 + random 50 }\n".to_owned();
        let mut add = |dice: &mut Self, event: &str, most, registers: &[&str]| {
            for _ in 0..dice.below(2) * (1 + dice.below(most)) {
                writeln!(pages, "when {event}: {}", dice.action(registers)).unwrap();
            }
        };
        let both = &["value", "value", "score"];
        if earlier.len() != 1 || self.below(4) == 0 {
            for side in ["top", "bottom", "left"] {
                let neighbour = self.pick(&["any_element", "steelwall", "word"]);
                add(self, &format!("next to {neighbour} at {side} side"), 4, both);
            }
        }
        for _ in earlier.iter().flat_map(|_| 0..2) {
            let event = self.pick(&["CE score gets 0", "CE score changes", "change"]);
            let event = format!("{event} of {}", self.pick(earlier));
            add(self, &event, 2, both);
        }
        add(self, "CE score changes", 6, &["value"]);
        add(self, "CE score gets 0", 2, &["value"]);
        if earlier.len() == 1 {
            let action = self.pick(&["score = CE value", "score - 1", "value + 7", "value % 5"]);
            writeln!(pages, "when change of clock: set CE {action}").unwrap();
        }
        let ending = self.pick(&["", "", "word", "sand", "total"]);
        match earlier {
            [] => pages + "after 1 frames: change to clock\n",
            _ if ending.is_empty() => pages,
            _ => pages + &format!("when CE value gets 0: change to {ending}\n"),
        }
    }
}

fn level(seed: u64) -> Level {
    let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
    let mut text =
        "legend { 'b' = boot; 'c' = clock; 'w' = word; 't' = total }\nmap {\n".to_owned();
    text += "|bc##########c#tt|\n";
    for _ in 0..7 {
        let row = String::from_iter((0..16).map(|_| dice.pick(&["w", "w", "w", "w", "#", "t"])));
        writeln!(text, "|{row}|").unwrap();
    }
    text += "}\nelement boot { when next to any_element at top side: change to steelwall }\n";
    for (index, name) in NAMES.iter().enumerate() {
        writeln!(text, "element {name} {{\n{}}}", dice.pages(&NAMES[..index])).unwrap();
    }
    parsed(&text)
}

#[test]
fn the_short_cuts_give_what_each_page_gives_by_itself() {
    let state = |game: &Simulation| {
        let values = Vec::from_iter(game.map().iter().map(|(pos, &it)| (it, game.value(pos))));
        let scores = Vec::from_iter(Element::customs().take(4).map(|it| game.score(it)));
        (values, scores, game.random_checksum(), game.outcome())
    };
    for seed in 0..300 {
        let mut plain = Simulation::new(&level(seed), 1).unwrap();
        let mut explained = plain.clone();
        explained.explain(true);
        for frame in 1..=FRAMES {
            assert_eq!(plain.step(Keys::NONE), explained.step(Keys::NONE));
            assert_eq!(state(&plain), state(&explained), "level {seed}, frame {frame}");
        }
    }
}

#[test]
#[ignore = "needs the game's binary in RND_ENGINE"]
fn calculating_levels_agree_with_the_running_game() {
    let tape = Tape::from_keys(&format!(".{FRAMES}"), 1, Version::COMPILED).unwrap();
    let cases = Vec::from_iter((0..100).map(|seed| Case::of((level(seed), tape.clone()))));
    for (seed, (case, recording)) in cases.iter().zip(record(&cases)).enumerate() {
        assert_eq!(recording.compare(&case.replay()), Ok(()), "level {seed}");
    }
}
