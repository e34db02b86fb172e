//! Principal component analysis.
//!
//! It avoids ndarray's matrix product, whose last bits depend on the processor.

use ndarray::{Array1, Array2, Axis, Zip, s};

/// Jacobi's method converges quadratically, so this is never reached in practice.
const MOST_SWEEPS: usize = 40;

/// Projects the rows onto the fewest principal components, at least one, that explain this share of their variance.
/// Returns how many those are.
pub(super) fn compress(rows: &mut Array2<f64>, share: f64) -> usize {
    let columns = rows.ncols();
    let mut centre = Array1::zeros(columns);
    rows.rows().into_iter().for_each(|row| centre += &row);
    centre /= rows.nrows().max(1) as f64;
    *rows -= &centre;
    let mut scatter = Array2::zeros((columns, columns));
    for row in rows.rows() {
        Zip::from(scatter.rows_mut()).and(&row).for_each(|mut sums, &value| sums.scaled_add(value, &row));
    }
    let vectors = diagonalise(&mut scatter);
    let mut order: Vec<usize> = (0..columns).collect();
    order.sort_by(|&a, &b| scatter[(b, b)].total_cmp(&scatter[(a, a)]));
    let mut missing = share * scatter.diag().iter().sum::<f64>();
    let enough = order.iter().position(|&at| {
        missing -= scatter[(at, at)];
        missing <= 0.0
    });
    order.truncate(enough.map_or(columns, |last| last + 1));
    let kept = vectors.select(Axis(0), &order);
    for mut row in rows.rows_mut() {
        let mut rebuilt = centre.clone();
        for vector in kept.rows() {
            rebuilt.scaled_add(vector.iter().zip(&row).map(|(a, b)| a * b).sum(), &vector);
        }
        row.assign(&rebuilt);
    }
    order.len()
}

/// Leaves the eigenvalues of a symmetric matrix on its diagonal, and returns the eigenvectors as rows.
fn diagonalise(matrix: &mut Array2<f64>) -> Array2<f64> {
    let size = matrix.nrows();
    let mut vectors = Array2::eye(size);
    let negligible = 1e-14 * matrix.diag().iter().sum::<f64>();
    for _ in 0..MOST_SWEEPS {
        let mut is_diagonal = true;
        for (p, q) in (0..size).flat_map(|p| (p + 1..size).map(move |q| (p, q))) {
            if matrix[(p, q)].abs() <= negligible {
                continue;
            }
            is_diagonal = false;
            let ratio = (matrix[(q, q)] - matrix[(p, p)]) / (2.0 * matrix[(p, q)]);
            let tangent = ratio.signum() / (ratio.abs() + (ratio * ratio + 1.0).sqrt());
            let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
            let sine = tangent * cosine;
            let rotate = |a: &mut f64, b: &mut f64| (*a, *b) = (cosine * *a - sine * *b, sine * *a + cosine * *b);
            for rows in [&mut *matrix, &mut vectors] {
                let (a, b) = rows.multi_slice_mut((s![p, ..], s![q, ..]));
                Zip::from(a).and(b).for_each(rotate);
            }
            let (a, b) = matrix.multi_slice_mut((s![.., p], s![.., q]));
            Zip::from(a).and(b).for_each(rotate);
        }
        if is_diagonal {
            break;
        }
    }
    vectors
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn finds_known_eigenvalues() {
        let mut matrix = array![[2.0, -1.0, 0.0], [-1.0, 2.0, -1.0], [0.0, -1.0, 2.0]];
        diagonalise(&mut matrix);
        let mut values = matrix.diag().to_vec();
        values.sort_by(f64::total_cmp);
        let wanted = [2.0 - 2f64.sqrt(), 2.0, 2.0 + 2f64.sqrt()];
        assert!(values.iter().zip(wanted).all(|(value, wanted)| (value - wanted).abs() < 1e-12), "{values:?}");
    }

    #[test]
    fn keeps_as_many_components_as_the_rows_have_directions() {
        let rows = Array2::from_shape_fn((9, 5), |(i, j)| (i * j + (i % 3) * (j % 2) * 7 + j) as f64);
        let mut rebuilt = rows.clone();
        assert_eq!(compress(&mut rebuilt, 0.999_999), 2);
        assert!((rebuilt - rows).iter().all(|error| error.abs() < 1e-9));
    }
}
