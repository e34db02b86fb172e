//! What the name of an instance type says about it, by the conventions of AWS, Azure and GCP.

pub(super) const X86: &str = "x86_64";
const ARM: &str = "arm64";

/// An architecture under the name that AWS gives it.
pub(super) fn architecture_named(name: &str) -> String {
    match &*name.trim().to_lowercase() {
        "x86" | "x64" | "x86-64" | "amd64" => X86.to_owned(),
        "arm" | "aarch64" => ARM.to_owned(),
        other => other.to_owned(),
    }
}

/// The traps in an instance type.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Traits {
    pub(super) is_burstable: bool,
    /// The cores that it really has, if it lists more.
    pub(super) constrained_to: Option<f64>,
    pub(super) hosts_accelerator: bool,
    is_arm: bool,
}

/// The longest start of a text whose characters pass a test, and the rest.
fn span(text: &str, test: fn(&char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(&c)).unwrap_or(text.len()))
}

impl Traits {
    pub(super) fn of(name: &str) -> Self {
        if let Some(size) = name.strip_prefix("Standard_") {
            // Family, cores, constrained cores, features: `E` `16` `-4` `ads` `_v5`.
            let (family, rest) = span(size, char::is_ascii_uppercase);
            let rest = span(rest, char::is_ascii_digit).1;
            let (cores, rest) = rest.strip_prefix('-').map_or(("", rest), |rest| span(rest, char::is_ascii_digit));
            let is_arm = span(rest, char::is_ascii_lowercase).0.contains('p') || rest.contains("_GB");
            Self { is_burstable: family == "B", constrained_to: cores.parse().ok(), is_arm, ..Self::default() }
        } else if let Some((family, _)) = name.split_once('.') {
            // Class, generation, features: `c` `7` `gn`.
            let (class, rest) = span(family, char::is_ascii_lowercase);
            let (generation, features) = span(rest, char::is_ascii_digit);
            let is_arm = family == "a1" || features.starts_with('g');
            Self { is_burstable: class == "t" && !generation.is_empty(), is_arm, ..Self::default() }
        } else {
            let series = name.split('-').next().unwrap_or_default();
            let (class, rest) = span(series, char::is_ascii_lowercase);
            let (generation, features) = span(rest, char::is_ascii_digit);
            let is_series = series != name && !generation.is_empty();
            let is_burstable = ["e2-micro", "e2-small", "e2-medium", "f1-micro", "g1-small"].contains(&name);
            let hosts_accelerator =
                is_series && !is_burstable && (matches!(class, "a" | "g") || name.ends_with("-tpu"));
            let is_arm = is_series && features == "a" || series == "a4x";
            Self { is_burstable, constrained_to: None, hosts_accelerator, is_arm }
        }
    }

    pub(super) fn architecture(&self) -> &'static str {
        if self.is_arm { ARM } else { X86 }
    }
}
