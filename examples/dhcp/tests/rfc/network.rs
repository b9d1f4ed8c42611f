//! A network in simulated time, which can lose, delay and repeat messages.

use std::net::Ipv4Addr;
use std::time::Duration;

use dhcp::{Client, ClientEvent, ClientState, Host, Kind, Lease, Message};
use fastrand::Rng;

pub const HOUR: Duration = Duration::from_secs(3600);

pub struct Server {
    pub lease: Lease,
    pub is_up: bool,
    /// It answers each request with a DHCPNAK.
    pub refuses: bool,
}

impl Server {
    pub fn new(number: u8, time: Option<Duration>) -> Self {
        let address = Ipv4Addr::new(192, 0, 2, 100 + number);
        let server = Ipv4Addr::new(192, 0, 2, number);
        let lease = Lease { address, server, time, t1: None, t2: None };
        Self { lease, is_up: true, refuses: false }
    }

    fn answer(&self, Message { xid, kind }: Message) -> Option<ClientEvent> {
        match kind {
            _ if !self.is_up => None,
            Kind::Discover => Some(ClientEvent::Offer(xid, self.lease)),
            Kind::Decline { .. } | Kind::Release { .. } => None,
            Kind::Select { server, .. } | Kind::Renew { server, .. }
                if server != self.lease.server =>
            {
                None
            }
            _ if self.refuses => Some(ClientEvent::Nak(xid)),
            Kind::Select { address, .. }
            | Kind::Verify { address }
            | Kind::Renew { address, .. }
            | Kind::Rebind { address } => {
                Some(ClientEvent::Ack(xid, Lease { address, ..self.lease }))
            }
        }
    }
}

pub struct Network {
    pub rng: Rng,
    pub servers: Vec<Server>,
    /// The share of messages that is lost each way, and of replies that arrives twice.
    pub loss: f64,
    /// Another host answers for every address.
    pub has_squatter: bool,
    pub now: Duration,
    pub sent: Vec<(Duration, Message)>,
    /// Each address that the interface was given.
    pub addresses: Vec<Option<Ipv4Addr>>,
    /// The latest end of a lease that a server has granted, by the server's clock.
    pub granted_until: Duration,
    replies: Vec<(Duration, ClientEvent)>,
}

impl Host for Network {
    fn send(&mut self, message: Message) {
        self.sent.push((self.now, message));
        if self.rng.f64() < self.loss {
            return;
        }
        for reply in self.servers.iter().filter_map(|server| server.answer(message)) {
            if let ClientEvent::Ack(_, Lease { time: Some(time), .. }) = reply {
                self.granted_until = self.granted_until.max(self.now + time);
            }
            for chance in [1.0 - self.loss, self.loss] {
                if self.rng.f64() < chance {
                    let delay = Duration::from_millis(self.rng.u64(10..500));
                    self.replies.push((self.now + delay, reply));
                }
            }
        }
    }

    fn random(&mut self) -> u32 {
        self.rng.u32(..)
    }

    fn is_in_use(&mut self, _: Ipv4Addr) -> bool {
        self.has_squatter
    }

    fn set_address(&mut self, address: Option<Ipv4Addr>) {
        self.addresses.push(address);
    }
}

pub struct Simulation {
    pub client: Client,
    pub net: Network,
}

impl Simulation {
    /// A stopped client, and one server that grants an hour.
    pub fn new(seed: u64, loss: f64) -> Self {
        let mut net = Network {
            rng: Rng::with_seed(seed),
            servers: vec![Server::new(1, Some(HOUR))],
            loss,
            has_squatter: false,
            now: Duration::ZERO,
            sent: Vec::new(),
            addresses: Vec::new(),
            granted_until: Duration::ZERO,
            replies: Vec::new(),
        };
        Self { client: Client::new(&mut net), net }
    }

    /// Whether the client takes the event.
    pub fn give(&mut self, event: ClientEvent) -> bool {
        self.client.handle(event, &mut self.net).is_ok()
    }

    /// One turn of an event loop: sleeps until the next reply or timer. Returns the reply.
    pub fn step(&mut self) -> Option<ClientEvent> {
        let net = &mut self.net;
        net.replies.sort_by_key(|&(arrival, _)| arrival);
        let reply_in = net.replies.first().map(|&(arrival, _)| arrival - net.now);
        let timer_in = self.client.next_deadline();
        let dt = reply_in.into_iter().chain(timer_in).min().expect("nothing more will happen");
        net.now += dt;
        self.client.update(dt, net);
        if timer_in == Some(dt) {
            return None;
        }
        let (_, reply) = net.replies.remove(0);
        self.give(reply);
        Some(reply)
    }

    pub fn run_to(&mut self, goal: ClientState) {
        for _ in 0..1000 {
            if self.client.is(goal) {
                return;
            }
            self.step();
        }
        panic!("never got to {goal}: {:?}", self.client);
    }

    /// Runs until the state changes, and returns the new one.
    pub fn next_state(&mut self) -> ClientState {
        let from = self.client.state();
        for _ in 0..1000 {
            self.step();
            if self.client.state() != from {
                return self.client.state();
            }
        }
        panic!("never left {from}");
    }

    pub fn last_sent(&self) -> Message {
        self.net.sent.last().expect("nothing was sent").1
    }
}
