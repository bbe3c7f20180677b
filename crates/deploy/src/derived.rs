//! A text that a hop has made, set up to be checked as a file.

use yamlens_model::Settings;
use yamlens_model::file::File;
use yamlens_syntax::Source;
use yamlens_workspace::Store;

pub struct Derived {
    source: Source,
    settings: Settings,
    store: Store,
}

impl Derived {
    /// It has the host's settings, without what they say of the host's own readers.
    pub fn new(text: &str, consumer: &str, host: File<'_>) -> Self {
        Self {
            source: yamlens_consumers::parse(text, true),
            settings: host.settings.for_derived_text(Some(consumer)),
            store: Store::default(),
        }
    }

    /// An object that goes to the API server with nothing more merged in.
    pub fn whole_object(text: &str, host: File<'_>) -> Self {
        let mut derived = Self::new(text, "kubernetes", host);
        derived.settings.is_whole = true;
        derived
    }

    /// Has messages say "Kustomize reads" or the like, where they would name the consumer's own parser.
    pub fn read_by(mut self, reader_name: &'static str) -> Self {
        self.settings.reader_name = Some(reader_name);
        self
    }

    pub fn file<'a>(&'a self, host: File<'a>) -> File<'a> {
        let Self { source, settings, store } = self;
        File { source, path: None, nesting: host.nesting + 1, settings, store, ..host }
    }
}
