//! A program as text.

use std::fmt::{self, Display, Formatter};

use super::{
    ArrayType, Canvas, Declared, Expr, Loop, Operator, Order, Program, Range, Register, Statement,
    Storage,
};

/// Long lists are broken after this many items.
const ITEMS_PER_LINE: usize = 20;

impl Operator {
    /// Its sign, and how tightly that binds. One that is written as a function does not bind.
    pub(super) fn sign(self) -> (&'static str, Option<u8>) {
        match self {
            Self::Or => ("|", Some(1)),
            Self::And => ("&", Some(2)),
            Self::Less => ("<", Some(3)),
            Self::AtMost => ("<=", Some(3)),
            Self::Equal => ("==", Some(3)),
            Self::Add => ("+", Some(4)),
            Self::Subtract => ("-", Some(4)),
            Self::Multiply => ("*", Some(5)),
            Self::Divide => ("/", Some(5)),
            Self::Modulo => ("%", Some(5)),
            Self::Min => ("min", None),
            Self::Max => ("max", None),
        }
    }
}

/// An expression, with the program that has its names.
pub(super) struct Shown<'a>(pub &'a Program, pub &'a Expr);

impl Shown<'_> {
    /// Writes `expr`, in brackets if it binds less tightly than `least`.
    fn operand(&self, f: &mut Formatter<'_>, expr: &Expr, least: u8) -> fmt::Result {
        let shown = Shown(self.0, expr);
        match expr {
            Expr::Binary(operator, _) if operator.sign().1.is_some_and(|binds| binds < least) => {
                write!(f, "({shown})")
            }
            _ => shown.fmt(f),
        }
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(program, expr) = *self;
        let operand = |at: usize| Shown(program, &expr.operands()[at]);
        match expr {
            Expr::Number(number) => number.fmt(f),
            Expr::Register(register) => program.registers[register.0].name.fmt(f),
            Expr::Entry(table, _) => write!(f, "{}[{}]", program.tables[table.0].name, operand(0)),
            Expr::Item(array, _) => write!(f, "{}[{}]", program.arrays[array.0].name, operand(0)),
            Expr::Not(condition) => {
                f.write_str("!")?;
                self.operand(f, condition, u8::MAX)
            }
            Expr::Binary(operator, sides) => match operator.sign() {
                (name, None) => write!(f, "{name}({}, {})", operand(0), operand(1)),
                (sign, Some(binds)) => {
                    self.operand(f, &sides[0], binds)?;
                    write!(f, " {sign} ")?;
                    self.operand(f, &sides[1], binds + 1)
                }
            },
            Expr::Select(_) => write!(f, "select({}, {}, {})", operand(0), operand(1), operand(2)),
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    let lines: Vec<String> = items.chunks(ITEMS_PER_LINE).map(|line| line.join(" ")).collect();
    format!("[{}]", lines.join("\n    "))
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Canvas { area, shelves, piece, sites } = &self.canvas;
        writeln!(f, "area {} by {}", area.width, area.height)?;
        writeln!(f, "shelves {shelves} of {} by {}", piece.width, piece.height)?;
        writeln!(f, "sites {}", list(sites.iter().map(|site| format!("{},{}", site.x, site.y))))?;
        for table in &self.tables {
            writeln!(
                f,
                "table {} = {}",
                table.name,
                list(table.what.iter().map(usize::to_string))
            )?;
        }
        for array in &self.arrays {
            let ArrayType { length, max, is_row } = array.what;
            let range = Range { min: is_row.into(), max };
            writeln!(f, "array {}[{length}]: {range}", array.name)?;
        }
        // The first is `ready`, which every program has.
        for register in &self.registers[1..] {
            match register.what {
                Storage::State { max, initial } => {
                    writeln!(f, "state {}: {} = {initial}", register.name, Range::up_to(max))?;
                }
                Storage::Input { max } => {
                    writeln!(f, "input {}: {}", register.name, Range::up_to(max))?;
                }
                Storage::Local => {}
            }
        }
        self.signals.iter().try_for_each(|signal| writeln!(f, "signal {}", signal.name))?;
        for Declared { name, what } in &self.stacks {
            let states = what.states.iter().map(|it| self.registers[it.0].name.clone());
            writeln!(f, "stack {name}[{}] of {}", what.depth, list(states))?;
        }
        writeln!(f)?;
        self.write_block(f, &self.body, "")?;
        self.procedures.iter().try_for_each(|Declared { name, what }| {
            writeln!(f, "procedure {name} {{")?;
            self.write_block(f, what, "    ")?;
            writeln!(f, "}}")
        })
    }
}

impl Program {
    fn write_block(&self, f: &mut Formatter<'_>, block: &[Statement], indent: &str) -> fmt::Result {
        let name = |register: &Register| &self.registers[register.0].name;
        let shown = |expr| Shown(self, expr);
        let head = |each: &Loop| format!("{} < {} {{", name(&each.index), each.count);
        let inner = format!("{indent}    ");
        for statement in block {
            f.write_str(indent)?;
            match statement {
                Statement::Part(part) => write!(f, "part {part}"),
                Statement::Let(local, value) => write!(f, "let {} = {}", name(local), shown(value)),
                Statement::Random(local, bound) => {
                    write!(f, "let {} = random {bound}", name(local))
                }
                Statement::Draw { result, among, weight } => {
                    writeln!(f, "let {} = draw {}", name(result), head(among))?;
                    self.write_block(f, &among.body, &inner)?;
                    write!(f, "{inner}weight {}\n{indent}}}", shown(weight))
                }
                Statement::Set(state, value) => write!(f, "{} = {}", name(state), shown(value)),
                Statement::Store { array, index, value } => {
                    write!(f, "{}[{}] = {}", self.arrays[array.0].name, shown(index), shown(value))
                }
                Statement::Scan { result, row, index } => {
                    let row = &self.arrays[row.0].name;
                    write!(f, "let {} = scan {row}[{}]", name(result), shown(index))
                }
                Statement::Call(it) => write!(f, "call {}", self.procedures[it.0].name),
                Statement::Push(it) => write!(f, "push {}", self.stacks[it.0].name),
                Statement::Pop(it) => write!(f, "pop {}", self.stacks[it.0].name),
                Statement::If(condition, body) | Statement::While(condition, body) => {
                    let keyword =
                        if matches!(statement, Statement::If(..)) { "if" } else { "while" };
                    writeln!(f, "{keyword} {} {{", shown(condition))?;
                    self.write_block(f, body, &inner)?;
                    write!(f, "{indent}}}")
                }
                Statement::For(each) => {
                    writeln!(f, "for {}", head(each))?;
                    self.write_block(f, &each.body, &inner)?;
                    write!(f, "{indent}}}")
                }
                Statement::Raise(signal, number) => {
                    write!(f, "raise {}({})", self.signals[signal.0].name, shown(number))
                }
                Statement::Copy(Order { shelf, site, layers }) => {
                    let has_layers = *layers != Expr::Number(0);
                    let layers =
                        if has_layers { format!(" with {}", shown(layers)) } else { String::new() };
                    write!(f, "copy {} to {}{layers}", shown(shelf), shown(site))
                }
                Statement::Wake => f.write_str("wake"),
            }?;
            writeln!(f)?;
        }
        Ok(())
    }
}
