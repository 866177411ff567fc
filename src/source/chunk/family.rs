//! Families of elements: `element b from a { … }`, and `template t(x) { … $x … }`.
//!
//! Both work on lines, before any of them is given a meaning.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diag::{Diagnostic, Span};
use crate::model::element::Element;
use crate::source::syntax::{Block, Cursor, Item, Statement, Token};
use crate::source::text::check_name;

/// How many times over one definition may be derived from another.
const MOST_DEPTH: usize = 16;

/// The most words and signs of a line, with its parameters filled in.
const MOST_TOKENS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Kind {
    Element,
    Group,
    Template,
}

const KINDS: &[(&str, Kind)] =
    &[("element", Kind::Element), ("group", Kind::Group), ("template", Kind::Template)];

/// An `element`, `group` or `template` block whose head has been read.
pub(super) struct Declaration {
    pub kind: Kind,
    pub name: Span,
    /// The number that it had in the level that it was pasted from.
    pub pasted: Option<Element>,
    parameters: Vec<Span>,
    /// The name after `from`, and the arguments after that.
    base: Option<(Span, Vec<Vec<Token>>)>,
    block: Block,
}

/// Whether `item` declares an element, a group or a template. A derived one needs no braces.
pub(super) fn is_declaration(item: &Item) -> bool {
    let declares = |head: &Statement| KINDS.iter().any(|(word, _)| is(&head.tokens()[0], word));
    match item {
        Item::Block(block) => declares(&block.head),
        Item::Statement(head) => declares(head) && head.tokens().iter().any(|it| is(it, "from")),
        Item::Row(_) => false,
    }
}

/// `item` as a block, if it is a declaration.
pub(super) fn as_declaration(item: &Item) -> Option<Block> {
    match item {
        _ if !is_declaration(item) => None,
        Item::Block(block) => Some(block.clone()),
        _ => Some(Block { head: item.statement()?.clone(), items: Vec::new() }),
    }
}

fn is(token: &Token, text: &str) -> bool {
    token.span.text().eq_ignore_ascii_case(text)
}

impl Declaration {
    pub fn parse(block: &Block) -> Result<Self, Diagnostic> {
        let head = &mut block.head.cursor();
        let kind = head.one_of("a keyword", KINDS)?;
        let name = head.word("a name")?;
        let number = |word: &Span| {
            Element::from_token(&word.text().to_lowercase()).filter(|it| match kind {
                Kind::Element => it.is_custom(),
                Kind::Group => it.is_group(),
                Kind::Template => false,
            })
        };
        let mut pasted = number(&name);
        if pasted.is_none() {
            check_name(&name)?;
        }
        let mut parameters = Vec::new();
        if kind == Kind::Template && head.eat("(") && !head.eat(")") {
            parameters = head.list(|head| {
                head.eat("$");
                head.word("a parameter's name")
            })?;
            head.expect(")")?;
        }
        for (index, parameter) in parameters.iter().enumerate() {
            let text = parameter.text();
            if parameters[..index].iter().any(|it| it.text().eq_ignore_ascii_case(text)) {
                let error = Diagnostic::error(format!("two parameters are named `{text}`"));
                return Err(error.at(parameter).hint("rename one of them"));
            }
        }
        let usage = "a head is `element NAME`, `element NAME from OTHER` or \
                     `element NAME from TEMPLATE(a, b)`";
        if pasted.is_none() && head.eat("=") {
            let error = head.expected("a number as `convert` prints it").hint(usage);
            pasted = Some(head.word("").ok().as_ref().and_then(number).ok_or(error)?);
        }
        let base = match head.eat("from") {
            true => Some((head.word("an element or a template")?, arguments(head)?)),
            false => None,
        };
        head.finish().map_err(|error| error.hint(usage))?;
        Ok(Self { kind, name, pasted, parameters, base, block: block.clone() })
    }

    /// Its name in lower case.
    pub fn key(&self) -> String {
        self.name.text().to_lowercase()
    }

    /// Whether it goes by a name, and not by its old number alone.
    pub fn is_named(&self) -> bool {
        self.pasted.is_none_or(|number| number.token() != self.key())
    }
}

/// `(a, b c)`, if it comes next.
fn arguments(head: &mut Cursor<'_>) -> Result<Vec<Vec<Token>>, Diagnostic> {
    if !head.eat("(") || head.eat(")") {
        return Ok(Vec::new());
    }
    let arguments = head.list(|head| {
        let (mut tokens, mut in_content) = (Vec::new(), false);
        while let Some(token) = head.next_if(|it| in_content || !(is(it, ",") || is(it, ")"))) {
            in_content = (in_content || is(token, "[")) && !is(token, "]");
            tokens.push(token.clone());
        }
        if tokens.is_empty() { Err(head.expected("an argument")) } else { Ok(tokens) }
    })?;
    head.expect(")").map(|()| arguments)
}

/// The declarations of a library, or those of a chunk inside it.
#[derive(Default)]
pub(super) struct Families {
    pub own: BTreeMap<String, Arc<Declaration>>,
    pub outer: Option<Arc<Families>>,
}

/// A declaration with the lines that it inherits.
pub(super) struct Expansion {
    pub block: Block,
    name: Span,
    /// The heads of what it is derived from, nearest first.
    bases: Vec<Span>,
    /// Each word of an argument, and a parameter that it has replaced.
    filled: Vec<(Span, Span)>,
    /// The lines that are its own.
    own: Vec<Span>,
}

impl Families {
    pub fn expand(&self, declaration: &Declaration) -> Result<Expansion, Diagnostic> {
        let mut expansion = Expansion {
            block: Block { head: declaration.block.head.clone(), items: Vec::new() },
            name: declaration.name.clone(),
            bases: Vec::new(),
            filled: Vec::new(),
            own: declaration.block.items.iter().map(Item::span).collect(),
        };
        let items = self.lines(declaration, &[], declaration.kind, &mut expansion);
        expansion.block.items = items.map_err(|error| expansion.explain(error))?;
        Ok(expansion)
    }

    fn find(&self, key: &str) -> Option<(&Self, &Declaration)> {
        let own = self.own.get(key).map(|it| (self, &**it));
        own.or_else(|| self.outer.as_ref()?.find(key))
    }

    fn lines(
        &self,
        declaration: &Declaration,
        arguments: &[Vec<Token>],
        kind: Kind,
        expansion: &mut Expansion,
    ) -> Result<Vec<Item>, Diagnostic> {
        let mut binding = Binding { declaration, arguments, filled: &mut expansion.filled };
        let own = binding.items(&declaration.block.items)?;
        let Some((name, passed)) = &declaration.base else { return Ok(own) };
        let passed: Vec<_> =
            passed.iter().map(|it| binding.tokens(it)).collect::<Result<_, _>>()?;

        // A chunk's element may be derived from the library's that it shadows.
        let key = name.text().to_lowercase();
        let scope = self.outer.as_deref().filter(|_| key == declaration.key()).unwrap_or(self);
        let (scope, base) = scope.find(&key).ok_or_else(|| {
            let outer = self.outer.iter().flat_map(|it| it.own.keys());
            Diagnostic::error(format!("no element or template of yours is named `{key}`"))
                .at(name)
                .hint("`from` names an `element`, `group` or `template` block")
                .suggest(&key, self.own.keys().chain(outer))
        })?;
        let fault = |message: String, hint: &str| {
            Err(Diagnostic::error(message).at(name).related(&base.name, "defined here").hint(hint))
        };
        if ![kind, Kind::Template].contains(&base.kind) {
            let message = format!("an element and a group share no keys, and `{key}` is no {kind}");
            return fault(message, "derive it from one of its own kind, or from a template");
        }
        if passed.len() != base.parameters.len() {
            let (wanted, found) = (base.parameters.len(), passed.len());
            let message = format!("expected {wanted} arguments for `{key}`, found {found}");
            return fault(message, "give one for each parameter, as in `from door(gate_1, 5)`");
        }
        if expansion.bases.contains(&base.name) {
            return fault(format!("`{key}` is derived from itself"), "remove one `from`");
        }
        if expansion.bases.len() == MOST_DEPTH {
            let message = format!("definitions are derived more than {MOST_DEPTH} deep");
            return fault(message, "derive it from one nearer to the first");
        }
        expansion.bases.push(base.name.clone());
        Ok(overridden(scope.lines(base, &passed, kind, expansion)?, own))
    }
}

impl Expansion {
    /// Makes `fault` point at both the use and the definition, if it comes from a family.
    pub fn explain(&self, fault: Diagnostic) -> Diagnostic {
        let Some(span) = fault.span.clone().filter(|_| !self.bases.is_empty()) else {
            return fault;
        };
        let holds = |outer: &Span| {
            outer.source() == span.source() && outer.range().contains(&span.range().start)
        };
        let is_own = holds(&self.block.head.span()) || self.own.iter().any(holds);
        let fault = match self.filled.iter().rfind(|(argument, _)| holds(argument)) {
            Some((_, parameter)) => fault.related(parameter, "the template puts it here"),
            None => fault,
        };
        if is_own { fault } else { fault.related(&self.name, "this is derived from it") }
    }
}

/// The arguments that one use of a declaration gives to its parameters.
struct Binding<'a> {
    declaration: &'a Declaration,
    arguments: &'a [Vec<Token>],
    filled: &'a mut Vec<(Span, Span)>,
}

impl Binding<'_> {
    fn items(&mut self, items: &[Item]) -> Result<Vec<Item>, Diagnostic> {
        let item = |item: &Item| {
            Ok(match item {
                Item::Statement(line) => Item::Statement(line.with(self.tokens(line.tokens())?)),
                Item::Block(Block { head, items }) => Item::Block(Block {
                    head: head.with(self.tokens(head.tokens())?),
                    items: self.items(items)?,
                }),
                Item::Row(_) => item.clone(),
            })
        };
        items.iter().map(item).collect()
    }

    fn tokens(&mut self, written: &[Token]) -> Result<Vec<Token>, Diagnostic> {
        let (mut tokens, mut rest) = (Vec::new(), written.iter());
        while let Some(token) = rest.next() {
            let Some(word) = is(token, "$").then(|| rest.next()).flatten() else {
                tokens.push(token.clone());
                continue;
            };
            let (span, name) = (token.span.to(&word.span), word.span.text());
            let names = || self.declaration.parameters.iter().map(Span::text);
            let index = names().position(|it| it.eq_ignore_ascii_case(name)).ok_or_else(|| {
                Diagnostic::error(format!("`{}` has no parameter `{name}`", self.declaration.key()))
                    .at(&span)
                    .hint(format!("list it in a template's head, as in `template door({name})`"))
                    .suggest(name, names())
            })?;
            let argument = &self.arguments[index];
            if tokens.len() + argument.len() > MOST_TOKENS {
                let message = format!("this line grows past {MOST_TOKENS} words and signs");
                return Err(Diagnostic::error(message).at(&span).hint("shorten the arguments"));
            }
            self.filled.extend(argument.iter().map(|it| (it.span.clone(), span.clone())));
            tokens.extend_from_slice(argument);
        }
        Ok(tokens)
    }
}

/// What a line is about: its key, or the causes of its page. All delays count as one cause, since
/// the game follows only the first.
fn subject(item: &Item) -> Vec<String> {
    let tokens = match item {
        Item::Statement(line) | Item::Block(Block { head: line, .. }) => line.tokens(),
        Item::Row(_) => &[],
    };
    let words = tokens.iter().take_while(|it| !is(it, "=") && !is(it, ":"));
    let mut words: Vec<_> = words.map(|it| it.span.text().to_lowercase()).collect();
    if words.first().is_some_and(|it| it == "after") && !words.iter().any(|it| it == "or") {
        words.truncate(1);
    }
    words
}

/// The `inherited` lines, with `own` ones in the place of those on the same subject, and the rest
/// of `own` after them.
fn overridden(inherited: Vec<Item>, own: Vec<Item>) -> Vec<Item> {
    let mut replacements: BTreeMap<Vec<String>, Vec<Item>> = BTreeMap::new();
    for item in &own {
        replacements.entry(subject(item)).or_default().push(item.clone());
    }
    let mut lines = Vec::new();
    for item in inherited {
        match replacements.get_mut(&subject(&item)) {
            Some(replacement) => lines.append(replacement),
            None => lines.push(item),
        }
    }
    lines.extend(own.into_iter().filter(|item| !replacements[&subject(item)].is_empty()));
    lines
}
