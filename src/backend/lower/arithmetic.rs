//! Choosing the actions for expressions.
//!
//! The game has `=`, `+`, `-`, `*`, `/` and `%`. Results stay within 0 to [`LIMIT`], `x / 0` is `x`
//! and `x % 0` is 0. Comparisons are made of those facts.

use super::code::{Op, Operand, Var, Variable, Work, score, value};
use super::memory::{Memory, locate};
use super::select::Selector;
use crate::backend::ir::{Expr, MAX_ENTRY, Operator};
use crate::backend::part::LIMIT;
use crate::model::level::Operator::{Add, Divide, Modulo, Multiply, Set, Subtract};

/// A longer list of actions is cut in two, so that each part fits into one CE.
const MOST_OPS: usize = 16;

/// Turns 1 into 1, and both 0 and [`LIMIT`] into 0, modulo 3. Twice this is past the limit.
const ONLY_ONE: usize = 5002;

/// The same result by fewer actions on the value. Each takes one of a CE's few pages.
fn shortened(ops: Vec<Op>) -> Vec<Op> {
    let mut kept: Vec<Op> = Vec::new();
    for op in ops {
        kept.push(op);
        if let [.., Op(_, first, Operand::Number(a)), Op(_, second, Operand::Number(b))] = kept[..]
        {
            let joined = match (first, second) {
                (Add, Add) | (Subtract, Subtract) => Some(value(first, (a + b).min(LIMIT))),
                // Nothing that the program works out is at the limit, so adding 1 does not stop there.
                (Add, Subtract) if a == 1 && b > 0 => Some(value(Subtract, b - 1)),
                _ => None,
            };
            joined.inspect(|&it| _ = kept.splice(kept.len() - 2.., [it]));
        }
        kept.pop_if(|it| matches!(it, Op(_, Add | Subtract, Operand::Number(0))));
    }
    kept
}

impl<'a> Selector<'a> {
    pub fn operand(&mut self, expr: &'a Expr) -> Operand {
        let ops = self.ops(expr);
        self.keep(ops)
    }

    pub fn plus(&mut self, expr: &'a Expr, number: usize) -> Vec<Op> {
        match self.ranges.of(expr).constant() {
            Some(constant) => vec![value(Set, constant + number)],
            None => shortened([self.ops(expr), vec![value(Add, number)]].concat()),
        }
    }

    /// Actions that leave `expr` in the value. What they need from other cells is pushed first.
    pub fn ops(&mut self, expr: &'a Expr) -> Vec<Op> {
        let range = self.ranges.of(expr);
        if let Some(constant) = range.constant() {
            return vec![value(Set, constant)];
        }
        if range.max <= MAX_ENTRY && self.is_known_when_unrolled(expr) {
            let literal = self.declare(Variable::Literal);
            self.push(literal, Work::Literal(expr));
            return vec![value(Set, literal)];
        }
        let ops = match expr {
            Expr::Number(number) => vec![value(Set, *number)],
            Expr::Register(register) => {
                vec![value(Set, self.places[register.0].expect("it is written before it is read"))]
            }
            Expr::Entry(table, index) => {
                let entries = &self.program.tables[table.0].what;
                if entries.iter().copied().eq(0..entries.len()) {
                    return self.ops(index);
                }
                let field = self.code.tables.field(*table, entries);
                let address = self.plus(index, field.address);
                let unpack = [value(Divide, field.unit), value(Modulo, field.radix)];
                self.fetch(Memory::Tables, address, &unpack[usize::from(field.unit == 1)..])
            }
            Expr::Item(array, index) => {
                let (memory, first) = locate(self.program, *array);
                let address = self.plus(index, first);
                let unpack = [value(Subtract, 1)];
                self.fetch(memory, address, &unpack[usize::from(memory != Memory::Arrays)..])
            }
            Expr::Not(condition) => self.not(condition),
            Expr::Binary(operator, sides) => self.binary(*operator, &sides[0], &sides[1]),
            Expr::Select(parts) => self.choose(parts),
        };
        let ops = shortened(ops);
        if ops.len() > MOST_OPS { vec![value(Set, self.keep(ops))] } else { ops }
    }

    fn not(&mut self, condition: &'a Expr) -> Vec<Op> {
        match self.ops(condition)[..] {
            [Op(_, Set, operand)] => vec![value(Set, 1), value(Subtract, operand)],
            ref ops => [ops, &[value(Add, 1), value(Modulo, 2)]].concat(),
        }
    }

    /// Actions that leave 0 if `condition` holds, and otherwise any greater number.
    pub fn failure(&mut self, condition: &'a Expr) -> Vec<Op> {
        let (operator, [left, right]) = match condition {
            Expr::Not(inner) => return self.ops(inner),
            Expr::Binary(operator, sides) => (*operator, &**sides),
            _ => return self.not(condition),
        };
        shortened(match (operator, self.ranges.of(right).constant()) {
            (Operator::AtMost, _) | (Operator::Equal, Some(0)) => {
                self.binary(Operator::Subtract, left, right)
            }
            (Operator::Less, _) => {
                [self.plus(left, 1), vec![value(Subtract, self.operand(right))]].concat()
            }
            // The one right number comes to lie just below the limit, at which all greater ones stop.
            (Operator::Equal, Some(number)) if number < LIMIT - 1 => {
                [self.ops(left), vec![value(Add, LIMIT - 1 - number), value(Modulo, LIMIT - 1)]]
                    .concat()
            }
            _ => self.not(condition),
        })
    }

    /// Whether it depends on nothing but tables and the indices of loops.
    fn is_known_when_unrolled(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Register(register) => self.places[register.0].is_none(),
            Expr::Item(..) => false,
            _ => expr.operands().iter().all(|operand| self.is_known_when_unrolled(operand)),
        }
    }

    fn fetches(&self, expr: &Expr) -> bool {
        let is_lookup = matches!(expr, Expr::Entry(..) | Expr::Item(..));
        (is_lookup || expr.operands().iter().any(|operand| self.fetches(operand)))
            && !self.is_known_when_unrolled(expr)
    }

    /// A fetch searches the playfield several times, so it is left out while nothing can come of it.
    fn fetch(&mut self, memory: Memory, address: Vec<Op>, unpack: &[Op]) -> Vec<Op> {
        let address = self.unless_off(address);
        self.code.fetched.push(memory);
        let (port, target) =
            (self.declare(Variable::Port(memory)), self.declare(Variable::Temporary));
        let ops = [&[value(Set, Var::FETCHED)], unpack, &[score(Set, Operand::Value)]].concat();
        self.push(target, Work::Fetch { memory, port, address, ops });
        vec![value(Set, target)]
    }

    /// Whether `left` comes through `operator` unchanged, whatever `right` is.
    fn keeps(&self, operator: Operator, left: &Expr, right: &Expr) -> bool {
        let (left, right) = (self.ranges.of(left), self.ranges.of(right));
        match operator {
            Operator::Add | Operator::Subtract | Operator::Or => right.constant() == Some(0),
            Operator::Multiply | Operator::Divide | Operator::And => right.constant() == Some(1),
            Operator::Modulo => left.max < right.min,
            Operator::Min => left.max <= right.min,
            Operator::Max => left.min >= right.max,
            Operator::Less | Operator::AtMost | Operator::Equal => false,
        }
    }

    fn binary(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr) -> Vec<Op> {
        let is_comparison = matches!(operator, Operator::Less | Operator::AtMost);
        let commutes = !is_comparison
            && !matches!(operator, Operator::Subtract | Operator::Divide | Operator::Modulo);
        if self.keeps(operator, left, right) {
            return self.ops(left);
        } else if commutes && self.keeps(operator, right, left) {
            return self.ops(right);
        }
        // One side is worked out in place, and the other has to be an operand.
        let (mut ops, mut other) = (self.ops(left), self.ops(right));
        if is_comparison || (commutes && other.len() > ops.len()) {
            std::mem::swap(&mut ops, &mut other);
        }
        let other = self.keep(other);
        let is_positive = value(Divide, Operand::Value);
        let then = match (operator, other) {
            (Operator::Add, _) => vec![value(Add, other)],
            (Operator::Subtract, _) => vec![value(Subtract, other)],
            (Operator::Multiply | Operator::And, _) => vec![value(Multiply, other)],
            (Operator::Divide, _) => vec![value(Divide, other)],
            (Operator::Modulo, _) => vec![value(Modulo, other)],
            (Operator::Or, _) => vec![value(Add, other), is_positive],
            (Operator::Max, _) => vec![value(Subtract, other), value(Add, other)],
            (Operator::Min, Operand::Number(most)) => {
                vec![value(Add, LIMIT - most), value(Subtract, LIMIT - most)]
            }
            (Operator::Min, _) => {
                let first = self.keep(ops);
                let excess = self.keep(vec![value(Set, first), value(Subtract, other)]);
                return vec![value(Set, first), value(Subtract, excess)];
            }
            (Operator::Less, _) => vec![value(Subtract, other), is_positive],
            (Operator::AtMost, _) => vec![value(Add, 1), value(Subtract, other), is_positive],
            (Operator::Equal, Operand::Number(0)) if ops.len() == 1 => {
                return vec![value(Set, 1), value(Subtract, self.keep(ops))];
            }
            (Operator::Equal, _) => {
                vec![
                    value(Add, 1),
                    value(Subtract, other),
                    value(Multiply, ONLY_ONE),
                    value(Modulo, 3),
                ]
            }
        };
        ops.extend(then);
        ops
    }

    fn choose(&mut self, [condition, then, otherwise]: &'a [Expr; 3]) -> Vec<Op> {
        match self.operand(condition) {
            Operand::Number(0) => self.ops(otherwise),
            Operand::Number(_) => self.ops(then),
            condition => {
                // What it would fetch is of no use unless the condition holds.
                let outer = self.off;
                if self.fetches(then) {
                    self.switch_off_if(vec![value(Set, 1), value(Subtract, condition)]);
                }
                let then = [self.ops(then), vec![value(Multiply, condition)]].concat();
                self.off = outer;
                if self.ranges.of(otherwise).constant() == Some(0) {
                    return then;
                }
                let (then, otherwise) = (self.keep(then), self.operand(otherwise));
                vec![
                    value(Set, 1),
                    value(Subtract, condition),
                    value(Multiply, otherwise),
                    value(Add, then),
                ]
            }
        }
    }
}
