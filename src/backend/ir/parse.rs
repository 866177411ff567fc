//! Reading a program's text, which is how tests write one. It panics on a syntax error.

use strum::IntoEnumIterator;

use super::{
    Array, Canvas, Declared, Expr, Loop, Operator, Order, Procedure, Program, Register, Signal,
    Stack, Statement, Storage, Table, select,
};
use crate::model::grid::{Pos, Size};

/// The words, numbers and signs of `text`, without its `//` comments.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for line in text.lines() {
        let mut rest = line.split("//").next().unwrap().trim();
        while !rest.is_empty() {
            let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            let sign = ["..=", "<=", "=="].into_iter().find(|sign| rest.starts_with(sign));
            let (token, after) = rest.split_at(sign.map_or(word.max(1), str::len));
            tokens.push(token);
            rest = after.trim_start();
        }
    }
    tokens
}

fn find<T>(list: &[Declared<T>], name: &str) -> Option<usize> {
    list.iter().position(|declared| declared.name == name)
}

/// The canvas may be left out. It is then one cell, with one shelf and one site.
pub(in crate::backend) fn parse(text: &str) -> Program {
    let cell = Size::new(1, 1);
    let canvas = Canvas { area: cell, shelves: 1, piece: cell, sites: vec![Pos::default()] };
    let mut program = Program::new(canvas);
    let tokens = tokens(text);
    for pair in tokens.windows(2).filter(|it| it[0] == "procedure") {
        program.procedure(pair[1], |_| {});
    }
    let mut parser = Parser(tokens.into_iter().peekable());
    while parser.0.peek().is_some() {
        parser.statement(&mut program);
    }
    program
}

struct Parser<'a>(std::iter::Peekable<std::vec::IntoIter<&'a str>>);

impl<'a> Parser<'a> {
    fn word(&mut self) -> &'a str {
        self.0.next().expect("the text goes on")
    }

    fn eat(&mut self, token: &str) -> bool {
        self.0.next_if_eq(&token).is_some()
    }

    /// Passes over `expected`.
    fn after(&mut self, expected: &str) -> &mut Self {
        tokens(expected).into_iter().for_each(|token| assert_eq!(self.word(), token));
        self
    }

    fn number(&mut self) -> usize {
        self.word().parse().expect("a number")
    }

    fn pair(&mut self, between: &str) -> (i32, i32) {
        (self.number() as i32, self.after(between).number() as i32)
    }

    fn size(&mut self) -> Size {
        let (width, height) = self.pair("by");
        Size::new(width, height)
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        self.after("[");
        std::iter::from_fn(|| (!self.eat("]")).then(|| item(self))).collect()
    }

    /// A name that is not declared is a local, which the verifier then judges.
    fn register(program: &mut Program, name: &str) -> Register {
        let known = find(&program.registers, name).map(Register);
        known.unwrap_or_else(|| program.register(name, Storage::Local))
    }

    /// The statements from `{` to `end`.
    fn block(&mut self, program: &mut Program, end: &str) -> Vec<Statement> {
        self.after("{");
        let write = |program: &mut Program| {
            while !self.eat(end) {
                self.statement(program);
            }
        };
        program.block(write).0
    }

    fn repeat(&mut self, program: &mut Program, end: &str) -> Loop {
        let index = Self::register(program, self.word());
        Loop { index, count: self.after("<").number(), body: self.block(program, end) }
    }

    fn statement(&mut self, program: &mut Program) {
        match self.word() {
            "area" => program.canvas.area = self.size(),
            "shelves" => {
                program.canvas.shelves = self.number();
                program.canvas.piece = self.after("of").size();
            }
            "sites" => {
                let sites = self.list(|parser| parser.pair(","));
                program.canvas.sites = sites.into_iter().map(|(x, y)| Pos::new(x, y)).collect();
            }
            "table" => _ = program.table(self.word(), self.after("=").list(Self::number)),
            "array" => {
                let (name, length) = (self.word(), self.after("[").number());
                let declare =
                    if self.after("]:").number() == 1 { Program::row } else { Program::array };
                declare(program, name, length, self.after("..=").number());
            }
            "stack" => {
                let (name, depth) = (self.word(), self.after("[").number());
                let names = self.after("] of").list(Self::word);
                let states = names.into_iter().map(|it| Self::register(program, it)).collect();
                program.stack(name, depth, states);
            }
            "procedure" => {
                let index = find(&program.procedures, self.word()).unwrap();
                program.procedures[index].what = self.block(program, "}");
            }
            "call" => program.call(Procedure(find(&program.procedures, self.word()).unwrap())),
            "push" => program.push(Stack(find(&program.stacks, self.word()).unwrap())),
            "pop" => program.pop(Stack(find(&program.stacks, self.word()).unwrap())),
            "state" => {
                let (name, max) = (self.word(), self.after(": 0..=").number());
                program.register(name, Storage::State { max, initial: self.after("=").number() });
            }
            "input" => _ = program.input(self.word(), self.after(": 0..=").number()),
            "signal" => _ = program.signal(self.word()),
            "part" => program.part(self.word()),
            word => {
                let statement = self.action(program, word);
                program.body.push(statement);
            }
        }
    }

    fn action(&mut self, program: &mut Program, word: &str) -> Statement {
        match word {
            "let" => {
                let result = Self::register(program, self.word());
                if self.after("=").eat("random") {
                    Statement::Random(result, self.number())
                } else if self.eat("scan") {
                    let row = Array(find(&program.arrays, self.word()).expect("a row"));
                    Statement::Scan {
                        result,
                        row,
                        index: self.after("[").expr_before(program, "]"),
                    }
                } else if self.eat("draw") {
                    let among = self.repeat(program, "weight");
                    Statement::Draw { result, among, weight: self.expr_before(program, "}") }
                } else {
                    Statement::Let(result, self.expr(program, 0))
                }
            }
            "if" => Statement::If(self.expr(program, 0), self.block(program, "}")),
            "while" => Statement::While(self.expr(program, 0), self.block(program, "}")),
            "for" => Statement::For(self.repeat(program, "}")),
            "raise" => {
                let signal = Signal(find(&program.signals, self.word()).expect("a signal"));
                Statement::Raise(signal, self.after("(").expr_before(program, ")"))
            }
            "copy" => Statement::Copy(Order {
                shelf: self.expr_before(program, "to"),
                site: self.expr(program, 0),
                layers: if self.eat("with") { self.expr(program, 0) } else { 0.into() },
            }),
            "wake" => Statement::Wake,
            name => match find(&program.arrays, name) {
                Some(array) => Statement::Store {
                    array: Array(array),
                    index: self.after("[").expr_before(program, "] ="),
                    value: self.expr(program, 0),
                },
                None => {
                    Statement::Set(Self::register(program, name), self.after("=").expr(program, 0))
                }
            },
        }
    }

    fn expr_before(&mut self, program: &mut Program, end: &str) -> Expr {
        let expr = self.expr(program, 0);
        self.after(end);
        expr
    }

    /// An expression whose signs bind more tightly than `outer`.
    fn expr(&mut self, program: &mut Program, outer: u8) -> Expr {
        let mut left = self.operand(program);
        while let Some((operator, binds)) = Operator::iter().find_map(|operator| {
            let (sign, binds) = operator.sign();
            Some((operator, binds.filter(|&binds| binds > outer && self.eat(sign))?))
        }) {
            left = operator.of(left, self.expr(program, binds));
        }
        left
    }

    fn operand(&mut self, program: &mut Program) -> Expr {
        let word = self.word();
        if let Some(function) = Operator::iter().find(|operator| operator.sign() == (word, None)) {
            let left = self.after("(").expr_before(program, ",");
            return function.of(left, self.expr_before(program, ")"));
        }
        match (word, find(&program.tables, word), find(&program.arrays, word)) {
            ("(", ..) => self.expr_before(program, ")"),
            ("!", ..) => !self.operand(program),
            ("select", ..) => select(
                self.after("(").expr_before(program, ","),
                self.expr_before(program, ","),
                self.expr_before(program, ")"),
            ),
            (_, Some(table), _) => Table(table).at(self.after("[").expr_before(program, "]")),
            (_, _, Some(array)) => Array(array).at(self.after("[").expr_before(program, "]")),
            _ => word.parse().map_or_else(|_| Self::register(program, word).into(), Expr::Number),
        }
    }
}
