package io.ghist.compute.opencl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.CLException;

/** Stands between ghist and the driver until it is closed, to count calls and to fail them. */
public final class Faults implements AutoCloseable {
  public static final int BROKEN = CL.CL_INVALID_COMMAND_QUEUE;
  public static final int FULL = CL.CL_MEM_OBJECT_ALLOCATION_FAILURE;

  /**
   * Gives a call's status, or 0 to let it through. Calls are numbered from the start of the plan.
   */
  public interface Plan {
    int status(String name, int number);
  }

  private final OpenClDevice device;
  private final Cl.Driver real = Cl.driver;
  private final Map<String, Integer> succeeded = new HashMap<>();
  private final List<String> failed = new ArrayList<>();
  private Plan plan = (_, _) -> 0;
  private int calls;
  private boolean throwing;

  @SuppressWarnings("StaticAssignmentInConstructor") // Closing puts the real driver back.
  public Faults(OpenClDevice device) {
    this.device = device;
    freeIdle();
    Cl.driver = this::call;
  }

  /** Lists the devices again, and returns a twin of one that has no context yet. */
  public static OpenClDevice relist(OpenClDevice device) {
    return SignalGuard.around(OpenClDevices::list).get(OpenClDevices.all().indexOf(device));
  }

  /** Returns whether a call only frees something, so that its failure does no harm. */
  public static boolean frees(String name) {
    return name.startsWith("clRelease") || name.startsWith("clEnqueueUnmap");
  }

  /** Lets the context get over the last plan, and starts another. */
  public void follow(Plan next) {
    replace((_, _) -> 0);
    if (device.isOpen()) {
      var _ = device.open();
    }
    replace(next);
  }

  /** Fails calls as JOCL does when its exceptions are switched on. */
  public synchronized void throwInstead() {
    throwing = true;
  }

  /** Returns the number of calls under this plan. */
  public synchronized int calls() {
    return calls;
  }

  /** Returns the calls that this plan has failed. */
  public synchronized List<String> failed() {
    return List.copyOf(failed);
  }

  /** Returns how often a call has reached the driver and succeeded. */
  public synchronized int count(String name) {
    return succeeded.getOrDefault(name, 0);
  }

  /** Returns the buffers made since the start, pinned ones too, that are neither freed nor idle. */
  public int liveBuffers() {
    follow((_, _) -> 0);
    freeIdle();
    return count("clCreateBuffer") - count("clReleaseMemObject");
  }

  /** Returns whether another thread could start a build. */
  public boolean turnIsFree() {
    return !device.open().isInTurn();
  }

  @Override
  public void close() {
    Cl.driver = real;
  }

  private synchronized void replace(Plan next) {
    plan = next;
    calls = 0;
    failed.clear();
  }

  private void freeIdle() {
    if (device.isOpen()) {
      Context context = device.beginTurn();
      var _ = context.freeIdleBuffers();
      context.transfers().freeIdle();
      context.endTurn();
    }
  }

  private int call(String name, IntSupplier call) {
    int fault = next(name);
    if (fault == 0 || frees(name)) {
      int status = real.call(name, call);
      if (fault == 0 && status != CL.CL_SUCCESS) {
        return status;
      }
      synchronized (this) {
        succeeded.merge(name, 1, Integer::sum);
      }
    }
    synchronized (this) {
      if (fault != 0 && throwing) {
        throw new CLException(name, fault);
      }
    }
    return fault;
  }

  private synchronized int next(String name) {
    int fault = plan.status(name, calls++);
    if (fault != 0) {
      failed.add(name);
    }
    return fault;
  }
}
