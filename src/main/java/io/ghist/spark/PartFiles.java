package io.ghist.spark;

import io.ghist.PartIndexing;
import io.ghist.parts.Part;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/**
 * Writes the parts of an index under Hadoop's committer, so that of a task's attempts only one
 * leaves its file, and only a job that succeeds leaves any.
 */
record PartFiles(Path folder, Configuration configuration) {
  /** Makes a part's index when its file is ready for it. */
  record Content(PartIndexing indexing, Part part) {}

  /** Throws unless there is nothing at the path, or an empty folder. */
  static PartFiles in(String folder, SparkSession spark) {
    Configuration configuration = spark.sessionState().newHadoopConf();
    Path given = new Path(folder);
    try {
      // An executor would take a relative path from its own working folder.
      Path full = given.getFileSystem(configuration).makeQualified(given);
      checkIsFree(full, configuration);
      return new PartFiles(full, configuration);
    } catch (IOException e) {
      throw cannotWrite(given, e);
    }
  }

  void write(Partitions partitions, PartIndexing indexing) {
    int count = partitions.count();
    var _ =
        partitions.run(
            part -> new Tuple2<>(name(part.number(), count), new Content(indexing, part)),
            parts -> {
              parts
                  .mapToPair(part -> part)
                  .saveAsNewAPIHadoopFile(
                      folder.toString(), String.class, Content.class, Format.class, configuration);
              return count;
            });
    checkIsComplete(count);
  }

  /** The committer does not notice files that went to the disks of other machines. */
  private void checkIsComplete(int count) {
    try {
      FileSystem system = folder.getFileSystem(configuration);
      int found = system.listStatus(folder, file -> file.getName().endsWith(".ghist")).length;
      if (found != count) {
        throw new GHistException(
            "%s has %d parts instead of %d; write to a file system that all machines share, one job at a time"
                .formatted(folder, found, count));
      }
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
  }

  private static GHistException cannotWrite(Path folder, IOException cause) {
    return new GHistException("cannot write " + folder + ": " + cause.getMessage(), cause);
  }

  private static String name(int part, int count) {
    return String.format(Locale.ROOT, "part-%05d-of-%05d.ghist", part, count);
  }

  private static void checkIsFree(Path folder, Configuration configuration) throws IOException {
    FileSystem system = folder.getFileSystem(configuration);
    // A file lists itself.
    if (system.exists(folder) && system.listStatusIterator(folder).hasNext()) {
      throw new GHistException(
          "cannot write an index to " + folder + ", which exists and is no empty folder");
    }
  }

  /** Makes a file of each record, named by its key. Hadoop needs the class to be public. */
  public static final class Format extends FileOutputFormat<String, Content> {
    /** Looks again just before the job, and unlike Hadoop accepts the folder of a failed one. */
    @Override
    public void checkOutputSpecs(JobContext job) throws IOException {
      checkIsFree(getOutputPath(job), job.getConfiguration());
    }

    @Override
    public RecordWriter<String, Content> getRecordWriter(TaskAttemptContext task)
        throws IOException {
      Path attempt = ((PathOutputCommitter) getOutputCommitter(task)).getWorkPath();
      FileSystem system = attempt.getFileSystem(task.getConfiguration());
      return new RecordWriter<>() {
        @Override
        public void write(String name, Content content) throws IOException {
          try (OutputStream out = system.create(new Path(attempt, name), false)) {
            content.indexing.write(content.part, Channels.newChannel(out));
          }
        }

        @Override
        public void close(TaskAttemptContext context) {}
      };
    }
  }
}
