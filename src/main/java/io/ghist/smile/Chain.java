package io.ghist.smile;

import smile.data.DataFrame;
import smile.data.Tuple;
import smile.data.transform.Transform;

/** Two transforms that each get a frame whole. Smile's own composition goes row by row. */
record Chain(Transform first, Transform second) implements Transform {
  @Override
  public Tuple apply(Tuple tuple) {
    return second.apply(first.apply(tuple));
  }

  @Override
  public DataFrame apply(DataFrame frame) {
    return second.apply(first.apply(frame));
  }

  @Override
  public Transform andThen(Transform after) {
    return new Chain(this, after);
  }

  @Override
  public Transform compose(Transform before) {
    return new Chain(before, this);
  }
}
