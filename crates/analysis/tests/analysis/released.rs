//! Programs build the released structs field by field and match the released enums without a wildcard. This file does
//! the same, so it stops compiling if one of them grows.

use std::sync::Arc;

use yamlens_analysis::{
    Document, Edit, Finding, Fix, FixKind, FixPolicy, Hover, InlayHint, InlayLevel, Mode, Outcome, Overrides, Project,
    Refusal, Related, Settings, Severity, Status,
};
use yamlens_readers::{Emitter, Reader, Value};
use yamlens_schema::{Accepts, Field, Format};
use yamlens_syntax::{Child, Fault, Kind, Lapse, Options, Problem, Snag, Source, Style};

use crate::common::Fixture;

/// A match on all of an enum's variants.
macro_rules! variants {
    ($name:ident: $($variant:ident)*) => {
        const _: fn($name) = |value| match value {
            $($name::$variant { .. })|* => {}
        };
    };
}

/// A pattern with all of a struct's fields.
macro_rules! fields {
    ($name:ident: $($field:ident)*) => {
        const _: fn($name) = |$name { $($field: _),* }| {};
    };
}

variants!(Severity: Hint Warning Error);
variants!(FixKind: Quote Other);
variants!(Mode: Editor Batch);
variants!(InlayLevel: Surprising All);
variants!(Refusal: TooDeep TooLarge Nul);
variants!(Emitter: Psych PyYaml JsYaml4);
variants!(Reader: Yaml11 Yaml12 Kubectl GoYamlV2 GoYamlV3 PyYaml Ruamel Psych JsYaml3 JsYaml4 JsYaml5 SnakeYaml
    FlinkStandard Terraform CloudFormation);
variants!(Value: Str Int Float Number Bool Null Timestamp Symbol Error);
variants!(Format: Plain Int32 Int64 IntOrString Quantity Bytes Time);
variants!(Kind: Mapping Sequence Scalar Alias);
variants!(Style: Plain SingleQuoted DoubleQuoted Literal Folded);
variants!(Problem: TabIndent BadIndent WideBlankLine MissingColon MissingSpace NoBreakSpace ColonInValue StrayText
    UnclosedQuote UnclosedBracket ControlCharacter ReservedStart BadEscape StrayByteOrderMark Lapse Snag Invalid Skipped);
variants!(Lapse: UnderIndented LoneDash GluedComment GluedColon EscapedApostrophe LateByteOrderMark);
variants!(Snag: Tab TabBeforeComment TabOpensBlock QuestionMarkInFlow ColonOpensFlowScalar EscapedSlash AnchorName
    UnicodeBreak EmptyKey Directive);

fields!(Finding: rule severity span message fixes related);
fields!(Related: path span message);
fields!(Fix: title kind safe edits);
fields!(Edit: span text);
fields!(FixPolicy: min_severity allow_unsafe);
fields!(Hover: span markdown);
fields!(InlayHint: offset label);
fields!(Outcome: value readers);
fields!(Status: consumer label reason deciding_readers declared_readers);
fields!(Settings: levels overrides crd_files schema_urls);
fields!(Overrides: consumer readers rewritten_by schema);
fields!(Accepts: string integer fraction boolean null mapping sequence format);
fields!(Options: steering_keys watchword sketch);
fields!(Fault: span problem near_placeholder);
fields!(Child: key value index);

#[test]
fn a_document_is_checked_on_another_thread_through_the_released_calls() {
    fn shared<T: Send + Sync>() {}
    shared::<(Project, Field, Source)>();
    let project = Arc::new(Project::new(Arc::new(Fixture::default())));
    let mut document = Document::new("country: NO\n", None, Arc::default(), project, Mode::Editor);
    let rule = std::thread::spawn(move || document.findings()[0].rule).join().unwrap();
    assert_eq!(rule, "ambiguous-boolean");
}
