//! Documents in which a steering key stands many segments away from the values that it steers, with edits to that key.

use fastrand::Rng;
use yamlens_syntax::Span;

use crate::samples;

/// More lines than any segment has.
const REPEATS: usize = 110;

struct Steered {
    /// A line with `#` is repeated with a number in its place. `@` stands for a scalar, and `^` for the value.
    skeleton: &'static str,
    key: &'static str,
    values: &'static [&'static str],
}

const DOCUMENTS: &[Steered] = &[
    Steered {
        skeleton: "openapi: 3.0.0\ncomponents:\n  schemas:\n    Code:\n      enum:\n      - @ # #\n      type: ^\n",
        key: "type",
        values: &["string", "integer", "boolean", "[string, \"null\"]"],
    },
    Steered {
        skeleton: "{\n  openapi: 3.0.0,\n  Code: {\n    enum: [\n      @, # #\n    ],\n    type: [\n      \"null\", # #\n      \
                   ^,\n    ],\n  },\n}\n",
        key: "type",
        values: &["string", "integer", "boolean"],
    },
    Steered {
        skeleton: "services:\n  web:\n    hostname:\n    environment:\n      A#: a\n    extends: ^\n",
        key: "extends",
        values: &["base", "{service: base}"],
    },
    Steered {
        skeleton: "AWSTemplateFormatVersion: x\nResources:\n  A:\n    Properties:\n      DelaySeconds: @\n      \
                   QueueName: 010\n      P#: @\n    Type: ^\n",
        key: "Type",
        values: &["AWS::SQS::Queue", "Custom::Queue", "AWS::SNS::Topic"],
    },
    Steered {
        skeleton: "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  data:\n    a#: @\n  kind: ^\n",
        key: "kind",
        values: &["ConfigMap", "Secret", "Pod"],
    },
    Steered {
        skeleton: "{\n  apiVersion: v1,\n  kind: List,\n  items: [{\n    kind: ConfigMap,\n    data: {\n      a#: @,\n    },\n    \
                   apiVersion: ^,\n  }],\n}\n",
        key: "apiVersion",
        values: &["v1", "example.com/v2"],
    },
    Steered {
        skeleton: "kind: ConfigMap\ndata:\n  a#: @\napiVersion: ^\n",
        key: "apiVersion",
        values: &["v1", "example.com/v2"],
    },
];

/// A document, and edits that change its steering key's value, and misspell and mend the key.
pub(crate) fn sample(rng: &mut Rng) -> (String, Vec<(Span, &'static str)>) {
    let Steered { skeleton, key, values } = DOCUMENTS[rng.usize(..DOCUMENTS.len())];
    let (before, after) = skeleton.split_once('^').expect("each skeleton has a place for the value");
    let before = samples::filled(&repeated(before), rng);
    let key_start = before.rfind(&format!("{key}:")).expect("the key stands before its value");
    let mut value = samples::pick(rng, values);
    let text = format!("{before}{value}{after}");

    let mut edits = vec![(key_start..key_start, "x"), (key_start..key_start + 1, "")];
    for other in values {
        edits.push((before.len()..before.len() + value.len(), other));
        value = other;
    }
    (text, edits)
}

fn repeated(skeleton: &str) -> String {
    let lines = skeleton.split_inclusive('\n').map(|line| match line.rsplit_once('#') {
        Some((start, end)) => (0..REPEATS).map(|number| format!("{start}{number}{end}")).collect(),
        None => line.to_owned(),
    });
    lines.collect()
}
