//! Lists of records, whose fields share as few words as they can.

use super::{Array, Expr, MAX, Program};

pub(in crate::backend) struct Records {
    name: String,
    words: Vec<Array>,
    fields: Vec<Field>,
}

#[derive(Clone, Copy)]
struct Field {
    word: usize,
    unit: usize,
    radix: usize,
}

impl Records {
    /// `maxima` has the greatest number of each field.
    pub fn declare(program: &mut Program, name: &str, length: usize, maxima: &[usize]) -> Self {
        let mut sizes: Vec<usize> = Vec::new();
        let field = |&max: &usize| {
            let radix = max + 1;
            let word = sizes.iter().position(|size| size * radix <= MAX + 1).unwrap_or_else(|| {
                sizes.push(1);
                sizes.len() - 1
            });
            let unit = sizes[word];
            sizes[word] *= radix;
            Field { word, unit, radix }
        };
        let fields = maxima.iter().map(field).collect();
        let word =
            |(at, size): (usize, &usize)| program.array(&format!("{name}_{at}"), length, size - 1);
        Self { name: name.to_owned(), words: sizes.iter().enumerate().map(word).collect(), fields }
    }

    pub fn store(&self, program: &mut Program, index: impl Into<Expr>, values: &[Expr]) {
        let index = index.into();
        for (at, &word) in self.words.iter().enumerate() {
            let own =
                self.fields.iter().zip(values).filter(|(it, _)| it.word == at && it.radix > 1);
            let parts = own.map(|(field, value)| value.clone() * field.unit);
            program.store(
                word,
                index.clone(),
                parts.reduce(|sum, it| sum + it).unwrap_or(0.into()),
            );
        }
    }

    /// The fields of the record at `index`, as they are now.
    pub fn load(&self, program: &mut Program, index: impl Into<Expr>) -> Vec<Expr> {
        let index = index.into();
        let load =
            |word: &Array| program.local(&format!("{}_word", self.name), word.at(index.clone()));
        let words = Vec::from_iter(self.words.iter().map(load));
        let field = |&Field { word, unit, radix }: &Field| match radix {
            1 => 0.into(),
            _ if radix > MAX => words[word].into(),
            _ => words[word] / unit % radix,
        };
        self.fields.iter().map(field).collect()
    }
}
