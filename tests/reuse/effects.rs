//! Used machines that wait and fail.

use fsm_core::{Failed, state_machine};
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
