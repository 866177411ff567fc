//! Chromium at 1366 × 768, worked with real key and mouse events through its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Browser {
    child: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// Starts `$CHROMIUM`, or else `chromium`, on `page`.
    pub fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        // It reads from descriptor 3 and writes to 4. As root it starts only without its sandbox.
        let script = r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
            exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
        let flags = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
            --disable-background-networking --disable-component-update --disable-sync";
        let mut child = (Command::new("sh").args(["-c", script, "sh"]).args(flags.split(' ')))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self { child, answers, session: None, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        let screen =
            json!({ "width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        browser.call("Page.enable", json!({}));
        browser.load("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        browser
    }

    fn send(&mut self, method: &str, params: Value) {
        let mut message = json!({ "id": 1, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        write!(self.child.stdin.as_mut().unwrap(), "{message}\0").unwrap();
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.answers.read_until(0, &mut bytes).unwrap();
        assert!(bytes.pop().is_some(), "Chromium has ended; is it on the PATH, or in $CHROMIUM?");
        serde_json::from_slice(&bytes).unwrap()
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        let mut answer =
            std::iter::repeat_with(|| self.receive()).find(|it| it["id"] == 1).unwrap();
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].take()
    }

    fn load(&mut self, method: &str, params: Value) {
        self.call(method, params);
        while self.receive()["method"] != "Page.loadEventFired" {}
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    pub fn eval(&mut self, code: &str) -> Value {
        let params = json!({ "expression": code, "returnByValue": true, "awaitPromise": true });
        let mut result = self.call("Runtime.evaluate", params);
        assert!(result["exceptionDetails"].is_null(), "{code}: {result}");
        result["result"]["value"].take()
    }

    /// Waits until `condition` holds in the page, and fails if that takes a minute.
    pub fn wait_for(&mut self, condition: &str) {
        self.eval(&format!(
            "new Promise((done, fail) => {{ setTimeout(fail, 60000); setInterval(() => ({condition}) && done(), 20); }})"
        ));
    }

    /// The text of the element with this id, on one line.
    pub fn text(&mut self, id: &str) -> String {
        let text = self.eval(&format!("$('{id}').innerText.replace(/\\n+/g, ' / ')"));
        text.as_str().unwrap().to_owned()
    }

    /// Presses keys, which have spaces between them. A capital letter is typed with Shift.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ').map(|key| if key == "Space" { " " } else { key }) {
            let is_capital = key.len() == 1 && key != key.to_lowercase();
            let text = if key.len() == 1 { key } else { "" };
            for kind in ["keyDown", "keyUp"] {
                let shift = if is_capital { 8 } else { 0 };
                let event = json!({ "type": kind, "key": key, "text": text, "modifiers": shift });
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// `kind` is `Pressed`, `Moved` or `Released`.
    pub fn mouse(&mut self, kind: &str, [x, y]: [f64; 2]) {
        let kind = format!("mouse{kind}");
        let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
        self.call("Input.dispatchMouseEvent", event);
    }

    /// Clicks the middle of the first element that `selector` finds.
    pub fn click(&mut self, selector: &str) {
        let spot = self.eval(&format!(
            "(r => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector('{selector}').getBoundingClientRect())"
        ));
        let spot = serde_json::from_value(spot).unwrap();
        ["Pressed", "Released"].into_iter().for_each(|kind| self.mouse(kind, spot));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
