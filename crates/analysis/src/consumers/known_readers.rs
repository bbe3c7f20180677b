//! Which parsers are known to load a document, as against those that only might.

use yamlens_readers::Reader;

use super::Context;

/// A parser that often loads a consumer's files besides its own, with the name that messages give it.
const SECOND_READERS: [(&str, Reader, &str); 4] = [
    ("kubernetes", Reader::GoYamlV3, "Kustomize"),
    ("helm", Reader::GoYamlV3, "Kustomize, as a post-renderer,"),
    ("compose", Reader::PyYaml, "the older Python Compose"),
    // The service's parser is not published, and users report numbers that only YAML 1.2 has.
    ("cloudformation", Reader::Yaml12, "YAML 1.2"),
];

impl Context {
    /// The consumer's own reader first, and then those that the user or the document declares. There may be none.
    pub(crate) fn known_readers(&self) -> impl Iterator<Item = Reader> {
        let own = self.profile().reader;
        let by_directive = (self.declares_1_2 && own.is_none() && self.readers.is_empty()).then_some(Reader::Yaml12);
        own.into_iter().chain(by_directive).chain(self.declared_readers())
    }

    pub(crate) fn is_reader_known(&self) -> bool {
        self.known_readers().next().is_some()
    }

    /// What a message calls a reader. Helm and Kustomize share kubectl's library, but kubectl never sees their own files.
    pub(crate) fn name_of(&self, reader: Reader) -> &'static str {
        match (reader, self.profile().name) {
            (Reader::Kubectl, "helm-values" | "helm-chart") => "Helm",
            (Reader::Kubectl, "kustomization") => "Kustomize",
            _ => reader.label(),
        }
    }

    pub(crate) fn second_reader(&self) -> Option<(Reader, &'static str)> {
        let row = SECOND_READERS.iter().find(|(consumer, ..)| *consumer == self.profile().name);
        row.map(|(_, reader, name)| (*reader, *name))
    }
}
