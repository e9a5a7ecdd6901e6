//! Calls into the script that runs in pages.

use std::time::Duration;

use serde_json::{Value, json};
use wb_core::{Error, ErrorCode, Result};

use super::connection::Browser;
use super::tabs::{View, World};
use crate::model::{Scene, Wanted};

/// Closed shadow roots may hold further ones.
const SHADOW_DEPTH: usize = 4;

impl Browser {
    /// Calls a function of the script. Arguments travel as data, never as source. A page that is closed, or blocked by
    /// a dialog, gives `null`.
    pub fn script(&mut self, frame: &str, function: &str, arguments: &[Value]) -> Result<Value> {
        if self.is_blocked(frame) {
            return Ok(Value::Null);
        }
        let world = self.world(frame)?;
        let mut reply = self.call(&world.session, "Runtime.callFunctionOn", invocation(&world, function, arguments))?;
        match reply["exceptionDetails"]["exception"]["description"].as_str() {
            Some(cause) => Err(Error::new(ErrorCode::BrowserRefused, cause.lines().next().unwrap_or_default())),
            None => Ok(reply["result"]["value"].take()),
        }
    }

    /// The same without waiting.
    pub fn notify(&mut self, frame: &str, function: &str, arguments: &[Value]) {
        if let Ok(world) = self.world(frame) {
            self.pipe.send(&world.session, "Runtime.callFunctionOn", invocation(&world, function, arguments));
        }
    }

    /// The element that holds a frame, as an argument for the script in its parent.
    pub fn owner(&mut self, frame: &str, parent: &str) -> Result<Value> {
        let owner = self.call(&self.world(parent)?.session, "DOM.getFrameOwner", json!({ "frameId": frame }))?;
        self.node_argument(parent, &owner["backendNodeId"])
    }

    /// An element by its handle: its session, and the parameter that names it there.
    pub fn element(&mut self, frame: &str, handle: &str) -> Result<(String, Value)> {
        let world = self.world(frame)?;
        let mut params = invocation(&world, "element", &[json!({ "value": handle })]);
        params["returnByValue"] = false.into();
        let reply = self.call(&world.session, "Runtime.callFunctionOn", params)?;
        Ok((world.session, json!({ "objectId": reply["result"]["objectId"] })))
    }

    /// Hands the script the closed shadow roots of its frame, which it can't reach by itself.
    pub fn open_shadow_roots(&mut self, frame: &str) -> Result<()> {
        if self.is_blocked(frame) {
            return Ok(());
        }
        let World { session, context } = self.world(frame)?;
        let params = json!({ "expression": "wb.takeShadowCandidates()", "contextId": context });
        let list = self.call(&session, "Runtime.evaluate", params)?["result"]["objectId"].take();
        let items = self.call(&session, "Runtime.getProperties", json!({ "objectId": list, "ownProperties": true }))?;
        for item in items["result"].as_array().into_iter().flatten().filter(|item| item["value"]["subtype"] == "node") {
            if self.is_blocked(frame) {
                break;
            }
            let params = json!({ "objectId": item["value"]["objectId"], "depth": 0 });
            let root = self.call(&session, "DOM.describeNode", params)?["node"]["shadowRoots"].take();
            if root[0]["shadowRootType"] == "closed" {
                let root = self.node_argument(frame, &root[0]["backendNodeId"])?;
                self.script(frame, "addClosedRoot", &[root])?;
            }
        }
        Ok(())
    }

    /// Reads every frame of a tab afresh.
    pub fn look(&mut self, tab: usize, wanted: &Wanted) -> Result<Scene> {
        self.process_events(Duration::ZERO)?;
        let main = self.tabs.list[tab].target.clone();
        self.read_frame(&main, wanted)?;
        for frame in self.tabs.live_frames(tab).into_iter().filter(|frame| *frame != main) {
            let world = self.world(&frame).ok();
            // Frames come and go, and one that has gone can't hold a second match for a target.
            if let Err(error) = self.read_frame(&frame, wanted)
                && world.is_some()
                && self.world(&frame).ok() == world
            {
                return Err(error);
            }
        }
        Ok(self.tabs.scene(tab))
    }

    /// Reads one frame, and again after opening any closed shadow roots that turn up.
    fn read_frame(&mut self, frame: &str, wanted: &Wanted) -> Result<()> {
        let Wanted { selector, extra, roles, words } = wanted;
        let arguments =
            [json!(selector), json!(extra), json!(roles), json!(words)].map(|value| json!({ "value": value }));
        for _ in 0..SHADOW_DEPTH {
            let view = self.script(frame, "view", &arguments)?;
            let unreadable = |_| Error::new(ErrorCode::BrowserRefused, "the page's description can't be read");
            let Some(view) = serde_json::from_value::<Option<View>>(view).map_err(unreadable)? else { break };
            let has_candidates = view.has_shadow_candidates;
            self.tabs.take_view(frame, view);
            if !has_candidates {
                break;
            }
            self.open_shadow_roots(frame)?;
        }
        Ok(())
    }

    fn is_blocked(&self, frame: &str) -> bool {
        self.tabs.frames.get(frame).is_some_and(|frame| self.tabs.list[frame.tab].is_blocked())
    }

    fn world(&self, frame: &str) -> Result<World> {
        let world = self.tabs.frames.get(frame).and_then(|frame| frame.world.clone());
        world.ok_or_else(|| Error::new(ErrorCode::BrowserRefused, "the page is still loading"))
    }

    /// A DOM node, by its backend id, as an argument for the script.
    pub fn node_argument(&mut self, frame: &str, node: &Value) -> Result<Value> {
        let World { session, context } = self.world(frame)?;
        let reply =
            self.call(&session, "DOM.resolveNode", json!({ "backendNodeId": node, "executionContextId": context }))?;
        Ok(json!({ "objectId": reply["object"]["objectId"] }))
    }
}

fn invocation(world: &World, function: &str, arguments: &[Value]) -> Value {
    json!({
        "executionContextId": world.context,
        "functionDeclaration": format!("(...all) => wb.{function}(...all)"),
        "arguments": arguments,
        "returnByValue": true,
    })
}
