//! The release's commands, flags, exit statuses and JSON fields.

use std::collections::BTreeSet;

use serde_json::Value;

use super::released;

#[test]
fn every_flag_is_accepted() {
    let folder = released(1);
    // The arguments before `--help` are parsed, and then nothing is done.
    let accepts =
        |command: &str, flag: &str| folder.run(&format!("{command} {flag} --help")).status == 0;
    for line in (folder.text("flags.txt") + &released(2).text("flags.txt")).lines() {
        let mut words = line.split(' ');
        let command = words.next().unwrap();
        for flag in words.chain(["-h"]) {
            assert!(accepts(command, flag), "{command} {flag}");
        }
        assert!(!accepts(command, "--unknown"));
    }
    assert!(!accepts("build", "--json=1") && !accepts("build", "--seed"));
}

/// Adds a line such as `.levels[].file text` for each type that `value` and its parts satisfy.
fn describe(value: &Value, path: &str, fields: &mut BTreeSet<String>) {
    let kinds: &[&str] = match value {
        Value::Null => &[],
        Value::Bool(_) => &["flag"],
        Value::Number(number) if number.is_f64() => &["number"],
        Value::Number(_) => &["integer", "number"],
        Value::String(_) => &["text"],
        Value::Array(items) => {
            items.iter().for_each(|item| describe(item, &format!("{path}[]"), fields));
            &["list"]
        }
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| describe(it, &format!("{path}.{key}"), fields));
            &["object"]
        }
    };
    fields.extend(kinds.iter().chain(&["any"]).map(|kind| format!("{path} {kind}")));
}

/// A shell script stands in for the game.
#[cfg(unix)]
#[test]
fn every_command_ends_as_it_did_and_reports_the_same_fields() {
    [1, 2].map(released).iter().for_each(assert_same_reports);
}

#[cfg(unix)]
fn assert_same_reports(folder: &crate::support::Folder) {
    folder.script("game", "echo 'Tape 001 [00:01]: (00:00.001 / 0.10 %) - solved.'");
    for case in folder.text("reports.txt").split("$ ").skip(1) {
        let mut lines = case.trim_end().lines();
        let command = lines.next().unwrap();
        let run = folder.run(command);
        assert_eq!(format!("status {}", run.status), lines.next().unwrap(), "{command}\n{run:?}");
        let mut fields = BTreeSet::new();
        for report in run.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            describe(&report, "", &mut fields);
        }
        // A level that has since gained a proof has no reasons to list.
        let is_proved = run.stdout.contains(r#""verdict":"proved""#);
        let is_kept = |it: &str| fields.contains(it) || (is_proved && it.contains(".reasons[]"));
        let lost: Vec<_> = lines.filter(|field| !is_kept(field)).collect();
        assert!(lost.is_empty(), "`{command}` no longer reports {lost:#?}");
    }
}
