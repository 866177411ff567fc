//! The chunks with fixed layouts that the game read and wrote before tagged fields.

use enumset::EnumSet;

use super::read::{Parser, blank_pages, engine, side};
use super::tables::{CONT_CELLS, OLD_PLAYER, set_deadly};
use crate::format::fields::Raw;
use crate::format::latin1;
use crate::format::reader::{Reader, Result};
use crate::model::element::Element;
use crate::model::level::{
    Action, ActionKind, Argument, ChoiceMode, Content, CustomElement, DelayUnit, Envelope,
    ExplosionShape, Group, LeaveRule, Level, MovePattern, Operator, OptionalElement, Page, PageSet,
    RandomRange, ReplaceRule, Settings, Slipperiness, Speed, StartDirection,
};

const CUS3_ELEMENT_SIZE: usize = 134;
const CUS4_PAGE_SIZE: usize = 48;
/// The yamyam contents in `HEAD`, and in a later chunk whose count is wrong.
const USUAL_CONTENTS: usize = 4;

fn flag(input: &mut Reader<'_>) -> Result<bool> {
    Ok(input.u8()? != 0)
}

/// In `HEAD`, only 1 is true: older games left other values in what was then padding.
fn strict_flag(input: &mut Reader<'_>) -> Result<bool> {
    Ok(input.u8()? == 1)
}

fn small(input: &mut Reader<'_>) -> Result<u16> {
    input.u8().map(u16::from)
}

fn range(input: &mut Reader<'_>) -> Result<RandomRange> {
    Ok(RandomRange { fixed: input.u16()?, random: input.u16()? })
}

fn name(input: &mut Reader<'_>) -> Result<String> {
    input.bytes(Level::MAX_NAME_LENGTH).map(latin1::decode)
}

/// The count that starts a chunk of records, each of `size` bytes.
fn record_count(input: &mut Reader<'_>, size: usize) -> Result<usize> {
    let count = usize::from(input.u16()?);
    input.expect_len(count * size, format_args!("{count} custom elements"))?;
    Ok(count)
}

impl Parser<'_> {
    pub(super) fn head(&mut self, mut input: Reader<'_>) -> Result<()> {
        let (start, input) = (input, &mut input);
        self.size.width = side(input.u8()?.into(), &start)?;
        self.size.height = side(input.u8()?.into(), &start)?;
        let mut s = self.file.level.settings.clone();
        s.time = input.u16()?;
        s.gems_needed = input.u16()?;
        self.file.level.name = name(input)?;
        for score in [
            &mut s.emerald_score,
            &mut s.diamond_score,
            &mut s.bug_score,
            &mut s.spaceship_score,
            &mut s.yamyam_score,
            &mut s.robot_score,
            &mut s.pacman_score,
            &mut s.nut_score,
            &mut s.dynamite_score,
            &mut s.key_score,
            &mut s.time_score,
            &mut s.crystal_score,
            &mut s.pearl_score,
            &mut s.shield_score,
            &mut s.lightball_score,
            &mut s.bd_extra_diamond_score,
        ] {
            *score = small(input)?;
        }
        s.yamyam_contents = self.contents(input, USUAL_CONTENTS, false)?;
        s.amoeba_speed = small(input)?;
        s.magic_wall_time = small(input)?;
        s.wheel_time = small(input)?;
        s.amoeba_content = self.cell(input, false)?;
        let (fast, gravity) = (strict_flag(input)?, strict_flag(input)?);
        for player in &mut s.players {
            player.speed = if fast { Speed::Fast } else { Speed::Normal };
            player.gravity = gravity;
        }
        self.wide_cells = strict_flag(input)?;
        for setting in [
            &mut s.em_slippery_gems,
            &mut s.use_template,
            &mut s.block_last_field,
            &mut s.sp_block_last_field,
        ] {
            *setting = strict_flag(input)?;
        }
        s.can_move_into_acid = EnumSet::from_u32_truncated(input.u32()?);
        set_deadly(&mut s, input.u8()?);
        for setting in [
            &mut s.use_spring_bug,
            &mut s.count_steps,
            &mut s.instant_relocation,
            &mut s.can_pass_to_walkable,
            &mut s.grow_into_diggable,
        ] {
            *setting = strict_flag(input)?;
        }
        s.engine = engine(input.u8()?);
        self.file.level.settings = s;
        Ok(())
    }

    fn contents(
        &mut self,
        input: &mut Reader<'_>,
        count: usize,
        wide: bool,
    ) -> Result<Vec<Content>> {
        let count =
            if (1..=Settings::MAX_CONTENTS).contains(&count) { count } else { USUAL_CONTENTS };
        (0..count).map(|_| self.content(input, wide)).collect()
    }

    /// Yamyam contents.
    pub(super) fn cont(&mut self, mut input: Reader<'_>) -> Result<()> {
        input.expect_len(4 + CONT_CELLS * self.cell_width(), "the yamyam contents")?;
        let [_, count, _, _] = input.array()?;
        self.file.level.settings.yamyam_contents =
            self.contents(&mut input, count.into(), self.wide_cells)?;
        Ok(())
    }

    /// The contents of yamyams or of amoebas.
    pub(super) fn cnt2(&mut self, mut input: Reader<'_>) -> Result<()> {
        let start = input;
        let element = self.element(&mut input)?;
        let [count, ..] = input.array::<14>()?;
        let contents = self.contents(&mut input, count.into(), true)?;
        let settings = &mut self.file.level.settings;
        match element {
            Element::YAMYAM => settings.yamyam_contents = contents,
            Element::BD_AMOEBA => settings.amoeba_content = contents[0][0][0],
            _ => self.diagnostics.push(start.warning(format_args!("`{element}` has no contents"))),
        }
        Ok(())
    }

    /// An envelope.
    pub(super) fn cnt3(&mut self, mut input: Reader<'_>) -> Result<()> {
        let number = self.element(&mut input)?.envelope_number().unwrap_or(1);
        let length = usize::from(input.u16()?);
        let [width, height, ..] = input.array::<12>()?;
        input.expect_len(length, "the envelope's text")?;
        let text = latin1::decode(input.bytes(length.min(Envelope::MAX_LENGTH))?);
        self.file.level.envelopes[number - 1] =
            Envelope { text, width, height, ..Envelope::default() };
        Ok(())
    }

    /// Reads a CE's number, and lets `read` change that CE. The game drops the record of any
    /// other element.
    fn custom(
        &mut self,
        input: &mut Reader<'_>,
        read: impl FnOnce(&mut Self, &mut Reader<'_>, &mut CustomElement) -> Result<()>,
    ) -> Result<()> {
        let start = *input;
        let element = self.element(input)?;
        let mut custom = self.file.level.custom(element).cloned().unwrap_or_default();
        read(self, input, &mut custom)?;
        match self.file.level.custom_mut(element) {
            Some(place) => *place = custom,
            None => self.diagnostics.push(start.warning(format_args!(
                "expected a custom element, found `{element}`; it is skipped"
            ))),
        }
        Ok(())
    }

    /// The properties of CEs.
    pub(super) fn cus1(&mut self, mut input: Reader<'_>) -> Result<()> {
        (0..record_count(&mut input, 6)?).try_for_each(|_| {
            self.custom(&mut input, |_, input, custom| {
                custom.properties = EnumSet::from_u32_truncated(input.u32()?);
                // The games that wrote this chunk had a fixed push delay.
                custom.push_delay = RandomRange { fixed: 2, random: 8 };
                Ok(())
            })
        })
    }

    /// What CEs change into.
    pub(super) fn cus2(&mut self, mut input: Reader<'_>) -> Result<()> {
        (0..record_count(&mut input, 4)?).try_for_each(|_| {
            self.custom(&mut input, |parser, input, custom| {
                custom.pages[0].target = parser.element(input)?;
                Ok(())
            })
        })
    }

    /// CEs with one change page each.
    pub(super) fn cus3(&mut self, mut input: Reader<'_>) -> Result<()> {
        (0..record_count(&mut input, CUS3_ELEMENT_SIZE)?).try_for_each(|_| {
            self.custom(&mut input, |parser, input, custom| {
                custom.description = Some(name(input)?);
                custom.properties = EnumSet::from_u32_truncated(input.u32()?);
                input.bytes(7)?;
                custom.graphic = parser.graphic(input)?;
                (custom.score, custom.count) = (small(input)?, small(input)?);
                custom.push_delay = range(input)?;
                movement(input, custom)?;
                custom.content = parser.content(input, true)?;
                parser.change(input, &mut custom.pages[0])?;
                custom.slipperiness = Slipperiness::from_code(input.u8()?);
                input.bytes(15).map(drop)
            })
        })
    }

    /// One CE with all its change pages.
    pub(super) fn cus4(&mut self, mut input: Reader<'_>) -> Result<()> {
        self.custom(&mut input, |parser, input, custom| {
            custom.description = Some(name(input)?);
            custom.properties = EnumSet::from_u32_truncated(input.u32()?);
            input.bytes(4)?;
            let at_count = *input;
            let count = usize::from(input.u8()?);
            custom.pages = blank_pages(count, &at_count)?;
            custom.value = range(input)?;
            custom.use_last_value = flag(input)?;
            custom.graphic = parser.graphic(input)?;
            (custom.score, custom.count) = (small(input)?, small(input)?);
            (custom.drop_delay.fixed, custom.push_delay.fixed) = (small(input)?, small(input)?);
            (custom.drop_delay.random, custom.push_delay.random) = (small(input)?, small(input)?);
            movement(input, custom)?;
            custom.slipperiness = Slipperiness::from_code(input.u8()?);
            custom.content = parser.content(input, true)?;
            (custom.digs, custom.leaves) = (parser.element(input)?, parser.element(input)?);
            custom.leave_rule = LeaveRule::from_code(input.u8()?);
            let high_bits = u32::from(input.u16()?) << 16;
            custom.move_pattern = MovePattern::from_code(custom.move_pattern.code() | high_bits);
            custom.access = EnumSet::from_u8_truncated(input.u8()?);
            (custom.explosion_delay, custom.ignition_delay) = (small(input)?, small(input)?);
            custom.explosion = ExplosionShape::from_code(input.u8()?);
            input.u8()?;
            input.expect_len(count * CUS4_PAGE_SIZE, format_args!("{count} change pages"))?;
            custom.pages[..count].iter_mut().try_for_each(|page| parser.page(input, page))
        })
    }

    fn page(&mut self, input: &mut Reader<'_>, page: &mut Page) -> Result<()> {
        self.change(input, page)?;
        page.can_change = flag(input)?;
        page.trigger_sides = EnumSet::from_u8_truncated(input.u8()?);
        page.trigger_players = EnumSet::from_u8_truncated(input.u8()?);
        page.trigger_pages = match input.u8()? {
            u8::MAX => PageSet::ANY,
            index => PageSet::only(index.into()),
        };
        page.has_action = flag(input)?;
        page.action = Action::new(
            ActionKind::from_code(input.u8()?),
            Operator::from_code(input.u8()?),
            Argument::from_code(input.u16()?),
        );
        page.events |= EnumSet::from_u64_truncated(u64::from(input.u8()?) << 32);
        Ok(())
    }

    /// The part of a page that `CUS3` and `CUS4` share.
    fn change(&mut self, input: &mut Reader<'_>, page: &mut Page) -> Result<()> {
        page.events |= EnumSet::from_u32_truncated(input.u32()?);
        page.target = self.element(input)?;
        page.delay = range(input)?;
        page.delay_unit = DelayUnit::from_code(input.u16()?);
        page.trigger = self.element(input)?;
        for option in [
            &mut page.explode,
            &mut page.use_content,
            &mut page.only_if_complete,
            &mut page.use_random_percent,
        ] {
            *option = flag(input)?;
        }
        page.random_percent = input.u8()?;
        page.replace = ReplaceRule::from_code(input.u8()?);
        page.content = self.content(input, true)?;
        Ok(())
    }

    fn graphic(&mut self, input: &mut Reader<'_>) -> Result<OptionalElement> {
        Ok(OptionalElement { enabled: flag(input)?, element: self.element(input)? })
    }

    /// A group.
    pub(super) fn grp1(&mut self, mut input: Reader<'_>) -> Result<()> {
        let (start, input) = (input, &mut input);
        let element = self.element(input)?;
        let description = Some(name(input)?);
        let count = usize::from(input.u8()?).clamp(1, Group::MAX_MEMBERS);
        let graphic = self.graphic(input)?;
        let [choice, ..] = input.array::<4>()?;
        let members = (0..count).map(|_| self.element(input)).collect::<Result<_>>()?;
        let choice = ChoiceMode::from_code(choice);
        match self.file.level.group_mut(element) {
            Some(group) => {
                *group = Group { description, graphic, choice, members, ..Group::default() }
            }
            None => self.diagnostics.push(
                start.warning(format_args!("expected a group, found `{element}`; it is skipped")),
            ),
        }
        Ok(())
    }

    /// The first player's settings.
    pub(super) fn conf(&mut self, mut input: Reader<'_>) -> Result<()> {
        while !input.is_empty() {
            let element = self.element(&mut input)?;
            let raw = Raw::read(&mut input)?;
            let settings = &mut self.file.level.settings;
            if element != Element::PLAYER_1 || !raw.apply(OLD_PLAYER, settings, self.diagnostics) {
                let message = format!("the game ignores field {} of `{element}`", raw.tag);
                self.diagnostics.push(raw.value.warning(message));
            }
        }
        Ok(())
    }
}

fn movement(input: &mut Reader<'_>, custom: &mut CustomElement) -> Result<()> {
    custom.move_delay = range(input)?;
    custom.move_pattern = MovePattern::from_code(input.u16()?.into());
    custom.start_direction = StartDirection::from_code(input.u8()?);
    custom.speed = Speed::from_code(input.u8()?);
    Ok(())
}
