use std::io;
use std::path::PathBuf;

use anyhow::Result;
use orders::order::{Mailer, OrderEvent, OrderState};
use orders::store::Store;
use tempfile::TempDir;

pub const MINUTE: i64 = 60_000;
pub const DAY: i64 = 24 * 60 * MINUTE;

#[derive(Default)]
pub struct Outbox {
    pub sent: Vec<String>,
    /// It fails once it has sent this many.
    pub limit: Option<usize>,
}

impl Mailer for Outbox {
    fn send(&mut self, to: &str, text: &str) -> io::Result<()> {
        if self.limit.is_some_and(|limit| self.sent.len() >= limit) {
            return Err(io::ErrorKind::ConnectionRefused.into());
        }
        self.sent.push(format!("{to}: {text}"));
        Ok(())
    }
}

/// Opens the database anew for each call, as a process would that runs one command.
pub struct Shop {
    folder: TempDir,
    pub mail: Outbox,
}

impl Shop {
    pub fn empty() -> Self {
        Self { folder: TempDir::new().unwrap(), mail: Outbox::default() }
    }

    /// A shop in which order 1 was placed at time zero.
    pub fn with_order() -> Self {
        let mut shop = Self::empty();
        assert_eq!(shop.store().place("ada", 0, &mut shop.mail).unwrap(), 1);
        shop
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("shop.db")
    }

    pub fn store(&self) -> Store {
        Store::open(&self.path()).unwrap()
    }

    /// Gives order 1 an event, or `None` to let time pass.
    pub fn at(&mut self, now: i64, event: impl Into<Option<OrderEvent>>) -> Result<OrderState> {
        Ok(self.store().advance(1, event.into(), now, &mut self.mail)?.state())
    }

    pub fn due(&self, now: i64) -> Vec<i64> {
        self.store().due(now).unwrap()
    }
}
