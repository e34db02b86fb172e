use stratiform_model::*;

/// Gives each item a new node of the first pool.
struct OneEach;

impl Placer for OneEach {
    fn place(&self, packing: &Packing, aim: &Aim, _: &mut Run) -> Result<Placement, Error> {
        packing.admit(aim)?;
        let mut placement = Placement::new(packing);
        for (index, _) in packing.items().iter().enumerate().filter(|(_, item)| !item.is_everywhere()) {
            let node = placement.add_node(KindId::new(0));
            placement.set(TaskId::new(index), Spot::placed(node, []));
        }
        Ok(placement.with_copies(packing))
    }
}

#[test]
fn a_placement_is_checked_measured_and_bounded() {
    let web = |id: &str| {
        let apart = Selector::default().with_value("app", "web");
        Item::new(id, Demand::default()).with_label("app", "web").with_anti_affinity(apart)
    };
    let items = vec![web("web-0"), web("web-1"), Item::new("agent", Demand::default()).with_everywhere(true)];
    let node = Machine::new("node").with_cores(Cores::new(4)).with_price_per_hour(Money(1.5));
    let packing = Packing::new(items, vec![Pool::from(Offer::new(node))]).unwrap();
    let mut placement = OneEach.place(&packing, &Aim::Nodes, &mut Run::default()).unwrap();

    assert_eq!(check_placement(&packing, &placement), []);
    let metrics = PlacementMetrics::new(&packing, &placement);
    assert_eq!((metrics.placed, metrics.nodes_used, metrics.cost), (4, 2, Money(3.0)));
    assert_eq!(packing.lower_bound(&Aim::Nodes), 2.0);
    assert!(matches!(Resilience::new(&packing, &placement), Resilience::No { .. }));

    placement.set(TaskId::new(1), Spot::placed(MachineId::new(0), []));
    assert_eq!(check_placement(&packing, &placement)[0].kind, ViolationKind::Placement);
}
