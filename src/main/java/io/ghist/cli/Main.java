package io.ghist.cli;

import io.ghist.support.GHistException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code ghist} command. Every failure ends as one line on standard error. */
@Command(
    name = "ghist",
    description = "Builds the histogram index for gradient boosting, on a GPU or the CPU.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    versionProvider = Main.class)
public final class Main implements CommandLine.IVersionProvider {
  private static final int FAILURE = 1;
  private static final int USAGE = 2;
  private static final int INTERRUPTED = 130;

  /** How long a signal waits for the command to remove its temporary file. */
  private static final long CLEAN_UP_SECONDS = 2;

  /** Runs a command and exits with its status. */
  public static void main(String[] arguments) {
    Thread worker = Thread.currentThread();
    CountDownLatch done = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(worker, done)));
    int status = run(arguments, System.out, System.err);
    done.countDown();
    System.exit(status);
  }

  static int run(String[] arguments, PrintStream out, PrintStream err) {
    CommandLine command =
        new CommandLine(new Main())
            .addSubcommand(new BuildCommand(out, err))
            .addSubcommand(new CutsCommand(out))
            .addSubcommand(new ExportCommand())
            .addSubcommand(new InspectCommand(out))
            .addSubcommand(new VerifyCommand(out))
            .addSubcommand(new DevicesCommand(out))
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOut(new PrintWriter(out, true, out.charset()))
            .setExecutionExceptionHandler((failure, _, _) -> report(failure, err))
            .setParameterExceptionHandler((failure, _) -> report(failure, err));
    if (arguments.length == 0) {
      command.usage(err);
      return USAGE;
    }
    try {
      int status = command.execute(arguments);
      return out.checkError()
          ? report(new GHistException("cannot write to standard output"), err)
          : status;
    } catch (OutOfMemoryError | InternalError e) {
      return report(e, err);
    }
  }

  @Override
  public String[] getVersion() {
    String version = Main.class.getPackage().getImplementationVersion();
    return new String[] {"ghist " + Objects.requireNonNullElse(version, "(unpackaged)")};
  }

  private static int report(Throwable failure, PrintStream err) {
    String message =
        switch (failure) {
          case ParameterException e ->
              e.getMessage()
                  + "; see '"
                  + e.getCommandLine().getCommandSpec().qualifiedName()
                  + " --help'";
          case GHistException _, CancellationException _ -> String.valueOf(failure.getMessage());
          case OutOfMemoryError _ -> "out of memory; allow Java more, as with GHIST_OPTS=-Xmx16g";
          // This is how the JVM reports a mapped page that is gone.
          case InternalError _ ->
              "an input file shrank or became unreadable while it was being read";
          default -> "internal error, please report it: " + failure;
        };
    err.println("ghist: " + Terminal.printable(message));
    return switch (failure) {
      case ParameterException _ -> USAGE;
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
