//! States are named as serde names the variants of an enum.

use crate::formats::{assert_refused, json};
use serde::{Deserialize, Serialize};

macro_rules! cases {
    ($($test:ident: $case:literal),*) => {$(
        #[test]
        fn $test() {
            #[derive(Serialize)]
            #[serde(rename_all = $case)]
            enum Twin { SetUp, HTTP2Idle, AñoÚltimo }

            fsm_core::state_machine! {
                #[derive(Serialize)]
                #[serde(rename_all = $case)]
                machine Named {
                    state SetUp { after 1s => HTTP2Idle }
                    state HTTP2Idle { after 1s => AñoÚltimo }
                    final state AñoÚltimo
                }
            }
            let twins = [Twin::SetUp, Twin::HTTP2Idle, Twin::AñoÚltimo];
            assert_eq!(json(&NamedState::ALL), json(&twins));
        }
    )*};
}

cases!(
    lower: "lowercase", upper: "UPPERCASE", pascal: "PascalCase", camel: "camelCase",
    snake: "snake_case", screaming_snake: "SCREAMING_SNAKE_CASE", kebab: "kebab-case",
    screaming_kebab: "SCREAMING-KEBAB-CASE"
);

fsm_core::state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Halves {
        #[serde(rename(serialize = "new", deserialize = "old"), alias = "older", alias = "old")]
        final state Only
    }
}

#[test]
fn a_name_may_differ_between_writing_and_reading() {
    for save in [r#"{"old":{}}"#, r#"{"older":{}}"#] {
        assert_eq!(json(&serde_json::from_str::<Halves>(save).unwrap()), r#"{"new":{}}"#);
    }
    assert_refused::<Halves>(r#"{"new":{}}"#, "unknown variant `new`");
}
