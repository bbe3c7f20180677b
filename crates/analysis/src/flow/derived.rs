//! A text that a hop has made, set up to be checked as a file.

use yamlens_syntax::Source;
use yamlens_workspace::Store;

use crate::consumers;
use crate::model::file::File;
use crate::{ExtraSettings, Overrides, Settings};

pub(crate) struct Derived {
    source: Source,
    settings: Settings,
    extra: ExtraSettings,
    store: Store,
}

impl Derived {
    /// It has the host's settings, without what they say of the host's own readers.
    pub(crate) fn new(text: &str, consumer: &str, host: File<'_>) -> Self {
        let overrides = Overrides { consumer: Some(consumer.into()), ..Overrides::default() };
        Self {
            source: consumers::parse(text, true),
            settings: Settings { overrides, ..host.settings.clone() },
            extra: ExtraSettings { is_whole: false, ..host.extra.clone() },
            store: Store::default(),
        }
    }

    /// An object that goes to the API server with nothing more merged in.
    pub(crate) fn whole_object(text: &str, host: File<'_>) -> Self {
        let mut derived = Self::new(text, "kubernetes", host);
        derived.extra.is_whole = true;
        derived
    }

    pub(crate) fn file<'a>(&'a self, host: File<'a>) -> File<'a> {
        let Self { source, settings, extra, store } = self;
        File { source, path: None, nesting: host.nesting + 1, settings, extra, store, ..host }
    }
}
