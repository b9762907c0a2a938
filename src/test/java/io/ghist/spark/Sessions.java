package io.ghist.spark;

import org.apache.spark.sql.SparkSession;

/** Spark on loopback. A JVM can have only one context at a time. */
final class Sessions {
  private static SparkSession local;

  private Sessions() {}

  /**
   * Returns two threads in this JVM, on which a task gets a second attempt and even a small dataset
   * takes all passes.
   */
  static synchronized SparkSession local() {
    if (local == null) {
      local = builder("local[2,2]").config(Partitions.FETCH_BYTES, 0).getOrCreate();
    }
    return local;
  }

  /** Stops the local session, so that another can start. */
  static synchronized SparkSession.Builder builder(String master) {
    if (local != null) {
      local.stop();
      local = null;
    }
    return SparkSession.builder()
        .master(master)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.ui.showConsoleProgress", false)
        .config("spark.sql.shuffle.partitions", 4)
        .config("spark.sql.session.timeZone", "UTC");
  }
}
