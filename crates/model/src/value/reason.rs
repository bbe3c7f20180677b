//! Why a value, or a part of a deployment, cannot be known.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reason {
    /// It is in a text that does not parse, or after a step that fails.
    Broken,
    /// A template engine or a script is yet to fill it in.
    Placeholder,
    Encrypted,
    /// It would have to be downloaded.
    Remote,
    /// Its file is not there, or lies outside the workspace.
    Missing,
    /// A program would have to be run.
    Plugin,
    /// It comes from a running cluster, the clock or chance.
    Runtime,
    /// It is past one of the limits, or in a cycle.
    TooLarge,
    /// It rests on this, which yamlens does not follow.
    NotModelled(&'static str),
}

/// The words that follow "it".
impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Broken => "has a fault",
            Self::Placeholder => "is yet to be filled in",
            Self::Encrypted => "is encrypted",
            Self::Remote => "is not at hand, and would have to be downloaded",
            Self::Missing => "is not in the workspace",
            Self::Plugin => "needs a plugin to be run",
            Self::Runtime => "is only known when it is deployed",
            Self::TooLarge => "leads into a cycle or past a limit",
            Self::NotModelled(what) => return write!(formatter, "rests on {what}, which yamlens does not follow"),
        })
    }
}
