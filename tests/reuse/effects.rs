//! Used machines that wait and fail.

use fsm_core::{Failed, TokioClock, state_machine};
use futures_util::stream;
use std::num::ParseIntError;

mod payment {
    fsm_core::state_machine! {
        #[fsm(export)]
        pub async machine Payment(ledger: &mut Vec<u32>) {
            type Error = std::num::ParseIntError;
            events { Pay(amount: String) }

            state Due {
                enter { tokio::task::yield_now().await }
                on Pay(amount) do {
                    tokio::task::yield_now().await;
                    ledger.push(amount.parse()?);
                } => Paid { cents: amount.parse()? },
            }
            final state Paid { cents: u32 }
        }
    }
}

#[derive(Debug)]
struct OrderError;

impl From<ParseIntError> for OrderError {
    fn from(_: ParseIntError) -> Self {
        Self
    }
}

state_machine! {
    async machine Order(ledger: &mut Vec<u32>) {
        type Error = OrderError;

        state Paying { use payment::Payment(ledger), done Paid { cents } => Shipped { cents } }
        final state Shipped { cents: u32 }
    }
}

#[tokio::test]
async fn an_error_becomes_the_hosts_and_the_future_is_send() {
    let order = async {
        let ledger = &mut Vec::new();
        let mut order = Order::new(ledger).await;
        let failed = order.handle(OrderEvent::Pay("x".into()), ledger).await;
        assert!(matches!(failed, Err(Failed::Error { state: OrderState::Due, error: OrderError })));
        assert!(order.handle(OrderEvent::Pay("7".into()), ledger).await.is_ok());
        assert_eq!(*ledger, [7]);
        order
    };
    assert!(matches!(tokio::spawn(order).await.unwrap(), Order::Shipped(it) if it.cents == 7));
}

mod download {
    pub trait Server {
        fn get(&self, page: u8) -> impl Future<Output = String>;
    }

    struct Page(String);

    fsm_core::state_machine! {
        #[fsm(export)]
        pub async machine Download(server: &impl Server, log: &mut Vec<String>) {
            type Error = std::num::ParseIntError;
            events { Got(size: u32) }

            on Got(size) do { log.push(format!("got {size}")) }
            state Fetching {
                page: u8 = 0,
                task { let reply = server.get(*page); async { Page(reply.await) } }
                done Page(text) if text.is_empty() => Fetching { page: *page + 1 },
                done Page(text) raise Got(text.parse()?) => Resting { text },
            }
            state Resting { text: String, task { std::future::ready(()) } done => Saved { text } }
            final state Saved { text: String }
        }

        #[fsm(export)]
        pub async machine Mirror(server: &impl Server, log: &mut Vec<String>) {
            type Error = std::num::ParseIntError;
            use Download(server, log) as Main,
        }

        #[fsm(export)]
        pub async machine Slow(log: &mut Vec<String>) {
            state Dozing {
                task { async { 5 } }
                done n do { tokio::task::yield_now().await; log.push(n.to_string()) } => Awake,
            }
            final state Awake
        }
    }
}

struct Pages([&'static str; 2]);

impl download::Server for Pages {
    async fn get(&self, page: u8) -> String {
        self.0[usize::from(page)].to_owned()
    }
}

state_machine! {
    async machine Installer(pages: &Pages, log: &mut Vec<String>) {
        type Error = OrderError;

        state Getting { use download::Mirror(pages, log), done MainSaved { text } => Installed { text } }
        final state Installed { text: String }
    }

    async machine Sleeper(log: &mut Vec<String>) { use download::Slow(log) }
}

async fn install(pages: Pages) -> Result<(Installer, Vec<String>), OrderError> {
    let mut log = Vec::new();
    let mut installer = Installer::new(&pages, &mut log).await;
    installer.run(stream::empty(), TokioClock::new(), |_| (), &pages, &mut log).await?;
    Ok((installer, log))
}

#[tokio::test]
async fn tasks_and_their_done_arms_run_through_two_borders() {
    let (installer, log) = tokio::spawn(install(Pages(["", "42"]))).await.unwrap().unwrap();
    assert!(matches!(installer, Installer::Installed(it) if it.text == "42"));
    assert_eq!(log, ["got 42"]);
    assert!(install(Pages(["x", ""])).await.is_err());
}

#[tokio::test]
async fn a_done_arm_can_wait() {
    let log = &mut Vec::new();
    Sleeper::new(log).await.run(stream::empty(), TokioClock::new(), |_| (), log).await;
    assert_eq!(*log, ["5"]);
}
