use stratiform_formats::quantity::{bandwidth, bytes, count, duration, money};

use crate::support::says;

#[test]
fn durations() {
    let cases = [("9 ms", 0.009), ("1h 30m", 5400.0), ("1,5 h", 5400.0), ("1-02:00:03", 93_603.0), ("02:03.5", 123.5)];
    for (text, seconds) in
        cases.into_iter().chain([("PT1M5S", 65.0), ("1e3s", 1e3), ("1,234.5", 1234.5), ("1 200", 1200.0)])
    {
        assert_eq!(duration(text).unwrap().0, seconds, "{text}");
    }
}

#[test]
fn sizes_rates_and_money() {
    for (text, size) in
        [("1.5 kB", 1500), ("2gib", 2 << 30), ("4G", 4 << 30), ("3Mi", 3 << 20), ("18446744073709551615", u64::MAX)]
    {
        assert_eq!(bytes(text).unwrap().0, size, "{text}");
    }
    assert_eq!(
        ["8 Mb/s", "8 MB/s", "8Mbps", "8 Kibit/s"].map(|text| bandwidth(text).unwrap().0),
        [1e6, 8e6, 1e6, 1024.0]
    );
    assert_eq!(["€ 3", "3,00 USD"].map(|text| money(text).unwrap().0), [3.0; 2]);
    assert_eq!(["2e4", "20_000"].map(|text| count(text).unwrap()), [20_000; 2]);
}

#[test]
fn refusals_name_the_cause() {
    let cases = [("1,234", "ambiguous"), ("1:30", "1:30:00"), ("-5", "negative"), ("NaN", "finite"), ("5 kg", "`kg`")];
    for (text, cause) in cases.into_iter().chain([("1h30", "such as"), ("1.2.3", "not a number"), ("", "not a number")])
    {
        says(duration(text).unwrap_err(), cause);
    }
    says(bandwidth("5 GB").unwrap_err(), "Gbit/s");
    says(bytes("1e30").unwrap_err(), "too large");
    says(count("1.5").unwrap_err(), "whole");
}
