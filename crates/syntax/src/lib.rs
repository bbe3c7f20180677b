//! Incremental, error-tolerant YAML syntax trees for yamlens.
