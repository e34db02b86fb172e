use stratiform_model::*;

/// Empties the last host if all of its VMs fit the first.
struct Gather;

impl Consolidator for Gather {
    fn rebalance(&mut self, hosts: &mut HostTurn<'_>) {
        let (mark, first, last) = (hosts.mark(), MachineId::new(0), hosts.centre().hosts().last().unwrap());
        let vms = hosts.vms_on(last).to_vec();
        if !vms.into_iter().all(|vm| hosts.lift(vm) && hosts.fits(vm, first) && hosts.put(vm, first)) {
            hosts.undo(mark);
        }
    }
}

#[test]
fn a_service_reports_loads_and_is_told_what_to_move() {
    let host = Machine::new("host").with_count(2).with_power(PowerCurve::linear(Watts(100.0), Watts(200.0)));
    let platform = Platform::new().with_machine(host);
    let hosting = Hosting::default().with_vm(Machine::new("vm").with_count(2));
    let centre = DataCentre::new(platform.with_hosting(hosting), Regime::Physical).unwrap();
    let mut hosts = Hosts::deploy(&centre, &mut Gather, 0).unwrap();
    assert_eq!(hosts.rebalance(Seconds(300.0), &mut Gather), []);

    centre.vms().for_each(|vm| hosts.observe(vm, 0.25));
    let moves = hosts.rebalance(Seconds(600.0), &mut Gather);
    assert_eq!((moves.len(), moves[0].vm, moves[0].to), (1, VmId::new(1), MachineId::new(0)));
    hosts.arrive(moves[0]);
    assert_eq!(hosts.vms_on(MachineId::new(0)).len(), 2);
}
