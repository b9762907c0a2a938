// Bins sparse entries: a binary search each, and atomic hit counts. Each column index is replaced
// by the entry's code, as SparseCodes.java defines it.

#define NO_CODE UINT_MAX

// Written by SparseSession.java.
typedef struct {
  long missing_low;
  long missing_high;
  uint first_cut;
  uint cut_count;
  uint offset;
  int unstored;
} Feature;

// The one column describes all values. Indices past the features get no code.
KERNEL void bin_sparse(global const uchar* values, global const Column* column,
                       global uint* indices, global const Feature* features, uint feature_count,
                       global const Key* cuts, global uint* hits, global const int* labels,
                       uint flags) {
  uint entries = column->rows;
  if (item(0) >= entries) {
    return;
  }
  Key keys[ITEMS];
  uint present = load_keys(values, column, item(0), GROUP, entries, keys);
  uint index[ITEMS];
  uint first[ITEMS];
  uint left[ITEMS];
  uint bins[ITEMS];
  uint most = 0;
  EACH_ITEM(i) {
    index[i] = item(i) < entries ? indices[item(i)] : feature_count;
    first[i] = index[i] < feature_count ? features[index[i]].first_cut : 0;
    left[i] = index[i] < feature_count ? features[index[i]].cut_count + 1 : 1;
    bins[i] = 0;
    most = max(most, left[i]);
  }
  // The searches advance together, so that their misses of the cache overlap.
  for (; most > 1; most -= most / 2) {
    EACH_ITEM(i) {
      uint step = left[i] / 2;
      bins[i] += step != 0 && cuts[first[i] + bins[i] + step - 1] <= keys[i] ? step : 0;
      left[i] -= step;
    }
  }
  EACH_ITEM(i) {
    uint code = NO_CODE;
    if (index[i] < feature_count) {
      Feature feature = features[index[i]];
      bool hit =
          (present >> i & 1) && (keys[i] < feature.missing_low || keys[i] > feature.missing_high);
      if (hit && (flags & COUNTING)) {
        atomic_inc(hits + first[i] + index[i] + bins[i]);
      }
      int bin = !hit                ? -1
                : flags & LABELLING ? labels[first[i] + index[i] + bins[i]]
                                    : (int)bins[i];
      if (bin != feature.unstored) {
        code = feature.offset + (bin < 0 ? feature.unstored : bin);
      }
    }
    if (item(i) < entries) {
      indices[item(i)] = code;
    }
  }
}
