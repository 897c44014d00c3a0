//! Saved searches. They are plain definitions, which the server reads when a filter names one.

use weirgate_api::{Json, SearchDefinition};

use crate::limits::Checked;
use crate::rejection::Code;

const MAX_SEARCH_BYTES: usize = 16 << 10;

pub(crate) fn check(search: &SearchDefinition) -> Checked {
    let refuse = |detail: &str| Err(Code::InvalidArgument.because(detail));
    let faults = search.faults.iter().map(|filter| &filter.search);
    let instances = search.instances.iter().map(|filter| &filter.search);
    let jobs = search.jobs.iter().map(|filter| &filter.search);
    let [named] = Vec::from_iter(faults.chain(instances).chain(jobs))[..] else {
        return refuse(
            "give a filter, such as faults = { queue = \"mail\" }: one of faults, instances and jobs",
        );
    };
    if named.is_some() {
        return refuse("a saved search cannot name another one");
    }
    if Json::of(search).expect("a search is JSON").text().len() > MAX_SEARCH_BYTES {
        return Err(Code::TooLarge.because("a search is over the limit of 16 KiB"));
    }
    Ok(())
}
