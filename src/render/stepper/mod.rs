//! A play as one web page that steps through it.

mod recording;

use std::collections::BTreeMap;

use serde_json::json;

use super::picture::Picture;
use super::tiles::Tiles;
use super::{Scene, palette};
use crate::diag::{Diagnostic, Diagnostics, Error};
use crate::model::element::Element;
use crate::source::text::{Names, page_line};
use recording::{Digits, Recording};

impl Scene {
    /// The play as an HTML page that needs no other file.
    ///
    /// # Errors
    /// If the level cannot be simulated at all.
    pub fn html(&self, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Error> {
        let area = self.area()?;
        let names = Names::of(&self.level);
        let mut recording = Recording::new(area, &names);
        let last = self.play(self.last_frame(), true, diagnostics, |frame| recording.add(frame))?;
        if recording.is_full() {
            diagnostics.push(
                Diagnostic::warning(format!("the page ends at frame {}", last.frame()))
                    .note("more changes than that would make a browser slow")
                    .hint("choose a smaller area"),
            );
        }

        let (mut looks, mut numbers) =
            (Tiles::new(&self.level, false), Tiles::new(&self.level, true));
        let describe = |&element: &Element| {
            let custom = self.level.custom(element);
            let pages = custom.iter().flat_map(|custom| &custom.pages);
            let description = json!({
                "name": names.get(element),
                "token": element.token(),
                "tile": digits(looks.get(element)),
                "numbered": custom.map(|_| digits(numbers.get(element))),
                "mark": custom.and_then(|custom| mark(custom.description.as_deref()?)),
                "pages": pages.map(|page| page_line(page, &names)).collect::<Vec<_>>(),
            });
            (element.number(), description)
        };
        let elements: BTreeMap<_, _> = recording.elements.iter().map(describe).collect();
        let wrong = self.wrong.iter().map(|it| (it.pos.x, it.pos.y, it.frame, &it.expected));
        let data = json!({
            "name": self.level.name,
            "seed": self.tape.as_ref().map_or(self.seed, |tape| tape.seed),
            "area": area,
            "numbers": self.numbers,
            "palette": palette::rgb(),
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
            .replace("/* script */", include_str!("page.js"))
            .replace("/* data */", &data);
        Ok(page.into_bytes())
    }
}

fn digits(tile: &Picture) -> String {
    let mut digits = Digits::default();
    tile.0.cells().iter().for_each(|colour| digits.push(colour.0.into()));
    digits.0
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
