use core::net::Ipv4Addr;
use core::time::Duration;

use crate::timing::{back_off, half_of, start_delay};
use crate::{Host, Kind, Lease, Message};

fsm_core::state_machine! {
    /// A DHCP client. Its leaves are the states of figure 5 in the RFC, and `Stopped`.
    #[derive(Debug)]
    pub machine Client(host: &mut impl Host) {
        #[derive(Debug, Clone, Copy)]
        events {
            /// Remembers the address from before a reboot, to ask for it first.
            Recall(address: Ipv4Addr),
            /// Sets out to get a lease.
            Connect,
            /// Asks to extend the lease before T1.
            Renew,
            /// Gives the lease back.
            Release,
            /// A DHCPOFFER has arrived.
            Offer(id: u32, offer: Lease),
            /// A DHCPACK has arrived.
            Ack(id: u32, granted: Lease),
            /// A DHCPNAK has arrived.
            Nak(id: u32),
        }

        require Configured only after Confirming,
        require Bound always reachable,

        /// It sends nothing until it is told to connect.
        state Stopped {
            on Connect => Init,
            on Recall(address) => InitReboot { address },
        }

        /// It knows an earlier address, and is yet to be told to connect.
        state InitReboot {
            address: Ipv4Addr,
            on Connect
                => Rebooting { xid: host.random(), request: Kind::Verify { address: *address } },
        }

        /// It waits a little before it looks for servers.
        state Init {
            delay: Duration = start_delay(host.random()),
            after delay => Selecting,
        }

        /// It looks for servers, and takes the longest lease offered within a second of the first.
        state Selecting {
            xid: u32 = host.random(),
            resent: u32 = 0,
            resend: Option<Duration> = Some(back_off(0, host.random())),
            /// The best offer so far.
            #[fsm(get)]
            best: Option<Lease> = None,
            choose_in: Option<Duration> = None,

            enter { host.send(Message { xid: *xid, kind: Kind::Discover }) }
            every resend do {
                host.send(Message { xid: *xid, kind: Kind::Discover });
                *resent += 1;
                *resend = Some(back_off(*resent, host.random()));
            }
            on Offer(id, offer) if id == *xid do {
                if best.is_none_or(|best| offer.outlasts(&best)) {
                    *best = Some(offer);
                }
                *resend = None;
                choose_in.get_or_insert(Duration::from_secs(1));
            }
            after choose_in if let Some(Lease { address, server, .. }) = *best
                => Requesting { xid, request: Kind::Select { address, server } },
        }

        /// It has asked for an address, and has none meanwhile.
        state Confirming {
            xid: u32,
            request: Kind,
            age: Duration = Duration::ZERO,
            resent: u32 = 0,
            resend: Duration = back_off(0, host.random()),

            enter { host.send(Message { xid: *xid, kind: *request }) }
            update(dt) { *age += dt }
            every resend do {
                host.send(Message { xid: *xid, kind: *request });
                *resent += 1;
                *resend = back_off(*resent, host.random());
            }
            after 90s => Init,

            on Ack(id, Lease { address, server, .. }) if id == *xid && host.is_in_use(address) do {
                host.send(Message { xid: id, kind: Kind::Decline { address, server } });
            } => Init { delay: 10s },
            on Ack(id, granted) if id == *xid => Bound {
                renew_in: granted.until_t1(*age),
                rebind_in: granted.until_t2(*age),
                expires_in: granted.until_end(*age),
                lease: granted,
            },
            on Nak(id) if id == *xid => Init,

            /// It has asked for the address of an offer.
            state Requesting,
            /// It has asked for its earlier address.
            state Rebooting
        }

        /// It holds a lease, and the interface has its address.
        #[fsm(trait)]
        state Configured {
            /// The lease, as it was last granted.
            #[fsm(get)]
            lease: Lease,
            /// The time until T1. `None` once it is renewing, or if the lease never ends.
            #[fsm(get)]
            renew_in: Option<Duration>,
            /// The time until T2. `None` once it is rebinding, or if the lease never ends.
            #[fsm(get)]
            rebind_in: Option<Duration>,
            /// The time that the lease has left. `None` if it never ends.
            #[fsm(get)]
            expires_in: Option<Duration>,

            enter { host.set_address(Some(lease.address)) }
            exit { host.set_address(None) }

            after renew_in => Renewing,
            after rebind_in => Rebinding,
            after expires_in => Init,
            on Release do {
                let (xid, Lease { address, server, .. }) = (host.random(), *lease);
                host.send(Message { xid, kind: Kind::Release { address, server } });
            } => Stopped,

            /// It has nothing to do until T1.
            state Bound { on Renew do { *renew_in = None } => Renewing }

            /// It has asked for more time.
            state Extending {
                xid: u32 = host.random(),
                age: Duration = Duration::ZERO,

                update(dt) { *age += dt }
                on Ack(id, granted) if id == *xid && granted.address == lease.address do {
                    *renew_in = granted.until_t1(*age);
                    *rebind_in = granted.until_t2(*age);
                    *expires_in = granted.until_end(*age);
                    *lease = granted;
                } => Bound,
                on Nak(id) if id == *xid => Init,

                /// It asks the server that granted the lease.
                state Renewing {
                    resend: Duration = half_of(*rebind_in),
                    enter { host.send(renewal(*xid, lease)) }
                    every resend do {
                        host.send(renewal(*xid, lease));
                        *resend = half_of(*rebind_in)
                    }
                }
                /// It asks any server.
                state Rebinding {
                    resend: Duration = half_of(*expires_in),
                    enter { host.send(rebinding(*xid, lease)) }
                    every resend do {
                        host.send(rebinding(*xid, lease));
                        *resend = half_of(*expires_in)
                    }
                }
            }
        }
    }
}

fn renewal(xid: u32, lease: &Lease) -> Message {
    Message { xid, kind: Kind::Renew { address: lease.address, server: lease.server } }
}

fn rebinding(xid: u32, lease: &Lease) -> Message {
    Message { xid, kind: Kind::Rebind { address: lease.address } }
}
