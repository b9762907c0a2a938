// The block radix sort: a work-group sorts a tile stably, DIGIT_BITS at a time from the lowest up.
//
// Each work-item counts the digits of its own items. Scanned by digit and then by work-item, the
// counts give each item's rank. Digits d and d + 8 share a word, 16 bits each, to halve the scan.

#define DIGIT_BITS 4
#define COUNT_WORDS 8

typedef struct {
  union {
    uint counts[COUNT_WORDS][GROUP];
    uint8 shares[GROUP];  // The same words, as the work-items divide them for the scan.
  };
  GroupScratch group;
} RadixScratch;

// Volatile, or PoCL 7 repeats the read of a count after the scan has replaced it.
INLINE volatile local uint* count_word(local RadixScratch* scratch, uint digit) {
  return &scratch->counts[digit % COUNT_WORDS][work_item()];
}

INLINE uint count_shift(uint digit) { return digit / COUNT_WORDS * 16; }

// Replaces each count by the sum of those before it.
INLINE void scan_counts(local RadixScratch* scratch) {
  local_barrier();
  uint8 own = scratch->shares[work_item()];
  uint8 sums = own;
  sums.s1357 += sums.s0246;
  sums.s2367 += sums.s1155;
  sums.s4567 += sums.s3333;
  Scan scan = group_scan(SUM, sums.s7, &scratch->group);
  uint low_digits = (uint)scan.total << 16;
  scratch->shares[work_item()] = sums - own + ((uint)scan.inclusive - sums.s7 + low_digits);
  local_barrier();
}

// Sorts on the keys' bits from low_bit up to high_bit.
INLINE void radix_sort(local Tile* tile, uint low_bit, uint high_bit, local RadixScratch* scratch) {
  for (uint bit = low_bit; bit < high_bit; bit += DIGIT_BITS) {
    uint mask = (1u << min(high_bit - bit, (uint)DIGIT_BITS)) - 1;
    Record items[ITEMS];
    uint ranks[ITEMS];
    get_blocked(tile, items);
    UNROLLED for (uint digit = 0; digit < COUNT_WORDS; digit++) { *count_word(scratch, digit) = 0; }
    EACH_ITEM(i) {
      uint digit = items[i].key >> bit & mask;
      ranks[i] = *count_word(scratch, digit);
      *count_word(scratch, digit) = ranks[i] + (1u << count_shift(digit));
    }
    scan_counts(scratch);
    EACH_ITEM(i) {
      uint digit = items[i].key >> bit & mask;
      uint rank = (ranks[i] + *count_word(scratch, digit)) >> count_shift(digit) & 0xFFFF;
      put(tile, padded(rank), items[i]);
    }
    local_barrier();
  }
}

// Sorts the first `length` slots, on just the bits below the prefix that their keys share.
INLINE void radix_sort_below_prefix(local Tile* tile, uint length, local RadixScratch* scratch) {
  Key differing = 0;
  EACH_ITEM(i) {
    differing |= blocked(i) < length ? tile->keys[padded_blocked(i)] ^ tile->keys[0] : 0;
  }
  radix_sort(tile, 0, KEY_BITS - clz(group_reduce(MAXIMUM, differing, &scratch->group)), scratch);
}
