// The bitonic network on a tile. Each merge starts by comparing mirror images, so that every
// comparison ascends and a list of any length acts as if padded with the largest key.
//
// A work-item runs ITEM_BITS strides in registers per trip through memory. It holds a window: the
// slots that differ only in the ITEM_BITS bits from `shift` up.

// The first stride of merging runs into runs of 2^bits.
INLINE void compare_mirrored(Record* items, uint bits) {
  EACH_ITEM(i) {
    uint other = i ^ ((1u << bits) - 1);
    if (i < other) {
      order_pair(items + i, items + other);
    }
  }
}

// The strides below 2^bits.
INLINE void compare_halves(Record* items, uint bits) {
  UNROLLED for (int bit = ITEM_BITS - 1; bit >= 0; bit--) {
    if (bit < bits) {
      EACH_ITEM(i) {
        if ((i >> bit & 1) == 0) {
          order_pair(items + i, items + (i | 1u << bit));
        }
      }
    }
  }
}

// The highest strides below 2^bits that a window holds.
INLINE void compare_window(Record* items, uint bits, bool mirrored) {
  if (mirrored) {
    compare_mirrored(items, ITEM_BITS);
  }
  compare_halves(items, mirrored ? ITEM_BITS - 1 : bits);
}

// The slot of a window's i-th item, less i << shift.
INLINE uint window_base(uint window, uint shift, bool mirrored, uint i) {
  uint below = (1u << shift) - 1;
  uint low = mirrored && i >= ITEMS / 2 ? ~window : window;
  return (window & ~below) << ITEM_BITS | (low & below);
}

INLINE uint window_address(uint shift, bool mirrored, uint i) {
  return padded(window_base(work_item(), shift, mirrored, i)) + padded(i << shift);
}

INLINE void bitonic_step(local Tile* tile, uint bits, bool mirrored) {
  uint shift = max(bits, (uint)ITEM_BITS) - ITEM_BITS;
  Record items[ITEMS];
  EACH_ITEM(i) items[i] = get(tile, window_address(shift, mirrored, i));
  compare_window(items, bits, mirrored);
  EACH_ITEM(i) put(tile, window_address(shift, mirrored, i), items[i]);
  local_barrier();
}

// Sorts each aligned run of 2^bits slots.
INLINE void bitonic_sort(local Tile* tile, uint bits) {
  Record items[ITEMS];
  get_blocked(tile, items);
  UNROLLED for (uint merged = 1; merged <= ITEM_BITS; merged++) {
    if (merged <= bits) {
      compare_mirrored(items, merged);
      compare_halves(items, merged - 1);
    }
  }
  put_blocked(tile, items);
  // With the longest run as their bound, the loops unroll and every address becomes a constant.
  UNROLLED for (uint merged = ITEM_BITS + 1; merged <= TILE_BITS; merged++) {
    if (merged > bits) {
      break;
    }
    bitonic_step(tile, merged, true);
    UNROLLED for (int left = merged - ITEM_BITS; left > 0; left -= ITEM_BITS) {
      bitonic_step(tile, left, false);
    }
  }
}
