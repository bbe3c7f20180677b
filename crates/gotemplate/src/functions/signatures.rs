//! The number and the types of the arguments that each of Helm's functions takes. Go stops at any other.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::parse::{Action, Template};
use crate::value::{INT64, Kind, Value};

/// A line has a name and the type of each parameter. One with `...` may be given any number of times.
static SIGNATURES: LazyLock<FxHashMap<&str, Signature>> =
    LazyLock::new(|| include_str!("signatures.txt").lines().map(Signature::parse).collect());

pub struct Signature {
    required: Vec<Parameter>,
    repeated: Option<Parameter>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Parameter {
    Any,
    Text,
    Int,
    Bool,
    Map,
    List,
    ListOrNil,
    /// What has a length.
    Sized,
}

/// An argument that a function refuses.
pub(crate) struct WrongArgument<'v, 'a> {
    pub argument: &'v Value<'a>,
    /// For messages: "text", "a list".
    pub wanted: &'static str,
}

/// The names of all functions, in alphabetical order.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    include_str!("signatures.txt").lines().filter_map(|line| line.split(' ').next())
}

impl Template {
    /// Those of the [`calls`](Self::calls) that name no function. Go refuses to parse a template that has one.
    pub fn undefined_calls(&self) -> impl Iterator<Item = (&str, &Action)> {
        self.calls().into_iter().filter(|(name, _)| *name != "template" && Signature::of(name).is_none())
    }
}

impl Signature {
    pub fn of(function: &str) -> Option<&'static Self> {
        SIGNATURES.get(function)
    }

    pub fn required_count(&self) -> usize {
        self.required.len()
    }

    pub fn is_variadic(&self) -> bool {
        self.repeated.is_some()
    }

    pub(crate) fn accepts_count(&self, count: usize) -> bool {
        count == self.required.len() || (self.is_variadic() && count > self.required.len())
    }

    fn parse(line: &str) -> (&str, Self) {
        let (name, parameters) = line.split_once(' ').unwrap_or((line, ""));
        let mut signature = Self { required: Vec::new(), repeated: None };
        for word in parameters.split_whitespace() {
            match word.strip_suffix("...") {
                Some(word) => signature.repeated = Some(Parameter::parse(word)),
                None => signature.required.push(Parameter::parse(word)),
            }
        }
        (name, signature)
    }
}

impl Parameter {
    fn parse(word: &str) -> Self {
        match word {
            "text" => Self::Text,
            "int" => Self::Int,
            "bool" => Self::Bool,
            "map" => Self::Map,
            "list" => Self::List,
            "list?" => Self::ListOrNil,
            "sized" => Self::Sized,
            _ => Self::Any,
        }
    }

    /// Go makes an empty mapping of a nil, unless that is read from a field in this very argument.
    fn accepts(self, argument: &Value<'_>, is_field: bool) -> bool {
        let Some(kind) = argument.kind() else { return true };
        match self {
            Self::Any => true,
            Self::Text => kind == Kind::Text,
            Self::Int => kind == Kind::Int && argument.go_type != Some(INT64),
            Self::Bool => kind == Kind::Bool,
            Self::Map => kind == Kind::Map || (kind == Kind::Nil && !is_field),
            Self::List => kind == Kind::List,
            Self::ListOrNil => matches!(kind, Kind::List | Kind::Nil),
            Self::Sized => matches!(kind, Kind::List | Kind::Map | Kind::Text),
        }
    }

    fn described(self) -> &'static str {
        match self {
            Self::Any => "anything",
            Self::Text => "text",
            Self::Int => "an `int`",
            Self::Bool => "a boolean",
            Self::Map => "a mapping",
            Self::List | Self::ListOrNil => "a list",
            Self::Sized => "a list or a mapping",
        }
    }
}

/// The first argument that is known to be refused. `is_field` says which are written like `.Values.name`.
pub(crate) fn wrong_argument<'v, 'a>(
    function: &str,
    arguments: &'v [Value<'a>],
    is_field: impl Fn(usize) -> bool,
) -> Option<WrongArgument<'v, 'a>> {
    match (function, arguments) {
        ("eq" | "ne", [one, other, ..]) if one.is_nil() || other.is_nil() => None,
        ("eq" | "ne" | "lt" | "le" | "gt" | "ge", [one, other, ..]) => incomparable(one, other),
        ("range", [argument]) => {
            let is_refused = matches!(argument.kind()?, Kind::Bool | Kind::Float | Kind::Text);
            is_refused.then_some(WrongArgument { argument, wanted: "a list or a mapping" })
        }
        ("dig", [.., argument]) => {
            let is_refused = argument.kind()? != Kind::Map || argument.go_type.is_some();
            is_refused.then_some(WrongArgument { argument, wanted: "a plain mapping" })
        }
        ("index", [argument, _, ..]) if argument.is_nil() => {
            Some(WrongArgument { argument, wanted: "a list or a mapping" })
        }
        _ => {
            let signature = Signature::of(function)?;
            let parameters = signature.required.iter().chain(signature.repeated.iter().cycle());
            let mut pairs = parameters.zip(arguments).enumerate();
            let (_, (parameter, argument)) = pairs.find(|(at, (it, argument))| !it.accepts(argument, is_field(*at)))?;
            Some(WrongArgument { argument, wanted: parameter.described() })
        }
    }
}

/// Go compares only scalars of one kind, and to it an integer and a float are two.
fn incomparable<'v, 'a>(one: &'v Value<'a>, other: &'v Value<'a>) -> Option<WrongArgument<'v, 'a>> {
    let (argument, model) = if one.origin.is_some() && !one.is_derived { (one, other) } else { (other, one) };
    let (given, wanted) = (argument.kind()?, model.kind()?);
    let is_scalar = !matches!(wanted, Kind::Nil | Kind::List | Kind::Map);
    (is_scalar && given != wanted).then(|| WrongArgument { argument, wanted: wanted.described() })
}
