//! One model per serialiser.

mod js_yaml_4;
mod psych;
mod pyyaml;

use crate::Reader;

/// A model of what loads a file and writes it again: a serialiser, or a tool with its own set-up of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Emitter {
    Psych,
    PyYaml,
    JsYaml4,
    /// The template writer of `aws cloudformation package`, in aws-cli 1.46.
    AwsCli,
}

impl Emitter {
    pub const ALL: &[Emitter] = &[Self::Psych, Self::PyYaml, Self::JsYaml4, Self::AwsCli];
    /// The serialisers themselves, without the tools that are built on one.
    pub const LIBRARIES: &[Emitter] = &[Self::Psych, Self::PyYaml, Self::JsYaml4];

    /// The parser that loads for it.
    pub fn reader(self) -> Reader {
        match self {
            Self::Psych => Reader::Psych,
            Self::PyYaml | Self::AwsCli => Reader::PyYaml,
            Self::JsYaml4 => Reader::JsYaml4,
        }
    }

    /// Its name in configuration and JSON.
    pub fn name(self) -> &'static str {
        if self == Self::AwsCli { "aws-cli" } else { self.reader().name() }
    }

    /// Its name in prose.
    pub fn label(self) -> &'static str {
        if self == Self::AwsCli { "aws-cli" } else { self.reader().label() }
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
                // It leaves PyYAML's `allow_unicode` off, so other scripts are escaped in double quotes.
                Self::AwsCli => pyyaml::quotes(text) || !text.is_ascii(),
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
