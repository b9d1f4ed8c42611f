fn main() -> std::io::Result<()> {
    graphs::write_entrants()
}
