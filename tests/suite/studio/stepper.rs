//! The web page that steps through a play.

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

#[test]
fn a_wrong_cell_has_the_frame_that_verify_gives_and_none_goes_unmentioned() {
    let level = "legend { 'a' = early; 'b' = late }\nmap {\n|==@|\n|ab#|\n}
        element early { after 10 frames: change to rock }
        element late { after 30 frames: change to wall }";
    let folder = Folder::with(&[("a.rnd", level)]);
    let copy = "a.rnd --copy 0,0,2x1=0,1 --keys .60";
    assert!(folder.run(&format!("verify {copy}")).stderr.contains("frame 11"));
    let run = folder.ok(&format!("render {copy} --area 1,0,2x2 -o a.html"));
    assert!(run.stderr.contains("outside the area: 1, the first at 0,1"), "{run:?}");
    assert!(folder.text("a.html").contains("\"wrong\":[[0,1,11,"));
}
