package io.ghist.compute.opencl;

import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/**
 * Moves bytes to and from a device through pinned memory, which the bus reads several times faster
 * than any other. Pinning is slow, so a few small stages are kept and reused: each thread copies
 * through its own while the bus serves another's.
 */
final class Transfers {
  /** Works on the bytes from {@code offset} on, which {@code stage} stands for. */
  interface Window {
    void accept(long offset, MemorySegment stage);
  }

  private record Pinned(cl_mem buffer, ByteBuffer mapped, MemorySegment memory) {}

  private static final int STAGE_BYTES = 4 << 20;

  /** More threads than this cannot fill the bus any better. */
  private static final int MAX_LANES = 16;

  static final long MAX_SCRATCH_BYTES = 128 << 20;

  /** JOCL reaches memory through a ByteBuffer, which ends at 2 GB. */
  private static final long MAX_CALL_BYTES = 1 << 30;

  /** Stages and scratch memory may each take one of so many parts of a limit on memory. */
  private static final int PARTS_OF_MEMORY = 16;

  private final Calls calls;
  private final Queue<Pinned> stages = new ConcurrentLinkedQueue<>();
  private @Nullable Pinned scratch;
  private @Nullable Arena spill;

  Transfers(Calls calls) {
    this.calls = calls;
  }

  /** Returns how many of a job's threads may hold a stage at once. */
  static int lanes(Job job) {
    long bytes = job.memory().share((long) job.threads() * STAGE_BYTES, PARTS_OF_MEMORY);
    return (int) Math.max(1, bytes / STAGE_BYTES);
  }

  /** Writes the first {@code bytes} of a buffer, as {@code filler} supplies them. */
  void upload(cl_mem buffer, long bytes, Window filler, Job job) {
    inWindows(
        bytes,
        job,
        (offset, stage) -> {
          filler.accept(offset, stage);
          write(buffer, offset, stage);
        });
  }

  /** Fills any memory from a buffer. */
  void download(cl_mem buffer, long from, MemorySegment target, Job job) {

    download(
        buffer,
        from,
        target.byteSize(),
        (offset, stage) -> MemorySegment.copy(stage, 0, target, offset, stage.byteSize()),
        NativeMemory.isConfined(target) ? new Job(1, job.listener()) : job);
  }

  /** Shows some bytes of a buffer to {@code taker}, whose offsets count from the first of them. */
  void download(cl_mem buffer, long from, long bytes, Window taker, Job job) {
    inWindows(
        bytes,
        job,
        (offset, stage) -> {
          read(buffer, from + offset, stage);
          taker.accept(offset, stage);
        });
  }

  /**
   * Returns memory for {@link #read} and {@link #write}, valid until the next call or the end of
   * the caller's turn on the device. It is pinned unless it is too large to keep.
   */
  @SuppressWarnings("MustBeClosedChecker") // dropSpill closes the arena.
  MemorySegment scratch(long bytes, Job job) {
    dropSpill();
    long pinned = Math.max(STAGE_BYTES, Long.highestOneBit(bytes - 1) * 2);
    if (pinned > MAX_SCRATCH_BYTES
        || (pinned > STAGE_BYTES && job.memory().share(pinned, PARTS_OF_MEMORY) < pinned)) {
      spill = Arena.ofShared();
      return NativeMemory.allocate(spill, bytes);
    }
    if (scratch == null || scratch.memory.byteSize() < bytes) {
      freeScratch();
      scratch = pin(pinned);
    }
    return scratch.memory.asSlice(0, bytes);
  }

  /** Lends a stage for {@link #read} and {@link #write}. */
  void withStage(Consumer<MemorySegment> user) {
    Pinned idle = stages.poll();
    Pinned stage = idle != null ? idle : pin(STAGE_BYTES);
    try {
      user.accept(stage.memory);
    } finally {
      stages.add(stage);
    }
  }

  /** Frees the pinned memory that is not lent. The caller has the turn, and no scratch memory. */
  void freeIdle() {
    freeScratch();
    for (Pinned stage = stages.poll(); stage != null; stage = stages.poll()) {
      free(stage);
    }
  }

  /** Frees scratch memory that was too large to keep. */
  void dropSpill() {
    if (spill != null) {
      spill.close();
      spill = null;
    }
  }

  /** Copies native memory to a buffer and waits for it. */
  void write(cl_mem buffer, long offset, MemorySegment source) {
    inCalls(
        source,
        (at, piece) ->
            calls.run(
                "clEnqueueWriteBuffer",
                () ->
                    CL.clEnqueueWriteBuffer(
                        calls.queue,
                        buffer,
                        true,
                        offset + at,
                        piece.byteSize(),
                        pointer(piece),
                        0,
                        null,
                        null)));
  }

  /** Copies from a buffer to native memory, after all queued work. */
  void read(cl_mem buffer, long offset, MemorySegment target) {
    inCalls(
        target,
        (at, piece) ->
            calls.run(
                "clEnqueueReadBuffer",
                () ->
                    CL.clEnqueueReadBuffer(
                        calls.queue,
                        buffer,
                        true,
                        offset + at,
                        piece.byteSize(),
                        pointer(piece),
                        0,
                        null,
                        null)));
  }

  private static void inCalls(MemorySegment memory, Window call) {
    for (long at = 0; at < memory.byteSize(); at += MAX_CALL_BYTES) {
      call.accept(at, memory.asSlice(at, Math.min(MAX_CALL_BYTES, memory.byteSize() - at)));
    }
  }

  private static Pointer pointer(MemorySegment memory) {
    return Pointer.to(memory.asByteBuffer());
  }

  private void inWindows(long bytes, Job job, Window window) {
    AtomicLong next = new AtomicLong();
    job.forEach(
        (int) Math.min(Math.ceilDiv(bytes, STAGE_BYTES), Math.min(lanes(job), MAX_LANES)),
        _ ->
            withStage(
                stage -> {
                  for (long at = next.getAndAdd(STAGE_BYTES);
                      at < bytes;
                      at = next.getAndAdd(STAGE_BYTES)) {
                    job.checkInterrupt();
                    window.accept(at, stage.asSlice(0, Math.min(STAGE_BYTES, bytes - at)));
                  }
                }));
  }

  private Pinned pin(long bytes) {
    cl_mem buffer = calls.createBuffer(CL.CL_MEM_ALLOC_HOST_PTR, bytes);
    long access = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
    try {
      ByteBuffer mapped =
          calls.create(
              "clEnqueueMapBuffer",
              status ->
                  CL.clEnqueueMapBuffer(
                      calls.queue, buffer, true, access, 0, bytes, 0, null, null, status));
      return new Pinned(buffer, mapped, MemorySegment.ofBuffer(mapped));
    } catch (RuntimeException | Error e) {
      Cl.release(buffer);
      throw e;
    }
  }

  private void freeScratch() {
    if (scratch != null) {
      free(scratch);
      scratch = null;
    }
  }

  private void free(Pinned pinned) {
    Cl.release(
        "clEnqueueUnmapMemObject",
        () -> CL.clEnqueueUnmapMemObject(calls.queue, pinned.buffer, pinned.mapped, 0, null, null));
    Cl.release(pinned.buffer);
  }
}
