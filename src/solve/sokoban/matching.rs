//! The cheapest assignment, by the Hungarian method.

/// The least cost of giving each of `rows` a column of its own, where `cost` is None for a pair
/// that cannot be. None if there is no such assignment.
pub(super) fn least_cost(
    rows: usize,
    columns: usize,
    cost: impl Fn(usize, usize) -> Option<u32>,
) -> Option<u32> {
    let mut row_prices = vec![0; rows];
    // Each row starts its search for a free column from an extra one, the last.
    let mut all = vec![Column::default(); columns + 1];
    for new_row in 0..rows {
        all.iter_mut().for_each(|column| (column.slack, column.is_visited) = (None, false));
        all[columns].row = Some(new_row);
        let mut at = columns;
        while let Some(row) = all[at].row {
            all[at].is_visited = true;
            for (index, column) in all.iter_mut().enumerate().filter(|it| !it.1.is_visited) {
                let Some(cost) = cost(row, index) else { continue };
                let slack = i64::from(cost) - row_prices[row] - column.price;
                if column.slack.is_none_or(|least| slack < least) {
                    (column.slack, column.from) = (Some(slack), at);
                }
            }
            let open = all.iter().enumerate().filter(|(_, column)| !column.is_visited);
            let (least, next) = open.filter_map(|(index, it)| Some((it.slack?, index))).min()?;
            for column in &mut all {
                match column.row.filter(|_| column.is_visited) {
                    Some(row) => {
                        row_prices[row] += least;
                        column.price -= least;
                    }
                    None => column.slack = column.slack.map(|slack| slack - least),
                }
            }
            at = next;
        }
        while at != columns {
            let from = all[at].from;
            all[at].row = all[from].row;
            at = from;
        }
    }
    let pairs = all[..columns].iter().enumerate().filter_map(|(index, it)| Some((it.row?, index)));
    pairs.map(|(row, column)| cost(row, column)).sum()
}

#[derive(Clone, Default)]
struct Column {
    /// The row that has it.
    row: Option<usize>,
    price: i64,
    /// The least extra cost of getting here in the present search, and the column before.
    slack: Option<i64>,
    from: usize,
    is_visited: bool,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::least_cost;

    fn by_trying_all(rows: &[[Option<u32>; 5]], taken: u8) -> Option<u32> {
        let Some((row, rest)) = rows.split_first() else { return Some(0) };
        let free = (0..5).filter(|column| taken >> column & 1 == 0);
        free.filter_map(|it| Some(row[it]? + by_trying_all(rest, taken | 1 << it)?)).min()
    }

    proptest! {
        #[test]
        fn it_agrees_with_trying_every_assignment(
            rows in prop::collection::vec(prop::array::uniform5(prop::option::of(0..9_u32)), 0..=5)
        ) {
            let least = least_cost(rows.len(), 5, |row, column| rows[row][column]);
            prop_assert_eq!(least, by_trying_all(&rows, 0));
        }
    }
}
