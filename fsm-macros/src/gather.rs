//! Making lists: above all `collect`, at a fraction of its cost to compile.
//!
//! Every user builds this crate, unoptimised. For each chain of adapters `collect` instantiates a
//! dozen functions, where a loop needs only `next`.

use proc_macro2::{TokenStream, TokenTree};
use quote::TokenStreamExt;

pub trait Gather: Iterator + Sized {
    fn gather<All: Holds<Self::Item>>(self) -> All {
        let mut all = All::default();
        for item in self {
            all.add(item);
        }
        all
    }
}

impl<Items: Iterator> Gather for Items {}

pub trait Holds<Item>: Default {
    fn add(&mut self, item: Item);
}

impl<Item> Holds<Item> for Vec<Item> {
    fn add(&mut self, item: Item) {
        self.push(item);
    }
}

impl Holds<Self> for TokenStream {
    fn add(&mut self, tokens: Self) {
        self.extend([tokens]);
    }
}

impl Holds<TokenTree> for TokenStream {
    fn add(&mut self, token: TokenTree) {
        self.append(token);
    }
}

impl Holds<Self> for String {
    fn add(&mut self, text: Self) {
        self.push_str(&text);
    }
}

pub fn sorted_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
