//! Whether a token may be moved back from one element to another of the same scope.
//!
//! It may if a lone token at the earlier element can become a lone token at the later one. Then each join gets as
//! many tokens after the move as it would have had without it, whatever else is under way in the scope.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::{ElementIndex, FlowIndex, Kind, Process, Verdict};

/// How many tokens, over all the states that it tries, one search may look at.
const BUDGET: usize = 200_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// No token goes from the one to the other.
    NoWay,
    /// This element on the way starts branches that have not met again.
    Split(ElementIndex),
    /// This gateway on the way needs a token from a branch that would not run again.
    Join(ElementIndex),
    TooManyWays,
}

/// At an element, or on a flow before a join.
type Token = (ElementIndex, Option<FlowIndex>);

impl Process {
    pub fn lone_route(&self, from: ElementIndex, to: ElementIndex) -> Result<(), Obstacle> {
        let leading = self.leading_to(to);
        let leads = |token: &Token| leading.contains(&token.0);
        let (mut seen, mut obstacle, mut spent) = (HashSet::new(), None, 0);
        // Each state is its tokens, and the last split on the way to it.
        let mut states = VecDeque::from([(vec![(from, None)], from)]);
        while let Some((mut tokens, split)) = states.pop_front() {
            self.merge_at_joins(&mut tokens);
            if tokens == [(to, None)] {
                return Ok(());
            }
            if tokens.contains(&(to, None)) {
                obstacle.get_or_insert(Obstacle::Split(split));
                continue;
            }
            // Tokens do not affect each other before a join, so one order of moves stands for all.
            let Some(position) = tokens.iter().position(|(_, flow)| flow.is_none()) else {
                obstacle.get_or_insert(Obstacle::Join(tokens[0].0));
                continue;
            };
            let (element, _) = tokens.remove(position);
            for mut next in self.moves(element) {
                if !next.iter().any(leads) {
                    continue;
                }
                if !next.iter().all(leads) {
                    obstacle.get_or_insert(Obstacle::Split(element));
                    continue;
                }
                let split = if next.len() > 1 { element } else { split };
                next.extend(&tokens);
                next.sort_unstable();
                spent += next.len();
                if spent > BUDGET {
                    return Err(obstacle.unwrap_or(Obstacle::TooManyWays));
                }
                if seen.insert(next.clone()) {
                    states.push_back((next, split));
                }
            }
        }
        Err(obstacle.unwrap_or(Obstacle::NoWay))
    }

    /// What a token at this element can become.
    fn moves(&self, index: ElementIndex) -> Vec<Vec<Token>> {
        let element = &self.elements[index];
        let along = |flows: &[FlowIndex]| -> Vec<Token> {
            let token = |flow: &FlowIndex| {
                let target = self.flows[*flow].target;
                (target, self.elements[target].is_join().then_some(*flow))
            };
            flows.iter().map(token).collect()
        };
        let mut moves = match element.kind {
            Kind::Exclusive { .. } => element.outgoing.chunks(1).map(along).collect(),
            Kind::HandlerEnd { activity, verdict } => vec![match verdict {
                Verdict::Retry { .. } => vec![(activity, None)],
                Verdict::Skip => along(&self.elements[activity].outgoing),
            }],
            _ => vec![along(&element.outgoing)],
        };
        for &event in &element.boundaries {
            if let Kind::Boundary {
                interrupting: true, ..
            } = self.elements[event].kind
            {
                moves.push(vec![(event, None)]);
            }
        }
        moves
    }

    fn leading_to(&self, goal: ElementIndex) -> HashSet<ElementIndex> {
        let mut sources = HashMap::<_, Vec<_>>::new();
        for source in 0..self.elements.len() {
            for (target, _) in self.moves(source).into_iter().flatten() {
                sources.entry(target).or_default().push(source);
            }
        }
        let (mut found, mut pending) = (HashSet::new(), vec![goal]);
        while let Some(element) = pending.pop() {
            found.insert(element);
            pending.extend(sources.remove(&element).unwrap_or_default());
        }
        found
    }

    /// `tokens` is sorted, and stays so.
    fn merge_at_joins(&self, tokens: &mut Vec<Token>) {
        let mut merged = Vec::new();
        for group in tokens.chunk_by(|one, other| one.0 == other.0) {
            let join = group[0].0;
            let flows = self.elements[join].incoming.iter();
            match flows
                .map(|flow| (join, Some(*flow)))
                .eq(group.iter().copied())
            {
                true => merged.push((join, None)),
                false => merged.extend(group),
            }
        }
        *tokens = merged;
    }
}
