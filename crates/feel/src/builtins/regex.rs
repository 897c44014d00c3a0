//! Regular expressions whose work counts against the budget.
//!
//! One search is linear, but finding all matches may read the text once for each. The lazy DFA is
//! used directly because it tells how much it has read.

use regex_automata::hybrid::{self, dfa::DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures, pikevm};
use regex_automata::util::captures::Captures;
use regex_automata::util::iter::Searcher;
use regex_automata::{Anchored, Input, MatchKind, Span};
use regex_syntax::ast::ErrorKind;
use regex_syntax::hir::Hir;

use crate::EvalError;
use crate::limits::{Budget, MAX_COMPILED_PATTERN_BYTES, MAX_PATTERN_BYTES, MAX_PATTERN_NESTING};

const COMPILE_STEPS: usize = 500;
const COMPILE_STEPS_PER_BYTE: usize = 20;
const COMPILE_STEPS_PER_STATE: usize = 10;
/// Ignoring case in a class such as `[\s\S]` visits all of Unicode.
const FOLDING_STEPS: usize = 20_000;
/// At worst, each byte of text visits every state.
const STATE_VISITS_PER_STEP: usize = 32;
const KEPT_PATTERNS: usize = 8;

/// The patterns used last, so that a loop compiles each once.
#[derive(Default)]
pub(super) struct Compiled(Vec<(String, Regex)>);

impl Compiled {
    /// `None` for a pattern or flags that are not valid.
    pub fn get(&mut self, pattern: &str, flags: &str, budget: &Budget) -> Option<&mut Regex> {
        if pattern.len() > MAX_PATTERN_BYTES {
            return budget.fail(EvalError::PatternTooLarge);
        }
        budget.spend(4 + (pattern.len() + flags.len()) / 8)?;
        let source = translate(pattern, flags)?;
        if let Some(index) = self.0.iter().position(|(known, _)| *known == source) {
            return Some(&mut self.0[index].1);
        }
        let regex = Regex::compile(&source, budget)?;
        self.0.truncate(KEPT_PATTERNS - 1);
        self.0.insert(0, (source, regex));
        Some(&mut self.0[0].1)
    }
}

/// From the XPath syntax of FEEL. `\d`, `\w` and `\b` mean ASCII, as in Java and JavaScript.
fn translate(pattern: &str, flags: &str) -> Option<String> {
    if !flags.chars().all(|flag| "smixq".contains(flag)) {
        return None;
    }
    let switches = [('s', "(?s)"), ('m', "(?m)"), ('i', "(?i)")];
    let mut source: String = switches
        .iter()
        .filter(|(flag, _)| flags.contains(*flag))
        .map(|(_, on)| *on)
        .collect();
    if flags.contains('q') {
        return Some(source + &regex_syntax::escape(pattern));
    }
    let free_spacing = flags.contains('x');
    let (mut classes, mut escaped) = (0usize, false);
    let mut chars = pattern.chars().peekable();
    while let Some(c) = chars.next() {
        if free_spacing && classes == 0 && c.is_ascii_whitespace() {
            continue;
        }
        match (std::mem::take(&mut escaped), c) {
            (true, 'd') => source.push_str("[0-9]"),
            (true, 'D') => source.push_str("[^0-9]"),
            (true, 'w') => source.push_str("[[:word:]]"),
            (true, 'W') => source.push_str("[[:^word:]]"),
            (true, 'b') => source.push_str(r"(?-u:\b)"),
            (true, 'B') => source.push_str(r"(?-u:\B)"),
            (true, '<' | '>') => source.push(c),
            (true, _) => source.extend(['\\', c]),
            (false, '\\') => escaped = true,
            (false, '-') if classes > 0 && chars.peek() == Some(&'[') => source.push_str("--"),
            (false, _) => {
                classes = (classes + usize::from(c == '[')).saturating_sub(usize::from(c == ']'));
                source.push(c);
            }
        }
    }
    (!escaped).then_some(source)
}

fn parse(source: &str, budget: &Budget) -> Option<Hir> {
    budget.spend(COMPILE_STEPS + source.len() * COMPILE_STEPS_PER_BYTE)?;
    let mut switches = source
        .split("(?")
        .skip(1)
        .filter_map(|group| group.split([':', ')', '<']).next());
    if switches.any(|flags| flags.contains('i')) {
        let classes: usize = ["[", r"\p", r"\P"]
            .iter()
            .map(|start| source.matches(start).count())
            .sum();
        budget.spend(classes * FOLDING_STEPS)?;
    }
    match regex_syntax::ParserBuilder::new()
        .nest_limit(MAX_PATTERN_NESTING)
        .build()
        .parse(source)
    {
        Err(regex_syntax::Error::Parse(error))
            if matches!(error.kind(), ErrorKind::NestLimitExceeded(_)) =>
        {
            budget.fail(EvalError::PatternTooLarge)
        }
        parsed => parsed.ok(),
    }
}

pub(super) struct Regex {
    finder: hybrid::regex::Regex,
    cache: hybrid::regex::Cache,
    groups: pikevm::PikeVM,
    groups_cache: Option<pikevm::Cache>,
    states: usize,
}

impl Regex {
    fn compile(source: &str, budget: &Budget) -> Option<Self> {
        let regex = Self::build(&parse(source, budget)?)
            .or_else(|| budget.fail(EvalError::PatternTooLarge))?;
        budget
            .spend(regex.states * COMPILE_STEPS_PER_STATE)
            .map(|()| regex)
    }

    fn build(hir: &Hir) -> Option<Self> {
        let limited = thompson::Config::new().nfa_size_limit(Some(MAX_COMPILED_PATTERN_BYTES));
        let nfa = |config| {
            thompson::Compiler::new()
                .configure(config)
                .build_from_hir(hir)
                .ok()
        };
        let dfa = |nfa, kind| {
            DFA::builder()
                .configure(DFA::config().match_kind(kind))
                .build_from_nfa(nfa)
                .ok()
        };
        let forward = nfa(limited.clone())?;
        let reverse = nfa(limited.reverse(true).which_captures(WhichCaptures::None))?;
        let finder = hybrid::regex::Builder::new().build_from_dfas(
            dfa(forward.clone(), MatchKind::LeftmostFirst)?,
            dfa(reverse, MatchKind::All)?,
        );
        Some(Self {
            cache: finder.create_cache(),
            finder,
            states: forward.states().len(),
            groups: pikevm::PikeVM::new_from_nfa(forward).ok()?,
            groups_cache: None,
        })
    }

    fn steps_for(&self, bytes: usize) -> usize {
        bytes.saturating_mul(self.states) / STATE_VISITS_PER_STEP + 2
    }

    pub fn is_match(&mut self, text: &str, budget: &Budget) -> Option<bool> {
        budget.spend(self.steps_for(text.len()))?;
        Some(self.finder.is_match(&mut self.cache, text))
    }

    pub fn find_all(&mut self, text: &str, budget: &Budget) -> Option<Vec<Span>> {
        let progress = |cache: &mut hybrid::regex::Cache| {
            (
                cache.forward().clear_count(),
                cache.forward().search_total_len(),
            )
        };
        let mut searcher = Searcher::new(Input::new(text));
        let mut spans = Vec::new();
        loop {
            let remaining = text.len().saturating_sub(searcher.input().start());
            budget.afford(self.steps_for(remaining))?;
            let (clears, read_before) = progress(&mut self.cache);
            let found = searcher
                .try_advance(|input| self.finder.try_search(&mut self.cache, input))
                .ok()?;
            // Clearing the cache resets its count.
            let read = match progress(&mut self.cache) {
                (clears_now, read) if clears_now == clears => read - read_before,
                _ => remaining,
            };
            budget.spend(self.steps_for(read))?;
            match found {
                Some(found) => spans.push(found.span()),
                None => return Some(spans),
            }
        }
    }

    /// The groups of a match that [`Self::find_all`] gave.
    pub fn groups(&mut self, text: &str, span: Span, budget: &Budget) -> Option<Captures> {
        // Each state holds the positions of all groups.
        let groups = self.groups.get_nfa().group_info().all_group_len();
        budget.spend(self.steps_for(span.len() + 1).saturating_mul(groups))?;
        if self.groups_cache.is_none() {
            budget.spend(self.states * groups)?;
        }
        let cache = self
            .groups_cache
            .get_or_insert_with(|| self.groups.create_cache());
        let mut captures = self.groups.create_captures();
        self.groups.search(
            cache,
            &Input::new(text).span(span).anchored(Anchored::Yes),
            &mut captures,
        );
        Some(captures)
    }
}
