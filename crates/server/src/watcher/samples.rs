//! Deleting the samples that no chart reaches any more.

use std::time::Duration;

use super::insist;
use crate::hosted::Hosted;

const INTERVAL: Duration = Duration::from_secs(60);

pub(super) async fn trim(namespace: &Hosted) {
    loop {
        tokio::time::sleep(INTERVAL).await;
        let delete = || async { Ok(namespace.rows.delete_old_samples(namespace.now()).await?) };
        insist(namespace, "old samples", delete).await;
    }
}
