//! The profile. Pages run incognito, so history, caches, form state and site storage never reach the disk.
//! Cookies, and the entries of local storage that look like a login, are carried from one run to the next, unless they
//! hold text that was typed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wb_core::{Fingerprint, Record, Result};
use wb_store::document;

use super::events::{Event, StorageId};
use super::pipe::text;
use crate::library::Library;
use crate::rules::login::Account;
use crate::rules::redact::Redactor;
use crate::rules::{address, scope, stored};
use crate::settings::Settings;

/// Each costs a page load at every start, and one at the end of a run that has been there.
const STORAGE_ORIGINS: usize = 20;
const FILE: &str = "logins.json";

/// logins.json.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Logins {
    /// As the DevTools protocol takes them.
    pub cookies: Vec<Value>,
    /// The most recently changed comes first.
    #[serde(default)]
    pub storage: Vec<Storage>,
    /// By origin, 16 bits of a hash of the user's name: enough to tell that another user is meant, and no more.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub accounts: BTreeMap<String, String>,
}

/// Whether a browser starts with the logins of earlier runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    LoggedIn,
    Fresh,
}

impl Start {
    pub fn fresh_if(fresh: bool) -> Self {
        if fresh { Self::Fresh } else { Self::LoggedIn }
    }
}

fn account_check(account: &Account) -> String {
    Fingerprint::of_text(&format!("{}\n{}", account.origin, account.user.trim().to_lowercase())).hex()[..4].to_owned()
}

impl Logins {
    pub fn load(library: Library) -> Result<Self> {
        let path = library.path(FILE);
        let hint = format!("delete {}, and log in again", path.display());
        Ok(document::read(&path).map_err(|error| error.with_hint(hint))?.unwrap_or_default())
    }

    pub fn is_empty(&self) -> bool {
        self.cookies.is_empty() && self.storage.is_empty()
    }

    /// Whether the last login at the account's site is known to be another user's.
    pub fn is_of_another_user(&self, account: &Account) -> bool {
        self.accounts.get(&account.origin).is_some_and(|known| *known != account_check(account))
    }
}

impl Record for Logins {
    const TYPE: &'static str = "record.logins";
}

/// What is kept of one origin's local storage.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Storage {
    pub origin: String,
    pub entries: BTreeMap<String, String>,
}

pub struct Profile {
    path: PathBuf,
    /// What this run began with. It can't hold anything that was typed in this run.
    pub restored: Logins,
    /// What a fresh start has left out. It is kept for the sites that this run does not log in to.
    set_aside: Logins,
    accounts: BTreeMap<String, String>,
    /// Local storage can be read only while its page is open, so it is followed as it changes.
    storage: Vec<Storage>,
    /// Origins to read again at the end, the latest first: a change just before a navigation may go unannounced.
    pub visited: Vec<String>,
    login_domains: Vec<String>,
}

impl Profile {
    pub fn load(library: Library, settings: &Settings, start: Start) -> Result<Self> {
        let stored = Logins::load(library)?;
        let accounts = stored.accounts.clone();
        let (restored, set_aside) = match start {
            Start::LoggedIn => (stored, Logins::default()),
            Start::Fresh => (Logins::default(), stored),
        };
        Ok(Self {
            path: library.path(FILE),
            storage: restored.storage.clone(),
            restored,
            set_aside,
            accounts,
            visited: Vec::new(),
            login_domains: settings.login_domains.clone(),
        })
    }

    pub fn note_login(&mut self, account: &Account) {
        self.accounts.insert(account.origin.clone(), account_check(account));
    }

    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::StorageItemSet { storage_id, key, new_value } if stored::is_login(key, new_value) => {
                self.change(storage_id, |entries| drop(entries.insert(key.clone(), new_value.clone())));
            }
            Event::StorageItemSet { storage_id, key, .. } | Event::StorageItemRemoved { storage_id, key } => {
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

    pub fn entries(&self, origin: &str) -> Option<&BTreeMap<String, String>> {
        self.storage.iter().find(|site| site.origin == origin).map(|site| &site.entries)
    }

    pub fn edit(&mut self, origin: &str, change: impl FnOnce(&mut BTreeMap<String, String>)) {
        let known = self.storage.iter().position(|site| site.origin == origin);
        let mut entries = known.map(|at| self.storage.remove(at).entries).unwrap_or_default();
        change(&mut entries);
        if !entries.is_empty() {
            self.storage.insert(0, Storage { origin: origin.to_owned(), entries });
        }
    }

    /// Writes logins.json, without whatever holds typed text.
    pub fn save(&self, cookies: Vec<Value>, redactor: &Redactor) -> Result<()> {
        let is_untouched = |old: &&Value| cookies.iter().all(|new| new["domain"] != old["domain"]);
        let old_cookies: Vec<_> = self.set_aside.cookies.iter().filter(is_untouched).cloned().collect();
        let old_storage = self.set_aside.storage.iter().filter(|old| self.entries(&old.origin).is_none()).cloned();
        let logins = Logins {
            cookies: [self.cookies_to_keep(cookies, redactor), old_cookies].concat(),
            storage: self.storage_to_keep(redactor).into_iter().chain(old_storage).take(STORAGE_ORIGINS).collect(),
            accounts: self.accounts.clone(),
        };
        document::write(&self.path, &logins)
    }

    /// For a domain in `login_domains`, only typed secrets count.
    fn is_free_of_typing(&self, host: &str, texts: &[&str], redactor: &Redactor) -> bool {
        let secrets_only = self.login_domains.iter().any(|rule| scope::is_in_domain(host, rule));
        !texts.iter().any(|text| redactor.holds_typed_text(text, secrets_only))
    }

    fn cookies_to_keep(&self, mut cookies: Vec<Value>, redactor: &Redactor) -> Vec<Value> {
        cookies.retain(|cookie| {
            let is_same = |old: &Value| ["name", "value", "domain", "path"].iter().all(|key| old[key] == cookie[key]);
            let texts = ["name", "value", "path"].map(|key| text(&cookie[key]));
            self.restored.cookies.iter().any(is_same)
                || self.is_free_of_typing(text(&cookie["domain"]), &texts, redactor)
        });
        for cookie in cookies.iter_mut().filter(|cookie| cookie["session"] == true).filter_map(Value::as_object_mut) {
            cookie.remove("expires");
        }
        cookies
    }

    fn storage_to_keep(&self, redactor: &Redactor) -> Vec<Storage> {
        let mut storage = self.storage.clone();
        for Storage { origin, entries } in &mut storage {
            let restored = self.restored.storage.iter().find(|site| site.origin == *origin);
            let host = address::host(origin).unwrap_or_default();
            entries.retain(|key, value| {
                restored.is_some_and(|site| site.entries.get(key) == Some(value))
                    || self.is_free_of_typing(&host, &[key, value], redactor)
            });
        }
        storage.retain(|site| !site.entries.is_empty());
        storage
    }
}
