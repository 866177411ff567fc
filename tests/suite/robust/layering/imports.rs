//! Works out which source file uses items of which other, from the paths in its text.
//!
//! A name is followed through `use` lines and re-exports to the file that defines it. A `pub use`
//! alone is no dependency, and unit tests are left out. Method calls are not followed, since that
//! would take type checking.

use std::collections::{BTreeMap, BTreeSet};

/// For each file, the other files that it uses. Names are relative to `src`.
pub type Dependencies = BTreeMap<String, BTreeSet<String>>;

/// The segments of a path, such as `["crate", "sim", "Simulation"]`.
type Segments<'a> = Vec<&'a str>;

#[derive(Default)]
struct Module<'a> {
    file: &'a str,
    /// The path behind each name that a `use` brings in.
    imported: BTreeMap<&'a str, Segments<'a>>,
    /// Every path in its code and in its private `use` lines.
    used: Vec<Segments<'a>>,
}

type Modules<'a> = BTreeMap<Segments<'a>, Module<'a>>;

/// `sources` has the text of each file, by its name.
pub fn dependencies(sources: &BTreeMap<String, String>) -> Dependencies {
    let modules: Modules =
        sources.iter().map(|(it, text)| (module_of(it), scan(it, text))).collect();
    let of = |(path, module): (&Segments, &Module)| {
        let items = module.used.iter().filter_map(|it| resolve(&modules, path, it));
        let files = items.filter(|it| it.1).map(|it| modules[&it.0].file.to_owned());
        (module.file.to_owned(), files.filter(|it| it != module.file).collect())
    };
    modules.iter().map(of).collect()
}

/// The module that a file holds: `["sim", "play"]` for `sim/play/mod.rs` or `sim/play.rs`.
pub fn module_of(file: &str) -> Segments<'_> {
    file.trim_end_matches(".rs").split('/').filter(|it| !["lib", "mod"].contains(it)).collect()
}

fn scan<'a>(file: &'a str, text: &'a str) -> Module<'a> {
    let is_name = |it: char| it.is_alphanumeric() || it == '_';
    let (code, tests) = text.split_once("mod tests {").unwrap_or((text, ""));
    let lines = code
        .lines()
        .chain(tests.split_once("\n}").unwrap_or_default().1.lines())
        .filter_map(|line| line.split("//").next());
    let outside_texts = lines.flat_map(|line| line.split('"').step_by(2));
    let pieces = outside_texts.flat_map(|it| it.split_inclusive(|it| !is_name(it)));
    let tokens = pieces
        .flat_map(|it| <[_; 2]>::from(it.split_at(it.trim_end_matches(|it| !is_name(it)).len())));
    let tokens = Vec::from_iter(
        [""; 2].into_iter().chain(tokens.filter(|it| !it.trim().is_empty())).chain([""]),
    );

    let mut module = Module { file, ..Module::default() };
    // In a `use`: whether it is public. The stack has the paths before its open braces.
    let (mut in_use, mut path, mut stack) = (None, Vec::new(), Vec::<Segments>::new());
    for window in tokens.windows(4) {
        let &[earlier, before, token, next] = window else { unreachable!() };
        match token {
            "use" if next != "<" => in_use = Some(["pub", ")"].contains(&before)),
            ";" => in_use = None,
            "as" => {}
            _ if before == "as" && in_use.is_some() => {
                _ = module.imported.insert(token, path.clone())
            }
            "{" if in_use.is_some() => stack.push(path.clone()),
            "}" => _ = stack.pop(),
            _ if token.starts_with(is_name) || (token == "*" && in_use.is_some()) => {
                if (earlier, before) != (":", ":") {
                    path = stack.last().cloned().unwrap_or_default();
                }
                path.extend((token != "self").then_some(token));
                match (in_use, path.last()) {
                    (Some(is_public), Some(name)) if next != ":" && path.len() > 1 => {
                        module.imported.extend((next != "as").then(|| (*name, path.clone())));
                        module.used.extend((!is_public).then(|| path.clone()));
                    }
                    // A lone word in lower case is most often a variable.
                    (None, _)
                        if path.len() > 1
                            || next == "("
                            || token.starts_with(char::is_uppercase) =>
                    {
                        module.used.extend((before != ".").then(|| path.clone()));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    module
}

/// The module to which `path` leads in `from`, and whether it names an item of that. None if it
/// leads out of the crate.
fn resolve<'a>(
    modules: &Modules<'a>,
    from: &[&'a str],
    path: &[&'a str],
) -> Option<(Segments<'a>, bool)> {
    let mut at = from.to_vec();
    for (index, &name) in path.iter().enumerate() {
        let child = [&at[..], &[name]].concat();
        let import =
            modules[&at].imported.get(name).filter(|it| name != "*" && (index > 0 || *it != path));
        // A module and a function may share a name. Only the last segment can be the function.
        let is_child = modules.contains_key(&child) && (import.is_none() || index + 1 < path.len());
        match (name, import) {
            ("crate", _) => at.clear(),
            ("super", _) => _ = at.pop(),
            _ if is_child => at = child,
            (_, Some(import)) => match resolve(modules, &at, import)? {
                (module, false) => at = module,
                item => return Some(item),
            },
            _ => return (index > 0).then_some((at, true)),
        }
    }
    Some((at, false))
}
