//! Data flows one way.

use crate::support::project;

/// The modules in the first column of the architecture page's table, from the top.
fn layers() -> Vec<String> {
    let page = std::fs::read_to_string(project("docs/architecture.md")).unwrap();
    let cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split(" |").next());
    cells.flat_map(|cell| cell.split(", ")).map(|name| name.replace('`', "")).collect()
}

#[test]
fn a_module_uses_only_those_listed_before_it() {
    let (layers, src) = (layers(), project("src"));
    let rank = |name: &str| {
        let rank = layers.iter().position(|layer| layer == name);
        rank.unwrap_or_else(|| panic!("the architecture page does not list `{name}`"))
    };
    let mut uses = 0;
    for entry in walkdir::WalkDir::new(&src).into_iter().flatten() {
        let path = entry.path().strip_prefix(&src).unwrap();
        let top = path.with_extension("");
        let Some(own) = top.iter().next().and_then(|it| it.to_str()) else { continue };
        if path.extension().is_none_or(|it| it != "rs") || ["lib", "main"].contains(&own) {
            continue;
        }
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for rest in code.flat_map(|line| line.split("crate::").skip(1)) {
            let names = match rest.strip_prefix('{') {
                Some(list) => list.split('}').next().unwrap().split(", ").collect(),
                None => vec![rest.split(|c: char| !c.is_alphanumeric()).next().unwrap()],
            };
            for name in names {
                assert!(rank(name) <= rank(own), "{} uses `{name}`", path.display());
                uses += 1;
            }
        }
    }
    assert!(uses > 500, "only {uses} uses were found");
}
