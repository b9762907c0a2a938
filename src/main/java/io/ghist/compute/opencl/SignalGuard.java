package io.ghist.compute.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Gives the JVM its signal handlers back after a call into a driver. Drivers built on LLVM, such as
 * PoCL, install their own as they load or compile. The JVM raises SIGSEGV in normal work, and with
 * their handler the process dies once two threads do so at once.
 */
@SuppressWarnings("restricted")
final class SignalGuard {
  private static final int SIGNALS = 32;

  /** More than {@code struct sigaction} takes on any system. Its content is never looked at. */
  private static final long ACTION_BYTES = 256;

  /** Windows has none, and no such handlers to lose. */
  private static final Optional<MethodHandle> SIGACTION =
      Linker.nativeLinker()
          .defaultLookup()
          .find("sigaction")
          .map(
              address ->
                  Linker.nativeLinker()
                      .downcallHandle(
                          address,
                          FunctionDescriptor.of(
                              JAVA_INT, JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS)));

  private SignalGuard() {}

  static synchronized <T> T around(Supplier<T> call) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment[] actions = new MemorySegment[SIGNALS];
      for (int signal = 1; signal < SIGNALS; signal++) {
        actions[signal] = arena.allocate(ACTION_BYTES, Long.BYTES);
        sigaction(signal, MemorySegment.NULL, actions[signal]);
      }
      try {
        return call.get();
      } finally {
        for (int signal = 1; signal < SIGNALS; signal++) {
          sigaction(signal, actions[signal], MemorySegment.NULL);
        }
      }
    }
  }

  /** It fails for the signals that cannot be handled, which is of no concern. */
  private static void sigaction(int signal, MemorySegment next, MemorySegment previous) {
    try {
      if (SIGACTION.isPresent()) {
        int _ = (int) SIGACTION.get().invokeExact(signal, next, previous);
      }
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
