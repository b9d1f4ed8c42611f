//! The trait that `#[fsm(trait)]` gives to the leaves of a group.

use super::getters::{getter_docs, getter_signature};
use super::methods::Typestate;
use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::blueprint::{Method, Returns};
use fsm_lang::model::{EventId, Field, StateId, snake_case};
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// An item of the trait, and that item for each leaf.
struct Member {
    declaration: TokenStream,
    definitions: Vec<TokenStream>,
}

impl Emitter<'_> {
    pub fn group_traits(&self) -> TokenStream {
        let groups = self.machine.state_ids().filter(|&state| self.machine[state].has_trait);
        groups.map(|group| self.group_trait(group)).collect()
    }

    fn group_trait(&self, group: StateId) -> TokenStream {
        let Self { machine, vis, dispatcher_type, .. } = self;
        let leaves = machine.leaves(group);
        let getters =
            self.gettable(leaves[0]).into_iter().filter_map(|it| self.shared_getter(it, &leaves));
        let methods = machine.event_ids().filter_map(|event| self.shared_method(event, &leaves));
        let members: Vec<_> = getters.chain(methods).collect();

        let name = quiet(&machine[group].struct_name);
        let seal = private(&format!("sealed_{}", snake_case(&name)));
        let impls = leaves.iter().enumerate().map(|(position, &leaf)| {
            let (name, ty) = (self.applied(&name), self.struct_type(leaf));
            let members = members.iter().map(|it| it.definitions[position].clone()).collect();
            let sealed = self.impl_block(&quote!(#seal::Sealed for #ty), quote!());
            let own = self.impl_block(&quote!(#name for #ty), members);
            quote!(#sealed #own)
        });
        let docs: Vec<_> =
            machine[group].attrs.iter().filter(|it| is_named(it, "doc")).cloned().collect();
        let docs = documented(&docs, || {
            format!("[`{}`] in any state of `{}`.", plain(&machine.name), machine.name_of(group))
        });
        let (defined, where_clause) = (angled(&self.generics.defined), &self.generics.where_clause);
        let (declarations, lints) =
            (members.iter().map(|it| &it.declaration), self.signature_lints());
        quote! {
            mod #seal { pub trait Sealed {} }

            #docs #lints
            #vis trait #name #defined: ::core::convert::Into<#dispatcher_type> + #seal::Sealed #where_clause {
                #(#declarations)*
            }
            #(#impls)*
        }
    }

    fn shared_getter(&self, first: &Field, leaves: &[StateId]) -> Option<Member> {
        let name = first.getter.as_ref().map(plain);
        let definition = |&leaf: &StateId| {
            let field =
                self.gettable(leaf).into_iter().find(|it| it.getter.as_ref().map(plain) == name)?;
            let (signature, name) = (getter_signature(field), mention(&field.name));
            Some(quote!(#[inline] #signature { &self.#name }))
        };
        let (docs, signature) = (getter_docs(first), getter_signature(first));
        let definitions = leaves.iter().map(definition).collect::<Option<_>>()?;
        Some(Member { declaration: quote!(#docs #signature;), definitions })
    }

    fn shared_method(&self, id: EventId, leaves: &[StateId]) -> Option<Member> {
        let Self { asyncness, awaited, context_params, context_args, dispatcher_type, .. } = self;
        let all = &self.blueprint.methods;
        let find = |&leaf: &StateId| {
            Some(&all[all.binary_search_by_key(&(leaf, id), |it| (it.leaf, it.event)).ok()?])
        };
        let methods: Vec<&Method> = leaves.iter().map(find).collect::<Option<_>>()?;
        let first = Typestate { emitter: self, method: methods[0] };
        let event = &self.machine[id];
        let outcome = format_ident!("On{}", mention(&event.name));
        let has_outcomes = first.method.returns == Returns::OneOfOutcomes;
        let success = match methods[0].returns {
            _ if !methods.iter().all(|it| it.is_like(first.method)) => return None,
            Returns::OneOfOutcomes => Some(quote!(Self::#outcome)),
            _ => first.success_type(),
        };

        let receiver = if success.is_some() { quote!(self) } else { quote!(&mut self) };
        let (name, lifetime, output) =
            (quiet(&event.method), first.lifetime(), first.output(success));
        let (names, types) = (self.payload(id), event.payload.iter().map(|param| &param.ty));
        let head = quote!(fn #name #lifetime(#receiver, #(#names: #types,)* #context_params));
        let declared = match output.clone().unwrap_or_else(|| quote!(())) {
            output if self.machine.is_async => {
                quote!(-> impl ::core::future::Future<Output = #output>)
            }
            _ => returns(output.clone()),
        };
        let outcome_type = has_outcomes.then(|| {
            let summary = doc(&format!("Where `{}` leads from this state.", plain(&name)));
            quote!(#summary type #outcome: ::core::convert::Into<#dispatcher_type>;)
        });
        let docs: Vec<_> =
            event.attrs.iter().filter(|it| is_named(it, "doc deprecated")).cloned().collect();
        let docs = documented(&docs, || format!("Sends the event `{}`.", plain(&event.name)));
        let output = returns(output);
        let definition = |method| {
            let own = Typestate { emitter: self, method }
                .success_type()
                .filter(|_| has_outcomes)
                .into_iter();
            quote! {
                #(type #outcome = #own;)*
                #[inline]
                #asyncness #head #output { Self::#name(self, #(#names,)* #context_args) #awaited }
            }
        };
        let definitions = methods.into_iter().map(definition).collect();
        Some(Member { declaration: quote!(#outcome_type #docs #head #declared;), definitions })
    }
}
