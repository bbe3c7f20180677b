//! One model per serialiser.

mod js_yaml_4;
mod psych;
mod pyyaml;
mod rewriter;

use crate::Reader;
pub use rewriter::Rewriter;

/// A model of one serialiser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Emitter {
    Psych,
    PyYaml,
    JsYaml4,
}

impl Emitter {
    pub const ALL: &[Emitter] = &[Self::Psych, Self::PyYaml, Self::JsYaml4];

    /// The parser that loads for it.
    pub fn reader(self) -> Reader {
        match self {
            Self::Psych => Reader::Psych,
            Self::PyYaml => Reader::PyYaml,
            Self::JsYaml4 => Reader::JsYaml4,
        }
    }

    /// Its name in configuration and JSON.
    pub fn name(self) -> &'static str {
        self.reader().name()
    }

    /// Its name in prose.
    pub fn label(self) -> &'static str {
        self.reader().label()
    }

    pub fn from_name(name: &str) -> Option<Emitter> {
        Self::ALL.iter().copied().find(|emitter| emitter.name() == name)
    }

    /// Whether it writes this string, as a value in a block mapping, in any style but plain.
    pub fn quotes(self, text: &str) -> bool {
        breaks_plain_syntax(text)
            || match self {
                Self::Psych => psych::quotes(text),
                Self::PyYaml => pyyaml::quotes(text),
                Self::JsYaml4 => js_yaml_4::quotes(text),
            }
    }
}

/// Whether the text, written bare, would be read as something other than one scalar with that text.
fn breaks_plain_syntax(text: &str) -> bool {
    matches!(text, "" | "-" | "?")
        || text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || text.starts_with("- ")
        || text.starts_with("? ")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(|c: char| {
            c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
        })
}

fn starts_with_document_marker(text: &str) -> bool {
    text.starts_with("---") || text.starts_with("...")
}
