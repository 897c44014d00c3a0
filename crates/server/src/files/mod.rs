//! Turns the files that users apply into commands, or into every problem with its place.

mod definitions;
mod holidays;

use std::collections::BTreeMap;
use std::sync::Arc;

use weirgate_api::{Definition, FileProblem};
use weirgate_engine::{Code, Command, Deployment};

pub use self::holidays::calendars_of;
use crate::http::Refusal;

/// Each process keeps a copy of its file.
const MAX_DEPLOYED_BYTES: usize = 128 << 20;

const DEFINITIONS: &str = ".toml";
const CALENDAR: &str = ".ics";

/// Contents by name.
type Files<'a> = BTreeMap<&'a str, &'a [u8]>;

fn by_name(files: &[(String, impl AsRef<[u8]>)]) -> Files<'_> {
    let files = files.iter();
    files
        .map(|(name, bytes)| (&**name, bytes.as_ref()))
        .collect()
}

fn ends_in(name: &str, extension: &str) -> bool {
    name.to_ascii_lowercase().ends_with(extension)
}

/// The problems of each file: definitions if its name ends in `.toml`, a calendar for `.ics`, otherwise BPMN.
pub fn check(files: &[(String, Vec<u8>)]) -> Vec<FileProblem> {
    let all = by_name(files);
    let problems = |(name, bytes): (&&str, &&[u8])| read(name, bytes, &all).err();
    all.iter().filter_map(problems).flatten().collect()
}

pub(crate) fn commands(files: &[(String, impl AsRef<[u8]>)]) -> Result<Vec<Command>, Refusal> {
    if files.is_empty() {
        return Err(Code::InvalidArgument
            .because("there is no file; send each as a part with its file name")
            .into());
    }
    let (mut commands, mut problems, mut defined_in) = (Vec::new(), Vec::new(), BTreeMap::new());
    let (mut deployed_bytes, all) = (0, by_name(files));
    for (file, bytes) in files {
        for command in read(file, bytes.as_ref(), &all)
            .map_err(|found| problems.extend(found))
            .unwrap_or_default()
        {
            let name = match &command {
                Command::Deploy(deployment) => {
                    deployed_bytes += deployment.xml.len();
                    format!("the process {:?}", deployment.model.id)
                }
                Command::Define {
                    name,
                    definition: weirgate_api::Definition::Process(_),
                    ..
                } => format!("the table [processes.{name}]"),
                Command::Define {
                    name, definition, ..
                } => format!("the {} {name:?}", definition.kind().singular()),
                _ => unreachable!("files define only processes and definitions"),
            };
            if let Some(earlier) = defined_in.insert(name.clone(), file) {
                problems.push(FileProblem {
                    file: file.clone(),
                    line: 1,
                    column: 1,
                    message: format!("{name} is also in {earlier}"),
                });
            }
            commands.push(command);
        }
    }
    if !problems.is_empty() {
        let listed: Vec<_> = problems.iter().take(20).map(ToString::to_string).collect();
        return Err(Refusal {
            rejection: Code::InvalidArgument.because(listed.join("\n")),
            problems,
        });
    }
    if deployed_bytes > MAX_DEPLOYED_BYTES {
        let detail = format!(
            "each process keeps its whole file, and these need over {} MiB; split the files",
            MAX_DEPLOYED_BYTES >> 20
        );
        return Err(Code::TooLarge.because(detail).into());
    }
    commands.sort_by_key(names_others);
    Ok(commands)
}

/// Such a definition comes after the others, since what it names must be there.
fn names_others(command: &Command) -> bool {
    let Command::Define { definition, .. } = command else {
        return false;
    };
    match definition {
        Definition::Alert(_) | Definition::Policy(_) => true,
        Definition::Schedule(schedule) => schedule.action.recover.is_some(),
        _ => false,
    }
}

fn read(name: &str, bytes: &[u8], all: &Files) -> Result<Vec<Command>, Vec<FileProblem>> {
    let commands = if ends_in(name, DEFINITIONS) {
        definitions::read(name, bytes, all)
    } else if ends_in(name, CALENDAR) {
        // It is read for the blackout that names it.
        Ok(Vec::new())
    } else {
        read_model(name, bytes)
    };
    commands.map_err(|mut problems| {
        // A syntax error comes alone, and the parsers' words for this invisible one mislead.
        if let [problem] = &mut problems[..]
            && character_at(problem, bytes) == Some('\u{a0}')
        {
            problem.message = "there is a no-break space here; type a plain space".into();
        }
        problems
    })
}

fn character_at(problem: &FileProblem, bytes: &[u8]) -> Option<char> {
    let text = weirgate_model::decode(bytes).ok()?;
    let line = text.lines().nth(problem.line.checked_sub(1)? as usize)?;
    line.chars().nth(problem.column.checked_sub(1)? as usize)
}

fn read_model(name: &str, bytes: &[u8]) -> Result<Vec<Command>, Vec<FileProblem>> {
    let processes = weirgate_model::read(bytes).map_err(|problems| {
        problems
            .iter()
            .map(|problem| placed(name, problem))
            .collect::<Vec<_>>()
    })?;
    let xml: Arc<[u8]> = bytes.into();
    let deploy = |process| {
        Command::Deploy(Deployment {
            file: name.into(),
            xml: xml.clone(),
            model: Arc::new(process),
        })
    };
    Ok(processes.into_iter().map(deploy).collect())
}

fn placed(file: &str, problem: &weirgate_model::Problem) -> FileProblem {
    FileProblem {
        file: file.into(),
        line: problem.line,
        column: problem.column,
        message: problem.message.clone(),
    }
}
