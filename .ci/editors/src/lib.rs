#![doc = include_str!("../../../docs/editors.md")]
