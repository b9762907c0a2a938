package io.ghist.compute.opencl;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_mem;

/** Keeps a bounded amount of freed device memory, as allocating takes longer than most kernels. */
final class BufferPool {
  record Block(cl_mem memory, long bytes) {}

  private static final long MIN_BYTES = 1 << 16;
  private static final int MAX_IDLE_BLOCKS = 32;

  private final cl_context context;
  private final long maxIdleBytes;
  private final Deque<Block> idle = new ArrayDeque<>();
  private long idleBytes;

  BufferPool(cl_context context, long deviceBytes) {
    this.context = context;
    maxIdleBytes = deviceBytes / 16;
  }

  /** Returns the smallest idle block that wastes at most half of itself, or a new one. */
  synchronized Block take(long needed) {
    long bytes = Math.max(needed, MIN_BYTES);
    Block best = null;
    for (Block block : idle) {
      if (block.bytes >= bytes
          && block.bytes / 2 <= bytes
          && (best == null || block.bytes < best.bytes)) {
        best = block;
      }
    }
    if (best == null) {
      return new Block(
          Cl.create(
              status -> CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, bytes, null, status)),
          bytes);
    }
    idle.remove(best);
    idleBytes -= best.bytes;
    return best;
  }

  /** Takes a block back. Commands that still use it come first in the queue. */
  synchronized void give(Block block) {
    idle.addLast(block);
    idleBytes += block.bytes;
    while (idleBytes > maxIdleBytes || idle.size() > MAX_IDLE_BLOCKS) {
      Block dropped = block.bytes > maxIdleBytes ? idle.removeLast() : idle.removeFirst();
      idleBytes -= dropped.bytes;
      Cl.check(CL.clReleaseMemObject(dropped.memory));
    }
  }
}
