//! Which parsers are known to load a document, as against those that only might.

use yamlens_readers::Reader;

use super::Context;

impl Context {
    /// The consumer's own reader first, and then those that the user or the document declares. There may be none.
    pub fn known_readers(&self) -> impl Iterator<Item = Reader> {
        let own = self.profile().reader;
        let by_directive = (self.declares_1_2 && own.is_none() && self.readers.is_empty()).then_some(Reader::Yaml12);
        own.into_iter().chain(by_directive).chain(self.declared_readers())
    }

    pub fn is_reader_known(&self) -> bool {
        self.known_readers().next().is_some()
    }

    /// What a message calls a reader.
    pub fn name_of(&self, reader: Reader) -> &'static str {
        match self.reader_name {
            Some(name) if self.profile().reader == Some(reader) => name,
            _ => reader.label(),
        }
    }
}
