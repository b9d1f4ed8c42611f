//! Finds the name that a misspelt one was meant to be.

/// The positions of the names nearest to `written`: none if none is near, several on a tie.
pub fn nearest<'n>(written: &str, names: impl IntoIterator<Item = &'n str>) -> Vec<usize> {
    let written = letters(written);
    let mut best = written.len().max(3) / 3;
    let mut found = Vec::new();
    for (position, name) in names.into_iter().enumerate() {
        let Some(distance) = distance(&written, &letters(name), best) else { continue };
        if distance < best {
            best = distance;
            found.clear();
        }
        found.push(position);
    }
    found
}

/// The first of the [`nearest`] names.
pub fn closest<'n>(written: &str, names: &'n [impl AsRef<str>]) -> Option<&'n str> {
    nearest(written, names.iter().map(AsRef::as_ref)).first().map(|&at| names[at].as_ref())
}

fn letters(name: &str) -> Vec<char> {
    name.to_lowercase().replace('_', "").chars().collect()
}

/// How many letters must be added, dropped, replaced or swapped, if that is at most `limit`.
fn distance(from: &[char], to: &[char], limit: usize) -> Option<usize> {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    let from = &from[shared..];
    let to = &to[shared..];
    if from.len().abs_diff(to.len()) > limit {
        // `Open` for `Opened`: the one is the start of the other.
        return (shared >= 3 && (from.is_empty() || to.is_empty()) && from.len() + to.len() <= 3)
            .then_some(limit);
    }
    let mut rows = [vec![0; to.len() + 1], (0..=to.len()).collect(), vec![0; to.len() + 1]];
    for i in 0..from.len() {
        let [older, old, new] = &mut rows;
        new[0] = i + 1;
        for j in 0..to.len() {
            let replaced = old[j] + usize::from(from[i] != to[j]);
            new[j + 1] = replaced.min(old[j + 1] + 1).min(new[j] + 1);
            if i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j] {
                new[j + 1] = new[j + 1].min(older[j - 1] + 1);
            }
        }
        rows.rotate_left(1);
    }
    let distance = rows[1][to.len()];
    // Replacing every letter is no likeness, however short the names.
    (distance <= limit && distance < shared + from.len().max(to.len())).then_some(distance)
}
