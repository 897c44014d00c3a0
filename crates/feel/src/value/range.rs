//! Ranges, and comparisons such as `< 10`, which FEEL counts as ranges.

use std::rc::Rc;

use super::{Val, depth_around};
use crate::limits::Budget;
use crate::operators::{Operator, and};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RangeForm {
    Interval,
    Below,
    Above,
    Equal,
    Unequal,
}

pub(crate) struct Range<'a> {
    pub form: RangeForm,
    pub start: Val<'a>,
    pub end: Val<'a>,
    pub start_included: bool,
    pub end_included: bool,
    pub(super) depth: usize,
}

impl<'a> Range<'a> {
    /// `None` when the ends have different types.
    pub fn interval(ends: [Val<'a>; 2], included: [bool; 2], budget: &Budget) -> Option<Val<'a>> {
        if !ends.iter().any(Val::is_null) && ends[0].type_name() != ends[1].type_name() {
            return None;
        }
        Self::build(RangeForm::Interval, ends, included, budget)
    }

    pub fn comparison(operator: Operator, operand: Val<'a>, budget: &Budget) -> Option<Val<'a>> {
        use Operator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
        let (form, ends, included) = match operator {
            Less | LessOrEqual => (
                RangeForm::Below,
                [Val::Null, operand],
                [false, operator == LessOrEqual],
            ),
            Greater | GreaterOrEqual => (
                RangeForm::Above,
                [operand, Val::Null],
                [operator == GreaterOrEqual, false],
            ),
            Equal => (RangeForm::Equal, [operand.clone(), operand], [true; 2]),
            _ => (RangeForm::Unequal, [operand.clone(), operand], [false; 2]),
        };
        Self::build(form, ends, included, budget)
    }

    fn build(
        form: RangeForm,
        ends: [Val<'a>; 2],
        included: [bool; 2],
        budget: &Budget,
    ) -> Option<Val<'a>> {
        let depth = depth_around(&ends, budget)?;
        // Ranges do not nest, which keeps their size cheap to tell.
        if ends.iter().any(|end| matches!(end, Val::Range(_))) {
            return None;
        }
        let ([start, end], [start_included, end_included]) = (ends, included);
        Some(Val::Range(Rc::new(Self {
            form,
            start,
            end,
            start_included,
            end_included,
            depth,
        })))
    }

    pub fn contains(&self, value: &Val<'a>, budget: &Budget) -> Option<bool> {
        let ordered = |low: &Val<'a>, high: &Val<'a>, or_equal: bool| {
            low.compare(high, budget)
                .map(|order| order.is_lt() || (or_equal && order.is_eq()))
        };
        let after_start = || ordered(&self.start, value, self.start_included);
        let before_end = || ordered(value, &self.end, self.end_included);
        match self.form {
            RangeForm::Interval if self.start.is_null() || self.end.is_null() => None,
            RangeForm::Interval => and(after_start(), before_end()),
            RangeForm::Below => before_end(),
            RangeForm::Above => after_start(),
            RangeForm::Equal => value.equals(&self.start, budget),
            RangeForm::Unequal => value.equals(&self.start, budget).map(|equal| !equal),
        }
    }
}
