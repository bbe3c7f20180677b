//! Sets of value types.

/// The types of value that a field takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Accepts {
    pub string: bool,
    pub integer: bool,
    /// Any number. Implies `integer`.
    pub fraction: bool,
    pub boolean: bool,
    /// Whether null is declared. Kubernetes and CloudFormation tables never declare it.
    pub null: bool,
    pub mapping: bool,
    pub sequence: bool,
    pub format: Format,
}

/// What Kubernetes asks of a value beyond its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Plain,
    Int32,
    Int64,
    /// The built-in `IntOrString`: an int32 or a string. A custom resource's int-or-string is `Plain`.
    IntOrString,
    Quantity,
    /// Base64 text.
    Bytes,
    /// An RFC 3339 date and time.
    Time,
}

impl Accepts {
    pub const ANY: Self =
        Self { string: true, boolean: true, null: true, mapping: true, sequence: true, ..Self::NUMBER };
    pub const STRING: Self = Self { string: true, ..Self::NOTHING };
    pub const INTEGER: Self = Self { integer: true, ..Self::NOTHING };
    pub const NUMBER: Self = Self { fraction: true, ..Self::INTEGER };
    pub const BOOLEAN: Self = Self { boolean: true, ..Self::NOTHING };
    pub const MAPPING: Self = Self { mapping: true, ..Self::NOTHING };
    pub const SEQUENCE: Self = Self { sequence: true, ..Self::NOTHING };
    pub(crate) const NULL: Self = Self { null: true, ..Self::NOTHING };
    pub(crate) const NOTHING: Self = Self {
        string: false,
        integer: false,
        fraction: false,
        boolean: false,
        null: false,
        mapping: false,
        sequence: false,
        format: Format::Plain,
    };

    /// The meaning of one of JSON Schema's type names.
    pub(crate) fn of_type(name: &str) -> Option<Self> {
        Some(match name {
            "string" => Self::STRING,
            "integer" => Self::INTEGER,
            "number" => Self::NUMBER,
            "boolean" => Self::BOOLEAN,
            "null" => Self::NULL,
            "object" => Self::MAPPING,
            "array" => Self::SEQUENCE,
            _ => return None,
        })
    }

    pub(crate) fn union(self, other: Self) -> Self {
        self.combine(other, |left, right| left || right)
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        self.combine(other, |left, right| left && right)
    }

    fn combine(self, other: Self, keep: fn(bool, bool) -> bool) -> Self {
        Self {
            string: keep(self.string, other.string),
            integer: keep(self.integer, other.integer),
            fraction: keep(self.fraction, other.fraction),
            boolean: keep(self.boolean, other.boolean),
            null: keep(self.null, other.null),
            mapping: keep(self.mapping, other.mapping),
            sequence: keep(self.sequence, other.sequence),
            format: if self.format == Format::Plain { other.format } else { self.format },
        }
    }
}
