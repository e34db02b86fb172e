//! Graphviz DOT. A node's `size` is in flop and an edge's in bytes; `task.KEY` gives any key of a task.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::lexer::{Lexer, Token};
use super::{Word, runtime, size};
use crate::error::quoted;
use crate::input::Contents;
use crate::limits::Limit;
use crate::log::{Flaw, Log};
use crate::model::{Bytes, TaskId, Workload};
use crate::native::{TaskDraft, keys};
use crate::quantity::Notation;
use crate::record::{Field, Node};
use crate::table::column;

/// The flop in a second at speed 1.
pub(crate) const FLOP: f64 = 1e9;

/// Whether a text starts as a graph does.
pub(crate) fn is_dot(body: &str) -> bool {
    Lexer::new(body).is_ok_and(|mut lexer| opening(&mut lexer).is_ok())
}

/// Takes everything up to the first brace, and says whether the graph is directed.
fn opening(lexer: &mut Lexer<'_>) -> Result<bool, Flaw> {
    let expected = Flaw::new(lexer.at, "expected `digraph NAME {`");
    if lexer.is_keyword("strict") {
        lexer.advance()?;
    }
    let is_directed = lexer.is_keyword("digraph");
    if is_directed || lexer.is_keyword("graph") {
        lexer.advance()?;
        if lexer.eat('{')? || lexer.advance().and_then(|_| lexer.eat('{'))? {
            return Ok(is_directed);
        }
    }
    Err(expected)
}

struct Vertex<'a> {
    name: Word<'a>,
    flop: Option<f64>,
    keys: Vec<Field<'a>>,
}

/// A brace that is open: the nodes named inside it, and the chain of its current statement.
#[derive(Default)]
struct Scope {
    members: Vec<usize>,
    chain: Vec<(Vec<usize>, usize)>,
}

struct Graph<'a> {
    lexer: Lexer<'a>,
    vertices: Vec<Vertex<'a>>,
    index: HashMap<Cow<'a, str>, usize>,
    edges: Vec<(usize, usize, u64, usize)>,
    linked: HashSet<(usize, usize)>,
    /// Edges named so far, repeats included.
    mentions: usize,
}

pub(crate) fn read(log: &mut Log<'_>) -> Result<Contents, Flaw> {
    let mut lexer = Lexer::new(&log.text.body)?;
    let at = lexer.at;
    if !opening(&mut lexer)? {
        return Err(Flaw::new(at, "a workflow's edges have a direction: write `digraph` and `->`"));
    }
    let (vertices, edges) = (Vec::new(), Vec::new());
    let mut graph = Graph { lexer, vertices, edges, index: HashMap::new(), linked: HashSet::new(), mentions: 0 };
    graph.statements(log)?;
    graph.finish(log)
}

impl<'a> Graph<'a> {
    fn id(&mut self) -> Result<Word<'a>, Flaw> {
        let at = self.lexer.at;
        match self.lexer.advance()? {
            Token::Bare(word) => Ok((word.into(), at)),
            Token::Quoted(text) => Ok((text, at)),
            Token::End => Err(Flaw::new(at, "the file ends too soon, so it may have been cut short")),
            _ => Err(Flaw::new(at, "expected a name here; one with signs in it needs quotes")),
        }
    }

    fn attributes(&mut self) -> Result<Vec<(Word<'a>, Word<'a>)>, Flaw> {
        let mut all = Vec::new();
        while self.lexer.eat('[')? {
            while !self.lexer.eat(']')? {
                let name = self.id()?;
                if self.lexer.eat('=')? {
                    all.push((name, self.id()?));
                }
                while self.lexer.eat(',')? || self.lexer.eat(';')? {}
            }
        }
        Ok(all)
    }

    /// Reads to the graph's closing brace. Subgraphs wait on a stack of their own, so depth costs no recursion.
    fn statements(&mut self, log: &mut Log<'_>) -> Result<(), Flaw> {
        let (mut scope, mut outer) = (Scope::default(), Vec::new());
        loop {
            let at = self.lexer.at;
            let is_between = scope.chain.is_empty();
            let operand = if is_between && (self.lexer.eat(';')? || self.lexer.eat(',')?) {
                continue;
            } else if is_between && ["graph", "node", "edge"].iter().any(|word| self.lexer.is_keyword(word)) {
                self.lexer.advance().and_then(|_| self.attributes())?;
                continue;
            } else if self.lexer.is_keyword("subgraph") {
                if self.lexer.advance().map(|_| self.lexer.token != Token::Sign('{'))? {
                    self.id()?;
                }
                continue;
            } else if self.lexer.eat('{')? {
                outer.push(std::mem::take(&mut scope));
                log.allow(Limit::Nesting, outer.len(), at)?;
                continue;
            } else if is_between && self.lexer.eat('}')? {
                let Some(parent) = outer.pop() else { break };
                let mut members = std::mem::replace(&mut scope, parent).members;
                members.sort_unstable();
                members.dedup();
                members
            } else {
                let name = self.id()?;
                if self.lexer.eat('=')? {
                    self.id()?;
                    continue;
                }
                while self.lexer.eat(':')? {
                    self.id()?;
                }
                vec![self.vertex(name, log)?]
            };
            scope.members.extend(operand.iter().filter(|_| !outer.is_empty()));
            scope.chain.push((operand, at));
            if self.lexer.token == Token::Arrow {
                self.lexer.advance()?;
            } else {
                self.statement(&std::mem::take(&mut scope.chain), log)?;
            }
        }
        match self.lexer.token {
            Token::End | Token::Sign(';') => Ok(()),
            _ => Err(Flaw::new(self.lexer.at, "the graph has ended, but more follows")),
        }
    }

    fn vertex(&mut self, name: Word<'a>, log: &Log<'_>) -> Result<usize, Flaw> {
        let index = *self.index.entry(name.0.clone()).or_insert(self.vertices.len());
        if index == self.vertices.len() {
            log.allow(Limit::Tasks, index + 1, name.1)?;
            self.vertices.push(Vertex { name, flop: None, keys: Vec::new() });
        }
        Ok(index)
    }

    fn statement(&mut self, chain: &[(Vec<usize>, usize)], log: &mut Log<'_>) -> Result<(), Flaw> {
        let attributes = self.attributes()?;
        let declared = attributes.iter().rfind(|(name, _)| name.0 == "size").map(|(_, value)| value);
        if let [(nodes, _)] = chain
            && let [node] = nodes[..]
        {
            let vertex = &mut self.vertices[node];
            vertex.flop = declared.map(|flop| runtime(flop, log)).transpose()?.or(vertex.flop);
            for (name, (value, at)) in attributes {
                let Some(key) = name.0.strip_prefix("task.") else { continue };
                let known = column(key, keys::TASK).ok().flatten();
                let known = known.ok_or_else(|| Flaw::new(name.1, format!("a task has no key {}", quoted(key))))?;
                let node = Node::cell(at, value, Notation { unit: known.unit, ..Notation::default() });
                vertex.keys.push(Field { key: known.key, name: known.name.into(), node });
            }
            return Ok(());
        }
        let bytes = declared.map_or(Ok(0), |bytes| size(bytes, log))?;
        for ((parents, at), (children, _)) in chain.iter().zip(chain.iter().skip(1)) {
            self.mentions = self.mentions.saturating_add(parents.len().saturating_mul(children.len()));
            log.allow(Limit::Edges, self.mentions, *at)?;
            let pairs = parents.iter().flat_map(|&parent| children.iter().map(move |&child| (parent, child)));
            self.edges.extend(pairs.filter(|&pair| self.linked.insert(pair)).map(|(from, to)| (from, to, bytes, *at)));
        }
        Ok(())
    }

    fn finish(self, log: &mut Log<'_>) -> Result<Contents, Flaw> {
        let is_timed = |vertex: &Vertex<'_>| {
            vertex.flop.is_some() || vertex.keys.iter().any(|field| crate::native::TIMES.contains(&field.key.name))
        };
        let has_sizes = self.vertices.iter().any(is_timed);
        if self.vertices.is_empty() {
            return Err(Flaw::new(None, "the graph is empty: it has no nodes"));
        } else if !has_sizes {
            log.warn(None, "no node has a `size`, so every task takes 1 s");
        }
        let (mut workload, mut offsets) = (Workload::new(), Vec::new());
        for Vertex { name: (id, at), flop, keys } in self.vertices {
            let mut draft = TaskDraft::default();
            keys.into_iter().try_for_each(|field| field.spread(&mut |field| draft.set(field)))?;
            if !draft.has_time() {
                draft.work = Some(if has_sizes { flop.unwrap_or(0.0) / FLOP } else { 1.0 });
            }
            let mut has_date = false;
            workload.add(draft.build(&id, at, |_| has_date = true)?);
            if has_date {
                return Err(Flaw::new(at, "in DOT, give releases and deadlines as lengths of time, not dates"));
            }
            offsets.push(at);
        }
        self.edges.iter().for_each(|edge| workload.link(TaskId::new(edge.0), TaskId::new(edge.1), Bytes(edge.2)));
        Ok(Contents::of_workload(workload, offsets, self.edges.iter().map(|edge| edge.3).collect()))
    }
}
