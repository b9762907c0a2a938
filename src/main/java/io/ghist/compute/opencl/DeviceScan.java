package io.ghist.compute.opencl;

import io.ghist.data.DeviceBuffer;
import java.util.List;

/**
 * Scans, reductions and broadcasts of unsigned 32-bit numbers on an OpenCL device, in place. Sums
 * wrap around. Calls queue their work on {@link OpenClDevice#queue} and may return before it is
 * done. Instances are immutable and safe to share among threads.
 */
public final class DeviceScan {
  /** How two numbers are combined. */
  public enum Operation {
    /** Their sum modulo 2^32. */
    SUM,
    /** The smaller one. */
    MINIMUM,
    /** The larger one. */
    MAXIMUM;

    /** Returns the number that group.cl gives the operation. */
    private int code() {
      return switch (this) {
        case SUM -> 0;
        case MINIMUM -> 1;
        case MAXIMUM -> 2;
      };
    }
  }

  private final SortKernels kernels;

  private DeviceScan(Context context, SubGroups subGroups) {
    kernels = SortKernels.forNumbers(context, subGroups);
  }

  /** Returns the scans of a device, which use its sub-groups if it has any. */
  public static DeviceScan on(OpenClDevice device) {
    Context context = device.open();
    return new DeviceScan(context, context.subGroups());
  }

  /** Returns scans that use only local memory and barriers, whatever the device has. */
  public DeviceScan withPortableSubGroups() {
    return new DeviceScan(kernels.context(), SubGroups.PORTABLE);
  }

  /** Returns whether the device's own sub-groups are used. */
  public boolean usesDeviceSubGroups() {
    return kernels.subGroups().isNative();
  }

  /** Returns the numbers per work-group. The last group of a call may have fewer. */
  public int groupSize() {
    return kernels.groupSize();
  }

  /** Replaces each number by the sum of those before it. */
  public void exclusiveSum(DeviceBuffer numbers, int count) {
    ClBuffer buffer = checked(numbers, count);
    kernels.inTurn(() -> PrefixSum.exclusive(kernels, buffer, count));
  }

  /** Replaces each number by the sum of itself and those before it. */
  public void inclusiveSum(DeviceBuffer numbers, int count) {
    ClBuffer buffer = checked(numbers, count);
    kernels.inTurn(() -> PrefixSum.inclusive(kernels, buffer, count));
  }

  /** Combines each number with those before it in its work-group. */
  public void scanGroups(DeviceBuffer numbers, int count, Operation operation) {
    call("scan_groups", numbers, count, operation.code());
  }

  /** Replaces each number by the combination of all in its work-group. */
  public void reduceGroups(DeviceBuffer numbers, int count, Operation operation) {
    call("reduce_groups", numbers, count, operation.code());
  }

  /** Replaces each number by the one at a position in its work-group, or 0 if there is none. */
  public void broadcastGroups(DeviceBuffer numbers, int count, int position) {
    Arguments.checkRange("position", position, 0, groupSize() - 1);
    call("broadcast_groups", numbers, count, position);
  }

  /**
   * Combines each number with those before it in its sub-group, and waits for the device.
   *
   * @return the size of the sub-groups, which a device may choose for each kernel
   */
  public int scanSubGroups(DeviceBuffer numbers, int count, Operation operation) {
    return callSubGroups("scan_sub_groups", numbers, count, operation.code());
  }

  /**
   * Replaces each number by the one at a position in its sub-group, or 0 if there is none, and
   * waits for the device.
   *
   * @param position is taken modulo the size of the sub-groups
   * @return that size, which a device may choose for each kernel
   */
  public int broadcastSubGroups(DeviceBuffer numbers, int count, int position) {
    Arguments.checkCount("position", position);
    return callSubGroups("broadcast_sub_groups", numbers, count, position);
  }

  private int callSubGroups(String kernel, DeviceBuffer numbers, int count, int argument) {
    try (ClBuffer size = kernels.context().allocate(Integer.BYTES)) {
      call(kernel, numbers, count, argument, size);
      return size.readInt(0);
    }
  }

  /** Launches at least one work-group, so that even an empty list learns the sub-groups' size. */
  private void call(String kernel, DeviceBuffer numbers, int count, Object... more) {
    ClBuffer buffer = checked(numbers, count);
    SortKernels.Program program = kernels.program("", "group_calls");
    kernels.inTurn(
        () -> program.launchItems(kernel, Math.max(count, 1), buffer, count, List.of(more)));
  }

  private ClBuffer checked(DeviceBuffer numbers, int count) {
    Arguments.checkCount("count", count);
    return kernels.context().device().own(numbers, "numbers", (long) count * Integer.BYTES);
  }
}
