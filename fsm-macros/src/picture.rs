//! The picture on a machine's rustdoc page.

use base64::prelude::{BASE64_STANDARD, Engine};
use fsm_lang::diagram;
use fsm_lang::model::Machine;
use proc_macro2::TokenStream;
use quote::quote;

/// A larger picture is too dense to read, and slow to lay out.
const MAX_STATES_AND_ARROWS: usize = 400;

/// Calls back into this crate under `cfg(doc)`, so that other builds do not wait for the layout.
pub fn attribute(machine: &Machine) -> TokenStream {
    if diagram::size(machine) > MAX_STATES_AND_ARROWS {
        let note = format!(
            "\n No picture is drawn for more than {MAX_STATES_AND_ARROWS} states and arrows."
        );
        return quote!(#[doc = #note]);
    }
    let (krate, source) = (&machine.krate, diagram::mermaid(machine));
    quote!(#[cfg_attr(doc, doc = #krate::__private::picture!(#source))])
}

/// A Mermaid diagram as an image that needs no other file. It brings its own background, so it
/// suits every theme, and nothing in it can touch the page.
pub fn render(source: &str) -> String {
    let source = format!("{}{source}", diagram::MERMAN_SETTINGS);
    let Ok(image) = merman::Renderer::new().render_svg(&source) else {
        return "\n The picture of this machine could not be drawn.".to_owned();
    };
    // The image fills any width that it is given, and states its natural one only as a maximum.
    let width = image.svg().split(['"', ';']).find(|style| style.starts_with("max-width"));
    format!(
        "\n <p><img alt=\"The states and transitions that are listed above\" \
         style=\"width: 100%; {}; padding: 8px; border-radius: 6px; background: white\" \
         src=\"data:image/svg+xml;base64,{}\"></p>",
        width.unwrap_or_default(),
        BASE64_STANDARD.encode(image.svg())
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_image_holds_the_states_and_keeps_guards_as_text() {
        let html = render("stateDiagram-v2\n[*] --> Closed\nClosed --> Opened : #60;b#62;x\n");
        let data = html.split("base64,").nth(1).unwrap().split('"').next().unwrap();
        let svg = String::from_utf8(BASE64_STANDARD.decode(data).unwrap()).unwrap();
        assert!(svg.starts_with("<svg") && svg.contains("Opened"), "{svg}");
        assert!(svg.contains("&lt;b") && !svg.contains("<b>"), "{svg}");
        assert!(html.contains("max-width"));
    }
}
