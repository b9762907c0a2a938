// The functions of group.cl as kernels of their own, in place on one number per work-item.

// Work-items past the end hold what leaves the operation's result as it is.
INLINE uint take(global const uint* numbers, uint count, uint operation) {
  return device_item() < count ? numbers[device_item()] : operation == MINIMUM ? UINT_MAX : 0;
}

INLINE void leave(global uint* numbers, uint count, uint number) {
  if (device_item() < count) {
    numbers[device_item()] = number;
  }
}

KERNEL void scan_groups(global uint* numbers, uint count, uint operation) {
  local GroupScratch scratch;
  leave(numbers, count, group_scan(operation, take(numbers, count, operation), &scratch).inclusive);
}

KERNEL void reduce_groups(global uint* numbers, uint count, uint operation) {
  local GroupScratch scratch;
  leave(numbers, count, group_reduce(operation, take(numbers, count, operation), &scratch));
}

KERNEL void broadcast_groups(global uint* numbers, uint count, uint holder) {
  local GroupScratch scratch;
  leave(numbers, count, group_broadcast(take(numbers, count, SUM), holder, &scratch));
}

// A device chooses the size of its sub-groups kernel by kernel, so these report theirs.

KERNEL void scan_sub_groups(global uint* numbers, uint count, uint operation, global uint* size) {
  local GroupScratch scratch;
  leave(numbers, count, lane_scan(operation, take(numbers, count, operation), &scratch));
  leave(size, 1, lanes());
}

KERNEL void broadcast_sub_groups(global uint* numbers, uint count, uint lane, global uint* size) {
  local GroupScratch scratch;
  leave(numbers, count, lane_broadcast(take(numbers, count, SUM), lane % lanes(), &scratch));
  leave(size, 1, lanes());
}
