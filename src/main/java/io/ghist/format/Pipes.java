package io.ghist.format;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Opens pipes so that an interrupt ends every wait for their writer. */
final class Pipes {
  private Pipes() {}

  /** Opening a named pipe waits for a writer and ignores interrupts, so another thread does it. */
  static FileChannel open(Path pipe) throws IOException {
    CompletableFuture<FileChannel> opened = new CompletableFuture<>();
    Thread.ofPlatform().daemon().name("ghist-pipe").start(() -> open(pipe, opened));
    try {
      return opened.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      abandon(pipe, opened);
      throw new CancellationException("interrupted");
    }
  }

  private static void open(Path pipe, CompletableFuture<FileChannel> opened) {
    try {
      FileChannel channel = FileChannel.open(pipe);
      if (!opened.complete(channel)) {
        channel.close();
      }
    } catch (IOException | RuntimeException | Error e) {
      opened.completeExceptionally(e);
    }
  }

  /** Stands in for the writer, so that the other thread's wait ends. */
  private static void abandon(Path pipe, CompletableFuture<FileChannel> opened) throws IOException {
    try (FileChannel _ =
        FileChannel.open(pipe, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      opened.join().close();
    } catch (IOException | CompletionException _) {
      // Without leave to write, the thread waits on, and closes the pipe if it ever opens.
      closeIfOpen(opened);
    }
  }

  private static void closeIfOpen(CompletableFuture<FileChannel> opened) throws IOException {
    if (!opened.cancel(false) && !opened.isCompletedExceptionally()) {
      opened.resultNow().close();
    }
  }
}
