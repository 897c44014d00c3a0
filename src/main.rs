//! The `weirgate` command line.

mod action;
mod commands;
mod connection;
mod failure;
mod fault_filter;
mod import;
mod input;
mod lines;
mod listing;
mod logs;
mod output;
mod signals;
mod spreadsheet;
mod text;
mod trace_parent;
mod when;
mod work_filter;

use std::process::ExitCode;

use clap::Parser;
use weirgate_server::LogFormat;

use crate::commands::Command;
use crate::connection::Connection;
use crate::output::Output;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs BPMN processes, jobs and queues durably
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  weirgate demo\n\n\
    Exit status: 0 fine, 1 refused or problems found, 2 wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    connection: Connection,
}

#[tokio::main]
async fn main() -> ExitCode {
    let Cli {
        command,
        output,
        connection,
    } = Cli::parse();
    // A server's settings say how it logs.
    if !matches!(command, Command::Serve(_)) {
        logs::start(LogFormat::Text);
    }
    match command.run(&connection, output).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => failure::report(&error, output),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn check_examples(command: &clap::Command) {
        let help = command
            .get_after_help()
            .map(ToString::to_string)
            .unwrap_or_default();
        let examples: Vec<_> = help
            .lines()
            .filter_map(|line| line.split_once(" weirgate "))
            .collect();
        assert!(
            !examples.is_empty(),
            "{} has no example",
            command.get_name()
        );
        for (_, example) in examples {
            let words = shlex::split(&format!("weirgate {example}")).unwrap();
            let words = words.into_iter().take_while(|word| word != ">");
            if let Err(error) = Cli::try_parse_from(words) {
                panic!("{example}: {error}");
            }
        }
        command.get_subcommands().for_each(check_examples);
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        Cli::command().debug_assert();
        check_examples(&Cli::command());
    }
}
