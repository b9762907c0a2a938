package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ghist.GHist;
import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.testing.ArrowData;
import io.ghist.testing.SharedData;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Arrow's integration files are read as the JSON beside them says, or refused clearly. */
class ArrowCorpusTest {
  private static final Set<String> UNREAD_TYPES =
      Set.of("binary", "fixedsizebinary", "binaryview", "list", "struct");

  /** Arrow's Java reader lacks codecs and narrow decimals, and merges fields of one name. */
  private static final String NOT_FOR_JAVA = ".*(compression|decimal32|duplicate_fieldnames).*";

  @TestFactory
  Stream<DynamicTest> arrowFiles() throws IOException {
    return SharedData.files("formats/arrow").stream()
        .filter(file -> file.toString().matches(".*\\.(arrow_file|stream)"))
        .map(
            file ->
                dynamicTest(
                    file.getParent().getFileName() + "/" + file.getFileName(), () -> check(file)));
  }

  private static void check(Path file) throws IOException {
    if (file.getParent().getFileName().toString().endsWith("bigendian")) {
      checkRefused(file, "big-endian");
      return;
    }
    JsonNode expected = expected(file);
    try (OpenTable open = TableFiles.open(file)) {
      checkRead(open.table(), expected);
    }
    if (!file.toString().matches(NOT_FOR_JAVA)) {
      try (BufferAllocator allocator = new RootAllocator();
          ArrowReader reader = ArrowData.reader(file, allocator);
          OpenTable open = ArrowVectors.drain(reader)) {
        checkRead(open.table(), expected);
      }
    }
  }

  private static JsonNode expected(Path file) throws IOException {
    Path json = Path.of(file.toString().replaceFirst("\\.\\w+$", ".json.gz"));
    try (InputStream in = new GZIPInputStream(Files.newInputStream(json))) {
      return new ObjectMapper().readTree(in);
    }
  }

  private static void checkRead(Table table, JsonNode expected) {
    Iterator<Column> columns = table.columns().iterator();
    List<String> unreadable = new ArrayList<>();
    JsonNode fields = expected.at("/schema/fields");
    for (int i = 0; i < fields.size(); i++) {
      JsonNode field = fields.get(i);
      String name = field.get("name").asText();
      if (field.findValuesAsText("name").stream().anyMatch(UNREAD_TYPES::contains)) {
        unreadable.add(name);
        continue;
      }
      List<Object> cells = new ArrayList<>();
      for (JsonNode batch : expected.get("batches")) {
        cells.addAll(cells(field, batch.get("columns").get(i), expected));
      }
      int width = field.at("/type/listSize").asInt(1);
      for (int at = 0; at < width; at++) {
        HostColumn column = (HostColumn) columns.next();
        assertThat(column.name()).isEqualTo(width == 1 ? name : name + "[" + at + "]");
        assertThat(column.rows()).isEqualTo(cells.size() / width);
        for (int row = 0; row < column.rows(); row++) {
          assertThat(cell(column, row))
              .as("%s, row %d", name, row)
              .isEqualTo(cells.get(row * width + at));
        }
      }
    }
    assertThat(columns).isExhausted();
    assertThat(table.unreadable()).extracting(Table.Unreadable::name).isEqualTo(unreadable);
  }

  private static Object cell(HostColumn column, int row) {
    double value = column.getDouble(row);
    return Double.isNaN(value) || column.meaning() instanceof Categories
        ? column.getText(row)
        : (Object) value;
  }

  /** Returns texts, doubles and nulls. The elements of a list follow one another. */
  private static List<Object> cells(JsonNode field, JsonNode array, JsonNode file) {
    boolean coded = field.has("dictionary");
    List<List<Object>> children = new ArrayList<>();
    for (int i = 0; i < field.path("children").size(); i++) {
      children.add(cells(field.get("children").get(i), array.get("children").get(i), file));
    }
    int width = field.at("/type/listSize").asInt(1);
    List<Object> cells = new ArrayList<>();
    for (int i = 0, run = 0; i < array.get("count").asInt() * width; i++) {
      if (field.at("/type/name").asText().equals("runendencoded")) {
        run += i < (Double) children.getFirst().get(run) ? 0 : 1;
        cells.add(children.getLast().get(run));
      } else if (array.path("VALIDITY").path(i / width).asInt() == 0) {
        cells.add(null);
      } else if (coded) {
        cells.add(entry(field, array.get("DATA").get(i).asInt(), file));
      } else {
        cells.add(width > 1 ? children.getFirst().get(i) : value(field.get("type"), array, i));
      }
    }
    return cells;
  }

  private static String entry(JsonNode field, int position, JsonNode file) {
    JsonNode values =
        file.get("dictionaries")
            .valueStream()
            .filter(each -> each.get("id").equals(field.at("/dictionary/id")))
            .findFirst()
            .orElseThrow()
            .at("/data/columns/0");
    return values.get("VALIDITY").get(position).asInt() == 0
        ? null
        : values.get("DATA").get(position).asText();
  }

  private static Object value(JsonNode type, JsonNode array, int row) {
    JsonNode value = array.path("DATA").path(row);
    return switch (type.get("name").asText()) {
      case "utf8" -> value.asText();
      case "utf8view" -> view(array.get("VIEWS").get(row), array.get("VARIADIC_DATA_BUFFERS"));
      case "bool" -> value.asBoolean() ? 1.0 : 0.0;
      case "decimal" -> Double.parseDouble(value.asText() + "e" + -type.get("scale").asInt());
      default ->
          type.path("precision").asText().equals("SINGLE")
              ? Float.parseFloat(value.asText())
              : Double.parseDouble(value.asText());
    };
  }

  private static String view(JsonNode view, JsonNode buffers) {
    if (view.has("INLINED")) {
      return view.get("INLINED").asText();
    }
    byte[] buffer = HexFormat.of().parseHex(buffers.get(view.get("BUFFER_INDEX").asInt()).asText());
    return new String(buffer, view.get("OFFSET").asInt(), view.get("SIZE").asInt(), UTF_8);
  }

  private static void checkRefused(Path file, String reason) {
    assertThatThrownBy(() -> GHist.builder().build().index(file))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll(file.toString(), reason);
  }
}
