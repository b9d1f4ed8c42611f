//! Long runs in which messages are lost and servers come and go.

use std::collections::HashSet;

use dhcp::ClientEvent::{Connect, Recall};
use dhcp::ClientState::{self, *};

use crate::network::{HOUR, Server, Simulation};

/// The arrows of figure 5 that change the state, with the reply that each takes.
const FIGURE_5: [(ClientState, Option<&str>, ClientState); 15] = [
    (InitReboot, None, Rebooting),
    (Rebooting, Some("Ack"), Bound),
    (Rebooting, Some("Nak"), Init),
    (Init, None, Selecting),
    (Selecting, None, Requesting),
    (Requesting, Some("Ack"), Bound),
    (Requesting, Some("Ack"), Init),
    (Requesting, Some("Nak"), Init),
    (Bound, None, Renewing),
    (Renewing, Some("Ack"), Bound),
    (Renewing, Some("Nak"), Init),
    (Renewing, None, Rebinding),
    (Rebinding, Some("Ack"), Bound),
    (Rebinding, Some("Nak"), Init),
    (Rebinding, None, Init),
];

/// What sections 3.1 and 3.2 add: giving up on a request, and declining after a reboot.
const IN_THE_TEXT: [(ClientState, Option<&str>, ClientState); 3] =
    [(Requesting, None, Init), (Rebooting, None, Init), (Rebooting, Some("Ack"), Init)];

#[test]
fn every_transition_is_taken_and_no_other_and_no_lease_is_overstayed() {
    let mut taken = HashSet::new();
    for seed in 0..200 {
        let mut sim = Simulation::new(seed, 0.4);
        sim.net.servers.push(Server::new(2, Some(HOUR)));
        sim.give(Recall(sim.net.servers[0].lease.address));
        let from = sim.client.state();
        sim.give(Connect);
        taken.insert((from, None, sim.client.state()));

        for _ in 0..300 {
            let net = &mut sim.net;
            net.has_squatter = net.rng.u8(..10) == 0;
            for server in &mut net.servers {
                server.is_up ^= net.rng.u8(..10) == 0;
                server.refuses = net.rng.u8(..10) == 0;
            }

            let from = sim.client.state();
            let reply = sim.step();
            if sim.client.state() != from {
                taken.insert((from, reply.map(|reply| reply.name()), sim.client.state()));
            }

            let address = sim.net.addresses.last().copied().flatten();
            assert_eq!(address, sim.client.lease().map(|lease| lease.address), "seed {seed}");
            if let Some(&Some(left)) = sim.client.expires_in() {
                assert!(sim.net.now + left <= sim.net.granted_until, "seed {seed}");
            }
        }
    }
    assert_eq!(taken, FIGURE_5.into_iter().chain(IN_THE_TEXT).collect());
}

#[test]
fn a_lease_is_kept_for_a_day_although_one_message_in_ten_is_lost() {
    for seed in 0..20 {
        let mut sim = Simulation::new(seed, 0.1);
        sim.give(Connect);
        while sim.net.now < 24 * HOUR {
            sim.step();
        }
        assert_eq!(sim.net.addresses, [Some(sim.net.servers[0].lease.address)], "seed {seed}");
    }
}
