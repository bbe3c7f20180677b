//! A text that a hop has made, set up to be checked as a file.

use yamlens_model::file::File;
use yamlens_model::{ExtraSettings, Overrides, Settings};
use yamlens_syntax::Source;
use yamlens_workspace::Store;

pub struct Derived {
    source: Source,
    settings: Settings,
    extra: ExtraSettings,
    store: Store,
}

impl Derived {
    /// It has the host's settings, without what they say of the host's own readers.
    pub fn new(text: &str, consumer: &str, host: File<'_>) -> Self {
        let overrides = Overrides { consumer: Some(consumer.into()), ..Overrides::default() };
        Self {
            source: yamlens_consumers::parse(text, true),
            settings: Settings { overrides, ..host.settings.clone() },
            extra: ExtraSettings { is_whole: false, ..host.extra.clone() },
            store: Store::default(),
        }
    }

    /// An object that goes to the API server with nothing more merged in.
    pub fn whole_object(text: &str, host: File<'_>) -> Self {
        let mut derived = Self::new(text, "kubernetes", host);
        derived.extra.is_whole = true;
        derived
    }

    pub fn file<'a>(&'a self, host: File<'a>) -> File<'a> {
        let Self { source, settings, extra, store } = self;
        File { source, path: None, nesting: host.nesting + 1, settings, extra, store, ..host }
    }
}
