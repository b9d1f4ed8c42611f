//! Sizes and auto traits of generated types.
