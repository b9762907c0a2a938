package io.ghist.testing;

import io.ghist.support.Phase;
import io.ghist.support.ProgressListener;
import java.util.ArrayList;
import java.util.List;

/** A listener that keeps what it hears. */
public final class Recorder implements ProgressListener {
  public record Step(Phase phase, double fraction) {}

  public final List<Step> steps = new ArrayList<>();
  public final List<String> devices = new ArrayList<>();
  public final List<String> warnings = new ArrayList<>();

  @Override
  public void progress(Phase phase, double fraction) {
    steps.add(new Step(phase, fraction));
  }

  @Override
  public void device(String name) {
    devices.add(name);
  }

  @Override
  public void warning(String message) {
    warnings.add(message);
  }
}
