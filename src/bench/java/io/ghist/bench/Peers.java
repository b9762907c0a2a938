package io.ghist.bench;

import io.ghist.data.CanonicalCopy;
import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.support.Job;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Times the other libraries on the same data, in the Python that {@code GHIST_PYTHON} names. */
final class Peers {
  static final List<String> CPU = List.of("xgboost", "lightgbm", "scikit-learn");
  static final String GPU_FROM_HOST = "xgboost-cuda-host";
  static final String GPU_RESIDENT = "xgboost-cuda";

  static final List<String> ALL =
      Stream.concat(CPU.stream(), Stream.of(GPU_FROM_HOST, GPU_RESIDENT)).toList();

  /** Taken before OpenCL is loaded, whose loader can cut OCL_ICD_FILENAMES short in place. */
  private static final Map<String, String> ENVIRONMENT = System.getenv();

  private Peers() {}

  /** Returns the cost of each peer that is installed. The script says which are not. */
  static Map<String, Cost> time(Case input, List<String> peers, double seconds) {
    Map<String, Cost> costs = new LinkedHashMap<>();
    withFiles(
            input.table(),
            folder -> {
              List<String> command =
                  new ArrayList<>(List.of(folder.toString(), "" + input.maxBins(), "" + seconds));
              command.addAll(peers);
              return run("peers.py", command);
            })
        .forEach(fields -> costs.put(fields[0], Cost.parse(fields)));
    return costs;
  }

  /** Work on a folder that is removed after it. */
  interface FolderWork<T> {
    T run(Path folder) throws IOException;
  }

  /** Lends a folder that holds a table as {@code read} in peers.py takes it. */
  static <T> T withFiles(Table table, FolderWork<T> work) {
    try {
      Path folder = Files.createTempDirectory("ghist-bench");
      try {
        SparseMatrix matrix = Case.matrix(table);
        if (matrix == null) {
          writeColumns(table, folder);
        } else {
          writeEntries(matrix, folder);
        }
        return work.run(folder);
      } finally {
        try (Stream<Path> files = Files.walk(folder)) {
          files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Writes each column as NumPy reads it: its values, and any bitmap and texts. */
  private static void writeColumns(Table table, Path folder) throws IOException {
    for (int c = 0; c < table.columns().size(); c++) {
      try (Arena arena = Arena.ofShared()) {
        HostColumn column = (HostColumn) table.columns().get(c);
        HostColumn.Chunk whole = CanonicalCopy.of(column, arena, Job.quiet()).chunks().getFirst();
        write(
            folder.resolve(
                (column.name().equals(Case.WEIGHT) ? Case.WEIGHT : c) + "." + column.type()),
            whole.values());
        if (column.meaning() instanceof Categories categories) {
          Files.write(folder.resolve(c + ".txt"), categories.texts());
        }
        if (whole.validity() != null) {
          write(folder.resolve("validity" + c + ".uint8"), whole.validity());
        }
      }
    }
  }

  private static void writeEntries(SparseMatrix matrix, Path folder) throws IOException {
    write(
        folder.resolve("shape.int64"),
        MemorySegment.ofArray(new long[] {matrix.rows(), matrix.columns()}));
    write(folder.resolve("indices.int32"), matrix.indices());
    write(folder.resolve("values." + matrix.type()), matrix.values());
    switch (matrix.rowsOfEntries()) {
      case SparseMatrix.Pointers rows -> write(folder.resolve("pointers.int64"), rows.pointers());
      case SparseMatrix.Indices rows -> write(folder.resolve("rows.int32"), rows.indices());
    }
  }

  private static void write(Path path, MemorySegment bytes) throws IOException {
    try (Arena arena = Arena.ofConfined();
        FileChannel file =
            FileChannel.open(
                path,
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
      file.map(FileChannel.MapMode.READ_WRITE, 0, bytes.byteSize(), arena).copyFrom(bytes);
    }
  }

  /** Runs a script of {@code src/bench/python}, and returns the fields of each line it prints. */
  static List<String[]> run(String script, List<String> arguments) throws IOException {
    String python = Objects.requireNonNullElse(System.getenv("GHIST_PYTHON"), "python3");
    Path path = Path.of(System.getProperty("ghist.root", "."), "src/bench/python", script);
    return run(Stream.concat(Stream.of(python, path.toString()), arguments.stream()).toList());
  }

  /** Runs a command, and returns the fields of each line it prints. */
  static List<String[]> run(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(ENVIRONMENT);
    Process process = builder.start();
    try (BufferedReader lines = process.inputReader()) {
      List<String[]> fields = lines.lines().map(line -> line.split("\t", 0)).toList();
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException(command.getFirst() + " failed; --no-peers runs without Python");
      }
      return fields;
    }
  }
}
