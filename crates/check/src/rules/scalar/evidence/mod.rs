//! The signs that a scalar was meant as text, for places where no field type says so.
//!
//! Most ambiguous scalars in real files are switches, dates and numbers that work as their authors meant. Only one of
//! these signs makes a warning of a hint.

mod keys;
mod neighbours;
mod spelling;

use yamlens_consumers::Scalar;
use yamlens_model::wording::code;

pub(super) use keys::KeyWords;
pub(super) use neighbours::watch_neighbours;
pub(super) use spelling::{Spelling, is_measured};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    /// The other items of its list are text.
    Neighbours,
    /// Its key names text, as `country` does.
    Key,
    /// Nobody spells a switch or a number like this.
    Spelling,
}

impl Evidence {
    /// The evidence for a scalar that some reader takes for something other than a string.
    pub(super) fn of(scalar: &Scalar<'_>) -> Option<Self> {
        let (spelling, key) = (Spelling::of(&scalar.text), KeyWords::above(scalar));
        if (spelling == Spelling::Padded && (key.names_file_mode() || key.names_trigger()))
            || spelling::is_bit_pattern(&scalar.text)
            || is_measured(&scalar.text)
        {
            return None;
        }
        // A field that takes no string settles what the key and the neighbours can only suggest.
        let may_be_text = scalar.expectation.is_none_or(|field| field.accepts.string && !field.is_numeric());
        if may_be_text && key.names_text(&scalar.text, spelling) {
            Some(Self::Key)
        } else if may_be_text && neighbours::are_text(scalar, spelling) {
            Some(Self::Neighbours)
        } else {
            let is_odd = match spelling {
                Spelling::Code => !key.names_switch(),
                Spelling::Padded => !spelling::is_usual_file_mode(&scalar.text) && scalar.text.contains(|c| c != '0'),
                Spelling::Odd => true,
                _ => false,
            };
            is_odd.then_some(Self::Spelling)
        }
    }

    /// A clause for a message: "`country` names text".
    pub(super) fn described(self, scalar: &Scalar<'_>) -> String {
        match self {
            Self::Neighbours => "the other items of this list are text".into(),
            Self::Key => format!("{} names text", code(keys::key_above(scalar))),
            Self::Spelling => "it is spelled like text".into(),
        }
    }
}
