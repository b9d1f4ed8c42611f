fsm_core::state_machine! {
    machine Client {
        state TcpWait { after 1s => TCPWait }
        final state TCPWait
    }
}

fn main() {
    Client::in_tcp_wait();
}
