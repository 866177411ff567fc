//! Giving each copy of a room its own private elements.
//!
//! The compiler renumbers the copies that it has placed. For the game, the library stores as many
//! renumbered copies as a tower can hold or the level has room for, and the room gets that limit.

use super::{Candidates, Selection, Tower, Variant};
use crate::diag::{Diagnostic, Diagnostics};
use crate::model::element::Element;
use crate::model::level::{ChoiceMode, Level};
use crate::model::sorted::{VecMap, VecSet};
use crate::source::chunk::{Appears, Definitions, Fill};

/// The CEs to leave for a machine with all its lanes, and for a slow one.
const MACHINE_CES: [usize; 2] = [100, 60];

impl Candidates {
    /// The limits on any one room's stored copies that are worth trying, from the best.
    pub fn copy_limits(&self, definitions: &Definitions) -> Vec<usize> {
        let used = fills(&self.variants);
        let own =
            definitions.install(&mut Level::default(), used.iter().flat_map(|it| it.choices()));
        let taken = used.len() + own.iter().filter(|it| it.is_custom()).count();
        let families = self.needing_copies(definitions);
        let most = families.values().map(|it| self.wanted_copies(it[0])).max().unwrap_or(1);
        let [first, last] = MACHINE_CES.map(|machine| {
            let fits = |&limit: &usize| {
                let further =
                    |it: &Vec<&Variant>| (self.wanted_copies(it[0]).min(limit) - 1) * cost(it);
                machine + taken + families.values().map(further).sum::<usize>()
                    <= Element::CUSTOM_COUNT
            };
            (1..=most).rfind(fits).unwrap_or(1)
        });
        let fewer = std::iter::successors(Some(first), |&it| (it > 1).then_some(it * 2 / 3));
        fewer.chain((last > first).then_some(last)).collect()
    }

    /// The same, with up to `limit` stored copies of each room that needs its own.
    pub fn with_copies(
        &self,
        limit: usize,
        definitions: &Definitions,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut limited = self.clone();
        for (family, variants) in self.needing_copies(definitions) {
            let (chunk, wanted) = (&variants[0].chunk, self.wanted_copies(variants[0]));
            let copies = wanted.min(limit);
            for variant in limited.variants.iter_mut().filter(|it| it.family == family) {
                (variant.copies, variant.chunk.rules.appears) =
                    (copies, Appears::AtMost(copies as u32));
            }
            if copies < wanted {
                let times = if copies == 1 { "once".to_owned() } else { format!("{copies} times") };
                let setting = times.trim_end_matches(" times");
                diagnostics.push(
                    Diagnostic::warning(format!("`{}` is drawn at most {times} in a tower", chunk.name))
                        .maybe_at(chunk.span.as_ref())
                        .note(format!(
                            "each copy takes {} custom elements and a place in the level's library, and there is no room for more",
                            cost(&variants)
                        ))
                        .hint(format!("give it `appears = at most {setting}`, or other rooms lower limits")),
                );
            }
        }
        limited
    }

    /// By family, the variants of each room whose copies would disturb each other if they shared
    /// their private elements. The copies of any other room play the same either way.
    fn needing_copies(&self, definitions: &Definitions) -> VecMap<usize, Vec<&Variant>> {
        let mut families: VecMap<usize, Vec<&Variant>> = VecMap::new();
        for variant in self.variants.iter().filter(|it| !it.is_unique()) {
            let has_level_wide_effect = |&element: &Element| {
                variant.contract.signals.listens_to(element)
                    || definitions.group(element).is_some_and(|it| it.choice != ChoiceMode::Random)
            };
            if variant.chunk.private.iter().any(has_level_wide_effect) {
                families.entry(variant.family).or_default().push(variant);
            }
        }
        families
    }

    fn wanted_copies(&self, variant: &Variant) -> usize {
        let most = variant.most_that_fit(self.shape);
        variant.limit().map_or(most, |limit| most.min(limit as usize)).max(1)
    }
}

fn fills<'a>(variants: impl IntoIterator<Item = &'a Variant>) -> VecSet<&'a Fill> {
    variants.into_iter().flat_map(|it| it.chunk.cells.cells()).map(|cell| &cell.fill).collect()
}

/// The CEs of one further copy of a room: its private ones, and the stand-ins for those it draws.
fn cost(variants: &[&Variant]) -> usize {
    // A mirror image comes last, and lists the room's elements with its own.
    let private = &variants[variants.len() - 1].chunk.private;
    let is_private = |fill: &&Fill| fill.choices().any(|it| private.contains(&it));
    private.iter().filter(|it| it.is_custom()).count()
        + fills(variants.iter().copied()).into_iter().filter(is_private).count()
}

impl Tower {
    /// Gives each copy of a room its own private elements. Returns `definitions` with those added,
    /// if there are any.
    pub fn separate_copies(
        &mut self,
        definitions: &Definitions,
    ) -> Result<Option<Definitions>, Diagnostic> {
        if self.variants.iter().all(|it| it.chunk.private.is_empty()) {
            return Ok(None);
        }
        let mut grown = definitions.clone();
        match &self.selection {
            Selection::Fixed(picks) => self.separate_placed(picks.clone(), &mut grown)?,
            Selection::Game(_) => self.separate_stored(&mut grown)?,
            Selection::Player => {}
        }
        Ok(Some(grown))
    }

    fn separate_placed(
        &mut self,
        mut picks: Vec<usize>,
        definitions: &mut Definitions,
    ) -> Result<(), Diagnostic> {
        let (stored, mut taken) = (self.clone(), VecSet::new());
        let placed = stored.placed(&picks);
        for (block, variant) in placed.rooms().filter(|(_, it)| !it.chunk.private.is_empty()) {
            let chunk = definitions.place(&variant.chunk)?.chunk(&variant.chunk);
            let (copy, pick) =
                (Variant { chunk, ..variant.clone() }, picks[self.shape.index(block.first)]);
            if taken.insert(pick) {
                self.variants[pick] = copy;
            } else {
                block.slots().for_each(|it| picks[self.shape.index(it)] = self.variants.len());
                self.variants.push(copy);
            }
        }
        self.selection = Selection::Fixed(picks);
        Ok(())
    }

    /// A copy's mirror image has the same elements, since a tower holds only one of the two.
    fn separate_stored(&mut self, definitions: &mut Definitions) -> Result<(), Diagnostic> {
        for family in self.variants.chunk_by_mut(|a, b| a.family == b.family) {
            definitions.place(&family[0].chunk)?;
            for _ in 1..family[0].copies {
                let numbers = definitions.place(&family[0].chunk)?;
                family
                    .iter_mut()
                    .for_each(|it| it.later_copies.push(numbers.chunk(&it.chunk).cells));
            }
        }
        Ok(())
    }
}
