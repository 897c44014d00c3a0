//! A caller whose secret has been checked, and the checks of what it asks for.

use weirgate_api::{Grant, Role};
use weirgate_engine::data::Text;
use weirgate_engine::{Code, Command, Mode, Outcome, Rejection, Request};

use super::permissions::{Permission, Subject, needs};
use super::tokens::Hash;

#[derive(Clone)]
pub(crate) struct Identity {
    /// As the audit trail gives it.
    pub name: Text,
    pub grant: Grant,
    /// The token that it stands or falls with.
    pub(super) token: Option<Hash>,
}

fn includes(names: &Option<Vec<String>>, name: &str) -> bool {
    (names.as_ref()).is_none_or(|names| names.iter().any(|own| own == name))
}

impl Identity {
    pub fn everything() -> Grant {
        Grant {
            role: Role::Admin,
            ..Grant::default()
        }
    }

    /// Every caller of a server that asks for no token.
    pub fn anonymous() -> Self {
        Self {
            name: "anonymous".into(),
            grant: Self::everything(),
            token: None,
        }
    }

    pub fn has_namespace(&self, name: &str) -> bool {
        includes(&self.grant.namespaces, name)
    }

    pub fn has_queue(&self, name: &str) -> bool {
        includes(&self.grant.queues, name)
    }

    pub fn is_unlimited(&self) -> bool {
        self.grant.namespaces.is_none() && self.grant.queues.is_none()
    }

    pub fn check(&self, permission: Permission) -> Result<(), Rejection> {
        let (name, role, roles) = (&self.name, self.grant.role, permission.roles());
        if roles.contains(&role) {
            return Ok(());
        }
        let roles: Vec<_> = roles.iter().map(|role| role.as_str()).collect();
        Err(Code::Forbidden.because(format!(
            "{name} has the role {role}, which may not {}; that takes the role {}",
            permission.wording(),
            roles.join(" or ")
        )))
    }

    pub fn check_namespace(&self, name: &str) -> Result<(), Rejection> {
        self.unless(self.has_namespace(name), || {
            format!("may not use the namespace {name:.100?}; name one of its own")
        })
    }

    pub fn check_queue(&self, name: &str) -> Result<(), Rejection> {
        self.unless(self.has_queue(name), || {
            format!("may not use the queue {name:.100?}")
        })
    }

    /// For what is reached by an id. The refusal does not say whose it is.
    pub fn check_item_of(&self, queue: Option<&str>) -> Result<(), Rejection> {
        let is_own = queue.map_or(self.grant.queues.is_none(), |it| self.has_queue(it));
        self.unless(is_own, || "this belongs to none of them".into())
    }

    pub fn check_whole_namespace(&self) -> Result<(), Rejection> {
        self.unless(self.grant.queues.is_none(), || {
            "this reaches beyond those queues".into()
        })
    }

    pub fn check_whole_server(&self) -> Result<(), Rejection> {
        self.unless(self.is_unlimited(), || {
            "this concerns the whole server".into()
        })
    }

    pub fn unless(&self, is_fine: bool, cause: impl FnOnce() -> String) -> Result<(), Rejection> {
        if is_fine {
            return Ok(());
        }
        let limits = [
            ("namespaces", &self.grant.namespaces),
            ("queues", &self.grant.queues),
        ];
        let limits: Vec<_> = limits
            .iter()
            .filter_map(|(what, names)| Some(format!("the {what} {:?}", names.as_ref()?)))
            .collect();
        Err(Code::Forbidden.because(format!(
            "{} is limited to {}, and {}",
            self.name,
            limits.join(" and "),
            cause()
        )))
    }

    /// Every protocol makes its requests here. One command that is not allowed refuses them all.
    pub fn request(
        &self,
        mode: Mode,
        commands: Vec<Result<Command, Rejection>>,
    ) -> Result<Request, Rejection> {
        let completes = |command: &Command| {
            matches!(
                command,
                Command::Finish {
                    outcome: Outcome::Complete(_),
                    ..
                }
            )
        };
        let hands_on = mode == Mode::Atomic && commands.iter().flatten().any(completes);
        for command in commands.iter().flatten() {
            let (permission, subject) = needs(command);
            self.check(match permission {
                Permission::Produce if hands_on => Permission::HandOn,
                other => other,
            })?;
            match subject {
                Subject::Queue(queue) => self.check_queue(queue)?,
                Subject::Item => {}
                Subject::Namespace => self.check_whole_namespace()?,
            }
        }
        let request = Request::new(self.name.clone(), mode, commands)?;
        Ok(request.only_in(self.grant.queues.clone()))
    }
}
