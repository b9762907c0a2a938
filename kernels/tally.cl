// The totals of Counts.java, kept by 32-bit atomics, which every device has. They lie in planes of
// one word per bucket: rows; the weight's low and high word; then the set and the clear bits of
// each word of the key. As many buckets as fit are counted in local memory first.

#define KEY_WORDS (KEY_BITS / 32)
#define BITS_PLANE (1 + 2 * WEIGHTED)

typedef struct {
  global uint* far;
  local uint* near;
  uint buckets;
  uint near_buckets;
  uint planes;
} Tally;

// A race detector sets this, as it cannot tell that the look in may_add_bits is harmless.
#ifndef NEVER_LOOK
#define NEVER_LOOK 0
#endif

// OpenCL C 1.2 has no pointer that serves both address spaces.
#define DEFINE_ADDERS(space)                                                                    \
  INLINE void add_weight_##space(volatile space uint* low, uint stride, ulong weight) {         \
    uint before = atomic_add(low, (uint)weight);                                                \
    uint carry = before + (uint)weight < before;                                                \
    atomic_add(low + stride, (uint)(weight >> 32) + carry);                                     \
  }                                                                                             \
                                                                                                \
  INLINE void add_row_##space(volatile space uint* bucket, uint stride, ulong weight) {         \
    atomic_inc(bucket);                                                                         \
    if (WEIGHTED) {                                                                             \
      add_weight_##space(bucket + stride, stride, weight);                                      \
    }                                                                                           \
  }                                                                                             \
                                                                                                \
  /* Bits are only ever set, so a stale look can cost an atomic and nothing more. */            \
  INLINE bool may_add_bits_##space(volatile space uint* bucket, uint stride, Key key) {         \
    uint fresh = NEVER_LOOK;                                                                    \
    for (uint w = 0; w < KEY_WORDS && !NEVER_LOOK; w++) {                                       \
      uint word = (ulong)key >> (32 * w);                                                       \
      uint ones = bucket[(BITS_PLANE + 2 * w) * stride];                                        \
      /* If the set bits are just this word's, an earlier one has had all of its clear bits. */ \
      if (ones != word || word == 0) {                                                          \
        fresh |= (word & ~ones) | (~word & ~bucket[(BITS_PLANE + 2 * w + 1) * stride]);         \
      }                                                                                         \
    }                                                                                           \
    return fresh != 0;                                                                          \
  }                                                                                             \
                                                                                                \
  INLINE void add_bits_##space(volatile space uint* bucket, uint stride, Key key) {             \
    for (uint w = 0; w < KEY_WORDS; w++) {                                                      \
      uint word = (ulong)key >> (32 * w);                                                       \
      atomic_or(bucket + (BITS_PLANE + 2 * w) * stride, word);                                  \
      atomic_or(bucket + (BITS_PLANE + 2 * w + 1) * stride, ~word);                             \
    }                                                                                           \
  }                                                                                             \
                                                                                                \
  INLINE void add_key_##space(volatile space uint* bucket, uint stride, uint planes, Key key,   \
                              ulong weight) {                                                   \
    add_row_##space(bucket, stride, weight);                                                    \
    if (planes > BITS_PLANE && may_add_bits_##space(bucket, stride, key)) {                     \
      add_bits_##space(bucket, stride, key);                                                    \
    }                                                                                           \
  }

DEFINE_ADDERS(local)
DEFINE_ADDERS(global)

// Clears the local part. The caller waits at a barrier before it adds.
INLINE Tally open_tally(global const Query* query, global uint* answers, local uint* scratch,
                        uint scratch_words) {
  Tally tally;
  tally.far = answers + query->counts_at;
  tally.near = scratch;
  tally.buckets = query->buckets;
  tally.planes = BITS_PLANE + (query->tracks_bits ? 2 * KEY_WORDS : 0);
  tally.near_buckets = min(tally.buckets, scratch_words / tally.planes);
  for (uint i = get_local_id(0); i < tally.near_buckets * tally.planes; i += GROUP) {
    scratch[i] = 0;
  }
  return tally;
}

INLINE void add_key(const Tally* tally, uint bucket, Key key, ulong weight) {
  if (bucket < tally->near_buckets) {
    add_key_local(tally->near + bucket, tally->near_buckets, tally->planes, key, weight);
  } else {
    add_key_global(tally->far + bucket, tally->buckets, tally->planes, key, weight);
  }
}

// Adds the items that have their bit in `present`. If all buckets are near, no look waits for the
// one before it.
INLINE void add_keys(const Tally* tally, uint present, const uint* buckets, const Key* keys,
                     const ulong* weights) {
  uint stride = tally->near_buckets;
  if (stride < tally->buckets) {
    EACH_ITEM(i) {
      if (present >> i & 1) {
        add_key(tally, buckets[i], keys[i], weights[i]);
      }
    }
    return;
  }
  EACH_ITEM(i) {
    if (present >> i & 1) {
      add_row_local(tally->near + buckets[i], stride, weights[i]);
    }
  }
  uint fresh = 0;
  if (tally->planes > BITS_PLANE) {
    EACH_ITEM(i) fresh |= (uint)may_add_bits_local(tally->near + buckets[i], stride, keys[i]) << i;
  }
  if (fresh & present) {
    EACH_ITEM(i) {
      if ((fresh & present) >> i & 1) {
        add_bits_local(tally->near + buckets[i], stride, keys[i]);
      }
    }
  }
}

// Adds the local part to the answer. The caller waits at a barrier first.
INLINE void close_tally(const Tally* tally) {
  uint stride = tally->near_buckets;
  for (uint bucket = get_local_id(0); bucket < stride; bucket += GROUP) {
    local const uint* near = tally->near + bucket;
    global uint* far = tally->far + bucket;
    if (*near == 0) {
      continue;
    }
    atomic_add(far, *near);
    if (WEIGHTED) {
      ulong weight = upsample(near[2 * stride], near[stride]);
      add_weight_global(far + tally->buckets, tally->buckets, weight);
    }
    for (uint plane = BITS_PLANE; plane < tally->planes; plane++) {
      atomic_or(far + plane * tally->buckets, near[plane * stride]);
    }
  }
}
