//! A play as one web page that steps through it.

mod atlas;
mod recording;

use std::collections::BTreeMap;

use serde_json::json;

use super::Scene;
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::element::Element;
use crate::model::grid::{Pos, Rect};
use crate::sim::Outcome;
use crate::source::text::{Names, page_line};
use atlas::Atlas;
use recording::Recording;

const SCRIPT: &str = concat!(
    include_str!("page.js"),
    include_str!("view.js"),
    include_str!("labels.js"),
    include_str!("panel.js"),
    include_str!("controls.js"),
);

impl Scene {
    /// The play as an HTML page that needs no other file.
    ///
    /// # Errors
    /// If the level cannot be simulated at all.
    pub fn html(&self, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error> {
        let area = self.area()?;
        diagnostics.extend(self.unseen_wrong_cells(area));
        let names = self.names.clone().unwrap_or_else(|| Names::of(&self.level));
        let mut recording = Recording::new(area, &names);
        let (mut painter, mut atlas) = (self.painter(false), Atlas::default());
        let mut outcome = None;
        let last = self.play(self.last_frame(), true, diagnostics, |game| {
            if let (None, Some(words)) = (&outcome, in_words(game.outcome())) {
                outcome = Some(json!({ "frame": game.frame(), "words": words }));
            }
            if painter.is_game() {
                painter.watch(game);
                atlas.add(painter.frame(game, area));
            }
            recording.add(game) && !atlas.is_full()
        })?;
        if recording.is_full() || atlas.is_full() {
            diagnostics.push(
                Diagnostic::warning(format!("the page ends at frame {}", last.frame()))
                    .note("more changes than that would make a browser slow")
                    .hint("choose a smaller area"),
            );
        }

        let mut numbers = self.painter(true);
        let describe = |&element: &Element| {
            let custom = self.level.custom(element);
            let pages = (1..).zip(custom.iter().flat_map(|custom| &custom.pages));
            let pages = pages.map(|(number, page)| match names.page_source(element, number) {
                Some(span) => format!("{}  // {span}", page_line(page, &names)),
                None => page_line(page, &names),
            });
            let description = json!({
                "name": names.get(element),
                "token": element.token(),
                "tile": atlas.number(&painter.tile(element)),
                "numbered": custom.map(|_| atlas.number(&numbers.tile(element))),
                "mark": custom.and_then(|custom| mark(custom.description.as_deref()?)),
                "pages": pages.collect::<Vec<_>>(),
            });
            (element.number(), description)
        };
        let elements: BTreeMap<_, _> = recording.elements.iter().map(describe).collect();
        let wrong = self.wrong.iter().map(|it| (it.pos.x, it.pos.y, it.frame, &it.expected));
        let play_area = self.play_area();
        let has_machine = play_area.grown(1).size.area() < self.level.map.size().area();
        let named = has_machine.then(|| ("play area".to_owned(), play_area.grown(1)));
        let is_shown = |it: &Rect| {
            area.contains(it.origin) && area.contains(Pos::new(it.right() - 1, it.bottom() - 1))
        };
        let regions = self.regions.iter().cloned().chain(named).filter(|it| is_shown(&it.1));
        let data = json!({
            "name": self.level.name,
            "seed": self.tape.as_ref().map_or(self.seed, |tape| tape.seed),
            "area": area,
            "numbers": self.numbers,
            "home": Some(play_area.grown(1)).filter(is_shown).unwrap_or(area),
            "regions": regions.collect::<Vec<_>>(),
            "outcome": outcome,
            "side": painter.side(),
            "palette": atlas.palette.rgb(),
            "tiles": atlas.tiles,
            "screens": atlas.screens.0,
            "player": Element::PLAYER_1.number(),
            "elements": elements,
            "frames": recording.frames.0,
            "frameCount": recording.frame_count,
            "changeCount": recording.change_count,
            "causes": recording.causes.0,
            "reasons": recording.reasons,
            "wrong": wrong.collect::<Vec<_>>(),
        });
        // Without `<`, no name from a level can end the script or open a comment in it.
        let data = data.to_string().replace('<', "\\u003c");
        let page = include_str!("page.html")
            .replace("/* style */", include_str!("page.css"))
            .replace("/* script */", SCRIPT)
            .replace("/* data */", &data);
        Ok(page.into_bytes())
    }
}

fn in_words(outcome: Outcome) -> Option<&'static str> {
    match outcome {
        Outcome::Playing => None,
        Outcome::Won => Some("Won"),
        Outcome::Lost => Some("Lost"),
        Outcome::Restarted => Some("Restarted by a CE"),
        Outcome::EndlessLoop => Some("Stopped in an endless loop of events"),
    }
}

/// The highlight for a copier's part. It goes by the CE's description, so that it works for
/// hand-built copiers too.
fn mark(description: &str) -> Option<&'static str> {
    let description = description.to_lowercase();
    let says = |word| description.split(|c: char| !c.is_alphabetic()).any(|own| own == word);
    match () {
        () if says("dormant") => None,
        () if says("spawner") => Some("spawner"),
        () if says("head") && says("write") => Some("write"),
        () if says("head") => Some("read"),
        () => None,
    }
}
