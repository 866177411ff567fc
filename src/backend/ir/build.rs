//! Writing a program in Rust, one statement after another.

use super::{
    Array, ArrayType, Canvas, Declared, Expr, Loop, Order, Procedure, Program, READY, Register,
    Signal, Stack, StackType, Statement, Storage, Table,
};

fn declare<T>(name: String, list: &mut Vec<Declared<T>>, what: T) -> usize {
    list.push(Declared { name, what });
    list.len() - 1
}

impl Program {
    pub fn new(canvas: Canvas) -> Self {
        let ready = Declared { name: "ready".to_owned(), what: Storage::Input { max: 1 } };
        let (tables, arrays, signals, stacks, procedures, body) = Default::default();
        Self { canvas, registers: vec![ready], tables, arrays, signals, stacks, procedures, body }
    }

    /// `name`, with a number if it is taken.
    fn unused(&self, name: &str) -> String {
        fn has<T>(list: &[Declared<T>], name: &str) -> bool {
            list.iter().any(|it| it.name == name)
        }
        let is_taken = |it: &String| {
            has(&self.registers, it)
                || has(&self.tables, it)
                || has(&self.arrays, it)
                || has(&self.signals, it)
        };
        let mut names =
            [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
        names.find(|it| !is_taken(it)).unwrap_or_default()
    }

    /// The one of `values` at the index `which`. It costs nothing if they are all the same.
    pub fn one_of(
        &mut self,
        name: &str,
        which: &Expr,
        values: impl IntoIterator<Item = usize>,
    ) -> Expr {
        let values = Vec::from_iter(values);
        match self.tables.iter().position(|it| it.what == values) {
            _ if values.iter().all(|&it| it == values[0]) => values[0].into(),
            Some(known) => Table(known).at(which.clone()),
            None => self.table(name, values).at(which.clone()),
        }
    }

    pub fn register(&mut self, name: &str, storage: Storage) -> Register {
        Register(declare(self.unused(name), &mut self.registers, storage))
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
        Table(declare(self.unused(name), &mut self.tables, entries.into_iter().collect()))
    }

    pub fn array(&mut self, name: &str, length: usize, max: usize) -> Array {
        Array(declare(
            self.unused(name),
            &mut self.arrays,
            ArrayType { length, max, is_row: false },
        ))
    }

    pub fn row(&mut self, name: &str, length: usize, max: usize) -> Array {
        Array(declare(self.unused(name), &mut self.arrays, ArrayType { length, max, is_row: true }))
    }

    pub fn stack(&mut self, name: &str, depth: usize, states: Vec<Register>) -> Stack {
        Stack(declare(self.unused(name), &mut self.stacks, StackType { depth, states }))
    }

    pub fn procedure(&mut self, name: &str, write: impl FnOnce(&mut Self)) -> Procedure {
        let (body, ()) = self.block(write);
        Procedure(declare(self.unused(name), &mut self.procedures, body))
    }

    /// The greatest number of a state or an input.
    pub fn max_of(&self, register: Register) -> usize {
        match self.registers[register.0].what {
            Storage::State { max, .. } | Storage::Input { max } => max,
            Storage::Local => 0,
        }
    }

    pub fn scan(&mut self, name: &str, row: Array, index: impl Into<Expr>) -> Register {
        let result = self.register(name, Storage::Local);
        self.body.push(Statement::Scan { result, row, index: index.into() });
        result
    }

    /// Runs `pass` once in each frame, for as long as `condition` holds.
    pub fn each_frame<T>(
        &mut self,
        condition: impl Into<Expr>,
        pass: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (body, result) = self.block(pass);
        self.body.push(Statement::While(condition.into(), body));
        result
    }

    pub fn call(&mut self, procedure: Procedure) {
        self.body.push(Statement::Call(procedure));
    }

    pub fn push(&mut self, stack: Stack) {
        self.body.push(Statement::Push(stack));
    }

    pub fn pop(&mut self, stack: Stack) {
        self.body.push(Statement::Pop(stack));
    }

    pub fn signal(&mut self, name: &str) -> Signal {
        Signal(declare(self.unused(name), &mut self.signals, ()))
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
        self.copy_layers(shelf, site, 0);
    }

    pub fn copy_layers(
        &mut self,
        shelf: impl Into<Expr>,
        site: impl Into<Expr>,
        layers: impl Into<Expr>,
    ) {
        let order = Order { shelf: shelf.into(), site: site.into(), layers: layers.into() };
        self.body.push(Statement::Copy(order));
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
    /// this runs even while the program is stopped. Returns the state that says so.
    pub fn expand(
        &mut self,
        ready: Expr,
        copy: &dyn Fn(&mut Self, Order),
        wake: &dyn Fn(&mut Self),
    ) -> Register {
        self.flatten();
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
        stopped
    }

    fn expand_block(
        &mut self,
        block: Vec<Statement>,
        part: &mut String,
        copy: &dyn Fn(&mut Self, Order),
        wake: &dyn Fn(&mut Self),
    ) {
        for statement in block {
            self.part(part);
            match statement {
                Statement::Part(name) => *part = name,
                Statement::If(condition, body) => {
                    self.when(condition, |program| program.expand_block(body, part, copy, wake));
                }
                Statement::Copy(order) => {
                    self.part("copier");
                    self.when(READY, |program| copy(program, order));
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
