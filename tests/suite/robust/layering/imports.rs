//! Works out which source file uses items of which other, by parsing the code.
//!
//! A name is followed through `use` lines and re-exports to the file that defines it. A `pub use`
//! alone is no dependency, and `#[cfg(test)]` modules are left out. Method calls are not followed,
//! since that would take type checking.

use std::collections::{BTreeMap, BTreeSet};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Item, Token, UseTree, Visibility};

/// The segments of a path, such as `["crate", "sim", "Simulation"]`.
type Segments = Vec<String>;

/// For each file, the other files that it uses. Names are relative to `src`.
pub type Dependencies = BTreeMap<String, BTreeSet<String>>;

/// Ends the search for a name in modules that import each other's `*`.
const MAX_DEPTH: usize = 16;

/// `sources` has the text of each file, by its name.
pub fn dependencies(sources: &BTreeMap<String, String>) -> Dependencies {
    let mut modules = Modules::default();
    for (file, text) in sources {
        let syntax = syn::parse_file(text).unwrap_or_else(|error| panic!("{file}: {error}"));
        modules.add(module_of(file), file, &syntax.items);
    }
    let mut dependencies: Dependencies =
        sources.keys().map(|file| (file.clone(), BTreeSet::new())).collect();
    for (path, module) in &modules.0 {
        let targets = module.used.iter().filter_map(|used| modules.resolve(path, used, 0));
        let files = targets.filter_map(|target| match target {
            Target::ItemIn(owner) => Some(modules.0[&owner].file.clone()),
            Target::Module(_) => None,
        });
        let others = files.filter(|file| *file != module.file);
        dependencies.entry(module.file.clone()).or_default().extend(others);
    }
    dependencies
}

/// The module that a file holds: `["sim", "play"]` for `sim/play/mod.rs` or `sim/play.rs`.
pub fn module_of(file: &str) -> Segments {
    let segments = file.trim_end_matches(".rs").split('/');
    segments.filter(|name| !["lib", "mod"].contains(name)).map(str::to_owned).collect()
}

/// What a path names.
enum Target {
    Module(Segments),
    /// An item that this module defines.
    ItemIn(Segments),
}

#[derive(Default)]
struct Module {
    file: String,
    defined: BTreeSet<String>,
    /// The path behind each name that a `use` brings in.
    imported: BTreeMap<String, Segments>,
    /// The paths before the `*` of each glob import.
    globs: Vec<Segments>,
    /// Every path in its code and in its private `use` lines.
    used: BTreeSet<Segments>,
}

#[derive(Default)]
struct Modules(BTreeMap<Segments, Module>);

impl Modules {
    fn add(&mut self, path: Segments, file: &str, items: &[Item]) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        for item in items {
            match item {
                Item::Mod(inner) => {
                    if let (Some((_, items)), false) = (&inner.content, is_for_tests(inner)) {
                        self.add(joined(&path, &inner.ident), file, items);
                    }
                }
                _ => {
                    module.defined.extend(defined_name(item).map(ToString::to_string));
                    module.visit_item(item);
                }
            }
        }
        self.0.insert(path, module);
    }

    /// What `path` names inside the module `from`; none if it lies outside the crate.
    fn resolve(&self, from: &[String], path: &[String], depth: usize) -> Option<Target> {
        let mut module = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => module.clear(),
                "self" => {}
                "super" => _ = module.pop(),
                _ => match self.look_up(&module, name, index + 1 == path.len(), depth) {
                    Some(Target::Module(inner)) => module = inner,
                    // The module is ours and the name is not found: a macro defines it, or it is a `*`.
                    None if index > 0 => return Some(Target::ItemIn(module)),
                    target => return target,
                },
            }
        }
        Some(Target::Module(module))
    }

    /// A module and a function may share a name. Only the last segment of a path can be the function.
    fn look_up(&self, path: &[String], name: &str, is_last: bool, depth: usize) -> Option<Target> {
        let module = self.0.get(path).filter(|_| depth < MAX_DEPTH)?;
        let child = || {
            let child = joined(path, name);
            self.0.contains_key(&child).then_some(Target::Module(child))
        };
        let item = || match module.defined.contains(name) {
            true => Some(Target::ItemIn(path.to_vec())),
            false => self.resolve(path, module.imported.get(name)?, depth + 1),
        };
        let found = if is_last { item().or_else(child) } else { child().or_else(item) };
        found.or_else(|| {
            // A glob's own path is not looked for in the globs, which would repeat without end.
            let known = |glob: &&Segments| {
                ["crate", "self", "super"].contains(&glob[0].as_str())
                    || module.imported.contains_key(&glob[0])
                    || self.0.contains_key(&joined(path, &glob[0]))
            };
            module.globs.iter().filter(known).find_map(|glob| {
                match self.resolve(path, glob, depth + 1)? {
                    Target::Module(other) => self.look_up(&other, name, is_last, depth + 1),
                    Target::ItemIn(_) => None,
                }
            })
        })
    }
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree, is_private: bool) {
        let (path, name) = match tree {
            UseTree::Path(it) => {
                return self.add_use(&joined(prefix, &it.ident), &it.tree, is_private);
            }
            UseTree::Group(it) => {
                return it.items.iter().for_each(|tree| self.add_use(prefix, tree, is_private));
            }
            UseTree::Name(it) if it.ident == "self" => (prefix.to_vec(), prefix.last().cloned()),
            UseTree::Name(it) => (joined(prefix, &it.ident), Some(it.ident.to_string())),
            UseTree::Rename(it) => (joined(prefix, &it.ident), Some(it.rename.to_string())),
            UseTree::Glob(_) => {
                self.globs.push(prefix.to_vec());
                (joined(prefix, "*"), None)
            }
        };
        self.imported.extend(name.map(|name| (name, path.clone())));
        if is_private {
            self.used.insert(path);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree, matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.used.insert(path.segments.iter().map(|it| it.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// Looks into the macros that take expressions, such as `format!` and `vec!`.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
        self.visit_path(&call.path);
    }

    /// The path in `pub(in crate::sim)` is no use of that module.
    fn visit_visibility(&mut self, _: &Visibility) {}
}

fn defined_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(it) => Some(&it.ident),
        Item::Enum(it) => Some(&it.ident),
        Item::Fn(it) => Some(&it.sig.ident),
        Item::Macro(it) => it.ident.as_ref(),
        Item::Static(it) => Some(&it.ident),
        Item::Struct(it) => Some(&it.ident),
        Item::Trait(it) => Some(&it.ident),
        Item::Type(it) => Some(&it.ident),
        _ => None,
    }
}

fn is_for_tests(module: &syn::ItemMod) -> bool {
    let conditions = module.attrs.iter().filter(|it| it.path().is_ident("cfg"));
    conditions.filter_map(|it| it.parse_args::<syn::Ident>().ok()).any(|name| name == "test")
}

fn joined(path: &[String], name: impl ToString) -> Segments {
    [path, &[name.to_string()]].concat()
}
