package io.ghist.xgboost;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * XGBoost's {@code QuantileDMatrix} of CSR arrays. xgboost4j has no class for one on the CPU, so
 * this calls the C API of the library in its jar.
 */
@SuppressWarnings("restricted")
final class QuantisedMatrix implements AutoCloseable {
  /** The stored entries, with the value that XGBoost gives back for each one's bin. */
  record Entries(long[] rowPointers, int[] features, float[] values) {}

  private static final SymbolLookup LIBRARY = load();

  private final Arena arena = Arena.ofConfined();
  private final MemorySegment proxy;
  private final MemorySegment handle;
  private final Object[] batch;
  private final int rows;
  private boolean delivered;

  QuantisedMatrix(int columns, Entries input, int maxBins) throws ReflectiveOperationException {
    rows = input.rowPointers().length - 1;
    MemorySegment out = arena.allocate(ADDRESS);
    call("XGProxyDMatrixCreate", out);
    proxy = out.get(ADDRESS, 0);
    batch =
        new Object[] {
          proxy,
          describe(arena.allocateFrom(JAVA_LONG, input.rowPointers()), "<u", Long.BYTES),
          describe(arena.allocateFrom(JAVA_INT, input.features()), "<u", Integer.BYTES),
          describe(arena.allocateFrom(JAVA_FLOAT, input.values()), "<f", Float.BYTES),
          (long) columns
        };
    call(
        "XGQuantileDMatrixCreateFromCallback",
        MemorySegment.NULL,
        proxy,
        MemorySegment.NULL,
        callback("reset", FunctionDescriptor.ofVoid(ADDRESS)),
        callback("next", FunctionDescriptor.of(JAVA_INT, ADDRESS)),
        arena.allocateFrom("{\"missing\": NaN, \"nthread\": 1, \"max_bin\": " + maxBins + "}"),
        out);
    handle = out.get(ADDRESS, 0);
  }

  /** Returns the pair of {@code get_quantile_cut} as Python's {@code json.dump} writes it. */
  String cutsAsJson() throws IOException {
    MemorySegment pointers = arena.allocate(ADDRESS);
    MemorySegment values = arena.allocate(ADDRESS);
    call("XGDMatrixGetQuantileCut", handle, arena.allocateFrom("{}"), pointers, values);
    return "[%s, %s]"
        .formatted(
            Arrays.toString(array(pointers, Long.BYTES).toArray(JAVA_LONG)),
            Arrays.toString(array(values, Float.BYTES).toArray(JAVA_FLOAT)));
  }

  /** The matrix holds only bins, so what it gives back depends on nothing but each entry's bin. */
  Entries entries() {
    MemorySegment count = arena.allocate(JAVA_LONG);
    call("XGDMatrixNumNonMissing", handle, count);
    MemorySegment pointers = arena.allocate(JAVA_LONG, rows + 1L);
    MemorySegment features = arena.allocate(JAVA_INT, count.get(JAVA_LONG, 0));
    MemorySegment values = arena.allocate(JAVA_FLOAT, count.get(JAVA_LONG, 0));
    call("XGDMatrixGetDataAsCSR", handle, arena.allocateFrom("{}"), pointers, features, values);
    return new Entries(
        pointers.toArray(JAVA_LONG), features.toArray(JAVA_INT), values.toArray(JAVA_FLOAT));
  }

  @Override
  public void close() {
    try (arena) {
      call("XGDMatrixFree", handle);
      call("XGDMatrixFree", proxy);
    }
  }

  void reset(MemorySegment iterator) {
    delivered = false;
  }

  int next(MemorySegment iterator) {
    if (delivered) {
      return 0;
    }
    call("XGProxyDMatrixSetDataCSR", batch);
    delivered = true;
    return 1;
  }

  private MemorySegment callback(String method, FunctionDescriptor signature)
      throws ReflectiveOperationException {
    MethodHandle target = MethodHandles.lookup().bind(this, method, signature.toMethodType());
    return Linker.nativeLinker().upcallStub(target, signature, arena);
  }

  /** XGBoost passes arrays as NumPy's array interface, in JSON. */
  private MemorySegment describe(MemorySegment array, String kind, int bytes) {
    return arena.allocateFrom(
        "{\"data\": [%s, true], \"shape\": [%s], \"typestr\": \"%s\", \"version\": 3}"
            .formatted(array.address(), array.byteSize() / bytes, kind + bytes));
  }

  private static MemorySegment array(MemorySegment description, int bytes) throws IOException {
    JsonNode array = new ObjectMapper().readTree(text(description.get(ADDRESS, 0)));
    return MemorySegment.ofAddress(array.at("/data/0").asLong())
        .reinterpret(array.at("/shape/0").asLong() * bytes);
  }

  private static String text(MemorySegment pointer) {
    return pointer.reinterpret(Integer.MAX_VALUE).getString(0);
  }

  private static void call(String function, Object... arguments) {
    if ((int) invoke(function, JAVA_INT, arguments) != 0) {
      throw new IllegalStateException(text((MemorySegment) invoke("XGBGetLastError", ADDRESS)));
    }
  }

  private static Object invoke(String function, MemoryLayout result, Object... arguments) {
    MemoryLayout[] layouts =
        Stream.of(arguments)
            .map(argument -> argument instanceof Long ? JAVA_LONG : ADDRESS)
            .toArray(MemoryLayout[]::new);
    try {
      return Linker.nativeLinker()
          .downcallHandle(LIBRARY.findOrThrow(function), FunctionDescriptor.of(result, layouts))
          .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException(function, e);
    }
  }

  /** xgboost4j's own loader would need the logging library that it depends on. */
  private static SymbolLookup load() {
    String system = System.getProperty("os.name");
    String resource =
        "/lib/%s/%s/%s"
            .formatted(
                system.startsWith("Mac") ? "macos" : system.startsWith("Win") ? "windows" : "linux",
                System.getProperty("os.arch").replace("amd64", "x86_64"),
                System.mapLibraryName("xgboost4j"));
    try (InputStream in = QuantisedMatrix.class.getResourceAsStream(resource)) {
      Path file = Files.createTempFile(null, System.mapLibraryName("xgboost4j"));
      file.toFile().deleteOnExit();
      Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
      return SymbolLookup.libraryLookup(file, Arena.global());
    } catch (IOException e) {
      throw new IllegalStateException(resource, e);
    }
  }
}
