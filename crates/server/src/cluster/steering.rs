//! Acting on the census: starting and handing over this node's namespaces, and routing the others.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use weirgate_api::{FailoverCause, Forwarded, NodeRole};
use weirgate_store::{Census, Holding, Member, StoreError};

use super::seat::start_error;
use super::{Peer, Roles, Route, living};
use crate::asking::within;
use crate::hosted::Hosted;
use crate::node::Node;

/// Longer than from one look at the catalog to the next, each of which tries again.
const UNOPENED_MS: i64 = 2000;
/// How long a caller waits for namespaces to move.
const MOVING: Duration = Duration::from_secs(5);
const MOVING_PAUSE: Duration = Duration::from_millis(20);

impl Node {
    /// `None` once the namespace's tables could be opened.
    pub fn set_unopened(&self, namespace: &str, error: Option<StoreError>) {
        let unopened = &mut self.cluster.known().unopened;
        let Some(cause) = error.map(|error| error.to_string()) else {
            unopened.remove(namespace);
            return;
        };
        let error = start_error(namespace, &cause, self.presence.now(), UNOPENED_MS);
        if unopened.insert(namespace.into(), error).is_none() {
            tracing::warn!("namespace {namespace} cannot start here, and is tried again: {cause}");
        }
    }

    /// Takes a census, and sets going what follows from it.
    pub async fn steer(&self) -> Result<Arc<Census>, StoreError> {
        let _turn = self.cluster.steering.lock().await;
        if self.update_profile() {
            self.presence.beat().await?;
        }
        let census = Arc::new(self.store.census().await?);
        let earlier = self.adopt(&census);
        let roles = Roles::of(&census);
        let mut members = census.members.iter();
        let me = members.find(|member| member.is_alive && member.id == self.store.node_id());
        let mut handed: Vec<(FailoverCause, Arc<Hosted>)> = Vec::new();
        for (holding, target) in census.holdings.iter().zip(roles.targets()) {
            let Ok(hosted) = self.namespace(&holding.namespace) else {
                continue;
            };
            let owner = living(&census, holding);
            if let Some(other) = owner.filter(|owner| owner.id != self.store.node_id()) {
                let peer = self.cluster.known().peers.get(&other.id).cloned();
                hosted.seat.set_route(peer.map_or(Route::Moving, Route::To));
                hosted.set_wanted(false);
            } else if let Some(me) = me {
                hosted.seat.set_route(self.route(&roles, holding, target));
                hosted.set_wanted(match owner {
                    Some(_) => target.is_some_and(|target| target.id == me.id),
                    None => self.would_take(&roles, &hosted, holding, target),
                });
                if owner.is_some() && hosted.seat.is_empty() {
                    handed.push((roles.cause(me, holding, target), hosted.clone()));
                }
            } else {
                hosted.seat.set_route(Route::Unknown);
            }
        }
        for alike in handed.chunk_by(|a, b| a.0 == b.0) {
            let rows = Vec::from_iter(alike.iter().map(|(_, hosted)| &hosted.rows));
            self.store.hand_over(&rows, alike[0].0).await?;
            self.cluster.wake.notify_one();
        }
        if self.held(&earlier) != self.held(&census) {
            let cluster = self.cluster.clone();
            tokio::spawn(async move { cluster.tell_peers().await });
        }
        Ok(census)
    }

    /// For a namespace with no owner.
    fn would_take(
        &self,
        roles: &Roles,
        hosted: &Hosted,
        holding: &Holding,
        target: Option<&Member>,
    ) -> bool {
        let is_me = |member: &Member| member.id == self.store.node_id();
        if hosted.seat.is_wanted() {
            // Its claim may be newer than the census.
            return roles.candidates(&holding.namespace).into_iter().any(is_me);
        }
        // After an outage of the database all look dead, and the first that is back must not take everything.
        let may_be_back = holding.holder.is_some() && self.presence.has_just_resumed();
        target.is_some_and(is_me) && !may_be_back
    }

    /// For a namespace that no other node owns.
    fn route(&self, roles: &Roles, holding: &Holding, target: Option<&Member>) -> Route {
        let Some(target) = target else {
            let cause =
                "every node that is up is disabled for it; `weirgate nodes enable NODE` ends that";
            return Route::Nowhere(Some(cause.into()));
        };
        let Member { profile, .. } = target;
        let mut errors = profile.start_errors.iter();
        let error = errors.find(|error| error.namespace == holding.namespace);
        match roles.rank(target, &holding.namespace) {
            _ if !self.store.is_shared() => Route::Nowhere(None),
            NodeRole::SteppedBack => Route::Nowhere(
                error
                    .map(|error| format!("node {} cannot start it: {}", profile.name, error.cause)),
            ),
            _ => Route::Moving,
        }
    }

    /// Says whether other nodes need to hear of it at once.
    fn update_profile(&self) -> bool {
        let mut errors = Vec::from_iter(self.cluster.known().unopened.values().cloned());
        let mut forwarded = Forwarded::default();
        for hosted in self.namespaces() {
            errors.extend(hosted.seat.start_error());
            forwarded.sent += hosted.seat.forwarded().sent;
            forwarded.received += hosted.seat.forwarded().received;
            hosted.seat.recent_traffic(hosted.requests_taken());
        }
        let certificate = self.certificate.as_ref().map(|own| own.fingerprint());
        self.store.with_profile(|profile| {
            (profile.forwarded, profile.certificate) = (forwarded, certificate);
            std::mem::replace(&mut profile.start_errors, errors) != profile.start_errors
        })
    }

    /// Gives the census that it replaces.
    fn adopt(&self, census: &Arc<Census>) -> Arc<Census> {
        let mut known = self.cluster.known();
        let mut former = std::mem::take(&mut known.peers);
        for member in &census.members {
            if member.is_alive
                && member.id != self.store.node_id()
                && !member.profile.url.is_empty()
            {
                let peer = former.remove(&member.id);
                let peer = peer.unwrap_or_else(|| Peer::new(member, self.cluster.tasks.clone()));
                peer.trust(member.profile.certificate.clone());
                known.peers.insert(member.id, peer);
            }
        }
        former.values().for_each(|peer| peer.give_up());
        std::mem::replace(&mut known.census, census.clone())
    }

    fn held<'a>(&self, census: &'a Census) -> BTreeSet<&'a str> {
        let holdings = census.holdings.iter();
        let own = holdings.filter(|holding| holding.holder == Some(self.store.node_id()));
        own.map(|holding| &*holding.namespace).collect()
    }

    /// After a change of the catalog. Returns when each namespace runs where it ought to, or after a few seconds.
    pub async fn rearrange(&self) -> Result<Arc<Census>, StoreError> {
        let (census, ()) = tokio::join!(self.steer(), self.cluster.tell_peers());
        let mut census = census?;
        let settle = async {
            while !self.is_settled(&census) {
                tokio::time::sleep(MOVING_PAUSE).await;
                census = self.steer().await?;
            }
            Ok::<_, StoreError>(())
        };
        within(MOVING, settle).await.transpose()?;
        Ok(census)
    }

    fn is_settled(&self, census: &Census) -> bool {
        let roles = Roles::of(census);
        let mut places = census.holdings.iter().zip(roles.targets());
        places.all(|(holding, target)| {
            let Ok(hosted) = self.namespace(&holding.namespace) else {
                return true;
            };
            let id = |member: &Member| member.id;
            target.is_some_and(|it| roles.role(it, holding) == NodeRole::SteppedBack)
                || (living(census, holding).map(id) == target.map(id) && !hosted.is_starting())
        })
    }

    /// The first step of stopping: other nodes take what they can, while this one still forwards.
    pub async fn hand_over_all(&self) {
        self.store.with_profile(|it| it.is_stopping = true);
        if self.cluster.peers().is_empty() {
            return;
        }
        let handing = async {
            self.presence.beat().await?;
            self.rearrange().await
        };
        if let Some(Err(error)) = within(MOVING, handing).await {
            tracing::warn!("the namespaces cannot be handed over: {error}");
        }
    }
}
