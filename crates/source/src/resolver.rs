//! From a ref, by its scheme, to the module that reads it.

use std::sync::Arc;

use wb_core::{Scheme, SourceRef};
use wb_store::{Config, Places};

use crate::cache::InTree;
use crate::{Content, Project, ReadCache, Resolver, Unavailable, Wanted, file, git, noted_facts, overlay, tree};

impl<'a> Resolver<'a> {
    pub fn new(places: &'a Places, config: &'a Config, project: Project) -> Self {
        Self {
            places,
            config,
            project,
            outside: false,
            shared_cache: None,
            message_shortcut: None,
            facts_being_read: Vec::new(),
        }
    }

    /// From here on, this resolver and its clones read each source once.
    #[must_use]
    pub fn caching(self) -> Self {
        Self { shared_cache: Some(Arc::default()), ..self }
    }

    pub(crate) fn cache(&self) -> Arc<ReadCache> {
        self.shared_cache.clone().unwrap_or_default()
    }

    pub(crate) fn in_this_tree<K>(&self, key: K) -> InTree<K> {
        InTree { root: self.project.root().to_owned(), outside: self.outside, key }
    }

    /// What a ref names now.
    pub fn read(&self, source: &SourceRef) -> Result<Content, Unavailable> {
        self.read_wanted(&Wanted::new(source, None))
    }

    /// What a citation names now. Lines are followed to their new place, and of a message's copies the expected one is
    /// preferred.
    pub fn read_wanted(&self, wanted: &Wanted) -> Result<Content, Unavailable> {
        let source = wanted.source;
        match source.scheme() {
            Some(Scheme::File) => self.read_file(wanted),
            Some(Scheme::Glob) => self.list(source).map(|listing| listing.content()),
            Some(Scheme::State) => self.read_state(wanted),
            Some(Scheme::Git) => git::read(&self.project, source, wanted.expected),
            Some(Scheme::Tree) => tree::read(self, source),
            Some(Scheme::Overlay) => overlay::read(self, wanted),
            Some(Scheme::History) => self.read_each(&[*wanted], |_, read| read).remove(0),
            Some(scheme) if scheme.stands_alone() => {
                Err(Unavailable::Unreadable("its text is only in its record".into()))
            }
            _ => Err(Unavailable::UnknownScheme(source.scheme_name().to_owned())),
        }
    }

    /// `state:threads/…` lies in the thread workspace, which the user may keep outside the state folder.
    fn read_state(&self, wanted: &Wanted) -> Result<Content, Unavailable> {
        let source = wanted.source;
        let Some(below) = source.as_str().strip_prefix("state:threads/") else {
            let content = file::read_wanted(&self.places.state.canonicalize()?, wanted, false)?;
            return match noted_facts::fact_named_by(source) {
                Some(fact) => self.with_warning(fact, content),
                None => Ok(content),
            };
        };
        let below = format!("state:{below}").parse()?;
        let content =
            file::read_wanted(&self.places.threads.canonicalize()?, &Wanted { source: &below, ..*wanted }, false)?;
        let source_ref = content.source_ref.fragment().map_or_else(|| source.clone(), |at| source.with_fragment(at));
        Ok(Content { source_ref, ..content })
    }
}
