//! The keys of the config file. They are found by asking: a table refuses an unknown key, and lists those that it has.

use std::collections::BTreeSet;

use wb_store::{Config, Places};
use wb_test_support::Home;

/// Why the tools refuse this config file, if they do.
pub fn refusal(home: &Home, toml: &str) -> Option<String> {
    home.write_config(toml);
    let config = Config::load(&Places::in_home(home.root())).unwrap();
    let mut tools = wb_suite::TOOLS.iter().chain([&wb_suite::TOOL]);
    tools.find_map(|tool| (tool.check_settings)(&config).err()).map(|error| error.message)
}

/// A place in the config file.
struct Place {
    /// Such as `dispatch.agents.NAME.command`.
    name: String,
    /// A whole file, with `VALUE` at this place.
    template: String,
}

impl Place {
    fn inner(&self, step: &str, value: &str) -> Self {
        Self { name: format!("{}{step}", self.name), template: self.template.replace("VALUE", value) }
    }

    fn refusal_of(&self, home: &Home, value: &str) -> String {
        refusal(home, &self.template.replace("VALUE", value)).unwrap_or_default()
    }

    /// Its keys, if it is a table with fixed ones.
    fn keys(&self, home: &Home) -> Option<Vec<String>> {
        let refusal = self.refusal_of(home, "{ probe = 1 }");
        let (_, expected) = refusal.split_once("unknown field `probe`, expected ")?;
        let listed = expected.split(" in `").next()?;
        Some(listed.split('`').skip(1).step_by(2).map(str::to_owned).collect())
    }

    /// Adds the settings at and below this place. `outer` has the keys of the table round it.
    fn explore(self, home: &Home, outer: &[String], found: &mut BTreeSet<String>) {
        let forms = [self.inner("", "VALUE"), self.inner("", "[VALUE]"), self.inner(".NAME", "{ name = VALUE }")];
        match forms.into_iter().find_map(|form| Some((form.keys(home)?, form))) {
            // A table that holds tables like itself would have no end.
            Some((keys, table)) if keys == outer => drop(found.insert(table.name)),
            Some((keys, table)) => {
                for key in &keys {
                    table.inner(&format!(".{key}"), &format!("{{ {key} = VALUE }}")).explore(home, &keys, found);
                }
            }
            None if self.refusal_of(home, "{}").is_empty() => drop(found.insert(self.inner(".NAME", "").name)),
            None => drop(found.insert(self.name)),
        }
    }
}

/// Each setting by its dotted name, with `NAME` for a key that the user chooses.
pub fn all() -> BTreeSet<String> {
    let (home, mut found) = (Home::new(), BTreeSet::new());
    for table in wb_suite::TOOLS.iter().map(|tool| tool.name).chain(["agents"]) {
        let place = Place { name: table.to_owned(), template: format!("{table} = VALUE") };
        let is_read = !place.refusal_of(&home, "1").is_empty();
        if is_read {
            place.explore(&home, &[], &mut found);
        }
    }
    found
}
