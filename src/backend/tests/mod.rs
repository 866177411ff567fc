//! The lowered CEs, run by the simulator, against the reference interpreter.

mod generate;
mod manual;
mod painting;

use super::assemble::Job;
use super::ir::interpret::{Effect, Interpreter};
use super::ir::parse::parse;
use super::ir::{Program, READY, Register, Signal, Storage};
use super::lower::Ports;
use super::{Machine, lanes};
use crate::diag::Diagnostics;
use crate::format::{read_level, write_level};
use crate::model::element::Element;
use crate::model::grid::{Grid, Pos, Rect};
use crate::model::level::{Action, Argument, Level, Operator};
use crate::model::sorted::VecSet;
use crate::model::tape::Keys;
use crate::sim::{Random, Simulation};
use crate::source::chunk::{Cell, Fill};
use crate::source::manifest::tower::Copier;

/// Names a folder that gets each random program's level, to be compared with the game.
const KEEP: &str = "RNDTOWER_KEEP_PROGRAMS";

/// The letter that shelf number `shelf` has at `pos`.
fn letter(shelf: usize, pos: Pos) -> Element {
    super::circuit::digit(33 + (3 * shelf + pos.x as usize + 5 * pos.y as usize) % 11)
}

/// `program` as a level, which leaves the first `taken` CEs alone.
fn compile(program: &Program, taken: usize) -> (Level, Machine, Ports) {
    let cell =
        |shelf, pos| Cell { fill: Fill::One(letter(shelf, pos)), connector: None, span: None };
    let piece = |shelf| Grid::from_fn(program.canvas.piece, |pos| cell(shelf, pos));
    let pieces: Vec<_> = (0..program.canvas.shelves).map(piece).collect();
    let (pieces, copier) = (pieces.iter().collect(), Copier::Lanes);
    let job = Job { program: program.clone(), pieces, copier, lamps: None, gem_goal: None };
    let mut level = Level::new(Grid::default());
    let taken: VecSet<_> = Element::customs().take(taken).collect();
    let built = job.assemble(&mut level, &taken, &mut Diagnostics::new());
    let (machine, ports) = built.unwrap_or_else(|error| panic!("{error}\n{program}"));
    (level, machine, ports)
}

/// A listener's score after it has heard `number`. It depends on the order of the numbers.
fn heard(score: usize, number: usize) -> usize {
    ((score * 3 + number + 1).min(9999)) % 3331
}

/// Adds a CE for each signal, whose score is a checksum of all that has been raised.
fn add_listeners(level: &mut Level, program: &Program, ports: &Ports) -> Vec<Element> {
    let listener = |signal: usize| {
        let element = Element::customs().nth(signal).unwrap();
        let steps = [
            (Operator::Multiply, Argument::Number(3)),
            (Operator::Add, Argument::Trigger),
            (Operator::Modulo, Argument::Number(3331)),
        ];
        let page = |(operator, argument)| {
            ports.signal(Signal(signal)).raised().run(Action::ce_score(operator, argument))
        };
        let custom = level.custom_mut(element).unwrap();
        (custom.score, custom.pages) = (0, steps.map(page).into());
        level.map[Pos::new(signal as i32, 0)] = element;
        element
    };
    (0..program.signals.len()).map(listener).collect()
}

/// Checks the states and signals after each frame, and the play area when it wakes. Returns the
/// level's file and the number of sites that were filled.
fn assert_agree(program: &Program, seed: u32) -> (Vec<u8>, usize) {
    let (mut level, machine, ports) = compile(program, program.signals.len());
    let listeners = add_listeners(&mut level, program, &ports);
    let bytes = write_level(&level).unwrap();
    let level = read_level(&bytes, "program", &mut Diagnostics::new()).unwrap();
    let (mut sim, mut random) = (Simulation::new(&level, seed).unwrap(), Random::new(seed));
    let mut interpreter = Interpreter::new(program);
    let mut checksums = vec![0; listeners.len()];
    let mut copies = vec![None; program.canvas.sites.len()];
    let (lanes, width) = (lanes::most(&program.canvas), program.canvas.piece.width as u32);
    let (mut launches, mut ready_from, mut wakes) = (0, 0, false);

    sim.step(Keys::NONE).unwrap();
    while !wakes {
        // The game ends each frame with a draw of its own.
        random.next();
        sim.step(Keys::NONE).unwrap();
        interpreter.values.registers[READY.0] = (sim.frame() >= ready_from).into();
        for effect in interpreter.run_frame(&mut |end| random.below(end as i32) as usize) {
            match effect {
                Effect::Raise(Signal(at), number) => checksums[at] = heard(checksums[at], number),
                Effect::Copy { shelf, site, .. } => {
                    copies[site].get_or_insert(shelf);
                    launches += 1;
                    if launches % lanes == 0 {
                        ready_from = sim.frame() + width + 1 - lanes as u32;
                    }
                }
                Effect::Wake => wakes = true,
            }
        }
        let context = format!("in frame {} of\n{program}", sim.frame());
        for (at, register) in program.registers.iter().enumerate() {
            if matches!(register.what, Storage::State { .. }) {
                let found = sim.score(ports.register(Register(at))) as usize;
                assert_eq!(
                    found, interpreter.values.registers[at],
                    "`{}` {context}",
                    register.name
                );
            }
        }
        let found: Vec<_> = listeners.iter().map(|&it| sim.score(it) as usize).collect();
        assert_eq!(found, checksums, "the signals {context}");
    }

    (0..=width).for_each(|_| sim.step(Keys::NONE).unwrap());
    for (&site, shelf) in program.canvas.sites.iter().zip(&copies) {
        for pos in Rect::new(Pos::default(), program.canvas.piece).positions() {
            let found = sim.element(machine.play_area.at(site).offset(pos.x, pos.y)).unwrap();
            let is_blank = [Element::EMPTY_SPACE, Element::STEELWALL].contains(&found);
            let expected = shelf.map(|shelf| letter(shelf, pos));
            assert_eq!(
                (!is_blank).then_some(found),
                expected,
                "{pos} of the site at {site} in\n{program}"
            );
        }
    }
    (bytes, copies.iter().flatten().count())
}

#[test]
fn random_programs_do_in_the_simulator_what_they_do_in_the_interpreter() {
    let mut filled = 0;
    for seed in 1..=200 {
        let (bytes, sites) = assert_agree(&generate::program(seed.into(), false), seed);
        filled += sites;
        if let Some(folder) = std::env::var_os(KEEP) {
            std::fs::write(std::path::Path::new(&folder).join(format!("{seed:03}.level")), bytes)
                .unwrap();
        }
    }
    assert!(filled > 600, "the programs have filled only {filled} sites");
}

#[test]
fn a_printed_program_reads_back_the_same() {
    for seed in 0..50 {
        let text = generate::program(seed, seed % 2 == 0).to_string();
        assert_eq!(parse(&text).to_string(), text);
    }
}

#[test]
fn fewer_free_ces_mean_fewer_lanes_and_a_later_tower() {
    let program = parse(
        "area 16 by 1 shelves 1 of 4 by 1 sites [0,0 4,0 8,0 12,0]
        state n: 0..=3 = 0
        if ready { copy 0 to n if n == 3 { wake } n = (n + 1) % 4 }",
    );
    let (_, roomy, _) = compile(&program, 0);
    let (level, tight, _) = compile(&program, roomy.budget.free_ces + 1);
    assert!(roomy.ready_frame == Some(10) && tight.ready_frame > Some(10));
    let mut sim = Simulation::new(&level, 1).unwrap();
    (0..tight.ready_frame.unwrap()).for_each(|_| sim.step(Keys::NONE).unwrap());
    let found = tight.play_area.positions().map(|pos| sim.element(pos).unwrap());
    assert!(found.eq((0..16).map(|x| letter(0, Pos::new(x % 4, 0)))));
}
