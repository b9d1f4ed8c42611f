//! A step as the flat record that `cargo fsm replay` reads.

use super::{Arm, Kind, Step, Traced};
use crate::Cause;
use serde::ser::{Serialize, SerializeStruct, Serializer};

impl<S: Traced> Serialize for Step<S> {
    fn serialize<To: Serializer>(&self, serializer: To) -> Result<To::Ok, To::Error> {
        let machine = S::DECLARATION;
        let mut record = serializer.serialize_struct("Step", 9)?;
        record.serialize_field("machine", machine.name)?;
        record.serialize_field("file", machine.file)?;
        // As text, since many readers of JSON round a number of 64 bits.
        record.serialize_field("fingerprint", &format_args!("{:016x}", machine.fingerprint))?;
        record.serialize_field("kind", &self.kind)?;
        record.serialize_field("state", &self.state.as_ref().map(S::name))?;
        if let Cause::Event(event) = self.cause {
            record.serialize_field("cause", "event")?;
            record.serialize_field("event", &Some(event))?;
        } else {
            record.serialize_field("cause", &format_args!("{}", self.cause))?;
            record.serialize_field("event", &None::<&str>)?;
        }
        record.serialize_field("arm", &self.arm)?;
        record.serialize_field("why", &self.why())?;
        record.end()
    }
}

impl Serialize for Kind {
    fn serialize<To: Serializer>(&self, serializer: To) -> Result<To::Ok, To::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Serialize for Arm {
    fn serialize<To: Serializer>(&self, serializer: To) -> Result<To::Ok, To::Error> {
        let mut record = serializer.serialize_struct("Arm", 4)?;
        record.serialize_field("index", &self.index)?;
        record.serialize_field("text", self.text)?;
        record.serialize_field("file", self.file)?;
        record.serialize_field("line", &self.line)?;
        record.end()
    }
}
