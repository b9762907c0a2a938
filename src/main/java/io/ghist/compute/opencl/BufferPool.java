package io.ghist.compute.opencl;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jocl.CL;
import org.jocl.cl_mem;

/** Keeps a bounded amount of freed device memory, as allocating takes longer than most kernels. */
final class BufferPool {
  record Block(cl_mem memory, long bytes) {}

  private static final long MIN_BYTES = 1 << 16;
  private static final int MAX_IDLE_BLOCKS = 32;

  private final Calls calls;
  private long maxIdleBytes;
  private final Deque<Block> idle = new ArrayDeque<>();
  private long idleBytes;

  BufferPool(Calls calls, long deviceBytes) {
    this.calls = calls;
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
      return new Block(calls.createBuffer(CL.CL_MEM_READ_WRITE, bytes), bytes);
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
      Cl.release(dropped.memory);
    }
  }

  /** Frees the idle blocks, and returns whether there were any. */
  synchronized boolean freeIdle() {
    boolean any = !idle.isEmpty();
    idle.forEach(block -> Cl.release(block.memory));
    idle.clear();
    idleBytes = 0;
    return any;
  }

  /** Frees the idle blocks, and from now on each that comes back. */
  synchronized void retire() {
    maxIdleBytes = 0;
    var _ = freeIdle();
  }
}
