use weirgate_model::read;

use crate::{compiled, extended, flow, model, refused};

fn named(name: &str, encoding: &str) -> String {
    format!(
        "<?xml version='1.0' encoding='{encoding}'?>{}",
        model(&format!("<task id='t' name='{name}'/>"), "")
    )
}

fn one_byte_each(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn encodings_are_decoded() {
    let utf16 = format!("\u{feff}{}", named("é€", "UTF-16"));
    let files = [
        named("é€", "utf-8").into_bytes(),
        format!("\u{feff}{}", named("é€", "UTF-8")).into_bytes(),
        named("é€", "UTF-16").into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        one_byte_each(&named("é\u{80}", "windows-1252")),
        one_byte_each(&named("é&#8364;", "ISO-8859-1")),
    ];
    for file in files {
        assert_eq!(
            compiled(file).element("t").unwrap().name.as_deref(),
            Some("é€")
        );
    }
}

#[test]
fn prefixes_do_not_matter() {
    let file = "<x:definitions xmlns:x='http://www.omg.org/spec/BPMN/20100524/MODEL'>
        <x:process id='1 p' isExecutable='true'><x:startEvent id='a:s'/><x:endEvent id='e'/>
        <x:sequenceFlow id='f' sourceRef='a:s' targetRef='x:e'/></x:process></x:definitions>";
    let process = compiled(file);
    assert_eq!(
        (&*process.id, process.flows[0].target),
        ("1 p", process.by_id["e"])
    );
}

#[test]
fn unreadable_files_are_refused_with_a_line() {
    refused(
        one_byte_each(&named("é", "UTF-8")),
        &["line 2: the file is not valid UTF-8"],
    );
    refused(
        named("a", "klingon"),
        &["the encoding \"klingon\" is unknown"],
    );
    refused("", &["line 1: the file is not well-formed XML"]);
    refused("<a>\n<b>", &["line 2: the file is not well-formed XML"]);
    refused(
        model("<task id=x/>", ""),
        &["line 2: the file is not well-formed XML"],
    );
    refused(
        model("<task>", "").replace('\n', "\r\n"),
        &["line 3: the file is not well-formed XML"],
    );
    refused(
        "\n<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>",
        &["line 2: a model may not have a DOCTYPE"],
    );
    refused("<html/>", &["is not BPMN 2.0"]);
    refused(
        "<definitions xmlns='https://www.omg.org/spec/DMN/20191111/MODEL/'/>",
        &["DMN files are not supported yet"],
    );
}

#[test]
fn a_damaged_file_is_read_or_refused_with_a_reason() {
    let body = extended("serviceTask", "é", "<z:taskDefinition type='=a + \"b\"'/>")
        + "<subProcess id='u'><startEvent id='i'/></subProcess><exclusiveGateway id='g'/>"
        + &flow("g", "u", "=x > 1");
    let sound = model(&body, "").into_bytes();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut file = sound.clone();
        let [at, from] = [(); 2].map(|()| random.usize(..sound.len() - 8));
        file.splice(
            at..at + random.usize(..8),
            sound[from..from + random.usize(..8)].to_vec(),
        );
        match read(&file) {
            Ok(processes) => assert!(processes[0].start.is_some()),
            Err(problems) => assert!(problems[0].line > 0 && problems[0].column > 0),
        }
    }
}
