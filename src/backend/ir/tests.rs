//! Small programs, each with what it does or with what is wrong with it.

use super::interpret::{Effect, Interpreter};
use super::parse::parse;
use super::{READY, check};

/// The numbers that `text` raises in each of `frames`. Every random number is the greatest.
fn raised(text: &str, frames: usize) -> Vec<usize> {
    let program = parse(&format!("signal out\n{text}"));
    check(&program).unwrap();
    let mut interpreter = Interpreter::new(&program);
    interpreter.values.registers[READY.0] = 1;
    let effects = (0..frames).flat_map(|_| interpreter.run_frame(&mut |end| end - 1));
    effects
        .filter_map(|it| if let Effect::Raise(_, number) = it { Some(number) } else { None })
        .collect()
}

#[test]
fn programs_mean_what_they_say() {
    let cases: [(&str, usize, &[usize]); 11] = [
        (
            "state n: 0..=2 = 0 while n < 2 { raise out(n) n = min(n + 1, 2) } raise out(9)",
            3,
            &[0, 1, 9],
        ),
        ("raise out(1) call p raise out(3) call p procedure p { raise out(2) }", 2, &[1, 2, 3, 2]),
        (
            "state n: 0..=9 = 4 stack s[1] of [n] push s n = 5 push s n = 6 pop s raise out(n) n = 7 pop s raise out(n)",
            1,
            &[4, 7],
        ),
        (
            "array r[2]: 1..=9 r[1] = 8 for i < 4 { let x = scan r[i / 2] raise out(x) }",
            1,
            &[1, 1, 8, 8],
        ),
        ("raise out(2 + 3 * 4) raise out(2 - 3) raise out(7 / 2 % 2)", 1, &[14, 0, 1]),
        ("raise out(select(2 <= 2 & !(1 == 2), min(4, 5), 9))", 1, &[4]),
        ("state n: 0..=2 = 1 raise out(n) n = (n + 1) % 3", 4, &[1, 2, 0, 1]),
        ("state n: 0..=1 = 0 let old = n n = 1 raise out(old)", 2, &[0, 1]),
        ("state n: 0..=1 = 1 if n { n = 0 raise out(5) }", 2, &[5]),
        (
            "table t = [4 6] array a[2]: 0..=9 for i < 2 { raise out(a[i]) a[1 - i] = t[i] }",
            2,
            &[0, 4, 6, 4],
        ),
        // Four times 4998 is ticket 2 of 5.
        ("table w = [2 0 3] let d = draw i < 3 { weight w[i] } raise out(d)", 1, &[2]),
    ];
    for (text, frames, expected) in cases {
        assert_eq!(raised(text, frames), expected, "{text}");
    }
}

#[test]
fn faulty_programs_are_refused() {
    for (text, message) in [
        ("state n: 0..=100 = 0 let big = n * n", "`n * n` reaches 10000, and the limit is 9998"),
        ("state n: 0..=3 = 0 n = n + 1", "`n + 1` is in 1..=4, and must be below 4"),
        ("let a = b let b = 1", "`b` is read before it is written in the frame"),
        ("if ready { let a = 1 } let b = a", "`a` is read before it is written in the frame"),
        ("let coin = random 2", "`coin` is drawn below 2, which must be odd and at most 9999"),
        ("table t = [1 2] let a = t[ready + 1]", "`ready + 1` is in 1..=2, and must be below 2"),
        ("table t = [6400]", "`t` reaches 6400, and the limit is 6399"),
        ("let a = 5 / ready", "`5 / ready` may divide by 0"),
        ("if ready + 1 { }", "`ready + 1` is in 1..=2, and must be below 2"),
        ("let a = 1 let a = 2", "`a` is declared twice"),
        ("ready = 1", "`ready` is set, but is no state"),
        ("let a = 1 while ready { let b = a }", "`a` is read before it is written in the frame"),
        ("for i < 2 { while ready { } }", "`while` cannot be in a loop"),
        ("procedure p { call p }", "`p` is called from below"),
        ("array r[2]: 1..=9", "no loop scans `r`"),
        (
            "array r[2]: 1..=9 for i < 2 { let x = scan r[1 - i] }",
            "`r` has to be a row that one loop scans from end to end",
        ),
        (
            "array r[2]: 1..=9 for i < 2 { let x = scan r[i] r[0] = x }",
            "`r` is used in the loop that scans it",
        ),
        ("for i < 2 { copy 0 to 0 }", "`copy` cannot be in a loop"),
        (
            "copy 0 to 0 copy 0 to 0",
            "there are two `copy` statements, and a frame can start one copy",
        ),
        ("copy 1 to 0", "`1` is in 1..=1, and must be below 1"),
        (
            "area 3 by 1 shelves 1 of 2 by 1 sites [0,0 1,0]",
            "the site at 1,0 overlaps another, or leaves the area",
        ),
    ] {
        assert_eq!(check(&parse(text)).unwrap_err().to_string(), message, "{text}");
    }
}
