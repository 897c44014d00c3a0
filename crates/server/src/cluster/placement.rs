//! Which node ought to run each namespace. Every node works it out from the same census, so none leads.

use std::collections::{BTreeMap, HashMap};

use weirgate_api::{FailoverCause, NodeRole};
use weirgate_store::{Census, Holding, Member, NodeRule, Rule};

/// A node gets running namespaces only once it has been up for this long, so that one that keeps dying does not.
const SETTLING_MS: i64 = 3000;

/// The owner of a namespace.
pub(crate) fn living<'a>(census: &'a Census, holding: &Holding) -> Option<&'a Member> {
    let mut members = census.members.iter();
    members.find(|member| member.is_alive && Some(member.id) == holding.holder)
}

/// What each node is to each namespace.
pub(crate) struct Roles<'a> {
    census: &'a Census,
    rules: HashMap<(&'a str, Option<&'a str>), &'a NodeRule>,
    /// When a node that has stepped back failed.
    failures: HashMap<(i64, &'a str), i64>,
}

impl<'a> Roles<'a> {
    pub fn of(census: &'a Census) -> Self {
        let rules = census.rules.iter();
        let mut failures = HashMap::new();
        for member in &census.members {
            for error in &member.profile.start_errors {
                if error.retry_at.is_some_and(|at| at.millis() > census.now) {
                    failures.insert((member.id, &*error.namespace), error.at.millis());
                }
            }
        }
        Self {
            census,
            rules: (rules.map(|it| ((&*it.node, it.namespace.as_deref()), it))).collect(),
            failures,
        }
    }

    /// With `None`, the rule for every namespace.
    pub fn rule(&self, member: &Member, namespace: Option<&str>) -> Option<(Rule, i64)> {
        let of = |scope| self.rules.get(&(&*member.profile.name, scope));
        of(namespace).or(of(None)).map(|it| (it.rule, it.at))
    }

    /// As if nobody ran the namespace. The lowest role takes it.
    pub fn rank(&self, member: &Member, namespace: &str) -> NodeRole {
        let (rule, ruled) = self.rule(member, Some(namespace)).unwrap_or_default();
        let failed = self.failures.get(&(member.id, namespace));
        match rule {
            _ if !member.is_alive || member.profile.url.is_empty() => NodeRole::Down,
            Rule::Disabled => NodeRole::Disabled,
            // To enable a node also ends its wait.
            _ if failed.is_some_and(|failed| *failed > ruled) => NodeRole::SteppedBack,
            _ if member.profile.is_stopping => NodeRole::Stopping,
            Rule::Drained => NodeRole::Drained,
            Rule::Enabled => NodeRole::Standby,
        }
    }

    pub fn role(&self, member: &Member, holding: &Holding) -> NodeRole {
        match self.rank(member, &holding.namespace) {
            NodeRole::SteppedBack => NodeRole::SteppedBack,
            _ if member.is_alive && holding.holder == Some(member.id) => NodeRole::Active,
            rank => rank,
        }
    }

    /// How many nodes could run it, its owner included.
    pub fn able(&self, namespace: &str) -> usize {
        let ranks = (self.census.members.iter()).map(|member| self.rank(member, namespace));
        ranks.filter(|rank| *rank <= NodeRole::Drained).count()
    }

    /// The nodes that are fittest to run it.
    pub fn candidates(&self, namespace: &str) -> Vec<&'a Member> {
        let members = self.census.members.iter();
        let ranked = Vec::from_iter(members.map(|it| (self.rank(it, namespace), it)));
        let ranks = ranked.iter().map(|(rank, _)| *rank);
        let best = ranks.min().filter(|best| *best < NodeRole::Disabled);
        let fittest = ranked.into_iter().filter(|(rank, _)| Some(*rank) == best);
        fittest.map(|(_, member)| member).collect()
    }

    /// Why an owner gives way to `heir`.
    pub fn cause(&self, owner: &Member, holding: &Holding, heir: Option<&Member>) -> FailoverCause {
        match self.rank(owner, &holding.namespace) {
            NodeRole::Drained => FailoverCause::Drained,
            NodeRole::Stopping => FailoverCause::Stopped,
            NodeRole::SteppedBack => FailoverCause::StartFailed,
            NodeRole::Disabled => FailoverCause::Disabled,
            _ if heir.is_some_and(|heir| is_preferred(heir, holding)) => FailoverCause::Preferred,
            _ => FailoverCause::Spread,
        }
    }

    /// For each holding. A namespace moves only when it must, for its preferred node, or to even out the numbers.
    pub fn targets(&self) -> Vec<Option<&'a Member>> {
        let Census { holdings, now, .. } = self.census;
        let is_settled = |member: &Member| member.since <= now - SETTLING_MS;
        let mut places = Vec::from_iter(holdings.iter().map(|holding| {
            let candidates = self.candidates(&holding.namespace);
            let mut all = candidates.iter().copied();
            let owner = all.clone().find(|it| holding.holder == Some(it.id));
            let preferred = all.find(|it| is_preferred(it, holding));
            Place {
                target: (preferred.filter(|it| is_settled(it) || owner.is_none())).or(owner),
                is_pinned: preferred.is_some(),
                candidates,
            }
        }));
        let candidates = places.iter().flat_map(|place| &place.candidates);
        let mut loads: BTreeMap<i64, usize> = candidates.map(|member| (member.id, 0)).collect();
        for target in places.iter().filter_map(|place| place.target) {
            *loads.entry(target.id).or_default() += 1;
        }
        for place in places.iter_mut().filter(|place| place.target.is_none()) {
            let candidates = place.candidates.iter().copied();
            place.target = candidates.min_by_key(|member| loads[&member.id]);
            if let Some(target) = place.target {
                *loads.entry(target.id).or_default() += 1;
            }
        }
        let share = places.len() / loads.len().max(1);
        for place in places.iter_mut().rev().filter(|place| !place.is_pinned) {
            let settled = place.candidates.iter().filter(|member| is_settled(member));
            if let Some(from) = place.target
                && let Some(to) = settled.min_by_key(|member| loads[&member.id])
                && loads[&from.id] > share.max(loads[&to.id] + 1)
            {
                *loads.entry(from.id).or_default() -= 1;
                *loads.entry(to.id).or_default() += 1;
                place.target = Some(to);
            }
        }
        places.into_iter().map(|place| place.target).collect()
    }
}

struct Place<'a> {
    candidates: Vec<&'a Member>,
    target: Option<&'a Member>,
    is_pinned: bool,
}

fn is_preferred(member: &Member, holding: &Holding) -> bool {
    holding.preferred.as_ref() == Some(&member.profile.name)
}

#[cfg(test)]
mod tests {
    use weirgate_store::Profile;

    use super::*;

    fn random_census(random: &mut fastrand::Rng, has_rules: bool) -> Census {
        let (nodes, mut census) = (random.i64(1..6), Census::default());
        census.now = 2 * SETTLING_MS;
        for id in 1..=nodes {
            let profile = Profile {
                name: id.to_string(),
                url: "http://node".into(),
                ..Profile::default()
            };
            census.members.push(Member {
                id,
                is_alive: id == 1 || random.u8(..4) > 0,
                profile,
                ..Member::default()
            });
        }
        for number in 0..random.usize(1..30) {
            let mut node = || random.i64(1..=nodes);
            let (holder, preferred, ruled) = (node(), node(), node());
            census.holdings.push(Holding {
                namespace: number.to_string(),
                holder: random.bool().then_some(holder),
                preferred: (has_rules && random.u8(..4) == 0).then(|| preferred.to_string()),
            });
            census.rules.extend(has_rules.then(|| NodeRule {
                node: ruled.to_string(),
                namespace: (random.u8(..16) > 0).then(|| number.to_string()),
                rule: [Rule::Enabled, Rule::Drained, Rule::Disabled][random.usize(..3)],
                at: 0,
            }));
        }
        census
    }

    /// Takes one step at a time, as nodes do, until none is left.
    fn settle(census: &mut Census, random: &mut fastrand::Rng) {
        for _ in 0..10 * census.holdings.len() {
            let targets = Roles::of(census).targets().into_iter();
            let steps = targets.zip(&census.holdings).enumerate();
            let steps = Vec::from_iter(steps.filter_map(|(index, (target, holding))| {
                let owner = living(census, holding).map(|owner| owner.id);
                let target = target.map(|target| target.id);
                (owner != target).then_some((index, target.filter(|_| owner.is_none())))
            }));
            let Some((index, holder)) = random.choice(steps) else {
                return;
            };
            census.holdings[index].holder = holder;
        }
        panic!("namespaces keep moving: {census:#?}");
    }

    #[test]
    fn namespaces_come_to_rest_evenly_spread() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut census = random_census(&mut random, false);
            settle(&mut census, &mut random);
            let alive = census.members.iter().filter(|member| member.is_alive);
            let loads = Vec::from_iter(alive.map(|member| {
                let holdings = census.holdings.iter();
                holdings.filter(|it| it.holder == Some(member.id)).count()
            }));
            let (least, most) = (loads.iter().min().unwrap(), loads.iter().max().unwrap());
            assert!(most - least <= 1, "seed {seed}: {loads:?}");
            assert_eq!(loads.iter().sum::<usize>(), census.holdings.len());
        }
    }

    #[test]
    fn namespaces_come_to_rest_where_rules_and_preferences_say() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut census = random_census(&mut random, true);
            settle(&mut census, &mut random);
            let roles = Roles::of(&census);
            for holding in &census.holdings {
                let rank = |member| roles.rank(member, &holding.namespace);
                let owner = living(&census, holding);
                let best = census.members.iter().map(rank).min().unwrap();
                let expected = (best < NodeRole::Disabled).then_some(best);
                assert_eq!(owner.map(rank), expected, "seed {seed}");
                let mut wanted = census.members.iter().filter(|it| is_preferred(it, holding));
                if let Some(preferred) = wanted.find(|it| rank(it) == NodeRole::Standby) {
                    assert_eq!(owner.unwrap().id, preferred.id, "seed {seed}");
                }
            }
        }
    }
}
