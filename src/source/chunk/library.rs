//! Finding and reading the files that a manifest lists under `chunks`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::declare::declare;
use super::family::{Declaration, as_declaration};
use super::{Chunk, Definitions, Legend, LibraryPath, drawn, painted, parse};
use crate::diag::{Diagnostic, Diagnostics, Error, Inputs, Source, Span, Spanned, composed};
use crate::model::sorted::Order;
use crate::source::syntax::{self, Block, Item};

/// The chunks, patterns and elements that a floor can be built from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Library {
    /// In the order of their names, so that moving a chunk to another file changes no level.
    pub chunks: Vec<Chunk>,
    pub definitions: Definitions,
    /// The blocks that one layout reads for itself, each with its file's legend.
    pub patterns: Vec<(Block, Legend)>,
    /// The `settings` blocks that name none of `chunks`, and so may mean a stitched map's rooms.
    pub settings: Vec<RoomSettings>,
}

/// `settings NAME { … }`, for a room that is not drawn as text.
#[derive(Clone, Debug)]
pub(crate) struct RoomSettings {
    pub name: Spanned<String>,
    block: Block,
}

impl RoomSettings {
    pub fn apply(&self, chunk: &mut Chunk, diagnostics: &mut Diagnostics) {
        parse::settings(&self.block, chunk, diagnostics);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BlockKind {
    Legend,
    Chunk,
    Definition,
    Layout,
    Wave,
    Settings,
}

const KINDS: &[(&str, BlockKind)] = &[
    ("legend", BlockKind::Legend),
    ("chunk", BlockKind::Chunk),
    ("element", BlockKind::Definition),
    ("group", BlockKind::Definition),
    ("template", BlockKind::Definition),
    ("layout", BlockKind::Layout),
    ("wave", BlockKind::Wave),
    ("settings", BlockKind::Settings),
];

impl Library {
    /// Reads the files among `paths`, and the chunk files in the folders among them.
    /// The blocks of `built_in` serve where no file has one of the same kind and name.
    pub fn load(
        paths: &[LibraryPath],
        built_in: &[Source],
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let mut seen = BTreeSet::new();
        let mut sources = Vec::new();
        let mut imports = Vec::new();
        for listed in paths {
            let Spanned { value: path, span } = &listed.path;
            if let Some(import) = importer(path) {
                imports.push((import, listed));
                continue;
            }
            let files = chunk_files(path, diagnostics.inputs()).map_err(|error| error.at(span));
            for file in diagnostics.keep(files).into_iter().flatten() {
                if seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                    let source =
                        diagnostics.inputs().read_text(&file).map_err(|error| error.at(span));
                    sources.extend(diagnostics.keep(source));
                }
            }
        }
        let mut library = Self::of_text(&sources, built_in, diagnostics);
        for (import, listed) in imports {
            let chunks = import(listed, &mut library.definitions, diagnostics);
            library.chunks.extend(chunks);
        }
        library.finish(diagnostics)
    }

    fn of_text(sources: &[Source], built_in: &[Source], diagnostics: &mut Diagnostics) -> Self {
        let mut files: Vec<_> = sources.iter().map(|source| blocks(source, diagnostics)).collect();
        let own: BTreeSet<_> = files.iter().flatten().filter_map(identity).collect();
        for source in built_in {
            let mut file = blocks(source, diagnostics);
            file.retain(|block| identity(block).is_none_or(|identity| !own.contains(&identity)));
            files.push(file);
        }

        let mut library = Self::default();
        let definitions = files.iter().flatten().filter(|(kind, _)| *kind == BlockKind::Definition);
        let definitions: Vec<_> = definitions.map(|(_, block)| block.clone()).collect();
        let families =
            Arc::new(declare(&definitions, None, &mut library.definitions, diagnostics).1);
        let mut chunks = Vec::new();
        for file in files {
            let mut legend = Legend::default();
            for (_, block) in file.iter().filter(|(kind, _)| *kind == BlockKind::Legend) {
                legend.extend(block, &library.definitions, diagnostics);
            }
            for (kind, block) in file {
                match kind {
                    BlockKind::Legend | BlockKind::Definition => {}
                    BlockKind::Layout | BlockKind::Wave => {
                        library.patterns.push((block, legend.clone()))
                    }
                    BlockKind::Settings => {
                        let name = diagnostics.keep(parse::block_name(&block));
                        let name = name.map(|(value, span)| Spanned { value, span });
                        library.settings.extend(name.map(|name| RoomSettings { name, block }));
                    }
                    BlockKind::Chunk => chunks.push((block, legend.clone())),
                }
            }
        }
        // Private elements are numbered in this order.
        chunks.order_by_key(|(block, _)| parse::block_name(block).ok().map(|(name, _)| name));
        for (block, legend) in &chunks {
            let chunk =
                parse::chunk(block, legend, &families, &mut library.definitions, diagnostics);
            library.chunks.extend(chunk);
        }
        library
    }

    fn finish(mut self, diagnostics: &mut Diagnostics) -> Result<Self, Error> {
        self.chunks.order_by(|a, b| a.name.cmp(&b.name));
        self.report_duplicates(diagnostics);
        self.apply_settings(diagnostics);
        diagnostics.check().map(|()| self)
    }

    fn apply_settings(&mut self, diagnostics: &mut Diagnostics) {
        let mut firsts = BTreeMap::new();
        for settings in std::mem::take(&mut self.settings) {
            let Spanned { value: name, span } = &settings.name;
            if let Some(first) = firsts.insert(name.to_lowercase(), span.clone()) {
                let error = Diagnostic::error(format!("`{name}` has two `settings` blocks"));
                diagnostics.push(error.at(span).related(&first, "the first").hint("join them"));
            }
            match self.position(name) {
                Some(index) => settings.apply(&mut self.chunks[index], diagnostics),
                None => self.settings.push(settings),
            }
        }
    }

    /// The index of the chunk `name`, in any letter case as long as that leaves no doubt.
    pub fn position(&self, name: &str) -> Option<usize> {
        let lower = composed(name).to_lowercase();
        let mut alike =
            (0..self.chunks.len()).filter(|&at| self.chunks[at].name.to_lowercase() == lower);
        let exact = self.chunks.binary_search_by(|chunk| chunk.name.as_str().cmp(name));
        exact.ok().or_else(|| alike.next().filter(|_| alike.next().is_none()))
    }

    /// The chunk that `name` names, or an error at `span`.
    pub fn chunk_named(&self, name: &str, span: &Span) -> Result<usize, Diagnostic> {
        self.position(name).ok_or_else(|| {
            Diagnostic::error(format!("no chunk is named `{name}`"))
                .at(span)
                .hint("check that its file is among `chunks`")
                .suggest(name, self.chunks.iter().map(|chunk| &chunk.name))
        })
    }

    fn report_duplicates(&self, diagnostics: &mut Diagnostics) {
        let mut firsts = BTreeMap::new();
        for chunk in &self.chunks {
            let first: &Chunk = firsts.entry(&chunk.name).or_insert(chunk);
            if !std::ptr::eq(first, chunk) {
                let mut error = Diagnostic::error(format!("two chunks are named `{}`", chunk.name))
                    .maybe_at(chunk.span.as_ref())
                    .hint("rename one of them");
                if let Some(span) = &first.span {
                    error = error.related(span, "the first");
                }
                diagnostics.push(error);
            }
        }
    }
}

/// Makes chunks of a file that is not a chunk file, and adds the elements that they use.
type Importer = fn(&LibraryPath, &mut Definitions, &mut Diagnostics) -> Vec<Chunk>;

fn importer(path: &Path) -> Option<Importer> {
    match path.extension()?.to_str()?.to_lowercase().as_str() {
        "level" | "rnd" => Some(drawn::chunks),
        "json" => Some(painted::chunks),
        _ => None,
    }
}

/// A block's kind and name. A designer's block replaces a built-in one with the same.
fn identity((kind, block): &(BlockKind, Block)) -> Option<(BlockKind, String)> {
    let name = match kind {
        BlockKind::Definition => Declaration::parse(block).ok()?.key(),
        _ => parse::block_name(block).ok()?.0.to_lowercase(),
    };
    Some((*kind, name))
}

fn blocks(source: &Source, diagnostics: &mut Diagnostics) -> Vec<(BlockKind, Block)> {
    let block = |item| match item {
        Item::Block(block) => Ok((block.head.cursor().one_of("a kind of block", KINDS)?, block)),
        _ => as_declaration(&item).map(|block| (BlockKind::Definition, block)).ok_or_else(|| {
            Diagnostic::error("this line stands outside any block")
                .at(&item.span())
                .hint("put rows and settings inside `chunk NAME { … }`")
        }),
    };
    let items = syntax::parse(source, diagnostics);
    items.into_iter().filter_map(|item| diagnostics.keep(block(item))).collect()
}

/// `path` if it is a file, else the `.chunk` files in and below it, in the order of their names.
fn chunk_files(path: &Path, inputs: &Inputs) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let files = inputs.files_under(path, Some("chunk"))?;
    if files.is_empty() {
        return Err(Diagnostic::error(format!("{} has no chunk files", path.display()))
            .hint("a chunk file's name ends in `.chunk`"));
    }
    Ok(files)
}
