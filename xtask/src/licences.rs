//! Every dependency, on any platform, may be used under a permissive licence.

use spdx::{Expression, ParseMode};

use crate::layout::packages;

/// Licences that ask no more than that their notice is kept.
const PERMISSIVE: &[&str] = &["MIT", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "ISC", "Unicode-3.0", "Zlib"];

fn is_permissive(expression: &str) -> bool {
    Expression::parse_mode(expression, ParseMode::LAX).is_ok_and(|expression| {
        expression.evaluate(|needed| needed.license.id().is_some_and(|id| PERMISSIVE.contains(&id.name)))
    })
}

#[test]
fn a_choice_needs_one_permissive_licence_and_a_conjunction_all() {
    let cases = ["MIT OR GPL-3.0", "Unlicense/MIT", "(MIT OR Zlib) AND GPL-3.0", "MPL-2.0", ""];
    assert_eq!(cases.map(is_permissive), [true, true, false, false, false]);
}

#[test]
#[ignore = "fetches the dependencies of every platform from the registry"]
fn registry_packages_all_have_a_permissive_licence() {
    let packages = packages(&["--all-features", "--locked"]);
    assert!(packages.iter().any(|package| package["name"] == "serde"), "the dependencies were not listed");
    for package in packages {
        let licence = package["license"].as_str().unwrap_or_default();
        assert!(is_permissive(licence), "{} is under `{licence}`", package["name"]);
    }
}
