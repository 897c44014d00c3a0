//! Keeping a data folder off network file systems, where SQLite's locks and shared memory do not hold.

use std::path::Path;

use crate::error::{Result, StoreError};

const NETWORK: &[&str] = &[
    "afs",
    "beegfs",
    "ceph",
    "cifs",
    "gfs2",
    "gpfs",
    "lustre",
    "nfs",
    "nfs4",
    "ocfs2",
    "smb3",
    "fuse.ceph-fuse",
    "fuse.gcsfuse",
    "fuse.glusterfs",
    "fuse.juicefs",
    "fuse.rclone",
    "fuse.s3fs",
    "fuse.sshfs",
];

pub(super) fn refuse_network(folder: &Path) -> Result<()> {
    let (Ok(stat), Ok(mounts)) = (
        rustix::fs::stat(folder),
        std::fs::read("/proc/self/mountinfo"),
    ) else {
        return Ok(());
    };
    let (major, minor) = (
        rustix::fs::major(stat.st_dev),
        rustix::fs::minor(stat.st_dev),
    );
    match network_kind(
        &String::from_utf8_lossy(&mounts),
        &format!("{major}:{minor}"),
    ) {
        Some(kind) => Err(StoreError::Unusable(format!(
            "the data folder {} is on a network file system ({kind}), where SQLite can lose data; \
             use a local disk, or PostgreSQL with --store postgres://…, which also lets several servers share the work",
            folder.display()
        ))),
        None => Ok(()),
    }
}

/// In a line of `mountinfo` the device is the third field, and the type follows a lone hyphen.
fn network_kind<'a>(mounts: &'a str, device: &str) -> Option<&'a str> {
    let mount = (mounts.lines()).find(|line| line.split(' ').nth(2) == Some(device))?;
    let kind = mount.split_once(" - ")?.1.split(' ').next()?;
    NETWORK.contains(&kind).then_some(kind)
}

#[test]
fn the_type_of_the_folders_own_mount_decides() {
    let mounts = "25 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n\
                  61 25 0:52 / /srv/our\\040-\\040share rw shared:33 master:2 - nfs4 filer:/export rw,vers=4.2\n\
                  62 61 0:53 / /srv/nfs rw - tmpfs nfs rw\n\
                  63 25 0:5 / /mnt rw - fuse.sshfs ann@host: rw\n";
    let kinds = ["8:1", "0:52", "0:53", "0:5", "0:99"].map(|device| network_kind(mounts, device));
    assert_eq!(kinds, [None, Some("nfs4"), None, Some("fuse.sshfs"), None]);
}
