//! Everything that can load a file and write it out again: a serialiser alone, or a tool with its own set-up of one.

use crate::{Emitter, Reader};

/// What `rewritten-by` can name. Unlike [`Emitter`], this list may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rewriter {
    Library(Emitter),
    /// The template writer of `aws cloudformation package`, in aws-cli 1.46.
    AwsCli,
}

impl Rewriter {
    pub const ALL: &[Rewriter] =
        &[Self::Library(Emitter::Psych), Self::Library(Emitter::PyYaml), Self::Library(Emitter::JsYaml4), Self::AwsCli];

    /// The serialiser that does its writing.
    pub fn library(self) -> Emitter {
        match self {
            Self::Library(emitter) => emitter,
            Self::AwsCli => Emitter::PyYaml,
        }
    }

    /// The parser that loads for it.
    pub fn reader(self) -> Reader {
        self.library().reader()
    }

    /// Its name in configuration and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Library(emitter) => emitter.name(),
            Self::AwsCli => "aws-cli",
        }
    }

    /// Its name in prose.
    pub fn label(self) -> &'static str {
        match self {
            Self::Library(emitter) => emitter.label(),
            Self::AwsCli => "aws-cli",
        }
    }

    pub fn from_name(name: &str) -> Option<Rewriter> {
        Self::ALL.iter().copied().find(|rewriter| rewriter.name() == name)
    }

    /// Whether it writes this string, as a value in a block mapping, in any style but plain.
    pub fn quotes(self, text: &str) -> bool {
        // aws-cli leaves PyYAML's `allow_unicode` off, so other scripts are escaped in double quotes.
        self.library().quotes(text) || (self == Self::AwsCli && !text.is_ascii())
    }
}

impl From<Emitter> for Rewriter {
    fn from(emitter: Emitter) -> Self {
        Self::Library(emitter)
    }
}
