package io.ghist.compute;

import io.ghist.support.Job;

/** Something that counts and searches keys. It knows nothing of the cut rule. */
public interface Backend {
  /** Returns a name for people, such as "cpu". */
  String name();

  /** Makes the input ready for passes over it. */
  Session open(Input input, Job job);
}
