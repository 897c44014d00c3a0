//! The catalog's tokens, sessions and sign-in links. Each is known by a hash of its secret.

use weirgate_engine::data::Cell::{Bytes, Int};

use crate::catalog::Store;
use crate::error::Result;

/// Of sessions and links together, for one holder. Past it, those that end first go.
const MAX_PASSES: i64 = 200;

#[derive(Debug, Clone)]
pub struct TokenEntry {
    pub name: String,
    pub created: i64,
    pub hash: Vec<u8>,
    /// What it may do, in the server's own words.
    pub terms: Vec<u8>,
}

impl Store {
    pub async fn tokens(&self) -> Result<Vec<TokenEntry>> {
        let sql = "SELECT key, created, hash, body FROM @tokens ORDER BY key";
        let rows = self.catalog.query(sql, &[]).await?;
        let entries = rows.iter().map(|row| TokenEntry {
            name: row[0].text(),
            created: row[1].int(),
            hash: row[2].bytes().into(),
            terms: row[3].bytes().into(),
        });
        Ok(entries.collect())
    }

    /// Returns the time of creation, or `None` if the name is in use.
    pub async fn add_token(&self, name: &str, hash: &[u8], terms: &[u8]) -> Result<Option<i64>> {
        let sql = "INSERT INTO @tokens (key, created, hash, body) VALUES ($1, NOW_MS, $2, $3) \
                   ON CONFLICT DO NOTHING RETURNING created";
        let cells = [Bytes(name.as_bytes()), Bytes(hash), Bytes(terms)];
        let rows = self.catalog.query(sql, &cells).await?;
        Ok(rows.first().map(|row| row[0].int()))
    }

    /// Says whether there was one.
    pub async fn delete_token(&self, name: &str) -> Result<bool> {
        let sql = "DELETE FROM @tokens WHERE key = $1 RETURNING key";
        let deleted = self.catalog.query(sql, &[Bytes(name.as_bytes())]).await?;
        Ok(!deleted.is_empty())
    }

    /// A pass is a session or a sign-in link. Adding one clears away those that have expired.
    pub async fn add_pass(
        &self,
        hash: &[u8],
        holder: &str,
        expires: i64,
        body: &[u8],
    ) -> Result<()> {
        let holder = holder.as_bytes();
        let sql = "DELETE FROM @passes WHERE expires <= NOW_MS OR (holder = $1 AND key NOT IN \
                   (SELECT key FROM @passes WHERE holder = $1 ORDER BY expires DESC LIMIT $2))";
        let cells = [Bytes(holder), Int(MAX_PASSES - 1)];
        self.catalog.query(sql, &cells).await?;
        let sql = "INSERT INTO @passes (key, holder, expires, body) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        let cells = [Bytes(hash), Bytes(holder), Int(expires), Bytes(body)];
        self.catalog.query(sql, &cells).await.map(drop)
    }

    /// The body of a pass that has not expired.
    pub async fn pass(&self, hash: &[u8]) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT body FROM @passes WHERE key = $1 AND expires > NOW_MS";
        self.body_of_pass(sql, hash).await
    }

    /// Also deletes it. Of several callers, only one gets it.
    pub async fn take_pass(&self, hash: &[u8]) -> Result<Option<Vec<u8>>> {
        let sql = "DELETE FROM @passes WHERE key = $1 AND expires > NOW_MS RETURNING body";
        self.body_of_pass(sql, hash).await
    }

    async fn body_of_pass(&self, sql: &str, hash: &[u8]) -> Result<Option<Vec<u8>>> {
        let rows = self.catalog.query(sql, &[Bytes(hash)]).await?;
        Ok(rows.first().map(|row| row[0].bytes().into()))
    }
}
