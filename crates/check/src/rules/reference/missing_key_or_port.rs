use std::sync::Arc;

use yamlens_deploy::references::kinds::{CONTAINER, POD, SERVICE};
use yamlens_deploy::references::{Form, Member, MemberKind, MemberUse, Name, Reference, Source, Target, Wanted};
use yamlens_deploy::rendered::Object;
use yamlens_model::finding::{Advice, RelatedKind};
use yamlens_model::scripts::has_name;
use yamlens_model::value::Value;

use super::wording::{linked, quoted, replacing, slips_between, some_of, warning};
use super::{Case, Cause, Judge, Shares, variables};
use crate::Rule;

pub(super) const RULE: Rule = Rule {
    name: "missing-key-or-port",
    summary: "An object names a key or a port that its target does not have.",
    why: "The target is there and all its keys or ports are known, so the pod does not start, or the traffic goes nowhere.\n\
          This also covers a gateway's listeners, a probe's port, the URL of a Service in `env`, and Argo CD's `$values`.\n\
          A container may listen on a port that it does not declare, so a `targetPort` that is a number takes\n\
          [more evidence](references.md#when-it-is-a-warning).",
    example: [
        "app.yaml",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: till\nspec:\n  containers:\n    - name: till\n      image: till\n      ports: [{name: http, containerPort: 8080}]\n      readinessProbe:\n        tcpSocket: {port: web}\n",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: till\nspec:\n  containers:\n    - name: till\n      image: till\n      ports: [{name: http, containerPort: 8080}]\n      readinessProbe:\n        tcpSocket: {port: http}\n",
    ],
    traits: &[],
    checks: &[],
};

/// People write these without thought of the program.
const USUAL_PORTS: [&str; 5] = ["80", "443", "3000", "8000", "8080"];

const WORDS_FOR_ADMISSION: [&str; 5] = ["ALLOW", "WHITELIST", "TRUSTED", "CORS", "NO_PROXY"];

/// For a reference that has these targets. It is enough for one of them to have a member.
pub(super) fn check(judge: &Judge<'_>, case: &Case<'_>, targets: &[Arc<Target>], shares: &mut Shares) {
    let reference = case.reference;
    let Some(first) = targets.first().filter(|_| !case.is_in_doubt()) else { return };
    for used in &reference.members {
        if used.kind == MemberKind::Variable {
            variables::check(used, first, case, judge.lookup, shares);
        } else if targets.iter().any(|target| target.members.find(used.kind, &used.name.name).is_some()) {
            shares.note_resolved(used.name.at());
        } else if used.name.name.known().is_some()
            && targets.iter().all(|target| target.members.is_complete)
            && !is_excused(judge, case, used, targets)
        {
            report(judge, reference, used, first, shares);
        }
    }
}

fn is_excused(judge: &Judge<'_>, case: &Case<'_>, used: &MemberUse, targets: &[Arc<Target>]) -> bool {
    let (reference, name) = (case.reference, used.name.name.known().unwrap_or_default());
    let is_address = reference.name().is_some_and(|host| matches!(host.form, Form::Part(_)));
    match &reference.wanted {
        // A service mesh's route has a Service for its parent, and the AWS load balancer takes an action for a backend.
        _ if (reference.kind == SERVICE && used.kind == MemberKind::Listener) || name == "use-annotation" => true,
        _ if used.kind == MemberKind::Key => may_get_key(judge, case, name, targets),
        // A loose container that declares no ports at all may be an excerpt.
        Wanted::Own(own) if own.kind == CONTAINER => {
            own.members.all.is_empty() && matches!(case.contents.source, Source::Loose(_))
        }
        Wanted::Name(_) if is_address => {
            // The name of a headless Service leads straight to its pods. Another variable may hold the port.
            let is_headless = |target: &Arc<Target>| target.object.value.text_at("spec/clusterIP") == Some("None");
            let is_port = |value: &Arc<Value>| {
                let text = value.text_at("value").map(Name::parse);
                text.is_some_and(|text| targets.iter().any(|it| it.members.find(MemberKind::Port, &text).is_some()))
            };
            let has_port_apart = || reference.object().is_some_and(|holder| holder.value.descendants().any(is_port));
            targets.iter().any(is_headless)
                || (used.name.form == Form::Implied && has_port_apart())
                || is_only_compared(reference, &used.name.value)
        }
        // ingress-nginx also takes a Service's `targetPort` for its port.
        Wanted::Name(_) if reference.object().is_some_and(is_for_nginx) => {
            let mut ports = targets.iter().flat_map(|service| service.object.value.items_at("spec/ports"));
            ports.any(|port| port.text_at("targetPort") == Some(name))
        }
        Wanted::Labels { .. } => {
            let is_number = reference.kind == POD && name.parse::<u16>().is_ok();
            (is_number && may_listen_on(name, reference, targets, judge)) || judge.unseen().may_make_selected(reference)
        }
        _ => false,
    }
}

/// Whether an address is the value of a variable that says whom to let in, so that nothing connects to it.
fn is_only_compared(reference: &Reference, address: &Arc<Value>) -> bool {
    let has_it = |variable: &&Arc<Value>| variable.get("value").is_some_and(|value| Arc::ptr_eq(value, address));
    let name = reference.object().and_then(|holder| holder.value.descendants().find(has_it)?.text_at("name"));
    name.is_some_and(|name| WORDS_FOR_ADMISSION.iter().any(|word| name.contains(word)))
}

/// Whether a script of the same deployment puts the key in, or a chart does once its installer gives it a value.
fn may_get_key(judge: &Judge<'_>, case: &Case<'_>, key: &str, targets: &[Arc<Target>]) -> bool {
    let patches = |value: &Arc<Value>| value.text().is_some_and(|text| text.contains("kubectl") && has_name(text, key));
    let is_in_template = |target: &Arc<Target>| {
        let template = judge.lookup.read(&target.object.value.origin.file).unwrap_or_default();
        template.lines().any(|line| line.trim_start().strip_prefix(key).is_some_and(|rest| rest.starts_with(':')))
    };
    case.contents.rendered.objects.iter().any(|object| object.value.descendants().any(patches))
        || (judge.cluster.id.is_chart() && targets.iter().any(is_in_template))
}

fn is_for_nginx(object: &Object) -> bool {
    let annotated = || object.value.at("metadata/annotations")?.get("kubernetes.io/ingress.class")?.text();
    let class = object.value.text_at("spec/ingressClassName").or_else(annotated);
    let keys = object.value.at("metadata/annotations").and_then(|it| it.entries()).into_iter().flat_map(|it| it.keys());
    object.kind() == "Ingress" && class.into_iter().chain(keys.map(|key| &**key)).any(|text| text.contains("nginx"))
}

/// A container need not declare its ports. It is unlikely to have left one out if it declares another that no Service
/// uses, and the number stands nowhere in its settings.
fn may_listen_on(number: &str, reference: &Reference, pods: &[Arc<Target>], judge: &Judge<'_>) -> bool {
    let has_number = |value: &Arc<Value>| {
        value.text().is_some_and(|text| text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits == number))
    };
    let is_served = |port: &Value| {
        let is_used = |key: &str| reference.members.iter().any(|used| used.name.name.known() == port.text_at(key));
        is_used("name") || is_used("containerPort")
    };
    let has_idle_port = |pod: &Arc<Target>| {
        let lists = pod.object.value.descendants().map(|container| container.items_at("ports"));
        let (served, others): (Vec<_>, Vec<_>) = lists.partition(|ports| ports.iter().any(|port| is_served(port)));
        // If the other ports lead to one container, those of its sidecars say nothing.
        let mut ports = if served.is_empty() { others } else { served }.into_iter().flatten();
        ports.any(|port| port.get("containerPort").is_some() && !is_served(port))
    };
    // A Service that is there for its name alone has a port only because it must.
    let is_headless = reference.object().is_some_and(|it| it.value.text_at("spec/clusterIP") == Some("None"));
    let is_only_port = reference.members.len() == 1;
    let is_only_service = || pods.iter().all(|pod| judge.uses().services_of(pod) == 1);
    is_headless
        || is_passed_through(number, reference, pods)
        || !pods.iter().any(has_idle_port)
        || pods.iter().any(|pod| pod.object.value.descendants().any(has_number))
        || judge.unseen().mentions(number, &reference.namespace)
        || !(is_only_service()
            || (is_only_port && reference.object().and_then(|it| it.name()) == pods[0].object.name()))
}

/// Whether a Service has an unusual number as both its `port` and its `targetPort`. Its author then knows the program's
/// port, unless the pod declares one that is nearly the same.
fn is_passed_through(number: &str, reference: &Reference, pods: &[Arc<Target>]) -> bool {
    let ports = reference.object().map_or(&[][..], |service| service.value.items_at("spec/ports"));
    let has_both = |port: &Arc<Value>| ["port", "targetPort"].iter().all(|key| port.text_at(key) == Some(number));
    let mut declared = pods.iter().flat_map(|pod| &pod.members.all).filter_map(|port| port.name.name.known());
    !USUAL_PORTS.contains(&number)
        && ports.iter().any(has_both)
        && !declared.any(|other| strsim::osa_distance(number, other) == 1)
}

fn report(judge: &Judge<'_>, reference: &Reference, used: &MemberUse, target: &Target, shares: &mut Shares) {
    let (noun, name, file) = (used.kind.noun(), used.name.name.known().unwrap_or_default(), used.name.at().file);
    let subject = match (target.kind, target.is_made()) {
        (kind, _) if kind == POD => format!("the {} {}", target.object.kind(), quoted(&target.name.name)),
        (kind, true) if kind != CONTAINER => {
            format!("the {} {}, as its {} makes it,", kind.name, quoted(&target.name.original()), target.object.kind())
        }
        (kind, _) => format!("the {} {}", kind.name, quoted(&target.name.original())),
    };
    let default = if used.name.form == Form::Implied { ", which is the default" } else { "" };
    let mut finding =
        warning(&RULE, &used.name, format!("{subject} has no {noun} {}{default}", quoted(&used.name.name)));

    // A number is put for a number, and a name for a name.
    let is_number = |text: &str| text.parse::<u16>().is_ok();
    let is_port = matches!(used.kind, MemberKind::Port | MemberKind::PortName);
    let known = target.members.of_kind(used.kind).filter_map(|member| Some((member.name.name.known()?, member)));
    let mut others: Vec<(&str, &Member)> =
        known.filter(|(it, _)| !is_port || is_number(it) == is_number(name)).collect();
    others.dedup_by_key(|(text, _)| *text);
    let near = others.iter().filter_map(|other| Some((slips_between(name, other.0)?, other))).min_by_key(|it| it.0);
    finding = match (near, others.as_slice()) {
        (Some((_, (text, _))), _) => finding.suggesting(Some(text)),
        (None, []) if is_port && !is_number(name) => {
            finding.with_advice(Advice::Clause("it names none of its ports".into()))
        }
        (None, []) => finding,
        (None, all) => {
            let names = all.iter().map(|(_, member)| quoted(&member.name.name)).collect();
            finding.with_advice(Advice::Clause(format!("it has {}", some_of(names))))
        }
    };
    let meant = near.map(|(_, other)| other).or(if others.len() == 1 { others.first() } else { None });
    let is_taken = |member: &Member| reference.members.iter().any(|other| other.name.name == member.name.name);
    if let Some((_, member)) = meant.filter(|(_, member)| !is_taken(member)) {
        finding = finding.with_fixes(replacing(&used.name, &member.name.name, judge.lookup));
    }
    let place = meant.map_or(&target.name, |(_, member)| &member.name).at();
    let finding = linked(finding, file, place, RelatedKind::Target);
    // Containers of different workloads may have one name.
    if matches!(reference.wanted, Wanted::Own(_)) {
        shares.report(file, finding);
    } else {
        shares.report_among(Cause::lack_of(target, Some(used.name.name.clone())), file, finding);
    }
}
