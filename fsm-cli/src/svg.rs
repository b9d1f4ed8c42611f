//! A machine as an SVG image.

use anyhow::{Result, anyhow, ensure};
use fsm_lang::diagram;
use fsm_lang::model::Machine;

/// The time that a layout takes grows much faster than the picture.
const MAX_STATES_AND_ARROWS: usize = 1_000;

pub fn draw(machine: &Machine) -> Result<String> {
    let size = diagram::size(machine);
    ensure!(
        size <= MAX_STATES_AND_ARROWS,
        "`{}` has {size} states and arrows, and an SVG at most {MAX_STATES_AND_ARROWS}",
        machine.name
    );
    let source = diagram::MERMAN_SETTINGS.to_owned() + &diagram::mermaid(machine);
    let image = merman::Renderer::new().render_svg(&source);
    let image = image.map_err(|error| anyhow!("`{}` cannot be laid out: {error}", machine.name))?;
    // Its lines are dark, and so may be the page that it is put on.
    Ok(image.svg().replacen(" style=\"", " style=\"background: white; ", 1))
}
