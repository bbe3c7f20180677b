//! A table of what real programs answered, and its comparison with the models. `cargo xtask parsers`
//! compiles this file too, so a live run and a replay judge alike.

use yamlens_readers::{Emitter, Reader, Value, go_float, kubectl_key};

/// Stands for the same answer as the cell to its left.
pub(crate) const DITTO: &str = "^";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Question {
    /// What does this plain scalar become?
    Plain,
    /// What does this tag and plain scalar become?
    Tagged,
    /// The same, with the scalar in double quotes.
    TaggedQuoted,
    /// Is this string written with quotes?
    Quotes,
    /// What JSON key does this plain key become?
    Key,
    /// How does Go print this float?
    GoFloat,
}

impl Question {
    pub(crate) const ALL: [Question; 6] =
        [Self::Plain, Self::Tagged, Self::TaggedQuoted, Self::Quotes, Self::Key, Self::GoFloat];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Tagged => "tagged",
            Self::TaggedQuoted => "tagged-quoted",
            Self::Quotes => "quotes",
            Self::Key => "key",
            Self::GoFloat => "go-float",
        }
    }
}

pub(crate) struct Table {
    pub(crate) question: Question,
    pub(crate) subjects: Vec<String>,
    pub(crate) columns: Vec<Column>,
}

pub(crate) struct Column {
    pub(crate) reader: Reader,
    pub(crate) answers: Vec<String>,
}

impl Table {
    /// A line for each subject on which the model and the real program differ.
    pub(crate) fn disagreements(&self, column: &Column) -> Vec<String> {
        let name = column.reader.name();
        let compare = |(subject, real): (&String, &String)| {
            let model = disagreement(self.question, column.reader, subject, real)?;
            Some(format!("{name} on {subject:?}: really {real}, modelled as {model}"))
        };
        self.subjects.iter().zip(&column.answers).filter_map(compare).collect()
    }

    /// A row per subject, which is written as a JSON string, and a column per program.
    pub(crate) fn to_tsv(&self) -> String {
        let names = self.columns.iter().map(|column| column.reader.name());
        let mut tsv = std::iter::once(self.question.name()).chain(names).collect::<Vec<_>>().join("\t");
        for (row, subject) in self.subjects.iter().enumerate() {
            tsv += &format!("\n{}", serde_json::Value::from(subject.as_str()));
            let mut left = None;
            for answer in self.columns.iter().map(|column| column.answers[row].as_str()) {
                tsv += &format!("\t{}", if left.replace(answer) == Some(answer) { DITTO } else { answer });
            }
        }
        tsv + "\n"
    }
}

/// The model's answer, if it is not the `real` one.
fn disagreement(question: Question, reader: Reader, subject: &str, real: &str) -> Option<String> {
    let unless_real = |model: String| (model != real).then_some(model);
    let unless_same = |model: Value| (!is_same(&model, real)).then(|| format!("{model:?}"));
    match question {
        Question::Plain => unless_same(reader.read(subject)),
        Question::Tagged | Question::TaggedQuoted => {
            let (tag, text) = subject.split_once(' ').expect("a tag, a space and a text");
            unless_same(reader.read_tagged(tag, text))
        }
        Question::Quotes => {
            let emitter = Emitter::from_name(reader.name()).expect("the name of an emitter");
            unless_real(if emitter.quotes(subject) { "quoted" } else { "plain" }.to_owned())
        }
        Question::Key => unless_real(kubectl_key(subject).map_or("error".to_owned(), |key| format!("key {key}"))),
        Question::GoFloat => unless_real(go_float(subject.parse().expect("a float"))),
    }
}

/// Integers must match in every digit, and floats in every bit but the sign of zero.
fn is_same(model: &Value, real: &str) -> bool {
    let (kind, text) = real.split_once(' ').unwrap_or((real, ""));
    match model {
        Value::Int(int) => matches!(kind, "int" | "number") && int.to_string() == text,
        Value::Float(_) | Value::Number(_) => {
            kind == model.type_name() && text.parse().is_ok_and(|float| model.same_as(&Value::Float(float)))
        }
        Value::Bool(truth) => real == format!("bool {truth}"),
        _ => real == model.type_name(),
    }
}
