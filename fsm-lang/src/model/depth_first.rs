//! A depth-first search that keeps its own stack, since a path can be thousands of nodes long.

pub struct DepthFirst {
    /// Each node after those that it leads to, apart from the edges that close a cycle.
    pub order: Vec<usize>,
    /// Cycles that share no node. There is at least one if the graph has any.
    pub cycles: Vec<Vec<usize>>,
}

/// `next` lists the successors of each node.
pub fn search_depth_first(next: &[Vec<usize>]) -> DepthFirst {
    let mut found = DepthFirst { order: Vec::new(), cycles: Vec::new() };
    let mut tried = vec![0; next.len()];
    let mut is_seen = vec![false; next.len()];
    let mut depths = vec![None; next.len()];
    for root in 0..next.len() {
        if std::mem::replace(&mut is_seen[root], true) {
            continue;
        }
        let mut path = vec![root];
        depths[root] = Some(0);
        // The nodes of the path below this depth may belong to a cycle that was found earlier.
        let mut used = 0;
        while let Some(&node) = path.last() {
            let Some(&successor) = next[node].get(tried[node]) else {
                depths[node] = None;
                found.order.extend(path.pop());
                used = used.min(path.len());
                continue;
            };
            tried[node] += 1;
            if let Some(depth) = depths[successor].filter(|&depth| depth >= used) {
                found.cycles.push(path[depth..].to_vec());
                used = path.len();
            } else if !std::mem::replace(&mut is_seen[successor], true) {
                depths[successor] = Some(path.len());
                path.push(successor);
            }
        }
    }
    found
}
