//! `EnemyCrowd`: the calls that lend the context to members, and what the storage asks of them.

use super::emitter::{Emitter, SplitGenerics, lent_type};
use super::scope::Scope;
use super::tokens::*;
use fsm_lang::model::{Body, Holding, StateId};
use fsm_lang::plan::{Condition, Slot, without_history};
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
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
    pub fn crowd(&self) -> TokenStream {
        let Some(body) = self.machine.crowd_body() else { return TokenStream::new() };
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
        let methods = [self.spawn(&lending), self.handle_one(&lending), self.update_all(&lending)];
        let (member, lints) = (self.member(), self.signature_lints());
        quote! {
            #summary
            #vis struct #name #defined #where_clause { members: #storage }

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
        }
    }

    fn crowd_saves(
        &self,
        body: &Body,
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

    fn lending(&self, Body { ty, holding, is_mutable, .. }: &Body) -> Lending {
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
        let types = context[1..].iter().map(lent_type);
        let (params, args) = (quote!(#(#names: #types,)*), quote!(#lent, #(#names,)*));
        Lending { body: quote!(#body), body_type, params, args }
    }

    fn spawn(&self, Lending { body, body_type, params, args }: &Lending) -> TokenStream {
        let Self { krate, vis, dispatcher_type, .. } = self;
        let entry = without_history(self.machine.start());
        let fields = self.plan.required_fields(&entry);
        let names: Vec<_> = fields.iter().map(|&field| self.new_value(field)).collect();
        let types = fields.iter().map(|&field| &self.machine[field].ty);
        let (id, insert) = (quote!(#krate::crowd::Id), quote!(self.members.insert(machine, body)));
        let can_fail = self.settling.can_fail && self.plan.start_settles(&self.settling, &entry);
        let (output, started, inserted, errors) = if can_fail {
            let errors = quote! {
                ///
                /// # Errors
                /// If the machine fails to start. Nothing is added then.
            };
            (self.or_error(Some(id)), quote!(?), ok(insert), errors)
        } else {
            (Some(id), quote!(), insert, quote!())
        };
        quote! {
            /// Starts a machine, running its hooks, and adds it.
            #errors
            #vis fn spawn(&mut self, #(#names: #types,)* #body: #body_type, #params) -> #output {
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

    fn update_all(&self, Lending { body, params, args, .. }: &Lending) -> TokenStream {
        let Self { krate, runtime, vis, plan, .. } = self;
        if !plan.has_update() {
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
        let leaves = plan.leaves.iter().enumerate().map(|(position, &leaf)| {
            let (position, opening) = (number(position), self.opening_name(leaf));
            quote!(update.#method(#position, |machine, #body| machine.#opening(dt, #args));)
        });
        let (duration, woken) = (duration(), number(plan.leaves.len()));
        let (finished, moves) = (self.finished(), self.success(Some(quote!(true))));
        let can_sleep = |&&leaf: &&StateId| plan.activity(leaf).when != Condition::Always;
        let sleepers = plan.leaves.iter().filter(can_sleep).map(|&leaf| {
            let (variant, opening) = (self.variant(leaf), self.opening_name(leaf));
            quote!(#variant(_) => _ = machine.#opening(dt, #args) #finished,)
        });
        quote! {
            /// Lets `dt` pass for every member. One that only waits is not visited until it is due.
            #errors
            #vis fn update(&mut self, dt: #duration, #params) #output {
                let mut update = #runtime::Update::begin(&mut self.members, dt);
                #(#leaves)*
                update.#method(#woken, |machine, #body| {
                    match machine {
                        #(#sleepers)*
                        _ => machine.fsm_update_anywhere(dt, #args) #finished,
                    }
                    #moves
                });
                #end
            }
        }
    }

    fn member(&self) -> TokenStream {
        let Self { plan, runtime, state_enum, dispatcher_type, .. } = self;
        let (count, positions) = (number(plan.leaves.len()), (0..plan.leaves.len()).map(number));
        let variants = plan.leaves.iter().map(|&leaf| self.variant(leaf));
        let only_waits = self.in_query().only_waits(StateId::ROOT);
        let timers = plan.has_timers().then(|| self.member_timers());
        let members = quote! {
            type State = #state_enum;
            const LEAVES: ::core::primitive::usize = #count;

            #[inline]
            fn state(&self) -> #state_enum { self.state() }

            #[inline]
            fn is(&self, state: #state_enum) -> ::core::primitive::bool { self.is(state) }

            #[inline]
            fn leaf(&self) -> ::core::primitive::usize {
                match self { #(#variants(_) => #positions,)* }
            }

            #[inline]
            fn only_waits(&self) -> ::core::primitive::bool { #only_waits }

            #timers
        };
        self.impl_block(&quote!(#runtime::Member for #dispatcher_type), members)
    }

    fn member_timers(&self) -> TokenStream {
        let (runtime, duration) = (&self.runtime, duration());
        let (query, scope) = (self.in_query(), self.in_dispatcher());
        let deadlines = query.for_all_timers(&|timer| {
            let deadline = query.deadline(timer);
            quote!(visit(#deadline);)
        });
        let postpone = scope.for_all_timers(&|timer| scope.postpone(timer, &quote!(time)));
        let elapse = scope.for_all_timers(&|timer| scope.elapse(timer, &quote!(time)));
        quote! {
            #[inline]
            fn deadlines(&self, mut visit: impl ::core::ops::FnMut(#runtime::Wait)) { #deadlines }

            #[inline]
            fn postpone(&mut self, time: #duration) { #postpone }

            #[inline]
            fn elapse(&mut self, time: #runtime::Wait) { #elapse }
        }
    }
}

impl Scope<'_> {
    /// Whether the active site of a region, and those in its own regions, only wait.
    fn only_waits(&self, region: StateId) -> TokenStream {
        let case = |site: StateId| {
            let activity = self.plan.activity(site);
            if activity.when == Condition::Always {
                return (site, quote!());
            }
            let untried = (activity.when != Condition::Never).then(|| self.test(&activity.when));
            let queue = activity.replays.then(|| self.place(Slot::DEFERRED));
            let regions = self.machine.regions(site).iter().map(|&it| self.only_waits(it));
            let tests = (untried.map(|test| quote!(!#test)).into_iter())
                .chain(queue.map(|queue| quote!(#queue.is_empty())))
                .chain(regions.map(|test| quote!((#test))));
            (site, tests.reduce(|a, b| quote!(#a && #b)).unwrap_or_else(|| quote!(true)))
        };
        let cases = self.machine.leaves(region).into_iter().map(case).collect();
        self.match_leaves(region, cases, &quote!(false))
    }
}
