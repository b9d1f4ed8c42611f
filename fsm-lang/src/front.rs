//! Declarations to models, one at a time: a machine comes after those that it uses.

use crate::errors::Errors;
use crate::model::{self, ItemNames, Machine};
use crate::reuse::{Export, Library, SharedFunction};
use crate::syntax::{Declarations, MachineDecl};
use proc_macro2::TokenStream;

pub struct Front {
    krate: TokenStream,
    waiting: Vec<MachineDecl>,
    library: Library,
    names: ItemNames,
    /// The machine that [`Self::next`] gave, and the count of errors that it leaves as it is unless
    /// it has a mistake.
    current: Option<(MachineDecl, usize)>,
}

impl Front {
    pub fn new(declarations: Declarations, library: Library, errors: &mut Errors) -> Self {
        let Declarations { krate, machines: mut waiting, .. } = declarations;
        let mut names = ItemNames::default();
        waiting.retain(|source| names.reserve(source, errors));
        Self { krate, waiting, library, names, current: None }
    }

    /// The next machine that can be generated. One that is past a limit cannot.
    pub fn next(&mut self, errors: &mut Errors) -> Option<Machine> {
        loop {
            let before = errors.count();
            let mut source = self.library.take_ready(&mut self.waiting, errors)?;
            let reuse = self.library.splice(&mut source, errors);
            let (is_broken, reported) = (reuse.is_broken, errors.count());
            let machine = model::build(&self.krate, &source, reuse, &mut self.names, errors);
            if is_broken {
                // One mistake, which has been reported, may be behind all of these.
                errors.forget_after(reported);
            }
            let Some(mut machine) = machine else { continue };
            machine.graph_is_partial |= is_broken;
            machine.reuse.is_broken |= errors.count() > reported || source.has_mistakes;
            source.has_mistakes |= is_broken;
            self.current = Some((source, before));
            return Some(machine);
        }
    }

    /// Lets the machines that follow use the one that [`Self::next`] gave.
    pub fn share(&mut self, functions: Vec<SharedFunction>, errors: &Errors) -> Option<Export> {
        let (mut source, before) = self.current.take()?;
        let is_broken = source.has_mistakes || errors.count() > before;
        self.library.add(&mut source, functions, is_broken)
    }
}

/// The models of all the machines, to be read and not generated. A `use` goes by the last name of
/// its path.
pub fn models(declarations: Declarations, errors: &mut Errors) -> Vec<Machine> {
    let library = Library::new(&declarations.machines, true);
    let mut front = Front::new(declarations, library, errors);
    let next = || {
        let machine = front.next(errors)?;
        front.share(Vec::new(), errors);
        Some(machine)
    };
    std::iter::from_fn(next).collect()
}
