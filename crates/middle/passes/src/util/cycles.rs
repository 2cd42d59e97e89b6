//! Strongly connected components, by Tarjan's algorithm with a stack of its own.

use ir::EntityRef;
use rustc_hash::FxHashMap;

/// The components that hold a cycle, in the graph that `nodes` induce.
pub(crate) fn cycles<'g, N: EntityRef + 'g>(nodes: &[N], successors: &dyn Fn(N) -> &'g [N]) -> Vec<Vec<N>> {
    const UNSEEN: usize = usize::MAX - 1;
    const DONE: usize = usize::MAX;
    // For a node on the stack, the lowest position on it that the node is known to reach.
    let mut lowest: FxHashMap<usize, usize> = nodes.iter().map(|node| (node.index(), UNSEEN)).collect();
    let (mut found, mut stack, mut path) = (Vec::new(), Vec::new(), Vec::new());
    for &root in nodes {
        let mut entering = (lowest[&root.index()] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                lowest.insert(node.index(), stack.len());
                path.push((node, stack.len(), successors(node)));
                stack.push(node);
            }
            let Some((node, position, rest)) = path.last_mut() else { break };
            let own = lowest[&node.index()];
            match rest.first().map(|next| (*next, lowest.get(&next.index()).copied().unwrap_or(DONE))) {
                Some((next, UNSEEN)) => entering = Some(next),
                Some((_, reached)) => {
                    lowest.insert(node.index(), own.min(reached));
                    *rest = &rest[1..];
                }
                None => {
                    if own == *position {
                        let component = stack.split_off(own);
                        lowest.extend(component.iter().map(|member| (member.index(), DONE)));
                        let is_cycle = component.len() > 1 || successors(*node).contains(node);
                        found.extend(is_cycle.then_some(component));
                    }
                    path.pop();
                }
            }
        }
    }
    found
}
