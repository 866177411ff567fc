//! Seeded random programs that pass the verifier.

use strum::IntoEnumIterator;

use crate::backend::ir::{
    Array, Canvas, Expr, LAYERS, Loop, MAX, MAX_ENTRY, Operator, Procedure, Program, READY, Range,
    Ranges, Register, Signal, Stack, Statement, Storage, TICKETS, Table, Term, select,
};
use crate::model::grid::{Pos, Size};
use crate::model::rng::Rng;

/// The times that a program gets to its end before it wakes.
pub const FRAMES: usize = 12;

/// With `is_painted`, its copies have layers, and can go to any cell.
pub fn program(seed: u64, is_painted: bool) -> Program {
    let mut rng = Rng::new(seed, 0);
    let mut canvas = canvas(&mut rng);
    canvas.sites.retain(|_| !is_painted);
    let mut declared = Program::new(canvas);
    for at in 0..1 + rng.below(4) {
        let max = limit(&mut rng, MAX);
        declared.state_from(&format!("s{at}"), max, rng.below(max + 1));
    }
    for at in 0..1 + rng.below(3) {
        let (length, max) = (1 + rng.below(4) * 2, limit(&mut rng, MAX_ENTRY));
        declared.table(&format!("t{at}"), (0..length).map(|_| rng.below(max + 1)));
    }
    for at in 0..1 + rng.below(2) {
        declared.array(&format!("a{at}"), 1 + rng.below(5), limit(&mut rng, MAX));
        declared.signal(&format!("out{at}"));
    }
    let states = Vec::from_iter((1..declared.registers.len()).map(Register));
    let arrays = declared.arrays.len();
    declared.stack(
        "saved",
        1 + rng.below(3),
        states.iter().copied().filter(|_| rng.below(3) > 0).collect(),
    );
    declared.row("row", 1 + rng.below(4), 1 + limit(&mut rng, MAX - 1));
    let known = (0..declared.registers.len()).map(Register).collect();
    let mut writer = Writer { rng, states, arrays, known, locals: Vec::new(), loops: 0 };

    let mut program = declared;
    for name in ["first", "second"] {
        program.procedure(name, |_| {});
    }
    writer.block(&mut program, 2);
    writer.scan(&mut program);
    writer.control(&mut program, 2, 0);
    let frame = program.state("frame", FRAMES - 1);
    let ends = [program.canvas.shelves, program.canvas.site_count()];
    let [shelf, site] = ends.map(|end| (writer.below(&program, end) + frame) % end);
    let condition = writer.below(&program, 2) | (frame % 4).above(0);
    let layers = if is_painted { writer.below(&program, 1 << LAYERS) } else { 0.into() };
    program.when(condition, |program| program.copy_layers(shelf, site, layers));
    writer.block(&mut program, 1);
    program.when(frame.equals(FRAMES - 1), Program::wake);
    program.set(frame, (frame + 1) % FRAMES);
    for index in 0..program.procedures.len() {
        writer.forget_locals();
        program.procedures[index].what = program.block(|it| writer.control(it, 1, index + 1)).0;
    }
    program
}

/// Sites anywhere, some of them side by side.
fn canvas(rng: &mut Rng) -> Canvas {
    let piece = Size::new(1 + rng.below(5) as i32, 1 + rng.below(3) as i32);
    let area = Size::new(3 * piece.width + 1, 3 * piece.height + 1);
    let mut sites: Vec<Pos> = Vec::new();
    for _ in 0..30 {
        let [x, y] = [piece.width, piece.height].map(|it| rng.below(2 * it as usize + 2) as i32);
        let is_apart =
            |it: &Pos| (it.x - x).abs() >= piece.width || (it.y - y).abs() >= piece.height;
        if sites.iter().all(is_apart) {
            sites.push(Pos::new(x, y));
        }
    }
    sites.sort();
    Canvas { area, shelves: 1 + rng.below(4), piece, sites }
}

/// Small numbers and the greatest ones, where the faults are.
fn limit(rng: &mut Rng, most: usize) -> usize {
    [1, 2, 7, 90, most, rng.below(most + 1)][rng.below(6)]
}

struct Writer {
    rng: Rng,
    states: Vec<Register>,
    /// How many arrays come before the row.
    arrays: usize,
    /// The registers that can be read here.
    known: Vec<Register>,
    /// Each local's greatest number.
    locals: Vec<(Register, usize)>,
    loops: usize,
}

impl Writer {
    fn max_of(&self, program: &Program, expr: &Expr) -> usize {
        let mut ranges = Ranges::declared(program);
        self.locals.iter().for_each(|&(local, max)| ranges.set(local, Range::up_to(max)));
        ranges.of(expr).max
    }

    fn local(&mut self, program: &mut Program, max: usize) -> Register {
        let local = program.register(&format!("v{}", self.locals.len()), Storage::Local);
        self.locals.push((local, max));
        local
    }

    fn below(&mut self, program: &Program, end: usize) -> Expr {
        self.bounded(program, 3, end)
    }

    fn bounded(&mut self, program: &Program, depth: usize, end: usize) -> Expr {
        let expr = self.expr(program, depth);
        match self.max_of(program, &expr) {
            max if max < end => expr,
            _ if self.rng.below(4) == 0 => expr.min(end - 1),
            _ => expr % end,
        }
    }

    fn expr(&mut self, program: &Program, depth: usize) -> Expr {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.rng.below(5) > 0) else {
            return match self.rng.below(4) {
                0 => limit(&mut self.rng, MAX).into(),
                // The later ones, which are the locals, twice as often.
                _ => self.known
                    [self.rng.below(self.known.len()).max(self.rng.below(self.known.len()))]
                .into(),
            };
        };
        match self.rng.below(10) {
            0 => {
                let table = self.rng.below(program.tables.len());
                Table(table).at(self.bounded(program, depth, program.tables[table].what.len()))
            }
            1 => {
                let array = self.rng.below(self.arrays);
                Array(array).at(self.bounded(program, depth, program.arrays[array].what.length))
            }
            2 => !self.bounded(program, depth, 2),
            3 => select(
                self.bounded(program, depth, 2),
                self.expr(program, depth),
                self.expr(program, depth),
            ),
            _ => self.binary(program, depth),
        }
    }

    fn binary(&mut self, program: &Program, depth: usize) -> Expr {
        let operator = Operator::iter().nth(self.rng.below(Operator::iter().len())).unwrap();
        let left = match operator {
            Operator::And | Operator::Or => self.bounded(program, depth, 2),
            _ => self.expr(program, depth),
        };
        let max = self.max_of(program, &left);
        let right = match operator {
            Operator::And | Operator::Or => self.bounded(program, depth, 2),
            Operator::Add => self.bounded(program, depth, MAX - max + 1),
            Operator::Multiply => self.bounded(program, depth, MAX / max.max(1) + 1),
            Operator::Divide | Operator::Modulo => self.bounded(program, depth, MAX) + 1,
            _ => self.expr(program, depth),
        };
        operator.of(left, right)
    }

    fn block(&mut self, program: &mut Program, depth: usize) {
        for _ in 0..2 + self.rng.below(2 + 2 * depth) {
            let statement = self.statement(program, depth);
            program.body.push(statement);
        }
    }

    fn forget_locals(&mut self) {
        self.known.retain(|known| self.locals.iter().all(|it| it.0 != *known));
    }

    /// Writes into the row, raises what it holds, and fetches from it.
    fn scan(&mut self, program: &mut Program) {
        let (row, what) = (Array(self.arrays), program.arrays[self.arrays].what);
        let [index, value, other] =
            [what.length, what.max, what.length].map(|end| self.below(program, end));
        program.store(row, index, value + 1);
        program.repeat("twice", 2 * what.length, |program, pass| {
            let item = program.scan("item", row, pass / 2);
            program.raise(Signal(0), item);
        });
        program.raise(Signal(0), row.at(other));
    }

    /// Loops across frames, calls of the procedures from `callable` on, and the stack.
    fn control(&mut self, program: &mut Program, depth: usize, callable: usize) {
        // Each jump takes a page of the program counter's CE.
        for _ in 0..1 + self.rng.below(2) {
            let statement = self.statement(program, 0);
            program.body.push(statement);
            match self.rng.below(if depth > 0 { 6 } else { 4 }) {
                0 | 1 => program.push(Stack(0)),
                2 => program.pop(Stack(0)),
                3 if callable < 2 => {
                    program.call(Procedure(callable + self.rng.below(2 - callable)))
                }
                3 => {}
                4 => {
                    let condition = self.below(program, 2);
                    self.forget_locals();
                    program.when(condition, |it| self.control(it, depth - 1, callable));
                }
                _ => {
                    let passes = program.state("passes", 2);
                    program.set(passes, self.rng.below(3));
                    self.forget_locals();
                    program.each_frame(passes.above(0), |program| {
                        program.set(passes, passes - 1);
                        self.control(program, depth - 1, callable);
                    });
                }
            }
            self.forget_locals();
        }
    }

    /// A block, and `last` in its scope.
    fn nested<T>(
        &mut self,
        program: &mut Program,
        (depth, index): (usize, Option<Register>),
        last: impl FnOnce(&mut Self, &Program) -> T,
    ) -> (Vec<Statement>, T) {
        let (outer, is_loop) = (self.known.len(), usize::from(index.is_some()));
        self.known.extend(index);
        self.loops += is_loop;
        let nested = program.block(|program| {
            self.block(program, depth - 1);
            last(self, program)
        });
        self.loops -= is_loop;
        self.known.truncate(outer);
        nested
    }

    fn statement(&mut self, program: &mut Program, depth: usize) -> Statement {
        let statement = match self.rng.below(if depth > 0 { 11 } else { 7 }) {
            0 => {
                let value = self.expr(program, 3);
                let max = self.max_of(program, &value);
                Statement::Let(self.local(program, max), value)
            }
            1 => {
                let bound = limit(&mut self.rng, MAX) | 1;
                Statement::Random(self.local(program, bound - 1), bound)
            }
            2..=4 => {
                let state = self.states[self.rng.below(self.states.len())];
                Statement::Set(state, self.below(program, self.max_of(program, &state.into()) + 1))
            }
            5 => {
                let array = self.rng.below(self.arrays);
                let ends = program.arrays[array].what;
                let [index, value] =
                    [ends.length, ends.max + 1].map(|end| self.below(program, end));
                Statement::Store { array: Array(array), index, value }
            }
            6 => Statement::Raise(
                Signal(self.rng.below(program.signals.len())),
                self.expr(program, 3),
            ),
            7 | 8 => {
                let condition = self.below(program, 2) | !READY;
                Statement::If(condition, self.nested(program, (depth, None), |_, _| ()).0)
            }
            kind => {
                let count = 1 + self.rng.below(4);
                let index = self.local(program, count - 1);
                let weight =
                    |writer: &mut Self, program: &Program| writer.below(program, TICKETS + 1);
                let (body, weight) = self.nested(program, (depth, Some(index)), weight);
                let each = Loop { index, count, body };
                match kind == 9 || self.loops > 0 {
                    true => Statement::For(each),
                    false => Statement::Draw {
                        result: self.local(program, count - 1),
                        among: each,
                        weight,
                    },
                }
            }
        };
        if let Statement::Let(local, _)
        | Statement::Random(local, _)
        | Statement::Draw { result: local, .. } = statement
        {
            self.known.push(local);
        }
        statement
    }
}
