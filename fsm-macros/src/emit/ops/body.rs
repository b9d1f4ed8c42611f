//! What is known at one spot in a generated function.

use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::{Local, Slot};
use proc_macro2::TokenStream;
use quote::quote;

/// Prints the ops of one function.
pub struct Body<'e> {
    pub(super) emitter: &'e Emitter<'e>,
    /// Whether the function has the machine through `&`.
    pub is_shared: bool,
    pub ending: Ending<'e>,
    /// Whether an arm that passes hands the payload back into its locals.
    pub reassigns_payload: bool,
    pub(super) spot: Spot,
    pub(super) leases: Vec<Lease>,
    pub(super) block: Block,
    /// How many [`fsm_lang::program::Op::Repeat`]s lie around this spot.
    pub(super) loops: usize,
    /// Whether firing ends the block `'opening`, and not the function.
    pub(super) is_opening: bool,
}

/// What the function has of the machine.
#[derive(Clone)]
pub enum Subject {
    /// A reference to the dispatcher.
    Dispatcher(TokenStream),
    /// The struct of a leaf, or a reference to it.
    Struct(TokenStream, StateId),
    /// Nothing yet.
    Absent,
}

/// What a function returns.
#[derive(Clone, Copy)]
pub enum Ending<'e> {
    /// The answer of a step, in a `Result` if it can fail.
    Step {
        can_fail: bool,
    },
    Public(&'e dyn Fn(&Subject, Reply) -> TokenStream),
}

pub enum Reply {
    Taken,
    Refused(TokenStream),
    /// With the local `error`.
    Error,
}

#[derive(Clone)]
pub(super) struct Spot {
    pub subject: Subject,
    /// The leases that are in scope, and whose borrows have not been ended.
    pub leases: Vec<usize>,
    /// Leaves that are known to be active.
    pub known: Vec<StateId>,
    /// Locals that are written out where they are used.
    pub constants: Vec<(Local, TokenStream)>,
    /// Inside a switch, where the slots of the old leaf are.
    pub opened: Vec<(Slot, TokenStream)>,
}

/// Locals that borrow the slots of an active state. It binds only what turns out to be used.
pub(super) struct Lease {
    pub state: StateId,
    pub kind: LeaseKind,
    pub used: Vec<Slot>,
}

#[derive(Clone)]
pub(super) enum LeaseKind {
    /// One local for the leaf's struct.
    Leaf,
    /// A local for each slot of the group and its ancestors.
    Group,
    /// A local for each of these slots of a paused leaf.
    Paused(Vec<Slot>),
}

#[derive(Default)]
pub(super) struct Block {
    pub pieces: Vec<Piece>,
    /// What this block has spoilt for the code after it.
    pub spoilt: Vec<Spoilt>,
    /// The same for the blocks of the op being printed, which do not spoil one another.
    pub spoilt_inside: Vec<Spoilt>,
}

pub(super) enum Piece {
    Code(TokenStream),
    /// The statement that takes out a lease on this enum.
    Lease(usize, TokenStream),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spoilt {
    /// The region's enum was borrowed anew.
    Leases(StateId),
    /// Its leaf may have changed too.
    Leaves(StateId),
}

impl<'e> Body<'e> {
    pub fn new(emitter: &'e Emitter<'e>, subject: Subject, can_fail: bool) -> Self {
        Self {
            emitter,
            is_shared: false,
            ending: Ending::Step { can_fail },
            reassigns_payload: false,
            spot: Spot {
                subject,
                leases: Vec::new(),
                known: Vec::new(),
                constants: Vec::new(),
                opened: Vec::new(),
            },
            leases: Vec::new(),
            block: Block::default(),
            loops: 0,
            is_opening: false,
        }
    }

    /// For a method of the dispatcher.
    pub fn of_self(emitter: &'e Emitter<'e>, can_fail: bool) -> Self {
        Self::new(emitter, Subject::Dispatcher(quote!(self)), can_fail)
    }

    pub(super) fn spoil(&mut self, spoilt: Spoilt) {
        let machine = self.emitter.machine;
        let (Spoilt::Leases(region) | Spoilt::Leaves(region)) = spoilt;
        let leases = &self.leases;
        self.spot.leases.retain(|&lease| !machine.contains(region, leases[lease].state));
        if matches!(spoilt, Spoilt::Leaves(_)) {
            self.spot.known.retain(|&leaf| !machine.contains(region, leaf));
        }
        if !self.block.spoilt.contains(&spoilt) {
            self.block.spoilt.push(spoilt);
        }
    }

    /// Ends a statement: adds its code, after the leases that it took out.
    pub(super) fn say(&mut self, code: TokenStream) {
        self.block.pieces.push(Piece::Code(code));
        self.heed_inner_blocks();
    }

    pub(super) fn heed_inner_blocks(&mut self) {
        for spoilt in std::mem::take(&mut self.block.spoilt_inside) {
            self.spoil(spoilt);
        }
    }

    /// The code that `print` says, in a scope of its own. Unless it `goes_on`, nothing follows it.
    pub(super) fn scope(&mut self, goes_on: bool, print: impl FnOnce(&mut Self)) -> TokenStream {
        let spot = self.spot.clone();
        let outer = std::mem::take(&mut self.block);
        print(self);
        let inner = std::mem::replace(&mut self.block, outer);
        self.spot = spot;
        self.block.spoilt_inside.extend(inner.spoilt.into_iter().filter(|_| goes_on));
        let piece = |piece| match piece {
            Piece::Code(code) => code,
            Piece::Lease(lease, source) => self.lease_statement(lease, &source),
        };
        inner.pieces.into_iter().map(piece).collect()
    }

    /// An expression, in a block with the leases that it takes out if there are any.
    pub(super) fn expression(
        &mut self,
        print: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let mut has_leases = false;
        let code = self.scope(true, |this| {
            let value = print(this);
            has_leases = !this.block.pieces.is_empty();
            this.say(value);
        });
        self.heed_inner_blocks();
        if has_leases { quote!(({ #code })) } else { code }
    }

    /// The values of a local.
    pub(super) fn values(&self, local: Local) -> Vec<TokenStream> {
        let constant = self.spot.constants.iter().rfind(|(known, _)| *known == local);
        let names = || self.emitter.names([local]).iter().map(|name| quote!(#name)).collect();
        constant.map_or_else(names, |(_, value)| vec![value.clone()])
    }

    /// What the function returns for a reply.
    pub(super) fn value(&self, reply: Reply) -> TokenStream {
        match (self.ending, reply) {
            (Ending::Public(value), reply) => value(&self.spot.subject, reply),
            (Ending::Step { can_fail }, Reply::Taken) => success(Some(ok(quote!(()))), can_fail),
            (Ending::Step { can_fail }, Reply::Refused(event)) => {
                success(Some(err(event)), can_fail)
            }
            (Ending::Step { .. }, Reply::Error) => err(quote!(error)),
        }
    }

    /// Ends the function. In its tail, that takes no `return`.
    pub(super) fn reply(&self, reply: Reply, is_tail: bool) -> TokenStream {
        let value = self.value(reply);
        if is_tail { value } else { quote!(return #value;) }
    }

    /// The value of a call, which ends the function if it is an error.
    pub(super) fn finished(
        &self,
        call: TokenStream,
        is_async: bool,
        can_fail: bool,
    ) -> TokenStream {
        let call = if is_async { quote!(#call.await) } else { call };
        match self.ending {
            _ if !can_fail => call,
            Ending::Step { .. } => quote!(#call?),
            Ending::Public(_) => {
                let failure = self.value(Reply::Error);
                quote!((match #call { __fsm::Ok(value) => value, __fsm::Err(error) => return #failure }))
            }
        }
    }
}
