//! Taking a card payment. It knows nothing of orders.

use serde::{Deserialize, Serialize};

fsm_core::state_machine! {
    #[derive(Debug, Serialize, Deserialize)]
    #[fsm(export)]
    pub machine Payment(most_declines: u8) {
        events { Charge, Approve(reference: String), Decline }

        declines: u8 = 0,

        // The bank's answer counts even if it comes after the wait for it has ended.
        on Approve(reference) => Captured { reference },

        #[serde(alias = "AwaitingPayment")]
        state Unpaid {
            when *declines >= most_declines => Rejected,
            on Charge => Authorizing,
        }
        state Authorizing {
            on Decline do { *declines += 1 } => Unpaid,
            after 15min => Unpaid,
        }
        final state Captured { reference: String }
        final state Rejected
    }
}
