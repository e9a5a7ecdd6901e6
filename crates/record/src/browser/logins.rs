//! The profile. Pages run off the record, so history, caches, form state and site storage never reach the disk.
//! Cookies, and the entries of local storage that look like a login, are carried from one run to the next, unless they
//! hold text that was typed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wb_core::{Record, Result};
use wb_store::document;

use super::connection::Browser;
use super::events::{Event, StorageId};
use super::pipe::text;
use crate::library::Library;
use crate::rules::redact::Redactor;
use crate::rules::{address, scope, stored};
use crate::settings::Settings;

/// Each costs a page load at every start, and one at the end of a run that has been there.
const STORAGE_ORIGINS: usize = 20;
const BLANK_PAGE: &str = "<link rel=icon href=data:,>";

/// logins.json.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Logins {
    /// As the DevTools protocol takes them.
    cookies: Vec<Value>,
    /// The most recently changed comes first.
    #[serde(default)]
    storage: Vec<Storage>,
}

impl Record for Logins {
    const TYPE: &'static str = "record.logins";
}

/// What is kept of one origin's local storage.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Storage {
    origin: String,
    entries: BTreeMap<String, String>,
}

pub struct Profile {
    path: PathBuf,
    /// What this run began with, which nothing that was typed in it can have spoiled.
    restored: Logins,
    /// Local storage can be read only while its page is open, so it is followed as it changes.
    storage: Vec<Storage>,
    /// Origins to read again at the end, the latest first: a change just before a navigation may go unannounced.
    visited: Vec<String>,
    login_domains: Vec<String>,
}

impl Profile {
    pub fn load(library: Library, settings: &Settings) -> Result<Self> {
        let path = library.path("logins.json");
        let restored: Logins = document::read(&path)
            .map_err(|error| error.with_hint(format!("delete {}, and log in again", path.display())))?
            .unwrap_or_default();
        let (storage, login_domains) = (restored.storage.clone(), settings.login_domains.clone());
        Ok(Self { path, restored, storage, visited: Vec::new(), login_domains })
    }

    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Stored { storage_id, key, new_value } if stored::is_login(key, new_value) => {
                self.change(storage_id, |entries| drop(entries.insert(key.clone(), new_value.clone())));
            }
            Event::Stored { storage_id, key, .. } | Event::Unstored { storage_id, key } => {
                self.change(storage_id, |entries| drop(entries.remove(key)));
            }
            Event::StorageCleared { storage_id } => self.change(storage_id, BTreeMap::clear),
            Event::Navigated { frame } if frame.parent_id.is_none() => {
                self.visit(&address::origin(&frame.url).unwrap_or_default());
            }
            _ => {}
        }
    }

    fn change(&mut self, id: &StorageId, change: impl FnOnce(&mut BTreeMap<String, String>)) {
        // Storage that a site has only inside another site's pages has a longer key.
        let origin =
            id.storage_key.strip_suffix('/').filter(|origin| id.is_local_storage && origin.starts_with("http"));
        let Some(origin) = origin else { return };
        self.visit(origin);
        self.edit(origin, change);
    }

    fn visit(&mut self, origin: &str) {
        if origin.starts_with("http") {
            self.visited.retain(|known| known != origin);
            self.visited.insert(0, origin.to_owned());
            self.visited.truncate(STORAGE_ORIGINS);
        }
    }

    fn entries(&self, origin: &str) -> Option<&BTreeMap<String, String>> {
        self.storage.iter().find(|site| site.origin == origin).map(|site| &site.entries)
    }

    fn edit(&mut self, origin: &str, change: impl FnOnce(&mut BTreeMap<String, String>)) {
        let known = self.storage.iter().position(|site| site.origin == origin);
        let mut entries = known.map(|at| self.storage.remove(at).entries).unwrap_or_default();
        change(&mut entries);
        if !entries.is_empty() {
            self.storage.insert(0, Storage { origin: origin.to_owned(), entries });
        }
    }

    fn save(&self, mut cookies: Vec<Value>, redactor: &Redactor) -> Result<()> {
        let is_clean = |host: &str, texts: &[&str]| {
            let secrets_only = self.login_domains.iter().any(|rule| scope::is_in_domain(host, rule));
            !texts.iter().any(|text| redactor.taints(text, secrets_only))
        };
        cookies.retain(|cookie| {
            let is_same = |old: &Value| ["name", "value", "domain", "path"].iter().all(|key| old[key] == cookie[key]);
            let texts = ["name", "value", "path"].map(|key| text(&cookie[key]));
            self.restored.cookies.iter().any(is_same) || is_clean(text(&cookie["domain"]), &texts)
        });
        for cookie in cookies.iter_mut().filter(|cookie| cookie["session"] == true).filter_map(Value::as_object_mut) {
            cookie.remove("expires");
        }
        let mut storage = self.storage.clone();
        for Storage { origin, entries } in &mut storage {
            let (old, host) = (self.restored.storage.iter().find(|old| old.origin == *origin), address::host(origin));
            entries.retain(|key, value| {
                old.is_some_and(|old| old.entries.get(key) == Some(value))
                    || is_clean(host.as_deref().unwrap_or_default(), &[key, value])
            });
        }
        storage.retain(|site| !site.entries.is_empty());
        storage.truncate(STORAGE_ORIGINS);
        document::write(&self.path, &Logins { cookies, storage })
    }
}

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
        // Only so that Back leads nowhere.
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

    pub(super) fn answer_blank(&mut self, session: &str, request: &str) {
        let params = json!({
            "requestId": request,
            "responseCode": 200,
            "responseHeaders": [{ "name": "Content-Type", "value": "text/html" }],
            "body": base64::engine::general_purpose::STANDARD.encode(BLANK_PAGE),
        });
        self.pipe.send(session, "Fetch.fulfillRequest", params);
    }

    pub(super) fn save_logins(&mut self, redactor: &Redactor) -> Result<()> {
        let mut reply = self.call("", "Storage.getCookies", json!({ "browserContextId": self.context }))?;
        // Failing that, the changes that were announced are the best that we know.
        let _ = self.reread_storage();
        self.profile.save(serde_json::from_value(reply["cookies"].take()).unwrap_or_default(), redactor)
    }
}
