use stratiform_formats::{Error, Joined, Reader, Source};

use crate::support::*;

fn merged(files: &[&str]) -> Result<Joined, Error> {
    let platform = |(index, text): (usize, &&str)| Reader::new().platform(Source::bytes(format!("p{index}"), *text));
    Joined::new(read(TASKS), files.iter().enumerate().map(platform).collect::<Result<Vec<_>, _>>()?)
}

fn route(joined: &Joined, from: &str, to: &str) -> Option<(f64, f64)> {
    let problem = joined.problem();
    problem
        .route(problem.find_site(from)?, problem.find_site(to)?)
        .map(|route| (route.bandwidth.0, route.price_per_gb.0))
}

#[test]
fn sites_of_different_files_get_the_default_link_and_a_warning() {
    let joined = merged(&["name,site\na,x\nb,y\n", "name,speed\nc,1\n"]).unwrap();
    assert_eq!(route(&joined, "x", "local"), Some((125e6, 0.02)));
    assert_eq!(route(&joined, "x", "y"), Some((f64::INFINITY, 0.0)), "sites of one file talk as before");
    says(&joined.warnings()[0], "1 Gbit/s at 0.02 a GB");
}

#[test]
fn a_stated_link_or_a_shared_site_needs_no_default() {
    let link = r#"{"links": [{"from": "x", "to": "y", "bandwidth": 5}]}"#;
    let joined = merged(&["name,site\na,x\n", "name,site\nb,y\n", link]).unwrap();
    assert_eq!((route(&joined, "y", "x"), joined.warnings().len()), (Some((5.0, 0.0)), 0));
    assert!(merged(&["name,speed\na,1\n", "name,speed\nb,2\n"]).unwrap().problem().platform().links().is_empty());
}

#[test]
fn a_name_defined_twice_is_an_error_in_the_second_file() {
    says(merged(&["name,speed\na,1\n", "name,speed\nb,1\na,1\n"]).unwrap_err(), "p1:3:1: two machines or offers");
    says(merged(&[NATIVE, "[[sites]]\nname = \"lab\"\n"]).unwrap_err(), "p1:1:1: two sites");
}

#[test]
fn a_file_may_hold_both_and_a_given_platform_replaces_its_own() {
    assert_eq!(Joined::new(read(NATIVE), []).unwrap().problem().machines().len(), 2);
    let both = read(r#"{"tasks": [{"id": "a", "runtime": 1}], "machines": [{"name": "own"}]}"#);
    let joined = Joined::new(both, [read("name,count\nother,3\n")]).unwrap();
    assert_eq!(joined.problem().machines().len(), 3);
    says(&joined.warnings()[0], "its own platform is not used");
}
