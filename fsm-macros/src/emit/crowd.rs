//! `EnemyCrowd`: the calls that lend the context to members, and what the storage asks of them.

use super::emitter::Emitter;
use super::generics::SplitGenerics;
use super::ops::{Body, Subject};
use super::tokens::*;
use fsm_lang::blueprint::CrowdCalls;
use fsm_lang::model::{self, Holding, StateId};
use fsm_lang::program::Op;
use fsm_lang::user_code::plain;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// The context, as a crowd's methods have it.
struct Lending {
    /// The local for a member's body, and its type.
    body: TokenStream,
    body_type: TokenStream,
    /// The rest of the context. Each parameter ends in a comma.
    params: TokenStream,
    /// The whole context, given a `&mut` to the body in its local.
    args: TokenStream,
}

impl Emitter<'_> {
    /// The struct, and the impls.
    pub fn crowd(&self) -> (TokenStream, TokenStream) {
        let Some((body, calls)) =
            self.machine.crowd_body().zip(self.blueprint.calls.crowd.as_ref())
        else {
            return Default::default();
        };
        let Self { machine, krate, vis, dispatcher_type, .. } = self;
        let lending = self.lending(&body);
        let SplitGenerics { defined, declared, args, where_clause } =
            SplitGenerics::new(&body.generics);
        let name = quiet(&machine.crowd_struct());
        let defined = angled(&defined);
        let body_type = &lending.body_type;
        let storage = quote!(#krate::crowd::Crowd<#dispatcher_type, #body_type>);
        let crowd = mention(&name);
        let crowd = quote!(#crowd #args);
        // `for<>` makes a bound that does not hold no error: the crowd then lacks the trait.
        let predicates = &body.generics.predicates;
        let any = machine.unused_parameter("'storage");
        let where_storage = |bound| quote!(where #(#predicates,)* for<#any> #storage: #bound);
        let if_clone = where_storage(quote!(::core::clone::Clone));
        let if_debug = where_storage(quote!(::core::fmt::Debug));
        let saves = self.crowd_saves(&body, &crowd, &where_storage);
        let summary = doc(&format!(
            "Many [`{}`] machines stored by state, each with its own `{}`.",
            plain(&machine.name),
            plain(&machine.context[0].name)
        ));
        let methods =
            [self.spawn(&lending), self.handle_one(&lending), self.update_all(&lending, calls)];
        let (member, lints) = (self.member(calls), self.signature_lints());
        let definition =
            quote!(#summary #vis struct #name #defined #where_clause { members: #storage });
        let impls = quote! {
            #lints
            impl #declared #crowd #where_clause {
                /// A crowd with no members. It allocates nothing yet.
                #[inline]
                #[must_use]
                #vis const fn new() -> Self {
                    Self { members: #krate::crowd::Crowd::empty() }
                }
                #(#methods)*
            }

            impl #declared ::core::ops::Deref for #crowd #where_clause {
                type Target = #storage;

                fn deref(&self) -> &Self::Target { &self.members }
            }

            impl #declared ::core::ops::DerefMut for #crowd #where_clause {
                fn deref_mut(&mut self) -> &mut Self::Target { &mut self.members }
            }

            impl #declared ::core::default::Default for #crowd #where_clause {
                fn default() -> Self { Self::new() }
            }

            #[automatically_derived]
            impl #declared ::core::clone::Clone for #crowd #if_clone {
                fn clone(&self) -> Self { Self { members: ::core::clone::Clone::clone(&self.members) } }
            }

            impl #declared ::core::fmt::Debug for #crowd #if_debug {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Debug::fmt(&self.members, f)
                }
            }

            #saves
            #member
        };
        (definition, impls)
    }

    fn crowd_saves(
        &self,
        body: &model::Body,
        crowd: &TokenStream,
        where_storage: &dyn Fn(TokenStream) -> TokenStream,
    ) -> Option<TokenStream> {
        let saves = self.machine.saves.as_ref().filter(|_| cfg!(feature = "serde"))?;
        let runtime = &self.runtime;
        let save = quote!(#runtime::save);
        let params: Vec<_> = body.generics.params.iter().map(|it| &it.declaration).collect();
        let write = saves.serialize.is_some().then(|| {
            let bounds = where_storage(quote!(#save::Serialize));
            let output = result(quote!(__S::Ok), quote!(__S::Error));
            quote! {
                impl<#(#params),*> #save::Serialize for #crowd #bounds {
                    fn serialize<__S: #save::Serializer>(&self, serializer: __S) -> #output {
                        #save::Serialize::serialize(&self.members, serializer)
                    }
                }
            }
        });
        let read = saves.deserialize.is_some().then(|| {
            let save_lifetime = self.machine.unused_parameter("'de");
            let bounds = where_storage(quote!(#save::Deserialize<#save_lifetime>));
            let output = result(quote!(Self), quote!(__D::Error));
            quote! {
                impl<#save_lifetime, #(#params),*> #save::Deserialize<#save_lifetime> for #crowd #bounds {
                    fn deserialize<__D: #save::Deserializer<#save_lifetime>>(deserializer: __D) -> #output {
                        #save::Deserialize::deserialize(deserializer).map(|members| Self { members })
                    }
                }
            }
        });
        Some(quote!(#write #read))
    }

    fn lending(&self, model::Body { ty, holding, is_mutable, .. }: &model::Body) -> Lending {
        let (runtime, context) = (&self.runtime, &self.machine.context);
        let body = local(&context[0].name);
        let (body_type, lent) = match (holding, is_mutable) {
            (Holding::Value, _) => (ty.clone(), quote!(#body)),
            (Holding::Boxed, true) => (quote!(#runtime::Box<#ty>), quote!(&mut **#body)),
            (Holding::Boxed, false) => (quote!(#runtime::Box<#ty>), quote!(&**#body)),
            (Holding::Reference, _) => (ty.clone(), quote!(*#body)),
        };
        // `impl Trait` is not inferred from a `&mut` where a `&` is wanted.
        let lent = if *holding == Holding::Value && !is_mutable { quote!(&*#lent) } else { lent };
        let names: Vec<_> = context[1..].iter().map(|param| local(&param.name)).collect();
        let types = &self.context_types[1..];
        let (params, args) = (quote!(#(#names: #types,)*), quote!(#lent, #(#names,)*));
        Lending { body: quote!(#body), body_type, params, args }
    }

    fn spawn(&self, Lending { body, body_type, params, args }: &Lending) -> TokenStream {
        let Self { krate, vis, dispatcher_type, context_lifetime, .. } = self;
        let fields = self.required_fields(&self.blueprint.calls.start);
        let (names, types) = (self.names(fields.clone()), self.types(fields));
        let (id, insert) = (quote!(#krate::crowd::Id), quote!(self.members.insert(machine, body)));
        let can_fail = self.blueprint.start.can_fail;
        let (output, started, inserted, errors) = if can_fail {
            let errors = quote! {
                ///
                /// # Errors
                /// If the machine fails to start. Nothing is added then.
            };
            (self.or_error(Some(id), true), quote!(?), ok(insert), errors)
        } else {
            (Some(id), quote!(), insert, quote!())
        };
        quote! {
            /// Starts a machine, running its hooks, and adds it.
            #errors
            #vis fn spawn #context_lifetime(&mut self, #(#names: #types,)* #body: #body_type, #params) -> #output {
                let mut body = #body;
                let #body = &mut body;
                let machine = <#dispatcher_type>::new(#(#names,)* #args) #started;
                #inserted
            }
        }
    }

    fn handle_one(&self, Lending { body, params, args, .. }: &Lending) -> TokenStream {
        let Self { krate, vis, state_enum, event_type, event_lifetime, .. } = self;
        let error = self.machine.error.iter();
        let failure = quote!(#krate::crowd::Undelivered<#state_enum, #event_type #(, #error)*>);
        let output = result(quote!(()), failure);
        quote! {
            /// Gives the event to one member.
            ///
            /// # Errors
            /// Those of a lone machine, or that the id is stale. An event not taken is handed back.
            #[inline]
            #vis fn handle #event_lifetime(&mut self, id: #krate::crowd::Id, event: #event_type, #params) -> #output {
                self.members.deliver(id, event, |machine, event, #body| machine.handle(event, #args))
            }
        }
    }

    fn update_all(
        &self,
        Lending { body, params, args, .. }: &Lending,
        calls: &CrowdCalls,
    ) -> TokenStream {
        let Self { krate, runtime, vis, context_lifetime, .. } = self;
        if calls.openings.is_empty() {
            return TokenStream::new();
        }
        let (method, errors, output, end) = match &self.machine.error {
            Some(error) => {
                let errors = quote! {
                    ///
                    /// # Errors
                    /// Each member that failed, with its error. The others are updated all the same.
                };
                let output = result(quote!(()), quote!(#krate::crowd::Failures<#error>));
                (quote!(try_leaf), errors, quote!(-> #output), quote!(update.end()))
            }
            None => (quote!(leaf), quote!(), quote!(), quote!()),
        };
        let leaves = self.leaves.iter().enumerate().map(|(position, &leaf)| {
            let (position, opening) = (number(position), self.opening_name(leaf));
            quote!(update.#method(#position, |machine, #body| machine.#opening(dt, #args));)
        });
        let (duration, woken) = (duration(), number(self.leaves.len()));
        let can_fail = self.machine.error.is_some();
        let (finished, moves) =
            (can_fail.then(|| quote!(?)), success(Some(quote!(true)), can_fail));
        let sleepers = calls.sleepers.iter().map(|&leaf| {
            let (variant, opening) = (self.variant(leaf), self.opening_name(leaf));
            quote!(#variant(_) => _ = machine.#opening(dt, #args) #finished,)
        });
        quote! {
            /// Lets `dt` pass for every member. One that only waits is not visited until it is due.
            #errors
            #vis fn update #context_lifetime(&mut self, dt: #duration, #params) #output {
                let mut update = #runtime::Update::begin(&mut self.members, dt);
                #(#leaves)*
                update.#method(#woken, |machine, #body| {
                    match machine {
                        #(#sleepers)*
                        _ => machine.__update_anywhere(dt, #args) #finished,
                    }
                    #moves
                });
                #end
            }
        }
    }

    fn opening_name(&self, leaf: StateId) -> Ident {
        private(&format!("update_{}", self.machine.builder(leaf)))
    }

    /// `update` for a member whose leaf is known. It answers whether the member may have left the
    /// leaf, or now only waits.
    fn opening(&self, leaf: StateId, ops: &[Op], calls: &CrowdCalls) -> TokenStream {
        let Self { context_lifetime, context_params, context_args, .. } = self;
        let can_fail = self.machine.error.is_some();
        let (name, variant) = (self.opening_name(leaf), self.variant(leaf));
        let output = self.or_error(Some(quote!(__fsm::bool)), can_fail);
        let (finished, moves) =
            (can_fail.then(|| quote!(?)), success(Some(quote!(true)), can_fail));
        let begin = self.begin(&[ops, &calls.rest].concat());
        let code = self.in_frame_with(
            &[ops, &calls.rest].concat(),
            quote!(self),
            quote!(__fsm::Frame::new(dt)),
            |machine| {
                Body::new(self, Subject::Dispatcher(machine), can_fail).opening(
                    leaf,
                    ops,
                    &calls.rest,
                )
            },
        );
        let answer = success(Some(quote!(has_fired || __fsm::Member::only_waits(self))), can_fail);
        quote! {
            #[inline(always)]
            fn #name #context_lifetime(&mut self, dt: __fsm::Duration, #context_params) -> #output {
                // A panic can leave a member among those of another leaf.
                let #variant(_) = self else {
                    ::core::hint::cold_path();
                    self.__update_anywhere(dt, #context_args) #finished;
                    return #moves;
                };
                #begin #code #answer
            }
        }
    }

    fn openings(&self, calls: &CrowdCalls) -> TokenStream {
        let Self { context_lifetime, context_params, .. } = self;
        let can_fail = self.machine.error.is_some();
        let openings = calls.openings.iter().map(|(leaf, ops)| self.opening(*leaf, ops, calls));
        let (output, done) = (returns(self.or_error(None, can_fail)), success(None, can_fail));
        let begin = self.begin(&calls.anywhere);
        let code = self.in_frame(&calls.anywhere, quote!(self), quote!(__fsm::Frame::new(dt)));
        self.impl_block(&self.dispatcher_type, quote! {
            #(#openings)*
            // More callers would keep `update` from being inlined.
            #[inline(never)]
            fn __update_anywhere #context_lifetime(&mut self, dt: __fsm::Duration, #context_params) #output {
                #begin #code #done
            }
        })
    }

    fn member(&self, calls: &CrowdCalls) -> TokenStream {
        let Self { state_enum, dispatcher_type, .. } = self;
        let (count, positions) = (number(self.leaves.len()), (0..self.leaves.len()).map(number));
        let variants = self.leaves.iter().map(|&leaf| self.variant(leaf));
        let is_busy = self.query(&calls.is_busy);
        let idle = (!self.blueprint.finishes(&calls.is_busy)).then(|| quote!(false));
        let timers = (!self.layout.timers.is_empty()).then(|| self.member_timers(calls));
        let members = quote! {
            type State = #state_enum;
            const LEAVES: __fsm::usize = #count;

            #[inline]
            fn state(&self) -> #state_enum { self.state() }
            #[inline]
            fn is(&self, state: #state_enum) -> __fsm::bool { self.is(state) }
            #[inline]
            fn leaf(&self) -> __fsm::usize { match self { #(#variants(_) => #positions,)* } }
            #[inline]
            fn only_waits(&self) -> __fsm::bool { !__fsm::block(|| { #is_busy #idle }) }
            #timers
        };
        let openings = (!calls.openings.is_empty()).then(|| self.openings(calls));
        let member = self.impl_block(&quote!(__fsm::Member for #dispatcher_type), members);
        quote!(#openings #member)
    }

    fn member_timers(&self, calls: &CrowdCalls) -> TokenStream {
        let deadlines = self.query(&self.blueprint.calls.deadlines);
        let [postpone, elapse] =
            [&calls.postpone, &calls.elapse].map(|ops| Body::of_self(self, false).ops(ops, false));
        quote! {
            #[inline]
            fn deadlines(&self, mut report: impl ::core::ops::FnMut(__fsm::Wait)) { #deadlines }
            #[inline]
            fn postpone(&mut self, delay: __fsm::Duration) { let passed = __fsm::Wait::new(delay); #postpone }
            #[inline]
            fn elapse(&mut self, passed: __fsm::Wait) { #elapse }
        }
    }
}
