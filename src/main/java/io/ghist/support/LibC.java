package io.ghist.support;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The calls of the C library that Java lacks. Linked on first use, which small inputs never reach.
 */
@SuppressWarnings("restricted")
final class LibC {
  private static final boolean LINUX = "Linux".equals(System.getProperty("os.name"));
  private static final int MADV_HUGEPAGE = 14;
  private static final MethodHandle MALLOC =
      link("malloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
  private static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));
  private static final @Nullable MethodHandle MADVISE =
      LINUX ? link("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT)) : null;

  /** An open file, for the one thing that a channel cannot do with it. */
  interface Descriptor extends AutoCloseable {
    /** Sets room aside for the file to grow to this size, and returns whether there was any. */
    boolean claim(long bytes) throws IOException;

    @Override
    default void close() {}
  }

  private LibC() {}

  static long malloc(long bytes) {
    try {
      return (long) MALLOC.invokeExact(bytes);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  static void free(long address) {
    try {
      FREE.invokeExact(address);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  static void preferHugePages(long address, long bytes) {
    try {
      if (MADVISE != null) {
        MADVISE.invokeExact(address, bytes, MADV_HUGEPAGE);
      }
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /** Only Linux sets room aside. */
  static Descriptor open(Path file) {
    if (!LINUX) {
      return _ -> true;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocateFrom(file.toString());
      return new LinuxFile(LinuxFile.call(LinuxFile.OPEN, name, LinuxFile.O_RDWR));
    }
  }

  private record LinuxFile(int number) implements Descriptor {
    static final int O_RDWR = 2;
    static final int ENOSPC = 28;
    static final MethodHandle OPEN =
        link("open", FunctionDescriptor.of(JAVA_INT, ValueLayout.ADDRESS, JAVA_INT));
    static final MethodHandle FALLOCATE =
        link("posix_fallocate", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG));
    static final MethodHandle CLOSE = link("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    @Override
    public boolean claim(long bytes) throws IOException {
      int error = call(FALLOCATE, number, 0L, bytes);
      if (error != 0 && error != ENOSPC) {
        throw new IOException("posix_fallocate failed with error " + error);
      }
      return error == 0;
    }

    @Override
    public void close() {
      var _ = call(CLOSE, number);
    }

    static int call(MethodHandle function, Object... arguments) {
      try {
        return (int) function.invokeWithArguments(arguments);
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static MethodHandle link(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }
}
