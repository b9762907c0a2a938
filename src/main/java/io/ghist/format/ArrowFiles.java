package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.Table;
import io.ghist.format.TableAssembler.Heading;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Schema;

/** Reads Arrow IPC files and streams as one table, by mapping them. */
final class ArrowFiles {
  private ArrowFiles() {}

  static Table read(List<InputFile> files, String source, Arena arena, Job job) {
    InputFile first = files.getFirst();
    TableAssembler table = read(first, arena);
    for (InputFile file : files.subList(1, files.size())) {
      job.checkInterrupt();
      TableAssembler part = read(file, arena);
      for (int i = 0; i < Math.max(table.headings().size(), part.headings().size()); i++) {
        if (!describe(part, i).equals(describe(table, i))) {
          throw TableAssembler.mismatch(
              file.path(), describe(part, i), first.path(), describe(table, i));
        }
      }
      table.addAll(part);
    }
    return table.build(source, arena, job.threads());
  }

  private static TableAssembler read(InputFile file, Arena arena) {
    MemorySegment bytes = file.content(arena);
    if (Seal.isOn(bytes)) {
      throw new GHistException(file.path() + " is a ghist index, not a table of features");
    }
    try {
      IpcReader reader = new IpcReader(bytes, file.path().toString());
      TableAssembler table = new TableAssembler(headings(reader.schema()));
      for (IpcReader.Batch batch : reader.batches()) {
        BatchCursor cursor = new BatchCursor(batch);
        for (int i = 0; i < table.headings().size(); i++) {
          ColumnType type = table.headings().get(i).type();
          if (type != null) {
            table.add(i, cursor.next(type.bytes()));
          } else if (table.isMap(i)) {
            table.add(i, cursor.nextMap());
          } else {
            cursor.skip(reader.schema().fields(i));
          }
        }
        cursor.checkEnd();
      }
      return table;
    } catch (GHistException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new GHistException(
          file.path() + " is damaged: its Arrow metadata does not fit its data; copy it again", e);
    }
  }

  private static List<Heading> headings(Schema schema) {
    List<Heading> headings = new ArrayList<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      Field field = schema.fields(i);
      headings.add(
          Heading.of(
              field.name(),
              IpcTypes.of(field),
              IpcTypes.mapOf(field),
              field.typeType(),
              field.dictionary() != null));
    }
    return headings;
  }

  private static String describe(TableAssembler table, int column) {
    if (column >= table.headings().size()) {
      return "no further column";
    }
    Heading heading = table.headings().get(column);
    return heading.description() + " column '" + heading.name() + "'";
  }
}
