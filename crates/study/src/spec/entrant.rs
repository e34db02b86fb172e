//! One algorithm of a study: one from the registry with its parameters, or an outside program.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde_json::{Map, Value, json};
use stratiform::Registry;
use stratiform::commands::{Effort, Start, time_limit};
use stratiform::formats::Error;
use stratiform::formats::internal::Section;
use stratiform::model::{self, Card, Settings};

use super::flaws::{Flaws, all, positive, qualified, text};
use super::options::EFFORT_KEYS;
use super::{Command, Options};
use crate::hash;

#[derive(Clone, Debug)]
pub(crate) enum Method {
    /// The algorithm that the effort names, from this warm start if there is one.
    Registered(Option<PathBuf>),
    /// A program and its arguments.
    Program(Vec<String>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub(crate) name: String,
    pub(crate) method: Method,
    pub(crate) effort: Effort,
    pub(crate) batch: Option<usize>,
    /// Its entry in `study.json`.
    pub(super) description: Value,
    pub(super) hash: String,
}

impl Entrant {
    pub(super) fn expand(
        list: &[Section],
        top: &Section,
        base: &Path,
        options: &Options,
        registry: &Registry,
        flaws: &mut Flaws,
    ) -> Vec<Self> {
        let mut entrants = Vec::new();
        for own in list {
            options.command.admit(own, flaws);
            let mut section = own.clone();
            let inherited = top.values.iter().filter(|value| EFFORT_KEYS.contains(&value.key));
            section.values.extend(inherited.filter(|value| text(own, value.key).is_none()).cloned());
            let effort = Effort {
                evaluations: flaws.value(&section, "evaluations", u64::from_str),
                time_limit: flaws.value(&section, "time_limit", time_limit),
                threads: 1,
                ..Effort::default()
            };
            let (name, method, batch) =
                (String::new(), Method::Registered(None), flaws.value(&section, "batch", positive));
            let plain = Self { name, method, effort, batch, description: Value::Null, hash: String::new() };
            let found = if text(own, "run").is_some() {
                flaws.forbid(own, &["use", "set", "warm_start"], "cannot go with `run`; pass arguments to the program");
                plain.program(own, flaws).into_iter().collect()
            } else {
                plain.registered(&section, base, options, registry, flaws)
            };
            for entrant in found {
                let described = entrant.described(&section, base, registry);
                let described = described.map_err(|cause| flaws.add(own.at, cause.to_string()));
                entrants.extend(described.map(|entrant| (own.at, entrant)));
            }
        }
        flaws.ensure_unique(entrants.iter().map(|(at, entrant)| (*at, &*entrant.name)));
        entrants.into_iter().map(|(_, entrant)| entrant).collect()
    }

    fn program(self, section: &Section, flaws: &mut Flaws) -> Option<Self> {
        let method = Method::Program(all(section, "run").map(|word| word.text.clone()).collect());
        let name = text(section, "name").ok_or_else(|| flaws.add(section.at, "this program has no `name`")).ok()?;
        Some(Self { name: name.to_owned(), method, ..self })
    }

    /// An entrant for each point of the grid.
    fn registered(
        self,
        section: &Section,
        base: &Path,
        options: &Options,
        registry: &Registry,
        flaws: &mut Flaws,
    ) -> Vec<Self> {
        let Some(algorithm) = all(section, "use").chain(all(section, "name")).next() else {
            flaws.add(section.at, "this needs `use` with an algorithm's name, or `run` with a program");
            return Vec::new();
        };
        let command = options.command;
        let card_of = |name: &str| card(registry, command, name);
        let card = card_of(&algorithm.text).map_err(|cause| flaws.add(algorithm.at, cause.to_string()));
        let Ok(card) = card else { return Vec::new() };
        let start = flaws.value(section, "warm_start", |name| match card_of(name) {
            Err(_) if Start::is_file(registry, &base.join(name)) => Ok(base.join(name)),
            found => found.map(|_| PathBuf::from(name)),
        });
        // A consolidator's parameters may also be those of the planner that matches tasks to VMs.
        let choices = options.consolidation(&Effort { algorithm: algorithm.text.clone(), ..Effort::default() });
        let planner =
            registry.planner_card(choices.planner_name(registry)).ok().filter(|_| command == Command::Consolidate);
        let grid = flaws.grid(section, |pair| {
            let is_theirs = |planner: &Card| planner.parameters.iter().any(|known| known.name == pair[0].0);
            Settings::parse(&planner.filter(is_theirs).unwrap_or(card), pair).map(drop)
        });
        let entrant = |(words, set): (Vec<String>, Vec<(String, String)>)| {
            // Without a name of its own, it goes by all its parameters.
            let every: Vec<_> = set.iter().map(|(key, value)| format!("{key}={value}")).collect();
            let name =
                text(section, "name").map_or_else(|| qualified(&algorithm.text, &every), |own| qualified(own, &words));
            let effort = Effort { algorithm: algorithm.text.clone(), set, ..self.effort.clone() };
            Self { name, method: Method::Registered(start.clone()), effort, ..self.clone() }
        };
        grid.into_iter().map(entrant).collect()
    }

    /// Adds the description and the hash, which covers the files that it names.
    fn described(self, section: &Section, base: &Path, registry: &Registry) -> Result<Self, Error> {
        let (mut words, mut description, mut files) = (Vec::new(), json!({"name": self.name}), Map::new());
        match &self.method {
            Method::Registered(start) => {
                let mut set = self.effort.set.clone();
                set.sort();
                words.push(format!("use={}", self.effort.algorithm.to_lowercase()));
                words.extend(set.iter().map(|(key, value)| format!("set.{key}={value}")));
                (description["use"], description["set"]) = (json!(self.effort.algorithm), set.into_iter().collect());
                if let Some(path) = start.as_ref().filter(|start| Start::is_file(registry, start)) {
                    files.insert(path.display().to_string(), hash::of_file(path)?.into());
                }
            }
            Method::Program(run) => {
                words.extend(run.iter().map(|word| format!("run={word}")));
                description["run"] = json!(run);
                // The system's interpreters differ between the nodes of a cluster, and change with every update.
                let is_own =
                    |word: &Path| base.join(word).is_file() && !word.starts_with("/usr") && !word.starts_with("/bin");
                for word in run.iter().filter(|word| is_own(Path::new(word))) {
                    files.insert(word.clone(), hash::of_file(&base.join(word))?.into());
                }
            }
        }
        for (key, text) in EFFORT_KEYS.iter().chain(&["version"]).filter_map(|key| Some((*key, text(section, key)?))) {
            words.push(format!("{key}={text}"));
            description[key] = text.into();
        }
        words.extend(files.values().filter_map(Value::as_str).map(str::to_owned));
        if !files.is_empty() {
            description["sha256"] = files.into();
        }
        Ok(Self { description, hash: hash::of_words(words), ..self })
    }
}

/// The card of the algorithm that a command would run under this name.
fn card(registry: &Registry, command: Command, name: &str) -> Result<Card, model::Error> {
    match command {
        Command::Plan => registry.planner_card(name),
        Command::Simulate => registry.policy_card(name),
        Command::Place => registry.placer(name).map(|placer| *placer.card()),
        Command::Consolidate => registry.consolidator(name).map(|consolidator| *consolidator.card()),
    }
}
