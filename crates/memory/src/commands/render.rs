//! Facts on a terminal.

use wb_cli::{Line, Output, Tone, table, when};
use wb_core::{SourceRef, Validity};

use crate::{CheckedEvidence, Fact, Id, Kind, Status};

const ID_SHOWN: usize = 8;

/// Prints an id, and the lines in a column beside it.
pub fn beside(id: &Id, lines: impl IntoIterator<Item = Line>, out: &mut Output) {
    let width = out.width() - ID_SHOWN - 2;
    for (index, line) in lines.into_iter().flat_map(|line| line.wrap(width)).enumerate() {
        let margin = if index == 0 { Line::new().accent(short(id)) } else { Line::from(" ".repeat(ID_SHOWN)) };
        out.line(margin.plain("  ").join(line));
    }
}

pub fn facts(facts: &[Fact], out: &mut Output) {
    for fact in facts {
        out.emit(fact, |out| beside(&fact.id, summary(fact), out));
    }
}

pub fn in_full(fact: &Fact, with_citations: bool, out: &mut Output) {
    let labelled = |label: &str, words: Vec<String>| {
        (!words.is_empty()).then(|| Line::new().faint(format!("{label} ")).plain(words.join(", ")))
    };
    let details = &fact.details;
    let mut times: Vec<_> = details.happened_start.into_iter().chain(details.happened_end).map(when::minute).collect();
    times.dedup();
    let usage = fact.last_used_at.map(|time| {
        Line::new().faint(format!(
            "used {}, last {}",
            table::count(fact.uses, "time"),
            when::ago(time, wb_store::now())
        ))
    });
    let more = [
        labelled("supersedes", fact.supersedes.iter().map(|id| short(id).to_owned()).collect()),
        labelled("happened", times.chunks(2).map(|span| span.join(" to ")).collect()),
        labelled("with", details.participants.clone()),
        labelled("tags", details.tags.clone()),
        usage,
    ];
    let citations = fact.evidence.iter().filter(|_| with_citations);
    let citations = citations.map(|one| citation(&one.source_ref, one.validity, one.message.as_deref()));
    beside(&fact.id, summary(fact).into_iter().chain(more.into_iter().flatten()).chain(citations), out);
}

pub fn checked_evidence(checked_evidence: &CheckedEvidence, out: &mut Output) {
    out.blank();
    out.line(citation(&checked_evidence.id, checked_evidence.validity, checked_evidence.message.as_deref()));
    let width = out.width() - 2;
    for line in checked_evidence.text.iter().flat_map(|text| text.lines()).flat_map(|line| Line::from(line).wrap(width))
    {
        out.line(Line::from("  ").join(line));
    }
}

fn citation(source: &SourceRef, validity: Validity, message: Option<&str>) -> Line {
    let line = Line::new().toned(validity.into(), validity).plain(" ").accent(source);
    line.faint(message.map(|message| format!(": {message}")).unwrap_or_default())
}

fn summary(fact: &Fact) -> Vec<Line> {
    let is_superseded = fact.status == Status::Superseded;
    let mut lines = vec![Line::new().toned(if is_superseded { Tone::Faint } else { Tone::Plain }, &fact.statement)];
    // After the statement, the text has one line for each of these facts, in this order.
    let others = fact.superseded_by.iter().chain(&fact.conflicts).zip(fact.text.lines().skip(1));
    for (id, line) in others {
        let relation = if is_superseded { "superseded by" } else { "conflicts with" };
        let statement = line.split_once(": ").map_or(line, |(_, statement)| statement);
        lines
            .push(Line::new().toned(Tone::Warning, relation).plain(" ").accent(short(id)).plain(": ").plain(statement));
    }
    lines.extend(fact.details.projects.iter().map(|project| Line::new().faint(format!("only in {project}"))));
    let evidence = match (fact.evidence.len(), fact.currentness) {
        (0, _) => Line::new().faint("no evidence"),
        (_, Validity::Current) => Line::new().faint("evidence holds"),
        (_, Validity::Stale) => Line::new().toned(Tone::Warning, "evidence has changed"),
        (_, Validity::Invalid) => Line::new().toned(Tone::Bad, "evidence is gone or can't be checked"),
    };
    let age = when::ago(fact.time, wb_store::now());
    let remarks = [(fact.kind == Kind::Event).then_some("event"), fact.pinned.then_some("pinned"), Some(&age)];
    lines.push(evidence.faint(remarks.into_iter().flatten().flat_map(|remark| [" · ", remark]).collect::<String>()));
    lines
}

fn short(id: &Id) -> &str {
    &id.as_str()[..ID_SHOWN]
}
