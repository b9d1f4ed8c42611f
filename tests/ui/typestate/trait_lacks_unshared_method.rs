fsm_core::state_machine! {
    machine Session {
        events { Login, Close }
        #[fsm(trait)]
        state Connected {
            on Close => Closed,
            state Anonymous { on Login => Member }
            state Member
        }
        final state Closed
    }
}

fn promote(session: impl SessionConnected) {
    session.login();
}

fn main() {}
