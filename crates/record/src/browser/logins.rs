//! The profile. Pages run off the record, so history, caches, form state and site storage never reach the disk;
//! cookies are all that is carried from one run to the next.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wb_core::{Record, Result};
use wb_store::document;

use super::pipe::text;
use super::tabs::Browser;
use crate::rules::redact::Redactor;

/// logins.json.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Logins {
    /// As the DevTools protocol takes them.
    cookies: Vec<Value>,
}

impl Record for Logins {
    const TYPE: &'static str = "record.logins";
}

impl Browser {
    pub(super) fn restore_logins(&mut self) -> Result<()> {
        for cookie in document::read::<Logins>(&self.logins)?.unwrap_or_default().cookies {
            // One at a time, so that a cookie which is refused does not take the others with it.
            self.pipe.send("", "Storage.setCookies", json!({ "browserContextId": self.context, "cookies": [cookie] }));
        }
        Ok(())
    }

    pub(super) fn save_logins(&mut self, redactor: &Redactor) -> Result<()> {
        let mut reply = self.call("", "Storage.getCookies", json!({ "browserContextId": self.context }))?;
        let mut cookies: Vec<Value> = serde_json::from_value(reply["cookies"].take()).unwrap_or_default();
        cookies.retain(|cookie| !redactor.taints(text(&cookie["value"])) && !redactor.taints(text(&cookie["name"])));
        for cookie in cookies.iter_mut().filter(|cookie| cookie["session"] == true).filter_map(Value::as_object_mut) {
            cookie.remove("expires");
        }
        document::write(&self.logins, &Logins { cookies })
    }
}
