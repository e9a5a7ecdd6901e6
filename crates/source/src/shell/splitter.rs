//! Cuts a command line into its simple commands.

use std::iter::Peekable;
use std::str::Chars;

use super::{OutputFile, SimpleCommand, Then};

pub(super) fn split(line: &str) -> Vec<SimpleCommand> {
    let mut splitter = Splitter {
        rest: line.chars().peekable(),
        commands: Vec::new(),
        command: SimpleCommand::default(),
        word: String::new(),
        word_use: WordUse::Argument,
        here_documents: Vec::new(),
    };
    while let Some(character) = splitter.rest.next() {
        splitter.take(character);
    }
    splitter.end_command(Then::Next);
    splitter.commands
}

/// What the word that is being read is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum WordUse {
    #[default]
    Argument,
    OutputFile {
        appends: bool,
    },
    HereDocumentEnd,
    Ignored,
}

struct Splitter<'a> {
    rest: Peekable<Chars<'a>>,
    commands: Vec<SimpleCommand>,
    command: SimpleCommand,
    word: String,
    word_use: WordUse,
    /// The here-documents that begin after this line: the index of each one's command, and its closing line.
    here_documents: Vec<(usize, String)>,
}

impl Splitter<'_> {
    fn take(&mut self, character: char) {
        match character {
            '\\' => self.word.extend(self.rest.next().filter(|escaped| *escaped != '\n')),
            '\'' => self.word.extend(self.rest.by_ref().take_while(|quoted| *quoted != '\'')),
            '"' => self.read_double_quoted(),
            '#' if self.word.is_empty() => while self.rest.next_if(|next| *next != '\n').is_some() {},
            ' ' | '\t' | '(' | ')' => self.end_word(),
            '&' if self.skip('&') => self.end_command(Then::And),
            '&' if self.skip('>') => self.redirect_output(),
            '&' => self.end_command(Then::Background),
            '|' if self.skip('|') => self.end_command(Then::Or),
            '|' => self.end_command(Then::Pipe),
            ';' => self.end_command(Then::Next),
            '>' if self.skip('&') => self.redirect(WordUse::Ignored),
            '>' => self.redirect_output(),
            '<' => self.redirect_input(),
            '\n' => {
                self.end_command(Then::Next);
                self.read_waiting_here_documents();
            }
            other => self.word.push(other),
        }
    }

    fn skip(&mut self, expected: char) -> bool {
        self.rest.next_if_eq(&expected).is_some()
    }

    fn read_double_quoted(&mut self) {
        while let Some(character) = self.rest.next().filter(|character| *character != '"') {
            let escaped = self.rest.next_if(|next| character == '\\' && matches!(next, '"' | '\\' | '$' | '`'));
            self.word.push(escaped.unwrap_or(character));
            // A here-document inside `"$(…)"` may hold quotes of its own.
            if character == '\n'
                && let Some((_, closing)) = self.word.strip_prefix("$(cat").and_then(|rest| rest.split_once("<<"))
                && closing.lines().count() == 1
            {
                let closing = closing.trim_matches(|c: char| c.is_whitespace() || c == '\'').to_owned();
                let document = self.read_here_document(&closing);
                self.word.extend([&document, &closing, "\n"]);
            }
        }
    }

    fn read_waiting_here_documents(&mut self) {
        for (index, closing) in std::mem::take(&mut self.here_documents) {
            let document = self.read_here_document(&closing);
            if let Some(command) = self.commands.get_mut(index) {
                command.here_document = Some(document);
            }
        }
    }

    fn read_here_document(&mut self, closing: &str) -> String {
        let mut document = String::new();
        while self.rest.peek().is_some() {
            let line: String = self.rest.by_ref().take_while(|character| *character != '\n').collect();
            if line.trim() == closing.trim_start_matches('-') {
                break;
            }
            document.extend([&line, "\n"]);
        }
        document
    }

    fn redirect_output(&mut self) {
        let appends = self.skip('>');
        self.redirect(WordUse::OutputFile { appends });
    }

    fn redirect_input(&mut self) {
        let word_use = match (self.skip('<'), self.skip('<') || self.skip('&')) {
            (_, true) => WordUse::Ignored,
            (true, false) => {
                self.skip('-');
                WordUse::HereDocumentEnd
            }
            // A file on standard input is read, just as an operand is.
            (false, false) => WordUse::Argument,
        };
        self.redirect(word_use);
    }

    fn redirect(&mut self, word_use: WordUse) {
        // The digit in `2>` is no argument.
        if self.word.bytes().all(|byte| byte.is_ascii_digit()) {
            self.word.clear();
        }
        self.end_word();
        self.word_use = word_use;
    }

    fn end_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let word = std::mem::take(&mut self.word);
        match std::mem::take(&mut self.word_use) {
            WordUse::Argument => self.command.words.push(word),
            WordUse::OutputFile { appends } => self.command.outputs.push(OutputFile { path: word, appends }),
            WordUse::HereDocumentEnd => self.here_documents.push((self.commands.len(), word)),
            WordUse::Ignored => {}
        }
    }

    fn end_command(&mut self, then: Then) {
        self.end_word();
        let command = std::mem::take(&mut self.command);
        if !command.words.is_empty() || !command.outputs.is_empty() {
            self.commands.push(SimpleCommand { then, ..command });
        }
    }
}
