//! Each arrow of figure 5, with its action, on a network that loses nothing.

use std::time::Duration;

use dhcp::ClientEvent::{Ack, Connect, Nak, Offer, Recall, Release};
use dhcp::ClientState::{self, *};
use dhcp::{Kind, Lease};

use crate::network::{HOUR, Server, Simulation};

/// A client that has just entered `state`, and whose last message nobody has answered.
fn waiting_in(state: ClientState) -> (Simulation, Lease) {
    let mut sim = Simulation::new(1, 0.0);
    let lease = sim.net.servers[0].lease;
    let last_to_hear = match state {
        Init | Selecting | Rebooting => Stopped,
        Requesting => Selecting,
        _ => Bound,
    };
    sim.net.servers[0].is_up = last_to_hear != Stopped;
    if state == Rebooting {
        assert!(sim.give(Recall(lease.address)) && sim.client.is(InitReboot));
    }
    assert!(sim.give(Connect));
    if last_to_hear != Stopped {
        sim.run_to(last_to_hear);
        sim.net.servers[0].is_up = false;
    }
    sim.run_to(state);
    (sim, lease)
}

#[test]
fn each_state_is_entered_with_its_message() {
    let Lease { address, server, .. } = Server::new(1, None).lease;
    for (state, kind) in [
        (Selecting, Kind::Discover),
        (Requesting, Kind::Select { address, server }),
        (Rebooting, Kind::Verify { address }),
        (Renewing, Kind::Renew { address, server }),
        (Rebinding, Kind::Rebind { address }),
    ] {
        let (sim, _) = waiting_in(state);
        let &(at, message) = sim.net.sent.last().unwrap();
        assert_eq!((at, message.kind), (sim.net.now, kind), "{state}");
    }
}

#[test]
fn offers_are_collected_and_the_longest_is_requested_in_the_same_transaction() {
    for seed in 0..20 {
        let mut sim = Simulation::new(seed, 0.0);
        sim.net.servers.extend([Server::new(2, Some(2 * HOUR)), Server::new(3, Some(HOUR))]);
        sim.give(Connect);
        sim.run_to(Requesting);

        let Lease { address, server, .. } = sim.net.servers[1].lease;
        let [(_, discover), (_, request)] = sim.net.sent[..] else { panic!("{:?}", sim.net.sent) };
        assert_eq!((request.xid, request.kind), (discover.xid, Kind::Select { address, server }));
    }
}

#[test]
fn an_ack_records_the_lease_and_sets_the_timers() {
    for state in [Requesting, Rebooting, Renewing, Rebinding] {
        let (mut sim, lease) = waiting_in(state);
        let lease = Lease { time: Some(8 * HOUR), ..lease };
        assert!(sim.give(Ack(sim.last_sent().xid, lease)));

        let client = &sim.client;
        assert_eq!((client.state(), client.lease()), (Bound, Some(&lease)));
        let timers = [client.renew_in(), client.rebind_in(), client.expires_in()];
        assert_eq!(timers.map(|left| left.unwrap().unwrap()), [4 * HOUR, 7 * HOUR, 8 * HOUR]);
        assert_eq!(sim.net.addresses, [Some(lease.address)], "{state}");
    }
}

#[test]
fn a_nak_starts_over_and_halts_a_running_network() {
    for state in [Requesting, Rebooting, Renewing, Rebinding] {
        let (mut sim, lease) = waiting_in(state);
        let halted =
            if sim.client.is(Configured) { vec![Some(lease.address), None] } else { vec![] };
        assert!(sim.give(Nak(sim.last_sent().xid)));
        assert_eq!((sim.client.state(), sim.net.addresses), (Init, halted), "{state}");
    }
}

#[test]
fn an_address_in_use_is_declined() {
    for state in [Requesting, Rebooting] {
        let (mut sim, lease @ Lease { address, server, .. }) = waiting_in(state);
        sim.net.has_squatter = true;
        assert!(sim.give(Ack(sim.last_sent().xid, lease)));

        assert_eq!(sim.last_sent().kind, Kind::Decline { address, server });
        assert_eq!(sim.client.state(), Init);
        assert_eq!(sim.client.next_deadline(), Some(Duration::from_secs(10)));
        assert!(sim.net.addresses.is_empty());
    }
}

#[test]
fn with_no_answer_the_lease_runs_out_and_the_network_halts() {
    let (mut sim, lease) = waiting_in(Bound);
    let (requested, _) = *sim.net.sent.last().unwrap();
    for (state, at) in [(Renewing, HOUR / 2), (Rebinding, HOUR * 7 / 8), (Init, HOUR)] {
        assert_eq!((sim.next_state(), sim.net.now - requested), (state, at));
    }
    assert_eq!(sim.net.addresses, [Some(lease.address), None]);
}

#[test]
fn replies_that_the_state_does_not_expect_are_discarded() {
    for (state, discarded) in [
        (Selecting, &["Ack", "Nak"][..]),
        (Requesting, &["Offer"]),
        (Rebooting, &["Offer"]),
        (Bound, &["Offer", "Ack", "Nak"]),
        (Renewing, &["Offer"]),
        (Rebinding, &["Offer"]),
    ] {
        let (mut sim, lease) = waiting_in(state);
        let (xid, before) = (sim.last_sent().xid, format!("{:?}", sim.client));
        let replies = |xid| [Offer(xid, lease), Ack(xid, lease), Nak(xid)].into_iter();
        let unexpected = replies(xid).filter(|reply| discarded.contains(&reply.name()));
        for reply in unexpected.chain(replies(!xid)) {
            assert!(!sim.give(reply), "{state} took {reply:?}");
        }
        assert_eq!(format!("{:?}", sim.client), before);
    }
}

#[test]
fn a_lease_is_not_extended_by_an_ack_for_another_address() {
    let (mut sim, _) = waiting_in(Rebinding);
    assert!(!sim.give(Ack(sim.last_sent().xid, Server::new(2, Some(HOUR)).lease)));
}

#[test]
fn a_lease_can_be_released_in_each_state_that_holds_one() {
    for state in [Bound, Renewing, Rebinding] {
        let (mut sim, Lease { address, server, .. }) = waiting_in(state);
        assert!(sim.give(Release));
        assert_eq!(sim.last_sent().kind, Kind::Release { address, server });
        assert_eq!((sim.client.state(), sim.client.next_deadline()), (Stopped, None));
        assert_eq!(sim.net.addresses, [Some(address), None]);
    }
}
