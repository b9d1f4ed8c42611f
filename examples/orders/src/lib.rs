//! A shop's orders, each a machine that is stored in a row of SQLite.
//!
//! No process has to stay up. Each command loads a row, passes the wall-clock time since it was
//! saved, handles an event and saves, in one transaction. `src/store.rs` is that recipe.
//!
//! ```text
//! cd examples/orders
//! cargo run -- shop.db place ada@example.com
//! cargo run -- shop.db charge 1
//! cargo run -- shop.db approve 1 R-17
//! cargo run -- shop.db sweep     # from cron: fires the timers that have come due
//! ```

pub mod order;
pub mod payment;
pub mod store;
