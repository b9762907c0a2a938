package io.ghist.format;

import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.format.TableAssembler.Heading;
import io.ghist.support.GHistException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Schema;

/** Opens Arrow IPC files and streams as tables, by mapping them. */
public final class ArrowFiles {
  private ArrowFiles() {}

  /** Opens one file. */
  public static OpenTable open(Path file) {
    return open(List.of(file));
  }

  /** Opens files with the same columns as one table, their rows in the order given. */
  @SuppressWarnings("MustBeClosedChecker") // The table takes over the arena.
  public static OpenTable open(List<Path> files) {
    Arena arena = Arena.ofShared();
    try {
      Table first = read(files.getFirst(), arena);
      List<Table> parts = new ArrayList<>(List.of(first));
      files.stream().skip(1).forEach(file -> parts.add(read(file, arena)));
      return new OpenTable(parts.size() == 1 ? first : join(parts), arena::close);
    } catch (RuntimeException | Error e) {
      arena.close();
      throw e;
    }
  }

  private static Table read(Path file, Arena arena) {
    MemorySegment bytes = MappedFile.map(file, arena);
    if (Seal.isOn(bytes)) {
      throw new GHistException(file + " is a ghist index, not a table of features");
    }
    try {
      IpcReader reader = new IpcReader(bytes, file.toString());
      TableAssembler table = new TableAssembler(headings(reader.schema()));
      for (IpcReader.Batch batch : reader.batches()) {
        BatchCursor cursor = new BatchCursor(batch);
        for (int i = 0; i < table.headings().size(); i++) {
          if (table.isReadable(i)) {
            table.add(i, cursor.next());
          } else {
            cursor.skip(reader.schema().fields(i));
          }
        }
        cursor.checkEnd();
      }
      return table.build(file.toString());
    } catch (GHistException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new GHistException(
          file + " is damaged: its Arrow metadata does not fit its data; copy it again", e);
    }
  }

  private static List<Heading> headings(Schema schema) {
    List<Heading> headings = new ArrayList<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      Field field = schema.fields(i);
      headings.add(
          Heading.of(
              field.name(), IpcTypes.of(field), field.typeType(), field.dictionary() != null));
    }
    return headings;
  }

  private static Table join(List<Table> parts) {
    Table first = parts.getFirst();
    List<String> expected = describe(first);
    for (Table part : parts) {
      List<String> found = describe(part);
      for (int i = 0; i < Math.max(expected.size(), found.size()); i++) {
        String want = i < expected.size() ? expected.get(i) : "no further column";
        String got = i < found.size() ? found.get(i) : "no further column";
        if (!want.equals(got)) {
          throw new GHistException(
              "%s has %s where %s has %s; the parts of a table need the same columns"
                  .formatted(part.source(), got, first.source(), want));
        }
      }
    }
    List<HostColumn> columns = new ArrayList<>();
    for (Column column : first.columns()) {
      List<HostColumn.Chunk> chunks = new ArrayList<>();
      parts.forEach(
          part -> chunks.addAll(((HostColumn) part.columns().get(columns.size())).chunks()));
      columns.add(new HostColumn(column.name(), column.type(), chunks));
    }
    return new Table(
        first.source() + " (with " + (parts.size() - 1) + " more)", columns, first.unreadable());
  }

  private static List<String> describe(Table table) {
    return Stream.concat(
            table.columns().stream()
                .map(column -> column.type() + " column '" + column.name() + "'"),
            table.unreadable().stream()
                .map(column -> column.type() + " column '" + column.name() + "'"))
        .toList();
  }
}
