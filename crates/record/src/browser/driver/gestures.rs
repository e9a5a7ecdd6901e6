//! What takes more than a press and a release: giving a file, sliding and dragging.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use wb_core::{Error, ErrorCode, Exit, Result};

use super::{Replayer, frame_of, own_handle};
use crate::model::{Node, Side};

const CHOOSER_TIMEOUT: Duration = Duration::from_secs(3);
/// Lists look at the pointer every 50 ms or so, and take 150 to 300 ms to make room.
const DRAG_PAUSE: Duration = Duration::from_millis(80);
const MOST_SLIDER_STEPS: usize = 2000;
const HOLD_ROUNDS: usize = 4;
/// Copy, link and move.
const ANY_DRAG_OPERATION: u8 = 1 | 2 | 16;

impl Replayer {
    pub(super) fn upload(&mut self, node: &Node, files: &[PathBuf], dropped: bool) -> Result<()> {
        if dropped {
            let data = json!({ "items": [], "files": files, "dragOperationsMask": ANY_DRAG_OPERATION });
            return ["dragEnter", "dragOver", "drop"].into_iter().try_for_each(|kind| self.drag_event(kind, &data));
        }
        let (session, mut input) = if node.files.is_some() { self.file_input(node)? } else { self.open_chooser(node)? };
        input["files"] = json!(files);
        self.browser.call(&session, "DOM.setFileInputFiles", input).map(drop)
    }

    /// The session that it is in, and the parameter that names it there.
    fn file_input(&mut self, node: &Node) -> Result<(String, Value)> {
        self.browser.element(frame_of(node), own_handle(node)).map_err(|error| error.with_exit(Exit::No))
    }

    /// Clicks the node, and gives the input whose chooser that opens.
    fn open_chooser(&mut self, node: &Node) -> Result<(String, Value)> {
        self.browser.chooser = None;
        self.click(node, "left", 1)?;
        let start = Instant::now();
        while start.elapsed() < CHOOSER_TIMEOUT {
            if let Some((session, input)) = self.browser.chooser.take() {
                return Ok((session, json!({ "backendNodeId": input })));
            }
            self.browser.process_events(DRAG_PAUSE)?;
        }
        Err(Error::new(ErrorCode::Timeout, "it was clicked, but no file chooser opened"))
    }

    /// Steps towards the value with the arrow keys. One that lies between two steps is missed, as reading it back shows.
    pub(super) fn slide(&mut self, node: &Node, value: &str) -> Result<()> {
        let not_a_number = |_| Error::refused(ErrorCode::BadGate, "a slider takes a number");
        let wanted: f64 = value.trim().parse().map_err(not_a_number)?;
        self.focus(node, "keep")?;
        let mut distance = f64::INFINITY;
        for _ in 0..MOST_SLIDER_STEPS {
            let Some(now) = self.call_on_node(node, "sliderValue", Value::Null)?.as_f64() else { break };
            let left = (wanted - now).abs();
            if left < f64::EPSILON || left >= std::mem::replace(&mut distance, left) {
                break;
            }
            self.send_key(if now < wanted { "ArrowRight" } else { "ArrowLeft" })?;
        }
        Ok(())
    }

    /// The pointer is on the node already.
    pub(super) fn drag(&mut self, node: &Node, to: &Node, side: Side) -> Result<()> {
        let point =
            self.call_on_node(node, "dropPoint", destination(to, side)).map_err(|error| error.with_exit(Exit::No))?;
        let end = self
            .in_viewport(frame_of(node), point)?
            .map_err(|cover| Error::refused(ErrorCode::Moved, format!("the place to drop it is covered by {cover}")))?;
        self.expect(Some(node))?;
        self.browser.drag_data = None;
        self.input("Input.setInterceptDrags", json!({ "enabled": true }))?;
        self.mouse("mousePressed", "left", 1)?;
        let is_held = self.require_delivered(node, "it moved away from the pointer, so it was not dragged");
        if is_held.is_ok() {
            self.call_on_node(node, "expectRelease", Value::Null)?;
            self.carry_to(end)?;
        }
        match self.browser.drag_data.take() {
            Some(data) => self.drag_event("drop", &data)?,
            None => self.mouse("mouseReleased", "left", 1)?,
        }
        self.input("Input.setInterceptDrags", json!({ "enabled": false }))?;
        is_held
    }

    /// Pulls the item loose, goes straight to the end so that no item on the way makes room, and holds it there.
    fn carry_to(&mut self, end: (f64, f64)) -> Result<()> {
        let start = self.pointer;
        let towards = |from: f64, to: f64, pixels: f64| from + (to - from).clamp(-pixels, pixels);
        let loosening =
            [3.0, 7.0, 12.0].map(|pixels| (towards(start.0, end.0, pixels), towards(start.1, end.1, pixels)));
        let holding = (0..HOLD_ROUNDS).map(|round| (end.0 + (round % 2) as f64, end.1));
        let mut has_entered = false;
        for point in loosening.into_iter().chain(holding) {
            self.pointer = point;
            match self.browser.drag_data.clone() {
                Some(data) if std::mem::replace(&mut has_entered, true) => self.drag_event("dragOver", &data)?,
                Some(data) => self.drag_event("dragEnter", &data)?,
                None => self.mouse("mouseMoved", "left", 0)?,
            }
            std::thread::sleep(DRAG_PAUSE);
            self.browser.process_events(Duration::ZERO)?;
        }
        Ok(())
    }

    /// Once a page has begun a drag of HTML's own kind, it hears of the pointer only through these.
    fn drag_event(&mut self, kind: &str, data: &Value) -> Result<()> {
        let (x, y) = self.pointer;
        self.input("Input.dispatchDragEvent", json!({ "type": kind, "x": x, "y": y, "data": data }))
    }
}

pub(super) fn destination(to: &Node, side: Side) -> Value {
    json!({ "to": own_handle(to), "side": side })
}
