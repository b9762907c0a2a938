package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A reader's batches give the same table as their file, whether they are joined or kept. */
class ArrayJoinerTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void batchesOfAnyLengthReadAsTheirFileDoes(int seed) throws IOException {
    Random random = new Random(seed);
    Path file = folder.resolve("all.stream");
    DictionaryEncoding encoding = new DictionaryEncoding(1, false, new ArrowType.Int(8, true));
    try (BufferAllocator allocator = new RootAllocator();
        VarCharVector words = new VarCharVector("", allocator);
        VectorSchemaRoot batch =
            VectorSchemaRoot.of(
                new BigIntVector("numbers", allocator),
                new VarCharVector("texts", allocator),
                new TinyIntVector(
                    "coded", new FieldType(true, encoding.getIndexType(), encoding), allocator));
        OutputStream out = Files.newOutputStream(file);
        ArrowWriter writer =
            new ArrowStreamWriter(
                batch,
                new DictionaryProvider.MapDictionaryProvider(new Dictionary(words, encoding)),
                out)) {
      for (int i = 0; i < 150; i++) {
        if (i % 40 == 0) {
          words.reset();
          ArrowSamples.fill(words, "a" + i, "b", "c" + i);
        }
        int rows = random.nextInt(i % 50 == 49 ? 9000 : 130);
        int longest = 1 + random.nextInt(40);
        batch.allocateNew();
        fill(batch.getVector(0), rows, random, random::nextLong);
        fill(batch.getVector(1), rows, random, () -> "x".repeat(random.nextInt(longest)));
        fill(batch.getVector(2), rows, random, () -> random.nextInt(3));
        batch.setRowCount(rows);
        writer.writeBatch();
      }
    }
    try (ArrowSamples samples = new ArrowSamples(folder)) {
      assertThat(samples.drain(file, ArrowSamples.ignoring()))
          .isEqualTo(ArrowSamples.text(TableFiles.open(file)));
    }
  }

  private static void fill(FieldVector vector, int rows, Random random, Supplier<Object> cell) {
    double nulls = random.nextInt(4) == 0 ? 0.2 : 0;
    ArrowSamples.fill(
        vector,
        Stream.generate(() -> random.nextDouble() < nulls ? null : cell.get())
            .limit(rows)
            .toArray());
  }
}
