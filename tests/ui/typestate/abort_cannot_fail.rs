fsm_core::state_machine! {
    machine Upload {
        type Error = std::string::FromUtf8Error;
        events { End }
        state Open { bytes: Vec<u8>, on End => move Done { text: String::from_utf8(bytes)? } else abort }
        final state Done { text: String }
    }
}

fn main() {}
