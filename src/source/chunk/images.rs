//! The mirror images of the designer's elements and groups.
//!
//! One that is its own image, or has it in the library already, costs nothing. Any other gets a
//! twin. Rooms that are mirrored and rooms that are not share a level, so whatever waits for a shared
//! element waits for its twin too.

use super::Definitions;
use super::definitions::closure;
use crate::diag::Diagnostic;
use crate::model::element::Element;
use crate::model::level::{ActionKind, ChoiceMode, CustomElement, Group, OptionalElement};
use crate::model::sorted::{VecMap, VecSet};

/// Why a definition names an element.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// It puts it on the map.
    Makes,
    /// It waits for it, or digs it.
    Meets,
    /// It is an action's argument.
    Names,
}

#[derive(Clone, PartialEq)]
enum Definition {
    Custom(Box<CustomElement>),
    Group(Group),
}

impl Definition {
    /// In a form that means the same under any number.
    fn of(element: Element, definitions: &Definitions) -> Option<Self> {
        let Some(mut custom) = definitions.custom(element).cloned() else {
            return definitions.group(element).cloned().map(Self::Group);
        };
        custom.resolve_relative(element);
        custom.graphic = OptionalElement::on(custom.graphic.get().unwrap_or(element));
        Some(Self::Custom(Box::new(custom)))
    }

    /// With left and right swapped, but for the elements that it names.
    fn mirrored(mut self) -> Self {
        if let Self::Custom(custom) = &mut self {
            custom.mirror();
            custom.graphic.element = custom.graphic.element.mirrored();
        }
        self
    }

    fn references(&mut self) -> Vec<(&mut Element, Use)> {
        let custom = match self {
            Self::Custom(custom) => &mut **custom,
            Self::Group(group) => {
                return group.members.iter_mut().map(|it| (it, Use::Makes)).collect();
            }
        };
        let mut all = vec![(&mut custom.digs, Use::Meets), (&mut custom.leaves, Use::Makes)];
        all.extend(custom.content.iter_mut().flatten().map(|it| (it, Use::Makes)));
        for page in &mut custom.pages {
            all.extend([
                (&mut page.trigger, Use::Meets),
                (&mut page.target, Use::Makes),
                (&mut page.action_element, Use::Names),
            ]);
            all.extend(page.content.iter_mut().flatten().map(|it| (it, Use::Makes)));
        }
        all
    }

    fn split(mut self) -> Split {
        let taken = self.references().into_iter().map(|(it, by)| (std::mem::take(it), by));
        let references = taken.collect();
        match &mut self {
            Self::Custom(custom) => custom.description = None,
            Self::Group(group) => (group.description, group.graphic) = Default::default(),
        }
        Split { rest: self, references }
    }
}

/// A definition without its name, and apart from it the elements that it names.
struct Split {
    rest: Definition,
    references: Vec<(Element, Use)>,
}

impl Definitions {
    /// What `element` is in a mirrored room, once [`Self::add_images`] has seen it.
    pub fn mirrored(&self, element: Element) -> Element {
        self.images.get(&element).copied().flatten().unwrap_or(element.mirrored())
    }

    /// Whether `element` has been found to have no image: it would need a twin for a shared element
    /// that keeps count in its score, and the two would count apart.
    pub(super) fn lacks_image(&self, element: Element) -> bool {
        self.images.get(&element) == Some(&None)
    }

    /// Finds or makes the images of the elements that are `drawn` in rooms that may be mirrored.
    pub fn add_images(&mut self, drawn: impl Iterator<Item = Element>) -> Result<(), Diagnostic> {
        let mut wanted = closure(drawn, |it| self.followers(it));
        wanted.retain(|&it| Definition::of(it, self).is_some() && !self.images.contains_key(&it));
        if wanted.is_empty() {
            return Ok(());
        }
        let pairs = self.mirror_pairs();
        for &element in &wanted {
            let images = pairs.iter().filter(|pair| pair.0 == element).map(|pair| pair.1);
            let image = images.min_by_key(|&it| it != element);
            self.images.insert(element, image);
        }
        let is_stuck = |it: &Element| self.lacks_image(*it) && self.keeps_shared_count(*it);
        wanted.retain(|&it| {
            self.lacks_image(it) && !closure([it], |it| self.followers(it)).iter().any(is_stuck)
        });

        for &element in &wanted {
            let twin = self.add_copy_of(element).map_err(|error| {
                error
                    .note(
                        "an element that tells left from right takes another for its mirror image",
                    )
                    .hint("give some rooms `mirror = false`")
            })?;
            self.images.insert(element, Some(twin));
        }
        for &element in &wanted {
            let Some(mut twin) = Definition::of(element, self).map(Definition::mirrored) else {
                continue;
            };
            for (other, by) in twin.references() {
                if self.follows(*other, by) {
                    *other = self.mirrored(*other);
                }
            }
            match twin {
                Definition::Custom(custom) => self.set_custom(self.mirrored(element), *custom),
                Definition::Group(group) => self.set_group(self.mirrored(element), group),
            }
        }
        wanted.retain(|&it| it.is_custom() && !self.is_private(it));
        self.meet_twins(&wanted)
    }

    /// Whether an image names the image of `element`. A shared CE is met in all rooms alike.
    fn follows(&self, element: Element, by: Use) -> bool {
        by == Use::Makes || !element.is_custom() || self.is_private(element)
    }

    /// The elements whose images that of `element` names.
    fn followers(&self, element: Element) -> Vec<Element> {
        let references =
            Definition::of(element, self).into_iter().flat_map(|it| it.split().references);
        references.filter(|&(it, by)| self.follows(it, by)).map(|(it, _)| it).collect()
    }

    fn keeps_shared_count(&self, element: Element) -> bool {
        let mut pages = self.custom(element).into_iter().flat_map(|it| &it.pages);
        !self.is_private(element)
            && pages.any(|page| page.has_action && page.action.kind == ActionKind::SetCeScore)
    }

    /// Each element with each other that does the same in a mirror. Definitions name each other in
    /// circles, so it starts from all that are alike but for those names, and strikes pairs out.
    fn mirror_pairs(&self) -> VecSet<(Element, Element)> {
        let splits = |change: fn(Definition) -> Definition| -> VecMap<Element, Split> {
            let all = Element::customs().chain(Element::groups());
            all.filter_map(|it| Some((it, change(Definition::of(it, self)?).split()))).collect()
        };
        let (plain, flipped) = (splits(|it| it), splits(Definition::mirrored));
        let named = plain.values().flat_map(|it| &it.references).filter(|it| it.1 != Use::Makes);
        let known: VecSet<_> = named.flat_map(|it| self.outcomes(it.0)).collect();
        // One can take another's place only if nothing tells the two apart.
        let is_anonymous =
            |it| !known.contains(&it) && !self.is_private(it) && !self.keeps_shared_count(it);
        let mut pairs = VecSet::new();
        for (&own, image) in &flipped {
            let alike = plain.iter().filter(|(_, it)| it.rest == image.rest).map(|(&it, _)| it);
            let alike = alike.filter(|&it| it == own || (is_anonymous(own) && is_anonymous(it)));
            pairs.extend(alike.map(|other| (own, other)));
        }
        loop {
            let is_image = |&(own, by): &(Element, Use), other: Element| match () {
                () if !self.follows(own, by) => own == other,
                () if plain.contains_key(&own) => pairs.contains(&(own, other)),
                () => own.mirrored() == other,
            };
            let holds = |(own, other): &(Element, Element)| {
                let in_any_order =
                    self.group(*own).is_some_and(|it| it.choice == ChoiceMode::Random);
                let mut left = plain[other].references.clone();
                flipped[own].references.iter().all(|reference| {
                    let choice = if in_any_order { left.len() } else { 1 };
                    let found = left.iter().take(choice).position(|it| is_image(reference, it.0));
                    found.map(|at| left.remove(at)).is_some()
                })
            };
            let kept: VecSet<_> = pairs.iter().copied().filter(holds).collect();
            if kept.len() == pairs.len() {
                return pairs;
            }
            pairs = kept;
        }
    }

    /// Makes whatever meets one of `originals`, or its twin, meet both.
    fn meet_twins(&mut self, originals: &VecSet<Element>) -> Result<(), Diagnostic> {
        let twins = originals.iter().map(|&it| (it, self.mirrored(it)));
        let twins: VecMap<_, _> = twins.flat_map(|(it, twin)| [(it, twin), (twin, it)]).collect();
        let mut wider: VecMap<Element, Element> = VecMap::new();
        for element in Element::customs() {
            let Some(mut custom) = self.custom(element).cloned() else { break };
            let triggers = custom.pages.iter_mut().map(|page| &mut page.trigger);
            for met in triggers.chain([&mut custom.digs]) {
                let own = met.resolved(element);
                let within: VecSet<_> = self.outcomes(own).collect();
                let missing = within.iter().filter_map(|it| twins.get(it).copied());
                let mut members = Vec::from_iter(missing.filter(|it| !within.contains(it)));
                if members.is_empty() || self.is_private(own) {
                    continue;
                }
                members.push(own);
                *met = wider.get(&own).copied().map_or_else(|| self.add_union(members), Ok)?;
                wider.insert(own, *met);
            }
            self.set_custom(element, custom);
        }
        Ok(())
    }

    /// A group that any of `members` belongs to, however many they are.
    fn add_union(&mut self, mut members: Vec<Element>) -> Result<Element, Diagnostic> {
        if members.len() > Group::MAX_MEMBERS {
            let rest = members.split_off(Group::MAX_MEMBERS - 1);
            members.push(self.add_union(rest)?);
        }
        self.add_group(Group { members, ..Group::default() })
    }
}
