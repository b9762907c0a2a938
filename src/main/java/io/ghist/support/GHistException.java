package io.ghist.support;

import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;

/** A failure that the user can act on. Its message names the file, row, column or device. */
public sealed class GHistException extends RuntimeException permits DeviceFailure {
  private static final long serialVersionUID = 1;

  /** Creates a failure with a message for the user. */
  public GHistException(String message) {
    super(message);
  }

  /** Creates a failure with a message for the user and the exception behind it. */
  public GHistException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Words an I/O failure as "cannot VERB PATH: reason", unless an interrupt caused it. */
  @Internal
  public static RuntimeException cannot(String verb, Path path, IOException cause) {
    if (cause instanceof ClosedByInterruptException) {
      return new CancellationException("interrupted");
    }
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "no such file or folder";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException e -> e.getReason();
          default -> cause.getMessage();
        };
    return new GHistException("cannot " + verb + " " + path + ": " + reason, cause);
  }
}
