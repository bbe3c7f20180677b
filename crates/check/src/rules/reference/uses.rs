//! Which targets of a cluster are in use. One that is not may be what a dangling reference was meant for.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_deploy::references::kinds::{CLAIM, CLUSTER_ROLE, CONFIG_MAP, ROLE, SECRET, SERVICE};
use yamlens_deploy::references::{Cluster, Reference, Target};

pub(super) struct Uses(FxHashMap<(*const Target, Purpose), usize>);

/// A Service that a monitor selects may still lack its route, and an account that a pod runs as its binding.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    Any,
    Selecting,
    Monitoring,
    Protecting,
    Binding,
    /// The `serviceName` of a StatefulSet, or a health check.
    Attending,
    Naming,
}

impl Purpose {
    fn of(reference: &Reference) -> Self {
        match reference.object().map_or("", |object| object.kind()) {
            _ if [CONFIG_MAP, SECRET, CLAIM, ROLE, CLUSTER_ROLE].contains(&reference.kind) => Self::Any,
            "Service" => Self::Selecting,
            "ServiceMonitor" | "PodMonitor" => Self::Monitoring,
            "PodDisruptionBudget" => Self::Protecting,
            "RoleBinding" | "ClusterRoleBinding" => Self::Binding,
            "StatefulSet" if reference.kind == SERVICE => Self::Attending,
            "Kustomization" if reference.kind.family == "workload" => Self::Attending,
            _ => Self::Naming,
        }
    }
}

impl Uses {
    pub(super) fn of(cluster: &Cluster) -> Self {
        let mut used = FxHashMap::default();
        for reference in cluster.references() {
            let purpose = Purpose::of(reference);
            for target in cluster.find(reference) {
                *used.entry((Arc::as_ptr(&target), purpose)).or_default() += 1;
            }
        }
        Self(used)
    }

    /// Whether another reference uses a target as this one would.
    pub(super) fn has(&self, target: &Arc<Target>, like: &Reference) -> bool {
        self.0.contains_key(&(Arc::as_ptr(target), Purpose::of(like)))
    }

    /// Whether a pod runs as this account.
    pub(super) fn is_run_as(&self, account: &Arc<Target>) -> bool {
        self.0.contains_key(&(Arc::as_ptr(account), Purpose::Naming))
    }

    /// How many Services select these pods.
    pub(super) fn services_of(&self, pods: &Arc<Target>) -> usize {
        self.0.get(&(Arc::as_ptr(pods), Purpose::Selecting)).copied().unwrap_or(0)
    }
}
