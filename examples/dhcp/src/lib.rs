//! The DHCP client of RFC 2131, as a library that does no I/O and reads no clock.
//!
//! Replies come in as events, and messages go out through a [`Host`]. Both are values: their wire
//! format, and the hardware address that goes with it, are left to the network stack.
//!
//! Each state is a type, and [`ClientConfigured`] is any state that holds a lease:
//!
//! ```
//! use core::{net::Ipv4Addr, time::Duration};
//! use dhcp::{Client, ClientConfigured, ClientRebootingOnAck, ClientStopped, Host, Lease, Message};
//!
//! #[derive(Default)]
//! struct Interface { sent: Vec<Message>, address: Option<Ipv4Addr> }
//!
//! impl Host for Interface {
//!     fn send(&mut self, message: Message) { self.sent.push(message) }
//!     fn random(&mut self) -> u32 { fastrand::u32(..) }
//!     fn is_in_use(&mut self, _: Ipv4Addr) -> bool { false }
//!     fn set_address(&mut self, address: Option<Ipv4Addr>) { self.address = address }
//! }
//!
//! fn shut_down(client: impl ClientConfigured, host: &mut Interface) -> ClientStopped {
//!     println!("giving up {}, with {:?} left", client.lease().address, client.expires_in());
//!     client.release(host)
//! }
//!
//! let host = &mut Interface::default();
//! let (address, server) = (Ipv4Addr::new(192, 0, 2, 7), Ipv4Addr::new(192, 0, 2, 1));
//! let rebooting = Client::start(host).recall(address, host).connect(host);
//!
//! let lease = Lease { address, server, time: Some(Duration::from_secs(3600)), t1: None, t2: None };
//! let reply = rebooting.ack(host.sent[0].xid, lease, host);
//! let Ok(ClientRebootingOnAck::Bound(bound)) = reply else { panic!("not bound") };
//! assert_eq!(host.address, Some(address));
//!
//! shut_down(bound, host);
//! assert_eq!(host.address, None);
//! ```
//!
//! A client with no lease has none to read or release:
//!
//! ```compile_fail,E0599
//! fn shut_down(client: dhcp::ClientSelecting, host: &mut impl dhcp::Host) {
//!     client.release(host);
//! }
//! ```
//!
//! An event loop keeps a [`Client`]. It waits for a reply, but no longer than
//! [`next_deadline`](Client::next_deadline), calls [`update`](Client::update) with the time that has
//! passed, and then gives any reply to [`handle`](Client::handle). Those that the RFC discards are
//! refused.

#![no_std]
#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod client;
mod host;
mod lease;
mod timing;

pub use client::*;
pub use host::{Host, Kind, Message};
pub use lease::Lease;
