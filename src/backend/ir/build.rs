//! Writing a program in Rust, one statement after another.

use super::{
    Array, ArrayType, Canvas, Declared, Expr, Loop, Program, READY, Register, Signal, Statement,
    Storage, Table,
};

fn declare<T>(list: &mut Vec<Declared<T>>, name: &str, what: T) -> usize {
    list.push(Declared { name: name.to_owned(), what });
    list.len() - 1
}

impl Program {
    pub fn new(canvas: Canvas) -> Self {
        let ready = Declared { name: "ready".to_owned(), what: Storage::Input { max: 1 } };
        let (tables, arrays, signals, body) = Default::default();
        Self { canvas, registers: vec![ready], tables, arrays, signals, body }
    }

    pub fn register(&mut self, name: &str, storage: Storage) -> Register {
        Register(declare(&mut self.registers, name, storage))
    }

    /// A state that starts at 0.
    pub fn state(&mut self, name: &str, max: usize) -> Register {
        self.state_from(name, max, 0)
    }

    pub fn state_from(&mut self, name: &str, max: usize, initial: usize) -> Register {
        self.register(name, Storage::State { max, initial })
    }

    pub fn input(&mut self, name: &str, max: usize) -> Register {
        self.register(name, Storage::Input { max })
    }

    pub fn table(&mut self, name: &str, entries: impl IntoIterator<Item = usize>) -> Table {
        Table(declare(&mut self.tables, name, entries.into_iter().collect()))
    }

    pub fn array(&mut self, name: &str, length: usize, max: usize) -> Array {
        Array(declare(&mut self.arrays, name, ArrayType { length, max }))
    }

    pub fn signal(&mut self, name: &str) -> Signal {
        Signal(declare(&mut self.signals, name, ()))
    }

    pub fn part(&mut self, name: &str) {
        self.body.push(Statement::Part(name.to_owned()));
    }

    pub fn local(&mut self, name: &str, value: impl Into<Expr>) -> Register {
        let register = self.register(name, Storage::Local);
        self.body.push(Statement::Let(register, value.into()));
        register
    }

    /// A random number below `bound`, which must be odd.
    pub fn random(&mut self, name: &str, bound: usize) -> Register {
        let register = self.register(name, Storage::Local);
        self.body.push(Statement::Random(register, bound));
        register
    }

    /// Runs `pass` for each index below `count`, all in one frame.
    pub fn repeat(&mut self, name: &str, count: usize, pass: impl FnOnce(&mut Self, Register)) {
        let index = self.register(name, Storage::Local);
        let (body, ()) = self.block(|program| pass(program, index));
        self.body.push(Statement::For(Loop { index, count, body }));
    }

    /// Draws an index below `count`, by the `weight` of each.
    pub fn draw(
        &mut self,
        name: &str,
        count: usize,
        weight: impl FnOnce(&mut Self, Register) -> Expr,
    ) -> Register {
        let index = self.register(&format!("each_{name}"), Storage::Local);
        let (body, weight) = self.block(|program| weight(program, index));
        let result = self.register(name, Storage::Local);
        self.body.push(Statement::Draw { result, among: Loop { index, count, body }, weight });
        result
    }

    pub fn set(&mut self, state: Register, value: impl Into<Expr>) {
        self.body.push(Statement::Set(state, value.into()));
    }

    pub fn store(&mut self, array: Array, index: impl Into<Expr>, value: impl Into<Expr>) {
        self.body.push(Statement::Store { array, index: index.into(), value: value.into() });
    }

    pub fn when<T>(&mut self, condition: impl Into<Expr>, then: impl FnOnce(&mut Self) -> T) -> T {
        let (body, result) = self.block(then);
        self.body.push(Statement::If(condition.into(), body));
        result
    }

    pub fn raise(&mut self, signal: Signal, number: impl Into<Expr>) {
        self.body.push(Statement::Raise(signal, number.into()));
    }

    pub fn copy(&mut self, shelf: impl Into<Expr>, site: impl Into<Expr>) {
        self.body.push(Statement::Copy { shelf: shelf.into(), site: site.into() });
    }

    pub fn wake(&mut self) {
        self.body.push(Statement::Wake);
    }

    /// The statements that `write` adds, taken out again.
    pub fn block<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let outer = std::mem::take(&mut self.body);
        let result = write(self);
        (std::mem::replace(&mut self.body, outer), result)
    }

    /// Puts a copier's own statements in place of [`READY`], `copy` and `wake`. What is added after
    /// this runs even when the program has had its last frame.
    pub fn expand(
        &mut self,
        ready: Expr,
        copy: &dyn Fn(&mut Self, Expr, Expr),
        wake: &dyn Fn(&mut Self),
    ) {
        let body = std::mem::take(&mut self.body);
        let stopped = self.state("stopped", 1);
        let stop = |program: &mut Self| {
            program.set(stopped, 1);
            wake(program);
        };
        self.registers[READY.0].what = Storage::Local;
        self.part("copier");
        self.body.push(Statement::Let(READY, ready));
        self.when(!stopped, |it| it.expand_block(body, &mut "program".to_owned(), copy, &stop));
        self.part("copier");
    }

    fn expand_block(
        &mut self,
        block: Vec<Statement>,
        part: &mut String,
        copy: &dyn Fn(&mut Self, Expr, Expr),
        wake: &dyn Fn(&mut Self),
    ) {
        for statement in block {
            self.part(part);
            match statement {
                Statement::Part(name) => *part = name,
                Statement::If(condition, body) => {
                    self.when(condition, |program| program.expand_block(body, part, copy, wake));
                }
                Statement::Copy { shelf, site } => {
                    self.part("copier");
                    self.when(READY, |program| copy(program, shelf, site));
                }
                Statement::Wake => {
                    self.part("copier");
                    wake(self);
                }
                other => self.body.push(other),
            }
        }
    }
}
