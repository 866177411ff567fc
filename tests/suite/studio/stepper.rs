//! The web page that steps through a play.

use std::process::Command;

use super::Folder;

const NAME: &str = "</script><img src=x><!--";

fn page() -> (Folder, String) {
    let level = format!(
        "name = \"{NAME}\"
        legend {{ 'h' = head; 'c' = counter }}
        map {{\n|@hc*|\n}}
        element head {{ description = \"<b>read head\"; after 10 frames: change to sand }}
        element counter {{ value = 5; when change of head: set CE value - 2 }}"
    );
    let folder = Folder::with(&[("a.rnd", &level)]);
    folder.ok("render a.rnd --frame 40 -o a.html");
    let page = folder.text("a.html");
    (folder, page)
}

#[test]
fn the_page_stands_alone_and_names_stay_text() {
    let (_, page) = page();
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("http:"));
    assert!(!page.contains("innerHTML") && !page.contains("https:"));
    let data = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    assert_eq!((&data["name"], &data["frameCount"]), (&NAME.into(), &41.into()));
    assert_eq!(data["elements"]["360"]["mark"], "read");
}

/// Works the controls, and leaves what it sees in the page's body.
const DRIVER: &str = r#"<script>
const seen = [];
const box = () => $("field").getBoundingClientRect();
const picture = () => $("field").toDataURL();
const scrub = (to) => { $("scrub").value = to; $("scrub").dispatchEvent(new Event("input")); };
const first = picture();
$("field").dispatchEvent(new MouseEvent("mousemove",
  { clientX: box().left + box().width * 5 / 8, clientY: box().top + 5 }));
scrub(40);
seen.push($("cell").innerText.replace(/\n+/g, " / "), picture() === first);
$("back").click();
$("back").click();
$("forth").click();
seen.push($("frame").textContent);
scrub(0);
seen.push($("cell").firstChild.textContent, picture() === first);
const before = box().width;
$("zoom-in").click();
seen.push(box().width / before, document.images.length, document.title.length);
document.body.textContent = `[[${seen.join(" | ")}]]`;
</script>"#;

#[test]
#[ignore = "needs Chromium, as `chromium` on the PATH"]
fn the_controls_work_in_a_browser() {
    let (folder, page) = page();
    folder.write("driven.html", &page.replace("</body>", &format!("{DRIVER}</body>")));
    let output = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"])
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(folder.path("driven.html"))
        .output()
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let seen = dom.rsplit_once("[[").unwrap().1.split_once("]]").unwrap().0;
    let expected = "2,0: counter, CE value 3 / custom_2 / Last changed in frame 11 \
        / by page 1 of counter at 2,0, when change of b_read_head \
        / when change of b_read_head: set CE value - 2 \
        / in page 1 of b_read_head at 1,0, when delay / after 10 frames: change to sand \
        / in the turn of b_read_head at 1,0 / Before that / frame 0: counter, CE value 5 \
        | false | frame 39 of 40 | 2,0: counter, CE value 5 | true | 1.5 | 0 | 24";
    assert_eq!(seen, expected);
}
