// How work is divided: a work-group of GROUP work-items takes a tile, and each work-item ITEMS of
// it. Options: GROUP (16 to 256), ITEM_BITS, TILE_BITS, UNROLL, SUB_GROUPS (whether the device's
// are used).

#define ITEMS (1u << ITEM_BITS)
#define TILE (1u << TILE_BITS)

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define INLINE static inline __attribute__((always_inline))

// A GPU keeps an array in registers only if every index is a constant.
#if UNROLL
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("nounroll")
#endif
#define EACH_ITEM(i) UNROLLED for (uint i = 0; i < ITEMS; i++)

#if SUB_GROUPS && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// The work-item's place in its group. A device may deal work-items to sub-groups in any order, so
// where scans go through sub-groups, these define the place.
INLINE uint work_item(void) {
#if SUB_GROUPS
  return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
#else
  return get_local_id(0);
#endif
}

INLINE uint work_group(void) { return get_group_id(0); }

INLINE uint device_item(void) { return work_group() * GROUP + work_item(); }

// The slot of a work-item's i-th item when its items are neighbours.
INLINE uint blocked(uint i) { return work_item() * ITEMS + i; }

// The same when neighbouring slots go to neighbouring work-items, as global memory likes it.
INLINE uint striped(uint i) { return i * GROUP + work_item(); }

// A gap after each work-item's block spreads the blocks over the banks of local memory.
#define PADDED_TILE (TILE + GROUP)
INLINE uint padded(uint slot) { return slot + (slot >> ITEM_BITS); }

INLINE uint padded_blocked(uint i) { return work_item() * (ITEMS + 1) + i; }

INLINE uint padded_striped(uint i) { return padded(i * GROUP) + padded(work_item()); }

INLINE void local_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// The least b for which 2^b >= length, which must be positive.
INLINE uint bits_for(uint length) { return 32 - clz(length - 1); }

INLINE uint tiles_for(uint length) { return (length + TILE - 1) / TILE; }

// The records from start up to end.
typedef struct __attribute__((aligned(8))) {
  uint start;
  uint end;
} Range;
