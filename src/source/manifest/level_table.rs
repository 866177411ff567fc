//! `[level]`: the settings of the levels that a floor compiles to.

use super::Gems;
use crate::diag::{Diagnostic, Diagnostics, Spanned};
use crate::model::element::Element;
use crate::model::level::{Envelope, Settings};
use crate::source::chunk::Definitions;
use crate::source::table::{Table, Value};
use crate::source::text::set_setting;

/// The `[level]` table. Most values are parsed only once the chunk library is loaded, since they
/// may name the designer's elements.
#[derive(Clone, Debug, Default)]
pub(crate) struct LevelTable {
    pub gems: Option<Spanned<Gems>>,
    /// The texts of `envelope_1` to `envelope_4`.
    pub envelopes: [Option<String>; 4],
    others: Vec<(Spanned<String>, toml::Value)>,
}

impl LevelTable {
    pub(super) fn read(table: &Table<'_, '_>) -> Self {
        let mut level = Self::default();
        for (mut key, value) in table.entries() {
            key.value.make_ascii_lowercase();
            if ["gems", "gems_needed"].contains(&key.value.as_str()) {
                level.gems =
                    gems(table, &value).map(|gems| Spanned { value: gems, span: value.span() });
            } else if let Some(number) =
                Element::from_token(&key.value).and_then(Element::envelope_number)
            {
                level.envelopes[number - 1] = envelope(table, &value);
            } else if let Some(setting) = value.try_get() {
                level.others.push((Spanned { span: key.span.to(&value.span()), ..key }, setting));
            } else {
                let error = Diagnostic::error(format!("no setting takes {}", value.span().text()));
                table.report(
                    error.at(&value.span()).hint("write a number, text, `true` or `false`"),
                );
            }
        }
        level
    }

    /// `settings` with all of the table applied but the gems.
    pub fn settings(
        &self,
        mut settings: Settings,
        definitions: &Definitions,
        diagnostics: &mut Diagnostics,
    ) -> Settings {
        for (key, value) in &self.others {
            let set =
                set_setting(&mut settings, &key.value, value, &|name| definitions.placeable(name));
            diagnostics.keep(set.map_err(|error| error.at(&key.span)));
        }
        settings
    }
}

fn gems(table: &Table<'_, '_>, value: &Value<'_, '_>) -> Option<Gems> {
    if !value.is_text() {
        return value.number(0..=Gems::MOST).map(Gems::Count);
    }
    let text = value.get::<String>()?.value;
    let share =
        if text.eq_ignore_ascii_case("all") { Some("100") } else { text.trim().strip_suffix('%') };
    let share = share.and_then(|share| share.trim().parse().ok()).filter(|share| *share <= 100);
    if share.is_none() {
        let error = Diagnostic::error(format!("expected a number or a share, found \"{text}\""));
        table.report(error.at(&value.span()).hint("write 20, or a share from \"0%\" to \"100%\""));
    }
    share.map(Gems::Percent)
}

fn envelope(table: &Table<'_, '_>, value: &Value<'_, '_>) -> Option<String> {
    let text = value.get::<String>()?.value;
    let fault = match text.chars().find(|&c| c > 'ÿ' || (c.is_control() && c != '\n')) {
        Some(odd) => format!("an envelope holds Latin-1 text, and so no {odd:?}"),
        None if text.chars().count() <= Envelope::MAX_LENGTH => return Some(text),
        None => format!("an envelope holds at most {} characters", Envelope::MAX_LENGTH),
    };
    table.report(Diagnostic::error(fault).at(&value.span()).hint("reword the message"));
    None
}
