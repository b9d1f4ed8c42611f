//! `cargo fsm draw`.

use crate::machines::{Build, Catalogue, Declaration, Settings, listed};
use crate::svg;
use anyhow::{Context, Result, bail};
use fsm_lang::diagram;
use fsm_lang::model::Machine;
use std::path::{Path, PathBuf};

/// Mermaid's `maxTextSize`, which it counts as JavaScript does.
const MAX_MERMAID_LENGTH: usize = 50_000;

#[derive(clap::Args)]
pub struct Options {
    /// The machine's name, or its place as FILE.rs or FILE.rs:LINE [default: the only one]
    machine: Option<String>,
    /// A file that ends in .svg, .mmd, .dot or .scxml [default: MACHINE.svg]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    build: Build,
}

pub fn run(options: &Options) -> Result<()> {
    let write = options.output.as_deref().map_or(Ok(as_svg as Writer), writer)?;
    let mut catalogue = Catalogue::of_package();
    let declaration = choose(&mut catalogue, options.machine.as_deref())?;
    let declaration = &catalogue.declarations[declaration];
    let machine = catalogue.build(declaration, &mut Settings::new(&options.build))?;
    let output = options.output.clone().unwrap_or(format!("{}.svg", declaration.name).into());
    std::fs::write(&output, write(&machine)?)
        .with_context(|| format!("cannot write {}", output.display()))?;
    eprintln!("drew `{}` in {}", declaration.name, output.display());
    Ok(())
}

type Writer = fn(&Machine) -> Result<String>;

fn writer(output: &Path) -> Result<Writer> {
    let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
    Ok(match extension.to_str() {
        Some("svg") => as_svg,
        Some("mmd") => as_mermaid,
        Some("dot") => |machine| Ok(diagram::dot(machine)),
        Some("scxml") => |machine| Ok(diagram::scxml(machine)),
        _ => bail!("{} must end in .svg, .mmd, .dot or .scxml", output.display()),
    })
}

fn as_svg(machine: &Machine) -> Result<String> {
    svg::draw(machine).context("no SVG was drawn; write a .dot file, and give it to Graphviz")
}

fn as_mermaid(machine: &Machine) -> Result<String> {
    let text = diagram::mermaid(machine);
    let length = text.encode_utf16().count();
    if length > MAX_MERMAID_LENGTH {
        eprintln!(
            "warning: this text has {length} characters, and Mermaid draws at most 50,000; \
             raise its `maxTextSize`, or write a .dot file"
        );
    }
    Ok(text)
}

/// The position in the catalogue of the one machine that the user means.
fn choose(catalogue: &mut Catalogue, wanted: Option<&str>) -> Result<usize> {
    let numbered = wanted.and_then(|it| it.rsplit_once(':')).filter(|(it, _)| it.ends_with(".rs"));
    let path = numbered.map(|(path, _)| path).or(wanted).filter(|it| it.ends_with(".rs"));
    let file = path.map(|path| catalogue.add(Path::new(path))).transpose()?;
    let fits = |declaration: &Declaration| match (&file, numbered, wanted) {
        (Some(file), Some((_, line)), _) => declaration.place() == format!("{file}:{line}"),
        (Some(file), None, _) => declaration.file == *file,
        (None, _, name) => name.is_none_or(|name| declaration.name == name),
    };
    let all = catalogue.declarations.iter().enumerate();
    let (positions, found): (Vec<_>, Vec<_>) = all.filter(|(_, it)| fits(it)).unzip();
    match (positions.as_slice(), wanted) {
        (&[only], _) => Ok(only),
        ([], Some(place)) if file.is_some() => bail!("no machine is named at {place}"),
        ([], Some(name)) => bail!(catalogue.unknown(name)),
        ([], None) => bail!("no machine was found{}", catalogue.unread()),
        _ => bail!("say which machine, by its name or its place:{}", listed(&found)),
    }
}
