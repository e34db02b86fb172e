//! `stratiform-formats`: reading inputs, and writing them and their results.

use std::io::ErrorKind as IoKind;

use serde_json::{Value, json};
use stratiform_formats::model::{self, *};
use stratiform_formats::{
    Diagnostic, Document, Error, Format, Include, Input, Inventory, Joined, Limits, Location, Parsed, PriceOptions,
    Reader, ResultDocument, Shape, Source, StoredSchedule, quantity,
};

const TASKS: &str = "id,runtime,cores,after\nalign,60,2,\ncall,30,1,align\n";
const PRICES: &str = "InstanceType,vCPUs,MemoryGiB,Price,SpotPrice,Region\n\
                      m5.large,2,8,0.1,0.04,eu-1\nm5.large,2,8,0.2,,eu-2\nm5.large,2,8,0.1,,us\nc5.large,2,4,0.1,,eu-1\n";

fn file(text: impl Into<Vec<u8>>) -> Source<'static> {
    Source::bytes("file", text)
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<(), Error>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_plan_is_made_from_files_written_and_read_back() -> Result<(), Error> {
    let reader: Reader = Reader::new().with_strict(true);
    let tasks: Input = reader.workload(Source::reader("tasks", TASKS.as_bytes()).with_format(Format::Table))?;
    let (name, format): (&str, Option<Format>) = (tasks.name(), tasks.format());
    assert_eq!((name, format), ("tasks", Some(Format::Table)));
    let spare = Input::from_platform("spare", Platform::new().with_machine(Machine::new("spare").with_speed(0.1)));
    let merged: Input = Input::merge([reader.platform(file("name,count,cores\nbox,1,2\n"))?, spare])?;
    merged.validate()?;
    let joined: Joined = Joined::new(tasks.map_workload(|workload| workload.scaled(2.0)), [merged])?;
    let (problem, warnings, notes): (&Problem, &[Diagnostic], &[String]) =
        (joined.problem(), joined.warnings(), joined.notes());
    assert!(warnings.is_empty() && notes.is_empty());

    let mut builder = ScheduleBuilder::new(problem).map_err(|error: model::Error| joined.locate(&error))?;
    builder.complete()?;
    let (schedule, goal) = (builder.finish()?, Goal::default().with_deadline(Seconds(100.0)));
    let result: ResultDocument<'_> = ResultDocument::of_schedule(problem, &goal, &schedule, Status::NotFound)
        .with_algorithm("mine")
        .with_seed(7)
        .with_reason("it is late")
        .with_evaluations(1)
        .with_notes(["Greedy."])
        .with_timing("solve", Seconds(0.5));
    let summary = written(|out| result.clone().with_summary(true).write_json(out));
    let summary: Value = serde_json::from_slice(&summary).unwrap();
    let found = ["format", "algorithm", "seed", "status", "reason", "evaluations", "notes", "timing", "tasks"];
    let wanted = json!([1, "mine", 7, "not-found", "it is late", 1, ["Greedy."], {"solve_s": 0.5}, null]);
    assert_eq!(json!(found.map(|key| &summary[key])), wanted);

    let stored: StoredSchedule = reader.schedule(file(written(|out| result.write_json(out))), problem)?;
    let (deadline, margin): (Option<Seconds>, Option<f64>) = (stored.deadline(), stored.margin());
    let (names, warnings): (&[String], &[Diagnostic]) = (stored.machine_names(), stored.warnings());
    let (violations, again): (Vec<Violation>, &Schedule) = (stored.check(problem), stored.schedule());
    assert_eq!((deadline, margin, again), (Some(Seconds(100.0)), None, &schedule));
    assert!(names == ["box", "spare"] && warnings.is_empty() && violations.is_empty());
    let again: Schedule = reader.schedule(file(written(|out| result.write_csv(out))), problem)?.into_schedule();
    let problem: Problem = joined.into_problem();
    assert_eq!(Metrics::new(&problem, &again).makespan, Seconds(180.0));
    Ok(())
}

#[test]
fn a_price_list_is_filtered_and_given_terms() -> Result<(), Error> {
    let spot: Include = "spot".parse()?;
    let kinds = [Include::Burstable, Include::Constrained, Include::AcceleratorHosts, Include::Arm, Include::Spot];
    assert_eq!(kinds.map(|kind| kind.to_string()), ["burstable", "constrained", "accelerator-hosts", "arm", "spot"]);
    let options: PriceOptions = PriceOptions::new()
        .with_region("eu-*")
        .with_type("m5.*")
        .with_architecture("x86_64")
        .with_included(spot)
        .with_speed(2.0)
        .map_terms(|offer: Offer| offer.with_quota(4))
        .with_bandwidth(quantity::bandwidth("8 Gbit/s")?)
        .with_transfer_bandwidth(Bandwidth(1e6))
        .with_transfer_price(quantity::money("$0.05")?);
    assert_ne!(options, PriceOptions::default());
    let list = Reader::default().with_prices(options).platform(file(PRICES))?;
    let (platform, notes, warnings): (Option<&Platform>, &[String], &[Diagnostic]) =
        (list.platform(), list.notes(), list.warnings());
    let (platform, offer) = (platform.unwrap(), &platform.unwrap().offers()[0]);
    assert_eq!(
        (platform.offers().len(), offer.quota(), offer.boot(), offer.machine().speed()),
        (3, Some(4), Seconds(30.0), 2.0)
    );
    let link = Link::new("eu-1", "eu-2").with_bandwidth(Bandwidth(1e6)).with_price_per_gb(Money(0.05));
    assert_eq!((platform.network().bandwidth(), platform.links()), (Some(Bandwidth(1e9)), &[link][..]));
    assert!(!notes.is_empty() && warnings.is_empty());
    Ok(())
}

#[test]
fn inputs_are_converted() -> Result<(), Error> {
    let shape: Shape = "2x2".parse()?;
    assert_eq!(shape, Shape::new(2, 2));
    let matrix = Reader::new().with_shape(shape).read(file("1\n2\n3\n4\n"))?;
    let workload: &Workload = matrix.workload().unwrap();
    let format: Option<Format> = Format::for_path("both.toml");
    let both: Document<'_> = Document::new().with_workload(workload).with_platform(matrix.platform().unwrap());
    assert_eq!(
        Reader::new().read(file(written(|out| both.write(format.unwrap(), out))))?.platform(),
        matrix.platform()
    );
    let made = Input::from_workload("made", workload.clone());
    let text = written(|out| Document::from(&made).write(Format::Matrix, out));
    assert_eq!(Reader::new().workload(file(text))?.workload(), Some(workload));

    let loads = Loads::new(Seconds(60.0), vec![LoadTrace::new("web", vec![0.5, 0.25])])?;
    let made = Input::from_loads("made", loads.clone());
    let read: Input = Reader::new().load(file(written(|out| Document::from(&made).write(Format::Loads, out))))?;
    assert_eq!(read.loads(), Some(&loads));
    Ok(())
}

#[test]
fn formats_keep_their_names() {
    use Format::*;
    let formats = [
        Toml,
        Json,
        Table,
        Matrix,
        Lengths,
        WfFormat,
        Dax,
        Dot,
        Stg,
        Prices,
        Swf,
        Sacct,
        Nextflow,
        Kubernetes,
        VectorPacking,
        PlanetLab,
        Bitbrains,
        Loads,
    ];
    let names = "toml json table matrix lengths wfformat dax dot stg prices swf sacct nextflow kubernetes vbp planetlab \
                 bitbrains loads";
    for (format, name) in formats.into_iter().zip(names.split(' ')) {
        assert_eq!((name.parse::<Format>().unwrap(), &*format.to_string()), (format, name));
    }
}

#[test]
fn a_placement_is_read_and_written() -> Result<(), Error> {
    let reader = Reader::new();
    let mut all: Inventory = reader.items(file("id,cores\nweb,2\n"))?;
    let more: Workload = [Task::new("db").with_work(1.0)].into_iter().collect();
    let spare = Platform::new().with_machine(Machine::new("spare"));
    all.extend([Inventory::from(&more), reader.nodes(file("name,cores\nnode,4\n"))?, Inventory::from(&spare)]);
    let (items, pools): (&[Item], &[Pool]) = (all.items(), all.pools());
    assert_eq!((items.len(), pools.len(), Inventory::default().items().len()), (2, 2, 0));
    let packing: Parsed<Packing> = all.into_packing()?;
    let packing: Packing = packing.into_value();

    let stored: Parsed<Placement> = reader.placement(file("id,node\nweb,node\n"), &packing)?;
    let (placement, warnings): (&Placement, &[Diagnostic]) = (stored.value(), stored.warnings());
    assert!(check_placement(&packing, placement).is_empty() && !warnings.is_empty(), "`db` is not listed");
    let result = ResultDocument::of_placement(&packing, &Aim::Nodes, placement, Status::Feasible);
    let again = reader.placement(file(written(|out| result.write_json(out))), &packing)?;
    assert_eq!(again.value().spots(), placement.spots());
    Ok(())
}

#[test]
fn errors_say_where_and_limits_hold() -> Result<(), Error> {
    let error: Error = Reader::new().workload(file("id,runtime\na,soon\n")).unwrap_err();
    let first: &Diagnostic = &error.diagnostics()[0];
    let (name, message, at): (Option<&str>, &str, &Location) =
        (first.file(), first.message(), first.location().unwrap());
    let (line, column, excerpt, span): (usize, usize, &str, std::ops::Range<usize>) =
        (at.line(), at.column(), at.excerpt(), at.span());
    assert_eq!((name, line, column, &excerpt[span]), (Some("file"), 2, 3, "soon"));
    assert_eq!(first.to_string(), format!("file:2:3: {message}"));
    let kind: Option<IoKind> = Reader::new().read(Source::path("no/such/file")).unwrap_err().io_kind();
    assert_eq!(
        (kind, Error::from(std::io::Error::other("full")).io_kind()),
        (Some(IoKind::NotFound), Some(IoKind::Other))
    );

    let (size, count, time): (Bytes, u64, Seconds) =
        (quantity::bytes("1 kB")?, quantity::count("2e3")?, quantity::duration("1h30m")?);
    assert_eq!((size, count, time), (Bytes(1000), 2000, Seconds(5400.0)));
    let limits: Limits = Limits::default().with_file_size(size).with_unpacked_size(size).with_tasks(1).with_edges(2);
    let limits = limits.with_nesting(3).with_aliases(4).with_files(5).with_samples(6);
    let typed = "file-size=1kB,unpacked-size=1kB,tasks=1,edges=2,nesting=3,aliases=4,files=5,samples=6";
    assert_eq!(typed.parse::<Limits>()?, limits);
    assert!(Reader::new().with_limits(limits).workload(file(TASKS)).is_err());
    Ok(())
}

#[test]
fn its_types_cross_threads() {
    fn shared<T: Clone + std::fmt::Debug + Send + Sync>() {}
    fn sent<T: Send>() {}
    fn error<T: std::error::Error + Send + Sync + 'static>() {}
    shared::<(Reader, Input, Joined, Inventory, Parsed<Packing>, StoredSchedule, Document<'_>, ResultDocument<'_>)>();
    sent::<Source<'_>>();
    error::<Error>();
}
