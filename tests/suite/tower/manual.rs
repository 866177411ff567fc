//! The examples in the manual's pages on rooms, layouts, runs and recipes.

use crate::support::{Folder, Run, examples};

/// The manual's chunks without elements of their own, which make one library.
fn library() -> String {
    examples("docs/rooms.md", "chunk")[..4].concat()
}

#[test]
fn every_chunk_is_drawn() {
    let project = Folder::project(&library(), "[tower]\nselect = 'random'\nchunks_per_column = 7");
    project.assert_proved();
    let report = project.run("verify tower.toml --seeds 100 --solve 0 --json").json();
    let chunks = report["floors"][0]["chunks"].as_array().unwrap();
    assert_eq!(chunks.len(), library().matches("\nchunk ").count());
    assert!(chunks.iter().all(|it| it["drawn"] != 0), "{chunks:?}");
}

#[test]
fn every_manifest_builds() {
    // A tower without identical neighbours needs a third chunk of one slot.
    let more = "chunk plain {\n|###.###|\n|#*...*#|\n|.......|\n|#.....#|\n|###.###|\n}";
    let more = more.to_owned() + &examples("docs/runs.md", "chunk").concat();
    let all = ["docs/layouts.md", "docs/runs.md"].map(|page| examples(page, "toml")).concat();
    let floors = all.into_iter().filter(|it| it.contains("chunks = ")).map(|example| {
        let project = Folder::project(&(library() + &more), "");
        project.write("tower.toml", &example.replace("\"chunks\"", "\"rooms.chunk\""));
        project.build(1).levels.len()
    });
    assert_eq!(Vec::from_iter(floors), [3, 3, 1, 1, 1, 1]);
}

#[test]
fn every_recipe_works_in_a_new_project() {
    let recipes = examples("docs/recipes.md", "chunk");
    assert_eq!(recipes.len(), 4);
    for recipe in recipes {
        let folder = Folder::starter("tower");
        folder.write("chunks/rooms.chunk", &(folder.text("chunks/rooms.chunk") + &recipe));
        let run = folder.ok("verify tower.toml --seeds 10 --json");
        assert!(!run.stderr.contains("warning"), "{}", run.stderr);
        let report = run.json();
        let chunks = report["floors"][0]["chunks"].as_array().unwrap();
        assert!(chunks.iter().all(|it| it["drawn"] != 0), "{recipe}: {chunks:?}");
    }
    let folder = Folder::starter("tower");
    let seed = examples("docs/recipes.md", "toml").concat();
    folder.edit("tower.toml", "[level]", &format!("[level]{seed}"));
    assert_eq!(folder.first_level().settings.random_seed, 1230);
}

#[test]
fn the_shop_s_ware_is_only_sold_for_its_price() {
    let folder = Folder::starter("tower");
    let shop = examples("docs/recipes.md", "chunk").remove(0);
    // Six emeralds lie between the player and the ware.
    let till = "chunk till { role = start; legend { '$' = dynamite_for_sale }\n\
                |$@******..|\n|..........|\n|..........|\n|..........|\n\
                |..........|\n|..........|\n|..........|\n|..........|\n}";
    folder.write("chunks/rooms.chunk", &(folder.text("chunks/rooms.chunk") + &shop + till));
    let bought = |keys: &str| {
        let run =
            Run::of(folder.command("sim tower.toml --chunk till --explain 2,2 --keys").arg(keys));
        run.says(0, &[]);
        run.stdout.contains("→ dynamite")
    };
    assert!(!bought("R32 L60") && bought("R48 L80"));
}
