package io.ghist.format;

import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/** Reads Arrow IPC files and streams as one table, by mapping them. */
final class ArrowFiles {
  /** Batches up to this length are copied together. Longer ones are worth using in place. */
  private static final int MAX_JOINED_ROWS = 256;

  private ArrowFiles() {}

  static Table read(
      List<InputFile> files, String source, Arena arena, ReadOptions options, Job job) {
    List<TableAssembler> parts = new ArrayList<>();
    Slabs memory = new Slabs(arena);
    for (InputFile file : files) {
      job.checkInterrupt();
      parts.add(read(file, arena, memory, options, job));
    }
    TableAssembler.leaveOutUnevenRowNames(parts);
    TableAssembler table = parts.getFirst();
    // The file that gave each column its type, which one of the null type does not.
    Path[] typedBy = new Path[table.columns().size() + 1];
    for (int p = 1; p < parts.size(); p++) {
      List<ArrowColumn> expected = table.columns();
      List<ArrowColumn> found = parts.get(p).columns();
      for (int i = 0; i < Math.max(expected.size(), found.size()); i++) {
        if (i >= Math.min(expected.size(), found.size())
            || !expected.get(i).accepts(found.get(i))) {
          Path first = typedBy[i] == null ? files.getFirst().path() : typedBy[i];
          throw TableAssembler.mismatch(
              files.get(p).path(), describe(found, i), first, describe(expected, i));
        }
        if (expected.get(i).yieldsTo(found.get(i))) {
          typedBy[i] = files.get(p).path();
        }
      }
      table.addAll(parts.get(p));
    }
    return table.build(source, arena, job);
  }

  private static TableAssembler read(
      InputFile file, Arena arena, Slabs memory, ReadOptions options, Job job) {
    MemorySegment bytes = file.content(arena);
    String origin = file.path().toString();
    if (Seal.isOn(bytes)) {
      throw new GHistException(origin + " is a ghist index, not a table of features");
    }
    try {
      IpcReader reader = new IpcReader(bytes, origin);
      TableAssembler table = new TableAssembler(reader.schema(), options);
      IpcDictionaries dictionaries = new IpcDictionaries(table.columns());
      List<ArrayJoiner> joiners = new ArrayList<>();
      for (ArrowColumn column : table.columns()) {
        joiners.add(new ArrayJoiner(memory, array -> column.add(origin, array)));
      }
      for (IpcReader.Step step : reader.steps()) {
        job.checkInterrupt();
        if (step.dictionary() != null) {
          dictionaries.update(step.dictionary(), step.batch(), job);
          continue;
        }
        boolean joins =
            reader.steps().size() > 1
                && step.batch().header().length() <= MAX_JOINED_ROWS
                && step.batch().codec() == BufferCodec.NONE;
        BatchCursor cursor = new BatchCursor(step.batch(), dictionaries, job);
        for (int i = 0; i < table.columns().size(); i++) {
          ArrowColumn column = table.columns().get(i);
          if (column.isRead()) {
            ArrowArray array = cursor.next(column.kind());
            if (!joins || !joiners.get(i).offer(array)) {
              joiners.get(i).flush();
              column.add(origin, array);
            }
          } else {
            cursor.skip(reader.schema().fields(i));
          }
        }
        cursor.checkEnd();
      }
      joiners.forEach(ArrayJoiner::flush);
      return table;
    } catch (GHistException | CancellationException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new GHistException(
          origin + " is damaged: its Arrow metadata does not fit its data; copy it again", e);
    }
  }

  private static String describe(List<ArrowColumn> columns, int at) {
    return at >= columns.size()
        ? "no further column"
        : columns.get(at).kind().description() + " column '" + columns.get(at).name() + "'";
  }
}
