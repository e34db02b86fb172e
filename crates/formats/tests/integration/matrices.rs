use stratiform_formats::model::{Machine, Platform, TimeMatrix};
use stratiform_formats::{Format, Input, Joined, Reader};

use crate::support::*;

#[test]
fn every_layout_gives_the_same_matrix() {
    let wanted = TimeMatrix::new(2, vec![1.5, 2.0, 0.0, 4.0, 5.0, 6.0]).unwrap();
    let column = "1.5\n2\n0\n4\n5\n6\n";
    let headed = ["3 2\n", "3 2 0\r\n", "3 2\n7\n8\n9\n"].map(|header| format!("{header}{column}"));
    let grids =
        ["1.5 2\n0 4\n5 6\n", "3 2\n1.5,2\n0,4\n5,6\n", "1,5;2\n0;4\n5;6\n", "task,m0,m1\nt0,1.5,2\nt1,0,4\nt2,5,6\n"];
    for text in headed.iter().map(String::as_str).chain(grids) {
        let joined = Joined::new(read(text), []).unwrap();
        assert_eq!(joined.problem().workload().matrix(), Some(&wanted), "{text}");
        assert_eq!(joined.problem().platform().machines(), [Machine::new("m0"), Machine::new("m1")]);
    }
    assert_eq!(read(&*headed[2]).workload().unwrap().tasks()[2].priority(), 9);
    let shaped = |shape: &str| Reader::new().with_shape(Some(shape.parse().unwrap())).workload(file(column));
    assert_eq!(shaped("3x2").unwrap().workload().unwrap().matrix(), Some(&wanted));
    says(shaped("4x2").unwrap_err(), "does not fit the file's 6 numbers");
}

#[test]
fn a_bare_column_is_lengths_only_with_a_platform() {
    let lengths = read("3000\n500\n");
    assert_eq!((lengths.format(), &*outline(&lengths)), (Some(Format::Lengths), "t0=3000 t1=500"));
    let error = Joined::new(lengths.clone(), []).unwrap_err();
    ["--shape", "--platform"].into_iter().for_each(|flag| says(&error, flag));
    Joined::new(lengths, [Input::from_platform("one", Platform::new().with_machine(Machine::new("vm")))]).unwrap();
}

#[test]
fn damaged_matrices_are_refused() {
    says(refusal("1000000000 1000000000\n1\n"), "but 1 numbers follow");
    says(refusal("2 1\n1\n-2\n"), "file:3:1: runtime: `-2` is negative");
    says(refusal("1.5 2\n3\n"), "file:2:1: this row has 1 times");
    says(refusal("127,000\n83,000\n"), "ambiguous");
}
