//! `records import`, with files as people save them.

use serde_json::json;

use crate::cli::column;
use crate::support::{Server, Shell};

const CLEAN: &str = "id,name,note\n007,Zoë,\"a, b; \"\"c\"\"\nd\"\n8,Bo,\n";

#[test]
fn csv_as_spreadsheets_save_it_gives_the_records_of_the_clean_file() {
    let server = Server::start();
    let shell = &server.shell;
    shell
        .feed("records import user -", CLEAN)
        .exits(0, "2 new or changed");
    assert_eq!(
        column(&shell.json("records list user"), "fields"),
        json!([{"id": "007", "name": "Zoë", "note": "a, b; \"c\"\nd"}, {"id": "8", "name": "Bo", "note": ""}])
    );
    let with = |delimiter| {
        CLEAN
            .replace(',', delimiter)
            .replace(&format!("a{delimiter}"), "a,")
    };
    let texts = [
        CLEAN.into(),
        CLEAN.trim_end().into(),
        with(";"),
        with("\t"),
        format!("sep=:\r\n{}", with(":")),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!(
            "Users, by name;;\nExported;today;\n;;\n\n{};;\n \n",
            with(";")
        ),
        ",id,name ,note,,\n,007, Zoë,\"a, b; \"\"c\"\"\nd\",,\n,,,,,\n,8,Bo,,,\n".into(),
        CLEAN.replace("8,", "id,name,note\n8,"),
        r#"{"id": "8", "note": "", "name": "Bo"}"#.to_owned()
            + "\r\n\r\n"
            + r#"{"id": "007", "name": "Zo\u00eb", "note": "a, b; \"c\"\nd"}"#,
    ];
    let utf16 = format!("\u{feff}{}", with("\t"));
    let utf16 = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        shell
            .feed("records import user -", file)
            .exits(0, "0 new or changed, 2 unchanged");
    }
    assert_eq!(
        column(&shell.json("events list"), "position"),
        json!(["1", "2"])
    );
}

#[test]
fn a_bad_file_is_refused_at_its_line_before_anything_is_sent() {
    let shell = Shell::new();
    let endless = format!("id,a\n1,\"{}", "x\n".repeat(3 << 20));
    let large = format!("id,a\n1,{}", "x".repeat(300 << 10));
    for (file, options, cause) in [
        (
            &b"id,a\r\n1,\"x\r\ny\"\r\n\r\n1,z"[..],
            "",
            "line 5: the id \"1\" is on line 2 too",
        ),
        (
            b"id,a\r1,x\r,y\r",
            "",
            "line 3: the id in the column \"id\" is empty",
        ),
        (
            b"Title\nid,a,a\n1,x,y",
            "",
            "line 2: the header has two columns \"a\"",
        ),
        (b"id,a\n1,x,y", "", "line 2: the row has 3 cells"),
        (b"id,a\n1", "", "line 2: the row has 1 cell,"),
        (
            b"id,,a\n1,x,y",
            "",
            "line 2: column 2 has a value, but no name",
        ),
        (b"id,a\n1,x\n2,Zo\xEB\n", "", "line 3: this is not UTF-8"),
        (b"id,\xE4\n1,x", "", "line 1: this is not UTF-8"),
        (
            b"id,a\n1,\"x\n2,y\n",
            "",
            "line 2: a quote is opened and never closed",
        ),
        (endless.as_bytes(), "", "line 2: the row is over 4 MiB"),
        (large.as_bytes(), "", "line 2: fields has"),
        (b"code;state\n1;ID\n2;WA", "", "out of: code, state"),
        (
            b"id,a\n1,5\nTotal,5\n,\n",
            "",
            "line 3: the last row looks like totals",
        ),
        (b"PK\x03\x04\0\0", "", "this is not CSV"),
        (b"id,a\n1,x", "--type b=number", "no column \"b\""),
        (b"id;a\n1;1,5", "--type a=number", "--decimal comma"),
        (b"id;a\n1;1.234", "--type a=number", "decimals or thousands"),
        (
            b"{\"id\": 1}\n{\"id\": \"1\"}",
            "",
            "line 2: the id \"1\" is on line 1 too",
        ),
        (
            b"{\"id\": 1}\n{\"key\": 2}",
            "",
            "line 2: there is no field \"id\"",
        ),
    ] {
        let line = format!("records import c - --dry-run {options}");
        shell
            .feed(&line, file)
            .exits(1, cause)
            .exits(1, "nothing was sent");
    }
}

#[test]
fn columns_get_the_types_that_are_asked_for_in_a_file_of_several_batches() {
    let server = Server::start();
    let shell = &server.shell;
    let rows = String::from_iter((0..10_001).map(|n| format!("{n};1,50;TRUE;[1];\n")));
    shell.write("c.csv", format!("Serial;Price;Active;Tags;Cores\n{rows}"));
    let import = "records import c c.csv --id serial --decimal comma --type Price=number --type Active=boolean --type Tags=json --type Cores=number";
    shell
        .run(&format!("{import} --dry-run"))
        .exits(0, "Would import 10001 records");
    shell.run("records list c").exits(0, "No records");
    assert_eq!(shell.json(import)["changed"], 10_001);
    let fields = r#"{"Serial":"10000","Price":1.50,"Active":true,"Tags":[1],"Cores":null}"#;
    shell.run("records show c 10000").exits(0, fields);
}
