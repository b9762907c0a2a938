package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.testing.ArrowData;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch is written as rows between semicolons, each "null" or pairs of "key:value". */
class MapColumnTest {
  @TempDir Path folder;
  private final BufferAllocator allocator = new RootAllocator();

  @AfterEach
  void nothingLeaks() {
    allocator.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.arrow", "a.stream"})
  void batchesAreOneMatrixInAFileAndThroughAReader(String name) throws IOException {
    Path file = write(name, MinorType.INT, MinorType.FLOAT4, "3:1 0:2;null", "", ";1:null 2:0");
    Cells cells = Cells.read(file);
    assertThat(cells.text()).isEqualTo("0,3=1.0 0,0=2.0 3,1=NaN 3,2=0.0");
    assertThat(Cells.names(file)).containsExactly("0", "1", "2", "3");
    try (ArrowReader reader = ArrowData.reader(file, allocator);
        OpenTable open = ArrowVectors.drain(reader)) {
      assertThat(Cells.of(open.table())).isEqualTo(cells);
    }
    assertThat(Cells.read(file, file).text()).endsWith("3,2=0.0 4,3=1.0 4,0=2.0 7,1=NaN 7,2=0.0");
  }

  @ParameterizedTest
  @CsvSource({
    "TINYINT, TINYINT, 5:-3, int32, '0,5=-3.0'",
    "UINT1, UINT2, 200:65535, int32, '0,200=65535.0'",
    "SMALLINT, UINT4, 5:4294967295, uint32, '0,5=4.294967295E9'",
    "UINT2, FLOAT2, 40000:-3, float32, '0,40000=-3.0'",
    "UINT4, BIGINT, 4000000000:9007199254740993, int64, '0,4000000000=9007199254740993'",
    "BIGINT, FLOAT8, 9223372036854775807:null 1:2, float64, '0,9223372036854775807=NaN 0,1=2.0'",
    "UINT8, SMALLINT, 1:null 2:-7, float64, '0,1=NaN 0,2=-7.0'",
    "INT, BIGINT, 1:null 2:-9223372036854775808, float64, '0,1=NaN 0,2=-9.223372036854776E18'",
    "INT, UINT8, 1:null 2:-2048, float64, '0,1=NaN 0,2=1.844674407370955E19'"
  })
  void typesWiden(MinorType key, MinorType value, String rows, String type, String entries) {
    try (VectorSchemaRoot batch = batch(key, value);
        OpenTable open = ArrowVectors.open(fill(batch, rows))) {
      assertThat(matrix(open.table()).type()).hasToString(type);
      assertThat(Cells.of(open.table()).text()).isEqualTo(entries);
    }
  }

  @Test
  void aFittingBatchIsNotCopiedEvenIfSliced() {
    try (VectorSchemaRoot batch = batch(MinorType.INT, MinorType.FLOAT4)) {
      MapVector maps = (MapVector) fill(batch, "-1:null 1:2;2:3").getVector(0);
      maps.getOffsetBuffer().setInt(0, 1);
      Table table = ArrowVectors.view(batch);
      assertThat(Cells.of(table).text()).isEqualTo("0,1=2.0 1,2=3.0");
      SparseMatrix matrix = matrix(table);
      assertThat(List.of(matrix.indices().address(), matrix.values().address()))
          .isEqualTo(
              maps.getDataVector().getChildrenFromFields().stream()
                  .map(part -> part.getDataBufferAddress() + 4)
                  .toList());
      assertThat(matrix(table)).isSameAs(matrix);
    }
  }

  @Test
  void theEntriesUnderANullMapBelongToNoRow() {
    try (VectorSchemaRoot batch = batch(MinorType.INT, MinorType.FLOAT4)) {
      fill(batch, "1:1;-5:2 9:null;2:3");
      BitVectorHelper.unsetBit(batch.getVector(0).getValidityBuffer(), 1);
      assertThat(Cells.of(ArrowVectors.view(batch)).text()).isEqualTo("0,1=1.0 2,2=3.0");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "INT, 1:1;;-4:1, the key -4 in row 2",
    "UINT8, -1:1, the key 18446744073709551615 in row 0",
    "INT, 1:1;null:1, a null key in row 1",
    "INT, 1:null;1:9007199254740993, the value 9007199254740993 in row 1"
  })
  void aFaultNamesRowAndColumnOnceTheColumnIsUsed(MinorType key, String rows, String problem) {
    try (VectorSchemaRoot batch = batch(key, MinorType.BIGINT)) {
      Table table = ArrowVectors.view(fill(batch, rows));
      assertThatThrownBy(() -> matrix(table))
          .isInstanceOf(GHistException.class)
          .hasMessageStartingWith("column 'm' of the batch has " + problem);
    }
  }

  @ParameterizedTest
  @CsvSource({"VARCHAR, FLOAT4", "FLOAT4, FLOAT4", "INT, VARCHAR"})
  void otherMapsAreUnreadable(MinorType key, MinorType value) throws IOException {
    try (VectorSchemaRoot batch = batch(key, value);
        OpenTable open = TableFiles.open(write("a.arrow", key, value, ""))) {
      assertThat(open.table().unreadable())
          .isEqualTo(ArrowVectors.view(batch).unreadable())
          .containsExactly(new Table.Unreadable("m", "Map"));
    }
  }

  @Test
  void randomRowsReadBack() throws IOException {
    Random random = new Random(5);
    List<Cells.Entry> entries = new ArrayList<>();
    String[] batches = new String[4];
    for (int batch = 0; batch < batches.length; batch++) {
      List<String> rows = new ArrayList<>();
      for (int row = 100 * batch; rows.size() < 100; row++) {
        StringBuilder text = new StringBuilder();
        for (int key : random.ints(0, 50).distinct().limit(random.nextInt(20)).toArray()) {
          int value = random.nextInt(200);
          entries.add(new Cells.Entry(row, key, value == 0 ? Double.NaN : value));
          text.append(key).append(':').append(value == 0 ? "null" : value).append(' ');
        }
        rows.add(text.toString());
      }
      batches[batch] = String.join(";", rows);
    }
    assertThat(Cells.read(write("a.arrow", MinorType.BIGINT, MinorType.FLOAT4, batches)))
        .isEqualTo(new Cells(400, 50, entries, Map.of()));
  }

  /** Arrow has no checksums, so some damage cannot be noticed. */
  @ParameterizedTest
  @ValueSource(strings = {"a.arrow", "a.stream"})
  void aChangedByteIsReadOrRefusedClearly(String name) throws IOException {
    Path file = write(name, MinorType.INT, MinorType.INT, "1:1 2:null;null;3:3");
    byte[] bytes = Files.readAllBytes(file);
    Random random = new Random(6);
    int refused = 0;
    for (int at = 0; at < bytes.length; at++) {
      byte[] changed = bytes.clone();
      changed[at] ^= (byte) (random.nextBoolean() ? 0xFF : 1 << random.nextInt(8));
      Files.delete(file);
      try (OpenTable open = TableFiles.open(Files.write(file, changed))) {
        if (!open.table().sparse().isEmpty()) {
          assertThat(Cells.of(open.table()).rows()).isLessThanOrEqualTo(3);
        }
      } catch (GHistException e) {
        assertThat(e).hasMessageContaining(name);
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  private static SparseMatrix matrix(Table table) {
    return table.sparse().getFirst().matrix().get();
  }

  private VectorSchemaRoot batch(MinorType key, MinorType value) {
    List<Field> parts =
        List.of(Field.notNullable("key", key.getType()), Field.nullable("value", value.getType()));
    Field entries = new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), parts);
    Field maps = new Field("m", FieldType.nullable(new ArrowType.Map(false)), List.of(entries));
    return VectorSchemaRoot.create(new Schema(List.of(maps)), allocator);
  }

  private static VectorSchemaRoot fill(VectorSchemaRoot batch, String text) {
    batch.allocateNew();
    MapVector maps = (MapVector) batch.getVector(0);
    StructVector entries = (StructVector) maps.getDataVector();
    String[] rows = text.isEmpty() ? new String[0] : text.split(";", -1);
    for (int row = 0; row < rows.length; row++) {
      if (!rows[row].equals("null")) {
        String[] numbers = rows[row].strip().split("[ :]", -1);
        int start = maps.startNewValue(row);
        for (int i = 0; i < numbers.length / 2 * 2; i++) {
          entries.setIndexDefined(start + i / 2);
          set(entries.getChildrenFromFields().get(i % 2), start + i / 2, numbers[i]);
        }
        maps.endValue(row, numbers.length / 2);
      }
    }
    batch.setRowCount(rows.length);
    return batch;
  }

  private static void set(FieldVector vector, int at, String number) {
    if (number.equals("null")) {
      vector.setNull(at);
    } else if (vector instanceof BaseIntVector integers) {
      integers.setWithPossibleTruncate(at, Long.parseLong(number));
    } else if (vector instanceof Float2Vector halves) {
      halves.setSafe(at, Float.floatToFloat16(Float.parseFloat(number)));
    } else {
      ((FloatingPointVector) vector).setSafeWithPossibleTruncate(at, Double.parseDouble(number));
    }
  }

  private Path write(String name, MinorType key, MinorType value, String... batches)
      throws IOException {
    Path file = folder.resolve(name);
    try (VectorSchemaRoot batch = batch(key, value);
        OutputStream out = Files.newOutputStream(file);
        ArrowWriter writer =
            name.endsWith(".stream")
                ? new ArrowStreamWriter(batch, null, out)
                : new ArrowFileWriter(batch, null, Channels.newChannel(out))) {
      for (String rows : batches) {
        fill(batch, rows);
        writer.writeBatch();
      }
    }
    return file;
  }
}
