package io.ghist.compute.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class SignalGuardTest {
  private static final int SIGSEGV = 11;

  @Test
  @SuppressWarnings("restricted")
  @EnabledOnOs(OS.LINUX)
  void theJvmKeepsItsHandlerThroughABuild() throws Throwable {
    assertThat(TestDevices.OPENCL.builder().build().cuts(Samples.x(1, 2)).totalBins()).isEqualTo(2);
    Linker linker = Linker.nativeLinker();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment action = arena.allocate(256, Long.BYTES);
      linker
          .downcallHandle(
              linker.defaultLookup().findOrThrow("sigaction"),
              FunctionDescriptor.ofVoid(JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS))
          .invoke(SIGSEGV, MemorySegment.NULL, action);
      assertThat(libraryAt(action.get(JAVA_LONG, 0))).endsWith("libjvm.so");
    }
  }

  private static String libraryAt(long address) throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
      String[] bounds = line.split("[- ]", 3);
      if (Long.parseUnsignedLong(bounds[0], 16) <= address
          && address < Long.parseUnsignedLong(bounds[1], 16)) {
        return line;
      }
    }
    return "";
  }
}
