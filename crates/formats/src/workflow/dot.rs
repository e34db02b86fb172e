//! Graphviz DOT. A node's `size` is in flop and an edge's in bytes; `task.KEY` gives any key of a task.

use super::drawing::{Attributes, Drawing, Vertex, attribute};
use super::lexer::{Lexer, Token};
use super::{Word, size};
use crate::input::Contents;
use crate::limits::Limit;
use crate::log::{Flaw, Log};

/// The attributes that are read, besides `task.KEY`.
const READ: [&str; 4] = ["size", "label", "xlabel", "shape"];

/// Whether a text is a graph.
pub(crate) fn is_dot(body: &str) -> bool {
    start(body).is_some()
}

/// Where the graph begins. What a Snakefile prints comes before its graph, on the same standard output.
fn start(body: &str) -> Option<usize> {
    let opens = |&at: &usize| Lexer::new(body, at).is_ok_and(|mut lexer| opening(&mut lexer).is_ok());
    // `contains` is many times quicker than `rfind`.
    let is_there = || body.trim_end().ends_with('}') && body.contains("\ndigraph ");
    let later = || if is_there() { body.rfind("\ndigraph ").map(|at| at + 1) } else { None };
    Some(0).filter(opens).or_else(|| later().filter(opens))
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

/// A brace that is open.
#[derive(Default)]
struct Scope<'a> {
    /// The nodes named inside it.
    members: Vec<usize>,
    /// The nodes between the arrows of its current statement, and the offset of each group.
    chain: Vec<(Vec<usize>, usize)>,
    node_defaults: Attributes<'a>,
    edge_defaults: Attributes<'a>,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    drawing: Drawing<'a>,
}

pub(crate) fn read(log: &mut Log<'_>) -> Result<Contents, Flaw> {
    let text = log.text;
    let start = start(&text.body).unwrap_or(0);
    if start > 0 {
        log.warn(start, "ignored the text before this `digraph`");
    }
    let mut lexer = Lexer::new(&text.body, start)?;
    let at = lexer.at;
    if !opening(&mut lexer)? {
        return Err(Flaw::new(at, "a workflow's edges have a direction: write `digraph` and `->`"));
    }
    let mut parser = Parser { lexer, drawing: Drawing::default() };
    parser.statements(log)?;
    let mut drawing = parser.drawing;
    if is_from_nextflow(&drawing.vertices) {
        drawing.keep_processes(|vertex| vertex.get("shape").is_empty(), log)?;
    }
    drawing.finish(log)
}

/// Nextflow numbers its nodes, and draws a process as a bare label and all else as points and circles without one.
fn is_from_nextflow(vertices: &[Vertex<'_>]) -> bool {
    let is_channel =
        |vertex: &Vertex<'_>| matches!((vertex.get("shape"), vertex.get("label")), ("point" | "circle", ""));
    let is_process = |vertex: &Vertex<'_>| vertex.get("shape").is_empty() && !vertex.get("label").is_empty();
    let is_numbered = |vertex: &Vertex<'_>| vertex.number_after("v").or(vertex.number_after("p")).is_some();
    let fits = |vertex: &Vertex<'_>| is_numbered(vertex) && (is_channel(vertex) || is_process(vertex));
    vertices.iter().all(fits) && vertices.iter().any(is_channel)
}

impl<'a> Parser<'a> {
    fn id(&mut self) -> Result<Word<'a>, Flaw> {
        let at = self.lexer.at;
        match self.lexer.advance()? {
            Token::Bare(word) => Ok((word.into(), at)),
            Token::Quoted(text) => Ok((text, at)),
            Token::End => Err(Flaw::new(at, "the file ends too soon, so it may have been cut short")),
            _ => Err(Flaw::new(at, "expected a name here; one with signs in it needs quotes")),
        }
    }

    fn attributes(&mut self) -> Result<Attributes<'a>, Flaw> {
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
        all.retain(|(name, _)| READ.contains(&&*name.0) || name.0.starts_with("task."));
        Ok(all)
    }

    /// Takes `graph […]`, `node […]` or `edge […]`, if one comes next.
    fn defaults(&mut self, scope: &mut Scope<'a>) -> Result<bool, Flaw> {
        let Some(kind) = ["graph", "node", "edge"].into_iter().find(|kind| self.lexer.is_keyword(kind)) else {
            return Ok(false);
        };
        self.lexer.advance()?;
        let attributes = self.attributes()?;
        let defaults = match kind {
            "node" => &mut scope.node_defaults,
            "edge" => &mut scope.edge_defaults,
            _ => return Ok(true),
        };
        defaults.retain(|(old, _)| attributes.iter().all(|(new, _)| new.0 != old.0));
        defaults.extend(attributes);
        Ok(true)
    }

    /// Takes nodes split by commas, each with any port, of which the first name is taken already.
    fn nodes(&mut self, mut name: Word<'a>, scope: &Scope<'a>, log: &Log<'_>) -> Result<Vec<usize>, Flaw> {
        let mut nodes = Vec::new();
        loop {
            nodes.push(self.drawing.vertex(name, &scope.node_defaults, log)?);
            while self.lexer.eat(':')? {
                self.id()?;
            }
            if !self.lexer.eat(',')? || self.lexer.token == Token::Sign('}') {
                return Ok(nodes);
            }
            name = self.id()?;
        }
    }

    /// Reads to the graph's closing brace. Subgraphs wait on a stack of their own, so depth costs no recursion.
    fn statements(&mut self, log: &mut Log<'_>) -> Result<(), Flaw> {
        let (mut scope, mut outer) = (Scope::default(), Vec::new());
        loop {
            let at = self.lexer.at;
            let is_between = scope.chain.is_empty();
            if is_between && (self.lexer.eat(';')? || self.lexer.eat(',')? || self.defaults(&mut scope)?) {
                continue;
            }
            let operand = if self.lexer.is_keyword("subgraph") {
                self.lexer.advance()?;
                if self.lexer.token != Token::Sign('{') {
                    self.id()?;
                }
                continue;
            } else if self.lexer.eat('{')? {
                let (node_defaults, edge_defaults) = (scope.node_defaults.clone(), scope.edge_defaults.clone());
                outer.push(std::mem::replace(&mut scope, Scope { node_defaults, edge_defaults, ..Scope::default() }));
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
                self.nodes(name, &scope, log)?
            };
            scope.members.extend(operand.iter().filter(|_| !outer.is_empty()));
            scope.chain.push((operand, at));
            if self.lexer.token == Token::Arrow {
                self.lexer.advance()?;
            } else {
                self.end_statement(&mut scope, log)?;
            }
        }
        match self.lexer.token {
            Token::End | Token::Sign(';') => Ok(()),
            _ => Err(Flaw::new(self.lexer.at, "the graph has ended, but more follows")),
        }
    }

    /// Takes the attributes of a statement, and gives them to its nodes or, if it has arrows, to its edges.
    fn end_statement(&mut self, scope: &mut Scope<'a>, log: &mut Log<'_>) -> Result<(), Flaw> {
        let (chain, attributes) = (std::mem::take(&mut scope.chain), self.attributes()?);
        if let [(nodes, _)] = &chain[..] {
            for &node in nodes {
                self.drawing.vertices[node].attributes.extend_from_slice(&attributes);
            }
            return Ok(());
        }
        let attributes = [&scope.edge_defaults[..], &attributes].concat();
        let bytes = attribute(&attributes, "size").map_or(Ok(0), |bytes| size(bytes, log))?;
        for ((parents, at), (children, _)) in chain.iter().zip(chain.iter().skip(1)) {
            self.drawing.link([parents, children], bytes, *at, log)?;
        }
        Ok(())
    }
}
