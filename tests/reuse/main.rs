//! One machine inside another.

mod finals;
