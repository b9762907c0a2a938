package io.ghist.parts;

import io.ghist.compute.Backend;
import io.ghist.compute.Input;
import io.ghist.support.Job;
import java.io.Serializable;
import java.util.List;

/** Makes a batch of blocks a back end's input, with the keys and weights of the whole table. */
public interface Opener extends Serializable {
  /** Sees an input, and the back end that suits it, until it returns. It may see a second. */
  interface Reader {
    void read(Input input, Backend backend, Job job);
  }

  void open(List<Block> blocks, Site site, Reader reader);
}
