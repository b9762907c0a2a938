// What the kernels share that take ITEMS entries, cells or rows per work-item.

// Returns this work-item's item number i. Neighbouring work-items have neighbouring items.
INLINE ulong item(uint i) { return ((ulong)get_group_id(0) * ITEMS + i) * GROUP + get_local_id(0); }
