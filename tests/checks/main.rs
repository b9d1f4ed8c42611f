//! Machines that look like mistakes but are not. Each compiles, and does what the checker assumed.

mod graphs;
mod raised;
