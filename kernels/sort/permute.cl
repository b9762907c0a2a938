// Moves values of any size after their keys were sorted with their positions.

KERNEL void number_positions(global uint* positions, uint count) {
  if (device_item() < count) {
    positions[device_item()] = device_item();
  }
}

KERNEL void gather_values(global const uint* positions, uint count, uint bytes,
                          global const uchar* from, global uchar* to) {
  if (device_item() < count) {
    from += (size_t)positions[device_item()] * bytes;
    to += (size_t)device_item() * bytes;
    for (uint i = 0; i < bytes; i++) {
      to[i] = from[i];
    }
  }
}
