//! One level with the elements and the settings of all floors.

use crate::artwork::Looks;
use crate::diag::Diagnostic;
use crate::driver::BuiltLevel;
use crate::model::element::Element;
use crate::model::grid::Grid;
use crate::model::level::{
    CustomElement, Envelope, Group, Level, OptionalElement, RandomRange, Settings,
};
use crate::model::sorted::VecSet;
use crate::source::chunk::Renumbering;
use crate::source::text::{Names, Origins, setting_lines};

pub(super) struct Merged {
    /// It has no map yet.
    pub level: Level,
    pub own: VecSet<Element>,
    pub looks: Looks,
    pub origins: Origins,
    /// The floor that has given each envelope its text.
    envelopes: [Option<usize>; 4],
    /// How the floors so far have been renumbered.
    earlier: Vec<Renumbering>,
}

#[derive(PartialEq)]
enum Definition {
    Custom(CustomElement),
    Group(Group),
}

/// What `element` of `level` is with `numbers`.
fn definition(level: &Level, element: Element, numbers: &Renumbering) -> Option<Definition> {
    if let Some(mut group) = level.group(element).cloned() {
        group.members.iter_mut().for_each(|it| *it = numbers.get(*it));
        return Some(Definition::Group(group));
    }
    let (mut custom, number) = (level.custom(element)?.clone(), numbers.get(element));
    // Artwork goes by number, so its look stays.
    let look = if number == element {
        custom.graphic
    } else {
        OptionalElement::on(custom.graphic.get().unwrap_or(element))
    };
    custom.resolve_relative(element);
    custom.elements_mut().for_each(|it| *it = numbers.get(*it));
    // A door that shuts has kept the number of its threshold.
    let own_number = |it: Element| RandomRange::fixed(it.index() as u16);
    let value = if custom.value == own_number(element) { own_number(number) } else { custom.value };
    Some(Definition::Custom(CustomElement { graphic: look, value, ..custom }))
}

/// The lines of `settings` but for those that each floor has for itself.
fn shared(settings: &Settings) -> VecSet<String> {
    let mut settings =
        Settings { time: 0, gems_needed: 0, instant_relocation: true, ..settings.clone() };
    settings.players[0].gravity = false;
    setting_lines(&settings, &Names::default()).into_iter().collect()
}

impl Merged {
    /// For a run that has the name, the ground and the settings of `first`.
    pub fn new(first: &Level) -> Self {
        let mut level = Level::new(Grid::default());
        (level.name, level.author) = (first.name.clone(), first.author.clone());
        (level.settings, level.empty_spaces) = (first.settings.clone(), first.empty_spaces.clone());
        let (own, looks, origins, envelopes, earlier) = Default::default();
        Self { level, own, looks, origins, envelopes, earlier }
    }

    /// Takes over `own` of `level`, which is that of `built` and has `elements` on its `floor`. Returns
    /// the numbers that they get.
    pub fn adopt(
        &mut self,
        (built, level): (&BuiltLevel, &Level),
        (own, elements): (&VecSet<Element>, &VecSet<Element>),
        floor: usize,
    ) -> Result<Renumbering, Diagnostic> {
        let numbers = self.numbers(level, own)?;
        for &element in own {
            let number = numbers.get(element);
            match definition(level, element, &numbers) {
                Some(Definition::Custom(it)) => {
                    self.level.custom_mut(number).into_iter().for_each(|to| *to = it.clone())
                }
                Some(Definition::Group(it)) => {
                    self.level.group_mut(number).into_iter().for_each(|to| *to = it.clone())
                }
                None => {}
            }
            self.own.insert(number);
        }
        self.looks.adopt(&built.looks, &numbers);
        self.origins.extend(
            built.origins.iter().flatten().map(|(&it, origin)| (numbers.get(it), origin.clone())),
        );

        let mut settings = level.settings.clone();
        settings.elements_mut().for_each(|it| *it = numbers.get(*it));
        let (first, own) = (shared(&self.level.settings), shared(&settings));
        if let Some(line) = own.difference(&first).chain(first.difference(&own)).next() {
            let key = line.split('=').next().unwrap_or_default().trim();
            return Err(Diagnostic::error(format!(
                "`{key}` cannot change within a level, and floor {floor} has another than floor 1"
            ))
            .hint("give all floors the same; only the gems, the time and gravity may differ"));
        }
        for (index, envelope) in
            Element::envelopes().enumerate().filter(|it| elements.contains(&it.1))
        {
            let text: &Envelope = &level.envelopes[index];
            let first = *self.envelopes[index].get_or_insert(floor);
            if first != floor && self.level.envelopes[index] != *text {
                return Err(Diagnostic::error(format!("`{envelope}` has one text in a level, and floors {first} and {floor} give it two"))
                    .hint("give them the same text, or draw another of the four envelopes on one"));
            }
            self.level.envelopes[index] = text.clone();
        }
        self.earlier.push(numbers.clone());
        Ok(numbers)
    }

    /// Each of `own` keeps its number, or gets one that an earlier floor gave it, unless that is
    /// another element by now.
    fn numbers(&self, level: &Level, own: &VecSet<Element>) -> Result<Renumbering, Diagnostic> {
        let same = Renumbering::default();
        let clash = |numbers: &Renumbering| {
            let differs = |&it: &Element| {
                self.own.contains(&numbers.get(it))
                    && definition(level, it, numbers)
                        != definition(&self.level, numbers.get(it), &same)
            };
            own.iter().copied().find(differs)
        };
        let is_one_to_one = |it: &Renumbering| {
            VecSet::from_iter(own.iter().map(|&own| it.get(own))).len() == own.len()
        };
        if let Some(known) = [&same]
            .into_iter()
            .chain(&self.earlier)
            .find(|it| clash(it).is_none() && is_one_to_one(it))
        {
            return Ok(known.clone());
        }
        let (mut numbers, mut taken) =
            (Renumbering::default(), VecSet::from_iter(self.own.iter().chain(own.iter()).copied()));
        while let Some(element) = clash(&numbers) {
            let mut alike = Element::all().filter(|it| {
                (it.is_custom(), it.is_group()) == (element.is_custom(), element.is_group())
            });
            let free = alike.find(|&it| taken.insert(it)).ok_or_else(|| {
                Diagnostic::error(
                    "the floors of this run have more custom elements or groups than one level",
                )
                .hint("let the floors share more of their rooms, or let the game draw them")
            })?;
            numbers.0.insert(element, free);
        }
        Ok(numbers)
    }
}
