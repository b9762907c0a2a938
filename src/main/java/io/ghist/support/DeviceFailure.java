package io.ghist.support;

/** A failure of an OpenCL device, a lack of memory included, that the CPU would not have. */
public final class DeviceFailure extends GHistException {
  private static final long serialVersionUID = 1;

  private final String problem;

  /** Takes what went wrong, without advice. */
  @Internal
  public DeviceFailure(String problem) {
    this(problem, "");
  }

  /** Also takes a driver's log, which goes on lines of its own. */
  @Internal
  public DeviceFailure(String problem, String log) {
    super(problem + "; the cpu device gives the same result" + (log.isEmpty() ? "" : "\n" + log));
    this.problem = problem;
  }

  /** Returns what went wrong, without advice. */
  public String problem() {
    return problem;
  }
}
