//! Every graph of the catalogue, written for each peer and as a plain `match`.

include!(concat!(env!("OUT_DIR"), "/entrants.rs"));
