//! Runs templates under a small host, which offers its data as `.In`.

mod functions;
mod limits;
mod marks;
mod syntax;

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use yamlens_gotemplate::{Evaluator, Host, Input, InputKind, Runtime, Summary, Template, Text, Value};

enum Tree {
    Scalar(InputKind<'static>),
    List(Vec<Tree>),
    Map(Vec<(Arc<str>, Tree)>),
}

impl Input for Tree {
    fn kind(&self) -> InputKind<'_> {
        match self {
            Self::Scalar(kind) => *kind,
            Self::List(_) => InputKind::List,
            Self::Map(_) => InputKind::Map,
        }
    }

    fn entry(&self, name: &str) -> Option<&dyn Input> {
        self.children().into_iter().find(|(other, _)| other.is_some_and(|it| **it == *name)).map(|(_, child)| child)
    }

    fn children(&self) -> Vec<(Option<&Arc<str>>, &dyn Input)> {
        match self {
            Self::Scalar(_) => Vec::new(),
            Self::List(items) => items.iter().map(|item| (None, item as &dyn Input)).collect(),
            Self::Map(entries) => entries.iter().map(|(name, value)| (Some(name), value as &dyn Input)).collect(),
        }
    }

    fn is_filled(&self) -> Option<bool> {
        Some(!self.children().is_empty())
    }
}

struct TestHost {
    data: Tree,
    library: Template,
    /// The evaluation is cancelled once this has counted down.
    checks_until_cancelled: Cell<usize>,
}

impl Default for TestHost {
    fn default() -> Self {
        let text = |text| Tree::Scalar(InputKind::Text(text));
        let number = |number| Tree::Scalar(InputKind::Number(number));
        let data = Tree::Map(vec![
            ("big".into(), number(4_000_000.0)),
            ("list".into(), Tree::List(vec![text("a"), number(2.0)])),
            ("map".into(), Tree::Map(vec![("x".into(), number(1.0)), ("y".into(), text("why"))])),
            ("off".into(), Tree::Scalar(InputKind::Bool(false))),
            ("secret".into(), Tree::Scalar(InputKind::Unknown)),
            ("word".into(), text("web")),
        ]);
        let library = Template::parse(Path::new("library"), r#"{{ define "greet" }}hi {{ . }}{{ end }}"#.into());
        Self { data, library, checks_until_cancelled: Cell::new(usize::MAX) }
    }
}

impl Host for TestHost {
    fn top<'a>(&'a self, runtime: &mut Runtime<'a>) -> Value<'a> {
        let data = runtime.root("In", &self.data);
        runtime.new_map(vec![("In".into(), data)])
    }

    fn defining_template(&self, name: &str) -> Option<&Template> {
        self.library.defined_names().any(|defined| defined == name).then_some(&self.library)
    }

    fn text_function<'a>(&self, name: &str, arguments: &[Value<'a>], _: &mut Runtime<'a>) -> Option<Text<'a>> {
        let ("shout", [subject]) = (name, arguments) else { return None };
        Some(Text::new(format!("{}!", subject.as_str()?)))
    }

    fn stop_if_cancelled(&self) {
        match self.checks_until_cancelled.get().checked_sub(1) {
            Some(left) => self.checks_until_cancelled.set(left),
            None => std::panic::resume_unwind(Box::new("cancelled")),
        }
    }
}

fn parse(text: &str) -> Template {
    Template::parse(Path::new("main"), text.into())
}

/// What each pass prints.
fn evaluate(text: &str) -> (Vec<String>, Summary) {
    let (template, host) = (parse(text), TestHost::default());
    let mut evaluator = Evaluator::new(&template, &host);
    let passes = evaluator.by_ref().map(|pass| pass.text.string).collect();
    (passes, evaluator.finish())
}

#[track_caller]
fn assert_first_pass(cases: &[(&str, &str)]) {
    for (template, wanted) in cases {
        assert_eq!(evaluate(template).0[0], *wanted, "{template}");
    }
}
