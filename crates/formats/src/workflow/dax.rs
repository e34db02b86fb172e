//! Pegasus DAX, with or without a namespace. No DTD is read, so no entity is ever expanded or fetched.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Assembly, Word, runtime, size};
use crate::error::quoted;
use crate::input::Contents;
use crate::limits::Limit;
use crate::log::{Flaw, Log};
use crate::model::Task;
use crate::record::required;

/// The child of the root that is open.
enum Within {
    Job,
    Child(Word<'static>),
    Other,
}

pub(crate) fn read(log: &mut Log<'_>) -> Result<Contents, Flaw> {
    let text = log.text;
    let mut reader = Reader::from_str(&text.body);
    let (mut assembly, mut within, mut depth) = (Assembly::default(), Within::Other, 0);
    loop {
        let at = reader.buffer_position() as usize;
        match reader.read_event().map_err(|error| invalid(reader.error_position() as usize, error))? {
            Event::Start(tag) => {
                element(&tag, at, depth, &mut within, &mut assembly, log)?;
                depth += 1;
                log.allow(Limit::Nesting, depth, at)?;
            }
            Event::Empty(tag) => element(&tag, at, depth, &mut within, &mut assembly, log)?,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::DocType(_) => return Err(Flaw::new(at, "a DTD is not allowed; remove the <!DOCTYPE …>")),
            Event::Eof if depth > 0 => {
                return Err(invalid(at, "the file ends too soon, so it may have been cut short"));
            }
            Event::Eof => return assembly.finish(log),
            _ => {}
        }
    }
}

fn invalid(at: usize, cause: impl std::fmt::Display) -> Flaw {
    Flaw::new(at, format!("this is not valid XML: {cause}"))
}

fn element(
    tag: &BytesStart<'_>,
    at: usize,
    depth: usize,
    within: &mut Within,
    assembly: &mut Assembly<'_>,
    log: &mut Log<'_>,
) -> Result<(), Flaw> {
    let name = tag.local_name().into_inner();
    let get = |key: &str| -> Result<Option<Word<'static>>, Flaw> {
        let Some(found) = tag.try_get_attribute(key).map_err(|error| invalid(at, error))? else { return Ok(None) };
        let value = found.normalized_value(XmlVersion::Implicit1_0).map_err(|error| invalid(at, error))?;
        Ok(Some((value.into_owned().into(), at)))
    };
    let need = |key: &str| required(get(key)?, at, &format!("<{name}>"), key);
    match (depth, name, &*within) {
        (0, "adag", _) => {}
        (0, ..) => return Err(Flaw::new(at, format!("the root of a DAX file is `adag`, not {}", quoted(name)))),
        (1, "job", _) => {
            let work = log.keep(need("runtime"))?.map_or(Ok(0.0), |word| runtime(&word, log))?;
            assembly.add(Task::new(need("id")?.0).with_work(work), at, log)?;
            *within = Within::Job;
        }
        (1, "child", _) => *within = Within::Child(need("ref")?),
        (1, ..) => *within = Within::Other,
        (2, "parent", Within::Child(child)) => assembly.links.push([need("ref")?, child.clone()]),
        (2, "uses", Within::Job) => {
            let bytes = get("size")?.map_or(Ok(0), |word| size(&word, log))?;
            let file = || get("file")?.map_or_else(|| need("name"), Ok);
            match get("link")?.as_ref().map(|link| &*link.0) {
                Some("input") => assembly.uses(file()?.0, None),
                Some("output") => assembly.uses(file()?.0, Some(bytes)),
                _ => {}
            }
        }
        _ => {}
    }
    Ok(())
}
