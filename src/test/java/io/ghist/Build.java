package io.ghist;

import io.ghist.compute.opencl.OpenClBackend;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.support.ProgressListener;
import io.ghist.testing.Columns;
import io.ghist.testing.Indexes;
import io.ghist.testing.Shape;
import io.ghist.testing.SparseCase;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A small build for each way that data takes through a back end. */
enum Build {
  SHORT_COLUMNS(0),
  LONG_COLUMNS(0),
  DENSE_SLICES(200_000),
  STREAMED_SAVE(0),
  SHUFFLED_ROWS(0),
  TRIPLES_TO_DENSE(0),
  SPARSE_SLICES(40_000);

  private static final Table SHORT = dense(300, 3);
  private static final Table LONG = dense(17_000, 2);
  private static final Table WINDOWS = dense(17_000, 12);
  private static final Table ROWS = sparse(SparseCase.Form.SHUFFLED_ROWS);
  private static final Table TRIPLES = sparse(SparseCase.Form.TRIPLES);

  /** The device memory to plan with, or 0 for all. */
  private final long deviceBytes;

  Build(long deviceBytes) {
    this.deviceBytes = deviceBytes;
  }

  /** Returns a choice of a device, which falls back to the CPU if its name is "auto". */
  Device on(String name, OpenClDevice device) {
    return new Device(
        name,
        (_, _) ->
            deviceBytes > 0 ? new OpenClBackend(device, deviceBytes) : new OpenClBackend(device));
  }

  Device on(TestDevices backEnd) {
    return backEnd == TestDevices.CPU ? Device.CPU : on("explicit", TestDevices.openCl());
  }

  /** Returns the result in a form that compares by content, and leaves no file in the folder. */
  Object run(Device device, ProgressListener listener, Path folder) {
    GHist.Builder builder =
        GHist.builder().device(device).listener(listener).threads(3).maxBins(16).weight("w");
    return switch (this) {
      case SHORT_COLUMNS -> index(builder.layout(Layout.SPARSE), SHORT);
      case LONG_COLUMNS, DENSE_SLICES -> index(builder, LONG);
      case STREAMED_SAVE -> save(builder.bits(32).memory(1 << 20).temporaryFolder(folder), folder);
      case SHUFFLED_ROWS, SPARSE_SLICES -> index(builder.layout(Layout.SPARSE), ROWS);
      case TRIPLES_TO_DENSE -> index(builder.layout(Layout.DENSE), TRIPLES);
    };
  }

  Object expected(Path folder) {
    return run(Device.CPU, (_, _) -> {}, folder);
  }

  private static Object index(GHist.Builder builder, Table table) {
    try (GHistIndexMatrix index = builder.build().index(table)) {
      return Indexes.contents(index);
    }
  }

  private static Object save(GHist.Builder builder, Path folder) {
    Path file = folder.resolve(Thread.currentThread().threadId() + ".ghist");
    var _ = builder.build().save(WINDOWS, file);
    try {
      byte[] bytes = Files.readAllBytes(file);
      Files.delete(file);
      return ByteBuffer.wrap(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Table dense(int rows, int features) {
    SplittableRandom random = new SplittableRandom(rows);
    List<Column> columns = new ArrayList<>();
    for (int f = 0; f < features; f++) {
      columns.add(Columns.random("x" + f, ColumnType.FLOAT32, Shape.NORMAL, rows, 0.1, random));
    }
    columns.add(Column.of("w", random.longs(rows, 1, 4).toArray()));
    return Table.of(columns);
  }

  private static Table sparse(SparseCase.Form form) {
    SplittableRandom random = new SplittableRandom(2);
    SparseMatrix matrix = new SparseCase(200, 20, ColumnType.FLOAT32, random).matrix(form);
    return Table.of(matrix, Column.of("w", random.longs(200, 1, 4).toArray()));
  }
}
