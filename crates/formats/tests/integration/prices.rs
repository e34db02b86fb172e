#![allow(clippy::unwrap_used)]

use stratiform_formats::model::{Money, Seconds};
use stratiform_formats::{Include, Input, PriceOptions, Reader};

use crate::support::*;

fn list(options: PriceOptions) -> Input {
    Reader::new().with_prices(options).platform(file(PRICES)).unwrap()
}

fn offers(options: PriceOptions) -> String {
    let input = list(options);
    let machines = input.platform().unwrap().offers().iter().map(|offer| offer.machine());
    machines.map(|machine| format!("{}={}", machine.name(), machine.price_per_hour())).collect::<Vec<_>>().join(" ")
}

#[test]
fn traps_are_left_out_and_zones_collapse_into_the_cheapest() {
    let kept = "north/Standard_NV6ads_A10_v5=0.45 north/m5.large=0.1 north/t2d-standard-1=0.04 north/trn1.2xlarge=1.3";
    assert_eq!(offers(PriceOptions::new()), format!("{kept} south/m5.large=0.3"));
    let input = list(PriceOptions::new());
    says(&input.warnings()[0], "burstable (3), constrained (1), accelerator-hosts (1), arm (3), spot (1)");
    says(&input.warnings()[1], "unknown: 2");
    says(&input.notes()[0], "5 offers in 2 regions. All cores are taken to be equally fast");
    let platform = input.platform().unwrap();
    let gpus = [0, 3].map(|index| platform.offers()[index].machine().capacity().gpus().milli());
    assert_eq!(gpus, [167, 0], "other accelerators are not GPUs");
    assert_eq!((platform.offers()[0].minimum().0, platform.offers()[0].boot().0), (60.0, 30.0));
    assert_eq!((platform.network().bandwidth().unwrap().0, platform.links()[0].price_per_gb().0), (1.25e9, 0.02));
}

#[test]
fn filters_and_inclusions() {
    let new = PriceOptions::new;
    assert_eq!(offers(new().with_region("S*")), "south/m5.large=0.3");
    assert_eq!(offers(new().with_architecture("aarch64").with_type("c?gn.*")), "north/c7gn.large=0.02");
    let spot = new().with_region("north").with_type("m5.large").with_included(Include::Spot);
    assert_eq!(offers(spot), "north/m5.large=0.1 north/spot/m5.large=0.05");
    let constrained = list(new().with_type("Standard_E*").with_included(Include::Constrained));
    assert_eq!(constrained.platform().unwrap().offers()[0].machine().capacity().cores().unwrap().get(), 4.0);
    let refused = |options| Reader::new().with_prices(options).platform(file(PRICES)).unwrap_err();
    says(refused(new().with_region("nrth")), "did you mean `north`?");
    says(refused(new().with_type("t3.*")), "burstable (1)");
}

#[test]
fn terms_can_be_set() {
    let terms =
        PriceOptions::new().with_speed(2.0).map_terms(|offer| offer.with_billing(Seconds(3600.0)).with_quota(4));
    let input = list(terms.with_transfer_price(Money(0.5)));
    let (offer, link) = (&input.platform().unwrap().offers()[0], &input.platform().unwrap().links()[0]);
    assert_eq!(
        (offer.machine().speed(), offer.billing().0, offer.quota(), link.price_per_gb().0),
        (2.0, 3600.0, Some(4), 0.5)
    );
    says(&input.notes()[1], "steps of 1 h");
}
