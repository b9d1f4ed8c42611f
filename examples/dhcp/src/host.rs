use core::net::Ipv4Addr;

/// What the client needs from the computer that it runs on.
pub trait Host {
    /// Sends a message. It may get lost.
    fn send(&mut self, message: Message);
    /// A number for a transaction's id, or to spread retransmissions.
    fn random(&mut self) -> u32;
    /// Whether another host is known to have this address, for example from ARP.
    fn is_in_use(&mut self, address: Ipv4Addr) -> bool;
    /// Gives the interface its address, or with `None` halts the network.
    fn set_address(&mut self, address: Option<Ipv4Addr>);
}

/// A message from the client to one server, or to all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Message {
    /// The transaction, which a reply must name.
    pub xid: u32,
    /// What it asks.
    pub kind: Kind,
}

/// The client's messages. DHCPREQUEST has four forms, which fill in different fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// DHCPDISCOVER, broadcast.
    Discover,
    /// DHCPREQUEST for an offer, broadcast so that the other servers withdraw theirs.
    Select {
        /// The option "requested IP address".
        address: Ipv4Addr,
        /// The option "server identifier".
        server: Ipv4Addr,
    },
    /// DHCPREQUEST for an address from before a reboot, broadcast.
    Verify {
        /// The option "requested IP address".
        address: Ipv4Addr,
    },
    /// DHCPREQUEST to extend a lease, unicast.
    Renew {
        /// The field `ciaddr`.
        address: Ipv4Addr,
        /// The destination.
        server: Ipv4Addr,
    },
    /// DHCPREQUEST to extend a lease, broadcast.
    Rebind {
        /// The field `ciaddr`.
        address: Ipv4Addr,
    },
    /// DHCPDECLINE, broadcast.
    Decline {
        /// The option "requested IP address".
        address: Ipv4Addr,
        /// The option "server identifier".
        server: Ipv4Addr,
    },
    /// DHCPRELEASE, unicast.
    Release {
        /// The field `ciaddr`.
        address: Ipv4Addr,
        /// The destination, and the option "server identifier".
        server: Ipv4Addr,
    },
}
