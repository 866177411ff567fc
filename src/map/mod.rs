//! What every layout comes to: rooms at their places, whose doors lead to each other.
//!
//! A `route` through a [`Map`] is made of its rooms' crossings. It is a `way` where those are known
//! beforehand, and a `tour` where they are played as it goes. The `proof` lists the `gaps` that keep
//! a route from winning every play.

mod carried;
mod gaps;
mod proof;
mod rooms;
mod route;
mod stop;
mod tour;
mod walks;
mod way;

pub(crate) use carried::{Carried, Demand};
pub(crate) use gaps::{Gap, GapReason, Subject, shortfall};
pub(crate) use proof::{Goal, restless_filler};
pub(crate) use rooms::{Map, MapRoom, Tours};
pub(crate) use route::Route;

pub(crate) use walks::{Spot, Walks, is_one_way};
