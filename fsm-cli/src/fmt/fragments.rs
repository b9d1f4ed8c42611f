//! The pieces of Rust in declarations, formatted by rustfmt many at a time.
//!
//! Each is wrapped in items that put it at the column where it will stand, and cut out again.

use super::lexemes::same;
use super::rustfmt::Rustfmt;
use anyhow::{Result, bail};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeSet, HashMap};

/// Turns off the settings that rewrite code, rather than lay it out.
const LAYOUT_ONLY: &str = "newline_style=Unix,reorder_imports=false,reorder_modules=false,\
    merge_derives=false,remove_nested_parens=false,use_field_init_shorthand=false,\
    use_try_shorthand=false,match_arm_leading_pipes=Preserve";

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Syntax {
    Block,
    Expression,
    /// An expression with `let`.
    Condition,
    Pattern,
    Type,
    Attribute,
    Generics,
    Where,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fragment {
    pub syntax: Syntax,
    pub text: String,
    /// The indentation of its first line, which is at least 1.
    pub level: usize,
    /// The columns between that indentation and the fragment.
    pub offset: usize,
}

/// Why a declaration is left as it is.
#[derive(Clone)]
pub struct Mistake {
    /// Counted from 0, at the start of the text in question.
    pub line: usize,
    pub message: String,
}

#[derive(Default)]
pub struct Fragments {
    known: HashMap<Fragment, Result<String, Mistake>>,
    wanted: BTreeSet<Fragment>,
}

impl Fragments {
    /// The formatted text, or `None` until the next [`Self::format_wanted`].
    pub fn get(&mut self, fragment: Fragment) -> Option<Result<String, Mistake>> {
        let known = self.known.get(&fragment).cloned();
        if known.is_none() {
            self.wanted.insert(fragment);
        }
        known
    }

    pub fn format_wanted(&mut self, rustfmt: &Rustfmt) -> Result<()> {
        let mut wanted = Vec::from_iter(std::mem::take(&mut self.wanted));
        while !wanted.is_empty() {
            let wrapped: Vec<_> = wanted.iter().map(Fragment::wrapped).collect();
            let output = rustfmt.run(&wrapped.concat(), &["--config", LAYOUT_ONLY])?;
            // It prints nothing after a syntax error, but may complain of text that it does print.
            if !output.stdout.is_empty() {
                self.keep(wanted, &String::from_utf8(output.stdout)?);
                break;
            }
            let errors = String::from_utf8_lossy(&output.stderr);
            let Some((position, mistake)) = first_mistake(&errors, &wrapped) else {
                bail!("rustfmt failed: {}", errors.trim());
            };
            self.known.insert(wanted.remove(position), Err(mistake));
        }
        Ok(())
    }

    /// A fragment stays as it was written if rustfmt would change more than its layout.
    fn keep(&mut self, fragments: Vec<Fragment>, output: &str) {
        let mut wrappers = output.parse::<TokenStream>().unwrap_or_default().into_iter().filter(
            |tree| matches!(tree, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace),
        );
        for fragment in fragments {
            let formatted = wrappers.next().and_then(|wrapper| fragment.unwrapped(wrapper, output));
            let text = formatted.filter(|text| same(text, &fragment.text));
            let text = text.unwrap_or(&fragment.text).to_owned();
            self.known.insert(fragment, Ok(text));
        }
    }
}

/// The first error that rustfmt printed, and which of the texts it is in.
fn first_mistake(errors: &str, wrapped: &[String]) -> Option<(usize, Mistake)> {
    let (_, error) = errors.split_once("error")?;
    let message = error.lines().next()?.split_once(": ")?.1.to_owned();
    let (_, place) = error.split_once("<stdin>:")?;
    let mut line = place.split_once(':')?.0.parse::<usize>().ok()?.checked_sub(1)?;
    for (position, text) in wrapped.iter().enumerate() {
        match line.checked_sub(text.lines().count()) {
            Some(later) => line = later,
            None => return Some((position, Mistake { line, message })),
        }
    }
    None
}

impl Fragment {
    /// The Rust before and after the fragment, each with its number of tokens.
    fn surroundings(&self) -> ((String, usize), (&str, usize)) {
        let padding = |text: &str, taken| text.repeat(self.offset.saturating_sub(taken).max(1));
        match self.syntax {
            Syntax::Block => (("fn f() ".into(), 3), ("", 0)),
            // Operators take up any number of columns, and rustfmt never breaks a line after one.
            Syntax::Expression => ((padding("!", 0), self.offset.max(1)), (";", 1)),
            Syntax::Condition if self.offset <= 3 => (("if ".into(), 1), (" {}", 1)),
            Syntax::Condition => (("while ".into(), 1), (" {}", 1)),
            Syntax::Pattern => (("if let ".into(), 2), (" = x {}", 3)),
            Syntax::Type => ((format!("let {}: ", padding("x", 6)), 3), (";", 1)),
            Syntax::Attribute => ((String::new(), 0), (" fn f() {}", 4)),
            Syntax::Generics => ((format!("fn {}", padding("x", 3)), 2), ("() {}", 2)),
            Syntax::Where => (("fn f() ".into(), 3), (" {}", 1)),
        }
    }

    fn wrapped(&self) -> String {
        let ((before, _), (after, _)) = self.surroundings();
        let innermost = match self.syntax {
            Syntax::Block | Syntax::Attribute | Syntax::Generics | Syntax::Where => "mod m { ",
            _ => "fn f() { ",
        };
        let (opening, closing) = ("mod m { ".repeat(self.level - 1), " }".repeat(self.level));
        format!("{opening}{innermost}{before}{}{after}{closing}\n", self.text)
    }

    fn unwrapped<'t>(&self, wrapper: TokenTree, output: &'t str) -> Option<&'t str> {
        let mut trees = vec![wrapper];
        for _ in 0..self.level {
            let TokenTree::Group(group) = trees.pop()? else { return None };
            trees = group.stream().into_iter().collect();
        }
        let ((_, before), (_, after)) = self.surroundings();
        let own = trees.get(before..trees.len().checked_sub(after)?)?;
        output.get(own.first()?.span().byte_range().start..own.last()?.span().byte_range().end)
    }
}
