use std::time::Duration;

fsm_core::state_machine! {
    async machine Lamp {
        state Lit { after 1s => Lit }
    }
}

struct Stopped;

impl fsm_core::Clock for Stopped {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    async fn sleep_until(&self, _: Duration) {}
}

fn main() {
    let _future = async {
        Lamp::new().await.run(futures_util::stream::empty::<LampEvent>(), Stopped, |_| {}).await;
    };
}
