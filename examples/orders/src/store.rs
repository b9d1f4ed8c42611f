//! Orders in SQLite. Times are milliseconds since 1970.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Error, Result};
use rusqlite::TransactionBehavior::Immediate;
use rusqlite::{Connection, OptionalExtension};

use crate::order::{Mailer, Order, OrderEvent};

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS orders (
        id       INTEGER PRIMARY KEY,
        machine  TEXT NOT NULL,
        saved_at INTEGER NOT NULL,
        due_at   INTEGER
    );
    CREATE INDEX IF NOT EXISTS due_orders ON orders (due_at) WHERE due_at IS NOT NULL;
";

/// Goes up when the declaration gains a timer, which the `due_at` of older rows knows nothing of.
const DECLARATION: i32 = 2;

pub struct Store(Connection);

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        let mut db = Connection::open(path)?;
        let transaction = db.transaction_with_behavior(Immediate)?;
        transaction.execute_batch(SCHEMA)?;
        let written_by: i32 =
            transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if written_by < DECLARATION {
            transaction.execute("UPDATE orders SET due_at = saved_at", ())?;
            transaction.pragma_update(None, "user_version", DECLARATION)?;
        }
        transaction.commit()?;
        Ok(Self(db))
    }

    /// Starts an order, and returns its id.
    pub fn place(&mut self, customer: &str, now: i64, mailer: &mut impl Mailer) -> Result<i64> {
        let transaction = self.0.transaction_with_behavior(Immediate)?;
        let id = transaction
            .query_one("SELECT ifnull(max(id), 0) + 1 FROM orders", (), |row| row.get(0))?;
        save(&transaction, id, &Order::new(customer.to_owned(), id, mailer)?, now)?;
        transaction.commit()?;
        Ok(id)
    }

    /// Brings an order up to `now`, and then gives it the event, if there is one.
    pub fn advance(
        &mut self,
        id: i64,
        event: Option<OrderEvent>,
        now: i64,
        mailer: &mut impl Mailer,
    ) -> Result<Order> {
        // Locks before it reads, so that two commands cannot start from the same save.
        let transaction = self.0.transaction_with_behavior(Immediate)?;
        let (mut order, saved_at) = load(&transaction, id)?;

        // A clock that was set back must not make the same time pass twice.
        let now = now.max(saved_at);
        let elapsed = Duration::from_millis(now.abs_diff(saved_at));
        let outcome = match (order.update(elapsed, id, mailer), event) {
            (Ok(()), Some(event)) => order.handle(event, id, mailer).map_err(Error::from),
            (updated, _) => updated.context("a timer could not send its mail, so try again"),
        };

        // Saves after an error too: the timers that fired before it must not fire again.
        save(&transaction, id, &order, now)?;
        transaction.commit()?;
        outcome.map(|()| order)
    }

    /// The orders with a timer that has come due.
    pub fn due(&self, now: i64) -> Result<Vec<i64>> {
        let mut query =
            self.0.prepare("SELECT id FROM orders WHERE due_at <= ?1 ORDER BY due_at")?;
        Ok(query.query_map([now], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}

fn load(db: &Connection, id: i64) -> Result<(Order, i64)> {
    let query = "SELECT machine, saved_at FROM orders WHERE id = ?1";
    let row = db.query_one(query, [id], |row| <(String, i64)>::try_from(row)).optional()?;
    let (machine, saved_at) = row.context("there is no such order")?;
    Ok((serde_json::from_str(&machine).context("its row cannot be read")?, saved_at))
}

fn save(db: &Connection, id: i64, order: &Order, now: i64) -> Result<()> {
    let due_in = order.next_deadline().map(|left| i64::try_from(left.as_millis())).transpose()?;
    db.execute(
        "REPLACE INTO orders (id, machine, saved_at, due_at) VALUES (?1, ?2, ?3, ?3 + ?4)",
        (id, serde_json::to_string(order)?, now, due_in),
    )?;
    Ok(())
}
