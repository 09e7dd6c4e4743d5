//! One page of a long answer: how much fits, and how to ask for the rest.

pub struct Paging<'a> {
    pub offset: usize,
    pub shown: usize,
    pub total: usize,
    /// A plural, such as "lines".
    pub unit: &'a str,
}

/// The order in which offsets go through the whole.
#[derive(Clone, Copy)]
pub enum Order {
    Sequence,
    /// A sequence from a call that must not be made again.
    Unrepeatable,
    /// The most important first.
    Ranked,
    NewestFirst,
}

impl Paging<'_> {
    pub fn past_the_end(&self) -> Option<String> {
        let Self { offset, shown, total, unit } = self;
        (*offset > 0 && *shown == 0)
            .then(|| format!("There are only {total} {unit}, so offset={offset} is past the end."))
    }

    /// Nothing for the last page.
    pub fn notice(&self, order: Order) -> Option<String> {
        let Self { offset, shown, total, unit } = *self;
        let (first, next) = (offset.saturating_add(1), offset.saturating_add(shown));
        if next >= total {
            return self.past_the_end();
        }
        Some(match order {
            Order::Sequence => format!("Showing {unit} {first} to {next} of {total}; offset={next} gives the next."),
            Order::Unrepeatable => format!("Showing {unit} {first} to {next} of {total}; get_timeline has the rest."),
            Order::Ranked => format!("Showing {shown} of {total} {unit}; offset={next} gives the next."),
            Order::NewestFirst => format!("Showing {shown} of {total} {unit}; offset={next} gives older ones."),
        })
    }
}

/// The room that is left on a page.
pub struct Budget {
    left: usize,
    is_empty: bool,
}

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self { left: bytes, is_empty: true }
    }

    /// Whether an item goes on the page. The first always does, so that paging cannot get stuck.
    pub fn take(&mut self, bytes: usize) -> bool {
        let fits = bytes <= self.left || self.is_empty;
        (self.left, self.is_empty) = (self.left.saturating_sub(bytes), false);
        fits
    }
}

/// How many items of these sizes go on a page.
pub fn count_fitting(sizes: impl IntoIterator<Item = usize>, bytes: usize) -> usize {
    let mut budget = Budget::new(bytes);
    sizes.into_iter().take_while(|size| budget.take(*size)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notice_gives_the_next_offset_until_the_last_page() {
        let notice = |offset, shown, order| Paging { offset, shown, total: 9, unit: "lines" }.notice(order);
        assert_eq!(notice(2, 3, Order::Sequence).unwrap(), "Showing lines 3 to 5 of 9; offset=5 gives the next.");
        assert_eq!(notice(0, 3, Order::NewestFirst).unwrap(), "Showing 3 of 9 lines; offset=3 gives older ones.");
        assert_eq!(notice(6, 3, Order::Ranked), None);
        assert_eq!(notice(9, 0, Order::Ranked).unwrap(), "There are only 9 lines, so offset=9 is past the end.");
    }

    #[test]
    fn a_page_holds_what_fits_and_at_least_one_item() {
        assert_eq!(count_fitting([4, 6, 1], 10), 2);
        assert_eq!(count_fitting([11, 1], 10), 1);
    }
}
