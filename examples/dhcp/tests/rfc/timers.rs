use std::time::Duration;

use dhcp::ClientEvent::{Connect, Recall, Renew};
use dhcp::ClientState::{Bound, Init, Rebinding, Renewing, Selecting};
use dhcp::Lease;

use crate::network::{HOUR, Server, Simulation};

fn bound(lease: Lease) -> Simulation {
    let mut sim = Simulation::new(1, 0.0);
    sim.net.servers[0].lease = lease;
    sim.give(Connect);
    sim.run_to(Bound);
    sim
}

fn assert_gaps(sim: &Simulation, seconds: &[f64]) {
    let gaps: Vec<_> = sim.net.sent.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    assert_eq!(gaps.len(), seconds.len(), "{gaps:?}");
    let mut errors = gaps.iter().zip(seconds).map(|(gap, due)| (gap.as_secs_f64() - due).abs());
    assert!(errors.clone().all(|error| error <= 1.0), "{gaps:?}");
    assert!(errors.any(|error| error > 0.0), "no jitter in {gaps:?}");
}

#[test]
fn discovery_backs_off_to_64_seconds() {
    let mut sim = Simulation::new(1, 1.0);
    sim.give(Connect);
    assert_eq!(sim.next_state(), Selecting);
    assert!((1.0..=10.0).contains(&sim.net.now.as_secs_f64()));
    for _ in 0..7 {
        sim.step();
    }
    assert_gaps(&sim, &[4.0, 8.0, 16.0, 32.0, 64.0, 64.0, 64.0]);
}

#[test]
fn a_request_is_given_up_after_four_retransmissions() {
    let mut sim = Simulation::new(1, 1.0);
    sim.give(Recall(sim.net.servers[0].lease.address));
    sim.give(Connect);
    assert_eq!(sim.next_state(), Init);
    assert_gaps(&sim, &[4.0, 8.0, 16.0, 32.0]);
}

#[test]
fn an_extension_is_asked_for_again_after_half_the_time_left_or_a_minute() {
    let mut sim = bound(Server::new(1, Some(HOUR)).lease);
    let (requested, _) = sim.net.sent.drain(..).next_back().unwrap();
    sim.net.loss = 1.0;
    sim.run_to(Init);

    let sent: Vec<_> = sim.net.sent.iter().map(|&(at, _)| (at - requested).as_secs()).collect();
    assert_eq!(sent[..6], [1800, 2475, 2812, 2981, 3065, 3125]);
    assert_eq!(sent[6..], [3150, 3375, 3487, 3547]);
}

#[test]
fn the_servers_t1_and_t2_count_unless_they_are_out_of_order() {
    for (given, used) in
        [([600, 900], [600, 900]), ([900, 600], [1800, 3150]), ([600, 4000], [1800, 3150])]
    {
        let [t1, t2] = given.map(|seconds| Some(Duration::from_secs(seconds)));
        let mut sim = bound(Lease { t1, t2, ..Server::new(1, Some(HOUR)).lease });
        let (requested, _) = *sim.net.sent.last().unwrap();
        sim.net.loss = 1.0;
        for (state, at) in [Renewing, Rebinding].into_iter().zip(used) {
            assert_eq!(
                (sim.next_state(), sim.net.now - requested),
                (state, Duration::from_secs(at))
            );
        }
    }
}

#[test]
fn a_lease_for_ever_runs_no_timer() {
    let mut sim = bound(Server::new(1, None).lease);
    assert_eq!(sim.client.next_deadline(), None);
    sim.client.update(100_000 * HOUR, &mut sim.net);
    assert_eq!(sim.client.state(), Bound);
}

#[test]
fn renewing_early_stops_t1_and_leaves_t2_running() {
    let mut sim = bound(Server::new(1, Some(HOUR)).lease);
    let (requested, _) = *sim.net.sent.last().unwrap();
    sim.net.loss = 1.0;
    assert!(sim.give(Renew));
    assert_eq!(sim.client.renew_in(), Some(&None));
    assert_eq!((sim.next_state(), sim.net.now - requested), (Rebinding, HOUR * 7 / 8));
}

#[test]
fn a_host_that_slept_through_its_lease_wakes_with_no_address() {
    let mut sim = bound(Server::new(1, Some(HOUR)).lease);
    sim.client.update(HOUR, &mut sim.net);
    assert_eq!((sim.client.state(), sim.net.addresses.last()), (Init, Some(&None)));
}
