package io.ghist.compute;

/**
 * A session over rows that lie elsewhere. Its {@link Input} only describes the features, so all
 * that depends on the rows comes from here.
 */
public interface RemoteSession extends Session {
  /** Returns the weight, or without weights the number, of the rows with no entry in a feature. */
  long absentWeight(int feature);
}
