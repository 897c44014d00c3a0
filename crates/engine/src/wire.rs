//! How those parts of requests and answers that have no JSON form of their own travel between nodes.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// As a store keeps it.
fn as_text(row: impl minicbor::Encode<()>) -> String {
    BASE64_STANDARD.encode(minicbor::to_vec(row).expect("a vector takes any row"))
}

fn from_text<T: for<'a> minicbor::Decode<'a, ()>, E: Error>(text: String) -> Result<T, E> {
    let bytes = BASE64_STANDARD.decode(text).map_err(E::custom)?;
    minicbor::decode(&bytes).map_err(E::custom)
}

pub(crate) mod rows {
    use std::sync::Arc;

    use super::*;
    use crate::Due;

    pub fn serialize<S: Serializer>(rows: &[Due], to: S) -> Result<S::Ok, S::Error> {
        as_text(rows).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<[Due]>, D::Error> {
        from_text(String::deserialize(from)?).map(Vec::into)
    }
}

/// Without its payload, which the delivery has too.
pub(crate) mod leased_job {
    use std::sync::Arc;

    use super::*;
    use crate::queue::Job;

    pub fn serialize<S: Serializer>(job: &Job, to: S) -> Result<S::Ok, S::Error> {
        let bare = Job {
            payload: None,
            ..job.clone()
        };
        as_text(bare).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<Job>, D::Error> {
        from_text(String::deserialize(from)?).map(Arc::new)
    }
}

pub(crate) mod definition {
    use weirgate_api::{Definition, DefinitionKind, Json};

    use super::*;

    pub fn serialize<S: Serializer>(definition: &Definition, to: S) -> Result<S::Ok, S::Error> {
        (definition.kind(), definition).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Definition, D::Error> {
        let (kind, stated) = <(DefinitionKind, Json)>::deserialize(from)?;
        kind.read(&*stated.0).map_err(Error::custom)
    }
}

/// The owner reads the file again.
pub(crate) mod deployment {
    use super::*;
    use crate::Deployment;

    pub fn serialize<S: Serializer>(it: &Deployment, to: S) -> Result<S::Ok, S::Error> {
        (&it.file, &it.model.id, BASE64_STANDARD.encode(&it.xml)).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Deployment, D::Error> {
        let (file, process, xml) = <(String, String, String)>::deserialize(from)?;
        let xml = BASE64_STANDARD.decode(xml).map_err(Error::custom)?;
        let mut models = weirgate_model::read(&xml).into_iter().flatten();
        let model = models.find(|model| *model.id == *process);
        let unread = || Error::custom(format!("{file:?} does not give the process {process:?}"));
        Ok(Deployment {
            model: model.ok_or_else(unread)?.into(),
            xml: xml.into(),
            file,
        })
    }
}
