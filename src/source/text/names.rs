//! What elements are called in text.

use super::Result;
use crate::diag::{Diagnostic, Span};
use crate::format::fit_name;
use crate::model::element::Element;
use crate::model::level::{Argument, Choice, Level};
use crate::model::sorted::{VecMap, VecSet};

/// Words that can stand where an element can, besides the arguments of actions.
const KEYWORDS: &[&str] = &[
    "_",
    "all",
    "any",
    "code",
    "deadly",
    "first",
    "last",
    "new",
    "none",
    "operator",
    "player",
    "remove",
    "something",
    "unused",
];

/// The names of a level's CEs and groups. The default knows only the game's tokens.
#[derive(Clone, Debug, Default)]
pub struct Names {
    names: VecMap<Element, String>,
    /// The line of each page of the designer's CEs, in a compiled level.
    pages: VecMap<Element, Vec<Span>>,
    machine: VecSet<Element>,
}

/// The designer's elements in a compiled level, each with its name and the lines of its pages.
pub(crate) type Origins = VecMap<Element, (Option<String>, Vec<Span>)>;

impl Names {
    /// Names each CE and group after its description. A name that is taken gets the element's
    /// number too.
    pub fn of(level: &Level) -> Self {
        let customs = level.defined_customs().map(|(element, it)| (element, &it.description));
        let groups = level.defined_groups().map(|(element, it)| (element, &it.description));
        let (mut names, mut taken) = (VecMap::new(), VecSet::new());
        for (element, description) in customs.chain(groups) {
            let mut name = description.as_deref().map(name_for).unwrap_or_default();
            // The editor copies the game's own description along with an element.
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            if name.is_empty() || matches!(stem, "custom_element_" | "group_element_") {
                continue;
            }
            if name.starts_with(|c: char| c.is_ascii_digit()) {
                name.insert_str(0, if element.is_custom() { "ce_" } else { "ge_" });
            }
            while is_reserved(&name) || !taken.insert(name.clone()) {
                name = match element.custom_number() {
                    Some(number) => format!("{name}_ce{number}"),
                    None => format!("{name}_{element}"),
                };
            }
            names.insert(element, name);
        }
        Self { names, ..Self::default() }
    }

    /// As [`Names::of`], for a level in which each CE without an origin is the compiler's.
    pub(crate) fn of_compiled(level: &Level, origins: &Origins) -> Self {
        let mut all = Self::of(level);
        for (&element, (name, pages)) in origins {
            all.names.extend(name.clone().map(|name| (element, name)));
            all.pages.insert(element, pages.clone());
        }
        let customs = level.defined_customs().map(|(element, _)| element);
        Self { machine: customs.filter(|it| !origins.contains_key(it)).collect(), ..all }
    }

    /// Where the designer has written a page of `element`, which counts from 1.
    pub fn page_source(&self, element: Element, page: usize) -> Option<&Span> {
        self.pages.get(&element)?.get(page.checked_sub(1)?)
    }

    /// Whether `element` is a CE that the compiler has added.
    pub fn is_machine(&self, element: Element) -> bool {
        self.machine.contains(&element)
    }

    /// The name of `element`, or else its token.
    pub fn get(&self, element: Element) -> &str {
        self.own(element).unwrap_or(element.token())
    }

    pub(crate) fn own(&self, element: Element) -> Option<&str> {
        self.names.get(&element).map(String::as_str)
    }
}

fn name_for(description: &str) -> String {
    let lower = description.to_lowercase().replace('\'', "");
    let words = lower.split(|c: char| !c.is_alphabetic() && !c.is_ascii_digit());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The description of an element that has a name and states none.
pub(crate) fn description_of(name: &str) -> String {
    fit_name(&name.replace('_', " "))
}

fn is_reserved(name: &str) -> bool {
    let arguments = Argument::NAMED.iter().map(|(_, words)| words);
    Element::from_token(&name.to_lowercase()).is_some()
        || KEYWORDS.iter().chain(arguments).any(|word| word.eq_ignore_ascii_case(name))
}

/// Checks that a designer may call a CE or a group `name`.
pub(crate) fn check_name(name: &Span) -> Result<()> {
    let text = name.text();
    if !is_reserved(text) {
        return Ok(());
    }
    let owner = if Element::from_token(&text.to_lowercase()).is_some() {
        "one of the game's elements"
    } else {
        "a word of the language"
    };
    Err(Diagnostic::error(format!("`{text}` is {owner}"))
        .at(name)
        .hint(format!("choose another name, such as `my_{text}`")))
}
