//! The positions that the search can go back to.

use std::collections::BTreeMap;

use enumset::EnumSet;

use super::node::Node;
use super::search::{Line, Search};
use super::snapshot::Cell;
use crate::model::element::Key;

/// The memory that the positions may take, roughly.
const MOST_BYTES: usize = 96 << 20;

/// What makes two positions with one estimate different enough to keep both.
#[derive(Clone, Copy, PartialEq, Eq)]
struct BucketKey {
    keys: EnumSet<Key>,
    carried: usize,
    signature: u64,
    block: (i32, i32),
    region: Option<Cell>,
}

struct Bucket {
    kind: BucketKey,
    /// The position that was reached soonest.
    quickest: Line,
    /// A recent one, through which changes add up that the estimate does not see.
    recent: Option<Line>,
    tries: u32,
}

#[derive(Default)]
pub(super) struct Archive {
    by_estimate: BTreeMap<u32, Vec<Bucket>>,
    bytes: usize,
}

impl Archive {
    /// Keeps the position if it is of use. True if it is the first of its kind.
    pub fn offer(&mut self, node: &Node, search: &mut Search) -> bool {
        let Node { play, snapshot, reach } = node;
        let at = snapshot.pos(snapshot.player);
        let kind = BucketKey {
            keys: snapshot.keys,
            carried: play.game.inventory().len(),
            signature: snapshot.signature,
            block: (at.x / 4, at.y / 4),
            region: node.region(),
        };
        let size = 8_000 + 5 * snapshot.len() + 8 * play.keys.len();
        let buckets = self.by_estimate.entry(reach.estimate).or_default();
        search.work += buckets.len() as u64 / 8;
        let Some(bucket) = buckets.iter_mut().find(|bucket| bucket.kind == kind) else {
            buckets.push(Bucket { kind, quickest: search.copy(play), recent: None, tries: 0 });
            self.bytes += size;
            return true;
        };
        if play.game.frame() < bucket.quickest.game.frame() {
            bucket.quickest = search.copy(play);
        } else if search.one_in(2) && bucket.recent.replace(search.copy(play)).is_none() {
            self.bytes += size;
        }
        false
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    /// A position to go on from. The best estimate, the next two, the next four and so on are
    /// equally likely, since a mistake that the estimate misses can lie any way back.
    pub fn pick(&mut self, search: &mut Search) -> Option<Line> {
        let count = self.by_estimate.len();
        let first = 1 << search.rng.below(count.checked_ilog2()? as usize + 1);
        let rank = first - 1 + search.rng.below(first.min(count + 1 - first));
        let buckets = self.by_estimate.values_mut().nth(rank)?;
        let drawn = [(); 3].map(|()| search.rng.below(buckets.len()));
        let least_tried = drawn.into_iter().min_by_key(|&index| buckets[index].tries)?;
        let bucket = &mut buckets[least_tried];
        bucket.tries += 1;
        let recent = bucket.recent.as_ref().filter(|_| search.one_in(2));
        Some(search.copy(recent.unwrap_or(&bucket.quickest)))
    }
}
