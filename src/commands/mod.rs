//! One file for each command or group of commands.

mod activity;
mod alerts;
mod apply;
mod audit;
mod backup;
mod bench;
mod blackouts;
mod channels;
mod check;
mod config;
mod console;
mod definitions;
mod demo;
mod doctor;
mod enqueue;
mod eval;
mod events;
mod faults;
mod groups;
mod import;
mod instances;
mod jobs;
mod links;
mod message;
mod namespaces;
mod nodes;
mod pause;
mod policies;
mod processes;
mod publish;
mod queues;
mod records;
mod recover;
mod recoveries;
mod repairs;
mod restore;
mod run;
mod schedules;
mod searches;
mod serve;
mod start;
mod subscriptions;
mod tokens;
mod upcoming;
mod watches;
mod watermarks;
mod why;
mod work;

use anyhow::Result;

use crate::connection::Connection;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    Serve(serve::Serve),
    Demo(demo::Demo),
    Console(console::Console),
    Check(check::Check),
    Run(run::Run),
    Eval(eval::Eval),
    Apply(apply::Apply),
    Export(definitions::Export),
    Start(start::Start),
    Message(message::Message),
    Enqueue(enqueue::Enqueue),
    Publish(publish::Publish),
    Work(work::Work),
    Why(why::Why),
    Doctor(doctor::Doctor),
    Activity(activity::Activity),
    Recover(recover::Recover),
    Abort(recover::Abort),
    Pause(pause::Pause),
    Resume(pause::Resume),
    Pauses(pause::Pauses),
    #[command(subcommand)]
    Queues(queues::Queues),
    #[command(subcommand)]
    Jobs(jobs::Jobs),
    #[command(subcommand)]
    Processes(processes::Processes),
    #[command(subcommand)]
    Instances(instances::Instances),
    #[command(subcommand)]
    Records(records::Records),
    #[command(subcommand)]
    Events(events::Events),
    #[command(subcommand)]
    Faults(faults::Faults),
    #[command(subcommand)]
    Policies(policies::Policies),
    #[command(subcommand)]
    Links(links::Links),
    #[command(subcommand)]
    Searches(searches::Searches),
    #[command(subcommand)]
    Recoveries(recoveries::Recoveries),
    #[command(subcommand)]
    Schedules(schedules::Schedules),
    #[command(subcommand)]
    Subscriptions(subscriptions::Subscriptions),
    #[command(subcommand)]
    Blackouts(blackouts::Blackouts),
    #[command(subcommand)]
    Audit(audit::Audit),
    Upcoming(upcoming::Upcoming),
    #[command(subcommand)]
    Channels(channels::Channels),
    #[command(subcommand)]
    Alerts(alerts::Alerts),
    #[command(subcommand)]
    Config(config::Config),
    #[command(subcommand)]
    Nodes(nodes::Nodes),
    #[command(subcommand)]
    Namespaces(namespaces::Namespaces),
    #[command(subcommand)]
    Tokens(tokens::Tokens),
    Backup(backup::Backup),
    Restore(restore::Restore),
    Bench(bench::Bench),
}

impl Command {
    pub async fn run(self, connection: &Connection, output: Output) -> Result<()> {
        let client = || connection.client();
        match self {
            Self::Serve(command) => command.run(connection).await,
            Self::Demo(command) => command.run().await,
            Self::Console(command) => command.run(&client()?, output).await,
            Self::Check(command) => command.run(output),
            Self::Run(command) => command.run(output),
            Self::Eval(command) => command.run(),
            Self::Apply(command) => command.run(&client()?, output).await,
            Self::Export(command) => command.run(&client()?, output).await,
            Self::Audit(command) => command.run(&client()?, output).await,
            Self::Pause(command) => command.run(connection, output).await,
            Self::Resume(command) => command.run(connection, output).await,
            Self::Pauses(command) => command.run(&client()?, output).await,
            Self::Start(command) => command.run(&client()?, output).await,
            Self::Message(command) => command.run(&client()?, output).await,
            Self::Enqueue(command) => command.run(&client()?, output).await,
            Self::Publish(command) => command.run(&client()?, output).await,
            Self::Records(command) => command.run(&client()?, output).await,
            Self::Events(command) => command.run(&client()?, output).await,
            Self::Work(command) => command.run(connection, output).await,
            Self::Why(command) => command.run(&client()?, output).await,
            Self::Doctor(command) => command.run(connection, output).await,
            Self::Activity(command) => command.run(&client()?, output).await,
            Self::Queues(command) => command.run(&client()?, output).await,
            Self::Jobs(command) => command.run(&client()?, output).await,
            Self::Processes(command) => command.run(&client()?, output).await,
            Self::Instances(command) => command.run(&client()?, output).await,
            Self::Faults(command) => command.run(&client()?, output).await,
            Self::Policies(command) => command.run(&client()?, output).await,
            Self::Links(command) => command.run(&client()?, output).await,
            Self::Searches(command) => command.run(&client()?, output).await,
            Self::Recover(command) => command.run(&client()?, output).await,
            Self::Abort(command) => command.run(&client()?, output).await,
            Self::Recoveries(command) => command.run(&client()?, output).await,
            Self::Schedules(command) => command.run(&client()?, output).await,
            Self::Subscriptions(command) => command.run(&client()?, output).await,
            Self::Blackouts(command) => command.run(&client()?, output).await,
            Self::Upcoming(command) => command.run(&client()?, output).await,
            Self::Channels(command) => command.run(&client()?, output).await,
            Self::Alerts(command) => command.run(&client()?, output).await,
            Self::Config(command) => command.run(connection, output).await,
            Self::Nodes(command) => command.run(connection, output).await,
            Self::Namespaces(command) => command.run(&client()?, output).await,
            Self::Tokens(command) => command.run(connection, output).await,
            Self::Backup(command) => command.run(connection, output).await,
            Self::Restore(command) => command.run(output).await,
            Self::Bench(command) => command.run(connection, output).await,
        }
    }
}
