//! The types that fields accept: built-in tables, CRDs and JSON Schema.
