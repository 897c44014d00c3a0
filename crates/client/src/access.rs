//! Tokens, and who the client is.

use reqwest::Method;
use weirgate_api::{NewToken, Page, Session, SignInLink, Token};

use crate::{Client, Error};

impl Client {
    pub async fn tokens(&self) -> Result<Page<Token>, Error> {
        self.transport.get(&["tokens"])?.json().await
    }

    /// The answer is the only place where the secret appears.
    pub async fn create_token(&self, token: &NewToken) -> Result<Token, Error> {
        self.transport
            .post(&["tokens"], token)?
            .keyed()
            .json()
            .await
    }

    pub async fn revoke_token(&self, name: &str) -> Result<(), Error> {
        self.transport
            .call(Method::DELETE, &["tokens", name])?
            .keyed()
            .done()
            .await
    }

    /// The name, role and limits of this client's token.
    pub async fn session(&self) -> Result<Session, Error> {
        self.transport.get(&["session"])?.json().await
    }

    /// Opens the console once, with the rights of this client's token.
    pub async fn sign_in_link(&self) -> Result<SignInLink, Error> {
        self.transport
            .call(Method::POST, &["sign-in-links"])?
            .json()
            .await
    }
}
