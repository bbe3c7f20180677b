//! Where output came from, and what was read for it.

use yamlens_gotemplate::{Evaluator, Output, ValueId};

use crate::{TestHost, evaluate, parse};

#[test]
fn a_value_keeps_its_mark_through_includes_and_functions() {
    let (template, host) = (parse(r#"say:{{ include "greet" .In.word | quote | nindent 2 }}"#), TestHost::default());
    let pass = Evaluator::new(&template, &host).next().unwrap();
    let mark = pass.text.marks.iter().find(|mark| mark.input().is_some()).unwrap();
    assert_eq!(&pass.text.string[mark.span.clone()], "web");
    assert_eq!(mark.input(), Some((ValueId::root("In").entry("word"), Output::Printed)));
    let (file, site) = mark.site.clone().unwrap();
    assert_eq!(&file.text[site], "{{ . }}");
    assert_eq!(&pass.text.string[pass.actions[0].1.clone()], "\n  \"hi web\"");
}

#[test]
fn only_what_the_values_choose_is_sure() {
    let (template, host) = (parse("a{{ if .In.off }}b{{ end }}"), TestHost::default());
    let second = Evaluator::new(&template, &host).nth(1).unwrap();
    let flags: Vec<_> = second.text.marks.iter().map(|mark| (mark.is_sure, mark.is_new)).collect();
    assert_eq!(flags, [(true, false), (false, true)]);
}

#[test]
fn reads_tell_what_was_listed_and_what_was_inspected() {
    let (_, summary) = evaluate(r#"{{ .In.word | quote }}{{ .In.none }}{{ has "a" .In.list }}"#);
    let reads = summary.reads.all().iter();
    let reads: Vec<_> = reads.map(|read| (summary.reads.path(read.id), read.is_listed, read.is_inspected)).collect();
    let wanted = [
        (".In", false, false),
        (".In.word", false, false),
        (".In.none", false, false),
        (".In.list", true, true),
        (".In.list[0]", false, true),
        (".In.list[1]", false, true),
    ];
    assert_eq!(reads, wanted.map(|(path, is_listed, is_inspected)| (path.to_owned(), is_listed, is_inspected)));
}
