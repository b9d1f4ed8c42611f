//! The `serde` attributes of a used machine mean what they mean where it is declared.

use serde::{Deserialize, Serialize};

mod meter {
    use serde::{Deserialize, Serialize};

    mod text {
        use serde::{Deserialize, Deserializer, Serializer, de::Error};

        pub fn serialize<S: Serializer>(value: &u32, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(value)
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
            String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
        }
    }

    fn usual_rate() -> u8 {
        7
    }

    fn is_usual(rate: &u8) -> bool {
        *rate == usual_rate()
    }

    fsm_core::state_machine! {
        #[derive(Serialize, Deserialize)]
        #[fsm(export)]
        pub machine Meter {
            #[serde(rename = "Counting")]
            state Running {
                #[serde(with = "text")]
                total: u32 = 12,
                #[serde(default = "usual_rate", skip_serializing_if = "is_usual")]
                rate: u8 = 7,
                every 1s do { *total += u32::from(*rate) }
            }
        }
    }

    fsm_core::state_machine! {
        #[fsm(export)]
        pub machine Unsaved { use Meter as Gas }
    }
}

fsm_core::state_machine! {
    #[derive(Serialize, Deserialize)]
    machine House { use meter::Unsaved }
}

#[test]
fn names_take_the_prefix_and_paths_are_the_used_machines() {
    let json = serde_json::to_string(&House::new()).unwrap();
    assert!(json.contains(r#""GasCounting""#) && json.contains(r#"{"total":"12"}"#), "{json}");
    let House::GasRunning(loaded) = serde_json::from_str(&json).unwrap();
    assert_eq!((loaded.total, loaded.rate), (12, 7));
}
