//! `semver` and `semverCompare`.

use crate::runtime::Runtime;
use crate::semver::{Constraint, Version};
use crate::text::Text;
use crate::value::{Data, INT64, STRING_METHOD, Value};

const VERSION: &str = "*semver.Version";

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    match (name, arguments) {
        ("semverCompare", [range, subject]) => {
            let Some(constraint) = Constraint::parse(range.as_str()?) else {
                return runtime.reject(range, "is no range of versions");
            };
            Some(Value::derived(Data::Bool(constraint.allows(&parsed(subject, runtime)?)), subject.origin))
        }
        ("semver", [subject]) => {
            let version = parsed(subject, runtime)?;
            let number = |number: u64| Value::derived(Data::Int(number as i64), subject.origin).typed(INT64);
            let text = |text: &str| Value::derived(Text::new(text).into(), subject.origin);
            let fields = vec![
                ("Major".into(), number(version.major)),
                ("Minor".into(), number(version.minor)),
                ("Patch".into(), number(version.patch)),
                ("Prerelease".into(), text(&version.prerelease)),
                ("Metadata".into(), text(&version.metadata)),
                ("Original".into(), subject.clone()),
                (STRING_METHOD.into(), text(&version.to_string())),
            ];
            Some(runtime.new_map(fields).typed(VERSION))
        }
        _ => None,
    }
}

/// A method of what `semver` gives.
pub(crate) fn method<'a>(
    receiver: &Value<'a>,
    name: &str,
    arguments: &[Value<'a>],
    runtime: &mut Runtime<'a>,
) -> Option<Value<'a>> {
    let (Some(VERSION), [other]) = (receiver.go_type, arguments) else { return None };
    let [one, other] = [receiver, other].map(|it| Version::parse(runtime.field(it, STRING_METHOD).as_str()?));
    let order = one?.compare(&other?);
    let data = match name {
        "Compare" => Data::Int(order as i64),
        "Equal" => Data::Bool(order.is_eq()),
        "LessThan" => Data::Bool(order.is_lt()),
        "LessThanEqual" => Data::Bool(order.is_le()),
        "GreaterThan" => Data::Bool(order.is_gt()),
        "GreaterThanEqual" => Data::Bool(order.is_ge()),
        _ => return None,
    };
    Some(data.into())
}

fn parsed<'a>(subject: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<Version> {
    Version::parse(subject.as_str()?).or_else(|| runtime.reject(subject, "is no version"))
}
