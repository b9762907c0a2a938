package io.ghist.cli;

import io.ghist.support.GHistException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The {@code ghist} command. Every failure ends as one line on standard error. */
public final class Main {
  private static final int FAILURE = 1;
  private static final int USAGE = 2;
  private static final int INTERRUPTED = 130;

  /** How long a signal waits for the command to remove its temporary file. */
  private static final long CLEAN_UP_SECONDS = 2;

  private static final List<Command> COMMANDS =
      List.of(
          new BuildCommand(),
          new TrainCommand(),
          new PredictCommand(),
          new CutsCommand(),
          new ExportCommand(),
          new InspectCommand(),
          new VerifyCommand(),
          new DevicesCommand());

  private Main() {}

  /** Runs a command and exits with its status. */
  public static void main(String[] arguments) {
    Thread worker = Thread.currentThread();
    CountDownLatch done = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(worker, done)));
    int status = run(arguments, System.out, System.err);
    done.countDown();
    // System.exit looks through every jar for a logger, which takes 15 ms.
    if (status != 0) {
      System.exit(status);
    }
  }

  static int run(String[] arguments, PrintStream out, PrintStream err) {
    if (arguments.length == 0) {
      Help.printOverview(COMMANDS, err);
      return USAGE;
    }
    try {
      dispatch(arguments[0], List.of(arguments).subList(1, arguments.length), out, err);
      if (out.checkError()) {
        throw new GHistException("cannot write to standard output");
      }
      return 0;
    } catch (IOException | RuntimeException | Error e) {
      return report(e, err);
    }
  }

  private static void dispatch(String name, List<String> words, PrintStream out, PrintStream err)
      throws IOException {
    switch (name) {
      case "-h", "--help", "help" -> {
        if (words.isEmpty()) {
          Help.printOverview(COMMANDS, out);
        } else {
          Help.print(find(words.getFirst()).syntax(), out);
        }
      }
      case "-V", "--version" -> {
        String version = Main.class.getPackage().getImplementationVersion();
        out.println("ghist " + Objects.requireNonNullElse(version, "(unpackaged)"));
      }
      default -> execute(find(name), words, out, err);
    }
  }

  private static Command find(String name) {
    return COMMANDS.stream()
        .filter(command -> command.syntax().name().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new UsageException("there is no command '" + name + "'; see 'ghist --help'"));
  }

  private static void execute(Command command, List<String> words, PrintStream out, PrintStream err)
      throws IOException {
    Command.Syntax syntax = command.syntax();
    try {
      Arguments arguments = new Arguments(syntax, words);
      if (arguments.has(Arguments.HELP)) {
        Help.print(syntax, out);
      } else {
        command.run(arguments, out, err);
      }
    } catch (UsageException e) {
      throw new UsageException(e.getMessage() + "; see 'ghist " + syntax.name() + " --help'", e);
    }
  }

  private static int report(Throwable failure, PrintStream err) {
    String message =
        switch (failure) {
          case UsageException _,
              GHistException _,
              CancellationException _,
              InvalidPathException _ ->
              String.valueOf(failure.getMessage());
          case OutOfMemoryError _ -> "out of memory; allow Java more, as with GHIST_OPTS=-Xmx16g";
          // This is how the JVM reports a mapped page that is gone.
          case InternalError _ ->
              "an input file shrank or became unreadable while it was being read";
          default -> "internal error, please report it: " + failure;
        };
    err.println("ghist: " + Terminal.printable(message));
    return switch (failure) {
      case UsageException _ -> USAGE;
      case CancellationException _ -> INTERRUPTED;
      default -> FAILURE;
    };
  }

  private static void stop(Thread worker, CountDownLatch done) {
    if (done.getCount() > 0) {
      worker.interrupt();
      try {
        var _ = done.await(CLEAN_UP_SECONDS, TimeUnit.SECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
