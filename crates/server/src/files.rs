//! Turns the files that users apply into commands, or into every problem with its place.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use weirgate_api::{BlackoutDefinition, Definition, FileProblem, QueueDefinition};
use weirgate_engine::definitions::Source;
use weirgate_engine::{Code, Command, Deployment};

use crate::http::Refusal;
use crate::parsing::with_suggestion;

/// Each process keeps a copy of its file.
const MAX_DEPLOYED_BYTES: usize = 128 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Definitions {
    #[serde(default)]
    queues: BTreeMap<Spanned<String>, QueueDefinition>,
    #[serde(default)]
    blackouts: BTreeMap<Spanned<String>, BlackoutDefinition>,
}

/// The problems of a file: definitions if its name ends in `.toml`, otherwise BPMN.
pub fn check(name: &str, bytes: &[u8]) -> Vec<FileProblem> {
    read(name, bytes).err().unwrap_or_default()
}

pub(crate) fn commands(files: &[(String, impl AsRef<[u8]>)]) -> Result<Vec<Command>, Refusal> {
    if files.is_empty() {
        return Err(Code::InvalidArgument
            .because("there is no file; send each as a part with its file name")
            .into());
    }
    let (mut commands, mut problems, mut defined_in) = (Vec::new(), Vec::new(), BTreeMap::new());
    let mut deployed_bytes = 0;
    for (file, bytes) in files {
        for command in read(file, bytes.as_ref())
            .map_err(|found| problems.extend(found))
            .unwrap_or_default()
        {
            let name = match &command {
                Command::Deploy(deployment) => {
                    deployed_bytes += deployment.xml.len();
                    format!("the process {:?}", deployment.model.id)
                }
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
    Ok(commands)
}

fn read(name: &str, bytes: &[u8]) -> Result<Vec<Command>, Vec<FileProblem>> {
    let commands = match name.to_ascii_lowercase().ends_with(".toml") {
        true => read_definitions(name, bytes),
        false => read_model(name, bytes),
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

fn read_definitions(name: &str, bytes: &[u8]) -> Result<Vec<Command>, Vec<FileProblem>> {
    let text = weirgate_model::decode(bytes).map_err(|problem| vec![placed(name, &problem)])?;
    let problem_at = |offset: usize, message: String| {
        let before = &text[..text.floor_char_boundary(offset)];
        let (line, column) = (
            before.matches('\n').count() + 1,
            before.chars().rev().take_while(|c| *c != '\n').count() + 1,
        );
        FileProblem {
            file: name.into(),
            line: line as u32,
            column: column as u32,
            message,
        }
    };
    let definitions: Definitions = toml::from_str(&text).map_err(|error| {
        vec![problem_at(
            error.span().map_or(0, |span| span.start),
            with_suggestion(error.message()),
        )]
    })?;
    let (mut commands, mut problems) = (Vec::new(), Vec::new());
    let queues = definitions
        .queues
        .into_iter()
        .map(|(name, queue)| (name, Definition::Queue(queue)));
    let blackouts = definitions
        .blackouts
        .into_iter()
        .map(|(name, blackout)| (name, Definition::Blackout(blackout)));
    for (defined, definition) in queues.chain(blackouts) {
        let (kind, source) = (
            definition.kind().singular(),
            Source::File {
                name: name.into(),
                overwrite: false,
            },
        );
        let command = Command::Define {
            name: defined.get_ref().clone(),
            definition,
            source,
        };
        match command.check() {
            Ok(()) => commands.push(command),
            Err(rejection) if problems.len() < 100 => {
                problems.push(problem_at(
                    defined.span().start,
                    format!("{kind} {:.60}: {rejection}", defined.get_ref()),
                ));
            }
            Err(_) => break,
        }
    }
    problems.sort_by_key(|problem| problem.line);
    if problems.is_empty() {
        Ok(commands)
    } else {
        Err(problems)
    }
}
