package io.ghist.compute.opencl;

import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import java.lang.foreign.Linker;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.io.IOException;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import io.ghist.testing.Samples;
import org.junit.jupiter.api.Test;
import io.ghist.testing.TestDevices;
import java.lang.foreign.ValueLayout;
import static org.assertj.core.api.Assertions.assertThat;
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
      if (Long.parseUnsignedLong(bounds[0], 16) <= address && address < Long.parseUnsignedLong(bounds[1], 16)) {
        return line;
      }
    }
    return "";
  }
}
