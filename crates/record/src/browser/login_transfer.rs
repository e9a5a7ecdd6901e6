//! Putting the stored logins into a new browser, and reading them back before it closes.

use serde_json::{Value, json};
use wb_core::Result;

use super::connection::{Browser, Interception};
use super::logins::Storage;
use crate::rules::redact::Redactor;
use crate::rules::stored;

impl Browser {
    /// Local storage can be written only from a page of its origin. The tab visits each, and we answer in the site's
    /// place, so that no request leaves.
    pub(super) fn restore_logins(&mut self, tab: usize) -> Result<()> {
        for cookie in &self.profile.restored.cookies {
            // One at a time, so that a cookie which is refused does not take the others with it.
            self.pipe.send("", "Storage.setCookies", json!({ "browserContextId": self.context, "cookies": [cookie] }));
        }
        let sites = self.profile.restored.storage.clone();
        if sites.is_empty() {
            return Ok(());
        }
        self.call_tab(tab, "Fetch.enable", json!({}))?;
        for Storage { origin, entries } in sites.into_iter().rev().filter(|site| site.origin.starts_with("http")) {
            let id = self.open_storage(tab, &origin)?;
            for (name, value) in entries {
                // A login that can't be put back is asked for again.
                let params = json!({ "storageId": id, "key": name, "value": value });
                let _ = self.call_tab(tab, "DOMStorage.setDOMStorageItem", params);
            }
        }
        self.navigate(tab, "about:blank")?;
        self.call_tab(tab, "Fetch.disable", json!({}))?;
        // So that the Back button does not lead to those pages.
        let _ = self.call_tab(tab, "Page.resetNavigationHistory", json!({}));
        self.profile.visited.clear();
        Ok(())
    }

    /// Reads the local storage of the origins that this run has been to, in a tab that visits them in the same way.
    fn reread_storage(&mut self) -> Result<()> {
        let origins = std::mem::take(&mut self.profile.visited);
        if origins.is_empty() {
            return Ok(());
        }
        let tab = self.new_tab()?;
        self.interception = Interception::AnswerBlank;
        self.call_tab(tab, "Fetch.enable", json!({}))?;
        // A service worker would answer before we do, and the site's own page would run.
        self.call_tab(tab, "Network.setBypassServiceWorker", json!({ "bypass": true }))?;
        for origin in origins.iter().rev() {
            let id = self.open_storage(tab, origin)?;
            let mut reply = self.call_tab(tab, "DOMStorage.getDOMStorageItems", json!({ "storageId": id }))?;
            let Ok(all) = serde_json::from_value::<Vec<(String, String)>>(reply["entries"].take()) else { continue };
            let entries = all.into_iter().filter(|(key, value)| stored::is_login(key, value)).collect();
            if self.profile.entries(origin) != Some(&entries) {
                self.profile.edit(origin, |known| *known = entries);
            }
        }
        Ok(())
    }

    /// Takes the tab to an origin, and gives the id of its local storage.
    fn open_storage(&mut self, tab: usize, origin: &str) -> Result<Value> {
        let key = format!("{origin}/");
        self.navigate(tab, &key)?;
        Ok(json!({ "storageKey": key, "isLocalStorage": true }))
    }

    pub(super) fn save_logins(&mut self, redactor: &Redactor) -> Result<()> {
        let mut reply = self.call("", "Storage.getCookies", json!({ "browserContextId": self.context }))?;
        // Failing that, the changes that were announced are the best that we know.
        let _ = self.reread_storage();
        self.profile.save(serde_json::from_value(reply["cookies"].take()).unwrap_or_default(), redactor)
    }
}
